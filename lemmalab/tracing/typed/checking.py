"""Compares a typed trace with the function that it came from, at random instances."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from lemmalab.declaring.claims import Check, by_name
from lemmalab.declaring.comparison import unpack
from lemmalab.declaring.domain import Domain, Point
from lemmalab.declaring.loewner import loewner
from lemmalab.declaring.spaces.space import Size
from lemmalab.evaluating.floats import evaluate_all
from lemmalab.statements.statement import Relation, Variable
from lemmalab.statements.terms import Term
from lemmalab.tracing.batches import DISAGREE
from lemmalab.tracing.branches import Requires
from lemmalab.tracing.typed.graph import TypedGraph, require

INSTANCES = 8


class Use(NamedTuple):
    """A step that takes another lemma, with these terms for its variables."""

    check: Check
    values: Mapping[str, Term]


class Path(NamedTuple):
    """One way through the code. It has no goals if the lemma raises there."""

    given: tuple[Relation, ...]
    goals: Sequence[Relation]
    steps: tuple[Relation | Use, ...]


def agreements(
    check: Check,
    sizes: Mapping[Size, Variable | int],
    fixed: Mapping[str, Any],
    requires: Requires,
    traced: TypedGraph,
    paths: Sequence[Path],
) -> int:
    """Count the instances at which they agree, and raise `Untraceable` if at one they do not."""
    domain: Domain = check.method.domain  # type: ignore[attr-defined]
    rng, agreed = np.random.default_rng(0), 0
    for _ in range(INSTANCES):
        drawn = (int(rng.integers(n.low, min(n.high, n.low + 3) + 1)) for n in domain.dimensions)
        asked = [
            sizes[n] if type(sizes[n]) is int else k
            for n, k in zip(domain.dimensions, drawn, strict=True)
        ]
        layout = domain.layout(tuple(asked))  # type: ignore[arg-type]
        point = Point(layout, layout.from_unit(rng.random(len(layout.low))), {})
        with np.errstate(all="ignore"):
            try:
                if not all(
                    by_name(holds)({**point.inputs(), **fixed}) for holds in requires.values()
                ):
                    continue
                sides = unpack(check.function(**{**point.inputs(), **fixed}))
            except Exception:  # the search reports an author's error, with its place
                continue
            chosen: Mapping[Any, Any] = layout.chosen
            values = {v.name: chosen.get(n, n) for n, v in sizes.items() if isinstance(v, Variable)}
            values |= {**point.inputs(), **fixed}
            for name, recipe in traced.recipes.items():
                values[name] = recipe(values)
            actual = np.array(np.broadcast_arrays(sides.lhs, sides.rhs), float).reshape(2, -1)
            require(any(_agrees(path, values, actual) for path in paths), DISAGREE)
        agreed += 1
    return agreed


def _agrees(path: Path, values: Mapping[str, Any], actual: Any) -> bool:
    if not path.goals or any(_is_false(each, values) for each in path.given):
        return False
    found = np.hstack([_sides(goal, values) for goal in path.goals])
    noise = 1e-9 * max(1, np.abs(actual[np.isfinite(actual)]).max(initial=0))
    return found.shape == actual.shape and bool(
        np.all(np.isclose(found, actual, 1e-7, noise) | ~np.isfinite(actual))
    )


def _sides(relation: Relation, values: Mapping[str, Any]) -> Any:
    left, right = evaluate_all(relation.terms, values)
    if relation.op == "<<":
        sides = loewner(left, right)
        left, right = sides.lhs, sides.rhs
    return np.array(np.broadcast_arrays(left, right), float).reshape(2, -1)


def _is_false(relation: Relation, values: Mapping[str, Any]) -> bool:
    left, right = _sides(relation, values)
    excess = abs(left - right) if relation.op == "==" else left - right
    return bool(np.any(excess > 1e-9 * (abs(left) + abs(right))))
