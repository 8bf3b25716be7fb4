"""Proofs for every size and every function: what they cover, how they compose, what they refuse."""

import copy
import json
import runpy
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import assume
from numpy.linalg import norm

from lemmalab import check, inequality, run, spaces
from lemmalab.cli import main
from lemmalab.judging.stated import stated
from lemmalab.kernel.certificates import accepted, seal, typed_statements
from lemmalab.proving import composed, prove, worst_case
from lemmalab.statements import records
from lemmalab.statements.statement import (
    Functions,
    Minimises,
    Numbers,
    Relation,
    Statement,
    Variable,
)
from lemmalab.statements.terms import apply, const, entry, gradient, of_matrix, over, var

L = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("every_size.py"))))
TIGHT = (
    *("young", "buzano", "ptolemy", "projection_contracts", "norms_interpolate", "holder"),
    *("harmonic_mean", "jensen_for_vectors", "weyl", "trace_of_a_product", "log_determinant"),
    *("one_step", "best_contraction", "jensen"),
    *("hlawka", "distance_of_inverses", "any_reverse_triangle", "monotone_norms_grow"),
)
ZERO, ONE, TINY = const(0), const(1), const(Fraction(1, 10**12))
d, k, s, t = map(var, "dkst")
x, y, A = var("x", d), var("y", d), var("A", d, d)
SIZE = Variable("d", (), Numbers(ONE, whole=True))
X, Y, S, T = (Variable(each.value, each.shape) for each in (x, y, s, t))


@pytest.fixture(scope="module", params=[*TIGHT, "telescope"])
def proved(request):
    lemma = getattr(L, request.param)
    return lemma, prove(lemma).proof


def is_accepted(certificate):
    certificate["seal"] = seal(certificate)
    try:
        return bool(accepted(certificate, certificate["check"], "inequality"))
    except ValueError:
        return False


def restated(certificate, statement):
    changed = copy.deepcopy(certificate)
    changed["cases"][0]["proofs"][0]["statement"] = records.record(statement)
    return changed


def test_it_is_proved_in_every_dimension(proved):
    _, proof = proved
    assert proof["complete"]
    assert proof["scope"].startswith("every dimension")
    assert is_accepted(json.loads(json.dumps(proof["certificate"])))


def test_its_proof_fits_no_stronger_statement_and_none_with_less_assumed(proved):
    certificate = proved[1]["certificate"]
    [statement] = typed_statements(certificate)
    goal = statement.goal
    stronger = replace(statement, goal=replace(goal, left=goal.left + TINY))
    assert not is_accepted(restated(certificate, stronger))
    if statement.hypotheses:
        assert not is_accepted(restated(certificate, replace(statement, hypotheses=())))


def test_its_proof_needs_each_of_its_steps(proved):
    certificate = proved[1]["certificate"]
    whole = certificate["cases"][0]["proofs"][0]["steps"]
    for place in range(min(3, len(whole["proofs"][-1]["steps"]))):
        changed = copy.deepcopy(certificate)
        del changed["cases"][0]["proofs"][0]["steps"]["proofs"][-1]["steps"][place]
        assert not is_accepted(changed)
    changed = copy.deepcopy(certificate)
    changed["cases"][0]["proofs"][0]["steps"]["proofs"][-1] = None
    assert not is_accepted(changed)


def attempt(variables, goal, *hypotheses):
    declared = replace(L.young, statement=Statement(variables, hypotheses, goal))
    return proof_of(declared)


def proof_of(declared):
    """Its function plays no part, so a partial proof of that is none of the statement."""
    proof = prove(declared, allowance=600).proof
    return proof if proof and typed_statements(proof["certificate"]) else None


def total(body, high=d):
    return over("sum", k, ONE, high, body)


