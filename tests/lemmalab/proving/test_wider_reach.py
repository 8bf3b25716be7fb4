"""Floors, Stirling's series, tails and Gibbs' inequality. Each lemma has a false twin."""

from fractions import Fraction

import numpy as np
import pytest
from flint import ctx
from numpy import exp, floor, log
from scipy.special import digamma, erfc, gammaln

from lemmalab import inequality, spaces
from lemmalab.kernel import algebra, boxes
from lemmalab.kernel.boxes import known
from lemmalab.kernel.boxes.intervals import Undefined, number
from lemmalab.kernel.boxes.regions import Algebra, Region
from lemmalab.kernel.boxes.terms import Terms
from lemmalab.kernel.statement import parse
from lemmalab.proving import prove
from lemmalab.tracing import cases

line, large, whole = spaces.real(-np.inf, np.inf), spaces.real(1, np.inf), spaces.integer(1, 10**9)
chance = spaces.real(0.01, 0.99)

# Each is true if c is 0, and false if c is 1.
TWINS = {
    "half": (lambda c, x: (x * (500 + c) / 1000, floor(x)), {"x": large}),
    "sum of floors": (
        lambda c, x, y: (floor(x + y), floor(x) + floor(y) + 1 - c / 1000),
        {"x": line, "y": line},
    ),
    "remainder": (lambda c, n, k: (n % k, k - 1 - c / 1000), {"n": whole, "k": whole}),
    "power of a floor": (
        lambda c, x: (x * (1000 + c) / 3000, 3 ** floor(log(x) / log(3))),
        {"x": spaces.real(1, 10**6)},
    ),
    "Stirling": (lambda c, n: (n * log(n) - n + 1 + c / 1000, gammaln(n + 1)), {"n": whole}),
    "Robbins": (
        lambda c, n: (
            (n + 0.5) * log(n) - n + log(2 * np.pi) / 2 + 1 / (12 * n + 1 - c),
            gammaln(n + 1),
        ),
        {"n": whole},
    ),
    "digamma": (lambda c, x: (digamma(x), log(x) - (500 + c) / (1000 * x)), {"x": large}),
    "tail": (
        lambda c, x: (erfc(x) * (1000 + c) / 1000, exp(-x * x) / (x * np.sqrt(np.pi))),
        {"x": large},
    ),
    "limit": (lambda c, x: (1 / (x + (500 - c) / 1000), log(1 + 1 / x)), {"x": large}),
    "Gibbs": (
        lambda c, p, q, f: (
            p * f + c / 1000,
            p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)) + log(q * exp(f) + 1 - q),
        ),
        {"p": chance, "q": chance, "f": spaces.real(-5, 5)},
    ),
}


def twin(name, c):
    sides, variables = TWINS[name]
    return inequality(**variables)(lambda **values: sides(c, **values))


@pytest.mark.parametrize("name", TWINS)
def test_a_lemma_is_proved_and_its_false_twin_is_not(name):
    proof = prove(twin(name, 0)).proof
    assert proof["complete"]
    assert prove(twin(name, 1), allowance=200).proof is None
    [stored] = proof["certificate"]["cases"][0]["proofs"]
    [false] = next(cases(twin(name, 1))).statements
    with pytest.raises((ValueError, LookupError)):
        {"algebra": algebra, "intervals": boxes}[stored["checker"]].check(false, stored["steps"])


@pytest.mark.parametrize("name", ["log", "log1p", "lgamma", "digamma", "erfc"])
def test_each_known_inequality_holds_and_needs_a_positive_argument(name):
    def bounds(at, count, shift):
        terms = Terms(1)
        term = known.inequality(terms, name, 0, count, shift)
        with ctx.workprec(1500):
            return Region(Algebra(terms), (number(Fraction(at)),)).enclose(term)[0]

    for count in range(known.MAX_TERMS + 1):
        for shift in (0, 1):
            assert all(bounds(at, count, shift).low > 0 for at in ("1/64", "1/2", 3, 10, 1000))
            for at in (0, "-1/2"):
                with pytest.raises(Undefined):
                    bounds(at, count, shift)


def square_is_at_least_itself(is_whole):
    variables, nodes = [["n", None, None, is_whole]], [["var"], ["mul", 0, 0]]
    record = {"variables": variables, "nodes": nodes, "goals": [[0, "<=", 1]]}
    return parse(record | {"assumptions": [], "semidefinite": []})


@pytest.mark.parametrize(
    ("is_whole", "cut", "fault"),
    [(True, "x0", None), (False, "x0", "variable is not whole"), (True, "1/2*x0", "not whole")],
)
def test_only_a_whole_polynomial_may_be_cut(is_whole, cut, fault):
    below = [["sum", ["x0"], ["1 0 0", "-1 0"]]]
    above = [["sum", ["x0 - 1"], ["1 0 0", "1 0"]]]
    steps = [["goal", 0, [["integer", cut, below], *above]]]
    if fault is None:
        algebra.check(square_is_at_least_itself(is_whole), steps)
    else:
        with pytest.raises(ValueError, match=fault):
            algebra.check(square_is_at_least_itself(is_whole), steps)
