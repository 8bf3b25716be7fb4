"""Not every formula is a claim. These are the words that say so, and how far they reach."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from lemmalab.reading.facts import (
    EVENT,
    EVERYTHING,
    NOTHING,
    RANGE,
    Condition,
    Definition,
    Doubt,
    Fact,
    Force,
    Level,
    Reach,
    Scope,
)
from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import names
from lemmalab.reading.meaning.context import REASON, Obstacle, worst
from lemmalab.reading.prose import reaches
from lemmalab.reading.prose.clauses import Clause
from lemmalab.reading.prose.declarations import ZERO, defined, is_declaration
from lemmalab.reading.prose.givens import Given
from lemmalab.reading.prose.lexicon import CUES, NEUTRAL, SIGNALS
from lemmalab.reading.prose.sentences import Sentence, quoted

_REASONS = {
    "denial": "it may be denied, or only hoped for",
    "equation": "it may be an equation to solve",
    "contradiction": "it may rest on a supposition that is to be contradicted",
    "goal": "it may be a goal, shown before it is proved",
    "symmetry": "it holds only without loss of generality",
    "regime": "it may hold only in some case or regime",
    "range": "it may hold only in some range",
    "property": "it may hold only in a case that is given in words",
    "induction": "it may rest on an induction hypothesis",
    "passing": "it may be an approximation, a limit or an example",
    "loosely": "it may hold only in some range, or with some chance",
    "otherwise": "it holds only in the remaining case",
}
_FIRM = ("denial", "equation", "contradiction")
_LASTING = ("contradiction", "symmetry", "regime", "range", "property", "otherwise")
_SUPPOSED = ("contradiction", "symmetry", "regime", "passing", "otherwise")
_SIZES = {"larger", "smaller", "bigger", "greater", "exceeds", "positive", "negative", "nonzero"}
_SIZES |= {"nonnegative", "ordered", "beyond", "range", "interval"}
_PLACING = {"on", "at", "inside", "outside", "near", "along", "within", "heuristically"}
_CHOOSING = {"say", "treat", "focus", "remaining", "if necessary"}
_PARTS = {"term", "terms", "side", "sides", "factor", "denominator", "numerator", "summand", "sum"}
_ABSURD = {"impossible", "cannot", "contradict", "reverse", "opposite", "uniqueness", "false"}
_ABSURD |= {"converse", "conversely"}
_FORCING = set(
    """equality equalities equal equals force forces forcing must unique zero vanish vanishes only
    tight sharp coincide agree parallel proportional collinear aligned attained attains attaining
    achieved achieves extremal eigenvector necessarily same identical vertex minimum
    maximum smallest largest""".split()  # noqa: SIM905
)
_CONCLUDING = {"hence", "thus", "so", "therefore", "forces", "implies", "whence", "i.e.", "⇒"}
_DISOWNING = set(
    """true false wrong incorrect tempting naive naively mistake erroneously hope wish guess might
    would could fail fails cannot never whether hold follow write""".split()  # noqa: SIM905
)
_RESULTS = {"lemma", "theorem", "proposition", "corollary", "claim", "statement", "result"}
_POINTING_BACK = {"this", "that", "above", "preceding", "previous"}
_UNLESS = {"without", "if", "when", "for", "unless", "converse"}
_CHANGING = {"instead", "variant", "modify", "modified", "reverse", "reversed"}
FAULTY = {"false", "wrong", "incorrect", "erroneous", "flawed"}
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


def obstacle(said: dict[str, str], part: Sequence[Clause]) -> Obstacle | None:
    found = [
        Obstacle(f'after "{said[kind]}", {reason}', "", kind in _FIRM, kind != "goal", force)
        for kind, reason in _REASONS.items()
        if kind in said
        for force in [_force(kind, said[kind], part)]
    ]
    return worst(found)


def _force(kind: str, words: str, part: Sequence[Clause]) -> Force:
    """A case that is given by a sign or a size only bounds the values."""
    if kind == "property":
        supposes = any(e.role != "claim" and e.role != "since" and words in e.words for e in part)
        return (
            Force.BINDS
            if words not in _SIZES and (supposes or words in _CHOOSING)
            else Force.BOUNDS
        )
    return Force.BINDS if kind in _SUPPOSED else Force.BOUNDS


def of_step(
    said: dict[str, str],
    part: Sequence[Clause],
    clause: Clause,
    formula: Formula,
    sentence: Sentence,
) -> Obstacle | None:
    """Why the words around a formula of a proof may make it no claim, or may excuse it."""
    if clause.role == "since":  # a reason is no goal, and needs no induction
        apart = {"goal", "induction"} | ({"equation"} if "=" not in formula.signs else set())
        said = {kind: words for kind, words in said.items() if kind not in apart}
    found = [*filter(None, [obstacle(said, part)]), *_strange(part, clause, formula)]
    # A displayed calculation of several links is neither denied nor an equation to solve.
    is_disowned = "contradiction" in said or _DISOWNING.intersection(sentence.items)
    if formula.display and len(formula.signs) > 1 and not is_disowned:
        found = [replace(each, firm=False) for each in found]
    return worst(found)


def _strange(part: Sequence[Clause], clause: Clause, formula: Formula) -> Iterator[Obstacle]:
    if clause.implies:
        yield Obstacle("it is the premise of an implication", force=Force.BINDS)
    odd = [each for each in part if not each.relations and each.has_odd_words]
    for each in odd:
        if each.role == "claim" and not each.formulas and each.words[0] in _PLACING:
            yield Obstacle(f"{quoted(each.items)} may be a case", force=Force.BINDS)
    assigns = {"update", "assign", "assignment", "replace"}.intersection(
        w for e in part for w in e.words
    )
    if (
        assigns
        and formula.sides[0].kind == "symbol"
        and formula.sides[0] in formula.sides[-1].walk()
    ):
        yield Obstacle("it may be an assignment", firm=True)
    for each in odd if formula.signs == ("=",) else ():
        if each.role != "since" and not each.formulas:
            yield Obstacle(f"after {quoted(each.items)}, it may be an equation to solve")
    ends = formula.display and clause.items[-1] is formula and clause.role != "since"
    for each in [*odd, *[clause] * (clause.has_odd_words and not ends)]:
        # A reason that is not understood may be a fact that was never seen.
        if each is clause or each.role == "since":
            force = reaches.of_reason(each.words)
            yield Obstacle(
                f"{quoted(each.items)} was not understood", "", False, True, force, REASON
            )
    for each in odd:
        yield Obstacle(
            f"{quoted(each.items)} was not understood", "", False, True, Force.NAMES, REASON
        )
    if clause.role == "since" and is_declaration(formula):
        yield Obstacle("it is given as a reason, and may be a standing assumption")


def of_citing(formula: Formula, *, is_read: bool) -> Obstacle | None:
    """What it cites may say more than was read, or may hold for other members of a sequence."""
    if is_read and not formula.indices & set("tks"):
        return None
    return Obstacle("it may need more of what it cites", narrows=True, force=Force.NAMES)


def after(sentence: Sentence, proof: Sequence[Sentence]) -> Obstacle | None:
    """A sentence of other words just before a step may be its reason."""
    place = next(place for place, each in enumerate(proof) if each is sentence)
    for last in proof[max(place - 1, 0) : place]:
        words = [each for each in last.items if isinstance(each, str) and each.isalpha()]
        lead = set(takewhile(lambda each: isinstance(each, str) and each != ",", last.items))
        if last.items[:1] and last.items[0] in _PLACING and lead - NEUTRAL:
            return Obstacle(f"{quoted(last.items)} may be a case", force=Force.BINDS)
        if not any(f.signs for f in last.formulas) and len(set(words) - NEUTRAL - CUES.first) > 1:
            reason, force = f"{quoted(last.items)} was not understood", reaches.of_reason(words)
            return Obstacle(reason, "", False, True, force, REASON)
    return None


def in_words(sentence: Sentence) -> Doubt:
    """After "divide each vector by its length", only a near miss is evidence of a slip."""
    doubt = Doubt(frozenset({EVERYTHING}), quoted(sentence.items), reach=NOTHING)
    return replace(doubt, level=Level.PROOF, where=sentence.where)


def afterword(sentence: Sentence) -> Iterator[Doubt]:
    """The sentence after a result may add a condition to it, or take it back."""
    items, words = sentence.items, set(sentence.items)
    doubt = Doubt(sentence.names, quoted(items), level=Level.STATEMENT, where=sentence.where)
    is_about = not _RESULTS.isdisjoint(words) and not _POINTING_BACK.isdisjoint(words)
    if is_about and words & FAULTY and not words & _UNLESS:
        yield replace(doubt, names=frozenset({EVERYTHING}), firm=True)
    elif items[:1] in (("here",), ("where",)) or (is_about and "in" in items[:3]):
        yield replace(doubt, reach=reaches.widest([RANGE, reaches.in_passing(items)]))


def on_rules(sentence: Sentence, scope: Scope) -> Iterator[Doubt]:
    """After "we now step the other way instead", an earlier section's update rule may be gone."""
    words = set(sentence.items)
    if words & {"now", "here", "next", "section"} and words & _CHANGING:
        rules = (each for name in scope.facts for each in scope.of(Definition, name)[:1])
        about = frozenset(each.head.text for each in rules if each.old and each.head.kids)
        yield Doubt(about, quoted(sentence.items), soft=True, where=sentence.where)


