"""Sentences that settle a convention, and name no symbol: which norm, which logarithm."""

import itertools
from collections.abc import Iterator

from lemmalab.reading.facts import BY_RANK, LOGARITHM, NORM, Doubt, Fact, Kind
from lemmalab.reading.formulas.nodes import Node, latex, symbol
from lemmalab.reading.prose.descriptions import described
from lemmalab.reading.prose.lexicon import STANDING
from lemmalab.reading.prose.sentences import Sentence, quoted

_NOUNS = (
    {"numbers", "scalars", "variables", "quantities", "parameters", "entries", "letters"},
    {"vectors", "points"},
    {"matrices"},
)
_HARMLESS = {"bold", "boldface", "column", "lowercase", "uppercase", "capital", "real", "denote"}
_DEFINING = {"say", "said", "called", "call", "means", "meaning", "iff", "i.e."}
_NORMS = {"spectral": "operator", "operator": "operator", "frobenius": "frobenius"}


def conventions(sentence: Sentence) -> Iterator[Fact]:
    items = sentence.everything
    words = {each for each in items if isinstance(each, str)}
    sides = [side for formula in sentence.formulas for side in formula.sides]
    texts = " ".join(map(latex, sides)) if words & {"norm", "norms", "base"} else ""
    phrase = quoted(sentence.items)
    bare = [each for each in sentence.formulas if _is_bare_norm(each.sides[0])]
    speaks = any(not each.signs or each.signs[0] in ("=", ":=") for each in bare)
    named = any("\\cdot" in str(each) for each in bare) or (
        speaks and words & {"norm", "denote", "denotes"}
    )
    if named or ("normed" in words) or ("norms" in words and words & {"all", "throughout"}):
        start = items.index(bare[0]) if bare else 0
        nearest = [_NORMS[each] for each in (*items[start:], *items[start::-1]) if each in _NORMS]
        traits = set(nearest[:1])
        if (
            words & {"arbitrary", "general", "dual", "normed", "banach"}
            or _pair(items, "a", "norm")
            or _pair(items, "any", "norm")
        ):
            yield Kind(symbol(NORM), traits=frozenset({"general"}))
        elif traits or words & {"euclidean", "inner"} or "_{2}" in texts or " 2 " in f" {texts} ":
            yield Kind(symbol(NORM), traits=frozenset(traits))
        else:
            yield Doubt(frozenset({NORM}), phrase, standing=True)
    logs = words & {"logarithm", "logarithms", "logs"} or any(each.text == "log" for each in sides)
    if (logs and words & {"base", "binary"} and "natural" not in words) or "bits" in words:
        if logs and (words & {"two", "binary"} or "2" in texts.split()):
            yield Kind(symbol(LOGARITHM))
        else:
            yield Doubt(frozenset({LOGARITHM}), phrase, standing=True)
    if words & {
        "logarithmic",
        "hide",
        "hides",
        "suppress",
        "suppresses",
        "depend",
        "depending",
    } and any("sim" in str(each) or "O" in str(each) for each in sentence.formulas):
        yield Doubt(frozenset({"\\lesssim"}), phrase, standing=True)
    for term in ("strongly", "smooth", "gaussian", "subgaussian"):
        if term in words and words & _DEFINING and not _is_usual(sentence):
            yield Doubt(frozenset({f"*{term.removeprefix('sub')}"}), phrase, standing=True)
    if not sentence.names and (STANDING.within(items) or items[:1] == ("all",)):
        for name, nouns in zip(BY_RANK, _NOUNS, strict=True):
            if (
                words & nouns
                and "all" in words
                and not words & _HARMLESS
                and not _only_names(sentence)
            ):
                yield Doubt(frozenset({name}), phrase, standing=True)


def _is_usual(sentence: Sentence) -> bool:
    """The usual definitions have a factor of a half, or else two gradients or a Hessian."""
    texts = [str(each).replace(" ", "") for each in sentence.formulas if len(each.names) > 2]
    marks = ("}{2}", "/2", "\\nabla^{2}")
    return all(
        any(m in text for m in marks) or text.count("\\nabla") > 1
        for text in texts
        if "\\le" in text or "\\ge" in text
    )


def _only_names(sentence: Sentence) -> bool:
    description = described(sentence.items)
    return bool(description) and description.traits <= {"vector", "matrix", "number"}  # type: ignore[union-attr]


def _pair(items: tuple[object, ...], first: str, second: str) -> bool:
    return (first, second) in itertools.pairwise(items)


def _is_bare_norm(node: Node) -> bool:
    return node.text == "\\| \\|" and node.kids[0].kind in ("operator", "symbol", "other")


def is_convention(sentence: Sentence) -> bool:
    """Whether all its formulas are norms or logarithms that it explains."""
    plain = all(_is_bare_norm(f.sides[0]) or not f.names - {"\\ell"} for f in sentence.formulas)
    return plain and any(isinstance(each, Kind) for each in conventions(sentence))
