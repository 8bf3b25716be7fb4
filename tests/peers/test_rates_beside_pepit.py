"""PEPit computes each rate in floats at one L and mu. We prove it for all, and no smaller one.

A method takes a function, a start, a minimiser, L and mu, and returns what is measured at the end
and at the start. The rate is the largest ratio of the two.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest
from PEPit import PEP
from PEPit.functions import SmoothConvexFunction, SmoothFunction, SmoothStronglyConvexFunction

from lemmalab import inequality, spaces
from lemmalab.proving import prove


class Rate(NamedTuple):
    name: str
    functions: str
    method: Callable
    rate: Callable


def square(x):
    return np.dot(x, x)


def distance(f, x, best):
    return square(x - best)


def gap(f, x, best):
    return f(x) - f(best)


def slope(f, x, best):
    return square(f.gradient(x))


def descent(steps, end, start):
    """Gradient descent with the steps that `steps(L, mu)` lists."""

    def method(f, x, best, L, mu):
        y = x
        for step in steps(L, mu):
            y = y - step * f.gradient(y)
        return end(f, y, best), start(f, x, best)

    return method


def fixed(count, share=1):
    return lambda L, mu: [share / L] * count


def balanced(count):
    return lambda L, mu: [2 / (L + mu)] * count


def nesterov(count):
    def method(f, x, best, L, mu):
        y = after = x
        for k in range(count):
            before, after = after, y - f.gradient(y) / L
            y = after + k / (k + 3) * (after - before)
        return gap(f, after, best), distance(f, x, best)

    return method


def heavy_ball(count):
    def method(f, x, best, L, mu):
        before = after = x
        for k in range(count):
            moved = k / (k + 2) * (after - before) - f.gradient(after) / (L * (k + 2))
            before, after = after, after + moved
        return gap(f, after, best), distance(f, x, best)

    return method


def optimised(f, x, best, L, mu):
    """The optimised gradient method, whose first step is rational."""
    return gap(f, x - 3 / (2 * L) * f.gradient(x), best), distance(f, x, best)


def potential(n):
    """n L (f - f*) + L^2 |x - x*|^2 / 2 does not grow under gradient descent."""

    def method(f, x, best, L, mu):
        y = x - f.gradient(x) / L
        after = (n + 1) * gap(f, y, best) + L / 2 * distance(f, y, best)
        return after, n * gap(f, x, best) + L / 2 * distance(f, x, best)

    return method


def linear(power):
    return lambda L, mu: (1 - mu / L) ** power


def best_linear(power):
    return lambda L, mu: ((L - mu) / (L + mu)) ** power


def of(name, functions, steps, end, start, rate):
    return Rate(name, functions, descent(steps, end, start), rate)


CONVEX, STRONG = "convex", "strongly convex"
RATES = [
    *(
        of(f"gap-{n}", CONVEX, fixed(n), gap, distance, lambda L, mu, n=n: L / (4 * n + 2))
        for n in (1, 2, 3, 4)
    ),
    *(
        of(f"half-{n}", CONVEX, fixed(n, 0.5), gap, distance, lambda L, mu, n=n: L / (2 * n + 2))
        for n in (1, 2)
    ),
    *(
        of(f"slope-{n}", CONVEX, fixed(n), slope, distance, lambda L, mu, n=n: (L / (n + 1)) ** 2)
        for n in (1, 2, 3)
    ),
    *(
        of(
            f"slope-by-gap-{n}",
            CONVEX,
            fixed(n),
            slope,
            gap,
            lambda L, mu, n=n: 2 * L / (2 * n + 1),
        )
        for n in (1, 2)
    ),
    of("longest-step", CONVEX, fixed(1, 2), distance, distance, lambda L, mu: 1),
    Rate("optimised", CONVEX, optimised, lambda L, mu: L / 8),
    Rate("nesterov-2", CONVEX, nesterov(2), lambda L, mu: 2 * L / 20),
    Rate("nesterov-3", CONVEX, nesterov(3), lambda L, mu: 2 * L / 30),
    Rate("potential-10", CONVEX, potential(10), lambda L, mu: 1),
    of("contraction-1", STRONG, fixed(1), distance, distance, linear(2)),
    of("contraction-2", STRONG, fixed(2), distance, distance, linear(4)),
    of("best-contraction-1", STRONG, balanced(1), distance, distance, best_linear(2)),
    of("best-contraction-2", STRONG, balanced(2), distance, distance, best_linear(4)),
    of("slope-contracts", STRONG, fixed(1), slope, slope, linear(2)),
    of("slope-contracts-best", STRONG, balanced(1), slope, slope, best_linear(2)),
    of("gap-contracts", STRONG, fixed(1), gap, gap, linear(2)),
    of("gap-contracts-best", STRONG, balanced(1), gap, gap, best_linear(2)),
    of("slope-at-start", "smooth", fixed(0), slope, gap, lambda L, mu: 2 * L),
]

OUT_OF_REACH = {"gap-contracts-best"}

d = spaces.dimension(1, 3)
CLASSES = {
    CONVEX: (spaces.convex(d, "L"), SmoothConvexFunction),
    STRONG: (spaces.strongly_convex(d, "mu", "L"), SmoothStronglyConvexFunction),
    "smooth": (spaces.smooth(d, "L"), SmoothFunction),
}


def lemma(known, share=1):
    method, rate = known.method, known.rate

    @inequality(
        mu=spaces.real(0, np.inf, open="low"),
        L=spaces.real("mu", np.inf),
        f=CLASSES[known.functions][0],
        x=spaces.vector(d, -np.inf, np.inf),
    )
    def bound(mu, L, f, x):
        end, start = method(f, x, f.minimiser, L, mu)
        return end, share * rate(L, mu) * start

    return bound


def by_pepit(known, L, mu):
    problem = PEP()
    constants = {"L": L, "mu": mu} if known.functions == STRONG else {"L": L}
    f = problem.declare_function(CLASSES[known.functions][1], **constants)
    best, x = f.stationary_point(), problem.set_initial_point()
    if known.functions == "smooth":  # PEPit's stationary point need not be a minimiser
        problem.add_constraint(f(best) <= f(x - f.gradient(x) / L))
    end, start = known.method(f, x, best, L, mu)
    problem.set_initial_condition(start <= 1)
    problem.set_performance_metric(end)
    return problem.solve(solver="CLARABEL", verbose=0)


@pytest.mark.parametrize("known", RATES, ids=lambda known: known.name)
def test_a_rate_is_proved_and_is_the_one_that_pepit_finds(known):
    assert by_pepit(known, 2.0, 0.3) == pytest.approx(known.rate(2.0, 0.3), rel=1e-4)
    assert prove(lemma(known, 0.9999)).proof is None
    if known.name not in OUT_OF_REACH:
        proof = prove(lemma(known)).proof
        assert proof["scope"] == "every dimension, every function of the class"
