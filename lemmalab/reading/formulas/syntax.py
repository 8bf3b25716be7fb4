"""The grammar of one side of a relation."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, takewhile
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.lexer import Lexer

from lemmalab.reading.formulas.atoms import Atom
from lemmalab.reading.formulas.nodes import COLON, Node, bracketed, items, latex, product, symbol

GRAMMAR = """
?start: relation (COMMA relation)*             -> listed
?relation: sum (RELATION sum)*
sum: SIGN? product (SIGN SIGN? product)*
product: (factor | operator)+
operator: OPERATOR
?factor: primary (SUB | SUP | PRIME | BANG)*
?primary: LEAF                                 -> leaf
    | OPEN relation (COMMA relation)* CLOSE    -> fence
    | FRACTION group group                     -> fraction
    | BINOMIAL group group                     -> binomial
    | MATRIX primary                           -> matrix
    | SQRT group                               -> root
    | ROOT group group                         -> root
group: BEGIN sum END
%declare LEAF COMMA RELATION SIGN OPERATOR SUB SUP PRIME BANG OPEN CLOSE
%declare FRACTION BINOMIAL SQRT ROOT MATRIX BEGIN END
"""
"""A product is flat: how far a logarithm or a slash reaches is a question of meaning."""

_LEAVES = ("NUMBER", "SYMBOL", "FUNCTION", "BIG", "NABLA", "DOTS", "OTHER")
_ENDS_OPERAND = {"NUMBER", "SYMBOL", "CLOSE", "END", "SUB", "SUP", "PRIME", "BANG", "OTHER", "DOTS"}
_PAIRS = {"( )", "[ ]", "( ]", "[ )", "\\{ \\}", "| |", "\\| \\|", "\\langle \\rangle"}
_PAIRS |= {"\\lfloor \\rfloor", "\\lceil \\rceil"}
_MARKS = {"*": "*", "\\ast": "*", "\\star": "*", "+": "+", "-": "-", "'": "'"}
_MARKS |= {each: each for each in ("\\dagger", "\\natural", "\\circ", "\\sharp", "\\perp", "\\pm")}
_TRANSPOSES = ("\\top", "\\intercal", "\\mathrm{t}")
_LOGIC = {
    **{"and": ("RELATION", "\\land"), "or": ("RELATION", "\\lor")},
    **dict.fromkeys(("s.t.", "such that"), ("RELATION", ":")),
    **{"there exists": ("OTHER", "\\exists"), "for all": ("OTHER", "\\forall")},
}
_LONGEST, _DEEPEST = 2000, 25


def parse(atoms: Sequence[Atom]) -> Node:
    """The tree of the atoms, or a node of the kind "other" if they are no formula."""
    atoms = [each for each in atoms if each.kind not in ("GAP", "TAB", "ROW", "NOTE", "NAMING")]
    if len(atoms) == 1 and atoms[0].kind in _LEAVES:
        return _leaf(atoms[0])
    if len(atoms) <= _LONGEST and (paired := _with_bars(atoms)):
        try:
            return _parser().parse([_in_place(paired, k) for k in range(len(paired))])  # type: ignore[return-value]
        except (UnexpectedInput, _Mismatch):
            pass
    return unparsed(atoms)


def _in_place(atoms: list[Atom], place: int) -> Atom:
    """Words join the parts of an event, and a nabla that applies to nothing names a vector."""
    atom = atoms[place]
    if atom.kind == "TEXT":
        word = atom.text or "".join(each.text for each in atom.source).strip(" ~")
        kind, text = _LOGIC.get(word, (atom.kind, atom.text))
        return atom._replace(kind=kind, text=text)
    if atom.text == "-" and atom.kind == "SIGN":
        before = next((e for e in reversed(atoms[:place]) if e.kind not in ("SUB", "SUP")), atom)
        if before.kind in ("BIG", "OPERATOR"):
            return atom._replace(kind="OTHER")
    if atom.text in ("*", "\\ast") and 0 < place < len(atoms) - 1:
        return atom._replace(kind="OPERATOR", text="*")
    if atom.kind == "NABLA":
        scripts = list(takewhile(lambda each: each.kind in ("SUB", "SUP"), atoms[place + 1 :]))
        after = atoms[place + 1 + len(scripts) :]
        turned = any(each.text in ("\\top", "T") for script in scripts for each in script.inner)
        if turned or not after or after[0].kind in ("SIGN", "CLOSE", "END", "COMMA", "RELATION"):
            return atom._replace(kind="SYMBOL")
    return atom


def unparsed(atoms: Sequence[Atom]) -> Node:
    return Node("other", spelled(atoms), tuple(_symbols(atoms)))


def spelled(atoms: Sequence[Atom]) -> str:
    """The atoms as LaTeX, whether or not they make sense."""
    commands = {"FRACTION": "\\frac", "BINOMIAL": "\\binom", "SQRT": "\\sqrt", "ROOT": "\\sqrt"}
    commands["MATRIX"] = "\\operatorname{rows}"
    parts = []
    for atom in atoms:
        if atom.kind in ("SUB", "SUP"):
            parts.append(f"{'_' if atom.kind == 'SUB' else '^'}{{{spelled(atom.inner)}}}")
        elif atom.kind in ("FUNCTION", "BIG"):
            parts.append(" " + latex(_leaf(atom)))
        elif atom.kind == "TEXT":
            words = "".join(each.text for each in atom.source if each.text[0] not in "\\${}^_")
            parts.append(f" \\text{{{atom.text or words}}}")
        elif atom.kind not in ("GAP", "TAB", "ROW", "NOTE", "NAMING"):
            text = atom.text.split()[0] if atom.kind == "BAR" else atom.text
            parts.append(" " + commands.get(atom.kind, text))
    return "".join(parts).strip().replace("{ ", "{").replace(" }", "}")


def _symbols(atoms: Sequence[Atom]) -> Iterator[Node]:
    for place, atom in enumerate(atoms):
        if atom.kind == "SYMBOL":
            end = place + 1
            while end < len(atoms) and atoms[end].kind in ("SUB", "SUP", "PRIME"):
                end += 1
            scripts = [(each.kind, each) for each in atoms[place + 1 : end]]
            yield _scripted(_leaf(atom), scripts)
        elif atom.kind == "OTHER":
            yield from _symbols(atom.inner)


def _leaf(atom: Atom) -> Node:
    return Node(atom.kind.lower(), atom.text, tuple(_symbols(atom.inner)))


def _with_bars(atoms: list[Atom]) -> list[Atom] | None:
    """Decide which bars open and which close. Two plain bars in a row may be one double bar."""
    doubled: list[Atom] = []
    is_third = False
    for atom in atoms:
        if (
            is_third := atom.text == "|"
            and not is_third
            and _ends_double(doubled)
            and _has_triples(atoms)
        ):
            continue  # some set the norm of a matrix in three bars
        if atom.kind == "BAR" and atom.text[0] == "|" and doubled and doubled[-1][:2] == atom[:2]:
            doubled[-1] = atom._replace(text="\\" + atom.text)
        else:
            doubled.append(atom)
    tries = [each for each in map(_paired, (doubled, atoms)[len(doubled) == len(atoms) :]) if each]
    return min(tries, key=lambda found: sum(a.text == "\\mid" for a in found), default=None)


def _ends_double(atoms: list[Atom]) -> bool:
    return bool(atoms) and atoms[-1].text == "\\|"


def _has_triples(atoms: list[Atom]) -> bool:
    """Whether its bars come alone or in threes."""
    runs = [len(list(run)) for text, run in groupby(each.text for each in atoms) if text == "|"]
    return all(each == 1 or each % 3 == 0 for each in runs) and sum(runs) - runs.count(1) >= 6


def _paired(atoms: list[Atom]) -> list[Atom] | None:
    found: list[Atom] = []
    opened: list[tuple[int, str]] = []
    for place, atom in enumerate(atoms):
        if atom.kind == "BAR":
            bar, _, size = atom.text.partition(" ")
            after_operand = bool(found) and (
                found[-1].kind in _ENDS_OPERAND or found[-1].text in ("\\cdot", "\\nabla")
            )
            wanted = (f"{bar} l", bar) if size == "r" else (atom.text,)
            if size != "l" and after_operand and opened and opened[-1][1] in wanted:
                opened.pop()
                found.append(atom._replace(kind="CLOSE", text=bar))
                continue
            # In |2|x| - 1| the third bar would seem to open |-1|.
            signed = atoms[place + 1 : place + 2] and atoms[place + 1].kind == "SIGN"
            if after_operand and signed and not size and bar == "|":
                return None
            opened.append((len(found), atom.text))
            atom = atom._replace(kind="OPEN", text=bar)
        elif atom.kind in ("OPEN", "BEGIN"):
            opened.append((len(found), ""))
        elif atom.kind in ("CLOSE", "END"):
            while opened and (last := opened.pop())[1]:
                found[last[0]] = atom._replace(kind="RELATION", text="\\mid")
        if len(opened) > _DEEPEST:
            return None
        found.append(atom)
    return None if opened else found


def _scripted(base: Node, scripts: Sequence[tuple[str, Atom]]) -> Node:
    """Subscripts bind first, then marks such as a star, and then powers."""
    later: list[Node] = []
    for kind, atom in sorted(scripts, key=lambda each: each[0] != "SUB"):
        inner = [atom] if kind == "PRIME" else list(atom.inner)
        inner = inner[1:] if [each.text for each in inner] == ["", "\\pm"] else inner
        if kind == "SUB" and (sliced := _sliced(base, inner)):
            base = sliced
            continue
        if kind == "SUB":
            base = _subscripted(base, parse(inner))
            continue
        if kind == "BANG":
            later.append(Node("factorial"))
            continue
        while inner and inner[0].text in _MARKS and (len(inner) == 1 or inner[0].kind != "SIGN"):
            mark = _MARKS[inner.pop(0).text]
            if base.kind == "symbol" and not later:
                base = base._replace(text=_marked(base.text, mark))
            else:
                later.append(Node("transpose" if mark == "'" else "other", mark))
        texts = [each.text for each in inner]
        is_turned = bool(texts) and (texts[-1] in _TRANSPOSES or texts[-2:] == [")", "T"])
        if is_turned:
            inner[-1:] = [Atom("NUMBER", "1", atom.token)] * (texts[:-1] == ["-"])
        if inner:
            above = parse(inner)
            is_plain = base.kind == "symbol" and not later
            if is_plain and above.kind == "symbol" and above.text.startswith("\\mathrm"):
                base = base._replace(text=_marked(base.text, above.text))
            elif is_plain and above.text == "( )" and base.text != "e" and _counts(above):
                base = with_indices(base, above.kids)
            elif is_plain and base.text != "e" and _is_label(above):
                base = with_indices(base, items(above))
            else:
                later.append(above)
        later += [Node("transpose")] * is_turned
    for each in later:
        is_suffix = each.kind in ("factorial", "transpose") and not each.kids
        base = each._replace(kids=(base,)) if is_suffix else Node("power", "", (base, each))
    return base


def _sliced(base: Node, below: list[Atom]) -> Node | None:
    """A row or a column, as in A_{i,:}. The free axis gets a colon."""
    parts = [each for each in below if each.kind != "COMMA"]
    is_free = [each.text in (":", "\\cdot", "\\bullet", ".") for each in parts]
    if len(parts) != 2 or sum(is_free) != 1 or parts[is_free.index(False)].kind not in _LEAVES:
        return None
    axes = (COLON if free else _leaf(each) for each, free in zip(parts, is_free, strict=True))
    return Node("subscript", "", (bracketed(base), Node("list", "", tuple(axes))))


def _counts(node: Node) -> bool:
    kinds = {each.kind for kid in node.kids for each in _halved(kid)[0].walk()}
    return kinds <= {"symbol", "number", "sum", "minus"}


def _is_label(above: Node) -> bool:
    """No power is a list, or a policy."""
    return above.kind == "list" or (above.kind == "symbol" and "\\pi" in above.text)


def _halved(index: Node) -> tuple[Node, bool]:
    """The whole part of an index such as t + 1/2, and whether a half is left."""
    *whole, last = index.kids if index.kind == "sum" else (index,)
    half = last.kids[0] if last.kind == "minus" else last
    if not whole or latex(half) not in ("\\frac{1}{2}", "1 / 2", "0.5"):
        return index, False
    whole += [Node("minus", "", (Node("number", "1"),))] * (last.kind == "minus")
    return Node("sum", "", tuple(whole)) if whole[1:] else whole[0], True


def with_indices(base: Node, more: Sequence[Node]) -> Node:
    """The half steps of a sequence are a sequence of their own."""
    parts = [_halved(each) for each in more]
    name = _marked(base.text, "+1/2") if any(half for _, half in parts) else base.text
    return symbol(name, *base.kids, *(whole for whole, _ in parts))


def _marked(name: str, mark: str) -> str:
    if "^" in name or ("'" in name and mark != "'"):
        name = f"{{{name}}}"
    return name + "'" if mark == "'" else f"{name}^{{{mark}}}"


def _subscripted(base: Node, below: Node) -> Node:
    if base.kind != "symbol":
        return Node("subscript", "", (base, below))
    if below.text in ("*", "\\ast", "\\star"):
        return base._replace(text=_marked(base.text, "*"))
    if below.kind in ("other", "big", "function") or below.text.startswith("\\mathrm"):
        label = {"\\mathrm{max}": "\\max", "\\mathrm{min}": "\\min"}.get(below.text, latex(below))
        name = f"{{{base.text}}}" if "_" in base.text else base.text
        return symbol(f"{name}_{{{label}}}", *base.kids)
    if below.text == "( )" and len(below.kids) == 1:
        return with_indices(base._replace(text=_marked(base.text, "(\\cdot)")), below.kids)
    letters = below.kind == "product" and all(kid.kind == "symbol" for kid in below.kids)
    return with_indices(base, below.kids if letters or below.kind == "list" else [below])


class _Mismatch(Exception):
    pass


class _Atoms(Lexer):
    def __init__(self, _: Any) -> None:
        pass

    def lex(self, atoms: Sequence[Atom]) -> Iterator[Token]:  # type: ignore[override]
        for atom in atoms:
            yield Token("LEAF" if atom.kind in _LEAVES else atom.kind, atom)


def _nodes(parts: Sequence[Any]) -> tuple[Node, ...]:
    return tuple(each for each in parts if isinstance(each, Node))


@v_args(inline=True)
class _Tree(Transformer[Token, Node]):
    def leaf(self, token: Token) -> Node:
        return _leaf(token.value)

    def listed(self, *parts: Any) -> Node:
        return parts[0] if len(parts) == 1 else Node("list", "", _nodes(parts))

    def relation(self, *parts: Any) -> Node:
        return Node("relation", " ".join(each.value.text for each in parts[1::2]), parts[::2])

    def sum(self, *parts: Any) -> Node:
        terms, negative = [], False
        for part in parts:
            if isinstance(part, Node):
                terms.append(Node("minus", "", (part,)) if negative else part)
                negative = False
            else:
                negative ^= part.value.text == "-"
        return terms[0] if len(terms) == 1 else Node("sum", "", tuple(terms))

    def product(self, *parts: Node) -> Node:
        return product(parts)

    def operator(self, token: Token) -> Node:
        return Node("operator", token.value.text)

    def factor(self, base: Node, *scripts: Token) -> Node:
        return _scripted(base, [(each.type, each.value) for each in scripts])

    def fence(self, *parts: Any) -> Node:
        pair = f"{parts[0].value.text} {parts[-1].value.text}"
        if pair not in _PAIRS:
            raise _Mismatch
        return Node("fence", pair, _nodes(parts))

    def fraction(self, *parts: Any) -> Node:
        return Node("fraction", "", parts[1:])

    def binomial(self, *parts: Any) -> Node:
        return Node("binomial", "", parts[1:])

    def matrix(self, _: Token, rows: Node) -> Node:
        return Node("matrix", "", rows.kids)

    def root(self, *parts: Any) -> Node:
        return Node("root", "", parts[1:])

    def group(self, *parts: Any) -> Node:
        return parts[1]


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", lexer=_Atoms, transformer=_Tree())
