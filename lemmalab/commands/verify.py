"""The `verify` command."""

import json
import os
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from lemmalab.commands.options import (
    TIMEOUT,
    Hints,
    Jobs,
    Out,
    Profile,
    ProfileName,
    Scheduler,
    Seed,
    Timeout,
    open_workers,
)


def verify(
    selectors: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PAPER.tex | SOURCE.tar.gz | FILE.py | FOLDER | ID]...",
            help="Default: every installed paper.",
        ),
    ] = None,
    profile: Profile = ProfileName.standard,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    resume: Annotated[
        bool, typer.Option("--resume/--fresh", help="Keep the verdicts of unchanged checks.")
    ] = True,
    hints: Hints = None,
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
    bounds: Annotated[
        list[str] | None,
        typer.Option(
            "--bound", metavar="NAME=FORMULA", help="Check another formula for a bound. Repeatable."
        ),
    ] = None,
    strengthen: Annotated[
        bool, typer.Option("--strengthen", help="Find out which factors of each bound are needed.")
    ] = False,
    no_proofs: Annotated[bool, typer.Option("--no-proofs", help="Search only.")] = False,
    timeout: Timeout = TIMEOUT,
    verbose: Annotated[bool, typer.Option("--verbose", help="Print every check.")] = False,
) -> int:
    """Run checks, and write results.json and the report."""
    folder = data_dir or os.environ.get("LEMMALAB_DATA_DIR")
    if folder and not Path(folder).is_dir():
        raise ValueError(f"the data folder {folder} does not exist")
    if bounds and strengthen:
        raise ValueError("--strengthen starts from the claim's own bounds; leave out --bound")

    with open_workers(jobs, scheduler) as workers:
        from lemmalab.commands.verification import verification
        from lemmalab.declaring.budgets import Context
        from lemmalab.reporting import progress, publishing
        from lemmalab.running.assembly import Call
        from lemmalab.running.resume import Store
        from lemmalab.running.selection import select
        from lemmalab.storing import results

        with progress.while_reading():
            catalogue = select(selectors or [], hints)
        claims = [listed.claim for listed in catalogue.claims.values()]
        if strengthen and not any(claim.bounds for claim in claims):
            raise ValueError("--strengthen needs a claim with named bounds: Claim(bounds={...})")
        context = Context(
            seed, profile.value, Path(folder).resolve() if folder else None, drop_preconditions
        )
        context = replace(context, proofs=not no_proofs)
        if bounds:
            from lemmalab.declaring.formulas import replacements

            context = replace(context, replaced=replacements(bounds, claims))
        publishing.prepare(out)
        store = Store(out, context.data_dir)
        call = Call(selectors or [], context, data_dir, bounds or [], strengthen, hints)
        run = verification(catalogue, call, workers, store, resume=resume, timeout=timeout)

    record = json.loads(results.dumps(results.as_record(run)))  # just what `report` would read
    publishing.save(record, out)
    publishing.publish(record, out)

    from lemmalab.reporting import terminal

    regressed = terminal.summarise(record, verbose)
    print(f"Report: {out / 'index.html'}")
    if regressed and any(claim.location for claim in run.claims):
        print(
            f"For a review: lemmalab report {shlex.quote(str(out / 'results.json'))} --format latex"
        )
    if run.interrupted:
        typer.echo("Interrupted. The same command goes on from the finished checks.", err=True)
        return 130
    store.forget_older()
    checks = [check for claim in run.claims for check in claim.checks if check.role != "control"]
    tried = {bound.partition("#")[2] for check in checks for bound in check.bounds}
    for (_, name), _ in context.replaced:
        if name not in tried:
            raise ValueError(
                f"--bound {name} was not tested: no check that ran evaluates it with Claim.bound"
            )
    return int(regressed)
