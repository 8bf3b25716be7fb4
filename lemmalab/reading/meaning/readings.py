"""Every reading of a relation, with what stands in the way of a fair counterexample."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from lemmalab.reading.facts import Condition, Definition, Doubt, Fact, Force, Kind, Level
from lemmalab.reading.formulas.nodes import Node, Unread, factors, names, product, symbol
from lemmalab.reading.formulas.signs import COMPARISONS, MIRRORED
from lemmalab.reading.meaning import randomness, ranges, ranks, trials
from lemmalab.reading.meaning.assembly import Goal, Reading, reading
from lemmalab.reading.meaning.context import Choices, Misread, Obstacle, TooLong, worst
from lemmalab.reading.meaning.expressions import summands
from lemmalab.reading.meaning.inference import inferred
from lemmalab.reading.meaning.reductions import cancelled, peeled
from lemmalab.reading.meaning.weighing import Draft, Understood, surely, weighed
from lemmalab.statements.terms import IllTyped

_MOST_AMBIGUITIES = 3


def understood(goal: Goal, prior: Mapping[ranks.Key, int], *, tried: bool = True) -> Understood:
    """prior: the ranks that the rest of the claim suggests. tried: whether numbers are put in."""
    try:
        draft = _best(_oriented(goal), prior)
        granted = dict.fromkeys(text for each in draft.bare for text in each.trusted)
        found = weighed(draft, tried=tried)
        if found.perhaps and found.fails == 1:
            found = surely(found, weighed(_best(_sure(_oriented(goal)), prior), tried=tried))
        if tried and draft.goal.sign == "=" and _is_stuck(found):
            found = _by_algebra(found, draft.goal, prior)
        return replace(found, granted=tuple(granted))
    except Unread as error:
        return Understood(obstacle=Obstacle(f"{error} is not understood", error.hint))
    except RecursionError:
        return Understood(obstacle=Obstacle("it is nested too deeply"))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        # One link must not cost the reader the rest of the paper.
        return Understood(obstacle=Obstacle(f"a fault in lemmalab stopped its reading: {error!r}"))


def _is_stuck(found: Understood) -> bool:
    if found.is_identity or found.repair or found.suspicion or not found.obstacle:
        return False
    return bool(found.fails or not (found.readings and trials.instances(found.readings[0])))


def _by_algebra(found: Understood, goal: Goal, prior: Mapping[ranks.Key, int]) -> Understood:
    """What the equation looks like by itself, since its context may only bury a slip."""
    own = names(goal.left) | names(goal.right)
    for keeps in (True, False)[: 1 + any(goal.scope.of(Definition, each) for each in own)]:
        scope = replace(goal.scope.keeping(partial(_is_notation, definitions=keeps)), later={})
        alone = replace(goal, scope=scope, premises=(), chance=None)
        other = weighed(_attempt(alone, prior), tried=True)
        if other.readings and other.fails <= bool(other.supported):
            break
        if other.repair or other.suspicion:
            repair = other.repair if found.fails else None
            return replace(found, repair=repair, suspicion=other.suspicion)
    return found


def _is_notation(fact: Fact, *, definitions: bool) -> bool:
    if isinstance(fact, Definition):
        return definitions or fact.arguments is not None
    if isinstance(fact, Condition):
        return len(fact.names) == 1 and "number" in (fact.left.kind, fact.right.kind)
    return not isinstance(fact, Doubt) or fact.misleads


def _sure(goal: Goal) -> Goal:
    """The relation without what is only perhaps in force."""
    scope = goal.scope.keeping(lambda each: isinstance(each, Doubt) or not each.is_perhaps)
    premises = tuple(each for each in goal.premises if not each.is_perhaps)
    return replace(goal, scope=scope, premises=premises)


def _best(goal: Goal, prior: Mapping[ranks.Key, int]) -> Draft:
    """The relation as it stands, or else a smaller one that implies it."""
    whole = _attempt(goal, prior)
    if not whole.bare and (plain := _folded(goal)) and (other := _attempt(plain, prior)).bare:
        goal, whole = plain, other
    found = worst(whole.obstacles)
    if not found or whole.is_identity:
        return whole
    if not found.firm and (rest := cancelled(goal)):
        reduced = _attempt(rest, prior)
        lesser = worst(reduced.obstacles)
        if reduced.bare and not (whole.bare and lesser and lesser.force >= found.force):
            whole = reduced
    inner, depth = whole, 0
    while inner.is_hopeless and depth < 5 and (smaller := peeled(goal)):
        goal, inner, depth = smaller, _attempt(smaller, prior), depth + 1
    return whole if inner.is_hopeless else inner


def _folded(goal: Goal) -> Goal | None:
    """The relation with no definition put in."""
    own = names(goal.left) | names(goal.right)
    if not (given := [each for name in sorted(own) for each in goal.scope.of(Definition, name)]):
        return None
    force = Force.BINDS if any(e.level == Level.STATEMENT for e in given) else Force.BOUNDS
    caveat = Obstacle(f"the definition at {given[0].where} could not be put in", force=force)
    scope = goal.scope.changing(own, lambda each: None if each in given else each)
    return replace(goal, scope=scope, caveat=worst([*filter(None, [goal.caveat]), caveat]))


def _oriented(goal: Goal) -> Goal:
    if goal.sign in MIRRORED:
        goal = replace(goal, left=goal.right, sign=MIRRORED[goal.sign], right=goal.left)
    if goal.sign not in (*COMPARISONS, "\\lesssim"):
        raise Unread(f"the relation ${goal.sign}$")
    terms = summands(goal.right)
    orders = [each for each in terms if factors(each)[0].text in ("O", "\\mathcal{O}")]
    if len(orders) != 1 or len(factors(orders[0])) != 2 or goal.sign not in ("=", "\\le"):
        return goal
    taken = (Node("minus", "", (each,)) for each in terms if each != orders[0])
    gap = Node("sum", "", (*summands(goal.left), *taken))
    gap = Node("fence", "| |", (gap,)) if goal.sign == "=" else gap
    return replace(goal, left=gap, sign="O", right=factors(orders[0])[1]._replace(text="| |"))


def _attempt(goal: Goal, prior: Mapping[ranks.Key, int]) -> Draft:
    failure: Exception | None = None
    for choices in _typings(goal, prior):
        try:
            return _draft(goal, choices)
        except IllTyped as error:
            failure = failure or error
        except Unread as error:
            return Draft(goal, faults=(Obstacle(f"{error} is not understood", error.hint),))
        except TooLong:
            return Draft(goal, faults=(Obstacle("it is too long"),))
        except Misread as error:
            return Draft(goal, faults=(Obstacle(f"{error} is not understood"),))
    unknown = sorted(n for n in names(goal.left) | names(goal.right) if not goal.scope.of(Kind, n))
    hint = f"let ${unknown[0]}$ be ..." if unknown else ""
    return Draft(goal, faults=(Obstacle(f"its types do not fit: {failure}", hint),))


def _typings(goal: Goal, prior: Mapping[ranks.Key, int]) -> Iterator[Choices]:
    """The ranks that use suggests, with and without the rest of the claim."""
    scope = goal.scope
    nodes = [Node("relation", goal.sign, (goal.left, goal.right))]
    seen: list[str] = []
    waiting = sorted(names(goal.left) | names(goal.right))
    while waiting and len(seen) < 40:
        seen.append(name := waiting.pop(0))
        for fact in scope.about(name)[-8:]:
            if isinstance(fact, Definition):
                head = fact.head
                if fact.arguments is not None:
                    head = product((head, Node("fence", "( )", tuple(map(symbol, fact.arguments)))))
                nodes.append(Node("relation", "=", (head, fact.body)))
                waiting += sorted(names(fact.body) - {*seen, *waiting})
            elif (
                isinstance(fact, Condition) and not fact.universal and (fact.level or fact.standing)
            ):
                nodes.append(Node("relation", fact.sign, (fact.left, fact.right)))
    shapes = (kind.shape or _domain(kind) for name in seen for kind in scope.of(Kind, name))
    sizes = list(dict.fromkeys(size for shape in shapes for size in reversed(shape) if size))
    default = symbol("d'" if "d" in seen and scope.about("d") else "d")
    for given in (prior, {}) if any(name in seen for name, _ in prior) else ({},):
        found = inferred(nodes, scope, given)
        size = [*sizes, *ranges.lengths(nodes[0], found), default][0]
        yield Choices(found, size, merged={} if len(sizes) > 1 else None)


def _domain(kind: Kind) -> tuple[Node | None, ...]:
    domain = dict(kind.parameters).get("domain")
    return (
        domain.kids[1:]
        if domain and domain.kind == "power" and domain.kids[1].kind == "symbol"
        else ()
    )


def _variants(goal: Goal, choices: Choices, *, every: bool) -> list[Reading]:
    """Its usual reading, and one for each ambiguity that counts. One that is ill typed is none."""
    first = reading(goal, choices)
    open_ones = [name for name, even in first.ambiguities.items() if even or every]
    found = [first]
    ways = [frozenset([name]) for name in open_ones[:_MOST_AMBIGUITIES]]
    for others in ways + [frozenset(open_ones)] * (len(open_ones) > 1):
        try:
            other = reading(goal, replace(choices, others=others))
        except (IllTyped, Unread):
            continue
        if all(other.statement != each.statement for each in found):
            found.append(other)
    return found


def _draft(goal: Goal, choices: Choices) -> Draft:
    found = Draft(goal, tuple(_variants(goal, choices, every=False)))
    first = found.bare[0]
    if (
        first.statement.goal.op == "=="
        and not found.bare[1:]
        and trials.is_identity(first.statement)
    ):
        return replace(found, is_identity=True)
    facts = [each for n in names(goal.left) | names(goal.right) for each in goal.scope.about(n)]
    may_be_tied = goal.premises or any(each.soft or isinstance(each, Definition) for each in facts)
    if first.is_loose and found.obstacles and not (may_be_tied or first.refines):
        return found
    if not (first.passed_over or first.refines) and all(first.ambiguities.values()):
        return found
    ways, faults = _ways(goal, replace(choices, supported=True), first), list[Obstacle]()
    for one, its in ways:
        try:
            helped = tuple(_variants(one, its, every=True))
            return replace(found, helped=helped, faults=tuple(faults[:1]), others=_others(ways))
        except (IllTyped, Unread, TooLong, Misread) as error:
            faults.append(Obstacle(f"the lines before it do not fit: {error}", narrows=True))
    return replace(found, faults=tuple(faults[:1]))


def _ways(goal: Goal, choices: Choices, bare: Reading) -> Iterator[tuple[Goal, Choices]]:
    """The ways in which a link may follow from what came before, the fullest first."""
    ways = [choices]
    if any(map(randomness.operators, (goal.left, goal.right))):
        is_told = randomness.has_moments(goal.scope, goal.left, goal.right, goal.premises)
        is_nested = any("{E}" in each.name for each in bare.statement.variables)
        if is_told or is_nested or goal.sign == "=":
            ways.insert(not is_told, replace(choices, expectations="unknown"))
    yield from ((goal, each) for each in ways)
    choices = ways[0]
    if bare.substituted and goal.premises and (plain := _folded(goal)):
        yield plain, choices
    own = sorted(names(goal.left) | names(goal.right))
    rules = ([e for e in goal.scope.of(Definition, name) if e.head.kids] for name in own)
    newest = [its[0] for its in rules if len({each.body for each in its}) > 1]
    if newest:  # a sequence may have a closed form beside its recurrence
        yield (
            replace(goal, scope=goal.scope.changing(own, lambda e: None if e in newest else e)),
            choices,
        )
    # One premise may not fit, or may bring in so much that no instance meets it.
    if len(goal.premises) > 1:
        yield replace(goal, premises=goal.premises[:1]), choices
    if goal.premises:
        yield replace(goal, premises=()), choices


def _others(ways: Iterator[tuple[Goal, Choices]]) -> Iterator[Sequence[Reading]]:
    for goal, choices in ways:
        with suppress(IllTyped, Unread, TooLong, Misread):
            yield _variants(goal, choices, every=False)
