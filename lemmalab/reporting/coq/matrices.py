"""Semidefinite matrices: Cholesky's factor of any order, and a rational one as a sum of squares."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from flint import fmpq

from lemmalab.reporting.coq.syntax import Unexportable

Square = tuple[fmpq, dict[int, fmpq]]
"""A weight, and the coefficients of the linear form that is squared."""


def congruent_form(equations: Sequence[Sequence[str]], vector: Sequence[str]) -> str:
    """Prove `statement.quadratic` unchanged by an equation for each entry."""

    def added(proofs: Sequence[str]) -> str:
        return reduce(lambda a, b: f"(f_equal2 Rplus {a} {b})", proofs)

    rows = [
        added([f"(f_equal2 Rmult {e} (eq_refl {v}))" for e, v in zip(row, vector, strict=True)])
        for row in equations
    ]
    return added([f"(f_equal (Rmult {v}) {row})" for v, row in zip(vector, rows, strict=True)])


def cholesky_lemmas(proofs: str) -> list[str]:
    """Return those that the proofs use. Each needs the one of the order below."""
    orders = re.findall(r"(?m)^[ {]+destruct \(cholesky(\d+)", proofs)
    return [_cholesky(n + 1) for n in range(max(map(int, orders), default=0))]


def _cholesky(n: int) -> str:
    """Take out the first column, and apply the lemma of the order below to what is left."""

    def form(first: int, vector: Sequence[str]) -> str:
        terms = (
            f"{'2 * ' * (i != j)}m{i}_{j} * {vector[i]} * {vector[j]}"
            for i, j in pairs
            if j >= first
        )
        return " + ".join(terms) or "0"

    def column(vector: Sequence[str]) -> str:
        return " + ".join(f"m{i}_0 * {vector[i]}" for i in range(1, n)) or "0"

    def pivoted(vector: Sequence[str]) -> str:
        check = f"intro t; generalize (H t {' '.join(vector[1:])}); lra"
        return f"(P ({column(vector)}) ({form(1, vector)}) ltac:({check}))"

    pairs = [(i, j) for i in range(n) for j in range(i + 1)]
    inner, unknowns = [(i, j) for i, j in pairs if j], [f"v{i}" for i in range(n)]
    units = [["1" if i == k else "0" for i in range(n)] for k in range(n)]
    facts = [f"0 <= l{i}_{i}" for i in range(n)]
    facts += [
        f"m{i}_{j} = " + " + ".join(f"l{i}_{k} * l{j}_{k}" for k in range(j + 1)) for i, j in pairs
    ]
    lines = [
        f"Lemma cholesky{n} {' '.join(f'm{i}_{j}' for i, j in pairs)} :",
        f"  (forall {' '.join(unknowns)}, 0 <= {form(0, unknowns)}) ->",
        f"  exists {' '.join(f'l{i}_{j}' for i, j in pairs)}, " + " /\\ ".join(facts) + ".",
        "Proof.",
        "  intro H. destruct (pivot m0_0) as (l0_0 & r & L & E & P).",
        f"  {{ generalize (H {' '.join(units[0])}); lra. }}",
        *(f"  pose proof (proj1 {pivoted(unit)})." for unit in units[1:]),
    ]
    if inner:
        rest = " ".join(f"(m{i}_{j} - m{i}_0 * r * (m{j}_0 * r))" for i, j in inner)
        pattern = " & ".join(f"l{i}_{j}" for i, j in inner)
        lines.append(f"  destruct (cholesky{n - 1} {rest}) as ({pattern} & F).")
        lines.append(
            f"  {{ intros {' '.join(unknowns[1:])}. generalize (proj2 {pivoted(unknowns)}); lra. }}"
        )
    entries = ", ".join(f"(m{i}_0 * r)" if i and not j else f"l{i}_{j}" for i, j in pairs)
    return "\n".join([*lines, f"  exists {entries}. clear H P. repeat split; lra.", "Qed.\n"])


def exact_squares(rows: Sequence[Sequence[Fraction]]) -> list[tuple[Fraction, dict[int, Fraction]]]:
    """Write a small semidefinite form as a sum of squares, by elimination."""
    rest, found = [list(row) for row in rows], []
    for k, _ in enumerate(rest):
        if (pivot := rest[k][k]) > 0:
            row = {j: value / pivot for j, value in enumerate(rest[k]) if value}
            found.append((pivot, row))
            for i, j in ((i, j) for i in row for j in row):
                rest[i][j] -= pivot * row[i] * row[j]
    if any(map(any, rest)):
        raise Unexportable("a matrix is not semidefinite")
    return found


def squares(lower: Sequence[Sequence[fmpq]]) -> list[Square]:
    """Write a positive definite form, given by its lower triangle, as a sum of squares.

    Exact elimination makes numbers too long for Coq. So the squares are rounded, and a margin is
    left on the diagonal that outweighs the errors.
    """
    n = len(lower)
    for bits in (8, 16, 32, 64, 128, 256, 512):
        rest = [[lower[max(i, j)][min(i, j)] for j in range(n)] for i in range(n)]
        found, grid = list[Square](), 2**bits
        for k in range(n):
            pivot = fmpq((rest[k][k] * grid - 2 ** (bits // 2)).floor(), grid)
            if pivot > 0:
                row = {j: fmpq((rest[k][j] / pivot * grid).floor(), grid) for j in range(k + 1, n)}
                row = {k: fmpq(1)} | {j: value for j, value in row.items() if value}
                found.append((pivot, row))
                for i, j in ((i, j) for i in row for j in row):
                    rest[i][j] -= pivot * row[i] * row[j]
        spare = [2 * rest[i][i] - sum(map(abs, rest[i])) for i in range(n)]
        if min(spare) >= 0:
            found += [(weight, {i: fmpq(1)}) for i, weight in enumerate(spare)]
            pairs = [(i, j, rest[i][j]) for i in range(n) for j in range(i) if rest[i][j]]
            return found + [(abs(c), {i: fmpq(1), j: c / abs(c)}) for i, j, c in pairs]
    raise Unexportable("a matrix of its proof is too nearly singular")
