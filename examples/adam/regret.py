"""The regret theorem, on convex losses that repeat every three steps."""

import math
from itertools import cycle, islice

from lemmalab import Claim, big_o, check, spaces

THEOREM = Claim(
    id="adam/regret",
    title="The regret theorem",
    statement=r"$\sum_{t=1}^T f_t(\theta_t) - \min_\theta \sum_{t=1}^T f_t(\theta) = O(\sqrt T)$.",
    assumptions=(
        "The losses are convex and differentiable, with bounded gradients.",
        "The iterates stay bounded.",
        r"$\beta_1^2 / \sqrt{\beta_2} < 1$.",
        r"Step $t$ has learning rate $\alpha/\sqrt t$ and momentum $\beta_1 \lambda^{t-1}$.",
    ),
    uses=("adam/lemma10.3", "adam/lemma10.4"),
    main=True,
)

AVERAGE = Claim(
    id="adam/average-regret",
    title="The average regret tends to zero",
    statement=r"The regret over $T$ steps, divided by $T$, is $O(1/\sqrt T)$.",
    uses=("adam/regret",),
)

RUNS = {
    "T": spaces.log_integer(3, 3000),
    "slopes": spaces.vector(3, -1, 1),
    "beta1": spaces.real(0, 0.3),
    "beta2": spaces.real(0.01, 0.9),
}


def regret(T, slopes, beta1, beta2, *, keep_largest=False):
    """Run Adam with alpha = 1 and lambda = 1/2 on the losses slope x + wall(x).

    The wall is Huber's loss of the distance to [-1, 1], so the losses are differentiable. Beyond
    3/2 every gradient points back, so the iterates stay bounded with no projection.
    """
    x = m = v = scale = loss = total_slope = 0.0
    for t, slope in enumerate(islice(cycle(slopes.tolist()), T), 1):
        outside = max(abs(x) - 1, 0)
        loss += slope * x + (outside**2 if outside < 1 else 2 * outside - 1)
        total_slope += slope
        gradient = slope + math.copysign(2 * min(outside, 1), x)
        momentum = beta1 * 0.5 ** (t - 1)
        m = momentum * m + (1 - momentum) * gradient
        v = beta2 * v + (1 - beta2) * gradient**2
        scale = max(scale, v) if keep_largest else v / (1 - beta2**t)
        if scale > 0:
            x -= m / (1 - beta1**t) / math.sqrt(t * scale)
    # The best fixed point lies |total_slope| / 2T outside [-1, 1].
    return loss + abs(total_slope) + total_slope**2 / (4 * T)


@check(
    claim=THEOREM,
    finding="false",
    expected="doubted",
    summary="Adam forgets a rare large gradient, and can stay far from the best point for ever.",
    repair="Divide by the largest second moment so far, as the AMSGrad of Reddi et al. does.",
)
@big_o(**RUNS)
def square_root(T, slopes, beta1, beta2):
    r"""On losses that repeat every three steps, Adam's regret is $O(\sqrt T)$."""
    return regret(T, slopes, beta1, beta2), math.sqrt(T)


@check(claim=THEOREM, role="repair")
@big_o(**RUNS)
def amsgrad(T, slopes, beta1, beta2):
    r"""On losses that repeat every three steps, AMSGrad's regret is $O(\sqrt T)$."""
    return regret(T, slopes, beta1, beta2, keep_largest=True), math.sqrt(T)
