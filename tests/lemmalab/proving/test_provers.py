"""What is proved, what is not, and what a proof says that it covers."""

import json
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from lemmalab import inequality, run, spaces
from lemmalab.proving import prove

L = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("lemmas.py"))))


def named(lemma):
    return lemma.function.__name__


@pytest.mark.parametrize("lemma", L.TIGHT, ids=named)
def test_a_tight_lemma_is_proved(lemma):
    proof, reason, *_ = prove(lemma)
    assert proof, reason
    assert (proof["scope"], proof["complete"]) == (L.TIGHT[lemma], True)
    assert json.loads(json.dumps(proof)) == proof


@pytest.mark.parametrize("lemma", L.TIGHT, ids=named)
def test_it_is_not_once_nudged_false(lemma):
    proof, reason, *_ = prove(L.nudged(lemma), allowance=600)
    assert proof is None
    assert reason.startswith("no proof was found")


@pytest.mark.parametrize("lemma", L.IDENTITIES, ids=named)
def test_an_identity_is_proved(lemma):
    assert prove(lemma).proof["complete"]


@pytest.mark.parametrize("lemma", L.NOT_TRUE, ids=named)
def test_what_is_false_or_undefined_somewhere_is_not_proved(lemma):
    assert prove(lemma, allowance=600).proof is None


def test_a_lemma_that_fails_in_higher_dimensions_has_a_partial_proof():
    @inequality(x=spaces.vector(spaces.dimension(1, 5), -1, 1))
    def needs_the_box(x):
        return x @ x, 2

    proof, reason, *_ = prove(needs_the_box)
    assert (proof["scope"], proof["complete"]) == ("len(x) <= 2", False)
    assert reason.endswith("at len(x) = 3")


def test_a_small_allowance_says_that_it_ran_out():
    assert prove(L.three_lengths, allowance=20).exhausted


def test_a_run_stores_the_proof_unless_told_not_to():
    assert run(L.square).proof["complete"]
    assert run(L.square, proofs=False).proof is None


def test_sizes_that_can_give_no_complete_proof_get_only_a_glance_unless_asked():
    @inequality(x=spaces.vector(spaces.dimension(1, 60), 0.1, 1))
    def sorted_means(x):
        x = np.sort(x)
        return x[0] * np.exp(x[0]), x[-1] * np.exp(x[-1]) + np.log(x[-1] / x[0]) ** 2

    glance, asked = (
        prove(sorted_means, allowance=700, partial=each).proof for each in (False, True)
    )
    counts = [len(each["certificate"]["cases"]) if each else 0 for each in (glance, asked)]
    assert counts[0] < counts[1]
    assert not asked["complete"]
