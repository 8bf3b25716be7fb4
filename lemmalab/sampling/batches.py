"""Evaluates terms on many draws at once. Every array has one more axis, the last, for the draws."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lemmalab.evaluating.floats import FLOATS
from lemmalab.evaluating.programs import Arithmetic, Values, compiled
from lemmalab.statements import terms
from lemmalab.statements.terms import ENTRYWISE, Term, const

_PRODUCTS = {(2, 2): "i...,i...->...", (3, 2): "ij...,j...->i...", (2, 3): "i...,ij...->j..."}
_FOLDS: dict[str, Any] = {"sum": np.sum, "product": np.prod, "maximum": np.max, "minimum": np.min}


def _of_matrices(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda matrix: np.moveaxis(function(np.moveaxis(matrix, -1, 0)), 0, -1)


def _spectrum(matrices: Any) -> Any:
    return np.linalg.eigvalsh((matrices + matrices.swapaxes(1, 2)) / 2)


def _norm(vector: Any, order: Any = np.inf) -> Any:
    return np.linalg.norm(vector, float(order), axis=0)


_BATCHES = Arithmetic(
    "batches of draws",
    {
        **{op: FLOATS[op] for op in (*ENTRYWISE, "const", "var", "pi", "whole", "undefined")},
        **{"opaque": FLOATS["opaque"], "norm": _norm, "trace": np.trace},
        "stack": lambda items: np.stack(np.broadcast_arrays(*map(np.atleast_1d, items))),
        "dot": lambda a, b: np.einsum(_PRODUCTS.get((a.ndim, b.ndim), "ij...,jk...->ik..."), a, b),
        "outer": lambda a, b: a[:, None] * b,
        "transpose": lambda matrix: matrix.swapaxes(0, 1),
        "identity": lambda size: np.eye(size)[..., None],
        "frobenius": lambda matrix: np.linalg.norm(matrix, axis=(0, 1)),
        "operator": lambda matrix: np.linalg.norm(matrix, 2, axis=(0, 1)),
        "nuclear": lambda matrix: np.linalg.norm(matrix, "nuc", axis=(0, 1)),
        "det": _of_matrices(np.linalg.det),
        "inverse": _of_matrices(np.linalg.inv),
        "eigmax": _of_matrices(lambda matrices: _spectrum(matrices)[:, -1]),
        "eigmin": _of_matrices(lambda matrices: _spectrum(matrices)[:, 0]),
    },
)


def program(*roots: Term) -> Callable[[Values], list[Any]]:
    """Raise ValueError if some operation cannot be evaluated so."""
    return compiled(tuple(rewritten(root, _folded) for root in roots), _BATCHES)


def rewritten(term: Term, change: Callable[[Term], Term | None]) -> Term:
    """Replace the outermost terms for which `change` gives another."""
    if (changed := change(term)) is not None:
        return changed
    args = tuple(rewritten(each, change) for each in term.args)
    return term if args == term.args else terms.rebuilt(term.op, args, term.value, term.shape)


def _folded(term: Term) -> Term | None:
    """Turn a sum over all entries of vectors into one operation on them, and so its like."""
    if term.op not in _FOLDS or term.shape or term.args[1] != const(1):
        return None
    index, _, size, body = term.args

    def lifted(part: Term) -> Term | None:
        if index.value not in part.free:
            return rewritten(part, _folded)
        if part.op == "entry" and part.args[1] == index and part.args[0].shape == (size,):
            return None if index.value in part.args[0].free else rewritten(part.args[0], _folded)
        args = [lifted(each) for each in part.args] if part.op in ENTRYWISE else [None]
        return None if None in args else terms.apply(part.op, *filter(None, args))

    vector, fold = lifted(body), _FOLDS[term.op]
    if vector is None or not vector.shape:
        return None
    return terms.opaque(lambda entries: fold(entries, axis=0), (vector,))
