"""The checker of algebraic proofs, given steps that someone made up for false statements."""

import ast
from pathlib import Path

import pytest

from lemmalab import check, inequality, kernel, spaces, tracing
from lemmalab.kernel import algebra

real = spaces.real(-1, 1)


def statement(function, requires=None, **variables):
    lemma = check(requires=requires)(inequality(**variables or {"x": real})(function))
    [found] = next(tracing.cases(lemma)).statements
    return found


def goal(*steps):
    return [["goal", 0, list(steps)]]


SQUARE = statement(lambda x: (2 * x, x * x + 1))
LINEAR = statement(lambda x: (0, x))
HALVES = statement(lambda x: (x, x * x))
QUOTIENT = statement(lambda x: (x / x, 1))
ROOT = statement(lambda x: (0, x**0.5))
GUARDED = statement(lambda x: (0, x * x * x - x * x), {"undefined at 0": lambda x: 1 / x == 1})
MATRIX = statement(lambda a: (0, a[0, 1]), a=spaces.covariance(2, 0, float("inf")))


def test_a_sound_proof_is_accepted():
    assert algebra.check(SQUARE, goal(["sum", ["x0 - 1"], ["1 0 0"]])) is None
    assert algebra.check(SQUARE, goal(["squares", ["x0 - 1"], ["1"]])) is None


@pytest.mark.parametrize(
    ("false", "steps", "fault"),
    [
        (LINEAR, [], "left open"),
        (LINEAR, goal(), "left open"),
        (LINEAR, goal(["learn", "x0", [1]]), "names no rule"),
        (LINEAR, [["goal", -1, []]], "no open goal"),
        (LINEAR, [["split", "x0", "+", []], *goal()], "left open"),
        (LINEAR, goal(["sum", ["x0 + 1"], ["1 0", "-1"]]), "opposite signs"),
        (LINEAR, goal(["sum", ["x0^-1"], ["1 0 0"]]), "degree"),
        (LINEAR, goal(["sum", ["x0"], ["0.5 0 0"]]), "invalid literal"),
        (LINEAR, goal(["squares", ["x0", "1"], ["0", "1 0"]]), "not positive definite"),
        (LINEAR, goal(["squares", ["x0", "1"], ["1", "2 1"]]), "not positive definite"),
        (LINEAR, goal(["squares", ["x0", "1"], ["1"]]), "wrong shape"),
        (LINEAR, goal(["solve", "x0", "x0"]), "equation is not known"),
        (LINEAR, goal(["sum", ["x0 + 3"], ["1" + " 0" * 2000]]), "too"),
        (HALVES, goal(["whole", 0, "0", []]), "not whole"),
        (QUOTIENT, goal(), "not opened"),
        (QUOTIENT, [["open", f"w{[n.op for n in QUOTIENT.nodes].index('div')}"]], "defined"),
        (ROOT, [["open", f"x{[n.op for n in ROOT.nodes].index('pow')}"], *goal()], "defined"),
        (GUARDED, [["assume", 0]], "not opened"),
        (MATRIX, goal(["cholesky", 0, [0, 1]], ["cholesky", 0, [1, 0]]), "not new"),
        (MATRIX, goal(["logs", {"x0": 1}]), "not opened"),
    ],
)
def test_a_forged_step_is_refused(false, steps, fault):
    with pytest.raises(ValueError, match=fault):
        algebra.check(false, steps)


def test_an_equation_is_not_solved_by_a_slope_that_may_be_zero():
    product = statement(lambda x, y: (y, 0), {"zero": lambda x, y: x * y == 0}, x=real, y=real)
    steps = [["assume", k] for k in range(len(product.assumptions))]
    with pytest.raises(ValueError, match="divisor"):
        algebra.check(product, [*steps, *goal(["solve", "x1", "x0*x1"])])


def test_a_product_of_matrices_that_need_not_commute_is_refused():
    cone = spaces.covariance(2, 0, float("inf"))
    false = statement(lambda a, b: (0, (a @ b)[0, 0]), a=cone, b=cone)
    with pytest.raises(ValueError, match="commute"):
        algebra.check(false, goal(["form", [0, 1], ["1", "0"]]))


def test_the_checker_has_no_floats():
    files = list(Path(kernel.__file__).parent.rglob("*.py"))
    nodes = [node for path in files for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    assert len(files) > 5
    assert not [n.value for n in nodes if isinstance(n, ast.Constant) and type(n.value) is float]
    assert not {"float", "eval", "exec"} & {n.id for n in nodes if isinstance(n, ast.Name)}
