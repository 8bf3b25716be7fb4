"""Which factors of a bound are needed and which can go: a few sentences, and a row for each."""

from collections.abc import Iterator
from dataclasses import dataclass

from lemmalab.evidence.measures import BigOEvidence
from lemmalab.evidence.records import BoundRecord, Neighbour
from lemmalab.reporting.arguments.outline import listed
from lemmalab.reporting.evidence import assignments
from lemmalab.reporting.reading import Check, Claim
from lemmalab.reporting.text import formula

TERMS = (
    "Each factor was dropped, or had its exponent or constant changed, so that the bound claims "
    "more. It is needed if the checks reject every such change, and it can be improved if one "
    "passes and follows from our sharper form."
)
_WORDS = {
    "improvable": "can be improved",
    "survives": "can be changed unnoticed, so the bound is loose or the checks are weak",
    "undecided": "could not be decided",
}


@dataclass(frozen=True)
class Row:
    """One factor, its most telling result, and each change to it with what became of that."""

    factor: str
    result: str
    changes: list[tuple[str, Check | None]]


@dataclass(frozen=True)
class Table:
    """Every text is prose with formulas."""

    bound: BoundRecord
    title: str
    summary: str
    regime: str
    rows: list[Row]


def tables(claim: Claim) -> list[Table]:
    """One for each bound that the run strengthened, or found too false to strengthen."""
    checks = {check.id: check for check in claim.checks}
    found = []
    for bound in (bound for bound in claim.bounds if bound.neighbours or bound.set_aside):
        tried = [checks[id] for id in bound.tried_on if id in checks]
        aside = [checks[id] for id in bound.set_aside if id in checks]
        groups: dict[str, list[Neighbour]] = {}
        for each in bound.neighbours or ():
            groups.setdefault(_factor(each), []).append(each)
        rows = [_row(factor, group, checks) for factor, group in groups.items()]
        summary = " ".join(_summary(bound, rows, aside))
        regime = " ".join(_regime(bound, tried, aside)) if rows else ""
        found.append(Table(bound, _title(bound, tried or aside), summary, regime, rows))
    return found


def outcome(neighbour: Neighbour) -> str:
    """What became of one stronger formula, in plain text."""
    if neighbour.result != "needed":
        return {"undecided": "undecided"}.get(neighbour.result, "passes")
    witness = f" at {assignments(neighbour.witness)}" if neighbour.witness else ""
    return f"{neighbour.verdict or 'refuted'}{witness}"


def _factor(neighbour: Neighbour) -> str:
    if neighbour.change in ("drop the cap", "drop the floor"):
        return f"{neighbour.change.removeprefix('drop ')} at {formula(neighbour.factor)}"
    if neighbour.change.startswith("multiply the constant"):
        return f"the constant {formula(neighbour.factor)}"
    return "the term " * (neighbour.change == "drop the term") + formula(neighbour.factor)


def _row(factor: str, group: list[Neighbour], checks: dict[str, Check]) -> Row:
    changes = []
    for each in group:
        check = checks.get(each.check or "")
        if each.result != "needed":
            told = f"{outcome(each)}, as {formula(each.latex)}"
        elif check and isinstance(check.measured, BigOEvidence):  # no one point shows that
            told = f"{each.verdict or 'refuted'}, as the ratio of the sides grows"
        else:
            told = outcome(each)
        changes.append((f"{each.change}: {told}", check))
    results = {each.result for each in group}
    return Row(factor, next((key for key in _WORDS if key in results), "needed"), changes)


def _title(bound: BoundRecord, checks: list[Check]) -> str:
    parts = {check.part or "" for check in checks}
    part = parts.pop() if len(parts) == 1 else ""
    ours = bool(checks) and all(check.role == "sharper" for check in checks)
    name = part if "bound" in part else "bound" + f" ({part})" * bool(part)
    return f"Our sharper {name}" if ours else f"The {name}"


def _summary(bound: BoundRecord, rows: list[Row], aside: list[Check]) -> Iterator[str]:
    if not rows:
        yield f"{formula(bound.latex)} fails {listed([f'`{check.name}`' for check in aside])}."
        yield "So does its repair." if bound.repaired else "No stronger form was tried."
        return
    opening = f"In {formula(bound.latex)},"
    if bound.repaired:
        opening = f"The printed form fails. In its repair {formula(bound.repaired.latex)},"
    groups = {words: [r.factor for r in rows if r.result == key] for key, words in _WORDS.items()}
    needed = [row.factor for row in rows if row.result == "needed"]
    if len(needed) == len(rows):
        yield f"{opening} every factor is needed."
    else:
        needed = [factor for factor in needed if not factor.startswith("the term")]
        groups[f"{'is' if len(needed) == 1 else 'are'} needed"] = needed
        clauses = [f"{_named(factors)} {words}" for words, factors in groups.items() if factors]
        yield f"{opening} {'; '.join(clauses)}."
    if bound.sharper and bound.sharper_holds:
        yield f"The sharper form {formula(bound.sharper.latex)} passes the same checks."


def _regime(bound: BoundRecord, tried: list[Check], aside: list[Check]) -> Iterator[str]:
    if bound.regime:
        yield f"Regime: {bound.regime}"
    if tried:
        yield f"This covers the ranges of {listed([f'`{check.name}`' for check in tried])}."
    for check in aside:
        yield f"It leaves out the counterexample of `{check.name}`, and needs that repair."


def _named(factors: list[str]) -> str:
    """A formula that followed another at once would read as one more in a list."""
    noun = f"the factor{'s' * (len(factors) > 1)} " * factors[0].startswith("$")
    return noun + listed(factors)
