"""What a formula means, against values that are worked out in Python."""

import math
import random

import numpy as np
import pytest

from lemmalab.evaluating.floats import evaluate
from lemmalab.reading.paper import read_statement
from lemmalab.statements.statement import Constant, Functions, Law, Numbers, Symmetric
from lemmalab.statements.terms import const, var

SETTING = r"""Let $n, d, s, x, b > 0$, let $p \in (0, 1)$, let $a_1, \dots, a_m > 0$, let
$v \in \mathbb{R}^m$, and let $A \in \mathbb{R}^{m \times m}$ be positive definite. Then """
n, d, s, x, b, p = 5.0, 3.0, 2.0, 1.5, 7.0, 0.25
a, v, A = np.array([1.0, 4.0]), np.array([3.0, -4.0]), np.array([[2.0, 1.0], [1.0, 3.0]])
VALUES = {"n": n, "d": d, "s": s, "x": x, "b": b, "p": p, "a": a, "v": v, "A": A, "m": 2}


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\sum_{i=1}^m ({a}_{i}+b)", 19),
        (r"p(1-p)", 0.1875),
        (r"\left(n+d\right)", 8),
        (r"s d n", 30),
        (r"2 d \log n", 6 * math.log(5)),
        (r"\log(n)^2", math.log(5) ** 2),
        (r"\log n \log d", math.log(5) * math.log(3)),
        (r"\log_2 n + \ln 1/p", math.log2(5) + math.log(4)),
        (r"\frac s n", 0.4),
        (r"\sqrt[4]{n}", 5**0.25),
        (r"x^23", 6.75),
        (r"\lVert v \lVert", 5),
        (r"||v||_1^2 - \|v\|_\infty", 45),
        (r"\bigl||s - n| - |b|\bigr|", 4),
        (r"n + \\ & \quad d \\ & - s", 6),
        (r"{n \over s} + \tbinom 42 + 3!", 14.5),
        (r"v^\top A v + \operatorname{tr} A^{-1}", 43),
        (r"\langle v, A^{1/2} A^{1/2} v \rangle + \det(A)", 47),
        (r"\max_{i \le m} a_i \prod_{j \in [m]} a_j + \min\{s, d\}", 18),
        (r"\sum_{1 \le i < j \le m} v_i v_j + (a_1 + \dots + a_m)", -7),
        (r"e^{-s} + (s - n)_+ + \lceil x \rceil", math.exp(-2) + 2),
    ],
)
def test_value(formula, expected):
    statement = read_statement(rf"{SETTING}\begin{{align}}{formula} \le 0.\end{{align}}")
    assert evaluate(statement.goal.left, VALUES) == pytest.approx(expected)


@pytest.mark.parametrize(
    "formula", ["n (1 - p", r"n \oplus d", "v v", "v + n", r"\frac{n}", "n^", r"\|A\|", "g(x)"]
)
def test_what_is_not_understood_is_refused(formula):
    with pytest.raises(ValueError, match=r"statement:\d"):
        read_statement(rf"{SETTING}${formula} \le 1$.")


def domains(text):
    return {each.name: each.domain for each in read_statement(text).variables}


def test_bounds_become_domains_and_only_what_is_needed_is_kept():
    assert domains(r"Let $0 \le p \le 1$, $q = 1 - p$ and $r > 2$. Then $pq \le 1$.") == {
        "p": Numbers(const(0), const(1))
    }
    found = domains(r"Let $A \succeq 0$. Then $\operatorname{tr}(A) \ge 0$.")
    assert found["A"] == Symmetric(const(0))


def test_a_formula_implies_its_side_conditions():
    statement = read_statement(r"For all $x \in \mathbb{R}$, $x/x = 1$.")
    assert [(each.left, each.op) for each in statement.hypotheses] == [(var("x"), "!=")]


def test_functions_laws_and_constants():
    found = domains(
        r"Let $f : \mathbb R \to \mathbb R$ be convex and $L$-smooth. Then $f(0) \le L$."
    )
    assert found["f"] == Functions(const(0), var("L"))
    found = domains(
        r"There is a constant $C$ such that, for $Z \sim N(0, 1)$ and $\delta \in (0, 1)$,"
        r" with probability at least $1 - \delta$, $Z \le C / \delta$."
    )
    assert (found["C"], found["Z"]) == (Constant(), Law("normal", (const(0), const(1))))


PIECES = r"""x y A n 2 0 + - / ^ _ ' ! , . | \| ( ) [ ] {x+y} {} {i=1} {-1}
\frac \sqrt \sum \max \log
\left( \right) \langle \rangle \le = \in \top \hat \text{if} \\ & \dots \cdot \nabla f \mathbb{E}
\Pr \binom \overset \det \int d \quad T \prec \mathbb{R} x_i \sum_{i=1}^n (x) \|A\| e^x""".split()  # noqa: SIM905


@pytest.mark.parametrize("seed", range(4))
def test_no_string_of_pieces_breaks_the_reader(links_of, seed):
    rng = random.Random(seed)

    def formula():
        return " ".join(rng.choices(PIECES, k=rng.randint(1, 6)))

    for _ in range(10):
        steps = (
            f"Let ${formula()} = {formula()}$. Then ${formula()} \\le {formula()}$."
            for _ in range(12)
        )
        links = links_of(r"Let $x, y \in \mathbb{R}^n$. Then $x = x$.", "\n".join(steps))
        assert links
        assert all(each.readings or each.obstacle for each in links)
