"""What differs between two runs, and which of the differences are for the worse.

It is worse when a status moves towards `false`, a check that held no longer does, a control is no
longer rejected, or a new claim or check has a fault. So is a slope that leaves its exponent, or a
constant that grows, by more than the intervals allow. A probability, a statement's text and a
bound's formula are never worse by themselves.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from lemmalab.declaring.claims import regressed
from lemmalab.evidence.measures import BigOEvidence, Interval, ProbabilityEvidence, RateEvidence
from lemmalab.evidence.records import CheckRecord, ClaimRecord, Results, Status

_WEIGHT = {"proved": 0, "stands": 1, "unchecked": 2, "undecided": 2, "affected": 3}
_WEIGHT |= {"qualified": 3, "doubted": 4, "false": 5}
_REJECTIONS = ("doubted", "refuted")

CONSTANTS_DIFFER = 1.1
"""Two searches may end at different points, which neither constant's interval allows for."""


@dataclass(frozen=True)
class Change:
    """`subject` is the id of a claim or a check."""

    subject: str
    text: str
    worse: bool = False


def changes(old: Results, new: Results) -> Iterator[Change]:
    """List the differences, claim by claim. What the new run left out is not counted as worse."""
    earlier = {claim.id: claim for claim in old.claims}
    for claim in new.claims:
        before = earlier.pop(claim.id, None)
        if before is None:
            yield Change(claim.id, f"new, {claim.status}", _weight(claim) >= _WEIGHT["affected"])
        else:
            yield from _statement(before, claim)
            yield from _statuses(before, claim, new)
        yield from _checks(before.checks if before else [], claim, new.profile)
        yield from _proofs(before.checks if before else [], claim, _tried_as_hard(old, new))
    yield from (Change(id, f"not in the new run; was {was.status}") for id, was in earlier.items())


def _weight(claim: ClaimRecord) -> int:
    statuses = [claim.status, *(part.status for part in claim.parts)]
    return max(_WEIGHT.get(status, 0) for status in statuses)


def _statement(old: ClaimRecord, new: ClaimRecord) -> Iterator[Change]:
    if (old.statement, old.assumptions) != (new.statement, new.assumptions):
        yield Change(new.id, "its statement or assumptions are worded differently")
    formulas = {bound.name: (bound.replaced_by or bound).formula for bound in old.bounds}
    for bound in new.bounds:
        if formulas.get(bound.name, now := (bound.replaced_by or bound).formula) != now:
            yield Change(new.id, f"bound {bound.name}: {formulas[bound.name]} -> {now}")


def _statuses(old: ClaimRecord, new: ClaimRecord, run: Results) -> Iterator[Change]:
    not_all_run = bool(new.left_out) or any(
        check.verdict == "skipped" or (check.verdict == "inconclusive" and run.profile == "quick")
        for check in new.checks
    )

    def falls(was: int, now: int) -> bool:
        if now == _WEIGHT["stands"]:
            return now > was and _seeks_proofs(run)
        return now > was and not (now == _WEIGHT["undecided"] and not_all_run)

    if old.status != new.status or _weight(old) != _weight(new):
        parts = ", ".join(f"{part.name}: {part.status}" for part in new.parts)
        text = f"{old.status} -> {new.status}" + (f" ({parts})" if new.status == "mixed" else "")
        yield Change(new.id, text, falls(_weight(old), _weight(new)))
    earlier: dict[str, Status] = {part.name: part.status for part in old.parts}
    for part in new.parts:
        if (was := earlier.get(part.name, part.status)) != part.status:
            worse = falls(_WEIGHT[was], _WEIGHT[part.status])
            yield Change(new.id, f"{part.name}: {was} -> {part.status}", worse)


