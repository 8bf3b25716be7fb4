"""A statement in Coq, whose division, roots and logarithm are defined everywhere.

Ours are not. So a goal comes with the conditions under which it is defined, as things to prove,
and a hypothesis may be used only under its own.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import count
from typing import NamedTuple, Protocol

from lemmalab.kernel import statement as scalar
from lemmalab.kernel.atoms import ANY, MAX_ROOT, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, Signs
from lemmalab.reporting.coq.script import Script, Sign, named
from lemmalab.reporting.coq.smooth import joined
from lemmalab.reporting.coq.syntax import ONE, ZERO, identifiers, make, raised, substituted, text
from lemmalab.statements.terms import Term, const, var, walk

RELATIONS = {
    "<=": ("<=", "le", NONNEGATIVE),
    "<": ("<", "lt", POSITIVE),
    "==": ("=", "eq", frozenset({0})),
    "!=": ("<>", "ne", NONZERO),
}
AND = "/\\"
_SHARED = 60
"""A subterm that is used twice gets a name if it has more characters than this."""
Writer = Callable[[Term], str]


class Signer(Protocol):
    def signed(self, term: Term, wanted: Signs) -> Sign:
        """Show what is known of a defined term's sign. Any subset of `wanted` is enough."""


class Condition(NamedTuple):
    """The term has one of the signs, or is a power, wherever each guard is positive or is not."""

    term: Term
    signs: Signs | None
    guards: tuple[tuple[Term, bool], ...] = ()

    def written(self, write: Writer) -> str:
        value = write(self.term)
        forms = {NONZERO: f"{value} <> 0", POSITIVE: f"0 < {value}", NONNEGATIVE: f"0 <= {value}"}
        claim = forms[self.signs] if self.signs else f"has_{value}"
        guards = [f"0 < {write(c)}" if above else f"{write(c)} <= 0" for c, above in self.guards]
        return f"({' -> '.join([*guards, claim])})" if guards else claim

    def proof(self, signer: Signer) -> str:
        if self.guards:
            (test, above), *others = self.guards
            supposed = POSITIVE if above else NONPOSITIVE
            known = signer.signed(test, ANY - supposed)
            if not known.signs & supposed:
                guard = f"(G : sign {named(supposed)} {text(test, 0)})"
                return f"(fun G => never (both {guard} {known.proof}) eq_refl)"
            return f"(fun _ => {self._replace(guards=tuple(others)).proof(signer)})"
        if self.signs:
            return signer.signed(self.term, self.signs).of(self.signs)
        base, exponent = self.term.args
        known = signer.signed(base, POSITIVE)
        if known.signs <= POSITIVE:
            return f"(or_introl {known.proof})"
        known, other = (signer.signed(each, NONNEGATIVE) for each in (base, exponent))
        return f"(power_defined {known.of(NONNEGATIVE)} {other.of(NONNEGATIVE)})"


def conditions(*terms: Term) -> list[Condition]:
    """List what makes the terms defined, inner parts first."""
    found: dict[Condition, None] = {}

    @cache
    def visit(term: Term, guards: tuple[tuple[Term, bool], ...]) -> None:
        for place, part in enumerate(term.args):
            is_chosen = term.op == "where" and place > 0
            visit(part, (*guards, (term.args[0], place == 1)) if is_chosen else guards)
        for part, signs in _own_conditions(term):
            if part.op != "const" or (part.value > 0) - (part.value < 0) not in (signs or ()):
                found[Condition(part, signs, guards)] = None

    for term in terms:
        visit(term, ())
    return list(found)


def _own_conditions(term: Term) -> Iterator[tuple[Term, Signs | None]]:
    match term.op, term.args:
        case "div", (_, b):
            yield b, NONZERO
        case "root" | "log", (a,):
            yield a, POSITIVE if term.op == "log" else NONNEGATIVE
        case "tan", (a,):
            yield make("cos", a), NONZERO
        case "asin" | "acos", (a,):
            yield from ((make(op, ONE, a), NONNEGATIVE) for op in ("add", "sub"))
        case "power", _:
            yield term, None


