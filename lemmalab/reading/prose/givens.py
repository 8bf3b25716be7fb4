"""The facts that the clauses of a sentence give, and the doubts that they leave."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from lemmalab.reading.facts import (
    ANYTHING,
    NOTHING,
    RANGE,
    Condition,
    Definition,
    Doubt,
    Fact,
    Kind,
)
from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import (
    Node,
    Unread,
    factors,
    indices,
    latex,
    names,
    number,
    scripts,
)
from lemmalab.reading.prose import declarations, reaches, salvage
from lemmalab.reading.prose.clauses import Clause
from lemmalab.reading.prose.descriptions import Description, applied, described, stated
from lemmalab.reading.prose.lexicon import NEUTRAL
from lemmalab.reading.prose.sentences import quoted

_GRADES = {"smoothness", "modulus", "lipschitz"}


@dataclass
class Given:
    """What one clause gives. declared: the symbols that it introduces."""

    clause: Clause
    facts: list[Fact] = field(default_factory=list)
    declared: set[str] = field(default_factory=set)
    understood: bool = True


def givens(clauses: Sequence[Clause], function: str = "") -> list[Given]:
    """A description may reach back to "a and b", or on from "positive a" to "and b"."""
    found: list[Given] = []
    subjects: list[Node] = []
    waiting: list[tuple[Given, Node]] = []
    carried, spoken = Description(), set[str]()
    for clause in clauses:
        given, description = Given(clause), described(clause.items)
        is_whole = description is not None
        description = description if is_whole else described(salvage.essential(clause.items))
        found.append(given)
        if clause.cue not in ("", "same"):
            waiting, carried = [], Description()
        try:
            if description is None:
                raise Unread("")
            given.facts += stated(description)
            own = _heads(description)
            if description.subject and own:
                bare = not description and not description.subject.signs
                leads = bool(description) and not isinstance(clause.items[0], Formula)
                waiting = [pair for pair in waiting if not _is_apart(pair[0], clause, description)]
                subjects = own if leads else [head for _, head in waiting] + own
                is_sized = carried.traits & {"vector", "matrix"} and "<" in str(
                    description.subject
                ).replace(">", "<")
                shares = bare or (
                    "and" in clause.joint and not (is_sized or "function" in carried.traits)
                )
                description = carried if carried and shares and not description else description
                carried = replace(description, subject=None) if leads else carried
                waiting = [*waiting, *((given, head) for head in own)] if not description else []
                if clause.role in ("let", "all", "for") and not bare:
                    given.declared |= _introduced(description, clause, own)
            elif description and (description.subject or not subjects):
                if description.traits - {"number", "constant", "random"} or description.attributes:
                    raise Unread("")
                continue
            if any(getattr(each, "shape", None) for each in given.facts):  # "a parameter in R^d"
                description = replace(description, traits=description.traits - {"number"})
            if description:
                for head in subjects:
                    given.facts += applied(description, head, function)
                if description.traits or any(name != "of" for name, _ in description.attributes):
                    given.declared |= {each.text for each in subjects}
            given.declared |= _typed(given.facts, clause)
            if not is_whole:
                doubt = salvage.doubt_of(clause, subjects, clause.relations)
                is_function = "function" in description.traits and "of" not in clause.words
                given.facts.append(doubt.at_most(NOTHING) if is_function else doubt)
            kinds = (each for each in given.facts if isinstance(each, Kind))
            spoken |= {each.head.text for each in kinds if "function" in each.traits}
            function = next(iter(spoken)) if len(spoken) == 1 else "" if spoken else function
        except Unread:
            if not clause.formulas and NEUTRAL.issuperset(clause.items) and not clause.cue:
                continue
            about = [head for _, head in waiting] if clause.formulas else subjects
            sets = [
                f.head for e in found for f in e.facts if isinstance(f, Kind) and "set" in f.traits
            ]
            about = about or (sets[-1:] if clause.cue == "with" else [])
            about = about if clause.cue in ("", "with", "such", "same") else []
            of_set = any(each in sets for each in about)
            given.facts = salvage.salvaged(clause, about, of_set=of_set)
            doubts = [each for each in given.facts if isinstance(each, Doubt)]
            given.understood = not doubts
            declares = clause.role in ("let", "all", "for")
            given.declared = {n for each in doubts if each.within and declares for n in each.names}
            last = [each for each in salvage.spoken(clause.items) if not each.display]
            subjects = [k.head for each in last for k in declarations.subjects(each)] or subjects
            waiting = []
    return _explained(found)


def _is_apart(earlier: Given, clause: Clause, description: Description) -> bool:
    """The last words of "let r > 0 and B be symmetric", or "... be an integer", are not about r."""
    signs = {sign for each in earlier.clause.relations for sign in each.signs}
    is_one = signs and description and {"a", "an"}.intersection(clause.words)
    return bool(is_one or ("matrix" in description.traits and signs & {"<", ">", "\\le", "\\ge"}))


def _explained(found: list[Given]) -> list[Given]:
    """In "f is smooth, that is, A", the formula says what the words mean.

    If the words were understood then the formula adds nothing, and otherwise they add nothing.
    """
    for place, given in enumerate(found):
        before = found[:place]
        follows = next(
            (e for e in found[place:] if e.clause.relations and not e.clause.inner), None
        )
        if not (before and follows and follows.understood):
            continue
        if given.clause.explains or (given.clause.role == "such" and not before[-1].clause.names):
            nameless = takewhile(lambda each: not each.clause.names, reversed(before))
            for each in {id(e): e for e in (before[-1], *nameless)}.values():
                # After a colon, a formula may only add to what the words say.
                is_said = given.clause.cue or reaches.stated(each.clause.words) != ANYTHING
                if is_said and reaches.STRUCTURES.isdisjoint(each.clause.words):
                    each.facts = [_named(fact) for fact in each.facts]
        kinds = [each for each in before[-1].facts if isinstance(each, Kind)]
        classed = {
            k.head.text
            for k in kinds
            if "convex" in k.traits or _GRADES & dict(k.parameters).keys()
        }
        if given.clause.explains and classed:
            own = classed.union(*(names(node) for k in kinds for _, node in k.parameters))
            for each in found[place:]:
                each.facts = [f for f in each.facts if not _restates(f, classed, own)]
    return found


def _named(fact: Fact) -> Fact:
    return replace(fact, reach=NOTHING) if isinstance(fact, Doubt) and not fact.within else fact


def _restates(fact: Fact, functions: set[str], own: set[str]) -> bool:
    is_about = isinstance(fact, Condition) and functions & fact.names and fact.sign != "="
    return bool(is_about and len(fact.names - own) == 2 and not indices(fact.left) - set("it"))  # type: ignore[union-attr]


def _heads(description: Description) -> list[Node]:
    subject = description.subject
    if subject is None:
        return []
    if (
        (head := declarations.defined(subject.sides[0]))
        and head[1]
        and (not subject.signs or subject.signs[0] in declarations.DEFINING)
    ):
        return [head[0]]
    chained = description.traits & {"whole", "real"} and subject.signs[:1] != ("\\in",)
    sides = declarations.named(subject)
    return [
        k.head for side in (sides if chained else [declarations.subjects(subject)]) for k in side
    ]


def _introduced(description: Description, clause: Clause, heads: list[Node]) -> set[str]:
    formula = clause.formulas[0]
    if formula.signs and declarations.is_declaration(formula):
        return {kind.head.text for side in declarations.named(formula) for kind in side}
    return {each.text for each in heads}


def _typed(facts: list[Fact], clause: Clause) -> set[str]:
    """In "if x > 0" or "if A is symmetric", the symbol is as good as introduced."""
    typed = {e.head.text for e in facts if isinstance(e, Kind) and (e.shape or "real" in e.traits)}
    bounded = {
        name
        for formula in clause.relations
        if declarations.is_declaration(formula)
        for name in formula.names
        if len(name) == 1 and name.islower()
    }
    return typed | bounded | {each.head.text for each in facts if isinstance(each, Definition)}


def quantified(found: list[Given], dummies: Collection[str] = ()) -> list[Given]:
    """Mark what "for all x" does to the hypotheses beside it: they hold for every such x.

    A bound holds for every value of `dummies` too, though nothing says so.
    """
    inner = [each for each in found if each.clause.inner]
    heads = [kind.head for each in inner for kind in each.facts if isinstance(kind, Kind)]
    unread = (f for each in inner if not each.understood for f in each.clause.formulas)
    heads += [kind.head for each in unread for kind in declarations.subjects(each)]
    bound = {head.text for head in heads if not head.kids}
    restricted = any(not each.understood or each.clause.asserts for each in inner)
    limits = [f for each in inner for f in each.facts if isinstance(f, Condition)]
    some = {
        n
        for e in found
        if e.clause.said == ("for", "some")
        or (e.clause.cue == "exists" and e.clause.names <= set("ijt"))
        for f in e.clause.formulas
        for n in f.names
    }
    fixed = {
        n
        for e in found
        if e.clause.said in (("fix",), ("let",)) and not e.clause.inner
        for n in e.clause.names
    }
    for given in found:
        if given.clause.inner:
            continue
        facts: list[Fact] = []
        for fact in given.facts:
            every = bound.union(dummies) if getattr(fact, "sign", "=") != "=" else bound
            if isinstance(fact, Condition) and (kind := _smoothness(fact, every)):
                facts.append(kind)
                continue
            if isinstance(fact, Condition):
                own = indices(fact.left) | indices(fact.right)
                if some & (own | (fact.names & set("uvwxyz"))):
                    facts.append(Doubt(fact.names, quoted(given.clause.items), reach=RANGE))
                    continue
                counted = every & (indices(fact.left) | indices(fact.right))
                only = tuple(each for each in limits if each.names & bound & (own | fact.names))
                generic = bool(inner) or (fact.generic and not fixed & own & set("ij"))
                universal = fact.names & every - counted
                fact = replace(fact, generic=generic, universal=universal, only=only)
                if restricted:
                    reach = reaches.stated(given.clause.relations)
                    facts.append(Doubt(fact.names, quoted(inner[0].clause.items), reach=reach))
                    if counted and not all(each.understood for each in inner):
                        continue
                    fact = replace(fact, soft=True)
            elif isinstance(fact, Definition):
                free = indices(fact.head).union(fact.arguments or ())
                fact = replace(fact, only=tuple(each for each in limits if each.names & free))
                if any(_rivals(fact, e) for g in found for e in g.facts):
                    fact = replace(fact, unsure="is defined by cases")
            elif isinstance(fact, Doubt):
                fact = replace(fact, names=fact.names - bound or fact.names)
            facts.append(fact)
        given.facts = facts + list(_extents(inner, facts))
    return found


def _rivals(fact: Definition, other: Fact) -> bool:
    return isinstance(other, Definition) and other.head == fact.head and other.body != fact.body


def _smoothness(fact: Condition, bound: set[str]) -> Kind | None:
    """A Lipschitz gradient that is given by its formula."""
    sides = [
        inner if (inner := scripts(e))[1] in (None, number(2)) else None
        for e in (fact.left, factors(fact.right)[-1])
    ]
    if fact.sign != "\\le" or len(factors(fact.right)) != 2 or not (sides[0] and sides[1]):
        return None
    (slopes, _, power), (points, _, other) = sides[0], sides[1]
    constant, ends = factors(fact.right)[0], sorted(names(points))
    heads = [e for e in slopes.walk() if e.kind == "symbol" and e.text in names(slopes) - {*ends}]
    if (
        power
        or other
        or len(ends) != 2
        or not (heads and {*ends} <= bound)
        or constant.kind != "symbol"
    ):
        return None
    one, two = (f"\\nabla {latex(heads[0])} ({each})" for each in ends)
    forms = [f"\\| {a} - {b} \\|" for pair in ((one, two), ends) for a, b in (pair, pair[::-1])]
    if latex(slopes) not in forms[:2] or latex(points) not in forms[2:]:
        return None
    return Kind(heads[0], None, frozenset({"function"}), (("smoothness", constant),))


def _extents(inner: list[Given], facts: list[Fact]) -> Iterator[Kind]:
    """After "a_i > 0 for i = 1, ..., n", the list of the a_i ends at n."""
    bounds = [fact for each in inner for fact in each.facts if isinstance(fact, Condition)]
    for kind in facts:
        if isinstance(kind, Kind) and len(kind.head.kids) == 1:
            firsts = [each.left for each in bounds if each.right == kind.head.kids[0]]
            lasts = [each.right for each in bounds if each.left == kind.head.kids[0]]
            if firsts and lasts:
                yield Kind(kind.head, parameters=(("first", firsts[0]), ("last", lasts[0])))
