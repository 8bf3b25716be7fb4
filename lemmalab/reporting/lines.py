"""The lines of a paper that was read from LaTeX: how they fared, in counts and in messages."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from lemmalab.reporting.evidence import EVERY_DIGIT, assignments, counterexample, facts, saying
from lemmalab.reporting.numbers import count
from lemmalab.reporting.reading import Check, Claim
from lemmalab.reporting.symbols import in_dollars, in_unicode, tidy, typeset
from lemmalab.reporting.text import formula

MOST_HINTS, _LEAD = 5, "% lemmalab: "
LONGEST_FORMULA = 200
_SEVERITY = {"refuted": "error", "doubted": "warning", "error": "warning"}
_NOUNS = {
    True: ("relation in a statement", "relations in statements"),
    False: ("step of a proof", "steps of proofs"),
}
_ALWAYS = ("proved", "holds", "refuted", "unread")
_RARELY = ("doubted", "inconclusive", "skipped", "error")


def tallies(claims: Iterable[Claim]) -> list[str]:
    """A sentence on the relations that the statements assert, and one on those of the proofs."""
    lines = [check for claim in claims for check in claim.lines]
    told = []
    for of_statement, nouns in _NOUNS.items():
        checks = [check for check in lines if check.of_statement == of_statement]
        found = Counter("proved" if c.outcome == "proved" else c.verdict for c in checks)
        keys = [*_ALWAYS, *(key for key in _RARELY if found[key])]
        counts = ", ".join(f"{found[key]} {key}" for key in keys)
        told += [f"{count(len(checks), *nouns)}: {counts}."] * bool(checks)
    return told


def message(check: Check, claim: Claim) -> str:
    """One line in the form that compilers use, which editors and CI turn into a link."""
    subject = claim.name if check.of_statement else f"a step in the proof of {claim.name}"
    subject = "a calculation" if claim.is_running_text else subject
    subject += f", at ({check.equation})," * bool(check.equation)
    printed = tidy(check.printed).rstrip(".,")
    if len(printed) > LONGEST_FORMULA:
        printed = printed[: LONGEST_FORMULA - 1] + "…"
    if check.verdict in ("refuted", "doubted"):
        told = f"is {check.verdict}: {printed}. {in_unicode(breach(check, in_formulas=False))}"
    else:
        verbs = {"error": "could not be checked", "holds": "holds"}
        told = f"{verbs.get(check.verdict, f'is {check.verdict}')}: {check.reason}"
    severity = _SEVERITY.get(check.verdict, "note")
    return " ".join(f"{check.place}: {severity}: {subject} {told}".split())


def breach(check: Check, *, in_formulas: bool = True) -> str:
    """The numbers that break a line, and the edit that would mend it; or else its reason."""
    if not (found := counterexample(check)):
        return check.reason
    at = _typeset(found.inputs) if in_formulas else assignments(found.inputs, EVERY_DIGIT)
    return f"{f'At {at} it' if at else 'It'} says {saying(check, found)}. {mending(check)}".strip()


def mending(check: Check) -> str:
    """The one small edit after which a line that fails would hold, or why it looks misprinted."""
    return "".join(re.findall(r"It (?:would hold if|may be misprinted,) .*", check.reason))


def suspects(claims: Iterable[Claim]) -> list[Check]:
    """The unread lines that look misprinted, although words that were not read may excuse them."""
    return [c for claim in claims for c in claim.lines if c.verdict == "unread" and mending(c)]


def _typeset(inputs: dict[str, Any]) -> str:
    """A name may be words, as in "law of X", and so may a value, such as a function."""
    return "; ".join(
        formula(f"{name} = {typeset(value)}")
        if typeset(value) and not re.search(r"(?<![\\a-z])[a-z]{2}", name)
        else in_dollars(assignments({name: value}, EVERY_DIGIT))
        for name, value in inputs.items()
    )


def line_facts(check: Check) -> list[tuple[str, str]]:
    return [(heading, in_dollars(text)) for heading, text in facts(check)]


def halves(check: Check) -> tuple[str, str]:
    """A reading as its relation, and then its domains and hypotheses."""
    relation, *rest = re.split(r"\\quad (?=\\text\{(?:for all|with))", check.reading, maxsplit=1)
    return (check.reading, "") if "\\qquad" in check.reading else (relation, "".join(rest))


def consequence(claim: Claim, finding: Check) -> str:
    """What a finding means for the result that it stands in."""
    if finding.of_statement or claim.is_running_text:
        return "It is the statement itself that fails." * (claim.standing == "false")
    return {
        "proved": "The statement is true all the same: we proved it.",
        "stands": "We found no counterexample to the statement itself.",
        "false": "The statement is refuted as well.",
    }.get(claim.standing, "That does not make the statement false.")


class Wanted(NamedTuple):
    """A hint, and the unread lines that it would help."""

    comment: str
    checks: list[Check]

    @property
    def claims(self) -> list[str]:
        return list(dict.fromkeys(check.claim for check in self.checks))

    @property
    def line(self) -> str:
        """As a file of hints has it."""
        labels = ", ".join(id.partition("/")[2] for id in self.claims)
        return f"{labels}: {self.comment.removeprefix(_LEAD)}"


def wanted(claims: Iterable[Claim], most: int | None = MOST_HINTS) -> list[Wanted]:
    """The hints that would help most lines, each of them once. A line may need several clauses."""
    helped: dict[str, list[Check]] = {}
    for claim in (each for each in claims if not each.is_running_text):
        needs = [
            (check, check.comment.removeprefix(_LEAD).split("; "))
            for check in claim.lines
            if check.verdict == "unread" and check.comment
        ]
        while needs:
            served = [(own, [c for c, other in needs if {*other} <= {*own}]) for _, own in needs]
            best, checks = max(served, key=lambda each: (len(each[1]), -len(each[0])))
            helped.setdefault(_LEAD + "; ".join(best), []).extend(checks)
            needs = [(check, own) for check, own in needs if not {*own} <= {*best}]
    return sorted(map(Wanted._make, helped.items()), key=lambda each: -len(each.checks))[:most]
