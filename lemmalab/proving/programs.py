"""Solves for a sum of squares in floats, and rounds it to one that is exact.

The rounding follows Peyrl and Parrilo (2008): find Gram matrices as far inside the semidefinite
cone as possible, round them, and restore the linear equations exactly. A tight inequality has no
inside, so the directions that every solution annihilates are first recognised as rational and
removed (facial reduction).
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from lemmalab.proving import solvers
from lemmalab.proving.cones import Block
from lemmalab.proving.effort import Effort
from lemmalab.proving.problems import Problem

Gram = list[list[fmpq]]
Solution = list[tuple[Block, Gram]]

MAX_UNKNOWNS, MAX_BLOCK, MAX_EQUATIONS, MAX_REDUCTIONS = 3500, 45, 700, 6


class Equations:
    """One linear equation for each monomial, in the lower triangles of the Gram matrices."""

    def __init__(self, problem: Problem, blocks: Sequence[Block], effort: Effort) -> None:
        self.blocks = list(blocks)
        self.entries = [
            (number, i, j)
            for number, block in enumerate(blocks)
            for i in range(len(block.basis))
            for j in range(i + 1)
        ]
        polynomials = [
            blocks[number].weight
            * blocks[number].basis[i]
            * blocks[number].basis[j]
            * (1 + (i > j))
            for number, i, j in self.entries
        ]
        polynomials = [problem.divided(each)[0] for each in (*polynomials, problem.target)]
        effort.spend(1 + len(polynomials) / 40 + sum(map(len, polynomials)) / 150)
        rows: dict[Any, int] = {}
        self.exact = [
            {rows.setdefault(monomial, len(rows)): value for monomial, value in each.terms()}
            for each in polynomials
        ]
        cells = [(float(v), r, c) for c, column in enumerate(self.exact) for r, v in column.items()]
        values, at, columns = map(np.array, zip(*cells, strict=True))
        is_left, right = columns < len(self.entries), np.zeros(len(rows))
        largest = np.full(len(rows), 1e-9)
        np.maximum.at(largest, at[is_left], abs(values[is_left]))
        values = values / largest[at]
        right[at[~is_left]] = values[~is_left]
        shape = len(rows), len(self.entries)
        self.matrix = solvers.Sparse(values[is_left], at[is_left], columns[is_left], shape)
        self.scale = abs(right).max() or 1.0
        self.right = right / self.scale

    def pruned(self) -> list[Block] | None:
        """Drop the squares that would leave a monomial with nothing to cancel it."""
        starts = np.cumsum([0] + [len(block.basis) for block in self.blocks])
        number, i, j = np.array(self.entries).T
        first, second, alive = starts[number] + i, starts[number] + j, np.ones(starts[-1], bool)
        values, rows, columns, (height, width) = self.matrix
        while True:
            used = alive[first] & alive[second]
            up, down = (
                np.bincount(rows, used[columns] & ((i != j)[columns] | side), height) > 0
                for side in (values > 0, values < 0)
            )
            if ((self.right > 0) & ~up).any() or ((self.right < 0) & ~down).any():
                return None
            dead = used & (
                np.bincount(columns, ((self.right == 0) & (up != down))[rows], width) > 0
            )
            if not dead.any():
                break
            alive[first[dead]] = False
        kept = [
            block._replace(basis=[b for k, b in enumerate(block.basis) if alive[start + k]])
            for block, start in zip(self.blocks, starts, strict=False)
        ]
        return [block for block in kept if block.basis]

    def solution(self, values: list[fmpq], free: Sequence[int], effort: Effort) -> Solution | None:
        """Change the values at `free` so that the equations hold exactly."""
        rest = dict(self.exact[-1])
        for column, value in zip(self.exact, values, strict=False):
            for row, entry in column.items() if value else ():
                rest[row] = rest.get(row, 0) - entry * value
        rows = sorted({row for column in free for row in self.exact[column]} | set(rest))
        effort.spend(1 + len(rows) * len(free) / 1000 + len(free) ** 3 / 200_000)
        columns = [*(self.exact[column] for column in free), rest]
        cells = [column.get(row, 0) for row in rows for column in columns]
        echelon, rank = fmpq_mat(len(rows), len(columns), cells).rref()
        pivot, values = 0, list(values)
        for row in range(rank):
            while not echelon[row, pivot]:
                pivot += 1
            if pivot == len(free):
                return None
            values[free[pivot]] += echelon[row, len(free)]
        grams = [[[fmpq(0)] * len(block.basis) for _ in block.basis] for block in self.blocks]
        for (number, i, j), value in zip(self.entries, values, strict=True):
            grams[number][i][j] = grams[number][j][i] = value
        if any(squares(gram) is None for gram in grams):
            return None
        return [pair for pair in zip(self.blocks, grams, strict=True) if any(map(any, pair[1]))]


def squares(gram: Gram) -> list[tuple[fmpq, list[fmpq]]] | None:
    """Write a matrix as a sum of `weight * v v'`, or return None if it is not semidefinite."""
    found = []
    for k in range(len(gram)):
        pivot, row = gram[k][k], gram[k]
        if pivot < 0 or (pivot == 0 and any(row)):
            return None
        if pivot:
            found.append((pivot, [entry / pivot for entry in row]))
            gram = [
                [a - line[k] * b for a, b in zip(line, found[-1][1], strict=True)] for line in gram
            ]
    return found


def linear(problem: Problem, blocks: Sequence[Block], effort: Effort) -> Solution | None:
    """Use only the squares of monomials, which takes a linear program."""
    blocks = [block._replace(basis=[each]) for block in blocks for each in block.basis]
    if not 0 < len(blocks) <= MAX_UNKNOWNS:
        return None
    equations = Equations(problem, blocks, effort)
    if equations.pruned() is None:
        return None
    effort.spend(4 + len(equations.matrix.values) / 150)
    costs = [1 + len(block.factors) for block in blocks]
    if (found := solvers.cheapest(costs, equations.matrix, equations.right)) is None:
        return None
    support = np.argsort(-found, kind="stable")[: np.count_nonzero(found > 0)].tolist()
    return equations.solution([fmpq(0)] * len(blocks), support, effort)


def determined(problem: Problem, blocks: Sequence[Block], effort: Effort) -> Solution | None:
    """Succeed without a solver where the equations leave little choice, as for a quadratic."""
    if (equations := _prepared(problem, blocks, 150, effort)) is None:
        return None
    entries = equations.entries
    order = sorted(range(len(entries)), key=lambda k: entries[k][1] != entries[k][2])
    return equations.solution([fmpq(0)] * len(entries), order, effort)


def _prepared(problem: Problem, blocks: Any, most: int, effort: Effort) -> Equations | None:
    sizes = [len(block.basis) for block in blocks]
    if not 0 < sum(size * (size + 1) // 2 for size in sizes) <= most:
        return None
    equations = Equations(problem, blocks, effort)
    if not (kept := equations.pruned()):
        return None
    is_same = sum(len(block.basis) for block in kept) == sum(sizes)
    return equations if is_same else Equations(problem, kept, effort)


def semidefinite(problem: Problem, blocks: Sequence[Block], effort: Effort) -> Solution | None:
    for _ in range(MAX_REDUCTIONS):
        equations = _prepared(problem, blocks, MAX_UNKNOWNS, effort)
        if equations is None or len(equations.right) > MAX_EQUATIONS:
            return None
        sizes = np.array([len(block.basis) for block in equations.blocks])
        cost = 15 + 3 * (sizes > 1).sum() + (sizes**4).sum() / 3000
        cost += len(equations.right) ** 2 * (len(equations.entries) + 500) / 400_000
        if sizes.max() > MAX_BLOCK or cost > effort.left / 2:
            effort.was_cut |= bool(sizes.max() <= MAX_BLOCK)
            return None
        effort.spend(cost)
        matrix = equations.matrix.dense()
        rows = _independent(matrix.T)
        if len(_independent(np.vstack([matrix.T, equations.right]))) > len(rows):
            return None
        if (solved := _innermost(equations, rows)) is None:
            return None
        margin, grams, duals = solved
        if margin < -1e-5:
            return None
        if margin > 1e-8:
            free = _independent(matrix[rows])
            for fineness in (2, 50, 5000):
                unit = fmpq(2) ** int(np.floor(np.log2(margin * equations.scale / fineness)))
                values = [
                    unit * round(grams[number][i, j] * equations.scale / float(unit))
                    for number, i, j in equations.entries
                ]
                if solution := equations.solution(values, free, effort):
                    return solution
        faces = [_face(*each) for each in zip(equations.blocks, grams, duals, strict=True)]
        if sum(len(face.basis) for face in faces) == sizes.sum():
            return None
        blocks = [face for face in faces if face.basis]
    return None


def _independent(matrix: Any) -> list[int]:
    """Return the places of a well-conditioned basis of the columns."""
    from scipy import linalg

    triangle, order = linalg.qr(matrix, mode="r", pivoting=True)
    diagonal = abs(np.diag(triangle))
    return order[: np.count_nonzero(diagonal > 1e-10 * diagonal[0])].tolist()


def _innermost(equations: Equations, rows: list[int]) -> tuple[float, list[Any], list[Any]] | None:
    """Maximise the least eigenvalue. Return it, the Gram matrices and the dual matrices."""
    number, i, j = np.array(equations.entries).T
    matrix, places = equations.matrix.dense()[rows], []
    for k, block in enumerate(equations.blocks):
        square, own = np.zeros((len(block.basis),) * 2, int), np.flatnonzero(number == k)
        square[i[own], j[own]] = square[j[own], i[own]] = own
        places.append(square)
    balance = np.column_stack([matrix, matrix @ (i == j), equations.right[rows]])
    capped = np.pad([1.0, 1.0], (len(i), 0))
    found = solvers.least(-capped[:-1], balance, [capped], [*map(len, places)], 1e-11)
    if found is None:
        return None
    margin = float(found.point[-1])
    values, prices = found.point[:-1] + margin * (i == j), matrix.T @ found.prices / (1 + (i != j))
    return margin, [values[at] for at in places], [prices[at] for at in places]


def _face(block: Block, gram: Any, dual: Any) -> Block:
    """Keep the part of the basis that the Gram matrix does not annihilate."""
    values, vectors = np.linalg.eigh(gram)
    prices, directions = np.linalg.eigh(-dual)
    certain = np.count_nonzero(-prices > np.maximum(1e-7, 30 * abs(values)))
    kernels = [vectors[:, : np.count_nonzero(values < small)] for small in (1e-6, 1e-8)]
    kernels += [directions[:, :certain], vectors[:, :certain]]
    readings = [_rational(kernel.T) for kernel in kernels if kernel.size]
    plausible = [each for each in readings if each[0] < 0.01] or sorted(readings)[:1]
    if not plausible or plausible[0][0] > 0.2:
        return block
    _, pivots, rows = plausible[0]
    basis = [
        each - sum(row[k] * block.basis[pivot] for pivot, row in zip(pivots, rows, strict=True))
        for k, each in enumerate(block.basis)
        if k not in pivots
    ]
    return block._replace(basis=basis)


def _rational(vectors: Any) -> tuple[float, list[int], Gram]:
    """Guess the rational echelon form of a subspace. The first number is small if it convinces."""
    pivots = _independent(vectors)
    denominators, doubt, rows = np.arange(1, 1001)[:, None], 0.0, []
    for row in np.linalg.solve(vectors[:, pivots], vectors):
        multiples = denominators * row
        misses = (abs(multiples - multiples.round()).max(axis=1) + 1e-9) * denominators[:, 0]
        misses[:3] *= 10
        best = int(misses.argmin())
        doubt = max(doubt, misses[best])
        rows.append([fmpq(int(each), best + 1) for each in multiples[best].round()])
    return doubt, pivots, rows
