"""A check's evidence in words: what was tried, how hard, and what came out."""

import math
import re
from collections.abc import Iterator
from typing import Any

from lemmalab.evidence.measures import (
    BigOEvidence,
    ExpectationEvidence,
    ExperimentEvidence,
    Instance,
    ProbabilityEvidence,
    RateEvidence,
    SearchEvidence,
)
from lemmalab.evidence.records import Results
from lemmalab.reporting.numbers import count, interval, number, slope
from lemmalab.reporting.rates import claimed, measured
from lemmalab.reporting.reading import Check

Facts = Iterator[tuple[str, str]]
EVERY_DIGIT = 17


def facts(check: Check) -> list[tuple[str, str]]:
    """Pairs of a heading and plain text. A heading in lower case continues the one before."""
    found: list[tuple[str, str]] = []
    if proof := check.proof:
        heading = "Proof" if proof.complete else "Partial proof"
        rest = "" if proof.complete else " The rest of the domain was only searched."
        found.append((heading, f"{proof.method}, for {proof.scope.removeprefix('for ')}.{rest}"))
    match evidence := check.measured:
        case SearchEvidence():
            found += _search(check, evidence)
        case RateEvidence():
            found += _rate(evidence)
        case ProbabilityEvidence():
            found += _probability(evidence)
        case ExpectationEvidence():
            found += _expectation(check, evidence)
        case BigOEvidence():
            found += _big_o(check, evidence)
        case ExperimentEvidence():
            found += _experiment(evidence)
    if evidence and evidence.preconditions:
        needs = evidence.preconditions.items()
        found.append(("Preconditions", "; ".join(f"{name}: {need}" for name, need in needs)))
    return found


def unproved(check: Check) -> str:
    """Why a check that holds has no proof. This is for its author, and nothing to a reader."""
    searched = check.measured if isinstance(check.measured, SearchEvidence) else None
    return (searched and check.verdict == "holds" and searched.unproved) or ""


def gist(check: Check) -> str:
    """The few numbers that fit on the check's own line."""
    if proof := check.proof:
        return f"proved {'only ' * (not proof.complete)}for {proof.scope.removeprefix('for ')}"
    match evidence := check.measured:
        case RateEvidence():
            warned = ", with a warning" * bool(evidence.warning)
            return f"slope {slope(evidence.slope)}, claimed {claimed(evidence)}{warned}"
        case SearchEvidence(counterexample=Instance(exact=exact)):
            return "exact counterexample" if exact else "counterexample"
        case SearchEvidence(worst_ratio=float(ratio)) if check.kind == "inequality":
            return f"{count(evidence.instances, 'instance')}, ratio up to {number(ratio)}"
        case SearchEvidence():
            return count(evidence.instances, "instance")
        case ProbabilityEvidence(estimate=float(estimate)):
            return f"probability about {number(estimate)}, claimed ≤ {number(evidence.at_most)}"
        case ProbabilityEvidence(trials=int(trials)) if trials:
            return f"failed in {evidence.failures:,} of {count(trials, 'trial')}"
        case ProbabilityEvidence():
            return f"probability {_exact(evidence)}, claimed ≤ {number(evidence.at_most)}"
        case ExpectationEvidence():
            tight = ", tight" * evidence.tight
            return f"{number(evidence.lhs)} against {number(evidence.rhs)}{tight}"
        case BigOEvidence():
            return {"refuted": "diverges", "doubted": "grows as far as it was followed"}.get(
                check.verdict, f"C ≥ {number(evidence.constant)}"
            )
        case ExperimentEvidence():
            return count(evidence.repetitions, "repetition")
    return ""


def headline(finding: Check) -> str:
    """The finding in a sentence: its author's, or else the run's."""
    return finding.summary or f"{finding.opening} {finding.reason}"


