"""The status of a claim and of its parts follows from the verdicts."""

import numpy as np
import pytest

import lemmalab
from lemmalab.evidence.records import CheckRecord, ClaimRecord, Location, Proof
from lemmalab.judging.status import with_statuses

WHOLE = Proof(method="", scope="", complete=True, certificate={})
LINE = Location("paper.tex", 7)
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
        ([check("holds", proof=WHOLE, covers="whole"), check("holds")], "stands"),
        ([check("holds", proof=WHOLE, covers="whole", reading="x"), check("holds")], "proved"),
        ([check("holds"), check("doubted")], "doubted"),
        ([check("doubted", finding="false", expected="doubted")], "doubted"),
        ([check("doubted", finding="literal", expected="doubted")], "qualified"),
        ([check("doubted"), check("refuted")], "false"),
        ([check("holds"), check("doubted", "step")], "stands"),
        ([check("unread", location=LINE)], "unchecked"),
        ([check("unread", location=LINE), check("holds", location=LINE)], "unchecked"),
        ([check("unread", location=LINE), check("refuted", location=LINE)], "false"),
        ([check("unread", location=LINE), check("holds", proof=WHOLE)], "stands"),
        (
            [check("holds", proof=WHOLE), check("refuted", "step"), check("unread", "step")],
            "proved",
        ),
        ([check("holds"), check("holds", "repair", proof=WHOLE, covers="whole")], "stands"),
        ([check("holds", part="upper", proof=WHOLE), check("holds", part="lower")], "stands"),
        ([check("holds", part="upper"), check("refuted", part="lower")], "mixed"),
    ],
)
def test_the_status(checks, status):
    assert with_statuses([claim(*checks)])[0].status == status


@pytest.mark.parametrize(
    ("of_check", "of_claim", "words"),
    [
        ({"argument": "Then use induction."}, {}, "Then use induction."),
        ({"argument": "By symmetry.", "covers": "whole", "reading": "x"}, {}, "By symmetry."),
        ({"assumed": ["It is stationary."], "argument": "Long."}, {}, "It is stationary."),
        ({"covers": "whole"}, {}, "covers all of the statement"),
        ({"role": "reconstructed"}, {}, "the paper prints"),
        ({}, {"assumed": ["The limit exists."]}, "The limit exists."),
    ],
)
def test_a_step_in_words_is_listed_and_is_no_proof(of_check, of_claim, words):
    [judged] = with_statuses([claim(check("holds", proof=WHOLE, **of_check), **of_claim)])
    [step] = judged.assumed
    assert judged.status == "stands"
    assert words in step
    assert with_statuses([judged]) == [judged]


def test_a_whole_proof_leaves_nothing_on_trust():
    by_induction = check("holds", proof=WHOLE, assumed=["Induction."])
    whole = check("holds", proof=WHOLE, covers="whole", reading="x")
    [judged] = with_statuses([claim(by_induction, whole)])
    assert (judged.status, judged.assumed) == ("proved", [])


def test_a_step_on_trust_concerns_only_its_own_part():
    parts = [check("holds", proof=WHOLE, part="1"), check("holds", part="2", assumed=["Clear."])]
    [judged] = with_statuses(with_statuses([claim(*parts)]))
    assert [part.status for part in judged.parts] == ["proved", "stands"]


def test_a_claim_that_says_more_than_was_checked_is_not_proved():
    [judged] = with_statuses([claim(check("holds", proof=WHOLE), unchecked=["The equality."])])
    assert judged.status == "stands"


def test_a_function_that_is_its_own_claim_needs_no_argument():
    own = check("holds", id="a/inequality", proof=WHOLE, argument="Expand the square.")
    assert with_statuses([claim(own)])[0].status == "proved"


def test_a_doubt_affects_nothing():
    judged = with_statuses([claim(check("doubted")), claim(check("holds"), id="b", uses="a")])
    assert [each.status for each in judged] == ["doubted", "stands"]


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


def test_what_one_part_uses_affects_that_part_alone():
    parts = [check("holds", part="bound"), check("holds", part="remark")]
    on_lower = {"uses": "a", "uses_parts": {"a": ["upper", "lower"]}}
    a, b, c, d = with_statuses(
        [
            claim(
                *(check("holds", part=name) for name in ("upper", "match")),
                check("refuted", part="lower"),
                part_uses={"match": ["a#lower"]},
            ),
            claim(*parts, id="b", part_uses={"remark": ["a#lower"]}, **on_lower),
            claim(check("holds"), id="c", uses="b", uses_parts={"b": ["bound"]}),
            claim(check("holds"), id="d", uses="b"),
        ]
    )
    assert [part.status for part in a.parts] == ["stands", "affected", "false"]
    assert [part.status for part in b.parts] == ["stands", "affected"]
    assert (b.affected_by, c.status, d.status) == (["a"], "stands", "affected")


def test_naming_a_claim_does_not_change_the_budget():
    def lemma(x):
        return float(np.sin(x).sum()), 3

    alone = lemmalab.inequality(x=lemmalab.spaces.vector(3, 0, 1))(lemma)
    named = lemmalab.check(claim=lemmalab.Claim(id="mine/a", title="A", statement=""))(alone)
    runs = [lemmalab.run(each, profile="quick", proofs=False) for each in (alone, named)]
    counts = [each.evidence["instances"] for each in runs]
    assert counts[0] == pytest.approx(counts[1], rel=0.3)
