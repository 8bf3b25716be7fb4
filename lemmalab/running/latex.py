"""The claims and checks of a paper that is read from its LaTeX source."""

from collections import Counter
from pathlib import Path

from lemmalab.declaring.claims import Claim
from lemmalab.declaring.papers import Paper
from lemmalab.reading.outline import Outline, Result
from lemmalab.reading.paper import read
from lemmalab.running.catalogue import Address, Catalogue, Entry, Linked, Listed


def catalogue_of_source(path: Path, typed: str, hints: Path | None) -> Catalogue:
    outline = read(path, hints)
    if not outline.results:
        raise ValueError(f"{typed} has no theorem, lemma or other such environment")
    paper = Paper(
        id=outline.stem,
        title=outline.title or outline.stem,
        authors=outline.authors,
    )
    # Places are given as the user would type them, so that an editor finds them.
    folder = path if path.is_dir() else path.parent if path.suffix.lower() == ".tex" else Path()
    claims, entries, uses = {}, [], _without_circles(outline)
    for result in outline.results:
        claim = Claim(
            id=f"{paper.id}/{result.name}",
            title=result.title,
            statement=result.text,
            uses=tuple(f"{paper.id}/{name}" for name in uses[result.name]),
        )
        claims[claim.id] = Listed(claim, f"{folder / result.file}:{result.line}", paper, result)
        for name, link in zip(_names(result), result.links, strict=True):
            linked = Linked(link, claim, name)
            source = f"{folder / link.file}:{link.line}"
            entries.append(Entry(linked.check, Address(linked), source, typed))
    return Catalogue(claims, entries)


def _names(result: Result) -> list[str]:
    """Name the links statement, statement-2, ... and step-1, step-2, ..."""
    names, seen = [], Counter[str]()
    for link in result.links:
        seen[word := "statement" if link.role == "printed" else "step"] += 1
        names.append(word if (word, seen[word]) == ("statement", 1) else f"{word}-{seen[word]}")
    return names


def _without_circles(outline: Outline) -> dict[str, list[str]]:
    """A proof may mention a result that rests on it, as in "this is used in Theorem 2".

    References backwards are taken first, and one that would close a circle is left out.
    """
    places = {result.name: place for place, result in enumerate(outline.results)}
    uses: dict[str, list[str]] = {name: [] for name in places}
    edges = [(each.name, used) for each in outline.results for used in each.uses if used in places]
    for user, used in sorted(edges, key=lambda edge: places[edge[1]] > places[edge[0]]):
        reached, waiting = set(), [used]
        while waiting:
            reached.add(name := waiting.pop())
            waiting += set(uses[name]) - reached
        if user not in reached:
            uses[user].append(used)
    return uses