@pytest.mark.parametrize(
    "term",
    [
        total(1 / entry(x, k)),
        total(apply("sqrt", entry(x, k))),
        total(entry(x, k + 1)),
        entry(x, const(2)),
        (x / (x @ x)) @ y,
        of_matrix("trace", of_matrix("inverse", A)),
        of_matrix("trace", of_matrix("root", A)),
        over("maximum", k, const(2), d, entry(x, k)),
        apply("log", x @ x),
    ],
)
def test_a_term_that_may_be_undefined_does_not_even_equal_itself(term):
    variables = SIZE, X, Y, Variable("A", (d, d))
    assert attempt(variables, Relation(term - term, "<=", ZERO)) is None


def test_a_hypothesis_that_may_be_undefined_is_not_leant_on():
    inverses = total(1 / entry(x, k) ** 2)
    assert attempt((SIZE, X), Relation(ONE, "<=", ZERO), Relation(inverses, "<", ZERO)) is None
    positive = Variable("x", (d,), Numbers(ZERO, open_low=True))
    assert attempt((SIZE, positive), Relation(ONE, "<=", ZERO), Relation(inverses, "<", ZERO))


@pytest.mark.parametrize("differentiable", [False, True])
def test_a_minimiser_has_no_slope_only_if_it_is_no_kink(differentiable):
    f, slope = Variable("f", (d,), Functions(ZERO, differentiable=differentiable)), gradient("f", x)
    proof = attempt((SIZE, f, X), Relation(slope @ slope, "<=", ZERO), Minimises("f", x))
    assert bool(proof) == differentiable


def test_a_strict_inequality_needs_room():
    assert attempt((SIZE, X), Relation(ZERO, "<", x @ x + 1))
    assert attempt((SIZE, X), Relation(ZERO, "<", x @ x)) is None


def link(left, op, right, *hypotheses):
    statement = Statement((S, T), hypotheses, Relation(left, op, right))
    return statement, prove(stated(statement)).proof["certificate"]


def test_links_that_lead_from_one_side_to_the_other_prove_the_statement():
    middle = (s + t) ** 2 - (s - t) ** 2
    links = [link(4 * s * t, "==", middle), link(middle, "<=", (s + t) ** 2)]
    goal = Statement((S, T), (), Relation(4 * s * t, "<=", (s + t) ** 2))
    certificate = composed(goal, links, "paper/lemma")["certificate"]
    assert certificate["cases"][0]["proofs"][0]["steps"]["chain"]
    for op in ("<", "=="):
        assert not is_accepted(restated(certificate, replace(goal, goal=replace(goal.goal, op=op))))
    del certificate["cases"][0]["proofs"][0]["steps"]["lemmas"][0]
    assert not is_accepted(certificate)


def test_a_link_that_assumes_more_proves_nothing():
    links = [link(s, "<=", s + t, Relation(ZERO, "<=", t))]
    assert composed(Statement((S, T), (), Relation(s, "<=", s + t)), links, "paper/lemma") is None


PAPER = r"""\documentclass{article}
\newtheorem{lemma}{Lemma}
\begin{document}
\begin{lemma}\label{norms}
For all $x, y \in \mathbb{R}^d$, $\|x + y\|_1 \le \sqrt{d} (\|x\|_2 + \|y\|_2)$.
\end{lemma}
\begin{proof}
\begin{align*}
\|x + y\|_1 &\le \sqrt{d} \|x + y\|_2 \\
  &\le \sqrt{d} (\|x\|_2 + \|y\|_2) .
\end{align*}
\end{proof}
\end{document}
"""


def test_a_lemma_in_latex_is_proved_from_its_proof_and_passes_the_audit(tmp_path):
    (tmp_path / "paper.tex").write_text(PAPER)
    words = ["verify", str(tmp_path / "paper.tex"), "--jobs", "1", "--profile", "quick"]
    assert main([*words, "--out", str(tmp_path)]) == 0
    [claim] = json.loads((tmp_path / "results.json").read_text())["claims"]
    assert claim["status"] == "proved"
    assert claim["checks"][0]["proof"]["method"].startswith("earlier results")
    assert main(["audit", str(tmp_path / "results.json")]) == 0


