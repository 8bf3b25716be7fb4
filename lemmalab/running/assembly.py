"""Puts a run's outcomes together as its results."""

import inspect
import platform
import shlex
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from lemmalab.declaring.bounds import Expression, Key, filled, typeset
from lemmalab.declaring.budgets import Context
from lemmalab.declaring.claims import Claim, Options, Outcome
from lemmalab.evaluating.typeset import latex
from lemmalab.evidence.records import (
    BoundRecord,
    CheckRecord,
    ClaimRecord,
    Formula,
    Location,
    PaperRecord,
    Proof,
    Results,
)
from lemmalab.judging.links import EITHER
from lemmalab.judging.status import with_statuses
from lemmalab.kernel.certificates import typed_statements
from lemmalab.running.catalogue import Catalogue, Listed
from lemmalab.running.runner import Finished
from lemmalab.storing.results import FORMAT

BOTH = r" \qquad \text{and} \qquad "
_PACKAGES = (
    *("lemmalab", "numpy", "scipy", "hypothesis", "numba", "cvxpy", "clarabel", "python-flint"),
    *("sympy", "moocore", "pandas"),
)


@cache
def versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in _PACKAGES}


@dataclass(frozen=True)
class Call:
    """A `verify` command, with its folder of data and its `--bound` options as they were typed."""

    selectors: Sequence[str]
    context: Context
    data_dir: Path | None = None
    bounds: Sequence[str] = ()
    strengthen: bool = False
    hints: Path | None = None

    def __str__(self) -> str:
        words = ["lemmalab", "verify", *self.selectors]
        words += ["--profile", self.context.profile, "--seed", str(self.context.seed)]
        words += ["--data-dir", str(self.data_dir)] if self.data_dir else []
        words += ["--hints", str(self.hints)] if self.hints else []
        words += ["--drop-preconditions"] * self.context.drop_preconditions
        words += ["--no-proofs"] * (not self.context.proofs)
        words += [word for bound in self.bounds for word in ("--bound", bound)]
        return shlex.join(words + ["--strengthen"] * self.strengthen)


def assemble(
    catalogue: Catalogue,
    finished: Sequence[Finished],
    call: Call,
    *,
    strengthened: Mapping[Key, BoundRecord],
    jobs: int,
    seconds: float,
    interrupted: bool = False,
) -> Results:
    claims = [
        _claim(listed, catalogue, finished, call, strengthened)
        for listed in catalogue.claims.values()
    ]
    return Results(
        format=FORMAT,
        seed=call.context.seed,
        profile=call.context.profile,
        command=str(call),
        interrupted=interrupted,
        environment={
            "python": platform.python_version(),
            "platform": f"{platform.system()} {platform.machine()}",
            "packages": versions(),
            "jobs": jobs,
            "seconds": round(seconds, 1),
        },
        papers=[PaperRecord.of(paper) for paper in catalogue.papers],
        claims=with_statuses(claims),
    )


def formula(expression: Expression) -> Formula:
    return Formula(formula=str(expression), latex=typeset(expression))


def bound_record(claim: Claim, name: str, replaced: Expression | None = None) -> BoundRecord:
    return BoundRecord(
        name=name,
        **vars(formula(claim.bounds[name])),
        lower=name in claim.lower_bounds,
        replaced_by=None if replaced is None else formula(replaced),
        sharper=formula(claim.sharper[name]) if name in claim.sharper else None,
        repaired=formula(claim.repaired[name]) if name in claim.repaired else None,
        regime=claim.regimes.get(name, ""),
    )


def statement(claim: Claim) -> str:
    """The claim's text, with its bounds typeset in their places."""
    return filled(claim.statement, claim.bounds)


