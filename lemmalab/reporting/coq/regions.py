"""What is known in one case of a proof by intervals, and proofs of the signs that follow.

A sign comes from a fact, from the signs of a term's parts, or from Coq's `interval`. Enclosures
in ball arithmetic tell beforehand which of these will do.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce
from typing import NamedTuple

from flint import arb

from lemmalab.kernel.atoms import ANY, NONNEGATIVE, NONPOSITIVE, POSITIVE, Signs
from lemmalab.kernel.boxes import intervals
from lemmalab.kernel.boxes.intervals import INFINITY, LINE, Interval, Undefined
from lemmalab.reporting.coq import identities
from lemmalab.reporting.coq.script import NEVER, Script, Sign, named, number, opposite
from lemmalab.reporting.coq.smooth import Guide, depth, fraction, is_polynomial, joined
from lemmalab.reporting.coq.syntax import ONE, Unexportable, function, make, substituted, text
from lemmalab.statements.terms import Term, const, var, walk

Source = tuple[Signs, Callable[[], Sign]]


class Empty(Exception):
    """No sign is left for this term, so the region has no points."""


class End(NamedTuple):
    """A bound on a term, and its proof."""

    value: Term
    proof: str


def _signs(bounds: Interval, is_numeric: bool = False) -> Signs:
    """Coq's intervals are closed, so `is_numeric` forgets that zero may be left out."""
    has_zero = bounds.low <= 0 <= bounds.high and (is_numeric or not bounds.punctured)
    return frozenset([-1] * bool(bounds.low < 0) + [0] * has_zero + [1] * bool(bounds.high > 0))


def _half(signs: Signs) -> Interval:
    low, high = (side * INFINITY if side in signs else arb(0) for side in (-1, 1))
    return Interval(low, high, 0 not in signs)


