"""What `results.json` holds, as frozen types."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Literal

from lemmalab.declaring.claims import Covers, Finding, Role, Verdict
from lemmalab.declaring.papers import Paper
from lemmalab.evidence.measures import Evidence, read

Status = Literal[
    "proved",
    "stands",
    "false",
    "doubted",
    "qualified",
    "affected",
    "undecided",
    "unchecked",
    "mixed",
]


@dataclass(frozen=True, kw_only=True)
class Proof:
    method: str
    scope: str
    complete: bool
    certificate: Any


@dataclass(frozen=True)
class Location:
    """A line of a paper's source. The file is relative to the paper's folder."""

    file: str
    line: int


@dataclass(frozen=True, kw_only=True)
class CheckRecord:
    """bounds: those that it evaluated, as `"claim id#name"`.
    assumed: the steps in words that lead from it to the statement.
    code: the text of its function, if it has a finding or was refuted.
    location, printed, reading: for a check read from LaTeX, the line of its relation sign, the
        formula as the source has it, and the LaTeX of what was checked, with its hypotheses.
    excerpt, equation: that line of the source as it is typed, and the number beside it in print.
    hint: a line that would help to read it, for the user to complete.
    """

    id: str
    kind: str
    role: Role
    part: str | None = None
    covers: Covers | None = None
    finding: Finding | None = None
    verdict: Verdict
    reason: str = ""
    expected: Verdict
    description: str = ""
    summary: str = ""
    repair: str = ""
    argument: str = ""
    assumed: list[str] = field(default_factory=list)
    source: str = ""
    code: str = ""
    replay: str = ""
    location: Location | None = None
    printed: str = ""
    excerpt: str = ""
    equation: str = ""
    reading: str = ""
    hint: str = ""
    bounds: list[str] = field(default_factory=list)
    proof: Proof | None = None
    seconds: float | None = None
    evidence: dict[str, Any]

    @cached_property
    def measured(self) -> Evidence | None:
        """The evidence, in the type of its kind."""
        return read(self.kind, self.evidence)

    @property
    def of_statement(self) -> bool:
        """Whether it checks the statement itself, and not a step or something of ours."""
        return self.role in ("printed", "reconstructed")

    @property
    def is_proved(self) -> bool:
        return self.verdict == "holds" and self.proof is not None and self.proof.complete

    @property
    def shown(self) -> Finding | None:
        """The finding, if this run bears it out.

        That a statement is vacuous or misleading may be shown either way: by a check of the
        hoped-for conclusion that fails, or by one of the awkward fact that holds. A doubt bears
        out only a finding that is milder than "false".
        """
        if self.finding in ("vacuous", "misleading") and self.verdict == self.expected == "holds":
            return self.finding
        if self.finding is None and self.role == "step" and self.verdict == "refuted":
            return "step"
        if self.verdict == "doubted" and self.finding not in ("false", "loose"):
            return self.finding
        needed = "holds" if self.finding == "loose" else "refuted"
        return self.finding if self.verdict == needed else None


@dataclass(frozen=True, kw_only=True)
class Neighbour:
    """A formula that claims more than a bound, in one of its factors, and what became of it.

    factor: that factor, in LaTeX. change: what was done to it, in words.
    result: "needed" if `check` refuted or doubted it; "improvable" if it passed and follows from
        the bound's sharper form; "survives" if it passed and nothing explains that; or "undecided".
    verdict, reason, witness: what that check said, and the inputs at which the formula failed.
    """

    factor: str
    change: str
    formula: str
    latex: str
    result: Literal["needed", "improvable", "survives", "undecided"]
    check: str | None = None
    verdict: Verdict | None = None
    reason: str = ""
    witness: dict[str, Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Formula:
    """An expression as text and as LaTeX. Neither is ever evaluated."""

    formula: str
    latex: str


@dataclass(frozen=True, kw_only=True)
class BoundRecord(Formula):
    """replaced_by: what `--bound` put in its place.
    sharper_holds: whether the sharper form passed the claim's checks, if they were run on it.
    neighbours: None unless the run strengthened the bound, or else `repaired` if it has that.
    tried_on, set_aside: the checks that the neighbours faced, and those that refute their origin.
    """

    name: str
    lower: bool = False
    replaced_by: Formula | None = None
    sharper: Formula | None = None
    sharper_holds: bool | None = None
    repaired: Formula | None = None
    regime: str = ""
    tried_on: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)
    neighbours: list[Neighbour] | None = None


@dataclass(frozen=True)
class Part:
    name: str
    status: Status


@dataclass(frozen=True, kw_only=True)
class ClaimRecord:
    """uses_parts: for a claim of which the proof uses only some parts, their names.
    part_uses: for a part of this claim, what it alone uses, each as `"id"` or `"id#part"`.
    affected_by: the false claims that it rests on, directly or not.
    left_out: for each check of the statement that the run did not select, its part.
    assumed: the steps of its proof that are taken on trust, in words.
    location: for a claim read from LaTeX, where its environment begins.
    """

    id: str
    paper: str | None = None
    title: str
    statement: str
    main: bool = False
    assumptions: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    source: str = ""
    location: Location | None = None
    uses: list[str]
    uses_parts: dict[str, list[str]] = field(default_factory=dict)
    part_uses: dict[str, list[str]] = field(default_factory=dict)
    bounds: list[BoundRecord] = field(default_factory=list)
    status: Status = "unchecked"
    parts: list[Part] = field(default_factory=list)
    affected_by: list[str] = field(default_factory=list)
    left_out: list[str | None] = field(default_factory=list)
    checks: list[CheckRecord]


@dataclass(frozen=True, kw_only=True)
class PaperRecord:
    id: str
    title: str
    authors: str = ""
    url: str = ""
    macros: dict[str, str] | str = ""
    note: str = ""
    source_url: str = ""

    @classmethod
    def of(cls, paper: Paper) -> "PaperRecord":
        macros = paper.macros if isinstance(paper.macros, str) else dict(paper.macros)
        shown: dict[str, Any] = {each.name: getattr(paper, each.name) for each in fields(cls)}
        shown["macros"] = macros
        return cls(**shown)


@dataclass(frozen=True, kw_only=True)
class Results:
    """interrupted: Ctrl-C ended the run, and the checks that had not finished are skipped."""

    format: int
    seed: int
    profile: str
    command: str = ""
    interrupted: bool = False
    environment: dict[str, Any]
    papers: list[PaperRecord] = field(default_factory=list)
    claims: list[ClaimRecord]
