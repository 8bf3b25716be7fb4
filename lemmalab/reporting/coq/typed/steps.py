"""Takes one step of a certificate: a rule, a hypothesis, an instance, a definition or a lemma."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import Any

from lemmalab.kernel.typed import facts
from lemmalab.reporting.coq.statement import conjunction
from lemmalab.reporting.coq.syntax import Unexportable
from lemmalab.reporting.coq.typed import classes, rules, trees
from lemmalab.reporting.coq.typed.context import Declared
from lemmalab.reporting.coq.typed.frames import Frame
from lemmalab.reporting.coq.typed.plain import Known, needed
from lemmalab.reporting.coq.typed.rules import Step
from lemmalab.reporting.coq.typed.stating import guards
from lemmalab.reporting.coq.typed.trees import at, put
from lemmalab.statements.statement import Functions, Minimises, Relation, Symmetric
from lemmalab.statements.terms import Term, var


def after(frame: Frame, stored: Sequence[Any]) -> Frame:
    name, rule, of, places, proofs = stored
    args = [frame.table[place] for place in places]
    scope, premises = frame.scope.after(name, rule, of, args)

    @cache
    def known(place: int) -> Known:
        if rule in _RULES:
            return frame.have(*_RULES[rule](step, place))
        if rule not in rules.TEMPLATES:
            raise Unexportable(f"the library for Coq has no rule {rule}")
        return frame.have(*step.filled(rules.TEMPLATES[rule], place))

    witness, meaning = cache(lambda: _witness(step)), frame.meaning
    if len(scope.normal.variables) > len(frame.scope.normal.variables):
        meaning = meaning.declaring(of, lambda: frame.here[witness()[0]])
    given = [*zip(premises, proofs, strict=True)]
    step = Step(frame, name, rule, of, args, given, scope, meaning, known, witness)
    if rule == "define":
        return replace(frame, scope=scope, here=frame.here.declaring(_defined(step)))
    names = [key for key, fact in scope.known.items() if fact is not frame.scope.known.get(key)]
    found = {k: partial(known, int(k[len(name) + 1 :])) for k in names if k.startswith(f"{name}.")}
    return replace(frame, scope=scope, meaning=meaning, facts={**frame.facts, **found})


def _witness(step: Step) -> tuple[str, str]:
    """Introduce the variable that the rule gives. Return its name, and what is known of it."""
    sheet = step.frame.here.sheet
    name, known = sheet.fresh("u"), sheet.fresh("H")
    if step.rule == "extreme":
        low, high, _ = step.trees[0].args
        declared, proof = Declared(name, "nat", low, high), f"proj2 {rules.extreme(step)}"
    elif step.rule in rules.WITNESSES:
        declared, proof = Declared(name, "vector"), rules.WITNESSES[step.rule].format_map(step)
    else:
        raise Unexportable(f"the library for Coq has no rule {step.rule}")
    sheet.declared[name] = declared
    pattern = " & ".join([name, *declared.hypotheses(str), known])
    step.frame.lines.append(f"destruct ({proof}) as ({pattern}).")
    return name, known


def _hypothesis(step: Step) -> Known:
    """Meet the conditions that lie beneath the surface."""
    frame = step.frame
    claim, proof = frame.stated.given[f"A{step.of}"], f"A{step.of}"
    shown = guards(frame.scope, frame.meaning, [fact for fact, _ in step.premises])
    places = {trees.tidied(each): place for place, each in shown}
    while claim.op == "implies" and (place := places.get(trees.tidied(claim.args[0]))) is not None:
        claim, proof = claim.args[1], f"({proof} {step.premise(place, claim.args[0])})"
    return claim, proof


def _given(step: Step, place: int) -> Known:
    hypothesis = step.scope.statement.hypotheses[step.of]
    if isinstance(hypothesis, Minimises):
        return classes.minimiser(step, place, hypothesis, _hypothesis(step)[1])
    return rules.dual(*step.known(0)) if place else _hypothesis(step)


def _defined(step: Step) -> Declared:
    """Add the equation to what is declared of its variable, which the normal form then replaces."""
    frame, [variable] = step.frame, step.args
    equation = step.scope.statement.hypotheses[step.of]
    [value] = [side for side in equation.terms if side != variable]
    claim = frame.meaning.fact(facts.in_numbers(Relation(variable, "==", value)))
    declared = frame.here[frame.meaning.variables[variable.value]().name]
    proof = needed(frame.here.carried(_hypothesis(step), claim), "a definition")
    name, text = f"D{declared.name}_{len(declared.claims)}", frame.here.sheet.text(claim, 200)
    frame.lines.append(f"assert ({name} : {text}) by exact {proof}.")
    return declared._replace(claims=(*declared.claims, claim))


def _at(step: Step, place: int) -> Known:
    if place:
        return rules.dual(*step.known(0))
    (claim, proof), here, used = step.frame.known(step.of), step.frame.here, 0
    for term in step.args:
        claim = trees.opened(claim)
        if claim.op == "each":
            value, (low, high, _) = step.frame.meaning.index(term), claim.args
            ends = f"(conj {step.ordered(used, low, value)} {step.ordered(used + 1, value, high)})"
            proof, used = f"({proof} {here.text(value)} {ends})", used + 2
        else:
            value = step.frame.meaning(term)
            proof = f"({proof} {here.text(value)})"
        claim = at(claim.args[-1], value)
    for rest in range(used, len(step.premises)):
        claim, proof = claim.args[1], f"({proof} {step.premise(rest, claim.args[0])})"
    return claim, proof


def _cite(step: Step, place: int) -> Known:
    if place:
        return rules.dual(*step.known(0))
    frame, here, lemma = step.frame, step.frame.here, step.scope.lemmas[step.of]
    (stated, name), places = frame.cited(step.of), {f: k for k, (f, _) in enumerate(step.premises)}
    others = [each for each in lemma.variables if not isinstance(each.domain, Functions)]
    terms = {variable.name: term for variable, term in zip(others, step.args, strict=True)}
    values: dict[str, Term] = {}
    for key, declared in stated.variables.items():
        if key not in terms:
            values[declared.name] = var(frame.stated.variables[key].name)
        elif declared.type == "nat":
            values[declared.name] = frame.meaning.index(terms[key]).args[0]
        else:
            values[declared.name] = frame.meaning(terms[key])
    given = [here.text(each.argument(values)) for each in stated.variables.values()]
    for variable in others:
        declared, term = stated.variables[variable.name], terms[variable.name]
        shown = facts.membership(term, facts.moved(variable, terms).domain)
        if declared.low:
            pairs = zip(shown, pairwise(put(side, values) for side in declared.chain), strict=False)
            given.append(conjunction([step.ordered(places[fact], *pair) for fact, pair in pairs]))
        if isinstance(variable.domain, Symmetric):
            shown = [*shown[: len(shown) // 2], facts.in_numbers(facts.symmetry(term))]
        for k, claim in enumerate(trees.opened(put(each, values)) for each in declared.claims):
            if k == len(shown):
                given.append(needed(here.evident(claim), "a whole number"))
            else:
                given.append(step.premise(places[shown[k]], claim))
    for key, claim in stated.given.items():
        hypothesis = lemma.hypotheses[int(key[1:])] if key[0] == "A" else None
        if isinstance(hypothesis, Relation):
            fact = facts.in_numbers(facts.put(hypothesis, terms))
            given.append(step.premise(places[fact], put(claim, values)))
        else:
            own = [(each, proof) for proof, each in frame.stated.given.items()]
            given.append(needed(here.among(own, put(claim, values)), "a cited function"))
    return put(stated.goals[-1][1], values), f"({' '.join([name, *given])})"


_RULES: Mapping[str, Callable[[Step, int], Known]] = {
    **rules.RULES,
    **{"given": _given, "at": _at, "cite": _cite, "interpolation": classes.interpolation},
    **{"monotone": classes.monotone, "congruence": classes.congruence},
}
