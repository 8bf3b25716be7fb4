"""Norms and inner products, with or without a name."""

from fractions import Fraction

from lemmalab.reading.facts import NORM, Definition, Doubt, Kind
from lemmalab.reading.formulas.nodes import Node, Unread, bracketed, brackets, items, latex, names
from lemmalab.reading.meaning import blocks, operations, ranks, sets, symbols, unknowns
from lemmalab.reading.meaning.algebra import ONE, ZERO, number, split, times
from lemmalab.reading.meaning.context import HOLE, Bound, Context, Origin
from lemmalab.reading.meaning.operations import scalar, upright
from lemmalab.reading.meaning.usage import paired
from lemmalab.statements.terms import (
    IllTyped,
    Term,
    call,
    const,
    dot,
    entry,
    norm,
    of_matrix,
    over,
    transpose,
    var,
)

_STARS = ("*", "\\ast", "\\star")
_MATRIX_NORMS = {
    **dict.fromkeys(("F", "\\mathrm{F}", "\\mathrm{Fr}", "\\mathrm{HS}", "H S"), "frobenius"),
    **dict.fromkeys(("\\mathrm{fro}", "\\mathrm{Fro}", "\\mathrm{Frob}"), "frobenius"),
    **dict.fromkeys(("\\mathrm{op}", "o p", "\\mathrm{sp}", "\\mathrm{spec}"), "operator"),
    **dict.fromkeys(("2 \\to 2", "\\mathrm{OP}"), "operator"),
    **dict.fromkeys((*_STARS, "\\mathrm{nuc}", "\\operatorname{tr}"), "nuclear"),
}
_TWO = const(2)


def operand(cx: Context, node: Node, bound: Bound, rank: int = 1) -> Term:
    """What the brackets hold. If it is not understood, it is an unknown of this rank."""
    try:
        with cx.attempt():
            if node.kind == "fence" and node.text == "( )" and node.kids[1:]:
                return blocks.assembled([[upright(cx.term(kid, bound))] for kid in node.kids])
            return upright(cx.term(node, bound))
    except Unread:
        if any(each.kind in ("relation", "dots") for each in (node, *node.kids)):
            raise
        return unknowns.written(cx, node, bound, (symbols.size(cx, None),) * rank)


def inner(cx: Context, fence: Node, below: Node | None, bound: Bound) -> Term:
    kids = paired(fence)
    if len(kids) != 2:
        raise Unread(f"${latex(fence)}$")
    left, right = (operand(cx, kid, bound) for kid in kids)
    if not below or _MATRIX_NORMS.get(latex(below)) == "frobenius" or below.text == "2":
        return operations.inner(left, right)
    if len(left.shape) != 1 or left.shape != right.shape:
        return unknowns.written(cx, Node("subscript", "", (fence, below)), bound, ())
    if weight := _weight(cx, below, bound):
        return operations.multiplied([operations.row(left), weight, right])
    return dot(*(_mapped(cx, below, each, bound) for each in (left, right)))