class Relation(NamedTuple):
    left: Term
    op: str
    right: Term

    @property
    def slack(self) -> Term:
        return make("sub", self.right, self.left)

    @property
    def signs(self) -> Signs:
        return RELATIONS[self.op][2]

    def written(self, joiner: str, write: Writer = text, is_denied: bool = False) -> str:
        parts = [each.written(write) for each in conditions(self.left, self.right)]
        claim = f"{write(self.left)} {RELATIONS[self.op][0]} {write(self.right)}"
        parts.append(f"~ {claim}" if is_denied else claim)
        return f"({f' {joiner} '.join(parts)})" if len(parts) > 1 else parts[0]

    def definedness(self, signer: Signer) -> list[str]:
        return [each.proof(signer) for each in conditions(self.left, self.right)]

    def used(self, hypothesis: str, signer: Signer) -> Sign:
        """Return the sign of the slack, from the hypothesis that states this relation."""
        applied = " ".join([hypothesis, *self.definedness(signer)])
        return Sign(self.signs, f"(of_{RELATIONS[self.op][1]} ({applied}))")

    def shown(self, slack: str, signer: Signer) -> str:
        """Prove this relation as a goal, from the sign of its slack."""
        return conjunction([*self.definedness(signer), f"(to_{RELATIONS[self.op][1]} {slack})"])


def conjunction(proofs: Sequence[str]) -> str:
    return reduce(lambda rest, proof: f"(conj {proof} {rest})", reversed(proofs))


Matrix = tuple[tuple[Term, ...], ...]


@dataclass(frozen=True)
class Theorem:
    """A scalar statement, in terms whose variables are x0, x1 and so on."""

    variables: tuple[scalar.Variable, ...]
    assumptions: tuple[Relation, ...]
    goals: tuple[Relation, ...]
    semidefinite: tuple[Matrix, ...]

    @classmethod
    def of(cls, statement: scalar.Statement) -> "Theorem":
        terms = read_nodes(statement.nodes)
        assumptions, goals = (
            tuple(Relation(terms[left], op, terms[right]) for left, op, right in relations)
            for relations in (statement.assumptions, statement.goals)
        )
        matrices = tuple(
            tuple(tuple(terms[entry] for entry in row) for row in rows)
            for rows in statement.semidefinite
        )
        return cls(statement.variables, assumptions, goals, matrices)

    @property
    def ranges(self) -> list[Relation]:
        """The finite ends of the variables' ranges."""
        return [bound for ends in self.ends for bound in ends]

    @property
    def ends(self) -> list[list[Relation]]:
        return [
            ([] if low is None else [Relation(const(low), "<=", var(f"x{place}"))])
            + ([] if high is None else [Relation(var(f"x{place}"), "<=", const(high))])
            for place, (_, low, high, _) in enumerate(self.variables)
        ]

    @property
    def wholes(self) -> list[int]:
        return [place for place, each in enumerate(self.variables) if each.integer]

    def introduce(self, script: Script) -> None:
        """Name the hypotheses: B for ranges, W for whole numbers, A for assumptions, S matrices."""
        names = [f"x{k}" for k in range(len(self.variables))]
        script.do(f"intros {' '.join(names)}; cbv zeta." if names else "cbv zeta.")
        places = count()
        ends = [[f"B{next(places)}" for _ in each] for each in self.ends if each]
        names = [f"[{' '.join(each)}]" if each[1:] else each[0] for each in ends]
        names += [f"W{k}" for k in self.wholes]
        names += [f"S{k}" for k in range(len(self.semidefinite))]
        names += [f"A{k}" for k in range(len(self.assumptions))]
        if names:
            script.do(f"intros {' '.join(names)}.")

    def written(self, is_denied: bool = False) -> str:
        """Return the proposition, or with `is_denied` that it has a counterexample."""
        shared, order = self._shared(), max(map(len, self.semidefinite), default=0)
        groups = [
            [each.name for each in self.variables],
            [f"t{k + 1}" for k in range(len(shared))],
            [f"v{k + 1}" for k in range(order)],
        ]
        found = iter(identifiers(name for group in groups for name in group))
        scalars, parts, direction = ([next(found) for _ in group] for group in groups)
        unknowns = [var(f"x{place}") for place in range(len(scalars))]
        shown = dict(zip(unknowns + shared, map(var, scalars + parts), strict=True))

        def write(term: Term) -> str:
            return text(substituted(term, shown))

        then = AND if is_denied else "->"
        lines = [f"{'exists' if is_denied else 'forall'} {' '.join(scalars)} : R,"] * bool(scalars)
        for term, name in zip(shared, parts, strict=True):
            spelt = Term(term.op, tuple(substituted(each, shown) for each in term.args), term.value)
            lines.append(f"let {name} := {text(spelt)} in")
        given = [
            " <= ".join([write(ends[0].left), *(write(each.right) for each in ends)])
            for ends in self.ends
            if ends
        ]
        given += [f"whole {scalars[place]}" for place in self.wholes]
        given += [_semidefinite(rows, direction, write, then) for rows in self.semidefinite]
        given += [each.written(then, write) for each in self.assumptions]
        lines += [f"{each} {then}" for each in given]
        goals = (each.written(AND, write, is_denied) for each in self.goals)
        return "\n".join(f"  {line}" for line in [*lines, " /\\\n  ".join(goals)])

    def _shared(self) -> list[Term]:
        sides = [side for each in self.assumptions + self.goals for side in (each.left, each.right)]
        terms = [each for each in walk(*sides) if each.op != "power"]
        uses = Counter([*sides, *(part for term in walk(*sides) for part in term.args)])
        uses.update(each.term for each in conditions(*sides))
        return [term for term in terms if uses[term] > 1 and len(text(term)) > _SHARED]


