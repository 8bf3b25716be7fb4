"""Named bounds: one formula that is shown, checked, replaced and strengthened."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

from lemmalab import Claim
from lemmalab.declaring.bounds import replacing

NORMS = r"""
import sympy
from lemmalab import Claim

s, r = sympy.symbols("s r", positive=True)
NORMS = Claim(
    id="mine/norms",
    title="Norms",
    statement=r"$\bound{{below}} \le |x|_1 \le \bound{{above}}$",
    bounds={{"above": {above}, "below": r, "unused": s}},
    lower_bounds=("below",),
    sharper={sharper},
)
SPACES = dict(s=spaces.choice({sizes}), size=spaces.choice(1.0, 0.01, 100.0))

def sides(s, size):
    x = np.full(s, size)
    return abs(x).sum(), dict(s=s, r=np.linalg.norm(x))

@check(claim=NORMS)
@inequality(**SPACES)
def above(s, size):
    total, at = sides(s, size)
    return total, NORMS.bound("above", **at)

@check(claim=NORMS)
@inequality(**SPACES)
def below(s, size):
    total, at = sides(s, size)
    return NORMS.bound("below", **at), total

@check(claim=NORMS, role="control")
@inequality(**SPACES)
def too_small(s, size):
    total, at = sides(s, size)
    return total, NORMS.bound("above", **at) / 100
"""


@pytest.fixture
def norms(claims):
    def write(above="sympy.sqrt(s) * r", sharper="{}", sizes="1, 4, 100"):
        claims(NORMS.format(above=above, sharper=sharper, sizes=sizes))

    return write


def claim():
    return json.loads(Path("reports/latest/results.json").read_bytes())["claims"][0]


def table(name):
    [bound] = [bound for bound in claim()["bounds"] if bound["name"] == name]
    return {each["formula"]: each["result"] for each in bound["neighbours"]}


def test_the_formula_shown_is_the_one_declared(lemmalab, norms):
    norms()
    assert lemmalab("verify mine.py --jobs 1").status == 0
    assert claim()["statement"] == r"$r \le |x|_1 \le r \sqrt{s}$"
    assert "above = r*sqrt(s)" in lemmalab("show mine.py").out


def test_a_variant_replaces_the_bound_except_in_controls(lemmalab, norms, stored):
    norms()
    assert lemmalab("verify mine.py --jobs 1 --bound above=1000*original").status == 0
    assert stored()["mine/norms/too-small"]["verdict"] == "refuted"
    call = lemmalab("verify mine.py --jobs 1 --bound above=original/s^0.1")
    assert call.status == 1
    assert stored()["mine/norms/above"]["verdict"] == "refuted"
    assert "--bound 'above=original/s^0.1'" in stored()["mine/norms/above"]["replay"]
    assert claim()["bounds"][0]["replaced_by"]["formula"] == "r*s**(2/5)"


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("above", "NAME=FORMULA"),
        ("abov=1", "above, below"),
        ("above=n", "'n' is unknown"),
        ("above=(s", "syntax"),
        ("above=s.real", "not allowed"),
        ("above=open('marker','w')", "not allowed"),
        ("above=sqrt(s,r)", "one argument"),
        ("above=log(-1)", "not a finite real"),
        ("above=s/0", "not a finite real"),
        ("above=1e999", "not a finite real"),
        ("above=9^9^9^9", "too large"),
        ("above=exp(exp(exp(exp(9))))", "too large"),
        pytest.param("above=" + "s+" * 400 + "s", "longer than", id="long"),
        ("above=s --bound above=r", "twice"),
        ("above=s --strengthen", "leave out"),
        ("unused=r", "no check"),
    ],
)
def test_a_bad_formula_gets_one_line(lemmalab, norms, option, words):
    norms()
    call = lemmalab(f"verify mine.py --jobs 1 --bound {option}")
    assert call.refused(words), call.err
    assert not Path("marker").exists()


def test_every_factor_of_a_tight_bound_is_needed(lemmalab, norms):
    norms()
    assert lemmalab("verify mine.py --jobs 1 --strengthen --no-proofs").status == 0
    assert {"r", "sqrt(s)", "r*s**(1/4)", "9*r*sqrt(s)/10"} <= set(table("above"))
    assert set(table("above").values()) == set(table("below").values()) == {"needed"}
    assert "10*r/9" in table("below")
    assert all(each["witness"] for each in claim()["bounds"][0]["neighbours"])


def test_a_survivor_is_explained_only_by_a_sharper_form_that_passes(lemmalab, norms):
    loose, dropped = "sympy.sqrt(s) * r * sympy.log(s + 2)", "r*sqrt(s)"
    for sharper, result in [
        ("{}", "survives"),
        ('{"above": sympy.sqrt(s) * r}', "improvable"),
        ('{"above": r}', "survives"),
    ]:
        norms(loose, sharper)
        lemmalab("verify mine.py --jobs 1 --strengthen --no-proofs")
        assert table("above")[dropped] == result


def test_a_sharper_form_does_not_excuse_checks_that_are_too_tame(lemmalab, norms):
    for sizes in ("1", "1, 4"):
        norms("2 * sympy.sqrt(s) * r", '{"above": sympy.sqrt(s) * r}', sizes)
        lemmalab("verify mine.py --jobs 1 --strengthen --no-proofs")
        assert table("above")["2*r"] == "survives"


FALSE_WHEN_SMALL = """
import sympy
from lemmalab import Claim

