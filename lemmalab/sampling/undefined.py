"""Notices a NaN that a comparison would swallow: `nan > 2` is False, so its event never happens."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from lemmalab.declaring.claims import Check

INSPECTED = 24
"""The first so many calls, or sites, get the slow watch for NaN in variables."""

_HANDLING = {"where", "select", "nan_to_num", "isnan", "isfinite", "nansum", "nanmean", "nanmax"}
"""Code that uses one of these names is taken to deal with its own NaN."""


class Watch:
    """`place` is the author's line at which a NaN first arose, or None."""

    def __init__(self, check: Check) -> None:
        self.path, self.line = check.location
        self.place: str | None = None

    @property
    def complaint(self) -> str:
        return (
            f"{self.place}: NaN arose, and every comparison with NaN is false, so the event cannot "
            "be counted; treat that case with np.isnan or np.where"
        )

    @contextmanager
    def operations(self) -> Iterator[None]:
        """Watch NumPy's arithmetic, which costs nothing."""

        def invalid(kind: str, flag: int) -> None:
            self._note(sys._getframe(1))

        with np.errstate(all="ignore", invalid="call", call=invalid):
            yield

    @contextmanager
    def values(self) -> Iterator[None]:
        """Watch the author's variables, and what libraries return to the author. This is slow.

        It sees the NaN that no arithmetic flags, such as SciPy's for a constant sample.
        """

        def returning(frame: FrameType, event: str, value: Any) -> None:
            if event != "return":
                return
            if self._is_own(frame) and any(map(_has_nan, frame.f_locals.values())):
                self._note(frame)
            elif frame.f_back and self._is_own(frame.f_back) and _has_nan(value):
                self._note(frame.f_back)

        earlier = sys.getprofile()
        if earlier is None:  # a profiler that is running could not be put back
            sys.setprofile(returning)
        try:
            yield
        finally:
            if earlier is None:
                sys.setprofile(None)

    def _is_own(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename == str(self.path)

    def _note(self, origin: FrameType) -> None:
        own, frame = [], origin
        while frame.f_back:
            own += [frame] * self._is_own(frame)
            frame = frame.f_back
        if not any(_HANDLING.intersection(each.f_code.co_names) for each in [origin, *own[:2]]):
            line = own[0].f_lineno if own else self.line
            self.place = self.place or f"{Path(self.path).name}:{line}"


def _has_nan(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_has_nan, value))
    is_float = isinstance(value, float | np.floating) or (
        isinstance(value, np.ndarray) and value.dtype.kind == "f"
    )
    return is_float and bool(np.isnan(value).any())
