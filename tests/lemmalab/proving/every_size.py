"""True lemmas for every size. The prover is tuned on them, and all but a few are tight."""

import numpy as np
from numpy.linalg import det, eigvalsh, inv, norm

from lemmalab import check, identity, inequality, loewner, spaces

d, n = spaces.dimension(1, 30), spaces.dimension(1, 30)
vector, positive = spaces.vector(d, -3, 3), spaces.vector(d, 0, 3, open="low")
weights, definite = spaces.simplex(d), spaces.covariance(d, 0.5, 4)
symmetric, matrix = spaces.symmetric(d, -3, 3), spaces.matrix(n, d, -2, 2)
constant = spaces.log_real(0.1, 10)


# Vectors


@inequality(x=vector, y=vector, e=constant)
def young(x, y, e):
    return 2 * (x @ y), e * (x @ x) + (y @ y) / e


@inequality(x=vector, y=vector)
def triangle(x, y):
    return norm(x + y), norm(x) + norm(y)


@inequality(x=vector, y=vector)
def cauchy_schwarz(x, y):
    return (x @ y) ** 2, (x @ x) * (y @ y)


@inequality(a=vector, b=vector, x=vector)
def buzano(a, b, x):
    return 2 * abs((a @ x) * (x @ b)), (norm(a) * norm(b) + abs(a @ b)) * (x @ x)


@inequality(x=vector, y=vector, z=vector)
def ptolemy(x, y, z):
    return norm(x - y) * norm(z), norm(y - z) * norm(x) + norm(z - x) * norm(y)


@check(
    requires={
        "p is nearest to x": lambda x, p, q: (x - p) @ (q - p) <= 0,
        "q is nearest to y": lambda y, p, q: (y - q) @ (p - q) <= 0,
    }
)
@inequality(x=vector, y=vector, p=vector, q=vector)
def projection_contracts(x, y, p, q):
    """Onto any convex set that holds p and q."""
    return norm(p - q), norm(x - y)


@inequality(x=vector, y=vector)
def clipping_contracts(x, y):
    return norm(np.clip(x, -1, 1) - np.clip(y, -1, 1)), norm(x - y)


@inequality(x=vector, y=vector, z=vector)
def hlawka(x, y, z):
    return norm(x + y) + norm(y + z) + norm(z + x), norm(x) + norm(y) + norm(z) + norm(x + y + z)


# Sums


@inequality(w=weights, x=positive)
def jensen_for_entropy(w, x):
    return (w @ x) * np.log(w @ x), w @ (x * np.log(x))


@inequality(w=weights, x=spaces.vector(d, 0.1, 3))
def jensen_for_reciprocals(w, x):
    return 1 / (w @ x), w @ (1 / x)


@inequality(x=positive)
def geometric_mean(x):
    return np.prod(x) ** (1 / len(x)), x.mean()


@inequality(x=vector)
def norms_interpolate(x):
    return x @ x, norm(x, 1) * norm(x, np.inf)


@inequality(x=vector, y=vector)
def holder(x, y):
    return abs(x @ y), norm(x, 3) * norm(y, 1.5)


@inequality(x=vector, y=vector)
def taxicab_triangle(x, y):
    return np.abs(x + y).sum(), np.abs(x).sum() + np.abs(y).sum()


@inequality(x=vector)
def one_below_root_d_two(x):
    return norm(x, 1), np.sqrt(len(x)) * norm(x)


@inequality(x=vector)
def two_below_one(x):
    return norm(x), norm(x, 1)


@inequality(x=vector)
def infinity_below_two(x):
    return norm(x, np.inf), norm(x)


@inequality(x=vector)
def mean_below_maximum(x):
    return x.mean(), x.max()


@inequality(a=positive)
def harmonic_mean(a):
    return len(a) ** 2, a.sum() * np.sum(1 / a)


@inequality(w=weights, x=vector)
def jensen_for_exp(w, x):
    return np.exp(w @ x), w @ np.exp(x)


@inequality(w=weights, x=vector)
def jensen_for_squares(w, x):
    return (w @ x) ** 2, w @ x**2


@inequality(p=positive, q=positive)
def gibbs(p, q):
    return p.sum() - q.sum(), p @ np.log(p / q)


@inequality(w=spaces.simplex(n), rows=spaces.stack(n, vector))
def jensen_for_vectors(w, rows):
    return norm(w @ rows) ** 2, w @ norm(rows, axis=1) ** 2


@inequality(a=positive)
def telescope(a):
    return np.sum(a / np.sqrt(np.cumsum(a))), 2 * np.sqrt(a.sum())


@inequality(n=n)
def sum_of_inverse_roots(n):
    return np.sum(1 / np.sqrt(np.arange(1, n + 1))), 2 * np.sqrt(n) - 1


@inequality(a=spaces.vector(d, 0, 1))
def weierstrass(a):
    return 1 - a.sum(), np.prod(1 - a)


# Matrices


