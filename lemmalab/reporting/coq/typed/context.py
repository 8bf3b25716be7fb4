"""The lemmas of one file, the variables that they may speak of, and the order of indices.

A variable x comes with hypotheses of fixed names: Dx for the range of a natural number, and Dx_0,
Dx_1, ... for anything else. So a lemma can take just those that its proof mentions, and be applied
wherever the same variables are declared.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple, Self, TypeVar

from lemmalab.kernel.typed.forms import Form, combined, number
from lemmalab.reporting.coq import syntax
from lemmalab.reporting.coq.statement import RELATIONS
from lemmalab.reporting.coq.syntax import ZERO, Unexportable, make
from lemmalab.reporting.coq.typed import forms, trees
from lemmalab.statements.terms import Term, const, var, walk

MAX_LEMMAS = 30_000
_LONG = 70
"""A part with more characters than this gets a name."""
_UNNAMED = (*syntax.POLYNOMIAL, *RELATIONS, "div", "nat", "stack", "each", "all", "implies")
_T = TypeVar("_T")


def type_of(axes: int) -> str:
    return "nat -> " * max(axes - 2, 0) + ("R", "vector", "matrix")[min(axes, 2)]


class Declared(NamedTuple):
    """low, high: the ends of a natural number. claims: what is assumed of anything else."""

    name: str
    type: str = "nat"
    low: Term | None = None
    high: Term | None = None
    claims: tuple[Term, ...] = ()

    def argument(self, values: Mapping[str, Term]) -> Term:
        """Return its value, as a lemma is applied to it."""
        return trees.nat(values[self.name]) if self.type == "nat" else values[self.name]

    @property
    def chain(self) -> list[Term]:
        """A natural number between its ends."""
        return [each for each in (self.low, trees.nat(var(self.name)), self.high) if each]

    @property
    def free(self) -> frozenset[str]:
        parts = filter(None, (self.low, self.high, *self.claims))
        return frozenset[str]().union(*(each.free for each in parts))

    def hypotheses(self, text: Callable[[Term], str]) -> dict[str, str]:
        found = {f"D{self.name}_{k}": text(each) for k, each in enumerate(self.claims)}
        if self.low:
            found[f"D{self.name}"] = (
                f"({' <= '.join(text(each.args[0]) for each in self.chain)})%nat"
            )
        return found


class Sheet:
    """What stands in a file before its theorems. Only what they use is written."""

    def __init__(self) -> None:
        self.declared: dict[str, Declared] = {}
        self.known: dict[Hashable, Any] = {}
        self._names: dict[tuple[str, str], str] = {}
        self._texts: dict[Term, tuple[str, int]] = {}
        self._count = count()

    def fresh(self, stem: str) -> str:
        return f"{stem}{next(self._count)}"

    def named(self, command: str, rest: str) -> str:
        """Add a lemma or a definition, unless it is there, and return its name."""
        if len(self._names) > MAX_LEMMAS:
            raise Unexportable(f"its proof in Coq takes more than {MAX_LEMMAS:,} lemmas")
        return self._names.setdefault((command, rest), f"L{len(self._names)}")

    def proved(self, statement: str, tactic: str) -> str:
        return self.named("Lemma", f"{statement}.\nProof. {tactic}. Qed.")

    def text(self, tree: Term, level: int = 0) -> str:
        if tree not in self._texts:
            text, own = trees.written(tree, self.text)
            if len(text) > _LONG and tree.op not in _UNNAMED:
                names = sorted(tree.free)
                typed = "".join(f" ({name} : {self._type(name)})" for name in names)
                text, own = " ".join([self.named("Definition", f"{typed} := {text}."), *names]), 10
            self._texts[tree] = text, own
        text, own = self._texts[tree]
        return text if own <= level else f"({text})"

    def _type(self, name: str) -> str:
        """A bound variable is an index, unless it is y2_0 or the like: an array with 2 axes."""
        if name in self.declared:
            return self.declared[name].type
        return type_of(int(name[1:].partition("_")[0])) if name[0] == "y" else "nat"

    def written(self, theorems: str) -> str:
        used, kept = set(re.findall(r"\bL\d+\b", theorems)), []
        for (command, rest), name in reversed(self._names.items()):
            if name in used:
                used.update(re.findall(r"\bL\d+\b", rest))
                kept.append(f"{command} {name}{rest}\n")
        return "".join(reversed(kept))


@dataclass(frozen=True)
class Context:
    """local: the variables of the binders around, beside those that the sheet declares.

    lengths: Euclidean norms that a scalar step has written as roots.
    """

    sheet: Sheet
    local: Mapping[str, Declared] = field(default_factory=dict)
    lengths: tuple[Term, ...] = ()

    def __getitem__(self, name: str) -> Declared:
        return self.local.get(name) or self.sheet.declared[name]

    def __contains__(self, name: str) -> bool:
        return name in self.local or name in self.sheet.declared

    def text(self, *parts: Term) -> str:
        return " ".join(map(self.sheet.text, parts))

    def declaring(self, declared: Declared) -> Self:
        return replace(self, local={**self.local, declared.name: declared})

    def entered(self, low: Term | None, high: Term | None) -> tuple[Self, str, Term]:
        """Declare a new index. Return the context, its name, and it as a place in an array."""
        name = trees.fresh("j", self.local)
        return self.declaring(Declared(name, "nat", low, high)), name, trees.nat(var(name))

    def closure(self, names: Iterable[str]) -> list[Declared]:
        waiting, found = list(names), dict[str, Declared]()
        while waiting:
            if (name := waiting.pop()) not in found:
                found[name] = self[name]
                waiting += found[name].free
        return [found[name] for name in sorted(found)]

    def remembered(self, kind: str, tree: Term, work: Callable[[Self], _T]) -> _T:
        """Do the work once, and with no variable in sight that the tree does not need."""
        needed = tuple(e for e in self.closure(tree.free) if e.name in self.local)
        lengths = self.lengths if self.lengths and _has_root(tree) else ()
        if (key := (kind, tree, needed, lengths)) not in self.sheet.known:
            local = {each.name: each for each in needed}
            self.sheet.known[key] = work(replace(self, local=local, lengths=lengths))
        found: _T = self.sheet.known[key]
        return found

    def lemma(self, claim: Term | str, tactic: str) -> str:
        """Add a lemma, and return its application to the variables and hypotheses here."""
        claim = claim if isinstance(claim, str) else self.sheet.text(claim, 200)
        used = set(re.findall(r"\b(?:D?[ujy]\d+(?:_\d+)*)\b", f"{claim} {tactic}"))
        names = {name for name in used if name in self}
        owners = {word[1:].partition("_")[0] for word in used if word[0] == "D"}
        given = {
            name: text
            for each in self.closure(names | {name for name in owners if name in self})
            for name, text in each.hypotheses(lambda tree: self.sheet.text(tree, 200)).items()
            if name in used
        }
        names |= {name for text in given.values() for name in re.findall(r"\b[ujy][\d_]+\b", text)}
        binders = {name: self[name].type for name in sorted(names) if name in self} | given
        typed = "".join(f" ({name} : {type})" for name, type in binders.items())
        name = self.sheet.proved(f"{typed} : {claim}", tactic)
        return f"({' '.join([name, *binders])})" if binders else name

    # Natural numbers. Their subtraction stops at 0, so it is followed only where it does not stop.

    def polynomial(self, index: Term) -> Form | None:
        subtractions = [each for each in walk(index) if each.op == "sub"]
        return _form(index) if all(self._is_evident(_form(e)) for e in subtractions) else None

    def _is_evident(self, form: Form, depth: int = 4) -> bool:
        if all(value >= 0 for value in form.values()):
            return True
        for monomial, value in form.items() if depth else ():
            if [power for _, power in monomial] == [1]:
                [(atom, _)] = monomial
                end = self[atom.value].low if value > 0 else self[atom.value].high
                if end and (known := self.polynomial(end)) is not None:
                    moved = combined((1, form), (value, known), (-value, forms.unknown(atom)))
                    if self._is_evident(moved, depth - 1):
                        return True
        return False

    def ordered(self, low: Term, high: Term) -> str | None:
        """Prove low <= high, if the ranges of the indices make that plain."""
        if low == high:
            return f"(le_n {self.text(low)})"
        if self.polynomial(make("sub", *high.args, *low.args)) is None:
            return None
        return self.counted(low, "<=", high)

    def within(self, place: Term, low: Term, high: Term) -> str | None:
        index = place.args[0]
        if index.op == "var" and (self[index.value].low, self[index.value].high) == (low, high):
            return f"D{index.value}"
        above, below = self.ordered(low, place), self.ordered(place, high)
        return f"(conj {above} {below})" if above and below else None

    def counted(self, left: Term, op: str, right: Term) -> str:
        """Prove a relation between natural numbers that follows from their ranges."""
        claim = make(op, *left.args, *right.args)

        def work(here: Context) -> str:
            ranges = [f"D{each.name}" for each in here.closure(claim.free) if each.low]
            tactic = "nia" if any(each.op == "mul" for each in walk(claim)) else "lia"
            lead = f"revert {' '.join(ranges)}; " * bool(ranges)
            return here.lemma(f"({here.sheet.text(claim, 200)})%nat", lead + tactic)

        return self.remembered("counted", claim, work)

    def tidy(self, place: Term) -> Term:
        """Return an equal index, which is the same for all equal ones."""
        form = self.polynomial(place)
        return place if form is None else index_of(form)

    def gap(self, low: Term, high: Term) -> int | None:
        """Return high - low, if that is a number."""
        first, last = self.polynomial(low), self.polynomial(high)
        if first is None or last is None:
            return None
        value = number(combined((1, last), (-1, first)))
        return None if value is None else int(value)


@lru_cache(maxsize=2**14)
def _has_root(tree: Term) -> bool:
    return tree.op == "root" or any(map(_has_root, tree.args))


def _form(index: Term) -> Form:
    index = index.args[0] if index.op == "nat" else index
    return forms.expanded(index, lambda each: forms.unknown(each) if each.op == "var" else None)


def index_of(form: Form) -> Term:
    """Write a polynomial in natural numbers, with at most one subtraction, which comes last."""

    def side(sign: int) -> Term:
        return forms.added(
            forms.multiplied(
                [const(sign * c)] * (sign * c != 1)
                + [atom for atom, power in forms.factors(m) for _ in range(power)]
            )
            for m, c in reversed(forms.ordered(form))
            if sign * c > 0
        )

    return trees.nat(side(1) if side(-1) == ZERO else make("sub", side(1), side(-1)))
