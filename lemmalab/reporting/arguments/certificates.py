"""Tells a whole certificate, in as much detail as there is room for."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from lemmalab.kernel.statement import parse
from lemmalab.reporting.arguments import scalar, typed
from lemmalab.reporting.arguments.outline import Detail, listed, symbol

DETAILS = ((99, 60), (7, 30), (3, 30), (1, 30), (0, 8))
"""How deep the reasons go, and how many terms a formula may have, from the fullest."""

MAX_CASES, MAX_SENTENCE = 6, 2500
_LEAST = 50
"""The characters that a typed proof takes for each fact of its last step, at the least."""
_MEANS = {"algebra": ["the signs of sums of products"], "intervals": ["bounds on intervals"]}
_ABRIDGED = "The certificate has every step."


def argument(certificate: Any, room: int) -> str:
    """Return prose with $formulas$, of up to about `room` characters, or nothing if damaged."""
    try:
        known, cases = dict[int, Any](), certificate["cases"]
        proofs = [each for case in cases for each in case["proofs"]]
        least = _LEAST * sum(typed.size(each) for each in proofs if each["checker"] == "typed")
        for depth, width in DETAILS if least <= room else ():
            detail = Detail(depth, width)
            if text := _within(_cases(cases, detail, known), room):
                is_abridged = detail.omitted or r"\cdots" in text
                return f"{text} Details are omitted. {_ABRIDGED}" if is_abridged else text
        means = (e for p in proofs for e in _MEANS.get(p["checker"]) or typed.means(p))
        return (
            f"It is by {listed([*dict.fromkeys(means)])}, and too long for this page. {_ABRIDGED}"
        )
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        return ""


def _within(sentences: Iterator[str], room: int) -> str:
    """Join the sentences, or give up at the first for which there is no room."""
    kept: list[str] = []
    for sentence in sentences:
        if sentence and [sentence] != kept[-1:]:
            if (room := room - len(sentence)) < 0 or len(sentence) > MAX_SENTENCE:
                return ""
            kept.append(sentence)
    return " ".join(kept)


def _cases(cases: Sequence[Any], detail: Detail, known: dict[int, Any]) -> Iterator[str]:
    proofs = [(case, k, each) for case in cases for k, each in enumerate(case["proofs"], start=1)]
    for case, branch, proof in proofs[:MAX_CASES]:
        setting = [f"{name} = {value}" for name, value in case["fixed"].items()]
        setting = [f"`{re.sub('[`$]', '', ', '.join(setting))}`"] if setting else []
        if len(case["proofs"]) > 1:
            setting += [f"{'part' if proof['checker'] == 'typed' else 'branch'} {branch}"]
        if setting:
            yield f"Take {' and '.join(setting)}."
        if proof["checker"] == "typed":
            yield from typed.told(proof, detail, known)
        else:
            statement = parse(proof["statement"])
            names = [symbol(each.name) for each in statement.variables]
            yield from scalar.told(statement, proof["checker"], proof["steps"], names, detail)
    if len(proofs) > MAX_CASES:
        detail.omitted.add(True)
        yield f"There are {len(proofs) - MAX_CASES} more cases."
