"""The proof of Theorem 1 is of the bound in force, and needs each of its hypotheses."""

from dataclasses import replace

import pytest
import sympy

from lemmalab import run
from lemmalab.declaring.bounds import replacing
from lemmalab.proving import prove
from theory.pareto.thm1 import CLAIM
from theory.pareto.thm1_proof import ASSUMPTIONS, as_printed


def attempt(factor):
    with replacing({(CLAIM.id, "distance"): CLAIM.bounds["distance"] * factor}):
        return prove(as_printed, allowance=1000).proof


@pytest.mark.parametrize("factor", [1, 2])
def test_it_is_proved_for_every_size_and_all_objectives(factor):
    proof = attempt(factor)
    assert proof["scope"] == "every dimension, every function of the class"
    assert proof["complete"]


def test_a_smaller_bound_is_not_proved():
    assert attempt(1 - sympy.Rational(1, 10**12)) is None


def test_it_is_refuted_without_the_bound_on_the_gradients():
    requires = dict([next(iter(ASSUMPTIONS.items()))])
    weakened = replace(as_printed, options=replace(as_printed.options, requires=requires))
    assert run(weakened, profile="quick", proofs=False).verdict == "refuted"
