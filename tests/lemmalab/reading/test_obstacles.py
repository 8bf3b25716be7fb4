"""Words that say nothing of a faulty step do not hide it, and their twins that may still do."""

import pytest

VECTORS = r"Let $u, v \in \mathbb{R}^d$. "
SQUARE = r"\[ \|u - h v\|^2 = \|u\|^2 + 2h \langle u, v\rangle + h^2\|v\|^2. \]"
BOX = r"\begin{algorithm}\State $u_{k+1} := u_k - 2 v_k$ %s\end{algorithm}"
RULE = r"\[ \|u_{k+1}\|^2 \le \|u_k\|^2 + 4\|v_k\|^2. \]"


@pytest.mark.parametrize(
    ("before", "statement", "proof", "change"),
    [
        pytest.param(
            "",
            VECTORS + r"Then the method with step size $h \le 1$ converges as \[ r_k \le 1/k. \]",
            SQUARE,
            ("converges", "untamed"),
            id="the verb after a condition",
        ),
        pytest.param(
            BOX % r"\caption{Steepest walk}",
            VECTORS + r"Then $r \le 1$.",
            RULE,
            (r"\caption{Steepest walk}", "rotated"),
            id="a caption",
        ),
        pytest.param(
            BOX % r"\Comment{gradient step}",
            VECTORS + r"Then $r \le 1$.",
            RULE,
            ("gradient step", "rotated"),
            id="a comment",
        ),
        pytest.param(
            "",
            VECTORS + r"Let $h > 0$. Then $r \le 1$.",
            r"If we plug this in, we get \[ r \le 2. \] Next, \[ \|u + v\| \le \|u\|. \]",
            ("we plug this in", "this holds"),
            id="a connective",
        ),
        pytest.param(
            "",
            r"Let $X \sim \mathcal{N}(0, \Sigma)$. Then $r \le 1$.",
            r"\[ \operatorname{tr}(\Sigma^3) + 1 \le \operatorname{tr}(\Sigma) + 5. \]",
            (r"\Sigma)$.", r"\Sigma)$ be whitened."),
            id="a covariance",
        ),
    ],
)
def test_harmless_words_do_not_hide_a_faulty_step(links_of, before, statement, proof, change):
    assert links_of(statement, proof, before)[-1].is_accused
    twin = (each.replace(*change) for each in (statement, proof, before))
    assert not links_of(*twin)[-1].is_accused


@pytest.mark.parametrize(
    ("statement", "proof"),
    [
        (
            r"Let $f$ be convex and $L$-smooth. Then gradient descent with step size $h \le 1/L$"
            r" converges as \[ \|x_k - x^*\| \le \|x_0 - x^*\|. \]",
            "",
        ),
        (
            r"Let $X \sim \mathcal{N}(0, \Sigma)$. Then $r \le 1$.",
            r"\[ \operatorname{tr}(\Sigma^2) \le \operatorname{tr}(\Sigma)^2. \]",
        ),
        (
            r"Let $a, b \in \mathbb{R}$. Then $a + b \le 9$.",
            r"We find \[ 2a = \sqrt{b^2 + 2} + b^2. \] So \[ a^3 + 5a \ge a^2 + 2a. \]",
        ),
    ],
    ids=["the iterates of a method", "a covariance is semidefinite", "a line with a new symbol"],
)
def test_what_the_words_do_say_still_counts(links_of, statement, proof):
    assert not links_of(statement, proof)[-1].is_accused


def test_an_overflow_far_out_does_not_hide_a_counterexample(links_of, quick_verdict):
    statement = r"Let $A$ be positive definite and $p \ge 1$."
    claim = r" Then $\|A^{1/2} + A\|_2^p = \|A^{1/2} + A\|_2^{p/2}$."
    assert quick_verdict(links_of(statement + claim)[-1]) == "refuted"


@pytest.mark.parametrize("words", [", then normalise", " on the sphere", r"\State Clip the result"])
def test_words_that_change_an_update_keep_it_from_refuting(links_of, words):
    statement = VECTORS + r"Then $r \le 1$."
    assert links_of(statement, RULE, BOX % "")[-1].is_accused
    assert not links_of(statement, RULE, BOX % words)[-1].is_accused
