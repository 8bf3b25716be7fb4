"""The tokens of a formula as atoms: letters with their accents, signs, scripts and text."""

import re
from typing import NamedTuple

from lemmalab.reading.formulas import signs, tables
from lemmalab.reading.formulas.labels import label
from lemmalab.reading.tokens import Stream, Token, Tokens, written

_PROSE = {"and", "or", "for", "if", "where", "with", "when", "then", "since", "by", "as", "so"}
_PROSE |= {"otherwise", "hence", "thus", "whenever", "but", "while", "iff", "implies", "on", "in"}
_DEFINING = {"def", "\\Delta", "\\triangle", "\\vartriangle", "df", "\\bigtriangleup"}
_GROUPED = re.compile(r"(\{,\}|,(?=0\d\d))(?=\d)(\d{3}(?!\d))?")
"""A comma inside a number, which marks its thousands if three digits follow."""

_NUMERALS = {"(I)", "(II)", "(III)", "(IV)", "(V)"}
_QUALIFYING = {"d", "D", "p", "P", "?", "!", "law", "whp", "dist", "L", "set", "want", "c"}


class Atom(NamedTuple):
    """kind: a terminal of the grammar, or "BAR", "TEXT", "NOTE", "ROW", "TAB", "GAP" or "STOP".

    inner: the atoms of a script, or of something that is not understood.
    source: the tokens of a text or of a note, such as a tag.
    """

    kind: str
    text: str
    token: Token
    inner: tuple["Atom", ...] = ()
    source: Tokens = ()


def atoms(tokens: Tokens) -> list[Atom]:
    stream, found = Stream(tokens), list[Atom]()
    while stream:
        token = stream.take()
        if token.text not in signs.SILENT:
            found += _next(token, stream, found)
            if found[1:] and found[-2].text == "\\mathrm{arg}" and found[-1].text in ("min", "max"):
                found[-2:] = [found[-1]._replace(text="arg" + found[-1].text)]
    for place, atom in enumerate(found):
        if atom.kind == "TEXT" and (name := label(written(atom.source))) and _is_term(found, place):
            found[place] = Atom("SYMBOL", name.text, atom.token)
        if atom.kind == "INFIX":
            kind = "FRACTION" if atom.text == "\\over" else "BINOMIAL"
            above, below = found[:place], found[place + 1 :]
            return [Atom(kind, "", atom.token), *braced(above, token), *braced(below, token)]
    return found


def _is_term(found: list[Atom], place: int) -> bool:
    """Whether it stands between signs. The "(a)" that starts a row may be a reason."""
    before, after = (
        next((each.kind for each in side if each.kind != "TAB"), "SIGN")
        for side in (reversed(found[:place]), found[place + 1 :])
    )
    return before in ("RELATION", "SIGN") and after in ("RELATION", "SIGN", "STOP", "COMMA", "ROW")


def braced(inner: list[Atom], token: Token) -> list[Atom]:
    return [Atom("BEGIN", "{", token), *inner, Atom("END", "}", token)]


def _other(text: str, token: Token, inner: Tokens = ()) -> list[Atom]:
    return [Atom("OTHER", text, token, tuple(atoms(inner)))]


def _next(token: Token, stream: Stream, before: list[Atom]) -> list[Atom]:
    text = token.text
    if text[0].isalpha() and text not in signs.RELATIONS and text not in signs.SYMBOLS:
        return _letters(token, stream)
    if text in "0123456789" or (text == "." and stream.rest and stream.rest[-1].text.isdigit()):
        return [Atom("NUMBER", _digits(text, stream), token)]
    if text in signs.RELATIONS:
        return _relation(token, stream)
    if text in ("_", "^"):
        if before and before[-1].text in signs.CHECKABLE and stream.peek() == "{":
            note = stream.argument()
            if any(each.text in ("(", "\\eqref", "\\ref") for each in note):
                return [Atom("NOTE", "", token, (), note)]
            stream.push([Token("{"), *note, Token("}")])
        return [Atom("SUB" if text == "_" else "SUP", "", token, tuple(_script(stream)))]
    if text in ("\\pm", "\\mp"):
        return [Atom("SIGN", "", token), *_other(text, token)]
    if text == "{":
        return _group(token, stream, before)
    if text in signs.SIZES:
        return _sized(token, stream)
    if text in signs.STYLES or text in signs.UPRIGHT or text in signs.TEXT:
        stream.skip("*")
        inner = stream.until("}") if text in ("\\bf", "\\rm", "\\cal", "\\sf") else None
        return _styled(token, stream.argument() if inner is None else inner)
    if text == "." and stream.rest and stream.rest[-1].text == ".":
        while stream.rest and stream.rest[-1].text == ".":
            stream.take()
        return [Atom("DOTS", "\\dots", token)]
    if text == "\\\\":
        if stream.rest and stream.rest[-1].text == "[":
            stream.optional()
        return [Atom("ROW", text, token)]
    if text in _SIMPLE:
        return [Atom(*_SIMPLE[text], token)]
    if text in signs.WORDS:
        return [Atom("TEXT", signs.WORDS[text], token)]
    return _command(token, stream, before)


