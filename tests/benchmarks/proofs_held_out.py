"""Hard true lemmas of many kinds, written before the provers last changed. Do not tune on them."""

import numpy as np
from numpy.linalg import det, eigvalsh, inv, norm
from scipy import integrate, special

from lemmalab import check, from_latex, identity, inequality, loewner, spaces

d, n = spaces.dimension(1, 30), spaces.dimension(1, 30)
vector, positive = spaces.vector(d, -3, 3), spaces.vector(d, 0, 3, open="low")
weights, definite = spaces.simplex(d), spaces.covariance(d, 0.5, 4)
symmetric, constant = spaces.symmetric(d, -3, 3), spaces.log_real(0.1, 10)

# Vectors, projections and proximal steps


@inequality(x=vector, y=vector, z=vector)
def three_inner_products(x, y, z):
    return (x @ z) ** 2 + (y @ z) ** 2, (z @ z) * (np.maximum(x @ x, y @ y) + abs(x @ y))


@inequality(x=vector, y=spaces.ball(d))
def shrinking_to_the_ball(x, y):
    return norm(x / np.maximum(1, norm(x)) - y), norm(x - y)


@inequality(x=vector, y=vector)
def reflection_in_a_box(x, y):
    return norm(2 * np.clip(x, 0, 1) - x - 2 * np.clip(y, 0, 1) + y), norm(x - y)


@inequality(mu=constant, f=spaces.strongly_convex(d, "mu"), p=vector, q=vector, t=constant)
def proximal_step_contracts(mu, f, p, q, t):
    return (1 + t * mu) * norm(p - q), norm(p - q + t * (f.gradient(p) - f.gradient(q)))


@inequality(size=spaces.norm(d), x=vector, y=vector, z=vector)
def any_norm_of_a_quadrilateral(size, x, y, z):
    return size(x - y) + size(z), size(x + z) + size(y) + 2 * size(z)


# Sums of any length


@inequality(a=positive, b=positive)
def milne(a, b):
    return np.sum(a * b / (a + b)), a.sum() * b.sum() / (a.sum() + b.sum())


@inequality(w=weights, x=vector)
def mean_softplus(w, x):
    return np.log1p(np.exp(w @ x)), w @ np.log1p(np.exp(x))


@inequality(p=weights, q=positive)
def bhattacharyya(p, q):
    return np.sum(np.sqrt(p * q)), np.sqrt(q.sum())


@inequality(x=vector)
def third_norm_between(x):
    return np.sum(abs(x) ** 3) ** 2, np.sum(x**2) * np.sum(x**4)


@inequality(a=spaces.vector(d, 0, 0.5))
def product_above_an_exponential(a):
    return np.exp(-2 * a.sum()), np.prod(1 - a)


three_halves = from_latex(
    r"Let $n \ge 1$ be an integer. Then $\sum_{k=1}^n \frac{1}{k \sqrt{k}} \le 3$.",
    name="three-halves",
)

# Integrals and special functions

sine_integral = from_latex(
    r"Let $x \in [0, 1]$. Then $\int_0^x \sin(t^2) \, dt \le x^3 / 3$.", name="sine-integral"
)

exponential_integral = from_latex(
    r"Let $x > 0$. Then $\int_x^\infty \frac{e^{-t}}{t} \, dt \le e^{-x} / x$.",
    name="exponential-integral",
)


@inequality(a=spaces.real(0.1, 5), h=spaces.real(0, 5))
def trapezium(a, h):
    return integrate.quad(lambda t: 1 / t, a, a + h)[0], h * (1 / a + 1 / (a + h)) / 2


@inequality(x=spaces.real(1, 10**6))
def gamma_below_stirling(x):
    return special.gammaln(x), (x - 0.5) * np.log(x) - x + 1


@inequality(x=spaces.real(0, 50))
def tanh_above_a_ratio(x):
    return x / (1 + x), np.tanh(x)


@inequality(x=spaces.real(-100, 100), y=spaces.real(-100, 100))
def floors_are_nearly_lipschitz(x, y):
    return abs(np.floor(x) - np.floor(y)), np.ceil(abs(x - y))


# Matrices


@inequality(a=symmetric, b=symmetric)
def spread_is_subadditive(a, b):
    def spread(matrix):
        return eigvalsh(matrix)[-1] - eigvalsh(matrix)[0]

    return spread(a + b), spread(a) + spread(b)


@inequality(a=definite, b=definite)
def largest_eigenvalue_of_a_sandwich(a, b):
    return eigvalsh(a @ b @ a)[-1], eigvalsh(a)[-1] ** 2 * eigvalsh(b)[-1]


@inequality(a=definite, x=vector, t=constant)
def ridge_shrinks(a, x, t):
    return x @ inv(a + t * np.eye(len(a))) @ x, x @ x / t


@inequality(a=symmetric, b=symmetric)
def trace_of_a_commuted_square(a, b):
    return np.trace(a @ b @ a @ b), np.trace(a @ a @ b @ b)


@inequality(a=definite)
def determinant_beside_the_identity(a):
    return 1 + det(a), det(np.eye(len(a)) + a)


@inequality(a=definite, b=definite)
def square_is_convex(a, b):
    return loewner((a + b) @ (a + b) / 4, (a @ a + b @ b) / 2)


# Classes of functions


@check(requires={"short": lambda t, L: t * L <= 1})
@inequality(L=constant, t=constant, f=spaces.convex(d, "L"), x=vector)
def distance_pays_for_the_gap(L, t, f, x):
    y = x - t * f.gradient(x)
    return 2 * t * (f(y) - f.minimum), norm(x - f.minimiser) ** 2 - norm(y - f.minimiser) ** 2


@identity(w=spaces.simplex(n), rows=spaces.stack(n, vector), a=symmetric)
def quadratic_jensen_gap(w, rows, a):
    mean = w @ rows
    spread = np.einsum("k,ki,ij,kj->", w, rows - mean, a, rows - mean)
    return np.einsum("k,ki,ij,kj->", w, rows, a, rows) - mean @ a @ mean, spread
