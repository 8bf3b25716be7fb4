"""Traces a lemma, offers each statement to the provers, and has the checker accept the result."""

import json
from bisect import bisect
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from lemmalab import tracing
from lemmalab.declaring.claims import Check
from lemmalab.declaring.stated import searched
from lemmalab.evidence.leads import Leads
from lemmalab.kernel import certificates
from lemmalab.proving import scalars
from lemmalab.proving.cases import MAX_CASES, exponents, labels
from lemmalab.proving.effort import Effort
from lemmalab.proving.scalars import ALLOWANCE, MAX_VARIABLES, Unproved
from lemmalab.proving.whole import of_check

MAX_CHARACTERS, MAX_PARTIAL = 100_000, 10_000
"""The longest certificate, and the longest that is kept of one that leaves out a case."""

GLANCE = 0.08
"""The share of the allowance for cases from which no complete proof can come."""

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


def prove(check: Check, *, allowance: float = ALLOWANCE, partial: bool = False) -> Attempt:
    """Try to prove an inequality or an identity. All attempts share `allowance` units of `Effort`.

    partial: go on size by size even where the allowance cannot cover all sizes.
    """
    check, effort = check.as_read, Effort(allowance)
    proof, hinges = of_check(check, effort)
    if proof:
        return Attempt(proof, leads=Leads(has_readings=hinges))
    if check.statement and not searched(check.statement).is_whole:
        return Attempt(None, "no proof for every size was found", effort.was_cut)
    effort.memory.clear()
    kept = effort.left / 4 if (listed := exponents(check)) else 0
    effort.left -= kept
    sized = _attempt(check, listed, effort, partial)
    if listed and not sized.is_complete:
        effort.left += kept
        sized = whole if (whole := _attempt(check, [], effort, partial)).is_complete else sized
    return sized._replace(exhausted=effort.was_cut and not sized.is_complete)


def _sizes(check: Check) -> tuple[int, bool]:
    """Count the choices of sizes, and say whether each of them is within the provers' limits."""
    domain = check.domain
    sizes = [*islice(domain.all_sizes(), MAX_CASES + 1)]
    numbers = len(domain.layout(sizes[-1]).low)
    return len(sizes), len(sizes) == 1 or (len(sizes) <= MAX_CASES and numbers <= MAX_VARIABLES)


def _attempt(check: Check, listed: Sequence[str], effort: Effort, partial: bool) -> Attempt:
    """Sizes get harder, so one that takes much more than its share leaves the others unproved."""
    done: list[Json] = []
    left_out, reason, lengths = None, "", [0]
    seen: list[tracing.Case] = []
    count, is_within = _sizes(check)
    if not (partial or is_within):
        effort.left, count = min(effort.left, GLANCE * ALLOWANCE), 1
    refund = effort.left  # a case that is proved costs nothing, up to this much in all
    try:
        for case in tracing.cases(check, listed=listed):
            left_out = fixed = labels(case.fixed)
            seen.append(case)
            effort.lowest.clear()
            if len(done) == MAX_CASES:
                raise Unproved(f"it has more than {MAX_CASES} cases")
            later = 0 if partial else max(count - len({each.sizes for each in seen}), 0)
            before, kept = effort.left, effort.left * later / (later + 2)
            proofs = [scalars.shared(each, effort, effort.left - kept) for each in case.statements]
            lengths.append(lengths[-1] + len(json.dumps(proofs)))
            if lengths[-1] > MAX_CHARACTERS:
                raise Unproved(f"the proof takes more than {MAX_CHARACTERS:,} characters")
            done.append({"fixed": fixed, "proofs": proofs})
            earned = min(before - effort.left, refund)
            left_out, refund, effort.left = None, refund - earned, effort.left + earned
    except (tracing.Untraceable, Unproved) as error:
        where = ", ".join(f"{name} = {value}" for name, value in (left_out or {}).items())
        reason, left_out = f"{error}{f' at {where}' * bool(where)}", left_out or {}
    leads = _leads(seen, len(done), effort.lowest[:6])
    if left_out is not None and (room := max(bisect(lengths, MAX_PARTIAL) - 1, 1)) < len(done):
        left_out, done = done[room]["fixed"], done[:room]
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
