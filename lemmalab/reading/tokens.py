"""LaTeX as tokens that know their file and line, and a stream from which to take arguments."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream, LatexWalkerError
from pylatexenc.macrospec import LatexContextDb

HINT = "%lemmalab:"
_PLAIN = re.compile(r"([ \t]*+\n?[ \t]*+)([A-Za-z]+|[^\\%\s])")
_HINT = re.compile(r"[%\s]*lemmalab\s*:(.*)", re.IGNORECASE)
_ADDRESS = re.compile(r"\{[^{}\n#][^{}\n]*\}")
_ODD_SPACE, _BLANK_LINE = re.compile(r"[^\S \n]"), re.compile(r"^ +$", re.MULTILINE)
_REST_OF_NAME = re.compile(r"[A-Za-z@]*")
_VERBATIM = re.compile(r"\s*\{((?:[BL]?[vV]erbatim|lstlisting|minted|alltt|filecontents)\*?)\}")
_QUOTING = re.compile(
    r"(?:verb\*?|url|lstinline(?:\[.*?\])?|mintinline(?:\[.*?\])?\{\w+\})([^\\#\sA-Za-z}])"
)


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
    """Split a source. Verbatim text goes, and so do comments, unless they are hints."""
    source = source.replace("\r\n", "\n").replace("\r", "\n") + "\n"
    source = _BLANK_LINE.sub("", _ODD_SPACE.sub(" ", source))
    walker = LatexWalker(source, latex_context=LatexContextDb(), tolerant_parsing=False)
    state = walker.make_parsing_state()
    tokens: list[Token] = []
    position = counted = 0
    while True:
        # The walker hands out characters one by one, which would take most of the time.
        if plain := _PLAIN.match(source, position):
            space, text, start, position = plain[1], plain[2], plain.start(2), plain.end()
        else:
            try:
                found = walker.get_token(position, environments=False, parsing_state=state)
            except (LatexWalkerEndOfStream, LatexWalkerError):
                return tokens
            space, text, start = found.pre_space, found.arg, found.pos
            position = start + found.len
            if found.tok == "macro":
                text, position = _command(source, start, text, position)
            elif found.tok == "comment":
                text = HINT + hint[1] if (hint := _HINT.match(text)) else ""
            elif text.isspace():
                text = "\\par"
        line += source.count("\n", counted, start)
        counted = start
        if space:
            tokens.append(Token(" ", file, line))
        if text:
            tokens.append(Token(text, file, line))


def _command(source: str, start: int, name: str, end: int) -> tuple[str, int]:
    """The text of a command and where it ends."""
    after, closing = start + 1 + len(name), ""
    if "@" in (name, source[after : after + 1]) and (rest := _REST_OF_NAME.match(source, after)):
        return source[start : rest.end()], rest.end()
    if quoted := _QUOTING.match(source, start + 1):
        stop = source.find(quoted[1].replace("{", "}"), quoted.end(), source.find("\n", after))
        return (" ", stop + 1) if stop >= 0 else ("\\" + name, end)
    if name == "href" and (address := _ADDRESS.match(source, after)):
        return " ", address.end()
    if name == "begin" and (kind := _VERBATIM.match(source, after)):
        closing = f"\\end{{{kind[1]}}}"
    elif name == "ExplSyntaxOn":
        closing = "\\ExplSyntaxOff"
    if closing and (stop := source.find(closing, after)) >= 0:
        return " ", stop + len(closing)
    return "\\ " if name.isspace() else "\\" + name, end


@cache
def latex(text: str) -> Tokens:
    """Tokens of our own, which have no place in the paper."""
    return tuple(tokenise(text, ""))


def braced(*groups: Tokens) -> list[Token]:
    return [token for group in groups for token in (Token("{"), *group, Token("}"))]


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
        for token in reversed(self.rest):
            if token.text != " ":
                return token.text
        return ""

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

    def body(self, environment: str) -> list[Token] | None:
        """Take all up to the end of an environment, if it has one, and leave that end."""
        depth, rest = 0, self.rest
        for place in reversed(range(len(rest))):
            if rest[place].text in ("\\begin", "\\end"):
                if Stream(rest[max(0, place - 20) : place][::-1]).name() == environment:
                    depth += 1 if rest[place].text == "\\begin" else -1
                if depth < 0:
                    taken = rest[:place:-1]
                    del rest[place + 1 :]
                    return taken
        return None


def split(tokens: Tokens, separator: str = ",") -> list[list[Token]]:
    """The items of a list, which are parted outside braces."""
    stream, items = Stream(tokens), []
    while stream.peek() not in ("", "}"):
        items.append(stream.until(separator))
    return items


def keys(tokens: Tokens | None) -> dict[str, list[Token]]:
    """The values in options such as [name=Lemma, sibling=theorem]."""
    options = map(Stream, split(tokens or ()))
    return {
        written(each.until("=")): each.argument() if each.peek() == "{" else each.until()
        for each in options
    }
