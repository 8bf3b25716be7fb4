"""The theorem-like environments of a paper, and the numbers that LaTeX would print for them."""

from typing import NamedTuple

from lemmalab.reading.expander import Expander
from lemmalab.reading.macros import Macro, placed
from lemmalab.reading.tokens import Stream, Token, Tokens, keys, latex, written

SECTIONS = ("chapter", "section", "subsection", "subsubsection")
TITLES = {
    name: names.split()[0].capitalize()
    for names in (
        *("theorem thm theo", "lemma lem lemm", "proposition prop propo", "corollary cor coro"),
        *("claim clm", "fact", "conjecture conj", "example exmp", "definition defn defi dfn"),
        *("assumption assum asm", "remark rem rmk", "observation obs", "exercise", "problem"),
        *("property", "hypothesis", "condition"),
    )
    for name in names.split()
}
"""These are known from the start, since a journal's class may supply them."""

_ROMAN = [
    "X" * tens + ones
    for tens in range(4)
    for ones in ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
]
_ALPHABET = ["", *"ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
_STYLES = {"\\arabic": [], "\\value": [], "\\Alph": _ALPHABET, "\\Roman": _ROMAN}
_STYLES |= {
    name.lower(): [each.lower() for each in _STYLES[name]] for name in ("\\Alph", "\\Roman")
}


class Theorem(NamedTuple):
    """counter: none if it has no number. prefix: of its label, if that is an argument."""

    title: Tokens
    counter: str = ""
    prefix: str | None = None


class Numbering:
    """within: the counter that restarts a counter. aliases: the counter that a name stands for."""

    def __init__(self, expander: Expander) -> None:
        self.expander = expander
        self.theorems: dict[str, Theorem] = {}
        self.values: dict[str, int] = {}
        self.within: dict[str, str] = {}
        self.aliases: dict[str, str] = {}
        expander.actions |= {
            **dict.fromkeys((f"\\{name}" for name in SECTIONS), self._section),
            **dict.fromkeys(_STYLES, self._styled),
            **dict.fromkeys(("\\setcounter", "\\addtocounter"), self._set),
            **dict.fromkeys(("\\numberwithin", "\\counterwithin", "\\@addtoreset"), self._within),
            **dict.fromkeys(("\\stepcounter", "\\refstepcounter"), self._stepped),
            "\\newtheorem": self._theorem,
            "\\declaretheorem": self._theorem_with_keys,
            "\\newtcbtheorem": self._boxed_theorem,
            "\\newcounter": lambda _, s: self._count(s.name(), written(s.optional() or ())),
            "\\newaliascnt": lambda _, s: self.aliases.update({s.name(): s.name()}),
            "\\appendix": self._appendix,
        }

    def theorem(self, environment: str) -> Theorem | None:
        bare = environment.removesuffix("*")
        if environment in self.theorems or not (bare in self.theorems or bare.lower() in TITLES):
            return self.theorems.get(environment)
        known = self.theorems.get(bare) or Theorem(latex(TITLES[bare.lower()]), bare)
        return known if bare == environment else Theorem(known.title)

    def step(self, counter: str) -> list[Token]:
        """Count one more of an environment or a section, and give its printed number."""
        counter = self.aliases.get(counter, counter)
        self.values[counter] = self.values.get(counter, 0) + 1
        restarted = [counter]
        for parent in restarted:
            restarted += [c for c, p in self.within.items() if p == parent and c not in restarted]
        self.values |= dict.fromkeys(restarted[1:], 0)
        if not self.expander.meaning(f"\\the{counter}"):
            self._count(counter)
        return [Token(f"\\the{counter}")]

    def _count(self, counter: str, parent: str = "", style: str = "\\arabic") -> None:
        self.within[counter] = parent
        if parent and f"\\the{parent}" not in self.expander.macros and parent != counter:
            self._count(parent)
        lead = [Token(f"\\the{parent}"), Token(".")] * (parent not in ("", counter))
        self.expander.define(f"\\the{counter}", Macro([*lead, *latex(f"{style}{{{counter}}}")]))

    def _section(self, token: Token, stream: Stream) -> Tokens:
        if stream.peek() in ("{", "["):
            if token.text == "\\chapter" and not self.within.get("section"):
                self._count("section", "chapter")
                self._count("equation", self.within.get("equation") or "chapter")
            self.step(token.text[1:])
        return [token]

    def _stepped(self, _: Token, stream: Stream) -> None:
        self.step(stream.name())

    def _appendix(self, _: Token, stream: Stream) -> None:
        if stream.peek() == "}":  # it is the argument of a command that we do not know
            return
        top = "chapter" if "chapter" in self.values else "section"
        self.values[top] = 0
        self._count(top, style="\\Alph")

    def _styled(self, token: Token, stream: Stream) -> None:
        name, marks = stream.name(), _STYLES[token.text]
        value = self.values.get(self.aliases.get(name, name), 0)
        stream.push(placed(latex(marks[value] if 0 < value < len(marks) else str(value)), token))

    def _set(self, token: Token, stream: Stream) -> None:
        counter, value = stream.name(), self.expander.text(stream.argument())
        counter = self.aliases.get(counter, counter)
        if value.removeprefix("-").isdecimal() and len(value) < 6:
            start = self.values.get(counter, 0) if token.text == "\\addtocounter" else 0
            self.values[counter] = start + int(value)

    def _within(self, token: Token, stream: Stream) -> None:
        is_printed = not stream.skip("*") and "@" not in token.text
        counter, parent = stream.name(), stream.name()
        self.within[counter] = parent
        if is_printed:
            self._count(counter, parent)

    def _theorem(self, _: Token, stream: Stream) -> None:
        is_starred = stream.skip("*")
        name, shared, title = stream.name(), written(stream.optional() or ()), stream.argument()
        self._declare(name, title, None if is_starred else shared, stream.optional())

    def _theorem_with_keys(self, _: Token, stream: Stream) -> None:
        given, names = keys(stream.optional()), stream.name()
        given |= keys(stream.optional())

        def value(*spellings: str) -> Tokens:
            return next((given[each] for each in spellings if each in given), ())

        shared = written(value("sibling", "numberlike", "sharenumber", "sharecounter"))
        for name in names.replace(" ", "").split(","):
            self._declare(
                name,
                value("name", "title", "heading") or latex(name.capitalize()),
                None if written(value("numbered")) == "no" else shared,
                value("numberwithin", "parent", "within"),
            )

    def _boxed_theorem(self, _: Token, stream: Stream) -> None:
        given, name, title = keys(stream.optional()), stream.name(), stream.argument()
        shared = written(given.get("use counter from") or given.get("use counter", ()))
        self._declare(name, title, shared, given.get("number within"))
        stream.argument()
        self.theorems[name] = self.theorems[name]._replace(prefix=stream.name())

    def _declare(self, name: str, title: Tokens, shared: str | None, parent: Tokens | None) -> None:
        if shared == "":
            self._count(name, written(parent or ()))
        counter = self.theorems[shared].counter if shared in self.theorems else shared or name
        self.theorems[name] = Theorem(title, "" if shared is None else counter)