_TABLES = (
    ("SYMBOL", signs.SYMBOLS),
    ("OPEN", signs.OPENING),
    ("CLOSE", signs.CLOSING),
    ("BAR", signs.BARS),
    ("OPERATOR", signs.OPERATORS),
    ("SIGN", {"+": "+", "-": "-", "−": "-"}),
    ("COMMA", {",": ",", ";": ";"}),
    ("STOP", {".": "."}),
    ("PRIME", {"'": "'", "\\prime": "'"}),
    ("BANG", {"!": "!"}),
    ("TAB", {"&": "&"}),
    ("GAP", {"\\quad": " ", "\\qquad": " "}),
    ("DOTS", dict.fromkeys(signs.DOTS, "\\dots")),
    ("NABLA", {"\\nabla": "\\nabla"}),
    ("RELATION", {"\\mid": "\\mid", "\\parallel": "\\mid"}),
    ("INFIX", {"\\over": "\\over", "\\choose": "\\choose"}),
    ("FUNCTION", {f"\\{name}": meaning for name, meaning in signs.FUNCTIONS.items()}),
    ("BIG", {f"\\{name}": meaning for name, meaning in signs.BIG.items()}),
)
_SIMPLE = {text: (kind, each) for kind, table in _TABLES for text, each in table.items()}


def _command(token: Token, stream: Stream, before: list[Atom]) -> list[Atom]:
    text = token.text
    if text in ("\\frac", "\\dfrac", "\\tfrac", "\\cfrac", "\\binom", "\\dbinom", "\\tbinom"):
        above, below = (braced(atoms(stream.argument()), token) for _ in range(2))
        return [Atom("FRACTION" if "frac" in text else "BINOMIAL", "", token), *above, *below]
    if text == "\\sqrt":
        order = stream.optional()
        parts = [stream.argument(), *([order] if order else [])]
        inner = [atom for part in parts for atom in braced(atoms(part), token)]
        return [Atom("ROOT" if order else "SQRT", "", token), *inner]
    if text in signs.WITH_SILENT_ARGUMENT:
        stream.skip("*")
        stream.argument()
        return []
    if text in ("\\mskip", "\\mkern", "\\kern", "\\hskip"):
        while stream.peek() and stream.peek() in "+-.0123456789":
            stream.single()
        stream.single(), stream.single()  # the two letters of its unit
        return []
    if text in ("\\tag", "\\intertext", "\\shortintertext"):
        stream.skip("*")
        return [Atom("NOTE" if text == "\\tag" else "TEXT", "", token, (), stream.argument())]
    if text in ("\\eqref", "\\ref", "\\cref", "\\Cref"):
        source = [token, Token("{"), *stream.argument(), Token("}")]
        return [Atom("NOTE", "", token, (), source)]
    if text in ("\\overset", "\\stackrel", "\\underset"):
        note, base = stream.argument(), stream.argument()
        is_aligned = [each.text for each in base] == ["&"]  # as in \overset{(a)}&=
        return _stacked(token, note, stream.argument() if is_aligned else base)
    if text == "\\xlongequal":
        return _stacked(token, stream.argument(), [token._replace(text="=")])
    if text == "\\substack":
        rows = atoms(stream.argument())
        return [Atom("COMMA", ",", token) if each.kind == "ROW" else each for each in rows]
    if text in ("\\underbrace", "\\overbrace"):
        return _underbraced(token, stream, before)
    if text == "\\textcircled":
        return [
            Atom("SYMBOL", f"\\mathrm{{({written(stream.argument()).rstrip('} ')[-1:]})}}", token)
        ]
    if text == "\\arg":
        return [Atom("SYMBOL", "\\mathrm{arg}", token)]
    if text == "\\not":
        other = stream.single().text
        return [Atom("RELATION", "\\ne" if other == "=" else "\\not" + other, token)]
    if text in ("\\begin", "\\end"):
        return _environment(token, stream, before)
    return _other(text, token)


def _digits(text: str, stream: Stream) -> str:
    while stream.rest:
        ahead = "".join(each.text for each in stream.rest[:-3:-1])
        if grouped := _GROUPED.match("".join(each.text for each in stream.rest[:-8:-1])):
            del stream.rest[-len(grouped[1]) :]
            text += "" if grouped[2] else "."
            continue
        point = ahead[0] == "." and "." not in text and ahead[1:].isdigit()
        if not (ahead[0] in "0123456789" or point):
            break
        text += stream.take().text
    return text


