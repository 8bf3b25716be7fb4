"""Gives a search the worst function of a class, and says what the best constant is."""

from lemmalab import proving
from lemmalab.searching.trials import Trials

CLASSES = {"convex", "strongly_convex", "smooth"}
BACKSLASH = "\\"


def worst_of_class(trials: Trials) -> str:
    """Return a sentence for the reason. The search judges the function as it does any instance."""
    if CLASSES.isdisjoint(space.name for space in trials.lemma.domain.spaces.values()):
        return ""
    if not (worst := proving.worst_case(trials.lemma.check)):
        return ""
    if worst.point and not trials.confirmed and trials.record_one(worst.point)["violated"][0]:
        trials.confirmed += filter(None, [trials.confirm(trials.suspects.pop())])
    if worst.ratio is None:
        return ""
    at = ", ".join(f"{name.lstrip(BACKSLASH)} = {value:.4g}" for name, value in worst.at.items())
    return (
        f" Over the whole class{f' at {at}' * bool(at)}, the best constant is {worst.ratio:.5g} "
        "times the one stated, by a semidefinite program in floats."
    )
