"""Checks the proofs in a results file again. No prover runs, and no stored text is evaluated."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lemmalab.declaring.claims import Check
from lemmalab.declaring.papers import registered
from lemmalab.evidence.records import CheckRecord, ClaimRecord, Proof, Results
from lemmalab.judging.status import with_statuses
from lemmalab.kernel.certificates import accepted, is_typed
from lemmalab.kernel.polynomials import require


class Report(NamedTuple):
    """compared: the certificate's statements were found to be those of the lemma's code."""

    subject: str
    text: str
    failed: bool = False
    compared: bool = False


def lemmas(results: Results, sources: Sequence[str]) -> dict[str, Check]:
    """Load the code that the caller names, and the installed papers that have a proof here.

    A path in the results is never followed, since loading a file runs it.
    """
    from lemmalab.running.selection import select

    proved = {c.id.partition("/")[0] for c in results.claims if any(k.proof for k in c.checks)}
    papers = [point.name for point in registered() if point.name in proved]
    selections = [names for names in (papers, sources) if names]
    return {entry.check.id: entry.check for each in selections for entry in select(each).entries}


def audited(results: Results, code: Mapping[str, Check]) -> Iterator[Report]:
    """Report on each proof, and on each status of "proved" that the proofs do not bear out."""
    replaced = {f"{c.id}#{b.name}" for c in results.claims for b in c.bounds if b.replaced_by}
    for claim, due in zip(results.claims, with_statuses(results.claims), strict=True):
        for check in claim.checks:
            if check.proof:
                # No code makes the statements of a stored Gram matrix, or of a replaced bound.
                stored = check.proof.certificate
                is_gram = isinstance(stored, Mapping) and stored.get("gram") is True
                is_apart = replaced & set(check.bounds) or is_gram
                lemma = None if is_apart else code.get(check.id)
                try:
                    _require_sound(claim, check, check.proof, lemma)
                except ValueError as error:
                    yield Report(check.id, str(error)[:300], failed=True)
                    continue
                text = f"{check.proof.method}; {check.proof.scope}"
                text += "; partial" * (not check.proof.complete)
                text += "; of a formula from --bound" * bool(replaced & set(check.bounds))
                yield Report(check.id, text, compared=lemma is not None)
        if not _proved(claim) <= _proved(due):
            yield Report(claim.id, "it is marked proved, which its checks do not bear out", True)


def _proved(claim: ClaimRecord) -> set[str | None]:
    parts: set[str | None] = {part.name for part in claim.parts if part.status == "proved"}
    return parts | ({None} if claim.status == "proved" else set())


def _require_sound(claim: ClaimRecord, check: CheckRecord, proof: Proof, lemma: Any) -> None:
    require(check.kind in ("inequality", "identity"), f"a {check.kind} has no certificate")
    require(check.verdict == "holds", f"it has a proof, but its verdict is {check.verdict}")
    require(f"{check.id}/".startswith(f"{claim.id}/"), f"it is filed under {claim.id}")
    due = accepted(proof.certificate, check.id, check.kind)
    for field in ("complete", "scope", "method"):
        found = getattr(proof, field)
        require(found == due[field], f"its {field} is {due[field]!r}, but is stored as {found!r}")
    if lemma is not None:
        options = lemma.options
        stated = lemma.method.kind, options.role, options.part, options.covers
        is_same = stated == (check.kind, check.role, check.part, check.covers)
        require(is_same, "its kind, role, part or coverage is not that of the code")
        _require_about(lemma, proof.certificate)


def _require_about(lemma: Check, certificate: Any) -> None:
    """Trace the lemma again, and compare it with the certificate case by case."""
    from lemmalab.proving.cases import traced
    from lemmalab.proving.whole import is_about
    from lemmalab.tracing import Untraceable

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
            records = [proof["statement"] for proof in stored["proofs"]]
            is_same = (fixed, [each.record() for each in statements]) == (stored["fixed"], records)
            require(is_same, "it proves other statements than the code makes")
        is_complete = certificate["first_left_out"] is None
        require(not is_complete or next(cases, None) is None, "it leaves out cases of the code")
    except Untraceable as error:
        raise ValueError(f"the code cannot be traced: {error}") from error
