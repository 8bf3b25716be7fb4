"""The `verify` command."""

import os
import time
from pathlib import Path
from typing import Annotated

import typer

from lemmalab.commands.options import Jobs, Out, Profile, ProfileName, Scheduler, Seed


def verify(
    selectors: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID | ID-PREFIX | FILE.py]...", help="Default: both papers."),
    ] = None,
    profile: Profile = ProfileName.standard,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Keep what an earlier, identical run finished.")
    ] = False,
    data_dir: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="The data sets. Default: $LEMMALAB_DATA_DIR, or the cache."
        ),
    ] = None,
    drop_preconditions: Annotated[
        bool,
        typer.Option(
            "--drop-preconditions",
            help="Also drop each named precondition, to see if it is needed.",
        ),
    ] = False,
    out: Out = Path("reports/latest"),
) -> int:
    """Run checks, and write results.json and the report."""
    started = time.perf_counter()
    folder = data_dir or os.environ.get("LEMMALAB_DATA_DIR")
    if folder and not Path(folder).is_dir():
        raise ValueError(f"the data folder {folder} does not exist")

    from lemmalab import catalogue, publishing, results, terminal
    from lemmalab.running.runner import open_workers, run_all
    from lemmalab.running.store import Store
    from theory.checking.budgets import Context

    entries = catalogue.select(selectors or [])
    publishing.prepare(out)
    context = Context(
        seed, profile.value, Path(folder).resolve() if folder else None, drop_preconditions
    )
    store = Store(out, context)
    done = {entry.check: kept for entry in entries if resume and (kept := store.find(entry))}
    missing = [entry for entry in entries if entry.check not in done]
    if resume:
        print(f"Resuming: {len(done)} of {len(entries)} checks are already done.", flush=True)
    try:
        with (
            open_workers(missing, jobs, scheduler) as workers,
            terminal.progress(len(missing)) as advance,
        ):
            for finished in run_all(missing, context, workers):
                store.save(finished)
                done[finished.entry.check] = finished
                advance(finished)
    except KeyboardInterrupt:
        typer.echo("Interrupted. Add --resume to go on from the finished checks.", err=True)
        return 130

    record = results.build(
        [done[entry.check] for entry in entries],
        context,
        selectors=selectors or [],
        data_dir=data_dir,
        jobs=workers.count,
        seconds=time.perf_counter() - started,
    )
    regressed = terminal.summarise(record)
    publishing.publish(record, out)
    for entry in entries:
        store.forget_older(entry)
    print(f"Report: {out / 'index.html'}")
    return int(regressed)
