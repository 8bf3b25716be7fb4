"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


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
Out = Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")]
