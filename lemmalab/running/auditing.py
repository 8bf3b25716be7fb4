"""Checks the proofs in a results file again. No prover runs, and neither does stored text."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from lemmalab.declaring.bounds import Expression, Key, replacing
from lemmalab.declaring.claims import Check
from lemmalab.declaring.papers import registered
from lemmalab.evaluating.proved import proved
from lemmalab.evaluating.typeset import latex
from lemmalab.evidence.records import CheckRecord, ClaimRecord, Proof, Results
from lemmalab.judging.links import EITHER, Readings
from lemmalab.judging.status import with_statuses
from lemmalab.kernel.certificates import accepted, is_typed, typed_statements
from lemmalab.kernel.polynomials import require
from lemmalab.kernel.statement import parse
from lemmalab.proving.cases import traced
from lemmalab.proving.whole import is_about
from lemmalab.running.assembly import BOTH
from lemmalab.running.plans import run
from lemmalab.running.selection import select
from lemmalab.statements.likeness import are_alike
from lemmalab.storing.results import FORMAT
from lemmalab.tracing import Untraceable

SHOWN = 4
"""The most statements of one certificate that are written out."""


class Report(NamedTuple):
    """compared: the certificate's statements were found to be those of the lemma's source.
    proves: otherwise those statements, in LaTeX, for the reader to compare.
    """

    subject: str
    text: str
    failed: bool = False
    compared: bool = False
    proves: tuple[str, ...] = ()


def lemmas(results: Results, sources: Sequence[str], hints: Path | None) -> dict[str, Check]:
    """Load the sources that the caller names, and the installed papers that have a proof here.

    A path in the results is never followed, since loading a file runs it. The papers of an earlier
    release are not those that are installed now.
    """
    with_proofs = {c.id.partition("/")[0] for c in results.claims if any(k.proof for k in c.checks)}
    papers = [point.name for point in registered() if point.name in with_proofs]
    selections = [select(papers)] if papers and results.format == FORMAT else []
    selections += [select(sources, hints)] if sources else []
    return {entry.check.id: entry.check for each in selections for entry in each.entries}


def audited(results: Results, code: Mapping[str, Check]) -> Iterator[Report]:
    """Report on each proof, and on each status of "proved" that the proofs do not bear out."""
    replaced = _replaced(results, code)
    for claim, due in zip(results.claims, with_statuses(results.claims), strict=True):
        for check in claim.checks:
            if check.proof:
                try:
                    with replacing(replaced):
                        report = _audited(claim, check, check.proof, code, results.format)
                except ValueError as error:
                    report = Report(check.id, str(error)[:300], failed=True)
                yield report
        if not _proved(claim) <= _proved(due):
            yield Report(claim.id, "it is marked proved, which its checks do not bear out", True)


def _replaced(results: Results, code: Mapping[str, Check]) -> dict[Key, Expression]:
    """Parse again the formulas that `--bound` put in place, as the results show them."""
    claims = {check.claim.id: check.claim for check in code.values()}
    replaced: dict[Key, Expression] = {}
    for claim in (each for each in results.claims if each.id in claims):
        if options := [f"{b.name}={b.replaced_by.formula}" for b in claim.bounds if b.replaced_by]:
            from lemmalab.declaring.formulas import replacements  # it loads SymPy

            replaced |= replacements(options, [claims[claim.id]])
    return replaced


def _audited(
    claim: ClaimRecord, check: CheckRecord, proof: Proof, code: Mapping[str, Check], format: int
) -> Report:
    _require_sound(claim, check, proof)
    text = f"{proof.method}; {proof.scope}" + "; partial" * (not proof.complete)
    variants = {f"{claim.id}#{each.name}" for each in claim.bounds if each.replaced_by}
    text += "; of a formula from --bound" * bool(variants & set(check.bounds))
    if lemma := code.get(check.id):
        try:
            _require_source(lemma, check, proof)
            return Report(check.id, text, compared=True)
        except ValueError:
            if format == FORMAT:
                raise
        # An earlier release wrote some lemmas as other statements, and a few of them wrongly.
        is_false = run(lemma, profile="quick", proofs=False).verdict == "refuted"
        require(not is_false, "the lemma is false, so it proves another statement")
    return Report(check.id, text, proves=tuple(islice(proved(proof.certificate), SHOWN + 1)))


def _proved(claim: ClaimRecord) -> set[str | None]:
    parts: set[str | None] = {part.name for part in claim.parts if part.status == "proved"}
    return parts | ({None} if claim.status == "proved" else set())


def _require_sound(claim: ClaimRecord, check: CheckRecord, proof: Proof) -> None:
    require(check.kind in ("inequality", "identity"), f"a {check.kind} has no certificate")
    require(check.verdict == "holds", f"it has a proof, but its verdict is {check.verdict}")
    require(f"{check.id}/".startswith(f"{claim.id}/"), f"it is filed under {claim.id}")
    due = accepted(proof.certificate, check.id, check.kind)
    for field in ("complete", "scope", "method"):
        found = getattr(proof, field)
        require(found == due[field], f"its {field} is {due[field]!r}, but is stored as {found!r}")
    if check.reading and is_typed(proof.certificate):
        shown = {part for each in check.reading.split(EITHER) for part in each.split(BOTH)}
        stated = {latex(each) for each in typed_statements(proof.certificate)}
        require(stated <= shown, "it proves another statement than the results show")


def _require_source(lemma: Check, check: CheckRecord, proof: Proof) -> None:
    options = lemma.options
    stated = lemma.method.kind, options.role, options.part, options.covers
    is_same = stated == (check.kind, check.role, check.part, check.covers)
    require(is_same, "its kind, role, part or coverage is not that of the code")
    if not isinstance(lemma.method, Readings):
        return _require_about(lemma.as_read, proof.certificate)
    for reading in lemma.method.printed:
        with suppress(ValueError):
            return _require_about(reading, proof.certificate)
    raise ValueError("it proves other statements than the paper makes")


def _require_about(lemma: Check, certificate: Any) -> None:
    """Trace the lemma again, and compare it with the certificate case by case."""
    if is_typed(certificate):
        require(is_about(lemma, certificate), "it proves other statements than the code makes")
        return
    names, listed = lemma.method.domain.spaces, certificate["listed"]  # type: ignore[attr-defined]
    is_known = isinstance(listed, list) and all(type(n) is str and n in names for n in listed)
    require(is_known, "it takes cases of no variable")
    cases = traced(lemma, listed)
    try:
        for stored in certificate["cases"]:
            fixed, statements = next(cases, (None, ()))
            given = tuple(parse(proof["statement"]).content() for proof in stored["proofs"])
            own = tuple(each.content() for each in statements)
            is_same = fixed == stored["fixed"] and are_alike(given, own)
            require(is_same, "it proves other statements than the code makes")
        is_complete = certificate["first_left_out"] is None
        require(not is_complete or next(cases, None) is None, "it leaves out cases of the code")
    except Untraceable as error:
        raise ValueError(f"the code cannot be traced: {error}") from error
