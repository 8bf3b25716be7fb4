"""Branch and bound: splits a box until the bounds of a claim close every part."""

import math
from contextlib import suppress
from fractions import Fraction
from typing import Any

from lemmalab.proving.boxes.enclosures import (
    NIL,
    Bounds,
    Contradiction,
    Enclosure,
    Unbounded,
    ball,
    bounds,
    plus,
    times,
)
from lemmalab.proving.boxes.expressions import Expr, derivative
from lemmalab.proving.boxes.places import Place, slopes

DEPTH_PER_VARIABLE = 22


def middle(side: Bounds) -> Fraction | None:
    """Return a short binary fraction near the middle; of the magnitudes, if they vary widely."""
    low, high = float(side.low), float(side.high)
    near, far = sorted((abs(low), abs(high)))
    if low < 0 < high:
        return Fraction(0)
    if not far - near > 1e-12 * near or near > 1e30:
        return None
    if far > 16 * max(near, 1 if near == 0 else 0):
        size = 4 * max(near, 1) if far == math.inf else math.sqrt(far * (near or 1))
        return Fraction(2) ** round(math.log2(size)) * (1 if high > 0 else -1)
    grid = Fraction(2) ** math.floor(math.log2((far - near) / 4))
    return round(Fraction((low + high) / 2) / grid) * grid


def branch_and_bound(claim: Expr, place: Place, strict: bool, limit: int) -> list[Any] | None:
    """Return a "boxes" step with at most `limit` leaves, or None."""
    gradient = [derivative(claim, x) for x in range(len(place.box))]
    # The box already is the facts about single variables.
    facts = [e for e in place.facts if len(slopes(e) or {}) != 1]
    movable = sorted(claim.variables.union(*(fact.variables for fact in facts)))
    tokens: list[str] = []
    pending = [(place.box, [0] * len(place.box))]
    while pending:
        box, cuts = pending.pop()
        reason, effects = _examined(
            claim, gradient, facts, Place(box, place.facts, place.budget), strict
        )
        if reason:
            tokens.append(reason)
            continue
        points = {x: point for x in movable if (point := middle(box[x])) is not None}
        if reason is None or not points or len(tokens) + len(pending) + 3 > 2 * limit:
            _note_open(place, points)
            return None
        # Take turns, unless the gradient says which variable matters, and even then now and again.
        by_effect = effects and (not facts or sum(cuts) % 3 < 2)
        x = max(points, key=lambda x: effects[x] if by_effect else -cuts[x])
        if cuts[x] >= DEPTH_PER_VARIABLE:
            _note_open(place, points)
            return None
        tokens.append(f"{x}:{points[x]}")
        cut, (low, high, nonzero) = ball(points[x]), box[x]
        for side in (bounds(cut, high, nonzero), bounds(low, cut, nonzero)):
            pending.append(
                ((*box[:x], side, *box[x + 1 :]), [n + (k == x) for k, n in enumerate(cuts)])
            )
    return ["boxes", " ".join(tokens), gradient if "m" in tokens else []]


def _note_open(place: Place, middles: dict[int, Fraction]) -> None:
    place.budget.unclosed.append({x: float(point) for x, point in middles.items()})


def _examined(
    claim: Expr, gradient: list[Expr], facts: list[Expr], part: Place, strict: bool
) -> tuple[str | None, list[float]]:
    """Return why the part is closed, "" if it is open or None if it never will be.

    Also return, if the gradient is bounded, how much each variable widens the Taylor form.
    """
    try:
        for fact in facts:
            with suppress(Unbounded):
                part.enclose(fact)
    except Contradiction:
        return "e", []
    if part.shows(claim, strict):
        return "n", []
    smooth = Enclosure(part.box, {}, smooth=True)
    try:
        smooth(claim)
        centre, change, effects = [], Bounds(NIL, NIL), []
        for side, slope in zip(part.box, map(smooth, gradient), strict=True):
            at = (
                side.low
                if slope.low >= 0
                else side.high
                if slope.high <= 0
                else (side.low + side.high).mid() / 2
            )
            at = at if at.is_finite() else min(max(NIL, side.low), side.high)
            centre.append(bounds(at, at))
            step = times(slope, bounds(side.low - at, side.high - at))
            change = plus(change, step)
            effects.append(
                float(slope.high - slope.low) * float(side.high - side.low)
                if slope[:2] != (NIL, NIL)
                else 0.0
            )
        point = Enclosure(centre, {})
        value = point(claim)
    except (Unbounded, Contradiction):
        return "", []
    finally:
        part.budget.spend(3 * smooth.work)
    if plus(value, change).has_sign(1, strict):
        return "m", []
    is_lost = not facts and value.high < 0
    return None if is_lost else "", effects if all(map(math.isfinite, effects)) and any(
        effects
    ) else []
