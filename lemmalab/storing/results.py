"""The results file: writing it, and reading any released format of it."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from lemmalab.evidence import measures
from lemmalab.evidence.records import Results
from lemmalab.judging.status import with_statuses
from lemmalab.storing import format_1

FORMAT = 3
Record = dict[str, Any]


def as_record(results: Results) -> Record:
    return msgspec.to_builtins(results)


def dumps(record: Record) -> str:
    return json.dumps(record, allow_nan=False, separators=(",", ":")) + "\n"


def parse(record: Record) -> Results:
    """Return a record of any released format in today's types, or raise `ValueError`."""
    old = record.get("format") == 1
    try:
        results = msgspec.convert(record, Results)
        results = format_1.migrate(results) if old else results
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from error
    for check in (check for claim in results.claims for check in claim.checks):
        if check.kind not in measures.KINDS:
            raise ValueError(f"the kind of {check.id} cannot be {check.kind!r}")
        try:
            _ = check.measured
        except msgspec.ValidationError as error:
            raise ValueError(f"the evidence of {check.id} cannot be read: {error}") from error
    if results.format >= 3:
        return results
    # Format 1 has no statuses, and format 2 called a claim proved despite a step in words.
    pairs = zip(with_statuses(results.claims), results.claims, strict=True)
    return replace(results, claims=[new if old or new.assumed else was for new, was in pairs])


def read(path: Path) -> Record:
    """Return the record stored at `path`, unchanged, or raise `ValueError` saying what is wrong."""
    try:
        record = json.loads(path.read_bytes(), parse_constant=_refuse)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is damaged or is not JSON: {error}") from error
    version = record.get("format") if isinstance(record, dict) else None
    if type(version) is not int or version < 1:
        raise ValueError(f"{path} is not a lemmalab results file: it has no format number")
    if version > FORMAT:
        raise ValueError(
            f"{path} has format {version}, and this lemmalab reads up to {FORMAT}; upgrade lemmalab"
        )
    try:
        parse(record)
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}") from error
    return record


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not allowed")
