"""LaTeX as MathML that is safe to embed and that browsers set well."""

import html
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import groupby, pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

# What a formula may not do: link, name an element, or restyle the page.
FORBIDDEN = {"href", "src", "style", "id", "class"}
RELATIONS = set("=≔<>≤≥≲≳⪯⪰≍≈⟹⇒⟺⇔")
SIGNS = set("+±\N{MINUS SIGN}")
OPENING, CLOSING, BARS = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉"), set("|‖")
TALL = {"mfrac", "mtable", "msqrt", "mroot", "munder", "munderover", "msubsup"}
ORDINARY = set("∞∂∇∅\N{DOWN TACK}⊥")
UPRIGHT = {"mathvariant": "normal"}
ALPHABETS = {
    "bold": "BOLD",
    "bold-italic": "BOLD ITALIC",
    "script": "SCRIPT",
    "double-struck": "DOUBLE-STRUCK",
    "fraktur": "FRAKTUR",
    "sans-serif": "SANS-SERIF",
}


# Commands of common packages, and environments that cannot stand in a formula.
SYNONYMS = {
    r"\\bm(?![a-zA-Z])": r"\\boldsymbol",
    r"\\(?:mathbbm|mathds|mathbb)(?: *1|\{1\})": r"\\mathbf{1}",
    r"\\(?:mathbbm|mathds)(?![a-zA-Z])": r"\\mathbb",
    r"\\mathscr(?![a-zA-Z])": r"\\mathcal",
    r"\\nicefrac(?![a-zA-Z])": r"\\tfrac",
    r"\\textsc(?![a-zA-Z])": r"\\text",
    r"\\coloneqq(?![a-zA-Z])": ":=",
    r"\\eqqcolon(?![a-zA-Z])": "=:",
    r"\\(begin|end)\{(?:align\*?|split)\}": r"\\\1{aligned}",
    r"\\(begin|end)\{gather\*?\}": r"\\\1{gathered}",
    r"\\(?:begin|end)\{equation\*?\}|\\(?:label|tag)\{[^{}]*\}|\\nonumber|\\notag": " ",
    r"\\\\\[[\d.]+\w\w\]": r"\\\\",
}


def standard(latex: str) -> str:
    """The formula in the commands of amsmath and amssymb."""
    for pattern, replacement in SYNONYMS.items():
        latex = re.sub(pattern, replacement, latex)
    return latex


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool = False) -> str | None:
    """The formula as a row of <math> elements, or None if it is no LaTeX that we can set.

    Browsers never break a line inside <math>, so there is one for each piece that TeX would
    keep together. The tree is serialised here because latex2mathml's own string is not escaped.
    """
    latex = standard(latex).replace("{aligned}", "{align*}").replace("{gathered}", "{matrix}")
    latex = re.sub(r"\\arg(?![a-zA-Z])", r"\\operatorname{arg}", latex.replace(":=", "≔"))
    try:
        (row,) = convert_to_element(latex, display="block" if display else "inline")
    except Exception:  # latex2mathml's errors share no base class
        return None
    if any(FORBIDDEN & set(element.attrib) for element in row.iter()):
        return None
    for element in list(row.iter()):
        _mend_brackets(element)
        _mend_layout(element)
        _mend_token(element)
    for element in list(row.iter("mrow")):
        _mend_spacing(element)
    for element in row.iter():
        element[:] = map(_unwrapped, _joined(element) if element.tag == "mrow" else element)
        _trim(element)
    opening = '<math displaystyle="true">' if display else "<math>"
    return "<wbr>".join(
        opening + "".join(tostring(element, "unicode") for element in piece) + "</math>"
        for piece in _pieces(row)
    ).replace(" />", "/>")


def _joined(row: Element) -> Iterator[Element]:
    """Upright letters in a row are one word, which is upright by itself."""
    for is_upright, group in groupby(row, lambda e: e.attrib == UPRIGHT and e.tag == "mi"):
        members = list(group)
        if is_upright and len(members) > 1:
            members[0].text, members[0].attrib = "".join(e.text or "" for e in members), {}
            del members[1:]
        yield from members


def _trim(element: Element) -> None:
    """Browsers ignore `fence`, and tell the form of a row's first and last signs by their place."""
    element.attrib.pop("fence", None)
    if element.tag == "mrow" and len(element) > 2:
        for end, form in ((element[0], "prefix"), (element[-1], "postfix")):
            if end.get("form") == form and end.get("stretchy"):
                del end.attrib["form"]


def _unwrapped(element: Element) -> Element:
    """A row around one symbol says nothing, unless it keeps an operator from its neighbours."""
    idle = element.tag == "mrow" and len(element) == 1 and not element.attrib
    return _unwrapped(element[0]) if idle and element[0].tag != "mo" else element


def _mend_brackets(element: Element) -> None:
    """Brackets grow only around something tall, since browsers pad those that may grow."""
    if not any(inner.tag in TALL for inner in element.iter()):
        for bracket in element:
            if bracket.get("fence") == "true" and "minsize" not in bracket.attrib:
                bracket.set("stretchy", "false")
    for pair in pairwise(element):
        for bracket, body in (pair, pair[::-1]):
            if bracket.tag == "mo" and body.tag == "mtable":
                bracket.attrib.setdefault("stretchy", "true")


