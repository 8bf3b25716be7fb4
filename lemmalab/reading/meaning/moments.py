"""Expectations under an unknown law, written in the means and the spreads of what is random.

A random term is its mean plus a centred part. Centred parts are vectors of some space, whose inner
products are their covariances. What is left over is an unknown.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import reduce

from lemmalab.reading.facts import Doubt, Kind
from lemmalab.reading.formulas.nodes import Node, Unread, latex, symbol
from lemmalab.reading.meaning import operations, randomness, ranks, symbols, unknowns
from lemmalab.reading.meaning.algebra import ONE, ZERO, linear, number, plus, sign, split, times
from lemmalab.reading.meaning.context import HOLE, Context, Member
from lemmalab.reading.meaning.unknowns import FREE, NEVER_NEGATIVE
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import IllTyped, Term, apply, const, norm, rebuilt, walk

_WEAKER = ("pairwise", "conditionally", "linearly", "increments", "entries", "wise")
_TWO = const(2)
_MEAN, _CENTRED, _VARIANCE, _GAP = "\\mathbb{E}", "\\mathrm{dev}", "\\mathrm{Var}", "\\mathrm{gap}"

_LAWS: dict[str, tuple[tuple[str, ...], Callable[..., tuple[Term, Term]]]] = {
    "rademacher": ((), lambda: (ZERO, ONE)),
    "bernoulli": (("parameter",), lambda p: (p, p * (1 - p))),
    "binomial": (("trials", "parameter"), lambda n, p: (n * p, n * p * (1 - p))),
    "poisson": (("parameter",), lambda rate: (rate, rate)),
    "chi_square": (("parameter",), lambda k: (k, 2 * k)),
    "uniform": (("low", "high"), lambda a, b: ((a + b) / 2, (b - a) ** 2 / 12)),
}
"""The parameters of each law, and its mean and variance."""


@dataclass(frozen=True)
class Average:
    """An expectation. label: its subscript and condition, with a hole for each of `indices`.

    given: the symbols that it holds fixed. drawn: those that its subscript names.
    is_foreign: it is under another law, or given an event, and so is a number like any other.
    """

    cx: Context
    label: str = ""
    indices: tuple[Term, ...] = ()
    given: frozenset[Node] = frozenset()
    drawn: frozenset[str] = frozenset()
    is_foreign: bool = False

    def mean(self, term: Term) -> Term:
        if self.is_fixed(term):
            return term
        op, args = term.op, term.args
        if term in self.cx.members:
            return self._of_member(term)
        fixed = [self.is_fixed(each) for each in args]
        is_scaled = op in ("mul", "dot", "outer", "entry") and any(fixed[op == "entry" :])
        if (
            op in ("add", "sub", "neg", "trace", "transpose")
            or is_scaled
            or (op == "div" and fixed[1])
        ):
            return rebuilt(op, tuple(map(self.mean, args)))
        is_linear = op in ("sum", "stack") or (op == "product" and self._is_independent(term))
        if is_linear and all(fixed[1:3]):
            with _within(self.cx, term):
                return _with_body(term, op, self.mean(args[3]))
        if op == "pow" and number(args[1]) == 2 and not term.shape:
            base = args[0].args[0] if _is_length(args[0]) else args[0]
            inner = self.cx.spellings.get(("average", base))
            if inner and inner[0] == _CENTRED and not self.label:
                return self._unexplained(*inner[1:])
            centre = self.mean(base)
            return (norm(centre, _TWO) if base.shape else centre) ** 2 + self.covariance(base, base)
        factor, rest = split(term, self.is_fixed)
        if factor != ONE:
            return factor * self.mean(rest)
        if op in ("mul", "dot") and (not term.shape or self._are_apart(*args)):
            product = rebuilt(op, tuple(map(self.mean, args)))
            return product if term.shape else plus(product, self.covariance(*args))
        if op == "exp" and not term.shape and (found := self._of_exponential(args[0])):
            return found
        return self._bounded(term)

    def covariance(self, one: Term, other: Term) -> Term:
        """Of vectors, the sum of those of their entries."""
        left, right = (list(self._pieces(each, ONE)) for each in (one, other))
        if not (left and right):
            return ZERO
        cores = [core for _, core in left + right]
        if not any(self._is_independent(core) for core in cores):
            first, second = self._centred(one), self._centred(other)
            return norm(first, _TWO) ** 2 if first == second else first @ second
        pairs = ((times(a, b), self._of_pair(u, v)) for a, u in left for b, v in right)
        return reduce(plus, (times(*pair) for pair in pairs))

    def _of_pair(self, one: Term, other: Term) -> Term:
        if self._are_apart(one, other):
            return ZERO
        if one == other and one.op == "sum" and self._is_independent(one):
            with _within(self.cx, one):
                return _with_body(one, "sum", self.covariance(one.args[3], one.args[3]))
        if one == other and one.op != "sum":
            return self._declared(one, "variance") or self._atom(_VARIANCE, one, (), NEVER_NEGATIVE)
        return self._centred(one) @ self._centred(other)

    def _pieces(self, term: Term, factor: Term) -> Iterator[tuple[Term, Term]]:
        """Its random summands, each with its fixed factor."""
        if self.is_fixed(term):
            return
        if term.op in ("add", "sub") and term.args[0].shape == term.args[1].shape:
            yield from self._pieces(term.args[0], factor)
            yield from self._pieces(term.args[1], -factor if term.op == "sub" else factor)
        elif (parts := split(term, self.is_fixed))[0] != ONE:
            yield from self._pieces(parts[1], times(factor, parts[0]))
        else:
            yield factor, term

    def _centred(self, term: Term) -> Term:
        def of(core: Term) -> Term:
            if core.op == "sum":
                with _within(self.cx, core):
                    return _with_body(core, "sum", self._centred(core.args[3]))
            atom = self._atom(_CENTRED, core, (symbols.size(self.cx, symbol("n_{\\mathrm{dev}}")),))
            if variance := self._declared(core, "variance"):
                self.cx.need(ZERO, "<", norm(atom, _TWO))
                return operations.elementary(self.cx, "sqrt", variance) * atom / norm(atom, _TWO)
            return atom

        return reduce(Term.__add__, (times(a, of(core)) for a, core in self._pieces(term, ONE)))

    def _of_exponential(self, exponent: Term) -> Term | None:
        """Fixed and independent terms of an exponent become factors."""
        if exponent.op in ("add", "sub"):
            first, second = exponent.args
            if self._are_apart(first, second):
                parts = first, -second if exponent.op == "sub" else second
                return reduce(Term.__mul__, (self.mean(apply("exp", each)) for each in parts))
        factor, rest = split(exponent, self.is_fixed)
        if rest.op in ("add", "sub") and factor != ONE:
            return self._of_exponential(apply(rest.op, *(factor * each for each in rest.args)))
        head = self.cx.members[rest].head if rest in self.cx.members else None
        centre, variance = (self._declared(rest, each) for each in ("mean", "variance"))
        if head and centre and variance and "normal" in self.cx.traits(head):
            return apply("exp", factor * centre + factor**2 * variance / 2)
        if head and centre and "bernoulli" in self.cx.traits(head):
            return 1 - centre + centre * apply("exp", factor)
        if head and centre and "rademacher" in self.cx.traits(head):
            return apply("cosh", factor)
        if rest.op == "sum" and self._is_independent(rest):
            return self.mean(_with_body(rest, "product", apply("exp", times(factor, rest.args[3]))))
        return None

    def _bounded(self, term: Term) -> Term:
        ends = NEVER_NEGATIVE if sign(term, {}) else FREE
        is_event = term.op == "where" and set(term.args[1:]) == {ZERO, ONE}
        if is_event and term.args[1] == ZERO:
            return 1 - self._bounded(apply("where", term.args[0], ONE, ZERO))
        atom = self._atom(_MEAN, term, term.shape, (0, 1) if is_event else ends)
        if _is_length(term) and self.cx.choices.supported:
            self.cx.need(atom**2, "<=", self.mean(term**2))
        return atom

    def _of_member(self, term: Term) -> Term:
        cx, member = self.cx, self.cx.members[term]
        if inner := cx.spellings.get(("average", term)):
            kind, average, core = inner
            if not self.label and kind == _MEAN:
                return self.mean(core)
            if not self.label and kind == _VARIANCE:
                return self._unexplained(average, core)
        if term.op == "call" and member.head and (found := self._of_call(term, member.head)):
            return found
        if found := self._declared(term, "mean"):
            if found.shape == term.shape:
                return found
            if found == ZERO:
                return ZERO * self._atom(_MEAN, term, term.shape)
        origin = cx.origins.get(next(iter(term.free - cx.whole), ""))
        return self._atom(_MEAN, term, term.shape, origin.ends if origin else FREE)

    def _unexplained(self, given: "Average", term: Term) -> Term:
        """The mean of a conditional variance."""
        return self.covariance(term, term) - self.covariance(*[given.mean(term)] * 2)

    def _of_call(self, term: Term, head: Node) -> Term | None:
        """Jensen's inequality, and its converse for a smooth function."""
        cx, point = self.cx, term.args[0]
        if head.kids or not cx.choices.supported:
            return None
        said = {label: node for kind in reversed(cx.kinds(head)) for label, node in kind.parameters}
        is_convex = "convex" in cx.traits(head) or "modulus" in said
        if "smoothness" in said:
            share = self._atom("\\mathrm{share}", term, (), (0 if is_convex else -1, 1))
            gap = share * cx.term(said["smoothness"], {}) * self.covariance(point, point) / 2
        else:
            gap = self._atom(_GAP, term, (), NEVER_NEGATIVE if is_convex else FREE)
        centre = rebuilt("call", (self.mean(point),), term.value)
        cx.members[centre] = Member(cx.members[term].template, centre.args, head)
        return centre + gap

    def _declared(self, term: Term, label: str) -> Term | None:
        """The mean or the variance that the paper gives to a symbol."""
        member = self.cx.members.get(term)
        if not member or not member.head or "(" in member.template or self.given or self.is_foreign:
            return None
        head, traits = member.head, self.cx.traits(member.head)
        if "normal" in traits:
            self.cx.use("*normal")
        for kind in self.cx.kinds(head):
            own = dict(zip((each.text for each in kind.head.kids), member.arguments, strict=False))
            said = dict(kind.parameters)
            if label in said and not (term.shape and label == "variance"):
                return self.cx.term(said[label], own)
            for law in kind.traits & _LAWS.keys() if not term.shape else ():
                labels, moments = _LAWS[law]
                if said.keys() >= set(labels):
                    return moments(*(self.cx.term(said[e], own) for e in labels))[
                        label == "variance"
                    ]
        if label == "mean":
            return ZERO if "centred" in traits else None
        return ONE if "standardised" in traits and not term.shape else None

    def _atom(
        self, kind: str, term: Term, shape: tuple[Term, ...], ends: unknowns.Ends = FREE
    ) -> Term:
        self.cx.doubt("the distribution is not known")
        template = f"{kind}{self.label}\\left[{HOLE}\\right]"
        atom = unknowns.value(self.cx, template, [*self.indices, term], shape, ends)
        self.cx.spellings["average", atom] = kind, self, term
        return atom

    def is_fixed(self, term: Term) -> bool:
        return next(self._sources(term), None) is None

    def _sources(self, term: Term) -> Iterator[Term]:
        """The random symbols and unknowns on which it depends."""
        cx = self.cx
        if inner := cx.spellings.get(("average", term)):
            if inner[1].label not in ("", self.label) and not (
                inner[1].is_foreign and not self.label
            ):
                yield term
        elif member := cx.members.get(term):
            head = None if member.head in self.given else member.head
            if head and (head.text in self.drawn or not randomness.is_known(cx, member)):
                yield term
            for each in member.arguments:
                yield from self._sources(each)
        elif term.op == "var":
            if term.value in self.drawn or randomness.is_drawn(cx, term.value):
                yield term
        else:
            for each in term.args:
                yield from self._sources(each)

    def _draws(self, term: Term) -> list[Member] | None:
        """Its random symbols, if the paper says of each that it is independent."""
        found = [self.cx.members.get(each) for each in self._sources(term)]
        heads = [each for each in found if each and each.head and _is_said(self.cx, each.head)]
        return heads if len(heads) == len(found) else None

    def _is_independent(self, term: Term) -> bool:
        """Whether it is made of independent draws. In a sum, each term must have its own."""
        draws = self._draws(term)
        if not draws or term.op not in ("sum", "product"):
            return bool(draws)
        index = term.args[0]
        return all(index in each.arguments for each in draws)

    def _are_apart(self, one: Term, other: Term) -> bool:
        """Whether they are independent of each other."""
        left, right = self._draws(one), self._draws(other)
        if left == [] or right == []:
            return True
        return bool(left and right) and all(_differ(a, b) for a in left or () for b in right or ())


