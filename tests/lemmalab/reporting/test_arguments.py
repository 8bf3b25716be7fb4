import numpy as np
import pytest

from lemmalab import inequality, spaces
from lemmalab.proving import prove
from lemmalab.reporting import tex
from lemmalab.reporting.arguments import argument
from lemmalab.reporting.text import spans

real, vector = spaces.real(-2, 2), spaces.vector(spaces.dimension(1, 3), -1, 1)


@inequality(a=real, b=real)
def square(a, b):
    return 2 * a * b, a * a + b * b


@inequality(x=spaces.real(-0.5, 10))
def logarithm(x):
    return x - x**2, np.log1p(x)


@inequality(x=vector, y=vector)
def triangle(x, y):
    return np.linalg.norm(x + y), np.linalg.norm(x) + np.linalg.norm(y)


@inequality(x=real, y=real)
def floors(x, y):
    return np.floor(x) + np.floor(y), np.floor(x + y)


def certificate(lemma):
    return prove(lemma).proof["certificate"]


def test_a_sum_of_squares_is_shown_as_an_identity():
    assert r"a^{2} + b^{2} - 2\, a\, b = (b - a)^{2} \ge 0" in argument(certificate(square), 500)


def test_a_proof_by_derivatives_gives_its_cases_and_its_derivative():
    text = argument(certificate(logarithm), 2000)
    assert "Let $x > 0$." in text
    assert r"derivative in $x$ equals $\frac{\left(1 + 2\, x\right)\, x}{1 + x}$" in text
    assert "omitted" not in text


@pytest.mark.parametrize("lemma", [logarithm, triangle, floors], ids=lambda c: c.function.__name__)
def test_every_formula_can_be_set_and_an_abridged_proof_says_so(lemma):
    stored = certificate(lemma)
    full, short = argument(stored, 20_000), argument(stored, 80)
    assert {kind for kind, _ in spans(full)} <= {"text", "inline", "display"}
    assert r"\texttt" not in tex.prose(full)
    assert len(short) < 180
    assert short == full or short.endswith("The certificate has every step.")


def test_a_name_runs_no_command_and_a_damaged_proof_is_not_told():
    stored = certificate(square)
    stored["cases"][0]["proofs"][0]["statement"]["variables"][0][0] = r"\input{x}$<b>"
    assert r"\input" not in argument(stored, 500)
    assert argument({"cases": 3}, 500) == argument(None, 500) == ""
