"""The lines of a paper that was read from LaTeX: how they fared, in counts and in messages."""

from collections import Counter
from collections.abc import Iterable

from lemmalab.reporting.evidence import breaking
from lemmalab.reporting.numbers import count
from lemmalab.reporting.reading import Check, Claim

LONGEST_FORMULA = 200
_SEVERITY = {"refuted": "error", "doubted": "warning", "error": "warning"}
_ALWAYS = ("proved", "holds", "refuted", "unread")
_RARELY = ("doubted", "inconclusive", "skipped", "error")


def tallies(claims: Iterable[Claim]) -> list[str]:
    """A sentence on the relations that the statements assert, and one on those of the proofs."""
    lines = [check for claim in claims for check in claim.lines]
    groups = {
        ("relation in a statement", "relations in statements"): [
            c for c in lines if c.of_statement
        ],
        ("step of a proof", "steps of proofs"): [c for c in lines if not c.of_statement],
    }
    told = []
    for nouns, checks in groups.items():
        found = Counter("proved" if c.outcome == "proved" else c.verdict for c in checks)
        keys = [*_ALWAYS, *(key for key in _RARELY if found[key])]
        counts = ", ".join(f"{found[key]} {key}" for key in keys)
        told += [f"{count(len(checks), *nouns)}: {counts}."] * bool(checks)
    return told


def message(check: Check, claim: Claim) -> str:
    """One line in the form that compilers use, which editors and CI turn into a link."""
    subject = claim.name if check.of_statement else f"a step in the proof of {claim.name}"
    formula = " ".join(check.printed.split()).rstrip(".,")
    if len(formula) > LONGEST_FORMULA:
        formula = formula[: LONGEST_FORMULA - 1] + "…"
    if check.verdict in ("refuted", "doubted"):
        told = f"is {check.verdict}: {formula}. {breaking(check)}"
    else:
        verbs = {"error": "could not be checked", "holds": "holds"}
        told = f"{verbs.get(check.verdict, f'is {check.verdict}')}: {check.reason}"
    severity = _SEVERITY.get(check.verdict, "note")
    return " ".join(f"{check.place}: {severity}: {subject} {told}".split())
