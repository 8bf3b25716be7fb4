"""The beginnings and ends of environments. All that are like theorems come out in one form."""

from dataclasses import replace

from lemmalab.reading.equations import DISPLAYS, Equations
from lemmalab.reading.expander import Expander, Group
from lemmalab.reading.macros import Macro, Parameter, placed
from lemmalab.reading.numbering import TITLES, Numbering, Theorem
from lemmalab.reading.tokens import Stream, Token, Tokens, braced, keys, latex, written

RESULT = "\\begin result"
"""Its arguments are the environment, the title, the number and the command that restates it."""

RESTATED = "\\restate result"
END_OF_FILE = "\\end file"
LISTS = {"itemize", "enumerate", "description", "compactitem", "compactenum", "inparaenum"}
PROOFS = {"proof", "pf", "prf", "solution", "soln", "sol", "answer", "demonstration"}
_STANDARD = {*DISPLAYS, *LISTS, "document", "proof", "algorithm", "algorithmic", "subequations"}
_HIDDEN = {
    *("comment", "tikzpicture", "tikzcd", "pgfpicture", "picture", "pspicture", "CCSXML"),
    *("thebibliography", "abstract", "keywords", "keyword", "IEEEkeywords"),
}
_HEADINGS = {*TITLES.values(), "Proof", "Solution"}


