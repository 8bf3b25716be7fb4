"""The tests of TeX and of common packages. One that cannot be followed counts as true."""

import operator
import re

from lemmalab.reading.expander import Expander
from lemmalab.reading.macros import Macro
from lemmalab.reading.tokens import Stream, Token, written

_TESTS = {"\\if", "\\ifx", "\\ifnum", "\\ifdim", "\\ifcase", "\\ifodd", "\\ifmmode", "\\ifdefined"}
_COMPARISONS = {"=": operator.eq, "<": operator.lt, ">": operator.gt}
_MATCHED = {"\\IfBooleanTF": "\\BooleanTrue", "\\IfNoValueTF": "\\NoValue", "\\ifblank": ""}


class Conditionals:
    def __init__(self, expander: Expander) -> None:
        self.expander = expander
        self.switches = {"\\iftrue": True, "\\iffalse": False}
        expander.actions |= {
            **dict.fromkeys((*_TESTS, *self.switches), self._test),
            **dict.fromkeys((*_MATCHED, "\\ifthenelse", "\\ifundef"), self._choose),
            "\\@ifnextchar": self._look_ahead,
            "\\newif": self._switch,
            "\\else": lambda token, stream: self._pass_over(token, stream, "\\fi"),
            "\\fi": lambda *_: None,
        }

    def copied(self, name: str, other: str) -> bool:
        """Follow `\\let`, if the other command is a switch."""
        if other in self.switches:
            self.switches[name], self.expander.actions[name] = self.switches[other], self._test
        return other in self.switches

    def _switch(self, _: Token, stream: Stream) -> None:
        self.copied(name := stream.name(), "\\iffalse")
        for value in ("true", "false"):
            body = [Token("\\let"), Token(name), Token(f"\\if{value}")]
            self.expander.define(f"\\{name[3:]}{value}", Macro(body))

    def _test(self, token: Token, stream: Stream) -> None:
        macros, true = self.expander.macros, self.switches.get(token.text, True)
        if token.text == "\\ifx":
            pair = [stream.single().text for _ in range(2)]
            first, second = (written(macros[e].body) if e in macros else e for e in pair)
            absent = any(each.endswith("undefined") for each in pair) and not macros.keys() & pair
            true = absent or first == second
        elif token.text == "\\if":
            true = self._next(stream).text == self._next(stream).text
        elif token.text == "\\ifdefined":
            true = stream.single().text in macros
        elif token.text == "\\ifnum":
            true = _compared(self._number(stream) + stream.single().text + self._number(stream))
        if not true:
            self._pass_over(token, stream, "\\fi", "\\else")

    def _next(self, stream: Stream) -> Token:
        while self.expander.meaning((token := stream.single()).text) or token.text == "\\value":
            self.expander.step(token, stream)
        return token

    def _number(self, stream: Stream) -> str:
        text = self._next(stream).text
        while stream and stream.rest[-1].text.isdecimal():
            text += stream.take().text
        return text

    def _pass_over(self, start: Token, stream: Stream, *ends: str) -> None:
        depth = 0
        while stream:
            self.expander.skipped.append(token := stream.take())
            if depth == 0 and token.text in (*ends, "\\repeat"):
                return
            if token.text == "\\newif":
                stream.single()
            depth += self._opens(token.text, stream) - (token.text in ("\\fi", "\\repeat"))
        raise start.error(f"{start.text} has no \\fi")

    def _opens(self, text: str, stream: Stream) -> bool:
        """A package's own test is known by its name, unless it takes its cases as arguments."""
        if text in _TESTS or text in self.switches:
            return True
        is_other = text in self.expander.macros or text == "\\iff"
        return text.startswith("\\if") and not is_other and stream.peek() != "{"

    def _choose(self, token: Token, stream: Stream) -> None:
        test, yes, no = stream.argument(), stream.argument(), stream.argument()
        if token.text == "\\ifthenelse":
            true = self._holds(Stream(test))
        elif token.text == "\\ifundef":
            true = written(test) not in self.expander.macros
        else:
            true = written(test) == _MATCHED[token.text]
        self.expander.push(token, yes if true else no, stream)

    def _holds(self, test: Stream) -> bool:
        turned = test.skip("\\not") or test.skip("\\NOT")
        if test.skip("\\equal"):
            true = self.expander.text(test.argument()) == self.expander.text(test.argument())
        elif test.skip("\\isempty"):
            true = not test.name()
        elif test.skip("\\boolean"):
            true = self.switches.get(f"\\if{test.name()}", True)
        elif test.skip("\\isundefined"):
            true = test.name() not in self.expander.macros
        else:
            true = _compared(self.expander.text(test.until()))
        return true != turned

    def _look_ahead(self, token: Token, stream: Stream) -> None:
        wanted, yes, no = stream.single().text, stream.argument(), stream.argument()
        is_next = stream.peek() == {"\\bgroup": "{"}.get(wanted, wanted)
        self.expander.push(token, yes if is_next else no, stream)


def _compared(test: str) -> bool:
    found = re.fullmatch(r"(\d{1,9}) ?([<=>]) ?(\d{1,9})", test)
    return not found or _COMPARISONS[found[2]](int(found[1]), int(found[3]))
