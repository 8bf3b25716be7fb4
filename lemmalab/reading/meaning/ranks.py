"""Whether a symbol that was never declared is a number, a vector or a matrix, judged by its use."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from lemmalab.reading.facts import Condition, Kind, Scope
from lemmalab.reading.formulas.nodes import Node, factors, inside, scripts

Key = tuple[str, str]
"""A name, and "" if it stands alone, "_" if it has indices, or "()" for its values."""

_SCALARS = {f"\\{name}" for name in ("eta", "alpha", "beta", "gamma", "lambda", "rho", "tau")}
_SCALARS |= {"\\sigma", "\\mu", "\\kappa", "\\epsilon", "\\varepsilon", "\\delta", *"LCTNntkc"}
_CAPITALS = ("Sigma", "Lambda", "Gamma", "Omega", "Phi", "Psi", "Pi", "Delta", "Theta")
FUNCTION_LETTERS = {*"fghFGH", "\\phi", "\\varphi", "\\psi", "\\Phi", "\\Psi", "\\ell", "\\Pi"}
EXPECTATIONS = ("\\mathbb{E}", "\\mathbf{E}", "E", "\\mathcal{E}")


def key(node: Node) -> Key:
    return node.text, "_" * bool(node.kids)


def letter(name: str) -> str:
    """A name without its accents, its font and its labels."""
    return name.lstrip("{").partition("^")[0].partition("_")[0].rpartition("{")[2].rstrip("}'")


def is_capital(name: str) -> bool:
    core = letter(name)
    return (len(core) == 1 and core.isupper()) or core[1:] in _CAPITALS


def declared(scope: Scope, wanted: Key) -> tuple[Node | None, ...] | None:
    """The shape that the paper gives to a symbol, with sizes from an older line if need be."""
    kinds = [each for each in scope.of(Kind, wanted[0]) if key(each.head) == wanted]
    shapes = [each.shape for each in kinds if each.shape is not None]
    arrays = [s for s in shapes if s and (len(s) == len(shapes[0]) or kinds[0].shape == ())]
    arrays = arrays if shapes and shapes[0] else []
    return next((s for s in arrays if None not in s), shapes[0] if shapes else None)


def inferred(formulas: Iterable[Node], scope: Scope, prior: Mapping[Key, int]) -> dict[Key, int]:
    """A relation is a node too. Firm evidence is weighed first."""
    ranks = _Ranks(scope, prior)
    uses = [use for formula in formulas for use in _uses(formula)]
    points: dict[str, list[Node]] = {}
    for kind, (head, *point) in uses:
        if kind == "point":
            points.setdefault(head.text, []).extend(point)
    for name, own in points.items():
        if kinds := [each for each in scope.of(Kind, name) if "function" in each.traits]:
            domains = [dict(each.parameters).get("domain") for each in kinds]
            is_space = any(each and each.kind == "power" for each in domains)
            uses += [("array", (each,)) for each in own] if is_space else [("same", tuple(own))]
    for stage in ("matrix", "lone", "same", "array", "same", "same"):
        for kind, nodes in uses:
            if kind == "same" == stage and (rank := max(map(ranks.of, nodes))):
                for node in nodes:
                    ranks.demand(node, rank)
            elif kind == stage != "same":
                ranks.demand(nodes[0], 2 if kind == "matrix" else 1)
    return ranks.found


@lru_cache(maxsize=20_000)
def _uses(node: Node) -> tuple[tuple[str, tuple[Node, ...]], ...]:
    if node.kind in ("symbol", "other", "number"):
        return ()
    found: list[tuple[str, Node]] = []
    base, below, _ = scripts(node)
    if node.kind == "fence" and node.text in ("\\| \\|", "\\langle \\rangle"):
        found += [("array", kid) for kid in node.kids]
    elif node.kind == "subscript" and base.text == "\\| \\|" and below:
        if below.text in ("F", "\\mathrm{F}", "\\mathrm{op}", "\\mathrm{Fr}"):
            found.append(("matrix", base.kids[0]))
        elif is_capital(inner := scripts(below)[0].text) and "mathcal" not in inner:
            found.append(("matrix", below))
    elif node.kind == "transpose":
        found.append(("array", node.kids[0]))
    elif node.kind == "relation" and ("prec" in node.text or "succ" in node.text):
        found += [("matrix", kid) for kid in node.kids]
    elif node.kind == "product":
        for place, (one, other) in enumerate(zip(node.kids, node.kids[1:], strict=False)):
            if one.text in ("tr", "det") or one.text.startswith(("\\lambda_{\\m", "\\sigma_{\\m")):
                found.append(("matrix", other))
            elif one.kind == "nabla" and node.kids[place + 2 :]:
                point = node.kids[place + 2]
                point = point.kids[0] if point.kind == "transpose" else point
                found += [("array", point.kids[0])] if point.text == "( )" else []
            elif one.kind == "transpose" or is_transposed(one):
                array = one.kids[0]
                rest = node.kids[place + 1 :]
                found.append(("array", rest[0] if len(rest) == 1 else Node("product", "", rest)))
                if is_capital(array.text) and array.kind == "symbol" and "mathbf" not in array.text:
                    found.append(("matrix", array)) if not array.kids else None
    uses = [("lone" if k == "array" and _is_lone(n) else k, (n,)) for k, n in found]
    same = (
        [("same", node.kids)] if node.kind in ("sum", "relation") and ":" not in node.text else []
    )
    if node.kind == "fence" and node.text == "\\langle \\rangle":
        same = [("same", node.kids)]
    pairs = zip(node.kids, node.kids[1:], strict=False) if node.kind == "product" else ()
    points = [("point", (f, *p.kids)) for f, p in pairs if p.text == "( )" and len(p.kids) == 1]
    return (*(use for kid in node.kids for use in _uses(kid)), *uses, *same, *points)


def is_transposed(node: Node) -> bool:
    """Whether it is (...)^T or x^T for a Latin letter x, where T is unlikely to be a power."""
    if node.kind != "power" or node.kids[1] != Node("symbol", "T"):
        return False
    inner = [each for each in node.kids[0].walk() if each.kind in ("symbol", "number")]
    return bool(inner) and inner[0].kind == "symbol" and inner[0].text not in (*_SCALARS, "e")


def _is_lone(node: Node) -> bool:
    return all(inside(each).kind != "product" for each in (node, *node.kids))


def _is_positive(scope: Scope, wanted: Key) -> bool:
    """A small plain letter with "x > 0" is a number."""
    if is_capital(wanted[0]) or "{" in wanted[0]:
        return False
    bounds = (each for each in scope.of(Condition, wanted[0]) if each.sign == "<" and not each.soft)
    return any(each.left.kind == "number" and key(each.right) == wanted for each in bounds)


class _Ranks:
    def __init__(self, scope: Scope, prior: Mapping[Key, int]) -> None:
        self.scope, self.found = scope, dict(prior)
        self.given: dict[Key, int | None] = {("\\mathrm{diag}", "()"): 2}

    def known(self, wanted: Key) -> int | None:
        if wanted not in self.given:
            shape = declared(self.scope, wanted)
            self.given[wanted] = None if shape is None else len(shape)
            if shape is None and _is_positive(self.scope, wanted):
                self.given[wanted] = 0
            if shape is None and wanted in (("I", ""), ("I", "_"), ("\\mathbf{I}", "")):
                self.given[wanted] = None if self.scope.of(Kind, wanted[0]) else 2
        return self.found.get(wanted) if self.given[wanted] is None else self.given[wanted]

    def of(self, node: Node) -> int:
        """0 unless it is known to be an array."""
        match node.kind:
            case "symbol":
                return self.known(key(node)) or 0
            case "sum":
                return max(map(self.of, node.kids))
            case "minus" | "transpose" | "fraction":
                return self.of(node.kids[0])
            case "power":
                rank = self.of(node.kids[0])
                return rank if rank == 2 or is_transposed(node) else 0
            case "fence" if inside(node) is not node:
                return self.of(inside(node))
            case "product":
                rank = 0
                for _, own, is_row in self._carriers(node):
                    rank = (
                        own
                        if not rank
                        else {1: 2 if is_row else own - 1, 2: own}[rank]
                        if own
                        else rank
                    )
                return rank
        return 0

    def _carriers(self, node: Node) -> list[tuple[Node | Key, int, bool]]:
        """The factors that could be arrays, with their ranks and whether each is transposed."""
        found: list[tuple[Node | Key, int, bool]] = []
        parts = list(factors(node))
        while parts:
            part = parts.pop(0)
            after = parts[0] if parts else Node("")
            is_row = after.kind == "transpose" or is_transposed(after)
            brackets = after.kids[0] if is_row else after
            if part.text == "/" or scripts(part)[0].kind == "function":
                del parts[:1]
            elif scripts(part)[0].kind == "nabla" and parts[1:]:
                is_row = parts[1].kind in ("transpose", "power")
                found.append((Node("number"), 2 if part.kind == "power" else 1, is_row))
                del parts[:2]
            elif part.kind == "symbol" and brackets.text == "( )" and self._applies(part, brackets):
                found.append(((part.text, "()"), self.known((part.text, "()")) or 0, is_row))
                del parts[0]
            elif part.text not in EXPECTATIONS[:2] and self._may_carry(part):
                found.append((part, self.of(part), part.kind == "transpose" or is_transposed(part)))
        return found

    def _applies(self, head: Node, brackets: Node) -> bool:
        if self.known(key(head)) is not None or head.text in EXPECTATIONS:
            return False
        named = "mathrm" in head.text or "mathcal" in head.text or "_{\\m" in head.text
        lone = len(brackets.kids) > 1 or brackets.kids[0].kind == "symbol"
        return named or lone or letter(head.text) in FUNCTION_LETTERS

    def _may_carry(self, node: Node) -> bool:
        if node.kind == "symbol":
            return self.known(key(node)) != 0
        if node.kind == "power":
            return is_transposed(node) or (is_capital(node.kids[0].text) or self.of(node) == 2)
        if node.kind == "sum":
            return all(map(self._may_carry, node.kids))
        if node.kind == "product":
            return bool(self._carriers(node))
        if node.kind in ("minus", "transpose", "fraction"):
            return self._may_carry(node.kids[0])
        return inside(node) is not node and self._may_carry(inside(node))

    def demand(self, node: Node | Key, rank: int) -> None:
        if not isinstance(node, Node):
            self.found.setdefault(node, rank)
        elif node.kind == "symbol":
            if self.known(key(node)) is None:
                self.found[key(node)] = rank
        elif node.kind == "sum":
            rank = max(rank, self.of(node))
            for kid in node.kids:
                self.demand(kid, rank)
        elif node.kind in ("minus", "transpose", "fraction") or is_transposed(node):
            self.demand(node.kids[0], rank)
        elif node.kind == "power" and is_capital(node.kids[0].text):
            self.demand(node.kids[0], 2)
        elif inside(node) is not node:
            self.demand(inside(node), rank)
        elif node.kind == "product":
            self._demand_product(node, rank)

    def _demand_product(self, node: Node, rank: int) -> None:
        carriers = self._carriers(node)
        likely = [each for each in carriers if each[1] or not _looks_scalar(each[0])]
        if not likely and carriers:
            likely = carriers[-1:]
        arrays = [place for place, each in enumerate(likely) if each[1]]
        last = (
            arrays[-1] if arrays and (rank == 2 or likely[arrays[-1]][1] == 1) else len(likely) - 1
        )
        for place, (part, own, _) in enumerate(likely):
            base = scripts(part)[0] if isinstance(part, Node) else Node("")
            base = base.kids[0] if base.kind == "transpose" else base
            if own or place == last:
                self.demand(part, own or rank)
            elif is_capital(base.text) and base.kind == "symbol" and (place < last or rank == 2):
                self.demand(part, 2)


def _looks_scalar(node: Node | Key) -> bool:
    if not isinstance(node, Node):
        return False
    symbols = [each for each in _outer(node) if each.kind == "symbol"]
    return all(letter(each.text) in _SCALARS and "bold" not in each.text for each in symbols)


def _outer(node: Node) -> list[Node]:
    kids = node.kids[:1] if node.kind in ("power", "fraction") else node.kids
    return [node] if node.kind == "symbol" else [each for kid in kids for each in _outer(kid)]
