"""What the checker takes on trust, tried on numbers: its normal form, and each of its theorems."""

import itertools
import random

import numpy as np
import pytest

from lemmalab import spaces
from lemmalab.evaluating.floats import evaluate
from lemmalab.kernel.polynomials import Meter
from lemmalab.kernel.typed import rules
from lemmalab.kernel.typed.facts import Fact, in_numbers
from lemmalab.kernel.typed.forms import written
from lemmalab.kernel.typed.scopes import Scope
from lemmalab.statements import terms
from lemmalab.statements.statement import (
    Functions,
    Minimises,
    Norms,
    Numbers,
    Relation,
    Statement,
    Symmetric,
    Variable,
)
from lemmalab.statements.terms import apply, call, const, entry, norm, of_matrix, over, var

ONE, d, k = const(1), var("d"), var("k")
x, y, p, s, t = var("x", d), var("y", d), var("p", d), var("s"), var("t")
A, B, S, P, Q = (var(name, d, d) for name in "ABSPQ")
DOMAINS = {"d": Numbers(ONE, whole=True), "p": Numbers(const(0), open_low=True), "S": Symmetric()}
VARIABLES = tuple(
    Variable(each.value, each.shape, DOMAINS.get(each.value, Numbers()))
    for each in (d, x, y, p, s, t, A, B, S, P, Q)
)


def drawn(seed):
    """P and Q are positive definite, and S is symmetric."""
    rng = np.random.default_rng(seed)
    size = 1 + seed % 3
    values = {v.name: rng.normal(size=(size,) * len(v.shape)) for v in VARIABLES}
    values |= {name: values[name] @ values[name].T for name in "PQ"}
    return values | {"d": size, "p": abs(values["p"]), "S": values["S"] + values["S"].T}


def total(body, op="sum", high=d):
    return over(op, k, ONE, high, body)


def generated(rank, depth, rng):
    def part(rank):
        return generated(rank, depth - 1, rng)

    leaves = [[s, t, const(2), const(-1), d], [x, y, p], [A, S, terms.identity(d)]]
    makers = [
        [
            lambda: part(1) @ part(1),
            lambda: norm(part(1), rng.choice([ONE, const(2), const(3), None])),
            lambda: of_matrix(rng.choice([*terms.OF_SQUARE_MATRIX, *terms.MATRIX_NORMS]), part(2)),
            lambda: total(entry(part(1), k) * part(0), rng.choice(terms.INDEXED[:4])),
            lambda: total(total(entry(part(1), k), high=k) * entry(part(1), k)),
            lambda: entry(part(1), rng.choice([ONE, d])),
        ],
        [
            lambda: part(2) @ part(1),
            lambda: entry(part(2), d),
            lambda: total(entry(part(1), k) * k, "stack"),
            lambda: total(entry(part(2), k)),
        ],
        [
            lambda: part(2) @ part(2),
            lambda: terms.outer(part(1), part(1)),
            lambda: terms.transpose(part(2)),
            lambda: of_matrix("inverse", part(2) + 9 * terms.identity(d)),
        ],
    ][rank]
    makers += [
        lambda: apply(rng.choice(["add", "sub", "mul", "max"]), part(rank), part(rank)),
        lambda: part(rank) * part(0) / (1 + abs(part(0))),
        lambda: rng.choice([abs(part(rank)), apply("sqrt", abs(part(rank)))]) ** rng.choice([1, 2]),
    ]
    return rng.choice(makers)() if depth else rng.choice(leaves[rank])


def with_large_identities(term):
    """The normal form writes each entry of an identity as that of one of size 1."""
    if term == terms.identity(ONE):
        return terms.identity(d)
    return terms.rebuilt(
        term.op, tuple(map(with_large_identities, term.args)), term.value, term.shape
    )


