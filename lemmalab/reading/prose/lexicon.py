"""The words that the reader knows. A phrase is a tuple of lower-case words."""

from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")


class Phrases(Generic[T]):
    """Phrases with their meanings. Each key lists phrases with commas between."""

    def __init__(self, table: Mapping[str, T]) -> None:
        self.meanings = {
            tuple(phrase.split()): meaning
            for phrases, meaning in table.items()
            for phrase in phrases.split(",")
        }
        self.first = {phrase[0] for phrase in self.meanings}
        self.longest = max(map(len, self.meanings))

    def at(self, words: Sequence[object], place: int) -> tuple[int, T] | None:
        """The length and the meaning of the longest phrase that starts here."""
        if words[place] in self.first:
            for length in range(min(self.longest, len(words) - place), 0, -1):
                if (phrase := tuple(words[place : place + length])) in self.meanings:
                    return length, self.meanings[phrase]  # type: ignore[index]
        return None

    def within(self, words: Sequence[object]) -> dict[T, str]:
        """Each meaning that occurs, with a phrase that has it."""
        found: dict[T, str] = {}
        place = 0
        while place < len(words):
            length, meaning = self.at(words, place) or (1, None)
            if meaning:
                found.setdefault(meaning, " ".join(map(str, words[place : place + length])))
            place += length
        return found


CUES = Phrases(
    {
        "let, letting, setting, taking, choosing, defining, writing, denoting, picking": "let",
        "define, denote by, denote, set, fix, take, pick, choose, consider, write,"
        "put": "imperative",
        "suppose, suppose that, supposing, assume, assume that, assuming, assuming that": "suppose",
        "if, when, whenever, provided, provided that, as long as, so long as, under": "if",
        "case": "heading",
        "in case, in the case, in the case that, in the case where, in the case when": "if",
        "for all, for every, for each, for any, given any, for arbitrary": "all",
        "for, given": "for",
        "for some, for a, for an": "some",
        "there is, there are, there exist, there exists": "exists",
        "with, where, here, in which, having": "with",
        "such that, s.t., satisfying, subject to, with the property that, for which,"
        "that satisfy, that satisfies, which satisfy, which satisfies": "such",
        "satisfy, satisfies, obeys, i.e., that is, namely, meaning that, equivalently": "same",
        "then": "then",
        "we have, one has, we get, one gets, we obtain, one obtains, we find, we see, it holds,"
        "there holds, we conclude, we deduce, we arrive at, it follows, gives, yields, implies,"
        "imply, give, yield, shows, leads to, we can write, we may write, we know, we can bound,"
        "to get, to obtain, we also have, we then have, we thus have, we now have, we further have,"
        "results in, we derive, we compute, note that, observe that, notice that,"
        "recall that, consider that, see that, remark that": "have",
        "hence, thus, therefore, so, so that, whence, consequently, which, ⇒": "hence",
        "since, because, as, by, using, due to, from, thanks to, owing to, applying, we used,"
        "we use, we have used, uses, follows from, follows by, in view of, given that,"
        "combined with, combining with, combining this with, combining it with, together with,"
        "along with, in combination with, by virtue of, invoking, according to": "since",
        "with probability at least, with probability, w.p., w.p. at least,"
        "with probability greater than, with probability no less than": "chance",
        "given by, defined by, defined as, as follows, as in, denoted by, as well": "",
    }
)
"""The words that start a clause. The empty meaning hides a cue inside a longer phrase."""

FILLERS = set(
    """a an the some any all two three four both each every also arbitrary fixed given now further
    furthermore moreover additionally addition first next finally again we us that it its their
    following follows holds hold true always still simply just respectively valued strictly of
    throughout in force defined as by denoted well particular general""".split()  # noqa: SIM905
)
NEUTRAL = FILLERS | set(
    """this these those is are be been have has can may will to at on from over into up out one
    similarly likewise clearly obviously trivially indeed evidently easily easy directly readily
    immediately see seen straightforward simple direct short elementary standard basic known
    inequality inequalities identity identities bound bounds estimate estimates equation equations
    eq. eqs. relation formula expression fact facts definition definitions lemma theorem corollary
    proposition assumption assumptions hypothesis above below previous preceding last second third
    other hand side sides left right term terms together altogether overall conclusion turn sum
    step steps line display expand expanding expansion rearranging rearrange rearranged simplify
    simplifying computation calculation algebra compute computing combining combine combined
    summing adding subtracting multiplying dividing squaring plugging substituting inserting
    putting collecting completing square squares telescoping get obtain becomes reads equals
    desired claimed required proves completes concludes finishes proof result statement words
    note observe recall notice but however meanwhile besides lastly here there start begin
    expectation expectations use used apply applied upper lower rewrite write written done
    qed our preliminary useful classical chain valid after some rule decomposition infer says
    that derive deduce conclude multiply divide add subtract substitute plug insert collect
    numerator denominator factor cross quadratic linear update recursion construction choice
    inner product norm triangle cauchy schwarz young jensen am gm convexity concavity smoothness
    lipschitz continuity strong monotonicity linearity trace cyclic property polarisation
    polarization parallelogram law cosines nonnegativity squared gives implies shows yields
    taking root roots logarithms logarithm exponentiating integrating differentiating derivative
    cancel cancels cancelling telescopes telescopic further verify check algebraic manipulation
    manipulations calculations computations little bit routine recalling noting observing
    more precisely specifically explicitly namely actually end same way
    argument analogous implied handle control evaluate quantity bounding estimating rewriting
    rewritten simplified simplifies simplification expanded multiplied divided grouping regrouping
    factoring factorising factorizing splitting split combination back onto it them both via
    holder hölder markov chebyshev minkowski bernoulli fubini tower binomial geometric series
    arithmetic parts integration respect arrive arrives leads reach establishes established
    finish complete completing proved proven shown obtained derived simplest follow
    continuing continue proceed proceeding following consequence equivalently verified checked
    plugged substituted substitution inserted invoking invoke employing exploiting utilizing
    well usual familiar famous celebrated key main crucial important next similar""".split()  # noqa: SIM905
)
"""Words that can stand beside a claim without changing it."""

