"""A display or an inline formula as chains of relations, with the words that stand between."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import dropwhile, takewhile

from lemmalab.reading.formulas import syntax
from lemmalab.reading.formulas.atoms import Atom, atoms
from lemmalab.reading.formulas.labels import termwise
from lemmalab.reading.formulas.nodes import Node, bracketed, indices, latex, names, product, scripts
from lemmalab.reading.tokens import Token, Tokens, written


@dataclass(frozen=True, eq=False)
class Formula:
    """Sides with a sign between each two. One side alone is a name or an expression.

    places: where each sign stands. printed: each side as LaTeX.
    """

    sides: tuple[Node, ...]
    signs: tuple[str, ...] = ()
    places: tuple[Token, ...] = ()
    printed: tuple[str, ...] = ()
    display: bool = False
    labels: tuple[str, ...] = ()

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset[str]().union(*map(names, self.sides))

    @cached_property
    def indices(self) -> frozenset[str]:
        return frozenset[str]().union(*map(indices, self.sides))

    def __str__(self) -> str:
        pairs = zip(self.printed, (*self.signs, ""), strict=True)
        return " ".join(f"{side} {sign}" for side, sign in pairs).strip()


@dataclass(frozen=True)
class Text:
    """Words inside a formula. An aside, such as a tag, gives the reason for a step."""

    tokens: Tokens
    aside: bool = False


@dataclass(eq=False)
class _Run:
    atoms: list[Atom] = field(default_factory=list)


Part = Formula | Text | str
"""A string is a word or a punctuation mark."""


def parts(tokens: Tokens, *, display: bool = False, labels: tuple[str, ...] = ()) -> list[Part]:
    """Split a formula. A row that carries on the row before it is joined to it."""
    try:
        found = _angled(atoms(tokens))
    except RecursionError:
        raise tokens[0].error("this formula is nested too deeply") from None
    pieces: list[_Run | Text | str] = []
    chain: _Run | None = None
    leads = display and [each.text for each in _solid(found)[:1]] == ["for all"]
    for row in map(_unlabelled, _rows(found)):
        cut = list(_cut(_quantified(row) if leads else row))
        runs = [each for each in cut if isinstance(each, _Run)]
        if chain and runs and cut[0] is runs[0] and _carries_on(chain, row, pieces):
            at = pieces.index(chain) + 1
            if pieces[at : at + 1] in ([","], ["."]):
                del pieces[at]
            chain.atoms += runs[0].atoms[_repeats(chain.atoms[-1], runs[0].atoms[0]) :]
            cut, runs[0] = cut[1:], chain
        elif pieces and cut and isinstance(pieces[-1], _Run):
            pieces.append(",")
        pieces += cut
        if runs:
            chain = runs[0]
    result: list[Part] = []
    for piece in _listed(pieces):
        result += (
            _mapped(_formula(piece.atoms, display, labels)) if isinstance(piece, _Run) else [piece]
        )
    stop = [result.pop()] if result and result[-1] == "." else []
    for each in [part for part in result if isinstance(part, Formula) and part.signs]:
        for name, term in termwise(each.sides[-2], each.signs[-1], each.sides[-1]):
            result += [
                "where",
                _restated(replace(each, display=False, labels=()), name, ":=", term),
            ]
    for atom in found:
        if atom.kind == "NOTE":
            result.append(Text(atom.source, aside=True))
        elif atom.kind == "NAMING":
            result += ["where", _formula(list(atom.inner), False, ())]
    return result + stop


def _depths(row: Sequence[Atom]) -> Iterator[tuple[int, Atom]]:
    """Each atom with the number of brackets around it. Brackets count as inside themselves."""
    depth = 0
    for atom in row:
        depth += atom.kind in ("OPEN", "BEGIN")
        yield depth, atom
        depth = max(0, depth - (atom.kind in ("CLOSE", "END")))


def _angled(found: list[Atom]) -> list[Atom]:
    """Some authors write an inner product as <x, y>."""
    marks = [p for p, atom in enumerate(found) if atom.kind in ("RELATION", "COMMA", "ROW", "GAP")]
    for first, middle, last in zip(marks, marks[1:], marks[2:], strict=False):
        if [found[place].text for place in (first, middle, last)] == ["<", ",", ">"]:
            before = found[first - 1].kind if first else "SIGN"
            after = found[last + 1].kind if last + 1 < len(found) else "SIGN"
            if not (before in ("SYMBOL", "NUMBER", "SUB") and after in ("SYMBOL", "NUMBER")):
                found[first] = found[first]._replace(kind="OPEN", text="\\langle")
                found[last] = found[last]._replace(kind="CLOSE", text="\\rangle")
    return found


def _solid(row: Sequence[Atom]) -> list[Atom]:
    return [each for each in row if each.kind not in ("GAP", "TAB", "NOTE", "NAMING")]


def _rows(found: list[Atom]) -> list[list[Atom]]:
    """A bracket may stay open over the end of a row, unless a relation starts the next."""
    rows: list[list[Atom]] = [[]]
    depth = 0
    for place, atom in enumerate(found):
        depth += (atom.kind in ("OPEN", "BEGIN")) - (atom.kind in ("CLOSE", "END"))
        if atom.kind != "ROW":
            rows[-1].append(atom)
        elif depth <= 0 or [a.kind for a in _solid(found[place + 1 : place + 7])[:1]] == [
            "RELATION"
        ]:
            rows.append([])
            depth = 0
    return [row for row in rows if _solid(row)]


def _unlabelled(row: list[Atom]) -> list[Atom]:
    """Move to the end of a row the reason that stands before its sign, as in "(Jensen) <= b"."""
    end = next((p for p, each in enumerate(row) if each.kind == "RELATION"), 0)
    label = _solid(row[:end])
    text = "".join(a.text or written(a.source) for a in label).strip()
    has_words = any(each.kind == "TEXT" or "mathrm" in each.text[:7] for each in label)
    is_one = all(depth or each.kind == "TEXT" for depth, each in _depths(label))
    is_name = not any(each.kind == "TEXT" for each in label) and len(text) < 15
    if (
        text[:1] + text[-1:] != "()"
        or text.count("(") > 1
        or not has_words
        or is_name
        or not is_one
    ):
        return row
    return [*row[end:], Atom("GAP", " ", label[0].token), *label]


def _repeats(last: Atom, first: Atom) -> bool:
    """Some authors end a row with the sign that starts the next."""
    return last.kind in ("RELATION", "SIGN", "OPERATOR") and last[:2] == first[:2]


def _quantified(row: list[Atom]) -> list[Atom]:
    """In "for all x in S: A", a colon or a gap stands for a comma."""
    outer = [(place, atom) for place, (depth, atom) in enumerate(_depths(row)) if not depth]
    ends = [place for place, atom in outer if atom.text == ":" or atom.kind == "GAP"]
    ends = [place for place in ends if _solid(row[:place])[1:]]
    if _solid(row)[0].text != "for all" or not ends:
        return row
    rest = list(dropwhile(lambda a: a.text == ":" or a.kind in ("GAP", "TAB"), row[ends[0] :]))
    if sum(isinstance(each, _Run) for each in _cut(rest)) != 1:
        return row
    return [*row[: ends[0]], Atom("COMMA", ",", row[ends[0]].token), *rest]


def _related(row: Sequence[Atom]) -> bool:
    return any(atom.kind == "RELATION" and not depth for depth, atom in _depths(row))


def _carries_on(chain: _Run, row: list[Atom], pieces: list[_Run | Text | str]) -> bool:
    first = _solid(row)[0]
    own = next(each.atoms for each in _cut(row) if isinstance(each, _Run))
    if first.kind in ("RELATION", "OPERATOR") or first.text == "+":
        return True
    if chain.atoms[-1].kind in ("RELATION", "OPERATOR", "SIGN"):
        return True
    if pieces[-1] in (",", "."):
        return False
    if not _related(chain.atoms) or (first.text == "-" and (row[0] != first or not _related(own))):
        return True
    aligned = any(each.kind == "TAB" for each in row[1:]) and row[0].kind != "TAB"
    if _related(own) and (aligned or first.text != "-"):
        return False
    chain.atoms.append(Atom("OTHER", "\\\\", first.token))
    return True


def _cut(row: list[Atom]) -> Iterator[_Run | Text | str]:
    """Cut a row at its words, its punctuation and its wide gaps."""
    run, gap, tabs = list[Atom](), False, 0
    placed = list(_depths(row))
    for place, (depth, atom) in enumerate(placed):
        if atom.kind in ("GAP", "TAB", "NOTE", "NAMING"):
            tabs += atom.kind == "TAB"
            wide = atom.kind == "GAP" or (atom.kind == "TAB" and tabs > 1 and _related(run))
            gap = gap or (wide and not depth)
            continue
        joins = atom.kind in ("RELATION", "SIGN", "OPERATOR") and not (
            atom.text == "-" and _related(run) and _related(row[place:])
        )
        apart = gap and run and not joins and run[-1].kind not in ("RELATION", "SIGN", "OPERATOR")
        noted = atom.text in ("(", "[") and [a.kind for a in row[place + 1 : place + 2]] in (
            ["TEXT"],
            ["NOTE"],
        )
        noted = noted and not (_takes_words(run) or row[place + 1].text)
        apart, gap = apart or (noted and depth == 1 and run), False
        cuts = not depth and (atom.kind in ("TEXT", "COMMA", "STOP"))
        if run and (apart or cuts):
            yield _Run(run)
            run = []
        if apart and atom.text in ("(", "[") and _solid(row)[-1].text in (")", "]", ".", ","):
            end = max(p for p, each in enumerate(row) if each.text in (")", "]") or p == place)
            yield from ("(", *_cut(row[place + 1 : end]), ")", *_cut(row[end + 1 :]))
            return
        if not cuts:
            if apart:
                yield "and"
            run.append(atom)
        elif atom.kind == "TEXT":
            yield from atom.text.split()
            yield from [] if atom.text else [Text(atom.source)]
        else:
            yield "." if atom.kind == "STOP" else ","
    if run:
        yield _Run(run)


def _takes_words(run: list[Atom]) -> bool:
    """Whether it ends in the sign of a probability or of an indicator."""
    last = next((each.text for each in reversed(run) if each.kind not in ("SUB", "SUP")), "")
    return last in (
        "\\mathbb{P}",
        "\\mathbf{P}",
        "P",
        "Pr",
        "\\mathbb{1}",
        "\\mathbf{1}",
        "\\mathbb{I}",
    )


def _sides(run: Sequence[Atom]) -> tuple[list[list[Atom]], list[Atom]]:
    sides, signs = [list[Atom]()], []
    for depth, atom in _depths(run):
        if atom.kind == "RELATION" and not depth:
            signs.append(atom)
            sides.append([])
        else:
            sides[-1].append(atom)
    return sides, signs


def _is_name(side: list[Atom]) -> bool:
    kinds = [each.kind for each in side if each.kind not in ("SUB", "SUP", "PRIME")]
    return kinds == ["SYMBOL"]


def _listed(pieces: list[_Run | Text | str]) -> list[_Run | Text | str]:
    """Join the lists in "a, b > 0", in "0 < a, b < 1" and in "i = 1, ..., n"."""
    joined: list[_Run | Text | str] = []
    for place, piece in enumerate(pieces):
        last = joined[-2] if len(joined) > 1 and joined[-1] == "," else None
        if isinstance(piece, _Run) and isinstance(last, _Run):
            (before, old), (after, new) = _sides(last.atoms), _sides(piece.atoms)
            between = (
                len(old) == len(new) == 1
                and {old[0].text, new[0].text} <= {"<", "\\le"}
                and not _is_name(before[0])
                and before[1][:1] != []
                and before[1][0].kind == "SYMBOL"
                and _is_name(after[0])
                and len(before[0]) < 4
            )
            if not old or between or (not new and _ends_list(before[-1], pieces[place:])):
                last.atoms += [Atom("COMMA", ",", piece.atoms[0].token), *piece.atoms]
                joined.pop()
                continue
        joined.append(piece)
    return joined


def _ends_list(side: list[Atom], rest: list[_Run | Text | str]) -> bool:
    """Whether the next item belongs to the side before it, and not to a relation after it."""
    ahead = list(takewhile(lambda each: each == "," or isinstance(each, _Run), rest))
    runs = [each.atoms for each in ahead if isinstance(each, _Run)]
    plain = list(takewhile(lambda run: not _related(run), runs))
    dotted = side[-1:] and side[-1].kind == "DOTS"
    opens = (
        side[:1] and side[0].kind == "NUMBER" and any(run[0].kind == "DOTS" for run in plain[:2])
    )
    return bool(len(plain) == len(runs) or dotted or (opens and plain[0][0].kind != "SYMBOL"))


def _restated(formula: Formula, left: Node, sign: str, right: Node) -> Formula:
    places, printed = formula.places[-1:], (latex(left), latex(right))
    return replace(formula, sides=(left, right), signs=(sign,), places=places, printed=printed)


def _mapped(formula: Formula) -> list[Part]:
    """In "f: x |-> x^2" the arrow defines f, and in "f: E |-> R" it only gives its type."""
    if formula.signs not in ((":", "\\mapsto"), (":", "\\in", "\\mapsto")):
        return [formula]
    head, point, *where, value = formula.sides
    if scripts(point)[0].text.startswith(("\\mathbb", "\\mathcal", "[")) or "\\mathbb{R}" in latex(
        value
    ):
        return [formula if where else replace(formula, signs=(":", "\\to"))]
    given = point.kids if point.text == "( )" else (point,)
    if head.kind != "symbol" or any(e.kind != "symbol" or e.text.isupper() for e in given):
        return [formula]
    if {each.text for each in given}.isdisjoint(names(value)):  # as in "h: x |-> y"
        return [formula]
    found = _restated(formula, product((head, bracketed(*given))), ":=", value)
    return [found, "for", _restated(formula, point, "\\in", where[0])] if where else [found]


def _formula(run: list[Atom], display: bool, labels: tuple[str, ...]) -> Formula:
    sides, signs = _sides(run)
    nodes = tuple(map(syntax.parse, sides))
    hidden = [place for place, each in enumerate(run) if each.kind == "RELATION"]
    if not signs and hidden and nodes[0].kind == "other":
        # An unclosed bracket hides the relation, which must still be reported.
        sides, signs = [run[: hidden[0]], run[hidden[0] + 1 :]], [run[hidden[0]]]
        nodes = tuple(map(syntax.unparsed, sides))
    return Formula(
        nodes,
        tuple(each.text for each in signs),
        tuple(each.token for each in signs),
        tuple(map(syntax.spelled, sides)),
        display,
        labels,
    )