@pytest.mark.parametrize("seed", range(150))
def test_the_normal_form_has_the_value_of_its_term(seed):
    term = generated(0, 2 + seed % 2, random.Random(seed))
    normal = Scope.of(Statement(VARIABLES, (), Relation(term, "==", term)), (), Meter()).normal
    form = with_large_identities(written(normal.value(term)))
    for values in map(drawn, range(3)):
        value = evaluate(term, values)
        assert evaluate(form, values) == pytest.approx(value, rel=1e-7, abs=1e-7)
        assert value > 0 if normal.sign(term) > 0 else value >= 0 or normal.sign(term) < 0


def is_true(claim, values, rng):
    if isinstance(claim, list):
        rows = [[evaluate(each, values) for each in row] for row in claim]
        return np.linalg.eigvalsh(rows)[0] > -1e-8
    goal, variables, given = claim if isinstance(claim, Fact) else in_numbers(claim)
    if variables:
        first, rest = variables[0], Fact(goal, variables[1:], given)
        return all(is_true(rest, values | {first.name: v}, rng) for v in tried(first, values, rng))
    if not all(is_true(each, values, rng) for each in given):
        return True
    left, right = (evaluate(side, values) for side in goal.terms)
    noise = 1e-7 * (1 + abs(left) + abs(right))
    is_close = abs(left - right) <= noise
    return {"==": is_close, "!=": not is_close, "<": left < right}.get(
        goal.op, left <= right + noise
    )


def tried(variable, values, rng):
    if variable.domain.whole:
        low, high = (int(evaluate(end, values)) for end in variable.parameters)
        return range(low, high + 1)
    return rng.normal(size=(6, *(values["d"] for _ in variable.shape)))


def witnesses(variable, values, rng):
    if not variable.shape:
        return tried(variable, values, rng)
    a = values["A"]
    return [np.linalg.eigh(a + a.T)[1][:, -1], np.linalg.svd(a)[2][0]]


xk, yk, pk = (entry(each, k) for each in (x, y, p))
SQUARE = [(A,), (S,), (P,)]
PAIRS = [*itertools.product((A, S, P), (S, Q))]
NORMS = [
    (norm(x, a), norm(y, b))
    for a in (ONE, const(2), const(3) / 2, None)
    for b in (const(2), const(3), None)
]
NORMS += [
    (of_matrix(a, A), of_matrix(b, B)) for a in terms.MATRIX_NORMS for b in terms.MATRIX_NORMS
]
TWO_PARTS = terms.identity(d) + terms.outer(x, y) + terms.outer(p, x)
ARGUMENTS = {
    "have": [("<=", s, t)],
    "cases": [("<=", s, t, x @ y)],
    "parts": [(abs(s), apply("min", t + 2, x @ x)), (apply("max", s, t), ONE)],
    "to_squares": [(s, t), (abs(s), t + 2)],
    "from_squares": [(s, t), (s, t + 2)],
    "congruence": [
        (norm(x + y - y, ONE), norm(x, ONE)),
        (norm(x, ONE), norm(y, ONE)),
        (norm(x, ONE), norm(x, None)),
        (of_matrix("det", S), of_matrix("det", terms.transpose(S))),
        (of_matrix("det", A), of_matrix("trace", A)),
    ],
    "rank_two": [(TWO_PARTS, x, y, p, x), (TWO_PARTS, x, y, x, p), (A, x, y, p, x)],
    "power": [(abs(s), t)],
    "gram": [(x, y, A @ x), (A, B)],
    "weighted_gram": [(S, x, y), (P + A - terms.transpose(A), x, y)],
    "holder": NORMS,
    "triangle": [*NORMS, (norm(x, ONE / 2), norm(y, ONE / 2))],
    "termwise": [(total(xk),), (total(pk),)],
    "cauchy": [(total(xk * xk / pk), total(pk), total(xk)), (total(xk), total(yk), total(pk / 9))],
    "peel": [(total(xk),), (total(xk, "product"),)],
    "induction": [(total(xk),), (total(total(pk, high=k) - entry(p, ONE)),)],
    "extreme": [("w", total(xk, "maximum")), ("w", total(xk, "minimum"))],
    "logarithms": [(total(pk, "product"),), (total(xk, "product"),)],
    "eigenvalue": [("w", A)],
    "operator_norm": [("w", A)],
    **dict.fromkeys(("product", "trace_of_product", "minkowski"), PAIRS),
    **dict.fromkeys(("symmetric", "semidefinite", "root", "determinant"), SQUARE),
    **dict.fromkeys(("inverse", "definite"), SQUARE),
}


