"""The names that a calculation gives to its terms, as under a brace or in "=: I_1 + I_2"."""

import re
from collections.abc import Iterator

from lemmalab.reading.formulas.nodes import Node, latex, symbol

_MARK = r"[a-z]|\d|i+|iv|(\*|\\(star|ast|dagger|spadesuit|clubsuit|heartsuit|diamondsuit))+"
_NUMERALS = ("I", "\\mathrm{II}", "\\mathrm{III}", "\\mathrm{IV}")


def label(text: str) -> Node | None:
    """The symbol for a text such as "(a)", "[2]" or "Term 3"."""
    text = re.sub(r"[ ~$]", "", text)
    if found := re.fullmatch(r"[Tt]erm\(?(\d|[A-Ea-e]|[IV]+)\)?", text):
        return symbol(f"\\mathrm{{Term{found[1]}}}")
    return symbol(f"\\mathrm{{{text}}}") if re.fullmatch(rf"\(({_MARK})\)|\[\d\]", text) else None


def termwise(left: Node, sign: str, right: Node) -> Iterator[tuple[Node, Node]]:
    """Each name on the right with its term on the left."""
    if left.kind != "sum" or right.kind != "sum" or len(left.kids) != len(right.kids):
        return
    names = [each.kids[0] if each.kind == "minus" else each for each in right.kids]
    texts = [latex(each).replace("(", "").replace(")", "") for each in names]
    is_marked = sign in ("=:", ":=") or (sign == "=" and tuple(texts) == _NUMERALS[: len(texts)])
    own = [e.kids[0] if e.text == "( )" and not label(latex(e)) else e for e in names]
    are_names = all(e.kind == "symbol" or (e.kind == "fence" and label(latex(e))) for e in own)
    # In "a + b =: c + eps", only one name may be new.
    are_alike = len({e.text for e in own}) == 1 or all(
        e.text.isupper() or "mathrm" in e.text for e in own
    )
    are_new = len({*own}) == len(own) and {*own}.isdisjoint(left.walk())
    is_marked &= sign != ":=" or any(each.kind != "symbol" for each in left.kids)
    if is_marked and are_names and are_alike and are_new:
        for name, written, term in zip(own, right.kids, left.kids, strict=True):
            if written.kind == "minus":
                term = term.kids[0] if term.kind == "minus" else Node("minus", "", (term,))
            yield name, term