def _claim(
    listed: Listed,
    catalogue: Catalogue,
    finished: Sequence[Finished],
    call: Call,
    strengthened: Mapping[Key, BoundRecord],
) -> ClaimRecord:
    claim, replaced = listed.claim, dict(call.context.replaced)
    uses: dict[str, list[str]] = {}
    for group in (claim.uses, *claim.part_uses.values()):
        for id, _, part in (use.partition("#") for use in group):
            if id != claim.id:
                uses.setdefault(id, []).append(part)
    return ClaimRecord(
        id=claim.id,
        paper=listed.paper.id if listed.paper else None,
        title=claim.title,
        statement=statement(claim),
        main=claim.main,
        assumptions=list(claim.assumptions),
        unchecked=list(claim.unchecked),
        assumed=list(claim.assumed),
        source=listed.source,
        location=Location(listed.read.file, listed.read.line) if listed.read else None,
        uses=list(uses),
        uses_parts={id: parts for id, parts in uses.items() if all(parts)},
        part_uses={
            part: [use for use in group if use not in claim.uses]
            for part, group in claim.part_uses.items()
        },
        bounds=[
            strengthened.get((claim.id, name))
            or bound_record(claim, name, replaced.get((claim.id, name)))
            for name in claim.bounds
        ],
        left_out=[
            entry.check.options.part
            for entry in catalogue.left_out
            if entry.check.claim.id == claim.id
            and entry.check.options.role in ("printed", "reconstructed")
        ],
        checks=[
            _check(each, call, listed, catalogue)
            for each in finished
            if each.entry.check.claim.id == claim.id
        ],
    )


def _check(finished: Finished, call: Call, listed: Listed, catalogue: Catalogue) -> CheckRecord:
    entry, outcome = finished.entry, finished.outcome
    check, options = entry.check, entry.check.options
    replaced = {"#".join(key) for key, _ in call.context.replaced} & set(outcome.bounds)
    finding, expected = options.finding, check.expected_beside(outcome.verdict)
    # What is on record is about the printed formula, so a variant is simply expected to hold.
    # It is not to blame where a check drops an assumption, or misreads the text, on purpose.
    excused = outcome.verdict == expected != "holds" and finding not in (None, "false")
    if replaced and options.role != "control" and not excused:
        finding, expected = None, "holds"
    if options.role == "step" and outcome.verdict == "refuted" and not replaced:
        finding = finding or "step"
    link = entry.address.link
    if link and outcome.verdict == "inconclusive":  # nobody has promised a verdict on this line
        expected = "inconclusive"
    # A check in Python of a claim from LaTeX needs both files.
    siblings = [each for each in catalogue.entries + catalogue.left_out if listed.read and not link]
    sources = [e.typed for e in siblings if e.address.link and e.check.claim.id == check.claim.id]
    replay = Call(
        [*filter(None, [*sources[:1], entry.typed]), check.id],
        call.context,
        call.data_dir if check.method.kind == "experiment" else None,
        [
            bound
            for bound in call.bounds
            if f"{check.claim.id}#{bound.partition('=')[0].strip()}" in outcome.bounds
            and options.role != "control"
        ],
        hints=call.hints if listed.read else None,
    )
    readings = link.readings if link else [check.statement] if check.statement else []
    shows_code = (
        not link
        and options.role != "control"
        and (finding or outcome.verdict in ("refuted", "doubted"))
    )
    return CheckRecord(
        id=check.id,
        kind=check.method.kind,
        role=options.role,
        part=options.part,
        covers=options.covers,
        finding=finding,
        verdict=outcome.verdict,
        reason=outcome.reason,
        expected=expected,
        description=filled(check.description, check.claim.bounds),
        summary=options.summary,
        repair=options.repair,
        argument=options.argument,
        assumed=[*options.assumed, *outcome.assumed],
        source=entry.source,
        code=_code(check.function) if shows_code else "",
        location=Location(link.file, link.line) if link else None,
        printed=link.printed if link else "",
        excerpt=link.excerpt if link else "",
        equation=link.equation if link else "",
        reading=outcome.reading
        or EITHER.join(map(latex, readings))
        or _as_proved(options, outcome),
        hint=link.hint if link else "",
        replay=str(replay),
        bounds=list(outcome.bounds),
        proof=Proof(**outcome.proof) if outcome.proof else None,
        seconds=round(finished.seconds, 3),
        evidence=outcome.evidence,
    )


def _code(function: Callable[..., object]) -> str:
    """The function's text from its `def` on, since the record has what its decorators say."""
    try:
        text = textwrap.dedent(inspect.getsource(function))
    except (OSError, TypeError):
        return ""
    return text[text.find("\ndef ") + 1 :][:5000]


def _as_proved(options: Options, outcome: Outcome) -> str:
    """A function that claims to be a whole statement is shown as the checker read it."""
    if options.covers != "whole" or not outcome.proof:
        return ""
    proved = typed_statements(outcome.proof["certificate"])
    return BOTH.join(map(latex, proved))
