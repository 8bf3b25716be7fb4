"""What a paper has said about its symbols, and the scope that holds it in the paper's order."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from lemmalab.reading.formulas.nodes import Node, names

EVERYTHING, NORM, LOGARITHM, NOTATION = "*", "\\|", "\\log", "*notation"
"""Names under which doubts are filed that concern no one symbol, as are those of `BY_RANK`."""

EVENT = "*event"
"""The set in which all outcomes lie, once a proof works on an event."""

BY_ZERO = "*by zero"
"""The paper gives a value to what is undefined at zero, such as 0/0 or 0 log 0."""

FROM_ZERO = "*naturals"
"""Described if the paper's natural numbers include zero."""

FUNCTIONS = "*functions"
BY_RANK = ("*numbers", "*vectors", "*matrices")


class Level(IntEnum):
    TEXT = 0
    STATEMENT = 1
    PROOF = 2


class Force(IntEnum):
    """The most that unread words can do to a symbol.

    NAMES: they only name it, use it, or ask for what any few values have, such as continuity.
    BOUNDS: they keep it within some range, or describe it in passing.
    BINDS: they are a stated hypothesis, which may say anything.
    """

    NAMES = 0
    BOUNDS = 1
    BINDS = 2


class Reach(NamedTuple):
    """Their force on a link that has one of their symbols, several, or an expectation."""

    alone: Force
    jointly: Force
    averaged: Force


NOTHING, RANGE, ANYTHING = (Reach(each, each, each) for each in Force)


@dataclass(frozen=True, kw_only=True)
class Said:
    """standing: it holds throughout, even for a symbol that is declared again.

    soft: it may or may not be in force. It is used only where a link fails without it.
    granted: though soft, it may be leant on, as an earlier line or a cited result may.
    old: it was said in an earlier section. sectional: it stands for its own section only.
    where: its place, as "file:line".
    """

    level: Level = Level.TEXT
    standing: bool = False
    soft: bool = False
    granted: bool = False
    old: bool = False
    sectional: bool = False
    where: str = ""

    @property
    def is_perhaps(self) -> bool:
        """Whether nothing is confirmed by it. What a proof supposes goes on holding in it."""
        return self.soft and not self.granted and self.level < Level.PROOF


@dataclass(frozen=True)
class Kind(Said):
    """What sort of thing a symbol is.

    shape: its sizes, each None if it is not given; or None if even their number is not.
    traits: words such as "whole", "semidefinite" or "convex".
    parameters: such as its "smoothness", its "mean", or the "last" of its indices.
    """

    head: Node
    shape: tuple[Node | None, ...] | None = None
    traits: frozenset[str] = frozenset()
    parameters: tuple[tuple[str, Node], ...] = ()

    @property
    def names(self) -> frozenset[str]:
        return names(self.head)


@dataclass(frozen=True)
class Condition(Said):
    """generic: it holds for every value of its indices. universal: and of these symbols.

    only: the bounds on those indices and symbols within which it holds.
    provided: for a conclusion, the conditions on its symbols under which it was drawn.
    """

    left: Node
    sign: str
    right: Node
    generic: bool = True
    universal: frozenset[str] = frozenset()
    only: tuple["Condition", ...] = ()
    provided: tuple["Condition", ...] | None = field(default=None, compare=False)

    @property
    def names(self) -> frozenset[str]:
        return (names(self.left) | names(self.right)) - self.universal


@dataclass(frozen=True)
class Definition(Said):
    """arguments: None unless it defines a function. unsure: why it may be the wrong one.

    only: the bounds on its indices and arguments within which it holds.
    """

    head: Node
    arguments: tuple[str, ...] | None
    body: Node
    unsure: str = ""
    only: tuple[Condition, ...] = ()

    @property
    def names(self) -> frozenset[str]:
        return names(self.head)


