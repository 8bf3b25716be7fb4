"""What makes one instance of a typed statement dear is paid for from its budget."""

import math

import pytest

from lemmalab import from_latex, run
from lemmalab.evaluating.integrals import Work
from lemmalab.searching import trials


def outcome(text):
    return run(from_latex(text, name="lemma", effort=0.25), profile="quick", proofs=False)


def with_work(text):
    before = Work.done
    return outcome(text), Work.done - before


@pytest.mark.parametrize(("sign", "verdict"), [(r"\le", "holds"), (r"\ge", "refuted")])
def test_dear_integrals_are_fewer_whether_or_not_they_are_remembered(sign, verdict, monkeypatch):
    text = rf"Let $c > 0$. Then $\int_0^\infty e^{{-c s - s^2}} \cos^2 s \, ds {sign} 1/c$."
    first, (second, work) = outcome(text), with_work(text)
    assert first.verdict == verdict
    assert first.evidence == second.evidence
    monkeypatch.setattr(trials, "STEPS_PER_EVALUATION", math.inf)
    assert work < with_work(text)[1]


@pytest.mark.parametrize(("last", "verdict"), [("B", "holds"), (r"B^\top", "refuted")])
def test_an_identity_with_much_rounding_is_not_climbed_for_long(last, verdict):
    found = outcome(
        r"Let $B \in \mathbb{R}^{m \times m}$ and $c \in \mathbb{R}$."
        rf" Then $B (B^\top B + c I)^{{-1}} = (B B^\top + c I)^{{-1}} {last}$."
    )
    assert found.verdict == verdict
    assert found.evidence["instances"] < 300 or verdict == "refuted"
