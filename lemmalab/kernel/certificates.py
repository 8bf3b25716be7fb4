"""Checks a stored proof as a whole: each statement in it, and what it claims to cover."""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

from lemmalab.kernel import algebra, boxes
from lemmalab.kernel.polynomials import require
from lemmalab.kernel.statement import parse
from lemmalab.kernel.typed import Checker
from lemmalab.kernel.typed.rules import KINDS
from lemmalab.statements import records
from lemmalab.statements.statement import Functions, Relation, Statement
from lemmalab.statements.terms import const

FORMAT = 1
CHECKERS = {"algebra": algebra.check, "intervals": boxes.check}
Json = Mapping[str, Any]


def seal(certificate: Json) -> str:
    """Return a checksum. It shows an edit, and is no signature: anyone can compute it."""
    content = {key: value for key, value in certificate.items() if key != "seal"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:32]


def accepted(certificate: Json, id: str, kind: str) -> dict[str, Any]:
    """Return the proof that a certificate gives of a check, or raise ValueError saying why not."""
    try:
        require(certificate["format"] == FORMAT, "its format is unknown")
        require(certificate["check"] == id, "it was made for another check")
        require(certificate["seal"] == seal(certificate), "it was changed after it was made")
        proofs = [proof for case in certificate["cases"] for proof in case["proofs"]]
        require(proofs, "it holds no statement")
        if is_typed(certificate):
            return _typed(certificate, proofs, kind)
        for proof in proofs:
            statement = parse(proof["statement"])
            require(statement.goals, "a statement has no goal")
            is_weaker = any(goal.op != "==" for goal in statement.goals if not _is_false(proof))
            require(kind == "inequality" or not is_weaker, "it proves no identity")
            require(statement.semidefinite or not certificate["gram"], "it has no Gram matrix")
            CHECKERS[proof["checker"]](statement, proof["steps"])
        return {
            "method": _method(certificate, proofs, kind),
            "scope": _scope(certificate),
            "complete": certificate["first_left_out"] is None,
            "certificate": certificate,
        }
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError) as error:
        raise ValueError(f"it is malformed ({type(error).__name__}: {error})") from error


def is_typed(certificate: Json) -> bool:
    return any(p["checker"] == "typed" for case in certificate["cases"] for p in case["proofs"])


def typed_statements(certificate: Json) -> list[Statement]:
    proofs = (each for case in certificate["cases"] for each in case["proofs"])
    return [records.parse(each["statement"]) for each in proofs if each["checker"] == "typed"]


def _typed(certificate: Json, proofs: Sequence[Json], kind: str) -> dict[str, Any]:
    """Each statement is a typed one, which covers all its sizes at once."""
    checker, statements = Checker(CHECKERS), typed_statements(certificate)
    for statement, proof in zip(statements, proofs, strict=True):
        is_absurd = statement.goal == Relation(const(1), "<=", const(0))
        is_equation = statement.goal.op == "==" or is_absurd
        require(kind == "inequality" or is_equation, "it proves no identity")
        checker.check(statement, proof["steps"])
    require(certificate["first_left_out"] is None, "a proof for every size leaves a case out")
    ideas = [idea for idea, rules in KINDS.items() if idea and checker.rules & rules.keys()]
    ideas = ["earlier results"] * bool(checker.rules & {"cite", "chain"}) + ideas
    last = _finishers([leaf.checker for leaf in checker.leaves] or ["algebra"], kind)
    fixed = [case["fixed"] for case in certificate["cases"]]
    scope = _generality(statements[0]) + ([_cases(fixed, True)] if fixed != [{}] else [])
    return {
        "method": " and ".join(filter(None, [", ".join(ideas), last])),
        "scope": ", ".join(scope) or "the whole domain",
        "complete": True,
        "certificate": certificate,
    }


def _generality(statement: Statement) -> list[str]:
    """Sizes that stay fixed are named, since "every dimension" alone would hide them."""
    ends = {each.name: getattr(each.domain, "high", None) for each in statement.variables}
    lows = {each.name: getattr(each.domain, "low", None) for each in statement.variables}
    sizes = [(v.name, axis, size) for v in statement.variables for axis, size in enumerate(v.shape)]
    said = []
    capped = {name for name, end in ends.items() if end and not end.free}
    if any(size.free and not size.free & capped for _, _, size in sizes):
        said = ["every dimension"]
        for name in sorted({name for _, _, size in sizes for name in size.free}):
            if (low := lows[name]) and low.op == "const" and low.value > 1:
                said.append(f"{name} >= {low.value}")
        for name, axis, size in (each for each in sizes if each[2].op == "const"):
            said.append(f"{name}.shape[{axis}]" if axis else f"len({name})")
            said[-1] += f" = {size.value}"
    has_functions = any(isinstance(each.domain, Functions) for each in statement.variables)
    return said + ["every function of the class"] * has_functions


def _is_false(proof: Json) -> bool:
    """A branch on which a lemma raises has the one goal 1 <= 0."""
    nodes, [(left, _, right), *more] = proof["statement"]["nodes"], proof["statement"]["goals"]
    return not more and (nodes[left], nodes[right]) == (["const", "1"], ["const", "0"])


def _method(certificate: Json, proofs: Sequence[Json], kind: str) -> str:
    last = _finishers([proof["checker"] for proof in proofs], kind)
    return "Gram matrix and " * (certificate["gram"] is True) + last


def _finishers(checkers: Sequence[str], kind: str) -> str:
    algebraic = "exact simplification" if kind == "identity" else "sums of squares"
    return " and ".join(sorted({algebraic if name == "algebra" else name for name in checkers}))


def _scope(certificate: Json) -> str:
    fixed = [case["fixed"] for case in certificate["cases"]]
    is_complete = certificate["first_left_out"] is None
    if fixed == [{}]:
        require(is_complete, "a proof without cases leaves one out")
        return "every dimension" if certificate["gram"] is True else "the whole domain"
    return "every dimension, " * (certificate["gram"] is True) + _cases(fixed, is_complete)


def _cases(fixed: Sequence[Json], is_complete: bool) -> str:
    rows = [", ".join(f"{name} = {value}" for name, value in each.items()) for each in fixed]
    require(len(set(rows)) == len(rows), "a case is repeated")
    values = {name: [*dict.fromkeys(each.get(name) for each in fixed)] for name in fixed[0]}
    is_grid = all(each.keys() == values.keys() for each in fixed)
    if is_grid and math.prod(map(len, values.values())) == len(fixed):
        return ", ".join(_values(name, each) for name, each in values.items())
    return f"all {len(rows)} cases of {', '.join(values)}" if is_complete else "; ".join(rows)


def _values(name: str, values: Sequence[Any]) -> str:
    if len(values) == 1:
        return f"{name} = {values[0]}"
    if type(values[0]) is int and values == [*range(values[0], values[0] + len(values))]:
        return f"{values[0]} <= " * (values[0] != 1) + f"{name} <= {values[-1]}"
    return f"{name} in {{{', '.join(map(str, values))}}}"
