"""Read a paper: its outline, and each relation of its statements and proofs."""

from pathlib import Path

from lemmalab.reading import graph
from lemmalab.reading.document import document
from lemmalab.reading.expansion import Expansion
from lemmalab.reading.hints import from_file
from lemmalab.reading.outline import Outline
from lemmalab.reading.sources import Sources, sources
from lemmalab.reading.walk import Walk
from lemmalab.statements.statement import Statement


def read(path: Path, hints: Path | None = None) -> Outline:
    """Read a .tex file, a folder or a .tar.gz, or raise ValueError("file:line: ...")."""
    return _outline(sources(path), hints)


def read_statement(text: str) -> Statement:
    """Read one statement in a paper's words, or raise ValueError saying what is not understood."""
    source = f"\\begin{{theorem}}{text}\n\\end{{theorem}}"
    links = _outline(Sources("statement", {"statement": source}.get), None).results[0].links
    for link in links:
        if link.obstacle:
            raise ValueError(f"{link.file}:{link.line}: {link.obstacle}")
    if len(links) != 1:
        raise ValueError(f"statement:1: it claims {len(links)} relations, and not one")
    if len(links[0].readings) != 1:
        raise ValueError(f"statement:{links[0].line}: its notation has several readings")
    return links[0].readings[0]


def _outline(found: Sources, hints: Path | None) -> Outline:
    expansion = Expansion(found)
    paper = document(expansion.paper())
    passages = {name: passage for passage, name in graph.named(paper).items()} | {"": paper.body}
    given = from_file(hints, passages) if hints else {}
    walk = Walk(paper, expansion, {passages[label]: lines for label, lines in given.items()})
    return Outline(
        stem=Path(found.main).stem,
        title=paper.title,
        authors=paper.authors,
        results=graph.results(paper, walk.links()),
        files=tuple(expansion.files),
    )
