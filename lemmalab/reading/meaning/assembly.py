"""One reading of a relation, as the smallest statement that says it."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import TypeVar

from lemmalab.reading.facts import Condition, Scope
from lemmalab.reading.formulas.nodes import Node, Unread, brackets, scripts
from lemmalab.reading.meaning import (
    arrays,
    chances,
    domains,
    expressions,
    fairness,
    hypotheses,
    integrals,
    moments,
    outcomes,
    projections,
    randomness,
    symbols,
    trials,
)
from lemmalab.reading.meaning.algebra import ONE, ZERO, linear, tidy_indices
from lemmalab.reading.meaning.chances import NeedsOtherwise
from lemmalab.reading.meaning.context import Choices, Context, Obstacle, Origin, SameSize
from lemmalab.reading.meaning.hypotheses import Found
from lemmalab.reading.meaning.tidying import free, rewritten, simplified
from lemmalab.statements.statement import (
    Domain,
    Hypothesis,
    Law,
    Numbers,
    Relation,
    Statement,
    Variable,
)
from lemmalab.statements.terms import Term, chance, const, substitute, var, walk

H = TypeVar("H", bound=Hypothesis)


@dataclass(frozen=True)
class Goal:
    """A relation in its scope. The sign is one of `COMPARISONS`, or says "up to a constant".

    chance: the probability with which it is claimed. premises: earlier lines that it may use.
    caveat: why its words may make it no claim.
    is_inner: it compares only what stands inside the sides of the paper's relation.
    is_outright: nothing around it suggests that it is denied, or that it forces an equality.
    is_astray: its sign points against another of its chain.
    in_chain: it is one of several links. is_solved: something is concluded to be zero from it.
    """

    left: Node
    sign: str
    right: Node
    scope: Scope
    is_step: bool = False
    chance: Node | None = None
    premises: tuple[Condition, ...] = ()
    caveat: Obstacle | None = None
    is_inner: bool = False
    is_outright: bool = False
    in_chain: bool = False
    is_solved: bool = False
    is_astray: bool = False


@dataclass(frozen=True)
class Reading:
    """ambiguities: each with whether its two ways are equally likely.

    trusted: the soft facts that it uses. passed_over: there are some that it could use.
    substituted: a definition was put in. needs: its side conditions.
    leaning: the hypotheses that are soft, with their words in `trusted`.
    is_loose: it has an unknown that nothing ties to its other side.
    refines: with soft facts, its unknowns would be read more closely.
    perhaps: those of `trusted` that confirm nothing.
    """

    statement: Statement
    obstacles: tuple[Obstacle, ...] = ()
    ambiguities: dict[str, bool] = field(default_factory=dict)
    trusted: tuple[str, ...] = ()
    passed_over: bool = False
    substituted: bool = False
    needs: tuple[Hypothesis, ...] = ()
    is_loose: bool = False
    is_inner: bool = False
    leaning: dict[Hypothesis, str] = field(default_factory=dict)
    refines: bool = False
    perhaps: frozenset[str] = frozenset()


def reading(goal: Goal, choices: Choices) -> Reading:
    """Raise Unread or IllTyped if the relation cannot be read so."""
    is_random = randomness.has_law(goal.scope, goal.left, goal.right)
    ways = ("exact", "inside", "finite", "unknown")[0 if is_random else 1 :]
    if (
        is_random
        and goal.sign == "="
        and choices.expectations == "exact"
        and _is_exact(goal, choices)
    ):
        return _reading(goal, replace(choices, expectations="unknown"))
    for way in ways if choices.expectations == "exact" else (choices.expectations,):
        if way == "finite" and choices.supported:
            continue  # earlier lines bear on expectations best as unknowns
        try:
            return _reading(goal, replace(choices, expectations=way))
        except NeedsOtherwise:
            continue
        except integrals.NotClosed:
            return reading(goal, replace(choices, closed=False))
        except SameSize as found:
            merged = {**(choices.merged or {}), found.args[0]: found.args[1]}
            if len(merged) > 30:
                raise Unread("the size of each array") from None
            return reading(goal, replace(choices, merged=merged))
    raise Unread("its expectations")


def _is_exact(goal: Goal, choices: Choices) -> bool:
    """Whether an equation follows from the means and variances of its laws, with no sampling."""
    if not any(map(randomness.operators, (goal.left, goal.right))):
        return False
    try:
        statement = _reading(goal, replace(choices, expectations="unknown")).statement
    except (NeedsOtherwise, integrals.NotClosed, SameSize):
        return False
    return bool(trials.instances(statement)) and not trials.breaks(statement)


def _reading(goal: Goal, choices: Choices) -> Reading:
    cx = _context(goal, choices)
    relation = _goal(cx, goal)
    layout, named = arrays.laid_out(cx)
    for is_last in (False, True):
        # Its hypotheses may run over further families, or over more of these.
        if layout:
            cx = replace(_context(goal, choices), arrays=layout)
            for name in {n for array in layout.values() for size in array.sizes for n in size.free}:
                symbols.size(cx, Node("symbol", name))
            relation = _goal(cx, goal)
        found, special = _hypotheses(cx, goal)
        if is_last or (wider := arrays.laid_out(cx))[0] == layout:
            break
        layout, named = wider
    for noticed in (cx.uses, cx.unfolded):
        noticed[:] = {id(each): each for each in noticed}.values()  # type: ignore[assignment]
    cx.tacit = {each: text for each, text in cx.tacit.items() if found.get(each) != ""}
    for each in cx.needs:
        found[each] = ""
    for name, size in named.items():
        relation, found = _resized(cx, relation, found, name, size)
    used, found = _connected(cx, relation, found, special)
    _check_laws(cx, relation, found, used, special)
    narrowing = domains.narrowing(cx, found)
    bounds = domains.intervals(cx, found)
    trusted = [text for text in found.values() if text]
    sizes = {n for name in used for size in cx.origins[name].term.shape for n in size.free}
    sizes |= {n for t in walk(*relation.terms) if t.op == "identity" for n in t.free}
    variables = []
    for name in _ordered(cx, used, special):
        if name in special:
            variables.append(Variable(name, cx.origins[name].term.shape, special[name]))
        else:
            variable, tacit = domains.variable(cx, name, bounds, name in sizes)
            variables.append(variable)
            trusted += [tacit] if tacit else []
            is_claimed = (domains.bound(relation) or [""])[0] == name  # a guess is no proof of it
            is_unsure = "positive" in tacit and (is_claimed or fairness.has_sign(cx, name))
            cx.perhaps.update([tacit] * is_unsure)
    left = [h for h in found if not ((b := domains.bound(h)) and b[:2] in bounds)]
    kept = simplified(left, variables, set(cx.needs))
    words, forcing = rewritten(found, variables)
    found = words | found
    cx.perhaps.update(forcing)
    statement = Statement(tuple(variables), tuple(kept), relation)
    trusted += [text for each, text in cx.tacit.items() if each in kept or each in narrowing]
    for definition in (each for each in cx.unfolded if each.soft):
        trusted.append(text := f"the definition at {definition.where}")
        cx.perhaps.update([text] * definition.is_perhaps)
    trusted += cx.trusted
    if trials.diverges(statement):
        cx.doubt("an integral may diverge, or could not be worked out", firm=True)
    obstacles = (*fairness.doubts(cx, statement), *cx.obstacles, *fairness.gaps(cx, statement))
    is_loose = fairness.is_loose(cx, statement) or (cx.limiting and _is_wanting(cx, statement))
    if choices.expectations == "finite":
        statement, cx.passed_over = outcomes.finite(cx, statement), True
        obstacles += (Obstacle("its distribution is not known, and it fails for some"),)
    trusted += [text for text, granted in cx.granted.items() if not granted]
    return Reading(
        statement,
        obstacles,
        cx.ambiguities,
        tuple(dict.fromkeys(trusted)),
        cx.passed_over,
        bool(cx.unfolded),
        tuple(new for new, old in zip(statement.hypotheses, kept, strict=True) if old in cx.needs),
        is_loose,
        goal.is_inner
        or "average" in cx.spellings
        or (choices.expectations != "exact" and bool(cx.averaged)),
        {
            new: found.get(old, "")
            for new, old in zip(statement.hypotheses, kept, strict=True)
            if found.get(old)
        },
        cx.refines,
        frozenset(cx.perhaps),
    )


def _is_wanting(cx: Context, statement: Statement) -> bool:
    """Whether finite stages are of no use to it, so that it had better be compared inside."""
    if cx.choices.supported:
        return not any("lies in" in text for text in cx.granted)
    return trials.breaks(statement)


def _context(goal: Goal, choices: Choices) -> Context:
    lowest: dict[str, int] = {}
    applied: list[Node] = []
    nodes = [*goal.left.walk(), *goal.right.walk()]
    for node in nodes:
        if node.kind == "product":
            applied += [
                one for one, other in zip(node.kids, node.kids[1:], strict=False) if brackets(other)
            ]
        elif node.kind == "symbol" and node.kids:
            try:
                form = linear(symbols.index(node.kids[symbols.time(node)], {}))
            except Unread:
                continue
            if form:
                lowest[node.text] = min(form[1], lowest.get(node.text, form[1]))
    counts = Counter(each for each in nodes if each.kind == "symbol")
    alone = frozenset(each.text for each in counts - Counter(scripts(e)[0] for e in applied))
    return Context(
        goal.scope,
        choices,
        expressions.term,
        {},
        lowest,
        alone,
        goal.is_step,
        (goal.left, goal.right),
    )


def _hypotheses(cx: Context, goal: Goal) -> tuple[Found, dict[str, Domain]]:
    """Also the domains of its functions and random variables."""
    sums = dict(cx.sums)
    found: Found = {}
    special: dict[str, Domain] = {}
    premises = goal.premises if cx.choices.supported else ()
    cx.passed_over |= bool(goal.premises)
    hypotheses.gathered(cx, found, premises, sums)
    projections.grant(cx)
    found.update({each: text for text, granted in cx.granted.items() for each in granted})
    count = len(cx.uses)
    for name in list(cx.origins):
        if domain := domains.parameters(cx, name, found):
            special[name] = domain
    if len(cx.uses) > count:
        more: Found = {}
        hypotheses.gathered(cx, more, (), {})
        random = {name for name, domain in special.items() if isinstance(domain, Law)}
        found = {h: t for h, t in more.items() if not random & free(h)} | found
    return found, special


def _goal(cx: Context, goal: Goal) -> Relation:
    is_order = goal.sign in ("\\lesssim", "O")
    relation = hypotheses.related(cx, goal.left, "\\le" if is_order else goal.sign, goal.right, {})
    if cx.limiting and relation.op in ("<", "!="):
        raise Unread("a strict inequality with a supremum, a series or a sum over a set")
    sums = (each for each in walk(*relation.terms) if each.op == "sum" and relation.op == "<=")
    for name in sorted(
        {n for each in sums for n in each.args[2].free if n[0] == "|" and "rm{d}" not in n}
    ):
        cx.granted.setdefault(f"${name}$ is at least 1", [])
    numbers = (each for side in cx.sides for each in side.walk() if each.kind == "number")
    if relation.op == "==" and any(len(each.text.partition(".")[2]) > 1 for each in numbers):
        cx.doubt("its decimals may be rounded", firm=True)
    cx.spellings["moments"] = set(moments.atoms(cx, relation.terms))
    if is_order:
        unnamed = cx.variable("C_{0}", (), Origin(ZERO))
        relation = Relation(relation.left, "<=", unnamed * relation.right)
        for name in cx.whole & relation.right.free:
            cx.needs.append(Relation(const(2), "<=", var(name)))
        counts = relation.right.free - {"C_{0}"}
        if goal.sign == "O" and not counts <= cx.whole:
            cx.doubt("it is not said in which limit the order holds", firm=True)
    cx.averaged = {each for each in walk(*relation.terms) if each.op == "mean"}
    if cx.choices.expectations == "inside" and cx.averaged:
        cx.miss("it is checked inside its expectations, as the distribution is not known")
        relation = chances.pointwise(cx, relation)
    cx.averaging = 1  # the expectations of its hypotheses are not looked inside
    if goal.chance and cx.choices.expectations != "exact":
        cx.doubt("it is claimed with some probability, under a law that is not known", firm=True)
    elif goal.chance:
        if relation.op not in ("<=", "<"):
            raise NeedsOtherwise
        level = cx.term(goal.chance, {})
        failure = level.args[1] if level.op == "sub" and level.args[0] == ONE else 1 - level
        cx.need(ZERO, "<", failure)
        if failure.op == "var":
            cx.need(failure, "<", ONE)
        fails = chance(relation.right, "<" if relation.op == "<=" else "<=", relation.left)
        relation = Relation(fails, "<=", failure)
    return relation


def _resized(
    cx: Context, goal: Relation, found: Found, name: str, size: arrays.Size
) -> tuple[Relation, Found]:
    """An array of T + 1 entries has a size of its own, in which T is then written."""
    plain, extra = size
    found[Relation(const(extra + 1), "<=", var(name))] = ""
    shapes = {n for origin in cx.origins.values() for size in origin.term.shape for n in size.free}
    if plain in shapes:
        return goal, found | {Relation(var(name), "==", var(plain) + extra): ""}

    def put(relation: H) -> H:
        if not isinstance(relation, Relation):
            return relation
        values = {plain: var(name) - extra}
        left, right = (tidy_indices(substitute(side, values)) for side in relation.terms)
        return replace(relation, left=left, right=right)

    cx.needs[:] = map(put, cx.needs)
    return put(goal), {put(each): text for each, text in found.items()}


def _connected(
    cx: Context, goal: Relation, found: Found, special: dict[str, Domain]
) -> tuple[set[str], Found]:
    """Keep what is tied to the goal by more than a size."""
    used, kept = set(free(goal)), Found()
    sizes = {n for origin in cx.origins.values() for size in origin.term.shape for n in size.free}
    while True:
        count = len(used) + len(kept)
        for name in used - cx.origins.keys():
            symbols.size(cx, Node("symbol", name))
        for name in list(used):
            own = Variable(name, cx.origins[name].term.shape, special.get(name, Numbers()))
            used.update(*(each.free for each in own.parameters))
        for hypothesis, text in found.items():
            its = free(hypothesis)
            if its <= used or (its - sizes) & used:
                kept[hypothesis] = text
                used |= its
        if count == len(used) + len(kept):
            return used, {each: found[each] for each in found if each in kept}


def _check_laws(
    cx: Context, goal: Relation, found: Found, used: set[str], special: dict[str, Domain]
) -> None:
    """Expectations are exact only if every random symbol in them has a law of its own."""
    if cx.choices.expectations != "exact":
        return
    random = {name for name in used if isinstance(special.get(name), Law)}
    averages = [each for each in walk(*goal.terms) if each.op in ("mean", "chance")]
    given = walk(*(term for each in found for term in each.terms))
    if not random and any(each.op in ("mean", "chance") for each in given):
        raise NeedsOtherwise
    if not (random or averages):
        return

    def exposed(term: Term) -> bool:
        if term.op in ("mean", "chance") or term.free.isdisjoint(random):
            return False
        return term.op == "var" or any(map(exposed, term.args))

    heads = [cx.origins[name].head for name in random]
    several = len(random) > 1 or any(
        h and h.kids and cx.origins[n].term.shape for n, h in zip(random, heads, strict=True)
    )
    independent = all(head and "independent" in cx.traits(head) for head in heads)
    averaged = frozenset[str]().union(*(each.free for each in averages))
    others = [cx.origins[name].head for name in averaged & cx.origins.keys() - random - cx.whole]
    unsure = any(h is None or (not cx.kinds(h) and h.text in "XYZW") for h in others)
    if not random or any(map(exposed, goal.terms)) or (several and not independent) or unsure:
        raise NeedsOtherwise
    cx.needs[:] = [each for each in cx.needs if random.isdisjoint(free(each))]


def _ordered(cx: Context, used: set[str], special: dict[str, Domain]) -> list[str]:
    first = [name for name in cx.origins if name in used]
    return sorted(first, key=lambda name: (name in special, bool(cx.origins[name].term.shape)))