class Region:
    """box: the ends of the variables, by side: -1 for the lower, and 1 for the upper.

    floors: each as its argument less a variable, with the name of that equation.
    """

    def __init__(self, script: Script, guide: Guide) -> None:
        self.script, self.guide = script, guide
        self.facts: list[tuple[Term, Sign]] = []
        self.box: dict[tuple[Term, int], End] = {}
        self.floors: dict[Term, tuple[Term, str]] = {}
        self._intervals: dict[Term, Interval] = {}
        self._shown: dict[Term, Sign] = {}
        self._equal: dict[tuple[Term, Term], str] = {}
        self._pending: list[tuple[Term, Term]] = []

    def learn(self, term: Term, sign: Sign) -> None:
        """Add a fact. One that is linear in a single variable narrows the box as well."""
        slopes = self.guide.linear(term)
        if slopes is not None:
            line = joined("add", [make("mul", const(c), x) for x, c in slopes.items()])
            if not is_polynomial(term):
                term, sign = line, sign.moved(self.equal(line, term))
            if len(unknowns := [x for x in slopes if x != ONE]) == 1:
                [x], tactic = unknowns, f"generalize {sign.proof}; clear; linear"
                end = const(-slopes.get(ONE, Fraction(0)) / slopes[x])
                for side in {-1, 1} - (sign.signs if slopes[x] > 0 else opposite(sign.signs)):
                    self.narrow_by(x, side, end, tactic)
        self.facts.append((term, sign))
        self._intervals = {}

    def forget(self, unknown: Term | None) -> None:
        """Drop the facts and what followed from them, and the ends of one variable."""
        self.box = {key: end for key, end in self.box.items() if key[0] != unknown}
        self.facts, self._intervals, self._shown, self._equal = [], {}, {}, {}

    def narrow(self, unknown: Term, side: int, end: End) -> None:
        old = self.box.get((unknown, side))
        if old is None or side * (end.value.value - old.value.value) < 0:
            self.box[unknown, side], self._intervals = end, {}

    def narrow_by(self, unknown: Term, side: int, end: Term, tactic: str) -> None:
        self.narrow(unknown, side, End(end, self.script.have(bound(unknown, side, end), tactic)))

    def equal(self, left: Term, right: Term, plain: Term | None = None) -> str | None:
        """Prove two defined terms equal. None says that they are the same term."""
        if left != right and (left, right) not in self._equal:
            if (left, right) in self._pending:
                raise Unexportable("an identity of its proof would rest on itself")
            self._pending.append((left, right))
            try:
                tactic = identities.proof(self, left, right, plain)
            finally:
                self._pending.pop()
            self._equal[left, right] = self.script.have(f"{text(left)} = {text(right)}", tactic)
        return self._equal.get((left, right))

    # Enclosures.

    def interval(self, term: Term) -> Interval:
        if term not in self._intervals:
            bounds = self._natural(term)
            for signs, _ in self._recalled(term):
                bounds = bounds.within(_half(signs))
            if bounds.low > bounds.high or not _signs(bounds):
                raise Empty(term)
            self._intervals[term] = bounds
        return self._intervals[term]

    def possible(self, term: Term) -> Signs:
        return _signs(self.interval(term))

    def _natural(self, term: Term) -> Interval:
        """Enclose a term from the enclosures of its arguments."""
        op, parts = term.op, [self.interval(each) for each in term.args]
        if op == "var":
            low, high = (self.box.get((term, side)) for side in (-1, 1))
            return Interval(
                intervals.number(low.value.value).low if low else LINE.low,
                intervals.number(high.value.value).high if high else LINE.high,
            )
        if op in ("const", "pi"):
            return intervals.number(term.value) if op == "const" else intervals.around(arb.pi())
        if op in ("add", "sub", "neg", "mul"):
            parts = [*parts[:-1], -parts[-1]] if op in ("sub", "neg") else parts
            return reduce(intervals.mul if op == "mul" else intervals.add, parts)
        if op == "asin":
            raise Unexportable("Coq's intervals have no function asin")
        function(term)
        try:
            if op in ("inv", "raise", "root"):
                exponent = Fraction(-1 if op == "inv" else term.value)
                return intervals.power(parts[0], 1 / exponent if op == "root" else exponent)
            return intervals.apply(op, parts[0], None)
        except Undefined:
            raise Unexportable(f"a term could not be shown to be defined ({op})") from None

    def _recalled(self, term: Term) -> Iterator[Source]:
        """Yield the facts of which the term is a multiple, the very same term first."""
        if term.op == "const":
            return
        for fact, sign in sorted(self.facts, key=lambda each: each[0] != term):
            if fact == term:
                yield sign.signs, partial(self._carried, term, fact, sign)
            elif ratio := self.guide.ratio(term, fact):
                scaled, multiple = number(ratio).times(sign), make("mul", const(ratio), fact)
                yield scaled.signs, partial(self._carried, term, multiple, scaled)
        with suppress(Unexportable):
            if (value := self.guide.number(term)) is not None:
                yield number(value).signs, partial(self._carried, term, const(value), number(value))

    def _carried(self, term: Term, other: Term, sign: Sign) -> Sign:
        return sign.moved(self.equal(term, other))

    # Signs.

    def shown(self, term: Term, wanted: Signs) -> Sign:
        """Show that a defined term has no other signs than `wanted`, or as much of it as can be."""
        known = self._shown.get(term, Sign(ANY, f"(any {text(term, 0)})"))
        if term.op == "const":
            return number(term.value)
        if known.signs <= wanted:
            return known
        sources = [*self._recalled(term), *self._computed(term)]
        enough = [each for each in sources if each[0] <= wanted]
        for signs, prove in enough + sources:
            if not known.signs <= signs and not known.signs <= wanted:
                with suppress(Unexportable):
                    sign = prove()
                    known = sign if sign.signs <= known.signs else sign.both(known)
        if " " in known.proof:
            known = self.script.sign(known.signs, text(term), f"exact {known.proof}")
        self._shown[term] = known
        return known

    def proof(self, term: Term, signs: Signs) -> str:
        """Prove that it has exactly these signs, or raise `Unexportable`."""
        return self.shown(term, signs).of(signs)

    def fully(self, term: Term) -> Sign:
        """Show all that its enclosure says of its sign."""
        return self.shown(term, self.possible(term))

    def _computed(self, term: Term) -> Iterator[Source]:
        def part(place: int) -> Sign:
            return self.fully(term.args[place])

        def guess(place: int) -> Sign:
            return Sign(self.possible(term.args[place]), "")

        rules: dict[str, Callable[[Callable[[int], Sign]], Sign]] = {
            "add": lambda of: of(0).plus(of(1)),
            "sub": lambda of: of(0).plus(of(1).negated()),
            "mul": lambda of: of(0).times(of(1)),
            "neg": lambda of: of(0).negated(),
            "raise": lambda of: of(0).raised(term.value),
            "inv": lambda of: Sign((a := of(0)).signs, f"(inv_sign {a.proof} eq_refl)"),
            "atan": lambda of: Sign((a := of(0)).signs, f"(atan_sign {a.proof})"),
            "exp": lambda _: Sign(POSITIVE, f"(exp_pos {text(term.args[0], 0)} : sign Pos _)"),
            "pi": lambda _: Sign(POSITIVE, "(PI_RGT_0 : sign Pos PI)"),
        }
        bounds = self._natural(term)
        numeric = _signs(bounds, is_numeric=True) if bounds.low <= bounds.high else NEVER
        if term.op == "var" or (is_polynomial(term) and self._is_linear(term)):
            yield numeric, lambda: self._linear(term, numeric)
        if term.op in rules:
            yield rules[term.op](guess).signs, lambda: rules[term.op](part)
        if term.op == "root":
            yield guess(0).signs, lambda: self._root_sign(term, part(0))
        elif term.op == "log":
            excess = make("sub", *term.args, ONE)
            yield self.possible(excess), lambda: self._log_sign(self.fully(excess), part(0))
        elif term.op not in ("var", "inv") and numeric != ANY:
            yield numeric, lambda: self._numeric_sign(term, numeric)

    def _root_sign(self, root: Term, base: Sign) -> Sign:
        facts = identities.rooted(self, root)
        return Sign(base.signs, f"(base_sign {root.value - 1} {facts} {base.proof})")

    def _log_sign(self, excess: Sign, base: Sign) -> Sign:
        return Sign(excess.signs, f"(log_sign {base.of(POSITIVE)} {excess.proof})")

    def _is_linear(self, term: Term) -> bool:
        products = (each for each in walk(term) if each.op in ("mul", "raise"))
        is_plain = all(each.op == "mul" and not all(a.free for a in each.args) for each in products)
        return is_plain and not any(self._is_leaf(e) for e in walk(*term.args) if e.op != "var")

    def _linear(self, term: Term, signs: Signs) -> Sign:
        ends = [end.proof for (x, _), end in self.box.items() if x.value in term.free]
        start = f"generalize {' '.join(ends)}; " * bool(ends)
        return self.script.sign(signs, text(term), f"{start}clear; linear")

    # Bounds by `interval`, which sees each leaf as a variable between two ends.

    def _is_singular(self, term: Term) -> bool:
        """Say whether Coq's intervals would give up on it, as its argument comes near zero."""
        is_delicate = term.op in ("inv", "log") or (term.op == "root" and term.value > 2)
        return is_delicate and 0 in _signs(self.interval(term.args[0]), is_numeric=True)

    def _is_leaf(self, term: Term) -> bool:
        if term.op == "var" or self._is_singular(term):
            return True
        return self.interval(term)[:2] != self._natural(term)[:2]

    def _numeric_sign(self, term: Term, signs: Signs) -> Sign:
        if len(signs) == 1 and 0 in signs:
            above, below = (self._numeric_sign(term, each) for each in (NONNEGATIVE, NONPOSITIVE))
            return above.both(below)
        return Sign(signs, self.numeric(term, lambda value: f"sign {named(signs)} ({value})"))

    def numeric(self, term: Term, claim: Callable[[str], str]) -> str:
        leaves: dict[Term, Term] = {}

        def visit(part: Term) -> None:
            if self._is_leaf(part):
                leaves.setdefault(part, var(f"u{len(leaves)}"))
            else:
                for each in part.args:
                    visit(each)

        for each in term.args:
            visit(each)
        ends = [(leaf, side, self.end(leaf, side)) for leaf in leaves for side in (-1, 1)]
        given = [(bound(leaves[leaf], side, e.value), e.proof) for leaf, side, e in ends if e]
        general = " -> ".join(
            [*(each for each, _ in given), claim(text(substituted(term, leaves)))]
        )
        general = f"forall {' '.join(map(text, leaves.values()))} : R, " * bool(leaves) + general
        lemma = self.script.have(general, f"clear; {unrooted(term)}bounded")
        applied = " ".join([lemma, *(text(leaf, 0) for leaf in leaves), *(p for _, p in given)])
        return f"({applied})"

    def end(self, term: Term, side: int) -> End | None:
        """Prove a rational bound on one side of a term, if it has one."""
        if term.op == "const":
            return End(term, f"(Rle_refl {text(term, 0)})")
        value = self.interval(term).high if side > 0 else self.interval(term).low
        if not value.is_finite():
            return None
        if value.is_zero():
            signs = NONPOSITIVE if side > 0 else NONNEGATIVE
            return End(const(0), self.proof(term, signs))
        if term.op == "var":
            return self.box[term, side]
        end = const(_loosened(fraction(value.fmpq()), side, depth(term)))
        if not self._is_singular(term):
            return End(end, self.numeric(term, lambda shown: bound(var(shown), side, end)))
        [base] = term.args
        top = self.end(base, 1)
        if top is None or not self.possible(base) <= NONNEGATIVE:
            return None
        if term.op == "root":
            tactic = f"apply (root_below {term.value - 1} _ {identities.rooted(self, term)})"
            tactic += f"; generalize {top.proof}; clear; lra"
            return End(end, self.script.have(bound(term, side, end), tactic))
        lemma = "inv_above" if term.op == "inv" else "log_below"
        near = f"({lemma} {self.proof(base, POSITIVE)} {top.proof})"
        far = self.script.have(bound(make(term.op, top.value), side, end), "clear; bounded")
        return End(end, f"(Rle_trans _ _ _ {' '.join([near, far][::side])})")


def unrooted(term: Term) -> str:
    """Return the tactic that writes higher roots with functions that `interval` knows."""
    return "intros; unrooted; " * any(each.op == "root" and each.value > 2 for each in walk(term))


def bound(term: Term, side: int, end: Term) -> str:
    return " <= ".join([text(term), text(end)][::side])


def _loosened(value: Fraction, side: int, height: int) -> Fraction:
    """Leave room for Coq's rounding, and more of it the more parts were loosened before."""
    if value.denominator < 2**32 and abs(value) < 2**64:
        return value
    size = abs(value.numerator).bit_length() - value.denominator.bit_length()
    unit = Fraction(2) ** (size - max(24, 100 - 4 * height))
    return (round(value / unit) + side) * unit