def is_outright(formula: Formula, sentence: Sentence, proof: Sequence[Sentence]) -> bool:
    """A true line may say what is never strictly so, to force an equality or a contradiction."""
    for each in proof:
        if "contradiction" in SIGNALS.within(each.everything) or _ABSURD & set(each.everything):
            return False
    place = next(place for place, each in enumerate(proof) if each is sentence)
    if any(_FORCING.intersection(each.everything) for each in proof[max(place - 1, 0) : place + 2]):
        return False
    formulas = [f for each in proof[place : place + 2] for f in each.formulas]
    own = next((k for k, each in enumerate(formulas) if each is formula), 0)
    # An equation just before it, that defines nothing, may be the case of equality.
    later = [each for each in formulas[:own] if not defined(each.sides[0])] + formulas[own + 1 :]
    return not any(
        each.signs == ("=",) and (not each.display or min(len(names(s)) for s in each.sides) < 2)
        for each in later
    )


def is_solved(sentence: Sentence, proof: Sequence[Sentence]) -> bool:
    """Whether "hence x = 0" follows it, so that a near identity may be meant as it stands."""
    place = next(place for place, each in enumerate(proof) if each is sentence)
    items = [item for each in proof[place : place + 2] for item in each.items]
    return any(
        isinstance(one, Formula)
        and one.signs == ("=",)
        and one.sides[1] == ZERO
        and not _CONCLUDING.isdisjoint(items[max(k - 3, 0) : k])
        for k, one in enumerate(items)
    )