@inequality(a=definite, b=definite)
def distance_of_inverses(a, b):
    return norm(inv(a) - inv(b), 2), norm(a - b, 2) / (eigvalsh(a)[0] * eigvalsh(b)[0])


@identity(x=vector, y=vector)
def sylvester(x, y):
    return det(np.eye(len(x)) + np.outer(x, y)), 1 + x @ y


@inequality(a=definite, b=definite)
def weyl(a, b):
    return eigvalsh(a + b)[-1], eigvalsh(a)[-1] + eigvalsh(b)[-1]


@inequality(a=definite, b=definite)
def trace_of_a_product(a, b):
    return np.trace(a @ b), norm(a, 2) * np.trace(b)


@inequality(a=symmetric, x=vector)
def rayleigh(a, x):
    return eigvalsh(a)[0] * (x @ x), x @ a @ x


@inequality(a=symmetric, b=symmetric)
def perturbation(a, b):
    return eigvalsh(a)[-1] - eigvalsh(b)[-1], norm(a - b, 2)


@inequality(a=matrix, x=vector, y=spaces.vector(n, -3, 3))
def bilinear(a, x, y):
    return y @ a @ x, norm(a, 2) * norm(x) * norm(y)


@inequality(a=matrix, b=spaces.matrix(d, n, -2, 2))
def frobenius_of_a_product(a, b):
    return norm(a @ b), norm(a, 2) * norm(b)


@inequality(a=definite, x=vector, y=vector)
def cauchy_schwarz_in_a_metric(a, x, y):
    return (x @ a @ y) ** 2, (x @ a @ x) * (y @ a @ y)


@inequality(a=definite, b=definite)
def inverse_reverses_the_order(a, b):
    return loewner(inv(a + b), inv(a))


@inequality(a=definite, x=vector)
def inverse_form(a, x):
    return x @ np.linalg.solve(a, x), 2 * (x @ x)


@inequality(a=definite, b=definite)
def roots_of_determinants(a, b):
    root = 1 / len(a)
    return det(a) ** root + det(b) ** root, det(a + b) ** root


@inequality(a=spaces.covariance(2, 0.1, 5), b=spaces.covariance(2, 0.1, 5))
def square_roots_of_determinants(a, b):
    return np.sqrt(det(a)) + np.sqrt(det(b)), np.sqrt(det(a + b))


@inequality(a=definite)
def log_determinant(a):
    return np.log(det(a)), np.trace(a) - len(a)


@identity(q=spaces.orthogonal(d), x=vector)
def rotation_keeps_length(q, x):
    return norm(q @ x) ** 2, x @ x


@identity(a=matrix, b=spaces.matrix(d, n, -2, 2))
def trace_is_cyclic(a, b):
    return np.trace(a @ b), np.einsum("ij,ji->", b, a)


# Functions


@inequality(L=constant, f=spaces.convex(d, "L"), x=vector, y=vector)
def cocoercive(L, f, x, y):
    change = f.gradient(x) - f.gradient(y)
    return change @ change / L, change @ (x - y)


@inequality(L=constant, f=spaces.convex(d, "L"), x=vector)
def one_step(L, f, x):
    return f(x - f.gradient(x) / L) - f.minimum, L / 6 * norm(x - f.minimiser) ** 2


@inequality(mu=constant, f=spaces.strongly_convex(d, "mu"), x=vector)
def stability(mu, f, x):
    return norm(x - f.minimiser), norm(f.gradient(x)) / mu


@inequality(L=constant, f=spaces.smooth(d, "L"), x=vector, y=vector)
def near_its_tangent(L, f, x, y):
    return abs(f(x) - f(y) - f.gradient(y) @ (x - y)), L / 2 * norm(x - y) ** 2


@inequality(mu=constant, L=spaces.real("mu", 20), f=spaces.strongly_convex(d, "mu", "L"), x=vector)
def best_contraction(mu, L, f, x):
    after = x - 2 / (L + mu) * f.gradient(x)
    return norm(after - f.minimiser), (L - mu) / (L + mu) * norm(x - f.minimiser)


@inequality(f=spaces.convex(), t=spaces.real(0, 1), x=spaces.real(-2, 2), y=spaces.real(-2, 2))
def chord(f, t, x, y):
    return f(t * x + (1 - t) * y), t * f(x) + (1 - t) * f(y)


@inequality(f=spaces.convex(d), w=spaces.simplex(n), rows=spaces.stack(n, vector))
def jensen(f, w, rows):
    return f(w @ rows), w @ f(rows)


@inequality(G=constant, f=spaces.lipschitz(d, "G"), x=vector, y=vector, z=vector)
def detour(G, f, x, y, z):
    return f(x) - f(y), G * (norm(x - z) + norm(z - y))


# Norms


@inequality(size=spaces.norm(d), x=vector, y=vector)
def any_reverse_triangle(size, x, y):
    return abs(size(x) - size(y)), size(x - y)


@inequality(size=spaces.norm(d, monotone=True), x=positive, y=positive)
def monotone_norms_grow(size, x, y):
    return size(x), size(x + y)