def _mend_layout(element: Element) -> None:
    """Accents and primes sit where TeX puts them."""
    if element.tag == "msubsup" and html.unescape(element[-1].text or "") == "\N{PRIME}":
        base, index, prime = element
        primed = Element("msup")
        primed[:] = [base, prime]
        _mend_layout(primed)
        element.tag, element[:] = "msub", [primed, index]
    mark = html.unescape(element[1].text or "") if len(element) == 2 else ""
    if element.tag == "msup" and mark == "\N{PRIME}":
        element.tag, element[1].tag = "mrow", "mtext"
    elif element.tag == "mover" and mark == "\N{HORIZONTAL BAR}":
        element.tag, element.attrib = "mrow", {"class": "overline"}
        del element[1]
    elif element.tag == "mover" and mark and element[1].tag == "mo":
        element.set("accent", "true")
        if mark == "\N{MACRON}":  # most fonts cannot stretch it, and the browser then draws none
            element[1].set("stretchy", "false")


def _mend_token(element: Element) -> None:
    """Adapts a symbol to MathML Core, the part of MathML that browsers implement."""
    text = element.text = html.unescape(element.text or "")
    if element.tag == "mo" and text.startswith("\\"):  # as after \Big
        text = element.text = chr(int(code, 16)) if (code := convert_symbol(text)) else text
    if text == "*" and element.tag != "mtext":
        element.text = "\N{ASTERISK OPERATOR}"
    if alphabet := ALPHABETS.get(element.get("mathvariant", "")):
        element.text = "".join(_letter(letter, alphabet) for letter in text)
        del element.attrib["mathvariant"]
    grows = element.get("stretchy") == "true" or "minsize" in element.attrib
    if text in BARS | OPENING | CLOSING and not grows:
        element.tag, element.attrib = "mn" if text in BARS else "mi", {}
    elif text in BARS | OPENING | CLOSING:
        element.attrib |= {"lspace": "0", "rspace": "0"}
    elif (element.tag == "mo" and len(text) > 1 and text[0].isalpha()) or text == "/":
        element.tag, element.attrib = "mi", {}
    elif element.tag == "mi" and (text == ":" or _is_operator(text)):
        element.tag = "mo"
    if element.tag == "mi" and len(text) == 1 and "GREEK CAPITAL" in unicodedata.name(text, ""):
        element.set("mathvariant", "normal")


def _is_operator(text: str) -> bool:
    return len(text) == 1 and unicodedata.category(text) == "Sm" and text not in ORDINARY


def _letter(letter: str, alphabet: str) -> str:
    name = unicodedata.name(letter, "").replace("LETTER ", "")
    name = name.removeprefix("LATIN ").removeprefix("GREEK ")
    for family in (f"MATHEMATICAL {alphabet}", alphabet):
        with suppress(KeyError):
            return unicodedata.lookup(f"{family} {name}")
    return letter


def _symbol(element: Element) -> str:
    """The symbol that carries any scripts."""
    scripted = element.tag.startswith(("msub", "msup", "munder")) and len(element)
    return _symbol(element[0]) if scripted else element.text or ""


def _mend_spacing(row: Element) -> None:
    """Thin spaces around names such as log, and none after a leading sign."""
    spaced: list[Element] = []
    for element in row:
        before, symbol = _symbol(spaced[-1]) if spaced else "(", _symbol(element)
        if symbol in SIGNS and before in RELATIONS | OPENING | {","}:
            element.set("form", "prefix")
        operator = element.tag in ("mo", "mspace") or (spaced and spaced[-1].tag == "mo")
        after_name = _is_name(before) and symbol not in OPENING | CLOSING
        if not operator and (after_name or (_is_name(symbol) and before not in OPENING | {"/"})):
            spaced.append(Element("mspace", width=".17em"))
        spaced.append(element)
    row[:] = spaced


def _is_name(symbol: str) -> bool:
    return len(symbol) > 1 and symbol.isalpha()


def _pieces(row: Element) -> list[list[Element]]:
    """Splits a long formula outside its brackets: after a relation, a sum, a gap or an item."""
    pieces: list[list[Element]] = [[]]
    depth = 0
    for element in row:
        pieces[-1].append(element)
        symbol = _symbol(element)
        depth += (symbol in OPENING) - (symbol in CLOSING)
        size = sum(len(part.text or "") for member in pieces[-1] for part in member.iter())
        wide = element.tag == "mspace" and element.get("width") in ("1em", "2em")
        is_listed = [*map(_symbol, pieces[-1][-2:-1])] == [","] and depth <= 0 and size > 30
        wide |= element.tag == "mspace" and is_listed
        joins = symbol in RELATIONS | SIGNS and element.tag == "mo" and "form" not in element.attrib
        if wide or (joins and depth <= 0 and size > 8):
            if joins:
                element.set("form", "infix")
            pieces.append([])
    return [piece for piece in pieces if piece]
