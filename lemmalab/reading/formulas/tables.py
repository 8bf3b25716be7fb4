"""The cells of a `cases` environment or of a matrix, as lists in brackets."""

from lemmalab.reading.formulas import signs
from lemmalab.reading.tokens import Stream, Token, Tokens

_FILLING = {*signs.TEXT, *signs.SILENT, "\\mathrm", "\\quad", "if", "for", "when"}
_OTHERWISE = (["otherwise"], ["else"], ["o", "w"])


def rows(tokens: Tokens) -> list[Token]:
    """A list of rows, each a list of cells."""
    stream, found = Stream(tokens), list[Token]()
    while stream.peek():
        cells = (Token(",") if each.text == "&" else each for each in stream.until("\\\\"))
        found += [Token(","), Token("("), *cells, Token(")")]
        stream.optional()
    return [Token("("), *found[1:], Token(")")]


def cases(tokens: Tokens) -> list[Token]:
    """A value, its condition, the next value. Nothing, unless only the last is "otherwise"."""
    rows, cells = Stream(tokens), list[list[Token]]()
    while rows.peek():
        row = Stream(rows.until("\\\\"))
        value, condition = row.until("&"), row.until("&")
        texts = [each.text for each in condition if each.text not in {*_FILLING, *"{}.,;"}]
        if not texts or row or (texts in _OTHERWISE and rows.peek()):
            return []
        cells += [value] if texts in _OTHERWISE else [value, condition]
    found: list[Token] = []
    for cell in cells:
        kept = [each for each in cell if each.text not in _FILLING]
        marks = [p for p, each in enumerate(kept) if each.text not in "{}"]
        stops = [p for p in marks[:1] + marks[-1:] if kept[p].text in ",.;"]
        if not marks or any(kept[p].text == "," for p in marks if p not in stops):
            return []
        found += [Token(","), *(each for p, each in enumerate(kept) if p not in stops)]
    return [Token("("), *found[1:], Token(")")] if len(cells) > 2 else []
