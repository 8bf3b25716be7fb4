"""The findings as a section of LaTeX, to be pasted into a review.

A formula with a command from outside amsmath and amssymb is set as typed, and a character that
pdfLaTeX lacks by its code point. A large array is left to results.json.
"""

import re
import textwrap
from typing import Any

from lemmalab.reporting import tex
from lemmalab.reporting.evidence import counterexample
from lemmalab.reporting.overview import overview
from lemmalab.reporting.pages import templates
from lemmalab.reporting.reading import Check
from lemmalab.reporting.symbols import MOST_ENTRIES, typeset
from lemmalab.storing.results import parse

OPENING = "% lemmalab report"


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
    if formula := typeset(value):
        return f"\\({formula}\\)"
    if not isinstance(value, list):
        return tex.code(str(value))
    if str(value).count(",") >= MOST_ENTRIES:
        return f"an array too large to print, which {tex.code('results.json')} holds"
    return f"({', '.join(map(_value, value))})"