class Environments:
    def __init__(self, expander: Expander, numbering: Numbering) -> None:
        self.expander, self.numbering, self.hidden = expander, numbering, set(_HIDDEN)
        self.equations = Equations(expander, numbering)
        expander.actions |= {
            "\\begin": self._begin,
            "\\end": self._end,
            "\\end group": lambda _, stream: expander.leave(stream.name()),
            "\\begingroup": lambda *_: expander.groups.append(Group("group")),
            "\\endgroup": lambda *_: expander.leave("group"),
            "\\excludecomment": lambda _, stream: self.hidden.add(stream.name()),
            "\\includecomment": lambda _, stream: self.hidden.discard(stream.name()),
            "\\endinput": lambda _, stream: self._pass_over(stream, END_OF_FILE),
            END_OF_FILE: lambda token, _: [token._replace(text=" ")],
        }

    def _pass_over(self, stream: Stream, end: str) -> None:
        while stream and stream.rest[-1].text != end:
            self.expander.skipped.append(stream.take())

    def _begin(self, token: Token, stream: Stream) -> Tokens:
        name, expander = self.expander.text(stream.argument()), self.expander
        macro = None if name.rstrip("*") in _STANDARD else expander.macros.get(f"begin {name}")
        expander.groups.append(group := Group(name))
        is_hidden = name in self.hidden and name not in self.numbering.theorems
        if is_hidden and (body := stream.body(name)) is not None:
            expander.skipped += body
            group.closing = ()
        elif is_hidden and name == "comment":  # any other may be ended by a macro
            raise token.error(f"\\begin{{{name}}} is never ended")
        elif macro and (title := self._imitated(name, macro)):
            return self._by_hand(token, name, title, macro, stream)
        elif macro and expander.follows(macro):
            arguments = macro.arguments(stream)
            group.closing = self._spelled(expander.macros[f"end {name}"].filled(token, arguments))
            expander.push(token, self._spelled(macro.filled(token, arguments)), stream)
        elif name.removesuffix("*") == "restatable":
            note, kind, command = stream.optional(), stream.name(), stream.name().lstrip("\\")
            stream.push(_bracketed(note or stream.optional()))
            theorem = self.numbering.theorem(kind) or Theorem(latex(kind.capitalize()))
            return self._result(token, name, theorem, stream, command)
        elif known := self.numbering.theorem(name):
            return self._result(token, name, known, stream)
        else:
            if name.lower() in ("appendix", "appendices"):
                stream.push([token._replace(text="\\appendix")])
            self.equations.begin(token, name, stream)
            return _command(token, "\\begin", name)
        return ()

    def _end(self, token: Token, stream: Stream) -> Tokens:
        name = self.expander.text(stream.argument())
        group = self.expander.inside(name)
        if group and group.closing is not None:
            closing = [*group.closing, *_command(token, "\\end group", name)]
            group.closing = None
            self.expander.push(token, closing, stream)
            return ()
        self.equations.end(token, name)
        self.expander.leave(name)
        if name == "document":  # it may be that of a subfile
            self._pass_over(stream, END_OF_FILE if self.expander.inside(name) else "")
        return _command(token, "\\end", name)

    def _result(
        self, token: Token, name: str, theorem: Theorem, stream: Stream, command: str = ""
    ) -> Tokens:
        note, label = stream.optional(), ""
        if theorem.prefix is not None:
            note, label = stream.argument(), stream.name()
            label = label and ":".join(filter(None, (theorem.prefix, label)))
        elif (given := keys(note)).keys() & {"name", "note", "label", "restate"}:
            note, label = given.get("name") or given.get("note"), written(given.get("label", ()))
            command = written(given.get("restate", ()))
        if command:
            again = Macro(_command(token, RESTATED, command), (Parameter("flag", opening="*"),))
            self.expander.define(f"\\{command}", again)
        stream.push([*_bracketed(note), *_command(token, "\\label", label) * bool(label)])
        number = self.numbering.step(theorem.counter) if theorem.counter else ()
        title, number = (self.expander.expanded(placed(e, token)) for e in (theorem.title, number))
        return [token._replace(text=RESULT), *braced(latex(name), title, number, latex(command))]

    def _imitated(self, name: str, macro: Macro) -> str:
        """The title of an environment that sets its own heading, and wraps no theorem or proof."""
        body = self._spelled(macro.body)
        inner = {Stream(body[k + 1 :]).name() for k, e in enumerate(body) if e.text == "\\begin"}
        inner = {each for each in inner - {name} if "@" not in each}
        if any(self.numbering.theorem(e) or e in PROOFS or e == "restatable" for e in inner):
            return ""
        defaults = (each for parameter in macro.parameters for each in parameter.default)
        words = [each.text.replace("\\proofname", "Proof") for each in (*body, *defaults)]
        known = self.numbering.theorem(name)
        usual = "Proof" if name in PROOFS else written(known.title) if known else ""
        return next((word.title() for word in words if _is_heading(word)), usual)

    def _by_hand(self, token: Token, name: str, title: str, macro: Macro, stream: Stream) -> Tokens:
        macro = replace(macro, parameters=tuple(p for p in macro.parameters if p.kind != "body"))
        arguments = macro.arguments(stream)
        opening = macro.filled(token, arguments)
        after = {e.text: Stream(opening[k + 1 : k + 60]).name() for k, e in enumerate(opening)}
        notes = [each for each in arguments if written(each) not in ("", title, "\\NoValue")]
        note = _command(token, "\\ref", after["\\ref"]) if "\\ref" in after else [*notes, ()][0]
        if title in ("Proof", "Solution"):
            words = [e for e in opening if e.text[0] not in "\\[]{}$"]
            note = [*words, Token(" "), *note]
        stream.push(_bracketed(note or None))
        known = self.numbering.theorems.get(name, Theorem(()))
        counter = after.get("\\refstepcounter") or after.get("\\stepcounter", known.counter)
        return self._result(token, name, Theorem(latex(title), counter), stream)

    def _spelled(self, tokens: Tokens) -> list[Token]:
        """In a definition, \\lemma and \\endlemma may stand for an environment's two ends."""
        result: list[Token] = []
        for token in tokens:
            name = token.text.removeprefix("\\end").removeprefix("\\")
            is_end = name != token.text and (name in self.numbering.theorems or name == "proof")
            end = "\\end" if token.text.startswith("\\end") else "\\begin"
            is_end = is_end and token.text not in self.expander.macros
            result += _command(token, end, name) if is_end else [token]
        return result


def _is_heading(word: str) -> bool:
    return word.title() in _HEADINGS and word[0].isupper()


def _command(place: Token, command: str, argument: str) -> list[Token]:
    return [place._replace(text=e.text) for e in (Token(command), *braced(latex(argument)))]


def _bracketed(note: Tokens | None) -> list[Token]:
    return [] if note is None else [Token("["), *braced(note), Token("]")]