TESTED_APART = {"interpolation", "monotone", "integrals", "converges"}


def with_exact_orders(premises, values):
    """Six random vectors would let an indefinite matrix pass."""
    orders = [each for each in premises if isinstance(each, Relation) and each.op == "<<"]
    return all(evaluate(of_matrix("eigmin", e.right - e.left), values) >= 0 for e in orders)


@pytest.mark.parametrize("name", sorted(rules.RULES.keys() - TESTED_APART))
def test_a_rule_gives_what_is_true(name):
    rng, used = np.random.default_rng(0), 0
    for arguments, values in itertools.product(ARGUMENTS[name], map(drawn, range(9))):
        try:
            premises, conclusions, witness = rules.RULES[name](*arguments)
        except ValueError:
            continue
        if with_exact_orders(premises, values) and all(is_true(e, values, rng) for e in premises):
            found = (
                [{witness.name: w} for w in witnesses(witness, values, rng)] if witness else [{}]
            )
            assert any(all(is_true(c, values | w, rng) for c in conclusions) for w in found)
            used += 1
    assert used


@pytest.mark.parametrize(
    ("space", "known"),
    [
        (spaces.convex(2), Functions(const(0))),
        (spaces.convex(2, 3), Functions(const(0), const(3))),
        (spaces.convex(2, lipschitz=2), Functions(const(0), None, const(2))),
        (spaces.strongly_convex(2, 2), Functions(const(2))),
        (spaces.strongly_convex(2, 2, 3), Functions(const(2), const(3))),
        (spaces.smooth(2, 3), Functions(None, const(3))),
        (spaces.lipschitz(2, 2), Functions(None, None, const(2))),
        (spaces.norm(2), Norms(const(0))),
    ],
    ids=repr,
)
def test_each_class_obeys_what_is_said_of_it(space, known):
    rng = np.random.default_rng(0)
    claims = rules.interpolation(known, call("f", x), call("f", y)).conclusions
    claims += rules.minimiser(known, Minimises("f", p))
    for _ in range(8):
        f = space.build(rng.uniform(*np.transpose(space.box(2))), 2)
        values = {
            "d": 2,
            "f": f,
            "p": f.minimiser,
            "x": rng.normal(size=2),
            "y": rng.normal(size=2),
        }
        assert all(is_true(each, values, rng) for each in claims)


def test_only_a_monotone_norm_is_said_to_keep_the_order():
    rng, pair = np.random.default_rng(0), (call("f", x), call("f", y))
    premises, [claim], _ = rules.monotone(Norms(const(0), monotone=True), *pair)
    kept = {}
    for is_monotone in (True, False):
        space, kept[is_monotone] = spaces.norm(2, monotone=is_monotone), []
        for _ in range(200):
            f = space.build(rng.uniform(*np.transpose(space.box(2))), 2)
            values = {"d": 2, "f": f, "x": rng.random(2) - 0.2, "y": rng.random(2)}
            if all(is_true(each, values, rng) for each in premises):
                kept[is_monotone].append(is_true(claim, values, rng))
    assert (set(kept[True]), set(kept[False])) == ({True}, {True, False})
    for known in (Norms(const(0)), Functions(const(0))):
        with pytest.raises(ValueError, match="no norm is monotone"):
            rules.monotone(known, *pair)
