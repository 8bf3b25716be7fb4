"""Lemmas of known truth, written without sight of the search or of the other benchmark.

Each lemma takes a constant `c` that makes it true and tight, or subtly false. A false case
carries a witness: values of its variables at which `sides` shows the violation without a search.
The functions are written as an author would write them, with no guard against rounding.
"""

import inspect
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from hypothesis import strategies
from scipy import special

from lemmalab import check, identity, inequality, spaces

norm = np.linalg.norm


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    true: bool
    check: object
    sides: Callable
    witness: dict | None


CASES = []


def add(name, sides, declare, witness, requires):
    def lemma(**values):
        return sides(**values)

    lemma.__name__ = name
    lemma.__signature__ = inspect.signature(sides)
    declared = check(requires=requires or {})(declare(lemma))
    CASES.append(Case(name, witness is None, declared, sides, witness))


def twins(true, false, declare, *, witness, requires=None):
    """Add a lemma twice, with its true constant and with its false one."""

    def register(lemma):
        add(f"true_{lemma.__name__}", partial(lemma, true), declare, None, requires)
        add(f"false_{lemma.__name__}", partial(lemma, false), declare, witness, requires)

    return register


def conjecture(declare, *, witness, requires=None):
    return lambda lemma: add(f"false_{lemma.__name__}", lemma, declare, witness, requires)


# Analysis
@twins(
    1,
    1.001,
    inequality(x=spaces.vector(20, -1, 1)),
    witness={"x": np.sin(np.pi * np.arange(1, 21) / 21)},
)
def discrete_wirtinger(c, x):
    """Fan, Taussky and Todd: tight along one direction of an ill-conditioned form."""
    steps = np.diff(x, prepend=0, append=0)
    return c * (2 - 2 * math.cos(math.pi / 21)) * (x @ x), steps @ steps


@twins(1, 0.9999, inequality(n=spaces.integer(1, 100_000)), witness={"n": 30})
def robbins_remainder(c, n):
    """For large n the remainder in Stirling's formula is lost in the rounding of log n!."""
    stirling = n * math.log(n) - n + math.log(2 * math.pi * n) / 2
    return math.lgamma(n + 1) - stirling, c / (12 * n)


@twins(1 / math.pi, 0.3182, inequality(x=spaces.real(0, 100)), witness={"x": 0.0})
def watson_gamma_ratio(c, x):
    """The twin fails only within 0.001 of the boundary."""
    return special.gamma(x + 1) / special.gamma(x + 0.5), np.sqrt(x + c)


@twins(
    1,
    0.998,
    inequality(n=spaces.integer(1, 500), x=spaces.real(0, math.pi)),
    witness={"n": 500, "x": math.pi / 501},
)
def gibbs_overshoot(c, n, x):
    """The twin fails only for n over 420, on the first of some 250 peaks."""
    k = np.arange(1, n + 1)
    return (np.sin(k * x) / k).sum(), c * special.sici(math.pi)[0]


@twins(
    0.78574688,
    0.7856,
    inequality(order=spaces.real(0, 50), x=spaces.real(0, 200)),
    witness={"order": 0.0, "x": 0.7837},
)
def landau_bessel(c, order, x):
    """Landau's constant is attained on an edge, away from a long ridge of local maxima."""
    return np.cbrt(x) * abs(special.jv(order, x)), c


@twins(0.5, 0.49995, inequality(x=spaces.log_real(1e-9, 3)), witness={"x": 0.01})
def versine(c, x):
    """Near 1e-8 the computed left side is a staircase that reaches twice its true value."""
    return (1 - math.cos(x)) / x**2, c


@twins(
    1,
    1.0001,
    inequality(corners=spaces.matrix(3, 2, -1e7, 1e7)),
    witness={"corners": 1e7 * np.array([[-0.5, 0], [0.5, 0], [0, 0.75**0.5]])},
)
def weitzenboeck_huge(c, corners):
    """Both sides are about 1e14."""
    edges = corners - np.roll(corners, 1, axis=0)
    return c * 2 * math.sqrt(3) * abs(np.linalg.det(edges[:2])), (edges**2).sum()


@twins(
    1, 0.9995, inequality(x=spaces.vector(12, 0, 1e-14)), witness={"x": 1e-14 / np.arange(1, 13)}
)
def weighted_means_tiny(c, x):
    """The inputs, and not just the sides, are under 1e-14."""
    terms = np.arange(1, 13) * x
    return np.prod(terms) ** (1 / 12), c * terms.mean()


def log_quadratic(x):
    """True exactly from x = -0.6838 on; the twins differ in their precondition alone."""
    return x - x**2, math.log1p(x)


LOG_RANGE = inequality(x=spaces.real(-0.99, 10))
add("true_log_quadratic", log_quadratic, LOG_RANGE, None, {"above": lambda x: x >= -0.6838})
add(
    "false_log_quadratic",
    log_quadratic,
    LOG_RANGE,
    {"x": -0.6845},
    {"above": lambda x: x >= -0.685},
)