def lasting(sentence: Sentence, part: Sequence[Clause], said: dict[str, str]) -> Iterator[Fact]:
    """The doubts that a sentence casts on the rest of its proof, and the equations it solves."""

    def doubt(about: frozenset[str], force: Force, *, firm: bool = False) -> Doubt:
        reach, where = Reach(force, force, force), sentence.where
        return Doubt(
            about, quoted(sentence.items), firm, level=Level.PROOF, where=where, reach=reach
        )

    everything = frozenset({EVERYTHING})
    cases = [each for each in part if each.role in ("if", "for") and each.relations]
    is_dismissed = any(e.role == "claim" and e.words and not e.relations for e in part[1:])
    has_case = any(each.said[-1:] == ("case",) for each in part)
    has_case |= "case" in sentence.items and not sentence.formulas[1:] and "we" in sentence.items
    forces = [_force(kind, said[kind], part) for kind in _LASTING if kind in said]
    if has_case and not any(each.relations for each in part if each.role != "claim"):
        forces.append(Force.BINDS)
    if forces and not (is_dismissed and cases and said.keys() & set(_LASTING) == {"property"}):
        # "By rescaling x" is about x, and "on the event E" or "suppose not" about anything.
        is_named = said.keys().isdisjoint({"contradiction", "otherwise", "range"}) and not has_case
        is_named = is_named and not {"event", "events", "case", "regime"} & set(sentence.items)
        given = [each.names for each in part if each.role != "claim" or not each.relations]
        about = frozenset[str]().union(*given) if is_named else everything
        if said.get("regime") in ("event", "events") and forces.count(Force.BINDS) == 1:
            yield replace(doubt(everything, Force.BOUNDS), within=EVENT)
        else:
            yield doubt(about or everything, max(forces), firm="contradiction" in said)
    if any(each.role == "rider" and each.relations for each in part):
        yield doubt(sentence.names, Force.BOUNDS)
    if is_dismissed:
        # After "if x < 0 we are done", the proof goes on with the other case.
        signs = {sign for each in cases for f in each.relations for sign in f.signs}
        force = Force.BINDS if "\\ne" in signs else Force(signs != {"="})
        yield doubt(frozenset[str]().union(*(each.names for each in cases)), force)
    if "equation" in said or said.get("goal") in ("iff", "equivalent", "require", "need"):
        equations = [each for each in sentence.formulas if "=" in each.signs]
        if equations or not sentence.names or "goal" in said:
            yield doubt(sentence.names or everything, Force.BOUNDS)
        for each in equations if "equation" in said else ():
            if each.signs == ("=",) and not defined(each.sides[0]):
                left, right = each.sides
                solved = Condition(left, "=", right, generic=False, soft=True)
                yield replace(solved, level=Level.PROOF, where=sentence.where)
