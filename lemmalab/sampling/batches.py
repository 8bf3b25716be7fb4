"""Evaluates terms on many draws at once. Every array has one more axis, the last, for the draws."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lemmalab.evaluating.floats import in_floats
from lemmalab.evaluating.programs import Values, compiled
from lemmalab.statements import terms
from lemmalab.statements.terms import Term


def program(*roots: Term) -> Callable[[Values], list[Any]]:
    """Raise ValueError if some operation cannot be evaluated so."""
    evaluate = compiled(roots, in_floats)

    def run(values: Values) -> list[Any]:
        found = evaluate(
            {k: np.moveaxis(v, -1, 0) if np.ndim(v) > 1 else v for k, v in values.items()}
        )
        return [
            np.moveaxis(v if v.ndim > len(root.shape) else v[None], 0, -1) if root.shape else v
            for root, v in zip(roots, found, strict=True)
        ]

    return run


def rewritten(term: Term, change: Callable[[Term], Term | None]) -> Term:
    """Replace the outermost terms for which `change` gives another."""
    if (changed := change(term)) is not None:
        return changed
    args = tuple(rewritten(each, change) for each in term.args)
    return term if args == term.args else terms.rebuilt(term.op, args, term.value, term.shape)
