"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from lemmalab.running.cluster import ClusterWorkers
    from lemmalab.running.local import LocalWorkers

TIMEOUT = 1800.0


class ProfileName(StrEnum):
    quick = "quick"
    standard = "standard"
    full = "full"


Profile = Annotated[ProfileName, typer.Option(help="How hard to check.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same numbers.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=1024, help="Local workers. Default: one per core.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Send the work to this Dask scheduler.")
]
Hints = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Lines of help for reading a LaTeX source.")
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")]


def _positive(seconds: float) -> float:
    if not seconds > 0:
        raise typer.BadParameter("give a positive number of seconds")
    return seconds


Timeout = Annotated[
    float,
    typer.Option(metavar="SECONDS", callback=_positive, help="Stop a check that takes longer."),
]


def open_workers(jobs: int | None, scheduler: str | None) -> "ClusterWorkers | LocalWorkers":
    """Start the workers that --jobs and --scheduler ask for."""
    from lemmalab.running.cluster import ClusterWorkers
    from lemmalab.running.local import LocalWorkers

    return ClusterWorkers(scheduler) if scheduler else LocalWorkers(jobs)
