"""Theorem 4.1 on its event for all sizes, and the algebra of our threshold in units of u."""

import math
from functools import partial

from lemmalab import check, inequality, spaces
from theory.multitask import lemma4_1_proof, thm3_1_proof
from theory.multitask.formulas import ALGEBRA
from theory.multitask.setting import stated, step
from theory.multitask.thm4_1 import CLAIM, ONE_ROW, ROW, SELECTED, SUP_NORM

algebra = partial(check, claim=CLAIM, effort=ALGEBRA)
_ALPHA, _POSITIVE = spaces.real(1, math.inf), spaces.real(0, math.inf)


longest_row = step(
    lemma4_1_proof.IMAGES
    + r"""Let $n > 0$ and $L > 0$. Suppose that
    $\langle v_j, n v_j + \sum_{k=1}^M q_{j,k} \rangle \le L \|v_j\|_2$ for all $j$. Then
    $n \max_{j \le M} \|v_j\|_2 \le L + \mu \sum_{k=1}^M \|v_k\|_2$.""",
    claim=CLAIM,
    name="longest-row",
    part="sup norm",
    steps=[
        r"Let $A = \sum_{k=1}^M \|v_k\|_2$.",
        *lemma4_1_proof.EACH_IMAGE,
        r"""$0 \le \sum_{k=1}^M (\mu \|v_j\|_2 \|v_k\|_2 + \langle v_j, q_{j,k} \rangle)$
        for all $j \le M$""",
        r"$n \|v_j\|_2^2 \le (L + \mu A) \|v_j\|_2$ for all $j \le M$",
        r"$n \|v_j\|_2 \le L + \mu A$ for all $j \le M$",
    ],
)

constant = step(
    r"""Let $T \ge 1$, $n > 0$, $s \ge 1$, $\alpha > 1$, $\lambda > 0$, $A \ge 0$, $P \ge 0$ and
    $m \in \mathbb{R}$. Let $u = \lambda \sqrt{T} / 2$. Suppose that
    $P + \lambda A \le 16 \lambda^2 s T / (1 - 1 / \alpha)$ and
    $n m \le 3 n T \lambda / 2 + n A / (7 \alpha s)$. Then $m / \sqrt{T} \le \bound{sup_norm}$.""",
    claim=CLAIM,
    name="constant-algebra",
    part="sup norm",
    steps=[
        r"$(\alpha - 1) A \le 16 \alpha \lambda s T$",
        r"$m \le 3 T \lambda / 2 + A / (7 \alpha s)$",
        r"$m \le T \lambda (3 / 2 + 16 / (7 (\alpha - 1)))$",
    ],
)

sup_norm = stated(
    SUP_NORM,
    claim=CLAIM,
    name="sup-norm-in-general",
    part="sup norm",
    costly=True,
    steps=[
        thm3_1_proof.NOT_NEGATIVE,
        r"""Let $v_j = \Delta_j$, $\kappa = \sqrt{1 - 1 / \alpha}$, $L = 3 n T \lambda / 2$ and
        $m = \max_{j \le M} \|\Delta_j\|_2$.""",
        r"$\|X_j^\top \sum_{k=1}^M X_k \Delta_k\|_2 \le L$ for all $j \le M$",
        r"""$\langle X_j^\top \sum_{k=1}^M X_k \Delta_k, \Delta_j \rangle \le L \|\Delta_j\|_2$
        for all $j \le M$""",
        thm3_1_proof.cone,
        *thm3_1_proof.AT_THE_TRUTH,
        lemma4_1_proof.restricted_eigenvalue,
        thm3_1_proof.on_the_support,
        *lemma4_1_proof.THROUGH_THE_BLOCKS,
        longest_row,
        constant,
    ],
)

selection = stated(
    ONE_ROW + SELECTED, claim=CLAIM, name="selection-in-general", part="selection", example=ROW
)

ON_THE_SUPPORT = {"one row's error": lambda error, alpha: 7 * alpha * (error - 3) <= error}


@algebra(role="sharper", part="sup norm", requires=ON_THE_SUPPORT)
@inequality(error=_POSITIVE, alpha=_ALPHA)
def sharp_constant_algebra(error: float, alpha: float) -> tuple[float, float]:
    r"""The algebra behind our threshold: if the largest row error on the true support obeys
    $d \le 3u + d/(7\alpha)$, then $d \le (3 + 3/(7\alpha - 1))u$."""
    return error, CLAIM.sharper_bound("sup_norm", alpha=alpha, u=1)


@algebra(role="sharper", part="selection", requires=ON_THE_SUPPORT)
@inequality(error=_POSITIVE, alpha=_ALPHA)
def false_rows_algebra(error: float, alpha: float) -> tuple[float, float]:
    r"""If the largest row error on the true support obeys $d \le 3u + d/(7\alpha)$, then another
    row's score, which is at most $(1/2 + d/(14\alpha u))\lambda$, is at most $3\lambda/4$."""
    return 1 / 2 + error / (14 * alpha), 3 / 4
