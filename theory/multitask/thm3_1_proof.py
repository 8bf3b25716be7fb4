"""Theorem 3.1 on its event, for any numbers of features, tasks and observations.

Once (3.1) is taken at the truth, only the lengths r of the error's rows matter.
"""

from theory.multitask import lemma3_1_proof, thm3_1
from theory.multitask.setting import EXAMPLE, FEW, ROWS, stated, step
from theory.multitask.thm3_1 import CLAIM, EIGENVALUE, SETTING

_SUMS = r"Let $D = \sum_{j=1}^M z_j r_j$ and $A = \sum_{j=1}^M r_j$. "
LENGTHS = r"Let $r_1, \dots, r_M \ge 0$. " + ROWS + FEW + _SUMS
_BASIC = r"""Let $T \ge 1$, $\kappa > 0$, $\lambda > 0$ and $u = \lambda \sqrt{T} / 2$. Let
$P \ge 0$, with $P + \lambda A \le 4 \lambda D$. """
_SCALE = r"Let $c = 4 \lambda T / \kappa^2$."

AT_THE_TRUTH = [
    r"Let $\beta_j = \beta^*_j$ and $r_j = \|\Delta_j\|_2$. " + _SUMS,
    lemma3_1_proof.basic,
]
NOT_NEGATIVE = r"$0 \le \|\sum_{j=1}^M X_j \Delta_j\|_2^2$"

cone = stated(
    SETTING + thm3_1.CONE,
    claim=CLAIM,
    name="cone",
    part="cone",
    steps=[*AT_THE_TRUTH, NOT_NEGATIVE],
)

few_rows = step(
    LENGTHS + r"Let $c > 0$, with $\sum_{j=1}^M z_j r_j^2 \le c D$. Then $D \le s c$.",
    claim=CLAIM,
    name="few-rows",
    part="prediction",
    steps=[r"$0 \le \sum_{j=1}^M z_j (r_j - c)^2$"],
)

on_the_support = step(
    LENGTHS
    + _BASIC
    + r"""Suppose that $\kappa^2 \sum_{j=1}^M z_j r_j^2 \le T P$. Then
    $P + \lambda A \le 16 \lambda^2 s T / \kappa^2$.""",
    claim=CLAIM,
    name="on-the-support",
    part="prediction",
    steps=[_SCALE, r"$P \le 4 \lambda D$", r"$\sum_{j=1}^M z_j r_j^2 \le c D$", few_rows],
)

_NUMBERS = r"Let $T \ge 1$, $s \ge 1$, $\lambda > 0$ and $\kappa > 0$. "
_BOTH = [*AT_THE_TRUTH, NOT_NEGATIVE, on_the_support]

prediction = stated(
    SETTING + EIGENVALUE + thm3_1.PREDICTION,
    claim=CLAIM,
    name="prediction-in-general",
    part="prediction",
    steps=_BOTH,
)

mixed_norm = stated(
    SETTING + EIGENVALUE + thm3_1.MIXED_NORM,
    claim=CLAIM,
    name="mixed-norm-in-general",
    part="mixed norm",
    steps=[
        *_BOTH,
        step(
            _NUMBERS
            + r"""Let $A \in \mathbb{R}$ and $P \ge 0$, with $P + \lambda A \le 16 \lambda^2 s T /
            \kappa^2$. Then $A / \sqrt{T} \le 16 \lambda s \sqrt{T} / \kappa^2$.""",
            name="division",
        ),
    ],
)

sparsity = stated(
    SETTING + EIGENVALUE + thm3_1.SPARSITY,
    claim=CLAIM,
    name="sparsity-in-general",
    costly=True,
    part="sparsity",
    steps=[
        prediction,
        lemma3_1_proof.support,
        r"Let $m = \sum_{j=1}^M w_j$.",
        step(
            _NUMBERS
            + r"""Let $\phi > 0$ and $P, m \in \mathbb{R}$, with $P \le 16 \lambda^2 s T / \kappa^2$
            and $m \le 4 \phi P / (\lambda^2 T)$. Then $m \le 64 \phi s / \kappa^2$.""",
            name="substitution",
        ),
    ],
)

_LEADING = r"""Let $v_1, \dots, v_M \in \{0, 1\}$ and $\theta \ge 0$. Suppose that $z_j \le v_j$,
$(1 - v_j) r_j \le \theta$ and $(v_j - z_j) \theta \le (1 - z_j) r_j$ for all $j$. Suppose that
$s \theta \le \theta \sum_{j=1}^M (v_j - z_j)$. """

leading_rows = step(
    LENGTHS
    + _LEADING
    + r"""Let $c > 0$, with $A \le 4 D$ and $\sum_{j=1}^M v_j r_j^2 \le c D$. Then
    $\sum_{j=1}^M r_j^2 \le 10 s c^2$.""",
    claim=CLAIM,
    name="leading-rows",
    example=EXAMPLE,
    part="Euclidean norm",
    steps=[
        r"$0 \le \sum_{j=1}^M (v_j - z_j) r_j^2$",
        few_rows,
        r"$0 \le \sum_{j=1}^M ((1 - z_j) r_j - (v_j - z_j) \theta)$",
        r"$s \theta \le 3 s c$",
        r"$\theta \le 3 c$",
        r"$0 \le \sum_{j=1}^M (3 c (1 - z_j) r_j - (1 - v_j) r_j^2)$",
    ],
)

euclidean_of_lengths = step(
    LENGTHS
    + _LEADING
    + _BASIC
    + r"""Suppose that $\kappa^2 \sum_{j=1}^M v_j r_j^2 \le T P$. Then
    $\sqrt{\frac{1}{T} \sum_{j=1}^M r_j^2} \le \bound{euclidean}$.""",
    claim=CLAIM,
    name="euclidean-of-lengths",
    example=EXAMPLE,
    part="Euclidean norm",
    steps=[
        _SCALE,
        r"$P \le 4 \lambda D$",
        r"$A \le 4 D$",
        r"$\sum_{j=1}^M v_j r_j^2 \le c D$",
        leading_rows,
    ],
)

euclidean = stated(
    SETTING + thm3_1.EUCLIDEAN,
    claim=CLAIM,
    name="euclidean-in-general",
    costly=True,
    part="Euclidean norm",
    steps=[*AT_THE_TRUTH, NOT_NEGATIVE, r"$0 \le \sum_{j=1}^M r_j^2$", euclidean_of_lengths],
)
