"""What one attempt to read a relation may assume, and what it notices on the way."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lemmalab.reading.facts import NOTATION, Definition, Force, Kind, Level, Notation, Scope
from lemmalab.reading.formulas.nodes import Node, Unread, indexed, names
from lemmalab.reading.formulas.patterns import matched, put
from lemmalab.reading.meaning.algebra import ONE, latex, linear, tidy, tidy_indices
from lemmalab.reading.meaning.ranks import Key, key
from lemmalab.reading.meaning.spans import Span, Use, span_of, use_of
from lemmalab.statements.statement import Hypothesis, Relation
from lemmalab.statements.terms import (
    IllTyped,
    Shape,
    Term,
    const,
    entry,
    over,
    substitute,
    var,
)

Bound = Mapping[str, Term]
"""The values of the indices and arguments that are bound where a node stands."""

UNSIZED = "n_{\\,"
"""How the name starts of a size that the paper does not give."""

REASON, CENTRED = "*reason", "*centred"
"""What an obstacle may be about: a justification, or a mean of zero, by which terms may vanish."""
HOLE = "\0"

_NO_TRAITS = frozenset[str]()
_MOST_WORK = 2500


class TooLong(Exception):
    """With its definitions put in, a relation has more nodes than are read."""


class Misread(Exception):
    """The paper gives some notation a meaning of its own, which is not understood."""


class SameSize(Exception):
    """Two sizes must be equal, of which the first is not given. The reading starts again."""


def same_size(one: Term, other: Term) -> None:
    for first, second in ((one, other), (other, one)):
        if first != second and str(first.value).startswith(UNSIZED):
            raise SameSize(
                first.value, Node("symbol" if second.op == "var" else "number", str(second.value))
            )


@dataclass(frozen=True)
class Obstacle:
    """Why a counterexample would be unfair. A firm one is lifted by no evidence of a slip.

    narrows: at worst a condition on the values was missed, and the relation itself was read right.
    about: the one symbol whose values it concerns, if it is about no more.
    """

    reason: str
    hint: str = ""
    firm: bool = False
    narrows: bool = False
    force: Force = Force.BOUNDS
    about: str = ""


def worst(obstacles: Iterable[Obstacle]) -> Obstacle | None:
    return max(obstacles, key=lambda each: (each.firm, each.force), default=None)


@dataclass(frozen=True)
class Choices:
    """One way to read a relation.

    supported: soft facts count. size: of arrays whose size is not given.
    others: the ambiguities that are read in their second way.
    expectations: "exact" over known laws, "inside" to compare what they average, "finite" over
        every law on finitely many outcomes, or "unknown" through means and spreads.
    merged: if each array of no given size has its own, those that have turned out to be another.
    closed: series and integrals are worked out, which is done for all of them or for none.
    """

    ranks: Mapping[Key, int]
    size: Node
    supported: bool = False
    others: frozenset[str] = frozenset()
    expectations: str = "exact"
    merged: Mapping[str, Node] | None = None
    closed: bool = True


@dataclass(frozen=True)
class Array:
    """A family of indexed symbols as one variable: its first index and size on each axis.

    An index over which no sum runs has no first and no size. Each of its values has its own array.
    """

    name: str
    firsts: tuple[int | None, ...]
    sizes: Shape


@dataclass(frozen=True)
class Member:
    """The LaTeX of a symbol or of an unknown, with a `HOLE` for each index or argument."""

    template: str
    arguments: tuple[Term, ...]
    head: Node | None = None


@dataclass(frozen=True)
class Origin:
    """What a variable stands for: a symbol, or else an unknown term between these bounds."""

    term: Term
    head: Node | None = None
    ends: tuple[Any, Any] = (None, None)


@dataclass
class Context:
    """read: gives the term of a node. arrays: the families that a first attempt saw in sums.

    lowest: the least offset with which the relation itself indexes each family.
    alone: the symbols that it uses with no brackets after them.
    points: at which each function is taken. needs: the side conditions.
    sums: the range of each outer sum. averaged: the expectations in the goal.
    ranges, open, averaging: the sums, definitions and expectations that are being read.
    places: the indices of each open definition. projected: for each image, its map and its point.
    trusted: the soft descriptions that are used. core: the symbols of the relation itself.
    perhaps: the words for those soft facts that confirm nothing.
    circular: the definitions, with their indices, that are not put in because they go round.
    sides: of the relation. members: what each symbol or unknown is a function of.
    granted: words that are taken on trust, with any hypotheses that they give.
    tacit: the side conditions that a reader might not expect, with their words.
    refines: with soft facts, its unknowns would be read more closely.
    limiting: it is read through finite stages, whose limit keeps no strict inequality.
    spellings: what its readers have settled so far, so that they settle it alike again.
    """

    scope: Scope
    choices: Choices
    read: Callable[["Context", Node, Bound], Term]
    arrays: Mapping[tuple[str, int], Array] = field(default_factory=dict)
    lowest: Mapping[str, int] = field(default_factory=dict)
    alone: frozenset[str] = frozenset()
    is_step: bool = False
    sides: tuple[Node, ...] = ()

    members: dict[Term, Member] = field(default_factory=dict)
    granted: dict[str, list[Relation]] = field(default_factory=dict)
    origins: dict[str, Origin] = field(default_factory=dict)
    uses: list[Use] = field(default_factory=list)
    families: list[Use] = field(default_factory=list)
    needs: list[Hypothesis] = field(default_factory=list)
    obstacles: list[Obstacle] = field(default_factory=list)
    unfolded: list[Definition] = field(default_factory=list)
    points: list[tuple[str, Term]] = field(default_factory=list)
    sums: dict[str, Span] = field(default_factory=dict)
    averaged: set[Term] = field(default_factory=set)
    ambiguities: dict[str, bool] = field(default_factory=dict)
    whole: set[str] = field(default_factory=set)
    symmetric: set[str] = field(default_factory=set)
    spellings: dict[object, Any] = field(default_factory=dict)
    ranges: list[tuple[Term, Term, Term]] = field(default_factory=list)
    open: list[Definition] = field(default_factory=list)
    places: list[tuple[Term, ...]] = field(default_factory=list)
    circular: set[tuple[Definition, tuple[Term, ...]]] = field(default_factory=set)
    projected: dict[Term, tuple[Node, Term]] = field(default_factory=dict)
    trusted: list[str] = field(default_factory=list)
    perhaps: set[str] = field(default_factory=set)
    core: set[str] = field(default_factory=set)
    work: int = 0
    tacit: dict[Relation, str] = field(default_factory=dict)
    passed_over: bool = False
    refines: bool = False
    limiting: bool = False
    averaging: int = 0

    def term(self, node: Node, bound: Bound) -> Term:
        self.work += 1
        if self.work > _MOST_WORK:
            raise TooLong
        for each in self._notations.get(node.kind, ()):
            values = matched(each.pattern, node, each.free, {})
            if values is not None and not any(
                k.isupper() and not names(v) for k, v in values.items()
            ):
                if not each.body:
                    raise Misread(f"the notation that is defined at {each.where}")
                return self.term(put(each.body, values), bound)
        return self.read(self, node, bound)

    @cached_property
    def _notations(self) -> dict[str, list[Notation]]:
        own = self.scope.of(Notation, NOTATION)
        return {e.pattern.kind: [n for n in own if n.pattern.kind == e.pattern.kind] for e in own}

    @property
    def averages(self) -> bool:
        """Whether an expectation or a chance has been read, if only as an unknown."""
        words = ("{E}", "{P", "Var", "dev")
        return bool(self.averaged) or any(word in name for name in self.origins for word in words)

    def second(self, ambiguity: str, *, even: bool = False) -> bool:
        """Whether to read this in its second way. `even`: neither way is the usual one."""
        self.ambiguities[ambiguity] = even
        return ambiguity in self.choices.others

    def doubt(self, reason: str, hint: str = "", *, firm: bool = False) -> None:
        self.obstacles.append(Obstacle(reason, hint, firm))

    def miss(self, reason: str, hint: str = "", force: Force = Force.NAMES) -> None:
        """Doubt only that every condition on the values is known."""
        self.obstacles.append(Obstacle(reason, hint, narrows=True, force=force))

    def kinds(self, head: Node) -> list[Kind]:
        """What is said of this symbol, or of its whole family."""
        if head not in self._kinds:
            self._kinds[head] = self._said(head)
        return self._kinds[head]

    @cached_property
    def _kinds(self) -> dict[Node, list[Kind]]:
        return {}

    @cached_property
    def _results(self) -> dict[object, tuple[Term, int, list[list[Any]]]]:
        return {}

    def once(self, node: Node, bound: Bound, setting: object) -> Term:
        """The term of a node, which is not worked out again where all around it is the same."""
        around = setting, frozenset(self.places), tuple(self.ranges), self.averaging
        lists = [*self._noticed(), self.points]
        known = self._results.get(mark := (node, tuple(bound.items()), around))
        if known:
            self.work += known[1]
            for each, more in zip(lists, known[2], strict=True):
                each += more
            return known[0]
        work, lengths = self.work, [len(each) for each in lists]
        term = self.term(node, bound)
        tails = (each[length:] for each, length in zip(lists, lengths, strict=True))
        added = [list({id(each): each for each in tail}.values()) for tail in tails]
        self._results[mark] = term, self.work - work, added
        return term

    def _noticed(self) -> list[list[Any]]:
        return [self.uses, self.families, self.needs, self.obstacles, self.unfolded]

    def _said(self, head: Node) -> list[Kind]:
        found = [
            each
            for each in self.scope.of(Kind, head.text)
            if key(each.head) == key(head)
            and (each.head == head or not all(kid.kind == "number" for kid in each.head.kids))
        ]
        firm = {(each.traits, each.parameters) for each in found if not each.soft}
        soft = [each for each in found if each.soft and (each.traits, each.parameters) not in firm]
        self.passed_over |= bool(soft)
        if self.choices.supported:
            for each in soft:
                self.trusted.append(text := f"what is said of ${head.text}$ at {each.where}")
                self.perhaps.update([text] * each.is_perhaps)
                if each.parameters and each.level == Level.PROOF:
                    self.miss(f"the constant of ${head.text}$ is a guess", force=Force.BOUNDS)
        return [each for each in found if self.choices.supported or not each.soft]

    def traits(self, head: Node) -> frozenset[str]:
        if not self.scope.of(Kind, head.text):
            return _NO_TRAITS
        return _NO_TRAITS.union(*[each.traits for each in self.kinds(head)])

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Forget what was noticed, if the reading fails."""
        lists = self._noticed()
        lengths, granted = [len(each) for each in lists], len(self.granted)
        try:
            yield
        except Exception as error:
            while len(self.granted) > granted:
                self.granted.popitem()
            if isinstance(error, Unread | IllTyped):
                for each, length in zip(lists, lengths, strict=True):
                    del each[length:]
            raise

    @contextmanager
    def running(self, name: str, low: Term, high: Term, bound: Bound) -> Iterator[Term]:
        """Open a sum. Its index gets a name that nothing around it has."""
        if not self.ranges:
            self.sums.setdefault(name, (low, high))
        taken = {each[0].value for each in self.ranges}.union(*(t.free for t in bound.values()))
        while name in taken | low.free | high.free:
            name += "'"
        self.ranges.append((var(name), low, high))
        try:
            yield var(name)
        finally:
            self.ranges.pop()

    def runs(self, term: Term) -> bool:
        return bool(self.ranges) and any(index.value in term.free for index, _, _ in self.ranges)

    def span(self, index: Term) -> Span:
        """The least and the greatest value that an index takes in the sums that are open."""
        if not self.runs(index):
            return index, index
        return span_of(index, tuple(self.ranges))

    def use(self, name: str, indices: tuple[Term, ...] = ()) -> Use:
        self.uses.append(use := use_of(name, indices, tuple(self.ranges) if indices else ()))
        return use

    def member(
        self, family: str, indices: tuple[Term, ...], shape: Shape, origin: Origin, name: str = ""
    ) -> Term:
        """One of a family: an entry of its array if a sum runs over it, or else a variable."""
        self.families.append(self.use(family, indices))
        if array := self.arrays.get((family, len(indices))):
            axes = list(zip(indices, array.firsts, strict=True))
            others = ",".join(latex(index) for index, first in axes if first is None)
            term = self.variable(indexed(array.name, others), (*array.sizes, *shape), origin)
            for index, first in axes:
                term = term if first is None else self.entry(term, tidy(index + const(1 - first)))
            return term
        return self.variable(name or indexed(family, ",".join(map(latex, indices))), shape, origin)

    def variable(self, name: str, shape: Shape, origin: Origin) -> Term:
        term = var(name, *shape)
        if name not in self.origins:
            self.origins[name] = Origin(term, origin.head, origin.ends)
        elif self.origins[name].term != term:
            raise IllTyped(f"${name}$ is used with two shapes")
        return term

    def entry(self, array: Term, index: Term) -> Term:
        """The index must lie within the array, which is a hypothesis unless it is plain."""
        if not array.shape:
            raise IllTyped("a number has no entries")
        low, high = self.span(index)
        self.whole |= low.free | high.free
        for small, large in ((ONE, low), (high, array.shape[0])):
            form = linear(large - small)
            if not form or min(form[0].values(), default=0) < 0 or sum(form[0].values()) < -form[1]:
                self.needs.append(Relation(small, "<=", large))
        return entry(array, index)

    def need(self, low: Term, op: str, high: Term, *, tacit: bool = False) -> None:
        """A side condition, for every value of the indices that run."""
        self.needs.append(relation := self.everywhere(Relation(low, op, high)))  # type: ignore[arg-type]
        if tacit:
            self.tacit[relation] = f"${latex(Relation(low, op, high))}$"  # type: ignore[arg-type]

    def everywhere(self, relation: Relation) -> Relation:
        left, op, right = relation.left, relation.op, relation.right
        for index, low, high in reversed(self.ranges):
            if index.value not in left.free | right.free:
                continue
            if op == "<<":
                raise Unread("the Loewner order for every index")
            count, shifted = tidy(high - low + 1), {index.value: tidy(index + low - 1)}
            left, right = (
                over("stack", index, ONE, count, tidy_indices(substitute(side, shifted)))
                if index.value in side.free or side.shape
                else side
                for side in (left, right)
            )
        return Relation(left, op, right)
