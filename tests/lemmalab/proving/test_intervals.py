"""The interval prover reaches tight inequalities, and its checker accepts nothing false."""

import ast
import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from flint import arb, ctx, fmpq
from scipy import special, stats

from lemmalab import check, inequality, spaces, tracing
from lemmalab.kernel import boxes as kernel
from lemmalab.kernel.boxes.intervals import Interval, Undefined
from lemmalab.kernel.boxes.regions import Algebra, Region
from lemmalab.kernel.boxes.terms import FUNCTIONS, Terms
from lemmalab.proving import boxes, prove

real, chance = spaces.real, spaces.real(0.01, 0.99)


def divergence(x, y):
    return x * np.log(x / y) + (1 - x) * np.log((1 - x) / (1 - y))


TIGHT = {
    "inside": (lambda x, y: (x - x**2, np.log1p(x)), real(-0.5, 10), real(0, 1)),
    "at an end": (lambda x, y: (np.sin(x), x - x**3 / 6 + x**5 / 120), real(0, 4), real(0, 1)),
    "irrational": (lambda x, y: (-1 / np.e, x * np.log(x)), real(0.001, 5), real(0, 1)),
    "on a line": (lambda x, y: (2 * (x - y) ** 2, divergence(x, y)), chance, chance),
    "on a curve": (lambda x, y: (x * y, np.exp(x) + y * np.log(y) - y), real(-2, 2), chance),
    "half-line": (lambda x, y: (x - x**3 / 3, np.arctan(x)), real(0, np.inf), real(0, 1)),
    "kinks": (lambda x, y: (abs(np.tanh(x) - np.tanh(y)), abs(x - y)), real(-3, 3), real(-3, 3)),
    "zero base": (lambda x, y: ((1 + x) ** y, 1 + x * y), real(-1, 3), real(0, 1)),
    "entropy": (lambda x, y: (special.entr(x), 1 - x), real(0, 2), real(0, 1)),
    "tail": (lambda x, y: (stats.norm.sf(x), np.exp(-(x**2) / 2) / 2), real(0, 6), real(0, 1)),
    "whole": (lambda x, y: (x, 2 ** (x - 1)), spaces.integer(1, 500), real(0, 1)),
    "dependent": (lambda x, y: (np.log1p(y), np.log1p(x)), real(0, 5), real(0, "x")),
}


def statement_of(function, x, y=None, nudge=0.0, **options):
    def lemma(x, y):
        left, right = function(x, y)
        return left + nudge, right

    [case] = tracing.cases(check(**options)(inequality(x=x, y=y or real(0, 1))(lemma)))
    [statement] = case.statements
    return statement


@pytest.mark.parametrize("name", TIGHT)
def test_a_tight_inequality_is_proved_and_is_not_once_nudged(name):
    statement = statement_of(*TIGHT[name])
    text = json.dumps(boxes.prove(statement))
    kernel.check(statement, json.loads(text))
    assert len(text) < 5_000
    for nudge in (1e-12, 1e-40):
        false = statement_of(*TIGHT[name], nudge)
        for certificate in (json.loads(text), boxes.prove(false, boxes.Budget(40_000))):
            with pytest.raises(ValueError):  # noqa: PT011
                kernel.check(false, certificate)


def test_a_lemma_gets_a_complete_proof_by_intervals():
    @check(requires={"small step": lambda step, rate: step * rate <= 1})
    @inequality(step=real(0, 1), rate=real(0, 10))
    def lemma(step, rate):
        return np.log(1 - step * rate / 2), 0

    proof = prove(lemma).proof
    assert (proof["method"], proof["complete"]) == ("intervals", True)


def test_a_sum_over_coordinates_is_proved_one_coordinate_at_a_time():
    vector = spaces.vector(5, 0.1, 3)
    statement = statement_of(lambda x, y: ((x - y).sum(), x @ np.log(x / y)), vector, vector)
    kernel.check(statement, boxes.prove(statement))


