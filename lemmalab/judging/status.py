"""From the verdicts of its checks to the status of a claim, and of each of its parts."""

from collections.abc import Sequence
from dataclasses import replace

from lemmalab.evidence.records import CheckRecord, ClaimRecord, Part, Status

UNNAMED = "statement"
"""The name of the part that checks without one are about, where others have one."""

QUALIFYING = ("missing-assumption", "vacuous", "misleading", "typo", "literal")


def with_statuses(claims: Sequence[ClaimRecord]) -> list[ClaimRecord]:
    """Fill in `status`, `parts` and `affected_by`."""
    alone = {claim.id: _parts(claim) for claim in claims}
    by_id = {claim.id: claim for claim in claims}
    judged = []
    for claim in claims:
        false = _false_premises(claim, by_id, alone)
        parts = {
            name: "affected" if false and status not in ("false", "qualified") else status
            for name, status in alone[claim.id].items()
        }
        named = [Part(name or UNNAMED, status) for name, status in parts.items() if any(parts)]
        status = _together(set(parts.values()))
        judged.append(replace(claim, status=status, parts=named, affected_by=false))
    return judged


def _parts(claim: ClaimRecord) -> dict[str | None, Status]:
    names = [check.part for check in claim.checks if check.of_statement] + claim.left_out
    names += [check.part for check in claim.checks if check.part]
    return {
        name: _status(
            [check for check in claim.checks if check.of_statement and check.part == name],
            all_selected=name not in claim.left_out,
        )
        for name in names or [None]
    }


def _status(checks: list[CheckRecord], all_selected: bool) -> Status:
    checks = [check for check in checks if check.finding != "step"]
    ran = [check for check in checks if check.verdict != "skipped"]
    if any(check.verdict == "refuted" and check.shown not in QUALIFYING for check in ran):
        return "false"
    if not ran:
        return "unchecked"
    # A statement does not stand because the check that would refute it gave no answer.
    silent = [check for check in checks if check.verdict not in ("holds", "refuted")]
    if any(check.finding == "false" for check in silent):
        return "undecided"
    if any(check.shown in QUALIFYING for check in ran):
        return "qualified"
    if not all_selected or any(c.verdict != "skipped" or c.finding in QUALIFYING for c in silent):
        return "undecided"
    proved = [check for check in checks if check.proof and check.proof.complete]
    whole = any(check.covers == "whole" for check in proved)
    every = len(proved) == len(checks) and any(check.covers != "case" for check in proved)
    return "proved" if whole or every else "stands"


def _together(statuses: set[Status]) -> Status:
    if statuses == {"proved", "stands"}:
        return "stands"
    return statuses.pop() if len(statuses) == 1 else "mixed"


def _false_premises(
    claim: ClaimRecord, claims: dict[str, ClaimRecord], alone: dict[str, dict[str | None, Status]]
) -> list[str]:
    """Follow `uses` through the claims of this run, and list those whose used parts are false."""
    false, seen, waiting = [], {claim.id}, [claim]
    while waiting:
        user = waiting.pop(0)
        for id in (id for id in user.uses if id in claims and id != claim.id):
            used = user.uses_parts.get(id)
            if any(s == "false" for name, s in alone[id].items() if not used or name in used):
                false.append(id)
            if id not in seen:
                seen.add(id)
                waiting.append(claims[id])
    return list(dict.fromkeys(false))
