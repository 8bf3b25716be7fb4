"""Reads the atoms of a goal: which they are, and of which vectors and sums they are made."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple

from lemmalab.kernel.typed.forms import factors, ordered, written
from lemmalab.kernel.typed.normal import ONE, Normaliser, fresh
from lemmalab.statements import terms
from lemmalab.statements.terms import Term, over, substitute


def leaves(normal: Normaliser, *roots: Term) -> list[Term]:
    """List the atoms that a lowering would make variables."""
    found: dict[Term, None] = {}
    waiting, seen = list(roots[::-1]), set[Term]()
    while waiting:
        if (term := waiting.pop()) in seen or term.op in ("const", "pi"):
            continue
        seen.add(term)
        if term.op in terms.ENTRYWISE and not _is_square(term):
            waiting += term.args[::-1]
            continue
        for atom in (atom for m, _ in ordered(normal.value(term)) for atom, _ in factors(m)):
            if atom.op in (*terms.ENTRYWISE, "pi"):
                waiting.append(atom)
            else:
                found[atom] = None
    normal.meter.charge(100 * len(seen))
    return list(found)


def _is_square(term: Term) -> bool:
    return term.op == "pow" and term.args[0].op in ("norm", "frobenius") and term.args[1].value == 2


def closed(normal: Normaliser, roots: Iterable[Term], *ops: str) -> list[Term]:
    """List the parts with one of these operations that use no bound index."""
    known = normal.variables.keys()
    return [each for each in terms.walk(*roots) if each.op in ops and each.free <= known]


def product(parts: Sequence[Term]) -> Term:
    return reduce(Term.__mul__, parts) if parts else ONE


class Network(NamedTuple):
    """A product that is summed over several indices, each in a range of its own."""

    ranges: dict[Term, tuple[Term, Term]]
    parts: list[Term]

    def summed(self, parts: Sequence[Term], but: Sequence[Term]) -> Term:
        body = product(parts)
        for index, ends in self.ranges.items():
            if index not in but and index.value in body.free:
                body = over("sum", index, *ends, body)
        return body


def network(atom: Term) -> Network:
    ranges: dict[Term, tuple[Term, Term]] = {}
    while atom.op == "sum" and not any(i.value in e.free for i in ranges for e in atom.args[1:3]):
        index, low, high, atom = atom.args
        ranges[index] = low, high
    parts, waiting = [], [atom]
    while waiting:
        term = waiting.pop()
        waiting += term.args if term.op == "mul" else ()
        parts += [term] * (term.op != "mul")
    return Network(ranges, parts)


def halves(normal: Normaliser, atom: Term) -> Iterator[tuple[Term, Term]]:
    """Yield the evenest ways to read a sum as the inner product of two vectors or matrices."""
    normal.meter.charge(1000)
    return ((normal.array(left), normal.array(right)) for left, right in _cuts(atom))


@lru_cache(maxsize=2**12)
def _cuts(atom: Term) -> list[list[Term]]:
    net = network(atom)
    if not 2 <= len(net.parts) <= 8 or any(low != ONE for low, _ in net.ranges.values()):
        return []
    users = {i: [i.value in part.free for part in net.parts] for i in net.ranges}
    cuts = []
    for others in itertools.product((True, False), repeat=len(net.parts) - 1):
        sides = (True, *others)
        shared = [i for i in net.ranges if len({*itertools.compress(sides, users[i])}) == 2]
        if len(shared) == 2 or [sum(users[i]) for i in shared] == [2]:
            cuts.append(((len(shared), abs(2 * sum(sides) - len(sides))), sides, shared))

    def half(sides: Iterable[bool], shared: list[Term]) -> Term:
        array = net.summed([*itertools.compress(net.parts, sides)], shared)
        for index in reversed(shared):
            array = over("stack", index, *net.ranges[index], array)
        return array

    best = min((cut[0] for cut in cuts), default=None)
    return [
        [half(sides, shared), half((not side for side in sides), shared)]
        for quality, sides, shared in cuts
        if quality == best
    ]


def components(normal: Normaliser, array: Term) -> list[Term]:
    """List the simplest arrays of which this is a combination."""
    indices, form = normal.entries(array)
    names, found = {index.value for index in indices}, []
    for monomial, _ in ordered(form):
        body = written({frozenset(f for f in monomial if f[0].free & names): Fraction(1)})
        for index, size in reversed([*zip(indices, array.shape, strict=True)]):
            body = over("stack", index, ONE, size, body)
        found.append(normal.array(body))
    return [*dict.fromkeys(found)]


def arrays_in(normal: Normaliser, atoms: Sequence[Term]) -> list[Term]:
    """List the vectors and matrices whose inner products and lengths these atoms are."""
    found: list[Term] = []
    for atom in atoms:
        if atom.op == "sum":
            found += itertools.chain(*halves(normal, atom))
        elif atom.op in ("norm", "frobenius"):
            found += components(normal, atom.args[0])
    return [*dict.fromkeys(found)]


def terms_of(atom: Term, ends: tuple[Term, Term], index: Term) -> list[Term]:
    """List the ways to read an atom as a sum over this range, by their terms at the index."""
    net = network(atom)
    bounds = [each for each, own in net.ranges.items() if own == ends]
    return [substitute(net.summed(net.parts, [each]), {each.value: index}) for each in bounds]


def total(ends: tuple[Term, Term], index: Term, body: Term) -> Term:
    bound = fresh(body, *ends)
    return over("sum", bound, *ends, substitute(body, {index.value: bound}))


def replaced(term: Term, values: dict[Term, Term]) -> Term:
    for part in terms.walk(term, known={*values}):
        args = tuple(values.get(each, each) for each in part.args)
        if args != part.args:
            values = values | {part: terms.rebuilt(part.op, args, part.value, part.shape)}
    return values.get(term, term)
