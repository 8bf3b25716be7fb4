"""The cases into which a proof divides a lemma."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lemmalab import tracing
from lemmalab.declaring.claims import Check
from lemmalab.declaring.spaces.space import describe
from lemmalab.kernel.statement import Statement, reached

MAX_CASES = 100
Case = tuple[dict[str, Any], Sequence[Statement]]


def traced(check: Check, listed: Sequence[str]) -> Iterator[Case]:
    """Yield the cases that a certificate has to prove, in its order."""
    for case in tracing.cases(check, listed=listed):
        yield labels(case.fixed), case.statements


def labels(fixed: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _label(value) for name, value in fixed.items()}


def _label(value: Any) -> int | str:
    text = describe(value)
    return value if type(value) is int else type(value).__name__ if " at 0x" in text else text


def exponents(check: Check) -> list[str]:
    """Name the whole variables in exponents, if they have few enough values to take in turn."""
    spaces = check.domain.spaces
    if not any(space.name in ("integer", "log_integer") for space in spaces.values()):
        return []
    try:
        statements = next(tracing.cases(check)).statements
    except tracing.Untraceable:
        return []
    counts = {}
    for each in statements:
        for place in reached(each.nodes, [n.args[1] for n in each.nodes if n.op == "pow"]):
            if place < len(each.variables):
                name, low, high, is_whole = each.variables[place]
                if is_whole and name in spaces and low is not None and high is not None:
                    counts[name] = high - low + 1
    return list(counts) if math.prod(counts.values()) <= MAX_CASES else []
