"""Which proof belongs to which result, and which results it uses."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from lemmalab.reading.document import Document, references
from lemmalab.reading.outline import Link, Result
from lemmalab.reading.passages import Math, Passage, Piece, Reference
from lemmalab.reading.tokens import HINT, Token, written

_PREMISES = ("assum", "condition", "hypothes", "defin", "notation", "setting", "axiom", "model")
_ASIDES = ("remark", "example", "conjecture", "question", "problem", "note", "exercise", "open")
_TASKS = ("problem", "exercise", "question")
_QUERIES = {"disprove", "whether", "false", "counterexample", "wrong", "not", "find", "?"}


def _demands(passage: Passage) -> list[slice]:
    """Where a task says "prove that". One that may be asking about something false has none."""
    words = [
        (place, getattr(each, "text", "").lower())
        for place, each in enumerate(passage.pieces)
        if getattr(each, "text", "") != " "
    ]
    if _QUERIES.intersection(word for _, word in words):
        return []
    return [
        slice(start, end + 1)
        for (start, verb), (end, word) in pairwise(words)
        if verb in ("prove", "show", "verify", "deduce") and word in ("that", ":")
    ]


def asserted(passage: Passage) -> list[Piece]:
    """Its pieces, with each "prove that" of a task put as "then"."""
    pieces = list(passage.pieces)
    if passage.kind == "result" and role(passage) == "claim":
        for demand in reversed(_demands(passage)):
            if isinstance(verb := pieces[demand.start], Token):
                pieces[demand] = [verb._replace(text="Then" if verb.text.istitle() else "then")]
    return pieces


def role(passage: Passage) -> str:
    """Whether a theorem-like environment is a "claim", a "premise" or an "aside"."""
    words = f"{passage.title} {passage.environment}".lower()
    if any(each in words for each in _PREMISES) or len(passage.title) < 3:
        return "premise"
    if any(each in words for each in _TASKS) and "open" not in words and _demands(passage):
        return "claim"
    return "aside" if any(each in words for each in _ASIDES) else "claim"


def owners(paper: Document) -> dict[Passage, Passage]:
    """The result of each proof: the one that its heading names, or else the one before it."""
    found: dict[Passage, Passage] = {}
    stated = [each for each in paper.body.inside() if each.kind == "result"]

    def heading(proof: Passage) -> Passage | None:
        opening = [p for p in proof.pieces[:12] if getattr(p, "text", "") not in tuple(" ([")]
        labels = proof.about
        if opening and getattr(opening[0], "text", "") in ("of", "Of", "Proof"):
            labels += tuple(each.label for each in opening if isinstance(each, Reference))
        cited = [paper.labels[label] for label in labels if paper.labels.get(label) in stated]
        words = f" {proof.note.rstrip('.')} "
        cited += [each for each in stated if f" {each.title} {each.number} " in words]
        return cited[0] if cited else None

    def visit(passage: Passage, last: Passage | None) -> Passage | None:
        for piece in passage.pieces:
            if not isinstance(piece, Passage):
                continue
            if piece.kind == "proof":
                if owner := heading(piece) or last:
                    found[piece] = owner
                visit(piece, owner)
                last = found.get(passage, last)
            elif piece.kind == "result":
                if role(piece) == "claim" or last is None or last in found.values():
                    last = piece
                visit(piece, piece)
        return last

    visit(paper.body, None)
    return found


def named(paper: Document) -> dict[Passage, str]:
    names: dict[Passage, str] = {}
    for passage in paper.body.inside():
        if passage.kind == "result":
            kind = passage.environment.rstrip("*").replace("restatable", passage.title.lower())
            name = first = passage.label or "-".join(filter(None, (kind, passage.number)))
            copies = 1
            while name in names.values():
                name = f"{first}-{(copies := copies + 1)}"
            names[passage] = name
    return names


def results(paper: Document, links: Mapping[Passage, Sequence[Link]]) -> tuple[Result, ...]:
    names, proved = named(paper), owners(paper)

    def uses(result: Passage) -> tuple[str, ...]:
        proofs = [proof for proof, owner in proved.items() if owner is result]
        cited = [paper.labels.get(label) for proof in proofs for label in cited_in(proof)]
        used = [proved.get(each, each) for each in cited if each]
        return tuple(dict.fromkeys(names[e] for e in used if e in names and e is not result))

    stated = tuple(
        Result(
            name=name,
            title=f"{passage.title} {passage.number}".strip()
            + (f" ({passage.note})" if passage.note else ""),
            text=_text(passage, paper),
            file=passage.start.file,
            line=passage.start.line,
            uses=uses(passage),
            links=tuple(links.get(passage, ())),
        )
        for passage, name in names.items()
    )
    if not (loose := tuple(links.get(paper.body, ()))):
        return stated
    text = Result(
        name="running-text" + "-" * ("running-text" in names.values()),
        title="Calculations in the text",
        text="These chains are displayed outside any statement or proof.",
        file=loose[0].file,
        line=loose[0].line,
        links=loose,
    )
    return (*stated, text)


def cited_in(passage: Passage) -> list[str]:
    labels: list[str] = []
    for piece in passage.pieces:
        if isinstance(piece, Reference):
            labels.append(piece.label)
        elif isinstance(piece, Math):
            labels += references(piece.tokens)
    return labels


def _text(passage: Passage, paper: Document) -> str:
    parts = []
    for piece in passage.pieces:
        if isinstance(piece, Token):
            parts.append("" if piece.text.startswith(HINT) else piece.text)
        elif isinstance(piece, Math):
            formula = written(t for t in piece.tokens if t.text not in ("&", "\\\\", "$"))
            parts.append(f" ${formula}$ " if piece.display else f"${formula}$")
        elif isinstance(piece, Reference):
            target = paper.labels.get(piece.label)
            own = target and target.label == piece.label and target.number
            parts.append(own or f"[{piece.label or 'citation'}]")
        else:
            parts.append(" ")
    return " ".join("".join(parts).split())
