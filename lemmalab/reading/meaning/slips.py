"""The one small edit that would mend a relation which fails.

An equation that is one edit from an identity fails at almost every point, and so does an inequality
whose opposite is true. No bound on the values can excuse either. An inequality whose best constant
is one edit from the printed one was very likely meant to have that constant.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import compress, count, islice
from operator import itemgetter
from typing import Literal, NamedTuple

import numpy as np

from lemmalab.evaluating.floats import evaluate_all
from lemmalab.evaluating.typeset import latex
from lemmalab.reading.meaning import trials
from lemmalab.reading.meaning.algebra import ONE, ZERO, degree
from lemmalab.reading.meaning.ranks import letter
from lemmalab.reading.meaning.trials import PIECEWISE, Point, fails, meets
from lemmalab.statements.statement import Numbers, Relation, Statement, Symmetric, Variable
from lemmalab.statements.terms import BINDERS, Term, const, rebuilt, var, walk

_FACTORS = tuple(map(Fraction, ("-1", "2", "1/2", "4", "1/4", "3", "1/3")))
_PARAMETERS = {f"\\{each}" for each in ("eta", "alpha", "beta", "gamma", "lambda", "mu", "rho")}
_PARAMETERS |= {"\\tau", "\\kappa", *"LTNnmkt"}
_SCALES = _PARAMETERS | {"\\sigma", *"DGMRh"}
_POSITIVE = {"\\eta", "\\epsilon", "\\varepsilon", "\\sigma", *"LNTdkmn"}
_MOST_SITES, _MOST_EDITS = 120, 80


@dataclass(frozen=True)
class Repair:
    """edit: in words that follow "it would hold if".

    special: the variables of which one plain value, such as 1, makes it true as printed.
    paired: two vectors that would do so by being orthogonal.
    """

    kind: Literal["identity", "reversal", "constant"]
    edit: str
    mended: Statement
    special: frozenset[str] = frozenset()
    paired: frozenset[str] = frozenset()


class _Site(NamedTuple):
    """What stands at a place, what might have been meant, and the words for that change."""

    own: Term
    others: list[Term]
    words: Callable[[Term], str]


def of_equation(
    statement: Statement, *, substituted: bool, inner: bool, scales: bool
) -> Repair | None:
    """`substituted`: a definition was put in, so that the sides may rightly be the same term.

    inner: it stands inside an expectation or the like, where one letter may do for another.
    scales: a side may be a multiple of the other, since nothing suggests that both are zero.
    """
    goal, points = statement.goal, trials.instances(statement)
    if len(points) < 8 or not all(fails(goal, each) for each in points):
        return None
    is_own_fact = not substituted and _skeleton(goal.left) == _skeleton(goal.right)
    # A definition may have been put in with the indices of the place where it stands.
    letters = not (inner or substituted or PIECEWISE - {"sqrt"} & _ops(goal))
    marked, sites = _marked(statement, letters=letters, factors=not inner)
    if len(sites) > 4 and not is_own_fact and len(goal.left.free ^ goal.right.free) < 3:
        for place, other in _mending(marked, sites, points):
            mended = _edited(statement, place, other, letters=letters, factors=not inner)
            return Repair(
                "identity",
                sites[place].words(other),
                mended,
                _special(statement, points),
                _paired(mended.goal, goal),
            )
    if not (scales and statement.variables) or PIECEWISE - {"sqrt"} & _ops(goal):
        return None
    with np.errstate(all="ignore"):
        ratio = np.ravel(np.divide(*evaluate_all(goal.terms, points[0])))[0]
    if not (0.01 < ratio < 0.95 or 1.05 < ratio < 100):  # so it is no rounding
        return None
    factor = const(Fraction(ratio).limit_denominator(100))
    scaled = replace(goal, right=factor * goal.right)
    edit = f"${latex(goal.right)}$ were multiplied by ${latex(factor)}$"
    is_mended = all(meets(scaled, each) for each in points)
    return Repair("identity", edit, replace(statement, goal=scaled)) if is_mended else None


def is_uneven(statement: Statement) -> bool:
    """A step that uses a hypothesis mostly gains or loses a symbol, and a misprint does neither."""
    goal = statement.goal
    if goal.op != "==" or not goal.left.free or goal.left.free != goal.right.free:
        return False
    points = trials.instances(statement)
    return len(points) > 7 and all(fails(goal, each) for each in points)


def _special(statement: Statement, points: list[Point]) -> frozenset[str]:
    """An indicator is its own square, a direction has length one, and steps may be all alike."""
    own = [v for v in statement.variables if isinstance(v.domain, Numbers) and len(v.shape) < 2]

    def holds(name: str, value: Callable[[Point], object]) -> bool:
        return all(meets(statement.goal, at | {name: value(at)}) for at in points[:3])

    def is_special(one: Variable) -> bool:
        name = one.name
        if holds(name, lambda at: at[name] / (np.linalg.norm(at[name]) or 1) if one.shape else 1):
            return True
        alike = (e.name for e in own if not e.shape and e != one and letter(e.name) == letter(name))
        return not one.shape and any(holds(name, itemgetter(each)) for each in alike)

    return frozenset(each.name for each in own if is_special(each))


def _paired(mended: Relation, goal: Relation) -> frozenset[str]:
    changed = set(walk(*mended.terms)) - set(walk(*goal.terms))
    inner = [
        part for each in changed if each.op == "mul" for part in walk(each) if part.op == "dot"
    ]
    pairs = {each.args for each in inner}
    plain = [pair for pair in pairs if all(each.op == "var" for each in pair)]
    return (
        frozenset(each.value for each in plain[0]) if len(pairs) == len(plain) == 1 else frozenset()
    )


def of_constant(statement: Statement) -> Repair | None:
    """An edit of a sign or a number that makes an inequality true, with nothing to spare."""
    if not trials.is_light(statement):
        return None
    goal, points = statement.goal, trials.instances(statement)
    marked, sites = _marked(statement, letters=False, factors=False)
    points = sorted(points, key=lambda each: not fails(goal, each))
    for place, other in islice(_mending(marked, sites, points), 12) if len(points) > 7 else ():
        many, name = trials.instances(statement, trials.MANY), f"#{place}"
        nearly = float(other.value + (sites[place].own.value - other.value) / 7)
        filled = [_filled(sites, each) for each in many]
        if not any(fails(marked, each | {name: nearly}) for each in filled):
            continue
        exact = [trials.slack(marked, each | {name: float(other.value)}) for each in filled]
        # It must be an inequality still, be tight somewhere, and fail as printed at every scale.
        if min(exact) > -1e-9 and max(exact) > 1e-6 and _persists(statement, many):
            mended = _edited(statement, place, other, letters=False, factors=False)
            return Repair("constant", sites[place].words(other), mended)
    return None


def _persists(statement: Statement, points: list[Point]) -> bool:
    """Whether it fails for small and for large values of each number, as "k + 3 <= 2k" does not."""
    failing = [each for each in points if fails(statement.goal, each)]
    numbers = {v.name for v in statement.variables if isinstance(v.domain, Numbers) and not v.shape}
    numbers &= statement.goal.left.free | statement.goal.right.free
    degrees = {degree(side, numbers) for side in statement.goal.terms if side != ZERO}
    is_unbounded = not any(getattr(each.domain, "high", None) for each in statement.variables)
    if len(degrees) == 1 and None not in degrees and is_unbounded and not statement.hypotheses:
        return True
    for name in numbers:
        low, high = np.quantile([abs(each[name]) for each in points], (0.3, 0.75))
        own = [abs(each[name]) for each in failing]
        if not own or min(own) > low or max(own) < high:
            return False
    return True


def of_direction(statement: Statement, *, may_drop: bool, in_chain: bool) -> Repair | None:
    """None where the truth of the opposite inequality would show too little.

    may_drop: a term that one side lacks may be known to vanish.
    """
    goal = statement.goal
    if goal.op != "<<" and any(each.shape for each in goal.terms):
        return None
    terms, ops = list(walk(*goal.terms)), _ops(goal)
    left, right = map(_summands, goal.terms)
    if not in_chain if ZERO in goal.terms else may_drop and (left < right or right < left):
        return None
    if any(map(_may_mean_otherwise, terms)):
        return None
    turned = Relation(goal.right, "<<" if goal.op == "<<" else "<=", goal.left)
    mended = Statement(tuple(map(_conventional, statement.variables)), statement.hypotheses, turned)
    points = trials.instances(mended)
    if len(points) < 8 or not all(meets(turned, each) for each in points):
        return None
    # The sides of "max(a, b) <= a" agree on half of its domain.
    general = trials.instances(replace(mended, goal=replace(goal, op="==")))
    if ops & PIECEWISE and not all(fails(goal, each) for each in general):
        return None
    sizes = {name for each in statement.variables for size in each.shape for name in size.free}
    grows = ops & {"log", "exp"} or any(
        arg.op == "var" and arg.value in sizes
        for each in terms
        if each.op in ("add", "sub", "mul", "div", "pow", "sqrt")
        for arg in each.args
    )
    if ops & (PIECEWISE - {"abs", "sqrt"}) or (grows and not _touch(statement)):
        return None  # it may come true beyond the reach of the search, as "for large n"
    return Repair("reversal", "it were turned round", mended)


def _touch(statement: Statement) -> bool:
    """Whether the sides agree where all counts are one, and all other numbers are one or zero."""
    for value in (1.0, 0.0)[: 1 + all(not each.shape for each in statement.variables)]:
        point: Point = {}
        for each in statement.variables:
            shape = [1 if size.free else int(size.value) for size in each.shape]
            is_count = getattr(each.domain, "whole", False) and not shape
            point[each.name] = 1 if is_count else np.full(shape, value)
        if meets(replace(statement.goal, op="=="), point):
            return True
    return False


def _may_mean_otherwise(term: Term) -> bool:
    """|A + B| of sets and the p-norm for p < 1 are at least the sum of their parts."""
    if term.op == "norm":
        return any(each.free for each in term.args[1:])
    return term.op == "abs" and any(len(n) == 1 and n.isupper() for n in term.free)


def _summands(term: Term) -> set[Term]:
    if term.op in ("add", "sub"):
        return set().union(*map(_summands, term.args))
    return {term}


def _conventional(variable: Variable) -> Variable:
    domain = variable.domain
    is_usual = variable.name in _POSITIVE and not variable.shape
    if is_usual and isinstance(domain, Numbers) and not (domain.low or domain.high):
        return replace(variable, domain=replace(domain, low=ZERO, open_low=True))
    return variable


def _ops(goal: Relation) -> set[str]:
    return {each.op for each in walk(*goal.terms)}


def _skeleton(term: Term) -> Term:
    """The term without signs, numbers and names. "|a + b| = |a - b|" may be a fact of its own."""
    if term.op == "neg" or (term.op == "mul" and not term.args[0].free):
        return _skeleton(term.args[-1])
    if term.op in ("pow", "div") and not term.args[1].free:
        return _skeleton(term.args[0])
    return Term("add" if term.op == "sub" else term.op, tuple(map(_skeleton, term.args)))


def _mending(
    marked: Relation, sites: list[_Site], points: list[Point]
) -> Iterator[tuple[int, Term]]:
    """The edits with which it holds at all these points. The likeliest at each place come first."""
    filled = [_filled(sites, each) for each in points]
    edits = sorted((rank, k) for k, site in enumerate(sites) for rank in range(len(site.others)))
    # All are tried together at two points, which leaves few.
    for at in filled[:2]:
        batch = {f"#{k}": np.array([at[f"#{k}"]] * len(edits), float) for k in range(len(sites))}
        for row, (rank, k) in enumerate(edits):
            batch[f"#{k}"][row] = _value(sites[k].others[rank], at)
        edits = (
            list(compress(edits, trials.meets_each(marked, at | batch, len(edits))))
            if edits
            else []
        )
    for rank, k in edits[:_MOST_EDITS]:
        other = sites[k].others[rank]
        if all(meets(marked, at | {f"#{k}": _value(other, at)}) for at in filled):
            yield k, other


def _filled(sites: list[_Site], point: Point) -> Point:
    return point | {f"#{place}": _value(each.own, point) for place, each in enumerate(sites)}


def _value(term: Term, point: Point) -> object:
    if term.op == "div":
        return 1 / np.float64(point[term.args[1].value] or np.nan)
    return point[term.value] if term.op == "var" else float(term.value)


def _marked(statement: Statement, **options: bool) -> tuple[Relation, list[_Site]]:
    """The goal with a variable of its own at each place where a slip may be."""
    sites: list[_Site] = []

    def mark(site: _Site) -> Term | None:
        if len(sites) == _MOST_SITES:
            return None
        sites.append(site)
        return var(f"#{len(sites) - 1}", *site.own.shape)

    return _Editor(statement, mark, **options).goal(), sites


def _edited(statement: Statement, place: int, other: Term, **options: bool) -> Statement:
    places = count()
    editor = _Editor(statement, lambda _: other if next(places) == place else None, **options)
    return replace(statement, goal=editor.goal())


@dataclass
class _Editor:
    """Puts at each place of the goal what `fill` gives for it, if anything.

    letters: one variable may stand for another. factors: a factor or a square may be missing.
    """

    statement: Statement
    fill: Callable[[_Site], Term | None]
    letters: bool
    factors: bool

    def goal(self) -> Relation:
        """The right side is the newer in most chains, so it comes first."""
        goal = self.statement.goal
        self.shared = [
            each
            for each in self.statement.variables
            if each.name in goal.left.free & goal.right.free
            and isinstance(each.domain, Numbers | Symmetric)
        ]
        right, left = (self._term(side, side, is_summand=True) for side in goal.terms[::-1])
        return Relation(left, goal.op, right)

    def _term(self, term: Term, parent: Term, *, is_summand: bool = False) -> Term:
        outer = getattr(self, "summand", term)
        self.summand = (parent if term.op == "const" else term) if is_summand else outer
        changed, is_equation = self._inner(term), self.statement.goal.op == "=="
        self.summand = outer
        is_scale = term.op == "var" and not term.shape and letter(term.value) in _SCALES
        is_base = parent.op == "pow" and parent.args[0] == term
        if (term.op in ("norm", "abs") or (is_scale and self.factors)) and not is_base:
            power = self.fill(_Site(ONE, [const(2)], lambda _: f"${latex(term)}$ were squared"))
            changed = changed**power if power else changed
        is_chain = term.op in ("add", "sub") and not (
            parent.op in ("add", "sub") and parent.args[1] == term
        )
        if not is_summand or is_chain or term.op == "const":
            return changed

        def words(factor: Term) -> str:
            if factor == const(-1):
                return f"the sign of ${latex(term)}$ were changed"
            return f"${latex(term)}$ were multiplied by ${latex(factor)}$"

        # An inequality may well lose a factor of two under some condition, but hardly in one term.
        is_part = is_equation or term != parent
        others = [const(each) for each in _FACTORS[: 3 if is_part else 1]]
        # Other letters may stand for a sign or an indicator, whose square needs no writing.
        for each in self.shared if self.factors and term.op != "var" else ():
            if not each.shape and letter(each.name) in _PARAMETERS:
                others += [each.term, 1 / each.term]
        factor = self.fill(_Site(ONE, others, words))
        return factor * changed if factor else changed

    def _inner(self, term: Term) -> Term:
        summand = self.summand

        def words(other: Term) -> str:
            return f"the ${latex(term)}$ in ${latex(summand)}$ were ${latex(other)}$"

        if term.op == "const" and term.value:
            near = [term.value + step for step in (-1, 1, -2, 2)]
            near += [term.value * each for each in _FACTORS]
            return (
                self.fill(_Site(term, [const(e) for e in dict.fromkeys(near) if e], words)) or term
            )
        if term.op == "var":
            alike = [e.term for e in self.shared if e.shape == term.shape and e.term != term]
            is_free = self.letters and any(e.name == term.value for e in self.statement.variables)
            return (self.fill(_Site(term, alike, words)) if alike and is_free else None) or term
        args = list(term.args)
        places = range(len(args)) if term.op not in ("entry", "norm", "call", "gradient") else [0]
        for place in [3] if term.op in BINDERS else places if term.op != "identity" else ():
            is_summand = term.op in ("add", "sub", "sqrt", "exp", "log")
            args[place] = self._term(args[place], term, is_summand=is_summand)
        return rebuilt(term.op, tuple(args), term.value, term.shape) if args else term
