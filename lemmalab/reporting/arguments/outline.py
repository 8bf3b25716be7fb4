"""An argument as a tree of sentences, which can be told in more or less detail."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

Words = str | Callable[[int], str]
"""Text with $formulas$, or a function from the most terms that a formula may have to that."""

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi rho sigma tau "
    "phi psi omega"
)


class Step(NamedTuple):
    """A sentence. If it needs `reasons`, they stand between `opening` and `closing`.

    Where there is no room for those, `words` stands in for all three. An aside goes first
    when the sentences themselves are too many.
    """

    words: Words
    opening: Words = ""
    reasons: Sequence["Step"] = ()
    closing: Words = ""
    is_aside: bool = False


def told(steps: Sequence[Step], depth: int, width: int) -> list[str]:
    def said(words: Words) -> str:
        return words if isinstance(words, str) else words(width)

    sentences = []
    for words, opening, reasons, closing, _ in steps:
        if not reasons:
            sentences.append(said(words))
        elif depth:
            sentences += [said(opening), *told(reasons, depth - 1, width), said(closing)]
        else:
            text = said(words)
            is_display = text.endswith("$$")
            sentences.append(
                f"{text} Details omitted." if is_display else f"{text[:-1]} (details omitted)."
            )
    return [
        each
        for place, each in enumerate(sentences)
        if each and [each] != sentences[place - 1 : place]
    ]


def symbol(name: str) -> str:
    """Write a variable's name as a formula. It can end neither that nor a span of code."""
    if pair := re.fullmatch(r"<(.+?\]|[^,\[]+),(.+)>", name):
        return r"\langle {}, {} \rangle".format(*map(symbol, pair.groups()))
    base, _, index = name.partition("[")
    index = re.sub("[^0-9,]", "", index)
    if not (re.fullmatch(r"[\\A-Za-z0-9_^{}'*, ]+", base) and re.search(r"[\\{^']|^._.$", base)):
        base = re.sub("[^A-Za-z0-9]+", " ", base).strip() or "v"
        word = rf"\mathrm{{{base}}}".replace(" ", r"\_") if base[1:] else base
        base = f"\\{base}" if base in _GREEK.split() else word
    return (
        f"{{{base}}}_{{{index}}}"
        if index and "_" in base
        else f"{base}_{{{index}}}"
        if index
        else base
    )


def formula(latex: str, stop: str = "") -> str:
    """Set a long formula on a line of its own, with the punctuation that follows it."""
    latex = re.sub("[$`]", "", latex).strip()
    return (
        f"$${latex}{stop}$$"
        if len(re.sub(r"\\[a-z]+|[{}^_, \\]", "", latex)) > 30
        else f"${latex}${stop}"
    )


def joined(terms: Sequence[tuple[bool, str]], width: int) -> str:
    """Write a sum, from whether each term is negative and its size. A long one is cut short."""
    shown = terms if len(terms) <= width else [*terms[: max(2, width // 2)], (False, r"\cdots")]
    text = " ".join(f"{'-' if is_negative else '+'} {size}" for is_negative, size in shown)
    return text.removeprefix("+ ") or "0"
