"""The pictures behind Figures 1, 2 and 3a, drawn from computed instances."""

import numpy as np

from lemmalab import Plot, check, experiment, identity, spaces
from sims.pareto import fig3_protocol as protocol
from sims.pareto import fig_plots as plots
from sims.pareto.fig_plots import Replicates
from theory.arrays import Array
from theory.estimators import direct
from theory.pareto import adversarial_instance, hypervolume, pareto_set, regression
from theory.pareto.claim_d1 import CLAIM as CLAIM_D1
from theory.pareto.figures import FIGURE_3B

WEIGHTS = np.linspace([0, 1], [1, 0], 21)
MIDDLE = len(WEIGHTS) // 2
COORDINATES = "coordinate 1", "coordinate 2"
# Each risk is flat along the other's truth, which bends the Pareto set away from the axes.
ELONGATED = np.array([np.diag([1, 0.15]), np.diag([0.15, 1])])


def set_and_front(rng: np.random.Generator) -> list[Plot]:
    """Figure 1: a Pareto set in the plane and its front, each beside a two-stage estimate."""
    from scipy.spatial import ConvexHull

    draw = protocol.sample(ELONGATED, np.eye(2), rng, n=4, N=2, held_out=4)
    true = pareto_set(draw.covariances, draw.betas, WEIGHTS)
    estimated = pareto_set(protocol.sample_covariances(draw), protocol.tuned_betas(draw), WEIGHTS)
    true_front, front = draw.risks(true), draw.risks(estimated)
    corner = 1.15 * max(true_front.max(), front.max())
    # Two positive definite quadratics attain a convex set of values, so a hull outlines it.
    axis = np.linspace(-3, 4, 281)
    values = draw.risks(np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2))
    values = np.vstack([true_front, values[values.max(axis=1) <= corner]])
    outline = values[ConvexHull(values).vertices]

    sets = [
        plots.curve("Pareto set", true, "line", plots.BLACK),
        plots.curve("estimate", estimated, "dashed", plots.BLUE),
        plots.curve("truths", draw.betas, "points", plots.ORANGE),
    ]
    fronts = [
        plots.curve("attainable", outline, "area", plots.GREY),
        plots.curve("Pareto front", true_front, "line", plots.BLACK),
        plots.curve("estimate", front, "dashed", plots.BLUE),
    ]
    dense = np.count_nonzero(np.abs(true).min(axis=1) > 1e-9)
    error = np.linalg.norm(estimated - true, axis=1).max()
    set_caption = (
        f"The paper's sketch, computed. Both truths are 1-sparse, yet {dense} of {len(true)} "
        "Pareto points have no zero coordinate. The two-stage estimate, from 4 labelled and 2 "
        f"unlabelled rows, strays by at most {error:.2g}."
    )
    share = hypervolume(front, corner) / hypervolume(true_front, corner)
    front_caption = (
        "The same two curves, mapped to their risks. As in the paper's sketch, the front is the "
        f"lower left edge of what can be attained. The estimate has {share:.1%} of its hypervolume."
    )
    risks = "excess risk 1", "excess risk 2"
    return [
        Plot("Figure 1: the Pareto set", *COORDINATES, sets, set_caption, equal_axes=True),
        Plot("Figure 1: the Pareto front", *risks, fronts, front_caption),
    ]


def adversarial_covariances(rng: np.random.Generator) -> list[Plot]:
    """Figure 2: the two risks' level sets touch at a target chosen in the unit disc."""
    target, gamma = np.array([0.7, 0.6]), 4.0
    instance = adversarial_instance(target, WEIGHTS[MIDDLE], gamma)
    covariances, betas = instance.covariances, instance.betas
    points = pareto_set(covariances, betas, WEIGHTS)
    angles = np.linspace(0, 2 * np.pi, 73)
    circle = np.stack([np.cos(angles), np.sin(angles)])

    series = [plots.curve("unit ball", circle.T, "area", plots.GREY)]
    for k, level in enumerate(regression.objectives(target, covariances, betas)):
        offsets = np.linalg.solve(np.linalg.cholesky(covariances[k] / level).T, circle)
        series.append(plots.curve(f"level of risk {k + 1}", offsets.T + betas[k], "line", k))
        series.append(plots.curve("", betas[[k]], "points", k))
    series.append(plots.curve("Pareto set", points, "dashed", plots.BLACK))
    series.append(plots.curve("target v", target[None], "points", plots.GREEN))
    spectrum = np.linalg.eigvalsh(covariances)
    caption = (
        "The paper's sketch, computed. The truths lie on one axis, and the covariances, with "
        f"eigenvalues from {spectrum.min():.2g} to {spectrum.max():.2g} where $\\gamma = "
        f"{gamma:g}$, tilt the level sets until they touch at $v$. The Pareto point for equal "
        f"weights lies {np.linalg.norm(points[MIDDLE] - target):.1g} from $v$."
    )
    title = "Figure 2: adversarial covariances"
    return [Plot(title, *COORDINATES, series, caption, equal_axes=True)]


