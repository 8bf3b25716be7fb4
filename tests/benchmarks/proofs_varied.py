"""More hard true lemmas of many kinds. The provers are tuned on them."""

import numpy as np
from numpy.linalg import det, eigvalsh, inv, norm
from scipy import integrate, special

from lemmalab import check, from_latex, identity, inequality, loewner, spaces

d, n = spaces.dimension(1, 30), spaces.dimension(1, 30)
vector, positive = spaces.vector(d, -3, 3), spaces.vector(d, 0, 3, open="low")
weights, definite = spaces.simplex(d), spaces.covariance(d, 0.5, 4)
symmetric, constant = spaces.symmetric(d, -3, 3), spaces.log_real(0.1, 10)

# Vectors, projections and proximal steps


@inequality(x=vector, y=vector, z=vector, w=vector)
def quadrilateral(x, y, z, w):
    sides = norm(x - y) ** 2 + norm(y - z) ** 2 + norm(z - w) ** 2 + norm(w - x) ** 2
    return norm(x - z) ** 2 + norm(y - w) ** 2, sides


@check(requires={"apart from 0": lambda x, y: min(norm(x), norm(y)) > 0})
@inequality(x=vector, y=vector)
def dunkl_williams(x, y):
    return norm(x / norm(x) - y / norm(y)), 2 * norm(x - y) / (norm(x) + norm(y))


@inequality(x=vector, y=vector, t=constant)
def soft_threshold_is_firm(x, y, t):
    p, q = (np.sign(v) * np.maximum(abs(v) - t, 0) for v in (x, y))
    return (p - q) @ (p - q), (p - q) @ (x - y)


@check(requires={"p is the step": lambda f, x, p, t: np.all(p + t * f.gradient(p) == x)})
@inequality(f=spaces.convex(d), x=vector, p=vector, z=vector, t=constant)
def proximal_three_points(f, x, p, z, t):
    return 2 * t * (f(p) - f(z)), norm(z - x) ** 2 - norm(z - p) ** 2 - norm(p - x) ** 2


@check(
    requires={
        "p is the projection": lambda f, x, p, z, t: (x - t * f.gradient(x) - p) @ (z - p) <= 0
    }
)
@inequality(G=constant, f=spaces.convex(d, lipschitz="G"), x=vector, p=vector, z=vector, t=constant)
def projected_subgradient_step(G, f, x, p, z, t):
    return norm(p - z) ** 2, norm(x - z) ** 2 - 2 * t * (f(x) - f(z)) + t**2 * G**2


# Sums of any length


@inequality(w=weights, x=positive)
def weighted_geometric_mean(w, x):
    return np.prod(x**w), w @ x


@inequality(p=weights, x=positive)
def mean_root(p, x):
    return p @ np.sqrt(x), np.sqrt(p @ x)


@inequality(a=positive, b=positive)
def log_sum_of_any_length(a, b):
    return a.sum() * np.log(a.sum() / b.sum()), a @ np.log(a / b)


@inequality(x=vector, y=vector)
def soft_maximum_is_lipschitz(x, y):
    return np.log(np.sum(np.exp(x))) - np.log(np.sum(np.exp(y))), norm(x - y, np.inf)


@inequality(p=weights, q=weights)
def hellinger_below_total_variation(p, q):
    return np.sum((np.sqrt(p) - np.sqrt(q)) ** 2), np.sum(abs(p - q))


squares_of_reciprocals = from_latex(
    r"Let $n \ge 1$ be an integer. Then $\sum_{k=1}^n \frac{1}{k^2} \le 2 - \frac{1}{n}$.",
    name="squares-of-reciprocals",
)

# Integrals and special functions

arc_tangent = from_latex(
    r"Let $x \ge 0$. Then $\int_0^x \frac{1}{1 + t^4} \, dt \le x$.", name="arc-tangent"
)

power_integral = from_latex(
    r"Let $b \ge 1$. Then $\int_1^b \frac{\log t}{t^2} \, dt \le 1$.", name="power-integral"
)


@inequality(x=spaces.real(0, 10))
def gaussian_integral(x):
    return integrate.quad(lambda t: t * np.exp(-(t**2)) / (1 + t), 0, x)[0], 1 / 2


@inequality(n=spaces.integer(1, 10**6))
def factorial_below_a_power(n):
    return special.gammaln(n + 1), n * np.log((n + 1) / 2)


@inequality(x=spaces.real(-0.5, 10))
def logarithm_above_a_parabola(x):
    return x - x**2, np.log1p(x)


@inequality(x=spaces.real(0, 10**6), k=spaces.integer(1, 1000))
def rounding_to_a_grid(x, k):
    return abs(np.floor(k * x + 1 / 2) / k - x), 1 / (2 * k)


# Matrices


@inequality(a=symmetric, b=symmetric)
def mixed_weyl(a, b):
    return eigvalsh(a)[-1] + eigvalsh(b)[0], eigvalsh(a + b)[-1]


@inequality(a=definite, x=vector)
def kantorovich_for_any_size(a, x):
    return (x @ a @ x) * (x @ inv(a) @ x), 81 / 32 * (x @ x) ** 2


@inequality(a=definite, b=definite, x=vector, t=constant)
def resolvents_are_close(a, b, x, t):
    unit = np.eye(len(a))
    return norm(inv(a + t * unit) @ x - inv(b + t * unit) @ x), norm(a - b, 2) * norm(x) / t**2


@inequality(a=definite)
def traces_of_a_matrix_and_its_inverse(a):
    return len(a) ** 2, np.trace(a) * np.trace(inv(a))


@inequality(a=definite, b=definite)
def log_determinant_is_concave(a, b):
    return (np.log(det(a)) + np.log(det(b))) / 2, np.log(det((a + b) / 2))


@inequality(a=definite)
def a_matrix_and_its_inverse(a):
    return loewner(2 * np.eye(len(a)), a + inv(a))


# Classes of functions


@inequality(mu=constant, L=spaces.real("mu", 20), f=spaces.strongly_convex(d, "mu", "L"), x=vector)
def gap_contracts(mu, L, f, x):
    return f(x - f.gradient(x) / L) - f.minimum, (1 - mu / L) * (f(x) - f.minimum)


@identity(f=spaces.convex(d), x=vector, y=vector, z=vector)
def bregman_three_points(f, x, y, z):
    def divergence(u, v):
        return f(u) - f(v) - f.gradient(v) @ (u - v)

    return divergence(x, y) + divergence(y, z) - divergence(x, z), (
        f.gradient(z) - f.gradient(y)
    ) @ (x - y)
