"""The status of a claim and of its parts follows from the verdicts."""

import numpy as np
import pytest

import lemmalab
from lemmalab.evidence.records import CheckRecord, ClaimRecord, Proof
from lemmalab.judging.status import with_statuses

WHOLE = Proof(method="", scope="", complete=True, certificate={})
PARTIAL = Proof(method="", scope="", complete=False, certificate={})


def check(verdict, role="printed", **more):
    fields = {"id": "", "kind": "inequality", "expected": "holds", "evidence": {}} | more
    return CheckRecord(verdict=verdict, role=role, **fields)


def claim(*checks, id="a", uses=(), **more):
    return ClaimRecord(id=id, title="", statement="", uses=list(uses), checks=list(checks), **more)


@pytest.mark.parametrize(
    ("checks", "status"),
    [
        ([], "unchecked"),
        ([check("skipped")], "unchecked"),
        ([check("holds", "repair"), check("refuted", "control")], "unchecked"),
        ([check("holds"), check("refuted", "step"), check("holds", "control")], "stands"),
        ([check("holds"), check("skipped")], "stands"),
        ([check("holds"), check("refuted")], "false"),
        ([check("refuted", "reconstructed", finding="false")], "false"),
        ([check("holds", finding="false")], "stands"),
        ([check("holds"), check("skipped", finding="false")], "undecided"),
        ([check("holds"), check("inconclusive")], "undecided"),
        ([check("error")], "undecided"),
        ([check("holds"), check("refuted", finding="missing-assumption")], "qualified"),
        ([check("refuted", finding="typo"), check("refuted")], "false"),
        ([check("holds", finding="vacuous")], "qualified"),
        ([check("holds", finding="misleading", expected="refuted")], "stands"),
        ([check("holds", finding="loose")], "stands"),
        ([check("holds", proof=WHOLE)], "proved"),
        ([check("holds", proof=PARTIAL, covers="whole")], "stands"),
        ([check("holds", proof=WHOLE), check("holds")], "stands"),
        ([check("holds", proof=WHOLE, covers="case")], "stands"),
        ([check("holds", proof=WHOLE, covers="whole"), check("holds")], "proved"),
        ([check("holds"), check("holds", "repair", proof=WHOLE, covers="whole")], "stands"),
        ([check("holds", part="upper", proof=WHOLE), check("holds", part="lower")], "stands"),
        ([check("holds", part="upper"), check("refuted", part="lower")], "mixed"),
    ],
)
def test_the_status(checks, status):
    assert with_statuses([claim(*checks)])[0].status == status


def test_a_claim_does_not_stand_on_a_selection_of_its_checks():
    [judged] = with_statuses([claim(check("holds", part="upper"), left_out=["upper", "lower"])])
    assert [part.status for part in judged.parts] == ["undecided", "unchecked"]


def test_a_false_part_affects_what_rests_on_it_and_nothing_else():
    claims = [
        claim(check("holds", part="upper"), check("refuted", part="lower")),
        claim(check("holds"), id="on upper", uses="a", uses_parts={"a": ["upper"]}),
        claim(check("holds", proof=WHOLE), id="b", uses="a"),
        claim(id="further", uses="b"),
        claim(check("refuted"), id="false too", uses="a"),
    ]
    judged = with_statuses(claims)
    assert [each.status for each in judged] == ["mixed", "stands", "affected", "affected", "false"]
    assert judged[3].affected_by == ["a"]


def test_naming_a_claim_does_not_change_the_budget():
    def lemma(x):
        return float(np.sin(x).sum()), 3

    alone = lemmalab.inequality(x=lemmalab.spaces.vector(3, 0, 1))(lemma)
    named = lemmalab.check(claim=lemmalab.Claim(id="mine/a", title="A", statement=""))(alone)
    runs = [lemmalab.run(each, profile="quick", proofs=False) for each in (alone, named)]
    counts = [each.evidence["instances"] for each in runs]
    assert counts[0] == pytest.approx(counts[1], rel=0.3)
