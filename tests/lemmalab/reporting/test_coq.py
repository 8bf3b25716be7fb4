"""The export to Coq. Each run of `coqc` takes a second or two, so this is a sample."""

import json
import re
import shutil
import subprocess

import pytest

from lemmalab.cli import main
from lemmalab.kernel.certificates import seal

needs_coq = pytest.mark.skipif(
    not shutil.which("coqc"), reason="needs coqc on PATH (Debian: coq and libcoq-interval)"
)
LEMMAS = """
import numpy as np
from scipy.special import gammaln

from lemmalab import check, inequality, spaces

real, vector = spaces.real(-9, 9), spaces.vector(spaces.dimension(1, 3), -1, 1)


@inequality(a=real, b=real, weight=spaces.real(0.5, 4))
def young(a, b, weight):
    return 2 * abs(a * b), weight * a**2 + b**2 / weight


@inequality(x=spaces.real(-0.5, 10))
def logarithm(x):
    return x - x**2, np.log1p(x)


@inequality(x=vector, y=vector)
def cauchy(x, y):
    return (x @ y) ** 2, (x @ x) * (y @ y)


@inequality(x=spaces.real(1, 100))
def halves(x):
    return x / 2, np.floor(x)


@check(requires={"small": lambda x: 1 / x > 0.1})
@inequality(x=spaces.real(1, 20))
def wrong(x):
    return np.log(x), np.sqrt(x) - 0.7


@inequality(n=spaces.integer(1, 10**6))
def stirling(n):
    return n * np.log(n) - n, gammaln(n + 1)
"""
STANDARD = {"sig_forall_dec", "sig_not_dec", "functional_extensionality_dep", "classic"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("coq")
    (folder / "mine.py").write_text(LEMMAS)
    main(f"verify {folder}/mine.py --profile quick --jobs 1 --out {folder}".split())
    assert main(f"export {folder}/results.json --format coq --out {folder}/coq".split()) == 0
    return folder


def source(folder, name):
    return (folder / "coq" / f"mine_{name}_inequality.v").read_text()


def coqc(text, tmp_path):
    (tmp_path / "sample.v").write_text(text)
    command = ["coqc", "sample.v"]
    return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)


def edited(folder, tmp_path, name, edit):
    """Write the results with one check's certificate changed."""
    results = json.loads((folder / "results.json").read_text())
    [check] = next(c for c in results["claims"] if c["id"] == f"mine/{name}")["checks"]
    certificate = check["proof"]["certificate"]
    edit(certificate["cases"][0])
    certificate["seal"] = seal(certificate)
    (tmp_path / "edited.json").write_text(json.dumps(results))


