"""A proof of kernel/typed in words: each fact that is used, in order, with its reason."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from lemmalab.kernel.polynomials import Meter
from lemmalab.kernel.typed.facts import Fact, in_numbers
from lemmalab.kernel.typed.scopes import Scope
from lemmalab.reporting.arguments import scalar
from lemmalab.reporting.arguments.neat import neat, sides, written
from lemmalab.reporting.arguments.outline import Detail, formula, length, letters, listed
from lemmalab.reporting.arguments.pruning import Json, Proof, Pruner, Step, offered_facts
from lemmalab.statements import records
from lemmalab.statements.statement import Minimises, Numbers, Relation, Statement, Variable
from lemmalab.statements.terms import BINDERS, Term, var, walk

ALGEBRA, LEMMA = 8, 4
"""The depth that it takes to tell a scalar step's algebra, and an earlier result's proof."""

_LONG = 22
"""A part with more signs than this gets a name, if a formula has it twice."""
_BELOW = (r"\le", "<")
_INDUCTION = ("For the base case,", "For the induction step,")
_MEANS = {
    "cite": "an earlier result",
    "interpolation": "the inequalities of the function's class",
    "holder": "Hölder's inequality",
    "triangle": "the triangle inequality",
    "cauchy": "the Cauchy-Schwarz inequality",
    "minkowski": "Minkowski's determinant inequality",
    "termwise": "comparing sums term by term",
    "induction": "induction",
    "integrals": "comparing integrands",
    "converges": "comparing integrands",
    "rank_two": "Sylvester's identity",
    "monotone": "the norm's monotonicity",
    "congruence": "substitution",
    "peel": "taking off one term",
    "logarithms": "taking logarithms",
    "determinant": "the inequality of the means for the eigenvalues",
    **dict.fromkeys(("eigenvalue", "symmetric", "semidefinite"), "the spectral theorem"),
    **dict.fromkeys(("definite", "root"), "the spectral theorem"),
    "trace_of_product": "the semidefiniteness of both factors",
    **dict.fromkeys(("operator_norm", "product"), "the properties of matrix norms"),
    **dict.fromkeys(("to_squares", "from_squares"), "comparing squares"),
}
_REASONS = _MEANS | {"given": "hypothesis", "extreme": "definition", "inverse": "definition"}
_WITNESSES = {
    "extreme": "Let {} be an index at which {} is attained.",
    "eigenvalue": "Let {} be a unit eigenvector for the largest eigenvalue of {}.",
    "operator_norm": "Let {} be a unit vector at which {} attains its norm.",
}


def means(proof: Json) -> list[str]:
    """Name the theorems that the proof uses."""

    def rules(steps: Sequence[Any], proofs: Sequence[Any]) -> Iterator[str]:
        for _, rule, _, _, premises in steps:
            yield from (*rules((), premises), rule)
        for each in filter(None, proofs):
            yield from rules(each["steps"], ())

    used = rules(proof["steps"].get("steps", ()), proof["steps"].get("proofs", ()))
    return [*(_MEANS[each] for each in used if each in _MEANS), "algebra"]


def size(proof: Json) -> int:
    """About how many facts its last step is offered."""
    last = proof["steps"].get("proofs", [None])[-1]
    return len(offered_facts(last["steps"], last["uses"])) if last else 0


def told(proof: Json, detail: Detail, known: dict[int, Any]) -> Iterator[str]:
    """known: keeps the checker's work, for when the proof is told again more briefly."""
    statement = records.parse(proof["statement"])
    names = [written(each.term) for each in statement.variables]
    page = _Page(count(1), letters("uzpq", names, 1), letters("mlr", names), detail)
    return _whole(statement, proof["steps"], page, known)


def _whole(
    statement: Statement, whole: Json, page: "_Page", known: dict[int, Any]
) -> Iterator[str]:
    if id(whole) not in known:
        lemmas = [records.parse(each) for each, _ in whole["lemmas"]]
        table = records.parse_terms(whole.get("terms", ()))
        known[id(whole)] = Scope.of(statement, lemmas, Meter()), Pruner(table)
    (scope, pruner), is_chain = known[id(whole)], whole.get("chain")
    for lemma, (_, proof) in zip(scope.lemmas, whole["lemmas"], strict=True):
        goal = formula(page.relation(lemma.goal), ".")
        deeper = page.detail.deeper(1 if is_chain else LEMMA)
        if is_chain:
            yield f"{'We show that' if deeper else 'We have'} {goal}"
        elif deeper:
            given = [
                page.general(in_numbers(e)) for e in lemma.hypotheses if isinstance(e, Relation)
            ]
            yield f"We first show that {f'if {listed(given)}, then ' * bool(given)}{goal}"
        if deeper:
            yield from _whole(
                lemma, proof, replace(page, detail=deeper, names={}, labels={}), known
            )
    if is_chain:
        yield "These relations lead from one side of the claim to the other."
    elif last := whole["proofs"][-1]:
        yield "Now to the claim itself." * bool(scope.lemmas and page.detail.depth >= LEMMA)
        proof, _ = pruner.proof(
            scope, in_numbers(statement.goal), last, page.detail.depth, whole["steps"]
        )
        yield from page.proof(proof, is_last=True)
    else:
        yield "Multiplied out, the two sides can be compared term by term."


