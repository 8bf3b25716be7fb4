"""The multi-task paper on data. This module registers the paper, and so imports little."""

from lemmalab import Paper
from sims import compile_solvers

_SUCCESSORS = {
    "thm3.1/sharp-prediction": "thm3.1/sharp-constants",
    "thm3.1/sharp-mixed-norm": "thm3.1/sharp-constants",
    "thm3.1/sharp-sparsity": "thm3.1/sharp-constants",
    "thm4.1/four-for-thirty-two": "thm4.1/bounded-constant",
    "thm4.1/row-on-its-own": "thm4.1/smaller-second-term",
    "thm4.2/sign-transition": "thm4.2/gaussian-signs",
    "lemmaA2/two-coordinates": "lemmaA2/two-coordinates-exactly",
} | {
    f"{claim}/{old}": f"{claim}/{new}-in-general"
    for claim, new, retired in (
        ("kkt", "sufficient", "tangent-of-the-loss tangent-of-the-penalty"),
        ("lemma3.1", "basic-inequality", "objective-comparison noise-in-a-row penalty-in-a-row"),
        ("lemma3.1", "fitted-scores", "score-of-any-row"),
        ("lemma3.1", "support-size", "score-of-a-selected-row"),
        ("thm3.1", "prediction", "error-on-the-support restricted-eigenvalue-applies"),
        ("thm3.1", "prediction", "prediction-algebra"),
        ("thm3.1", "mixed-norm", "mixed-norm-algebra"),
        ("thm3.1", "euclidean", "leading-rows-suffice leading-rows-algebra euclidean-algebra"),
        ("thm3.1", "euclidean", "error-on-the-leading-rows"),
        ("lemma4.1", "eigenvalue", "closing-algebra"),
        ("thm4.1", "sup-norm", "row-through-the-coherence"),
        ("thm4.1", "selection", "threshold-algebra"),
        ("thm4.2", "means", "mean-of-a-row"),
    )
    for old in retired.split()
}

PAPER = Paper(
    id="multitask",
    title="Taking Advantage of Sparsity in Multi-Task Learning",
    authors="Lounici, Pontil, Tsybakov and van de Geer (2009)",
    url="https://arxiv.org/abs/0903.1468",
    note="Our copy lacks the displayed formulas. We reconstructed them, so an error may be ours.",
    modules=("theory.multitask",),
    successors={f"multitask/{old}": f"multitask/{new}" for old, new in _SUCCESSORS.items()},
    prepare=compile_solvers,
    position=2,
)
