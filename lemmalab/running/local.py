"""Workers on this machine."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import Any, Self

import psutil
from loky import ProcessPoolExecutor, cpu_count

from lemmalab.running.jobs import HEARTBEAT, Executed, Job, Ticket, WorkerDied, execute

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


_LONGEST_FOLDER = 70  # for the socket of the process that is copied, whose path must be short
_PRELOADED = ["lemmalab.running.local", "lemmalab.running.tasks"]


def _context() -> Any:
    """Where the system allows, one process loads the engine and every worker is a copy of it."""
    has_room = len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_FOLDER
    if "forkserver" not in multiprocessing.get_all_start_methods() or not has_room:
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED)
    return context


class _Process:
    """One process, so that a death or a kill touches only the job that it has."""

    def __init__(self, settings: dict[str, str]) -> None:
        self.news, self._theirs = multiprocessing.Pipe(duplex=False)
        self.executor = ProcessPoolExecutor(
            1,
            context=_context(),
            initializer=_start,
            initargs=(os.getpid(), self._theirs, settings),
        )

    def kill(self) -> None:
        self.executor.shutdown(kill_workers=True)


class LocalWorkers:
    """Processes that start when they are first needed, each served by a thread of this one."""

    def __init__(self, count: int | None) -> None:
        # loky replaces an idle worker that has grown by 300 MB, and warns though no job is lost.
        warnings.filterwarnings("ignore", "A worker (stopped|was restarted) while", UserWarning)
        available = psutil.virtual_memory().available
        self.count = count or max(1, min(cpu_count(), available // 10**9))  # a gigabyte each
        self.memory = available / self.count
        self._threads = ThreadPoolExecutor(self.count)
        self._idle: LifoQueue[_Process | None] = LifoQueue()
        self._processes: list[_Process] = []
        self._lock = threading.Lock()
        self._closed = False
        for _ in range(self.count):
            self._idle.put(None)
        self._settings = dict(os.environ)
        # The process that is copied must find the engine where this one did, and not by chance
        # in the working folder. It starts while this one is still loading the claims.
        self._changed = _ONE_THREAD | {
            "PYTHONSAFEPATH": "1",
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        os.environ.update(self._changed)
        self._threads.submit(_warm_up)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._closed = True
            self._threads.shutdown(wait=False, cancel_futures=True)
            for process in self._processes:
                process.kill()
        for name in self._changed:
            del os.environ[name]
        os.environ.update(self._settings)

    def submit(self, job: Job) -> Ticket:
        ticket = Ticket()
        ticket.future = self._threads.submit(self._run, job, ticket)
        return ticket

    def stop(self, ticket: Ticket) -> None:
        ticket.stopped = True

    def _new_process(self) -> _Process:
        self._processes.append(_Process(self._settings | _ONE_THREAD))
        return self._processes[-1]

    def _run(self, job: Job, ticket: Ticket) -> Executed:
        process = self._idle.get()
        try:
            for _ in range(2):
                with suppress(BrokenProcessPool):
                    with self._lock:
                        if self._closed or ticket.stopped:
                            break
                        process = process or self._new_process()
                        future = process.executor.submit(_execute, job)
                    while not (future.done() or ticket.stopped):
                        wait([future], timeout=HEARTBEAT / 2)
                        while process.news.poll():
                            ticket.hear(process.news.recv())
                    if future.done():
                        return future.result()
                with self._lock:
                    if process:
                        process.kill()
                process = None
            raise WorkerDied
        finally:
            self._idle.put(process)


_parent: list[Connection] = []


def _start(parent: int, news: Connection, settings: dict[str, str]) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def wait_and_exit() -> None:
        psutil.Process(parent).wait()
        os._exit(1)

    os.environ.clear()
    os.environ.update(settings)
    _parent.append(news)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_and_exit, daemon=True).start()


def _warm_up() -> None:
    process = _context().Process()
    process.start()
    process.join()


def _execute(job: Job) -> Executed:
    return execute(job, _parent[0].send)
