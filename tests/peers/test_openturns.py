"""The cost of a chance of 1e-9 beside OpenTURNS' subset sampling and beside plain counting.

The cost of a method is its relative mean squared error times what a run takes, which is what a
relative error of 1 would take. Both call the same NumPy function on batches.
"""

import time
from contextlib import suppress

import numpy as np
import openturns as ot
import pytest
from scipy import stats

from lemmalab import check, probability, run

CHANCE, DIMENSION, RUNS = 1e-9, 10, 30
STATISTICS = {
    "sum": (lambda x: x.sum(axis=1), stats.norm.isf(CHANCE) * DIMENSION**0.5),
    "squares": (lambda x: (x * x).sum(axis=1), stats.chi2.isf(CHANCE, DIMENSION)),
}


def ours(statistic, level, seed):
    @check(effort=0.01)
    @probability(at_most=CHANCE, batched=True)
    def event(rng, size):
        return statistic(rng.standard_normal((size, DIMENSION))) > level

    evidence = run(event, seed=seed).evidence
    return evidence["estimate"], evidence["trials"]


def theirs(statistic, level, seed):
    ot.RandomGenerator.SetSeed(seed)
    model = ot.PythonFunction(DIMENSION, 1, func_sample=lambda x: statistic(np.array(x))[:, None])
    output = ot.CompositeRandomVector(model, ot.RandomVector(ot.Normal(DIMENSION)))
    method = ot.SubsetSampling(ot.ThresholdEvent(output, ot.Greater(), level), 2.0, 0.1)
    method.setMaximumOuterSampling(10)
    method.setBlockSize(1000)
    method.run()
    return method.getResult().getProbabilityEstimate(), model.getEvaluationCallsNumber()


def costs(method, *problem):
    runs = []
    for seed in range(RUNS):
        started = time.process_time()
        with suppress(TypeError):  # OpenTURNS gives up if its estimate of a variance is negative
            runs.append((*method(*problem, seed), time.process_time() - started))
    assert len(runs) > RUNS / 2
    estimates, trials, seconds = np.array(runs).T
    error = np.mean((estimates / CHANCE - 1) ** 2)
    return error**0.5, error * trials.mean(), error * np.median(seconds)


@pytest.mark.parametrize("name", STATISTICS)
def test_cost_at_equal_accuracy(name, capsys):
    (error, trials, seconds), peer = (costs(each, *STATISTICS[name]) for each in (ours, theirs))
    with capsys.disabled():
        print(
            f"\n{name}: relative error {error:.2f} against {peer[0]:.2f}. At equal error, counting "
            f"needs {1 / CHANCE / trials:,.0f} times the trials, and OpenTURNS "
            f"{peer[1] / trials:.1f} times the trials and {peer[2] / seconds:.1f} times the time."
        )
    assert 1 / CHANCE / trials > 1000
