"""A second meaning of some notation excuses a line, and a guess does not confirm one unlisted."""

import pytest

LIST = r"Let $u_1, \dots, u_m, b \in \mathbb{R}$. Then "
SQUARE = r"Let $g(w) = \|w\|^2$ and $w \in \mathbb{R}^p$. Then "
SPREAD = r"By $\mathcal{N}(m, s)$ we mean the Gaussian with mean $m$ and standard deviation $s$."
MATRICES = r"Let $P, Q \in \mathbb{R}^{m \times m}$"


@pytest.mark.parametrize(
    ("statement", "excused", "false"),
    [
        (LIST + r"$\sum_{j=1}^m u_j + b = @ b + \sum_{j=1}^m u_j$.", "m", "2m"),
        (SQUARE + r"$\nabla g(3w) = @ w$.", "18", "9"),
        (SQUARE + r"$\nabla_w g(-w) = @ w$.", "2", "3"),
    ],
)
def test_a_line_is_refuted_only_if_both_readings_fail(links_of, verdict, statement, excused, false):
    found = [verdict(links_of(statement.replace("@", each))[0]) for each in (excused, false)]
    assert found == ["unread", "refuted"]


@pytest.mark.parametrize(
    ("before", "statement"),
    [
        (SPREAD, r"Let $Z \sim \mathcal{N}(0, 3)$. Then $\mathbb{E}[Z^2] \ge 8$."),
        (SPREAD, r"Let $Z \sim \mathcal{N}(0, 3)$. Then $\mathbb{E}[Z^2] \le 4$."),
        ("", r"For real $b$, $\int_0^\infty t e^{-bt} dt = b^{-2}$."),
        ("", r"For $p > 0$, $\int_1^\infty t^{-p} dt \ge \frac{1}{2p}$."),
    ],
)
def test_a_convention_or_a_divergence_leaves_a_line_unread(links_of, verdict, before, statement):
    assert verdict(links_of(statement, before=before)[0]) == "unread"


@pytest.mark.parametrize(
    ("before", "statement"),
    [
        ("We put $0/0 = 0$.", r"For $u > 0$, $2u / u \ge 1$."),
        ("", r"For $b > 0$, $\int_0^\infty t e^{-bt} dt = b^{-2}$."),
    ],
)
def test_a_line_that_they_do_not_touch_holds(links_of, outcome, before, statement):
    found = outcome(links_of(statement, before=before)[0])
    assert (found.verdict, found.assumed) == ("holds", [])


@pytest.mark.parametrize(
    ("setting", "count"), [(r"P \preceq Q", 2), (r"P \preceq 2Q", 1), (r"P \succeq 0", 0)]
)
def test_an_order_of_two_general_matrices_lists_their_symmetry(links_of, setting, count):
    [link] = links_of(rf"{MATRICES} with ${setting}$. Then $\operatorname{{tr}}(P^2) \ge 0$.")
    assert sum("symmetric" in each for each in link.granted) == count


@pytest.mark.parametrize(
    ("before", "statement"),
    [
        (r"Here $\frac{0}{0} := 0$.", r"For $u \ge 0$, $\frac{2u}{u} \ge 1$."),
        ("", r"For $u \ge 0$, $u^2 / u^2 = 1$, with the convention that $0/0 = 0$."),
    ],
)
def test_a_divisor_that_may_be_zero_by_convention_is_listed(links_of, outcome, before, statement):
    assert any(r"\ne 0" in each for each in outcome(links_of(statement, before=before)[0]).assumed)