@twins(
    1,
    0.999,
    inequality(a=spaces.vector(6, -1, 1), b=spaces.vector(6, -1, 1)),
    witness={"a": np.eye(6)[0], "b": np.eye(6)[0]},
    requires={"timelike": lambda a: a[0] > norm(a[1:])},
)
def aczel(c, a, b):
    """The reversed Cauchy-Schwarz inequality; 1.4% of the box meets its precondition."""

    def form(u, v):
        return u[0] * v[0] - u[1:] @ v[1:]

    return form(a, a) * form(b, b), c * form(a, b) ** 2


@twins(
    0.999, 1.001, identity(x=spaces.real(-1, 1), y=spaces.real(-1, 1)), witness={"x": 1.0, "y": 1.0}
)
def arctangent_addition(c, x, y):
    """The twin jumps by pi in two tiny corners and gives no hint elsewhere."""
    x, y = c * x, c * y
    return np.arctan(x) + np.arctan(y), np.arctan((x + y) / (1 - x * y))


# Linear algebra
@twins(
    2,
    1.999,
    inequality(a=spaces.matrix(3, 3, -1, 1), b=spaces.matrix(3, 3, -1, 1)),
    witness={"a": np.diag([1.0, 0], 1), "b": np.diag([1.0, 0], -1)},
)
def boettcher_wenzel(c, a, b):
    return norm(a @ b - b @ a) ** 2, c * norm(a) ** 2 * norm(b) ** 2


@twins(48, 47.9, inequality(a=spaces.matrix(5, 5, -1, 1)), witness={"a": 2 * np.eye(5) - 1})
def maximal_determinant(c, a):
    """Attained at a few of the 2^25 vertices, with local maxima at 32."""
    return abs(np.linalg.det(a)), c


@twins(2, 1.9998, inequality(factor=spaces.matrix(8, 2, -1, 1)), witness={"factor": np.eye(8, 2)})
def trace_and_rank(c, factor):
    a = factor @ factor.T
    return np.trace(a) ** 2, c * np.trace(a @ a)


SIZE = spaces.dimension(2, 6)


@twins(
    5,
    4.95,
    inequality(d=SIZE, a=spaces.covariance(SIZE, 1, 3)),
    witness={"d": 6, "a": np.diag([3.0, 1, 1, 1, 1, 1])},
)
def wolkowicz_styan(c, d, a):
    """The twin fails only in the largest dimension; the variance cancels near multiples of I."""
    mean = np.trace(a) / d
    variance = max(np.trace(a @ a) / d - mean**2, 0)
    return np.linalg.eigvalsh(a)[-1], mean + math.sqrt(variance * min(d - 1, c))


@twins(
    1,
    1.001,
    inequality(a=spaces.covariance(3, 0, 2), b=spaces.covariance(3, 0, 2)),
    witness={"a": np.eye(3), "b": np.eye(3)},
)
def minkowski_determinant(c, a, b):
    """At a singular matrix the cube root turns a rounding error of 1e-16 into 1e-5."""
    first, second, both = np.cbrt(np.linalg.det([a, b, a + b]))
    return c * (first + second), both


@twins(
    1,
    0.995,
    inequality(a=spaces.covariance(3, 0, 1), b=spaces.covariance(3, 0, 1)),
    witness={"a": np.diag([1.0, 0, 0]), "b": np.diag([0, 1.0, 0])},
)
def powers_stoermer(c, a, b):
    """Tight only at singular matrices, where the square root is not smooth."""

    def root(matrix):
        values, vectors = np.linalg.eigh(matrix)
        return vectors * np.sqrt(values.clip(0)) @ vectors.T

    return norm(root(a) - root(b)) ** 2, c * norm(a - b, "nuc")


@twins(
    1e-15,
    1e-4,
    identity(left=spaces.matrix(4, 2, -1, 1), right=spaces.matrix(2, 4, -1, 1)),
    witness={"left": np.eye(4, 2) * [1, 5e-5], "right": np.eye(2, 4)},
)
def penrose(c, left, right):
    """The twin truncates the pseudo-inverse, which shows only close to rank one."""
    a = left @ right
    return a @ np.linalg.pinv(a, rcond=c) @ a, a


@twins(
    1,
    1.0001,
    identity(a=spaces.covariance(4, 1e-6, 1), u=spaces.ball(4)),
    witness={"a": np.eye(4), "u": np.eye(4)[0]},
)
def sherman_morrison(c, a, u):
    """Condition numbers reach 1e6."""
    inverse = np.linalg.inv(a)
    v = inverse @ u
    return np.linalg.inv(a + np.outer(u, u)), inverse - np.outer(v, v) / (c + u @ v)


# Probability
@twins(1, 1.0001, inequality(x=spaces.real(0, 40)), witness={"x": 20.0})
def birnbaum_tail(c, x):
    """The twin fails past x = 10, under 1e-23; both sides underflow near x = 38."""
    density = np.exp(-(x**2) / 2) / math.sqrt(2 * math.pi)
    return c * density * 2 / (x + np.sqrt(x**2 + 4)), special.ndtr(-x)


