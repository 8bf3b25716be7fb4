"""The facts that one formula gives: a type, a bound, a distribution or a definition."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from lemmalab.reading.facts import Condition, Definition, Fact, Kind, Minimiser
from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import (
    PLACEHOLDER,
    Node,
    Unread,
    factors,
    indices,
    items,
    latex,
    names,
    number,
    scripts,
    symbol,
)
from lemmalab.reading.formulas.signs import COMPARISONS, MIRRORED

ZERO, ONE = number(0), number(1)
_I = symbol("i")
DEFINING = ("=", ":=", "\\gets", "\\equiv")
_CONSTANTS = ("e", "\\pi", "I", "\\mathbf{I}")
_REALS = ("\\mathbb{R}", "\\mathbf{R}", "\\mathrm{R}", "R", "\\Re")
_CONTINUOUS = ("C", "\\mathcal{C}", "\\mathscr{C}")
_MARKS = dict.fromkeys(("+", "0", "+0"), "\\ge0") | dict.fromkeys(("++", "+*", "*+"), ">0")
_SPHERES = ("\\mathbb{S}", "\\mathcal{S}", "S")
_LAWS = {
    **dict.fromkeys(("N", "Normal"), ("normal", "mean", "variance")),
    **dict.fromkeys(("U", "Unif", "Uniform", "unif"), ("uniform", "low", "high")),
    **dict.fromkeys(("Ber", "Bern", "Bernoulli"), ("bernoulli", "parameter")),
    **dict.fromkeys(("Bin", "Binom", "Binomial", "B"), ("binomial", "trials", "parameter")),
    **dict.fromkeys(("Poi", "Pois", "Poisson"), ("poisson", "parameter")),
    **dict.fromkeys(("Exp", "Exponential"), ("exponential", "parameter")),
}


def heads(side: Node) -> list[Kind]:
    """The symbols that a side names, as in "x, y", "a_1, ..., a_n" or "(a_i)_{i=1}^n"."""
    inner, below, above = scripts(side)
    if inner.kind == "fence" and inner.text in ("( )", "\\{ \\}"):
        found = heads(Node("list", "", inner.kids))
        if below and above and below.text == "=" and len(found) == 1:
            return [Kind(found[0].head, parameters=(("first", below.kids[1]), ("last", above)))]
        return found if all(each.head.kids for each in found) and not above else []
    parts = items(side)
    if any(each.kind not in ("symbol", "dots") for each in parts):
        return []
    found = []
    for name in dict.fromkeys(each.text for each in parts if each.kind == "symbol"):
        own = [each for each in parts if each.text == name]
        if any(each.kind == "dots" for each in parts) and all(len(e.kids) == 1 for e in own):
            ends = [("first", own[0].kids[0]), ("last", own[-1].kids[0])]
            found.append(
                Kind(
                    symbol(name, symbol("i")),
                    parameters=tuple(ends[: 2 - (parts[-1].kind == "dots")]),
                )
            )
        else:
            found += map(Kind, own)
    return found


def subjects(formula: Formula) -> list[Kind]:
    """The symbols that a formula is about: those of its first side that names any."""
    is_map = formula.signs[:1] == (":",) and heads(factors(formula.sides[0])[0])
    return next(filter(None, named(formula)), is_map or [])


def named(formula: Formula) -> list[list[Kind]]:
    """The symbols that each side names. In "x < e" or "A = I", the last is none."""
    first, *rest = map(heads, formula.sides)
    return [first, *([each for each in side if each.head.text not in _CONSTANTS] for side in rest)]


def is_declaration(formula: Formula) -> bool:
    """Whether it only says where some symbols range."""
    if formula.signs[0] in ("\\in", ":", "\\sim", "\\subset", "\\subseteq", ":="):
        return True
    others = [each for each in formula.sides if not heads(each)]
    ranges = formula.signs == ("=",) and any(e.kind == "dots" for e in items(formula.sides[1]))
    simple = all(not names(each) for each in others) or ranges
    return len(others) < len(formula.sides) and simple


def defined(side: Node) -> tuple[Node, tuple[str, ...] | None] | None:
    """The symbol that this side would define, and its arguments if it is a function."""
    match factors(side):
        case [Node("symbol") as head]:
            return head, None
        case [Node("symbol") as head, Node("fence", "( )", kids)] if "mathbb" not in head.text:
            if all(each.kind == "symbol" and not each.kids for each in kids):
                return head, tuple(each.text for each in kids)
    return None


def facts(formula: Formula) -> list[Fact]:
    """All that the formula says, or Unread."""
    sides, signs = formula.sides, formula.signs
    if signs == (":", "\\to") and (found := heads(sides[0]) or heads(factors(sides[0])[0])):
        return [_function(each.head, *sides[1:]) for each in found]
    if any(each.kind == "dots" for each in sides):
        return _ordered(formula)
    said: list[Fact] = [kind for side in named(formula) for kind in side]
    for place, (sign, (left, right)) in enumerate(zip(signs, pairwise(sides), strict=True)):
        # In "a = b = 0", the b gets a value too.
        is_named = left.kind == "symbol" and sign in DEFINING
        if place and signs[place - 1] in DEFINING and defined(sides[0]) and not is_named:
            left = sides[0]
            if sign in DEFINING:
                continue
        said += _related(left, sign, right)
    return said


def _ordered(formula: Formula) -> list[Fact]:
    """A sequence that is sorted, as in "a_1 >= ... >= a_n > 0"."""
    sides, signs = formula.sides, formula.signs
    dots = next(place for place, each in enumerate(sides) if each.kind == "dots")
    members = [
        k for k, e in enumerate(sides) if e.text == sides[dots - 1].text and len(e.kids) == 1
    ]
    if not (dots and members) or len(set(signs[members[0] : max(members[-1], dots)])) != 1:
        raise Unread("a relation with dots")
    first, last, name = members[0], max(members[-1], dots), sides[members[0]].text
    one, other = (symbol(name, each) for each in (_I, Node("sum", "", (_I, ONE))))
    said: list[Fact] = [*heads(Node("list", "", sides[first : last + 1]))]
    said += _compared(one, signs[first], other)
    said += _compared(sides[first - 1], signs[first - 1], one) if first == 1 else []
    said += _compared(one, signs[last], sides[last + 1]) if last == len(sides) - 2 else []
    if first > 1 or last < len(sides) - 2 or len({sign in MIRRORED for sign in signs}) > 1:
        raise Unread("a relation with dots")
    return said


def _compared(left: Node, sign: str, right: Node) -> list[Fact]:
    if MIRRORED.get(sign, sign) not in ("<", "\\le"):
        raise Unread("a relation with dots")
    return [
        Condition(right, MIRRORED[sign], left) if sign in MIRRORED else Condition(left, sign, right)
    ]


def _related(left: Node, sign: str, right: Node) -> list[Fact]:
    if sign in MIRRORED:
        left, sign, right = right, MIRRORED[sign], left
    if sign == "=" and right.kind == "list" and heads(left):
        sign, right = "\\in", Node("fence", "\\{ \\}", right.kids)
    head = defined(left)
    if head and sign in (*DEFINING, "\\in") and (function := _minimised(right)):
        return [Minimiser(left, function)]
    if head and sign == "\\in" and "argm" in latex(right)[:20]:
        sign = "="
    if sign in ("\\in", "\\sim") or sign.startswith("\\sim"):
        members = [each.head for each in heads(left)] or items(left)
        make = membership if sign == "\\in" else distribution
        return [fact for member in members for fact in make(member, right)]
    if head and sign in DEFINING:
        listed = heads(right.kids[0] if right.kind == "transpose" else right)
        if right.kind != "symbol" and listed and (last := dict(listed[0].parameters).get("last")):
            if listed[0].head.text not in head[0].text or len(listed) > 1:
                raise Unread(f"the tuple ${latex(right)}$")
            return [Kind(left, (last,))]
        if left not in right.walk() and not (head[1] and head[0] in right.walk()):
            return [Definition(*head, right)]
    if sign == ":=" and _is_implicit(left):
        sign = "="
    if sign == ":=" and not head:
        raise Unread(f"the definition of ${latex(left)}$")
    if sign not in COMPARISONS:
        raise Unread(f"the relation ${sign}$")
    lefts, rights = ([each.head for each in heads(side)] or items(side) for side in (left, right))
    if any(each.kind == "dots" for each in (*lefts, *rights)):
        raise Unread("a relation with dots")
    return [Condition(low, sign, high) for low in lefts for high in rights]


def _is_implicit(side: Node) -> bool:
    """Whether to define it is to state an equation, as for s^2, 1/a or V(x_k)."""
    *before, last = factors(side)
    if last.text == "( )" and before[-1:] and all(e.kind in ("symbol", "nabla") for e in before):
        return all(each.kind == "symbol" for each in last.kids) and bool(indices(last))
    forms = r"\{?@\}?\^\{(2|-1)\}|1 / @|\\frac\{1\}\{@\}|\\nabla @"
    own = next((latex(each) for each in side.walk() if each.kind == "symbol"), "@")
    return bool(re.fullmatch(forms, latex(side).replace(own, "@")))


def _minimised(node: Node) -> str:
    match factors(node):
        case [operator, Node("symbol", name, ()), *point] if scripts(operator)[0].text == "argmin":
            if (
                is_unconstrained(operator)
                and all(each.kind == "fence" for each in point)
                and len(point) < 2
            ):
                return name
    return ""


def is_unconstrained(operator: Node) -> bool:
    """Whether a minimum is over the whole space."""
    below = scripts(operator)[1]
    if not below or below.kind == "symbol":
        return True
    return below.text == "\\in" and space(below.kids[-1]) is not None and "+" not in latex(below)


def space(node: Node) -> tuple[Node | None, ...] | None:
    """The shape of the points of R, R^d or R^{m x n}."""
    base, _, above = scripts(node)
    if base.kind != "symbol" or base.text not in _REALS or base.kids:
        return None
    return sizes(above) if above else ()


def sizes(node: Node) -> tuple[Node | None, ...]:
    parts = factors(node)
    if len(parts) == 3 and parts[1].text == "\\times":
        return parts[0], parts[2]
    if any(each.text == "\\times" for each in parts):
        raise Unread(f"the size ${latex(node)}$")
    return (node,)


def _function(head: Node, domain: Node, values: Node) -> Kind:
    shape, traits = space(domain), {"function"}
    if shape is None:
        traits.add("constrained")
    if space(values) != ():
        traits.add("map" if space(values) else "constrained")
    return Kind(head, None, frozenset(traits), (("domain", domain), *_ends(values)))


def _ends(values: Node) -> Iterator[tuple[str, Node]]:
    """The "least" and the "greatest" value of a function into this set."""
    with suppress(Unread):
        kind, *bounds = membership(PLACEHOLDER, values)
        for each in bounds if isinstance(kind, Kind) and kind.shape == () else ():
            if isinstance(each, Condition) and each.sign != "\\ne":
                yield (
                    ("least", each.left) if each.right == PLACEHOLDER else ("greatest", each.right)
                )


def membership(member: Node, where: Node) -> Iterator[Fact]:
    match factors(where):
        case [smooth, Node("fence", "( )", (domain,))] if member.kind == "symbol":
            letter, _, order = scripts(smooth)
            if letter.text in _CONTINUOUS and order and latex(order) in ("1", "2", "3", "\\infty"):
                kind = _function(member, domain, symbol(_REALS[0]))
                yield replace(kind, traits=kind.traits | {"differentiable"})
                return
    if latex(where) == "\\mathbb{N} \\cup \\{ 0 \\}":
        where = symbol("\\mathbb{N}", ZERO)
    if rest := _without_zero(where):
        yield from membership(member, rest)
        yield Condition(member, "\\ne", ZERO)
        return
    base, _, above = scripts(where)
    shape = sizes(above) if above else ()
    name, mark = base.text, ""
    if base.kind == "symbol":
        name, _, mark = name.lstrip("{").replace("^", "_").partition("_")
        mark = re.sub(r"[{}_ ]", "", mark) + "".join(map(latex, base.kids))
    is_natural = name == "\\mathbb{N}"
    is_positive = mark in ("", "*", "+") if is_natural else mark == "+" and "{Z}" in name
    least = re.fullmatch(r"(>|\\ge)(\d+)", ">0" if is_positive else _MARKS.get(mark, mark))
    is_state = name != "\\mathbb{S}" and member.text == "s"
    traits: set[str] = set()
    bounds: list[tuple[Node, str, Node]] = []
    if name in (*_REALS, "\\mathbb{Z}", "\\mathbb{N}") and (least or not mark):
        traits = {"real"} if name in _REALS else {"whole"}
        bounds = [(number(int(least[2])), MIRRORED[least[1]], member)] if least else []
    elif name == "\\mathbb{C}":
        traits = {"complex"}
    elif name in _SPHERES and above and latex(above).endswith(" - 1") and not (mark or is_state):
        shape, traits = (above.kids[0],), {"unit"}
        bounds = [
            (Node("subscript", "", (Node("fence", "\\| \\|", (member,)), number(2))), "=", ONE)
        ]
    elif (
        name in ("\\mathbb{S}", "\\mathbf{S}")
        and above
        and (mark in ("+", "++") or (member.text in tuple("ABCHMPQ") and not mark))
        and (mark or above.kind != "number")
    ):
        shape = shape if shape[1:] else shape * 2
        traits = {"symmetric", "semidefinite"} if mark else {"symmetric"}
        traits |= {"definite"} if mark == "++" else set()
    elif base.kind == "fence":
        traits, bounds = _ranged(member, base)
    else:
        raise Unread(f"the set ${latex(where)}$")
    if member.kind == "symbol":
        yield Kind(member, shape, frozenset(traits))
    elif member.kind == "product" and not (shape or bounds) and latex(member)[0] == "d":
        raise Unread(f"the name ${latex(member)}$")
    elif "whole" in traits:
        raise Unread(f"that ${latex(member)}$ is whole")
    yield from (Condition(*each) for each in bounds)
    if base.text == "\\mathbb{R}^{+}":  # many authors leave out zero
        yield Condition(ZERO, "<", member, soft=True)


def _without_zero(where: Node) -> Node | None:
    """The space of "R^d - {0}"."""
    parts = where.kids if where.kind in ("sum", "product") else ()
    rest = "".join(map(latex, parts[1:])).replace(" ", "")
    is_zero = rest in (f"{sign}\\{{0\\}}" for sign in ("-", "\\setminus", "\\backslash"))
    return parts[0] if is_zero else None


def _ranged(member: Node, fence: Node) -> tuple[set[str], list[tuple[Node, str, Node]]]:
    """An interval, the set [n], or a set of whole numbers in a row."""
    ends, opening, closing = fence.kids, *fence.text.split()
    texts = [latex(each) for each in ends]
    if fence.text == "[ ]" and len(ends) == 1:
        return {"whole"}, [(ONE, "\\le", member), (member, "\\le", ends[0])]
    if opening in "([" and len(ends) == 2:
        low = (ends[0], "<" if opening == "(" else "\\le", member)
        high = (member, "<" if closing == ")" else "\\le", ends[1])
        return {"ranged"}, [
            b for b, text in zip((low, high), texts, strict=True) if "infty" not in text
        ]
    if opening == "\\{" and sorted(texts) in (["-1", "1"], ["\\pm 1"]):
        low = (Node("minus", "", (ONE,)), "\\le", member)
        return {"whole"}, [low, (member, "\\le", ONE), (member, "\\ne", ZERO)]
    counted = [
        int(text) for text in texts[: (*texts, "\\dots").index("\\dots")] if text.isdecimal()
    ]
    in_a_row = all(second == first + 1 for first, second in pairwise(counted))
    if opening == "\\{" and in_a_row and ("\\dots" in texts[1:] or len(counted) == len(ends)):
        last = [] if texts[-1] == "\\dots" else [(member, "\\le", ends[-1])]
        return {"whole"}, [(ends[0], "\\le", member), *last]
    raise Unread(f"the set ${latex(fence)}$")


def distribution(member: Node, law: Node) -> Iterator[Fact]:
    head, *rest = factors(law)
    base, _, above = scripts(head)
    given: tuple[Node, ...]
    if base.text == "\\chi" and above == number(2) and not rest and len(base.kids) == 1:
        name, labels, given = "chi_square", ["parameter"], base.kids
    else:
        *letters, arguments = factors(law)
        word = "".join(each.text.rpartition("{")[2].rstrip("}") for each in letters)
        name, *labels = _LAWS.get(word, ("",))
        given = arguments.kids
        if len(given) == 1 and given[0].text == "[ ]":
            given = given[0].kids
        if not name or arguments.kind != "fence" or len(given) != len(labels):
            raise Unread(f"the distribution ${latex(law)}$")
    shape: tuple[Node | None, ...] | None = None
    if name == "normal":
        *scale, last = factors(given[1])
        if last.text in ("I", "\\mathbf{I}", "\\mathrm{Id}"):
            shape = (last.kids[0] if last.kids else None,)
            given = given[0], Node("product", "", tuple(scale)) if scale else ONE
        elif last.text in ("\\Sigma", "\\boldsymbol{\\Sigma}"):
            raise Unread(f"the covariance of ${latex(law)}$")
    yield Kind(member, shape, frozenset({"random", name}), tuple(zip(labels, given, strict=True)))
