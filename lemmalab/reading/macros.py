"""What a definition of a macro says, and what one use of the macro gives."""

from dataclasses import dataclass

from lemmalab.reading.tokens import Stream, Token, Tokens, tokenise, written


@dataclass(frozen=True)
class Parameter:
    """kind: "plain", "optional" (with a default), "star", or "until" a closing text."""

    kind: str = "plain"
    default: Tokens = ()
    closing: str = ""


@dataclass(frozen=True)
class Macro:
    """prefix: texts that must follow the name. sized: it takes a star or a size first."""

    body: Tokens
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()
    sized: bool = False

    def used(self, call: Token, stream: Stream) -> list[Token]:
        """Take the arguments. They keep their lines, and the body gets the line of the call."""
        if self.sized:
            stream.skip("*")
            stream.optional()
        for text in self.prefix:
            stream.skip(text)
        arguments = [_argument(each, stream) for each in self.parameters]
        result: list[Token] = []
        body = iter(self.body)
        for token in body:
            if token.text == "#":
                token = next(body, token)
                if token.text.isdecimal() and 0 < int(token.text) <= len(arguments):
                    result += arguments[int(token.text) - 1]
                    continue
            result.append(Token(token.text, call.file, call.line, call.depth + 1))
        return result


def _argument(parameter: Parameter, stream: Stream) -> Tokens:
    if parameter.kind == "optional":
        given = stream.optional()
        return parameter.default if given is None else given
    if parameter.kind == "star":
        return [Token("\\BooleanTrue" if stream.skip("*") else "\\BooleanFalse")]
    return stream.until(parameter.closing) if parameter.kind == "until" else stream.argument()


def _latex(text: str) -> list[Token]:
    return tokenise(text, "")


def _counted(stream: Stream) -> tuple[Parameter, ...]:
    count = written(stream.optional() or ())
    parameters = [Parameter()] * (int(count) if count in tuple("123456789") else 0)
    if parameters and (default := stream.optional()) is not None:
        parameters[0] = Parameter("optional", default)
    return tuple(parameters)


def _command(stream: Stream) -> dict[str, Macro]:
    name, parameters = stream.name(), _counted(stream)
    return {name: Macro(stream.argument(), parameters)}


def _def(stream: Stream) -> dict[str, Macro]:
    name = stream.single().text
    pattern = "\0".join(each.text for each in stream.until("{") if each.text != " ")
    prefix, *parts = ([text for text in part.split("\0") if text] for part in pattern.split("#"))
    parameters = (Parameter("until", closing=p[1]) if p[1:] else Parameter() for p in parts)
    return {name: Macro(stream.until("}"), tuple(parameters), tuple(prefix))}


def _document_command(stream: Stream) -> dict[str, Macro]:
    name, letters, parameters = stream.name(), Stream(stream.argument()), []
    while letters.peek():
        letter = letters.single().text
        if letter in ("o", "O"):
            default = letters.argument() if letter == "O" else [Token("\\NoValue")]
            parameters.append(Parameter("optional", default))
        elif letter in ("m", "s"):
            parameters.append(Parameter("star" if letter == "s" else "plain"))
        else:
            stream.argument()
            return {}
    return {name: Macro(stream.argument(), tuple(parameters))}


def _operator(stream: Stream) -> dict[str, Macro]:
    return {stream.name(): Macro([*_latex("\\operatorname{"), *stream.argument(), Token("}")])}


def _fenced(opening: Tokens, body: Tokens, closing: Tokens) -> list[Token]:
    return [Token("\\left"), *opening, *body, Token("\\right"), *closing]


def _delimiter(stream: Stream) -> dict[str, Macro]:
    name, opening, closing = stream.name(), stream.argument(), stream.argument()
    return {name: Macro(_fenced(opening, _latex("#1"), closing), (Parameter(),), sized=True)}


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


DEFINERS = {
    **dict.fromkeys(("\\newcommand", "\\renewcommand", "\\providecommand"), _command),
    **dict.fromkeys(("\\DeclareRobustCommand", "\\newrobustcmd"), _command),
    **dict.fromkeys(("\\def", "\\gdef", "\\edef", "\\xdef"), _def),
    **dict.fromkeys(("\\NewDocumentCommand", "\\DeclareDocumentCommand"), _document_command),
    **dict.fromkeys(("\\newenvironment", "\\renewenvironment"), _environment),
    "\\RenewDocumentCommand": _document_command,
    "\\DeclareMathOperator": _operator,
    "\\DeclarePairedDelimiter": _delimiter,
    "\\DeclarePairedDelimiterX": _delimiter_with_body,
    "\\DeclarePairedDelimiterXPP": _delimiter_with_ends,
}
"""Each takes a definition from the stream, after its command and any star."""


def _known(count: int, body: str, *, sized: bool = False) -> Macro:
    return Macro(_latex(body), (Parameter(),) * count, sized=sized)


PACKAGES = {
    "\\norm": _known(1, r"\left\|#1\right\|", sized=True),
    "\\abs": _known(1, r"\left|#1\right|", sized=True),
    "\\nicefrac": _known(2, r"\frac{#1}{#2}"),
    "\\sfrac": _known(2, r"\frac{#1}{#2}"),
    "\\texorpdfstring": _known(2, "#1"),
    "\\textcolor": _known(2, "#2", sized=True),
    "\\colorbox": _known(2, "#2", sized=True),
    "\\color": _known(1, "", sized=True),
    "\\href": _known(2, "#2"),
    "\\xspace": _known(0, ""),
    "\\protect": _known(0, ""),
    "\\mathchoice": _known(4, "#1"),
}
"""Commands of common packages. A paper's own definition replaces them."""