def _checks(old: list[CheckRecord], claim: ClaimRecord, profile: str) -> Iterator[Change]:
    earlier, added = {check.id: check for check in old}, 0
    for check in claim.checks:
        before = earlier.pop(check.id, None)
        fails = regressed(check.verdict, check.expected, profile)
        if before is None and fails:
            yield Change(check.id, f"new, {check.verdict} where {check.expected} is expected", True)
        elif before is None:
            added += 1
        else:
            if before.verdict != check.verdict:
                worse = _verdict_is_worse(before, check, fails)
                yield Change(check.id, f"{before.verdict} -> {check.verdict}", worse)
            yield from _numbers(before, check)
    if old and (added or earlier):
        yield Change(claim.id, f"checks: {added} new, {len(earlier)} not in the new run")


def _seeks_proofs(run: Results) -> bool:
    return "--no-proofs" not in run.command.split()


def _tried_as_hard(old: Results, new: Results) -> bool:
    return _seeks_proofs(new) and new.profile in (old.profile, "full")


def _proofs(old: list[CheckRecord], claim: ClaimRecord, counts: bool) -> Iterator[Change]:
    earlier = {check.id: check.is_proved for check in old if check.verdict == "holds"}
    for check in claim.checks if counts else ():
        if check.verdict == "holds" and earlier.get(check.id, check.is_proved) != check.is_proved:
            text = "now proved" if check.is_proved else "holds, but is no longer proved"
            yield Change(check.id, text, worse=not check.is_proved)


def _verdict_is_worse(old: CheckRecord, new: CheckRecord, fails: bool) -> bool:
    if new.role == "control" or "skipped" in (old.verdict, new.verdict):
        return fails
    if new.verdict == "unread":  # no regression, but a verdict has been lost
        return old.verdict == "holds"
    if (old.verdict, new.verdict) == _REJECTIONS[::-1]:
        return fails and old.expected == "refuted"
    if new.verdict in _REJECTIONS:
        return old.verdict == "holds" or fails
    return new.verdict != "holds" and fails


def _numbers(old: CheckRecord, new: CheckRecord) -> Iterator[Change]:
    counts = new.role != "control"
    match old.measured, new.measured:
        case RateEvidence() as was, RateEvidence() as now if _apart(was.interval, now.interval):
            slower = now.slope < was.slope if now.bound == "lower" else now.slope > was.slope
            if now.bound is None and now.exponent == was.exponent:
                slower = abs(now.slope - now.exponent) > abs(was.slope - was.exponent)
            comparable = was.against == now.against and not _is_within_its_band(was, now)
            text = f"slope in {now.against}: {was.slope:.3f} -> {now.slope:.3f}"
            yield Change(new.id, text, counts and comparable and slower)
        case BigOEvidence() as was, BigOEvidence() as now if old.verdict == new.verdict == "holds":
            low, high = sorted([abs(was.constant), abs(now.constant)])
            if _apart(was.interval, now.interval) and high > CONSTANTS_DIFFER * low:
                text = f"constant: {was.constant:.3g} -> {now.constant:.3g}"
                yield Change(new.id, text, counts and now.constant > was.constant)
        case ProbabilityEvidence() as was, ProbabilityEvidence() as now:
            if _apart(before := _chance(was), after := _chance(now)):
                yield Change(new.id, f"probability: {_shown(before)} -> {_shown(after)}")


def _is_within_its_band(old: RateEvidence, new: RateEvidence) -> bool:
    """Say whether the slope only moved inside what the same claim allows for."""
    bands = {(each.exponent, each.tolerance) for each in (old, new)}
    distance = max(abs(each.slope - each.exponent) for each in (old, new))
    return len(bands) == 1 and distance <= new.tolerance


def _apart(first: Interval, second: Interval) -> bool:
    gap = max(first[0] - second[1], second[0] - first[1])
    return gap > 1e-9  # more than rounding, for intervals of no width


def _chance(evidence: ProbabilityEvidence) -> Interval:
    if evidence.exact is not None:
        return evidence.exact, evidence.exact
    return evidence.interval or (0.0, 1.0)


def _shown(interval: Interval) -> str:
    return " to ".join(dict.fromkeys(f"{end:.3g}" for end in interval))