@twins(
    2,
    2.002,
    inequality(p=spaces.simplex(5), q=spaces.simplex(5)),
    witness={"p": np.array([0.5, 0.5, 0, 0, 0]), "q": np.array([0.51, 0.49, 0, 0, 0])},
)
def pinsker(c, p, q):
    """The divergence is infinite on part of the boundary."""
    return c * (norm(p - q, 1) / 2) ** 2, special.rel_entr(p, q).sum()


@twins(
    8, 8.002, inequality(p=spaces.real(0, 1), t=spaces.real(-30, 30)), witness={"p": 0.5, "t": 0.01}
)
def hoeffding_lemma(c, p, t):
    return math.log(1 - p + p * math.exp(t)) - p * t, t**2 / c


SIGNS = np.array(list(itertools.product([-1, 1], repeat=8)))


@twins(1, 1.005, inequality(a=spaces.sphere(8)), witness={"a": np.repeat([0.5**0.5, 0], [2, 6])})
def szarek_khintchine(c, a):
    """Piecewise linear, with many local minima."""
    return c * norm(a) / math.sqrt(2), np.abs(SIGNS @ a).mean()


@twins(
    1, 0.995, inequality(x=spaces.vector(19, -1, 1)), witness={"x": np.repeat([0.0, 1], [10, 9])}
)
def mean_and_median(c, x):
    return abs(x.mean() - np.median(x)), c * math.sqrt(9 / 10) * x.std()


@twins(
    (math.sqrt(10) + 3) / (6 * math.sqrt(2 * math.pi)),
    0.409,
    inequality(n=spaces.integer(1, 200), p=spaces.real(0.01, 0.99)),
    witness={"n": 199, "p": 0.4187},
)
def berry_esseen_binomial(c, n, p):
    """Esseen's constant, which Schulz proved to be the best one for binomial laws."""
    k, q = np.arange(n + 1), 1 - p
    spread = math.sqrt(n * p * q)
    normal, after = special.ndtr((k - n * p) / spread), special.bdtr(k, n, p)
    before = np.append(0, after[:-1])
    return max((after - normal).max(), (normal - before).max()), c * (p**2 + q**2) / spread


@twins(
    0.25,
    0.252,
    inequality(n=spaces.integer(2, 40), p=spaces.real(0, 1)),
    witness={"n": 2, "p": 0.501},
    requires={"mean above one": lambda n, p: n * p > 1},
)
def binomial_reaches_its_mean(c, n, p):
    """Greenberg and Mohri: a sawtooth whose infimum lies on the precondition's open boundary."""
    return c, special.bdtrc(math.ceil(n * p) - 1, n, p)


@twins(
    4,
    4.004,
    inequality(x=strategies.lists(strategies.floats(-1e6, 1e6), min_size=1)),
    witness={"x": [0.0, 1.0]},
)
def popoviciu_variance(c, x):
    """A plain strategy; the computed variance of equal numbers need not be zero."""
    return np.var(x), (max(x) - min(x)) ** 2 / c


@twins(
    1,
    0.99,
    inequality(order=strategies.permutations(range(12))),
    witness={"order": list(range(11, -1, -1))},
)
def spearman_footrule(c, order):
    """A plain strategy; one permutation in 924 attains the bound."""
    return sum(abs(place - item) for place, item in enumerate(order)), c * 72


# Published conjectures that turned out false


@conjecture(
    inequality(x=spaces.vector(14, 0, 1)),
    witness={"x": np.array([0, 42, 2, 42, 4, 41, 5, 39, 4, 38, 2, 38, 0, 40]) / 42},
    requires={"defined": lambda x: (x + np.roll(x, 1)).min() > 0},
)
def shapiro_cyclic_sum(x):
    """Shapiro, 1954. Fourteen is the least number of terms for which it fails."""
    return 7, (x / (np.roll(x, -1) + np.roll(x, -2))).sum()


@conjecture(
    inequality(n=spaces.integer(0, 8), divisor=spaces.integer(2, 1000)),
    witness={"n": 5, "divisor": 641},
    requires={"proper": lambda n, divisor: divisor < 2**2**n + 1},
)
def fermat_numbers_are_prime(n, divisor):
    """Fermat, 1640; Euler found the factor."""
    return 1, (2**2**n + 1) % divisor


def is_prime(n):
    return n > 1 and all(n % k for k in range(2, math.isqrt(n) + 1))


@conjecture(inequality(half=spaces.integer(1, 5000)), witness={"half": 2888})
def goldbach_prime_and_twice_a_square(half):
    """Goldbach, 1752: every odd number from 3 on is p + 2k^2. Stern found 5777 and 5993."""
    return 1, sum(is_prime(2 * half + 1 - 2 * k**2) for k in range(math.isqrt(half) + 1))


@conjecture(inequality(half=spaces.integer(1, 100)), witness={"half": 63})
def polignac_prime_and_power_of_two(half):
    """De Polignac, 1849: every odd number from 3 on is p + 2^k. It fails at 127."""
    return 1, sum(is_prime(2 * half + 1 - 2**k) for k in range(8))
