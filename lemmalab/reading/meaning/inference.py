"""Whether a symbol that was never declared is a number, a vector or a matrix, judged by its use.

The rules of each formula narrow the types that are possible. A rule or a wish that would leave a
slot with none is passed over, so the first formula has its way before the others.
"""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import pairwise, product

from lemmalab.reading.facts import Condition, Definition, Kind, Scope
from lemmalab.reading.formulas.nodes import Node, brackets, scripts
from lemmalab.reading.meaning import ranks
from lemmalab.reading.meaning.ranks import Key, is_capital, key, letter
from lemmalab.reading.meaning.usage import (
    ANY,
    ARRAY,
    COLUMN,
    FACTOR,
    FIRM,
    LIKELY,
    MATRIX,
    NUMBER,
    ROW,
    SCALAR,
    USUAL,
    Slot,
    usage,
)

_TYPES = (NUMBER, COLUMN, ROW, MATRIX)
_OF_RANK = (NUMBER, COLUMN, MATRIX)
_TIMES = {(NUMBER, each): each for each in _TYPES} | {(each, NUMBER): each for each in _TYPES}
_TIMES |= {(COLUMN, ROW): MATRIX, (ROW, COLUMN): NUMBER, (ROW, MATRIX): ROW}
_TIMES |= {(MATRIX, COLUMN): COLUMN, (MATRIX, MATRIX): MATRIX}
_RESULTS = {
    "times": _TIMES,
    "dotted": _TIMES | {(COLUMN, COLUMN): NUMBER},
    "same": {(each, each): each for each in _TYPES},
    "flip": {(each, each): {COLUMN: ROW, ROW: COLUMN}.get(each, each) for each in _TYPES},
}
_Rule = tuple[str, Slot, Slot, Slot]


def inferred(formulas: Iterable[Node], scope: Scope, prior: Mapping[Key, int]) -> dict[Key, int]:
    """The rank of each symbol and of the values of each function. A relation is a node too."""
    formulas = list(dict.fromkeys(formulas))
    applied = {name for name, mark in prior if mark == "()"}.union(
        *(_heads(f)[0] for f in formulas)
    )
    usages = [usage(each, _functions(each, scope, applied)) for each in formulas]
    keys = list({each: None for one in usages for each in one.keys})
    types = _Types({each: _possible(scope, each) for each in keys})
    for one in usages:
        for rule in one.rules:
            types.add(rule)
        for weight, slot, kind, _ in one.wishes:
            if weight == FIRM:
                types.narrow(slot, kind)
    for name, mark in keys:
        if name.startswith(("\\dot{", "\\ddot{")):
            plain = name.partition("{")[2][:-1], mark
            types.add(("same", (name, mark), plain, (name, mark)))
    for each in keys:
        if each[0] in ranks.IDENTITIES and len(each[1]) < 2 and not scope.of(Kind, each[0]):
            types.narrow(each, MATRIX)
    wishes = [wish for one in usages for wish in one.wishes if wish[0] != FIRM]
    for stage in (LIKELY, FACTOR, USUAL):
        for weight, slot, kind, beside in wishes:
            if weight == stage and not (beside and all(types[each] & NUMBER for each in beside)):
                types.narrow(slot, kind)
        if stage == LIKELY:
            for place, slot in (each for one in usages for each in one.arguments):
                types.add(("same", place, slot, place))
                if _is_on_vectors(scope, place):
                    wishes.append((USUAL, slot, COLUMN, ()))
            for each in keys:
                if prior.get(each) == 1 or (prior.get(each) and is_capital(each[0])):
                    types.narrow(each, _OF_RANK[prior[each]])
    for each in sorted(keys, key=lambda each: letter(each[0]) not in ranks.SCALARS):
        if ranks.is_bold(each[0]) and each[1] != "()":
            types.narrow(each, MATRIX if is_capital(each[0]) else COLUMN)
        any(types.narrow(each, kind) for kind in _OF_RANK)
    masks = {each: rank for each, rank in prior.items() if each[1] == "{}"}
    places = (place for one in usages for place, _ in one.arguments)
    return masks | {each: _rank(types[each]) for each in (*keys, *places)}


def rank_of(node: Node, found: Mapping[Key, int]) -> int:
    """The rank of a part of a formula, from those of its symbols."""
    one = usage(node, frozenset(name for name in _heads(node)[1] if (name, "()") in found))
    types = _Types({each: _OF_RANK[found.get(each, 0)] for each in one.keys})
    for rule in one.rules:
        types.add(rule)
    return _rank(types[one.whole])


def _rank(kind: int) -> int:
    return 0 if kind & NUMBER else 1 if kind & (COLUMN | ROW) else 2


