"""Each notation confirms a true line, and does not confirm its false variant."""

import pytest

RANDOM = "Let $X$ and $Y$ be random variables and let $a > 0$. Then "
VECTORS = r"Let $x, y, b \in \mathbb{R}^d$ and $A \in \mathbb{R}^{d \times d}$. "
SMOOTH = r"Let $f: \mathbb{R}^d \to \mathbb{R}$ be convex and $L$-smooth. " + VECTORS
HUBER = r"""Let $h(x) = \begin{cases} x^2/2, & \text{if } |x| \le 1, \\
|x| - 1/2 & \text{otherwise.} \end{cases}$ Let $y \in \mathbb{R}$. Then """
LIST = r"Let $a_1, \dots, a_n > 0$. Then "


@pytest.mark.parametrize(
    ("statement", "true", "false"),
    [
        (RANDOM + r"$\Var(X) = \mathbb{E}[X^2] @ (\mathbb{E}[X])^2$.", "-", "+"),
        (RANDOM + r"$\Var(X - Y) = \Var(X) + \Var(Y) @ 2 \mathrm{Cov}(X, Y)$.", "-", "+"),
        (RANDOM + r"$\Pr(|X - \mathbb{E}[X]| \ge a) \le \frac{\Var(X)}{@ a^2}$.", "", "2"),
        (VECTORS + r"Let $g(x) = \|Ax - b\|^2$. Then $\nabla g(y) = 2 @ (Ay - b)$.", "A^T", "A"),
        (
            SMOOTH + r"Let $g(x) = f(x) - \log(1 + e^{b^T x})$. Then"
            r" $\nabla g(y) = \nabla f(y) - \frac{1}{1 + e^{@ b^T y}} b$.",
            "-",
            "",
        ),
        (SMOOTH + r"Then $y^T \nabla^2 f(x) y \le @ L \|y\|^2$.", "", r"\frac12"),
        (VECTORS + r"Then $\|\Pi_C(x) - \Pi_C(y)\| \le @ \|x - y\|$.", "", r"\frac12"),
        (VECTORS + r"Then $\langle \mathbf{1}, x \rangle \le @ \|x\|_1$.", "", r"\frac12"),
        (VECTORS + r"Then $y^T \mathrm{diag}(x) y = \sum_{i=1}^d x_i y_i^@$.", "2", "3"),
        (HUBER + r"$h(y) \le y^2 / @$.", "2", "3"),
        (r"Let $a > 0$. Then $@ a \le \inf_{s > 0} (s + a^2 / s)$.", "2", "3"),
        (r"Let $x > 0$. Then $\frac{d}{dx} (x \log x) = @ + \log x$.", "1", "2"),
        (r"Let $a, b, c > 0$. Then $\sum_{cyc} \frac{a}{b} \ge @$.", "3", "4"),
        (LIST + r"$@ + a_1 + a_2 + a_3 + .. + a_{n-1} + a_n = 1 + \sum_{i=1}^n a_i$.", "1", "2"),
        (LIST + r"$-a_1 - a_2 \dots - a_n = @ \sum_{i=1}^n a_i$.", "-", ""),
        (r"Let $x \in (0, 1)$. Then $1 + x + x^2 + \dots + x^n \le \frac{@}{1 - x}$.", "1", "x"),
        (
            VECTORS + r"Then $x^T L^T L x + \gamma^T y = \|Lx\|^2 @ y^T \gamma$.",
            "+",
            "-",
        ),
    ],
)
def test_a_true_line_holds_and_a_false_one_does_not(
    links_of, quick_verdict, statement, true, false
):
    macros = r"\DeclareMathOperator{\Var}{Var}"
    line, twin = (
        links_of(statement.replace("@", each), before=macros)[-1] for each in (true, false)
    )
    assert quick_verdict(line) == "holds"
    assert quick_verdict(twin) in ("refuted", "unread")


@pytest.mark.parametrize(
    "dots",
    [r"a_1 - \dots + a_n", r"a_1 + a_3 + \dots + a_n", r"1 + 3 + \dots + n", r"1 + \dots + 2^n"],
)
def test_dots_whose_rule_is_in_doubt_are_not_read(links_of, dots):
    assert not links_of(rf"{LIST}${dots} \le 0$.")[0].readings


def test_a_line_that_needs_independence_is_not_accused(links_of, verdict):
    [link] = links_of(RANDOM + r"$\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y)$.")
    assert verdict(link) == "unread"


@pytest.mark.parametrize(("task", "count"), [("prove that", 2), ("prove or disprove that", 0)])
def test_an_exercise_claims_what_it_asks_to_prove(outline_of, task, count):
    source = rf"""\begin{{exercise}}For $t > 0$, {task} $t + 1/t \ge 2$.\end{{exercise}}
    \begin{{solution}}We have \[t + 1/t - 2 = (t - 1)^2 / t.\]\end{{solution}}"""
    assert [each.obstacle for each in outline_of(source).results[0].links] == [""] * count


def test_a_calculation_in_the_text_is_checked_without_being_accused(outline_of, verdict):
    source = r"We get \[(s + t)^2 - s^2 = t^2 + 2st = t (t - 2s) \le 1.\]"
    [text] = outline_of(source).results
    assert [verdict(each) for each in text.links] == ["holds", "refuted", "unread"]


def test_a_symbol_with_a_hidden_index_does_not_accuse_another_step(links_of, verdict):
    before = r"Let $x_{k+1} = x_k + c y_k$, where $c = 1 / (1 + y_k^2)$."
    [link] = links_of(r"For all $l$, $x_{l+1} = x_l + y_l / (1 + y_l^2)$.", before=before)
    assert verdict(link) in ("holds", "unread")


def test_a_doubled_input_is_read_once(outline_of):
    outline = outline_of(r"\input\input{part}", part=r"\begin{lemma}$1 < 2$\end{lemma}")
    assert len(outline.results) == 1
