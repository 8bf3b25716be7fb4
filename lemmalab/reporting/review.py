"""The findings as a section of LaTeX, to be pasted into a review.

A formula with a command from outside amsmath and amssymb is set as typed, and a character that
pdfLaTeX lacks by its code point. A large array is left to results.json.
"""

import re
import textwrap
from typing import Any

from lemmalab.reporting import tex
from lemmalab.reporting.evidence import counterexample
from lemmalab.reporting.numbers import NOT_FINITE
from lemmalab.reporting.overview import overview
from lemmalab.reporting.pages import templates
from lemmalab.reporting.reading import Check
from lemmalab.storing.results import parse

OPENING = "% lemmalab report"
MOST_ENTRIES = 400


def latex(record: dict[str, Any]) -> str:
    """A section that compiles by itself, and in any document that loads amsmath and amssymb."""
    pages = templates(overview(parse(record))).overlay(
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
    )
    pages.filters |= {"prose": tex.prose, "line": tex.line, "plain": tex.plain, "code": tex.code}
    pages.filters |= {"witness": witness}
    source = pages.get_template("findings.tex").render(OPENING=OPENING)
    wrap = textwrap.TextWrapper(100, break_long_words=False, break_on_hyphens=False).fill
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(wrap, source.split("\n"))))


def witness(check: Check) -> str:
    """The counterexample to all its digits, in LaTeX; or nothing, if the check has none."""
    if not (found := counterexample(check)):
        return ""
    left, right = map(_value, found.exact_sides or (found.lhs, found.rhs))
    how = "confirmed in exact arithmetic" if found.exact else "computed in floating point"
    sentence = f"the left side is {left} and the right side is {right} ({how})."
    opening = f"At {_assignments(found.inputs)}, t" if found.inputs else "T"
    details = f" There {_assignments(found.details)}." if found.details else ""
    return opening + sentence[1:] + details


def _assignments(values: dict[str, Any]) -> str:
    return "; ".join(f"{tex.code(name)}~= {_value(value)}" for name, value in values.items())


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"({_assignments(value)})"
    if not isinstance(value, list):
        return f"\\({number}\\)" if (number := _number(value)) else tex.code(str(value))
    if str(value).count(",") >= MOST_ENTRIES:
        return f"an array too large to print, which {tex.code('results.json')} holds"
    if value and all(isinstance(row, list) and 0 < len(row) <= 10 for row in value):
        rows = [[_number(entry) for entry in row] for row in value]
        if len(rows) <= 10 and all(all(row) and len("  ".join(row)) <= 60 for row in rows):
            cells = r" \\ ".join(" & ".join(row) for row in rows)
            return rf"\(\begin{{pmatrix}} {cells} \end{{pmatrix}}\)"
    return f"({', '.join(map(_value, value))})"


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