def _with_body(like: Term, op: str, body: Term) -> Term:
    """Over the range of another sum."""
    return rebuilt(op, (*like.args[:3], body))


def _is_length(term: Term) -> bool:
    return not term.shape and (term.op == "abs" or (term.op, term.args[1:]) == ("norm", (_TWO,)))


def _differ(one: Member, other: Member) -> bool:
    if not (one.arguments or other.arguments):
        return one.template != other.template
    gaps = (
        linear(a - b)
        for a, b in zip(one.arguments, other.arguments, strict=False)
        if not (a.shape or b.shape)
    )
    return any(gap and not gap[0] and gap[1] for gap in gaps)


def _is_said(cx: Context, head: Node) -> bool:
    """Whether it is called independent. If the words leave room for doubt, that is a premise."""
    phrases = [
        each.phrase for each in cx.scope.of(Doubt, head.text) if "independent" in each.phrase
    ]
    words = {word for each in phrases for word in each.strip('"').split()}
    if words.intersection(_WEAKER):
        return False
    if "independent" not in cx.traits(head):
        if not phrases or words & {"not", "of"}:
            return False
    elif not any("mid" in each.text for side in cx.sides for each in randomness.operators(side)):
        kinds = (kind for name in cx.scope.facts for kind in cx.scope.of(Kind, name))
        is_few = len({each.head for each in kinds if "independent" in each.traits}) < 4
        # Of an array, the word may be meant for its entries.
        if head.kids or (is_few and not ranks.declared(cx.scope, ranks.key(head))):
            return True
    cx.granted.setdefault(f"${latex(head)}$ is independent of the other draws", [])
    return True


