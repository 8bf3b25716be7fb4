"""What the way in which a formula combines its symbols says of their types.

A type is a set of bits. Each part of a formula gets a slot, and rules relate the slots.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count, pairwise

from lemmalab.reading.formulas.nodes import (
    COLON,
    Node,
    bound_by,
    brackets,
    factors,
    is_slice,
    latex,
    scripts,
)
from lemmalab.reading.meaning import ranks
from lemmalab.reading.meaning.ranks import Key, is_capital, is_transposed, key

NUMBER, COLUMN, ROW, MATRIX = 1, 2, 4, 8
ARRAY, ANY = 14, 15
FIRM, LIKELY, FACTOR, USUAL = range(4)
"""How much a wish counts, from the most. FACTOR: a capital before an array is a matrix."""

Slot = Key | int
SCALAR: Slot = ("1", "")
_FRESH = count()
_OF_MATRIX = ("tr", "det", "logdet", "\\mathrm{rank}", "\\mathrm{vec}")
_MATRIX_NORMS = (
    "F",
    "\\mathrm{F}",
    "\\mathrm{op}",
    "\\mathrm{Fr}",
    "\\mathrm{HS}",
    "o p",
    "\\max",
    "\\mathrm{nuc}",
)


@dataclass
class Usage:
    """functions: the names that take arguments. keys: those of the formula, in its order.

    rules: an operation, its two operands and its result.
    wishes: how much each counts, its slot, its type, and slots of which one must be an array.
    """

    functions: frozenset[str]
    keys: dict[Key, None] = field(default_factory=dict)
    rules: list[tuple[str, Slot, Slot, Slot]] = field(default_factory=list)
    wishes: list[tuple[int, Slot, int, tuple[Slot, ...]]] = field(default_factory=list)
    arguments: list[tuple[Key, Slot]] = field(default_factory=list)
    whole: Slot = SCALAR

    def rule(self, op: str, left: Slot, right: Slot) -> Slot:
        if op != "same" and SCALAR in (left, right):
            return right if left == SCALAR else left
        result = left if op == "same" else next(_FRESH)
        if op != "same" or left != right:
            self.rules.append((op, left, right, result))
        return result

    def wish(self, weight: int, slot: Slot, kind: int, *beside: Slot) -> Slot:
        if slot != SCALAR:
            self.wishes.append((weight, slot, kind, beside))
        return slot

    def named(self, wanted: Key) -> Slot:
        self.keys[wanted] = None
        return wanted

    def alike(self, nodes: tuple[Node, ...] | list[Node]) -> Slot:
        first, *rest = map(self.of, nodes)
        for each in rest:
            self.rule("same", first, each)
        return first

    def of(self, node: Node) -> Slot:
        match node.kind:
            case "symbol" if node.text not in ("\\pi", "\\mathbb{1}"):
                if len(node.kids) == 1 and _is_complement(node.kids[0]):
                    return self._restricted(self.named((node.text, "")), node.kids[0])
                return self.named(key(node))
            case "sum":
                return self.alike(node.kids)
            case "minus":
                return self.of(node.kids[0])
            case "product":
                return self._product(list(node.kids))
            case "fraction":
                self._divisor(node.kids[1])
                return self.of(node.kids[0])
            case "root":
                return self.wish(LIKELY, self.of(node.kids[0]), NUMBER | MATRIX)
            case "power" | "transpose":
                return self._raised(
                    SCALAR if node.kids[0].text == "e" else self.of(node.kids[0]), node
                )
            case "fence":
                return self._fence(node)
            case "subscript":
                return self._subscript(*node.kids)
            case "relation":
                self._relation(node)
                return self.of(node.kids[0]) if node.text.startswith("\\mid") else SCALAR
            case "list" | "binomial" | "factorial" | "matrix":
                for kid in node.kids:
                    self.of(kid)
                if node.kind == "matrix":
                    width = len(node.kids[0].kids)
                    return self.wish(FIRM, next(_FRESH), ARRAY if width == 1 else MATRIX | ROW)
        return next(_FRESH) if node.kind in ("other", "dots") or node.text == "0" else SCALAR

    def _restricted(self, vector: Slot, where: Node) -> Slot:
        """The key of a set of indices has the mark "{}", and the rank one."""
        self.wish(
            FIRM, self.named((scripts(where)[0].text.partition("^{\\mathrm")[0], "{}")), COLUMN
        )
        return self.wish(FIRM, vector, COLUMN)

    def _divisor(self, node: Node) -> None:
        is_entrywise = any(each.kind == "root" for each in node.walk())
        self.wish(LIKELY if is_entrywise else FIRM, self.of(node), NUMBER)

    def _raised(self, base: Slot, node: Node) -> Slot:
        if node.kind == "transpose" or node.kids[1].text == "T":
            if node.kind == "transpose" or is_transposed(node):
                self.wish(FIRM, base, ARRAY)
                inner = node.kids[0]
                if inner.kind == "symbol" and _is_matrix_letter(inner.text) and not inner.kids:
                    self.wish(FACTOR, base, MATRIX)
            return self.rule("flip", base, base)
        self.wish(FIRM, self.of(node.kids[1]), NUMBER)
        return self.wish(LIKELY, base, NUMBER | MATRIX)

    def _fence(self, node: Node) -> Slot:
        if node.text in ("\\| \\|", "\\langle \\rangle"):
            kids = paired(node)
            self.wish(USUAL, self.wish(FIRM, self.alike(kids), ARRAY), COLUMN)
            return SCALAR
        slots = [self.of(kid) for kid in node.kids]
        if not brackets(node):
            return SCALAR
        return slots[0] if len(slots) == 1 else next(_FRESH)

    def _subscript(self, base: Node, below: Node) -> Slot:
        if base.text not in ("\\| \\|", "\\langle \\rangle"):
            inner = self.of(base)
            if COLON in below.kids:
                self.wish(FIRM, inner, MATRIX)
                return self.wish(FIRM, next(_FRESH), COLUMN)
            if _is_complement(below) or below.text == "S":
                return self._restricted(inner, below)
            if below.kind == "symbol" and below.text in "ijkl":
                self.wish(LIKELY, inner, COLUMN)
            return SCALAR if base.kind == "fence" else next(_FRESH)
        inner, letter = self.alike(base.kids), scripts(below)[0].text
        self.wish(USUAL, self.wish(FIRM, inner, ARRAY), COLUMN)
        first = base.kids[0]
        if below.text == "1" and first.kind == "symbol" and [k.text for k in first.kids] == ["S"]:
            self._restricted(self.named((first.text, "")), first.kids[0])
        if latex(below) in _MATRIX_NORMS:
            self.wish(FIRM, inner, MATRIX)
        elif latex(below) in ("*", "\\ast", "\\star"):
            self.rule("same", self.named(("\\|", "*")), inner)
            own = [each.text for each in base.walk() if each.kind == "symbol"]
            if own and is_capital(own[0]) and "nabla" not in latex(base):
                self.wish(FACTOR, inner, MATRIX)
        elif below.kind in ("sum", "product", "fence") or is_capital(letter):
            is_space = "mathcal" in letter or "mathbb" in letter or letter in ("L", "TV")
            if not is_space and "mathrm" not in letter:
                self.wish(LIKELY, self.of(below), MATRIX)
        return SCALAR

    def _relation(self, node: Node) -> None:
        for sign, (left, right) in zip(node.text.split(), pairwise(node.kids), strict=False):
            if "prec" in sign or "succ" in sign:
                for side in (left, right):
                    self.wish(FIRM, self.of(side), MATRIX)
            elif (
                sign == "\\in" and right.kind == "power" and ranks.letter(right.kids[0].text) == "R"
            ):
                self.wish(FIRM, self.of(left), MATRIX if "times" in latex(right) else COLUMN)
            elif sign in ("=", ":=", "=:", "\\le", "\\ge", "<", ">", "\\lesssim", "\\gets", "O"):
                is_bound = sign != "=" and "number" in (left.kind, right.kind)
                slots = self.of(left), self.of(right)
                self.wish(USUAL, slots[0], NUMBER) if is_bound else self.rule("same", *slots)
                self.wish(USUAL, slots[1], NUMBER) if sign in ("\\le", "\\ge", "<", ">") else None
            else:
                self.of(left), self.of(right)

    def _product(self, parts: list[Node]) -> Slot:
        total, op, units = SCALAR, "times", list[tuple[Node, Slot]]()
        while parts:
            part = parts.pop(0)
            head = scripts(part)[0]
            if part.text == "/" and parts:
                self.wish(FIRM, self._unit(parts.pop(0), parts), NUMBER)
            elif part.kind == "operator":
                op = {"\\cdot": "dotted", "*": "times", "\\odot": "same", "\\oslash": "same"}.get(
                    part.text, ""
                )
                op = op or ("times" if part.text == "\\times" else "any")
            elif head.kind == "big" and head.text == "int":
                ends = [p for p, each in enumerate(parts[:-1]) if each == Node("symbol", "d")]
                del parts[(*ends, len(parts))[0] :]
            else:
                op = "dotted" if op == "times" and units and is_slice(units[-1][0]) else op
                if op == "times" and part.kind == "fence" and units and not parts:
                    op = "dotted" if units[-1][0].kind == "fence" else op
                units.append((part, slot := self._unit(part, parts)))
                total, op = slot if op == "any" else self.rule(op, total, slot), "times"
        slots = [slot for _, slot in units]
        for part, _ in units[:-1]:
            head = scripts(part.kids[0] if part.kind == "transpose" else part)[0]
            if head.kind == "symbol" and _is_matrix_letter(head.text):
                self.wish(FACTOR, key(head), MATRIX, total, *slots) if key(
                    head
                ) in self.keys else None
            if part.kind == "transpose" or is_transposed(part):
                self.wish(USUAL, total, ANY - ROW)
        first = units[0][0] if units[2:] else Node("")
        if (first.kind == "transpose" or is_transposed(first)) and first.kids[0] == units[-1][0]:
            self.wish(LIKELY, total, NUMBER) if not is_capital(first.kids[0].text) else None
        last = scripts(units[-1][0])[0] if units[1:] else Node("")
        if last.kind == "symbol" and _is_matrix_letter(last.text) and key(last) in self.keys:
            self.wish(USUAL, key(last), ARRAY, total, *slots)
        return total

    def _unit(self, part: Node, rest: list[Node]) -> Slot:
        """Take one factor, with its argument if it has one."""
        head, below, _ = scripts(part)
        fence = brackets(rest[0]) if rest else None
        if head.kind == "big":
            self.of(below) if below and below.text != "=" else None
            if head.text in ("sum", "prod", "lim") or not rest:
                return SCALAR
            body = self.alike(fence.kids) if fence and not below else self._product(rest)
            del rest[: bool(fence and not below)]
            self.wish(LIKELY, body, NUMBER)
            own = bound_by(part)
            return self.named((own[0], "")) if head.text[:3] == "arg" and own else SCALAR
        if (head.kind == "nabla" and rest) or (part.text == "\\partial" and rest[1:]):
            return self._gradient(part, rest)
        operator = ranks.averaging(head) if fence or len(head.text) > 1 else ""
        if operator == "E":
            return SCALAR
        if head.kind == "function" or operator or (fence and head.text in ranks.INDICATORS[:3]):
            if not rest or scripts(rest[0])[0].kind in ("function", "big"):
                return SCALAR
            inner = rest.pop(0)
            if head.text in _OF_MATRIX:
                slot = self.of(fence) if fence else self._product([inner, *rest])
                del rest[: 0 if fence else len(rest)]
                self.wish(FIRM, slot, MATRIX)
                return SCALAR
            slot = self.of(fence) if fence else self._unit(inner, rest)
            self.wish(LIKELY, slot, NUMBER)
            return slot if head.text == "sign" else SCALAR
        if head.kind == "symbol" and fence and head.text in self.functions and fence.text == "( )":
            self._arguments(head, fence)
            return self._suffixed(self.named((head.text, "()")), rest.pop(0))
        if fence and fence.kids[1:] and brackets(part) is part:
            self.of(rest.pop(0))
            return SCALAR
        return self.of(part)

    def _suffixed(self, slot: Slot, node: Node) -> Slot:
        return (
            slot if node.kind == "fence" else self._raised(self._suffixed(slot, node.kids[0]), node)
        )

    def _arguments(self, head: Node, fence: Node) -> list[Slot]:
        slots = [self.of(kid) for kid in fence.kids]
        self.arguments += [((head.text, f"({k}/{len(slots)})"), s) for k, s in enumerate(slots)]
        spectral = head.text.startswith(("\\lambda", "\\sigma", "\\rho", "\\kappa"))
        if head.text in _OF_MATRIX or (spectral and "_{\\m" in head.text):
            self.wish(FIRM, slots[0], MATRIX)
        elif spectral and head.kids and is_capital(factors(fence.kids[0])[0].text):
            self.wish(LIKELY, slots[0], MATRIX)
        elif head.text == "\\mathrm{diag}":
            self.wish(USUAL, self.wish(LIKELY, slots[0], ARRAY), COLUMN)
            self.wish(LIKELY, (head.text, "()"), MATRIX)
        elif ranks.letter(head.text) in ("D", "B") and head.kids and len(slots) == 2:
            self.wish(USUAL, self.rule("same", *slots), COLUMN)
        elif ranks.is_projection(head):
            self.wish(USUAL, self.rule("same", (head.text, "()"), slots[0]), COLUMN)
        return slots

    def _gradient(self, nabla: Node, rest: list[Node]) -> Slot:
        _, below, above = scripts(nabla)
        head = rest[0].kids[0] if rest[0].kind == "transpose" else scripts(rest[0])[0]
        fence = brackets(rest[1]) if rest[1:] else None
        result = self.wish(FIRM, next(_FRESH), MATRIX if above else ANY - ROW)
        is_partial = below is not None and below.text in ("i", "j") and not below.kids
        if not (head.kind in ("symbol", "fence") and fence):
            turned = rest[0].kind == "transpose" or is_transposed(rest[0])
            self._unit(rest.pop(0), rest) if head.kind != "symbol" else rest.pop(0)
            self.wish(
                USUAL, self.rule("same", result, self.named((f"\\nabla {head.text}", "()"))), COLUMN
            )
            return self.rule("flip", result, result) if turned else result
        self.wish(FIRM, self.named((head.text, "()")), NUMBER)
        point = self._arguments(head, fence)[by_argument(below, fence)]
        self.wish(USUAL, self.wish(LIKELY, point, ARRAY), COLUMN)
        if is_partial:
            result = self.named(("\\nabla", "()"))
        elif not above:
            self.rule("same", result, point)
        del rest[0]
        return self._suffixed(result, rest.pop(0))


def by_argument(below: Node | None, fence: Node) -> int:
    """Which argument a gradient with this subscript is taken by."""
    if below and below.text.isdecimal() and 0 < int(below.text) <= len(fence.kids):
        return int(below.text) - 1
    firsts = [next((n.text for n in kid.walk() if n.kind == "symbol"), "") for kid in fence.kids]
    letters = list(map(ranks.letter, firsts))
    return letters.index(own) if below and (own := ranks.letter(below.text)) in letters else 0


def paired(fence: Node) -> tuple[Node, ...]:
    """What the brackets of a norm or an inner product hold. They may be doubled."""
    is_split = len(fence.kids) == 1 and fence.kids[0].text in ("\\mid", "\\langle \\rangle")
    return fence.kids[0].kids if is_split and "langle" in fence.text else fence.kids


def _is_complement(node: Node) -> bool:
    is_raised = node.kind == "power" and node.kids[1].text in ("c", "C")
    return is_capital(scripts(node)[0].text) and (is_raised or node.text.endswith("^{\\mathrm{c}}"))


def _is_matrix_letter(name: str) -> bool:
    return is_capital(name) and (ranks.letter(name) not in ranks.SCALARS or ranks.is_bold(name))


@lru_cache(maxsize=20_000)
def usage(node: Node, functions: frozenset[str]) -> Usage:
    found = Usage(functions)
    found.whole = found.of(node)
    return found
