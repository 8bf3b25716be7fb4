"""Expectations, variances and probabilities, over known laws or over unknown ones."""

from dataclasses import replace
from functools import reduce
from itertools import pairwise

from lemmalab.reading.facts import Definition, Kind
from lemmalab.reading.formulas.nodes import Node, Unread, factors, inside, latex, product, scripts
from lemmalab.reading.formulas.signs import MIRRORED
from lemmalab.reading.meaning import operations, ranks, symbols
from lemmalab.reading.meaning.algebra import ONE, ZERO, linear
from lemmalab.reading.meaning.context import Bound, Context
from lemmalab.statements.statement import Law, Relation
from lemmalab.statements.terms import IllTyped, Term, apply, chance, mean, rebuilt, walk

_PROBABILITIES = ("\\mathbb{P}", "\\mathbf{P}", "P", "Pr")
_FIXED = {f"\\{name}" for name in ("eta", "alpha", "beta", "gamma", "lambda", "mu", "rho", "sigma")}
_FIXED |= {"\\tau", "\\kappa", "\\epsilon", "\\varepsilon", "\\delta", *"LTnNcabstkmdKGpe"}
_PARAMETERS = {
    "normal": ("mean", "variance"),
    "uniform": ("low", "high"),
    "binomial": ("trials", "parameter"),
    "rademacher": (),
    **dict.fromkeys(("bernoulli", "poisson", "exponential", "chi_square"), ("parameter",)),
    "sub_gaussian": ("mean", "proxy"),
}


class NeedsOtherwise(Exception):
    """This way to read the expectations does not fit the relation."""


def is_operator(cx: Context, head: Node, followed: bool) -> bool:
    if head.kind == "function":
        return head.text in ("Var", "Cov", "Pr")
    if head.kind != "symbol" or not followed:
        return False
    name = head.text.lstrip("{").partition("_")[0]
    if name in ("\\mathbb{E}", "\\mathbb{P}"):
        return True
    own = any(isinstance(each, Kind | Definition) for each in cx.scope.about(head.text))
    is_array = cx.choices.ranks.get(ranks.key(head))
    return name in ("\\mathbf{E}", "\\mathbf{P}", "E", "P") and not (own or is_array)


def term(cx: Context, operator: Node, body: Node, bound: Bound) -> Term:
    name, way = scripts(operator)[0].text, cx.choices.expectations
    inner = inside(body.kids[0] if body.text == "\\{ \\}" and len(body.kids) == 1 else body)
    given = None
    if inner.kind == "relation" and inner.text == "\\mid":
        inner, given = inner.kids
    is_mean = name not in (*_PROBABILITIES, "Var", "Cov") and "{P}" not in name
    plain = operator.kind != "subscript" and not operator.kids and "_" not in name and not given
    if name in ("E", "P"):
        cx.doubt(f"${name}$ is read as {'an expectation' if is_mean else 'a probability'}")
    label = "" if plain else latex(operator).partition("_")[2] + (latex(given) if given else "")
    if way == "noise":
        if not is_mean:
            raise NeedsOtherwise
        return mean(operations.upright(cx.term(inner, bound)))
    if way in ("exact", "finite"):
        is_another = cx.spellings.setdefault("conditional", label) != label
        if (
            is_another
            or (way == "exact" and not plain)
            or any(map(cx.runs, _indices(operator, bound)))
        ):
            raise NeedsOtherwise
        try:
            if name == "Cov":
                if len(body.kids) != 2 or body.kind != "fence":
                    raise Unread("")
                one, other = (operations.scalar(cx.term(kid, bound)) for kid in body.kids)
                return mean((one - mean(one)) * (other - mean(other)))
            if is_mean or name == "Var":
                value = operations.upright(cx.term(inner, bound))
                return (
                    mean(value) if is_mean else mean((operations.scalar(value) - mean(value)) ** 2)
                )
            return event(cx, inner, bound)
        except Unread:
            raise NeedsOtherwise from None
    if way == "inside" and (cx.averaging or name in ("Var", "Cov")) and not cx.choices.supported:
        raise NeedsOtherwise
    if way == "inside" and not cx.averaging and name not in ("Var", "Cov"):
        is_another = cx.spellings.setdefault("conditional", label) != label
        if is_another or any(map(cx.runs, _indices(operator, bound))):
            raise NeedsOtherwise
        cx.averaging += 1
        try:
            value = cx.term(inner, bound) if is_mean else indicator(cx, inner, bound)
            return mean(operations.upright(value))
        except Unread:
            raise NeedsOtherwise from None
        finally:
            cx.averaging -= 1
    if is_mean:
        return _linear(cx, operator, inner, given, bound)
    fence = Node("fence", "( )", body.kids if body.kind == "fence" else (body,))
    ends = {"Var": (0, None), "Cov": (None, None)}.get(name, (0, 1))
    return symbols.unknown(cx, product((operator, fence)), bound, ends=ends)


