"""Workers on this machine."""

import os
import signal
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, Self

import psutil
from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from lemmalab.running.jobs import Job, WorkerDied, execute

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class LocalWorkers:
    """Processes that each serve one thread, so that a death points to the one job that it hit."""

    def __init__(self, count: int | None) -> None:
        available = psutil.virtual_memory().available
        self.count = count or max(1, min(cpu_count(), available // 10**9))  # a gigabyte each
        self.memory = available / self.count
        self._threads = ThreadPoolExecutor(self.count)
        self._processes: dict[int, ProcessPoolExecutor] = {}
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._closed = True
            self._threads.shutdown(wait=False, cancel_futures=True)
            for process in self._processes.values():
                process.shutdown(kill_workers=True)

    def submit(self, job: Job) -> Future[tuple[Any, float]]:
        return self._threads.submit(self._run, job)

    def _run(self, job: Job) -> tuple[Any, float]:
        thread = threading.get_ident()
        for _ in range(2):
            try:
                with self._lock:
                    if self._closed:
                        break
                    if thread not in self._processes:
                        self._processes[thread] = ProcessPoolExecutor(
                            1, env=_ONE_THREAD, initializer=_follow, initargs=(os.getpid(),)
                        )
                    future = self._processes[thread].submit(execute, job)
                return future.result()
            except BrokenProcessPool:
                with self._lock:
                    del self._processes[thread]
        raise WorkerDied


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def wait_and_exit() -> None:
        psutil.Process(parent).wait()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_and_exit, daemon=True).start()