def test_a_loose_inequality_takes_a_tree_of_boxes_of_which_none_can_go():
    wave = statement_of(
        lambda x, y: (np.sin(3 * x) * np.cos(x * y) + np.sin(x + y), 1.97), real(1, 3), real(-1, 2)
    )
    certificate = boxes.prove(wave)
    kernel.check(wave, certificate)
    step = certificate["proofs"][0][-1]
    tree = step[1].split()
    assert step[0] == "boxes"
    assert len(tree) > 3
    for altered in (tree[:-1], ["n"], ["m"], [token if ":" in token else "e" for token in tree]):
        step[1] = " ".join(altered)
        with pytest.raises(ValueError):  # noqa: PT011
            kernel.check(wave, certificate)


def test_every_altered_constant_or_lost_step_is_rejected():
    statement = statement_of(*TIGHT["inside"])
    text = json.dumps(boxes.prove(statement))
    alterations = [text.replace('"mean", 0', '"mean", 1'), text.replace(', ["boxes", "n", []]', "")]
    for place, record in enumerate(json.loads(text)["terms"]):
        if record[0] in ("const", "pow"):
            altered = json.loads(text)
            altered["terms"][place][1] = str(Fraction(record[1]) + Fraction(1, 10**12))
            alterations.append(json.dumps(altered))
    for altered in alterations:
        with pytest.raises(ValueError):  # noqa: PT011
            kernel.check(statement, json.loads(altered))


N = ["boxes", "n", []]
# After x and y: 2 is 0, 3 is 1, 4 is -1, 5 is -x, 6 is x^2, 7 is x^-2, 8 is 1 - x.
TERMS = [["const", "0"], ["const", "1"], ["const", "-1"], ["mul", 4, 0], ["pow", "2", 0]]
TERMS += [["pow", "-2", 0], ["add", 3, 5]]
FALLACIES = {
    "the way crosses a pole": (
        (lambda x, y: (1 / x, -1), real(1, 2)),
        [["mean", 0, 4, 1, False, [N], [["zero"]], [["same", 7], N]]],
        "undefined",
    ),
    "the anchor is on the other side": (
        (lambda x, y: (0, x), real(-1, 1)),
        [["mean", 0, 2, 1, False, [N], [N], [N]]],
        "not closed",
    ),
    "the anchor moves": (
        (lambda x, y: (0, x), real(-1, 1)),
        [["mean", 0, 0, 1, False, [N], [N], [N]]],
        "anchor",
    ),
    "a side is undefined": ((lambda x, y: (0, 0 * np.log(x)), real(0, 1)), [["zero"]], "positive"),
    "a root forgets the sign": (
        (lambda x, y: (np.sqrt(x**2), x), real(-1, 1)),
        [["zero"]],
        "not zero",
    ),
    "a kink is not decided": ((lambda x, y: (abs(x), x), real(-1, 1)), [["zero"]], "not decided"),
    "an edge is lost": (
        (lambda x, y: (np.where(x > 0, 0, 1), 0), real(0, 1)),
        [N],
        "not decided",
    ),
    "the variable is not whole": (
        (lambda x, y: (x, x**2), real(0, 1)),
        [["whole", 0, 0, [N], [N]]],
        "not whole",
    ),
    "the variable is not pinned": (
        (lambda x, y: (x, 0), real(0, 1)),
        [["equal", 0, 2, [N], [N]], N],
        "not closed",
    ),
    "the slope is wrong": (
        (lambda x, y: (x**2, 0.5), real(0, 1)),
        [["boxes", "m", [2, 2]]],
        "not the same",
    ),
    "zero is not positive": (
        (lambda x, y: (0, 1 / x), real(0, 1)),
        [["have", 0, True, [N]], N],
        "not closed",
    ),
    "there is no last step": ((lambda x, y: (1, 0), real(0, 1)), [], "before its claim"),
}


@pytest.mark.parametrize("name", FALLACIES)
def test_a_fallacy_is_named(name):
    lemma, proof, fault = FALLACIES[name]
    with pytest.raises(ValueError, match=fault):
        kernel.check(statement_of(*lemma), {"terms": TERMS, "proofs": [proof]})


