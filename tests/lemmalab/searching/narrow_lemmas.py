"""Lemmas that are hard to judge in floats. A name starts with the right answer.

`proved_` holds with a proof, `unproved_` without one, and `unheld_` is anything but holds.
"""

import math

import numpy as np
from hypothesis import strategies as st
from scipy import special

from lemmalab import check, identity, inequality, spaces

unit, wide = spaces.real(0, 1), spaces.real(-5, 5)
THIRD, SINGLE, SUM_OF_ROOTS = 1 / 3, np.float32(1), math.sqrt(2) + math.sqrt(7)
size = spaces.dimension(1, 3)


@inequality(x=spaces.real(0, 3))
def false_at_an_irrational_summit(x):
    return np.sin(x) + 2 * np.cos(x), np.sqrt(5) - 1e-27


@inequality(x=wide, y=wide)
def false_at_the_bottom_of_a_tilted_bowl(x, y):
    return 1e-25, (x + y - np.sqrt(2)) ** 2 + 3 * (x - 2 * y - np.log(3)) ** 2


@inequality(a=spaces.real(0.5, 9), b=spaces.real(0.5, 9), c=spaces.real(0.5, 9))
def false_nesbitt(a, b, c):
    return 1.5 + 1e-15, a / (b + c) + b / (a + c) + c / (a + b)


@inequality(x=spaces.real(0, 2))
def false_cubic_coefficient(x):
    return 1 + x + x**2 / 2 + 1.00000001 * x**3 / 6, np.exp(x)


@inequality(p=spaces.real(0.1, 0.9), q=spaces.real(0.1, 0.9))
def false_pinsker_constant(p, q):
    return (2 + 1e-10) * (p - q) ** 2, p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q))


@inequality(x=spaces.real(1, 2))
def false_beside_the_pole_of_the_tangent(x):
    return np.tan(x), 1e22


@inequality(x=unit, y=unit)
def false_beside_a_curve_of_poles(x, y):
    return 1 / (x * x + y * y - 0.7), 1e24


@inequality(x=spaces.vector(spaces.dimension(1, 26), 0, 2))
def false_in_the_last_dimension(x):
    return abs(x).sum(), np.sqrt(26 - 1e-12) * np.linalg.norm(x)


@inequality(x=spaces.vector(spaces.dimension(1, 24), -1, 1))
def false_in_one_middle_dimension(x):
    n = len(x)
    return x.sum() ** 2, (n - 1e-12 * (n == 19)) * (x @ x)


@inequality(x=wide, y=wide)
def false_on_a_spike_in_the_plane(x, y):
    return np.sin(x) + 3 * np.exp(-1e22 * ((x - 0.7312) ** 2 + (y + 2.1177) ** 2)), 2


@inequality(x=spaces.real(0, 10))
def false_on_a_named_branch(x):
    if 3 * x == 7.77:
        return 1, 0
    return 0, x + 1


@inequality(n=spaces.integer(1, 10**9))
def false_at_one_whole_number(n):
    return (2 if n == 123_456_789 else 0), 1


@inequality(p=spaces.simplex(3))
def false_on_the_simplex(p):
    return p[0] * p[1] ** 2 * p[2] ** 3, 1 / 432 - 1e-22


@inequality(x=spaces.real(40, 60))
def false_where_one_absorbs_the_tail(x):
    return np.log(1 + np.exp(-x)), np.exp(-x) / 2


@inequality(x=spaces.real(800, 900))
def false_where_both_sides_underflow(x):
    return np.exp(-x), np.exp(-1.01 * x)


@identity(x=unit)
def false_identity_by_a_hair(x):
    return (x + 1) ** 2, x**2 + 2 * x + 1 + 1e-14 * x


@inequality(a=spaces.covariance(4, 0, 1))
def false_eigenvalue_by_a_hair(a):
    return np.trace(a) / 4 + 1e-13, np.linalg.eigvalsh(a)[-1]


@inequality(x=unit)
def false_in_an_array_like_a_range(x):
    room = np.zeros_like(np.arange(3))
    room[1] += max(x - 0.999, 0)
    return x - 0.999, room.sum()


@check(requires={"tied": lambda x, y: y == x / 2})
@inequality(x=unit, y=unit)
def false_in_an_integer_array_under_an_equation(x, y):
    kept = np.full(2, 0)
    kept[:] = y
    return x / 2, kept[0]


@inequality(x=unit)
def false_through_a_view(x):
    a = np.array([[x, 0.0], [0.0, x]])
    np.einsum("ii->i", a)[0] = x - max(x - 0.9999, 0)
    return x, a[0, 0]