def length(cx: Context, fence: Node, below: Node | None, bound: Bound) -> Term:
    order = latex(below) if below else ""
    said = frozenset[str]().union(*(each.traits for each in cx.scope.of(Kind, NORM)))
    array = operand(cx, fence.kids[0], bound, 2 if "F" in order else 1)
    has_dual = cx.choices.ranks.get(("\\|", "*")) == 1 and _has_star(cx)
    is_general = "general" in said or (has_dual and len(array.shape) == 1)
    if not below and not is_general:
        for doubt in cx.scope.of(Doubt, NORM) if NORM not in cx.scope.vouched else ():
            hint = "$\\|\\cdot\\|$ is the Euclidean norm"
            cx.doubt(f"{doubt.phrase} at {doubt.where} may say which norm is meant", hint)
    traits = frozenset[str]().union(*(cx.traits(each) for each, _ in sets.uses(fence)))
    shapes = [ranks.declared(cx.scope, ranks.key(each)) for each, _ in sets.uses(fence)]
    is_bare_function = "function" in traits and not any(map(brackets, list(fence.walk())[1:]))
    if below and not any(shapes) and (is_bare_function or "random" in traits):
        cx.doubt(f"${latex(fence)}$ may be the norm of a function", firm=True)
    if not array.shape and (not below or below.kind == "number"):
        cx.doubt(f"${latex(fence)}$ is read as the absolute value of a number")
        return abs(array)
    if len(array.shape) == 2:
        if name := _MATRIX_NORMS.get(order):
            return of_matrix(name, array)
        if order in ("\\max", "\\infty", "1"):
            return _by_rows(cx, array, order)
        named = [each for each in ("operator", "frobenius") if each in said and not below]
        if order == "2" or not (below or is_general):
            if not (named or below) and _pairs_matrices(cx):
                return of_matrix(
                    "operator" if cx.second("the norm of a matrix") else "frobenius", array
                )
            second = len(named) != 1 and cx.second("the norm of a matrix", even=not below)
            usual = named[0] if len(named) == 1 else "operator"
            return of_matrix("frobenius" if second else usual, array)
    elif array.shape and not (below or is_general):
        return norm(array, _TWO)
    elif array.shape and below and (found := _of_order(cx, array, below, bound)):
        return found
    return _abstract(cx, array, below, bound, is_any="general" in said)


def _by_rows(cx: Context, matrix: Term, order: str) -> Term:
    """The largest entry or the sum of all, or else the norm of the matrix as an operator."""
    is_induced = order != "\\max" and cx.second("whether a norm of a matrix is entrywise")
    if order != "\\max" and not is_induced:
        cx.granted.setdefault(f"the ${order}$-norm of a matrix is that of its entries", [])
    matrix, row = transpose(matrix) if order == "1" else matrix, var("\\imath'")
    own = norm(entry(matrix, row), ONE if is_induced or order == "1" else None)
    return over(
        "sum" if order == "1" and not is_induced else "maximum", row, ONE, matrix.shape[0], own
    )


def _has_star(cx: Context) -> bool:
    nodes = (each for side in cx.sides for each in side.walk())
    scripted = (each.kids[1] for each in nodes if each.kind == "subscript")
    return any(label.text in _STARS for each in scripted for label in items(each))


def _has_constants(cx: Context) -> bool:
    """Whether it has a function that is smooth or the like, which is searched in one norm only."""
    kinds = (kind for each, _ in sets.in_goal(cx) for kind in cx.scope.of(Kind, each.text))
    said = {label for kind in kinds for label, _ in kind.parameters}
    return bool(said & {"smoothness", "modulus", "lipschitz"})


def _pairs_matrices(cx: Context) -> bool:
    """Beside an inner product of matrices or a gradient, a bare norm is usually that product's."""
    nodes = (each for side in cx.sides for each in side.walk())
    return any(each.text == "\\langle \\rangle" for each in nodes)


def _weight(cx: Context, below: Node, bound: Bound) -> Term | None:
    try:
        with cx.attempt():
            weight = cx.term(below, bound)
            if len(weight.shape) != 2:
                raise Unread("")
            return weight
    except (Unread, IllTyped):
        return None


def _of_order(cx: Context, vector: Term, below: Node, bound: Bound) -> Term | None:
    """A p-norm, or the norm that a matrix or an inner product gives."""
    if below.text == "\\ell" and len(below.kids) == 1:
        below = below.kids[0]
    if latex(below) == "\\infty":
        return norm(vector, None)
    if weight := _weight(cx, below, bound):
        if weight.op == "var" or (weight.op == "inverse" and weight.args[0].op == "var"):
            matrix = operations.symmetric(cx, weight.args[0] if weight.args else weight)
            head = cx.origins[matrix.value].head
            is_said = bool(head and cx.traits(head) and "semidefinite" not in cx.traits(head))
            cx.need(ZERO, "<=", of_matrix("eigmin", matrix), tacit=is_said)
        square = operations.multiplied([operations.row(vector), weight, vector])
        return operations.elementary(cx, "sqrt", square)
    pairings = (e for side in cx.sides for e in side.walk() if e.kind == "subscript")
    is_paired = any(e.kids[0].text == "\\langle \\rangle" and e.kids[1] == below for e in pairings)
    if below.text != "2" and (
        is_paired or latex(below) in _HILBERT or below.text == "\\mathcal{H}"
    ):
        if not is_paired and "L" not in latex(below):
            cx.granted.setdefault(f"an inner product gives the norm of ${latex(below)}$", [])
        return norm(_mapped(cx, below, vector, bound), _TWO)
    if not names(below) <= {*"pqr", "p'", "p^{*}"} or any(n.kind == "other" for n in below.walk()):
        return None
    try:
        with cx.attempt():
            order = scalar(cx.term(below, bound))
            if (value := number(order)) == 0:
                raise Unread("")
            cx.need(ONE if value is None else ZERO, "<=", order)
            return norm(vector, order)
    except (Unread, IllTyped):
        return None