@lru_cache(maxsize=20_000)
def _heads(node: Node) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    """The names that surely take arguments, those before any bracket, and those before none."""
    if node.kind == "symbol":
        return frozenset(), frozenset(), frozenset([node.text])
    sure, before, alone = set[str](), set[str](), set[str]()
    kids = (Node(""), *node.kids, Node(""))
    for previous, (kid, after) in zip(kids, pairwise(kids[1:]), strict=False):
        head, fence = scripts(kid)[0], brackets(after)
        if node.kind == "product" and head.kind == "symbol" and fence and fence.text == "( )":
            before.add(head.text)
            is_lone = fence.kids[1:] or fence.kids[0].kind in ("symbol", "number", "relation")
            if is_lone or scripts(previous)[0].kind == "nabla":
                sure.add(head.text)
        else:
            for names, more in zip((sure, before, alone), _heads(kid), strict=True):
                names |= more
    return frozenset(sure), frozenset(before), frozenset(alone)


def _functions(formula: Node, scope: Scope, applied: set[str]) -> frozenset[str]:
    sure, before, alone = _heads(formula)

    def is_function(name: str) -> bool:
        for fact in reversed(scope.about(name.rstrip("'"))):
            if getattr(fact, "arguments", None) or "function" in getattr(fact, "traits", ()):
                return True
            if isinstance(fact, Definition) or (isinstance(fact, Kind) and fact.shape is not None):
                return name in sure and not getattr(fact, "shape", None)
        if name in sure or name in alone:
            return name in sure
        is_named = "\\math" in name and not ranks.is_bold(name)
        return (
            name in applied or letter(name) in ranks.FUNCTION_LETTERS or is_named or "_{\\m" in name
        )

    return frozenset(filter(is_function, before))


def _possible(scope: Scope, wanted: Key) -> int:
    if wanted[1] == "()":
        is_map = any("map" in each.traits for each in scope.of(Kind, wanted[0]))
        return COLUMN | MATRIX if is_map or wanted[0] == "\\mathrm{diag}" else ANY - ROW
    if not scope.about(wanted[0]):
        return ANY - ROW
    if (shape := ranks.declared(scope, wanted)) is not None:
        return ROW if ranks.is_row(scope, wanted) else _OF_RANK[min(len(shape), 2)]
    return NUMBER if _is_positive(scope, wanted) else ANY - ROW


def _is_positive(scope: Scope, wanted: Key) -> bool:
    """A small plain letter with "x > 0" is a number."""
    if is_capital(wanted[0]) or "{" in wanted[0]:
        return False
    bounds = (each for each in scope.of(Condition, wanted[0]) if each.sign == "<" and not each.soft)
    return any(each.left.kind == "number" and key(each.right) == wanted for each in bounds)


def _is_on_vectors(scope: Scope, place: Key) -> bool:
    domains = (dict(each.parameters).get("domain") for each in scope.of(Kind, place[0]))
    return place[1] == "(0/1)" and any(each and each.kind == "power" for each in domains)


@cache
def _consistent(op: str, *kinds: int) -> tuple[int, int, int]:
    """What is left of the types of two operands and their result."""
    left = right = result = 0
    for one, other in product(_TYPES, _TYPES):
        own = _RESULTS[op].get((one, other), 0)
        if one & kinds[0] and other & kinds[1] and own & kinds[2]:
            left, right, result = left | one, right | other, result | own
    return left, right, result


class _Types(dict[Slot, int]):
    def __init__(self, known: Mapping[Key, int]) -> None:
        super().__init__([*known.items(), (SCALAR, NUMBER)])
        self.rules: dict[Slot, list[_Rule]] = {}

    def __missing__(self, slot: Slot) -> int:
        return NUMBER | ARRAY

    def add(self, rule: _Rule) -> None:
        slots = set(rule[1:]) - {SCALAR}
        for slot in slots:
            self.rules.setdefault(slot, []).append(rule)
        if not self._settle([rule], []):
            for slot in slots:
                self.rules[slot].pop()

    def narrow(self, slot: Slot, kind: int) -> bool:
        old = self[slot]
        if old & kind in (0, old):
            return bool(old & kind)
        self[slot] = old & kind
        return self._settle(list(self.rules.get(slot, ())), [(slot, old)])

    def _settle(self, waiting: list[_Rule], changes: list[tuple[Slot, int]]) -> bool:
        """Draw the consequences, or undo the changes if they are contradictory."""
        while waiting:
            op, left, right, result = waiting.pop()
            old = self[left], self[right], self[result]
            if (new := _consistent(op, *old)) == old:
                continue
            if not new[0]:
                self.update(reversed(changes))
                return False
            for slot, before, after in zip((left, right, result), old, new, strict=True):
                if before != after:
                    changes.append((slot, before))
                    self[slot] = after
                    waiting += self.rules.get(slot, ())
        return True
