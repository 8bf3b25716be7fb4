"""Feeds the checks' tasks to workers and gathers their outcomes."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

import psutil

from lemmalab.catalogue import Entry
from lemmalab.running.jobs import Job, WorkerDied, Workers, code_digest, use_one_thread
from theory.checking import Check, Outcome
from theory.checking.budgets import Context
from theory.checking.claims import Plan
from theory.checking.rates import Rate
from theory.checking.running import plan


@dataclass(frozen=True)
class Finished:
    entry: Entry
    outcome: Outcome
    seconds: float


@dataclass(eq=False)
class _Running:
    entry: Entry
    steps: Plan
    futures: list[Future[tuple[Any, float]]] = field(default_factory=list)
    seconds: float = 0.0


def open_workers(
    entries: Sequence[Entry], jobs: int | None, scheduler: str | None
) -> AbstractContextManager[Workers]:
    """Connect to a cluster or start local workers, refusing work that would not fit in memory."""
    if scheduler:
        from lemmalab.running.cluster import ClusterWorkers

        return ClusterWorkers(scheduler)

    from joblib import cpu_count

    from lemmalab.running.local import LocalWorkers

    available = psutil.virtual_memory().available
    # A worker takes up to a gigabyte.
    count = jobs or max(1, min(cpu_count(), available // 10**9))
    for entry in entries:
        if (needed := _memory(entry.check) * count) > available:
            raise ValueError(
                f"{entry.check.id} needs about {needed / 1e9:.3g} GB on {count} worker(s), and "
                f"{available / 1e9:.3g} GB are free; use smaller sizes or fewer --jobs"
            )
    if any(entry.address.file is None for entry in entries):
        from theory.estimators import compile_kernels

        compile_kernels()  # once, here: the workers then only load the cache
    return LocalWorkers(count)


def _memory(check: Check) -> float:
    try:
        return check.method.peak_memory(check) if isinstance(check.method, Rate) else 0
    except Exception:  # the check's own plan meets it again, and reports it with its line
        return 0


def run_all(entries: Sequence[Entry], context: Context, workers: Workers) -> Iterator[Finished]:
    """Yield each check as it finishes. Few are open at a time, so an interruption loses little."""
    use_one_thread()
    waiting = deque(entries)
    active: list[_Running] = []
    while waiting or active:
        pending = [future for each in active for future in each.futures if not future.done()]
        ready = [each for each in active if all(future.done() for future in each.futures)]
        if waiting and len(pending) + len(ready) <= 2 * workers.count:
            entry = waiting.popleft()
            active.append(_Running(entry, plan(entry.check, context)))
        elif ready:
            if outcome := _advance(ready[0], context, workers):
                active.remove(ready[0])
                yield Finished(ready[0].entry, outcome, ready[0].seconds)
        else:
            wait(pending, return_when=FIRST_COMPLETED)


def _advance(running: _Running, context: Context, workers: Workers) -> Outcome | None:
    """Hand a check its results, and submit its next tasks or return its outcome."""
    try:
        timed = [future.result() for future in running.futures]
        running.seconds += sum(seconds for _, seconds in timed)
        steps = running.steps
        tasks = steps.send([result for result, _ in timed]) if timed else next(steps)
    except StopIteration as stop:
        return stop.value
    except WorkerDied:
        reason = "the worker died each time that it ran this check (a crash, or out of memory)"
        return Outcome("error", f"{running.entry.source}: {reason}")
    jobs = [Job(running.entry.address, context, task, code_digest()) for task in tasks]
    running.futures = [workers.submit(job) for job in jobs]
    return None
