"""Events too rare to count, in `probability` and in `expectation`."""

import math

import numpy as np
import pytest
from scipy import special, stats

from lemmalab import check, expectation, probability, run, spaces
from lemmalab.evidence.measures import read
from lemmalab.sampling.rare.tapes import Tape

tail = stats.norm.sf


def judged(function, at_most, **options):
    batched = function.__code__.co_argcount == 2
    declared = probability(at_most=at_most, batched=batched)(function)
    return run(check(effort=0.1)(declared), **options)


def is_far(x):
    return x > 6


def by_a_branch(rng):
    if rng.standard_normal(2).sum() > 8:  # noqa: SIM103
        return True
    return False


def either(rng, size):
    x, y = rng.standard_normal((2, size))
    first, second = x > 7, 1000 * y > 5000
    return first | second


EVENTS = {
    "one normal": (lambda rng: abs(rng.normal(1, 2) - 1) > 13, 2 * tail(6.5)),
    "in a helper": (lambda rng: bool(is_far(rng.standard_normal())), tail(6)),
    "one uniform": (lambda rng: rng.random() < 1e-12, 1e-12),
    "one integer": (lambda rng: rng.integers(10**9) == 0, 1e-9),
    "one binomial": (lambda rng: not rng.binomial(900, 0.1) < 150, stats.binom.sf(149, 900, 0.1)),
    "a branch": (by_a_branch, tail(8 / 2**0.5)),
    "and": (lambda rng: rng.standard_normal() > 3.5 and rng.normal() > 3.5, tail(3.5) ** 2),
    "a window": (lambda rng, size: abs(rng.random(size) - 0.3) < 1e-9, 2e-9),
    "a sum": (lambda rng, size: rng.exponential(size=(9, size)).sum(0) > 45, stats.gamma.sf(45, 9)),
    "coins": (
        lambda rng, size: (rng.random((size, 50)) < 0.5).sum(1) >= 44,
        stats.binom.sf(43, 50, 0.5),
    ),
    "all": (lambda rng, size: np.all(rng.random((size, 12)) < 0.2, axis=1), 0.2**12),
    "no shape": (lambda rng, size: ~(rng.gamma(0, size=size) + rng.normal(size=size) < 5), tail(5)),
    "or, on two scales": (either, tail(5)),
    "a rare jump": (
        lambda rng, size: rng.normal(size=size) + 99 * rng.binomial(1, 1e-7, size) > 9,
        1e-7,
    ),
}


@pytest.mark.parametrize("name", EVENTS)
def test_a_rare_event_is_measured(name):
    function, truth = EVENTS[name]
    outcome = judged(function, truth / 30)
    evidence = read("probability", outcome.evidence)
    assert outcome.verdict == "refuted"
    assert evidence.interval[0] < truth < evidence.interval[1]
    assert truth / 3 < evidence.estimate < 3 * truth
    assert evidence.figures[0]["log_y"]


@pytest.mark.parametrize("name", ["one normal", "a sum", "coins", "all", "or, on two scales"])
def test_a_true_bound_on_a_rare_event_holds(name):
    function, truth = EVENTS[name]
    assert judged(function, 30 * truth).verdict == "holds"


def test_the_tail_of_one_draw_is_computed():
    event = EVENTS["in a helper"][0]
    assert judged(event, tail(6)).evidence["tight"]
    assert judged(event, 0.98 * tail(6)).verdict == "refuted"


@pytest.mark.parametrize(
    "function",
    [
        lambda rng: False,
        lambda rng: rng.random() > 2,
        lambda rng, size: rng.random((size, 2)).sum(1) > 3,
        lambda rng: rng.bytes(5) == b"lemma",
        lambda rng: str(rng.random(2).sum()).endswith("123456789"),
    ],
)
def test_an_event_that_cannot_be_reached_never_holds(function):
    outcome = judged(function, 1e-10)
    assert outcome.verdict == "inconclusive"
    assert "out of reach" in outcome.reason


def test_a_nan_that_is_rare_but_above_the_bound_is_an_error():
    outcome = judged(lambda rng: np.log(5.5 + rng.standard_normal()) > 2.6, 1e-12)
    assert (outcome.verdict, "NaN arose" in outcome.reason) == ("error", True)


@pytest.mark.parametrize(("divisor", "verdict"), [(12, "holds"), (4, "refuted")])
@pytest.mark.parametrize("is_lower", [False, True])
def test_a_bound_that_fails_only_far_out(divisor, verdict, is_lower):
    @check(effort=0.1)
    @expectation(t=spaces.real(0, 10))
    def student(t, rng, size):
        x, bound = rng.standard_normal(size), 2 * np.exp(-t * t / divisor)
        scale = np.sqrt(rng.chisquare(20, size) / 20)
        return (1 - bound, abs(x) < t * scale) if is_lower else (abs(x) >= t * scale, bound)

    outcome = run(student)
    assert outcome.verdict == verdict
    if verdict == "refuted":
        truth = 2 * stats.t.sf(t := outcome.evidence["worst"]["t"], 20)
        low, high = outcome.evidence["interval"]
        assert 0 < low < truth - 2 * math.exp(-t * t / 4) < high
        assert outcome.evidence["figures"][0]["x_label"] == "t"


def test_common_events_do_not_speak_for_rare_ones_out_of_reach():
    @check(effort=0.1)
    @expectation(k=spaces.integer(1, 30))
    def hidden(k, rng, size):
        return np.isin(rng.integers(2, size=(size, k)).sum(1), [k]), 1.5 * 0.5**k

    assert run(hidden).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        *[(name, ()) for name in ("random", "standard_cauchy", "standard_exponential")],
        *[(name, (1, 3)) for name in ("normal", "uniform", "laplace", "logistic", "gumbel")],
        *[(name, (2, 3)) for name in ("lognormal", "gamma", "beta", "integers")],
        *[(name, (3,)) for name in ("rayleigh", "weibull", "pareto", "chisquare", "standard_t")],
        *[("poisson", (0.3,)), ("poisson", (500,)), ("geometric", (0.2,)), ("choice", (5,))],
        *[("binomial", (20, 0.3)), ("binomial", (5000, 0.999)), ("dirichlet", ([1, 2],))],
        *[("multinomial", (9, [0.2, 0.8])), ("multivariate_normal", ([0, 1], [[2, 1], [1, 1]]))],
    ],
)
def test_a_tape_draws_as_numpy_does(name, parameters):
    ours, theirs = (
        getattr(rng, name)(*parameters, size=20_000) for rng in (Tape(0), np.random.default_rng(1))
    )
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    first = [each.reshape(20_000, -1)[:, 0] for each in (ours, theirs)]
    assert stats.ks_2samp(*first, method="asymp").pvalue > 1e-4


@pytest.mark.parametrize(
    ("name", "parameters", "law"),
    [
        ("chisquare", (3,), stats.chi2(3)),
        ("standard_t", (4,), stats.t(4)),
        ("poisson", (0.01,), stats.poisson(0.01)),
        ("binomial", (4000, 0.3), stats.binom(4000, 0.3)),
    ],
)
def test_a_tape_is_right_in_both_tails(name, parameters, law):
    tape, z = Tape(0), np.linspace(-7, 7, 500)
    tape.load(z)
    expected = np.where(z > 0, law.isf(special.ndtr(-z)), law.ppf(special.ndtr(z)))
    assert getattr(tape, name)(*parameters, 500) == pytest.approx(expected, rel=1e-5)
