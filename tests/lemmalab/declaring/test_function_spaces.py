import numpy as np
import pytest

from lemmalab import spaces
from lemmalab.declaring.domain import Domain, Point
from lemmalab.declaring.plain import plain
from lemmalab.searching.draws import random_coordinates

inf = np.inf

# The least and greatest curvature, and the Lipschitz constant.
CLASSES = {
    "smooth": (lambda d: spaces.smooth(d, 3), -3, 3, inf),
    "convex": (spaces.convex, 0, inf, inf),
    "smooth convex": (lambda d: spaces.convex(d, 2, radius=2), 0, 2, inf),
    "Lipschitz convex": (lambda d: spaces.convex(d, lipschitz=2), 0, inf, 2),
    "strongly convex": (lambda d: spaces.strongly_convex(d, 0.5), 0.5, inf, inf),
    "well conditioned": (lambda d: spaces.strongly_convex(d, 1, 4), 1, 4, inf),
    "Lipschitz": (lambda d: spaces.lipschitz(d, 2), -inf, inf, 2),
}


def functions(space, count=60):
    layout, rng = Domain({"f": space}).layout(()), np.random.default_rng(0)
    rows = [random_coordinates(layout, rng, count, uniform=each) for each in (True, False)]
    return layout.batch(np.vstack([*rows, layout.low, layout.high, layout.origin]))["f"]


@pytest.mark.parametrize("d", [1, 3])
@pytest.mark.parametrize("name", CLASSES)
def test_functions_belong_to_their_class(name, d):
    make, least, greatest, constant = CLASSES[name]
    rng = np.random.default_rng(1)
    for f in functions(make(d)):
        x, step = rng.normal(size=(2, 200, d)) * 10 ** rng.uniform(-2, 1, (2, 200, 1))
        length = np.linalg.norm(step, axis=1)
        rise = f(x + step) - f(x)
        curvature = 2 * (rise - (f.gradient(x) * step).sum(axis=1)) / length**2
        slack = 1e-12 * (1 + abs(f(x))) / length**2 + 1e-10
        assert ((least - slack <= curvature) & (curvature <= greatest + slack)).all()
        assert (abs(rise) <= constant * length + 1e-12).all()
        assert f.minimum <= min(f(x).min(), f(f.minimiser + step).min()) + 1e-12


@pytest.mark.parametrize("name", CLASSES)
def test_gradients_match_differences(name):
    rng = np.random.default_rng(2)
    for f in functions(CLASSES[name][0](2), 10):
        x, steps = rng.normal(size=2), 1e-7 * np.eye(2)
        differences = (f(x + steps) - f(x - steps)) / 2e-7
        np.testing.assert_allclose(f.gradient(x), differences, rtol=1e-4, atol=1e-5)


def test_a_function_of_a_number_acts_on_every_entry():
    for f in functions(spaces.convex(), 5):
        assert all(isinstance(each, float) for each in (f(0.3), f.gradient(0.3), f.minimiser))
        assert f([0.3]).tolist() == [f(0.3)]
        assert f.gradient(np.zeros((2, 3))).shape == (2, 3)


def test_a_point_of_the_wrong_length_is_refused():
    with pytest.raises(ValueError, match="vectors of length 2"):
        functions(spaces.smooth(2), 1)[0]([1.0])


def test_a_huber_function_is_a_member_and_reads_as_one():
    layout = Domain({"f": spaces.convex(smoothness=1)}).layout(())
    coordinates = np.array([0, 0, 0, 0.5, 0, 0.5, 0, 1, 1, 0, 0, 1, 1])
    f = Point(layout, coordinates, {}).inputs()["f"]
    assert f([-2, 0.25, 2]).tolist() == [0.875, 0.03125, 0.875]
    assert plain(f) == (
        "h([1].z; h'' = 0 up to -0.5, then 1 up to 0.5, then 0), "
        "where z = x - [0] and h(0) = h'(0) = 0"
    )