@dataclass
class _Page:
    """What the reader has been given so far.

    names: for long parts. labels: of facts and of formulas. reasons: for general facts, which are
    shown only where they are applied. witnesses: the sentences that introduce them, until needed.
    """

    numbers: Iterator[int]
    symbols: Iterator[str]
    indices: Iterator[str]
    detail: Detail
    names: dict[Term, Term] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    witnesses: dict[str, tuple[Variable, Step]] = field(default_factory=dict)
    reason: str = ""

    def short(self, term: Term) -> Term:
        parts = tuple(map(self.short, term.args)) if term not in self.names else ()
        return self.names.get(term) or Term(term.op, parts, term.value, term.shape)

    def relation(self, relation: Relation) -> str:
        left, right = map(self.short, sides(relation).terms)
        return written(Relation(left, relation.op, right))

    def general(self, fact: Fact, stop: str = "", label: str = "") -> str:
        """Write a fact with the range of each of its variables."""
        taken, ranges = set[str]().union(*(side.free for side in fact.goal.terms)), []
        while fact.variables:
            first = fact.variables[0]
            name = next(e for e in ("vwyxabc" if first.shape else "kljipqr") if e not in taken)
            ranges.append(_range(replace(first, name=name)))
            fact, taken = fact.substituted({first.name: var(name, *first.shape)}), {*taken, name}
        every = r" \quad \text{for all } " + r",\; ".join(ranges) if ranges else ""
        return formula(self.relation(fact.goal) + every, stop, label)

    def introducing(self, scope: Scope, *roots: Term, named: Iterable[Term] = ()) -> Iterator[str]:
        """Name each witness, each long part that recurs, and each point at which f is taken."""
        for key in [each for each in self.witnesses if any(each in root.free for root in roots)]:
            if key in self.witnesses:
                variable, step = self.witnesses.pop(key)
                yield from self.introducing(scope, subject := neat(step.args[0]))
                name = next(self.symbols if variable.shape else self.indices)
                self.names[variable.term] = var(name, *variable.shape)
                yield _WITNESSES[step.rule].format(
                    f"${name}$", formula(written(self.short(subject)))
                )
        parts = [*walk(*roots)]
        uses = Counter(arg for each in parts for arg in each.args)
        named = {*named, *(each.args[0] for each in parts if each.op in ("call", "gradient"))}
        free = scope.normal.variables.keys() - {e.args[0].value for e in parts if e.op in BINDERS}
        for part in parts:
            if (uses[part] > 1 or part in named) and part.args and part.free <= free:
                text = written(self.short(part))
                if length(text) > (6 if part in named else _LONG) and part not in self.names:
                    self.names[part] = var(name := next(self.symbols), *part.shape)
                    yield f"Put {formula(f'{name} = {text}', '.')}"

    def stated(self, scope: Scope, lead: str, fact: Fact, key: str = "") -> Iterator[str]:
        """Show a fact, unless the reader has it already."""
        yield from self.introducing(scope, *sides(fact.goal).terms)
        if (text := self.general(fact)) not in self.labels:
            label = f"({next(self.numbers)})" if key else ""
            self.labels.update({text: label} if key else {})
            is_repeated = lead == self.reason and lead.startswith(("By", "Since"))
            self.reason = lead
            yield f"{'Likewise' if is_repeated else lead} {self.general(fact, '.', label)}"
        self.labels[key] = self.labels.get(text, "")

    def step(self, step: Step) -> Iterator[str]:
        (rule, of, args, scope, facts, premises), key = step, [*step.facts, ""][0]
        if rule in _WITNESSES:
            self.witnesses[of] = scope.normal.variables[of], step
        lead = f"By {_REASONS[rule]}," if rule in _REASONS else "Hence" if premises else "Clearly"
        if rule == "given" and isinstance(least := scope.statement.hypotheses[of], Minimises):
            lead = f"Since {formula(written(least.point))} is a minimiser,"
        if rule == "at":
            lead = self.reasons.get(of) or f"By {self.labels.get(of, 'assumption')},"
        if premises is None:
            self.detail.omitted.add(True)
            lead = lead.replace("Clearly", "One shows that")
        if rule == "have" and premises and not _equation(scope.known[facts[-1]]):
            yield from self.proof(premises[0], key)
            return
        is_induction = rule == "induction" and len(premises or ()) == 2
        for place, premise in enumerate(premises or ()):
            yield from self.proof(premise, lead=_INDUCTION[place] if is_induction else "")
        for key in facts:
            if isinstance(fact := scope.known[key], list):
                arrays = [*map(neat, args)]
                yield from self.introducing(scope, *arrays)
                shown = [formula(written(self.short(each))) for each in arrays]
                metric = f", in the form of {shown.pop(0)}" if rule == "weighted_gram" else ""
                label = f"the semidefinite Gram matrix of {listed(shown)}{metric}"
                self.labels[key] = label if shown[1:] or metric else ""
            elif equation := _equation(scope.known[of] if rule == "at" else None):
                yield from self.stated(scope, lead, equation, key)
            elif fact.variables and not premises:
                self.reasons[key] = lead
            else:
                yield from self.stated(scope, lead, _equation(fact) or fact, key)

    def proof(
        self, proof: Proof, key: str = "", lead: str = "", is_last: bool = False
    ) -> Iterator[str]:
        """key: the name of the fact that it gives, if that is to have a label."""
        outer, scope = proof.outer.normal.variables, proof.scope
        witnesses = {each.of for each in proof.steps if each.rule in _WITNESSES}
        new = [v for name, v in scope.normal.variables.items() if name not in {*outer, *witnesses}]
        words = [f"take any {listed([formula(_range(each)) for each in new])}"] * bool(new)
        supposed = [k for k in scope.known if k.startswith(f"if{scope.depth}.")]
        inside = self
        if new or supposed:
            inside = replace(self, labels={**self.labels}, reason="")
        if supposed:
            facts = [inside.general(scope.known[name]) for name in supposed]  # type: ignore[arg-type]
            words.append(f"suppose that {listed(facts)}")
            inside.labels.update(dict.fromkeys(supposed, "that supposition"))
        if words:
            opening = f"{lead} {listed(words)}.".strip().replace("$$.", ".$$")
            yield opening[0].upper() + opening[1:]
        for step in proof.steps:
            yield from inside.step(step)
        used = sorted(
            {inside.labels.get(each, "") for each in proof.uses} - {""}, key=lambda e: (len(e), e)
        )
        if is_last and not new:
            yield f"The claim follows from {listed(used)}." * bool(used)
        else:
            lead = f"From {listed(used)} we get" if used else "We have"
            yield from inside.stated(scope, lead, Fact(proof.goal), key)
            self.labels[key], self.reason = inside.labels[key], ""
        is_all = is_last and not used
        is_told = is_all or not _is_linear(proof)
        if is_told and (deeper := self.detail.deeper(0 if is_all else ALGEBRA)):
            yield from inside.algebra(proof, deeper, "In detail: " * (not is_all))

    def algebra(self, proof: Proof, detail: Detail, lead: str) -> Iterator[str]:
        atoms = [*map(neat, proof.lowering.atoms)]
        shown = set(walk(*(neat(side) for side in proof.goal.terms)))
        for name in proof.uses:
            if isinstance(fact := proof.scope.known[name], Fact):
                shown.update(walk(*map(neat, fact.goal.terms)))
        long = [each for each in atoms if each.op in BINDERS and each in shown]
        yield from self.introducing(proof.scope, *long, named=long)
        parts = [*map(self.short, atoms)]
        is_loose = (*BINDERS, "add", "sub", "neg")
        names = [rf"\left({written(e)}\right)" if e.op in is_loose else written(e) for e in parts]
        stored = proof.stored["checker"], proof.stored["proof"]
        sentences = scalar.told(proof.lowering.statement, *stored, names, detail, proof.needed)
        for sentence in filter(None, sentences):
            yield f"{lead}{sentence[0].lower() if lead else sentence[0]}{sentence[1:]}"
            lead = ""
        self.reason = ""


