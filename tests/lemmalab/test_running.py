"""The same numbers however the work is shared, and nothing lost when it is cut short."""

import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from lemmalab import run
from lemmalab.running.selection import select

WAITS = """
@inequality()
def waits():
    Path("waiting").write_text(str(os.getpid()))
    for _ in range(600 * Path("hold").exists()):
        time.sleep(0.1)
    return 0, 1
"""

DIES_ONCE = """
@rate(over="n", grid=[1, 2, 4], exponent=1)
def dies_once(n, rng):
    flag = Path(__file__).with_name("alive")
    if n == 2 and flag.exists():
        flag.unlink()
        os._exit(1)
    return n * (1 + rng.random())
"""


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_jobs_order_and_selection_change_no_number(lemmalab, claims, stored):
    claims()
    lemmalab("verify mine.py pareto/lemmaD1 --profile quick --jobs 1 --out one")
    lemmalab("verify pareto/lemmaD1 mine.py --profile quick --jobs 4 --out four")
    assert stored("one") == stored("four")
    for entry in select(["pareto/lemmaD1", "mine.py"]).entries[::3]:
        alone = run(entry.check, profile="quick")
        assert alone.evidence == stored("one")[entry.check.id]["evidence"]


def test_a_dead_workers_task_is_run_again(lemmalab, claims, stored):
    claims(DIES_ONCE)
    Path("alive").touch()
    assert lemmalab("verify mine.py --out hurt").status == 0
    assert not Path("alive").exists()
    lemmalab("verify mine.py --out whole")
    assert stored("hurt") == stored("whole")


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_keeps_what_finished_and_resumes(lemmalab, claims, stored, name):
    claims(plus=WAITS)
    lemmalab("verify mine.py --seed 1 --out whole")
    lemmalab("verify mine.py mine/bounded")
    earlier = Path("reports/latest/results.json").read_bytes()
    Path("waiting").unlink()
    Path("hold").touch()
    command = [sys.executable, "-m", "lemmalab", "verify", "mine.py", "--seed", "1", "--jobs", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert any(line.startswith(b"[4/5") for line in process.stdout)
        wait_for(lambda: Path("waiting").exists() and Path("waiting").read_text())
        worker = psutil.Process(int(Path("waiting").read_text()))
        process.send_signal(getattr(signal, name))
        process.wait()
        wait_for(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
        if name == "SIGINT":
            assert process.returncode == 130
            assert b"Traceback" not in process.stderr.read()
    if name == "SIGINT":
        assert stored()["mine/waits/inequality"]["verdict"] == "skipped"
        assert stored()["mine/tail/probability"] == stored("whole")["mine/tail/probability"]
        assert "mine/tail" in Path("reports/latest/index.html").read_text("utf-8")
    else:
        assert Path("reports/latest/results.json").read_bytes() == earlier
    Path("hold").unlink()
    call = lemmalab("verify mine.py --seed 1 --resume")
    assert "4 of 5 checks are already done" in call.out
    assert "[1/1] mine/waits" in call.out
    assert stored() == stored("whole")


def test_resume_reuses_nothing_from_another_seed_profile_or_code(lemmalab, claims):
    def reused(options=""):
        return lemmalab(f"verify mine.py --jobs 1 {options}").out.startswith("1 of 1 checks")

    Path("limit.py").write_text("LIMIT = 2")
    claims("\nimport limit\n@inequality()\ndef small():\n    return 1, limit.LIMIT\n")
    assert [reused(), reused(), reused("--seed 1")] == [False, True, False]
    assert not reused("--seed 1 --profile quick")
    Path("limit.py").write_text("LIMIT = 30")
    assert not reused("--seed 1 --profile quick")
    assert not reused("--seed 1 --profile quick --fresh")
    [saved] = Path("reports/latest/.resume").iterdir()
    saved.write_text("{")
    assert not reused("--seed 1 --profile quick")


def test_a_second_run_checks_only_what_an_edit_or_a_file_of_data_touched(lemmalab, claims):
    text = """
    LIMIT = 2

    def twice(x):
        return 2 * x

    @inequality(x=spaces.integer(0, 1))
    def helped(x):
        return twice(x), 5

    @inequality(x=spaces.integer(0, 2))
    def limited(x):
        return x, LIMIT

    @inequality()
    def measured():
        return float(Path("datum.txt").read_text()), 9
    """

    def checked(old="", new=""):
        claims(text.replace(old, new, 1))
        lines = lemmalab("verify mine.py --jobs 1").out.splitlines()
        return [line.split("/")[2] for line in lines if line.startswith("[")]

    Path("datum.txt").write_text("1")
    assert checked() == ["helped", "limited", "measured"]
    assert checked("LIMIT", "# A comment moves every line.\n    LIMIT") == []
    assert checked("2 * x", "3 * x") == ["helped"]
    assert checked("LIMIT = 2", "LIMIT = 1") == ["helped", "limited"]
    Path("datum.txt").write_text("10")
    assert checked("integer(0, 2)", "integer(0, 3)") == ["limited", "measured"]


@pytest.mark.parametrize("write", ["global LIMIT; LIMIT = [0]", "LIMIT[0] = 0"])
def test_a_lemma_that_writes_a_global_changes_no_other_verdict(lemmalab, claims, stored, write):
    claims(f"""
    LIMIT = [2]

    @inequality()
    def writes():
        {write}
        return 0, 1

    @inequality()
    def reads():
        return 1, LIMIT[0]
    """)
    assert lemmalab("verify mine.py --jobs 1").status == 0
    assert [check["verdict"] for check in stored().values()] == ["holds", "holds"]


def test_a_full_disk_leaves_the_results_and_the_earlier_pages(
    lemmalab, claims, stored, monkeypatch
):
    def listing():
        files = [p for p in Path("reports/latest").iterdir() if p.is_file()]
        return {p: p.read_bytes() for p in files if p.name != "results.json"}

    claims()
    lemmalab("verify mine.py mine/bounded")
    earlier, sync = listing(), os.fsync

    def until_the_page(descriptor):
        if list(Path("reports/latest").glob(".index.html*")):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        sync(descriptor)

    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", until_the_page)
        assert lemmalab("verify mine.py").refused("index.html", os.strerror(errno.ENOSPC))
    assert listing() == earlier
    assert len(stored()) == 4
    assert "4 of 4 checks are already done" in lemmalab("verify mine.py --resume").out


def test_resume_sees_an_edit_to_a_module_from_another_folder(lemmalab, claims, stored):
    Path("elsewhere").mkdir()
    Path("elsewhere/far_limit.py").write_text("LIMIT = 2")
    claims(
        f"""
        @inequality()
        def small():
            import sys
            sys.path.append({str(Path("elsewhere").resolve())!r})
            from far_limit import LIMIT
            return 1, LIMIT
        """,
        name="lemmas/mine.py",
    )
    assert lemmalab("verify lemmas/mine.py").status == 0
    assert "1 of 1 checks" in lemmalab("verify lemmas/mine.py --resume").out
    Path("elsewhere/far_limit.py").write_text("LIMIT = 0.5")
    assert lemmalab("verify lemmas/mine.py --resume").status == 1


def test_resume_sees_another_version_of_any_library(lemmalab, claims, tmp_path, monkeypatch):
    claims()
    lemmalab("verify mine.py mine/tail")
    (tmp_path / "site" / "solver-2.0.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert "already done" not in lemmalab("verify mine.py mine/tail").out


def test_a_check_that_never_returns_is_named_and_stopped(lemmalab, claims, stored, monkeypatch):
    monkeypatch.setattr("lemmalab.reporting.progress.PATIENCE", 1)
    claims(
        """
        @probability(at_most=0.5)
        def hangs(rng):
            time.sleep(1e6)

        @probability(at_most=0.5)
        def quick(rng):
            return False
        """
    )
    call = lemmalab("verify mine.py --timeout 3 --jobs 1")
    assert call.status == 1
    assert "Running: mine/hangs/probability" in call.out
    assert [check["verdict"] for check in stored().values()] == ["error", "holds"]
    assert "--timeout" in stored()["mine/hangs/probability"]["reason"]
    assert lemmalab("verify mine.py --timeout 0").refused("--timeout", "positive")


def test_a_reader_that_leaves_costs_no_results(lemmalab, claims, stored):
    claims()
    command = [sys.executable, "-m", "lemmalab", "verify", "mine.py", "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 1
    assert len(stored()) == 4


def test_an_edit_during_a_run_leaves_no_copy_behind(lemmalab, claims, tmp_path):
    Path("limit.py").write_text("LIMIT = 2")
    (tmp_path / "scratch").mkdir()
    claims(
        """
        import limit
        Path(__file__).with_name("limit.py").write_text("LIMIT = 0")

        @inequality()
        def small():
            return 1, limit.LIMIT
        """
    )
    command = [sys.executable, "-m", "lemmalab", "verify", "mine.py"]
    environment = os.environ | {"TMPDIR": str(tmp_path / "scratch")}
    assert subprocess.run(command, env=environment, capture_output=True).returncode == 0
    left = [path.name for path in (tmp_path / "scratch").iterdir()]
    assert [name for name in left if "jinja2-cache" not in name] == []  # the report's own templates


def test_a_slow_lemma_is_named_early_with_an_estimate(lemmalab, claims, monkeypatch):
    monkeypatch.setattr("lemmalab.reporting.progress.PATIENCE", 1)
    claims("""
    @inequality(x=spaces.real(0, 1))
    def slow(x):
        time.sleep(0.2)
        return float(x), 2
    """)
    call = lemmalab("verify mine.py --timeout 8 --jobs 1")
    assert "Warning: mine/slow/inequality is slow" in call.out
    assert "estimate" in call.out