SIGNALS = Phrases(
    {
        "not, no, never, false, fails, fail, wrong, cannot, doesn, isn, don, nor,"
        "neither, hope, might, would,"
        "were, could, tempting, naive, naively, whether, ?, unless, except, either, or, incorrect,"
        "cases, at least one, one of the, exactly one,"
        "violated, violates, impossible, conjecture, wish, guess, mistake, erroneously": "denial",
        "want, need, needs, to show, will show, shall show, must show, to prove, will prove,"
        "shall prove, must prove, suffices, sufficient, enough to, remains, goal, aim, claim that,"
        "equivalent, iff, only if, only when, only for, amounts to, reduces to, to check,"
        "to verify, require, requires, requiring, to ensure, in order, must, should,"
        "precisely when, exactly when, to establish, we show, we prove, now show, first show,"
        "now prove, first prove, next show, to make, to guarantee": "goal",
        "solve, solving, solves, solution, solutions, root of, roots of, roots, to zero, vanishes,"
        "equating, attained, achieved, attains, maximised, maximized, minimised, minimized,"
        "maximiser, maximizer, optimising, optimizing, optimal, optimum, optimality, stationary,"
        "critical, equality holds, equality case, with equality, case of equality, tight, balance,"
        "balancing, fixed point, at the maximum, at the minimum, first order condition, kkt,"
        "minimising, minimizing, maximising, maximizing, intersect, characteristic,"
        "agree, coincide, the minimum is, the maximum is, are equal": "equation",
        "contradiction, contradicts, contradicting, contrary, absurd, contrapositive,"
        "contraposition, suppose not, assume not, if not, counterexample,"
        "suppose otherwise, assume otherwise": "contradiction",
        "without loss of generality, wlog, w.l.o.g., by symmetry, may assume, can assume,"
        "no loss of generality, by homogeneity": "symmetry",
        "large enough, small enough, sufficiently, eventually, for large, for small, all large,"
        "all small, neighbourhood, neighborhood, conditioned, conditioning, condition on, former,"
        "latter": "range",
        "event, events, asymptotically, rescaling, rescale, scaling, normalise, normalize,"
        "normalising, normalizing, relabel, relabelling, relabeling, reorder, reordering, sorted,"
        "restrict, restricting, regime, modulo, mod, ignoring, neglecting, lower order, abuse,"
        "line to line, henceforth, from now on, may replace, can replace, this case, that case,"
        "remaining case, other case, base case, first case, second case, conversely,"
        "converse": "regime",
        "induction, inductive, inductively": "induction",
        "approximately, roughly, limit, tends, example, instance, up to": "passing",
        "infinitely, mean value, taylor, large, small, probability, w.h.p., surely, a.s.,"
        "conditionally, near, close to, replacing, replace, condition": "loosely",
        "larger, smaller, largest, smallest, bigger, greater, greatest, exceeds, say, treat, sign,"
        "signs, trivial, trivially true, nothing to prove, if necessary, exchanging, swapping,"
        "interchanging, ordered, positive, negative, nonzero, nonnegative, equal, zero, unit,"
        "opposite, even, odd, diagonal, focus, remaining, beyond, range, interval": "property",
        "in general, in any case, in both cases, in all cases, in either case, in each case,"
        "both cases, the two cases, in every case": "generally",
        "otherwise, else": "otherwise",
        "square root of, square roots of, square roots, large numbers, does not depend,"
        "or equivalently, not only, does not exceed, does not change, no more than, no less than,"
        "not hard, not difficult, easy to show, easy to check, easy to verify, easy to prove,"
        "straightforward to verify, straightforward to check, as required, square root": "",
    }
)
"""Words after which a formula may be no claim, or a claim only in some regime."""

