"""Lemma 3.1 on its event, for any numbers of features, tasks and observations."""

from theory.multitask.lemma3_1 import BASIC, CLAIM, SCORES, SUPPORT
from theory.multitask.setting import ON_EVENT, stated, step

basic = stated(
    ON_EVENT + BASIC,
    claim=CLAIM,
    name="basic-inequality-in-general",
    part="(3.1)",
    steps=[
        r"Let $v_j = \hat\beta_j - \beta_j$.",
        r"$0 \le \sum_{j=1}^M (nT \lambda \|v_j\|_2 - 2 \langle X_j^\top W, v_j \rangle)$",
        r"$0 \le \sum_{j=1}^M ((2 z_j - 1) \|v_j\|_2 + \|\hat\beta_j\|_2 - \|\beta_j\|_2)$",
    ],
)

_FITTED = r"Let $r_j = \|X_j^\top \sum_{k=1}^M X_k \Delta_k\|_2$ and $L = nT \lambda$."

scores = stated(
    ON_EVENT + SCORES,
    claim=CLAIM,
    name="fitted-scores-in-general",
    part="(3.2)",
    steps=[_FITTED, r"$r_j \le 3 L / 2$ for all $j \le M$"],
)

counting = step(
    r"""Let $r_1, \dots, r_M \ge 0$, $w_1, \dots, w_M \in \{0, 1\}$ and $L > 0$. Suppose that
    $w_j L \le r_j + L / 2$ for all $j$. Then $L^2 \sum_{j=1}^M w_j \le 4 \sum_{j=1}^M r_j^2$.""",
    claim=CLAIM,
    name="counting-rows",
    part="(3.3)",
    steps=[r"$0 \le \sum_{j=1}^M (4 r_j^2 - L^2 w_j)$"],
)

support = stated(
    ON_EVENT + SUPPORT,
    claim=CLAIM,
    name="support-size-in-general",
    part="(3.3)",
    steps=[_FITTED, r"$w_j L \le r_j + L / 2$ for all $j \le M$", counting],
)
