"""Lemma 4.1's restricted eigenvalue, for any numbers of features, tasks and observations."""

from theory.multitask.lemma4_1 import CLAIM, EIGENVALUE, STATEMENT
from theory.multitask.setting import COHERENT, DESIGN, EXAMPLE, FEW, ROWS, stated, step

_ROWS = r"Let $v_1, \dots, v_M \in \mathbb{R}^T$ and $\mu > 0$. "
_SHORT = r"\max_{j \le M} \max_{k \le M} (\|q_{j,k}\|_2 - \mu \|v_k\|_2) \le 0"

each_block = step(
    _ROWS
    + r"""Let $B_{j,k} \in \mathbb{R}^{T \times T}$ and $q_{j,k} = B_{j,k} v_k$. Suppose that
    $\max_{j \le M} \max_{k \le M} \|B_{j,k}\|_{\mathrm{op}} \le \mu$. """
    + f"Then ${_SHORT}$.",
    claim=CLAIM,
    name="each-block",
    part=EIGENVALUE,
    steps=[
        r"$\max_{k \le M} \|B_{j,k}\|_{\mathrm{op}} \le \mu$ for all $j \le M$",
        r"$\|B_{j,k}\|_{\mathrm{op}} \le \mu$ for all $j, k \le M$",
        r"$\|q_{j,k}\|_2 \le \mu \|v_k\|_2$ for all $j, k \le M$",
        r"$\max_{k \le M} (\|q_{j,k}\|_2 - \mu \|v_k\|_2) \le 0$ for all $j \le M$",
    ],
)

IMAGES = _ROWS + rf"Let $q_{{j,k}} \in \mathbb{{R}}^T$. Suppose that ${_SHORT}$. "
EACH_IMAGE = [
    r"$\max_{k \le M} (\|q_{j,k}\|_2 - \mu \|v_k\|_2) \le 0$ for all $j \le M$",
    r"$\|q_{j,k}\|_2 \le \mu \|v_k\|_2$ for all $j, k \le M$",
]
THROUGH_THE_BLOCKS = [r"Let $\mu = n / (7 \alpha s)$ and $q_{j,k} = B_{j,k} v_k$.", each_block]

cross_terms = step(
    IMAGES
    + r"""Let $a_1, \dots, a_M \ge 0$ and $b_1, \dots, b_M \ge 0$. Then
    $-\sum_{j=1}^M \sum_{k=1}^M a_j b_k \langle v_j, q_{j,k} \rangle \le
    \mu (\sum_{j=1}^M a_j \|v_j\|_2) (\sum_{k=1}^M b_k \|v_k\|_2)$.""",
    claim=CLAIM,
    name="cross-terms",
    part=EIGENVALUE,
    steps=[
        *EACH_IMAGE,
        r"""$0 \le \sum_{j=1}^M \sum_{k=1}^M a_j b_k
        (\mu \|v_j\|_2 \|v_k\|_2 + \langle v_j, q_{j,k} \rangle)$""",
    ],
)

_SUMS = r"""Let $D = \sum_{j=1}^M z_j r_j$, $A = \sum_{j=1}^M r_j$ and
$H = \sum_{j=1}^M z_j r_j^2$. """

in_the_cone = step(
    r"Let $r_1, \dots, r_M \ge 0$ and $\alpha > 1$. "
    + ROWS
    + FEW
    + _SUMS
    + r"""Suppose that $A \le 4 D$. Then
    $H - H / \alpha \le \sum_{j=1}^M z_j (2 - z_j) r_j^2 - D (2 A - D) / (7 \alpha s)$.""",
    claim=CLAIM,
    name="in-the-cone",
    part=EIGENVALUE,
    steps=[
        r"$0 \le \sum_{j=1}^M z_j (1 - z_j) r_j^2$",
        r"$0 \le \sum_{j=1}^M z_j (s r_j - D)^2$",
        r"$D^2 \le s H$",
        r"$D (2 A - D) \le 7 s H$",
    ],
)

restricted_eigenvalue = stated(
    STATEMENT,
    claim=CLAIM,
    name="eigenvalue-in-general",
    example=EXAMPLE | {"v": [[1], [0]]},
    part=EIGENVALUE,
    steps=[
        r"Let $r_j = \|v_j\|_2$, $a_j = z_j$ and $b_j = 2 - z_j$.",
        r"$0 \le \|\sum_{j=1}^M (1 - z_j) X_j v_j\|_2^2$",
        *THROUGH_THE_BLOCKS,
        cross_terms,
        in_the_cone,
    ],
)

_TWO_SETS = ROWS + r"Let $s \ge 1$, with $\sum_{j=1}^M z_j \le 2 s$. "

uniqueness = stated(
    DESIGN
    + _TWO_SETS
    + COHERENT
    + r"""Let $v_1, \dots, v_M \in \mathbb{R}^T$, with $(1 - z_j) \|v_j\|_2 \le 0$ for all $j$.
    Then $\frac{5}{7} \sum_{j=1}^M \|v_j\|_2^2 \le \frac{1}{n} \|\sum_{j=1}^M X_j v_j\|_2^2$.""",
    claim=CLAIM,
    name="uniqueness-in-general",
    part="uniqueness",
    summary="The difference of two arrays with s non-zero rows is such a v, so the arrays are "
    "equal if their mean responses are.",
    example=EXAMPLE | {"v": [[1], [0]]},
    steps=[
        r"Let $r_j = \|v_j\|_2$, $a_j = 1 + 0 z_j$ and $b_j = a_j$.",
        *THROUGH_THE_BLOCKS,
        cross_terms,
        step(
            r"Let $r_1, \dots, r_M \ge 0$ and $\alpha > 1$. "
            + _TWO_SETS
            + r"""Suppose that $(1 - z_j) r_j \le 0$ for all $j$. Then
            $(\sum_{j=1}^M r_j)^2 / (7 \alpha s) \le \frac{2}{7} \sum_{j=1}^M r_j^2$.""",
            name="two-supports",
            steps=[
                r"Let $A = \sum_{j=1}^M r_j$ and $H = \sum_{j=1}^M r_j^2$.",
                r"$0 \le \sum_{j=1}^M (z_j - 1) r_j$",
                r"$0 \le \sum_{j=1}^M (1 - z_j) r_j^2$",
                r"$0 \le \sum_{j=1}^M z_j (2 s r_j - A)^2$",
                r"$0 \le \sum_{j=1}^M r_j^2$",
                r"$A^2 \le 2 s H$",
            ],
        ),
    ],
)
