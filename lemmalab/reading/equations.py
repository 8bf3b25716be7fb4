"""The numbers that LaTeX prints beside the rows of displays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from lemmalab.reading.expander import Expander
from lemmalab.reading.macros import placed
from lemmalab.reading.numbering import Numbering
from lemmalab.reading.tokens import Stream, Token, Tokens, braced, written

_ONE_ROW = {"equation", "multline", "dmath"}
_MANY_ROWS = {"align", "gather", "eqnarray", "flalign", "alignat", "xalignat", "IEEEeqnarray"}
DISPLAYS = {*_ONE_ROW, *_MANY_ROWS, "displaymath", "math", "empheq"}


@dataclass
class Row:
    """number: None until it is counted, and empty if it has none."""

    environment: str
    start: Token
    number: str | None
    last_line: int = 0
    labels: list[str] = field(default_factory=list)


class Equations:
    """parts: inside `subequations`, their common number and then that of each so far."""

    def __init__(self, expander: Expander, numbering: Numbering) -> None:
        self.expander, self.numbering = expander, numbering
        self.rows: list[Row] = []
        self.parts: list[str] = []
        self.open: Row | None = None
        expander.actions |= {
            **dict.fromkeys(("\\nonumber", "\\notag", "\\IEEEnonumber"), self._marked),
            **dict.fromkeys(("\\tag", "\\label"), self._marked),
            "\\\\": self._next_row,
        }

    def begin(self, token: Token, name: str, stream: Stream) -> None:
        if name == "subequations":
            self.parts = [self._counted(token)]
        elif name.removesuffix("*") in _ONE_ROW | _MANY_ROWS:
            first = next((e for e in reversed(stream.rest) if e.text != " "), token)
            self.open = Row(name, first, "" if name.endswith("*") else None)

    def end(self, token: Token, name: str) -> None:
        if name == "subequations":
            self.parts = []
        elif (row := self.open) and name == row.environment:
            row.number = self._counted(token) if row.number is None else row.number
            row.last_line, self.open = token.line, None
            self.rows.append(row)

    def _counted(self, token: Token) -> str:
        if not self.parts:
            return self.expander.text(placed(self.numbering.step("equation"), token))
        self.parts.append(self.parts[0] + chr(ord("a") + (len(self.parts) - 1) % 26))
        return self.parts[-1]

    def _next_row(self, token: Token, stream: Stream) -> Tokens:
        name = self.expander.groups[-1].name if self.expander.groups else ""
        if self.open and name.removesuffix("*") in _MANY_ROWS:
            self.end(token, name)
            self.begin(token, name, stream)
        return [token]

    def _marked(self, token: Token, stream: Stream) -> Tokens:
        if (
            (row := self.open)
            and token.text in ("\\tag", "\\label")
            and stream.peek() in ("{", "*")
        ):
            stream.skip("*")
            argument = self.expander.expanded(stream.argument())
            if token.text == "\\label":
                row.labels.append(written(argument))
            else:
                row.number = "".join(re.findall(r"^[\w.*]+$", written(argument)))
            return [token, *braced(argument)]
        if self.open and token.text != "\\label" and self.open.number is None:
            self.open.number = ""
        return [token]


def number_at(rows: Sequence[Row], file: str, line: int) -> str:
    """The number of the row on this line, unless several share the line."""
    found = [e.number for e in rows if e.start.file == file and e.start.line <= line <= e.last_line]
    return found[0] or "" if len(found) == 1 else ""
