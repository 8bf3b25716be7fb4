"""An author's random function, as a score of a vector of standard normals."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from lemmalab.declaring.arrays import Array
from lemmalab.sampling.meter import DRAWS_A_CALL, NUMBERS_A_CALL, numbers_drawn
from lemmalab.sampling.rare.margins import Scorer, has_margin
from lemmalab.sampling.rare.tapes import NoBatchAxis, Tape

MOST_NORMALS = 50_000
"""In one trial. A population of tapes must fit in memory."""

_PROBED = 13
_MOST_SWITCHES = 3

Score = Callable[[Array], Array]
"""One number for each row of normals: infinite where the event happens, and NaN if undefined."""


class Unreachable(Exception):
    """The draws cannot be steered. The message says why."""


class Trial:
    """`call(rng, size)` runs the function, and `read(returned, rows)` scores what it returns.

    dimension: how many normals a trial reads. is_closed: it has no other randomness.
    count: of the trials so far.
    """

    def __init__(
        self,
        call: Callable[[Any, int | None], Any],
        read: Callable[[Any, int], Any],
        takes_size: bool,
        rng: np.random.Generator,
    ) -> None:
        self.call, self.read, self.takes_size, self.rng = call, read, takes_size, rng
        self.tape = Tape(rng.integers(2**63))
        self.count, self._work, self.dimension, self.is_batched = 0, 0.0, 0, False
        self(np.zeros((1, 0)))
        if self.dimension > MOST_NORMALS:
            raise Unreachable(f"a draw takes more than {MOST_NORMALS:,} random numbers")
        known, drawn = self.dimension, numbers_drawn(self.tape)
        normals = rng.standard_normal((_PROBED, known))
        scores = self(normals[:3])
        self.is_closed = (known, drawn) == (self.dimension, numbers_drawn(self.tape))
        self.is_closed &= _agree(scores[:1], self(normals[:1]))
        if takes_size and self.is_closed:
            self.is_batched = True
            self.is_batched = _agree(scores, self(normals)[:3]) and self.is_batched

    @property
    def work(self) -> float:
        return self._work + self.tape.work / NUMBERS_A_CALL

    def __call__(self, normals: Array, read: Callable[[Any, int], Any] | None = None) -> Array:
        read, rows = read or self.read, len(normals)
        self.count += rows
        # Where another axis is as long as the batch, a row or two more tell them apart.
        for extra in range(3) if self.is_batched else ():
            padded = np.vstack([normals, *[normals[:1]] * extra]) if extra else normals
            self.tape.load(padded)
            try:
                scores = read(self.call(self.tape, len(padded)), len(padded))
            except NoBatchAxis:
                continue
            self._work += 5 + 4 * rows / DRAWS_A_CALL
            return np.broadcast_to(scores, len(padded))[:rows].astype(float)
        self.is_batched, scores = False, np.empty(rows)
        for index, row in enumerate(normals):
            self.tape.load(row)
            scores[index : index + 1] = read(
                self.call(self.tape, 1 if self.takes_size else None), 0
            )
            self.dimension = max(self.dimension, self.tape.used)
        self._work += 2 * rows
        return scores


def _agree(first: Array, second: Array) -> bool:
    return bool(
        np.allclose(
            first,
            second,
            1e-5,
            1e-5 * abs(first[np.isfinite(first)]).max(initial=0),
            equal_nan=True,
        )
    )


def event_trial(
    scorer: Scorer,
    call: Callable[[Callable[..., Any], Any, int | None], Any],
    takes_size: bool,
    rng: np.random.Generator,
) -> Trial:
    """`call(function, rng, size)` returns the event, by way of a version of the function."""

    def scored(rng: Any, size: int | None) -> Any:
        scorer.margins.clear()
        return call(scorer.hooked, rng, size)

    def read(event: Any, rows: int) -> Any:
        if has_margin(event):
            margin = event.margin
        else:  # the comparison that decided was probably the last
            margin = _nearness(scorer, scorer.margins[-1][0], rows) if scorer.margins else -np.inf
        if type(margin) is float or type(margin) is np.float64:
            return np.inf if event and margin == margin else min(margin, 0.0)
        return np.where(
            np.asarray(event, bool) & (margin == margin), np.inf, np.minimum(margin, 0.0)
        )

    return Trial(scored, read, takes_size, rng)


def _per_trial(margin: Any, rows: int) -> Array | None:
    """Arrange a comparison's margins with a row for each trial, if they differ between trials."""
    if not rows:
        return np.reshape(margin, (1, -1))
    shape = np.shape(margin)
    return np.moveaxis(margin, shape.index(rows), 0).reshape(rows, -1) if rows in shape else None


