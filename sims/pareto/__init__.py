"""The Pareto paper on data. This module registers the paper, and so imports little.

Sweeps avoid a group mean of zero, where a second-order term mimics the factor 1/w of Corollary 2,
and those in log d largely measure the penalty's bias. The errors of the lasso and of the sample
covariance are cited, not checked.
"""

from lemmalab import Paper
from sims import compile_solvers
from sims.pareto.commands.fetch import fetch
from sims.pareto.commands.front import front

_ASSUMPTIONS = (
    *(f"{assumption}-example-{example}" for assumption in (1, 2, 3) for example in (1, 2, 3)),
    *("1-quartic-loss", "2-logistic", "2-strongly-convex-fairness", "3-logistic", "3-shrunk"),
)
_OPTIMISATION = {
    f"pareto/{old}": f"pareto/{new}"
    for old, new in {
        "thm1/worst-case-is-the-bound": "thm1/all-functions",
        "thm1/all-functions-shrunk": "thm1/shrunk-bound",
        "prop4/non-convex": "prop4/chebyshev",
        "prop1/part-1-shrunk": "prop1/part-2-shrunk",
        **{f"appendixA/fact-{k}-tightened": "appendixA/fact-1-tightened" for k in (2, 3, 4)},
        **{f"thm1/assumption-{name}": f"assumptions/assumption-{name}" for name in _ASSUMPTIONS},
    }.items()
}
_RATES = {
    f"pareto/{claim}/{old}": f"pareto/{claim}/{new}"
    for claim, new, retired in (
        ("cor1", "all-sizes", "five-objectives whole-formula through-the-bend"),
        ("cor1", "lower-bound-repaired", "fano-in-n fano-in-s"),
        ("cor1", "lower-bound-with-log-d", "fano-in-s-at-fixed-d"),
        ("cor1", "printed-penalty-at-small-n", "too-few-labels too-many-nonzeros"),
        ("cor1", "expansion-without-covariance-error", "lasso-term-alone"),
        ("cor1", "covariance-term", "fewer-rows-with-distinct-truths"),
        ("cor1", "lasso-term", "lasso-term-hides-unlabelled"),
        ("cor2", "group-mean-term", "rate-in-risk-weight"),
        ("cor2", "free-of-the-weight", "equal-groups-in-unlabelled equal-groups-in-risk-weight"),
        ("prop2", "every-penalty-on-the-unit-ball", "saturated"),
        ("prop3", "linear-in-d", "equal-weights"),
        ("thm2", "averaging", "extend-and-project"),
        ("prop5", "every-estimator", "assouad-in-unlabelled assouad-in-d"),
    )
    for old in retired.split()
}

PAPER = Paper(
    id="pareto",
    title="Learning Pareto manifolds in high dimensions: How can regularization help?",
    authors="Wegel, Kovačević, Ţifrea and Yang (2025)",
    url="https://arxiv.org/abs/2503.08849",
    modules=("theory.pareto",),
    commands=(fetch, front),
    prepare=compile_solvers,
    position=1,
    successors=_OPTIMISATION | _RATES,
)
