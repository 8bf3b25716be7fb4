"""A paper as one list of tokens, with its files put in and its macros expanded. No TeX is run."""

from dataclasses import replace

from lemmalab.reading.conditionals import Conditionals
from lemmalab.reading.environments import Environments
from lemmalab.reading.expander import KEPT, Expander
from lemmalab.reading.inclusion import Inclusion
from lemmalab.reading.macros import DEFINERS, Macro, placed
from lemmalab.reading.numbering import SECTIONS, Numbering
from lemmalab.reading.packages import USUAL
from lemmalab.reading.sources import Sources
from lemmalab.reading.tokens import Stream, Token, Tokens, latex, split, written


def _commands(names: str) -> list[str]:
    return [f"\\{name}" for name in names.split()]


_FIXED = {
    *_commands("begin end label ref eqref cref Cref cite item par footnote caption \\ left right"),
    *_commands("title author maketitle appendix paragraph small normalsize footnotesize"),
    *_commands("proof endproof qed QED Halmos newtheorem spnewtheorem sfrac nicefrac"),
    *_commands(" ".join(SECTIONS)),
}
"""These mean the same however a paper restyles them."""

_ARGUMENTS = dict.fromkeys(_commands("frac dfrac tfrac binom overset stackrel underset"), 2)
_ARGUMENTS |= dict.fromkeys(
    _commands("sqrt hat widehat tilde widetilde bar overline vec dot check mathbf boldsymbol bm"), 1
)


class Expansion(Expander):
    """An expander that knows the commands of LaTeX and of its common packages."""

    def __init__(self, sources: Sources) -> None:
        super().__init__()
        self.conditionals, self.files = Conditionals(self), Inclusion(self, sources)
        self.equations = Environments(self, Numbering(self)).equations
        self.actions |= {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(("\\foreach", "\\@for", "\\@tfor"), self._loop),
            **dict.fromkeys(_ARGUMENTS, self._with_braces),
            "\\global": self._global,
            "\\let": self._let,
            "\\csname": self._named,
            "\\expandafter": self._after,
        }
        self.usual: dict[str, Macro] = {}
        self.expanded(latex(USUAL))
        self.usual = dict(self.macros)

    def _define(self, token: Token, stream: Stream) -> None:
        stream.skip("*")
        for name, macro in DEFINERS[token.text](stream).items():
            old = self.macros.get(name)
            is_provided = "provide" in token.text.lower() and old is not self.usual.get(name)
            if token.text in ("\\edef", "\\xdef"):
                macro = replace(macro, body=_replaced(macro.body, name, old.body if old else ()))
            if not (is_provided or (name in _FIXED and self.usual)):
                self.define(name, macro, local=token.text not in ("\\gdef", "\\xdef"))

    def _global(self, token: Token, stream: Stream) -> None:
        if stream.skip("\\def") or stream.skip("\\edef"):
            stream.push([token._replace(text="\\xdef")])

    def _let(self, _: Token, stream: Stream) -> None:
        name = stream.single().text
        stream.skip("=")
        other = stream.single()
        if name in _FIXED or self.conditionals.copied(name, other.text):
            return
        if other.text == "\\relax" or other.text.endswith("undefined"):
            self.macros.pop(name, None)
        else:
            kept = Macro([Token(KEPT), other] if other.text[0] == "\\" else [other])
            self.define(name, self.macros.get(other.text, kept), local=True)

    def _named(self, token: Token, stream: Stream) -> None:
        name = self.text(stream.until("\\endcsname")).replace(" ", "")
        self.push(token, placed([Token("\\" + (name or "relax"))], token), stream)

    def _after(self, _: Token, stream: Stream) -> None:
        first, second = stream.single(), stream.single()
        if second.text in ("\\csname", "\\else", "\\fi") or self.meaning(second.text):
            self.step(second, stream)
        else:
            stream.push([second])
        stream.push([first])

    def _loop(self, token: Token, stream: Stream) -> None:
        """Papers define a macro for each letter of the alphabet in this way."""
        name = stream.single().text
        if token.text == "\\foreach":
            stream.until("in")
            items = _filled_in(split(stream.argument()))
        else:
            stream.until("=")
            listed = Stream(stream.until("\\do"))
            items = split(listed.until()) if token.text == "\\@for" else []
            while listed.peek():
                items.append(listed.argument())
        body = stream.argument()
        for item in reversed(items):
            word = placed(latex(written(item)), token)
            self.push(token, _replaced(body, name, word), stream)

    def _with_braces(self, token: Token, stream: Stream) -> Tokens:
        """In \\hat\\x, the argument is all that the macro gives."""
        arguments: list[Token] = []
        for _ in range(_ARGUMENTS[token.text]):
            macro = self.meaning(stream.peek())
            if stream.peek() == "{" or (macro and not macro.parameters):
                opening, closing = placed(latex("{}"), token)
                arguments += [opening, *stream.argument(), closing]
            elif stream.peek() not in ("[", "}", ""):
                arguments.append(stream.single())
        self.push(token, arguments, stream)
        return [token]


def _replaced(tokens: Tokens, name: str, by: Tokens) -> list[Token]:
    return [new for old in tokens for new in (by if old.text == name else [old])]


def _filled_in(items: list[list[Token]]) -> list[list[Token]]:
    """The letters that the dots of "A, ..., Z" stand for."""
    texts = [written(each) for each in items]
    if len(texts) < 3 or texts[-2] != "..." or not len(texts[0]) == len(texts[-1]) == 1:
        return items
    return [[Token(chr(code))] for code in range(ord(texts[0]), ord(texts[-1]) + 1)[:60]]
