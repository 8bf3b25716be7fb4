"""The symbols of a paper and their values: as formulas for a page, and as text for a terminal."""

import re
from typing import Any

from lemmalab.reporting.numbers import NOT_FINITE
from lemmalab.reporting.text import SPANS

MOST_ENTRIES = 400
_GROUP = r"\{(?:[^{}$]|\{(?:[^{}$]|\{[^{}$]*\})*\})*\}"
_NAME = re.compile(
    rf"\$[^$]*\$|(?P<name>(?:\\[a-zA-Z]+(?:{_GROUP})?|\b[A-Za-z](?=[_^]\{{))(?:[_^]{_GROUP}|')*)"
)
_SIGNS = re.compile(r"[-+=<>]|\\(le|ge|ne|preceq|succeq|prec|succ|lesssim|gtrsim|in|cdot|times)")


def in_dollars(text: str) -> str:
    """A search names its inputs as the statement does, so here in LaTeX. Mark those as formulas."""
    return _NAME.sub(lambda found: f"${found[0]}$" if found["name"] else found[0], text)


def in_unicode(text: str) -> str:
    """The same text for a terminal, where a formula that is one name becomes its characters."""
    from pylatexenc.latex2text import LatexNodes2Text  # it is slow to load

    def converted(span: re.Match[str]) -> str:
        name = span["inline"] or ""
        if not (_NAME.fullmatch(name) or name.isalpha()):
            return span[0]
        try:
            return LatexNodes2Text().latex_to_text(name).strip() or name
        except (LookupError, TypeError, ValueError, AttributeError):  # an argument is missing
            return name

    return SPANS.sub(converted, in_dollars(text))


def tidy(formula: str) -> str:
    """A formula without the spaces that nobody would type."""
    words = formula.split()
    for place in range(len(words) - 1):
        before, after = words[place : place + 2]
        hugs = before[-1] in "([{|" or after.lstrip("\\")[:1] in tuple("()[]{}|,")
        is_apart = before == "," or _SIGNS.fullmatch(before) or _SIGNS.fullmatch(after)
        words[place] += " " * bool(is_apart or not hugs)
    return "".join(words)


def typeset(value: Any) -> str:
    """A number, a vector or a small matrix as a formula, to all its digits; else nothing."""
    if not isinstance(value, list):
        return _number(value)
    if not value or str(value).count(",") >= MOST_ENTRIES:
        return ""
    if not all(isinstance(row, list) for row in value):
        entries = [_number(each) for each in value]
        is_short = all(entries) and len(", ".join(entries)) <= 70
        return f"({', '.join(entries)})" * is_short
    rows = [[_number(entry) for entry in row] for row in value]
    fits = len(rows) <= 10 and all(
        0 < len(r) <= 10 and all(r) and len("  ".join(r)) <= 60 for r in rows
    )
    cells = r" \\ ".join(" & ".join(row) for row in rows)
    return rf"\begin{{pmatrix}} {cells} \end{{pmatrix}}" * fits


def _number(value: Any) -> str:
    """A number, a fraction or a ball such as [1.41 +/- 4.3e-3] as a formula; else nothing."""
    text, decimal = str(value).removesuffix(".0"), r"-?\d{1,40}(?:\.\d{1,40})?(?:e[-+]?\d{1,9})?"
    text = {"inf": "Infinity", "-inf": "-Infinity"}.get(text, text)
    if text.endswith("Infinity") and text in NOT_FINITE:
        return text.replace("Infinity", r"\infty")
    if ball := re.fullmatch(rf"\[({decimal}) \+/- ({decimal})\]", text, re.ASCII):
        return rf"{_number(ball[1])} \pm {_number(ball[2])}"
    if not re.fullmatch(rf"{decimal}(/\d{{1,40}})?", text, re.ASCII):
        return ""
    return re.sub(r"e([-+]?\d+)", lambda power: rf"\cdot 10^{{{int(power[1])}}}", text)
