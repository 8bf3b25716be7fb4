"""Reading format 1, which named no papers and stored NaN and infinity as null."""

import re
from dataclasses import replace
from typing import Any

from lemmalab.declaring.papers import installed
from lemmalab.evidence.records import ClaimRecord, PaperRecord, Results

_NEVER_NULL = {"lhs", "rhs", "slope", "mean", "means"}


def migrate(results: Results) -> Results:
    known = {paper.id: PaperRecord.of(paper) for paper in installed()}
    claims = [_claim(claim, known, results.command) for claim in results.claims]
    papers = [known[id] for id in dict.fromkeys(claim.paper for claim in claims) if id]
    return replace(results, papers=papers, claims=claims)


def _claim(claim: ClaimRecord, papers: dict[str, PaperRecord], command: str) -> ClaimRecord:
    prefix = claim.id.partition("/")[0]
    # A user's file may have a paper's name too.
    paper = prefix if prefix in papers and claim.source != f"{prefix}.py" else None
    picked = paper and re.search(rf" {re.escape(claim.id)}/\S", command)
    checks = [replace(check, evidence=_restored(check.evidence)) for check in claim.checks]
    return replace(claim, paper=paper, left_out=[None] if picked else [], checks=checks)


def _restored(value: Any, key: str = "") -> Any:
    """A null end of an interval was infinite. Elsewhere it is not known which number it was."""
    if key in ("figures", "settings", "details", "inputs"):
        return value
    if isinstance(value, dict):
        return {name: _restored(entry, name) for name, entry in value.items()}
    if isinstance(value, list) and key == "interval" and len(value) == 2:
        ends = zip(value, ("-Infinity", "Infinity"), strict=True)
        return [infinite if end is None else end for end, infinite in ends]
    if isinstance(value, list):
        return [_restored(entry, "interval" if key == "mean_intervals" else key) for entry in value]
    return "NaN" if value is None and key in _NEVER_NULL else value
