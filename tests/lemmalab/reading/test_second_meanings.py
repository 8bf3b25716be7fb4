"""Words that do state a hypothesis accuse no line, and a notation's other meaning confirms none."""

import pytest

REAL = r"Let $p, q$ be real. "
SQUARE = r"$(p+q)^2 = p^2 + pq + q^2$."
SHOWN = r"We have \[ (p+q)^2 = p^2 + pq + q^2. \]"
POSITIVE = r"Let $p, q, \tau > 0$"
BALANCE = r"p / \tau + q \tau \le 2 \sqrt{p q}"
TUNED = rf"This gives \[ {BALANCE}. \]"
VECTORS = r"Let $u, v \in \mathbb{R}^m$. "
CUBIC = r"Let $h(p, q) = p^3 q$"
FIELD = r"Let $h: \mathbb{R}^m \to \mathbb{R}$ and $u \in \mathbb{R}^m$. Then "


@pytest.mark.parametrize(
    ("before", "statement"),
    [
        (r"By translation, we can always take $q = 0$.", REAL + "Then " + SQUARE),
        (r"One can always order $p$ and $q$ decreasingly.", REAL + r"Then $|p - q| = p - q$."),
        (r"We always work with probabilities $p$.", REAL + r"Then $p^2 \le p$."),
        (r"In what follows, we study positive $p$.", REAL + r"Then $|p| \le p$."),
        (
            r"Throughout this section, we study orthogonal vectors $u$ and $v$.",
            VECTORS + r"Then $\|u - v\|^2 = \|u + v\|^2$.",
        ),
        ("", rf"Let $p, q > 0$, with tuned step size $\tau > 0$. Then ${BALANCE}$."),
        ("", rf"Let $p, q > 0$. With the optimal step size $\tau$, we have ${BALANCE}$."),
        ("", r"Let $p$ be real, with vanishing momentum parameter $q$. Then " + SQUARE),
        ("", r"For $u \in \mathbb{R}^+$, $u^2 > 0$."),
        ("", r"For $Q \in \mathbb{S}^2$, $\|Q\| = 1$."),
        ("", r"Let $\Phi$ be one minus the standard normal cdf. Then $\Phi(1) \le \Phi(0)$."),
        ("", r"Let $\tau^L \in [-1, 1]$ and $\tau > 0$. Then $|\tau^L| = \tau^L$."),
        ("", CUBIC + r" and $q = p$. Then $\frac{dh}{dp} = 4 p^3$."),
        ("", r"Let $u$ be real. Then $(u^4)'' = 12 u^2$."),
        ("", r"$\sum_i (b_i + 1) = d + \sum_i b_i$."),
        ("", r"Let $I_{[0, 2]}$ be the convex indicator function. Then $I_{[0, 2]}(1) = 0$."),
        ("", r"Let $h : () \mapsto 1$. Then $1 < 2$."),
    ],
)
def test_a_true_statement_is_not_accused(links_of, quick_verdict, before, statement):
    assert quick_verdict(links_of(statement, "", before)[-1]) in ("holds", "unread")


@pytest.mark.parametrize(
    ("statement", "proof"),
    [
        (REAL, r"We first handle the boundary case for $q$. " + SHOWN),
        (REAL, r"The bound is true for $q = 0$. " + SHOWN),
        (POSITIVE + ". ", r"We now optimize over $\tau$. " + TUNED),
        (POSITIVE + ". ", r"We evaluate this at the minimizer $\tau$. " + TUNED),
        (
            VECTORS,
            r"We split it into $u$ and $v$ with disjoint supports."
            r" Then \[ \|u + v\|_1 \ge \|u\|_1 + \|v\|_1. \]",
        ),
    ],
)
def test_a_true_step_is_not_accused(links_of, quick_verdict, statement, proof):
    assert quick_verdict(links_of(statement + "Then $1 < 2$.", proof)[-1]) == "unread"


@pytest.mark.parametrize(
    "statement",
    [
        r"Let $Z$ be standard normal and let $\phi$ be the density of $Y$. Then $\phi(u) \le 1$.",
        r"Let $g$ be the standard normal density and $\phi$ any function. Then $\phi(u) \ge 0$.",
        r"Let $\sigma$ be a scale and let $g$ be the sigmoid function. Then $\sigma(u) \le 1$.",
        r"Let $h : u \mapsto v$ be a predictor. Then $h(p) = h(q)$.",
        r"For every path $s \in \mathcal{S}^{T-1}$, $\|s\|_2 \le 1$.",
        r"Let $\delta n = m$. Then $\delta n^2 = m^2$.",
        r"Let $P + Q := U + V$. Then $P = U$.",
        FIELD + r"$\frac{\partial h}{\partial v_i}(u) = \frac{\partial h}{\partial w_i}(u)$.",
        FIELD + r"for $K \subseteq [m]$, $\mathbf{1}_K^\top u = \sum_{i=1}^m u_i$.",
        CUBIC + r". Then $\frac{\partial h}{\partial p}(q, p) = q^3$.",
        r"Let $u > 0$. Then $(e^{u^2} + u) - e^{u^2} \le 200$.",
    ],
)
def test_a_false_statement_is_not_confirmed(links_of, quick_verdict, statement):
    assert quick_verdict(links_of(statement)[-1]) != "holds"


def test_what_a_verdict_leaves_out_is_said(links_of, outcome):
    assert outcome(links_of(r"Let $p \ge 0$. Then $0^p = 0$.")[-1]).assumed == ["$0 < p$"]
    identity = r"Let $p > 0$. Then $\cosh(p^2)^2 - \sinh(p^2)^2 = 1$."
    assert "too large to evaluate" in outcome(links_of(identity)[-1]).reason
