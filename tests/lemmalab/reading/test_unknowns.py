"""What is read as an unknown keeps its laws, and gains none."""

import pytest

MACROS = r"\newcommand{\E}{\mathbb{E}}\DeclareMathOperator{\Var}{Var}"
STEP = r"Let $x_{t+1} = x_t - \eta g_t$, and suppose that $\E_t[g_t] = \nabla f(x_t)$. "
DRAWS = r"Let $X_1, \dots, X_n$ be independent random variables. "
VECTOR = r"Let $v \in \mathbb{R}^p$. "


@pytest.fixture
def step(links_of):
    def link(formula, setting=""):
        return links_of(rf"{setting} Then $1 < 2$.", rf"We have \[ {formula} \]", MACROS)[-1]

    return link


@pytest.mark.parametrize(
    ("setting", "formula", "true", "false"),
    [
        ("", r"\Psi(2(a + b)) = \Psi(2b + @a)", "2", "3"),
        ("", r"\sum_{t=1}^T (\Psi(x_t) - \Psi(x_{t+1})) = \Psi(x_1) - \Psi(x_{T@})", "+1", ""),
        ("", r"\|\eta \nabla_t\|_*^2 = \eta^@ \|\nabla_t\|_*^2", "2", "4"),
        ("", r"\langle u, v \rangle \le \|u\|_@ \|v\|", "*", "{**}"),
        ("", r"D_h(u, v) + D_h(v, u) = \langle \nabla h(u) @ \nabla h(v), u - v \rangle", "-", "+"),
        (
            STEP,
            r"\E_t \langle x_{t+1}, x_t \rangle = \langle x_t - \eta @, x_t \rangle",
            r"\nabla f(x_t)",
            "x_t",
        ),
        (DRAWS, r"\Var(\frac1n \sum_{i=1}^n X_i) = n^{-@} \sum_{i=1}^n \Var(X_i)", "2", "1"),
        ("", r"\Var(Y) = \E[\Var(Y \mid X)] @ \Var(\E[Y \mid X])", "+", "-"),
        (
            "",
            r"\Pr(A \cup B) + \Pr(A \cap B^c) = \Pr(A) + \Pr(B) @ \Pr(A) - 2 \Pr(A \cap B)",
            "+",
            "-",
        ),
        ("", r"\Pr(\exists i \in [n] : Z_i > t) @ \sum_{i=1}^n \Pr(Z_i > t)", r"\le", r"\ge"),
        ("", r"\sup_{h \in \mathcal H} (R(h) + S(h)) @ \sup_h R(h) + \sup_h S(h)", r"\le", r"\ge"),
        (r"Let $t > 0$.", r"\sup_{s > 0} (st - s^2) = t^2 / @", "4", "2"),
        (r"Let $B > 0$.", r"\sup_{\|w\|_1 \le B} \langle w, v \rangle = B \|v\|_@", r"\infty", "2"),
        (VECTOR, r"\|v_S\|_1 @ \|v_{S^c}\|_1 = \|v\|_1", "+", "-"),
        ("", r"(\sum_{i=1}^n a_i)^2 = \sum_i a_i^2 + @ \sum_{i \ne j} a_i a_j", "", "2"),
        ("", r"\int (p(x) - 2 q(x)) dx = \int p(x) dx - @ \int q(x) dx", "2", "3"),
        ("", r"g(y) - g(x) = \int_0^1 \nabla g(x + t(y - x))^T (@) dt", "y - x", "x - y"),
        (r"Let $0 < r < 1$.", r"\sum_{k=1}^\infty k r^k = \frac{@}{(1 - r)^2}", "r", "1"),
        ("", r"\frac{d}{dt} \|x(t)\|^2 = @ \langle \dot x(t), x(t) \rangle", "2", ""),
        (VECTOR, r"\|v \odot v\|_1 \overset{(a)}&= \sum_{j=1}^p v(j)^@", "2", "4"),
        (VECTOR, r"\left\|\begin{pmatrix} v \\ 2v \end{pmatrix}\right\|^2 = @ v^T v", "5", "3"),
        ("", r"b'X'X b = @ \|Xb\|^2", "", "2"),
        ("", r"\|x\|^2 = \sum_{i=1}^n x_i^@", "2", "4"),
        ("", r"g(y) = g(0) + y^T \nabla g(0) + \int_0^1 (@) y^T \nabla^2 g(ty) y dt", "1 - t", "t"),
        ("", r"f(x_1) - f(x_2) + \|x_1\| \le f(x_1) @ f^* + \|x_1\|", "-", "+"),
        ("", r"(a \pm b)^2 = a^2 @ 2ab + b^2", r"\pm", r"\mp"),
        ("", r"1 + q + \dots + q^{n-1} = \frac{1 - q^{n@}}{1 - q}", "", "-1"),
    ],
)
def test_a_true_step_holds_and_its_twin_does_not(
    step, quick_verdict, setting, formula, true, false
):
    assert quick_verdict(step(formula.replace("@", true), setting)) == "holds"
    twin = step(formula.replace("@", false), setting)
    assert twin.fails > bool(twin.supported)


@pytest.mark.parametrize("moment", [r"(Z + 1)^2] = @ + 2", r"Z^4] = @"])
def test_an_equation_of_means_under_a_named_law_is_decided(links_of, verdict, moment):
    statement = rf"Let $Z \sim N(0, 1)$. Then $\mathbb{{E}}[{moment}$."
    values = ("0", "1") if "+" in moment else ("3", "4")
    found = [verdict(links_of(statement.replace("@", each))[0]) for each in values]
    assert found == ["holds", "refuted"]


@pytest.mark.parametrize(
    "formula",
    [
        r"\E[\hat\mu^2] = (\E \hat\mu)^2",
        r"\E_{x \sim P}[\Psi(x)] = \E_{x \sim Q}[\Psi(x)]",
        r"\mathbb{P}_n f = P f",
        r"\Var(\sum_{i=1}^n X_i) = \sum_{i=1}^n \Var(X_i)",
        r"\sup_{x \in \mathcal X} \frac{x^2}{1 + x^2} < 1",
        r"\|w_S\|_2 \le \|w\|_2",
        r"\|u + v\|_{\psi}^2 + \|u - v\|_{\psi}^2 = 2 \|u\|_{\psi}^2 + 2 \|v\|_{\psi}^2",
    ],
)
def test_what_needs_more_than_those_laws_is_neither_confirmed_nor_accused(step, verdict, formula):
    assert verdict(step(formula)) == "unread"


@pytest.mark.parametrize(
    ("setting", "formula", "premise"),
    [
        ("", r"\E[\eta_t X] = \eta_t \E[X]", "not random"),
        (
            r"Let $A \in \mathbb{R}^{d \times d}$.",
            r"x^T A x \le \lambda_{\max}(A) x^T x",
            "symmetric",
        ),
        ("", r"R(\hat h) \le \sup_{h \in \mathcal H} R(h)", "lies in"),
        (r"Let $x \in \mathbb{R}$ and $n \ge 1$.", r"(1 + x)^n \ge 1 + nx", "0 < 1 + x"),
    ],
)
def test_a_guess_is_listed_as_a_premise(step, setting, formula, premise):
    link = step(formula, setting)
    assert any(premise in each for each in (link.premises if link.fails else link.granted))