x = sympy.Symbol("x", positive=True)
TOP = Claim(id="mine/top", title="Top", statement="", bounds={{"top": 4 * x}}, {more})

@check(claim=TOP)
@inequality(x=spaces.choice(1.0, 100.0))
def large(x):
    return x + 1, TOP.bound("top", x=x)

@check(claim=TOP, finding="{finding}", expected="refuted")
@inequality(x=spaces.choice(0.01))
def small(x):
    return x + 1, TOP.bound("top", x=x)
"""


@pytest.fixture
def strengthened(lemmalab, claims):
    def of(finding, more=""):
        claims(FALSE_WHEN_SMALL.format(finding=finding, more=more))
        assert lemmalab("verify mine.py --jobs 1 --strengthen --no-proofs").status == 0
        return Path("reports/latest/README.md").read_text("utf-8")

    return of


def test_a_false_bound_is_not_improved(strengthened):
    page = strengthened("false", 'sharper={"top": 2 * x}')
    assert table("top") == {}
    assert "fails `small`. No stronger form was tried." in page


def test_strengthening_starts_from_the_repair_and_faces_the_counterexample(strengthened):
    page = strengthened("false", 'repaired={"top": 4 * x + 1}, regimes={"top": "Positive x."}')
    assert (table("top")["4*x"], table("top")["18*x/5 + 1"]) == ("needed", "survives")
    assert "In its repair" in page
    assert "Regime: Positive x. This covers the ranges of `large` and `small`." in page


def test_a_table_says_which_counterexample_it_leaves_out(strengthened):
    assert "leaves out the counterexample of `small`" in strengthened("missing-assumption")


def test_a_bound_keeps_the_arithmetic_of_its_arguments():
    n = sympy.Symbol("n")
    bounds = {"power": n**20 / 3, "root": sympy.sqrt(2 * n) * 0.1}
    lemma = Claim(id="a/b", title="", statement="", bounds=bounds)
    assert lemma.bound("power", n=Fraction(1, 2)) == Fraction(1, 3 * 2**20)
    assert lemma.bound("power", n=1000) == pytest.approx(1e60 / 3)
    root = lemma.bound("root", n=Fraction(50))
    assert root.contains(1)
    assert root.rad() < 1e-60
    with pytest.raises(TypeError, match="needs a value of n"):
        lemma.bound("root", m=1)
    with pytest.raises(TypeError, match="SymPy expression"):
        Claim(id="a/b", title="", statement="", bounds={"error": "1 / n"})


def test_a_replacement_spares_the_written_and_the_sharper_form():
    x = sympy.Symbol("x")
    claim = Claim(id="mine/a", title="A", statement="", bounds={"b": 3 * x}, sharper={"b": 2 * x})
    with replacing({("mine/a", "b"): 5 * x}):
        found = [form("b", x=7) for form in (claim.bound, claim.as_written, claim.sharper_bound)]
    assert found == [35, 21, 14]
    with pytest.raises(ValueError, match="no sharper form of a bound 'c'"):
        claim.sharper_bound("c", x=7)
