"""From the verdicts of its checks to the status of a claim, and of each of its parts."""

from collections.abc import Sequence
from dataclasses import replace

from lemmalab.evidence.records import CheckRecord, ClaimRecord, Part, Status

UNNAMED = "statement"
"""The name of the part that checks without one are about, where others have one."""

QUALIFYING = ("missing-assumption", "vacuous", "misleading", "typo", "literal")
Piece = tuple[str, str | None]
"""A claim's id, and the name of one of its parts."""

_OWN_FAULT = ("false", "doubted", "qualified")


def with_statuses(claims: Sequence[ClaimRecord]) -> list[ClaimRecord]:
    """Fill in `status`, `parts`, `affected_by`, and what the checks add to `assumed`."""
    alone = {claim.id: _parts(claim) for claim in claims}
    behind = false_premises(claims)
    judged = []
    for claim in claims:
        premises = [id for name in alone[claim.id] for id, _ in behind[claim.id, name]]
        false = list(dict.fromkeys(premises))
        parts = {
            name: "affected" if behind[claim.id, name] and status not in _OWN_FAULT else status
            for name, status in alone[claim.id].items()
        }
        named = [Part(name or UNNAMED, status) for name, status in parts.items() if any(parts)]
        status = _together(set(parts.values()))
        if status == "proved" and claim.unchecked:
            status = "stands"
        unproved = [c for c in _of_statement(claim) if alone[claim.id][c.part] != "proved"]
        assumed = _declared(claim) + [step for c in unproved for step in _on_trust(c, claim)]
        assumed = list(dict.fromkeys(assumed))
        judged.append(
            replace(claim, status=status, parts=named, affected_by=false, assumed=assumed)
        )
    return judged


def _of_statement(claim: ClaimRecord) -> list[CheckRecord]:
    return [check for check in claim.checks if check.of_statement and check.finding != "step"]


def _on_trust(check: CheckRecord, claim: ClaimRecord) -> list[str]:
    """The steps in words that lie between what the checker saw and the printed statement."""
    if check.assumed or not check.is_proved:
        return check.assumed
    name = f"`{check.id.removeprefix(claim.id + '/')}`"
    is_the_claim = check.id == f"{claim.id}/{check.kind}" and not check.covers
    if check.argument and not is_the_claim:
        return [check.argument]
    if check.role == "reconstructed" and check.covers != "case":
        return [f"The formula of {name} is the one that the paper prints."]
    # A typed statement is shown as it was checked. Of a function we have only its author's word.
    if check.covers == "whole" and not check.reading:
        return [f"The check {name} covers all of the {check.part or UNNAMED}."]
    return []


def _declared(claim: ClaimRecord) -> list[str]:
    """What the claim itself assumes, apart from what an earlier judgement added."""
    added = {step for check in _of_statement(claim) for step in _on_trust(check, claim)}
    return [step for step in claim.assumed if step not in added]


def _parts(claim: ClaimRecord) -> dict[str | None, Status]:
    names = [check.part for check in claim.checks if check.of_statement] + claim.left_out
    names += [check.part for check in claim.checks if check.part]
    parts: dict[str | None, Status] = {}
    for name in dict.fromkeys(names or [None]):
        checks = [check for check in _of_statement(claim) if check.part == name]
        status = _status(checks, all_selected=name not in claim.left_out)
        parts[name] = "proved" if status == "stands" and _proved(checks, claim) else status
    return parts


def _status(checks: list[CheckRecord], all_selected: bool) -> Status:
    ran = [check for check in checks if check.verdict not in ("skipped", "unread")]
    against = {check.verdict for check in ran if check.shown not in QUALIFYING}
    if "refuted" in against:
        return "false"
    if "doubted" in against:
        return "doubted"
    # What was read of a statement does not speak for the rest. A check written in Python may.
    unread = any(check.verdict == "unread" for check in checks)
    if not ran or (unread and all(check.location for check in ran)):
        return "unchecked"
    # A statement does not stand because the check that would refute it gave no answer.
    silent = [check for check in checks if check.verdict in ("inconclusive", "skipped", "error")]
    if any(check.finding == "false" for check in silent):
        return "undecided"
    if any(check.shown in QUALIFYING for check in ran):
        return "qualified"
    if not all_selected or any(c.verdict != "skipped" or c.finding in QUALIFYING for c in silent):
        return "undecided"
    return "stands"


def _proved(checks: list[CheckRecord], claim: ClaimRecord) -> bool:
    """Whether the checker has covered all of a part as it is printed, with no step in words."""
    sound = [check for check in checks if check.is_proved and not _on_trust(check, claim)]
    whole = any(check.covers == "whole" for check in sound)
    every = len(sound) == len(checks) and any(check.covers != "case" for check in sound)
    return (whole or every) and not _declared(claim)


def _together(statuses: set[Status]) -> Status:
    if statuses == {"proved", "stands"}:
        return "stands"
    return statuses.pop() if len(statuses) == 1 else "mixed"


def false_premises(claims: Sequence[ClaimRecord]) -> dict[Piece, list[Piece]]:
    """For each part of each claim, the false parts that its proof uses, directly or not."""
    alone = {claim.id: _parts(claim) for claim in claims}
    by_id = {claim.id: claim for claim in claims}
    pieces = [(id, name) for id, parts in alone.items() for name in parts]
    return {piece: _false_behind(piece, by_id, alone) for piece in pieces}


def uses_of(claim: ClaimRecord, part: str | None) -> list[Piece]:
    """What the proof of one part uses. A use that names no part is of the whole claim."""
    split = {
        name: [(id, used or None) for id, _, used in (use.partition("#") for use in uses)]
        for name, uses in claim.part_uses.items()
    }
    private = {use for uses in split.values() for use in uses}
    every = [(id, used or None) for id in claim.uses for used in claim.uses_parts.get(id) or [""]]
    shared = [use for use in every if use not in private and use[0] != claim.id]
    return shared + split.get(part or UNNAMED, [])


def _false_behind(
    start: Piece, claims: dict[str, ClaimRecord], alone: dict[str, dict[str | None, Status]]
) -> list[Piece]:
    """Follow the uses through the claims of this run, and list the false parts that are met."""
    met = [start]
    for user, part in met:
        for id, used in uses_of(claims[user], part):
            names = [used] if used and id in claims else list(alone.get(id, ()))
            met += [(id, name) for name in names if (id, name) not in met]
    return [(id, name) for id, name in met[1:] if alone[id].get(name) == "false"]
