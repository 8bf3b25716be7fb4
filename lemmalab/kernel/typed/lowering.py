"""Writes facts as one scalar statement, in which each atom is a variable.

The surface of a fact is copied operation by operation, so it is defined in the scalar statement
only if it is defined in the typed one.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from lemmalab.kernel import statement as scalar
from lemmalab.kernel.typed.facts import ZERO, Gram, is_total
from lemmalab.kernel.typed.forms import factors, ordered
from lemmalab.kernel.typed.normal import NORMS, ONE, Normaliser
from lemmalab.kernel.typed.rules import square
from lemmalab.statements import terms
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term, apply, const


class Lowering:
    """atoms: the term for which each variable of `statement` stands.

    With `roots` a Euclidean norm is no variable, but the root of an inner product. An
    operation in `opaque` is a variable too, where it lies below the surface.
    """

    def __init__(
        self,
        normal: Normaliser,
        known: Sequence[Relation | Gram],
        goal: Relation,
        roots: bool,
        opaque: Sequence[str],
    ) -> None:
        self._normal, self._roots, self._opaque = normal, roots, opaque
        self._flat: dict[Term, Term] = {}
        self._leaves: dict[Term, Term] = {}
        goals = [self._flat_sides(_as_goal(goal))]
        given = [self._flat_sides(_as_given(e)) for e in known if isinstance(e, Relation)]
        grams = [
            [
                [self.flat(rows[min(i, j)][max(i, j)]) for j in range(len(rows))]
                for i in range(len(rows))
            ]
            for rows in known
            if isinstance(rows, list)
        ]
        sides = [side for each in given + goals for side in each.terms]
        sides += [each for rows in grams for row in rows for each in row]
        order = [*terms.walk(*self._leaves.values(), *sides)]
        place = {term: number for number, term in enumerate(order)}
        self.atoms = list(self._leaves)
        self.statement = scalar.Statement(
            tuple(self._variable(atom, number) for number, atom in enumerate(self.atoms)),
            tuple(
                scalar.Node(
                    t.op, tuple(place[a] for a in t.args), t.value if t.op == "const" else None
                )
                for t in order
            ),
            tuple(scalar.Relation(place[e.left], e.op, place[e.right]) for e in given),
            tuple(scalar.Relation(place[e.left], e.op, place[e.right]) for e in goals),
            tuple(tuple(tuple(place[each] for each in row) for row in rows) for rows in grams),
        )

    def _flat_sides(self, relation: Relation) -> Relation:
        return Relation(self.flat(relation.left), relation.op, self.flat(relation.right))

    def flat(self, term: Term) -> Term:
        """Return a term in the scalar statement's variables and operations."""
        if term not in self._flat:
            self._normal.meter.charge(500)
            is_in_norms = all(each.op in ("const", *NORMS) for each in term.args)
            if term.op in ("const", "pi"):
                self._flat[term] = term
            elif term.op in terms.ENTRYWISE and not (is_in_norms and _is_monomial(term)):
                self._flat[term] = _operation(term.op, *map(self.flat, term.args))
            else:
                self._flat[term] = self._polynomial(term)
        return self._flat[term]

    def _polynomial(self, term: Term) -> Term:
        parts = []
        for monomial, coefficient in ordered(self._normal.value(term)):
            powers = [self._atom(a) ** p if p > 1 else self._atom(a) for a, p in factors(monomial)]
            powers += [const(coefficient)] * (coefficient != 1 or not powers)
            parts.append(reduce(Term.__mul__, powers))
        while len(parts) > 1:
            parts = [sum(parts[k + 1 : k + 2], parts[k]) for k in range(0, len(parts), 2)]
        return parts[0] if parts else ZERO

    def _atom(self, atom: Term) -> Term:
        if atom.op in ("pi", *terms.ENTRYWISE) and atom.op not in self._opaque:
            return self.flat(atom)
        if self._roots and atom.op in ("norm", "frobenius"):
            return apply("sqrt", self.flat(square(atom.args[0])))
        return self._leaves.setdefault(atom, terms.var(str(len(self._leaves))))

    def _variable(self, atom: Term, number: int) -> scalar.Variable:
        domain = self._normal.domain(atom)
        low, high = (e.value if e and e.op == "const" else None for e in (domain.low, domain.high))
        low = Fraction(0) if low is None and self._normal.sign(atom) >= 0 else low
        name = atom.value if atom.op == "var" else f"t[{number}]"
        return scalar.Variable(name, low, high, domain.whole)


def _is_monomial(term: Term) -> bool:
    return term.op in ("mul", "pow") and is_total(term)


def _operation(op: str, *args: Term) -> Term:
    match op, args:
        case "ceil", (x,):
            return -apply("floor", -x)
        case "sign", (x,):
            return apply("where", x, ONE, apply("where", -x, const(-1), ZERO))
        case "factorial", (n,):
            return apply("gamma", n + 1)
        case "binomial", (n, k):
            return apply("gamma", n + 1) / apply("gamma", k + 1) / apply("gamma", n - k + 1)
    return apply(op, *args)


def _as_given(relation: Relation) -> Relation:
    gap = relation.right - relation.left
    return Relation(ZERO, "<", apply("where", gap, gap, -gap)) if relation.op == "!=" else relation


def _as_goal(relation: Relation) -> Relation:
    """A scalar goal is never strict, but it must be defined."""
    reciprocal = 1 / (relation.right - relation.left)
    if relation.op == "!=":
        return Relation(reciprocal, "==", reciprocal)
    return Relation(ZERO, "<=", reciprocal) if relation.op == "<" else relation
