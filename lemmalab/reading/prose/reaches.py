"""How far words that were not understood can reach, judged by what each of them can say."""

from collections.abc import Iterable, Iterator, Sequence

from lemmalab.reading.facts import ANYTHING, NOTHING, RANGE, Force, Reach
from lemmalab.reading.formulas.displays import Formula
from lemmalab.reading.formulas.nodes import latex
from lemmalab.reading.formulas.signs import MIRRORED
from lemmalab.reading.passages import Reference
from lemmalab.reading.prose.declarations import is_declaration, space, subjects
from lemmalab.reading.prose.lexicon import COPULAS, GRADED, Phrases
from lemmalab.reading.prose.sentences import Item

NAMES, BOUNDS, BINDS = Force
_RELATIVE = Reach(NAMES, BINDS, BINDS)
NOUN = Reach(BOUNDS, BINDS, BINDS)
_LAW = Reach(BOUNDS, BOUNDS, BINDS)
_WORDS = Phrases(
    {
        # Any few values are those of a function that is regular, or lie in a set that is compact.
        "a, an, the, some, any, all, each, every, also, both, arbitrary, fixed, given, now,"
        "further, furthermore, moreover, additionally, in addition, finally, again, we, us, our,"
        "that, this, these, it, its, their, following, follows, hold, holds, true, always, still,"
        "simply, then, respectively, throughout, in force, defined, as, by, denoted, denote,"
        "denotes, well, be, is, are, has, have, being, and, for, with, where, which, let, assume,"
        "suppose, consider, fix, take, under, if, when, such, satisfy, satisfies, satisfied, there,"
        "exists, exist, -, of, in, on, at, to, over, respect, w.r.t., w.r.t, wrt, i.e., possibly,"
        "necessarily, general, not necessarily, function, functions, point, points, vector,"
        "vectors, matrix, matrices, real, valued, scalar, scalars, sequence, sequences, initial,"
        "starting, objective, problem, optimized, optimised, minimized, minimised, continuous,"
        "continuously, differentiable, twice, thrice, measurable, integrable, finite, proper,"
        "closed, open, compact, nonempty, non empty, lower semicontinuous, lower semi continuous,"
        "lsc, l.s.c., bounded below, bounded from below, lower bounded, nonconvex, non convex,"
        "nonsmooth, non smooth, set, sets, subset, domain, feasible set, feasible region,"
        "decision set, constraint set, euclidean, probability space, inner product space,"
        "hilbert space, euclidean space, time, round, step, iteration, dimension, dimensional,"
        "index, deterministic, paper, section, work, note, simplicity, convenience, brevity,"
        "notation, input, require, initialize, initialise, do, end, return, output, compute,"
        "update, choose, pick, select, receive, observe, play, lie, lies, stay, stays, remain,"
        "remains, belong, belongs, reference, candidate, comparison, auxiliary, chosen, selected,"
        "taken, short, query, get, player, adversary, nature, environment, picks, chooses, selects,"
        "plays, reveals, receives, suffers, incurs, fact, recall, first, second, two, inequality,"
        "inequalities, bound, bounds, moment bounds, lemma, theorem, proposition, corollary,"
        "algorithm, assumption, assumptions, known": NOTHING,
        "diameter, radius, lower bounded by, bounded below by, number, numbers, constant,"
        "constants, parameter, parameters, step size, step sizes, stepsize, stepsizes,"
        "learning rate, learning rates, sample size, horizon, batch size, accuracy, tolerance,"
        "confidence, level, tuning, regularization, regularisation, regularizer, regulariser,"
        "momentum, penalty": Reach(NAMES, BOUNDS, BOUNDS),
        "iterate, iterates, generated, produced, returned, computed, obtained, updated, run, runs,"
        "running, method, scheme, gradient descent, mirror descent, projected, proximal, online,"
        "accelerated, gradient method, descent, gd, sgd, ogd, update rule, iterations, steps,"
        "rounds, updates, after": _RELATIVE,
        "small, large, smaller, larger, sufficiently, enough, positive, negative, nonnegative,"
        "non negative, nonpositive, nonzero, non zero, bounded, above, below, at most, at least,"
        "less than, greater than, more than, between, convex, concave, strongly, strictly, weakly,"
        "smooth, lipschitz, hölder, holder, coercive, monotone, monotonically, increasing,"
        "decreasing, nonincreasing, nondecreasing, non increasing, non decreasing, invertible,"
        "nonsingular, full rank, distinct, near, close to, neighbourhood, neighborhood, interior,"
        "ball, interval, integer, integers, uniformly, locally, globally, pl, polyak, lojasiewicz,"
        "łojasiewicz, smoothness, convexity, strong, high": RANGE,
        "loss, losses, cost, costs, reward, rewards, regret, risk, error, errors, gap, gradient,"
        "gradients, subgradient, subgradients, estimate, estimator, estimates, prediction, data,"
        "predictions, response, residual, residuals, coefficient, coefficients, signal, model,"
        "value, values, minimiser, minimizer, minimum, optimal, optimum, solution, global, unique,"
        "true parameter, unknown, target, comparator, competitor, learner, design, feature,"
        "features, covariates, observation, observations, average, empirical, population, excess,"
        "potential, quantity, total, cumulative, suboptimality, distance": NOUN,
        "random, variable, variables, independent, independently, i.i.d., iid, identically,"
        "distributed, drawn, sampled, sample, samples, from, gaussian, normal, subgaussian,"
        "sub gaussian, sub exponential, noise, unbiased, stochastic, centred, centered, zero mean,"
        "mean zero, variance, variances, moment, moments, adapted, filtration, martingale,"
        "martingale difference, conditionally, conditional, expectation, almost surely, a.s.,"
        "with high probability, high probability, oracle, minibatch, mini batch,"
        "sigma algebra, algebra, history, past, randomness": _LAW,
        "optimal step size, optimal stepsize, optimal learning rate, optimal parameter": ANYTHING,
    }
)
"""A word that is not here may say anything."""

