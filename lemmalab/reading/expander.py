"""The loop that expands macros, with the groups to which their definitions are local."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from lemmalab.reading.macros import Macro
from lemmalab.reading.tokens import Stream, Token, Tokens, written

KEPT = "\\keep "
"""The command after this mark has the meaning that it had before any macro took its name."""

Action = Callable[[Token, Stream], Tokens | None]
"""It takes a command's arguments from the stream, and gives the tokens that are final."""

_DEEPEST, _MOST_NESTED, _MOST_TOKENS = 400, 40, 1_000_000


@dataclass
class Group:
    """Braces or an environment. saved: the macros that it redefines. closing: what ends it."""

    name: str
    closing: Tokens | None = None
    saved: dict[str, Macro] = field(default_factory=dict)


class Expander:
    """skipped: all that is not typeset, so that its braces need not match.
    tokens: how many the macros have given.
    """

    def __init__(self) -> None:
        self.macros: dict[str, Macro] = {}
        self.actions: dict[str, Action] = {KEPT: self._kept}
        self.groups: list[Group] = []
        self.skipped: list[Token] = []
        self.tokens = self._nested = 0

    def expanded(self, tokens: Tokens) -> list[Token]:
        if self._nested > _MOST_NESTED and tokens:
            raise tokens[0].error(f"the macro {tokens[0].text} expands without end")
        stream, result = Stream(tokens), list[Token]()
        self._nested += 1
        try:
            while stream.rest:
                token = stream.rest.pop()
                if token.text[0] == "\\":
                    result += self.step(token, stream)
                    continue
                result.append(token)
                # In the preamble, braces are mostly the arguments of commands that we do not know.
                if token.text == "{" and self.groups:
                    self.groups.append(Group("{"))
                elif token.text == "}" and self.groups and self.groups[-1].name == "{":
                    self.leave("{")
        finally:
            self._nested -= 1
        return result

    def text(self, tokens: Tokens) -> str:
        return written(self.expanded(tokens))

    def step(self, token: Token, stream: Stream) -> Tokens:
        """Follow one command, and give what it leaves that needs no further expansion."""
        if macro := self.meaning(token.text):
            self.push(token, macro.filled(token, macro.arguments(stream)), stream)
            return ()
        return self._acted(token, stream)

    def _acted(self, token: Token, stream: Stream) -> Tokens:
        action = self.actions.get(token.text)
        return (action(token, stream) or ()) if action else [token]

    def _kept(self, _: Token, stream: Stream) -> Tokens:
        return self._acted(stream.take(), stream)

    def push(self, call: Token, tokens: Tokens, stream: Stream) -> None:
        self.tokens += len(tokens) + 1
        if call.depth > _DEEPEST or self.tokens > _MOST_TOKENS:
            raise call.error(f"the macro {call.text} expands without end")
        stream.push(tokens)

    def meaning(self, name: str) -> Macro | None:
        """The latest definition that can be followed without TeX."""
        macro = self.macros.get(name)
        while macro and macro.internals and not self.follows(macro):
            macro = macro.earlier
        return macro

    def follows(self, macro: Macro) -> bool:
        needed = list(macro.internals)
        for name in needed:
            if name in self.macros:
                needed += self.macros[name].internals.difference(needed)
            elif name not in self.actions:
                return False
        return True

    def define(self, name: str, macro: Macro, *, local: bool = False) -> None:
        """A new name outlives its group. That does no harm, since the paper cannot use it there."""
        if old := self.meaning(name):
            macro = replace(macro, earlier=old) if macro.internals else macro
            if local and self.groups:
                self.groups[-1].saved.setdefault(name, old)
        self.macros[name] = macro

    def inside(self, name: str) -> Group | None:
        return next((each for each in self.groups[:-200:-1] if each.name == name), None)

    def leave(self, name: str) -> None:
        if group := self.inside(name):
            while self.groups:
                self.macros |= (last := self.groups.pop()).saved
                if last is group:
                    break
