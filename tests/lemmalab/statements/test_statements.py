"""Typed statements: their shapes, their values, their typesetting and their checks."""

import json
import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy
from flint import arb

from lemmalab import Claim, run, tracing
from lemmalab.declaring.comparison import unpack
from lemmalab.evaluating.floats import evaluate
from lemmalab.evaluating.typeset import latex
from lemmalab.judging.stated import stated
from lemmalab.statements import records
from lemmalab.statements import terms as t
from lemmalab.statements.likeness import are_alike
from lemmalab.statements.statement import (
    Functions,
    Minimises,
    Numbers,
    Relation,
    Statement,
    Symmetric,
    Variable,
)
from lemmalab.statements.terms import IllTyped, apply, const, var

ZERO, ONE, TWO = map(const, range(3))
SIZE = Variable("d", domain=Numbers(low=ONE, whole=True))
d, i, a, b = map(var, "diab")
x, y, A, B = var("x", d), var("y", d), var("A", d, d), var("B", d, d)


def total(body, high=d):
    return t.over("sum", i, ONE, high, body)


def times(factor, term):
    return apply("mul", const(Fraction(factor)), term)


def squared(vector):
    return t.dot(vector, vector)


@pytest.mark.parametrize(
    "make",
    [
        lambda: apply("add", x, A),
        lambda: t.dot(x, var("z", a)),
        lambda: t.of_matrix("trace", var("C", d, a)),
        lambda: t.entry(a, i),
        lambda: Relation(x, "<<", y),
        lambda: Statement((Variable("x", (d,)),), (), Relation(x, "<=", x)),
    ],
)
def test_what_makes_no_sense_is_refused(make):
    with pytest.raises(IllTyped):
        make()


def test_a_substitution_is_not_captured_by_an_index():
    inner = t.substitute(total(apply("mul", a, i)), {"a": i})
    assert inner.free == {"d", "i"}
    assert evaluate(inner, {"d": 3, "i": 10}) == 60


@pytest.mark.parametrize(
    ("term", "value", "text"),
    [
        (apply("sub", a, apply("sub", b, a)), 1, r"a - \left(b - a\right)"),
        (apply("pow", apply("neg", a), TWO), 4, r"\left(-a\right)^{2}"),
        (apply("mul", a, const(3)), 6, r"3 \, a"),
        (apply("mul", TWO, const(3)), 6, r"2 \cdot 3"),
        (apply("add", total(t.entry(x, i)), a), 1, r"\left(\sum_{i = 1}^{d} x_{i}\right) + a"),
        (total(i, ZERO), 0, r"\sum_{i = 1}^{0} i"),
        (t.norm(x, None), 4, r"\left\|x\right\|_{\infty}"),
        (t.dot(x, t.dot(A, x)), 38, r"\left\langle x, A x\right\rangle"),
        (t.of_matrix("eigmax", t.outer(x, x)), 25, r"\lambda_{\max}\left(x x^{\top}\right)"),
        (apply("binomial", const(5), a), 10, r"\binom{5}{a}"),
        (t.entry(x, b), math.nan, "x_{b}"),
    ],
)
def test_a_term_has_its_value_and_its_brackets(term, value, text):
    values = {"a": 2, "b": 3, "d": 2, "x": np.array([3, -4]), "A": np.array([[2, 1], [0, 2]])}
    assert evaluate(term, values) == pytest.approx(value, nan_ok=True)
    assert latex(term) == text


j, n = var("j"), var("n")
LATER = t.over("sum", j, i + 1, d, t.entry(t.entry(A, i), j) / apply("sqrt", j - i))


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (total(LATER), lambda A, **_: A[0, 1] + A[1, 2] + A[0, 2] / 2**0.5),
        (total(t.entry(x, i) * i, n), lambda x, n, **_: x[:n] @ np.arange(1, n + 1)),
        (t.over("maximum", i, ONE, n, a * i), lambda a, n, **_: max(a, a * n) if n else math.nan),
        (t.entry(A @ x, n), lambda A, x, n, **_: (A @ x)[n - 1] if n else math.nan),
        (total(a * t.entry(A, i)) @ (x @ A), lambda A, x, a, **_: a * A.sum(0) @ (x @ A)),
        (t.norm(x + a, n + 1), lambda x, a, n, **_: np.linalg.norm(x + a, n + 1)),
        (
            total(t.norm(t.over("stack", j, ONE, i, t.entry(x, j)), TWO)),
            lambda x, **_: np.sqrt(np.cumsum(x**2)).sum(),
        ),
        (
            t.of_matrix("trace", t.of_matrix("inverse", n * A)),
            lambda A, n, **_: np.trace(np.linalg.inv(n * A)) if n else math.nan,
        ),
    ],
)
@np.errstate(all="ignore")
def test_a_batch_gives_what_each_of_its_instances_gives(term, expected):
    rng = np.random.default_rng(0)
    shapes = {"A": (4, 3, 3), "x": (4, 3), "a": 4}
    batch = {name: rng.normal(size=shape) for name, shape in shapes.items()} | {"n": np.arange(4)}
    rows = [{name: values[k] for name, values in batch.items()} for k in range(4)]
    due = pytest.approx([expected(**row) for row in rows], nan_ok=True)
    assert list(evaluate(term, batch | {"d": 3})) == due
    assert [evaluate(term, row | {"d": 3}) for row in rows] == due


