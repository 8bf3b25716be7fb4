"""Collects the checks, built-in and an author's, and picks those that a command names."""

import difflib
import importlib
import pkgutil
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from lemmalab import claims_file
from lemmalab.claims_file import ClaimsFile
from theory.checking import Check, Claim

PAPERS = ("pareto", "multitask")
ROOT = Path(__file__).parent.parent

# Statements come first, in this order, and the rest by number.
_ORDER = ("thm", "cor", "prop", "lemma", "claim", "kkt", "appendix", "eq", "remark", "fig")
_ROLES = ("printed", "reconstructed", "repair", "sharper", "step", "control")


@dataclass(frozen=True)
class Address:
    """What another process needs in order to find a check again.

    place: a module's name and the check's name in it, or an author's file and its position there.
    changes: fields of a rate to replace, for a sweep in another regime.
    """

    place: tuple[str, str] | tuple[ClaimsFile, int]
    changes: dict[str, Any] | None = None

    @property
    def file(self) -> ClaimsFile | None:
        return self.place[0] if isinstance(self.place[0], ClaimsFile) else None

    def resolve(self) -> Check:
        if self.file:
            found = claims_file.load(self.file)[int(self.place[1])]
        else:
            found = getattr(importlib.import_module(str(self.place[0])), str(self.place[1]))
        method: Any = found.method
        return replace(found, method=replace(method, **self.changes)) if self.changes else found


@dataclass(frozen=True)
class Entry:
    """A check, with where it and its claim are written. `typed` is an author's path as given."""

    check: Check
    address: Address
    claim_source: str
    source: str
    typed: str | None = None


def _modules(layer: str) -> Iterator[ModuleType]:
    for paper in PAPERS:
        package = importlib.import_module(f"{layer}.{paper}")
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            yield importlib.import_module(found.name)


@cache
def built_in() -> list[Entry]:
    """Return every check that a module of a paper's `theory` or `sims` package declares."""
    places: dict[Check, tuple[str, str]] = {}
    sources: dict[str, str] = {}
    for module in [*_modules("theory"), *_modules("sims")]:
        path = Path(str(module.__file__))
        for name, value in vars(module).items():
            if isinstance(value, Check):
                places.setdefault(value, (module.__name__, name))
            elif isinstance(value, Claim) and f'"{value.id}"' in path.read_text("utf-8"):
                sources.setdefault(value.id, _relative(path))
    entries = []
    for found, place in places.items():
        path, line = found.location
        source = sources.get(found.claim.id, _relative(path))
        entries.append(Entry(found, Address(place), source, f"{_relative(path)}:{line}"))
    return sorted(entries, key=_position)


def _relative(path: Path) -> str:
    return path.resolve().relative_to(ROOT.resolve()).as_posix()


def _position(entry: Entry) -> tuple[int, int, str, int]:
    paper, name = entry.check.claim.id.split("/")
    family = next((n for n, start in enumerate(_ORDER) if name.startswith(start)), len(_ORDER))
    return PAPERS.index(paper), family, name, _ROLES.index(entry.check.options.role)


def from_file(typed: str) -> list[Entry]:
    """Return the checks of an author's file."""
    file = claims_file.read(Path(typed))
    entries = []
    for index, found in enumerate(claims_file.load(file)):
        path, line = found.location
        source = file.path.name if claims_file.load_failure(found) else f"{path.name}:{line}"
        entries.append(Entry(found, Address((file, index)), file.path.name, source, typed))
    if not entries:
        raise ValueError(
            f"{typed} has no claims: decorate a function with @inequality, @identity, @rate or "
            "@probability"
        )
    return entries


def select(selectors: Sequence[str]) -> list[Entry]:
    """Return the checks named by ids, id prefixes and files; with no selector, all built-in ones.

    A file stands for all its checks, unless an id picks some of them.
    """
    paths = {Path(name).resolve(): name for name in selectors if name.lower().endswith(".py")}
    files = [from_file(name) for name in paths.values()]
    authors = [entry for entries in files for entry in entries]
    chosen: set[Check] = set()
    for name in selectors:
        if not name.lower().endswith(".py"):
            found = _matches(name, authors) or _matches(name, built_in())
            if not found:
                raise ValueError(_unknown(name, authors + built_in()))
            chosen |= found
    for entries in files:
        own = {entry.check for entry in entries}
        if not own & chosen:
            chosen |= own
    papers = built_in() if not selectors or chosen - {entry.check for entry in authors} else []
    selected = [entry for entry in papers + authors if entry.check in chosen or not selectors]

    for id, count in Counter(entry.check.id for entry in selected).items():
        if count > 1:
            places = " and ".join(entry.source for entry in selected if entry.check.id == id)
            raise ValueError(
                f"two checks have the id {id} ({places}); rename one, or use @check(name=...)"
            )
    failures = [claims_file.load_failure(entry.check) for entry in selected]
    if all(failures):
        raise ValueError(failures[0])
    return selected


def _matches(name: str, entries: list[Entry]) -> set[Check]:
    """Prefer whole parts of an id, so that one id never also selects a longer one."""
    for prefix in (name.rstrip("/") + "/", name):
        if found := {entry.check for entry in entries if f"{entry.check.id}/".startswith(prefix)}:
            return found
    return set()


def _unknown(name: str, entries: list[Entry]) -> str:
    claims = [entry.check.claim.id for entry in entries]
    ids = [entry.check.id for entry in entries] if name.count("/") > 1 else [*PAPERS, *claims]
    # People drop the paper's name, and write Theorem 1 for thm1.
    wanted = re.sub(
        r"\s|(?<=cor)ollary|(?<=prop)osition", "", name.lower().replace("theorem", "thm")
    )
    spellings = {id.lower(): id for id in ids} | {id.lower().partition("/")[2]: id for id in ids}
    near = difflib.get_close_matches(wanted, spellings, n=3, cutoff=0.4)
    hint = ", ".join(dict.fromkeys(spellings[spelling] for spelling in near))
    return f"unknown id {name!r}; " + (f"nearest: {hint}" if hint else "see `lemmalab list`")
