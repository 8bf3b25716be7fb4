"""Smaller relations that imply a given one, for when its sides share what is not understood."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

from lemmalab.reading.facts import Condition, Level
from lemmalab.reading.formulas.nodes import (
    Node,
    bound_by,
    factors,
    inside,
    number,
    product,
    scripts,
    symbol,
)
from lemmalab.reading.formulas.signs import COMPARISONS, MIRRORED
from lemmalab.reading.meaning.assembly import Goal
from lemmalab.reading.meaning.context import Obstacle
from lemmalab.reading.meaning.expressions import summands

_MONOTONE = {"sum", "max", "min", "sup", "inf", "lim", "limsup", "liminf"}
_MONOTONE |= {"exp", "log", "ln", "\\mathbb{E}"}


def cancelled(goal: Goal) -> Goal | None:
    """The relation without the terms that both sides have, which says just the same."""
    left, right = Counter(summands(goal.left)), Counter(summands(goal.right))
    if not left & right or left == right or goal.sign not in COMPARISONS:
        return None
    if any(each.kind in ("other", "dots") for term in left & right for each in factors(term)):
        return None
    sides = (tuple(each.elements()) or (number(0),) for each in (left - right, right - left))
    low, high = (each[0] if len(each) == 1 else Node("sum", "", each) for each in sides)
    return replace(goal, left=low, right=high)


def peeled(goal: Goal) -> Goal | None:
    """F(a) = F(b) follows from a = b, and F(a) <= F(b) from a <= b if F keeps the order."""
    goal = cancelled(goal) or goal
    left, right = (product(_joined(side)) for side in (goal.left, goal.right))
    if goal.sign not in ("=", "\\le") or left == right:
        return None
    pair = _arguments(left, right, goal.sign) or _parts(left, right, goal.sign)
    operators = factors(left)
    if not pair or any(side.kind == "operator" for side in pair):
        return None
    running = [name for each in operators for name in bound_by(each)]
    caveat = goal.caveat or Obstacle("only what stands inside its two sides is compared")
    scope = goal.scope.changing(running, lambda _: None).adding(_limits(operators[0]))
    low, high = map(inside, pair)
    return replace(goal, left=low, right=high, scope=scope, caveat=caveat, is_inner=True)


def _limits(operator: Node) -> list[Condition]:
    """What stands under a supremum or an infimum, such as s > 0."""
    head, below, _ = scripts(operator)
    if head.kind != "big" or not below or below.kind != "relation":
        return []
    signs = below.text.split()
    return [
        Condition(*(b, MIRRORED[sign], a) if sign in MIRRORED else (a, sign, b), level=Level.PROOF)
        for sign, (a, b) in zip(signs, pairwise(below.kids), strict=True)
        if MIRRORED.get(sign, sign) in ("<", "\\le")
    ]


def _joined(side: Node) -> tuple[Node, ...]:
    terms = summands(inside(side))
    return factors(terms[0]) if len(terms) == 1 else (inside(side),)


def _arguments(left: Node, right: Node, sign: str) -> tuple[Node, Node] | None:
    one, other = factors(left), factors(right)
    if min(len(one), len(other)) < 2 or one[0] != other[0]:
        return None
    head = scripts(one[0])[0]
    keeps_order = head.text in _MONOTONE or head.kind == "number" or head == symbol("e")
    is_factor = head.kind in ("number", "fraction", "root") or head == symbol("e")
    takes_all = head.kind == "big" or is_factor or len(one) == len(other) == 2
    if not (one[1:] and other[1:] and takes_all and (sign == "=" or keeps_order)):
        return None
    if one[1].kind == "operator" or other[1].kind == "operator":
        return None
    if head.kind != "big" and not is_factor and one[1].kind != other[1].kind:
        return None
    if one[1].kind == "power" and head.kind != "big" and not is_factor:
        return _parts(one[1], other[1], sign)
    return product(one[1:]), product(other[1:])


def _parts(left: Node, right: Node, sign: str) -> tuple[Node, Node] | None:
    """The one place in which two trees differ."""
    if left[:2] != right[:2] or len(left.kids) != len(right.kids) or left.kind == "symbol":
        return None
    pairs = [pair for pair in zip(left.kids, right.kids, strict=True) if pair[0] != pair[1]]
    keeps_order = left.kind == "root" or (left.kind == "power" and left.kids[0] == symbol("e"))
    if len(pairs) != 1 or left.kind == "other" or not (sign == "=" or keeps_order):
        return None
    is_alike = pairs[0][0].kind == pairs[0][1].kind == "fence"
    return pairs[0] if left.kind != "product" or is_alike else None
