"""Takes a check from its declaration to its outcome, whoever computes the tasks.

Each kind of check has a `plan`, which yields batches of tasks and then returns the outcome, and a
`work`, which computes one task. A task's random numbers depend only on the seed, the check's id and
the task's position. So pytest, local workers and a cluster all give the same numbers.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from lemmalab.declaring.bounds import Expression, Key, replacing
from lemmalab.declaring.budgets import Context, Task
from lemmalab.declaring.claims import Check, Outcome, Plan, Skipped
from lemmalab.declaring.failures import explain, shortened
from lemmalab.declaring.plain import plain

_FIGURES = Task(point=-1)
_POINTS = 400
"""The most points that an outcome keeps for one bound."""


class _Ended(Outcome):
    """Stands in for the result of a task that ended its check."""


def _ended(check: Check, error: BaseException) -> _Ended:
    if isinstance(error, Skipped):
        return _Ended("skipped", shortened(str(error)))
    return _Ended("error", explain(error, *check.location))


class Done(NamedTuple):
    """A task's result, and the points at which it evaluated bounds."""

    result: Any
    bounds: Mapping[Key, list[dict[str, float]]]


def _replaced(check: Check, context: Context) -> dict[Key, Expression]:
    return {} if check.options.role == "control" else dict(context.replaced)


def work(check: Check, context: Context, task: Task) -> Done:
    """Compute one task. What the check's own code raises becomes part of the result."""
    with replacing(_replaced(check, context)) as usage:
        try:
            if task == _FIGURES and check.options.figures:
                figures = check.options.figures(context.stream(check.id, "figures"))
                return Done([figure.as_json() for figure in figures], {})
            return Done(check.method.work(check, context, task), usage.points)
        except (Exception, SystemExit) as error:
            return Done(_ended(check, error), usage.points)


def plan(check: Check, context: Context) -> Plan:
    """Yield the check's tasks batch by batch, and return its outcome with evidence fit for JSON."""
    if check.options.costly and context.profile == "quick":
        return Outcome("skipped", "Too costly for the quick profile; run the standard one.")
    steps = _plan_with_figures(check, context)
    points: dict[str, list[dict[str, float]]] = {}
    results: Any = None
    outcome: Outcome | None = None
    while outcome is None:
        with replacing(_replaced(check, context)) as usage:
            try:
                tasks = steps.send(results)
            except StopIteration as stop:
                outcome, tasks = stop.value, []
            except Exception as error:
                outcome, tasks = _ended(check, error), []
        done: list[Done] = (yield tasks) if tasks else []
        for key, more in (
            pair for used in [usage.points, *(d.bounds for d in done)] for pair in used.items()
        ):
            points.setdefault("#".join(key), []).extend(more)
        results = [each.result for each in done]
        outcome = outcome or next((each for each in results if isinstance(each, _Ended)), None)
    sample = {key: each[:: len(each) // _POINTS + 1] for key, each in points.items()}
    return Outcome(**vars(outcome) | {"evidence": plain(outcome.evidence), "bounds": plain(sample)})


def _plan_with_figures(check: Check, context: Context) -> Plan:
    outcome = yield from check.method.plan(check, context)
    if check.options.figures is None or not outcome.evidence:
        return outcome
    [figures] = yield [_FIGURES]
    figures = outcome.evidence.get("figures", []) + figures
    return replace(outcome, evidence=outcome.evidence | {"figures": figures})


def run(
    check: Check,
    *,
    seed: int = 0,
    profile: str = "standard",
    data_dir: Path | None = None,
    drop_preconditions: bool = False,
    proofs: bool = True,
) -> Outcome:
    """Run one check in this process, with the numbers that `lemmalab verify` gives."""
    context = Context(seed, profile, data_dir, drop_preconditions, proofs)
    steps = plan(check, context)
    try:
        tasks = next(steps)
        while True:
            tasks = steps.send([work(check, context, task) for task in tasks])
    except StopIteration as stop:
        return stop.value
