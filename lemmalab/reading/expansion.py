"""A paper as one list of tokens, with its files put in and its macros expanded. No TeX is run."""

import posixpath
from collections.abc import Callable

from lemmalab.reading.macros import DEFINERS, PACKAGES, Macro
from lemmalab.reading.sources import MOST_BYTES, Sources, escapes, too_large
from lemmalab.reading.tokens import Stream, Token, Tokens, require_balanced, tokenise, written

_DEEPEST = 200
_MOST_TOKENS = 1_500_000
_LONGEST_NAME = 200
_INPUTS = ("\\input", "\\include", "\\subfile", "\\import")
_KEPT = {
    *(f"\\{name}" for name in ("begin", "end", "label", "ref", "eqref", "cref", "Cref", "item")),
    *(f"\\{name}" for name in ("section", "subsection", "subsubsection", "paragraph", "chapter")),
    *(f"\\{name}" for name in ("title", "author", "maketitle", "appendix", "footnote", "cite")),
    *(f"\\{name}" for name in ("left", "right", "par", "proof", "endproof", "qed", "newtheorem")),
    *(f"\\{name}" for name in ("small", "normalsize", "footnotesize", "caption", "[", "]", "\\")),
    *("\\sfrac", "\\nicefrac"),
    *(f"{end} {name}" for end in ("begin", "end") for name in ("proof", "abstract", "algorithm")),
}
"""These mean the same however a paper restyles them."""

_TESTS = {"\\if", "\\ifx", "\\ifnum", "\\ifdim", "\\ifcase", "\\ifodd", "\\ifmmode", "\\ifdefined"}
_THEOREMS = ("\\newtheorem", "\\declaretheorem", "\\spnewtheorem", "\\numberwithin")


