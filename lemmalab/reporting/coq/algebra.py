"""Replays a proof of kernel/algebra.py. Each rule is a method, and writes the tactics for it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

from flint import fmpq

from lemmalab.kernel import algebra, atoms
from lemmalab.kernel.atoms import ANY, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, Signs
from lemmalab.kernel.polynomials import Meter, Polynomial, number, require
from lemmalab.kernel.statement import Statement
from lemmalab.reporting.coq import matrices
from lemmalab.reporting.coq.polynomials import Closed, Facts, Known, Product, computed
from lemmalab.reporting.coq.script import Script, Sign, balanced, chained, congruent, forked, named
from lemmalab.reporting.coq.statement import Theorem, conditions, conjunction, expanded
from lemmalab.reporting.coq.syntax import Unexportable, function, is_polynomial, make, text
from lemmalab.statements.terms import Term, var

_OPERATIONS = {"inverse": "inv", "pow": "power"}
_KINDS = {operation: kind for kind, operation in _OPERATIONS.items()}


def replay(statement: Statement, steps: algebra.Steps) -> str:
    """Return the tactics that prove the statement."""
    case = _Case(statement)
    case.theorem.introduce(case.script)
    for name in case.translation.atoms:
        atom = case.atom(name)
        value = " ".join([function(atom), *(text(each, 0) for each in atom.args)])
        case.script.do(f"destruct (named ({value})) as [{name} D{name}].", name, f"D{name}")
    with suppress(Closed):
        case.ranges()
        case.follow(steps)
    return case.script.written()


class _Case(Facts):
    def __init__(self, statement: Statement) -> None:
        start = algebra.Branch(statement, Meter())
        super().__init__(start.ring, Script())
        self.translation, self.theorem = start.translation, Theorem.of(statement)
        self.values: dict[Term, tuple[Polynomial, str]] = {}
        self.goals: dict[int, str] = {}

    def ranges(self) -> None:
        for place, bound in enumerate(self.theorem.ranges):
            self._learn_of(bound.slack, bound.used(f"B{place}", self))
            is_lower = bound.left.op == "const"
            end, unknown = (bound.left, bound.right) if is_lower else (bound.right, bound.left)
            if end.value and (end.value > 0) == is_lower:
                signs = frozenset({1 if is_lower else -1})
                sign = self.script.sign(signs, text(unknown), f"clear - B{place}; linear")
                self.learn(Known(self.ring.variable(unknown.value), sign))

    def follow(self, steps: algebra.Steps) -> None:
        for rule, *arguments in steps:
            require(rule in algebra.RULES, "a step names no rule")
            getattr(self, rule)(*arguments)
        proofs = [self.goals[place] for place in range(len(self.theorem.goals))]
        self.script.do(f"exact {conjunction(proofs)}.")

    def _otherwise(self, known: Known, steps: algebra.Steps) -> None:
        with self.script.block(), suppress(Closed):
            case = forked(self)
            case.learn(known)
            case.follow(steps)

    # The statement's terms as polynomials in atoms, as kernel/atoms.py has them.

    def atom(self, name: str) -> Term:
        kind, args, order = self.translation.atoms[name]
        return Term(_OPERATIONS.get(kind, kind), tuple(var(f"({each})") for each in args), order)

    def value(self, term: Term) -> tuple[Polynomial, str]:
        """Return the term's polynomial, and a proof that they are equal."""
        if term not in self.values:
            is_plain = term.op == "var" or is_polynomial(term)
            value, tactic = (self._polynomial if is_plain else self._other)(term)
            self.values[term] = value, self.script.have(f"{text(term)} = {value}", tactic)
        return self.values[term]

    def _polynomial(self, term: Term) -> tuple[Polynomial, str]:
        """Coq multiplies out with a variable for each part that has its own equation."""
        parts: dict[Term, Term] = {}

        def visit(part: Term) -> tuple[Polynomial, Term]:
            if part.op in ("var", "const"):
                make_one = self.ring.variable if part.op == "var" else self.ring.constant
                return make_one(part.value), part
            if part in self.values or not is_polynomial(part):
                return self.value(part)[0], parts.setdefault(part, var(f"e{len(parts)}"))
            values, args = zip(*map(visit, part.args), strict=True)
            return computed(part, *values), Term(part.op, args, part.value)

        value, general = visit(term)
        if not parts:
            return value, "identity"
        known = [(e.value, *self.values[part]) for part, e in parts.items()]
        given = "".join(f"forall {e}, {e} = {own} -> " for e, own, _ in known)
        applied = "".join(f" _ {proof}" for _, _, proof in known)
        claim = f"{given}{text(general)} = {value}"
        return value, f"refine ((_ : {claim}){applied}); intros{' ? ->' * len(parts)}; identity"

    def _other(self, term: Term) -> tuple[Polynomial, str]:
        op, args = term.op, [self.value(each) for each in term.args]
        values, proof = tuple(value for value, _ in args), congruent(term, [e for _, e in args])
        if op == "inv" and values[0].is_constant() and not values[0].is_zero():
            return 1 / values[0], f"refine (eq_trans {proof} _); unfold inv; field"
        simpler = None if op in ("pi", "tan") else expanded(term)
        if op in ("abs", "exp", "tanh") and values[0].leading_coefficient() < 0:
            flipped = make(op, make("neg", *term.args))
            flipped = flipped if op == "abs" else make("inv" if op == "exp" else "neg", flipped)
            simpler = f"({op}_flip {text(term.args[0], 0)})", flipped
        if simpler:
            value, rest = self.value(simpler[1])
            return value, f"exact {chained(simpler[0], rest)}"
        wanted = atoms.Atom(_KINDS.get(op, op), values, term.value or 1)
        for name, atom in self.translation.atoms.items():
            if atom == wanted:
                return self.ring.variable(name), f"exact {chained(proof, f'D{name}')}"
        raise Unexportable("an exponent is constant without being written as a number")

    def signed(self, term: Term, wanted: Signs) -> Sign:
        value, equation = self.value(term)
        return self.sign(value).moved(equation)

    def _learn_of(self, term: Term, sign: Sign) -> None:
        value, equation = self.value(term)
        self.learn(Known(value, sign.moved(f"(eq_sym {equation})"), True))

    # The rules.

    def open(self, name: str) -> None:
        kind, args, order = self.translation.atoms[name]
        sign = self.sign(args[0]) if args else Sign(ANY, "")
        a, *others = [f"({each})" for each in args] or [""]
        sources, equations = _sources(kind, order, sign, a, " ".join(others)), [f"D{name}"]
        if kind in ("sin", "cos"):
            partners = self.translation.atoms.items()
            equations = [
                f"D{n}" for n, p in partners if p.args == args and p.kind in ("sin", "cos")
            ]
        source = f"generalize {conjunction(sources or ['I'])}; rewrite ?{', ?'.join(equations)}"
        for value, signs in self.translation.facts(name, sign.signs):
            proof = self.script.sign(signs, str(value), f"{source}; clear; linear")
            self.learn(Known(value, proof, True))

    def assume(self, place: int) -> None:
        assumption = self.theorem.assumptions[place]
        self._learn_of(assumption.slack, assumption.used(f"A{place}", self))

    def goal(self, place: int, otherwise: algebra.Steps) -> None:
        goal = self.theorem.goals[place]
        value, equation = self.value(goal.slack)
        false, true = self.script.cases(goal.signs, str(value))
        self._otherwise(Known(value, false, True), otherwise)
        self.goals[place] = goal.shown(true.moved(equation).proof, self)
        if len(self.goals) < len(self.theorem.goals):
            self.learn(Known(value, true, True))

    def split(self, polynomial: str, signs: str, otherwise: algebra.Steps) -> None:
        allowed = frozenset("-0+".index(each) - 1 for each in signs)
        without, within = self.suppose(self.ring.read(polynomial), allowed)
        self._otherwise(without, otherwise)
        self.learn(within)

    def whole(self, place: int, end: str, otherwise: algebra.Steps) -> None:
        self.integer(str(self.ring.variable(f"x{place}") - number(end)), otherwise)

    def integer(self, polynomial: str, otherwise: algebra.Steps) -> None:
        def proof(name: str) -> str:
            is_floor = name in self.translation.atoms
            return f"(eq_ind _ whole (floor_whole _) _ D{name})" if is_floor else f"W{name[1:]}"

        value, name, terms = self.ring.read(polynomial), self.script.fresh(), []
        for powers, c in value.terms():
            factors = [
                proof(n) for n, k in zip(self.ring.places, powers, strict=True) for _ in range(k)
            ]
            terms.append(reduce("(whole_times {} {})".format, factors, f"(whole_number ({c}))"))
        total = reduce("(whole_plus {} {})".format, terms or ["(whole_number 0)"])
        self.script.do(f"destruct (whole_cases 0 {total}) as [{name}|{name}].")
        self._otherwise(Known(-value, Sign(NONNEGATIVE, name)), otherwise)
        self.learn(Known(value - 1, Sign(NONNEGATIVE, name)))

    def sum(self, texts: Sequence[str], terms: Sequence[str]) -> None:
        rows = [(number(c), [*map(int, places)]) for c, *places in map(str.split, terms)]
        factors = [self.factor(self.ring.read(each)) for each in texts]
        products: list[Product] = []
        for coefficient, places in rows:
            scale = reduce(lambda c, place: c * factors[place][0], places, coefficient)
            products.append((scale, [(factors[p][1], places.count(p)) for p in sorted({*places})]))
        self.learn(self.total(products))

    def squares(self, texts: Sequence[str], rows: Sequence[str]) -> None:
        vector = [self.ring.read(each) for each in texts]
        squares = matrices.squares([[number(each) for each in row.split()] for row in rows])
        self._learn_squares(
            [
                (weight, sum((c * vector[k] for k, c in row.items()), 0 * vector[0]))
                for weight, row in squares
            ]
        )

    def _learn_squares(self, squares: Sequence[tuple[fmpq, Polynomial]]) -> None:
        factors = [(weight, *self.factor(base, is_needed=False)) for weight, base in squares]
        self.learn(self.total([(w * scale**2, [(base, 2)]) for w, scale, base in factors]))

    def _form_of(self, place: int, vector: Sequence[str]) -> tuple[str, list[list[Polynomial]]]:
        """Return a proof that a matrix's form in the vector is not negative, and its entries."""
        rows = self.theorem.semidefinite[place]
        entries = [entry for row in rows for entry in row]
        defined = [each.proof(self) for each in conditions(*entries)]
        values = [[self.value(entry) for entry in row] for row in rows]
        proof = f"({' '.join([f'S{place}', *defined, *vector])})"
        equation = matrices.congruent_form([[e for _, e in row] for row in values], vector)
        proof = f"(moved (s := NonNeg) (eq_sym {equation}) {proof})"
        return proof, [[value for value, _ in row] for row in values]

    def cholesky(self, place: int, indices: Sequence[int]) -> None:
        order, size = len(indices), len(self.theorem.semidefinite[place])
        vector = [f"v{indices.index(k)}" if k in indices else "0" for k in range(size)]
        proof, rows = self._form_of(place, vector)
        pairs = [(i, j) for i in range(order) for j in range(i + 1)]
        entries = " ".join(f"({rows[indices[i]][indices[j]]})" for i, j in pairs)
        name, unknowns = self.script.fresh(), " ".join(f"v{k}" for k in range(order))
        pattern = " & ".join([*(f"l{place}_{i}_{j}" for i, j in pairs), name])
        self.script.do(f"destruct (cholesky{order} {entries}) as ({pattern}).")
        self.script.do(
            f"{{ intros {unknowns}. refine (moved (s := NonNeg) _ {proof}); identity. }}"
        )
        for i, j in pairs:
            left, right = (
                [self.ring.variable(f"l{place}_{n}_{k}") for k in range(j + 1)] for n in (i, j)
            )
            facts = [(rows[indices[i]][indices[j]] - self.ring.dot(left, right), atoms.ZERO)]
            for value, signs in facts + [(left[-1], NONNEGATIVE)] * (i == j):
                sign = self.script.sign(signs, str(value), f"clear - {name}; linear")
                self.learn(Known(value, sign, True))

    def form(self, places: Sequence[int], texts: Sequence[str]) -> None:
        def applied(place: int, vector: Sequence[Polynomial]) -> tuple[Known, list[Polynomial]]:
            proof, rows = self._form_of(place, [f"({each})" for each in vector])
            image = [self.ring.dot(row, vector) for row in rows]
            return Known(self.ring.dot(vector, image), Sign(NONNEGATIVE, proof)), image

        vector = [self.ring.read(each) for each in texts]
        if not places:
            return self._learn_squares([(fmpq(1), each) for each in vector])
        if len(places) == 1:
            return self.learn(applied(places[0], vector)[0])
        # If M + N is c times the identity, then c M N is M N M + N M N.
        first, second = (applied(place, vector)[1] for place in places)
        parts = applied(places[1], first)[0], applied(places[0], second)[0]
        total = self.total([(fmpq(1), [(p, 1)]) for p in parts])
        value = self.ring.dot(first, second)
        if value.is_zero():
            return None
        quotient, rest = divmod(total.value, value)
        if not rest.is_zero() or not (scale := self.sign(quotient)).signs <= POSITIVE:
            raise Unexportable("it multiplies two semidefinite matrices whose sum is not a number")
        tactic = f"follows {total.sign.proof} {scale.proof}"
        return self.learn(Known(value, self.script.sign(NONNEGATIVE, str(value), tactic)))

    def logs(self, powers: Mapping[str, int]) -> None:
        one = self.ring.constant(1)
        sides: tuple[list[Any], list[Any]] = [(one, 0 * one, "exp_0")], [(one, 0 * one, "exp_0")]
        for name, power in powers.items():
            value, logarithm = self.translation.with_logarithm(name)
            proof = f"D{name}"
            if self.translation.atoms[name].kind == "log":
                positive = self.sign(value).of(POSITIVE)
                proof = f"(eq_trans (f_equal exp (eq_sym {proof})) (exp_ln _ {positive}))"
            sides[power < 0].extend([(value, logarithm, proof)] * abs(power))
        above, below = (
            balanced(lambda a, b: (a[0] * b[0], a[1] + b[1], f"(pair_times {a[2]} {b[2]})"), side)
            for side in sides
        )
        excess, total = above[0] - below[0], above[1] - below[1]
        for source, target, way in ((excess, total, "proj2"), (total, excess, "proj1")):
            if (known := self.sign(source)).signs != ANY:
                link = f"({way} (pair_signs {named(known.signs)} {above[2]} {below[2]}))"
                tactic = f"refine (moved _ ({link} (moved _ {known.proof}))); identity"
                self.learn(Known(target, self.script.sign(known.signs, str(target), tactic)))


def _sources(kind: str, order: int, sign: Sign, a: str, others: str) -> list[str]:
    """List the lemmas from which an atom's facts follow by linear arithmetic."""
    side = "above" if sign.signs <= (NONNEGATIVE if kind == "abs" else POSITIVE) else "below"
    signs = NONPOSITIVE if side == "below" else NONNEGATIVE if kind == "abs" else POSITIVE
    decided = [sign.of(signs)] if sign.signs <= signs else []
    match kind:
        case "inverse":
            return [f"(inv_facts {sign.of(NONZERO)})"]
        case "root":
            lemma = "sqrt_facts" if order == 2 else f"root_facts {order - 1}"
            return [f"({lemma} {sign.of(NONNEGATIVE)})"]
        case "abs":
            return [f"(abs_facts {a})", *(f"(abs_{side} {each})" for each in decided)]
        case "where":
            return [f"(where_{side} {others} {each})" for each in decided]
        case "log" | "pow":
            return [f"({_OPERATIONS.get(kind, kind)}_facts {others} {sign.of(POSITIVE)})"]
        case "floor" | "exp" | "pi":
            return [f"({kind}_facts {a})"]
    return [f"(wave_facts {a})"] * (kind in ("sin", "cos"))