def indicator(cx: Context, node: Node, bound: Bound) -> Term:
    """1 where the event happens, and otherwise 0."""
    signs = node.text.split() if node.kind == "relation" else []
    if len(signs) > 1:
        links = zip(signs, pairwise(node.kids), strict=True)
        each = (indicator(cx, Node("relation", *link), bound) for link in links)
        return reduce(Term.__mul__, each)
    if signs in (["="], ["\\ne"]):
        one, other = (operations.scalar(cx.term(kid, bound)) for kid in node.kids)
        if not all(linear(side) and side.free <= cx.whole for side in (one, other)):
            raise Unread(f"the event ${latex(node)}$")  # a search would never meet it
        return apply("where", abs(one - other), *((ZERO, ONE) if signs == ["="] else (ONE, ZERO)))
    return happens(event(cx, node, bound))


def cases(cx: Context, fence: Node, bound: Bound) -> Term:
    """Values and conditions in turn. A last value with no condition holds otherwise."""
    tests = [indicator(cx, each, bound) for each in fence.kids[1::2]]
    needs = len(cx.needs)
    values = [operations.scalar(cx.term(each, bound)) for each in fence.kids[::2]]
    tested = frozenset[str]().union(*(each.free for each in tests))
    for need in cx.needs[needs:]:
        if any(side.free & tested and side.op != "var" for side in need.terms) or any(
            side.free & (tested - _FIXED) for side in need.terms
        ):
            raise Unread("a case that is defined only under its condition")
    if len(values) == len(tests):
        cx.need(ZERO, "<", reduce(Term.__add__, tests))
    total = values.pop()
    for test, value in reversed(list(zip(tests, values, strict=False))):
        total = apply("where", test, value, total)
    return total


def happens(found: Term) -> Term:
    """The indicator of the event of which this is the chance."""
    low, high = found.args
    if found.value == "<":
        return apply("where", high - low, ONE, ZERO)
    return apply("where", low - high, ZERO, ONE)


def _indices(operator: Node, bound: Bound) -> list[Term]:
    return [bound[each.text] for each in operator.walk() if each.text in bound]


def event(cx: Context, node: Node, bound: Bound) -> Term:
    sign = MIRRORED.get(node.text, node.text)
    if node.kind != "relation" or sign not in ("\\le", "<"):
        raise Unread(f"the event ${latex(node)}$")
    left, right = (cx.term(kid, bound) for kid in node.kids[:: -1 if node.text in MIRRORED else 1])
    return chance(left, "<" if sign == "<" else "<=", right)


def is_fixed(cx: Context, node: Node) -> bool:
    """Whether it is made of numbers and of the letters that papers use for parameters."""
    if node.kind == "symbol":
        is_noise = node.kids and ranks.letter(node.text) in (
            "\\epsilon",
            "\\varepsilon",
            "\\delta",
            "\\sigma",
            "e",
        )
        is_plain = not is_noise and not cx.choices.ranks.get(ranks.key(node))
        return ranks.letter(node.text) in _FIXED and is_plain and "random" not in cx.traits(node)
    return node.kind not in ("other", "big", "nabla", "operator", "function") and all(
        is_fixed(cx, k) for k in node.kids
    )


def _linear(cx: Context, operator: Node, node: Node, given: Node | None, bound: Bound) -> Term:
    """Take sums and fixed factors out. What is left of the expectation is an unknown."""
    node = inside(node)
    parts = factors(node)
    if is_fixed(cx, node):
        return cx.term(node, bound)
    if node.kind == "minus":
        return -_linear(cx, operator, node.kids[0], given, bound)
    if node.kind == "sum" and not any(
        scripts(f)[0].kind == "big" for k in node.kids for f in factors(k)
    ):
        total, *rest = (_linear(cx, operator, kid, given, bound) for kid in node.kids)
        for each in rest:
            total = operations.added("add", total, each)
        return total
    applied = parts[1:] and parts[0].kind == "symbol" and parts[1].text == "( )"
    if len(parts) > 1 and is_fixed(cx, parts[0]) and parts[1].kind != "operator" and not applied:
        rest_of_it = _linear(cx, operator, product(parts[1:]), given, bound)
        return operations.multiplied([cx.term(parts[0], bound), rest_of_it])
    if len(parts) > 1 and scripts(parts[0])[0].text == "sum":
        return cx.term(product((parts[0], operator, _bracketed(product(parts[1:]), given))), bound)
    noticed = len(cx.needs), len(cx.families)
    try:
        with cx.attempt():
            same: tuple[Term, ...] = (operations.upright(cx.term(node, bound)),)
    except (Unread, IllTyped):
        same = ()
    shape = same[0].shape if same else ()
    del cx.needs[noticed[0] :], cx.families[noticed[1] :]
    base, _, above = scripts(node)
    never_negative = base.text in ("\\| \\|", "| |") or above == Node("number", "2")
    whole = product((operator, _bracketed(node, given)))
    ends = (0 if never_negative and not shape else None, None)
    return symbols.unknown(cx, whole, bound, shape, ends, arguments=() if given else same)


