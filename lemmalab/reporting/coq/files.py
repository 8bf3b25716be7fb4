"""One self-contained file for each proof and each exact counterexample of a run."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Literal, NamedTuple

from lemmalab.evidence.records import CheckRecord, Results
from lemmalab.kernel import certificates
from lemmalab.kernel.statement import parse
from lemmalab.reporting.coq import counterexamples, matrices, scalar_steps, theorems, typed
from lemmalab.reporting.coq.statement import Theorem, read_nodes
from lemmalab.reporting.coq.syntax import Unexportable, preamble, remark

OPENING = "(* Written by lemmalab export."
STEPS_ONLY = "only its scalar steps"
_TRACED = "that this is the statement which the check's code or LaTeX makes"
_FAULTS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class _Damaged(Exception):
    """Our own checker refuses what is stored."""


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except _FAULTS as error:
        raise _Damaged(error) from error


class Export(NamedTuple):
    """source: the file's text, or nothing. words: what it covers, or why there is none."""

    check: str
    kind: Literal["proof", "counterexample"]
    name: str
    source: str
    words: str
    is_damaged: bool = False


class Content(NamedTuple):
    """covers: for the terminal. checked, unchecked: what Coq does and does not confirm."""

    body: str
    covers: str
    checked: str
    unchecked: Sequence[str]
    lemmas: str = ""


def exports(results: Results) -> Iterator[Export]:
    taken: set[str] = set()
    for check in (check for claim in results.claims for check in claim.checks):
        found = getattr(check.measured, "counterexample", None)
        is_refuted = check.verdict == "refuted" and check.role != "control"
        if not check.proof and not (is_refuted and getattr(found, "exact", None)):
            continue
        kind: Literal["proof", "counterexample"] = "proof" if check.proof else "counterexample"
        name = _module(check.id, taken)
        try:
            content = _proof(check) if check.proof else _counterexample(found.refutes)  # type: ignore[union-attr]
        except Unexportable as error:
            yield Export(check.id, kind, name, "", str(error))
        except RecursionError:
            yield Export(check.id, kind, name, "", "its formulas are nested too deeply")
        except _Damaged as error:
            yield Export(check.id, kind, name, "", f"its record is damaged: {error}", True)
        except _FAULTS as error:  # one proof that cannot be followed must not cost the others
            yield Export(check.id, kind, name, "", f"it could not be followed ({error!r})")
        else:
            yield Export(check.id, kind, name, _source(check.id, content), content.covers)


def _module(id: str, taken: set[str]) -> str:
    """Coq needs an identifier, and some file systems ignore case."""
    stem = "_".join(re.findall("[A-Za-z0-9]+", id))[:100]
    name = stem = stem if stem[:1].isalpha() and "_" in stem else f"check_{stem}"
    while name.lower() in taken:
        name = f"{stem}_{len(taken)}_{len(name)}"
    taken.add(name.lower())
    return f"{name}.v"


def _source(id: str, content: Content) -> str:
    paragraphs = [
        f"Check: {id}",
        f"Coq checks {content.checked}.",
        f"Coq does not check {'; nor '.join(content.unchecked)}.",
        "In Coq, division, roots and logarithms have a value everywhere. So the conditions under "
        "which a conclusion is defined are among the things proved.",
    ]
    indented = {"width": 96, "initial_indent": "   ", "subsequent_indent": "   "}
    header = "\n\n".join(textwrap.fill(remark(each), **indented) for each in paragraphs)  # type: ignore[arg-type]
    definitions, lemmas = preamble(content.lemmas + content.body)
    lemmas += f"{content.lemmas.strip()}\n\n" * bool(content.lemmas.strip())
    tools = f"(* Lemmas. To read what is proved, skip to the first Theorem. *)\n\n{lemmas}"
    return f"{OPENING}\n\n{header} *)\n\n{definitions}{tools * bool(lemmas)}{content.body}"


def _setting(fixed: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in fixed.items())