def _margins(scorer: Scorer, place: str, rows: int) -> Array:
    own = [margin for at, margin in scorer.margins if at == place]
    if not rows and all(isinstance(margin, float) for margin in own):
        return np.array([own])
    found = [_per_trial(margin, rows) for margin in own]
    return np.hstack([np.zeros((max(rows, 1), 0)), *(each for each in found if each is not None)])


def _nearness(scorer: Scorer, place: str, rows: int) -> Array:
    return -abs(_margins(scorer, place, rows)).min(axis=1, initial=np.inf)


def side_doors(trial: Trial, scorer: Scorer, bound: float) -> list[Score]:
    """Return other scores that end at the event, for the ways in that its own margin would miss.

    A rare branch, or one extreme draw, may lead there with no slope towards it.
    """
    switches = [_towards(trial, scorer, *each) for each in _switches(trial, scorer)]
    return switches[:_MOST_SWITCHES] + _extremes(trial, bound)


def _switches(trial: Trial, scorer: Scorer) -> list[tuple[str, float]]:
    """The random comparisons that came out the same way every time, and the sign of that way."""
    seen: dict[str, list[Array]] = {}

    def note(event: Any, rows: int) -> Any:
        for place in dict.fromkeys(place for place, _ in scorer.margins):
            seen.setdefault(place, []).append(_margins(scorer, place, rows))
        return trial.read(event, rows)

    own, found = trial(trial.rng.standard_normal((199, trial.dimension)), note), []
    for place, parts in seen.items():
        nearest = np.concatenate([abs(each).min(axis=1, initial=np.inf) for each in parts])
        signs = np.unique(np.sign(np.concatenate([each.ravel() for each in parts])))
        is_new = len(np.unique(nearest)) > 1 and not np.array_equal(-nearest, own)
        if is_new and len(signs) == 1 and abs(signs[0]) == 1:
            found.append((place, float(signs[0])))
    return found


def _towards(trial: Trial, scorer: Scorer, place: str, usual: float) -> Score:
    """First turn that comparison round, and then go by the event's own margin."""

    def read(event: Any, rows: int) -> Any:
        main = np.asarray(trial.read(event, rows), float)
        turned = (-usual * _margins(scorer, place, rows)).max(axis=1, initial=-np.inf)
        return np.where(
            main == np.inf, np.inf, np.where(turned < 0, turned, 1 / abs(main - 1e-300))
        )

    return lambda normals: trial(normals, read)


def _extremes(trial: Trial, bound: float) -> list[Score]:
    """Find the single normals which bring the event about when they are as rare as the bound."""
    far, count = 0.3 - float(scipy.special.ndtri(max(bound, 1e-20))), trial.dimension
    tried = [(k, sign) for k in range(count) if not 32 <= k < count - 32 for sign in (1, -1)]
    normals = trial.rng.standard_normal((len(tried), 2, count))
    for row, (k, sign) in enumerate(tried):
        normals[row, :, k] = sign * far
    if count < 2:
        return []
    hits = (trial(normals.reshape(-1, count)) == np.inf).reshape(-1, 2).any(axis=1)

    def along(k: int, sign: int) -> Score:
        return lambda z: np.where(trial(z) == np.inf, np.inf, sign * z[:, k])

    found = [each for each, hit in zip(tried, hits, strict=True) if hit]
    return [along(*each) for each in dict.fromkeys(found[:1] + found[-1:])]