def saying(check: Check, found: Instance) -> str:
    """What a relation says at its counterexample. The paper may print the larger side first."""
    left, right = _apart(found)
    if left == right and found.exact_sides:  # they may differ beyond a float's digits
        left, right = map(_value, found.exact_sides)
    return f"{left} {'=' if check.kind == 'identity' else '<' if left == right else '≤'} {right}"


def counterexample(check: Check) -> Instance | None:
    return check.measured.counterexample if isinstance(check.measured, SearchEvidence) else None


def run_facts(results: Results) -> Facts:
    """The seed, the versions and the time taken."""
    yield "Seed", str(results.seed)
    yield "Profile", results.profile
    for name, value in results.environment.items():
        if isinstance(value, dict):
            value = ", ".join(f"{package} {version}" for package, version in value.items())
        yield name.capitalize(), number(value) if isinstance(value, float) else str(value)


def _search(check: Check, evidence: SearchEvidence) -> Facts:
    simplest, worst = evidence.counterexample, evidence.worst
    both = simplest and worst and worst.inputs != simplest.inputs and not check.control
    if simplest:
        how = "confirmed in exact arithmetic" if simplest.exact else "in floating point"
        yield "Simplest counterexample" if both else "Counterexample", f"{_sides(simplest)}, {how}"
        yield from _instance(simplest, EVERY_DIGIT)
    if simplest and check.control:  # that it could fail is all that it is for
        return
    if worst and (both or not simplest):
        yield "Worst counterexample" if both else "Closest call", _sides(worst, 16 if both else 6)
        yield from _instance(worst)
    relation = "=" if check.kind == "identity" else "≤"
    tried = f"left side {relation} right side, on {count(evidence.instances, 'instance')}"
    tried += ", enumerated" * evidence.exhaustive
    if evidence.nontrivial is not None and (trivial := evidence.instances - evidence.nontrivial):
        tried += f"; {trivial:,} of them could not have failed"
    yield "Tried", tried
    margin, ratio = evidence.worst_margin, evidence.worst_ratio
    if margin is not None and check.kind == "identity":
        yield "Agreement", f"the sides differ by up to {number(abs(margin))}"
    elif margin is not None:
        excused = ", within rounding or solver error" * (margin < 0 and check.verdict != "refuted")
        reach = "" if ratio is None else f"largest ratio {number(ratio, 4)}; "
        yield "Tightness", f"{reach}smallest margin {number(margin)}{excused}"


def _sides(instance: Instance, most_digits: int = 16) -> str:
    return "left side {}, right side {}".format(*_apart(instance, most_digits))


def _apart(instance: Instance, most_digits: int = 16) -> tuple[str, str]:
    """Short fractions as they are, and otherwise enough digits to tell the sides apart."""
    left, right = instance.lhs, instance.rhs
    exact = instance.exact_sides
    if exact and all(re.fullmatch(r"-?\d{1,12}(/\d{1,12})?", side) for side in exact):
        return exact[0], exact[1]
    digits = next((d for d in range(4, most_digits + 1) if _value(left, d) != _value(right, d)), 4)
    return _value(left, digits), _value(right, digits)


def _instance(instance: Instance, digits: int = 4) -> Facts:
    if instance.inputs:
        yield "at", assignments(instance.inputs, digits)
    if instance.details:
        yield "with", assignments(instance.details)


def _rate(rate: RateEvidence) -> Facts:
    if math.isfinite(rate.slope):
        yield "Slope", f"{measured(rate)}, of {rate.quantity} against {rate.against} in logarithms"
    band = f", give or take {number(rate.tolerance)}" if rate.tolerance else ""
    yield "Claimed", claimed(rate) + band
    for each in rate.widened or ():
        sizes = f"{rate.over} = {interval(each.sizes)}"
        yield "Further on", f"slope {slope(each.slope)} ({interval(each.interval)}) for {sizes}"
    if rate.warning:
        yield "Warning", rate.warning
    sampled = rate.repetitions > 1
    effort = f"{rate.repetitions:,} replicates each" if sampled else "computed without sampling"
    yield "Tried", f"{rate.over} = {', '.join(map(_value, rate.grid))}; {effort}"
    if given := {name: value for name, value in rate.settings.items() if value is not None}:
        yield "Settings", assignments(given)