def _proof(check: CheckRecord) -> Content:
    certificate = check.proof.certificate  # type: ignore[union-attr]
    with _reading():
        proof = certificates.accepted(certificate, check.id, check.kind)
    sheet, parts, obstacles = typed.Sheet(), list[str](), dict[str, None]()
    cases, unchecked = certificate["cases"], [_TRACED]
    count = sum(len(case["proofs"]) for case in cases)
    for case in cases:
        for branch, each in enumerate(case["proofs"], start=1):
            name = "statement" if count == 1 else f"case_{len(parts) + 1}"
            where = [_setting(case["fixed"]), f"branch {branch}" * (len(case["proofs"]) > 1)]
            label = ", ".join(filter(None, where))
            if each["checker"] == "typed":
                part, obstacle = _typed(sheet, name, each)
                obstacles.update({obstacle: None} if obstacle else {})
            else:
                part = theorems.proved(
                    name, parse(each["statement"]), each["checker"], each["steps"]
                )
            parts.append(f"(* For {remark(label)}. *)\n" * bool(label) + part)
    if certificate["gram"]:
        obstacles["an earlier release stored only the statement about its Gram matrix"] = None
    if count > 1:
        unchecked.append("that the cases and branches below are all that there are")
    covers = proof["scope"] + "; partial" * (not proof["complete"])
    checked = f"{'the theorem' if count == 1 else f'{count} theorems'} below, for {covers}"
    if obstacles:
        covers = f"{STEPS_ONLY}, since {'; '.join(obstacles)}"
        checked = "the scalar steps of the proof, with the facts that each uses as hypotheses"
        unchecked[:0] = [
            "those facts, which come from lemmalab's rules",
            f"that the steps give the statement, since {'; '.join(obstacles)}",
        ]
    lemmas = sheet.written(body := "\n".join(parts))
    lemmas = "\n".join([*matrices.cholesky_lemmas(lemmas + body), lemmas])
    return Content(body, covers, checked, unchecked, lemmas)


def _typed(sheet: typed.Sheet, name: str, proof: Mapping[str, Any]) -> tuple[str, str]:
    """Return the whole theorem, or else its scalar steps and what stood in the way."""
    try:
        return typed.theorem(sheet, name, proof), ""
    except Unexportable as error:
        obstacle = str(error)
    except (*_FAULTS, RecursionError) as error:
        obstacle = f"its rules could not be followed ({error!r})"
    if steps := scalar_steps.written(name, proof):
        return steps, obstacle
    raise Unexportable(obstacle)


def _counterexample(stored: Mapping[str, Any] | None) -> Content:
    if not stored:
        raise Unexportable("its statement was not stored; verify again, without --no-proofs")
    if "reason" in stored:
        raise Unexportable(stored["reason"])
    with _reading():
        values, setting = parse(stored["point"]), _setting(stored["fixed"])
        terms, theorem = read_nodes(values.nodes), Theorem.of(parse(stored["statement"]))
        if len(values.goals) != len(theorem.variables) or values.variables:
            raise ValueError("the point does not fit the statement")
    body = counterexamples.written(theorem, [terms[goal.left] for goal in values.goals])
    checked = "that the statement below is false" + f", where {setting}" * bool(setting)
    checked += ": at one point all is defined, the hypotheses hold and the conclusion fails"
    if not theorem.variables:
        unchecked = [_TRACED, "how lemmalab worked out the numbers in it"]
        return Content(body, "the negation of a comparison of numbers", checked, unchecked)
    if "typed" in stored:
        with suppress(Unexportable, RecursionError, *_FAULTS):  # the case at one size still stands
            whole = typed.refutation(sheet := typed.Sheet(), stored["typed"])
            checked = f"that the first statement below, for all sizes, is false; and {checked}"
            checked = checked.replace("the statement below", "the second")
            return Content(
                f"{whole}\n{body}", "the negation", checked, [_TRACED], sheet.written(whole)
            )
    return Content(body, "the negation" + f", where {setting}" * bool(setting), checked, [_TRACED])
