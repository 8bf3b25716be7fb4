"""What a link may lean on: earlier lines, what its sentence cites, and the reasons it gives."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice, pairwise

from lemmalab.reading.facts import Condition, Definition, Kind, Level, Minimiser, Scope
from lemmalab.reading.formulas.nodes import (
    Node,
    bound_by,
    factors,
    indices,
    names,
    number,
    product,
    scripts,
    symbol,
)
from lemmalab.reading.formulas.patterns import index, put, shift
from lemmalab.reading.meaning import quoting, ranks
from lemmalab.reading.meaning.assembly import Goal
from lemmalab.reading.meaning.symbols import COUNTERS
from lemmalab.reading.prose.sentences import Sentence

_MOST_EARLIER, _MOST_QUOTED = 4, 4
_CONSTANTS = {
    "smoothness": ("L", "L_{f}", "\\beta", "M"),
    "modulus": ("\\mu", "\\alpha", "m", "\\sigma", "\\lambda"),
}


def premises(
    goal: Goal, cited: Sequence[Condition], earlier: Sequence[Condition]
) -> tuple[Condition, ...]:
    link, scope = Node("relation", "", (goal.left, goal.right)), goal.scope
    general = dict.fromkeys(
        (each, each.universal | (quoting.letters(each, scope) & COUNTERS))
        for name in sorted(names(link))
        for each in scope.of(Condition, name)
        if each.universal
    )
    general |= dict.fromkeys(_optimal(link, scope))
    # An induction hypothesis holds at one index only.
    general |= dict.fromkeys(
        (each, quoting.letters(each, scope)) for each in cited if not each.level
    )
    quoted = [
        replace(instance, soft=True, granted=not line.is_perhaps, generic=False)
        for line, free in general
        for instance in quoting.instances(line, free, link)
    ]
    known = [each for each in cited if all(_is_known(scope, n, link) for n in each.names)]
    quoted += [
        Condition(each, "=", number(0), soft=True, granted=True)
        for each in _at_optimum(link, scope)
    ]
    found = dict.fromkeys([*quoted[:_MOST_QUOTED], *_near(link, scope, known, earlier)])
    return tuple(_averaged(found, link))


def _optimal(link: Node, scope: Scope) -> Iterator[tuple[Condition, frozenset[str]]]:
    """What is defined as a minimiser does at least as well as any other point."""
    for name in sorted(names(link) | _underlying(names(link), scope)):
        for each in scope.of(Definition, name)[:1]:
            first, *others = each.body.kids if each.body.kind == "sum" else (each.body,)
            operator, *rest = factors(first)
            word, point = scripts(operator)[0].text, bound_by(operator)
            if word in ("argmin", "argmax") and len(point) == 1 and rest:
                value = (
                    Node("sum", "", (product(tuple(rest)), *others))
                    if others
                    else product(tuple(rest))
                )
                value = value.kids[0] if value.text == "\\{ \\}" else value
                sides = put(value, {point[0]: each.head}), value
                low, high = sides if word == "argmin" else sides[::-1]
                line = Condition(low, "\\le", high, where=each.where)
                yield line, frozenset(point) | (indices(each.head) & COUNTERS)


def inductive(conclusions: Sequence[Condition], chain: Node) -> Iterator[Condition]:
    """What a statement claims of the earliest member that a chain goes on from."""
    for line in conclusions:
        members = [
            n for n in (*line.left.walk(), *line.right.walk()) if n.kind == "symbol" and n.kids
        ]
        if not members or not (own := shift(members[0].kids[-1])) or not own[0]:
            continue
        alike = (n for n in chain.walk() if n.text == members[0].text and n.kids)
        found = sorted({each for n in alike if (each := shift(n.kids[-1])) and each[0]})
        if found[1:]:
            values = {own[0]: index(found[0][0], found[0][1] - own[1])}
            left, right = (put(side, values) for side in (line.left, line.right))
            yield replace(line, left=left, right=right, level=Level.PROOF, provided=None)


def _at_optimum(link: Node, scope: Scope) -> Iterator[Node]:
    """The gradients at a starred point, which vanish unless something says otherwise."""
    for each in quoting.pieces(link):
        if each.kind == "product" and each.kids[0].kind == "nabla" and len(each.kids) == 3:
            [point, *more] = each.kids[2].kids
            is_starred = point.kind == "symbol" and ("*" in point.text or "star" in point.text)
            if is_starred and not (more or each.kids[1].kids or scope.of(Minimiser, point.text)):
                yield each


def _is_known(scope: Scope, name: str, link: Node) -> bool:
    """A cited line helps as it stands only if its symbols mean something here."""
    said = any(isinstance(each, Kind | Condition | Definition) for each in scope.about(name))
    return said or name in names(link) or name in scope.declared


def _near(
    link: Node, scope: Scope, cited: Sequence[Condition], earlier: Sequence[Condition]
) -> Iterator[Condition]:
    """The latest lines that share a part with the link, and bring in little else."""
    own, pool = _underlying(names(link), scope), [*cited, *earlier[:-20:-1]]
    parts, sure = _parts(link.kids[0]) | _parts(link.kids[1]), pool[: len(cited) + 2]
    near = {
        each: its - own
        for each in pool
        if (its := _underlying(each.names, scope)) & own
        and (each in sure or parts & (_parts(each.left) | _parts(each.right)))
    }
    others = Counter(name for each in list(near.values())[:8] for name in each)
    lone = {each: {name for name in new if others[name] < 2} for each, new in near.items()}
    fitting = (
        each
        for each, new in lone.items()
        if each in cited or not new or (each in sure and _bounds_anyway(each, new))
    )
    return islice(fitting, _MOST_EARLIER + len(cited))


def _bounds_anyway(line: Condition, new: set[str]) -> bool:
    """Whatever b is, "a = b^2 + 1" says something of a, and "a = b + 1" does not."""

    def bare(node: Node) -> frozenset[str]:
        if node.kind in ("power", "root") or node.text in ("| |", "\\| \\|"):
            return frozenset()
        return names(node) if node.kind == "symbol" else frozenset().union(*map(bare, node.kids))

    sides = line.left, line.right
    is_one_sided = any(names(side) and new.isdisjoint(names(side)) for side in sides)
    return is_one_sided and new <= line.names and all(new.isdisjoint(bare(e)) for e in sides)


def _underlying(given: frozenset[str], scope: Scope) -> frozenset[str]:
    """The symbols that are left once the definitions are put in."""
    found: set[str] = set()
    for name in given:
        definition = next((each for each in scope.of(Definition, name) if not each.unsure), None)
        found |= names(definition.body) - set(definition.arguments or ()) if definition else {name}
        found |= {name} if definition and definition.head.kids else set()
    return frozenset(each for each in found if "mathbb" not in each)


@lru_cache(maxsize=2000)
def _parts(node: Node) -> set[Node]:
    """Its compound parts, and its symbols too if it has few."""
    few = len(names(node)) < 4
    return {each for each in node.walk() if names(each) and (few or each.kind != "symbol")}


def _averaged(lines: dict[Condition, None], link: Node) -> Iterator[Condition]:
    """For a link about plain expectations, each line that has another kind is averaged again."""
    own = _expectations(link)
    for line in lines:
        its = _expectations(line.left) | _expectations(line.right)
        if len(own) == 1 and its and its != own and not next(iter(own)).kids:
            left, right = (
                product((*own, Node("fence", "[ ]", (_unaveraged(side),))))
                for side in (line.left, line.right)
            )
            line = replace(line, left=left, right=right)
        yield line


def _expectations(node: Node) -> set[Node]:
    """Its operators. One with a condition in its brackets has that as an index."""
    found = set()
    for each in node.walk():
        for head, after in pairwise(each.kids) if each.kind == "product" else ():
            if _is_expectation(head):
                given = [kid.kids[1] for kid in after.kids if kid.text == "\\mid"]
                found.add(head._replace(kids=(*head.kids, *given)))
    return found


def _is_expectation(node: Node) -> bool:
    return (head := scripts(node)[0]).text != "E" and ranks.averaging(head) == "E"


def _unaveraged(node: Node) -> Node:
    if node.kind == "relation" and node.text == "\\mid":
        return _unaveraged(node.kids[0])
    kids = tuple(_unaveraged(kid) for kid in node.kids if not _is_expectation(kid))
    return product(kids) if node.kind == "product" and kids else node._replace(kids=kids)


def reasons(sentence: Sentence, link: Node, scope: Scope) -> Iterator[Kind]:
    """ "By smoothness" says that the link's function is smooth, where nothing else has."""
    words = [each for each in sentence.everything if isinstance(each, str)]
    is_strong = any(
        one.startswith("strong") and "convex" in other for one, other in pairwise(words)
    )
    wanted = {
        "smoothness": "smoothness" in words
        or "smooth" in words
        or "descent lemma" in " ".join(words),
        "modulus": is_strong,
    }
    constants = [
        (label, symbol(name))
        for label, is_said in wanted.items()
        for name in [each for each in _CONSTANTS[label] if symbol(each) in link.walk()][:1]
        * is_said
    ]
    traits = {"convex"} if {"convexity", "convex", "jensen"}.intersection(words) else set()
    if {"not", "non", "concavity", "concave", "weak", "weakly"}.intersection(words):
        return
    heads = {
        head._replace(kids=tuple(symbol("t") for _ in head.kids))
        for each in link.walk()
        for head, after in (pairwise(each.kids) if each.kind == "product" else ())
        if after.text == "( )"
        and len(after.kids) == 1
        and ranks.letter(head.text) in "fF\\ell\\phi"
        if head.kind == "symbol" and not scope.of(Definition, head.text)
    }
    for head in heads if len(heads) == 1 else ():
        kinds = scope.of(Kind, head.text)
        said = {word for each in kinds for word in (*each.traits, *dict(each.parameters))}
        for each in kinds:  # it may also call on an assumption that the statement did not cite
            if each.soft and (traits & each.traits or any(map(wanted.get, dict(each.parameters)))):
                yield replace(each, granted=True)
        new = tuple(each for each in constants if each[0] not in said)
        if new or (traits and not said & {"convex", "modulus"}):
            kind = Kind(head, None, frozenset({"function", *traits}), new, soft=True)
            yield replace(kind, level=Level.PROOF, where=sentence.where)