@contextmanager
def _within(cx: Context, term: Term) -> Iterator[None]:
    cx.ranges.append((term.args[0], term.args[1], term.args[2]))
    try:
        yield
    finally:
        cx.ranges.pop()


def atoms(cx: Context, terms: tuple[Term, ...]) -> Iterator[str]:
    """The variables of the unknown means and spreads in these terms."""
    for each in walk(*terms):
        if ("average", each) in cx.spellings:
            yield from (name for name in each.free if "\\left[" in name)


def averaged(cx: Context, relation: Relation, *, is_line: bool) -> Relation | None:
    """A hypothesis on random terms, as one on their expectations. None if those are not wanted."""
    average: Average | None = cx.spellings.get("average")
    found = relation
    if average and relation.op in ("<=", "<", "=="):
        left, right = relation.terms
        is_bound = relation.op != "==" and average.is_fixed(right) and not average.is_fixed(left)
        if is_bound and _is_length(left):
            cx.need(ZERO, "<=", right)
            left, right = left**2, right**2
        with suppress(IllTyped, Unread):
            found = Relation(average.mean(left), relation.op, average.mean(right))
    own, wanted = set(atoms(cx, found.terms)), cx.spellings["moments"]
    if own and own.isdisjoint(wanted) and not (is_line and wanted):
        return None if any(atoms(cx, relation.terms)) else relation
    wanted |= own if is_line else set()
    return found