@needs_coq
@pytest.mark.parametrize("name", ["young", "logarithm", "cauchy", "wrong"])
def test_coq_accepts_the_file(name, folder, tmp_path):
    text = source(folder, name)
    assert not re.search(r"\b(Admitted|admit|Axiom|Parameter|Hypothesis|Variable)\b", text)
    done = coqc(text, tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


@needs_coq
def test_a_proof_rests_on_the_axioms_of_the_real_numbers_alone(folder, tmp_path):
    done = coqc(source(folder, "halves") + "Print Assumptions statement.\n", tmp_path)
    axioms = set(re.findall(r"^[\w.]*\.(\w+)\s+:", done.stdout, re.M))
    assert axioms
    assert axioms <= STANDARD


@needs_coq
@pytest.mark.parametrize(
    ("old", "new"),
    [("2 * Rabs", "201/100 * Rabs"), ("(raised 2 ", "(raised 4 ")],
    ids=["false statement", "wrong step"],
)
def test_a_corrupted_certificate_fails_in_coq(old, new, folder, tmp_path):
    text = source(folder, "young")
    head, mark, theorem = text.partition("Theorem statement")
    assert old in theorem
    done = coqc(head + mark + theorem.replace(old, new, 1), tmp_path)
    assert done.returncode == 1
    assert int(re.search(r"line (\d+)", done.stderr)[1]) > head.count("\n")


def test_what_must_be_defined_is_a_conclusion_and_guards_a_hypothesis(folder):
    assert "(0 < 1 + x /\\ x - x ^ 2 <= ln (1 + x))" in source(folder, "logarithm")
    assert "(x <> 0 -> 1/10 < 1 / x) ->" in source(folder, "wrong")
    assert "(x <> 0 /\\ 1/10 < 1 / x) /\\" in source(folder, "wrong")


def test_a_lemma_on_vectors_is_stated_for_every_length(folder):
    assert "forall (d : nat) (x y : vector)" in source(folder, "cauchy")


def test_what_is_left_out_is_named_with_its_reason(folder, lemmalab):
    done = lemmalab(f"export {folder}/results.json --out here")
    assert "left out  mine/stirling/inequality: Coq's libraries have no function lgamma" in done.out
    assert "Exported 4 of 5 proofs and 1 of 1 counterexamples" in done.out


def test_a_certificate_that_our_checker_refuses_is_not_exported(folder, tmp_path, lemmalab):
    edited(folder, tmp_path, "young", lambda case: case["proofs"][0]["steps"].pop())
    done = lemmalab("export edited.json --out here")
    assert done.status == 1
    assert "FAILED    mine/young/inequality" in done.out
    assert not (tmp_path / "here" / "mine_young_inequality.v").exists()


@needs_coq
def test_a_users_text_is_never_a_command(folder, tmp_path, lemmalab):
    def rename(case):
        names = ["Rabs", "forall", 'x : R. Axiom no : False. (* "']
        for variable, name in zip(case["proofs"][0]["statement"]["variables"], names, strict=True):
            variable[0] = name
        case["fixed"] = {"k": '*) Axiom no : False. (* "'}

    edited(folder, tmp_path, "young", rename)
    assert lemmalab("export edited.json --out here").status == 0
    text = (tmp_path / "here" / "mine_young_inequality.v").read_text()
    done = coqc(text + "Fail Check no.\n", tmp_path)
    assert "forall Rabs' forall' x_R_Axiom_no_False : R" in text
    assert done.returncode == 0


def test_a_file_of_the_users_own_is_not_overwritten(folder, tmp_path, lemmalab):
    (tmp_path / "mine_young_inequality.v").write_text("(* mine *)")
    assert lemmalab(f"export {folder}/results.json --out .").refused("is not from an export")
    assert [path.name for path in tmp_path.glob("*.v")] == ["mine_young_inequality.v"]


PAPER = r"""\documentclass{article}\newtheorem{lemma}{Lemma}\begin{document}
\begin{lemma}\label{unit} Let $x, y \in \mathbb{R}^d$ with $\|x\| > 0$. Then
$\langle y, x / \|x\| \rangle \le \|y\|$.\end{lemma}
\begin{lemma}\label{weyl} Let $A, B \in \mathbb{R}^{d \times d}$ be symmetric. Then
$\lambda_{\max}(A + B) \le \lambda_{\max}(A) + \lambda_{\max}(B)$.\end{lemma}
\begin{lemma}\label{x} Let $x, y \in \mathbb{R}^d$. Then
$2 \langle x, x + y \rangle - \|x\|^2 \le \|x + y\|^2$.\end{lemma}
\end{document}"""


@needs_coq
def test_a_typed_statement_is_exported_whole_or_says_what_coq_is_not_shown(lemmalab, tmp_path):
    (tmp_path / "paper.tex").write_text(PAPER)
    lemmalab("verify paper.tex --profile quick --jobs 1 --out run")
    done = lemmalab("export run/results.json")
    assert "paper_unit_statement.v: every dimension" in done.out
    assert "paper_weyl_statement.v: every dimension" in done.out
    unit, weyl, nested = (p.read_text() for p in sorted((tmp_path / "run" / "coq").glob("*.v")))
    assert "(fun i => x i / norm d x)" in unit
    assert [coqc(each, tmp_path).returncode for each in (unit, weyl, nested)] == [0, 0, 0]
