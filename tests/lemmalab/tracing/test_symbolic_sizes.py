"""A trace at symbolic sizes means what NumPy means, or there is none."""

import numpy as np
import pytest
from numpy.linalg import eigvalsh, norm

from lemmalab import inequality, spaces
from lemmalab.evaluating.floats import evaluate
from lemmalab.tracing import readings

d, n = spaces.dimension(1, 4), spaces.dimension(1, 4)
SPACES = {
    "x": spaces.vector(d, 1, 2),
    "a": spaces.matrix(n, d, -1, 1),
    "s": spaces.covariance(d, 1, 2),
}


def in_place(x, a, s):
    y = x
    y += 1
    return x.sum(), 0


def statements(function):
    ways = [*readings(inequality(**SPACES)(function))]
    return [goal.statement for case in ways[0] for goal in case.goals] if ways else []


@pytest.mark.parametrize(
    "function",
    [
        lambda x, a, s: ((a * x).sum(axis=1).max(), (a - a.mean(axis=0)).var()),
        lambda x, a, s: (norm(a, axis=0) @ x, norm(a, 1, axis=1, keepdims=True).sum()),
        lambda x, a, s: (np.sum(np.diff(x) ** 2) + x[-1] - x[0], np.cumprod(x).sum() / len(x)),
        lambda x, a, s: (np.sum(x[:, None] * x[None] * s), np.einsum("ij,j,ij->", a, x, a)),
        lambda x, a, s: (np.trace(np.diag(x) @ s), np.diag(s) @ np.linalg.solve(s, x)),
        lambda x, a, s: (eigvalsh(a.T @ a)[-1] + eigvalsh(s).min(), norm(a, "nuc") + norm(a, 2)),
        lambda x, a, s: (np.where(a > 0, a, 0).sum(), np.clip(x, 1.2, 1.7).prod()),
        lambda x, a, s: (x @ (1 / np.arange(1, len(x) + 1) ** 2), sum(x) + max(x) + a.size),
        lambda x, a, s: (np.linalg.slogdet(s + np.eye(len(x)))[1], np.ones(a.shape[0]) @ a @ x),
    ],
)
def test_it_has_the_functions_value_at_sizes_beyond_those_declared(function):
    rng = np.random.default_rng(1)
    root = rng.normal(size=(7, 7))
    values = {"x": rng.uniform(1, 2, 7), "a": rng.normal(size=(5, 7)), "s": root @ root.T}
    [statement] = statements(function)
    sizes = dict(zip((n.value for n in statement.variables[-2].shape), (5, 7), strict=True))
    found = [evaluate(side, values | sizes) for side in statement.goal.terms]
    assert found == pytest.approx(function(**values))


@pytest.mark.parametrize(
    "function",
    [
        in_place,
        lambda x, a, s: (eigvalsh(s @ np.diag(x))[-1], 0),
        lambda x, a, s: (eigvalsh(s)[1], 0),
        lambda x, a, s: (np.sum(x * np.arange(1, len(x) + 1) ** 40), 0),
        lambda x, a, s: (x.astype(np.float32).sum(), 0),
        lambda x, a, s: (np.sum(x, dtype=np.float32), 0),
        lambda x, a, s: (np.sum(a.T * x), 0),
        lambda x, a, s: (np.sum(x[:3]), 0),
        lambda x, a, s: (np.sum(x[::-1] * x), 0),
        lambda x, a, s: (np.sort(x)[0], 0),
        lambda x, a, s: (np.sum(x[x > 1.5]), 0),
        lambda x, a, s: (1 if x > 1.5 else 0, 0),
    ],
)
def test_what_has_no_sure_meaning_is_not_traced(function):
    assert statements(function) == []


def test_each_branch_on_a_size_gives_a_statement():
    small, large = statements(lambda x, a, s: (0, 1) if len(x) < 100 else (1, 0))
    assert (small.hypotheses[0].op, large.hypotheses[0].op) == ("<", "<=")
