"""A pytest plugin that cuts short the tests of a mutant, so that thousands can be tried.

mutmut first runs the tests unmutated, then forks a process for each mutant, which inherits the
times measured here. The limit is on CPU time, so a busy machine does not turn a miss into a catch.
"""

import os
import signal
import time

import pytest
from hypothesis import Phase, settings

SLOWDOWN, GRACE_SECONDS = 10, 0.5
clean_seconds = {}


def pytest_collection():
    settings.register_profile("unshrunk", settings(), phases=[Phase.explicit, Phase.generate])
    settings.load_profile("unshrunk")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    if "__mutmut_" in os.environ["MUTANT_UNDER_TEST"]:
        # Nothing handles SIGPROF, so it ends the process.
        limit = GRACE_SECONDS + SLOWDOWN * clean_seconds[item.nodeid]
        signal.setitimer(signal.ITIMER_PROF, limit)
    start = time.process_time()
    try:
        return (yield)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        clean_seconds[item.nodeid] = time.process_time() - start
