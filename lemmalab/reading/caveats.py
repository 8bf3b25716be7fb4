"""Not every formula is a claim. These are the words that say so, and how far they reach."""

from collections.abc import Iterator, Sequence

from lemmalab.reading.facts import EVERYTHING, Doubt, Level
from lemmalab.reading.meaning.context import Obstacle
from lemmalab.reading.prose.clauses import Clause
from lemmalab.reading.prose.givens import Given
from lemmalab.reading.prose.lexicon import SIGNALS
from lemmalab.reading.prose.sentences import Sentence, quoted

_REASONS = {
    "denial": "it may be denied, or only hoped for",
    "equation": "it may be an equation to solve",
    "contradiction": "it may rest on a supposition that is to be contradicted",
    "goal": "it may be a goal, shown before it is proved",
    "symmetry": "it holds only without loss of generality",
    "regime": "it may hold only in some case or regime",
    "property": "it may hold only in a case that is given in words",
    "passing": "it may rest on an induction, a limit, a chance or an example",
    "otherwise": "it holds only in the remaining case",
}
_FIRM = ("denial", "equation", "contradiction")
_LASTING = ("contradiction", "symmetry", "regime", "property", "otherwise")
_PARTS = {"term", "terms", "side", "sides", "factor", "denominator", "numerator", "summand", "sum"}
UNESTABLISHED = {"denial", "goal"}
"""After these, later lines may not lean on the formula."""


def signals(part: Sequence[Clause], found: Sequence[Given]) -> dict[str, str]:
    """Each kind of signal with its words. A clause that was understood has none."""
    read = [each.clause for each in found if each.understood and each.facts]
    part = [each for each in part if each.role != "rider"]
    said: dict[str, str] = {}
    for clause in part:
        words = [*(clause.said if clause.cue != "chance" else ())]
        words += [] if any(clause is each for each in read) else clause.items
        own = SIGNALS.within(words)
        if clause.role == "since" and not clause.relations:
            # "Since f is not constant" denies nothing that follows.
            own = {kind: text for kind, text in own.items() if kind not in ("denial", "goal")}
        if clause.role == "since" or _PARTS.intersection(clause.words):
            own.pop("property", None)  # "the last term is positive" narrows nothing
        said = own | said
    whole = SIGNALS.within([item for each in part for item in (*each.said, *each.items)])
    said |= {
        kind: whole[kind] for kind in ("symmetry", "contradiction", "generally") if kind in whole
    }
    if any(
        clause.formulas and not clause.relations and "property" in SIGNALS.within(clause.items)
        for clause in part
    ):
        said.pop("property", None)  # the symbols that it names are doubted, and no others
    formulas = [each for each in found if each.clause.formulas]
    if any(each.clause.relations for each in formulas) and all(e.understood for e in formulas):
        said.pop("symmetry", None)  # what may be assumed was read, and is a hypothesis
    return said


def obstacle(said: dict[str, str]) -> Obstacle | None:
    for kind, reason in _REASONS.items():
        if kind in said:
            return Obstacle(f'after "{said[kind]}", {reason}', firm=kind in _FIRM)
    return None


def lasting(sentence: Sentence, part: Sequence[Clause], said: dict[str, str]) -> Iterator[Doubt]:
    """The doubts that a sentence casts on the rest of its proof."""

    def doubt(names: frozenset[str], *, firm: bool = False) -> Doubt:
        return Doubt(names, quoted(sentence.items), firm, level=Level.PROOF, where=sentence.where)

    has_case = any(each.said[-1:] == ("case",) for each in part)
    gives = any(each.relations for each in part if each.role != "claim")
    if said.keys() & set(_LASTING) or (has_case and not gives):
        yield doubt(frozenset({EVERYTHING}), firm="contradiction" in said)
    if any(each.role == "rider" and each.relations for each in part):
        yield doubt(sentence.names)
    if any(each.role == "claim" and each.words and not each.relations for each in part[1:]):
        # After "if x < 0 we are done", the proof goes on with the other case.
        cases = [each.names for each in part if each.role in ("if", "for") and each.relations]
        yield doubt(frozenset[str]().union(*cases))
    if "equation" in said or said.get("goal") in ("iff", "equivalent", "require", "need"):
        equations = [each for each in sentence.formulas if "=" in each.signs]
        if equations or not sentence.names or "goal" in said:
            yield doubt(sentence.names or frozenset({EVERYTHING}))
