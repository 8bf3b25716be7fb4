"""The exact limit of left/right along a ray on which variables are powers of one growing t.

This is the one way in which "up to a constant" is refuted by growth. It needs a function without
randomness that can be traced.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import ctx

from lemmalab.declaring.claims import Check, by_name
from lemmalab.kernel.statement import Variable
from lemmalab.sampling import series
from lemmalab.sampling.ends import SCALARS, End, ends_of
from lemmalab.sampling.series import Series, Unknown
from lemmalab.sampling.sites import Site
from lemmalab.statements.terms import Term, walk
from lemmalab.tracing import Untraceable, settle
from lemmalab.tracing.branches import branches, call
from lemmalab.tracing.members import members
from lemmalab.tracing.symbols import Symbol, is_infinite, symbol
from lemmalab.tracing.traces import Trace, require, require_known, tracing

_NODES = 2000
_BITS = 128


class Ray(NamedTuple):
    """Each variable in `speeds` is anchor + (its value at `site` - anchor) t^speed.

    The anchor is 0 unless it is given. As t is whole, whole variables with a speed above 0 stay so.
    is_bare: the factor of t^speed is 1 instead, so that terms such as roots cancel exactly.
    """

    site: Site
    speeds: Mapping[str, int]
    anchors: Mapping[str, float] = {}
    is_bare: bool = False

    def at(self, t: Any, start: Mapping[str, Any], exact: Any = float) -> dict[str, Any]:
        values = dict(start)
        for name, speed in self.speeds.items():
            anchor = exact(self.anchors[name]) if self.anchors.get(name) else 0
            distance = 1 if self.is_bare and start[name] > anchor else start[name] - anchor
            values[name] = anchor + (distance * t**speed if speed > 0 else distance / t**-speed)
        return values


class _Eventually(Trace):
    """A trace in t alone, which answers a question as it is answered for all large t."""

    def __init__(self) -> None:
        super().__init__(_NODES)
        self.t = self.variable(Variable("t", Fraction(1), None, integer=True))
        self._known: dict[Term, Series | None] = {self.t: series.T}

    def expansion(self, root: Term) -> Series:
        terms = [*walk(root, known=self._known)]
        require(not self.is_rough, "it uses a constant that was computed in floats beforehand")
        require_known(terms)
        for term in terms:
            try:
                self._known[term] = self._expanded(term)
            except (Unknown, ValueError, ZeroDivisionError):
                self._known[term] = None  # it may lie in a branch that is not taken
        return self._required(root)

    def _required(self, term: Term) -> Series:
        if (known := self._known[term]) is None:
            raise Unknown
        return known

    def _expanded(self, term: Term) -> Series:
        op, args, value = term.op, term.args, term.value
        if op == "const":
            return series.number(value)
        if op == "where":
            return self._required(args[1 if self._required(args[0]).sign > 0 else 2])
        if op == "pow" and (exponent := args[1]).op == "const":
            return series.power(self._required(args[0]), exponent.value)
        if op not in series.OPERATIONS:
            raise Unknown
        return series.OPERATIONS[op](*map(self._required, args))

    def is_less(self, left: Term, right: Term) -> bool:
        gap = self.expansion(right) - self.expansion(left)
        return left != right and gap.sign > 0


def is_traceable(check: Check, site: Site) -> bool:
    """Say whether the function has an exact trace that agrees with its floats at the site."""
    dependent = [space for space in site.domain.spaces.values() if space.needs]
    if any(space.name not in SCALARS for space in dependent):
        return False
    try:
        exact = settle(check, site.inputs)
    except Untraceable:
        return False
    sides = by_name(check.function)(site.inputs)
    return exact.verdict == "undecided" or np.allclose((exact.lhs, exact.rhs), sides, 1e-6, 0)


def order_of_ratio(check: Check, requires: Any, ray: Ray, ends: list[End]) -> series.Order | None:
    """Return exponents (p, q, r) of t, log t and log log t, or None if nothing is shown.

    Above (0, 0, 0), the ratio grows at least like that. Otherwise it is at most of that order.
    """
    trace, domain = _Eventually(), ray.site.domain
    try:
        with ctx.workprec(_BITS), tracing(trace):
            values = ray.at(Symbol(trace.t), members(domain, ray.site.inputs), symbol)
            for name, space in domain.spaces.items():
                if name in ray.speeds or space.needs:
                    low, high = ends_of(ray.site, name, values, ends, call)
                    if not (is_infinite(low) or low <= values[name]):
                        return None
                    if not (is_infinite(high) or values[name] <= high):
                        return None
            found = branches(check.function, requires, values)
            if not found or len(found[0].lhs) != 1:
                return None
            left, right = trace.expansion(found[0].lhs[0]), trace.expansion(found[0].rhs[0])
            is_larger = left.size > right.size
            if (left if is_larger else right).sign <= 0 or Series() in (left, right):
                return None
            return tuple(
                Fraction(a - b, series.UNIT) for a, b in zip(left.size, right.size, strict=True)
            )
    except Untraceable:
        return None
