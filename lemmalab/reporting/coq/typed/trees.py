"""Coq's terms and propositions about arrays, as trees.

Beside the operations of syntax.py there are these. Any other is a function of the library.

    nat(k)              an index or a size: sums, differences and products of natural numbers
    stack(i, _, _, t)   fun i => t, under the name by which `Term.free` knows that it binds i
    Sum(low, high, f)   and the other `FOLDS`, whose capitals set them apart from the statement's
    at(x, k)            an entry, or a row
    apply(f, ..., x)    the value of a function, where `value` is the number of axes of x
    each(low, high, P)  P holds of each index between the ends
    all(P)              P holds of all values of the type in `value`
    implies(P, Q), and the relations "<=", "<", "==" and "!="
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache, reduce
from itertools import count

from lemmalab.reporting.coq.statement import RELATIONS, Condition
from lemmalab.reporting.coq.syntax import FUNCTIONS, ONE, ZERO, make, spelt
from lemmalab.statements.terms import Term, var

FOLDS = {"Sum": "Rplus 0", "Product": "Rmult 1", "Maximum": "Rmax 0", "Minimum": "Rmin 0"}
"""What the library's `over` takes to be each of these."""

FIRST = make("nat", ONE)
_SCALAR = (*FUNCTIONS, "var", "const", "raise", "root")
_LACKING = ("erf", "erfc", "gamma", "lgamma", "digamma", "factorial", "binomial")


def nat(index: Term) -> Term:
    return make("nat", index)


def fresh(stem: str, taken: Iterable[str]) -> str:
    taken = set(taken)
    return next(name for k in count() if (name := f"{stem}{k}") not in taken)


def binding(name: str, body: Term) -> Term:
    return make("stack", var(name), ZERO, ZERO, body)


def fun(name: str, body: Term) -> Term:
    """`fun i => x i` is x."""
    is_bare = body.op == "at" and body.args[1] == nat(var(name)) and name not in body.args[0].free
    return body.args[0] if is_bare else binding(name, body)


def at(array: Term, *places: Term) -> Term:
    for place in places:
        if array.op == "stack":
            value = place.args[0] if place.op == "nat" else place
            array = put(array.args[3], {array.args[0].value: value})
        else:
            array = make("at", array, place)
    return array


def spine(entry: Term) -> tuple[Term, tuple[Term, ...]]:
    """Return the array and the indices of an entry."""
    if entry.op != "at":
        return entry, ()
    array, places = spine(entry.args[0])
    return array, (*places, entry.args[1])


def array(entry: Callable[[Term], Term], *around: Term) -> Term:
    """Make a vector from its entries, by an index that is free in nothing `around`."""
    name = fresh("j", (name for each in around for name in each.free))
    return fun(name, entry(nat(var(name))))


def for_each(low: Term, high: Term, name: str, claim: Term) -> Term:
    return make("each", low, high, binding(name, claim))


def for_all(type: str, names: Sequence[str], claim: Term) -> Term:
    return reduce(lambda rest, name: Term("all", (binding(name, rest),), type), names[::-1], claim)


def implied(premises: Iterable[Term], conclusion: Term) -> Term:
    return reduce(lambda rest, each: make("implies", each, rest), [*premises][::-1], conclusion)


def slack(relation: Term) -> Term:
    return make("sub", relation.args[1], relation.args[0])


def required(condition: Condition) -> Term:
    """The proposition that `Condition.written` writes."""
    term, signs, guards = condition
    if signs is None:
        claim = make("has_power", *term.args)
    elif -1 in signs:
        claim = make("!=", term, ZERO)
    else:
        claim = make("<=" if 0 in signs else "<", ZERO, term)
    tests = (make("<", ZERO, test) if above else make("<=", test, ZERO) for test, above in guards)
    return implied(tests, claim)


def put(tree: Term, values: Mapping[str, Term]) -> Term:
    """Put trees in place of free variables, and rename any index that would capture one."""

    @cache
    def visit(part: Term) -> Term:
        if part.free.isdisjoint(values):
            return part
        if part.op == "var":
            return values[part.value]
        if part.op != "stack":
            args = tuple(map(visit, part.args))
            return at(*args) if part.op == "at" else Term(part.op, args, part.value)
        name, inner = part.args[0].value, {k: v for k, v in values.items() if k in part.free}
        taken = part.free.union(*(each.free for each in inner.values()))
        new = fresh(name.rstrip("0123456789"), taken) if name in taken else name
        return binding(new, put(part.args[3], inner | {name: var(new)}))

    return visit(tree)


@lru_cache(maxsize=2**14)
def tidied(tree: Term) -> Term:
    """Name each bound variable by what is free around it, so that equal trees look the same."""
    if tree.op != "stack":
        return Term(tree.op, tuple(map(tidied, tree.args)), tree.value)
    name = fresh("b", tree.free)
    return fun(name, tidied(at(tree, var(name))))


def written(tree: Term, text: Callable[[Term, int], str]) -> tuple[str, int]:
    """Write one node, with its arguments by `text`, and give its level."""
    match tree.op, tree.args:
        case "nat", (index,):
            return text(index, 0) + "%nat" * (index.op != "var"), 0
        case "stack", (index, _, _, body):
            if body.op == "stack":
                return f"fun {index.value} {text(body, 200).removeprefix('fun ')}", 200
            return f"fun {index.value} => {text(body, 200)}", 200
        case "each", (low, high, Term("stack", (index, _, _, body))):
            ends = f"({text(low.args[0], 60)} <= {index.value} <= {text(high.args[0], 60)})%nat"
            return f"forall {index.value}, {ends} -> {text(body, 200)}", 200
        case "all", (Term("stack", (bound, _, _, body)),):
            return f"forall {bound.value} : {tree.value}, {text(body, 200)}", 200
        case "implies", (premise, conclusion):
            return f"{text(premise, 90)} -> {text(conclusion, 200)}", 200
        case op, (left, right) if op in RELATIONS:
            return f"{text(left, 60)} {RELATIONS[op][0]} {text(right, 60)}", 70
        case "at" | "apply", (head, *others):
            return " ".join([text(head, 10), *(text(each, 0) for each in others)]), 10
        case op, args if op not in (*_SCALAR, *_LACKING):
            # The library's functions read their natural numbers as such.
            words = [text(each.args[0] if each.op == "nat" else each, 0) for each in args]
            return " ".join([op.lower() if op in FOLDS else op, *words]), 10 * bool(args)
    return spelt(tree, text)


def opened(claim: Term) -> Term:
    """Say what it is to be symmetric. Any other claim stays as it is."""
    if claim.op != "symmetric":
        return claim
    size, matrix = claim.args
    rows = fresh("j", claim.free)
    columns = fresh("j", {rows, *claim.free})
    i, j = nat(var(rows)), nat(var(columns))
    same = make("==", at(matrix, i, j), at(matrix, j, i))
    return for_each(FIRST, size, rows, for_each(FIRST, size, columns, same))
