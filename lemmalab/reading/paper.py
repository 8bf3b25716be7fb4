"""Read a paper: its outline, and each relation of its statements and proofs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lemmalab.reading import graph
from lemmalab.reading.document import document
from lemmalab.reading.equations import Row, number_at
from lemmalab.reading.expansion import Expansion
from lemmalab.reading.hints import from_file
from lemmalab.reading.outline import Link, Outline
from lemmalab.reading.owners import owners
from lemmalab.reading.proposals import proposed
from lemmalab.reading.sources import Sources, folder_of, sources
from lemmalab.reading.walk import Walk
from lemmalab.statements.statement import Statement

_LONGEST_EXCERPT = 300
_ONLY_CITED = re.compile("showonlyrefs|autonum")
"""With these, an equation has a number only if it is cited, and we give none."""


def read(path: Path, hints: Path | None = None, *, steps: bool = True) -> Outline:
    """Read a .tex file, a folder or an archive, or raise ValueError("file:line: ...").

    steps: without them it is an outline, which leaves out the proofs and is not for checking.
    """
    try:
        outline = _outline(sources(path), hints, steps)
    except ValueError as error:
        # The place is given as the user would type it, so that an editor finds it.
        file, colon, rest = str(error).partition(":")
        typed = folder_of(path) / file
        if len(file) < 200 and typed.is_file() and file != str(hints):
            raise ValueError(f"{typed}{colon}{rest}") from None
        raise
    if not outline.results:
        raise ValueError(f"{path}:1: it has no theorem, lemma or other such environment")
    return outline


def read_statement(text: str) -> Statement:
    """Read one statement in a paper's words, or raise ValueError saying what is not understood."""
    source = f"\\begin{{theorem}}{text}\n\\end{{theorem}}"
    links = _outline(Sources("statement", {"statement": source}.get), None, False).results[0].links
    for link in links:
        if link.obstacle:
            raise ValueError(f"{link.file}:{link.line}: {link.obstacle}")
    if len(links) != 1:
        raise ValueError(f"statement:1: it claims {len(links)} relations, and not one")
    if len(links[0].readings) != 1:
        raise ValueError(f"statement:{links[0].line}: its notation has several readings")
    return links[0].readings[0]


def _outline(found: Sources, hints: Path | None, steps: bool) -> Outline:
    expansion = Expansion(found)
    paper = document(expansion.files.paper())
    proofs = owners(paper)
    graph.fill_ranges(paper)
    passages = {name: passage for passage, name in graph.named(paper).items()} | {"": paper.body}
    given = from_file(hints, passages) if hints else {}
    extra = {passages[label]: lines for label, lines in given.items()}
    links = Walk(paper, proofs, expansion, extra, steps=steps).links()
    texts = expansion.files.texts
    lines = {name: re.split("\r\n?|\n", text) for name, text in texts.items()}
    rows = [] if any(map(_ONLY_CITED.search, texts.values())) else expansion.equations.rows
    paper.equations = {label: row.number or "" for row in rows for label in row.labels}
    quoted = {home: [_finished(each, lines, rows) for each in own] for home, own in links.items()}
    return Outline(
        stem=Path(found.main).stem,
        title=paper.title,
        authors=paper.authors,
        results=graph.results(paper, proofs, quoted),
        files=tuple(lines),
        others=tuple(name for name in found.others if name not in lines),
    )


def _finished(link: Link, lines: Mapping[str, list[str]], rows: Sequence[Row]) -> Link:
    line = "".join(lines.get(link.file, ())[link.line - 1 : link.line])
    return replace(
        link,
        hint=proposed(link),
        excerpt=" ".join(line.split())[:_LONGEST_EXCERPT],
        equation=number_at(rows, link.file, link.line),
    )
