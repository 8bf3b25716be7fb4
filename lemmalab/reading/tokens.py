"""LaTeX as tokens that know their file and line, and a stream from which to take arguments."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream, LatexWalkerError
from pylatexenc.macrospec import LatexContextDb

HINT = "%lemmalab:"
_LETTERS = re.compile(r"([ \t]*+\n?[ \t]*+)([A-Za-z]+)")
_REST_OF_NAME = re.compile(r"[A-Za-z@]*")
_VERBATIM = ("verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "comment", "filecontents")


class Token(NamedTuple):
    """A command, a run of letters, one other character, a space, or a hint.

    depth: how many macros were expanded to give it.
    """

    text: str
    file: str = ""
    line: int = 1
    depth: int = 0

    def error(self, message: str) -> ValueError:
        return ValueError(f"{self.file}:{self.line}: {message}")


Tokens = Sequence[Token]


def tokenise(source: str, file: str, line: int = 1) -> list[Token]:
    """Split a source, up to the end of its document. Comments go, unless they are hints."""
    source = source.replace("\r\n", "\n").replace("\r", "\n") + "\n"
    walker = LatexWalker(source, latex_context=LatexContextDb(), tolerant_parsing=False)
    state = walker.make_parsing_state()
    tokens: list[Token] = []
    position = counted = 0
    while True:
        # The walker hands out letters one by one, which would take most of the time.
        if word := _LETTERS.match(source, position):
            line += source.count("\n", counted, word.start(2))
            counted, position = word.start(2), word.end()
            if word[1]:
                tokens.append(Token(" ", file, line))
            tokens.append(Token(word[2], file, line))
            continue
        try:
            found = walker.get_token(position, environments=False, parsing_state=state)
        except (LatexWalkerEndOfStream, LatexWalkerError):
            return tokens
        line += source.count("\n", counted, found.pos)
        counted, position = found.pos, found.pos + found.len
        if found.pre_space:
            tokens.append(Token(" ", file, line))
        text = found.arg
        if found.tok == "macro":
            text, position = _command(source, found.pos, found.arg, position)
            if text == "\\endinput" or source.startswith("\\end{document}", found.pos):
                if source[found.pos - 1] == "\n":
                    return tokens
                continue
        elif found.tok == "comment":
            text = "%" + text.lstrip("% \t")
            text = text if text.startswith(HINT) else ""
        elif text == "$$":
            tokens.append(Token(text := "$", file, line))
        elif text.isspace():
            text = "\\par"
        if text:
            tokens.append(Token(text, file, line))


def _command(source: str, start: int, name: str, end: int) -> tuple[str, int]:
    """The text of a command and where it ends. Verbatim text is passed over."""
    after = start + 1 + len(name)
    if (name == "@" or source[after : after + 1] == "@") and (
        rest := _REST_OF_NAME.match(source, after)
    ):
        return source[start : rest.end()], rest.end()
    closing = ""
    if name in ("verb", "url") and source[after] not in "\\#\n":
        closing = "}" if source[after] == "{" else source[after]
    elif name == "begin":
        kinds = [each for each in _VERBATIM if source.startswith(f"{{{each}}}", after)]
        closing = f"\\end{{{kinds[0]}}}" if kinds else ""
    if closing and (stop := source.find(closing, after + 1)) >= 0:
        return " ", stop + len(closing)
    return "\\ " if name.isspace() else "\\" + name, end


def require_balanced(tokens: Tokens) -> None:
    opened = []
    for token in tokens:
        if token.text == "{":
            opened.append(token)
            if len(opened) > 100:
                raise token.error("braces are nested more than 100 deep")
        elif token.text == "}":
            if not opened:
                raise token.error("unbalanced braces: this } closes nothing")
            opened.pop()
    if opened:
        raise opened[-1].error("unbalanced braces: this { is never closed")


def written(tokens: Iterable[Token]) -> str:
    """The tokens as LaTeX again."""
    parts = [""]
    for token in tokens:
        last = parts[-1]
        if token.text[0].isalpha() and last[:1] == "\\" and last[-1].isalpha():
            parts.append(" ")
        if not (token.text == last == " " or token.text.startswith(HINT)):
            parts.append(token.text)
    return "".join(parts).strip()


class Stream:
    """Tokens still to be read, to the front of which more can be put."""

    def __init__(self, tokens: Tokens) -> None:
        self.rest = list(reversed(tokens))

    def __bool__(self) -> bool:
        return bool(self.rest)

    def push(self, tokens: Tokens) -> None:
        self.rest.extend(reversed(tokens))

    def take(self) -> Token:
        return self.rest.pop() if self.rest else Token("\\relax")

    def peek(self) -> str:
        """The next text that is not a space."""
        return next((each.text for each in reversed(self.rest) if each.text != " "), "")

    def skip(self, text: str) -> bool:
        """Take this text if it comes next."""
        if self.peek() != text:
            return False
        while self.take().text != text:
            pass
        return True

    def single(self) -> Token:
        """The next token as TeX sees it, so one letter of a word."""
        while (token := self.take()).text == " ":
            pass
        if len(token.text) > 1 and token.text[0].isalpha():
            self.rest.append(token._replace(text=token.text[1:]))
            return token._replace(text=token.text[0])
        return token

    def until(self, *closing: str) -> list[Token]:
        """Take all up to one of these texts outside braces, and drop that text."""
        taken, depth = [], 0
        while self.rest:
            token = self.rest.pop()
            if depth == 0 and token.text in closing:
                break
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0:
                self.rest.append(token)
                break
            taken.append(token)
        return taken

    def argument(self) -> list[Token]:
        if self.peek() in ("}", ""):
            return []
        return self.until("}") if self.skip("{") else [self.single()]

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.skip("[") else None

    def name(self) -> str:
        return written(self.argument())
