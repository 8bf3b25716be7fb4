"""A typed statement as a Coq theorem: its variables, what is assumed, and what is claimed.

As in statement.py, the conditions under which the goal is defined are claimed with it, and a
hypothesis may be used only under its own.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from lemmalab.kernel.typed.facts import Fact, definedness, in_numbers, membership
from lemmalab.kernel.typed.scopes import Scope
from lemmalab.reporting.coq.statement import RELATIONS
from lemmalab.reporting.coq.syntax import ONE, Unexportable, identifiers, make, substituted
from lemmalab.reporting.coq.typed import trees
from lemmalab.reporting.coq.typed.context import Declared, Sheet, type_of
from lemmalab.reporting.coq.typed.meaning import Meaning, gradient_of
from lemmalab.reporting.coq.typed.plain import Prover
from lemmalab.reporting.coq.typed.trees import FIRST, FOLDS, at, binding, fun, nat
from lemmalab.statements.statement import Functions, Minimises, Norms, Numbers, Symmetric, Variable
from lemmalab.statements.terms import Term, var, walk

_SHARED = 50
"""A part that is used twice gets a name if it has more characters than this."""
_CLAIMS = (*RELATIONS, "each", "all", "implies", "has_power", "whole", "symmetric", "nat")
_MEMBER = nat(var("i"))


def declare(sheet: Sheet, key: Hashable, made: Callable[[str], Declared]) -> Declared:
    """Give a variable a name of its own, which is the same wherever it is declared alike."""
    if (key := (key, made("u"))) not in sheet.known:
        name = sheet.fresh("u")
        sheet.known[key] = sheet.declared[name] = made(name)
    found: Declared = sheet.known[key]
    return found


def _declared(sheet: Sheet, meaning: Meaning, variable: Variable) -> Declared:
    domain, axes = variable.domain, len(variable.shape)
    if not isinstance(domain, Numbers | Symmetric):
        raise Unexportable("the library for Coq has no random variables")
    if isinstance(domain, Numbers) and domain.whole and domain.low and not axes:
        with suppress(Unexportable):
            low = meaning.index(domain.low + domain.open_low)
            high = domain.high and meaning.index(domain.high - domain.open_high)
            if all(Prover(sheet).polynomial(end) is not None for end in (low, high) if end):
                return declare(sheet, variable.name, lambda name: Declared(name, "nat", low, high))

    def made(name: str) -> Declared:
        plain, sizes = Declared(name, type_of(axes)), meaning.sizes(variable.term)
        facts = membership(variable.term, domain)
        facts = facts[: len(facts) // 2] if isinstance(domain, Symmetric) else facts
        claims = [*map(meaning.declaring(variable.name, lambda: plain).fact, facts)]
        if isinstance(domain, Symmetric):
            claims.append(_each(sizes[:-2], var(name), lambda a: make("symmetric", sizes[-1], a)))
        elif domain.whole:
            claims.append(_each(sizes, var(name), lambda entry: make("whole", entry)))
        return plain._replace(claims=tuple(claims))

    return declare(sheet, variable.name, made)


def _each(sizes: Sequence[Term], array: Term, claim: Callable[[Term], Term]) -> Term:
    if not sizes:
        return claim(array)
    name = trees.fresh("j", array.free)
    inner = _each(sizes[1:], at(array, nat(var(name))), claim)
    return trees.for_each(FIRST, sizes[0], name, inner)


class Function(NamedTuple):
    """A function or a family. The library sees a function of a number as one of a vector."""

    variable: Variable
    known: Functions
    meaning: Meaning

    @property
    def is_smooth(self) -> bool:
        return bool(self.known.differentiable or self.known.smoothness)

    @property
    def size(self) -> Term:
        return self.meaning.index(*self.variable.shape or [ONE])

    def of(self, is_gradient: bool, *member: Term) -> Term:
        name = gradient_of(self.variable.name) if is_gradient else self.variable.name
        head, x = var(self.meaning.variables[name]().name), var("y1_0")
        if self.variable.shape:
            return Term("apply", (head, *member), 1) if member else head
        value = Term("apply", (head, *member, at(x, FIRST)), 0)
        return binding(x.value, binding("j", value) if is_gradient else value)

    def claims(self) -> dict[str, Term]:
        """What its class says of it, by the name of each definition."""
        known, member, found = self.known, [_MEMBER] * bool(self.known.count), {}
        f = self.of(False, *member)
        if self.is_smooth or known.modulus:
            op = "has_gradient" if self.is_smooth else "has_subgradient"
            found[op] = make(op, self.size, f, self.of(True, *member))
        for op, constant in (
            ("strongly_convex", known.modulus),
            ("lipschitz_map", known.smoothness),
            ("lipschitz", known.lipschitz),
        ):
            if constant:
                value = at(self.meaning(constant), *member * bool(constant.shape))
                found[op] = make(op, self.size, value, self.of(op == "lipschitz_map", *member))
        if isinstance(known, Norms):
            if self.is_smooth or not self.variable.shape:
                raise Unexportable("the library for Coq has only plain norms of vectors")
            found["homogeneous"] = make("homogeneous", f)
            found |= {"monotone": make("monotone", self.size, f)} if known.monotone else {}
        if not known.count:
            return found
        count = self.meaning.index(known.count)
        return {op: trees.for_each(FIRST, count, "i", each) for op, each in found.items()}


def minimises(meaning: Meaning, least: Minimises) -> Term:
    f, axes = var(meaning.variables[least.function]().name), len(least.point.shape)
    if least.weights:
        x = var(f"y{axes}_0")
        term = at(meaning(least.weights), _MEMBER) * Term("apply", (f, _MEMBER, x), axes)
        f = binding(x.value, make("Sum", FIRST, *meaning.sizes(least.weights), fun("i", term)))
    return make("minimises", f, meaning(least.point))


def guards(scope: Scope, meaning: Meaning, facts: Sequence[Fact]) -> list[tuple[int, Term]]:
    """List what the facts show to be defined, each with its place, but for plain index ranges."""
    found: dict[Term, tuple[int, Term]] = {}
    for place, fact in enumerate(facts):
        inside, goal = scope.entered(fact)
        for claim in () if inside.is_evident(goal) else meaning.definedness(fact):
            found.setdefault(trees.tidied(claim), (place, claim))
    return [*found.values()]


@dataclass(frozen=True)
class Stated:
    """variables, functions: by the statement's names. given: hypotheses, by their names in Coq.

    goals: each claim, with the place among `Scope.goals` of the fact that shows it.
    """

    meaning: Meaning
    variables: Mapping[str, Declared]
    functions: Mapping[str, Function]
    given: Mapping[str, Term]
    goals: Sequence[tuple[int, Term]]

    @staticmethod
    def of(sheet: Sheet, scope: Scope, is_guarded: bool) -> "Stated":
        """is_guarded: speak of definedness. A lemma that is only cited need not."""
        statement, meaning, variables = scope.statement, Meaning(), dict[str, Declared]()
        functions, given = dict[str, Function](), dict[str, Term]()
        for variable in statement.variables:
            if isinstance(known := variable.domain, Functions):
                new = _functions(sheet, variable, known)
            else:
                new = {variable.name: _declared(sheet, meaning, variable)}
            for name, declared in new.items():
                meaning, variables[name] = meaning.declaring(name, lambda d=declared: d), declared  # type: ignore[misc]
            if isinstance(known, Functions):
                function = functions[variable.name] = Function(variable, known, meaning)
                modulus = None if function.is_smooth else known.modulus
                if modulus and scope.normal.sign(_entry(modulus)) < 0:
                    raise Unexportable("a function that may not be convex has no subgradients")
                name = variables[variable.name].name
                given |= {f"{name}_{op}": claim for op, claim in function.claims().items()}
        for place, each in enumerate(statement.hypotheses):
            if isinstance(each, Minimises):
                claim, is_scalar = minimises(meaning, each), False
            else:
                claim = meaning.fact(in_numbers(each))
                is_scalar = not any(side.shape for side in each.terms)
            if is_guarded:
                facts = definedness(scope.normal, *each.terms, surface=is_scalar)
                needs = [claim for _, claim in guards(scope, meaning, facts)]
                needs += meaning.surface(*each.terms) if is_scalar else ()
                claim = trees.implied(needs, claim)
            given[f"A{place}"] = claim
        *beneath, goal = scope.goals()
        goals = guards(scope, meaning, beneath) if is_guarded else []
        own = meaning.surface(*statement.goal.terms) if is_guarded else []
        goals += [(len(beneath), claim) for claim in (*own, meaning.fact(goal))]
        stated = Stated(meaning, variables, functions, given, goals)
        for claim in stated.claims():
            _require_exact(Prover(sheet), claim)
        return stated

    def claims(self) -> list[Term]:
        declared = (claim for each in self.variables.values() for claim in each.claims)
        return [*declared, *self.given.values(), *(claim for _, claim in self.goals)]

    def introduction(self) -> str:
        names = " ".join(each.name for each in self.variables.values())
        ranges = [name for each in self.variables.values() for name in each.hypotheses(str)]
        given = " ".join([*ranges, *self.given])
        start = f"intros {names}; " * bool(names)
        return f"{start}cbv zeta; intros {given}." if given else f"{start}cbv zeta."

    def written(self) -> str:
        """Return the proposition in the user's names, with a name for each long repeated part."""
        claims = [*map(trees.tidied, self.claims())]
        uses = Counter(part for each in walk(*claims) for part in each.args)
        own = {each.name for each in self.variables.values()}
        labels = [f"grad_{name[1:]}" if name[0] == "#" else name for name in self.variables]
        repeated = (each for each in walk(*claims) if uses[each] > 1 and each.op != "var")
        shared = [each for each in repeated if each.free <= own and not _is_claim(each)]
        words = identifiers([*labels, *(f"t{k + 1}" for k in range(len(shared)))])
        names = {
            each.name: word for each, word in zip(self.variables.values(), words, strict=False)
        }
        spare, shown = iter(words[len(labels) :]), dict[Term, Term]()

        def text(tree: Term, level: int = 200) -> str:
            return _text(_renamed(substituted(trees.tidied(tree), shown), names, words), level)

        lines = [f"forall {_binders(self.variables.values(), names)},"] * bool(names)
        for part in shared:
            if len(spelt := text(part)) > _SHARED:
                shown[part] = var(word := next(spare))
                lines.append(f"let {word} := {spelt} in")
        for each in self.variables.values():
            given = each.hypotheses(lambda tree: text(tree, 90)).values()
            lines += [" ".join(f"{claim} ->" for claim in given)] * bool(given)
        lines += [f"{text(claim, 90)} ->" for claim in self.given.values()]
        level = 200 if len(self.goals) == 1 else 75
        lines.append(" /\\\n  ".join(text(claim, level) for _, claim in self.goals))
        return "\n".join(f"  {line}" for line in lines)


