"""Every reading of a relation, and whether a counterexample to them would be fair."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from lemmalab.reading.facts import Condition, Definition, Kind
from lemmalab.reading.formulas.nodes import Node, Unread, factors, names, product, symbol
from lemmalab.reading.formulas.signs import COMPARISONS, MIRRORED
from lemmalab.reading.meaning import ranks, reversals, slips
from lemmalab.reading.meaning.assembly import Goal, Reading, reading
from lemmalab.reading.meaning.context import Choices, Obstacle, TooLong
from lemmalab.reading.meaning.expressions import summands
from lemmalab.reading.meaning.reductions import cancelled, peeled
from lemmalab.reading.meaning.tidying import minimal
from lemmalab.statements.statement import Statement
from lemmalab.statements.terms import IllTyped

_MOST_AMBIGUITIES = 3


@dataclass(frozen=True)
class Understood:
    """The fields of a link that depend on its meaning.

    is_hopeless: it has no reading, or an unknown that nothing ties to its other side.
    """

    readings: tuple[Statement, ...] = ()
    supported: tuple[Statement, ...] = ()
    premises: tuple[str, ...] = ()
    obstacle: Obstacle | None = None
    is_identity: bool = False
    is_hopeless: bool = True
    opposite: tuple[Statement, ...] = ()


def understood(goal: Goal, prior: Mapping[ranks.Key, int]) -> Understood:
    """`prior` has the ranks that the rest of the claim suggests."""
    try:
        goal = _oriented(goal)
        whole = _attempt(goal, prior)
        if not whole.obstacle or whole.is_identity:
            return whole
        if not whole.obstacle.firm and (rest := cancelled(goal)):
            reduced = _attempt(rest, prior)
            if reduced.readings and (not reduced.obstacle or not whole.readings):
                whole = reduced
        inner, depth = whole, 0
        while inner.is_hopeless and depth < 5 and (smaller := peeled(goal)):
            goal, inner, depth = smaller, _attempt(smaller, prior), depth + 1
        return whole if inner.is_hopeless else inner
    except Unread as error:
        return Understood(obstacle=Obstacle(f"{error} is not understood", error.hint))
    except (RecursionError, TooLong):
        return Understood(obstacle=Obstacle("it is too long, or nested too deeply"))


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


def _attempt(goal: Goal, prior: Mapping[ranks.Key, int]) -> Understood:
    failure: Exception | None = None
    for choices in _typings(goal, prior):
        try:
            return _readings(goal, choices)
        except IllTyped as error:
            failure = failure or error
        except Unread as error:
            return Understood(obstacle=Obstacle(f"{error} is not understood", error.hint))
    unknown = sorted(n for n in names(goal.left) | names(goal.right) if not goal.scope.of(Kind, n))
    hint = f"let ${unknown[0]}$ be ..." if unknown else ""
    return Understood(obstacle=Obstacle(f"its types do not fit: {failure}", hint))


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
        found = ranks.inferred(nodes, scope, given)
        yield Choices(found, [*sizes, default][0], merged={} if len(sizes) > 1 else None)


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


def _readings(goal: Goal, choices: Choices) -> Understood:
    bare = _variants(goal, choices, every=False)
    first = bare[0]
    obstacles = [*filter(None, [goal.caveat]), *(each for one in bare for each in one.obstacles)]
    is_equation = first.statement.goal.op == "==" and len(bare) == 1
    if is_equation and slips.is_identity(first.statement):
        plain = replace(first.statement, hypotheses=first.needs)
        return Understood(
            (minimal(plain),), obstacle=_worst(obstacles), is_identity=True, is_hopeless=False
        )
    may_slip = is_equation and not goal.is_solved and not any(each.firm for each in obstacles)
    helped: list[Reading] = []
    # Only a line that mentions it can tie a loose unknown to the other side.
    is_lost = first.is_loose and bool(obstacles) and not _may_be_tied(goal)
    if not is_lost and (first.passed_over or not all(first.ambiguities.values())):
        try:
            helped = _variants(goal, replace(choices, supported=True), every=True)
        except (IllTyped, Unread, TooLong) as error:
            obstacles.append(Obstacle(f"the lines before it do not fit: {error}", narrows=True))
    obstacles += [each for one in helped for each in one.obstacles]
    readings, supported = (tuple(each.statement for each in one) for one in (bare, helped))
    may_slip = may_slip and bool(obstacles or helped) and not any(map(slips.is_identity, supported))
    is_plain = goal.is_outright and not (first.substituted or first.is_inner)
    if may_slip and (
        slips.is_slip(first.statement, substituted=first.substituted, inner=first.is_inner)
        or (is_plain and goal.in_chain and slips.is_multiple(first.statement))
    ):
        # No earlier line is needed to see it, and none can excuse it.
        return Understood(readings, is_hopeless=False)
    is_hopeless = all(each.is_loose for each in (*bare, *helped))
    found = Understood(
        readings,
        obstacle=_worst(obstacles),
        is_hopeless=is_hopeless,
        opposite=_opposite(goal, readings, obstacles),
    )
    if supported == readings:
        return found
    premises = tuple(dict.fromkeys(text for each in helped for text in each.trusted))
    return replace(found, supported=supported, premises=premises)


def _opposite(
    goal: Goal, readings: tuple[Statement, ...], obstacles: list[Obstacle]
) -> tuple[Statement, ...]:
    if goal.is_inner or not (goal.is_outright and obstacles):
        return ()
    if any(each.firm or not each.narrows for each in obstacles):
        return ()
    logs = [any(each.text == "log" for each in side.walk()) for side in (goal.left, goal.right)]
    if logs[0] != logs[1]:
        return ()  # in base two, log(1 + x) >= x is true up to 1
    in_chain = goal.in_chain or not goal.is_step
    turned = [found for each in readings if (found := reversals.opposite(each, in_chain=in_chain))]
    return tuple(turned) if len(turned) == len(readings) else ()


def _may_be_tied(goal: Goal) -> bool:
    facts = (
        each for name in names(goal.left) | names(goal.right) for each in goal.scope.about(name)
    )
    soft = (each for each in facts if each.soft or (isinstance(each, Definition) and each.unsure))
    return bool(goal.premises) or any(isinstance(e, Definition) or e.standing for e in soft)


def _worst(obstacles: list[Obstacle]) -> Obstacle | None:
    return next((each for each in obstacles if each.firm), next(iter(obstacles), None))
