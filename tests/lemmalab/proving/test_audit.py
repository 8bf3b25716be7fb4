"""`lemmalab audit`, on results as they were written and after each kind of tampering."""

import copy
import json
from pathlib import Path

import pytest

from lemmalab.cli import main
from lemmalab.kernel.certificates import seal

LEMMAS = """
from lemmalab import inequality, spaces

real = spaces.real(-2, 2)


@inequality(a=real, b=real)
def product(a, b):
    return 2 * a * b, a * a + b * b


@inequality(a=real)
def size(a):
    return a, abs(a)


@inequality(x=spaces.vector(spaces.dimension(1, 3), 0, 1))
def hidden(x):
    return sum(x[0] / k for k in range(1, 600 if len(x) > 2 else 2)), 9  # too long to prove
"""


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    (source := folder / "audited.py").write_text(LEMMAS)
    assert main(["verify", str(source), "--profile=quick", "--jobs=1", f"--out={folder}/out"]) == 0
    return source, json.loads((folder / "out" / "results.json").read_text())


@pytest.fixture
def audit(written, tmp_path, capsys):
    def call(change=lambda claims: None, with_code=False):
        record = copy.deepcopy(written[1])
        change({claim["id"].partition("/")[2]: claim for claim in record["claims"]})
        (path := tmp_path / "results.json").write_text(json.dumps(record))
        capsys.readouterr()
        return main(["audit", str(path), *[str(written[0])] * with_code]), capsys.readouterr().out

    return call


def proof(claim):
    return claim["checks"][0]["proof"]


def first(claim):
    return proof(claim)["certificate"]["cases"][0]["proofs"][0]


def reseal(claim, **changes):
    certificate = proof(claim)["certificate"]
    certificate |= changes
    certificate["seal"] = seal(certificate)


def test_untouched_results_pass_and_say_what_was_compared(audit):
    status, alone = audit()
    assert status == 0
    assert "3 accepted, 0 failed" in alone
    assert "len(x) <= 2; partial" in alone
    assert r"\le a \, a + b \, b \quad \text{for all } a \in [-2, 2]" in alone
    status, compared = audit(with_code=True)
    assert status == 0
    assert "proves:" not in compared


def edited(claims):
    first(claims["product"])["statement"]["variables"][0][1] = "-1"


def steps_dropped(claims):
    first(claims["product"])["steps"][0][2].clear()
    reseal(claims["product"])


def made_false(claims):
    nodes = first(claims["product"])["statement"]["nodes"]
    nodes[nodes.index(["const", "2"])][1] = "2000000000001/1000000000000"
    reseal(claims["product"])


def swapped(claims):
    claims["size"]["checks"][0]["proof"] = proof(claims["product"])


def emptied(claims):
    reseal(claims["product"], cases=[])


def not_a_certificate(claims):
    proof(claims["product"])["certificate"] = [1]


def code_in_a_polynomial(claims):
    first(claims["product"])["steps"][0][2][:] = [["sum", ["__import__('os').abort()"], []]]
    reseal(claims["product"])


def called_complete(claims):
    proof(claims["hidden"])["complete"] = True


def scope_widened(claims):
    proof(claims["hidden"])["scope"] = "every dimension"


def called_a_gram_proof(claims):
    proof(claims["product"])["scope"] = "every dimension"
    reseal(claims["product"], gram=True)


def called_an_identity(claims):
    claims["product"]["checks"][0]["kind"] = "identity"


def proof_removed(claims):
    claims["product"]["checks"][0]["proof"] = None


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (edited, "changed after it was made"),
        (steps_dropped, "left open"),
        (made_false, "left open"),
        (swapped, "made for another check"),
        (emptied, "holds no statement"),
        (not_a_certificate, "malformed"),
        (code_in_a_polynomial, "invalid literal"),
        (called_complete, "its complete is False"),
        (scope_widened, "its scope is"),
        (called_a_gram_proof, "no Gram matrix"),
        (called_an_identity, "proves no identity"),
        (proof_removed, "marked proved"),
    ],
)
def test_tampering_fails(audit, change, fault):
    status, printed = audit(change)
    assert status == 1
    assert fault in printed


def swapped_and_resealed(claims):
    claims["size"]["checks"][0]["proof"] = copy.deepcopy(proof(claims["product"]))
    reseal(claims["size"], check=claims["size"]["checks"][0]["id"])


def completed_and_resealed(claims):
    proof(claims["hidden"])["complete"] = True
    reseal(claims["hidden"], first_left_out=None)


@pytest.mark.parametrize(
    ("change", "fault"),
    [(swapped_and_resealed, "other statements"), (completed_and_resealed, "leaves out cases")],
)
def test_a_consistent_forgery_fails_against_the_code(audit, change, fault):
    status, printed = audit(change, with_code=True)
    assert status == 1
    assert fault in printed


def test_a_proof_from_latex_must_be_of_the_statement_that_is_shown(lemmalab):
    paper = r"""\newtheorem{lemma}{Lemma}\begin{document}
    \begin{lemma}For all real $a$ and $b$, $2ab \le a^2 + b^2$.\end{lemma}\end{document}"""
    Path("paper.tex").write_text(paper)
    assert lemmalab("verify paper.tex --out . --jobs 1").status == 0
    assert "1 accepted" in lemmalab("audit results.json").out
    assert "proves:" not in lemmalab("audit results.json paper.tex").out
    Path("paper.tex").write_text(paper.replace("2ab", "3ab"))
    assert "other statements than the paper" in lemmalab("audit results.json paper.tex").out
    record = json.loads(Path("results.json").read_text())
    check = record["claims"][0]["checks"][0]
    check["reading"] = check["reading"].replace("2", "3", 1)
    Path("results.json").write_text(json.dumps(record))
    call = lemmalab("audit results.json")
    assert (call.status, "another statement than the results show" in call.out) == (1, True)


def test_a_proof_from_a_bound_run_is_compared_with_that_formula(lemmalab, claims):
    claims("""
    import sympy
    from lemmalab import Claim

    SQUARE = Claim(id="mine/square", title="", statement="", bounds={"top": sympy.Symbol("x")})

    @check(claim=SQUARE)
    @inequality(x=spaces.real(0, 1))
    def small(x):
        return x * x, SQUARE.bound("top", x=x)
    """)
    assert lemmalab("verify mine.py --bound top=min(2*original,exp(1)) --jobs 1").status == 0
    call = lemmalab("audit reports/latest/results.json mine.py")
    assert (call.status, "from --bound" in call.out, "proves:" in call.out) == (0, True, False)
    stored = Path("reports/latest/results.json")
    stored.write_text(stored.read_text().replace("Min(E, 2*x)", "Min(E, x/2)"))
    assert lemmalab("audit reports/latest/results.json mine.py").status == 1


def test_an_earlier_releases_proof_of_a_false_lemma_fails(written, tmp_path, capsys):
    record = copy.deepcopy(written[1]) | {"format": 2}
    (results := tmp_path / "results.json").write_text(json.dumps(record))
    source = tmp_path / written[0].name
    for right, status in (("b * b + a * a", 0), ("a * a", 1)):
        source.write_text(LEMMAS.replace("a * a + b * b", right))
        assert main(["audit", str(results), str(source)]) == status
    assert "the lemma is false" in capsys.readouterr().out


@pytest.mark.parametrize("text", [None, "", "{}", '{"format": 2}'])
def test_bad_input_is_status_2(text, tmp_path, capsys):
    path = tmp_path / "results.json"
    if text is not None:
        path.write_text(text)
    assert main(["audit", str(path)]) == 2
    assert "results.json" in capsys.readouterr().err
