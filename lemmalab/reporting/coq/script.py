"""A proof as a list of tactics, and proof terms about signs."""

import copy
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import NamedTuple, TypeVar

from lemmalab.kernel.atoms import ANY, POSITIVE, Signs
from lemmalab.reporting.coq.syntax import Unexportable, function, text
from lemmalab.statements.terms import Term

MAX_CHARACTERS = 5_000_000
NEVER: Signs = frozenset()
_NAMES = ("Never", "Neg", "Zero", "NonPos", "Pos", "NonZero", "NonNeg", "Any")
_T = TypeVar("_T")


def named(signs: Signs) -> str:
    return _NAMES[sum(2 ** (each + 1) for each in signs)]


def opposite(signs: Signs) -> Signs:
    return frozenset(-each for each in signs)


class Sign(NamedTuple):
    """A proof of `sign signs x`, for some x. The arithmetic is that of the library."""

    signs: Signs
    proof: str

    def times(self, other: "Sign") -> "Sign":
        signs = frozenset(a * b for a in self.signs for b in other.signs)
        return Sign(signs, f"(times {self.proof} {other.proof})")

    def plus(self, other: "Sign") -> "Sign":
        sums = [ANY if a * b < 0 else {a or b} for a in self.signs for b in other.signs]
        return Sign(NEVER.union(*sums), f"(plus {self.proof} {other.proof})")

    def raised(self, power: int) -> "Sign":
        signs = frozenset(each**power for each in self.signs) if power else POSITIVE
        return Sign(signs, f"(raised {power} {self.proof})")

    def negated(self) -> "Sign":
        return Sign(opposite(self.signs), f"(negated {self.proof})")

    def both(self, other: "Sign") -> "Sign":
        return Sign(self.signs & other.signs, f"(both {self.proof} {other.proof})")

    def moved(self, equation: str | None) -> "Sign":
        """Carry it to the left side of an equation whose right side it is about."""
        return Sign(self.signs, f"(moved {equation} {self.proof})") if equation else self

    def of(self, wanted: Signs) -> str:
        """Return a proof of exactly these signs."""
        if not self.signs <= wanted:
            raise Unexportable("a sign that the proof needs could not be shown")
        if self.signs == wanted:
            return self.proof
        return f"(weaken {named(wanted)} {self.proof} eq_refl)"


def number(value: Fraction | int) -> Sign:
    top = Sign(frozenset({(value > 0) - (value < 0)}), f"(number ({value.numerator}))")
    ratio = f"(ratio {value.denominator} {top.proof})"
    return top if value.denominator == 1 else top._replace(proof=ratio)


def balanced(join: Callable[[_T, _T], _T], parts: Sequence[_T]) -> _T:
    """Join in a shallow tree, since Coq repeats each part's type at every level above it."""
    half = len(parts) // 2
    return join(balanced(join, parts[:half]), balanced(join, parts[half:])) if half else parts[0]


def forked(known: _T) -> _T:
    """Copy what is known, for a case that may add to its tables. The script stays shared."""
    case = copy.copy(known)
    vars(case).update({k: v.copy() for k, v in vars(known).items() if type(v) in (dict, list)})
    return case


def congruent(term: Term, equations: Sequence[str | None]) -> str | None:
    """Prove that the term is unchanged by equations for its arguments. None changes nothing."""
    if not any(equations):
        return None
    proofs = [e or f"(eq_refl {text(arg, 0)})" for e, arg in zip(equations, term.args, strict=True)]
    return f"(f_equal{len(proofs) if len(proofs) > 1 else ''} {function(term)} {' '.join(proofs)})"


def chained(first: str | None, second: str | None) -> str | None:
    return f"(eq_trans {first} {second})" if first and second else first or second


class Script:
    """Tactics. A line that only introduces hypotheses is left out unless one of them is used."""

    def __init__(self) -> None:
        self._lines: list[tuple[tuple[str, ...], int, str]] = []
        self._count, self._depth, self._size = 0, 1, 0

    def fresh(self) -> str:
        self._count += 1
        return f"H{self._count}"

    def do(self, tactic: str, *introduced: str) -> None:
        self._size += len(tactic)
        if self._size > MAX_CHARACTERS:
            raise Unexportable(f"its proof in Coq takes more than {MAX_CHARACTERS:,} characters")
        self._lines.append((introduced, self._depth, tactic))

    def have(self, claim: str, tactic: str) -> str:
        name = self.fresh()
        self.do(f"assert ({name} : {claim}) by ({tactic}).", name)
        return name

    def sign(self, signs: Signs, value: str, tactic: str) -> Sign:
        return Sign(signs, self.have(f"sign {named(signs)} ({value})", tactic))

    def cases(self, signs: Signs, value: str) -> tuple[Sign, Sign]:
        """Make two goals: the value lacks these signs, or has them."""
        name = self.fresh()
        self.do(f"destruct (cases {named(signs)} ({value})) as [{name}|{name}].")
        return Sign(ANY - signs, name), Sign(signs, name)

    @contextmanager
    def block(self) -> Iterator[None]:
        self.do("{")
        self._depth += 1
        yield
        self._depth -= 1
        self.do("}")

    @contextmanager
    def optional(self, name: str) -> Iterator[None]:
        """Leave out the lines of a lemma, unless it is used."""
        first = len(self._lines)
        yield
        self._lines[first:] = [(n or (name,), *rest) for n, *rest in self._lines[first:]]  # type: ignore[misc]

    def written(self) -> str:
        used, kept = set[str](), []
        for introduced, depth, tactic in reversed(self._lines):
            if not introduced or used.intersection(introduced):
                used.update(re.findall(r"\b[HDxw]\d+\b|\bDw\d+\b|\bDx\d+\b", tactic))
                kept.append("  " * min(depth, 12) + tactic + "\n")
        return re.sub(r"\n +\}", " }", re.sub(r"\{\n +", "{ ", "".join(reversed(kept))))