def _probability(evidence: ProbabilityEvidence) -> Facts:
    if evidence.estimate is not None and evidence.interval:
        yield "Tried", f"{evidence.method}, with {count(evidence.trials or 0, 'call')}"
        yield "Probability", f"{number(evidence.estimate)} (interval {interval(evidence.interval)})"
    elif evidence.trials and evidence.interval:
        yield "Tried", f"{count(evidence.trials, 'trial')}; {evidence.failures:,} failed"
        yield "Probability", f"{interval(evidence.interval)}, by exact binomial bounds"
    else:
        yield "Probability", f"{_exact(evidence)}, computed without sampling"
    yield "Claimed", f"at most {number(evidence.at_most)}"
    yield from _tightness(evidence)


def _exact(evidence: ProbabilityEvidence) -> str:
    """The text serves where a float would underflow."""
    return _value(evidence.exact or evidence.exact_text or evidence.exact, 3)


def _tightness(evidence: ProbabilityEvidence | ExpectationEvidence) -> Facts:
    if evidence.tight:
        within = f", to within {number(evidence.resolution)}" if evidence.resolution else ""
        yield "Tightness", f"the bound is attained{within}"


def _expectation(check: Check, evidence: ExpectationEvidence) -> Facts:
    left = f"{'probability' if evidence.event else 'left mean'} {number(evidence.lhs, 4)}"
    sides = f"{left}, right side {number(evidence.rhs, 4)}"
    heading = "Counterexample" if check.verdict == "refuted" else "Closest call"
    yield heading, f"{sides}; their difference is {interval(evidence.interval)}"
    if evidence.worst:
        yield "at", assignments(evidence.worst)
    yield from _tightness(evidence)
    yield "Tried", f"{count(evidence.points, 'point')}; {count(evidence.draws, 'fresh draw')} there"


def _big_o(check: Check, evidence: BigOEvidence) -> Facts:
    if check.verdict in ("refuted", "doubted") and evidence.path:
        yield "The ratio grows", evidence.growth or "along a path"
        for heading, point in (("from", evidence.path[0]), ("to", evidence.path[-1])):
            yield heading, f"{number(point.ratio)} at {assignments(point.inputs)}"
    else:
        needed = f"{number(evidence.constant)} (interval {interval(evidence.interval)})"
        yield "Constant needed", needed
        yield "at", assignments(evidence.worst)
    if evidence.widen:
        yield "Ranges to widen", ", ".join(evidence.widen)
    yield "Tried", count(evidence.points, "point")


def _experiment(evidence: ExperimentEvidence) -> Facts:
    yield "Tried", count(evidence.repetitions, "repetition")
    for each in evidence.differences:
        heading = "Must be positive" if each.decides else "Also measured"
        yield heading, f"{each.name}: {number(each.mean)} (interval {interval(each.interval)})"


def assignments(values: dict[str, Any], digits: int = 4) -> str:
    return "; ".join(f"{name} = {_value(value, digits)}" for name, value in values.items())


def _value(value: Any, digits: int = 4) -> str:
    """Any JSON value, rounded and cut short; results.json has it in full."""
    longest = 2000 if digits == EVERY_DIGIT else 160
    if isinstance(value, list):
        text = f"[{', '.join(_value(entry, digits) for entry in value[: longest // 3])}]"
    elif isinstance(value, dict):
        text = f"{{{assignments(value, digits)}}}"
    elif value is None or isinstance(value, bool):
        text = str(value)
    elif digits == EVERY_DIGIT and not isinstance(value, str):
        text = str(value).removesuffix(".0")
    else:
        text = number(value, digits, separator="")
    return text if len(text) <= longest else text[: longest - 1] + "…"
