"""Theorem 3.1: the sparsity oracle inequalities."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sympy import sqrt

from lemmalab import Claim, Sides, check, inequality, spaces
from theory.multitask import setting
from theory.multitask.extremes import EXTREME, Extreme, extreme
from theory.multitask.formulas import kappa, phi, s, u
from theory.multitask.instances import EFFORT, ON_EVENT, Instance, on_event

SETTING = setting.ON_EVENT + setting.SPARSE
CONE = r"Then $$\sum_{j=1}^M (1 - z_j) \|\Delta_j\|_2 \le 3 \sum_{j=1}^M z_j \|\Delta_j\|_2.$$ "
EIGENVALUE = r"Let $\kappa > 0$, with $\kappa^2 \sum_{j=1}^M z_j \|\Delta_j\|_2^2 \le T P$. "
PREDICTION = r"Then $$P \le \bound{prediction}.$$ "
MIXED_NORM = r"Then $$\frac{1}{\sqrt{T}} \sum_{j=1}^M \|\Delta_j\|_2 \le \bound{mixed_norm}.$$ "
SPARSITY = setting.SELECTED + r"Then $$\sum_{j=1}^M w_j \le \bound{sparsity}.$$ "
EUCLIDEAN = r"""Let $v_1, \dots, v_M \in \{0, 1\}$ and $\theta \ge 0$. Suppose that $z_j \le v_j$,
$(1 - v_j) \|\Delta_j\|_2 \le \theta$ and $(v_j - z_j) \theta \le (1 - z_j) \|\Delta_j\|_2$ for all
$j$, and that $s \theta \le \theta \sum_{j=1}^M (v_j - z_j)$. Let $\kappa > 0$, with
$\kappa^2 \sum_{j=1}^M v_j \|\Delta_j\|_2^2 \le T P$. Then
$$\sqrt{\frac{1}{T} \sum_{j=1}^M \|\Delta_j\|_2^2} \le \bound{euclidean}.$$ """

CLAIM = Claim(
    id="multitask/thm3.1",
    title="Theorem 3.1: prediction and estimation error of the group lasso",
    statement=setting.NOTATION
    + SETTING
    + r"That is so for the group lasso on the event of Lemma 3.1, with $z$ the true support. "
    + CONE
    + r"So RE($s$) applies to $\Delta$. "
    + f"{EIGENVALUE}\n\n(3.6) {PREDICTION}\n\n(3.7) {MIXED_NORM}\n\n"
    + f"(3.8) Here $w$ marks the estimate's non-zero rows. {SPARSITY}\n\n"
    + r"""(3.9) Here $\kappa$ is that of RE($2s$), $v$ adds to $z$ the $s$ longest other rows of
