"""Workers on this machine."""

import os
import signal
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import Self

import psutil
from loky import ProcessPoolExecutor, cpu_count

from lemmalab.running.jobs import HEARTBEAT, Executed, Job, Ticket, WorkerDied, execute

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class _Process:
    """One process, so that a death or a kill touches only the job that it has."""

    def __init__(self) -> None:
        self.news, self._theirs = Pipe(duplex=False)
        self.executor = ProcessPoolExecutor(
            1, env=_ONE_THREAD, initializer=_start, initargs=(os.getpid(), self._theirs)
        )

    def kill(self) -> None:
        self.executor.shutdown(kill_workers=True)


class LocalWorkers:
    """Processes that start when they are first needed, each served by a thread of this one."""

    def __init__(self, count: int | None) -> None:
        # loky replaces an idle worker that has grown by 300 MB, and warns though no job is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
        available = psutil.virtual_memory().available
        self.count = count or max(1, min(cpu_count(), available // 10**9))  # a gigabyte each
        self.memory = available / self.count
        self._threads = ThreadPoolExecutor(self.count)
        self._idle: LifoQueue[_Process | None] = LifoQueue()
        self._processes: list[_Process] = []
        self._lock = threading.Lock()
        self._closed = False
        for _ in range(self.count - 1):
            self._idle.put(None)
        # The first one imports the engine while this process is still loading the claims.
        self._idle.put(first := self._new_process())
        first.executor.submit(_import_engine)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._closed = True
            self._threads.shutdown(wait=False, cancel_futures=True)
            for process in self._processes:
                process.kill()

    def submit(self, job: Job) -> Ticket:
        ticket = Ticket()
        ticket.future = self._threads.submit(self._run, job, ticket)
        return ticket

    def stop(self, ticket: Ticket) -> None:
        ticket.stopped = True

    def _new_process(self) -> _Process:
        self._processes.append(_Process())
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


def _start(parent: int, news: Connection) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def wait_and_exit() -> None:
        psutil.Process(parent).wait()
        os._exit(1)

    _parent.append(news)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_and_exit, daemon=True).start()


def _import_engine() -> None:
    import lemmalab.running.tasks  # noqa: F401


def _execute(job: Job) -> Executed:
    return execute(job, _parent[0].send)
