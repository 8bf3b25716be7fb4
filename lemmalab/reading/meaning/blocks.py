"""A vector or a matrix that is written out, by its entries or by its blocks."""

import itertools
from collections.abc import Sequence
from functools import reduce

from lemmalab.reading.meaning import operations
from lemmalab.reading.meaning.algebra import ONE, ZERO, tidy
from lemmalab.reading.meaning.context import same_size
from lemmalab.statements.terms import IllTyped, Term, apply, dot, outer, over, transpose, var

_Size = Term | None
"""None for a row or a column of single numbers."""


def assembled(rows: Sequence[Sequence[Term]]) -> Term:
    """Each block is moved into its place by matrices of zeros and ones."""
    if len({len(each) for each in rows}) != 1 or len(rows) * len(rows[0]) > 16:
        raise IllTyped("the rows of a matrix differ in length, or are too many")
    heights = [_common([_axes(cell)[0] for cell in row if cell != ZERO]) for row in rows]
    columns = zip(*rows, strict=True)
    widths = [_common([_axes(cell)[1] for cell in each if cell != ZERO]) for each in columns]
    if widths == [None]:
        return _joined(heights, [each[0] for each in rows])
    if heights == [None]:
        return operations.row(_joined(widths, list(map(operations.upright, rows[0]))))
    placed = []
    for k, row in enumerate(rows):
        for j, cell in enumerate(row):
            left, right, own = _placing(heights, k), _placing(widths, j), operations.upright(cell)
            if cell == ZERO:
                continue
            if heights[k] and widths[j]:
                placed.append(dot(dot(left, own), transpose(right)))
            elif widths[j]:
                placed.append(outer(left, dot(right, own)))
            else:
                placed.append(outer(dot(left, own) if heights[k] else own * left, right))
    if not placed:
        raise IllTyped("a matrix of zeros has no size")
    return reduce(Term.__add__, placed)


def _axes(cell: Term) -> tuple[_Size, _Size]:
    if len(cell.shape) == 1:
        return (None, cell.shape[0]) if cell.op == "row" else (cell.shape[0], None)
    return (cell.shape[0], cell.shape[1]) if cell.shape else (None, None)


def _common(sizes: list[_Size]) -> _Size:
    for one, other in itertools.pairwise(sizes):
        if one and other:
            same_size(one, other)
    if len(set(sizes)) > 1:
        raise IllTyped("the blocks of a matrix do not line up")
    return next(iter(sizes), None)


def _joined(sizes: list[_Size], cells: list[Term]) -> Term:
    placings = (_placing(sizes, k) for k in range(len(sizes)))
    pairs = zip(placings, cells, strict=True)
    return reduce(Term.__add__, (dot(p, cell) if cell.shape else cell * p for p, cell in pairs))


def _placing(sizes: list[_Size], place: int) -> Term:
    before = tidy(sum((each or ONE for each in sizes[:place]), ZERO))
    whole = tidy(sum((each or ONE for each in sizes), ZERO))
    outside, inside, own = var("\\imath"), var("\\jmath"), sizes[place]
    one = apply("where", abs(tidy(outside - before - (inside if own else ONE))), ZERO, ONE)
    return over("stack", outside, ONE, whole, over("stack", inside, ONE, own, one) if own else one)
