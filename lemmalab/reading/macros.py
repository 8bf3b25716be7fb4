"""What a definition of a macro says, and what one use of the macro gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lemmalab.reading.tokens import Stream, Token, Tokens, braced, keys, latex, written

_NO_VALUE = (Token("\\NoValue"),)
_DRAWING = {"\\mathpalette", "\\setbox", "\\sbox", "\\ooalign", "\\halign", "\\futurelet"}


@dataclass(frozen=True)
class Parameter:
    """kind: "plain"; "optional", between two texts; "flag", a text that may be there; "until" a
    closing text; "script", an argument after a text; or the "body" of an environment.
    """

    kind: str = "plain"
    default: Tokens = _NO_VALUE
    opening: str = "["
    closing: str = "]"

    def taken(self, stream: Stream) -> Tokens:
        if self.kind == "plain":
            return stream.argument()
        if self.kind == "until":
            return stream.until(self.closing)
        if self.kind == "body":
            return stream.body(self.closing) or ()
        is_given = stream.skip(self.opening)
        if self.kind == "flag":
            return [Token(f"\\Boolean{is_given}")]
        if not is_given:
            return self.default
        return stream.argument() if self.kind == "script" else _enclosed(stream, self)


def _enclosed(stream: Stream, parameter: Parameter) -> list[Token]:
    """Round brackets nest, as in \\f(g(x)). Square ones do not, as in LaTeX."""
    taken = stream.until(parameter.closing)
    while parameter.opening == "(" and stream.peek() not in ("", "}"):
        texts = [each.text for each in taken]
        if texts.count("(") <= texts.count(")") or len(texts) > 2000:
            break
        taken += [taken[-1]._replace(text=")"), *stream.until(")")]
    return taken


@dataclass(frozen=True)
class Macro:
    """prefix: texts that must follow the name. sized: it takes a star or a size first.
    earlier: the meaning that it replaced, which serves if only TeX could follow this one.
    """

    body: Tokens
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()
    sized: bool = False
    earlier: "Macro | None" = None

    @cached_property
    def internals(self) -> set[str]:
        """The commands in it that belong to the machinery of TeX or of a package."""
        return {e.text for e in self.body if "@" in e.text[1:] or e.text in _DRAWING}

    def arguments(self, stream: Stream) -> list[Tokens]:
        if self.sized:
            stream.skip("*")
            stream.optional()
        for text in self.prefix:
            stream.skip(text)
        return [each.taken(stream) for each in self.parameters]

    def filled(self, call: Token, arguments: Sequence[Tokens] = ()) -> list[Token]:
        """The arguments keep their lines, and the body gets the line of the call."""
        result: list[Token] = []
        body = iter(self.body)
        for token in body:
            if token.text == "#":
                token = next(body, token)
                if token.text.isdecimal() and 0 < int(token.text) <= len(arguments):
                    given = arguments[int(token.text) - 1]
                    is_default = given is self.parameters[int(token.text) - 1].default
                    result += placed(given, call) if is_default else given
                    continue
            result.append(Token(token.text, call.file, call.line, call.depth + 1))
        return result


def placed(tokens: Tokens, call: Token) -> list[Token]:
    """The tokens as though a macro at this place had given them."""
    return [Token(each.text, call.file, call.line, call.depth + 1) for each in tokens]


def _counted(stream: Stream) -> tuple[Parameter, ...]:
    count = written(stream.optional() or ())
    parameters = [Parameter()] * (int(count) if count in tuple("123456789") else 0)
    if parameters and (default := stream.optional()) is not None:
        parameters[0] = Parameter("optional", default)
    return tuple(parameters)


def _specified(letters: Stream, environment: str = "") -> tuple[Parameter, ...]:
    """The parameters that xparse's letters stand for."""
    found = []
    while letters.peek():
        letter = letters.single().text
        if letter in ("o", "O", "g", "G", "d", "D", "r", "R"):
            pair = {"o": "[]", "g": "{}"}.get(letter.lower())
            ends = pair or [letters.single().text for _ in range(2)]
            default = letters.argument() if letter.isupper() else _NO_VALUE
            found.append(Parameter("optional", default, *ends))
        elif letter in ("s", "t"):
            found.append(Parameter("flag", opening="*" if letter == "s" else letters.name()))
        elif letter in ("e", "E"):
            marks, defaults = letters.argument(), Stream(letters.argument() * (letter == "E"))
            found += [
                Parameter("script", defaults.argument() or _NO_VALUE, mark.text) for mark in marks
            ]
        elif letter in ("m", "b", "v"):
            found.append(Parameter("body" if letter == "b" else "plain", closing=environment))
        elif letter in (">", "="):
            letters.argument()
    return tuple(found)


