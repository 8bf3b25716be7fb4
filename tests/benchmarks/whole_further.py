"""Further true lemmas for every size. The prover is tuned on them."""

import numpy as np
from numpy.linalg import det, eigvalsh, inv, norm

from lemmalab import check, identity, inequality, loewner, spaces

d, n = spaces.dimension(1, 20), spaces.dimension(1, 20)
vector, positive = spaces.vector(d, -3, 3), spaces.vector(d, 0.01, 3)
weights, definite = spaces.simplex(d), spaces.covariance(d, 0.1, 5)
symmetric, matrix = spaces.symmetric(d, -3, 3), spaces.matrix(n, d, -2, 2)
constant = spaces.log_real(0.1, 10)


@inequality(x=vector, y=vector, z=vector)
def relaxed_triangle(x, y, z):
    return norm(x + y + z) ** 2, 3 * (x @ x + y @ y + z @ z)


@inequality(x=vector, y=vector)
def reverse_triangle(x, y):
    return abs(norm(x) - norm(y)), norm(x - y)


@inequality(x=vector, y=vector)
def maximum_is_lipschitz(x, y):
    return abs(x.max() - y.max()), norm(x - y, np.inf)


@inequality(x=vector)
def fourth_moment(x):
    return np.mean(x**2) ** 2, np.mean(x**4)


@inequality(w=weights, x=vector)
def variance_below_second_moment(w, x):
    return w @ (x - w @ x) ** 2, w @ x**2


@inequality(w=weights, x=positive)
def mean_of_logarithms(w, x):
    return w @ np.log(x), np.log(w @ x)


@inequality(a=vector, b=positive)
def sedrakyan(a, b):
    return a.sum() ** 2 / b.sum(), np.sum(a**2 / b)


@inequality(x=vector, y=vector)
def relu_contracts(x, y):
    return norm(np.maximum(x, 0) - np.maximum(y, 0)), norm(x - y)


@inequality(x=vector)
def soft_maximum_is_above(x):
    return x.max(), np.log(np.sum(np.exp(x)))


@inequality(a=positive)
def logarithmic_telescope(a):
    return np.sum(a / (1 + np.cumsum(a))), np.log(1 + a.sum())


@identity(rows=spaces.stack(n, vector), c=vector)
def bias_and_variance(rows, c):
    centre = rows.mean(axis=0)
    spread = np.sum((rows - centre) ** 2) / len(rows)
    return np.sum((rows - c) ** 2) / len(rows), spread + norm(centre - c) ** 2


@inequality(a=matrix, x=vector)
def frobenius_bounds_the_image(a, x):
    return norm(a @ x), norm(a) * norm(x)


@inequality(a=symmetric, b=symmetric)
def least_eigenvalue_moves_little(a, b):
    return abs(eigvalsh(a)[0] - eigvalsh(b)[0]), norm(a - b, 2)


@inequality(a=definite, x=vector)
def image_below_form(a, x):
    return norm(a @ x) ** 2, eigvalsh(a)[-1] * (x @ a @ x)


@inequality(a=definite, x=vector, y=vector)
def fenchel_young(a, x, y):
    return 2 * (x @ y), x @ a @ x + y @ inv(a) @ y


@inequality(a=symmetric, b=symmetric)
def products_below_squares(a, b):
    return loewner(a @ b + b @ a, a @ a + b @ b)


@inequality(a=definite)
def trace_of_a_square(a):
    return np.trace(a @ a), np.trace(a) ** 2


@inequality(a=definite, b=definite)
def determinant_grows(a, b):
    return det(a), det(a + b)


@inequality(L=constant, f=spaces.convex(d, "L"), x=vector)
def gradient_below_gap(L, f, x):
    return norm(f.gradient(x)) ** 2, 2 * L * (f(x) - f.minimum)


@inequality(mu=constant, f=spaces.strongly_convex(d, "mu"), x=vector)
def polyak_lojasiewicz(mu, f, x):
    return 2 * mu * (f(x) - f.minimum), norm(f.gradient(x)) ** 2


@inequality(L=constant, share=spaces.real(0, 2), f=spaces.convex(d, "L"), x=vector, y=vector)
def step_does_not_expand(L, share, f, x, y):
    return norm(x - y - share / L * (f.gradient(x) - f.gradient(y))), norm(x - y)


@inequality(L=constant, f=spaces.convex(d, "L"), x=vector, y=vector, z=vector)
def three_points(L, f, x, y, z):
    return f(x), f(y) + f.gradient(z) @ (x - y) + L / 2 * norm(x - z) ** 2


@inequality(mu=constant, t=spaces.real(0, 1), f=spaces.strongly_convex(d, "mu"), x=vector, y=vector)
def chord(mu, t, f, x, y):
    below = mu / 2 * t * (1 - t) * norm(x - y) ** 2
    return f(t * x + (1 - t) * y), t * f(x) + (1 - t) * f(y) - below


@check(requires={"short": lambda step, L: step * L <= 1})
@inequality(L=constant, step=spaces.log_real(0.01, 10), f=spaces.smooth(d, "L"), x=vector)
def sufficient_decrease(L, step, f, x):
    return f(x - step * f.gradient(x)), f(x) - step / 2 * norm(f.gradient(x)) ** 2