$\Delta$, and $\theta$ is the least of their lengths, or 0 if there are fewer. """
    + f"{EUCLIDEAN}\n\nThe formulas are reconstructed.",
    assumptions=(
        r"those of Lemma 3.1, and $\beta^*$ has at most $s$ non-zero rows",
        r"RE($s$): $\|Xv\|^2/n \ge \kappa^2\|v_J\|^2$ whenever $|J| \le s$ and "
        r"$\|v_{J^c}\|_{2,1} \le 3\|v_J\|_{2,1}$",
        r"RE($2s$), for the last bound",
    ),
    main=True,
    bounds={
        "prediction": 64 * s * u**2 / kappa**2,
        "mixed_norm": 32 * s * u / kappa**2,
        "sparsity": 64 * phi * s / kappa**2,
        "euclidean": 8 * sqrt(10 * s) * u / kappa**2,
    },
    sharper={
        "prediction": 9 * s * u**2 / kappa**2,
        "mixed_norm": 4 * s * u / kappa**2,
        "sparsity": 9 * phi * s / kappa**2,
        "euclidean": 3 * sqrt(s) * u / kappa**2,
    },
    uses=("multitask/lemma3.1",),
)
reconstructed = partial(check, claim=CLAIM, role="reconstructed", covers="case")


def measured(name: str, case: Instance | Extreme) -> float:
    """The left side of the bound of this name."""
    if name in ("mixed_norm", "euclidean"):
        return case.error(1 if name == "mixed_norm" else 2)
    return case.prediction_error if name == "prediction" else float(case.selected)


def variables(name: str, case: Instance | Extreme) -> dict[str, float]:
    """The values at which to evaluate the bound of this name."""
    known = case.setting
    kappa = known.kappa_2s if name == "euclidean" else known.kappa
    return {"s": float(known.s), "u": case.level, "kappa": kappa, "phi": known.phi_max}


def sides(name: str, case: Instance | Extreme) -> Sides:
    """One bound on one problem, which is trivial if its kappa cannot be certified."""
    values = variables(name, case)
    if values["kappa"] == 0:
        return Sides(0.0, 0.0, trivial=True)
    return case.sides(measured(name, case), CLAIM.bound(name, **values))


@reconstructed(part="prediction")
@inequality(**EXTREME)
def prediction_at_extremes(design: str, s: float, severity: float, u: float) -> Sides:
    r"""(3.6) under opposing noise, on designs whose estimate is known exactly: orthogonal ones, a
    pair of columns with correlation -0.995, and others with $s$ and $1/\kappa^2$ up to $10^{24}$.
    Each factor of the bound is stressed by itself."""
    return sides("prediction", extreme(design, s, severity, u))


@reconstructed(part="prediction", effort=EFFORT)
@inequality(**ON_EVENT)
def prediction(**draw: Any) -> Sides:
    r"""(3.6) for any noise in the event, on small designs with a certified lower bound for
    $\kappa$. The worst ratio shows how loose the bound is."""
    return sides("prediction", on_event(**draw))


@reconstructed(part="mixed norm")
@inequality(**EXTREME)
def mixed_norm_at_extremes(design: str, s: float, severity: float, u: float) -> Sides:
    r"""(3.7) under opposing noise, on designs whose estimate is known exactly, with $s$ and
    $1/\kappa^2$ up to $10^{24}$. Where all columns nearly coincide, half of the error is on false
    rows."""
    return sides("mixed_norm", extreme(design, s, severity, u))


@reconstructed(part="mixed norm", effort=EFFORT)
@inequality(**ON_EVENT)
def mixed_norm(**draw: Any) -> Sides:
    r"""(3.7) for any noise in the event, on small designs with a certified $\kappa$."""
    return sides("mixed_norm", on_event(**draw))


@reconstructed(part="sparsity")
@inequality(**EXTREME)
def sparsity_at_extremes(design: str, s: float, severity: float, u: float) -> Sides:
    r"""(3.8) on designs whose estimate is known exactly. Every row is selected in one family
    where $\phi$ grows with $M$ while $\kappa$ stays put, and in another where $\kappa$ falls while
    $\phi$ stays put. $M$ runs from 4 through 4,096 to beyond $10^{24}$."""
    return sides("sparsity", extreme(design, s, severity, u))


@reconstructed(part="sparsity", effort=EFFORT / 4)
@inequality(**ON_EVENT | {"design": spaces.choice("simplex 127x128")})
def sparsity(**draw: Any) -> Sides:
    """(3.8) for any noise in the event, on a design with 128 columns, which is about twice as
    many as the bound allows rows."""
    return sides("sparsity", on_event(**draw))


@reconstructed(part="Euclidean norm")
@inequality(**EXTREME)
def euclidean_at_extremes(design: str, s: float, severity: float, u: float) -> Sides:
    r"""(3.9) under opposing noise, on designs whose estimate is known exactly, with $s$ and
    $1/\kappa^2$ up to $10^{24}$."""
    return sides("euclidean", extreme(design, s, severity, u))


@reconstructed(part="Euclidean norm", effort=EFFORT)
@inequality(**ON_EVENT)
def euclidean(**draw: Any) -> Sides:
    r"""(3.9) for any noise in the event, with a certified lower bound for $\kappa(2s)$."""
    return sides("euclidean", on_event(**draw))


def _sharper(case: Instance | Extreme) -> Sides:
    """Each left side over its sharper bound, against 1."""
    values = {name: variables(name, case) for name in CLAIM.sharper}
    ratios = [
        measured(name, case) / CLAIM.sharper_bound(name, **values[name])
        for name in CLAIM.sharper
        if values[name]["kappa"] > 0
    ]
    return case.sides(np.max(ratios), 1.0)


@check(
    claim=CLAIM,
    role="sharper",
    covers="case",
    effort=EFFORT,
    finding="loose",
    summary="As we reconstruct them, the constants 64, 32, 64 and 8√10 can be 9, 4, 9 and 3. Only "
    "the third might be lowered further; no power of s, u, κ or φ can be.",
    repair="Start from the optimality conditions instead of comparing objective values.",
    argument=r"""Let $P = \|X\Delta\|^2/(nT)$, and let $a$ and $b$ be the $(2,1)$ norms of
    $\Delta/\sqrt{T}$ on and off the true support $J$. Pair the optimality conditions with
    $\Delta$: on the event, $P \le u(3a - b)$. So $\Delta$ is in the cone, and RE($s$) gives
    $\kappa^2a^2 \le sP$. Dropping $b$ yields $P \le 9su^2/\kappa^2$, which (3.3) turns into the
    bound on $|J(\hat\beta)|$. Keeping it yields
    $a + b \le 4a - \kappa^2a^2/(su) \le 4su/\kappa^2$.

    For the Euclidean norm, let $h$ be that of $\Delta/\sqrt{T}$ on $J$ and the $s$ longest other
    rows. Then $a \le \sqrt{s}h$, and RE($2s$) gives $\kappa^2h^2 \le u(3\sqrt{s}h - b)$. If the
    shortest of those $s$ rows has length $\theta$, the remaining rows have a squared norm of at
    most $\theta(b - s\theta) \le b^2/(4s)$. With $h = y\sqrt{s}u/\kappa^2$, the squared error is
    therefore at most $y^2 + (3y - y^2)^2/4$ times $su^2/\kappa^4$. That increases on
    $0 \le y \le 3$, and ends at 9.""",
)
@inequality(**ON_EVENT)
def sharp_constants(**draw: Any) -> Sides:
    """(3.6) to (3.9) with the constants 9, 4, 9 and 3, for any noise in the event. The left side
    is the largest of the four ratios. An orthogonal design with opposing noise attains the first
    and the last."""
    return _sharper(on_event(**draw))


@check(claim=CLAIM, role="sharper", covers="case")
@inequality(**EXTREME)
def sharp_constants_at_extremes(design: str, s: float, severity: float, u: float) -> Sides:
    """(3.6) to (3.9) with the constants 9, 4, 9 and 3, on the designs whose estimate is known
    exactly. Columns that nearly coincide attain the 4."""
    return _sharper(extreme(design, s, severity, u))


@check(claim=CLAIM, role="control", part="prediction", effort=EFFORT / 2)
@inequality(**ON_EVENT)
def too_sharp_prediction(**draw: Any) -> Sides:
    """(3.6) with 8.5 for 64, for any noise in the event."""
    stated = sides("prediction", on_event(**draw))
    return replace(stated, rhs=stated.rhs * 8.5 / 64)