class Expansion:
    """Expands tokens, and remembers the macros that they define and the files that they name."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.macros: dict[str, Macro] = dict(PACKAGES)
        self.files: list[str] = []
        self.switches = {"\\iftrue": True, "\\iffalse": False}
        self.bytes = self.tokens = 0
        self.actions: dict[str, Callable[[Token, Stream], object]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(_INPUTS, self._input),
            **dict.fromkeys(("\\usepackage", "\\RequirePackage", "\\documentclass"), self._package),
            **dict.fromkeys((*_TESTS, *self.switches), self._test),
            **dict.fromkeys(("\\IfBooleanTF", "\\IfNoValueTF", "\\IfValueTF"), self._choose),
            **dict.fromkeys(("\\ifthenelse", "\\ifstrempty", "\\ifblank"), self._choose),
            "\\let": self._let,
            "\\newif": self._switch,
            "\\else": lambda _, stream: self._pass_over(stream, "\\fi"),
            **dict.fromkeys(("\\fi", "\\kept"), lambda *_: None),
            "\\csname": self._named,
            "\\expandafter": self._after,
        }

    def paper(self) -> list[Token]:
        main = self.sources.main
        tokens = self._load(main, self.sources.fetch(main) or "")
        require_balanced(tokens)
        return self.expanded(tokens)

    def expanded(self, tokens: Tokens) -> list[Token]:
        stream, result = Stream(tokens), []
        while stream.rest:
            token = stream.rest.pop()
            if token.text == "\\kept" and stream.peek() in self.macros:
                result.append(stream.take())
            elif token.text[0] != "\\" or not self._step(token, stream):
                result.append(token)
        return result

    def _step(self, token: Token, stream: Stream) -> bool:
        """Expand one command, if it is ours to expand."""
        name = token.text
        if name in ("\\begin", "\\end") and stream.peek() == "{":
            argument = stream.argument()
            name = f"{name[1:]} {written(argument)}"
            if name not in self.macros:
                stream.push([token._replace(text="{"), *argument, token._replace(text="}")])
        if name in self.macros:
            self._push(token, self.macros[name].used(token, stream), stream)
        elif name in self.actions:
            self.actions[name](token, stream)
        else:
            return False
        return True

    def _push(self, call: Token, tokens: Tokens, stream: Stream) -> None:
        self.tokens += len(tokens) + 1
        if call.depth > _DEEPEST or self.tokens > _MOST_TOKENS:
            raise call.error(f"the macro {call.text} expands without end")
        stream.push(tokens)

    def _define(self, token: Token, stream: Stream) -> None:
        stream.skip("*")
        for name, macro in DEFINERS[token.text](stream).items():
            known = self.macros.get(name) not in (None, PACKAGES.get(name))
            # Commands with an @ are LaTeX's internals, which only TeX can follow.
            internal = any("@" in each.text[1:] for each in macro.body) or "@" in name
            if not (internal or name in _KEPT or (known and token.text == "\\providecommand")):
                self.macros[name] = macro

    def _let(self, _: Token, stream: Stream) -> None:
        name = stream.single().text
        stream.skip("=")
        other = stream.single()
        if other.text in ("\\relax", "\\undefined"):
            self.macros.pop(name, None)
        elif other.text in self.switches:
            self.switches[name], self.actions[name] = self.switches[other.text], self._test
        elif name not in _KEPT and "@" not in name + other.text:
            # The mark keeps the old meaning, should the other command be defined anew.
            self.macros[name] = self.macros.get(other.text, Macro([Token("\\kept"), other]))

    def _switch(self, _: Token, stream: Stream) -> None:
        name = stream.single().text
        self.switches[name], self.actions[name] = False, self._test
        for value in ("true", "false"):
            body = [Token("\\let"), Token(name), Token(f"\\if{value}")]
            self.macros[f"\\{name[3:]}{value}"] = Macro(body)

    def _test(self, token: Token, stream: Stream) -> None:
        """A test that cannot be followed counts as true."""
        true = self.switches.get(token.text, True)
        if token.text in ("\\ifx", "\\if"):
            first, second = (stream.single().text for _ in range(2))
            meanings = [
                written(self.macros[each].body) if each in self.macros else each
                for each in (first, second)
            ]
            absent = "\\undefined" in (first, second) and not {first, second} & self.macros.keys()
            true = absent or meanings[0] == meanings[1]
        elif token.text == "\\ifdefined":
            true = stream.single().text in self.macros
        elif token.text == "\\ifnum":
            test = ""
            while stream and (len(stream.rest[-1].text) == 1 or stream.peek() in self.macros):
                if stream.rest[-1].text not in " =<>0123456789" and len(stream.rest[-1].text) == 1:
                    break
                test += written(self.expanded([stream.take()]))
            left, equals, right = test.partition("=")
            true = not equals or left == right
        if not true:
            self._pass_over(stream, "\\fi", "\\else")

    def _pass_over(self, stream: Stream, *ends: str) -> None:
        depth = 0
        while stream:
            text = stream.take().text
            if depth == 0 and text in ends:
                return
            depth += (text in _TESTS or text in self.switches) - (text == "\\fi")

    def _choose(self, token: Token, stream: Stream) -> None:
        test, yes, no = stream.name().replace(" ", ""), stream.argument(), stream.argument()
        left, _, right = test.removeprefix("\\equal{").removesuffix("}").partition("}{")
        true = {
            "\\IfBooleanTF": test == "\\BooleanTrue",
            "\\IfNoValueTF": test == "\\NoValue",
            "\\IfValueTF": test != "\\NoValue",
            "\\ifthenelse": test == "\\isempty{}" or left == right,
        }.get(token.text, not test)
        stream.push(yes if true else no)

    def _named(self, token: Token, stream: Stream) -> None:
        name = written(stream.until("\\endcsname")).replace(" ", "")
        stream.push([token._replace(text="\\" + (name or "relax"))])

    def _after(self, _: Token, stream: Stream) -> None:
        first, second = stream.single(), stream.single()
        if second.text in (*DEFINERS, "\\expandafter") or not self._step(second, stream):
            stream.push([second])
        stream.push([first])

    def _load(self, name: str, text: str) -> list[Token]:
        self.bytes += len(text)
        if self.bytes > MOST_BYTES:
            raise too_large(name)
        if name not in self.files:
            self.files.append(name)
        return tokenise(text, name)

    def _find(self, token: Token, *names: str) -> tuple[str, str] | None:
        for folder in (posixpath.dirname(self.sources.main), posixpath.dirname(token.file)):
            for name in names:
                name = posixpath.normpath(posixpath.join(folder, name))
                if not escapes(name) and (text := self.sources.fetch(name)) is not None:
                    return name, text
        return None

    def _input(self, token: Token, stream: Stream) -> None:
        folder = stream.name() if token.text == "\\import" else ""
        if stream.peek() == token.text:
            return  # The command is doubled, and the second one names the file.
        given = stream.argument() if stream.peek() == "{" else stream.until(" ", "\\par")
        if any(each.text in _INPUTS for each in given):
            raise token.error(f"{token.text} is not followed by the name of a file")
        name = posixpath.join(folder, written(self.expanded(given)).strip('"'))
        if not 0 < len(name.encode()) <= _LONGEST_NAME or not name.isprintable():
            raise token.error(f"{token.text} is not followed by the name of a file")
        if found := self._find(token, name + ".tex", name):
            if token.depth > 20:
                raise token.error(f"{name} is put into itself without end")
            tokens = self._load(*found)
            require_balanced(tokens)
            deeper = [Token(each.text, each.file, each.line, token.depth + 1) for each in tokens]
            stream.push([*deeper, token._replace(text=" ")])
        elif escapes(name):
            raise token.error(f"{name} is outside the paper's folder")
        elif name.removesuffix(".tex") not in ("epsf", "xy", "glyphtounicode", "amssym"):
            raise token.error(f"{token.text} names {name}, which is missing")

    def _package(self, token: Token, stream: Stream) -> None:
        """Of a style file of the paper's own, only the definitions are read."""
        stream.optional()
        for name in stream.name().replace(" ", "").split(","):
            stream.push([token._replace(text=text) for text in ("\\uses", "{", name or " ", "}")])
            found = self._find(token, name + (".cls" if "class" in token.text else ".sty"))
            if not found or found[0] in self.files:
                continue
            style, kept = Stream(self._load(*found)), []
            while style:
                each = style.take()
                if each.text in _THEOREMS:
                    kept.append(each)
                    while style.peek() in ("{", "[", "*"):
                        kept.append(opening := style.single())
                        if closing := {"{": "}", "[": "]"}.get(opening.text):
                            kept += [*style.until(closing), each._replace(text=closing)]
                elif each.text in (
                    *DEFINERS,
                    "\\let",
                    "\\newif",
                    "\\RequirePackage",
                    "\\usepackage",
                ):
                    self._step(each, style)
                elif each.text == "\\input" and style.peek() == "{":
                    if more := self._find(each, (part := style.name()) + ".tex", part):
                        style.push(self._load(*more) if more[0] not in self.files else ())
                elif each.depth or each.text == "\\expandafter" or self._defines(each.text):
                    self._step(each, style)
                elif each.text == "{":
                    style.until("}")
            stream.push(kept)

    def _defines(self, name: str) -> bool:
        """Whether this is a macro that makes others, such as a loop over the alphabet."""
        body = self.macros[name].body if name in self.macros else ()
        return any(each.text in ("\\csname", "\\ifx") for each in body[:4])
