"""Whether a theorem-like environment claims something, and in which words."""

import re
from itertools import pairwise

from lemmalab.reading.passages import Passage, Piece
from lemmalab.reading.tokens import Token

_PREMISES = ("assum", "condition", "hypothes", "defin", "notation", "setting", "axiom", "model")
_CLAIMS = re.compile(
    r"theo|th[éè]o|teo|thm|satz|lem|propos|\bprop\b|[ck]orol|\bcor\b|claim|fact|observ|result|"
    r"statement|inequality|identity|property"
)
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
    is_informal = "informal" in f"{words} {passage.note}".lower()
    is_aside = is_informal or any(each in words for each in _ASIDES)
    return "claim" if _CLAIMS.search(words) and not is_aside else "aside"
