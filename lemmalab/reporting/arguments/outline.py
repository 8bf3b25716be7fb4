"""What all arguments share: how much is told, and how names and formulas are set."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi rho sigma tau "
    "phi psi omega"
)
_FENCED = re.compile(r"\\left(?![a-z])((?:(?!\\left(?![a-z])).)*?)\\right(?![a-z])")


@dataclass(frozen=True)
class Detail:
    """depth: how far reasons for reasons go. width: how many terms a formula may have.

    omitted: is not empty once anything has been left out.
    """

    depth: int
    width: int
    omitted: set[bool] = field(default_factory=set)

    def deeper(self, cost: int = 1) -> "Detail | None":
        """Return the detail for a step's reasons, or None if they must be left out."""
        if self.depth < cost:
            self.omitted.add(True)
            return None
        return replace(self, depth=self.depth - cost)


def letters(stem: str, taken: Iterable[str], first: int = 0) -> Iterator[str]:
    """Yield new symbols, such as h, h_1 and h_2, from the first letter that is not taken."""
    text = " ".join(taken)
    free = [each for each in stem if not re.search(rf"(?<![A-Za-z\\]){each}(?![A-Za-z])", text)]
    letter = free[0] if free else rf"\tilde{{{stem[0]}}}"
    return (f"{letter}_{{{k}}}" if k else letter for k in count(first))


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def symbol(name: str) -> str:
    """Write a variable's name as a formula. It can end neither that nor a span of code."""
    if pair := re.fullmatch(r"<(.+?\]|[^,\[]+),(.+)>", name):
        return r"\langle {}, {} \rangle".format(*map(symbol, pair.groups()))
    base, _, index = name.partition("[")
    index = re.sub("[^0-9,]", "", index)
    if not (re.fullmatch(r"[\\A-Za-z0-9_^{}'*, ]+", base) and re.search(r"[\\{^']|^._.$", base)):
        base = re.sub("[^A-Za-z0-9]+", " ", base).strip() or "v"
        word = rf"\mathrm{{{base}}}".replace(" ", r"\,") if base[1:] else base
        base = f"\\{base}" if base in _GREEK.split() else word
    if not index:
        return base
    return f"{{{base}}}_{{{index}}}" if "_" in base else f"{base}_{{{index}}}"


def length(latex: str) -> int:
    """About how many signs a reader sees."""
    latex = re.sub(r"(?i)\\(left|right|big[lr]|mathrm|t?frac)", "", latex)
    return len(re.sub(r"[{}^_, \\]", "", re.sub(r"\\[A-Za-z]+", "x", latex)))


def formula(latex: str, stop: str = "", label: str = "") -> str:
    """Set a long or labelled formula on a line of its own, with the punctuation that follows it."""
    latex = re.sub("[$`]", "", latex).strip()
    while (plain := _FENCED.sub(_fenced, latex)) != latex:
        latex = plain
    latex = latex.replace(r"\LEFT", r"\left").replace(r"\RIGHT", r"\right")
    if label or length(latex) > 40:
        return f"$${latex}{stop}" + rf" \qquad {label}" * bool(label) + "$$"
    return f"${latex}${stop}"


def _fenced(found: re.Match[str]) -> str:
    """TeX breaks no line between \\left and \\right, so only a short and tall part keeps them."""
    if not re.search(r"\\(frac|sum|prod)", found[1]):
        return found[1]
    left, right = ("LEFT", "RIGHT") if length(found[1]) < 25 else ("Bigl", "Bigr")
    return f"\\{left}{found[1]}\\{right}"


def joined(terms: Sequence[tuple[bool, str]], width: int) -> str:
    """Write a sum, from whether each term is negative and its size. A long one is cut short."""
    shown = terms if len(terms) <= width else [*terms[: max(2, width // 2)], (False, r"\cdots")]
    text = " ".join(f"{'-' if is_negative else '+'} {size}" for is_negative, size in shown)
    return text.removeprefix("+ ") or "0"
