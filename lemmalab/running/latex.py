"""The claims and checks of a paper that is read from its LaTeX source."""

from collections import Counter
from pathlib import Path

from lemmalab.declaring.claims import Claim
from lemmalab.declaring.papers import Paper
from lemmalab.reading.outline import Result
from lemmalab.reading.paper import read
from lemmalab.reading.sources import folder_of
from lemmalab.running.catalogue import Address, Catalogue, Entry, Linked, Listed


def catalogue_of_source(path: Path, typed: str, hints: Path | None) -> Catalogue:
    outline = read(path, hints)
    paper = Paper(
        id=outline.stem,
        title=outline.title or outline.stem,
        authors=outline.authors,
        note=outline.note,
    )
    folder, claims, entries = folder_of(path), {}, []
    for result in outline.results:
        claim = Claim(
            id=f"{paper.id}/{result.name}",
            title=result.title,
            statement=result.text,
            uses=tuple(f"{paper.id}/{name}" for name in result.uses),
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
