"""Mathematics that is typed in Unicode, as the commands that it stands for."""

import unicodedata
from functools import cache
from itertools import groupby

from lemmalab.reading.tokens import Token, Tokens, latex

_OTHERWISE = {
    "×": r"\times",
    "·": r"\cdot",
    "µ": r"\mu",
    "→": r"\to",
    "…": r"\dots",
    "√": r"\surd",
    "≔": ":=",
    "½": r"\frac12",
    "\N{PRIME}": "'",
    "\N{MODIFIER LETTER CAPITAL T}": r"^\top",
}
"""pylatexenc has these only for text, or not at all."""


def in_commands(tokens: Tokens) -> Tokens:
    if all(each.text.isascii() for each in tokens):
        return tokens
    result: list[Token] = []
    for script, group in groupby(tokens, _script):
        run = list(group)
        if script:
            text = unicodedata.normalize("NFKC", "".join(each.text for each in run))
            run = [run[0]._replace(text=e.text) for e in latex(f"{script}{{{text}}}")]
        result += [old._replace(text=text) for old in run for text in _spelled(old.text)]
    return result


def _script(token: Token) -> str:
    is_single = len(token.text) == 1 and token.text not in _OTHERWISE
    style = unicodedata.decomposition(token.text).partition(" ")[0] if is_single else ""
    return {"<super>": "^", "<sub>": "_"}.get(style, "")


@cache
def _spelled(text: str) -> list[str]:
    if text.isascii() or len(text) > 1:
        return [text]
    from pylatexenc.latexencode import unicode_to_latex  # its table is slow to load

    if unicodedata.name(text, "").startswith("MATHEMATICAL ITALIC"):
        text = unicodedata.normalize("NFKC", text)
    known = unicode_to_latex(text, unknown_char_warning=False)
    known = known.removeprefix("\\ensuremath{")[:-1] if known.startswith("\\ensuremath{") else text
    return [each.text for each in latex(_OTHERWISE.get(text, known))]
