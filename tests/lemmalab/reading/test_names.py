"""Sets, names and definitions: each confirms a true line, and not its false twin."""

import pytest

from lemmalab.evaluating.typeset import latex

SMOOTH = r"Let $h: \mathbb{R}^m \to \mathbb{R}$ and $u \in \mathbb{R}^m$. Then "
CUBIC = r"Let $h(p, q) = p^3 q$. Then "
NORMAL = r"Let $\varphi$ and $\Phi$ be the density and the cdf of a standard Gaussian. Then "
STATEMENTS = [
    (r"For $u \in \mathbb{R}_+^*$, $u + 4/u \ge @$.", "4", "5"),
    (r"For $m \in \mathbb{N}_{\ge 3}$, $m^2 \ge @ m$.", "3", "4"),
    (r"For $m \in \mathbb{N}^*$, $m \ge @$.", "1", "2"),
    (r"For $m \in \mathbb{N} \cup \{0\}$, $m \ge @$.", "0", "1"),
    (r"For $M \in \mathbb{S}^m$, $\mathrm{tr}(M^@) \ge 0$.", "2", "3"),
    (r"Let $u_0 = v_0 = 3 w$. Then $u_0 + v_0 = @ w$.", "6", "3"),
    (
        r"Let $h : \mathbb{R} \mapsto \mathbb{R}$ be convex. Then $2 h(u) @ h(0) + h(2u)$.",
        "\\le",
        ">",
    ),
    (r"Let $h : u \mapsto u^4$. Then $h'(v) = @ v^3$.", "4", "3"),
    (r"Let $h : \mathcal{U} \to [0, 2]$. Then $h(u)^2 \le @ h(u)$.", "2", "1"),
    (r"Let $\tau^2 := p^2 + 1$. Then $\tau^4 \ge @$.", "1", "2"),
    (
        r"Let $\Delta u_k = u_{k+1} - u_k$. Then $\Delta u_k + \Delta u_{k+1} = u_{k+2} @ u_k$.",
        "-",
        "+",
    ),
    (r"Let $\tilde\nabla h(u) := 3 u + v$. Then $\tilde\nabla h(w) - v = @ w$.", "3", "2"),
    (r"Let $F = g + \lambda h$. Then $F(u) - g(u) = @ h(u)$.", r"\lambda", ""),
    (
        r"Let $F = g + \lambda h$. Then $\nabla F(u) = \nabla g(u) + @ \nabla h(u)$.",
        r"\lambda",
        "",
    ),
    (r"Let $u$ and $v$ denote $p^2$ and $q^2$, respectively. Then $u - v = p^2 @ q^2$.", "-", "+"),
    (r"Denote $p - q$ by $u$, and let $v$ be the sum $p + q$. Then $u + v = 2 @$.", "p", "q"),
    (
        r"Let $\theta^0, \hat\theta^R \in \mathbb{R}^m$."
        r" Then $\|\hat\theta^R - \theta^0\| \le \|\hat\theta^R\| @ \|\theta^0\|$.",
        "+",
        "-",
    ),
    (r"Let $p > 0$ and $h(u) = (u + 2)^p - u^p$. Then $h(0) = @^p$.", "2", "3"),
    (NORMAL + r"$\Phi(u) + \Phi(-u) = @$.", "1", "2"),
    (NORMAL + r"$\Phi'(u) = @ \varphi(u)$.", "", "u"),
    (r"Let $\sigma$ be the sigmoid function. Then $\sigma(u) @ \sigma(-u) = 1$.", "+", "-"),
    (r"For real $u$, $\mathrm{ReLU}(u) @ \mathrm{ReLU}(-u) = u$.", "-", "+"),
    (SMOOTH + r"$\sum_j (\frac{\partial h}{\partial u_j}(u))^2 = \|\nabla h(u)\|^@$.", "2", "3"),
    (SMOOTH + r"$\mathbf{1}_m^\top u = @ \sum_{j=1}^m u_j$.", "", "m"),
    (CUBIC + r"$\frac{\partial h}{\partial p} = @ p^2 q$.", "3", "2"),
    (CUBIC + r"$\frac{\partial h(p, q)}{\partial q} = p^@$.", "3", "2"),
    (r"$(u^3 e^u)' = (@ u^2 + u^3) e^u$.", "3", "0"),
    (r"$\mathbf{1}_{[0, 2]}(u) \le \mathbf{1}\{u \in [@, \infty)\}$.", "0", "1"),
    (r"For $v \in \{-1, 1\}$, $\mathbf{1}\{\mathrm{sign}(u) @ v\} \le e^{-u v}$.", r"\ne", "="),
    (r"$b_k + b_{k+1} + \dots + b_m = \sum_{j=@}^m b_j$.", "k", "k+1"),
    (r"$(b_m - b_{m-1}) + (b_{m-1} - b_{m-2}) + \dots + (b_1 - b_0) = b_m - b_@$.", "0", "1"),
    (r"$\sum_i (b_i + p) = n @ + \sum_i b_i$.", "p", "p^2"),
]
BRACED = (
    r"We have \[\underbrace{(p + q)^2}_{#} - (p - q)^2 = 4 p q.\] So \[# = p^2 + @ p q + q^2.\]"
)
STEPS = [
    *((BRACED.replace("#", each), "2", "3") for each in ("(1)", "(ii)", r"(\star)", r"\text{(b)}")),
    *(
        (BRACED.replace("#", each), "2", "3")
        for each in (r"\text{Term 2}", r"\textcircled{1}", "II")
    ),
    (
        r"We have \[(p - q)^2 = p^2 + q^2 - 2 p q =: J_1 + J_2 + J_3.\] So \[J_3 = @ 2 p q.\]",
        "-",
        "",
    ),
    (r"\begin{align*} (p - q)^2 &= p^2 @ \\ &\quad @ 2 p q + q^2 \end{align*}", "-", "+"),
    (r"\begin{align*} (p + q)^2 &\le \\ &\le @ p^2 + 2 q^2 \end{align*}", "2", ""),
    (r"\[\forall p \in \mathbb{R}: p^2 + 1 \ge @ p\]", "2", "3"),
]


