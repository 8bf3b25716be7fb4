"""Ways to reach a contradiction from `target < 0`, most by reducing it to simpler targets.

A tactic returns whether it closed the case. One that fails may leave steps behind, so it runs
under `Derivation.tried`.
"""

from lemmalab.proving.derivation import Tactics
from lemmalab.proving.tactics import core, logarithms, matrices, pieces, polynomial, roots, wholes

TACTICS = Tactics(
    where_true=(
        wholes.by_floors,
        core.by_factors,
        polynomial.by_cancelling,
        polynomial.by_parts,
        polynomial.by_chaining,
        polynomial.by_both_bounds,
        matrices.by_polar_form,
        pieces.by_pieces,
        roots.by_means,
        roots.by_roots,
        polynomial.by_squares,
        polynomial.by_orderings,
        polynomial.by_ends,
        polynomial.by_small_squares,
        polynomial.by_multiplying,
        matrices.by_cholesky,
    ),
    where_false=(
        wholes.by_remainders,
        wholes.by_rounding,
        wholes.by_whole_numbers,
        matrices.by_forms,
        matrices.by_lengths_first,
        matrices.by_polar_form,
        matrices.by_cauchy_schwarz,
        matrices.by_cholesky_alone,
        matrices.by_cholesky,
        logarithms.by_exponentiating,
        logarithms.by_pieces_first,
    ),
    factorise=matrices.by_cholesky,
)