@inequality(x=unit)
def unproved_in_single_precision(x):
    return SINGLE * float(x), 2


@inequality(x=unit)
def unproved_third_from_outside(x):
    return x / 3, THIRD * x


@inequality(x=unit)
def unproved_where_only_the_decimal_fails(x):
    return 0.3 * x + 1e-18 * x, 0.1 * 3 * x


@inequality(x=unit)
def true_with_a_computed_constant(x):
    return abs(SUM_OF_ROOTS * x - (np.sqrt(2) + np.sqrt(7)) * x), 0


@inequality(n=spaces.integer(1, 10**5))
def true_whole_cube_root(n):
    return n + 1, (math.floor(n ** (1 / 3)) + 1) ** 3


@inequality(k=spaces.integer(1, 60))
def true_ceiling_of_a_logarithm(k):
    return np.ceil(np.log(5.0**k) / np.log(5)), k


@inequality(x=spaces.real(1, 500))
def true_gautschi(x):
    return math.gamma(x + 1) / math.gamma(x + 0.5), math.sqrt(x + 1)


@inequality(x=spaces.real(1, 400))
def false_where_gamma_overflows(x):
    return special.gamma(x + 1), 300 * special.gamma(x)


@inequality(x=spaces.real(0, 3))
def true_with_a_hole_at_the_end(x):
    return np.sin(x) / x, 1


@inequality(n=spaces.integer(1, 50))
def true_with_a_hole_at_the_first_integer(n):
    return math.log(n) / (n - 1), 1


@inequality(x=spaces.real(0, 3))
def false_with_a_hole_at_the_end(x):
    return (1 - np.exp(-x)) / x, 0.99


@inequality(x=unit)
def unheld_undefined_on_a_sliver(x):
    return np.sqrt((x - 0.61803) ** 2 - 1e-20), 2


@check(strict=True)
@inequality(x=spaces.real(0, 4, open="low"))
def proved_strict_logarithm(x):
    return np.log1p(x), x


@check(strict=True)
@inequality(a=wide, b=wide)
def false_strict_young(a, b):
    return 2 * a * b, a * a + 4 * b * b - 2 * a * b + (a - 1) ** 2


@inequality(x=spaces.real(0, 1, open="both"))
def proved_on_an_open_interval(x):
    return 4, 1 / x + 1 / (1 - x)


@check(requires={"step": lambda x, y, rate: np.all(y == x - rate * x)})
@inequality(x=spaces.vector(size, -1, 1), y=spaces.vector(size, -1, 1), rate=spaces.real(0, 2))
def true_update_contracts(x, y, rate):
    return y @ y, x @ x


@check(requires={"step": lambda x, y, rate: np.allclose(y, x - rate * x)})
@inequality(x=spaces.vector(size, -1, 1), y=spaces.vector(size, -3, 3), rate=spaces.real(0, 2.1))
def false_update_overshoots(x, y, rate):
    return y @ y, x @ x


@check(requires={"product": lambda a, b, c: a * b * c == 1})
@inequality(a=spaces.real(0.2, 5), b=spaces.real(0.2, 5), c=spaces.real(0.2, 5))
def false_under_a_product_of_one(a, b, c):
    return 3.001, a + b + c


@inequality(x=st.builds(np.random.rand))
def unheld_from_a_shared_generator(x):
    return x, 0.9


@inequality(x=st.floats(0, 1))
def false_at_the_end_of_a_strategy(x):
    return x, 1 - 1e-7


@inequality(x=unit)
def false_in_an_integer_array_on_a_narrow_window(x):
    kept, is_inside = np.array([0, 0]), abs(x - 0.3217) < 1e-5
    kept[0] = 0.5 * is_inside
    return 0.4 * is_inside, kept[0]


@inequality(n=spaces.integer(1, 10**6))
def true_number_of_digits(n):
    return n + 1, 10 ** (np.floor(np.log(n) / np.log(10)) + 1)


@inequality(x=spaces.real(9, 12))
def false_tail_written_as_one_less_the_cdf(x):
    return 1 - special.ndtr(x), np.exp(-x * x / 2) / (100 * x)


@check(requires={"step": lambda f, x, y: np.all(y == x - 3 * f.gradient(x))}, effort=0.1)
@inequality(f=spaces.convex(1, smoothness=1), x=spaces.ball(1), y=spaces.vector(1, -9, 9))
def false_long_step_on_any_convex_function(f, x, y):
    return f(y), f(x)
