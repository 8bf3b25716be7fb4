"""Tight inequalities, each with a subtly false twin, and conjectures that turned out false.

A lemma takes a knob `c`. At its default the lemma is true; `twin` is the value that breaks it.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from lemmalab import check, inequality, spaces

norm, eigenvalues = np.linalg.norm, np.linalg.eigvalsh


@dataclass(frozen=True)
class Case:
    name: str
    true: bool
    check: object


CASES = []


def declare(name, true, function, variables, requires=None):
    CASES.append(
        Case(name, true, check(name=name, requires=requires)(inequality(**variables)(function)))
    )


def lemma(twin, requires=None, **variables):
    def register(function):
        name = function.__name__
        declare(name, True, function, variables, requires)
        declare(f"{name}-twin", False, lambda **v: function(**v, c=twin), variables, requires)

    return register


def conjecture(requires=None, **variables):
    return lambda function: declare(function.__name__, False, function, variables, requires)


# Analysis


@lemma(0.9999, x=spaces.vector(10, -1, 1), y=spaces.vector(10, -1, 1))
def cauchy_schwarz(x, y, c=1):
    return x @ y, c * norm(x) * norm(y)


@lemma(0.9999, x=spaces.vector(20, 0, 10))
def arithmetic_geometric(x, c=1):
    return np.prod(x) ** (1 / 20), c * x.mean()


@lemma(0.999, x=spaces.vector(20, -1, 1))
def l1_against_l2_at_1e_14(x, c=1):
    return 1e-14 * np.abs(x).sum(), 1e-14 * c * math.sqrt(20) * norm(x)


@lemma(0.999, x=spaces.vector(20, -1, 1))
def l2_against_l1(x, c=1):
    return norm(x), c * np.abs(x).sum()


@lemma(0.998, x=spaces.vector(8, -2, 2), y=spaces.vector(8, -2, 2))
def hoelder(x, y, c=1):
    return x @ y, c * norm(x, 3) * norm(y, 1.5)


@lemma(0.999, x=spaces.vector(15, -30, 30))
def log_sum_exp(x, c=1):
    return special.logsumexp(x) - x.max(), c * math.log(15)


@lemma(0.999, x=spaces.vector(18, -1, 1))
def wirtinger(x, c=1):
    steps = np.diff(x, prepend=0, append=0)
    return 4 * math.sin(math.pi / 38) ** 2 * (x @ x), c * (steps @ steps)


@lemma(0.99, x=spaces.real(1e-9, 3))
def cosine_with_cancellation(x, c=1):
    return 0.5 - c * x**2 / 24, (1 - math.cos(x)) / x**2


@lemma(0.99, x=spaces.real(0, 100))
def logarithm_near_zero(x, c=1):
    return x - c * x**2 / 2, np.log(1 + x)


@lemma(1.0001, x=spaces.real(0, math.pi / 2))
def jordan_on_the_boundary(x, c=1):
    return c * 2 * x / math.pi, np.sin(x)


@lemma(0.9999, x=spaces.integer(1, 10_000))
def stirling(x, c=1):
    return math.lgamma(x + 1) - (x + 0.5) * math.log(x) + x - 1, (c - 1)


@lemma(1.001, x=spaces.vector(3, 0.01, 100))
def nesbitt(x, c=1):
    return 1.5 * c, (x / (x.sum() - x)).sum()


@lemma(1.002, x=spaces.vector(3, -5, 5))
def narrow_bump(x, c=1):
    """The twin fails in a millionth of the box, and a broad hill elsewhere draws the search off."""
    narrow = c / (1 + 30 * ((x - [3.1, -2.2, 1.3]) ** 2).sum())
    return max(narrow, 0.99 / (1 + 0.5 * ((x + 2) ** 2).sum())), 1.0


@lemma(0.995, x=spaces.vector(6, 0, 1), requires={"sorted": lambda x: (np.diff(x[:4]) <= 0).all()})
def tail_of_a_sorted_vector(x, c=1):
    return 4 * x[3] * norm(x[4:]), c * x[:4].sum() * math.sqrt(2)


@lemma(1.01, x=spaces.vector(12, -1, 1))
def variance_and_range(x, c=1):
    return c * np.ptp(x) ** 2 / 24, x.var()


# Linear algebra


@lemma(0.9999, a=spaces.covariance(5, 1, 9), x=spaces.sphere(5))
def kantorovich(a, x, c=1):
    return (x @ a @ x) * (x @ np.linalg.solve(a, x)), c * 100 / 36


@lemma(0.999, a=spaces.matrix(4, 4, -1, 1))
def hadamard_determinant(a, c=1):
    return abs(np.linalg.det(a)), c * 16.0


@lemma(0.995, a=spaces.matrix(3, 3, -1, 1), b=spaces.matrix(3, 3, -1, 1))
def boettcher_wenzel(a, b, c=1):
    return norm(a @ b - b @ a), c * math.sqrt(2) * norm(a) * norm(b)


@lemma(0.99, a=spaces.matrix(4, 5, -1, 1))
def nuclear_against_frobenius(a, c=1):
    return norm(a, "nuc"), c * 2 * norm(a)


@lemma(0.998, a=spaces.matrix(4, 4, -1, 1))
def schur_test(a, c=1):
    return norm(a, 2) ** 2, c * norm(a, 1) * norm(a, np.inf)


@lemma(0.995, a=spaces.matrix(4, 4, -1, 1))
def row_sums_against_spectral(a, c=1):
    return norm(a, np.inf), c * 2 * norm(a, 2)


@lemma(0.99, a=spaces.covariance(3, 0, 2), b=spaces.covariance(3, 0, 2))
def powers_stoermer(a, b, c=1):
    def root(matrix):
        values, vectors = np.linalg.eigh(matrix)
        return vectors * np.sqrt(values.clip(0)) @ vectors.T

    return norm(root(a) - root(b)) ** 2, c * np.abs(eigenvalues(a - b)).sum()


@lemma(0.999, a=spaces.covariance(4, -1, 1), b=spaces.covariance(4, -1, 1))
def weyl_without_a_ratio(a, b, c=1):
    return eigenvalues(a + b)[1] - eigenvalues(a)[1] - eigenvalues(b)[-1] + (1 - c), 0


@lemma(0.999, a=spaces.covariance(5, 0, 1))
def schur_majorisation(a, c=1):
    slack = np.array([1, 1, c, 1, 1])
    return np.sort(np.diag(a))[::-1].cumsum(), slack * eigenvalues(a)[::-1].cumsum()


# Probability


@lemma(1.005, p=spaces.simplex(4), q=spaces.simplex(4))
def pinsker(p, q, c=1):
    return c * np.abs(p - q).sum() ** 2 / 2, special.rel_entr(p, q).sum()


@lemma(0.9999, p=spaces.simplex(20))
def entropy(p, c=1):
    return special.entr(p).sum(), c * math.log(20)


@lemma(0.99, p=spaces.real(0, 1), t=spaces.real(-20, 20))
def hoeffding_lemma(p, t, c=1):
    return math.log(1 - p + p * math.exp(t)) - p * t, c * t**2 / 8


@lemma(0.998, x=spaces.real(0.1, 30))
def mills_ratio_far_in_the_tail(x, c=1):
    return special.ndtr(-x), c * math.exp(-x * x / 2) / (x * math.sqrt(2 * math.pi))


@lemma(1.01, x=spaces.real(0, 30))
def mills_ratio_that_cancels(x, c=1):
    return c * x / (1 + x * x) * math.exp(-x * x / 2) / math.sqrt(2 * math.pi), 1 - special.ndtr(x)


SIGNS = 1 - 2 * (np.arange(64)[:, None] >> np.arange(6) & 1)


@lemma(1.002, x=spaces.sphere(6))
def khinchine(x, c=1):
    return c / math.sqrt(2), np.abs(SIGNS @ x).mean()


@lemma(0.999, p=spaces.simplex(5), x=spaces.vector(5, 0, 1))
def popoviciu(p, x, c=1):
    return p @ x**2 - (p @ x) ** 2, c * np.ptp(x) ** 2 / 4


@lemma(0.99, p=spaces.simplex(4), x=spaces.vector(4, -3, 3), t=spaces.real(0.5, 2))
def cantelli(p, x, t, c=1):
    variance = p @ (x - p @ x) ** 2
    return p[x - p @ x >= t].sum(), c * variance / (variance + t * t)


@lemma(0.998, d=(size := spaces.dimension(2, 12)), x=spaces.sparse(20, size))
def sparse_norms(d, x, c=1):
    return norm(x, 1), (c if d == 11 else 1) * math.sqrt(d) * norm(x)


# Published conjectures that are false


@conjecture(
    x=spaces.vector(20, 0, 1), requires={"defined": lambda x: (x + np.roll(x, 1)).min() > 0}
)
def shapiro_1954(x):
    """Shapiro's cyclic sum is at least n/2. Lighthill found that it fails at n = 20."""
    return 10.0, (x / (np.roll(x, -1) + np.roll(x, -2))).sum()


