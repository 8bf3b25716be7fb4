"""Small lemmas for the tests of the provers, one or two for each tactic."""

import numpy as np
from numpy.linalg import norm

from lemmalab import check, identity, inequality, spaces

real, positive, unit = spaces.real(-4, 4), spaces.real(0.5, 8), spaces.real(0, 1)
size = spaces.dimension(1, 3)
vector = spaces.vector(size, -1, 1)


@inequality(a=real, b=real)
def square(a, b):
    return 4 * a * b, (a + b) ** 2


@inequality(a=positive, b=positive, c=positive)
def means(a, b, c):
    return 3 / (1 / a + 1 / b + 1 / c), (a * b * c) ** (1 / 3)


@inequality(a=real, b=real, c=real)
def quartic_with_isolated_zeros(a, b, c):
    return 4 * a * b * c, a**4 + b**4 + c**4 + 1


@inequality(x=real, y=real)
def relu(x, y):
    return abs(max(x, 0) - max(y, 0)), abs(x - y)


@inequality(x=real)
def branches(x):
    return (x * x if abs(x) < 1 else 2 * abs(x) - 1), x * x


@inequality(x=spaces.vector(3, 0, 1))
def variance(x):
    return np.var(x), x.mean() * (1 - x.mean())


@inequality(n=spaces.integer(-9, 9))
def whole_numbers(n):
    return 3 * n, n * n + 2


@inequality(x=unit, n=spaces.integer(2, 5))
def powers(x, n):
    return 1 - n * x, (1 - x) ** n


@inequality(x=vector, y=vector, z=vector)
def three_lengths(x, y, z):
    return norm(x + y + z), norm(x) + norm(y) + norm(z)


@check(requires={"cocoercive": lambda x, g, smooth: g @ g <= smooth * (g @ x)})
@inequality(x=vector, g=vector, smooth=positive)
def gradient_step(x, g, smooth):
    return norm(x - 2 / smooth * g), norm(x)


@inequality(x=vector)
def largest_entry(x):
    return abs(x).max(), norm(x)


@inequality(a=spaces.covariance(2, 0, 5))
def determinant(a):
    return np.linalg.det(a), np.trace(a) ** 2 / 4


@inequality(a=spaces.covariance(size, 1, 3), x=vector)
def contraction(a, x):
    return norm(x - a @ x / 2), norm(x) / 2


@check(requires={"not zero": lambda x, y: min(x @ x, y @ y) > 0})
@inequality(x=vector, y=vector)
def directions(x, y):
    return norm(x / norm(x) - y / norm(y)) * max(norm(x), norm(y)), 2 * norm(x - y)


TIGHT = {
    directions: "every dimension",
    contraction: "len(a) <= 3",
    square: "the whole domain",
    means: "the whole domain",
    quartic_with_isolated_zeros: "the whole domain",
    relu: "the whole domain",
    branches: "the whole domain",
    variance: "every dimension",
    whole_numbers: "the whole domain",
    powers: "2 <= n <= 5",
    three_lengths: "every dimension",
    gradient_step: "every dimension",
    largest_entry: "every dimension",
    determinant: "the whole domain",
}


@identity(a=positive, b=positive)
def roots(a, b):
    return (a - b) / (np.sqrt(a) + np.sqrt(b)), np.sqrt(a) - np.sqrt(b)


@identity(a=positive, b=positive)
def logarithms(a, b):
    return np.log(a**2 / b), 2 * np.log(a) - np.log(b)


@identity(x=vector, y=vector)
def parallelogram(x, y):
    return norm(x + y) ** 2 + norm(x - y) ** 2, 2 * (x @ x + y @ y)


IDENTITIES = [roots, logarithms, parallelogram]


@inequality(x=real)
def undefined_at_zero(x):
    return x / x, 1


@inequality(x=real)
def root_of_a_negative(x):
    return 0, np.sqrt(x)


@identity(x=real)
def true_one_way(x):
    return x, abs(x)


@inequality(x=unit)
def false_at_one_point(x):
    return (1 if 3 * x == 1 else 0), 0


@inequality(n=real)
def true_of_whole_numbers(n):
    return 3 * n, n * n + 2


NOT_TRUE = [
    undefined_at_zero,
    root_of_a_negative,
    true_one_way,
    false_at_one_point,
    true_of_whole_numbers,
]


def nudged(lemma):
    def sides(**values):
        lhs, rhs = lemma.function(**values)
        return lhs + 1e-12, rhs

    return check(requires=lemma.options.requires)(inequality(**lemma.method.domain.spaces)(sides))
