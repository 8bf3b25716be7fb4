"""What the sampled kinds share: drawing blocks of replicates, and doubling their number."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any

import numpy as np

from lemmalab.declaring.budgets import Task, blocks
from lemmalab.declaring.claims import Check, Skipped
from lemmalab.declaring.failures import CheckFailure, explain
from lemmalab.declaring.progress import note_progress
from lemmalab.sampling.undefined import Watch


@dataclass(frozen=True)
class Block:
    """The replicates of one task that succeeded, and the messages of those that did not."""

    values: list[Any]
    failures: list[str]


def draw_block(
    check: Check, count: int, replicate: Callable[[], Any], watch: Watch | None = None
) -> Block:
    """Call `replicate` `count` times. A failure is counted, never dropped or drawn again."""
    block = Block([], [])
    with watch.watching() if watch else np.errstate(all="ignore"):
        for done in range(count):
            note_progress(done, count)
            try:
                block.values.append(replicate())
            except Skipped:
                raise
            except Exception as error:
                block.failures.append(explain(error, *check.location))
    return block


def extend(
    samples: list[list[Any]], drawn: int, wanted: int, smallest: int
) -> Generator[list[Task], list[Block], None]:
    """Ask for replicates `drawn..wanted` at every grid point, and append them to `samples`."""
    tasks = [
        task for point in range(len(samples)) for task in blocks(point, drawn, wanted, smallest)
    ]
    results = yield tasks
    failures = [message for block in results for message in block.failures]
    if failures:
        total = wanted * len(samples)
        raise CheckFailure(f"{failures[0]} ({len(failures)} of {total} replicates failed)")
    for task, block in zip(tasks, results, strict=True):
        samples[task.point].extend(block.values)


def doublings(first: int, looks: int, most: int) -> list[tuple[int, int]]:
    """Return, for each look, the number of replicates before it and after it.

    No look but the first goes past `most`.
    """
    totals = [first << look for look in range(looks) if not look or first << look <= most]
    return list(zip([0, *totals], totals, strict=False))
