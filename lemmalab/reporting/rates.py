"""Measured rates in words, such as "error falls like n^-0.50, as stated"."""

import re
from dataclasses import dataclass

from lemmalab.evidence.measures import RateEvidence
from lemmalab.reporting.numbers import MINUS, number, slope
from lemmalab.reporting.reading import Check, Claim


@dataclass(frozen=True)
class Power:
    """`verb` is empty where it is that of the power before, and `exponent` where it is flat."""

    verb: str
    base: str
    exponent: str
    check: Check


@dataclass(frozen=True)
class Sentence:
    quantity: str
    powers: list[Power]
    ending: str

    def __str__(self) -> str:
        powers = (f"{p.verb} {p.base}{'^' * bool(p.exponent)}{p.exponent}" for p in self.powers)
        return f"{self.quantity} {', '.join(map(str.strip, powers))}, {self.ending}"


def sentences(claim: Claim) -> list[Sentence]:
    """The statement's own rates that hold, each variable once for each quantity."""
    groups: dict[tuple[str, str], dict[str, tuple[RateEvidence, Check]]] = {}
    for check in claim.checks:
        if (rate := check.fit) and check.of_statement and check.verdict == "holds":
            quantity = re.sub(", (.+)", r" (\1)", rate.quantity)
            group = groups.setdefault((quantity, _ending(check, rate)), {})
            group.setdefault(rate.against, (rate, check))
    told = []
    for (quantity, ending), group in groups.items():
        powers, last = [], ""
        for rate, check in sorted(group.values(), key=lambda pair: _verb(pair[0])):
            verb = _verb(rate)
            exponent = f"{rate.slope:z.2f}".replace("-", MINUS) * verb.endswith("like")
            bare = re.fullmatch(r"\w+", rate.against) or not exponent
            base = rate.against if bare else f"({rate.against})"
            powers.append(Power(verb * (verb != last), base, exponent, check))
            last = verb
        told.append(Sentence(quantity, powers, ending))
    return told


def _verb(rate: RateEvidence) -> str:
    if rate.exponent == 0 and rate.warning:
        return "fits like"
    if rate.exponent == 0 and all(abs(end) <= rate.tolerance for end in rate.interval):
        return "stays flat in"
    return "falls like" if rate.slope < 0 else "grows like"


def _ending(check: Check, rate: RateEvidence) -> str:
    if rate.warning:
        return "on a grid that ends too soon" if rate.widened else "with a warning"
    if check.varied:
        return "in the variant"
    source = "stated" if check.role == "printed" else "reconstructed"
    return f"within the {source} bound" if rate.bound and not rate.tight else f"as {source}"


def claimed(rate: RateEvidence) -> str:
    """The predicted exponent, with its sign if it is only a bound."""
    return {"upper": "≤ ", "lower": "≥ ", None: ""}[rate.bound] + number(rate.exponent)


def measured(rate: RateEvidence) -> str:
    """The slope, with its interval if it was sampled."""
    low, high = rate.interval
    return slope(rate.slope) + f" ({slope(low)} to {slope(high)})" * (rate.repetitions > 1)