STRUCTURES = frozenset(
    """orthogonal orthogonality orthonormal perpendicular unit unitary symmetric skew diagonal one
    triangular commute commutes commuting idempotent projection projector rotation permutation
    eigenvector eigenvectors eigenvalue sign signs indicator indicators binary boolean label labels
    rademacher bernoulli normalised normalized normalise normalize sphere simplex basis conjugate
    inverse equal equals zero vanishes parallel aligned linear affine quadratic even odd identity
    kernel null hat noiseless mask gate coin bit bits origin unity hot vanishing degenerate
    disjoint collinear colinear balanced halves attaining""".split()  # noqa: SIM905
)
"""Words that make an equation of what they describe, even in passing."""

TUNING = frozenset(
    """optimise optimize minimise minimize maximise maximize tune tuned optimal optimally best
    suitable suitably appropriate appropriately evaluate""".split()  # noqa: SIM905
)
"""Words that may choose a value at which a bound is attained."""

REWORKING = frozenset(
    """normalise normalize renormalise renormalize rescale project clip truncate threshold
    orthogonalise orthogonalize quantise quantize sphere simplex""".split()  # noqa: SIM905
)
"""Words by which an algorithm alters what its formulas compute."""

_OF_FUNCTIONS = {"convex", "convexity", "smooth", "smoothness", "strong", "strongly", "lipschitz"}
_OF_FUNCTIONS |= {"above", "below", "hölder", "holder"}
_PROJECTIONS = ("\\Pi_", "\\mathrm{proj}", "\\mathrm{Proj}", "\\mathcal{P}_")
_PROJECTING = ("projection", "orthogonal", "onto", "operator", "map")
_LINKING = {
    *COPULAS,
    "lies",
    "lie",
    "takes",
    "take",
    "belongs",
    "belong",
    "whose",
    "stays",
    "remains",
}
_CENTRED = {"centred", "centered", "standardised", "standardized", "whitened", "isotropic"}
SETS = frozenset({"set", "sets", "subset", "domain", "region", "body"})
_BOUNDING = {"<", "\\le", "\\ne", "\\preceq", "\\prec", "\\lesssim", "\\ll", *MIRRORED}
_AVERAGES = ("\\mathbb{E}", "\\mathbf{E}", "\\mathbb{P}", "{Var}", "{Cov}", "{Pr}")


def widest(reaches: Iterable[Reach]) -> Reach:
    return Reach(*map(max, zip(NOTHING, *reaches, strict=True)))


def is_of_set(items: Sequence[Item]) -> bool:
    signs = (sign for each in items if isinstance(each, Formula) for sign in each.signs)
    return any("\\subset" in each for each in signs) or not SETS.isdisjoint(items)


def stated(items: Sequence[Item], read: Sequence[Formula] = ()) -> Reach:
    """Of a hypothesis. `read` are those of its relations that are accounted for otherwise."""
    return widest(_reaches(items, read))


def _reaches(items: Sequence[Item], read: Sequence[Formula]) -> Iterator[Reach]:
    place, of_set = 0, is_of_set(items)
    if any(isinstance(e, Formula) and str(e).startswith(_PROJECTIONS) for e in items):
        items = [each for each in items if each not in _PROJECTING]  # that is known of it anyway
    verb = next((k for k, each in enumerate(items) if each in _LINKING), 0)
    if all(isinstance(each, str) and each not in STRUCTURES for each in items[:verb]):
        # In "the rewards are bounded", the first words only say what is spoken of.
        is_named = any(isinstance(e, Formula) and subjects(e) for e in items[verb : verb + 3])
        place = 0 if is_named else verb
    while place < len(items):
        item = items[place]
        length, found = _word(items, place)
        if isinstance(item, Formula):
            yield NOTHING if item in read else _of_formula(items, place)
        elif isinstance(item, Reference):
            yield NOTHING if item.label else of_reference(items[:place])
        elif item not in (",", ":") and not (of_set and item in ("convex", "bounded", "body")):
            yield found
        place += length


