"""What a worker does with a job, wherever the worker is."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from lemmalab.declaring.progress import Progress, latest_progress, note_progress

HEARTBEAT = 0.5
"""Seconds between a worker's reports of its progress."""

# Ball precision is per process, and a cluster's workers have threads.
_ONE_AT_A_TIME = threading.Lock()


class Job(Protocol):
    """Something for a worker to do. No numerical library is loaded here, for a quick start."""

    @property
    def packages(self) -> tuple[str, ...]:
        """The installed packages whose code it runs, besides the engine."""

    def load(self) -> Callable[[], tuple[Any, dict[str, str]]]:
        """Return the work, which gives its result and digests of the author's files in use."""


class Executed(NamedTuple):
    """A job's result, its processor and wall time, and digests of the author's files in use."""

    result: Any
    seconds: float
    elapsed: float
    files: dict[str, str]


@dataclass(eq=False)
class Ticket:
    """A job on its way. The future raises `WorkerDied` if the job keeps killing its worker."""

    future: Future[Executed] = field(default_factory=Future)
    started: float | None = None
    progress: Progress = field(default_factory=Progress)
    stopped: bool = False

    def hear(self, progress: Progress) -> None:
        self.started, self.progress = self.started or time.monotonic(), progress

    @property
    def elapsed(self) -> float:
        """The wall time for which a worker has had it."""
        if self.future.done() and not self.future.exception():
            return self.future.result().elapsed
        return time.monotonic() - self.started if self.started else 0.0


class Workers(Protocol):
    """Somewhere to send jobs."""

    @property
    def count(self) -> int: ...

    @property
    def memory(self) -> float:
        """The bytes that one worker may use."""

    def submit(self, job: Job) -> Ticket: ...

    def stop(self, ticket: Ticket) -> None:
        """Give the job up, and free its worker if it has one."""


class WorkerDied(Exception):
    """One job took its worker down with it, repeatedly."""


def execute(job: Job, tell: Callable[[Progress], object]) -> Executed:
    """Do the job, and `tell` its progress when it starts and at every heartbeat."""
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT):
            tell(latest_progress())

    with _ONE_AT_A_TIME:
        compute = job.load()
        note_progress(0, 0)
        tell(Progress())
        heart = threading.Thread(target=beat, daemon=True)
        heart.start()
        processor, wall = time.process_time(), time.monotonic()
        try:
            result, files = compute()
        finally:
            ended.set()
            heart.join()
        seconds, elapsed = time.process_time() - processor, time.monotonic() - wall
        return Executed(result, seconds, elapsed, files)