def _letters(token: Token, stream: Stream) -> list[Atom]:
    text = token.text
    if (len(text) > 2 or stream.peek() == "(") and (named := _named(text, token)):
        return named
    if text in ("II", "III", "IV"):
        return [Atom("SYMBOL", f"\\mathrm{{{text}}}", token)]
    is_word = len(text) > 3 and set(text[1:]) & set("aeiou") and list(text) != sorted(text)
    if is_word or (text in signs.NAMES and stream.peek() in ("(", "_", "\\left", "\\big")):
        return [Atom("SYMBOL", f"\\mathit{{{text}}}", token)]
    return [Atom("SYMBOL", letter, token) for letter in text]


def _named(word: str, token: Token) -> list[Atom]:
    if word in signs.FUNCTIONS:
        return [Atom("FUNCTION", signs.FUNCTIONS[word], token)]
    return [Atom("BIG", word, token)] if word in signs.BIG else []


def _relation(token: Token, stream: Stream) -> list[Atom]:
    text = signs.RELATIONS[token.text]
    joined = {":=": ":=", "=:": "=:", "<=": "\\le", ">=": "\\ge", "<<": "\\ll", ">>": "\\gg"}
    if pair := joined.get(text + signs.RELATIONS.get(stream.peek(), "")):
        stream.single()
    return [Atom("RELATION", pair or text, token)]


def _script(stream: Stream) -> list[Atom]:
    """A script without braces is one token, or one command with its arguments."""
    if stream.peek() == "{":
        argument = stream.argument()
        if len(argument) == 1 and len(argument[0].text) > 2 and argument[0].text.isalpha():
            return [Atom("SYMBOL", f"\\mathrm{{{argument[0].text}}}", argument[0])]
        return atoms(argument)
    token = stream.single()
    return _next(token, stream if token.text[0] == "\\" else Stream(()), [])


def _group(token: Token, stream: Stream, before: list[Atom]) -> list[Atom]:
    """Braces do not show in print, so they group only where a function takes them."""
    inner = atoms(stream.until("}"))
    head = next((each for each in reversed(before) if each.kind not in ("SUB", "SUP")), None)
    takes = head and (head.kind in ("FUNCTION", "BIG") or head.text == "\\mathbb{E}")
    if takes and (_has_sign(inner) or (head and head.kind == "FUNCTION" and len(inner) > 1)):
        return [Atom("OPEN", "(", token), *inner, Atom("CLOSE", ")", token)]
    return inner


def _has_sign(inner: list[Atom]) -> bool:
    depth = 0
    for atom in inner:
        depth += (atom.kind in ("OPEN", "BEGIN")) - (atom.kind in ("CLOSE", "END"))
        if atom.kind == "SIGN" and depth == 0:
            return True
    return False


def _sized(token: Token, stream: Stream) -> list[Atom]:
    if stream.peek() == "{":
        stream.push(stream.argument())
    text = stream.peek()
    side = {"left": "l", "right": "r"}.get(token.text[1:].removeprefix("m"), token.text[-1])
    if text == ".":
        stream.single()
    elif text in ("<", ">"):
        stream.single()
        return [
            Atom("OPEN", "\\langle", token) if text == "<" else Atom("CLOSE", "\\rangle", token)
        ]
    elif text in signs.BARS:
        stream.single()
        if side in "em":
            return [Atom("RELATION", "\\mid", token)]
        return [Atom("BAR", f"{signs.BARS[text]} {side if side in 'lr' else token.text}", token)]
    return []


def _styled(token: Token, argument: Tokens) -> list[Atom]:
    texts = [each.text for each in argument if each.text not in {*signs.SILENT, "{", "}"}]
    word = "".join(each for each in texts if each not in signs.UPRIGHT)
    if named := _named(word, token):
        return named
    if word in _NUMERALS:
        return [Atom("SYMBOL", f"\\mathrm{{{word}}}", token)]
    is_name = word.replace("-", "").isalnum() and word[0].isalpha() and word not in _PROSE
    spaced = len(word) > 1 and any(each.text in (" ", "~", "$", "\\ ") for each in argument)
    if token.text in signs.TEXT or word in _PROSE:
        if spaced or not is_name:
            return [Atom("TEXT", "", token, (), argument)] if word else []
    elif token.text in signs.STYLES and not (is_name and len(word) > 2):
        return _accented(signs.STYLES[token.text], token, argument)
    if word in ("e", "d", "T", "E", "P", "I"):
        plain = {"E": "\\mathbb{E}", "P": "\\mathbb{P}", "T": "\\top"}.get(word, word)
        return [Atom("OTHER" if word == "T" else "SYMBOL", plain, token)]
    if not is_name:
        return atoms(argument)
    font = signs.STYLES.get(token.text, "\\mathrm")
    name = f"\\mathrm{{{word}}}"
    return [Atom("SYMBOL", name if font[:5] == "\\math" else f"{font}{{{name}}}", token)]