def quadratic(rows: Matrix, vector: Sequence[Term]) -> Term:
    def inner(left: Sequence[Term], right: Sequence[Term]) -> Term:
        return joined("add", (make("mul", a, b) for a, b in zip(left, right, strict=False)))

    return inner(vector, [inner(row, vector) for row in rows])


def _semidefinite(rows: Matrix, direction: Sequence[str], write: Writer, then: str) -> str:
    if not rows:
        return "0 <= 0"
    names = direction[: len(rows)]
    parts = [each.written(write) for each in conditions(*(e for row in rows for e in row))]
    parts.append(
        f"(forall {' '.join(names)} : R, 0 <= {write(quadratic(rows, [*map(var, names)]))})"
    )
    return f"({f' {then} '.join(parts)})" if len(parts) > 1 else parts[0]


def read_nodes(nodes: Sequence[scalar.Node]) -> list[Term]:
    """Return each node as a term, without the sums with 0 and products with 0 or 1 of tracing."""
    terms: list[Term] = []
    for op, places, value in nodes:
        args = tuple(terms[place] for place in places)
        terms.append(var(f"x{len(terms)}") if op == "var" else _tidy(Term(op, args, value)))
    return terms


def _tidy(term: Term) -> Term:
    match term.op, term.args:
        case "add" | "sub", (a, b) if b == ZERO:
            return a
        case "add", (a, b) if a == ZERO:
            return b
        case "mul", (a, b) if ZERO in (a, b) and not conditions(a, b):
            return ZERO
        case "mul", (a, b) if ONE in (a, b):
            return b if a == ONE else a
        case "mul", (a, b) if b.op == "const" != a.op:
            return make("mul", b, a)
    return in_coq(term)


def in_coq(term: Term) -> Term:
    """Write the outermost operation with those of syntax.py."""
    match term.op, term.args:
        case "sqrt", (a,):
            return make("root", a, value=2)
        case "log1p", (a,):
            return make("log", make("add", ONE, a))
        case "expm1", (a,):
            return make("sub", make("exp", a), ONE)
        case "pow", (a, b):
            is_small = b.op == "const" and b.value.denominator <= MAX_ROOT
            is_small = is_small and abs(b.value.numerator) <= 4 * MAX_ROOT
            return raised(a, b.value) if is_small else make("power", a, b)
    return term


def expanded(term: Term) -> tuple[str, Term] | None:
    """Return a proof that the term equals one in simpler operations, and that term."""
    a, b = term.args[0], term.args[-1]
    grown, shrunk = make("exp", a), make("exp", -a)
    forms = {
        "div": a * make("inv", b),
        "max": (a + b + abs(a - b)) / 2,
        "min": (a + b - abs(a - b)) / 2,
        "sinh": (grown - shrunk) / 2,
        "cosh": (grown + shrunk) / 2,
        "tanh": 1 - 2 / (raised(grown, 2) + 1),
        "tan": make("sin", a) / make("cos", a),
    }
    if term.op not in forms:
        return None
    return f"({term.op}_is {' '.join(text(each, 0) for each in term.args)})", forms[term.op]
