"""Expectations over a noise whose mean is given, such as a stochastic gradient.

Given the past, the noise g is as likely as its mirror image 2m - g in its mean m. That is one law
with this mean. For a polynomial of degree two in g, every law with this mean is a mixture of such.
"""

from dataclasses import replace

from lemmalab.reading.facts import Force
from lemmalab.reading.meaning.algebra import ZERO
from lemmalab.reading.meaning.chances import NeedsOtherwise
from lemmalab.reading.meaning.context import Context
from lemmalab.reading.meaning.tidying import free
from lemmalab.statements.statement import Hypothesis, Relation
from lemmalab.statements.terms import INDEXED, Term, rebuilt, substitute, walk

_LINEAR = ("add", "sub", "neg")


def averaged(
    cx: Context, goal: Relation, found: dict[Hypothesis, str]
) -> tuple[Relation, dict[Hypothesis, str]]:
    """The goal and its hypotheses without expectations, or NeedsOtherwise."""
    means = {
        side.args[0]: (other, each)
        for each in found
        if isinstance(each, Relation) and each.op == "=="
        for side, other in (each.terms, each.terms[::-1])
        if side.op == "mean" and side.args[0].op == "var" and not _has_mean(other)
    }
    noises = {each.value for each in means} & (goal.left.free | goal.right.free)
    if len(noises) != 1 or any(each.op in INDEXED for each in walk(*goal.terms)):
        raise NeedsOtherwise
    [(noise, (centre, given))] = (pair for pair in means.items() if pair[0].value in noises)
    heads = [h for n in free(goal) - noises if n in cx.origins and (h := cx.origins[n].head)]
    own = cx.origins[noise.value].head
    calls = [t for t in walk(*goal.terms) if t.op == "call" and noise.value in t.free]
    if (
        any("random" in cx.traits(each) or "hat" in each.text for each in heads)
        or not (noise.shape or (own and cx.traits(own) & {"real", "random"}))
        or len(calls) > (goal.op != "==")
    ):
        raise NeedsOtherwise
    cx.trusted.append(f"the other symbols are known before ${noise.value}$ is drawn")
    mirror = {noise.value: -noise if centre == ZERO else 2 * centre - noise}

    def put(term: Term) -> Term:
        if not _has_mean(term):
            return term
        args = tuple(map(put, term.args))
        if term.op != "mean":
            return rebuilt(term.op, args, term.value)
        if _degree(args[0], noise) > 2:
            raise NeedsOtherwise
        if args[0] == noise:
            return centre if centre.shape == noise.shape else ZERO * noise
        return (args[0] + substitute(args[0], mirror)) / 2 if noises & args[0].free else args[0]

    if not all(_is_linear(side, noise) for side in goal.terms):
        raise NeedsOtherwise
    kept: dict[Hypothesis, str] = {}
    for each, text in found.items():
        if not isinstance(each, Relation) or not any(map(_has_mean, each.terms)):
            # What holds of the noise need not hold of its mirror image.
            if noise.value not in free(each):
                kept[each] = text
            else:
                cx.miss(
                    f"a condition on ${noise.value}$ is not used",
                    force=Force.BINDS if getattr(each, "op", "") == "==" else Force(not text),
                )
        elif each != given and _is_about(each, noise, free(goal) | centre.free):
            kept[replace(each, left=put(each.left), right=put(each.right))] = text
        elif each != given and free(each) <= free(goal) | centre.free:
            raise NeedsOtherwise
    return replace(goal, left=put(goal.left), right=put(goal.right)), kept


def _is_about(hypothesis: Relation, noise: Term, known: frozenset[str]) -> bool:
    """Whether it averages what the goal has, and is linear in that."""
    inside = (each.free for each in walk(*hypothesis.terms) if each.op == "mean")
    is_linear = all(_is_linear(side, noise) for side in hypothesis.terms)
    return is_linear and all(each <= known for each in inside)


def _has_mean(term: Term) -> bool:
    return any(each.op == "mean" for each in walk(term))


def _is_linear(term: Term, noise: Term) -> bool:
    """Whether the noise is nowhere outside an expectation, and no other is under a function."""
    if term.op == "mean" or not _has_mean(term):
        return term.op == "mean" or noise.value not in term.free
    averaging = [each for each in term.args if _has_mean(each)]
    if all(each.op == "mean" and each.args[0] == noise for each in averaging):
        return all(_is_linear(each, noise) for each in term.args)
    scales = term.op in ("mul", "dot") or (term.op == "div" and averaging == [term.args[0]])
    is_linear = term.op in _LINEAR or (scales and len(averaging) == 1)
    return is_linear and all(_is_linear(each, noise) for each in term.args)


def _degree(term: Term, noise: Term) -> float:
    """As a polynomial. One value of a function, in a bound, counts as its extremes do."""
    if noise.value not in term.free or term == noise:
        return float(term == noise)
    own = [_degree(each, noise) for each in term.args]
    if term.op in ("mul", "dot", "outer") or (term.op == "div" and not own[1]):
        return sum(own)
    if term.op == "pow" and term.args[1].op == "const" and term.args[1].value == 2:
        base = term.args[0]
        return 2 * (_degree(base.args[0], noise) if base.op in ("norm", "abs") else own[0])
    if term.op == "call":
        return 2 * own[0]
    return max(own) if term.op in (*_LINEAR, "transpose", "trace") else 3