def test_a_step_may_use_another_lemma_and_a_false_step_is_passed_over():
    def steps(x, y, z):
        return [(norm(x), 0), (L.buzano, {"a": x + z, "b": y, "x": z})]

    ball = spaces.vector(L.d, -1, 1)

    @check(steps=steps)
    @inequality(x=ball, y=ball, z=ball)
    def lemma(x, y, z):
        return 2 * ((x + z) @ z) * (z @ y), (norm(x + z) * norm(y) + abs((x + z) @ y)) * (z @ z)

    proof = prove(lemma, allowance=1000).proof
    assert proof["scope"] == "every dimension"
    assert proof["method"].startswith("earlier results")


def test_a_run_gives_a_lemma_about_a_class_the_full_attempt():
    assert run(L.one_step, profile="quick").proof["complete"]


def test_a_bound_just_below_the_best_gets_a_function_that_breaks_it():
    @check(effort=0.02)
    @inequality(f=spaces.convex(L.d, 1), x=L.vector)
    def lemma(f, x):
        y = x
        for _ in range(3):
            y = y - f.gradient(y)
        return f(y) - f.minimum, norm(x - f.minimiser) ** 2 / 14.001

    worst = worst_case(lemma)
    assert worst.ratio == pytest.approx(14.001 / 14, rel=1e-6)
    f, x = worst.point.inputs().values()
    assert np.subtract(*lemma(f, x)) > 0
    for a, b in np.random.default_rng(0).normal(size=(20, 2, len(x))):
        change = f.gradient(a) - f.gradient(b)
        assert change @ change <= change @ (a - b) + 1e-12
        assert f.minimum <= f(a)
    outcome = run(lemma, profile="quick")
    assert outcome.verdict == "refuted"
    assert "best constant is 1.0001 times" in outcome.reason


def test_what_a_step_assumes_is_no_hypothesis_of_the_lemma():
    def steps(x):
        assume(x @ x >= 1e-30)
        return [(0, x @ x)]

    vector = spaces.vector(spaces.dimension(1, 2), -1, 1)
    false, true = (
        check(steps=steps)(inequality(x=vector)(sides))
        for sides in (lambda x: (1e-30, x @ x), lambda x: (0, x @ x))
    )
    assert prove(false, allowance=300).proof is None
    assert prove(true).is_complete


def test_functions_are_not_searched_without_all_their_hypotheses():
    f, g = (Variable(name, (d,), Functions(ZERO, ONE)) for name in "fg")
    goal = Relation(gradient("f", x) + gradient("g", x), "==", ZERO)
    with pytest.raises(ValueError, match="minimises several functions"):
        stated(Statement((SIZE, f, g, X), (Minimises("f", x), Minimises("g", x)), goal))


@pytest.mark.parametrize(("most", "verdict"), [(2, "holds"), (1, "refuted")])
def test_a_family_of_functions_is_searched(most, verdict):
    count = Variable("K", (), Numbers(ONE, whole=True))
    family = Variable("f", (d,), Functions(ZERO, const(2), count=count.term))
    change = over("sum", k, ONE, count.term, gradient("f", x, k) - gradient("f", y, k))
    goal = Relation(change @ change, "<=", (most * count.term) ** 2 * ((x - y) @ (x - y)))
    lemma = stated(Statement((SIZE, count, family, X, Y), (), goal), effort=0.1)
    outcome = run(lemma, profile="quick", proofs=False)
    assert outcome.verdict == verdict, outcome.reason
    assert json.dumps(outcome.evidence)


def test_an_array_never_equals_a_number():
    @inequality(x=spaces.vector(spaces.dimension(1, 2), -1, 1))
    def at_zero(x):
        return int(not np.array_equal(x, 0) and np.all(x == 0)), 0

    assert not prove(at_zero, allowance=300).is_complete


def test_a_lemma_is_cited_at_the_terms_that_match_the_goal():
    def curved(u, v):
        return Relation(u @ v, "<=", apply("exp", u @ v) - 1)

    lemma, goal = (Statement((SIZE, X, Y), (), curved(*each)) for each in ((x, y), (2 * x + y, y)))
    certificate = attempt(lemma.variables, lemma.goal)["certificate"]
    assert composed(goal, [(lemma, certificate)], "goal")["method"].startswith("earlier results")
