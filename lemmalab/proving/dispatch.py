"""Traces a lemma, offers each statement to the provers, and has the checker accept the result."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from lemmalab import tracing
from lemmalab.declaring.claims import Check
from lemmalab.declaring.stated import searched
from lemmalab.evidence.leads import Leads
from lemmalab.kernel import certificates
from lemmalab.proving import boxes, scalars
from lemmalab.proving.cases import MAX_CASES, exponents, labels
from lemmalab.proving.effort import Effort
from lemmalab.proving.scalars import ALLOWANCE, Unproved
from lemmalab.proving.whole import of_check

MAX_CHARACTERS = 100_000
FIRST_CASE = 0.42
"""The share of the allowance, about a second's worth, that a lemma gets until a case is proved."""

Json = dict[str, Any]


class Attempt(NamedTuple):
    """proof: what the checker accepted, if anything. reason: why there is none, or no more.

    exhausted: the allowance ran out somewhere, so a larger one might get further.
    leads: where it failed, which is where a counterexample is likeliest.
    """

    proof: Json | None
    reason: str = ""
    exhausted: bool = False
    leads: Leads = Leads()

    @property
    def is_complete(self) -> bool:
        return bool(self.proof and self.proof["complete"])


def prove(check: Check, *, allowance: float = ALLOWANCE) -> Attempt:
    """Try to prove an inequality or an identity, within `allowance` units of `Effort`."""
    check = check.as_read
    general = Effort(allowance / 3)
    proof, hinges = of_check(check, general)
    if proof:
        return Attempt(proof, leads=Leads(has_readings=hinges))
    if check.statement and not searched(check.statement).is_whole:
        return Attempt(None, "no proof for every size was found", general.was_cut)
    spent = max(allowance / 3 - general.left, 0)
    # A statement in numbers alone has had its turn, and goes on for the sake of the leads.
    allowance = allowance / 4 if check.statement else allowance - min(spent, allowance / 3)
    work = int(boxes.WORK * allowance / ALLOWANCE)
    effort, intervals = Effort(FIRST_CASE * allowance), boxes.Budget(work)
    sized = _attempt(check, listed := exponents(check), effort, intervals)
    if sized.is_complete:
        return sized
    if listed and (whole := _attempt(check, [], effort, boxes.Budget(work // 4))).is_complete:
        return whole
    is_spent = general.was_cut or effort.was_cut or intervals.left < work * 0.9
    return sized._replace(exhausted=is_spent)


def _attempt(
    check: Check, listed: Sequence[str], effort: Effort, intervals: boxes.Budget
) -> Attempt:
    done: list[Json] = []
    left_out, reason, room = None, "", MAX_CHARACTERS
    seen: list[tracing.Case] = []
    reserve = 1.4 * effort.left  # for the cases after one that is proved
    try:
        for case in tracing.cases(check, listed=listed):
            left_out = fixed = labels(case.fixed)
            before = effort.left
            seen.append(case)
            effort.lowest.clear()
            intervals.unclosed.clear()
            if len(done) == MAX_CASES:
                raise Unproved(f"it has more than {MAX_CASES} cases")
            proofs = [scalars.proof(statement, effort, intervals) for statement in case.statements]
            if (room := room - len(json.dumps(proofs))) < 0:
                raise Unproved(f"the proof takes more than {MAX_CHARACTERS:,} characters")
            done.append({"fixed": fixed, "proofs": proofs})
            earned = min(3 * (before - effort.left) + reserve / 4, reserve)
            left_out, reserve, effort.left = None, reserve - earned, effort.left + earned
    except (tracing.Untraceable, Unproved) as error:
        where = ", ".join(f"{name} = {value}" for name, value in (left_out or {}).items())
        reason, left_out = f"{error}{f' at {where}' * bool(where)}", left_out or {}
    leads = _leads(seen, len(done), [*intervals.unclosed[-3:], *effort.lowest[:3]])
    if not any(case["proofs"] for case in done):
        return Attempt(None, reason or "no instance meets its preconditions", leads=leads)
    certificate: Json = {"format": certificates.FORMAT, "check": check.id, "gram": False}
    certificate |= {"listed": list(listed), "cases": done, "first_left_out": left_out}
    readings = {repr(value): text for case in seen for value, text in case.readings.items()}
    certificate |= {"readings": readings} if readings else {}
    certificate["seal"] = certificates.seal(certificate)
    try:
        proof = certificates.accepted(certificate, check.id, check.method.kind)
    except ValueError as error:
        return Attempt(None, f"the checker refused the proof that was found: {error}")
    return Attempt(proof, reason, leads=leads)


def _leads(seen: Sequence[tracing.Case], done: int, points: list[dict[int, float]]) -> Leads:
    """The last sizes seen count as open, since more cases may have had them."""
    covered = frozenset(case.sizes for case in seen if case.sizes != seen[-1].sizes)
    has_readings = any(case.hinges for case in seen[:done])
    if done == len(seen) or not (last := seen[-1]).statements:
        return Leads(covered, has_readings)
    names = [variable.name for variable in last.statements[0].variables]
    places = [{names[k]: x for k, x in point.items() if k < len(names)} for point in points]
    return Leads(covered, has_readings, last.sizes, last.fixed, tuple(places))
