"""Integrals: the checker's calculus on numbers, and lemmas that each have a false twin."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy.integrate import quad

from lemmalab import inequality, run, spaces
from lemmalab.evaluating.floats import evaluate
from lemmalab.judging.stated import stated
from lemmalab.kernel.certificates import accepted, seal
from lemmalab.kernel.typed.calculus import derivative
from lemmalab.kernel.typed.rules import RULES
from lemmalab.proving import prove
from lemmalab.statements import records
from lemmalab.statements.statement import Numbers, Relation, Statement, Variable
from lemmalab.statements.terms import FUNCTIONS, INFINITY, apply, const, over, var

t, x, k = map(var, "txk")
ZERO, ONE, TINY = const(0), const(1), const(Fraction(1, 10**9))
POSITIVE = Numbers(ZERO, open_low=True)


def exp(u):
    return apply("exp", u)


def integral(low, high, body):
    return over("integral", t, low, high, body)


SMOOTH = sorted({*FUNCTIONS} - {"acos", "gamma", "lgamma", "digamma"})


@pytest.mark.parametrize(
    "term", [*(apply(op, t * t / (x + t)) for op in SMOOTH), t**t, -(t**3) - x**t, t**x]
)
def test_a_derivative_is_the_slope(term):
    for at, other in np.random.default_rng(0).uniform(0.1, 1, (4, 2)):
        low, high = (evaluate(term, {"t": at + step, "x": other}) for step in (-1e-6, 1e-6))
        slope = evaluate(derivative(term, "t"), {"t": at, "x": other})
        assert slope == pytest.approx((high - low) / 2e-6, rel=1e-6)


def holds(fact, value):
    """Try a premise on a grid of points, where NaN makes it false."""
    values = {"x": value}
    if not fact.variables:
        return evaluate(fact.goal.left, values) < evaluate(fact.goal.right, values)
    [(name, domain)] = [(each.name, each.domain) for each in fact.variables]
    points = np.arange(-4.01, 30, 0.02)
    points = points[points > evaluate(domain.low, values)] if domain.low else points
    points = points[points < evaluate(domain.high, values)] if domain.high else points
    values[name] = points

    def is_met(relation):
        left, right = (evaluate(side, values) + 0 * points for side in relation.terms)
        return left <= right + 1e-12 * abs(right)

    return all(is_met(fact.goal) | ~np.all([is_met(each) for each in fact.hypotheses], axis=0))


@pytest.mark.parametrize("high", [ONE, INFINITY])
def test_the_rule_gives_what_is_true(high):
    rng, used = np.random.default_rng(0), 0
    for _ in range(40):
        a, b, weight = (const(Fraction(int(each), 2)) for each in rng.integers(-3, 4, 3))
        given = integral(x, high, a * exp(-t) + b * (high == INFINITY)), ONE
        premises, [claim], _ = RULES["integrals"](*given, weight, integral(x, high, exp(-t)))
        value = rng.uniform(-2, 3)
        if all(holds(each, value) for each in premises):
            left, right = (evaluate(side, {"x": value}) for side in claim.terms)
            assert left <= right + 1e-9
            used += 1
    assert used > 5


@pytest.mark.parametrize(
    ("function", "body", "converges"),
    [(-1 / t, 1 / t**2, True), (apply("log", t), 1 / t, False), (-1 / t, -1 / t, False)],
)
def test_only_what_converges_meets_the_premises_of_convergence(function, body, converges):
    premises, [claim], _ = RULES["converges"](*(integral(x, INFINITY, e) for e in (function, body)))
    assert all(holds(each, 1.0) for each in premises) == converges
    assert claim.op == "<"
    assert np.isfinite(evaluate(integral(x, INFINITY, abs(body)), {"x": 1})) == converges


def test_a_narrow_peak_is_not_missed():
    peak = integral(ZERO, const(8), exp(-(((t - 3) / x) ** 2)))
    assert evaluate(peak, {"x": 0.01}) == pytest.approx(0.01 * math.sqrt(math.pi), rel=1e-12)
    for width in (1e-5, 1e-12):
        value = evaluate(peak, {"x": width})
        assert np.isnan(value) or value == pytest.approx(width * math.sqrt(math.pi), rel=1e-12)


def statement(left, op, right, domain=POSITIVE):
    return Statement((Variable("x", (), domain),), (), Relation(left, op, right))


TIGHT = {
    "by its bound": statement(integral(ZERO, x, exp(-t) / (1 + t)), "<=", 1 - exp(-x)),
    "monotone": statement(integral(ZERO, x, t * exp(t)), "<=", integral(ZERO, x, x * exp(t))),
    "either order": statement(integral(ZERO, x, t * exp(t)), "==", 1 + (x - 1) * exp(x), Numbers()),
    "Mills": statement(integral(x, INFINITY, exp(-(t**2) / 2)), "<=", exp(-(x**2) / 2) / x),
    "improper": statement(integral(x, INFINITY, 1 / t**2), "==", 1 / x),
    "beside a sum": statement(
        over("sum", k, ONE, x, 1 / k), "<=", 1 + integral(ONE, x, 1 / t), Numbers(ONE, whole=True)
    ),
}


@pytest.mark.parametrize("name", TIGHT)
def test_a_lemma_is_proved_and_its_false_twin_is_not(name):
    true = TIGHT[name]
    certificate = prove(stated(true)).proof["certificate"]
    false = replace(true, goal=replace(true.goal, left=true.goal.left + TINY))
    assert prove(stated(false), allowance=900).proof is None
    certificate["cases"][0]["proofs"][0]["statement"] = records.record(false)
    certificate["seal"] = seal(certificate)
    with pytest.raises(ValueError, match=r".+"):
        accepted(certificate, certificate["check"], "inequality")


@pytest.mark.parametrize(
    "goal",
    [
        (integral(-x, x, 1 / t**2), "<=", -2 / x),  # the antiderivative across a pole
        (integral(x, INFINITY, 1 / t), "<=", integral(x, INFINITY, 2 / t)),  # both diverge
        (integral(x, INFINITY, exp(-t)), "==", exp(-x) + 1),  # a function that does not fade
        (integral(x, ZERO, exp(t)), "<=", integral(x, ZERO, 2 * exp(t))),  # the ends are reversed
        (integral(ZERO, x, apply("floor", t) - t), "==", ZERO),  # the point is no whole number
    ],
)
def test_what_is_undefined_or_false_is_not_proved(goal):
    check = replace(stated(TIGHT["Mills"]), statement=statement(*goal))
    assert prove(check, allowance=600).proof is None


@pytest.mark.parametrize(("bound", "verdict"), [(0.747, "holds"), (0.746, "refuted")])
def test_an_integral_in_python_is_proved_or_refuted(bound, verdict):
    @inequality(top=spaces.real(0, 1))
    def gaussian(top):
        return quad(lambda u: np.exp(-u * u), 0, top)[0], bound

    outcome = run(gaussian, profile="quick")
    assert (outcome.verdict, bool(outcome.proof)) == (verdict, verdict == "holds")


def test_a_false_statement_is_refuted_by_the_search():
    false = statement(integral(x, INFINITY, exp(-t)), "<=", exp(-x) * const(Fraction(99, 100)))
    assert run(stated(false), profile="quick").verdict == "refuted"


def test_a_tail_in_python_is_proved_where_floats_underflow():
    @inequality(x=spaces.real(0.1, np.inf))
    def mills(x):
        return quad(lambda u: np.exp(-u * u / 2), x, np.inf)[0], np.exp(-x * x / 2) / x

    assert prove(mills).is_complete
