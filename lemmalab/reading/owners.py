"""Which result each proof belongs to. A wrong one would lend it the wrong hypotheses."""

import re
from collections.abc import Sequence

from lemmalab.reading.document import Document
from lemmalab.reading.passages import Break, Passage, Piece, Reference
from lemmalab.reading.roles import role

_KINDS = re.compile(r"theorem|lemma|proposition|corollary|claim", re.IGNORECASE)
_PROVING = {"prove", "proof", "proving", "establish"}
_AT_LAST = {"now", "ready", "finally", "next"}


def owners(paper: Document) -> dict[Passage, Passage]:
    """A proof whose result is not known is left out. A section that proves none becomes text."""
    found: dict[Passage, Passage] = {}
    stated = [each for each in paper.body.inside() if each.kind == "result"]
    proved: set[Passage] = set()

    def results(labels: Sequence[str]) -> list[Passage]:
        cited = (paper.labels.get(label) for label in labels)
        return [its for each in cited if each and (its := found.get(each, each)) in stated]

    def named(proof: Passage) -> list[Passage]:
        cited = results([*proof.about, *_opening_references(proof), proof.note])
        return cited or [each for each in stated if _is_named(each, proof.note)][:1]

    def owner(proof: Passage, last: Passage | None, between: list[Piece]) -> Passage | None:
        if cited := named(proof):
            return cited[0]
        if proof.about or (_KINDS.search(proof.note) and re.search(r"\d", proof.note)):
            return None
        if kind := _KINDS.search(proof.note):
            alike = [e for e in stated if e.title.lower() == kind[0].lower() and e not in proved]
            is_last = last in alike and "main" not in proof.note.lower()
            return last if is_last else alike[0] if len(alike) == 1 else None
        if proof.environment == "heading":
            return None
        words, labels = _announcement(between)
        is_open = last not in proved
        is_near = is_open and Break("section") not in between and not words & _AT_LAST
        if not is_near and (announced := results(labels)):
            return announced[0]
        return last if is_open or proof.note or not any(map(_word, between)) else None

    def visit(passage: Passage, turns: list[Passage]) -> None:
        """turns: the results that its heading names, whose proofs come one after another."""
        last, start, place = turns[0] if turns else None, 0, -1
        while (place := place + 1) < len(passage.pieces):
            piece = passage.pieces[place]
            if not isinstance(piece, Passage) or piece.kind == "algorithm":
                continue
            if piece.kind == "result":
                last = piece if role(piece) == "claim" or last in (None, *proved) else last
                visit(piece, [piece])
            elif its := owner(piece, last, passage.pieces[start:place]):
                found[piece] = its
                is_section = piece.environment == "heading"
                proved.update([] if is_section or is_sketch(piece) else [its])
                visit(piece, (named(piece) if is_section else []) or [its])
                waiting = [each for each in turns if each not in proved]
                last = waiting[0] if waiting and passage.kind == "proof" else its
            elif piece.environment == "heading":
                passage.pieces[place : place + 1] = [*piece.hints, *piece.pieces]
                place -= 1
                continue
            else:
                visit(piece, [])
            start = place + 1

    visit(paper.body, [])
    return found


def is_sketch(proof: Passage) -> bool:
    return bool(
        re.search("sketch|idea|outline|heuristic", f"{proof.environment} {proof.note}".lower())
    )


def _word(piece: Piece) -> str:
    text = getattr(piece, "text", "")
    return text.lower() if text.isalpha() else ""


def _is_named(result: Passage, heading: str) -> bool:
    name = re.escape(f"{result.title} {result.number}")
    return bool(result.number and re.search(rf"\b{name}(?!\w|\.\w)", heading, re.IGNORECASE))


def _opening_references(proof: Passage) -> list[str]:
    """As in \\begin{proof} (of Theorem \\ref{main})."""
    opening = [p for p in proof.pieces[:12] if getattr(p, "text", "") not in tuple(" ([")]
    if not opening or _word(opening[0]) not in ("of", "proof"):
        return []
    return [each.label for each in opening if isinstance(each, Reference)]


def _announcement(between: list[Piece]) -> tuple[set[str], list[str]]:
    """The words and the label of the last sentence like "We now prove Theorem 1"."""
    for place in reversed(range(len(between))):
        if isinstance(reference := between[place], Reference):
            words = [word for each in between[max(0, place - 24) : place] if (word := _word(each))]
            if _PROVING.intersection(words[-3:]):
                return set(words), [reference.label]
    return set(), []
