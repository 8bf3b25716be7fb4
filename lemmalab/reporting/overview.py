"""The answer to "what can I believe?": for each paper, its main results and its defects."""

import re
from dataclasses import dataclass

from lemmalab.evidence.measures import SearchEvidence
from lemmalab.evidence.records import PaperRecord, Results
from lemmalab.judging.status import UNNAMED
from lemmalab.reporting.numbers import count
from lemmalab.reporting.reading import Check, Claim, by_weight, read
from lemmalab.reporting.vocabulary import FINDINGS, GRAVE, LABELS, QUALIFIED, ROLES

FEATURED = 8
UNSETTLED = ("skipped", "inconclusive", "unread")
UNCONFIRMED = "The findings are ours, and the authors have not confirmed them."
HINTS = (
    "A hint vouches that nothing else constrains its symbols. Add to each what the paper assumes, "
    "and paste it inside the statements that are named."
)
INTERRUPTED = (
    "This run was interrupted. The checks that had not finished are marked as skipped, "
    "and a status rests only on those that had."
)
WHAT_IF = (
    "A what-if run: --bound replaced a formula. The verdicts on that claim are about the variant, "
    "and say nothing about the paper as printed."
)


@dataclass(frozen=True)
class Paper:
    """The claims of one paper, or those that belong to none. `key` is fit for a file's name."""

    key: str
    about: PaperRecord
    claims: list[Claim]

    @property
    def stating(self) -> list[Claim]:
        return [claim for claim in self.claims if not claim.is_setting] or self.claims

    @property
    def featured(self) -> list[Claim]:
        """The main results. If none is marked, then all of a few claims, or else the theorems."""
        if len(self.stating) <= FEATURED:
            return sorted(self.stating, key=lambda claim: not claim.main)
        theorems = [claim for claim in self.claims if re.match("Theorem|Corollary", claim.title)]
        return [claim for claim in self.claims if claim.main] or theorems[:FEATURED]

    @property
    def roomy(self) -> bool:
        """Whether the first screen has room for a second rate, and to say what is false."""
        return len(self.featured) + 2 * len(self.defects.get("false", ())) <= FEATURED

    @property
    def others(self) -> dict[str, list[Claim]]:
        """The remaining claims, by status."""
        featured = {claim.id for claim in self.featured}
        rest = [claim for claim in self.stating if claim.id not in featured]
        groups = {key: [claim for claim in rest if claim.standing == key] for key in LABELS}
        return {key: group for key, group in groups.items() if group}

    @property
    def findings(self) -> list[Check]:
        return by_weight([check for claim in self.claims for check in claim.checks])

    @property
    def defects(self) -> dict[str, list[tuple[str, Check]]]:
        """By weight, the name of each claim or part that has the defect, and its first finding."""
        claims = {claim.id: claim for claim in self.claims}
        groups: dict[str, dict[str, Check]] = {}
        for check in self.findings:
            part = f" ({check.part})" if check.part and check.defect in GRAVE else ""
            part = f" (line {check.location.line})" if check.location else part
            name = claims[check.claim].name + part
            groups.setdefault(str(check.defect), {}).setdefault(name, check)
        return {key: list(group.items()) for key, group in groups.items()}


@dataclass(frozen=True)
class Overview:
    run: Results
    claims: dict[str, Claim]
    checks: dict[str, Check]
    papers: list[Paper]

    @property
    def from_source(self) -> bool:
        """Whether all of it was read from LaTeX."""
        return all(each.location and each.lines == each.checks for each in self.claims.values())

    @property
    def alerts(self) -> list[Check]:
        """Errors and regressions. That a variant or a line of a paper fails is an answer."""
        return [
            check
            for check in self.checks.values()
            if check.verdict == "error"
            or (check.regressed and not (check.varied or check.location))
        ]

    @property
    def replaced(self) -> list[Claim]:
        return [claim for claim in self.claims.values() if claim.replaced]

    @property
    def unconfirmed(self) -> bool:
        return any(paper.about.id and paper.findings for paper in self.papers)

    @property
    def sweeps(self) -> list[Check]:
        """By predicted exponent, with the controls last."""
        fitted = [(c.control, c.fit.exponent, c.outcome, c) for c in self.checks.values() if c.fit]
        return [row[3] for row in sorted(fitted, key=lambda row: row[:3])]

    @property
    def unsettled(self) -> list[Check]:
        """An unread step is shown in its proof alone, since there may be hundreds."""
        listed = [check for check in self.checks.values() if check.verdict in UNSETTLED]
        return [check for check in listed if check.of_statement or check.verdict != "unread"]


def overview(results: Results) -> Overview:
    claims = read(results)
    known = {paper.id for paper in results.papers}
    papers = [
        Paper(slug(paper.id), paper, [claim for claim in claims if claim.paper == paper.id])
        for paper in results.papers
    ]
    loose = [claim for claim in claims if claim.paper not in known]
    papers.append(Paper("own-claims", PaperRecord(id="", title="Your claims"), loose))
    return Overview(
        results,
        {claim.id: claim for claim in claims},
        {check.id: check for claim in claims for check in claim.checks},
        [paper for paper in papers if paper.claims],
    )


