"""What is known at one place in a proof, and how a step adds to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lemmalab.kernel.polynomials import Meter, require
from lemmalab.kernel.typed import facts, rules
from lemmalab.kernel.typed.facts import Fact, Gram, Instance, definedness, in_numbers, membership
from lemmalab.kernel.typed.lowering import Lowering
from lemmalab.kernel.typed.normal import Normaliser, picked
from lemmalab.statements import terms
from lemmalab.statements.statement import (
    Functions,
    Minimises,
    Numbers,
    Relation,
    Statement,
    Symmetric,
    Variable,
)
from lemmalab.statements.terms import Term


@dataclass(frozen=True)
class Scope:
    """lemmas: statements that are proved already. depth: how many proofs this one lies within."""

    statement: Statement
    lemmas: Sequence[Statement]
    normal: Normaliser
    known: Mapping[str, Fact | Gram] = field(default_factory=dict)
    depth: int = 0
    has_steps: bool = False

    @staticmethod
    def of(statement: Statement, lemmas: Sequence[Statement], meter: Meter) -> "Scope":
        scope = Scope(statement, lemmas, Normaliser(meter))
        for variable in statement.variables:
            scope = scope._declaring(variable)
        scope._require_declared(*statement.terms)
        return scope

    def goals(self) -> list[Fact]:
        """The facts that make up the statement's goal."""
        return [*self._beneath(self.statement.goal), in_numbers(self.statement.goal)]

    def _beneath(self, relation: Relation) -> list[Fact]:
        is_scalar = not any(side.shape for side in relation.terms)
        return definedness(self.normal, *relation.terms, surface=is_scalar)

    def _declaring(self, variable: Variable) -> "Scope":
        name, domain, normal = variable.name, variable.domain, self.normal
        require(name not in normal.variables and name[0] not in "#@", f"{name} is no new name")
        self._require_declared(*variable.parameters)
        self._require_sizes(variable.shape)
        if isinstance(domain, Functions):
            shapes = {e.shape for e in (domain.modulus, domain.smoothness, domain.lipschitz) if e}
            require(shapes <= {(), (domain.count,)}, f"a constant of {name} has the wrong shape")
        if isinstance(domain, Symmetric):
            require(variable.shape[-1] == variable.shape[-2], f"{name} is not square")
        added = {f"{name}:{k}": f for k, f in enumerate(membership(variable.term, domain))}
        return replace(self, normal=normal.declaring(variable), known={**self.known, **added})

    def _require_sizes(self, sizes: Sequence[Term]) -> None:
        is_size = all(self.normal.is_whole(n) and self.normal.is_evident(n - 1) for n in sizes)
        require(is_size, "a size may be no whole number above zero")

    def _require_declared(self, *roots: Term, bound: frozenset[str] = frozenset()) -> None:
        """Each name is used as it was declared, and each index as a number."""
        waiting, seen = list(roots), set()
        while waiting:
            if (term := waiting.pop()) in seen:
                continue
            seen.add(term)
            self.normal.meter.charge(200)
            if term.op in terms.BINDERS:
                require(term.args[0].value not in self._functions(), "an index hides a function")
                self._require_declared(term.args[3], bound=bound | {term.args[0].value})
            elif term.op == "var" and term.value in bound:
                require(not term.shape, f"the index {term.value} is an array")
            elif term.op == "var":
                is_number = term.value not in self._functions()
                require(is_number and term == self.normal.variables[term.value].term, "a bad name")
                require(all(not size.free & bound for size in term.shape), "an index hides a size")
            elif term.op in ("call", "gradient"):
                shapes = [self.normal.variables[term.value].shape]
                shapes += [()] * bool(self._functions()[term.value].count)
                require([each.shape for each in term.args] == shapes, "a function is misapplied")
            waiting += term.args[1:3] if term.op in terms.BINDERS else term.args

    def _functions(self) -> dict[str, Functions]:
        declared = self.normal.variables.values()
        return {v.name: v.domain for v in declared if isinstance(v.domain, Functions)}

    def entered(self, fact: Fact) -> tuple["Scope", Relation]:
        """Start the proof of a fact: its variables get new names, and its hypotheses are known."""
        scope = replace(self, depth=self.depth + 1, has_steps=True)
        while fact.variables:
            first, name = fact.variables[0], "v" if fact.variables[0].shape else "k"
            while name in scope.normal.variables:
                name += "'"
            scope = scope._declaring(named := replace(first, name=name))
            fact = fact.substituted({first.name: named.term})
        given = {f"if{scope.depth}.{k}": Fact(each) for k, each in enumerate(fact.hypotheses)}
        return replace(scope, known={**scope.known, **given}), fact.goal

    def is_evident(self, goal: Relation) -> bool:
        """Say whether a relation is true by the ranges of whole variables, or by its form alone."""
        if not all(map(facts.has_total_surface, goal.terms)):
            return False
        slack = goal.right - goal.left
        if goal.op == "<":
            return self.normal.sign(slack) > 0 or self.normal.is_evident(slack - 1)
        if goal.op == "==":
            return not self.normal.value(slack)
        is_size = goal.left == facts.ZERO and facts.is_size(goal.right, self.normal)
        return goal.op == "<=" and (is_size or self.normal.is_evident(slack))

    def lowered(
        self, uses: Sequence[str], goal: Relation, roots: bool, opaque: Sequence[str]
    ) -> Lowering:
        known = [self.known[name] for name in uses]
        require(all(isinstance(k, list) or not any(k[1:]) for k in known), "a fact is general")
        return Lowering(
            self.normal, [k if isinstance(k, list) else k.goal for k in known], goal, roots, opaque
        )

    def after(
        self, name: str, rule: str, of: Any, args: Sequence[Term]
    ) -> tuple["Scope", list[Fact]]:
        """Return what is known after a step, and the facts that must be proved before it."""
        self._require_declared(*args)
        if rule == "define":
            return self._defining(self.statement.hypotheses[of], *args)
        premises, conclusions, witness = self._instance(rule, of, args)
        scope = self._declaring(witness) if witness else self
        found = [
            f for c in conclusions for f in ([c] if isinstance(c, list) else facts.consequences(c))
        ]
        known = {**scope.known, **{f"{name}.{k}": fact for k, fact in enumerate(found)}}
        demanded = [each if isinstance(each, Fact) else in_numbers(each) for each in premises]
        return replace(scope, known=known, has_steps=True), demanded

    def _defining(self, hypothesis: Any, variable: Term) -> tuple["Scope", list[Fact]]:
        """Let an equation stand for its variable, even outside the array. So it must come first."""
        [value] = [side for side in hypothesis.terms if side != variable]
        is_plain = variable.op == "var" and not self.normal.domain(variable).whole
        is_definition = hypothesis.op == "==" and variable.shape == value.shape
        require(is_plain and is_definition and not self.has_steps, "a definition is misplaced")
        normal = self.normal.defining(variable.value, value)
        return replace(self, normal=normal), definedness(self.normal, value)

    def _instance(self, rule: str, of: Any, args: Sequence[Term]) -> Instance:
        if rule == "given":
            given = self.statement.hypotheses[of]
            if isinstance(given, Relation):
                return Instance(self._beneath(given), [given])
            self._require_declared(
                terms.call(given.function, given.point, *[facts.ONE] * bool(given.weights))
            )
            least = rules.minimiser(self._functions()[given.function], given)
            return Instance(definedness(self.normal, *given.terms), least)
        if rule == "at":
            fact = self.known[of]
            require(isinstance(fact, Fact), "only a fact has instances")
            return self._specialised(fact.variables, fact.hypotheses, fact.goal, args)  # type: ignore[union-attr]
        if rule == "cite":
            return self._cited(self.lemmas[of], args)
        for term in args:
            self._require_sizes(term.shape + (term.args[0].shape if term.op in rules.NORMS else ()))
            ends = term.args[1:3] if term.op in terms.INDEXED else ()
            places = (*ends, *term.args[1:] * (term.op == "call"))
            require(all(map(self.normal.is_whole, places)), "an index may not be whole")
        if rule in ("interpolation", "monotone"):
            return rules.RULES[rule](self._functions()[args[0].value], *args)
        require(isinstance(of, str | None), "a step is malformed")
        return rules.RULES[rule](*[of] * (of is not None), *args)

    def _specialised(
        self,
        variables: Sequence[Variable],
        given: Sequence[Relation],
        goal: Relation,
        args: Sequence[Term],
    ) -> Instance:
        values = {variable.name: term for variable, term in zip(variables, args, strict=True)}
        premises: list[Relation | Fact] = []
        for variable, term in zip(variables, args, strict=True):
            shape, domain = (placed := facts.moved(variable, values)).shape, placed.domain
            require(term.shape == shape, f"the term for {variable.name} has the wrong shape")
            require(isinstance(domain, Numbers | Symmetric), "a random variable is replaced")
            if isinstance(domain, Symmetric):
                premises.append(facts.symmetry(term))
            if isinstance(domain, Numbers) and domain.whole:
                require(
                    self.normal.is_whole(picked(term, *[terms.var("#")] * len(shape))), "not whole"
                )
            premises += membership(term, domain)
        premises += [facts.put(each, values) for each in given]
        return Instance(premises, [facts.put(goal, values)])

    def _cited(self, lemma: Statement, args: Sequence[Term]) -> Instance:
        """The terms replace the lemma's variables, apart from functions, which keep their names."""
        functions = [each for each in lemma.variables if isinstance(each.domain, Functions)]
        others = [each for each in lemma.variables if each not in functions]
        values = {variable.name: term for variable, term in zip(others, args, strict=True)}
        for each in functions:
            require(facts.moved(each, values) == self.normal.variables[each.name], "another class")
        premises: list[Fact] = []
        for least in (each for each in lemma.hypotheses if isinstance(each, Minimises)):
            places = [terms.substitute(each, values) for each in least.terms]
            require(Minimises(least.function, *places) in self.statement.hypotheses, "no minimiser")
            premises += definedness(self.normal, *places)
        ends = [terms.substitute(t, values) for each in lemma.variables for t in each.parameters]
        relations = [each for each in lemma.hypotheses if isinstance(each, Relation)]
        needed, conclusions, _ = self._specialised(others, relations, lemma.goal, args)
        return Instance([*premises, *definedness(self.normal, *ends), *needed], conclusions)
