"""Mutate the formulas of theory/ with mutmut, and print the share that the unit tests catch.

Each package is staged in its own folder and faces only its own tests.

The checks are left out, since they rely on their controls, and so are changes that would merely
crash. The solvers run as plain Python, where a wrong index raises. A solver's outer loop corrects a
wrong inner step, so the steps are tested one at a time, and its tuning is pinned by counting calls
in tests/theory/estimators/test_effort.py.
"""

import argparse
import ast
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ("estimators", "multitask", "pareto")
TARGET = 0.9

# mutmut passes over any decorated function. These decorators change only its speed.
SPEED_DECORATORS = ("njit", "_helper", "cache", "functools.cache")
# A function with such a result is part of a check, which takes a whole search to run.
CHECK_RESULTS = ("Sides", "Plot", "HeatMap")
# Tests of compilation and memory, and those that take too long with the kernels interpreted.
LEFT_OUT_TESTS = (
    "test_compiled",
    "neither_copied",
    "few_wide_rows",
    "network_learns",
    "finite_differences",
    "test_against_cvxpy",
    "ties_and_dependent",
    "large_support",
    "one_task_is_the_lasso",
    "direct_against_cvxpy",
    "units_do_not_matter",
)
# mutmut's exit codes: a failed test, or a run that overstepped its time. No other counts as caught.
FAILED, TIMED_OUT = 1, (-24, -27)

SETTINGS = """
[tool.pytest.ini_options]
pythonpath = ["tests/mutation"]
addopts = "--import-mode=importlib --assert=plain -p time_limits -p no:cacheprovider"

[tool.mutmut]
source_paths = ["theory/{package}"]
also_copy = {others}
pytest_add_cli_args_test_selection = ["tests/theory/{package}", "-k", "{selection}"]
pytest_add_cli_args = ["--tb=no", "--disable-warnings"]
disable_mutation_types = ["argument", "assignment", "lambda", "string"]
do_not_mutate_patterns = ['^\\s*raise ']
use_git_change_detection = false
"""


def expose_formulas(source):
    """Return `source` with its formulas undecorated, and the parts of checks decorated."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.decorator_list = [
                decorator
                for decorator in node.decorator_list
                if ast.unparse(decorator).partition("(")[0] not in SPEED_DECORATORS
            ]
            if node.returns and any(name in ast.unparse(node.returns) for name in CHECK_RESULTS):
                node.decorator_list.append(ast.parse("lambda function: function").body[0].value)
    return ast.unparse(tree)


def stage(package, folder):
    """Copy the project to `folder`, set up for mutating `package`."""
    if folder.exists():
        shutil.rmtree(folder)
    for name in ("lemmalab", "sims", "tests", "theory"):
        shutil.copytree(ROOT / name, folder / name)
    for path in (folder / "theory" / package).glob("*.py"):
        path.write_text(expose_formulas(path.read_text("utf-8")), "utf-8")
    others = [f"theory/{path.name}" for path in (ROOT / "theory").iterdir() if path.name != package]
    left_out = LEFT_OUT_TESTS if package == "estimators" else ()
    (folder / "pyproject.toml").write_text(
        SETTINGS.format(
            package=package,
            others=json.dumps([*others, "lemmalab", "sims"]),
            selection=" and ".join(f"not {name}" for name in left_out),
        )
    )


def mutate(folder, jobs):
    """Run mutmut in `folder`, with its output in mutmut.log."""
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-m", "mutmut", "run", "--max-children", str(jobs)]
    with (folder / "mutmut.log").open("w") as log:
        run = subprocess.run(command, cwd=folder, env=environment, stdout=log, stderr=log)
    if run.returncode:
        sys.exit(f"mutmut failed: see {log.name}")


def tally(folder):
    """Count the mutants of a finished run by their fate."""
    return Counter(
        "failed" if code == FAILED else "timed out" if code in TIMED_OUT else "missed"
        for path in (folder / "mutants").rglob("*.py.meta")
        for code in json.loads(path.read_text())["exit_code_by_key"].values()
    )


def report(name, fates):
    """Print a row of the table, and say whether it meets the target."""
    share = 1 - fates["missed"] / fates.total()
    cells = (name, fates.total(), fates["failed"], fates["timed out"], fates["missed"])
    print("|", " | ".join(map(str, cells)), f"| {share:.1%} |", flush=True)
    return share >= TARGET


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", default=PACKAGES, help=", ".join(PACKAGES))
    parser.add_argument("--jobs", type=int, default=1, help="mutants tested at once")
    parser.add_argument("--out", type=Path, default=ROOT / "mutants", help="the working folder")
    options = parser.parse_args()
    if unknown := set(options.packages) - set(PACKAGES):
        parser.error(f"no such package: {', '.join(sorted(unknown))}")

    print("| Package | Mutants | Failed a test | Timed out | Missed | Caught |")
    print("|---|--:|--:|--:|--:|--:|", flush=True)
    total, met = Counter(), []
    for package in options.packages:
        folder = options.out / f"mutated-{package}"
        stage(package, folder)
        mutate(folder, options.jobs)
        fates = tally(folder)
        met.append(report(f"theory/{package}", fates))
        total += fates
    report("all", total)
    if not all(met):
        sys.exit(f"A package is under {TARGET:.0%}. Run `mutmut browse` in its folder.")


if __name__ == "__main__":
    main()
