"""A statement about every size may fail only past the sizes that are searched."""

import pytest

from lemmalab import from_latex, run

VECTOR = r"Let $x \in \mathbb{R}^d$."
MATRIX = r"Let $A \in \mathbb{R}^{d \times d}$ be positive definite."


def outcome(setting, claim):
    return run(from_latex(f"{setting} Then ${claim}$.", name="lemma", effort=0.05))


@pytest.mark.parametrize(
    ("setting", "claim", "size", "first"),
    [
        (VECTOR, r"\|x\|_1 \le 10 \|x\|_2", "d", 101),
        (MATRIX, r"\operatorname{tr}(A) \le 12 \lambda_{\max}(A)", "d", 13),
        (r"Let $n \ge 1$ be an integer.", r"\sum_{k=1}^n 1/k \le 6", "n", 227),
        (r"Let $n \ge 0$ be an integer.", r"\sum_{k=0}^n 1/(k+1) \le 6", "n", 226),
    ],
)
def test_it_is_refuted_at_the_first_size_that_fails(setting, claim, size, first):
    found = outcome(setting, claim)
    assert found.verdict == "refuted"
    assert found.evidence["counterexample"]["inputs"][size] == first


def test_the_digits_that_a_long_sum_loses_refute_nothing():
    found = outcome(r"Let $n \ge 1$ be an integer.", r"\sum_{k=0}^n (-1)^k \binom{n}{k} = 0")
    assert found.verdict == "holds"


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"\|x\|_1 \|x\|_\infty \le 5 \|x\|_2^2", "refuted"),
        (r"\min\{\|x\|_1 / 4, \|x\|_2^2\} \le \sum_{k=1}^d \min\{|x_k|, x_k^2\}", "refuted"),
        (r"\|x\|_1 \|x\|_\infty \le \sqrt{d} \|x\|_2^2", "holds"),
    ],
)
def test_one_entry_that_outweighs_many_small_ones_is_tried(claim, verdict):
    assert outcome(VECTOR, claim).verdict == verdict