_HILBERT = ("n", "L^{2}", "L_{2}", "L^{2} (P)", "L_{2} (P)", "L^{2} (\\mu)", "\\mathbb{H}")


def _mapped(cx: Context, below: Node, vector: Term, bound: Bound) -> Term:
    """Every inner product is the usual one after some linear map."""
    template, arguments = unknowns.holes(cx, below, bound)
    cx.doubt(f"the inner product ${latex(below)}$ is read as any inner product")
    return dot(unknowns.value(cx, f"W_{{{template}}}", arguments, vector.shape * 2), vector)


def _abstract(cx: Context, array: Term, below: Node | None, bound: Bound, *, is_any: bool) -> Term:
    """Of such a norm, only that factors come out is used. Failing that, p-norms are tried."""
    template, arguments = unknowns.holes(cx, below, bound) if below else ("", [])
    whole = Node("fence", "\\| \\|", (Node("operator", "\\cdot"),))
    shown = f"${latex(Node('subscript', '', (whole, below)) if below else whole)}$"
    is_norm = not below or not any(each.text == "0" for each in below.walk())
    if len(array.shape) == 1 and is_norm and not (arguments or _has_star(cx) or _has_constants(cx)):
        if below or not is_any:
            cx.doubt(f"it is not said which norm {shown} is")
        name = f"\\|\\cdot\\|_{{{template}}}" if below else "\\|\\cdot\\|"
        cx.spellings["norm", cx.variable(name, array.shape, Origin(ZERO)).value] = True
        return call(name, array)
    cx.refines |= len(array.shape) == 1 and is_norm
    if cx.choices.supported and len(array.shape) == 1 and is_norm:
        return _example(cx, array, below, bound, is_any)
    cx.doubt(f"it is not said which norm {shown} is")
    factor, rest = split(array, lambda _: True) if array.shape and is_norm else (ONE, array)
    name = f"\\left\\|{HOLE}\\right\\|_{{{template}}}"
    value = unknowns.value(
        cx, name, [Term("either", (rest,)), *arguments], (), unknowns.NEVER_NEGATIVE
    )
    return value if factor == ONE else times(abs(factor), value)


def _example(cx: Context, vector: Term, below: Node | None, bound: Bound, is_any: bool) -> Term:
    labels = list(items(below)) if below else []
    own = [each for each in labels if each.text not in _STARS]
    is_dual = own != labels
    if not own and _has_constants(cx):
        cx.granted["the norm is Euclidean"] = []
        return norm(vector, _TWO)
    if own or not is_any or cx.scope.of(Definition, NORM):
        cx.doubt("it is not said which norm is meant")
    cx.granted["each norm is a multiple of a p-norm"] = []
    template, arguments = unknowns.holes(cx, bracketed(*own), bound) if own else ("", [])
    order, scale = (
        unknowns.value(cx, f"{letter}_{{\\|\\cdot\\|{template}}}", arguments, (), ends)
        for letter, ends in (("p", (Fraction(9, 8), 9)), ("c", (Fraction(1, 4), 4)))
    )
    return norm(vector, order / (order - 1)) / scale if is_dual else scale * norm(vector, order)
