"""The `sweep` command."""

import ast
import csv
import inspect
import io
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lemmalab.commands.options import (
    TIMEOUT,
    Jobs,
    Out,
    Profile,
    ProfileName,
    Scheduler,
    Seed,
    Timeout,
    open_workers,
)

if TYPE_CHECKING:
    from lemmalab.running.catalogue import Entry


def sweep(
    call: typer.Context,
    check: Annotated[
        str, typer.Argument(metavar="CHECK", help="A rate's id, after its FILE.py if it is yours.")
    ],
    grid: Annotated[
        list[str] | None,
        typer.Option(metavar="SIZE...", help="Three or more sizes, as 64,128,256 or 64 128 256."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE...", help="`lemmalab show` lists the settings."),
    ] = None,
    profile: Profile = ProfileName.standard,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Out = Path("reports/sweep"),
    timeout: Timeout = TIMEOUT,
) -> int:
    """Run a rate on your own grid and settings; save its plot and its numbers."""
    import msgspec

    from lemmalab.declaring.budgets import Context
    from lemmalab.evidence.measures import RateEvidence
    from lemmalab.reporting.charts import rate_plot
    from lemmalab.reporting.drawing import draw
    from lemmalab.reporting.progress import Display
    from lemmalab.running.runner import Request, refuse_too_large, run_all
    from lemmalab.storing.files import prepare_folder, write_all

    selectors, sizes, assignments = [check], list(grid or []), list(settings or [])
    for word in call.args:  # the further values of --grid and --set
        is_size = grid and re.match(r"[\d.,]", word)
        (assignments if "=" in word else sizes if is_size else selectors).append(word)
    entry = _in_regime(_only_rate(selectors), sizes, assignments)
    prepare_folder(out)
    with open_workers(jobs, scheduler) as workers, Display(timeout) as display:
        refuse_too_large([entry], workers)
        display.total, request = 1, Request(entry, Context(seed, profile.value))
        [finished] = run_all([request], workers, timeout=timeout, watch=display.watch)

    outcome, id = finished.outcome, entry.check.id
    if not outcome.evidence:
        raise ValueError(f"{id} did not run in this regime: {outcome.reason}")
    print(f"{id}: {outcome.verdict}\n{outcome.reason}")
    stem = re.sub(r"[^\w.-]", "-", id)
    plot = rate_plot(msgspec.convert(outcome.evidence, RateEvidence, strict=False), id)
    files: dict[Path, str | bytes] = {out / f"{stem}.csv": _table(outcome.evidence)}
    files |= {out / f"{stem}.{kind}": draw(plot, kind) for kind in ("png", "pdf")}
    write_all(files)
    print("Saved", ", ".join(map(str, files)))
    return 0


def _only_rate(selectors: list[str]) -> "Entry":
    from lemmalab.running.selection import select

    rates = [entry for entry in select(selectors).entries if entry.check.method.kind == "rate"]
    if len(rates) != 1:
        some = ", ".join(entry.check.id for entry in rates[:12]) + ", ..." * (len(rates) > 12)
        problem = f"names {len(rates)} rates; choose one of {some}" if rates else "names no rate"
        raise ValueError(f"{' '.join(selectors)} {problem}")
    return rates[0]


def _in_regime(entry: "Entry", sizes: list[str], assignments: list[str]) -> "Entry":
    """Return the rate with the user's grid and settings, refusing them if they make no sense."""
    rate: Any = entry.check.method
    defaults = rate.settings(entry.check)
    parameters = inspect.signature(entry.check.function).parameters
    overrides = {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        if not equals or name not in defaults:
            known = ", ".join(defaults) or "none"
            raise ValueError(f"--set {assignment}: use NAME=VALUE; the settings are: {known}")
        # A default such as `noise=1` does not rule out 0.5; only the annotation `int` does.
        whole = parameters[name].annotation in (int, "int")
        overrides[name] = _like(defaults[name], text, f"--set {name}", whole=whole)
    # A grid of whole numbers is one of sizes; any other may hold fractions.
    whole = all(isinstance(size, int) for size in rate.grid)
    words = " ".join(sizes).replace(",", " ").split()
    grid = [_like(1 if whole else 1.0, word, "--grid", whole=whole) for word in words]
    changes = {"grid": tuple(grid) if sizes else rate.grid, "overrides": overrides}
    address = replace(entry.address, changes=changes)
    return replace(entry, check=address.resolve(), address=address)


def _like(default: Any, text: str, option: str, *, whole: bool) -> Any:
    """Read `text` as a value of the same kind as `default`."""
    if isinstance(default, str):
        return text
    is_number = type(default) in (int, float)
    with suppress(ValueError, SyntaxError, TypeError):
        value = ast.literal_eval(text.capitalize() if isinstance(default, bool) else text)
        if not is_number:
            if default is None or type(value) is type(default):
                return value
        elif type(value) in (int, float) and abs(value) < 1e300:
            if value == int(value):
                return type(default)(value)
            if not whole:
                return value
    wanted = f"a {'whole ' * whole}number" if is_number else f"one like {default!r}"
    raise ValueError(f"{option} takes {wanted}, got {text!r}")


def _table(evidence: dict[str, Any]) -> str:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(["size", "regressor", "mean", "mean_low", "mean_high", "repetitions"])
    columns = (evidence[name] for name in ("grid", "regressor", "means", "mean_intervals"))
    for size, regressor, mean, ends in zip(*columns, strict=True):
        table.writerow([size, regressor, mean, *ends, evidence["repetitions"]])
    return text.getvalue()