def test_an_assumption_does_not_hold_on_the_way_from_an_anchor():
    far = {"far": lambda x: x >= 1}
    statement = statement_of(lambda x, y: (x, x**2 / 2), real(0, 3), requires=far)
    slope = [["assume", 0], ["same", 9], N]
    for start in ([["assume", 0]], []):
        proof = [*start, ["mean", 0, 2, 1, False, [N], [N], slope[len(start) :]]]
        with pytest.raises(ValueError, match=r"not one of the rules|not closed"):
            kernel.check(statement, {"terms": [*TERMS, ["add", 0, 4]], "proofs": [proof]})


def random_term(terms, rng, depth):
    if depth == 0:
        number = terms.const(Fraction(int(rng.integers(-4, 5)), int(rng.integers(1, 4))))
        return [0, 1, 0, 1, number, terms.make("pi")][rng.integers(6)]
    a, b = (random_term(terms, rng, rng.integers(depth)) for _ in range(2))
    exponent = Fraction(int(rng.integers(-3, 4)), int(rng.choice([1, 1, 2, 7])))
    options = [terms.add(a, b), terms.mul(a, b), terms.pow(a, exponent)] * 4
    return [*options, *(terms.make(name, a) for name in FUNCTIONS)][rng.integers(21)]


def value_at(terms, term, point):
    """Evaluate with nothing of the checker's but its table."""
    op, args, value = terms.nodes[term]
    parts = [value_at(terms, each, point) for each in args]
    number = None if value is None else arb(fmpq(value.numerator, value.denominator))
    if op in ("add", "mul"):
        return sum(parts, arb(0)) if op == "add" else np.prod([arb(1), *parts])
    if op in ("var", "const", "pi"):
        return point[term] if op == "var" else arb.pi() if op == "pi" else number
    if op in ("pow", "zeta"):
        return parts[0] ** number if op == "pow" else number.zeta(parts[0])
    return getattr(parts[0], op)()


def test_enclosures_forms_and_derivatives_of_random_terms_match_their_values():
    rng, compared = np.random.default_rng(0), 0
    with ctx.workprec(128):
        for _ in range(600):
            terms = Terms(2)
            algebra, term = Algebra(terms), random_term(terms, rng, 4)
            ends = np.sort(rng.integers(-6, 13, (2, 2)) / 4)
            box = tuple(Interval(arb(low), arb(high)) for low, high in ends)
            try:
                [bounds] = Region(algebra, box).enclose(term)
            except Undefined:
                continue
            point = [arb(low + (high - low) * rng.choice([0, 0.3, 0.71, 1])) for low, high in ends]
            value = value_at(terms, term, point)
            assert not value < bounds.low
            assert not value > bounds.high
            if not abs(value) < 1e6:
                continue
            again = value_at(terms, algebra.term(*algebra.form(term)), point)
            moved = value_at(terms, term, [point[0] + arb(2) ** -50, point[1]])
            slope = value_at(terms, terms.derivative(term, 0), point)
            assert not abs(again - value) > 1e-20
            assert not abs((moved - value) * 2**50 - slope) > 0.01 * (1 + abs(slope))
            compared += again.is_finite() and slope.is_finite()
    assert compared > 250


def imports_and_floats(package):
    files = Path(package.__file__).parent.glob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {each.name for n in nodes if isinstance(n, ast.Import) for each in n.names}
    literals = [node for node in nodes if isinstance(getattr(node, "value", None), float)]
    return modules, literals + [node for node in nodes if getattr(node, "id", "") == "float"]


def test_the_checker_has_no_floats_and_shares_only_the_statement_with_the_prover():
    modules, floats = imports_and_floats(kernel)
    assert not floats
    assert not {"numpy", "scipy", "sympy", "cvxpy"} & modules
    assert all(m.startswith("lemmalab.kernel") for m in modules if "lemmalab" in m)
    used = {module for module in imports_and_floats(boxes)[0] if "kernel" in module}
    assert used == {"lemmalab.kernel.statement"}