@pytest.mark.parametrize(("statement", "true", "false"), STATEMENTS)
def test_a_true_statement_holds_and_its_twin_does_not(
    links_of, quick_verdict, statement, true, false
):
    line, twin = (links_of(statement.replace("@", each + " "))[-1] for each in (true, false))
    assert quick_verdict(line) == "holds"
    assert quick_verdict(twin) in ("refuted", "unread")


@pytest.mark.parametrize(("proof", "true", "false"), STEPS)
def test_a_true_step_holds_and_its_twin_does_not(links_of, quick_verdict, proof, true, false):
    line, twin = (links_of("$1 < 2$.", proof.replace("@", each))[-1] for each in (true, false))
    assert (line.role, quick_verdict(line)) == ("step", "holds")
    assert quick_verdict(twin) in ("refuted", "unread")


@pytest.mark.parametrize(
    "statement",
    [
        r"$b_k + \dots + b_m = \sum_{j=k}^m b_j$.",
        r"$b_k + b_{k+2} + \dots + b_m = b_k + \sum_{j=k+2}^m b_j$.",
        CUBIC + r"$\frac{\partial h}{\partial p}(2 p, q) = 24 p^2 q$.",
        r"Let $\Phi$ be the complementary cdf of a standard normal. Then $\Phi(0) \le \Phi(1)$.",
        r"Let $\phi$ be the standard normal cdf and $g$ its density. Then $\phi(u) = \phi(-u)$.",
        r"Let $p^2 + q^2 =: u + \epsilon$. Then $u = p^2$.",
    ],
)
def test_a_notation_in_doubt_decides_nothing(links_of, quick_verdict, statement):
    assert quick_verdict(links_of(statement)[-1]) == "unread"


def test_a_count_before_brackets_is_a_factor(links_of, quick_verdict):
    [link] = links_of(r"For $p \in (0, 1)$, $n (p - p^2) \le p$.")
    assert quick_verdict(link) == "refuted"


def test_an_index_that_is_described_as_a_function_stays_a_number(links_of):
    [link] = links_of(r"Let $j$ be differentiable. Then $\sum_{k=1}^j u_k^2 \ge 1$.")
    assert "differentiable" not in latex(link.readings[0])
