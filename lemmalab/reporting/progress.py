"""What a run shows while it goes on: a live table on a terminal, and plain lines in a pipe."""

import os
import sys
import time
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar

from lemmalab.running.runner import Activity, Finished

PATIENCE = 5.0
"""Seconds before a running check is first named in a pipe, and before its pace is judged."""

SLOW = 120.0
"""A task that would take more seconds than this gets a warning."""


def while_reading() -> AbstractContextManager[object]:
    """A long paper takes some seconds before its first check starts."""
    return Console().status("Reading") if _is_live() else nullcontext()


def _is_live() -> bool:
    return sys.stdout.isatty() and os.environ.get("CI", "").lower() in ("", "0", "false")


class Display:
    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self.done = self.total = 0
        self._next_line: dict[str, float] = {}
        self._warned: set[str] = set()
        self._started = time.monotonic()
        self._live: Any = None
        if _is_live():
            self._live = Live(console=Console(markup=False, emoji=False), transient=True)

    def __enter__(self) -> Self:
        if self._live:
            self._live.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._live:
            self._live.stop()

    def finish(self, finished: Finished) -> None:
        self.done += 1
        if not self._live:
            note = " (control)" if finished.entry.check.options.role == "control" else ""
            verdict = finished.outcome.verdict
            print(f"[{self.done}/{self.total}] {finished.request}: {verdict}{note}", flush=True)

    def watch(self, activities: list[Activity]) -> None:
        for activity in activities:
            self._warn(activity)
            if not self._live and activity.elapsed >= self._next_line.get(activity.name, PATIENCE):
                self._next_line[activity.name] = activity.elapsed + min(activity.elapsed, 60)
                print(f"Running: {_line(activity)}", flush=True)
        if self._live:
            clock = _duration(time.monotonic() - self._started)
            lines = [f"Checked {self.done} of {self.total} in {clock}"]
            told = "\n  ".join(lines + [_line(each) for each in activities[:12]])
            self._live.update(Group(told, ProgressBar(self.total, self.done, width=40)))

    def _warn(self, activity: Activity) -> None:
        done, total = activity.progress
        if activity.name in self._warned or activity.task_elapsed < PATIENCE or not total:
            return
        pace = activity.task_elapsed / max(done, 1)
        if pace * total > min(SLOW, self.timeout):
            self._warned.add(activity.name)
            cost = f"about {pace:.2g} s a call" if done > 1 else f"over {pace:.0f} s for one call"
            print(
                f"Warning: {activity.name} is slow. It takes {cost}, so an estimate for its "
                f"{total:,} calls is {_duration(pace * total)}; --timeout stops it after "
                f"{_duration(self.timeout)}. Make it faster, or lower @check(effort=...).",
                flush=True,
            )


def _line(activity: Activity) -> str:
    done, total = activity.progress
    calls = f", call {done:,} of about {total:,}" if total else ""
    if calls and activity.elapsed > activity.task_elapsed + 1:
        calls += " in this part"
    return f"{activity.name} ({_duration(activity.elapsed)}{calls})"


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:.1f} hours"