def _command(stream: Stream) -> dict[str, Macro]:
    name, parameters = stream.name(), _counted(stream)
    return {name: Macro(stream.argument(), parameters)}


def _command_with_defaults(stream: Stream) -> dict[str, Macro]:
    """Of the package xargs, whose defaults are given as in [1=x, 2=y]."""
    [(name, macro)] = _command(stream).items()
    given = keys(macro.parameters[0].default) if macro.parameters else {}
    numbers = map(str, range(1, len(macro.parameters) + 1))
    parameters = (Parameter("optional", given[n]) if n in given else Parameter() for n in numbers)
    return {name: replace(macro, parameters=tuple(parameters))}


def _def(stream: Stream) -> dict[str, Macro]:
    name = stream.single().text
    pattern = "\0".join(each.text for each in stream.until("{") if each.text != " ")
    prefix, *parts = ([text for text in part.split("\0") if text] for part in pattern.split("#"))
    parameters = (Parameter("until", closing=p[1]) if p[1:] else Parameter() for p in parts)
    return {name: Macro(stream.until("}"), tuple(parameters), tuple(prefix))}


def _document_command(stream: Stream) -> dict[str, Macro]:
    name, parameters = stream.name(), _specified(Stream(stream.argument()))
    return {name: Macro(stream.argument(), parameters)}


def _operator(stream: Stream) -> dict[str, Macro]:
    return {stream.name(): Macro([Token("\\operatorname"), *braced(stream.argument())])}


def _fenced(opening: Tokens, body: Tokens, closing: Tokens) -> list[Token]:
    return [Token("\\left"), *opening, *body, Token("\\right"), *closing]


def _delimiter(stream: Stream) -> dict[str, Macro]:
    name, opening, closing = stream.name(), stream.argument(), stream.argument()
    return {name: Macro(_fenced(opening, latex("#1"), closing), (Parameter(),), sized=True)}


def _delimiter_with_body(stream: Stream) -> dict[str, Macro]:
    name, parameters = stream.name(), _counted(stream)
    opening, closing = stream.argument(), stream.argument()
    return {name: Macro(_fenced(opening, stream.argument(), closing), parameters, sized=True)}


def _delimiter_with_ends(stream: Stream) -> dict[str, Macro]:
    name, parameters = stream.name(), _counted(stream)
    before, opening, closing, after, body = (stream.argument() for _ in range(5))
    return {name: Macro(before + _fenced(opening, body, closing) + after, parameters, sized=True)}


def _environment(stream: Stream) -> dict[str, Macro]:
    [(name, opening)] = _command(stream).items()
    return {f"begin {name}": opening, f"end {name}": Macro(stream.argument())}


def _document_environment(stream: Stream) -> dict[str, Macro]:
    name = stream.name()
    parameters = _specified(Stream(stream.argument()), name)
    return {f"{end} {name}": Macro(stream.argument(), parameters) for end in ("begin", "end")}


def _collecting_environment(stream: Stream) -> dict[str, Macro]:
    [(name, macro)] = _command(stream).items()
    parameters = (*macro.parameters, Parameter("body", closing=name))
    last = latex(f"#{len(parameters)}")
    body = [new for old in macro.body for new in (last if old.text == "\\BODY" else [old])]
    return {f"begin {name}": Macro(body, parameters), f"end {name}": Macro(())}


DEFINERS = {
    f"\\{name}": reader
    for reader, names in {
        _command: "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd "
        "renewrobustcmd",
        _command_with_defaults: "newcommandx renewcommandx",
        _def: "def gdef edef xdef",
        _document_command: "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand "
        "ProvideDocumentCommand NewExpandableDocumentCommand",
        _environment: "newenvironment renewenvironment",
        _document_environment: "NewDocumentEnvironment RenewDocumentEnvironment",
        _collecting_environment: "NewEnviron RenewEnviron",
        _operator: "DeclareMathOperator",
        _delimiter: "DeclarePairedDelimiter",
        _delimiter_with_body: "DeclarePairedDelimiterX",
        _delimiter_with_ends: "DeclarePairedDelimiterXPP",
    }.items()
    for name in names.split()
}
"""Each takes a definition from the stream, after its command and any star."""
