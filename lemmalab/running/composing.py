"""Proves a paper's statements from the proved lines of their proofs, and from what those cite."""

from collections.abc import Sequence
from dataclasses import replace
from graphlib import TopologicalSorter

from lemmalab import proving
from lemmalab.kernel.certificates import typed_statements
from lemmalab.running.catalogue import Catalogue
from lemmalab.running.runner import Finished


def with_composed_proofs(catalogue: Catalogue, finished: Sequence[Finished]) -> list[Finished]:
    """A result that is proved in this way serves those that cite it, in its turn."""
    done = list(finished)
    uses = {id: each.claim.uses for id, each in catalogue.claims.items() if each.read}
    places: dict[str, list[int]] = {}
    for place, each in enumerate(done):
        if each.entry.address.link:
            places.setdefault(each.entry.check.claim.id, []).append(place)
    order = {entry.check.id: place for place, entry in enumerate(catalogue.entries)}

    def links(id: str, role: str) -> list[int]:
        own = [k for k in places.get(id, ()) if done[k].entry.check.options.role == role]
        return sorted(own, key=lambda k: order[done[k].entry.check.id])

    for id in TopologicalSorter(uses).static_order():
        cited = [k for used in uses.get(id, ()) for k in links(used, "printed")]
        for place in links(id, "printed"):
            done[place] = _composed(done[place], [done[k] for k in links(id, "step") + cited])
    return done


def _composed(goal: Finished, sources: Sequence[Finished]) -> Finished:
    outcome, link = goal.outcome, goal.entry.address.link
    is_open = outcome.verdict == "holds" and not (outcome.proof and outcome.proof["complete"])
    certificates = [each.outcome.proof["certificate"] for each in sources if each.outcome.proof]
    if not (is_open and link and certificates) or outcome.assumed:
        return goal
    earlier = [(stated, each) for each in certificates for stated in typed_statements(each)]
    proofs = [proving.composed(each, earlier, goal.entry.check.id) for each in link.readings]
    if not all(proofs):
        return goal
    evidence = {name: each for name, each in outcome.evidence.items() if name != "unproved"}
    reason = f"{outcome.reason} Proved, from its proof's lines and the results that it cites."
    return replace(
        goal, outcome=replace(outcome, reason=reason, evidence=evidence, proof=proofs[0])
    )
