"""The results of a paper: their names, their text, and which of them each proof uses."""

import re
from collections.abc import Iterator, Mapping, Sequence

from lemmalab.reading.document import Document
from lemmalab.reading.headings import printed, references
from lemmalab.reading.outline import Link, Result
from lemmalab.reading.passages import Break, Math, Passage, Piece, Reference
from lemmalab.reading.tokens import HINT, Stream, Token, written

_RANGE = re.compile(r"\)?(-+|\N{EN DASH}|to|through)([A-Z][a-z]*)?\(?")


def fill_ranges(paper: Document) -> None:
    """Let "Assumptions 1--3" refer to Assumption 2 as well."""
    stated = [each for each in paper.body.inside() if each.kind == "result"]
    for passage in (paper.body, *paper.body.inside()):
        pieces = passage.pieces
        cited = [(k, each) for k, each in enumerate(pieces) if isinstance(each, Reference)]
        for (start, first), (end, last) in zip(cited[-2::-1], cited[::-1], strict=False):
            one, other = paper.labels.get(first.label), paper.labels.get(last.label)
            if end - start > 8 or not (one and other and one in stated and other in stated):
                continue
            words = "".join(getattr(each, "text", "?") for each in pieces[start + 1 : end])
            if _RANGE.fullmatch(words.replace(" ", "")) and one.title == other.title:
                inner = stated[stated.index(one) + 1 : stated.index(other)]
                labels = [
                    e.label or f"{e.title} {e.number}".lower()
                    for e in inner
                    if e.title == one.title
                ]
                pieces[start + 1 : start + 1] = map(Reference, labels)


def named(paper: Document) -> dict[Passage, str]:
    names: dict[Passage, str] = {}
    for passage in paper.body.inside():
        if passage.kind == "result":
            kind = passage.environment.rstrip("*").replace("restatable", passage.title.lower())
            name = passage.label or "-".join(filter(None, (kind, passage.number)))
            name = first = name.replace("#", "-")  # in an id, that sign would name a part
            copies = 1
            while name in names.values():
                name = f"{first}-{(copies := copies + 1)}"
            names[passage] = name
    return names


def results(
    paper: Document, owners: Mapping[Passage, Passage], links: Mapping[Passage, Sequence[Link]]
) -> tuple[Result, ...]:
    names = named(paper)
    uses = _without_circles(list(names), list(_uses(paper, owners)))
    stated = tuple(
        Result(
            name=name,
            title=f"{passage.title} {passage.number}".strip()
            + (f" ({passage.note})" if passage.note else ""),
            text=_text(passage, paper),
            file=passage.start.file,
            line=passage.start.line,
            uses=tuple(names[each] for each in uses[passage]),
            links=tuple(links.get(passage, ())),
        )
        for passage, name in names.items()
    )
    if not (loose := tuple(links.get(paper.body, ()))):
        return stated
    text = Result(
        name="running-text" + "-" * ("running-text" in names.values()),
        title="Calculations in the text",
        text="These lines stand outside any statement, or in a proof whose result is not known.",
        file=loose[0].file,
        line=loose[0].line,
        links=loose,
    )
    return (*stated, text)


def _uses(paper: Document, owners: Mapping[Passage, Passage]) -> Iterator[tuple[Passage, Passage]]:
    """A result also uses the one that states it again, since that has its proof."""
    stated = [each for each in paper.body.inside() if each.kind == "result"]
    numbered = {f"{each.title} {each.number}".lower(): each for each in reversed(stated)}
    for proof, owner in owners.items():
        for label in _cited_in(proof):
            if cited := paper.labels.get(label) or numbered.get(label):
                yield owner, owners.get(cited, cited)
    for again in stated:
        first = paper.labels.get(again.about[0]) if again.about else None
        is_repeated = re.search(r"restat|formal|full|^(\w+ )?[\w.]+$", again.note or "?", re.I)
        if first and first.title == again.title and (is_repeated or first.number == again.number):
            yield first, again


def _without_circles(
    stated: list[Passage], edges: list[tuple[Passage, Passage]]
) -> dict[Passage, list[Passage]]:
    """A proof may mention a result that rests on it, as in "this is used in Theorem 2".

    References backwards are taken first, and one that would close a circle is left out.
    """
    places = {each: place for place, each in enumerate(stated)}
    uses: dict[Passage, list[Passage]] = {each: [] for each in stated}
    known = (edge for edge in dict.fromkeys(edges) if edge[1] in places)
    for user, used in sorted(known, key=lambda edge: places[edge[1]] > places[edge[0]]):
        reached = [used]
        for each in reached:
            reached += [other for other in uses[each] if other not in reached]
        if user not in reached:
            uses[user].append(used)
    return uses


def _cited_in(passage: Passage) -> Iterator[str]:
    """The labels, and for a number that is typed out, the words: "lemma 2.1"."""
    for piece in passage.pieces:
        if isinstance(piece, Reference):
            yield piece.label
        elif isinstance(piece, Math):
            yield from references(piece.tokens)
    words = "".join(getattr(each, "text", "?") for each in passage.pieces).lower()
    for typed in re.finditer(
        r"(\w+) ((?:[a-z]\.?)?\d+(?:\.\d+)*)(?! (?:of|in|from) \?)(?![\d.]\d)", words
    ):
        yield typed[0]


def _text(passage: Passage, paper: Document) -> str:
    text = ""
    for piece in passage.pieces:
        text += _shown(piece, text, paper)
    return " ".join(text.split())


def _shown(piece: Piece, before: str, paper: Document) -> str:
    if isinstance(piece, Token):
        return "" if piece.text.startswith(HINT) else piece.text
    if isinstance(piece, Reference) and (number := paper.equations.get(piece.label)):
        return number if before.endswith("(") else f"({number})"
    if isinstance(piece, Reference):
        has_title = re.search(r"([A-Z][a-z]+\.?|\d,?|\d,? and|\d ?-+|\() ?$", before[-30:])
        comma = ", " * before[-1:].isdigit()
        return comma + printed(piece.label, paper.labels, titled=not has_title)
    if not isinstance(piece, Math):
        return " \N{BULLET} " if piece == Break("item") else " "
    stream, tokens = Stream([e for e in piece.tokens if e.text != "$"]), list[Token]()
    while stream:  # rows and columns stay only in the tables of the formula
        if (token := stream.take()).text == "\\begin":
            table = Stream(stream.rest[:-20:-1]).name()
            tokens += [token, *(stream.body(table) or ())]
        else:
            tokens += [Token("\\quad")] if token.text == "\\\\" else [token] * (token.text != "&")
    formula = written(tokens)
    return formula and (f" $${formula}$$ " if piece.display else f"${formula}$")
