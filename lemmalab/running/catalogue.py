"""Papers, claims and checks together, with where each is written and how a worker finds it."""

import importlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

from lemmalab.declaring.claims import Check, Claim
from lemmalab.declaring.papers import Paper
from lemmalab.judging.links import checked
from lemmalab.reading.outline import Link, Result
from lemmalab.running import claims_file
from lemmalab.running.claims_file import ClaimsFile

_BOUNDS = ("bounds", "lower_bounds", "sharper")


@dataclass(frozen=True)
class Linked:
    """A relation that was read from LaTeX. It is plain data, so a worker need not read again."""

    link: Link
    claim: Claim
    name: str

    @property
    def check(self) -> Check:
        return checked(self.link, self.claim, self.name)


@dataclass(frozen=True)
class Address:
    """What another process needs in order to find a check again.

    origin, position: an installed module's name or an author's file, and the check's place there.
    packages: the installed packages that its paper is made of.
    changes: fields of a rate to replace, for a sweep in another regime.
    """

    origin: str | ClaimsFile | Linked
    position: int = 0
    packages: tuple[str, ...] = ()
    changes: dict[str, Any] | None = None

    @property
    def file(self) -> ClaimsFile | None:
        return self.origin if isinstance(self.origin, ClaimsFile) else None

    @property
    def link(self) -> Link | None:
        return self.origin.link if isinstance(self.origin, Linked) else None

    def resolve(self) -> Check:
        if isinstance(self.origin, Linked):
            return self.origin.check
        if isinstance(self.origin, str):
            names = vars(importlib.import_module(self.origin))
            found = claims_file.declared(names.values(), Check)[self.position]
        else:
            found = claims_file.load(self.origin).checks[self.position]
        method: Any = found.method
        return replace(found, method=replace(method, **self.changes)) if self.changes else found


@dataclass(frozen=True)
class Entry:
    """A check. `typed` is the author's file or folder as the command gave it."""

    check: Check
    address: Address
    source: str
    typed: str | None = None


@dataclass(frozen=True)
class Listed:
    """A claim, the file that states it, the paper that it belongs to, and its LaTeX as read."""

    claim: Claim
    source: str
    paper: Paper | None = None
    read: Result | None = None


@dataclass(frozen=True)
class Catalogue:
    """`left_out` holds the checks of these claims that a selection passed over."""

    claims: dict[str, Listed] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    left_out: list[Entry] = field(default_factory=list)

    @property
    def papers(self) -> list[Paper]:
        return list(
            {each.paper.id: each.paper for each in self.claims.values() if each.paper}.values()
        )

    def checks_of(self, id: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.check.claim.id == id]

    def only(self, ids: set[str]) -> "Catalogue":
        """Keep the claims and the checks that have these ids, and the claims of those checks."""
        entries = [entry for entry in self.entries if entry.check.id in ids]
        kept = ids | {entry.check.claim.id for entry in entries}
        rest = [e for e in self.entries if e.check.claim.id in kept and e.check.id not in ids]
        return Catalogue(
            {id: each for id, each in self.claims.items() if id in kept}, entries, rest
        )


def gather(claims: Iterable[Listed], entries: list[Entry], papers: Iterable[Paper]) -> Catalogue:
    """List each claim once, under the paper whose id it starts with.

    A claim in Python with the id of one that was read from LaTeX stands for that one.
    """
    by_id = {paper.id: paper for paper in papers}
    listed: dict[str, Listed] = {}
    for each in sorted(claims, key=lambda each: not each.read):
        first = listed.setdefault(
            each.claim.id,
            replace(each, paper=each.paper or by_id.get(each.claim.id.partition("/")[0])),
        )
        if first.read and not each.read:
            bounds = {name: getattr(each.claim, name) for name in _BOUNDS if each.claim.bounds}
            listed[each.claim.id] = replace(first, claim=replace(first.claim, **bounds))
        elif first.claim != each.claim and not _same_function(first.claim, each.claim):
            raise ValueError(
                f"two claims have the id {each.claim.id} ({first.source} and {each.source}); "
                "rename one"
            )
    return Catalogue(listed, entries)


def _same_function(first: Claim, second: Claim) -> bool:
    """A lemma without `claim=` may be declared several times under one name, as in a loop."""
    return first.module == second.module == Check.__module__


def check_uses(catalogue: Catalogue, known: Catalogue) -> None:
    """Refuse a proof that uses a claim or a part that `known` lacks, or that rests on itself."""
    for id, each in catalogue.claims.items():
        if each.claim.is_reference:
            raise ValueError(
                f"{each.source} has a check of {id}, which is no known claim; correct the label, "
                "or name the paper's source too"
            )
        for used, _, part in (use.partition("#") for use in each.claim.uses):
            if used not in known.claims:
                raise ValueError(
                    f"{id} uses {used}, which is no known claim; correct the id, or verify the "
                    "file that states it too"
                )
            if part and part not in {entry.check.options.part for entry in known.checks_of(used)}:
                raise ValueError(f"{id} uses the part {part!r} of {used}, which has no such part")
    graph = {
        id: [use.partition("#")[0] for use in each.claim.uses] for id, each in known.claims.items()
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        raise ValueError(f"`uses` has a cycle: {' uses '.join(error.args[1][::-1])}") from None
