"""The answer to "what should I believe?": counts, findings by weight, and confirmed rates."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from lemmalab.report.numbers import MINUS, number
from lemmalab.report.reading import Check, Claim
from lemmalab.report.vocabulary import FALSE, FINDINGS, PAPERS, STANDINGS, Term


@dataclass(frozen=True)
class Paper:
    """The claims of one paper, or those of the user's own files."""

    key: str
    term: Term
    claims: list[Claim]

    @property
    def standings(self) -> dict[str, list[Claim]]:
        groups = {key: [c for c in self.claims if c.standing == key] for key in STANDINGS}
        return {key: group for key, group in groups.items() if group}

    @property
    def checks(self) -> list[Check]:
        return [check for claim in self.claims for check in claim.checks]

    @property
    def controls(self) -> list[Check]:
        return [check for claim in self.claims for check in claim.controls]


@dataclass(frozen=True)
class Power:
    """A confirmed rate as a power, such as n to the -1/2, with the first check that shows it."""

    base: str
    exponent: str
    note: str
    check: Check


@dataclass(frozen=True)
class Overview:
    papers: list[Paper]
    alerts: list[Check]  # errors and regressions
    false: list[Check]  # findings that make a statement false
    refuted: list[Check]  # refutations that no finding explains
    lesser: dict[str, list[Check]]  # the other findings, by weight
    rates: dict[str, list[Power]]  # by claim
    rate_verdicts: Counter[str]
    sweeps: list[Check]  # by predicted exponent, with the controls last
    unsettled: list[Check]  # skipped or inconclusive


def overview(claims: list[Claim]) -> Overview:
    checks = [check for claim in claims for check in claim.checks + claim.controls]
    terms = {**PAPERS, "own": Term("Your claims", "From your own files")}
    papers = [
        Paper(key, term, [claim for claim in claims if (claim.paper or "own") == key])
        for key, term in terms.items()
    ]
    found = {key: [check for check in checks if check.shown == key] for key in FINDINGS}
    rates = [check for check in checks if check.kind == "rate" and not check.control]
    return Overview(
        papers=[paper for paper in papers if paper.claims],
        alerts=[check for check in checks if check.regressed or check.verdict == "error"],
        false=[check for check in checks if check.shown in FALSE],
        refuted=[check for claim in claims for check in claim.unexplained if not check.regressed],
        lesser={key: group for key, group in found.items() if group and key not in FALSE},
        rates={claim.id: powers for claim in claims if (powers := _powers(claim))},
        rate_verdicts=Counter(check.verdict for check in rates),
        sweeps=sorted(
            (check for check in checks if check.fitted),
            key=lambda check: (check.control, check.evidence["exponent"]),
        ),
        unsettled=[check for check in checks if check.verdict in ("skipped", "inconclusive")],
    )


def _powers(claim: Claim) -> list[Power]:
    """Each distinct rate once. A note says if it is only a bound, or ours and not the paper's."""
    powers: dict[tuple[str, str], Power] = {}
    held = [check for check in claim.checks if check.fitted and check.verdict == "holds"]
    for check in sorted(held, key=lambda check: (bool(_note(check)), check.outcome == "slack")):
        against = check.evidence["against"]
        base = against if against.isalnum() else f"({against})"
        power = Power(base, _fraction(check.evidence["exponent"]), _note(check), check)
        powers.setdefault((power.base, power.exponent), power)
    return list(powers.values())


def _note(check: Check) -> str:
    if check.outcome == "slack":
        return "not tight"
    return {"repair": "repaired", "sharper": "sharper", "step": "in the proof"}.get(check.role, "")


def _fraction(exponent: float) -> str:
    simple = Fraction(exponent).limit_denominator(6)
    return str(simple).replace("-", MINUS) if abs(simple - exponent) < 1e-9 else number(exponent)
