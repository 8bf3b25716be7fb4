import copy
from functools import cache

import numpy as np
import pytest

from lemmalab import inequality, spaces
from lemmalab.proving import prove
from lemmalab.reporting import tex
from lemmalab.reporting.arguments import argument
from lemmalab.reporting.text import spans

size = spaces.dimension(1, 3)
real, vector = spaces.real(-2, 2), spaces.vector(size, -1, 1)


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


@inequality(a=spaces.real(0, 1), b=spaces.real(0, 1), c=spaces.real(0, 1))
def schur(a, b, c):
    return 0, a * (a - b) * (a - c) + b * (b - a) * (b - c) + c * (c - a) * (c - b)


@inequality(a=spaces.covariance(size, 0.5, 4), b=spaces.covariance(size, 0.5, 4))
def weyl(a, b):
    top = [np.linalg.eigvalsh(each)[-1] for each in (a + b, a, b)]
    return top[0], top[1] + top[2]


@inequality(L=spaces.real(1, 9), f=spaces.convex(size, "L"), x=vector)
def one_step(L, f, x):
    return f(x - f.gradient(x) / L) - f.minimum, L / 2 * np.linalg.norm(x - f.minimiser) ** 2


@cache
def _proved(function):
    return prove(globals()[function]).proof["certificate"]


def certificate(lemma):
    return copy.deepcopy(_proved(lemma.function.__name__))


def test_a_sum_of_squares_is_shown_as_an_identity():
    assert r"a^{2} + b^{2} - 2\, a\, b = (b - a)^{2} \ge 0" in argument(certificate(square), 500)


def test_a_proof_by_derivatives_gives_its_cases_and_its_derivative():
    text = argument(certificate(logarithm), 2000)
    assert "Case 1: $x > 0$. Start from $x = 0$." in text
    assert r"\partial_{x} h = \frac{x\, (1 + 2\, x)}{1 + x} \ge 0" in text
    assert "omitted" not in text


def test_a_proof_by_cases_is_direct_and_numbers_them():
    text = argument(certificate(schur), 5000)
    assert "Case 1: " in text
    assert "Case 1.1: " in text
    assert "impossible" not in text
    assert "Suppose" not in text


def test_a_typed_proof_introduces_its_witness_and_cites_only_the_facts_that_it_needs():
    text = argument(certificate(weyl), 5000)
    assert text.count("be a unit eigenvector") == 1
    assert text.index("Let $u_{1}$") < text.index(r"\|u_{1}\|^{2} = 1")
    assert "The claim follows from (1), (2), (3) and (4)." in text


def test_vectors_are_written_whole_and_a_minimiser_has_no_slope():
    text = argument(certificate(one_step), 5000)
    assert r"Put $u_{1} = x - \frac{1}{L} \, \nabla f(x)$." in text
    assert r"\nabla f(\mathrm{f\,minimiser}) = 0" in text
    assert "_{i = 1}" not in text


def test_with_no_room_a_typed_proof_names_its_means():
    assert argument(certificate(weyl), 100).startswith("It is by the spectral theorem and algebra,")


@pytest.mark.parametrize(
    "lemma", [logarithm, triangle, floors, weyl, one_step], ids=lambda c: c.function.__name__
)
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
