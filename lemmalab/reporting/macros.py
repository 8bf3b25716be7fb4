r"""Expands a paper's own LaTeX macros, so that every form of the report sees only standard ones."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from lemmalab.reporting.text import SPANS

TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
MOST_TOKENS = 20_000
"""Of one formula, counting all that is read on the way. It ends a macro that calls itself."""

_FORMULAS = re.compile(
    SPANS.pattern + r"|\\\((?P<round>[^$`]+?)\\\)|(?<!\\)\\\[(?P<square>[^$`]+?)\\\]"
    r"|\\begin\{(?P<name>(?:equation|align|gather)\*?)\}[^$`]+?\\end\{(?P=name)\}"
)
_DEFINITION = re.compile(
    r"\\(?P<how>(?:re)?newcommand|providecommand|DeclareMathOperator|DeclarePairedDelimiter|def)"
    r"(?P<star>\*?)\s*(?:\{\s*(?P<braced>\\[a-zA-Z]+|\\.)\s*\}|(?P<bare>\\[a-zA-Z]+|\\.))\s*"
    r"(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^]]*)\])?|(?P<hashes>(?:#\d)*))"
)


class Macro(NamedTuple):
    body: str
    arguments: int = 0
    default: str | None = None  # of the first argument, which is then optional
    starred: bool = False


def expander(macros: Mapping[str, str] | str) -> Callable[[str], str]:
    """Return a function that expands the macros in a text's formulas, and puts each in dollars."""
    known = {r"\ensuremath": Macro("#1", 1), r"\xspace": Macro("")}
    if isinstance(macros, str):
        known |= _definitions(macros)
    else:
        for name, body in macros.items():
            arguments = max(map(int, re.findall(r"(?<!\\)#(\d)", body)), default=0)
            known["\\" + name.removeprefix("\\")] = Macro(body, arguments)

    def span(match: re.Match[str]) -> str:
        if match["code"]:
            return match[0]
        inline = match["inline"] or match["round"]
        latex = inline or match["display"] or match["square"] or match[0]
        dollars = "$" if inline else "$$"
        return dollars + _expand(latex, known).strip() + dollars

    return lambda text: _FORMULAS.sub(span, text)


def from_source(text: str) -> str:
    """A paper's own text, where a backtick opens a quotation and dollars may hold spaces."""
    text = text.replace("``", "“").replace("`", "\N{LEFT SINGLE QUOTATION MARK}")

    def mended(match: re.Match[str]) -> str:
        if not match["dollars"]:
            return {"~": " ", "''": "”", "--": "\N{EN DASH}", "---": "—"}.get(match[0], match[0])
        return match["dollars"] + match["body"].strip() + match["dollars"]

    return re.sub(
        r"(?s)\\.|~|''|---?|(?P<dollars>\$\$?)(?P<body>(?:\\.|[^\\])+?)(?P=dollars)", mended, text
    )


def _definitions(preamble: str) -> dict[str, Macro]:
    preamble, known = re.sub(r"(?<!\\)%.*\n?", "", preamble), {}
    for match in _DEFINITION.finditer(preamble):
        rest = TOKEN.findall(preamble, match.end(), match.end() + MOST_TOKENS)[::-1]
        body, name = take_argument(rest), match["braced"] or match["bare"]
        if match["how"] == "DeclareMathOperator":
            known[name] = Macro(rf"\operatorname{match['star']}{{{body}}}")
        elif match["how"] == "DeclarePairedDelimiter":
            known[name] = Macro(rf"\left{body} #1 \right{take_argument(rest)}", 1, starred=True)
        else:
            arguments = int(match["count"] or len(match["hashes"] or "") // 2)
            known[name] = Macro(body, arguments, match["default"])
    return known


def _expand(latex: str, known: Mapping[str, Macro]) -> str:
    waiting, done, read = TOKEN.findall(latex)[::-1], [], 0
    while waiting:
        token = waiting.pop()
        if not (macro := known.get(token)):
            done.append(token)
            continue
        if macro.starred and waiting[-1:] == ["*"]:
            waiting.pop()
        values = []
        if macro.default is not None:
            values.append(take_argument(waiting, "[]") if waiting[-1:] == ["["] else macro.default)
        values += [take_argument(waiting) for _ in range(macro.arguments - len(values))]
        for index, piece in reversed([*enumerate(re.split(r"(?<!\\)#(\d)", macro.body))]):
            given = index % 2 and 0 < int(piece) <= len(values)
            tokens = TOKEN.findall(values[int(piece) - 1] if given else piece)
            waiting += tokens[::-1]
            if (read := read + len(tokens) + 1) > MOST_TOKENS:
                return latex
    return joined(done)


def take_argument(waiting: list[str], brackets: str = "{}") -> str:
    """Take a group or a single token off the end of a reversed list of tokens."""
    while waiting and waiting[-1].isspace():
        waiting.pop()
    if waiting[-1:] != [brackets[0]]:
        return waiting.pop() if waiting else ""
    taken, depth = [], 0
    while waiting:
        taken.append(waiting.pop())
        depth += (taken[-1] == brackets[0]) - (taken[-1] == brackets[1])
        if not depth:
            break
    return joined(taken[1:-1])


def joined(tokens: list[str]) -> str:
    """A letter after a command would lengthen its name."""
    return "".join(
        " " * bool(token[:1].isalpha() and re.search(r"\\[a-zA-Z]+$", before)) + token
        for before, token in zip(["", *tokens], tokens, strict=False)
    )