@conjecture(n=spaces.integer(0, 6))
def fermat_1640(n):
    """Every 2^(2^n) + 1 is prime. Euler found the factor 641."""
    number = 2 ** (2**n) + 1
    return sum(number % k == 0 for k in range(2, min(number, 1000))), 0


@conjecture(d=spaces.integer(2, 14))
def ball_slices(d):
    """Busemann and Petty (1956): smaller central sections mean a smaller volume.

    No section of the unit cube exceeds sqrt(2) (Ball, 1986), so neither could those of a ball of
    volume 1. They do from dimension 10 on.
    """
    radius = math.gamma(d / 2 + 1) ** (1 / d) / math.sqrt(math.pi)
    return math.pi ** ((d - 1) / 2) / math.gamma((d + 1) / 2) * radius ** (d - 1), math.sqrt(2)


@conjecture(
    x=spaces.vector(14, 0, 1), requires={"defined": lambda x: (x + np.roll(x, 1)).min() > 0}
)
def shapiro_1954_smallest_case(x):
    """The same at n = 14, the smallest size at which it fails."""
    return 7.0, (x / (np.roll(x, -1) + np.roll(x, -2))).sum()


@conjecture(p=spaces.simplex(16))
def ingleton_for_entropies(p):
    """Ingleton's rank inequality, asked of four bits' entropies; Matus and Studeny (1995)."""
    joint = p.reshape(2, 2, 2, 2)

    def h(*kept):
        return special.entr(joint.sum(axis=tuple({0, 1, 2, 3} - set(kept)))).sum()

    lhs = h(0) + h(1) + h(2, 3) + h(0, 1, 2) + h(0, 1, 3)
    return lhs, h(0, 1) + h(0, 2) + h(0, 3) + h(1, 2) + h(1, 3)
