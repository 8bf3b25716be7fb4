"""The files that a paper puts into itself, and the style files that it brings."""

import posixpath
import re
from contextlib import suppress

from lemmalab.reading.environments import END_OF_FILE
from lemmalab.reading.expander import Expander
from lemmalab.reading.macros import placed
from lemmalab.reading.packages import LOADED, UNREAD
from lemmalab.reading.sources import MOST_BYTES, Sources, escapes, too_large
from lemmalab.reading.tokens import (
    Stream,
    Token,
    Tokens,
    latex,
    require_balanced,
    tokenise,
    written,
)

_LONGEST_NAME, _SPENT_BY_A_STYLE = 200, 100_000
_INPUTS = ("\\input", "\\include", "\\subfile", "\\subfileinclude")
_IMPORTS = [
    f"\\{sub}{name}" for sub in ("", "sub") for name in ("import", "inputfrom", "includefrom")
]
_NO_TEXT = re.compile(r"(epsf|xy|glyphtounicode|amssym)(\.\w+)?|.*\.(pgf|tikz|\w+_tex|bbl|pstex_t)")


class Inclusion:
    """texts: of each file that was read. loaded: the tokens of those whose braces must match."""

    def __init__(self, expander: Expander, sources: Sources) -> None:
        self.expander, self.sources = expander, sources
        self.texts: dict[str, str] = {}
        self.loaded: list[Tokens] = []
        self.bytes = 0
        expander.actions |= {
            **dict.fromkeys((*_INPUTS, *_IMPORTS), self._input),
            **dict.fromkeys(("\\usepackage", "\\RequirePackage"), self._package),
            **dict.fromkeys(("\\documentclass", "\\LoadClass"), self._package),
            "\\IfFileExists": self._if_found,
        }

    def paper(self) -> list[Token]:
        """Unbalanced braces are reported first, since they are the cause of most other faults."""
        main = self.sources.main
        self.loaded.append(self._load(main, self.sources.fetch(main) or ""))
        try:
            tokens = self.expander.expanded(self.loaded[0])
        except ValueError:
            self._require_balanced(self.loaded[1:])
            self._require_balanced([_up_to_the_end(self.loaded[0])])
            raise
        self._require_balanced(self.loaded)
        return tokens

    def _require_balanced(self, files: list[Tokens]) -> None:
        skipped = set(map(id, self.expander.skipped))
        for tokens in files:
            require_balanced([e for e in tokens if e.text in "{}" and id(e) not in skipped])

    def _load(self, name: str, text: str) -> list[Token]:
        self.bytes += len(text)
        if self.bytes > MOST_BYTES:
            raise too_large(name)
        self.texts[name] = text
        self.expander.tokens -= 5 * len(text)  # a long paper may expand to more
        return tokenise(text, name)

    def _find(self, token: Token, *names: str) -> tuple[str, str] | None:
        top, path = posixpath.dirname(self.sources.main), self.expander.macros.get("\\input@path")
        listed = re.findall(r"\{([^{}]*)\}", written(path.body)) if path else []
        for folder in (
            top,
            posixpath.dirname(token.file),
            *(posixpath.join(top, e) for e in listed),
        ):
            for name in names:
                name = posixpath.normpath(posixpath.join(folder, name))
                if not escapes(name) and (text := self.sources.fetch(name)) is not None:
                    return name, text
        return None

    def _if_found(self, token: Token, stream: Stream) -> None:
        name, yes, no = self.expander.text(stream.argument()), stream.argument(), stream.argument()
        is_found = _is_name(name) and self._find(token, name, name + ".tex")
        self.expander.push(token, yes if is_found else no, stream)

    def _input(self, token: Token, stream: Stream) -> None:
        stream.skip("*")
        folder = self.expander.text(stream.argument()) if token.text in _IMPORTS else ""
        if stream.peek() == token.text:
            return  # The command is doubled, and the second one names the file.
        given = stream.argument() if stream.peek() == "{" else stream.until(" ", "\\par")
        is_nested = any(each.text in _INPUTS for each in given)
        name = "" if is_nested else posixpath.join(folder, self.expander.text(given).strip('"'))
        if not _is_name(name):
            raise token.error(f"{token.text} is not followed by the name of a file")
        if _NO_TEXT.fullmatch(name):
            return
        if not (found := self._find(token, name + ".tex", name)):
            if escapes(name):
                raise token.error(f"{name} is outside the paper's folder")
            raise token.error(f"{token.text} names {name}, which is missing")
        if token.depth > 30:
            raise token.error(f"{name} is put into itself without end")
        tokens = [Token(*each[:3], token.depth + 1) for each in self._load(*found)]
        self.loaded.append(tokens)
        stream.push([*tokens, token._replace(text=END_OF_FILE)])

    def _package(self, token: Token, stream: Stream) -> None:
        options, names = written(stream.optional() or ()), self.expander.text(stream.argument())
        is_class = "class" in token.text.lower()
        if is_class and self.expander.inside("document"):  # a subfile has a preamble of its own
            while stream and stream.peek() not in ("\\begin", END_OF_FILE):
                self.expander.skipped.append(stream.take())
            return
        for name in names.replace(" ", "").split(","):
            bare = posixpath.basename(name)
            for word in (bare, *options.replace(" ", "").split(",") * is_class):
                for pattern, known in LOADED.items():
                    if re.fullmatch(pattern, word):
                        self.expander.expanded(placed(latex(known), token))
            is_own = _is_name(name) and not re.fullmatch(UNREAD, bare)
            found = is_own and self._find(token, name + (".cls" if is_class else ".sty"))
            if found and found[0] not in self.texts:
                self._style(*found)

    def _style(self, name: str, text: str) -> None:
        """Only its definitions count, up to any code that only TeX could follow."""
        tokens = self._load(name, text)
        if name.endswith(".sty") and not re.search(r"\\(catcode|iffalse|char|string)", text):
            self.loaded.append(tokens)
        style, spent = Stream(tokens), self.expander.tokens
        with suppress(ValueError):
            while style:
                if (token := style.take()).text == "{":
                    style.until("}")
                elif token.text[0] == "\\" and not token.text.startswith("\\begin"):
                    self.expander.step(token, style)
        self.expander.tokens = min(self.expander.tokens, spent + _SPENT_BY_A_STYLE)


def _is_name(name: str) -> bool:
    return 0 < len(name.encode()) <= _LONGEST_NAME and name.isprintable()


def _up_to_the_end(tokens: Tokens) -> Tokens:
    texts = [each.text for each in tokens]
    ends = (k for k, text in enumerate(texts) if text == "document" and texts[k - 2] == "\\end")
    return tokens[: next(ends, len(tokens) + 2) - 2]
