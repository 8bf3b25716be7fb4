"""Finished checks, saved one by one so that the next run can skip those that have not changed."""

import hashlib
import json
import uuid
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

from lemmalab.declaring.claims import Outcome
from lemmalab.running.assembly import versions
from lemmalab.running.catalogue import Entry
from lemmalab.running.fingerprints import code_digest, distributions, file_digest
from lemmalab.running.helper_modules import roots
from lemmalab.running.reach import reach
from lemmalab.running.runner import Finished, Request
from lemmalab.statements.records import record
from lemmalab.storing.files import write_all


class Store:
    """A file's name holds a digest of all that its outcome depends on, so stale work is unseen.

    Which files a check reads is known only once it has run, so those are listed inside.
    """

    def __init__(self, out: Path, data_dir: Path | None) -> None:
        self.folder = out / ".resume"
        self._libraries = _digest((versions(), distributions()))
        self._file_digest = cache(file_digest)
        self._paths: dict[Request, Path] = {}
        listing = sorted(data_dir.iterdir()) if data_dir else []
        self._data = [(p.name, p.stat().st_size, p.stat().st_mtime) for p in listing if p.is_file()]

    def _path(self, request: Request) -> Path:
        if request not in self._paths:
            check, address = request.entry.check, request.entry.address
            inputs = (
                request.context,
                self._libraries,
                code_digest(address.packages),
                _source(request.entry),
                request.note,
                self._data if check.method.kind == "experiment" else None,
            )
            self._paths[request] = self.folder / f"{_digest(check.id)}-{_digest(inputs)}.json"
        return self._paths[request]

    def save(self, finished: Finished) -> None:
        """Keep a verdict. An error or a skip may have a passing cause, so it is tried again."""
        if finished.outcome.verdict not in ("error", "skipped"):
            kept = vars(finished) | {"request": None, "outcome": asdict(finished.outcome)}
            kept["words"] = _words(finished.entry)
            write_all({self._path(finished.request): json.dumps(kept)})

    def find(self, request: Request) -> Finished | None:
        try:
            found = json.loads(self._path(request).read_bytes())
            outcome = _reworded(Outcome(**found["outcome"]), found["words"], request.entry)
            kept = Finished(request, outcome, found["seconds"], found["files"])
            fresh = all(self._file_digest(path) == then for path, then in kept.files.items())
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return None
        return kept if fresh else None

    def forget_older(self) -> None:
        """Remove what other runs left of the checks that this run has now reported."""
        used = set(self._paths.values())
        checks = {path.name.partition("-")[0] for path in used}
        for path in self.folder.glob("*.json"):
            if path not in used and path.name.partition("-")[0] in checks:
                path.unlink(missing_ok=True)


def _words(entry: Entry) -> list[str]:
    """What an outcome quotes of its link. It names lines, which may move while all else stays."""
    link = entry.address.link
    return [link.obstacle, link.perhaps, *link.premises, *link.granted] if link else []


def _reworded(outcome: Outcome, then: list[str], entry: Entry) -> Outcome:
    now = dict(zip(then, _words(entry), strict=False))
    reason = outcome.reason
    for each in filter(None, then[:2]):
        reason = reason.replace(each, now[each])
    return replace(
        outcome, reason=reason, assumed=[now.get(each, each) for each in outcome.assumed]
    )


def _source(entry: Entry) -> object:
    """Describe what an author wrote for this check, and as little as possible of the others."""
    if link := entry.address.link:
        return (
            link.role,
            [bool(each) for each in _words(entry)],
            (link.edit, link.is_slip, link.fails),
            [*map(record, link.statements)],
        )
    if not (file := entry.address.file):
        return None
    helpers = roots(file.helpers)
    found = reach(entry.check, helpers)
    if found.asks_surroundings:
        return uuid.uuid4()
    # A function may import a helper by itself, which its globals then do not show.
    return (
        (found.digest, file.effects) if found.digest and not found.names & helpers else file.digest
    )


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:20]
