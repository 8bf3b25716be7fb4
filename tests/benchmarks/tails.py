"""Rare events whose chance is known, and theorems on tails with a false twin each."""

import numpy as np
from scipy import integrate, optimize, special, stats
from textbook import Pairs

from lemmalab import expectation, high_probability, spaces

ROWS = 6


def largest_eigenvalue(x):
    """Of x'x, for a batch of matrices with two columns."""
    first, second = x[..., 0], x[..., 1]
    a, b, c = (first * first).sum(1), (first * second).sum(1), (second * second).sum(1)
    return (a + c) / 2 + np.hypot((a - c) / 2, b)


def eigenvalue_tail(t):
    """The eigenvalues x > y have a density like (x - y) (xy)^(k - 1) exp(-(x + y)/2)."""
    k = (ROWS - 1) / 2

    def density(x):
        inner = x * special.gammainc(k, x / 2) - 2 * k * special.gammainc(k + 1, x / 2)
        return x ** (k - 1) * np.exp(-x / 2) * inner

    return integrate.quad(density, t, t + 200, epsabs=0)[0] / integrate.quad(density, 0, 200)[0]


def events(chance):
    """For each name, a batched event with about this chance, and its exact chance."""
    normal, square = stats.norm.isf(chance) * 5**0.5, stats.chi2.isf(chance, 5)
    heads = stats.binom.isf(chance, 20, 0.1)
    top = optimize.brentq(lambda t: np.log(eigenvalue_tail(t) / chance), 10, 200)
    return {
        "normals": (
            lambda rng, size: rng.standard_normal((size, 5)).sum(1) > normal,
            chance,
        ),
        "squares": (
            lambda rng, size: (rng.standard_normal((size, 5)) ** 2).sum(1) > square,
            chance,
        ),
        "coins": (
            lambda rng, size: (rng.random((size, 20)) < 0.1).sum(1) >= heads,
            stats.binom.sf(heads - 1, 20, 0.1),
        ),
        "eigenvalue": (
            lambda rng, size: largest_eigenvalue(rng.standard_normal((size, ROWS, 2))) > top,
            chance,
        ),
    }


pair = Pairs()
DELTA = spaces.log_real(1e-9, 0.5)


@pair
def gamma_deviation(false):
    """For few terms the tail is exponential, so the root of the logarithm is too little."""

    @high_probability(n=spaces.log_integer(1, 1000), delta=DELTA)
    def statement(n, delta, rng, size):
        share = np.log(2 / delta) / n
        return abs(rng.gamma(n, 1 / n, size) - 1), np.sqrt(share) + (0 if false else share)

    return statement


@pair
def quadratic_form(false):
    """A difference of squares has an exponential tail."""

    @high_probability(delta=DELTA)
    def statement(delta, rng, size):
        form = rng.standard_normal((size, 3)) ** 2 @ [1, -1, 0.5]
        return abs(form), np.log(3 / delta) ** (0.5 if false else 1)

    return statement


@pair
def median_against_mean(false):
    """With three moments, a mean has a tail like a power. The median of three has the square."""

    @high_probability(delta=DELTA)
    def statement(delta, rng, size):
        x = rng.standard_t(3, (size, 3))
        return abs(x.mean(1) if false else np.median(x, 1)), delta ** (-1 / 6)

    return statement


@pair
def hoeffding_for_every_law(false):
    """The variance cannot stand in for the range: a rare value breaks that."""

    @high_probability(law=spaces.bounded_law(), delta=DELTA)
    def statement(law, delta, rng, size):
        scale = law.variance if false else 1
        return abs(law.draw(rng, size) - law.mean), np.sqrt(scale * np.log(2 / delta))

    return statement


@pair
def product_tail(false):
    """The tail of |XY| is about exp(-t)/sqrt(t), so the twin fails only under 1e-7."""

    @expectation(t=spaces.real(0, 24))
    def statement(t, rng, size):
        bound = 6 * np.exp(-1.2 * t) if false else np.exp(-t)
        return abs(rng.standard_normal((size, 2)).prod(1)) > t, bound

    return statement