def _accented(style: str, token: Token, argument: Tokens) -> list[Atom]:
    inner = atoms(argument)
    letters = [each for each in inner if each.kind not in ("SUB", "SUP", "PRIME")]
    if inner and inner[0].kind == "NABLA":
        is_font = style.startswith("\\math")
        return inner if is_font else [inner[0]._replace(text=f"{style}{{\\nabla}}"), *inner[1:]]
    if [each.text for each in letters] == ["\\mathbb{E}"] and style in ("\\hat", "\\tilde"):
        return [Atom("SYMBOL", f"\\mathbb{{E}}_{{{style}{{P}}}}", token), *inner[1:]]
    if not style.startswith("\\math") and [each.kind for each in letters] != ["SYMBOL"]:
        return _other(f"{style}{{{written(argument)}}}", token, argument)

    def styled(atom: Atom) -> Atom:
        if atom.kind != "SYMBOL" and not (atom.text == "1" and len(letters) == 1):
            return atom
        bold = style == "\\mathbf" and "\\" in atom.text
        name = ("\\boldsymbol" if bold else style) + f"{{{atom.text}}}"
        return Atom("SYMBOL", name, token)

    return [styled(each) for each in inner]


def _stacked(token: Token, note: Tokens, base: Tokens) -> list[Atom]:
    inner = [each for each in atoms(base) if each.kind != "TAB"]
    if inner and (inner[0].kind == "BIG" or inner[0].text in ("\\mathbb{E}", "\\mathbb{P}", "Pr")):
        script = "SUB" if token.text == "\\underset" else "SUP"
        return [*inner, Atom(script, "", token, tuple(atoms(note)))]
    if [each.kind for each in inner] != ["RELATION"]:
        return _other(f"{token.text}{{{written(note)}}}{{{written(base)}}}", token, [*note, *base])
    markup = {*signs.SILENT, *signs.UPRIGHT, *signs.TEXT, *signs.STYLES, "{", "}", "."}
    word = "".join(each.text for each in note if each.text not in markup)
    sign = inner[0]
    if word in _DEFINING and sign.text == "=":
        return [sign._replace(text=":=")]
    if word in _QUALIFYING or "\\to" in word:
        return [sign._replace(text=f"\\overset{{{word}}}{{{sign.text}}}")]
    return [sign, Atom("NOTE", "", token, (), note)]


def _underbraced(token: Token, stream: Stream, before: list[Atom]) -> list[Atom]:
    """The brace may give a name to its term. Whether it also acts as a bracket is not clear."""
    argument = stream.argument()
    inner = atoms(argument)
    below = _script(stream) if stream.skip("_") or stream.skip("^") else []
    if _has_sign(inner) and before and before[-1].text == "-":
        return _other(f"{token.text}{{{written(argument)}}}", token, argument)
    name = [each for each in below if each.text not in ("=", "=:", ":=", "\\equiv")]
    is_label = label("".join(each.text for each in name))
    name = name[1:-1] if [e.text for e in name[::2]] == ["(", ")"] and not is_label else name
    kinds = [e.kind for e in name if e.kind != "SUP" or [k.text for k in e.inner[:1]] != ["("]]
    is_marked = (
        kinds[:1] == ["SYMBOL"] and below[0].text in ("=:", ":=") and "RELATION" not in kinds
    )
    if is_label or is_marked or kinds in (["SYMBOL"], ["SYMBOL", "SUB"]):
        return [*inner, Atom("NAMING", "", token, (*name, Atom("RELATION", ":=", token), *inner))]
    return inner


def _environment(token: Token, stream: Stream, before: list[Atom]) -> list[Atom]:
    name = stream.name()
    if token.text == "\\end":
        return []
    is_fenced = bool(before) and before[-1].kind in ("OPEN", "BAR")
    if name in signs.TRANSPARENT:
        stream.optional()
        if name in ("array", "alignedat"):
            stream.argument()
        if not (is_fenced and name == "array"):
            return []
    inner, depth = [], 0
    while stream and (depth or stream.peek() != "\\end"):
        inner.append(stream.take())
        depth += (inner[-1].text == "\\begin") - (inner[-1].text == "\\end")
    if name in ("cases", "dcases", "cases*") and (listed := tables.cases(inner)):
        return [Atom("FUNCTION", "cases", token), *atoms(listed)]
    if name in signs.MATRICES or (name == "array" and before[-1].text in ("(", "[")):
        return [Atom("MATRIX", "", token), *atoms(tables.rows(inner))]
    return _other(f"\\begin{{{name}}}{written(inner)}\\end{{{name}}}", token, inner)
