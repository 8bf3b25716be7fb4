"""A typed statement and its certificate as a Coq theorem, with nothing assumed.

meaning, stating      what the statement says, in the library's definitions
frames, steps         follow the certificate; rules and classes name the lemma for each rule
normal, sums, atoms   prove that a fact equals what its scalar step takes it to be
plain                 proves what the checker finds evident
refuting              proves the negation, from a counterexample
"""

from collections.abc import Mapping, Sequence
from functools import cache, partial, reduce
from itertools import groupby
from typing import Any

from lemmalab.kernel.polynomials import Meter
from lemmalab.kernel.typed.facts import membership
from lemmalab.kernel.typed.scopes import Scope
from lemmalab.reporting.coq.script import Sign
from lemmalab.reporting.coq.statement import RELATIONS, conjunction
from lemmalab.reporting.coq.syntax import Unexportable, make
from lemmalab.reporting.coq.typed import atoms, steps, trees
from lemmalab.reporting.coq.typed.context import Sheet
from lemmalab.reporting.coq.typed.frames import Frame
from lemmalab.reporting.coq.typed.plain import Known, Prover, needed
from lemmalab.reporting.coq.typed.refuting import refutation
from lemmalab.reporting.coq.typed.stating import Stated
from lemmalab.statements import records
from lemmalab.statements.statement import Statement, Symmetric
from lemmalab.statements.terms import Term

__all__ = ["Sheet", "refutation", "theorem"]


def theorem(sheet: Sheet, name: str, proof: Mapping[str, Any]) -> str:
    """Return the theorem with its proof, and add to the sheet the lemmas that it needs."""
    _, text = _proved(sheet, records.parse(proof["statement"]), proof["steps"], is_guarded=True)
    return f"Theorem {name}{text}\n"


def _proved(
    sheet: Sheet, statement: Statement, whole: Mapping[str, Any], is_guarded: bool
) -> tuple[Stated, str]:
    lemmas = [records.parse(each) for each, _ in whole["lemmas"]]
    scope, is_chain = Scope.of(statement, lemmas, Meter()), bool(whole.get("chain"))
    stated = Stated.of(sheet, scope, is_guarded)

    def cited(place: int) -> tuple[Stated, str]:
        if (key := (lemmas[place], is_guarded and is_chain)) not in sheet.known:
            lemma, text = _proved(sheet, lemmas[place], whole["lemmas"][place][1], key[1])
            sheet.known[key] = lemma, sheet.named("Lemma", text)
        return sheet.known[key]

    table, here = records.parse_terms(whole.get("terms", ())), Prover(sheet)
    known = _memberships(here, statement, stated)
    frame = Frame(scope, here, stated.meaning, stated, known, steps.after, cited, table)
    if is_chain:
        proofs = _chained(frame, len(lemmas))
    else:
        frame, facts, proofs = frame.following(whole["steps"]), scope.goals(), []
        for place, group in groupby(stated.goals, lambda goal: goal[0]):
            proofs += frame.prove(facts[place], whole["proofs"][place], [c for _, c in group])
    lines = [stated.introduction(), *frame.lines, f"exact {conjunction(proofs)}."]
    tactics = "".join(f"  {line}\n" for line in lines)
    return stated, f" :\n{stated.written()}.\nProof.\n{tactics}Qed."


def _memberships(here: Prover, statement: Statement, stated: Stated) -> dict[str, Any]:
    """Prove what the kernel knows of each variable. Bounds on eigenvalues bound quadratic forms."""

    def loewner(claim: Term, proof: str, here: Prover, is_low: bool) -> str:
        if claim.op == "each":
            inside, binders, place = here.inside(claim)
            inner = loewner(trees.at(claim.args[2], place), f"({proof} {binders})", inside, is_low)
            return f"(fun {binders} => {inner})"
        size, matrix = claim.args[is_low].args
        given = f"{here.text(size, matrix)} {atoms.is_size(here, size)}"
        weak = f"(Rlt_le _ _ {proof})" if claim.op == "<" else proof
        return f"({'above_bottom' if is_low else 'below_top'} {given} {weak})"

    def known(variable: Any, place: int) -> Known:
        declared = stated.variables[variable.name]
        facts = membership(variable.term, variable.domain)
        k = place % (len(facts) // 2) if isinstance(variable.domain, Symmetric) else place
        claim, proof = declared.claims[k], f"D{declared.name}_{k}"
        if k == place:
            return claim, proof
        is_low = k == 0 and bool(variable.domain.low)
        return stated.meaning.fact(facts[place]), loewner(claim, proof, here, is_low)

    return {
        f"{each.name}:{place}": cache(partial(known, each, place))
        for each in statement.variables
        if stated.variables[each.name].claims
        for place in range(len(membership(each.term, each.domain)))
    }


def _chained(frame: Frame, count: int) -> list[str]:
    """Apply each link to the statement's own variables and hypotheses, and add up the slacks."""
    here, conditions, links = frame.here, list[Known](), list[Known]()
    own = [(claim, name) for name, claim in frame.stated.given.items()]
    for stated, name in map(frame.cited, range(count)):
        given = [each.name for each in stated.variables.values()]
        given += [name for each in stated.variables.values() for name in each.hypotheses(str)]
        given += [needed(here.among(own, claim), "a link") for claim in stated.given.values()]
        *defined, last = frame.applied(name, given, [claim for _, claim in stated.goals])
        conditions += defined
        links.append(last)
    *needs, goal = (claim for _, claim in frame.stated.goals)
    side, ways = frame.scope.statement.goal.left, []
    for link in frame.scope.lemmas:
        ways.append(link.goal.op == "==" and side != link.goal.left)
        side = link.goal.terms[not ways[-1]]
    proofs = [needed(here.among(conditions, claim), "a link's definedness") for claim in needs]
    return [*proofs, _added(here, links, ways, goal)]


def _added(here: Prover, links: Sequence[Known], is_reversed: Sequence[bool], goal: Term) -> str:
    if any(claim.op != goal.op for claim, _ in links) and goal.op not in RELATIONS:
        raise Unexportable("its links mix equations with the Loewner order")
    if goal.op not in RELATIONS:
        inside, binders, place = here.inside(goal)
        links = [
            (trees.at(claim.args[-1], place), f"({proof} {binders})") for claim, proof in links
        ]
        proof = _added(inside, links, is_reversed, trees.at(goal.args[-1], place))
        return f"(fun {binders} => {proof})"
    signs, slacks = list[Sign](), list[Term]()
    for (claim, proof), way in zip(links, is_reversed, strict=True):
        signs.append(here.of_slack(claim, proof).negated() if way else here.of_slack(claim, proof))
        slacks.append(make("neg", trees.slack(claim)) if way else trees.slack(claim))
    same = needed(here.equal(trees.slack(goal), reduce(Term.__add__, slacks)), "a chain")
    _, word, wanted = RELATIONS[goal.op]
    return f"(to_{word} {reduce(Sign.plus, signs).moved(same).of(wanted)})"