def _is_claim(tree: Term) -> bool:
    return tree.op in _CLAIMS or (tree.op == "stack" and _is_claim(tree.args[3]))


def _entry(term: Term) -> Term:
    return _entry(Term("entry", (term, var("#")), shape=term.shape[1:])) if term.shape else term


def _functions(sheet: Sheet, variable: Variable, known: Functions) -> dict[str, Declared]:
    point = type_of(len(variable.shape))
    if type(known) not in (Functions, Norms):
        raise Unexportable("the library for Coq lacks this class of functions")
    if len(variable.shape) > 1:
        raise Unexportable("the library for Coq has no functions of a matrix")
    start = "nat -> " * bool(known.count) + point
    types = {variable.name: f"{start} -> R"}
    if known.differentiable or known.smoothness or known.modulus:
        types[gradient_of(variable.name)] = f"{start} -> {point}"
    return {k: declare(sheet, k, lambda name, t=t: Declared(name, t)) for k, t in types.items()}  # type: ignore[misc]


def _require_exact(here: Prover, tree: Term) -> None:
    """A difference of natural numbers would stop at 0, and so say something else."""
    if tree.op == "nat":
        if here.polynomial(tree) is None:
            raise Unexportable("an index may be negative")
    elif any(each.op == "nat" and each.args[0].op == "sub" for each in walk(tree)):
        ends = tree.args[:2] if tree.op in (*FOLDS, "each") else ()
        for part in tree.args:
            if part.op == "stack":
                declared = Declared(part.args[0].value, "nat", *ends or [FIRST])
                _require_exact(here.declaring(declared), part.args[3])
            else:
                _require_exact(here, part)


def _binders(variables: Iterable[Declared], names: Mapping[str, str]) -> str:
    groups = groupby(variables, lambda each: each.type)
    return " ".join(
        f"({' '.join(names[e.name] for e in group)} : {type})" for type, group in groups
    )


def _renamed(tree: Term, names: Mapping[str, str], taken: Sequence[str]) -> Term:
    if tree.op == "var":
        return var(names.get(tree.value, tree.value))
    if tree.op != "stack":
        return Term(tree.op, tuple(_renamed(each, names, taken) for each in tree.args), tree.value)
    own, body = var(tree.args[0].value), tree.args[3]
    is_index = own.value not in body.free or any(
        each.op == "nat" and own.value in each.free for each in walk(body)
    )
    letters = "ijkl" if is_index else "vwxy"
    words = (letter + "'" * k for k in range(len(taken) + 1) for letter in letters)
    word = next(each for each in words if each not in taken)
    return binding(word, _renamed(body, {**names, own.value: word}, [*taken, word]))


def _text(tree: Term, level: int) -> str:
    text, own = trees.written(tree, _text)
    return text if own <= level else f"({text})"
