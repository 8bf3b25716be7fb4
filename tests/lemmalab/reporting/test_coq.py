"""The export to Coq. Each run of `coqc` takes a second or two, so this is a sample."""

import json
import re
import shutil
import subprocess

import pytest

from lemmalab.cli import main
from lemmalab.kernel.certificates import seal
from lemmalab.reporting.coq.files import exports
from lemmalab.storing import results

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


@inequality(x=vector)
def too_short(x):
    return np.abs(x).sum(), np.sqrt(x @ x)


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


def axioms(done):
    return set(re.findall(r"^[\w.]*\.(\w+)\s+:", done.stdout, re.M))


def edited(folder, tmp_path, name, edit):
    """Write the results with one check's certificate changed."""
    results = json.loads((folder / "results.json").read_text())
    [check] = next(c for c in results["claims"] if c["id"] == f"mine/{name}")["checks"]
    certificate = check["proof"]["certificate"]
    edit(certificate["cases"][0])
    certificate["seal"] = seal(certificate)
    (tmp_path / "edited.json").write_text(json.dumps(results))


@needs_coq
@pytest.mark.parametrize("name", ["logarithm", "wrong", "too_short"])
def test_coq_accepts_the_file(name, folder, tmp_path):
    text = source(folder, name)
    assert not re.search(r"\b(Admitted|admit|Axiom|Parameter|Hypothesis|Variable)\b", text)
    done = coqc(text, tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


@needs_coq
def test_a_corrupted_certificate_fails_in_coq(folder, tmp_path):
    text, old, new = source(folder, "young"), "(raised 2 ", "(raised 4 "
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


def test_a_counterexample_on_vectors_denies_the_statement_for_every_length(folder):
    assert "statement_is_false : ~ (\n  forall (d : nat) (x : vector)," in source(
        folder, "too_short"
    )


def test_what_is_left_out_is_named_with_its_reason(folder, lemmalab):
    done = lemmalab(f"export {folder}/results.json --out here")
    assert "left out  mine/stirling/inequality: Coq's libraries have no function lgamma" in done.out
    assert "Exported 3 of 4 proofs and 2 of 2 counterexamples" in done.out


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
\begin{lemma}\label{near} Let $\mu > 0$, and let $f \colon \mathbb{R}^d \to \mathbb{R}$ be
differentiable and $\mu$-strongly convex, with minimiser $x^*$. Let $x \in \mathbb{R}^d$. Then
$\|x - x^*\| \le \|\nabla f(x)\| / \mu$.\end{lemma}
\begin{lemma}\label{weyl} Let $A, B \in \mathbb{R}^{d \times d}$ be symmetric. Then
$\lambda_{\max}(A + B) \le \lambda_{\max}(A) + \lambda_{\max}(B)$.\end{lemma}
\begin{lemma}\label{det} Let $A, B \in \mathbb{R}^{d \times d}$. Then
$2 \det(A B) \le \det(A)^2 + \det(B)^2$.\end{lemma}
\end{document}"""


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    (folder / "paper.tex").write_text(PAPER)
    main(f"verify {folder}/paper.tex --profile quick --jobs 1 --out {folder}".split())
    stored = results.parse(results.read(folder / "results.json"))
    return {each.check.split("/")[1]: each for each in exports(stored)}


def test_a_typed_statement_is_stated_from_the_definitions(paper):
    stated = paper["near"].source.partition("Theorem statement :")[2].partition("Proof.")[0]
    assert "has_gradient d f grad_f ->\n  strongly_convex d mu f ->\n  minimises f" in stated
    assert "mu <> 0 /\\" in stated
    assert paper["weyl"].words == "every dimension"
    assert "eigmax d (fun i j => A i j + B i j) <= eigmax d A + eigmax d B." in paper["weyl"].source


def test_a_proof_by_a_rule_that_coq_lacks_is_named_as_steps_only(paper):
    assert paper["det"].words.startswith("only its scalar steps, since the library for Coq lacks")
    assert "Coq does not check those facts" in paper["det"].source


@needs_coq
def test_coq_accepts_a_typed_proof_from_its_own_axioms_alone(paper, tmp_path):
    done = coqc(paper["near"].source + "Print Assumptions statement.\n", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert {"sig_forall_dec"} <= axioms(done) <= STANDARD


@needs_coq
def test_coq_refuses_a_typed_proof_whose_certificate_is_corrupted(paper, tmp_path):
    head, mark, rest = paper["near"].source.partition("Lemma L")
    assert "(times (number (" in rest
    done = coqc(head + mark + rest.replace("(times (number (", "(times (number (7 * ", 1), tmp_path)
    assert done.returncode == 1
    assert int(re.search(r"line (\d+)", done.stderr)[1]) > head.count("\n")
