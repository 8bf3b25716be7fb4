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
from lemmalab.proving.cases import MAX_CASES, divided, exponents, labels
from lemmalab.proving.effort import Effort
from lemmalab.proving.scalars import ALLOWANCE, Unproved
from lemmalab.proving.whole import of_statement

MAX_CHARACTERS = 100_000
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
    if check.statement:
        if proof := of_statement(check.statement, check.id, effort := Effort(allowance / 3)):
            return Attempt(proof)
        if not searched(check.statement).is_whole:
            return Attempt(None, "no proof for every size was found", effort.was_cut)
        allowance /= 4
    work = int(boxes.WORK * allowance / ALLOWANCE)
    effort, intervals = Effort(allowance / 2), boxes.Budget(work)
    general = _attempt(check, True, [], effort, intervals)
    if general.is_complete:
        return general
    effort.left = max(effort.left, 0) + allowance / 2
    sized = _attempt(check, False, listed := exponents(check), effort, intervals)
    if sized.is_complete:
        return sized
    if listed and (whole := _attempt(check, False, [], effort, boxes.Budget(work))).is_complete:
        return whole
    is_spent = effort.was_cut or intervals.left < work * 0.9
    return (general if general.proof else sized)._replace(exhausted=is_spent, leads=sized.leads)


def _attempt(
    check: Check, gram: bool, listed: Sequence[str], effort: Effort, intervals: boxes.Budget
) -> Attempt:
    done: list[Json] = []
    left_out, reason, room = None, "", MAX_CHARACTERS
    seen: list[tracing.Case] = []
    try:
        for case in divided(check, gram, listed):
            left_out = fixed = labels(case)
            seen.append(case)
            effort.lowest.clear()
            intervals.unclosed.clear()
            if len(done) == MAX_CASES:
                raise Unproved(f"it has more than {MAX_CASES} cases")
            proofs = [scalars.proof(statement, effort, intervals) for statement in case.statements]
            if (room := room - len(json.dumps(proofs))) < 0:
                raise Unproved(f"the proof takes more than {MAX_CHARACTERS:,} characters")
            done.append({"fixed": fixed, "proofs": proofs})
            left_out = None
    except (tracing.Untraceable, Unproved) as error:
        where = ", ".join(f"{name} = {value}" for name, value in (left_out or {}).items())
        reason, left_out = f"{error}{f' at {where}' * bool(where)}", left_out or {}
    leads = _leads(seen, len(done), [*intervals.unclosed[-3:], *effort.lowest[:3]])
    if not any(case["proofs"] for case in done):
        return Attempt(None, reason or "no instance meets its preconditions", leads=leads)
    certificate: Json = {"format": certificates.FORMAT, "check": check.id, "gram": gram}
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
