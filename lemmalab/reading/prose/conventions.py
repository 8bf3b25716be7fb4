"""Sentences that settle a convention, and name no symbol: which norm, which logarithm."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from lemmalab.reading.facts import (
    ANYTHING,
    BY_RANK,
    BY_ZERO,
    EVERYTHING,
    FROM_ZERO,
    FUNCTIONS,
    LOGARITHM,
    NORM,
    RANGE,
    Definition,
    Doubt,
    Fact,
    Kind,
    Notation,
)
from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import (
    PLACEHOLDER,
    Node,
    bracketed,
    factors,
    inside,
    latex,
    names,
    number,
    product,
    scripts,
    symbol,
)
from lemmalab.reading.prose import reaches
from lemmalab.reading.prose.descriptions import described
from lemmalab.reading.prose.lexicon import STANDING, Phrases
from lemmalab.reading.prose.sentences import Item, Sentence, quoted

_NOUNS = (
    {"numbers", "scalars", "variables", "quantities", "parameters", "entries", "letters"},
    {"vectors", "points"},
    {"matrices"},
    {"functions", "losses", "objectives"},
)
_HARMLESS = {"bold", "boldface", "column", "lowercase", "uppercase", "capital", "real", "denote"}
_DEFINING = {"say", "said", "called", "call", "means", "meaning", "iff", "i.e."}
_INTRODUCING = {"write", "define", "defined", "denote", "denotes", "put", "set", "let", "where"}
_USUAL = ("}{2}", "/2", "\\nabla^{2}")
_NORMS = {"spectral": "operator", "operator": "operator", "frobenius": "frobenius"}
_ANY_NORM = {"arbitrary", "general", "dual", "normed", "banach"}
_OTHER_NORMS = {"sup", "supremum", "max", "maximum", "infinity", "uniform", "weighted", "empirical"}
_OTHER_NORMS |= {"normalised", "normalized", "nuclear", "energy", "mahalanobis", "manhattan"}
_EIGENVALUES = {"\\lambda_{\\max}": "*eigmax", "\\lambda_{\\min}": "*eigmin"}
_OTHER_EIGENVALUES = {"modulus", "absolute", "magnitude", "nonzero", "zero", "singular"}
_BY_ZERO = re.compile(r"\w/0|\\frac\{\w\}\{0\}|0?(\\cdot)?\\(log|ln)\(?0\)?")
_NORMAL = re.compile(r"N(ormal)?\}?\([^,]+,\\?[a-z]+\)")
_SPREADS = {"deviation", "precision"}
_STANDARD = {"\\Phi": "normalcdf", "\\sigma": "logistic"}
_STANDARD |= dict.fromkeys(("\\phi", "\\varphi"), "normalpdf")
_CALLED = Phrases(
    {
        "cdf, c.d.f., c.d.f, distribution function, cumulative distribution function,"
        "cumulative distribution, cumulative density function": "normalcdf",
        "density, pdf, p.d.f., p.d.f": "normalpdf",
        "sigmoid, logistic sigmoid, logistic function": "logistic",
        "standard normal, standard gaussian": "normal",
        "be, is, are, denote, denotes, the, a, an, and, of, for, by, with, its, respectively, -,"
        "function, functions, probability, distribution, random, variable, law, activation": "",
    }
)
_VARIED = {"not", "or", "example", "e.g.", "if", "when", "multivariate", "dimensional"}
_VARIED |= {"complementary", "inverse", "truncated", "scaled", "log", "derivative"}
_HIDING = {"logarithmic", "hide", "hides", "suppress", "suppresses", "depend", "depending"}


def conventions(sentence: Sentence) -> Iterator[Fact]:
    items, words = sentence.everything, set(sentence.everything)

    def doubt(name: str, *, misleads: bool = False) -> Doubt:
        return Doubt(frozenset({name}), quoted(sentence.items), standing=True, misleads=misleads)

    yield from _norms(items, doubt)
    yield from _logarithms(items, doubt)
    yield from _classes(items, doubt)
    yield from _notations(sentence)
    yield from _standard_functions(sentence)
    if words & _HIDING and any("sim" in str(e) or "O" in str(e) for e in sentence.formulas):
        yield doubt("\\lesssim")
    for each in sentence.formulas:
        side = each.sides[0]
        if side.text in _EIGENVALUES and not each.signs and words & _OTHER_EIGENVALUES:
            yield doubt(_EIGENVALUES[side.text], misleads=True)
        if re.match(r"\\mathbb\{N\}:?=\\\{0", str(each).replace(" ", "")):
            yield Kind(symbol(FROM_ZERO), standing=True)
        if each.signs and _BY_ZERO.fullmatch(latex(side).replace(" ", "")):
            yield Kind(symbol(BY_ZERO), standing=True)
        if words & _SPREADS and _NORMAL.search(str(each).replace(" ", "")):
            yield doubt("*normal", misleads=True)
    if "trace" in words and words & {"normalised", "normalized"}:
        yield doubt("*trace", misleads=True)
    is_general = STANDING.within(items) or items[:1] == ("all",)
    if not sentence.names and is_general and "all" in words and not words & _HARMLESS:
        for name, nouns in zip((*BY_RANK, FUNCTIONS), _NOUNS, strict=True):
            if words & nouns and not _only_names(sentence):
                yield replace(doubt(name), reach=reaches.stated(items))


def _about(items: Sequence[Item], own: Formula) -> list[Item]:
    """The words that go with one formula of a list such as "A for this, and B for that"."""
    start = items.index(own)
    is_other = [isinstance(e, Formula) and e is not own and _is_sign(e) for e in items]
    end = next((k for k in range(start, len(items)) if is_other[k]), len(items))
    earlier = [] if any(is_other[:start]) else items[:start]
    return [*items[start:end], *reversed(earlier)]


def _is_sign(formula: Formula) -> bool:
    head = scripts(factors(formula.sides[0])[0])[0]
    return head.text in ("\\| \\|", "\\langle \\rangle", "log", "ln")


def _norms(items: Sequence[Item], doubt: Callable[..., Doubt]) -> Iterator[Fact]:
    words = set(items)
    bare = [each for each in items if isinstance(each, Formula) and _is_bare_norm(each.sides[0])]
    speaks = any(not each.signs or each.signs[0] in ("=", ":=") for each in bare)
    named = any("\\cdot" in str(e) for e in bare) or (
        speaks and words & {"norm", "denote", "denotes"}
    )
    named = named or ("norm" in words and words & {"equip", "equipped", "endow", "endowed"})
    if not (named or "normed" in words or ("norms" in words and words & {"all", "throughout"})):
        return
    near = _about(items, bare[0]) if bare else list(items)
    orders = re.findall(r"(?:\\ell|L|l|\\\|)[_^]\{([^{}]*)\}", " ".join(map(str, near)))
    traits = frozenset([_NORMS[each] for each in near if each in _NORMS][:1])
    is_usual = "euclidean" in near or "2" in orders or "2" in map(str, near)
    if words & _ANY_NORM or {("a", "norm"), ("any", "norm")}.intersection(pairwise(items)):
        yield Kind(symbol(NORM), traits=frozenset({"general"}))
    elif _OTHER_NORMS.intersection(near) or (orders and not is_usual):
        yield Kind(symbol(NORM), traits=frozenset({"general"}))
        yield replace(doubt(EVERYTHING), reach=RANGE if bare else ANYTHING)
    elif traits or is_usual or words & {"euclidean", "inner"}:
        yield Kind(symbol(NORM), traits=traits)
    else:
        yield doubt(NORM)


def _logarithms(items: Sequence[Item], doubt: Callable[..., Doubt]) -> Iterator[Fact]:
    formulas = [each for each in items if isinstance(each, Formula)]
    own = [each for each in formulas if each.sides[0].text == "log"]
    is_spoken = {"logarithm", "logarithms", "logs"}.intersection(items) and not any(
        map(_is_sign, formulas)
    )
    near = _about(items, own[0]) if own else list(items) if is_spoken else []
    texts = [str(each).replace(" ", "") for each in near]
    if {"base", "binary"}.intersection(texts) or any("=\\log_" in each for each in texts):
        if {"two", "binary", "2", "\\log=\\log_{2}"}.intersection(texts):
            yield Kind(symbol(LOGARITHM))
        elif not {"natural", "e"}.intersection(texts):
            yield doubt(LOGARITHM, misleads=bool({"ten", "10"}.intersection(texts)))
    elif "bits" in items:
        yield doubt(LOGARITHM)
    for each in formulas:
        head, *rest = factors(each.sides[0])
        is_plain = [inside(one).kind for one in rest] == ["symbol"]
        is_iterated = each.signs and str(each).replace(" ", "").startswith("\\log^{2}=")
        if is_iterated or (head.text == "log" and is_plain and each.signs == (":=",)):
            yield doubt(LOGARITHM, misleads=True)


def _classes(items: Sequence[Item], doubt: Callable[..., Doubt]) -> Iterator[Doubt]:
    """A paper may define "smooth" in its own way. The usual ways have a half, or two gradients."""
    for term in ("strongly", "smooth", "gaussian", "subgaussian"):
        after = list(items[items.index(term) :]) if term in items else []
        start = next((k for k, each in enumerate(after) if each in ("if", "when", *_DEFINING)), 0)
        name = f"*{term.removeprefix('sub')}"
        norms = [
            str(e)
            for e in after
            if isinstance(e, Formula) and not e.signs and "\\cdot \\|_" in str(e)
        ]
        if "respect" in after and any("_{2}" not in each for each in norms):
            yield replace(doubt(name, misleads=True), standing=False)
        if not after or not (_DEFINING.intersection(items) or (start and "then" not in items)):
            continue
        texts = [str(each).replace(" ", "") for each in after if isinstance(each, Formula)]
        usual = [
            any(mark in text for mark in _USUAL) or text.count("\\nabla") > 1
            for text in texts
            if ("\\|" in text and "^{2}" in text)
            or ("gauss" in term and "\\le" in text)
            or "\\nabla" in text
            if len(text) > 12 and ("\\le" in text or "\\ge" in text or term == "strongly")
        ]
        is_defined = "if" in after or _DEFINING.intersection(items) - {"i.e."}
        if not all(usual) or (term == "smooth" and start and "convex" in after[start:]):
            yield doubt(
                name, misleads=bool(usual and is_defined) and not any(usual) and "gauss" not in term
            )


def _notations(sentence: Sentence) -> Iterator[Notation]:
    """Such as a weighted norm. The usual definition of a norm by its entries adds nothing."""
    defines = bool(_INTRODUCING.intersection(sentence.items))
    for formula in sentence.formulas:
        pattern, (base, below, above) = formula.sides[0], scripts(formula.sides[0])
        is_marked = formula.signs[:1] == (":=",) or (formula.signs[:1] == ("=",) and defines)
        letters = [each.text for each in base.kids if each.kind == "symbol" and not each.kids]
        if not (is_marked and _is_sign(formula) and letters and len({*letters}) == len(base.kids)):
            continue
        body, free = formula.sides[1], frozenset(letters)
        if not free <= names(body) or above not in (None, number(2)):
            continue
        if above:
            pattern, body = pattern.kids[0], Node("root", "", (body,))
        is_general = below is not None and below.kind == "symbol" and below.text in "pqAHMQ"
        free |= names(below) if below and is_general else frozenset()
        if not any(each.text in letters and each.kids for each in body.walk()):
            is_own = (
                pattern.kind != "fence"
                or names(body) - free
                or re.search(r"frac|infty|_\{1\}", latex(body))
            )
            yield from [Notation(pattern, free, body, standing=True)] if is_own else ()
        elif names(body) - free or re.search(r"\\frac\{1\}\{[nmdN]\}|[nmdN]\^\{-", latex(body)):
            yield Notation(pattern, free, None, standing=True)


def _standard_functions(sentence: Sentence) -> Iterator[Definition]:
    """The usual letters, where the words beside them name the usual functions and no more."""
    items = sentence.items if _VARIED.isdisjoint(sentence.everything) else ()
    heads, called, place = list[Node](), list[str](), 0
    while place <= len(items):
        length, said = _called(items, place) if place < len(items) else (1, None)
        if isinstance(said, Node):
            heads.append(said)
        elif said:
            called.append(said)
        elif said is None:
            # In "the density of Y" or "the density on R^d", the description goes on.
            ends = place == len(items) or items[place - 1] in (",", "and")
            ends = ends or (isinstance(items[place], Formula) and items[place - 1] != "of")
            own = [_STANDARD[latex(head)] for head in heads]
            if ends and own == [each for each in called if each != "normal"]:
                for head, name in zip(heads, own, strict=True):
                    body = product((Node("function", name), bracketed(PLACEHOLDER)))
                    if name == "logistic" or "normal" in called:
                        yield Definition(head, (PLACEHOLDER.text,), body)
            heads, called = [], []
        place += length


def _called(items: Sequence[Item], place: int) -> tuple[int, Node | str | None]:
    """A usual letter, what a phrase calls it, "" for a filler, or None, each with its length."""
    if not isinstance(item := items[place], Formula):
        return (1, "") if item == "," else _CALLED.at(items, place) or (1, None)
    head, *rest = factors(item.sides[0])
    if latex(head) in _STANDARD and not item.signs and [e.text for e in rest] in ([], ["( )"]):
        return 1, head
    return 1, "normal" if re.search(r"N\}? \( ?0 ?, 1 ?\)$", latex(item.sides[-1])) else None


def _only_names(sentence: Sentence) -> bool:
    description = described(sentence.items)
    return bool(description) and description.traits <= {"vector", "matrix", "number"}  # type: ignore[union-attr]


def _is_bare_norm(node: Node) -> bool:
    return node.text == "\\| \\|" and node.kids[0].kind in ("operator", "symbol", "other")


def is_convention(sentence: Sentence) -> bool:
    """Whether all its formulas are norms or logarithms that it explains."""
    plain = all(_is_bare_norm(f.sides[0]) or not f.names - {"\\ell"} for f in sentence.formulas)
    return plain and any(isinstance(each, Kind) for each in conventions(sentence))
