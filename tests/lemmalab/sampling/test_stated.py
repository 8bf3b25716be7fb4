"""Typed statements with random variables and unnamed constants."""

from fractions import Fraction

import pytest

from lemmalab import run
from lemmalab.judging.stated import stated
from lemmalab.statements.statement import Constant, Law, Numbers, Relation, Statement, Variable
from lemmalab.statements.terms import apply, chance, const, entry, mean, norm, of_matrix, over, var

ZERO, ONE = const(0), const(1)
n, t, C, delta, i = map(var, ("n", "t", "C", r"\delta", "i"))
N = Variable("n", (), Numbers(ONE, whole=True))
T = Variable("t", (), Numbers(ZERO, open_low=True))
DELTA = Variable(r"\delta", (), Numbers(ZERO, ONE, True, True))
CONSTANT = Variable("C", (), Constant())
STANDARD = Law("normal", (ZERO, ONE))
Z, X = var("Z", n), var("X")
NORMALS = Variable("Z", (n,), STANDARD)
LARGEST = over("maximum", i, ONE, n, entry(Z, i))


def sqrt(x):
    return apply("sqrt", x)


def log(x):
    return apply("log", x)


def exp(x):
    return apply("exp", x)


def declared(variables, left, right, hypotheses=()):
    return stated(Statement(tuple(variables), hypotheses, Relation(left, "<=", right)), effort=0.1)


def verdict(*statement):
    return run(declared(*statement)).verdict


@pytest.mark.parametrize(("factor", "expected"), [(2, "holds"), (1, "refuted")])
def test_the_mean_of_a_maximum(factor, expected):
    assert verdict([N, NORMALS], mean(LARGEST), sqrt(factor * log(n))) == expected


@pytest.mark.parametrize(
    ("bound", "expected"), [(1 / t**2, "holds"), (2 * exp(-t * t / 2), "refuted")]
)
def test_a_tail_bound_for_every_law_with_a_variance(bound, expected):
    variables = [T, Variable("X", (), Law("moments", (ZERO, ONE)))]
    assert verdict(variables, chance(t, "<=", abs(X)), bound) == expected


@pytest.mark.parametrize(("rate", "expected"), [(2, "holds"), (4, "refuted")])
def test_a_lower_bound_on_a_chance_for_every_bounded_law(rate, expected):
    half = const(Fraction(1, 2))
    variables = [N, T, Variable("Z", (n,), Law("bounded", (ZERO, ONE, half)))]
    near = chance(over("sum", i, ONE, n, entry(Z, i) - half) / n, "<", t)
    assert verdict(variables, 1 - exp(-rate * n * t * t), near) == expected


@pytest.mark.parametrize(
    ("term", "expected"), [(log(1 / delta), "holds"), (sqrt(n * log(1 / delta)), "doubted")]
)
def test_a_bound_with_high_probability(term, expected):
    variables = [CONSTANT, N, DELTA, Variable("X", (), Law("chi_square", (n,)))]
    assert (
        verdict(variables, chance(n + C * (term + sqrt(n * log(1 / delta))), "<", X), delta)
        == expected
    )


@pytest.mark.parametrize(("rate", "expected"), [(sqrt(n), "holds"), (sqrt(log(n + 1)), "doubted")])
def test_a_mean_up_to_a_constant(rate, expected):
    assert verdict([CONSTANT, N, NORMALS], mean(norm(Z, const(2))), C * rate) == expected


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (log(n), C * sqrt(n), "holds"),
        (n * log(n), n + C * n, "refuted"),
        (C * n, sqrt(n * n + 1), "holds"),
        (n / C, sqrt(n), "refuted"),
    ],
)
def test_a_constant_without_chance(left, right, expected):
    assert verdict([CONSTANT, N], left, right) == expected


def test_a_variance_and_a_matrix():
    waiting = Variable("X", (), Law("exponential", (t,)))
    assert verdict([T, waiting], mean((X - mean(X)) ** 2), Fraction(4, 5) / t**2) == "refuted"
    two = const(2)
    square = Variable("A", (two, two), STANDARD)
    assert verdict([square], mean(of_matrix("operator", square.term)), 2 * sqrt(two)) == "holds"


@pytest.mark.parametrize(
    ("left", "right", "hypotheses", "cause"),
    [
        (X, t, (), "outside every mean"),
        (sqrt(mean(X * X)), t, (), "only sums and multiples"),
        (mean(X), t, (Relation(X, "<=", t),), "hypothesis on a random"),
        (mean(X), C * t, (Relation(C, "<=", t),), "hypothesis with an unnamed"),
        (mean(X), exp(C * t), (), "no factor"),
        (mean(X), C * t + 1 / C, (), "steadily"),
        (chance(t, "<", X), C * exp(-t), (), "bound on a probability"),
    ],
)
def test_a_form_that_cannot_be_judged_is_refused(left, right, hypotheses, cause):
    with pytest.raises(ValueError, match=cause):
        declared([CONSTANT, T, Variable("X", (), STANDARD)], left, right, hypotheses)
