"""Proves a paper's statements from the proved lines of their proofs, and from what those cite."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from graphlib import TopologicalSorter

from lemmalab import proving
from lemmalab.declaring.claims import Outcome
from lemmalab.evaluating.typeset import latex
from lemmalab.judging.links import EITHER
from lemmalab.kernel.certificates import typed_statements
from lemmalab.reading.outline import Link
from lemmalab.running.catalogue import Catalogue
from lemmalab.running.resume import Store
from lemmalab.running.runner import Finished
from lemmalab.statements.statement import Statement
from lemmalab.statements.terms import Term

Proved = tuple[Statement, dict]
"""A statement, and the certificate that holds its proof."""


def composed(
    catalogue: Catalogue, finished: Sequence[Finished], store: Store, *, resume: bool = True
) -> Iterator[Finished]:
    """Yield each line that gains a proof. It then serves those that come after it, in its turn.

    The checker sees the whole certificate, so a gap, a circle or a premise too many gives none.
    """
    uses = {id: each.claim.uses for id, each in catalogue.claims.items() if each.read}
    lines: dict[tuple[str, str], list[Finished]] = {}
    for each in finished:
        if link := each.entry.address.link:
            lines.setdefault((each.entry.check.claim.id, link.role), []).append(each)
    for id in TopologicalSorter(uses).static_order():
        cited = [each for used in uses.get(id, ()) for each in lines.get((used, "printed"), ())]
        steps = lines.get((id, "step"), [])
        for role in ("step", "printed"):
            for place, goal in enumerate(own := lines.get((id, role), [])):
                sources = cited if role == "step" else steps + cited
                if outcome := _remembered(goal, sources, store, resume):
                    own[place] = replace(goal, outcome=outcome)
                    yield own[place]


def _is_proved(outcome: Outcome) -> bool:
    return bool(outcome.proof and outcome.proof["complete"])


def _remembered(
    goal: Finished, sources: Sequence[Finished], store: Store, resume: bool
) -> Outcome | None:
    """An attempt that failed is kept too, since it costs most."""
    is_open = goal.outcome.verdict in ("holds", "inconclusive") and not _is_proved(goal.outcome)
    certificates = [each.outcome.proof["certificate"] for each in sources if each.outcome.proof]
    if not (is_open and certificates):
        return None
    request = replace(goal.request, note=" ".join(each["seal"] for each in certificates))
    kept = store.find(request)
    if not (kept and resume):
        store.save(kept := Finished(request, _attempted(goal, certificates)))
    return kept.outcome if _is_proved(kept.outcome) else None


def _searched(link: Link, outcome: Outcome) -> tuple[Statement, ...]:
    """Its readings, with the premises if the search needed those."""
    is_supported = link.supported and outcome.reading == EITHER.join(map(latex, link.supported))
    return link.supported if is_supported else link.readings


def _chain(goal: Statement, earlier: Sequence[Proved]) -> list[Proved]:
    """The fewest links that lead from its left side to its right, in whatever order they stand."""
    paths: dict[Term, list[Proved]] = {goal.goal.left: []}
    for side in (reached := [goal.goal.left]):
        for link in earlier:
            ends = link[0].goal.terms
            for start, end in (ends, ends[::-1]) if link[0].goal.op == "==" else (ends,):
                if start == side and end not in paths:
                    paths[end] = [*paths[side], link]
                    reached.append(end)
    return paths.get(goal.goal.right, [])


def _attempted(goal: Finished, certificates: list[dict]) -> Outcome:
    outcome, link, proofs = goal.outcome, goal.entry.address.link, []
    earlier = [(stated, each) for each in certificates for stated in typed_statements(each)]
    for statement in _searched(link, outcome) if link else ():
        ways = filter(None, (_chain(statement, earlier), earlier))
        attempts = (proving.composed(statement, way, goal.entry.check.id) for way in ways)
        if not (proof := next(filter(None, attempts), None)):
            return outcome
        proofs.append(proof)
    evidence = {name: each for name, each in outcome.evidence.items() if name != "unproved"}
    reason = "Proved, from the lines of its proof or the results that it cites."
    reason = f"{outcome.reason} {reason}" if outcome.verdict == "holds" else reason
    return replace(outcome, verdict="holds", reason=reason, evidence=evidence, proof=proofs[0])
