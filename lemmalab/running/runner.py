"""Feeds the checks' tasks to workers and gathers their outcomes."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import dataclass, field
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from lemmalab.declaring.budgets import Context
from lemmalab.declaring.claims import Outcome, Plan
from lemmalab.declaring.papers import Paper
from lemmalab.declaring.progress import Progress
from lemmalab.running.catalogue import Entry
from lemmalab.running.jobs import HEARTBEAT, Ticket, WorkerDied, Workers
from lemmalab.running.plans import plan
from lemmalab.running.tasks import CheckJob, Preparation


@dataclass(frozen=True, eq=False)
class Request:
    """A check to run. `note` tells the user how this differs from its ordinary run."""

    entry: Entry
    context: Context
    note: str = ""

    def __str__(self) -> str:
        return f"{self.entry.check.id} {self.note}".strip()


@dataclass(frozen=True)
class Finished:
    """`files` has digests of the author's files that had been read where it ran."""

    request: Request
    outcome: Outcome
    seconds: float = 0.0
    files: dict[str, str] = field(default_factory=dict)

    @property
    def entry(self) -> Entry:
        return self.request.entry


class Activity(NamedTuple):
    """What a worker is busy with, for how long in all, and how its present task goes."""

    name: str
    elapsed: float
    progress: Progress
    task_elapsed: float


@dataclass(eq=False)
class _Running:
    request: Request
    steps: Plan
    tickets: list[Ticket] = field(default_factory=list)
    seconds: float = 0.0
    earlier: float = 0.0
    files: dict[str, str] = field(default_factory=dict)

    @property
    def pending(self) -> list[Ticket]:
        return [ticket for ticket in self.tickets if not ticket.future.done()]

    @property
    def elapsed(self) -> float:
        return self.earlier + sum(ticket.elapsed for ticket in self.tickets)


def refuse_too_large(entries: Sequence[Entry], workers: Workers) -> None:
    for entry in entries:
        try:
            needed = entry.check.method.peak_memory(entry.check)  # type: ignore[attr-defined]
        except Exception:  # it declares none, or its own plan will report the fault with its line
            continue
        if needed > workers.memory:
            raise ValueError(
                f"{entry.check.id} needs about {needed / 1e9:.3g} GB, and a worker has "
                f"{workers.memory / 1e9:.3g} GB; use smaller sizes or fewer workers"
            )


def run_all(
    requests: Sequence[Request],
    workers: Workers,
    *,
    timeout: float,
    watch: Callable[[list[Activity]], None],
    papers: Sequence[Paper] = (),
) -> Iterator[Finished]:
    """Yield each check as it finishes. Few are open at a time, so an interruption loses little.

    While one worker runs the papers' `prepare`, the others search; simulations wait for it.
    """
    threadpool_limits(1)
    waiting = deque(sorted(requests, key=_simulates))
    needed = {each.prepare for each in papers if each.prepare and any(map(_simulates, requests))}
    preparing = [workers.submit(Preparation(function)) for function in needed]
    active: list[_Running] = []
    while waiting or active:
        preparing = [ticket for ticket in preparing if not ticket.future.done()]
        pending = [ticket for each in active for ticket in each.pending]
        ready = [each for each in active if not each.pending or each.elapsed > timeout]
        has_room = len(pending) + len(ready) <= 2 * workers.count
        if waiting and has_room and not (preparing and _simulates(waiting[0])):
            request = waiting.popleft()
            active.append(_Running(request, plan(request.entry.check, request.context)))
        elif ready:
            running = ready[0]
            late = running.pending and running.elapsed > timeout
            if outcome := _stop(running, workers, timeout) if late else _advance(running, workers):
                active.remove(running)
                yield Finished(running.request, outcome, running.seconds, running.files)
        else:
            watch(_activities(active, preparing))
            wait([each.future for each in pending + preparing], HEARTBEAT, FIRST_COMPLETED)


def _simulates(request: Request) -> bool:
    return request.entry.check.method.kind not in ("inequality", "identity")


def _activities(active: list[_Running], preparing: list[Ticket]) -> list[Activity]:
    named = [("preparing the solvers", ticket.elapsed, [ticket]) for ticket in preparing]
    named += [(str(each.request), each.elapsed, each.pending) for each in active]
    return [
        Activity(name, elapsed, ticket.progress, ticket.elapsed)
        for name, elapsed, tickets in named
        for ticket in [ticket for ticket in tickets if ticket.started][:1]
    ]


def _stop(running: _Running, workers: Workers, timeout: float) -> Outcome:
    for ticket in running.pending:
        workers.stop(ticket)
    reason = f"timed out after {timeout:g} seconds; make it faster, or raise --timeout"
    return Outcome("error", f"{running.request.entry.source}: {reason}")


def _advance(running: _Running, workers: Workers) -> Outcome | None:
    """Hand a check its results, and submit its next tasks or return its outcome."""
    entry, steps = running.request.entry, running.steps
    try:
        executed = [ticket.future.result() for ticket in running.tickets]
        for each in executed:
            running.seconds += each.seconds
            running.earlier += each.elapsed
            running.files |= each.files
        tasks = steps.send([each.result for each in executed]) if executed else next(steps)
    except StopIteration as stop:
        return stop.value
    except WorkerDied:
        reason = "the worker died each time that it ran this check (a crash, or out of memory)"
        return Outcome("error", f"{entry.source}: {reason}")
    jobs = [CheckJob(entry.address, running.request.context, task) for task in tasks]
    running.tickets = [workers.submit(job) for job in jobs]
    return None