@dataclass(frozen=True)
class Notation(Said):
    """The paper's own meaning of a norm or the like, in the letters `free`. It may be unread."""

    pattern: Node
    free: frozenset[str]
    body: Node | None

    @property
    def names(self) -> frozenset[str]:
        return frozenset({NOTATION})


@dataclass(frozen=True)
class Minimiser(Said):
    point: Node
    function: str

    @property
    def names(self) -> frozenset[str]:
        return names(self.point)


@dataclass(frozen=True)
class Doubt(Said):
    """Words that were not understood, and that might constrain these symbols.

    firm: what follows may be no claim at all, as after "suppose not".
    misleads: they change what its notation means, so that it is not even confirmed.
    inherited: it comes from the statement of an earlier result.
    remark: if the text does not introduce them but only relates some symbols, all of those.
    others: further symbols, to which it may tie these.
    iterates: those that it has only with an index, so that it says nothing of a plain x.
    within: a set in which they are said to lie, so that what is said of it counts too.
    """

    names: frozenset[str]
    phrase: str
    firm: bool = False
    misleads: bool = False
    inherited: bool = False
    remark: frozenset[str] = frozenset()
    reach: Reach = ANYTHING
    within: str = ""
    others: frozenset[str] = frozenset()
    iterates: frozenset[str] = frozenset()

    def at_most(self, limit: Reach) -> "Doubt":
        return replace(self, reach=Reach(*map(min, self.reach, limit)))


Fact = Kind | Condition | Definition | Notation | Minimiser | Doubt
F = TypeVar("F", Kind, Condition, Definition, Notation, Minimiser, Doubt)


@dataclass(frozen=True)
class Scope:
    """facts: by the name of each symbol that they concern, oldest first.

    declared: the symbols that the claim itself introduces. vouched: those that a hint explains.
    local: those that only one sentence has, as the letters of a formula that it quotes.
    later: what the rest of the paper says, for a symbol of which nothing has been said yet.
    """

    facts: Mapping[str, tuple[Fact, ...]] = field(default_factory=dict)
    declared: frozenset[str] = frozenset()
    vouched: frozenset[str] = frozenset()
    later: Mapping[str, tuple[Fact, ...]] = field(default_factory=dict)
    local: frozenset[str] = frozenset()

    def about(self, name: str) -> tuple[Fact, ...]:
        return self.facts[name] if name in self.facts else self.later.get(name, ())

    def of(self, kind: type[F], name: str) -> list[F]:
        """The facts of one kind about a symbol, newest first."""
        if (found := self.memory.get((kind, name))) is None:
            found = [each for each in reversed(self.about(name)) if isinstance(each, kind)]
            self.memory[kind, name] = found
        return found

    @cached_property
    def memory(self) -> dict[object, Any]:
        """What has been worked out from its facts alone."""
        return {}

    def adding(self, facts: Iterable[Fact]) -> "Scope":
        filed = dict(self.facts)
        for fact in facts:
            for name in fact.names:
                others = [e for e in filed.get(name, ()) if e.where != fact.where or e != fact]
                filed[name] = (*others, fact)
        return replace(self, facts=filed)

    def keeping(self, is_kept: Callable[[Fact], bool]) -> "Scope":
        filed = {name: tuple(filter(is_kept, own)) for name, own in self.facts.items()}
        return replace(self, facts=filed)

    def changing(self, names: Iterable[str], change: Callable[[Fact], Fact | None]) -> "Scope":
        """Change or drop the facts about some symbols, wherever else they are filed too."""
        filed = dict(self.facts)
        for name in names:
            for fact in filed.setdefault(name, ()):
                if (new := change(fact)) is fact:
                    continue
                # A doubt about several symbols still holds for the others.
                for other in {name} if isinstance(fact, Doubt) else fact.names & filed.keys():
                    swapped = (new if each is fact else each for each in filed[other])
                    filed[other] = tuple(each for each in swapped if each)
        return replace(self, facts=filed)
