"""Workers of a Dask cluster."""

import logging
import math
import uuid
from functools import cache, partial
from typing import Any, Self

from lemmalab.declaring.progress import Progress
from lemmalab.running.fingerprints import code_digest
from lemmalab.running.jobs import Executed, Job, Ticket, WorkerDied, execute

PATIENCE = 5
"""Seconds to wait for the scheduler, and then for its first worker."""


class ClusterWorkers:
    """The scheduler moves a dead worker's jobs to another; a job's stream goes with it."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise ValueError("--scheduler needs Dask: install lemmalab's `cluster` extra") from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        self._address = address
        try:
            self._client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ValueError(f"cannot reach a Dask scheduler at {address}") from error
        try:
            self._client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            self._client.close()
            raise ValueError(f"the Dask scheduler at {address} has no workers") from None
        workers = self._client.scheduler_info(n_workers=-1)["workers"].values()
        self.count = len(workers)
        self.memory = min(worker["memory_limit"] or math.inf for worker in workers)
        self._topic = f"lemmalab-{uuid.uuid4().hex}"
        self._open: dict[str, tuple[Ticket, Any]] = {}
        self._places: dict[Ticket, str] = {}
        self._client.subscribe_topic(self._topic, self._hear)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.close()

    def submit(self, job: Job) -> Ticket:
        from distributed import KilledWorker

        ticket, key = Ticket(), f"lemmalab-{uuid.uuid4().hex}"

        def finish(remote: Any) -> None:
            self._open.pop(key, None)
            try:
                ticket.future.set_result(remote.result())
            except KilledWorker:
                ticket.future.set_exception(WorkerDied())
            except BaseException as error:  # a lost scheduler cancels what it had
                ticket.future.set_exception(self._lost(error))

        call = partial(_execute_same_code, job, code_digest(job.packages), self._topic, key)
        try:
            remote = self._client.submit(call, key=key)
        except Exception as error:
            raise self._lost(error) from error
        self._open[key] = ticket, remote
        remote.add_done_callback(finish)
        return ticket

    def stop(self, ticket: Ticket) -> None:
        """A thread cannot be ended from outside, so a worker that has begun is restarted."""
        self._client.cancel([remote for own, remote in list(self._open.values()) if own is ticket])
        if worker := self._places.pop(ticket, None):
            try:
                self._client.restart_workers([worker])
            except Exception as error:
                raise OSError(
                    f"a check timed out on the worker {worker}, which cannot be restarted "
                    f"({error}); restart it, and run again to continue"
                ) from error

    def _hear(self, event: tuple[float, Any]) -> None:
        key, worker, *progress = event[1]
        if sent := self._open.get(key):
            sent[0].hear(Progress(*progress))
            self._places[sent[0]] = worker

    def _lost(self, error: BaseException) -> OSError:
        return OSError(f"the cluster at {self._address} failed: {error}; run again to continue")


def _execute_same_code(job: Job, code: str, topic: str, key: str) -> Executed:
    from distributed import get_worker

    if code != code_digest(job.packages):
        raise RuntimeError("a worker has another version of lemmalab or of the paper")
    _use_one_thread()
    worker = get_worker()
    return execute(job, lambda progress: worker.log_event(topic, [key, worker.address, *progress]))


@cache
def _use_one_thread() -> None:
    """Threads in BLAS would fight with the other workers, and change the order of sums."""
    import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that it is limited too)
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)
