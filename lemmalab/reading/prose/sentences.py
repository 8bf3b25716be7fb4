"""A passage as sentences of words, formulas and references."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lemmalab.reading.document import document
from lemmalab.reading.formulas.displays import Formula, Text, parts
from lemmalab.reading.formulas.nodes import Node
from lemmalab.reading.passages import Break, Math, Passage, Piece, Reference
from lemmalab.reading.prose.lexicon import ABBREVIATIONS
from lemmalab.reading.tokens import HINT, Token, Tokens

Item = str | Formula | Reference
_NUMBERED = {"assumption", "assumptions", "lemma", "theorem", "proposition", "algorithm"}
_LOOKING_BACK = {"inequality", "equality", "step", "line", "holds", "valid", "inequalities"}


@dataclass(frozen=True)
class Sentence:
    """after: the kind of break before it, if any. asides: what it has in brackets."""

    items: tuple[Item, ...]
    start: Token
    after: str = ""
    asides: tuple[tuple[Item, ...], ...] = ()

    @cached_property
    def everything(self) -> tuple[Item, ...]:
        return self.items + tuple(item for aside in self.asides for item in aside)

    @cached_property
    def formulas(self) -> list[Formula]:
        return [each for each in self.everything if isinstance(each, Formula)]

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset[str]().union(*(each.names for each in self.formulas))

    @property
    def where(self) -> str:
        return f"{self.start.file}:{self.start.line}"


def quoted(items: Sequence[Item]) -> str:
    """The words as a message quotes them."""
    texts = [
        f"${e}$" if isinstance(e, Formula) else e for e in items if not isinstance(e, Reference)
    ]
    text = " ".join(texts).replace(" - ", "-").replace(" ,", ",")
    while len(text) > 120 and len(texts) > 1:
        texts.pop()
        text = " ".join(texts) + " ..."
    return f'"{text}"'


def sentences(pieces: Sequence[Piece]) -> list[Sentence | Passage | Token]:
    """The sentences, with the passages and the hints that stand between them."""
    found: list[Sentence | Passage | Token] = []
    items: list[Item] = []
    start, after, depth = Token(" "), "", 0

    def close() -> None:
        nonlocal items, after, depth
        if items:
            sentence, last = _with_asides(items, start, after), found[-1] if found else None
            if isinstance(last, Sentence) and _explains(sentence, last):
                joined = (*last.items, ",", *sentence.items)
                found[-1] = replace(last, items=joined, asides=last.asides + sentence.asides)
            else:
                found.append(sentence)
            after = ""
        items, depth = [], 0

    stream = list(_words(pieces))
    for place, (item, token) in enumerate(stream):
        if isinstance(item, Passage | Token):
            close()
            if after == "section":  # it has no sentence to start it
                found.append(Sentence((), token, after))
                after = ""
            found.append(item)
        elif isinstance(item, Break):
            coming = stream[place + 1][0] if place + 1 < len(stream) else None
            if not (item.kind == "paragraph" and getattr(coming, "display", False)):
                close()
                after = item.kind if item.kind != "paragraph" else after or item.kind
        elif item in (".", ":") and items[:1] == ["case"] and all(map(_is_mark, items[1:])):
            del items[1:]
        elif item in (".", ";") and depth <= 0:
            close()
        else:
            shown = items and getattr(items[-1], "display", False)
            if shown and isinstance(item, str) and token.text[0].isupper():
                close()
            start = start if items else token
            depth += (item == "(") - (item == ")")
            items.append(item)
    close()
    return found


def _explains(sentence: Sentence, last: Sentence) -> bool:
    """Whether it only says more about the formula before it."""
    opening = sentence.items[:6]
    shown = any(each.display for each in sentence.formulas)
    looks_back = not shown and bool(_LOOKING_BACK.intersection(opening))
    looks_back = looks_back and not {"by", "using", "applying"}.intersection(opening[:1])
    follows = opening[:1] in (("where",), ("here",)) or looks_back
    return follows and sentence.after in ("", "paragraph") and any(f.signs for f in last.formulas)


def _with_asides(items: list[Item], start: Token, after: str) -> Sentence:
    main: list[Item] = []
    asides: list[list[Item]] = []
    depth = 0
    for item in items:
        if item == "(" and not depth:
            asides.append([])
        elif item == ")" and not depth and len(main) == 1:
            main.clear()
        elif item not in ("(", ")"):
            (asides[-1] if depth else main).append(item)
        depth = max(0, depth + (item == "(") - (item == ")"))
    # A lone letter or number in brackets is the mark of an item or of a step.
    kept = [each for each in asides if each and not _is_label(each)]
    return Sentence(tuple(main), start, after, tuple(map(tuple, kept)))


def _is_label(items: list[Item]) -> bool:
    return all(map(_is_mark, items)) and len("".join(map(str, items))) < 4


def _is_mark(item: Item) -> bool:
    return len(str(item)) < 4 and not getattr(item, "signs", ()) and item not in ("not", "for")


def _words(pieces: Sequence[Piece]) -> Iterator[tuple[Item | Break | Passage | Token, Token]]:
    place, token, last = 0, Token(" "), ""
    while place < len(pieces):
        piece = pieces[place]
        place += 1
        if isinstance(piece, Math):
            token = next((each for each in piece.tokens if each.text != " "), token)
            yield from ((item, token._replace(text="$")) for item in _mathematics(piece))
            last = "$"
        elif not isinstance(piece, Token) or piece.text.startswith(HINT):
            yield piece, token
            last = ""
        elif piece.text != " ":
            token = piece
            word, place = _word(pieces, place - 1)
            if word[0].isdecimal() and last in _NUMBERED:
                yield Reference(f"{last.rstrip('s')} {word}"), token
            elif word[0].isdecimal():
                yield Formula((Node("number", word),), printed=(word,)), token
            elif (word == "-" and last == "$") or word[0].isalpha() or word in ",.;:()?…":
                yield word, token
            last = word


def _word(pieces: Sequence[Piece], place: int) -> tuple[str, int]:
    """A word, a number, or an abbreviation with its dots, and where it ends."""

    def text(at: int) -> str:
        piece = pieces[at] if at < len(pieces) else None
        return piece.text if isinstance(piece, Token) else ""

    word, end = text(place).lower(), place + 1
    if word.isdecimal():
        while text(end).isdecimal() or (text(end) == "." and text(end + 1).isdecimal()):
            word, end = word + text(end), end + 1
    elif word.isalpha() and text(end) == ".":
        if word in ABBREVIATIONS:
            return word + ".", end + 1
        while len(text(end - 1)) == len(text(end + 1)) == 1 and text(end) == ".":
            if not text(end + 1).isalpha():
                break
            word, end = f"{word}.{text(end + 1).lower()}", end + 2
        if "." in word:
            return word + ".", end + (text(end) == ".")
    return word, end


def _mathematics(math: Math) -> Iterator[Item]:
    found = parts(math.tokens, display=math.display, labels=math.labels)
    for place, part in enumerate(found):
        if not isinstance(part, Text):
            yield part
            continue
        words = [item for item in _text(part.tokens) if item != "." or place == len(found) - 1]
        yield from ("(", *words, ")") if part.aside else words


def _text(tokens: Tokens) -> Iterator[Item]:
    try:
        pieces = document(tokens).body.pieces
    except ValueError:
        pieces = [each for each in tokens if each.text.isalpha()]
    yield from (item for item, _ in _words(pieces) if isinstance(item, str | Formula | Reference))