@pytest.mark.parametrize(
    ("first", "second", "is_alike"),
    [
        (a * b / 2, Fraction(1, 2) * b * a, True),
        (a - (b + d), -1 * (d + b) + a, True),
        (a * a / (b * d), a**2 * d**-1 * b**-1, True),
        (a - b, b - a, False),
        (a / b, b / a, False),
        (a * b / b, a, False),
        (1 / (1 / a), a, False),
        ((1 / a) ** 0, ONE, False),
        (0 / a, ZERO, False),
        (a + 1 / b - 1 / b, a, False),
        (apply("sqrt", a) * apply("sqrt", b), apply("sqrt", a * b), False),
    ],
)
def test_terms_are_alike_only_if_defined_and_equal_at_the_same_points(first, second, is_alike):
    assert are_alike(first, second) == is_alike


def test_a_bound_squares_a_ball_that_contains_zero():
    p, q = sympy.symbols("p q")
    claim = Claim(id="a/b", title="", statement="", bounds={"gap": (p - q) ** 2})
    assert claim.bound("gap", p=arb(1, 1e-30), q=1) < 1e-59
    assert claim.bound("gap", p=Fraction(1, 3), q=1) == Fraction(4, 9)


def lengths(factor):
    """|x|_1^2 <= factor d |x|^2, which is tight for the factor 1."""
    left = apply("pow", total(apply("abs", t.entry(x, i))), TWO)
    right = times(factor, apply("mul", d, squared(x)))
    return Statement((SIZE, Variable("x", (d,))), (), Relation(left, "<=", right))


def on_the_simplex(factor):
    weights = Variable("x", (d,), Numbers(low=ZERO))
    goal = Relation(const(Fraction(1 / factor)), "<=", apply("mul", d, squared(x)))
    return Statement((SIZE, weights), (Relation(total(t.entry(x, i)), "==", ONE),), goal)


def with_a_definition(factor):
    variables = Variable("a", domain=Numbers(ZERO, ONE, True, True)), Variable("b")
    goal = Relation(apply("mul", a, b), "<=", const(Fraction(factor) / 4))
    return Statement(variables, (Relation(b, "==", apply("sub", ONE, a)),), goal)


def in_order(factor):
    matrices = [Variable(name, (d, d), Symmetric(low=ZERO)) for name in "AB"]
    goal = Relation(apply("add", t.dot(A, B), t.dot(B, A)), "<<", times(factor, squares(A, B)))
    return Statement((SIZE, *matrices), (), goal)


def squares(first, second):
    return apply("add", t.dot(first, first), t.dot(second, second))


def growth(factor):
    """A function of modulus 2 rises at least like the squared distance from its minimiser."""
    variables = SIZE, Variable("f", (d,), Functions(TWO)), Variable("x", (d,)), Variable("y", (d,))
    rise = apply("sub", t.call("f", x), t.call("f", y))
    goal = Relation(squared(apply("sub", x, y)), "<=", times(factor, rise))
    return Statement(variables, (Minimises("f", y),), goal)


STATEMENTS = [lengths, on_the_simplex, with_a_definition, in_order, growth]


@pytest.mark.parametrize("make", STATEMENTS)
def test_a_tight_statement_holds_and_its_false_twin_is_refuted(make):
    for factor, verdict in ((1, "holds"), (Fraction(15, 16), "refuted")):
        outcome = run(stated(make(factor), effort=0.3), profile="quick", proofs=False)
        assert outcome.verdict == verdict, outcome.reason


@pytest.mark.parametrize("make", STATEMENTS[:4])
def test_a_statement_has_the_same_sides_singly_in_a_batch_and_exactly(make):
    check = stated(make(Fraction(1, 2)))
    layout = check.method.domain.layout((2,) * len(check.method.domain.dimensions))
    coordinates = layout.from_unit(np.random.default_rng(0).random((5, len(layout.low))))
    instances = layout.instances(coordinates, {})
    sides = [unpack(check(**each)) for each in instances]
    batch = tracing.batched(check, layout)(layout.batch(coordinates))
    assert np.c_[batch.lhs, batch.rhs] == pytest.approx(np.array([(e.lhs, e.rhs) for e in sides]))
    fails = [tracing.settle(check, each).verdict == "violated" for each in instances]
    assert fails == [each.lhs > each.rhs for each in sides]
    assert any(fails)


@pytest.mark.parametrize("count", [30, 3_000, 10**6])
def test_a_large_binomial_coefficient_is_decided_in_a_few_steps(count):
    goal = Relation(apply("binomial", 2 * a, a), "<=", const(4) ** a / apply("sqrt", 4 * a))
    check = stated(Statement((Variable("a", domain=Numbers(ONE, whole=True)),), (), goal))
    settled = tracing.settle(check, {"a": count})
    assert (settled.verdict, settled.steps < 100) == ("violated", True)


def test_a_proof_of_the_sizes_that_are_searched_is_no_proof_of_the_statement():
    small = Statement((SIZE,), (), Relation(total(ONE), "<=", const(1000)))
    assert not (run(stated(small), profile="quick").proof or {}).get("complete")


@pytest.mark.parametrize("make", STATEMENTS)
def test_a_statement_survives_storage(make):
    statement = make(1)
    assert records.parse(json.loads(json.dumps(records.record(statement)))) == statement
    assert pickle.loads(pickle.dumps(statement)) == statement


def test_a_statement_is_typeset_with_its_domains():
    assert latex(with_a_definition(1)) == (
        r"a \, b \le \frac{1}{4} \quad \text{for all } a \in (0, 1),\; b \in \mathbb{R}"
        r" \quad \text{with } b = 1 - a"
    )