def _range(variable: Variable) -> str:
    domain, text = variable.domain, written(variable.term)
    assert isinstance(domain, Numbers)
    if domain.low:
        text = f"{written(neat(domain.low))} {_BELOW[domain.open_low]} {text}"
    if domain.high:
        text = f"{text} {_BELOW[domain.open_high]} {written(neat(domain.high))}"
    return text


def _equation(fact: object) -> Fact | None:
    """Where a fact says that all inner products with a difference are 0, equate the two arrays."""
    if not (isinstance(fact, Fact) and fact.goal.op == "==" and len(fact.variables) == 1):
        return None
    shape = fact.variables[0].shape
    gaps = [e for e in walk(fact.goal.left) if e.op == "sub" and shape and e.shape == shape]
    return Fact(Relation(gaps[-1].args[1], "==", gaps[-1].args[0])) if gaps else None


def _is_linear(proof: Proof) -> bool:
    """Say whether the scalar step only adds up its facts, each times a product of variables."""

    def is_plain(factors: Sequence[str], terms: Sequence[str]) -> bool:
        sums = {str(place) for place, each in enumerate(factors) if " " in each}
        return all(sum(each in sums for each in term.split()[1:]) <= 1 for term in terms)

    return proof.needed is not None and all(
        is_plain(*given) if rule == "sum" else rule not in ("cholesky", "form", "squares", "logs")
        for rule, *given in proof.needed.values()
    )
