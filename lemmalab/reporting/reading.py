"""The stored records, with the questions that every form of the report asks of them."""

import math
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from lemmalab.declaring.claims import regressed
from lemmalab.evidence.measures import RateEvidence
from lemmalab.evidence.records import BoundRecord, CheckRecord, ClaimRecord, Results
from lemmalab.judging.status import Piece, false_premises, with_statuses
from lemmalab.reporting.arguments import argument
from lemmalab.reporting.macros import expander, from_source
from lemmalab.reporting.symbols import in_dollars, in_unicode
from lemmalab.reporting.vocabulary import FINDINGS

_CLAIM_TEXTS = ("title", "statement", "assumptions", "unchecked", "assumed")
_CHECK_TEXTS = ("description", "summary", "repair", "argument", "assumed")


@dataclass(frozen=True, kw_only=True)
class Check(CheckRecord):
    """defect: what it shows about the paper, as a key of FINDINGS.
    varied: it ran on a formula that `--bound` put in place of the paper's.
    room: about how many characters its proof may take.
    """

    claim: str
    regressed: bool
    defect: str | None
    varied: bool
    room: int

    @property
    def name(self) -> str:
        return self.id.removeprefix(self.claim + "/")

    @property
    def opening(self) -> str:
        """The first paragraph of the description."""
        return self.description.partition("\n\n")[0]

    @property
    def sequel(self) -> str:
        """The rest of the description."""
        return self.description.partition("\n\n")[2]

    @property
    def inside(self) -> str:
        """For a check read from LaTeX, `file:line` within the paper's folder."""
        return f"{self.location.file}:{self.location.line}" if self.location else ""

    @property
    def place(self) -> str:
        """The same with the path as it was typed, if we know it."""
        return self.source if self.inside and self.source.endswith(self.inside) else self.inside

    @property
    def comment(self) -> str:
        """The hint, as a line to put into the source."""
        words = " ".join(self.hint.split()).removeprefix("% lemmalab:").strip()
        return words and f"% lemmalab: {words}"

    @property
    def control(self) -> bool:
        return self.role == "control"

    @property
    def rate(self) -> RateEvidence | None:
        return self.measured if isinstance(self.measured, RateEvidence) else None

    @property
    def fit(self) -> RateEvidence | None:
        """The rate, if it has a slope."""
        return self.rate if self.rate and math.isfinite(self.rate.slope) else None

    @cached_property
    def identity(self) -> str:
        """Its proof as an argument, abridged if need be."""
        return argument(self.proof.certificate, self.room) if self.proof else ""

    @cached_property
    def long_proof(self) -> str:
        """The same with room for a page at least."""
        return argument(self.proof.certificate, max(self.room, 3000)) if self.proof else ""

    @property
    def outcome(self) -> str:
        """The verdict as the reader meets it: a key of OUTCOMES."""
        if self.control:
            caught = self.verdict in ("refuted", "doubted")
            return "rejected" if caught else "missed" if self.verdict == "holds" else self.verdict
        if self.is_proved:
            return "proved"
        slack = self.verdict == "holds" and self.rate and self.rate.tight is False
        return "slack" if slack else self.verdict


@dataclass(frozen=True, kw_only=True)
class Claim(ClaimRecord):
    """behind: for each of its parts, the false parts of claims that the part's proof uses."""

    checks: list[Check]  # type: ignore[assignment]
    behind: dict[str | None, list[Piece]]

    @property
    def name(self) -> str:
        """The title up to its colon, such as Theorem 1."""
        return self.title.partition(": ")[0]

    @property
    def is_setting(self) -> bool:
        """Whether it is a definition, an assumption or a remark in LaTeX, with nothing to check."""
        return bool(self.location) and not (self.checks or self.left_out)

    @property
    def is_running_text(self) -> bool:
        return bool(self.location) and self.id.rstrip("-").endswith("/running-text")

    @property
    def own(self) -> list[Check]:
        return [check for check in self.checks if not check.control]

    @property
    def lines(self) -> list[Check]:
        """The checks that were read from LaTeX, in the paper's order."""
        return [check for check in self.own if check.location]

    @property
    def controls(self) -> list[Check]:
        return [check for check in self.checks if check.control]

    @property
    def findings(self) -> list[Check]:
        return by_weight(self.checks)

    @property
    def replaced(self) -> list[BoundRecord]:
        return [bound for bound in self.bounds if bound.replaced_by]

    @property
    def standing(self) -> str:
        """Its status; but with another formula in it, only a key of VARIANTS."""
        varied = [check for check in self.checks if check.varied]
        if not (varied or self.replaced):
            partly = self.status == "mixed" and any(p.status == "false" for p in self.parts)
            return "false-in-part" if partly else self.status
        # A check that refutes the paper's formula too does not tell the two apart.
        verdicts = {check.verdict for check in varied if check.expected == "holds"}
        verdicts = verdicts or {check.verdict for check in varied}
        if "refuted" in verdicts:
            return "variant-refuted"
        if "doubted" in verdicts:
            return "variant-doubted"
        return "variant-passes" if verdicts - {"skipped"} == {"holds"} else "variant-undecided"

    @property
    def reconstructed(self) -> bool:
        """Whether no check of it that ran has a printed formula to go by."""
        roles = {check.role for check in self.checks if check.verdict != "skipped"}
        return "reconstructed" in roles and "printed" not in roles

    def caveat(self, finding: Check) -> str:
        """What a reader must know before citing a finding."""
        said = {
            "Rests on our reconstruction.": finding.role == "reconstructed" or self.reconstructed,
            "The check is doubted, not refuted.": finding.verdict == "doubted" != finding.defect,
        }
        return " ".join(words for words, applies in said.items() if applies)

    def repairs(self, finding: Check) -> list[Check]:
        """The checks that a finding's repair names; or its part's, if it alone needs a repair."""
        others = [check for check in self.own if check.id != finding.id]
        named = [
            c for c in others if f"`{c.name}`" in finding.repair or f"`{c.id}`" in finding.repair
        ]
        faults = [c.id for c in self.findings if c.part == finding.part and c.defect != "loose"]
        return named or (self.candidates(finding) if faults == [finding.id] else [])

    @cached_property
    def joined(self) -> list[Check]:
        """The repairs that stand in some finding, with their proofs."""
        return [check for finding in self.findings for check in self.repairs(finding)]

    def candidates(self, finding: Check) -> list[Check]:
        """Every repair that may belong to a finding."""
        alike = [c for c in self.own if c.role == "repair" and c.part in (finding.part, None)]
        return [check for check in alike if check.id != finding.id and finding.defect != "loose"]

    def seconding(self, finding: Check) -> list[Check]:
        """Further refutations of a part that this finding shows to be false."""
        refuted = [c for c in self.own if c.of_statement and c.verdict == "refuted"]
        unlisted = [c for c in refuted if c.part == finding.part and not c.defect]
        return unlisted if finding.defect == "false" else []