def statuses(claim: Claim) -> list[tuple[str, str, str]]:
    """The name of each part, its status, and that in words. Parts that agree are told as one."""
    parts: list[tuple[str, str]] = [(part.name, part.status) for part in claim.parts]
    if len({status for _, status in parts}) <= 1:
        parts = [("", claim.standing)]
    merged: dict[tuple[str, str], list[str]] = {}
    for name, status in parts:
        label = LABELS[status].label
        if status == "qualified":
            why = [
                c for c in claim.findings if c.of_statement and name in ("", c.part or "statement")
            ]
            label = next((QUALIFIED[c.defect] for c in why if c.defect in QUALIFIED), label)
        merged.setdefault((status, label), []).append(name)
    return [
        (", ".join(sorted(names, key=lambda name: name.startswith("remark"))), *status)
        for status, names in merged.items()
    ]


def conditions(claim: Claim, noted: bool = False) -> list[str]:
    """What a status alone would leave unsaid. `noted`: the paper's note stands close by."""
    checks = [check for check in claim.checks if check.of_statement]
    ran = [check for check in checks if check.verdict != "skipped"]
    unread = sum(check.verdict == "unread" for check in checks)
    faulty = sum(check.defect == "step" for check in claim.lines)
    refuted = {(c.part, c.shown) for c in checks if c.verdict == "refuted"}
    doubts = [c for c in checks if c.shown and c.verdict == "doubted"]
    only_doubted = " and ".join(
        {f"“{FINDINGS[str(c.shown)].label}”": 0 for c in doubts if (c.part, c.shown) not in refuted}
    )
    said = {
        "tight: an instance attains the bound": attained(claim),
        f"our proof takes {count(len(claim.assumed), 'step')} on trust": bool(claim.assumed),
        f"{unread} of {count(len(checks), 'relation')} unread": bool(unread),
        f"{count(faulty, 'step')} of its proof refuted": bool(faulty),
        "in our experiments, on the conditions listed": bool(ran)
        and all(check.kind == "experiment" for check in ran),
        f"{only_doubted} rests on evidence short of a refutation": bool(only_doubted),
        "as we reconstruct it": claim.reconstructed and not noted,
        f"{count(len(checks) - len(ran), 'check')} skipped": 0 < len(ran) < len(checks),
        "only some checks were selected": bool(claim.left_out),
    }
    return [words for words, applies in said.items() if applies]


def attained(claim: Claim) -> bool:
    """Whether the claim has named bounds, and an instance of its statement reaches each of them."""
    reached = {
        name
        for check in claim.checks
        if check.of_statement and check.kind == "inequality" and len(check.bounds) == 1
        if isinstance(found := check.measured, SearchEvidence)
        if abs((found.worst_ratio or 0) - 1) < 1e-6
        for name in check.bounds
    }
    loose = any(
        bound.sharper or any(each.result != "needed" for each in bound.neighbours or ())
        for bound in claim.bounds
    )
    every = {f"{claim.id}#{bound.name}" for bound in claim.bounds}
    return claim.standing in ("proved", "stands") and not loose and bool(every) and every <= reached


def leanings(claim: Claim) -> list[tuple[str, list[str]]]:
    """The parts that rest on something false, and on which claims. All parts alike have no name."""
    ids = {part: list(dict.fromkeys(id for id, _ in false)) for part, false in claim.behind.items()}
    if all(each == claim.affected_by for each in ids.values()):
        return [("", claim.affected_by)] if claim.affected_by else []
    return [(part or UNNAMED, each) for part, each in ids.items() if each]


def caught(controls: list[Check]) -> str:
    """How many of the controls that ran were rejected."""
    ran = [check.verdict for check in controls if check.verdict != "skipped"]
    return f"{ran.count('refuted') + ran.count('doubted')} of {len(ran)}"


def ledger(claim: Claim) -> dict[str, dict[str, list[Check]]]:
    """A claim's checks by what each rests on, and then by what it is about."""
    about = {"step": "steps of the proof", "repair": "our repairs", "sharper": "our sharper forms"}
    own = [check for check in claim.own if not check.location]
    held = [check for check in own if check.verdict == "holds"]
    groups = {
        "Proved": [c for c in held if c.proof and c.proof.complete],
        "Proved in part": [c for c in held if c.proof and not c.proof.complete],
        "Argued, and searched": [c for c in held if not c.proof and c.argument],
        "Only searched": [c for c in held if not c.proof and not c.argument],
        "Refuted": [c for c in own if c.verdict == "refuted"],
        "Doubted": [c for c in own if c.verdict == "doubted"],
        "Unread": [c for c in own if c.verdict == "unread"],
        "Not settled": [c for c in own if c.verdict in ("inconclusive", "skipped", "error")],
    }
    rows: dict[str, dict[str, list[Check]]] = {}
    for heading, group in groups.items():
        for check in sorted(group, key=lambda check: list(ROLES).index(check.role)):
            subject = about.get(check.role, "the statement")
            rows.setdefault(heading, {}).setdefault(subject, []).append(check)
    return rows


def slug(name: str) -> str:
    """A name fit for a file or an anchor."""
    return re.sub(r"\W+", "-", name.lower()).strip("-")[:80] or "figure"
