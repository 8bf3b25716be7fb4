"""The parts of a document: passages of words, formulas and references, one inside another."""

from dataclasses import dataclass, field

from pylatexenc.latex2text import LatexNodes2Text

from lemmalab.reading.tokens import Token, Tokens, written

_TEXT = LatexNodes2Text(math_mode="verbatim")


@dataclass(frozen=True)
class Math:
    """What stands between dollars, or in a display. labels: those of its equations."""

    tokens: Tokens
    display: bool = False
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reference:
    label: str


@dataclass(frozen=True)
class Break:
    """kind: "paragraph", "item", "list" (its end), "line" (of an algorithm) or "section"."""

    kind: str


@dataclass(eq=False)
class Passage:
    """kind: "text", "result", "proof" or "algorithm".

    note: what stands in square brackets after its start.
    about: for a proof, the labels that its heading names.
    """

    kind: str
    start: Token
    environment: str = ""
    title: str = ""
    number: str = ""
    note: str = ""
    label: str = ""
    about: tuple[str, ...] = ()
    pieces: list["Piece"] = field(default_factory=list)
    hints: list[Token] = field(default_factory=list)

    def inside(self) -> list["Passage"]:
        """All passages within it, in the paper's order."""
        inner = [each for each in self.pieces if isinstance(each, Passage)]
        return [each for passage in inner for each in (passage, *passage.inside())]


Piece = Token | Math | Reference | Break | Passage


def plain(tokens: Tokens) -> str:
    """Text without its markup, with formulas in dollars."""
    text = written(tokens)
    if any(each.text[0] in "\\{~" for each in tokens):
        try:
            text = _TEXT.latex_to_text(text)
        except (LookupError, TypeError, ValueError, AttributeError):
            # The converter trips over a command that lacks its arguments.
            text = written(each for each in tokens if each.text[0] not in "\\{}")
    return " ".join(text.split())
