"""Newton's method on the support of a group lasso, for when block descent is slow."""

import numpy as np

from theory.arrays import Array


def polish(X: Array, y: Array, penalty: float, coef: Array) -> None:
    """Improve `coef` in place by Newton steps on its support, where the objective is smooth."""
    T, n, _ = X.shape
    support = np.flatnonzero(np.linalg.norm(coef, axis=1))
    columns = X[:, :, support]
    grams = columns.mT @ columns / (n * T)
    correlation = np.einsum("tnj,tn->jt", columns, y) / (n * T)
    for _ in range(20 + len(support)):
        blocks = coef[support]
        slope = correlation - np.einsum("tjk,kt->jt", grams, blocks)
        with np.errstate(all="ignore"):
            move = line_search(grams, slope, blocks, penalty)
        if move is None:
            return
        coef[support] += move
        kept = np.linalg.norm(coef[support], axis=1) > 0
        if not kept.all():
            support, correlation, grams = (
                support[kept],
                correlation[kept],
                grams[:, kept][..., kept],
            )
        elif np.abs(move).max() <= 1e-9 * np.abs(blocks).max():
            return


def newton_step(grams: Array, slope: Array, blocks: Array, penalty: float) -> Array:
    """Return the Newton step for non-zero `blocks` (k, T), by Woodbury's identity.

    Half the Hessian is G_t + diag(penalty/|b_j|) in each task, less one rank-one term a block.
    """
    lengths = np.linalg.norm(blocks, axis=1)
    units, stiffness = blocks.T / lengths, penalty / lengths
    # A ridge at the level of rounding turns a flat direction into a long step.
    grams = grams * (1 + 1e-13 * np.eye(len(blocks)))
    inverses = np.linalg.inv(grams + np.diag(stiffness))
    plain = np.einsum("tjk,tk->tj", inverses, slope.T - penalty * units)
    schur = np.einsum("tj,tjk,tk->jk", units / stiffness, grams @ inverses, units)
    radial = np.linalg.solve(schur, (units * plain).sum(axis=0))
    return (plain + np.einsum("tjk,tk->tj", inverses, units * radial)).T


def line_search(grams: Array, slope: Array, blocks: Array, penalty: float) -> Array | None:
    """Return a move along the Newton step that lowers the objective, or None if none is found."""
    if len(blocks) == 0:
        return None
    try:
        step = newton_step(grams, slope, blocks, penalty)
    except np.linalg.LinAlgError:
        return None
    lengths = np.linalg.norm(blocks, axis=1)
    inward = -(blocks * step).sum(axis=1) / lengths**2
    first = inward.argmax()
    move = step / max(inward[first], 1.0)
    if inward[first] > 1:  # The step is cut where a block passes the origin; that block leaves.
        move[first] = -blocks[first]
    for halvings in range(1, 30):
        # The change in the objective, in a form that does not cancel when the move is small.
        growth = ((2 * blocks + move) * move).sum(axis=1)
        growth /= lengths + np.linalg.norm(blocks + move, axis=1)
        change = (move * (np.einsum("tjk,kt->jt", grams, move) - 2 * slope)).sum()
        if change + 2 * penalty * growth.sum() < 0:
            return move
        move = step / (max(inward[first], 1.0) * 2**halvings)
    return None
