"""What can be seen of a term at a glance: its expansion, its sign, its symmetry, its derivative."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce

from lemmalab.evaluating import typeset
from lemmalab.reading.formulas.nodes import Unread
from lemmalab.statements.terms import (
    INDEXED,
    LONGEST,
    PI,
    Term,
    apply,
    const,
    over,
    rebuilt,
    transpose,
    var,
)

ZERO, ONE = const(0), const(1)
Monomials = dict[tuple[Term, ...], Fraction]
latex = lru_cache(maxsize=20_000)(typeset.latex)


@lru_cache(maxsize=20_000)
def expanded(term: Term) -> Monomials:
    """A sum of multiples of products, so that x/2 + y/2 and (x + y)/2 are seen to agree."""
    if term.op == "const":
        return {(): term.value} if term.value else {}
    if term.op == "neg":
        return {key: -each for key, each in expanded(term.args[0]).items()}
    if term.op not in ("add", "sub", "mul", "div") or term.length > LONGEST:
        return {(term,): Fraction(1)}
    left, right = map(expanded, term.args)
    if term.op == "div":
        right = {(): 1 / right[()]} if set(right) == {()} else {(ONE / term.args[1],): Fraction(1)}
    if term.op in ("add", "sub"):
        sign = 1 if term.op == "add" else -1
        pairs = [*left.items(), *((key, sign * each) for key, each in right.items())]
    elif len(left) * len(right) > 64:
        return {(term,): Fraction(1)}
    else:
        pairs = [
            (tuple(sorted(one + other, key=latex)) if one and other else one + other, a * b)
            for one, a in left.items()
            for other, b in right.items()
        ]
    total: Monomials = {}
    for key, each in pairs:
        total[key] = total.get(key, Fraction(0)) + each
    return {key: each for key, each in total.items() if each}


def total(parts: Monomials) -> Term:
    result = None
    for key, count in sorted(parts.items(), key=lambda pair: pair[1] < 0):
        term = reduce(Term.__mul__, [const(abs(count))] * (abs(count) != 1 or not key) + [*key])
        if result is None:
            result = term if count > 0 else -term
        else:
            result = result + term if count > 0 else result - term
    return result or ZERO


@lru_cache(maxsize=20_000)
def normal(term: Term) -> Term:
    """One way to write most terms that differ only in the order of their parts."""
    if not term.args:
        return term
    args = tuple(map(normal, term.args))
    if term.op == "stack" and args[3] == ZERO:
        return ZERO
    if term.op in ("abs", "norm", "either") or (term.op == "pow" and number(args[1]) == 2):
        parts = expanded(args[0])
        if parts and parts[min(parts, key=_spelled)] < 0:
            args = normal(-args[0]), *args[1:]
        if term.op == "either":  # it says only that the sign does not matter
            return args[0]
    elif term.op in ("min", "max") or (term.op == "dot" and not term.shape):
        args = tuple(sorted(args, key=latex))
    term = Term(term.op, args, term.value, term.shape)
    parts = expanded(term)
    return total({key: parts[key] for key in sorted(parts, key=_spelled)})


def _spelled(key: tuple[Term, ...]) -> tuple[bool, list[str]]:
    return not key, [latex(each) for each in key]


def polynomial(term: Term, variable: Term) -> dict[int, Term] | None:
    """The coefficient of each power of a variable."""

    def multiplied(part: Term) -> Term:
        if variable.value not in part.free or part.op not in (
            "add",
            "sub",
            "mul",
            "div",
            "neg",
            "pow",
        ):
            return part
        args = tuple(map(multiplied, part.args))
        if part.op == "pow" and (power := number(args[1])) in (0, 1, 2, 3, 4):
            return reduce(Term.__mul__, args[:1] * int(power), ONE)
        return rebuilt(part.op, args)

    found: dict[int, Monomials] = {}
    for key, count in expanded(multiplied(term)).items():
        rest = tuple(each for each in key if each != variable)
        if any(variable.value in each.free for each in rest):
            return None
        found.setdefault(len(key) - len(rest), {})[rest] = count
    return {power: total(parts) for power, parts in found.items()}


def split(term: Term, is_factor: Callable[[Term], bool]) -> tuple[Term, Term]:
    """A product or a quotient as the factors that pass the test, and the rest."""
    if not term.shape and is_factor(term):
        return term, ONE
    if term.op == "neg":
        factor, rest = split(term.args[0], is_factor)
        return -factor, rest
    if term.op == "mul":
        (one, first), (other, second) = (split(each, is_factor) for each in term.args)
        return times(one, other), times(first, second)
    if term.op == "div" and not term.args[1].shape and is_factor(term.args[1]):
        factor, rest = split(term.args[0], is_factor)
        return factor / term.args[1], rest
    return ONE, term


@lru_cache(maxsize=10_000)
def number(term: Term) -> Fraction | None:
    if term.op == "var":
        return None
    parts = expanded(term)
    return parts.get((), Fraction(0)) if set(parts) <= {()} else None


@lru_cache(maxsize=10_000)
def linear(term: Term) -> tuple[dict[str, int], int] | None:
    """An index such as t + 1, as whole multiples of names and a whole number."""
    parts = expanded(term)
    plain = all(key == () or (len(key) == 1 and key[0].op == "var") for key in parts)
    if not plain or any(each.denominator != 1 for each in parts.values()):
        return None
    return {key[0].value: int(each) for key, each in parts.items() if key}, int(parts.get((), 0))


@lru_cache(maxsize=10_000)
def tidy(term: Term) -> Term:
    """One way to write each linear index."""
    if term.op in ("var", "const") or not (form := linear(term)):
        return term
    result = None
    for name, count in [*sorted(form[0].items(), key=lambda p: (p[1] < 0, p[0])), ("", form[1])]:
        part = var(name) if name and abs(count) == 1 else const(abs(count))
        part = part * var(name) if name and abs(count) != 1 else part
        if count and result:
            result = result + part if count > 0 else result - part
        elif count:
            result = part if count > 0 else -part
    return result or ZERO


def tidy_indices(term: Term) -> Term:
    """The term with each index, and each end of a sum, in its tidy form."""
    if not term.args:
        return term
    places = (1, 2) if term.op in INDEXED else (1,) if term.op == "entry" else ()
    args = (tidy(a) if place in places else tidy_indices(a) for place, a in enumerate(term.args))
    return rebuilt(term.op, tuple(args), term.value)


def sign(term: Term, known: Mapping[Term, int]) -> int:
    """2 if it is plainly positive, 1 if it is plainly not negative, and otherwise 0."""
    if term in known:
        return known[term]
    if (value := number(term)) is not None:
        return 2 if value > 0 else int(value == 0)
    signs = [sign(each, known) for each in term.args]
    match term.op:
        case "pi" | "exp" | "cosh" | "factorial":
            return 2
        case "add":
            return max(signs) if min(signs) else 0
        case "mul" | "div" | "min":
            return max(min(signs), int(term.op == "mul" and term.args[0] == term.args[1]))
        case "max":
            return max(signs)
        case "pow":
            power = number(term.args[1])
            return max(signs[0], int(power is not None and power % 2 == 0))
        case "abs" | "sqrt" | "norm":
            return max(signs[0], 1)
        case "frobenius" | "operator" | "nuclear" | "chance":
            return 1
        case "where":
            return min(signs[1:])
        case "dot" if term.args[0] == term.args[1] and not term.shape:
            return 1
        case "entry" | "mean":
            return signs[0]
        case "log" if (value := number(term.args[0])) is not None:
            return 2 if value > 1 else 0
        case "sum" | "product" | "maximum" | "minimum" | "stack":
            index, low, _, body = term.args
            inner = sign(body, {**known, index: signs[1]})
            return min(inner, 1) if term.op == "sum" and (low != ONE or signs[2] < 2) else inner
    return 0


def degree(term: Term, names: set[str]) -> Fraction | None:
    """The power of a factor that the term takes on when these variables do, if there is one."""
    if term.free.isdisjoint(names) or term.op == "var":
        return Fraction(term.value in names)
    args = term.args[3:] if term.op in ("sum", "maximum", "minimum") else term.args
    found = [degree(each, names) for each in (args[:1] if term.op in ("norm", "entry") else args)]
    parts = [each for each in found if each is not None]
    if len(parts) < len(found):
        return None
    if term.op in ("mul", "dot", "outer", "div"):
        return parts[0] - parts[1] if term.op == "div" else parts[0] + parts[1]
    if term.op in ("pow", "sqrt"):
        power = number(args[1]) if args[1:] else Fraction(1, 2)
        return None if power is None else parts[0] * power
    return parts[0] if term.op in _LINEAR and len(set(parts)) == 1 else None


_LINEAR = {"add", "sub", "neg", "abs", "min", "max", "norm", "entry", "sum", "maximum", "minimum"}
_LINEAR |= {"trace", "transpose", "frobenius", "operator"}


def is_symmetric(term: Term, symmetric: Callable[[Term], bool]) -> bool:
    """`symmetric` answers for a variable."""
    if term.op in ("var", "entry"):
        return symmetric(term)
    if term.op == "outer":
        return term.args[0] == term.args[1]
    if term.op == "dot":
        chain = _chain(term)
        return all(
            one == transpose(other)
            or other == transpose(one)
            or (one == other and is_symmetric(one, symmetric))
            for one, other in zip(chain, reversed(chain), strict=True)
        )
    return all(is_symmetric(each, symmetric) for each in term.args if each.shape)


def _chain(term: Term) -> list[Term]:
    if term.op == "mul":
        return _chain(term.args[1] if term.args[1].shape else term.args[0])
    return [each for part in term.args for each in _chain(part)] if term.op == "dot" else [term]


def derivative(term: Term, name: str) -> Term:
    if name not in term.free:
        return ZERO
    if term.op == "var":
        return ONE
    if term.op == "sum" and not any(name in each.free for each in term.args[1:3]):
        return over("sum", term.args[0], term.args[1], term.args[2], derivative(term.args[3], name))
    if term.op not in (*_SLOPES, "add", "sub", "mul", "div", "pow"):
        raise Unread(f"the derivative of ${latex(term)}$")
    u, *rest = term.args
    du = derivative(u, name)
    if term.op in _SLOPES:
        return times(_SLOPES[term.op](u), du)
    v, dv = rest[0], derivative(rest[0], name)
    if term.op == "pow":
        by_base = times(v * u ** tidy(v - 1), du)
        return plus(by_base, times(term * apply("log", u), dv))
    if term.op == "mul":
        return plus(times(du, v), times(u, dv))
    if term.op == "div":
        return du / v if dv == ZERO else (times(du, v) - times(u, dv)) / v**2
    return plus(du, dv if term.op == "add" or dv == ZERO else -dv)


def times(left: Term, right: Term) -> Term:
    if ZERO in (left, right) and not (left.shape or right.shape):
        return ZERO
    return left if right == ONE else right if left == ONE else left * right


def plus(left: Term, right: Term) -> Term:
    return left if right == ZERO else right if left == ZERO else left + right


_SLOPES: dict[str, Callable[[Term], Term]] = {
    "neg": lambda _: const(-1),
    "exp": lambda u: apply("exp", u),
    "log": lambda u: 1 / u,
    "sqrt": lambda u: 1 / (2 * apply("sqrt", u)),
    "sin": lambda u: apply("cos", u),
    "cos": lambda u: -apply("sin", u),
    "sinh": lambda u: apply("cosh", u),
    "cosh": lambda u: apply("sinh", u),
    "tanh": lambda u: 1 - apply("tanh", u) ** 2,
    "atan": lambda u: 1 / (1 + u**2),
    "erfc": lambda u: -2 * apply("exp", -(u**2)) / apply("sqrt", PI),
}
