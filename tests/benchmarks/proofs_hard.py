"""Hard true inequalities of many kinds. The provers are tuned on them."""

import numpy as np
from numpy.linalg import det, eigvalsh, inv, norm
from scipy import integrate, special

from lemmalab import check, inequality, spaces

unit, chance = spaces.real(0, 1), spaces.real(0.01, 0.99)
real, positive = spaces.real(-5, 5), spaces.real(0.1, 10)
vector = spaces.vector(spaces.dimension(1, 50), -2, 2)
covariance = spaces.covariance(spaces.dimension(1, 20), 0.5, 3)


# Algebraic


@inequality(p=spaces.simplex(3), x=spaces.vector(3, 0, 1))
def bhatia_davis(p, x):
    mean = p @ x
    return p @ (x - mean) ** 2, mean * (1 - mean)


@inequality(a=real, b=real, c=real, e=real)
def samuelson(a, b, c, e):
    x = np.array([a, b, c, e])
    return abs(a - x.mean()), np.sqrt(3 * np.mean((x - x.mean()) ** 2))


@inequality(p=chance, q=chance)
def hellinger_below_triangular(p, q):
    hellinger = (np.sqrt(p) - np.sqrt(q)) ** 2 + (np.sqrt(1 - p) - np.sqrt(1 - q)) ** 2
    return hellinger, (p - q) ** 2 / (p + q) + (p - q) ** 2 / (2 - p - q)


@inequality(total=positive, term=spaces.real(0, 10))
def adagrad_step(total, term):
    return 2 * np.sqrt(total) + term / np.sqrt(total + term), 2 * np.sqrt(total + term)


@inequality(a=positive, b=positive, c=positive)
def carleman_three_terms(a, b, c):
    return a + np.sqrt(a * b) + (a * b * c) ** (1 / 3), 4 * (a + b + c) / 3


# Whole parts


@inequality(x=spaces.real(-1000, 1000), y=spaces.real(-1000, 1000))
def floors_of_doubles(x, y):
    return np.floor(x) + np.floor(y) + np.floor(x + y), np.floor(2 * x) + np.floor(2 * y)


@inequality(n=spaces.integer(1, 10**9), size=spaces.integer(1, 10**6))
def batches_cover_the_sample(n, size):
    return size * np.ceil(n / size), n + size - 1


@inequality(ratio=spaces.real(1, 10**9))
def doubling_overshoots_by_two(ratio):
    return 2 ** np.ceil(np.log2(ratio)), 2 * ratio


# Vectors and matrices


@inequality(x=vector, y=vector, z=vector)
def hlawka(x, y, z):
    return norm(x + y) + norm(y + z) + norm(z + x), norm(x) + norm(y) + norm(z) + norm(x + y + z)


@inequality(x=vector, y=vector, z=vector)
def richard(x, y, z):
    return abs(2 * (x @ z) * (z @ y) - (x @ y) * (z @ z)), norm(x) * norm(y) * (z @ z)


@check(requires={"projections": lambda x, y, p, q: max((x - p) @ (q - p), (y - q) @ (p - q)) <= 0})
@inequality(x=vector, y=vector, p=vector, q=vector)
def projections_contract(x, y, p, q):
    return norm(p - q), norm(x - y)


@inequality(x=vector, y=vector)
def holder_with_a_difference(x, y):
    return abs(x @ x - y @ y), norm(x - y, 1) * (norm(x, np.inf) + norm(y, np.inf))


@inequality(a=covariance, b=covariance)
def least_eigenvalue_is_lipschitz(a, b):
    return abs(eigvalsh(a)[0] - eigvalsh(b)[0]), norm(a - b, 2)


@inequality(a=covariance, b=covariance)
def inverses_are_close(a, b):
    return norm(inv(a) - inv(b), 2), 4 * norm(a - b, 2)


@inequality(a=spaces.covariance(3, 0.1, 5))
def root_of_a_determinant(a):
    return det(a) ** (1 / 3), np.trace(a) / 3


# Factorials, tails and integrals


@inequality(n=spaces.integer(1, 10**9))
def robbins_upper(n):
    return special.gammaln(n + 1), (n + 0.5) * np.log(n) - n + np.log(2 * np.pi) / 2 + 1 / (12 * n)


@inequality(n=spaces.integer(1, 10**6))
def central_binomial(n):
    logarithm = special.gammaln(2 * n + 1) - 2 * special.gammaln(n + 1)
    return logarithm, n * np.log(4) - np.log(3 * n) / 2


@inequality(x=spaces.real(0, np.inf))
def gordon_lower_tail(x):
    density = np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)
    return x / (1 + x**2) * density, special.erfc(x / np.sqrt(2)) / 2


@inequality(x=spaces.real(0, np.inf))
def chernoff_upper_tail(x):
    return x**2 / (2 + x), (1 + x) * np.log1p(x) - x


@inequality(top=spaces.real(0, 20))
def integral_of_a_decay(top):
    return integrate.quad(lambda t: np.exp(-t) / (1 + t), 0, top)[0], 1 - np.exp(-top)


# Transcendental and tight


@inequality(p=chance, q=chance)
def bretagnolle_huber_testing(p, q):
    divergence = p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q))
    return np.exp(-divergence) / 2, p + 1 - q


@inequality(a=positive, b=positive, c=positive, e=positive)
def log_sum(a, b, c, e):
    return (a + b) * np.log((a + b) / (c + e)), a * np.log(a / c) + b * np.log(b / e)


@inequality(x=spaces.real(-1, 1), rate=spaces.real(0, 5))
def bennett_exponential(x, rate):
    return np.exp(rate * x), 1 + rate * x + x**2 * (np.exp(rate) - 1 - rate)


@inequality(x=real, y=real, share=unit)
def softplus_is_convex(x, y, share):
    mixed = np.log1p(np.exp(share * x + (1 - share) * y))
    return mixed, share * np.log1p(np.exp(x)) + (1 - share) * np.log1p(np.exp(y))
