"""Tells a whole certificate, in as much detail as there is room for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import Any

from lemmalab.evaluating.typeset import latex
from lemmalab.kernel.certificates import CHECKERS
from lemmalab.kernel.statement import Statement, parse
from lemmalab.kernel.typed import Checker, Leaf
from lemmalab.reporting.arguments import algebraic, analytic
from lemmalab.reporting.arguments.outline import Step, formula, symbol, told
from lemmalab.statements import records
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import Term, apply, const, dot, walk

DETAILS = ((20, 60), (4, 30), (2, 30), (1, 30), (0, 30), (0, 8))
"""How deep the reasons go, and how many terms a formula may have, from the fullest."""

MAX_CASES = 6
_ABRIDGED = "The certificate has every step."
_RULES = {
    "given": "hypothesis",
    "cite": "an earlier result",
    "interpolation": "the function's class",
    "holder": "Hölder's inequality",
    "triangle": "the triangle inequality",
    "cauchy": "the Cauchy-Schwarz inequality",
    "minkowski": "Minkowski's determinant inequality",
    "termwise": "summing term by term",
    "induction": "induction",
    "peel": "taking off one term",
    "extreme": "the definition of an extremum",
    **dict.fromkeys(
        ("eigenvalue", "symmetric", "semidefinite", "definite"), "the spectral theorem"
    ),
    **dict.fromkeys(("operator_norm", "product"), "the properties of matrix norms"),
    **dict.fromkeys(("to_squares", "from_squares"), "comparing squares"),
}


def argument(certificate: Any, room: int) -> str:
    """Return prose with $formulas$, of up to about `room` characters, or nothing if damaged."""
    try:
        steps = list(_cases(certificate["cases"]))
        main = [Step("Its preliminary steps are omitted."), *(e for e in steps if not e.is_aside)]
        versions = [steps, main] if any(each.is_aside for each in steps) else [steps]
        for version, (depth, width) in product(versions, DETAILS):
            sentences = told(version, depth, width)
            if sum(map(len, sentences)) <= room:
                break
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        return ""
    kept: list[str] = []
    while sentences and sum(map(len, kept)) + len(sentences[0]) <= room:
        kept.append(sentences.pop(0))
    if sentences:
        kept.append("The rest is omitted here." if kept else "It is too long for this page.")
    text = " ".join(kept)
    return text + f" {_ABRIDGED}" * bool(sentences or "omitted" in text or r"\cdots" in text)


def _cases(cases: Sequence[Any]) -> Iterator[Step]:
    proofs = [(case, k, each) for case in cases for k, each in enumerate(case["proofs"], start=1)]
    for case, branch, proof in proofs[:MAX_CASES]:
        setting = [f"{name} = {value}" for name, value in case["fixed"].items()]
        setting = [f"`{re.sub('[`$]', '', ', '.join(setting))}`"] if setting else []
        setting += [f"branch {branch} of the code"] * (len(case["proofs"]) > 1)
        if setting:
            yield Step(f"Take {' and '.join(setting)}.")
        if proof["checker"] == "typed":
            yield from _typed(proof)
        else:
            statement = parse(proof["statement"])
            names = [symbol(each.name) for each in statement.variables]
            yield from _scalar(statement, proof["checker"], proof["steps"], names)
    if len(proofs) > MAX_CASES:
        yield Step(f"The other {len(proofs) - MAX_CASES} cases are omitted.")


def _scalar(statement: Statement, checker: str, steps: Any, names: Sequence[str]) -> list[Step]:
    found = (algebraic if checker == "algebra" else analytic).outline(statement, steps, names)
    sides = [statement.nodes[side].value for side in statement.goals[0][::2]]
    if sides == [1, 0]:
        opening = Step("Suppose the hypotheses of this case, and that the claim fails.")
        return [opening, *found, Step("No point meets all of these conditions.")]
    return found or [Step("The hypotheses say so directly.")]


@lru_cache(maxsize=4096)
def _neat(term: Term) -> Term:
    """Undo what the checker's normal form does to products with 1 and to inner products."""
    args = tuple(map(_neat, term.args))
    match term.op, args:
        case "mul", (factor, other) if factor in (const(1), const(-1)):
            return other if factor == const(1) else apply("neg", other)
        case "sum", (index, low, high, Term("mul", factors)) if low == const(1):
            arrays = [e.args[0] for e in factors if e.op == "entry" and e.args[1] == index]
            if [e.shape for e in arrays if index.value not in e.free] == [(high,)] * 2:
                return dot(*arrays)
    return Term(term.op, args, term.value, term.shape)


def _written(subject: Term | Relation) -> str:
    """The checker's own indices have names that are no LaTeX."""
    if isinstance(subject, Relation):
        subject = Relation(_neat(subject.left), subject.op, _neat(subject.right))
    else:
        subject = _neat(subject)
    text = re.sub(r"[#@](\d)", lambda found: "ijklmnpqrs"[int(found[1])], latex(subject))
    return re.sub("[#@]", "", text)


def _typed(proof: Mapping[str, Any]) -> Iterator[Step]:
    """Tell each scalar step that is more than a check of definedness, the statement's own last."""
    checker, statement = Checker(CHECKERS), records.parse(proof["statement"])
    checker.check(statement, proof["steps"])
    rules: dict[str, set[str]] = {}
    _note_rules(proof["steps"], rules)
    leaves = [each for each in checker.leaves if each.goal.left != each.goal.right]
    for place, leaf in enumerate(leaves, start=1):
        steps = [*_facts(leaf, rules), *_conclusion(leaf)]
        goal = formula(_written(leaf.goal), ".")
        if place == len(leaves) and not proof["steps"].get("chain"):
            yield from (Step(f"It remains to show {goal}" if leaves[1:] else ""), *steps)
        elif leaf.uses:
            yield Step(f"We have {goal}", f"We show {goal}", steps, is_aside=True)
    if proof["steps"].get("chain"):
        yield Step("These relations lead from one side of the claim to the other.")
    elif not leaves:
        yield Step("Multiplied out, the two sides can be compared term by term.")


def _note_rules(part: Any, rules: dict[str, set[str]]) -> None:
    """Collect the rule behind each name of a step."""
    if isinstance(part, dict):
        for name, rule, of, _, premises in part.get("steps", ()):
            source = rules.get(str(of).rpartition(".")[0], {""}) if rule == "at" else {rule}
            rules.setdefault(name, set()).update(source)
            _note_rules(premises, rules)
        _note_rules([part.get("proofs"), *(proof for _, proof in part.get("lemmas", ()))], rules)
    elif isinstance(part, list):
        for each in part:
            _note_rules(each, rules)


def _facts(leaf: Leaf, rules: Mapping[str, set[str]]) -> Iterator[Step]:
    for name, fact in leaf.uses.items():
        if isinstance(fact, list):
            yield Step("A matrix of inner products is semidefinite.")
            continue
        rule, *others = rules.get(name.rpartition(".")[0], {""})
        lead = f"By {_RULES[rule]}," if rule in _RULES and not others else "We know that"
        yield Step(f"{lead} {formula(_written(fact.goal), '.')}")


def _conclusion(leaf: Leaf) -> list[Step]:
    def name(atom: Term) -> str:
        is_open = any(
            each.op in ("sum", "product", "maximum", "minimum") for each in walk(_neat(atom))
        )
        return (
            symbol(atom.value)
            if atom.op == "var"
            else f"({_written(atom)})"
            if is_open
            else _written(atom)
        )

    names = [name(each) for each in leaf.lowering.atoms]
    return _scalar(leaf.lowering.statement, leaf.checker, leaf.steps, names)
