"""The verdict on one relation of a paper, from those on each way to read it."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from lemmalab.declaring.budgets import Context, Task
from lemmalab.declaring.claims import Check, Claim, Options, Outcome, Plan
from lemmalab.declaring.failures import shortened
from lemmalab.evaluating.typeset import latex
from lemmalab.judging.stated import stated
from lemmalab.reading.outline import Link

EFFORT = {"printed": 0.5, "step": 0.25}
"""A paper has hundreds of small steps."""

EITHER = r" \qquad \text{or} \qquad "
_AGAINST = ("refuted", "doubted")
_LONGEST = 2000
"""Characters of LaTeX. Nobody could compare a longer reading with the paper and its premises."""


class _OfReading(NamedTuple):
    reading: int
    task: Task


class _Broken(NamedTuple):
    reason: str


@dataclass(frozen=True)
class Readings:
    """The method of a link. `checks` are those of its `statements`."""

    link: Link
    checks: tuple[Check, ...]

    @property
    def kind(self) -> str:
        return self.checks[0].method.kind if self.checks else "inequality"

    @property
    def printed(self) -> tuple[Check, ...]:
        """Without the mended one, which the paper does not state."""
        return self.checks[: len(self.link.readings) + len(self.link.supported)]

    def work(self, check: Check, context: Context, task: Any) -> Any:
        own = self.checks[task.reading]
        try:
            with np.errstate(all="ignore"):  # the outcome says where a side is undefined
                return own.method.work(own, context, task.task)
        except Exception as error:
            return _Broken(shortened(str(error)))

    def plan(self, check: Check, context: Context) -> Plan:
        link = self.link
        suspicion = f" It may be misprinted, since {link.suspicion}." * bool(link.suspicion)
        if not self.checks:
            return Outcome("unread", (link.obstacle or "It was not understood.") + suspicion)
        outcome = yield from self._as_printed(context)
        if outcome.verdict == "holds":
            return outcome
        advice, is_unread = "", outcome.verdict == "unread"
        if link.mended and outcome.verdict in ("refuted", "unread"):
            mended = yield from self._of_readings(
                range(len(self.printed), len(self.checks)), context
            )
            advice = f" It would hold if {link.edit}." * (mended.verdict == "holds")
        if is_unread or (link.obstacle and not (advice and link.is_slip)):
            reason = outcome.reason if is_unread else link.obstacle
            return Outcome("unread", reason + (advice or suspicion), reading=outcome.reading)
        return replace(outcome, reason=outcome.reason + advice)

    def _as_printed(self, context: Context) -> Plan:
        """Its outcome with no regard to its obstacle."""
        link, count = self.link, len(self.link.readings)
        end = count + len(link.supported)
        stages = [range(count), range(count, end)][: 1 + bool(link.supported)]
        # What plainly fails is searched only if a counterexample would be reported.
        outcome = Outcome("refuted", "", reading=self._shown(stages[-1]))
        for stage in stages[link.fails :] or stages[-1:] * link.is_open:
            if stage.start and any(len(latex(each)) > _LONGEST for each in link.supported):
                reason = "With its premises, it is too long to compare with the paper."
                return Outcome("unread", reason, reading=self._shown(stages[0]))
            outcome = yield from self._of_readings(stage, context)
            outcome = replace(outcome, assumed=list(link.premises if stage.start else link.granted))
            if outcome.verdict == "holds" and stage.start and link.perhaps:
                reason = f"It would hold given {link.perhaps}, which the paper may not grant here."
                return Outcome("unread", reason, reading=outcome.reading)
            if outcome.verdict == "holds":
                return outcome
        if link.supported and outcome.verdict == "inconclusive":
            reason = "Too few instances were found that meet the lines before it."
            return Outcome("unread", reason, reading=outcome.reading)
        return outcome

    def _shown(self, numbers: range) -> str:
        return EITHER.join(latex(self.link.statements[number]) for number in numbers)

    def _of_readings(self, numbers: range, context: Context) -> Plan:
        outcomes = []
        for number in numbers:
            outcomes.append((yield from self._of_reading(number, context)))
        return replace(_together(outcomes), reading=self._shown(numbers))

    def _of_reading(self, number: int, context: Context) -> Plan:
        own = self.checks[number]
        steps = own.method.plan(own, context)
        results: Any = None
        while True:
            try:
                tasks: Any = [_OfReading(number, task) for task in steps.send(results)]
            except StopIteration as stop:
                return stop.value
            except Exception as error:
                return Outcome("error", shortened(str(error)))
            results = yield tasks
            if broken := [each for each in results if isinstance(each, _Broken)]:
                return Outcome("error", broken[0].reason)


def _together(outcomes: list[Outcome]) -> Outcome:
    """A verdict must be that of every reading, and so must a proof."""
    for each in outcomes:
        if each.verdict == "error":  # the code is ours, so what fails is our reading
            return Outcome("unread", f"As it was read, it cannot be evaluated: {each.reason}")
    failing = [str(k) for k, each in enumerate(outcomes, 1) if each.verdict in _AGAINST]
    if 0 < len(failing) < len(outcomes):
        numbers = " and ".join(failing)
        return Outcome("unread", f"It has {len(outcomes)} readings, and only {numbers} would fail.")
    weakest = min(outcomes, key=_strength)
    said = f" Of its {len(outcomes)} readings, this has the least evidence."
    said = f" Each of its {len(outcomes)} readings fails." if failing else said
    return replace(weakest, reason=weakest.reason + said * (len(outcomes) > 1))


def _strength(outcome: Outcome) -> tuple[bool, bool]:
    is_proved = bool(outcome.proof and outcome.proof["complete"])
    return outcome.verdict in ("holds", "refuted"), is_proved


def checked(link: Link, claim: Claim, name: str) -> Check:
    options: dict[str, Any] = {"claim": claim, "name": name, "role": link.role}
    try:
        checks = tuple(
            stated(each, effort=EFFORT[link.role], **options) for each in link.statements
        )
        if len({each.method.kind for each in checks}) > 1:
            raise ValueError("its readings are statements of different kinds")
    except ValueError as error:
        checks, link = (), replace(link, obstacle=link.obstacle or f"It was read, but {error}.")
    return Check(_from_latex, Readings(link, checks), Options(**options))


def _from_latex() -> None:
    raise TypeError("a check that was read from LaTeX has no function of its own")
