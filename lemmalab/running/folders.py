"""Finds the papers, claims and checks in an author's file, folder or package."""

import os
from collections.abc import Iterator
from pathlib import Path

from lemmalab.running import claims_file
from lemmalab.running.catalogue import Address, Catalogue, Entry, Listed, gather
from lemmalab.running.claims_file import ClaimsFile, is_script

MAX_MODULES = 1000


def catalogue_at(path: Path, typed: str) -> Catalogue:
    """Load a file, or those modules of a folder that lead to lemmalab. Other scripts do not run."""
    path = path.absolute()
    files = files_of_claims(path) if path.is_dir() else [claims_file.read(path)]

    def source(place: Path, file: ClaimsFile) -> str:
        if place.is_relative_to(path) and place != path:
            return place.relative_to(path).as_posix()
        return place.name if place.parent == file.path.parent else file.path.name

    entries: list[Entry] = []
    claims, papers = [], []
    for file in files:
        loaded = claims_file.load(file)
        # A module that imports a check from its neighbour does not declare it a second time.
        earlier = {(entry.check.id, entry.check.location) for entry in entries}
        for position, found in enumerate(loaded.checks):
            place, line = found.location
            if (found.id, found.location) not in earlier:
                failed = claims_file.load_failure(found)
                where = source(file.path, file) if failed else f"{source(place, file)}:{line}"
                entries.append(Entry(found, Address(file, position), where, typed))
        claims += [Listed(claim, source(claim.path, file)) for claim in loaded.claims]
        papers += loaded.papers
    if not claims:
        raise ValueError(
            f"{typed} has no claims: decorate a function with @inequality, @identity, "
            "@expectation, @big_o, @rate or @probability"
        )
    return gather(claims, entries, papers)


def files_of_claims(folder: Path) -> list[ClaimsFile]:
    return [file for file in map(claims_file.read, _modules(folder)) if _has_claims(file)]


def _modules(folder: Path) -> list[Path]:
    found = []
    for module in _walk(folder):
        found.append(module)
        if len(found) > MAX_MODULES:
            raise ValueError(f"{folder} has over {MAX_MODULES:,} modules; name a smaller folder")
    return found


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not (name.startswith(".") or name in ("build", "site-packages") or is_script(name))
            and not Path(parent, name, "pyvenv.cfg").exists()
        )
        for path in (Path(parent, name) for name in sorted(names)):
            if path.suffix.lower() == ".py" and path.name[0] != "." and not is_script(path.stem):
                yield path


def _has_claims(file: ClaimsFile) -> bool:
    texts = [file.text.encode(), *(text for _, text in file.helpers)]
    return any(b"lemmalab" in text for text in texts)
