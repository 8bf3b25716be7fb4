import pytest

import lemmalab
from lemmalab.declaring.claims import Claim
from lemmalab.judging.links import checked
from lemmalab.reading.paper import read

CLAIM = Claim(id="paper/claim", title="A claim", statement="It is read from LaTeX.")


@pytest.fixture
def outline_of(tmp_path):
    """Read a source, with any further files given as name=text. A fault of the reader fails."""

    def outline(source, hints=None, **files):
        for name, text in {"paper": source, **files}.items():
            (tmp_path / (name if "." in name else f"{name}.tex")).write_text(text)
        if hints is not None:
            (tmp_path / "hints.txt").write_text(hints)
        found = read(tmp_path / "paper.tex", None if hints is None else tmp_path / "hints.txt")
        for link in (each for result in found.results for each in result.links):
            assert "fault in lemmalab" not in link.obstacle, link.obstacle
        return found

    return outline


@pytest.fixture
def links_of(outline_of):
    def links(statement, proof="", before="", hints=None):
        source = f"{before}\n\\begin{{lemma}}\\label{{it}}\n{statement}\n\\end{{lemma}}\n"
        source += f"\\begin{{proof}}\n{proof}\n\\end{{proof}}"
        return outline_of(source, hints).results[-1].links

    return links


@pytest.fixture(scope="session")
def outcome():
    return lambda link: lemmalab.run(checked(link, CLAIM, "link"), proofs=False)


@pytest.fixture(scope="session")
def verdict(outcome):
    return lambda link: outcome(link).verdict


@pytest.fixture(scope="session")
def quick_verdict():
    """With a short search, for tests of how a line is read."""
    return lambda link: (
        lemmalab.run(checked(link, CLAIM, "link"), profile="quick", proofs=False).verdict
    )
