"""Takes a check from its declaration to its outcome, whoever computes the tasks."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from theory.checking.budgets import Context, Task
from theory.checking.claims import Check, Outcome, Plan, Skipped
from theory.checking.failures import explain
from theory.checking.plain import plain

_FIGURES = Task(point=-1)


class _Ended(Outcome):
    """Stands in for the result of a task that ended its check."""


def _ended(check: Check, error: BaseException) -> _Ended:
    if isinstance(error, Skipped):
        return _Ended("skipped", str(error))
    return _Ended("error", explain(error, *check.location))


def work(check: Check, context: Context, task: Task) -> Any:
    """Compute one task. What the check's own code raises becomes part of the result."""
    try:
        if task == _FIGURES and check.options.figures:
            figures = check.options.figures(context.stream(check.id, "figures"))
            return [figure.as_json() for figure in figures]
        return check.method.work(check, context, task)
    except (Exception, SystemExit) as error:
        return _ended(check, error)


def plan(check: Check, context: Context) -> Plan:
    """Yield the check's tasks batch by batch, and return its outcome with evidence fit for JSON."""
    if check.options.costly and context.profile == "quick":
        return Outcome("skipped", "Too costly for the quick profile; run the standard one.")
    steps = _plan_with_figures(check, context)
    try:
        results = yield next(steps)
        while not (ended := [result for result in results if isinstance(result, _Ended)]):
            results = yield steps.send(results)
        outcome = ended[0]
    except StopIteration as stop:
        outcome = stop.value
    except Exception as error:
        outcome = _ended(check, error)
    return Outcome(outcome.verdict, outcome.reason, plain(outcome.evidence))


def _plan_with_figures(check: Check, context: Context) -> Plan:
    outcome = yield from check.method.plan(check, context)
    if check.options.figures is None or outcome.verdict == "error":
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
) -> Outcome:
    """Run one check in this process, with the numbers that `lemmalab verify` gives."""
    context = Context(seed, profile, data_dir, drop_preconditions)
    steps = plan(check, context)
    try:
        tasks = next(steps)
        while True:
            tasks = steps.send([work(check, context, task) for task in tasks])
    except StopIteration as stop:
        return stop.value
