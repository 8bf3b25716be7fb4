"""Fixtures for the benchmarks, and the Markdown tables printed at the end of a run."""

import time
import tracemalloc
from collections import defaultdict

import pytest
from threadpoolctl import threadpool_limits

from theory.estimators import compile_kernels

OURS = "lemmalab"
RACES = defaultdict(dict)  # (work, target) -> contender -> (seconds, gap)
GROWTH = defaultdict(dict)  # work -> factor -> (seconds, bytes)


@pytest.fixture
def fastest(benchmark):
    """Time a call on one thread. The least CPU time is what other load disturbs least."""
    compile_kernels()

    def measure(call):
        with threadpool_limits(1):
            start = time.process_time()
            call()
            once = max(time.process_time() - start, 1e-5)
            benchmark.pedantic(call, rounds=max(2, min(2000, int(0.5 / once))))
        return benchmark.stats.stats.min if benchmark.stats else once

    return measure


@pytest.fixture
def race(fastest, benchmark):
    """Enter a contender's call in one row of the table of ratios."""

    def enter(work, target, contender, call, gap=None):
        benchmark.group = work
        RACES[work, target][contender] = fastest(call), gap

    return enter


@pytest.fixture
def growth(fastest, benchmark):
    """Record a call's time and peak memory at `factor` times the usual size. Return the bytes."""

    def enter(work, factor, call):
        benchmark.group = "growth"
        seconds = fastest(call)
        tracemalloc.start()
        try:
            call()
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
        GROWTH[work][factor] = seconds, peak
        return peak

    return enter


def pytest_collection_modifyitems(items):
    for item in items:
        if "fastest" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.benchmark(timer=time.process_time))


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def ratio_rows():
    yield "Work", OURS, "Fastest rival", "Its time", "Ratio", "Target", "Gaps (ours, rival's)"
    yield ("---",) * 7
    for (work, target), entries in RACES.items():
        if OURS not in entries:
            continue
        seconds, gap = entries[OURS]
        rivals = [(*entry, name) for name, entry in entries.items() if name != OURS]
        if not rivals:
            yield work, duration(seconds), "not run", "", "", f"{target}x", ""
            continue
        other, other_gap, name = min(rivals, key=lambda rival: rival[0])
        ratio = other / seconds
        verdict = f"{target}x, {'met' if ratio >= target else 'MISSED'}"
        gaps = "" if gap is None else f"{gap:.0e}, {other_gap:.0e}"
        yield work, duration(seconds), name, duration(other), f"{ratio:.1f}x", verdict, gaps


def growth_rows():
    yield "Work, usual size to ten times that", "Time", "Growth", "Peak memory", "Growth"
    yield ("---",) * 5
    for work, entries in GROWTH.items():
        if len(entries) == 2:
            (short, small), (long, large) = entries[1], entries[10]
            yield (
                work,
                f"{duration(short)} to {duration(long)}",
                f"{long / short:.1f}x",
                f"{small / 1e6:.2f} to {large / 1e6:.2f} MB",
                f"{large / small:.1f}x",
            )


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter):
    for title, results, rows in (("ratios", RACES, ratio_rows), ("growth", GROWTH, growth_rows)):
        if results:
            terminalreporter.section(f"{title}: least CPU time, one thread")
            for row in rows():
                terminalreporter.line(f"| {' | '.join(row)} |")
