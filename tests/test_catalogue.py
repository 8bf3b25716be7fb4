"""The rules that the catalogue must keep. `lemmalab verify` tests its verdicts."""

from pathlib import Path

import pytest

from lemmalab.running.selection import select

ROOT = Path(__file__).parent.parent
CATALOGUE = select()
CHECKS = [entry.check for entry in CATALOGUE.entries]
CLAIMS = {check.claim.id: check.claim for check in CHECKS}

PARETO = (
    "prop1 prop2 prop3 prop4 prop5 thm1 thm2 cor1 cor2 claimD1 lemmaB1 lemmaD1 lemmaD2 appendixA "
    "eq11 eq13 fig3b fig3c fig4"
)
MULTITASK = (
    "kkt lemma3.1 thm3.1 lemma4.1 thm4.1 cor4.1 thm4.2 thm5.1 thm5.2 lemmaA1 lemmaA2 "
    "remark-dimension remark-lasso remark-design"
)


def test_the_published_ids_exist():
    assert {f"pareto/{name}" for name in PARETO.split()} <= set(CLAIMS)
    assert {f"multitask/{name}" for name in MULTITASK.split()} <= set(CLAIMS)
    assert len({check.id for check in CHECKS}) == len(CHECKS)


@pytest.mark.parametrize("id", CLAIMS)
def test_a_claim_has_a_control_and_rests_on_known_claims(id):
    roles = {check.options.role for check in CHECKS if check.claim.id == id}
    assert "control" in roles
    assert roles & {"printed", "reconstructed"}
    assert {use.partition("#")[0] for use in CLAIMS[id].uses} <= set(CLAIMS) - {id}


def test_a_claim_is_written_in_theory():
    sources = {listed.source for listed in CATALOGUE.claims.values()}
    assert all(source.startswith("theory/") and (ROOT / source).is_file() for source in sources)


def test_checks_explain_themselves():
    assert [check.id for check in CHECKS if not check.description] == []
    findings = [check for check in CHECKS if check.options.finding]
    assert [c.id for c in findings if not (c.options.summary and c.options.repair)] == []


def test_a_false_statement_has_a_repair_that_holds():
    false = {c.claim.id for c in CHECKS if c.options.finding in ("false", "missing-assumption")}
    repaired = {c.claim.id for c in CHECKS if (c.options.role, c.expected) == ("repair", "holds")}
    assert false
    assert false <= repaired
