"""Finished checks, saved one by one so that `--resume` can skip them."""

import hashlib
import json
from dataclasses import asdict
from functools import cache
from pathlib import Path

from lemmalab.declaring.claims import Outcome
from lemmalab.running.assembly import versions
from lemmalab.running.fingerprints import code_digest, distributions, file_digest
from lemmalab.running.runner import Finished, Request
from lemmalab.storing.files import write_all


class Store:
    """A file's name holds a digest of all that its outcome depends on, so stale work is unseen.

    Which modules a check imports is known only once it has run, so those are listed inside.
    """

    def __init__(self, out: Path, data_dir: Path | None) -> None:
        self.folder = out / ".resume"
        self._libraries = _digest((versions(), distributions()))
        self._file_digest = cache(file_digest)
        self._used: set[Path] = set()
        listing = sorted(data_dir.iterdir()) if data_dir else []
        self._data = [(p.name, p.stat().st_size, p.stat().st_mtime) for p in listing if p.is_file()]

    def _path(self, request: Request) -> Path:
        check, address = request.entry.check, request.entry.address
        inputs = (
            request.context,
            self._libraries,
            code_digest(address.packages),
            address.file and address.file.digest,
            self._data if check.method.kind == "experiment" else None,
        )
        self._used.add(path := self.folder / f"{_digest(check.id)}-{_digest(inputs)}.json")
        return path

    def save(self, finished: Finished) -> None:
        """Keep a verdict. An error or a skip may have a passing cause, so it is tried again."""
        if finished.outcome.verdict not in ("error", "skipped"):
            record = vars(finished) | {"request": None, "outcome": asdict(finished.outcome)}
            write_all({self._path(finished.request): json.dumps(record)})

    def find(self, request: Request) -> Finished | None:
        try:
            record = json.loads(self._path(request).read_bytes())
            kept = Finished(
                request, Outcome(**record["outcome"]), record["seconds"], record["files"]
            )
            fresh = all(self._file_digest(path) == then for path, then in kept.files.items())
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return None
        return kept if fresh else None

    def forget_older(self) -> None:
        """Remove what other runs left of the checks that this run has now reported."""
        checks = {path.name.partition("-")[0] for path in self._used}
        for path in self.folder.glob("*.json"):
            if path not in self._used and path.name.partition("-")[0] in checks:
                path.unlink(missing_ok=True)


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:20]