@check(
    claim=CLAIM_D1,
    part="Pareto point",
    covers="case",
    effort=0.017,
    figures=adversarial_covariances,
)
@identity(target=spaces.ball(3), first=spaces.real(0.05, 0.95), gamma=spaces.real(1.2, 10))
def reached_from_rows(target: Array, first: float, gamma: float) -> tuple[Array, Array]:
    """Weighted least squares on noise-free rows of the two regressions lands on the target."""
    weights = np.array([first, 1 - first])
    instance = adversarial_instance(target, weights, gamma)
    designs = [regression.design_for(covariance, 5) for covariance in instance.covariances]
    labeled = [(X, X @ beta) for X, beta in zip(designs, instance.betas, strict=True)]
    # The shift keeps the comparison's scale at the unit ball's, even for a target near zero.
    return 2 + direct(labeled, [weights], 0.0).solution()[0], 2 + target


D, FEW, MANY = 30, 0, 500
PENALTY_MATTERS = f"excess loss of least squares minus the lasso's, at N = {MANY}"
ROWS_MATTER = f"the lasso's excess loss at N = {FEW} minus at N = {MANY}"
STAGE_ONE = ("least squares", "lasso")
COLOURS = {
    ("least squares", FEW): plots.PINK,
    ("least squares", MANY): plots.ORANGE,
    ("lasso", FEW): plots.GREEN,
    ("lasso", MANY): plots.BLUE,
}


def _embedded() -> tuple[Array, Array]:
    """Figure 1's regressions, with independent, irrelevant coordinates added."""
    covariances = np.stack([np.eye(D)] * 2)
    covariances[:, :2, :2] = ELONGATED
    return covariances, np.eye(2, D)


def _side_view(points: Array) -> Array:
    """Each point's place between the truths, and its distance from the plane that holds them."""
    return np.column_stack([points[:, 0] - points[:, 1], np.linalg.norm(points[:, 2:], axis=1)])


def _roles(runs: Replicates) -> list[Plot]:
    true = _side_view(pareto_set(*_embedded(), WEIGHTS))
    series = [plots.curve("Pareto set", true, "line", plots.BLACK)]
    for (stage_one, N), colour in COLOURS.items():
        sets = runs[f"{stage_one} set, {N}"]
        series += plots.runs_and_mean(f"{stage_one}, N = {N}", sets, colour, shown=6)
    caption = (
        f"{plots.reproduces(runs[PENALTY_MATTERS], runs[ROWS_MATTER])}: with the lasso and "
        f"{MANY} unlabelled rows, the excess loss at equal weights is "
        f"{runs[f'lasso excess, {MANY}'].mean():.2g}. Going without the penalty adds "
        f"{plots.estimate(runs[PENALTY_MATTERS])}, and going without those rows adds "
        f"{plots.estimate(runs[ROWS_MATTER])}. The Pareto set lies in the plane of the first two "
        f"of {D} coordinates, seen here edge on. Thin lines are estimated sets, and marked lines "
        f"the mean of {len(runs[ROWS_MATTER])}."
    )
    title = "Figure 3a: sparsity and unlabelled rows"
    return [Plot(title, "coordinate 1 minus coordinate 2", "distance from plane", series, caption)]


@check(claim=FIGURE_3B, role="reconstructed")
@experiment(
    positive=[PENALTY_MATTERS, ROWS_MATTER], repetitions=80, full_repetitions=400, figures=_roles
)
def both_are_needed(rng: np.random.Generator) -> dict[str, Array]:
    """Figure 3a's point: the loss grows when either the penalty or the unlabelled rows go.

    The instance is ours: $d = 30$, $n = 40$ and 1-sparse truths.
    """
    draw = protocol.sample(*_embedded(), rng, n=40, N=MANY, held_out=40)
    plain = direct(draw.labeled, np.eye(2), 0.0).solution()
    least = draw.risks(pareto_set(draw.covariances, draw.betas, WEIGHTS[[MIDDLE]])).mean()
    run = {}
    for name, betas in zip(STAGE_ONE, (plain, protocol.tuned_betas(draw)), strict=True):
        for N in (FEW, MANY):
            points = pareto_set(protocol.sample_covariances(draw, N), betas, WEIGHTS)
            run[f"{name} set, {N}"] = _side_view(points)
            run[f"{name} excess, {N}"] = draw.risks(points[MIDDLE]).mean() - least
    return run | {
        PENALTY_MATTERS: run[f"least squares excess, {MANY}"] - run[f"lasso excess, {MANY}"],
        ROWS_MATTER: run[f"lasso excess, {FEW}"] - run[f"lasso excess, {MANY}"],
    }
