"""On programs that mix types, views and writes, a trace means what NumPy means or gives up."""

import random
import runpy

import numpy as np
import pytest

from lemmalab import inequality, spaces, tracing

NUMBERS = ["x", "n", "2", "0.25", "x * n", "n / 2", "n // 2", "max(x, 0)", "int(3 * x)", "x > 0"]
NUMBERS += ["a[0, 1]", "b.sum()", "n**13", "np.floor(x)", "-n", "SINGLE"]
FRESH = ["np.array([[0, 1], [2, 3]])", "np.array([[{0}, 1], [n, {0}]])", "np.full((2, 2), {0})"]
FRESH += ["np.zeros((2, 2))", "np.eye(2)", "np.arange(4).reshape(2, 2)", "m", "m.T", "m > 0"]
DERIVED = ["{1}", "{1}.T", "{1}[::-1]", "{1}.copy()", "np.array({1}.T)", "np.asarray({1}, float)"]
DERIVED += ["np.zeros_like({1})", "np.full_like({1}, {0})", "{1} * ({0})", "{1} + a", "{1} @ b"]
DERIVED += ["{1}.ravel().reshape(2, 2)", "np.where({1} > 0, {0}, 1)", "np.maximum({1}, b)"]
DERIVED += ["abs({1})", "{1}.astype(float)", "np.einsum('ij->ji', {1})", "np.sort({1})", "{1} ** 5"]
DERIVED += ["np.cumsum({1}, 0)", "np.clip({1}, 0, {0})", "np.sign({1})", "np.triu({1})"]
WRITES = ["{1}[0, 1] = {0}", "{1}[1] += {0}", "{1} *= {0}", "{1}[:, 0] = b[1]", "{1} += a.T"]
WRITES += ["{1}.ravel()[2] = {0}", "{1}[{1} > 1] = {0}", "{1}[0][0] -= {0}"]


def program(rng):
    def line(forms, numbers=NUMBERS):
        return rng.choice(forms).format(rng.choice(numbers), rng.choice("abm"))

    lines = [f"{name} = {line(FRESH, NUMBERS[:10])}" for name in "ab"]
    for _ in range(rng.randint(2, 5)):
        lines.append(
            line(WRITES) if rng.random() < 0.5 else f"{rng.choice('ab')} = {line(DERIVED)}"
        )
    return [
        *lines,
        "return (WEIGHTS * a).sum() + (WEIGHTS**2 * b).sum() + (WEIGHTS**3 * m).sum(), 0",
    ]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_trace_agrees_with_numpy_or_gives_up(tmp_path):
    rng, count = random.Random(0), 250
    programs = [program(rng) for _ in range(count)]
    texts = ["\n    ".join([f"def f{k}(x, n, m):", *each]) for k, each in enumerate(programs)]
    header = "import numpy as np\nSINGLE, WEIGHTS = np.float32(0.1), np.array([[1.0, 2], [3, 5]])\n"
    variables = {
        "x": spaces.real(-2, 2),
        "n": spaces.integer(0, 40),
        "m": spaces.matrix(2, 2, -2, 2),
    }
    compared = 0
    for k, text in enumerate(texts):
        (path := tmp_path / f"program{k}.py").write_text(header + text)
        lemma = inequality(**variables)(runpy.run_path(str(path))[f"f{k}"])
        for _ in range(3):
            m = np.array([rng.uniform(-2, 2) for _ in range(4)]).reshape(2, 2)
            inputs = {"x": np.float64(rng.uniform(-2, 2)), "n": rng.randint(0, 40), "m": m}
            try:
                expected = lemma(**inputs | {"m": m.copy()})[0]
                settled = tracing.settle(lemma, inputs)
            except (tracing.Untraceable, TypeError, OverflowError):
                continue
            if not settled.wraps:
                assert settled.lhs == pytest.approx(expected, rel=1e-7, abs=1e-7), (text, inputs)
                compared += 1
    assert compared > count