def _bracketed(node: Node, given: Node | None) -> Node:
    return Node("fence", "[ ]", (Node("relation", "\\mid", (node, given)) if given else node,))


def pointwise(cx: Context, goal: Relation) -> Relation:
    """A relation that is linear in its expectations holds if it holds for what they average."""

    def has_mean(term: Term) -> bool:
        return any(each.op == "mean" for each in walk(term))

    outside: set[str] = set()

    def stripped(term: Term) -> Term:
        if not has_mean(term):
            outside.update(term.free)
            return term
        random = [has_mean(each) for each in term.args]
        if term.op == "mean" and not random[0]:
            return term.args[0]
        scales = (term.op in ("mul", "dot") and not all(random)) or (
            term.op == "div" and not random[1]
        )
        if term.op not in ("add", "sub", "neg", "sum") and not scales:
            raise NeedsOtherwise
        return rebuilt(term.op, tuple(map(stripped, term.args)))

    result = replace(goal, left=stripped(goal.left), right=stripped(goal.right))
    within = {name for t in walk(*goal.terms) if t.op == "mean" for name in t.free}
    for name in outside & within & cx.origins.keys() - cx.whole:
        head = cx.origins[name].head
        fixed = "*" in name or "_{0}" in name or (is_fixed(cx, head) if head else "{E}" in name)
        if not (fixed or cx.spellings.get("conditional")) or (head and "random" in cx.traits(head)):
            raise NeedsOtherwise
    return result


def law(cx: Context, head: Node, ends: tuple[Term | None, Term | None]) -> Law | None:
    """The distribution that the paper gives to a symbol, or the class in which it puts it."""
    traits = cx.traits(head)
    nodes = {label: node for kind in reversed(cx.kinds(head)) for label, node in kind.parameters}
    if any(kid.kind == "symbol" and kid.kids for node in nodes.values() for kid in node.walk()):
        return None
    wanted = ("mean", "variance", "low", "high", "trials", "parameter", "proxy", "deviation")
    values = {label: cx.term(nodes[label], {}) for label in wanted if label in nodes}
    values |= {"mean": ZERO} if "centred" in traits else {}
    values |= {"variance": ONE} if "standardised" in traits else {}
    if "deviation" in values:
        # Some write "sigma^2-sub-Gaussian" and some "sigma-sub-Gaussian".
        scale = values["deviation"]
        values["proxy"] = scale if scale.op == "pow" else scale**2
        traits |= {"sub_gaussian"}
    if any(each.shape for each in values.values()):
        return None
    for label in ("variance", "proxy", "parameter"):
        if label in values:
            scale = values[label]
            cx.need(ZERO, "<", scale.args[0] if scale.op == "pow" else scale)
    for name, labels in _PARAMETERS.items():
        if name in traits:
            if name == "sub_gaussian":
                cx.use("*gaussian")
                cx.doubt(
                    "papers define sub-Gaussian variables in several ways"
                ) if "mean" not in values else None
                values.setdefault("mean", ZERO)
            if not values.keys() >= set(labels) or (ends != (None, None) and name != "bernoulli"):
                return None
            if name in ("bernoulli", "binomial"):
                cx.need(values["parameter"], "<", ONE)
            if name == "uniform":
                cx.need(values["low"], "<", values["high"])
            if name == "exponential":
                cx.doubt("the parameter of an exponential law is read as its rate")
            cx.whole |= values.get(
                "trials", values["parameter"] if name == "chi_square" else ONE
            ).free
            return Law(name, tuple(values[label] for label in labels))
    low, high = ends
    if low and high and "mean" in values and "variance" not in values and "whole" not in traits:
        cx.need(low, "<", values["mean"])
        cx.need(values["mean"], "<", high)
        return Law("bounded", (low, high, values["mean"]))
    if ends == (None, None) and values.keys() >= {"mean", "variance"}:
        return Law("moments", (values["mean"], values["variance"]))
    return None
