"""Proposes functions whose derivatives bound an integrand. The checker differentiates them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import chain

import numpy as np

from lemmalab.evaluating.floats import evaluate
from lemmalab.kernel.typed.calculus import integrand
from lemmalab.kernel.typed.facts import ZERO, at_most
from lemmalab.kernel.typed.forms import written
from lemmalab.kernel.typed.normal import ONE
from lemmalab.proving.typed.antiderivatives import Kind, antiderivative, is_hard
from lemmalab.proving.typed.atoms import replaced
from lemmalab.proving.typed.drafts import Draft
from lemmalab.proving.typed.instances import is_plain, near
from lemmalab.statements.statement import Relation
from lemmalab.statements.terms import (
    INFINITY,
    Term,
    apply,
    const,
    over,
    rebuilt,
    substitute,
    var,
    walk,
)

POINT = var("#point")
DEGREES = (3, 8)
_PLAIN = {apply("sqrt", ONE): ONE, apply("log", ONE): ZERO, apply("sqrt", ZERO): ZERO}

Weighted = Sequence[tuple[Term, Term]]


def bounds(draft: Draft, goal: Relation) -> Iterator[list[str] | None]:
    """Yield the names of facts that may settle a goal, from the cheapest."""
    if not (atoms := [each for each in draft.leaves(*goal.terms) if each.op == "integral"]):
        return
    if goal.op == "<" and goal.right.op == "integral" and goal.right.args[2] == INFINITY:
        yield from _convergence(draft, goal.right)
    weighted, rest = _linear(draft, goal, atoms) if goal.op != "==" else ([], ZERO)
    weighted = weighted if all(map(is_plain, draft.leaves(rest))) else []
    for primitive in chain(
        _guesses(weighted, rest), _polynomials(draft, weighted), _frozen(draft, weighted)
    ):
        enough = at_most(_rise(primitive, weighted[0][1]), rest)
        if not draft.seems_false(enough, near(draft, enough)):
            yield _compared(draft, primitive, weighted)
    yield _evaluated(draft, goal, atoms)


def _rise(primitive: Term, integral: Term) -> Term:
    low, high = (substitute(primitive, {POINT.value: end}) for end in integral.args[1:3])
    return -low if integral.args[2] == INFINITY else high - low


def _linear(draft: Draft, goal: Relation, atoms: Sequence[Term]) -> tuple[Weighted, Term]:
    """Read the goal as: a combination of integrals with the same ends is at most the rest."""
    excess = written(draft.normal.value(goal.left - goal.right))

    def at(*ones: Term) -> Term:
        return replaced(excess, {each: const(each in ones) for each in atoms})

    weighted = [(written(draft.normal.value(at(each) - at())), each) for each in atoms]
    error = excess - at() - sum((weight * each for weight, each in weighted), ZERO)
    is_apt = len({each.args[1:3] for each in atoms}) == 1 and not draft.normal.value(error)
    return weighted * is_apt, written(draft.normal.value(-at()))


def _guesses(weighted: Weighted, rest: Term) -> Iterator[Term]:
    """The bound itself as a function of an end, and then the bound spread evenly."""
    if not weighted:
        return
    low, high = weighted[0][1].args[1:3]
    for end, side in ((high, rest), (low, -rest)):
        if end.op == "var" and end.value in rest.free:
            yield substitute(side, {end.value: POINT})
    yield ZERO
    if high != INFINITY and rest != ZERO:
        yield rest / (high - low) * POINT


def _compared(draft: Draft, primitive: Term, weighted: Weighted) -> list[str] | None:
    low, high = weighted[0][1].args[1:3]
    function, rates = over("integral", POINT, low, high, primitive), [ZERO]
    if high == INFINITY:
        start = sum((weight * integrand(each, low + 1) for weight, each in weighted), ZERO)
        rates += [ONE, abs(integrand(function, low + 1) / start)]
    given = [term for pair in weighted for term in pair]
    found = (
        draft.add("integrals", function, rate, *given, reach=1, work=draft.effort.left / 2)
        for rate in rates
    )
    return next(filter(None, found), None)


def _evaluated(draft: Draft, goal: Relation, atoms: Sequence[Term]) -> list[str] | None:
    """Work out each integral, and prove the goal with those values in their places."""
    values, names = {}, list[str]()
    for atom in atoms:
        if (primitive := _primitive(draft, atom)) is None:
            return None
        for side in (ONE, const(-1)):
            names += _compared(draft, side * primitive, [(side, atom)]) or []
        values[atom] = replaced(_rise(primitive, atom), _PLAIN)
    left, right = (replaced(written(draft.normal.value(side)), values) for side in goal.terms)
    found = draft.have(Relation(left, goal.op, right), draft.reach, draft.effort.left * 0.8)
    return found and found + names


def _primitive(draft: Draft, integral: Term, *, discrete: bool = False) -> Term | None:
    if (key := (integral, discrete)) not in draft.effort.memory:
        draft.effort.spend(100)
        _, low, high, _ = integral.args
        kind: Kind = "discrete" if discrete else "vanishing" if high == INFINITY else "any"
        body, is_positive = integrand(integral, POINT), draft.normal.sign(low) >= 0
        draft.effort.memory[key] = antiderivative(body, POINT, draft.normal, is_positive, kind)
    return draft.effort.memory[key]


def of_series(draft: Draft, goal: Relation) -> Iterator[list[str] | None]:
    """Yield bounds on a sum of a formula: its closed form, or the integrals that enclose it.

    Induction on the goal itself fails where its other side does not grow with the sum.
    """
    sums = [each for each in draft.leaves(*goal.terms) if not is_plain(each)]
    if draft.has_arrays or goal.op == "==" or [each.op for each in sums] != ["sum"]:
        return
    [total], (_, low, high, _) = sums, sums[0].args
    integral, is_above = over("integral", *total.args), total in draft.leaves(goal.left)

    def candidates() -> Iterator[Term]:
        if closed := _primitive(draft, integral, discrete=True):
            yield _rise(closed, over("integral", POINT, low - 1, high, ZERO))
        elif primitive := _primitive(draft, integral):
            yield integrand(integral, low) + _rise(primitive, integral)
            yield _rise(primitive, over("integral", POINT, low, high + 1, ZERO))

    for bound in (written(draft.normal.value(replaced(each, _PLAIN))) for each in candidates()):
        left, right = (replaced(written(draft.normal.value(s)), {total: bound}) for s in goal.terms)
        if not draft.seems_false(enough := Relation(left, goal.op, right), near(draft, enough)):
            claim = at_most(total, bound) if is_above else at_most(bound, total)
            yield draft.have(claim, 2, draft.effort.left * 0.7)


def _convergence(draft: Draft, mass: Term) -> Iterator[list[str]]:
    """The checker asks that an integral up to infinity exists, by way of `calculus.mass`."""
    if (size := mass.args[3].args[:1]) and size[0].op == "abs":
        integral = rebuilt("integral", (*mass.args[:3], size[0].args[0]))
        goal = draft.scope.statement.goal
        atoms = [each for each in draft.leaves(*goal.terms) if each.op == "integral"]

        def functions() -> Iterator[Term | None]:
            yield from [*_guesses(*_linear(draft, goal, atoms))][:-1]
            yield _primitive(draft, integral)

        for function in filter(None, functions()):
            given = over("integral", POINT, mass.args[1], INFINITY, function)
            work = draft.effort.left / 2
            if found := draft.add("converges", given, integral, reach=1, work=work):
                yield found


def _frozen(draft: Draft, weighted: Weighted) -> Iterator[Term]:
    """Integrate with the denominators held at the lower end, where there is more than them."""
    for weight, integral in weighted if len(weighted) == 1 else ():
        (_, low, high, _), body = integral.args, integrand(integral, POINT)
        held = {e: substitute(e, {POINT.value: low}) for e in walk(body) if e.op == "div"}
        easier = written(draft.normal.value(replaced(body, held)))
        is_apt = is_hard(body, POINT) and POINT.value in easier.free
        if is_apt and (found := _primitive(draft, over("integral", POINT, low, high, easier))):
            yield weight * found


def _polynomials(draft: Draft, weighted: Weighted) -> Iterator[Term]:
    """Integrate a polynomial that lies just above the integrand, over the ranges of the ends."""
    body = sum((weight * integrand(each, POINT) for weight, each in weighted), ZERO)
    if not weighted or body.free != POINT.free:
        return
    ends: list[Term | None] = []
    for end in weighted[0][1].args[1:3]:
        known = draft.normal.domain(end)
        ends += [known.low, known.high] if end.free else [end]
    if any(end is None or end.free or end == INFINITY for end in ends):
        return
    places = [float(evaluate(end, {})) for end in ends if end]
    points = np.linspace(min(places), max(places), 129)
    values = np.array([evaluate(body, {POINT.value: each}) for each in points], float)
    for degree in DEGREES:
        with suppress(ArithmeticError, ValueError):
            fitted = np.polynomial.Polynomial.fit(points, values, degree).convert()
            margin = 1.5 * abs(fitted(points) - values).max() + 1e-9
            steps = margin / 20 / max(1, *abs(points)) ** np.arange(len(fitted.coef))
            units = [Fraction(2) ** int(np.log2(each)) for each in steps]
            pairs = enumerate(zip((fitted + margin).coef, units, strict=True), start=1)
            rounded = [round(c / float(u)) * u / k for k, (c, u) in pairs]
            yield reduce(lambda rest, c: (rest + c) * POINT, reversed(rounded), ZERO)
