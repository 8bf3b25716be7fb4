"""Read a paper: its outline, and each relation of its statements and proofs."""

from pathlib import Path

from lemmalab.reading.document import document
from lemmalab.reading.expansion import Expansion
from lemmalab.reading.graph import results
from lemmalab.reading.outline import Outline
from lemmalab.reading.sources import sources


def read(path: Path, hints: Path | None = None) -> Outline:
    """Read a .tex file, a folder or a .tar.gz, or raise ValueError("file:line: ...")."""
    found = sources(path)
    expansion = Expansion(found)
    paper = document(expansion.paper())
    return Outline(
        stem=Path(found.main).stem,
        title=paper.title,
        authors=paper.authors,
        results=results(paper, {}),
        files=tuple(expansion.files),
    )