def _word(items: Sequence[Item], place: int) -> tuple[int, Reach]:
    item = items[place]
    singular = [item.removesuffix("s") if isinstance(item, str) and len(item) > 3 else item]
    return _WORDS.at(items, place) or _WORDS.at(singular, 0) or (1, ANYTHING)


def _of_formula(items: Sequence[Item], place: int) -> Reach:
    formula = items[place]
    assert isinstance(formula, Formula)
    signs, last = set(formula.signs), formula.sides[-1]
    if not signs:
        # "A function of x" and "a point in S" tie symbols together, and "a + b" may be anything.
        before = items[max(place - 2, 0) : place]
        is_tied = before[-1:] in (["of"], ["in"], ["to"]) and "respect" not in before
        is_value = bool(before) and before[-1] in COPULAS and "-" not in items[place : place + 2]
        is_value = is_value and not GRADED.within(items[place + 1 : place + 2])
        if last.kind == "fence" and len(last.kids) == 2 and last.text[0] in "[(":
            return RANGE
        if space(last) is not None or not (is_tied or is_value):
            return NOTHING if subjects(formula) or space(last) is not None else RANGE
        return ANYTHING if is_value or before[-1] == "in" else _RELATIVE
    if signs <= {"\\subset", "\\subseteq"}:
        return NOTHING if space(last) is not None else ANYTHING
    if signs == {":", "\\to"}:
        return NOTHING if space(last) is not None else ANYTHING if "\\{" in latex(last) else RANGE
    averages = any(name in str(formula) for name in _AVERAGES)
    if averages and "{P" not in str(formula):
        return Reach(NAMES, NAMES, BOUNDS if signs <= _BOUNDING else BINDS)
    if signs == {"\\sim"} and "N" in latex(last).partition("(")[0]:
        return Reach(NAMES, NAMES, BINDS)
    return RANGE if signs <= _BOUNDING and not averages else ANYTHING


def in_passing(items: Sequence[Item]) -> Reach:
    """Of words that discuss or claim. They say something of a symbol only if they describe it."""
    found = NOTHING
    for place, item in enumerate(items):
        if isinstance(item, Formula) and subjects(item):
            is_subject = any(each in _LINKING for each in items[place + 1 : place + 2])
            near = [*items[max(place - 2, 0) : place], *(items[place + 1 :] if is_subject else ())]
            if STRUCTURES.intersection(near):
                return ANYTHING
            known = (_WORDS.at(near, k) for k in range(len(near)))
            is_ranged = (item.signs and not is_declaration(item)) or any(
                each and each[1] == RANGE for each in known
            )
            if is_ranged or (is_subject and stated(near) != NOTHING):
                found = RANGE
    return found


def of_reference(before: Sequence[Item]) -> Reach:
    """Of what cannot be looked up. An algorithm only ties one iterate to another."""
    return _RELATIVE if {"algorithm", "generated"}.intersection(before[-4:]) else ANYTHING


def of_convention(items: Sequence[Item]) -> Reach:
    """Of an assumption of the text that names no symbol, and that may be about the reader."""
    if (STRUCTURES - {"one"}).intersection(items) or _CENTRED.intersection(items):
        return ANYTHING
    is_of_laws = any(_word(items, place)[1] == _LAW for place in range(len(items)))
    return Reach(NAMES, NAMES, BINDS if is_of_laws else NAMES)


def of_instruction(items: Sequence[Item]) -> Reach:
    """Of a line of an algorithm, whose other words mostly say who does what."""
    relations = [each for each in items if isinstance(each, Formula) and each.signs]
    return (
        ANYTHING
        if STRUCTURES.intersection(items)
        else widest([in_passing(items), stated(relations)])
    )


def of_reason(words: Sequence[str]) -> Force:
    """Of the words that justify a step, as "since the two are orthogonal" does."""
    if (
        STRUCTURES - {"one", "identity", "linear", "quadratic", "eigenvalue", "inverse"}
    ).intersection(words):
        return BINDS
    bounding = (_WORDS.at(words, k) for k, word in enumerate(words) if word not in _OF_FUNCTIONS)
    return BOUNDS if any(each and each[1] == RANGE for each in bounding) else NAMES


def is_incidental(items: Sequence[Item], place: int) -> int:
    """How many words start here that a description can do without, as "twice" or "loss" can."""
    length, found = _word(items, place)
    return length if found in (NOTHING, NOUN, _RELATIVE, _LAW) else 0