def by_weight(checks: list[Check]) -> list[Check]:
    """The checks that show a defect, the gravest first."""
    return [check for key in FINDINGS for check in checks if check.defect == key]


def read(results: Results) -> list[Claim]:
    """The run's claims. One that `--bound` changed has no findings, and affects no other."""
    replaced = {f"{c.id}#{b.name}" for c in results.claims for b in c.bounds if b.replaced_by}
    varied = {bound.partition("#")[0] for bound in replaced}
    varied |= {c.id for c in results.claims for check in c.checks if replaced & set(check.bounds)}
    printed = [claim for claim in results.claims if claim.id not in varied]
    judged = {claim.id: claim for claim in (with_statuses(printed) if varied else printed)}
    expanders = {"": expander("")} | {paper.id: expander(paper.macros) for paper in results.papers}

    proofs = sum(bool(check.proof) for claim in results.claims for check in claim.checks)

    def copied(
        record: Any, texts: tuple[str, ...], paper: str | None, **new: Any
    ) -> dict[str, Any]:
        expand = expanders.get(paper or "", expanders[""])
        values = {each.name: getattr(record, each.name) for each in fields(record)} | new
        if record.location and "statement" in values:
            values |= {name: from_source(values[name]) for name in ("title", "statement")}
        return values | {
            name: expand(text) if isinstance(text := values[name], str) else [*map(expand, text)]
            for name in texts
        }

    def check(record: CheckRecord, claim: ClaimRecord) -> Check:
        again = f"lemmalab verify {record.id} --profile {results.profile} --seed {results.seed}"
        if record.location and record.verdict != "unread":
            record = _with_symbols(record)
        return Check(
            **copied(record, _CHECK_TEXTS, claim.paper, replay=record.replay or again),
            claim=claim.id,
            regressed=regressed(record.verdict, record.expected, results.profile),
            defect=None if claim.id in varied else _defect(record, claim),
            varied=record.role != "control" and bool(replaced & set(record.bounds)),
            room=_room(record, claim, proofs),
        )

    records = [judged.get(c.id) or replace(c, parts=[], affected_by=[]) for c in results.claims]
    premises = false_premises(printed)
    return [
        Claim(
            **copied(c, _CLAIM_TEXTS, c.paper, checks=[check(k, c) for k in c.checks]),
            behind={part: false for (id, part), false in premises.items() if id == c.id},
        )
        for c in records
    ]


def _with_symbols(check: CheckRecord) -> CheckRecord:
    """A line's reason and figures name the paper's symbols in LaTeX."""
    figures = [
        {name: in_unicode(each) if isinstance(each, str) else each for name, each in figure.items()}
        for figure in check.evidence.get("figures") or ()
    ]
    evidence = check.evidence | ({"figures": figures} if figures else {})
    return replace(check, reason=in_dollars(check.reason), evidence=evidence)


def _room(check: CheckRecord, claim: ClaimRecord, proofs: int) -> int:
    """The report of an installed paper is committed, so its minor proofs share a fixed room."""
    if not claim.paper or claim.location:
        return 8000
    least = 3000 if claim.main and (check.role, check.covers) == ("printed", "whole") else 300
    return min(8000, max(least, 20_000 // max(proofs, 1)))


def _defect(check: CheckRecord, claim: ClaimRecord) -> str | None:
    """A refutation of the paper's words is listed even where no finding was declared.

    One that was expected, of a part that another finding shows to be false, stands in that finding.
    """
    if check.role == "control":
        return None
    if check.verdict == "doubted" and (check.of_statement or check.role == "step"):
        return check.shown or "doubted"
    if check.shown or check.verdict != "refuted" or not check.of_statement:
        return check.shown
    false = [c.part for c in claim.checks if c.of_statement and c.shown == "false"]
    return None if check.part in false and check.expected == "refuted" else "refuted"
