"""The values that an index takes in the sums around it."""

from dataclasses import dataclass
from functools import lru_cache

from lemmalab.reading.formulas.nodes import Unread
from lemmalab.reading.meaning.algebra import latex, linear, tidy
from lemmalab.statements.terms import Term, substitute

Span = tuple[Term, Term]
Open = tuple[tuple[Term, Term, Term], ...]
"""The index and the two ends of each sum that is open, the outermost first."""


@dataclass(frozen=True)
class Use:
    """A symbol, or an unknown term, with the least and greatest value of each index."""

    name: str
    spans: tuple[Span, ...] = ()
    runs: bool = False


@lru_cache(maxsize=5000)
def use_of(name: str, indices: tuple[Term, ...], ranges: Open) -> Use:
    runs = [any(each[0].value in index.free for each in ranges) for index in indices]
    spans = (span_of(i, ranges) if own else (i, i) for i, own in zip(indices, runs, strict=True))
    return Use(name, tuple(spans), any(runs))


@lru_cache(maxsize=2000)
def span_of(index: Term, ranges: Open) -> Span:
    ends = []
    for upward in (False, True):
        end = index
        for name, low, high in reversed(ranges):
            if name.value in end.free:
                if not (form := linear(end)):
                    raise Unread(f"the index ${latex(index)}$")
                rising = form[0].get(name.value, 0) > 0
                end = substitute(end, {name.value: high if rising == upward else low})
        ends.append(tidy(end))
    return ends[0], ends[1]