STANDING = Phrases(
    {
        "throughout, always, in the whole, in the rest, in the remainder, in what follows, assume,"
        "from now on, henceforth, in the sequel, in this paper, in this note, in this section,"
        "in this work, in these notes, convention, assumed, suppose, standing, everywhere,"
        "for the rest, for the remainder, hereafter, we require, restrict, reserve, reserved,"
        "in the whole note, in the whole paper, throughout the paper, throughout this paper,"
        "throughout this note, throughout this section, throughout the note, in all that follows,"
        "throughout this work, in the rest of the paper, in the rest of this section": True
    }
)

QUALITIES = Phrases(
    {
        "real, reals, real number, real numbers": "real",
        "number, numbers, scalar, scalars, parameter, parameters": "number",
        "constant, constants": "number constant",
        "value, values, sequence, sequences, iterate, iterates, point, points, variable, variables,"
        "coefficients, quantity, element, elements, entries, finite, initial, starting, update,"
        "updates, update rule, rule, recursion, recurrence, deterministic, global, pair, family,"
        "inequality, inequalities, identity, bound, condition, conditions, continuous, column,"
        "notation, shorthand, choice, objective": "",
        "integer, integers, whole number, whole numbers, index, indices": "whole",
        "natural number, natural numbers, dimension, sample size, horizon": "whole positive",
        "step size, step sizes, stepsize, stepsizes, learning rate, learning rates, radius,"
        "tolerance, accuracy, regularisation parameter,"
        "regularization parameter": "number positive",
        "positive": "positive",
        "nonnegative, non negative, weights": "nonnegative",
        "negative": "negative",
        "nonpositive, non positive": "nonpositive",
        "nonzero, non zero": "nonzero",
        "vector, vectors": "vector",
        "unit": "unit",
        "probability vector, probability vectors": "vector nonnegative simplex",
        "matrix, matrices": "matrix",
        "square": "matrix square",
        "symmetric": "matrix square symmetric",
        "positive semidefinite, positive semi definite, psd, p.s.d., nonnegative definite,"
        "non negative definite": "matrix square symmetric semidefinite",
        "positive definite, spd": "matrix square symmetric semidefinite definite",
        "invertible, nonsingular, non singular": "matrix square invertible",
        "orthogonal matrix, orthogonal matrices": "matrix square orthogonal",
        "orthogonal projection, orthogonal projector": "matrix square symmetric idempotent",
        "idempotent": "matrix square idempotent",
        "identity matrix": "matrix square identity",
        "complex, hermitian, unitary, quaternion, quaternions, operator, operators": "complex",
        "function, functions": "function",
        "gradient, gradients": "gradient",
        "arms, rounds, steps, iterations, samples, experts, observations": "whole",
        "convex": "function convex",
        "differentiable, continuously differentiable": "function differentiable",
        "minimiser, minimizer, minimum point, optimiser, optimizer, minimises,"
        "minimizes": "minimiser",
        "absolute, universal, numerical": "absolute",
        "random, random variable, random variables": "random",
        "independent, mutually independent": "random independent",
        "i.i.d., iid, i.i.d, identically distributed": "random independent",
        "centred, centered, zero mean, mean zero": "random centred",
        "unit variance": "random standardised",
        "normal, gaussian, normally distributed, gaussians, normals": "random normal",
        "standard normal, standard gaussian, standard normals,"
        "standard gaussians": "random normal centred standardised",
        "rademacher": "random rademacher",
        "bernoulli": "random bernoulli",
        "poisson": "random poisson",
        "sub gaussian, subgaussian": "random sub_gaussian",
        "almost surely, a.s.": "random",
    }
)
"""What a description says of its subject, as traits."""

GRADED = Phrases(
    {
        "smooth": "smoothness",
        "strongly convex": "modulus",
        "lipschitz, lipschitz continuous": "lipschitz",
        "lipschitz gradient, lipschitz gradients, lipschitz continuous gradient": "smoothness",
        "dimensional": "size",
        "sub gaussian, subgaussian": "deviation",
    }
)
"""Adjectives that follow their constant, as in "L-smooth"."""

ATTRIBUTES = Phrases(
    {
        "mean, expectation, common mean": "mean",
        "variance": "variance",
        "variance proxy": "proxy",
        "parameter, success probability": "parameter",
        "size, dimension, length, order": "size",
        "in, taking values in, values in, supported on, supported in, bounded in": "in",
        "uniform on, uniformly distributed on": "uniform",
        "on": "on",
        "of": "of",
    }
)
"""Words that a formula completes, as in "mean 0"."""

COPULAS = {"be", "is", "are", "denote", "denotes", "has", "have", "being", "equals"}
ABBREVIATIONS = {"eq", "eqs", "eqn", "resp", "cf", "al", "thm", "lem", "prop", "fig", "sec", "vs"}
