"""The domain of each variable, from what the paper says of it and from its simple bounds."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from fractions import Fraction

from lemmalab.reading.facts import Condition
from lemmalab.reading.formulas.nodes import Node, Unread, indices
from lemmalab.reading.meaning import chances, ranks, symbols
from lemmalab.reading.meaning.algebra import ONE, ZERO, expanded, number
from lemmalab.reading.meaning.context import Context
from lemmalab.reading.meaning.hypotheses import Found
from lemmalab.statements.statement import (
    Constant,
    Domain,
    Functions,
    Hypothesis,
    Norms,
    Numbers,
    Relation,
    Symmetric,
    Variable,
)
from lemmalab.statements.terms import Term, apply, const, gradient, norm

_CONSTANTS = {"modulus": "*strongly", "smoothness": "*smooth", "lipschitz": "*lipschitz"}
_ANY_SIGN = set("xyzabuvw")
_COUNTS = set("nmkdNTKij")


@dataclass(frozen=True)
class End:
    value: Fraction
    is_open: bool = False


@dataclass(frozen=True)
class Interval:
    low: End | None = None
    high: End | None = None

    def within(self, other: "Interval") -> "Interval | None":
        """The common part, or None if there is none."""
        lows, highs = (
            [e for e in pair if e] for pair in ((self.low, other.low), (self.high, other.high))
        )
        low = max(lows, key=lambda end: (end.value, end.is_open), default=None)
        high = min(highs, key=lambda end: (end.value, not end.is_open), default=None)
        if low and high and (low.value, low.is_open or high.is_open) > (high.value, False):
            return None
        return Interval(low, high)


def bound(hypothesis: Hypothesis) -> tuple[str, bool, Interval] | None:
    """A variable that it bounds by a number, and whether through its eigenvalues."""
    if not isinstance(hypothesis, Relation) or hypothesis.op == "!=":
        return None
    left, right = hypothesis.terms
    for side, other, is_low in ((left, right, False), (right, left, True)):
        spectral = hypothesis.op == "<<" or side.op == ("eigmin" if is_low else "eigmax")
        if hypothesis.op == "<<":
            parts = expanded(other)
            if any([each.op for each in key] != ["identity"] for key in parts):
                continue
            other = const(sum(parts.values(), Fraction(0)))
        elif spectral:
            side = side.args[0]
        if side.op == "var" and (value := number(other)) is not None:
            end = End(value, hypothesis.op == "<")
            if hypothesis.op == "==":
                return None if side.shape else (side.value, False, Interval(end, end))
            if spectral or len(side.shape) < 2 or side.shape[-1] != side.shape[-2]:
                return side.value, spectral, Interval(end) if is_low else Interval(None, end)
    return None


def intervals(cx: Context, found: Found) -> dict[tuple[str, bool], Interval]:
    """Gather the simple bounds. A soft one yields to any that it contradicts."""
    result: dict[tuple[str, bool], Interval] = {}
    for hypothesis in sorted(found, key=lambda each: bool(found[each])):
        if not (simple := bound(hypothesis)) or (simple[1] and simple[0] not in cx.symmetric):
            continue
        old = result.get(simple[:2], Interval())
        common = old.within(simple[2])
        # The cases x <= 0 and x >= 0 have a point in common, and are still two cases.
        meets = (
            common and common.low and common.low == common.high and common not in (old, simple[2])
        )
        if common and not (meets and found[hypothesis]):
            result[simple[:2]] = common
        elif not found[hypothesis]:
            raise Unread(f"the conditions on ${simple[0]}$, which contradict each other")
        else:
            found[hypothesis] = ""
            if cx.is_step:
                cx.miss(f"it is not clear which case of ${simple[0]}$ is meant")
        if not found[hypothesis]:
            del found[hypothesis]
    return result


def narrowing(cx: Context, found: Found) -> set[Hypothesis]:
    """The tacit conditions that bound a variable more closely than the others do."""
    tacit = {each: simple for each in cx.tacit if each in found and (simple := bound(each))}
    others = (
        [simple for each in found if each not in tacit and (simple := bound(each))] if tacit else []
    )
    return {
        each
        for each, own in tacit.items()
        if not any(other[:2] == own[:2] and other[2].within(own[2]) == other[2] for other in others)
    }


def parameters(cx: Context, name: str, found: Found) -> Domain | None:
    """The domain of a function or a random variable. It may bring in further variables."""
    origin = cx.origins[name]
    if not origin.head:
        return Norms(ZERO) if ("norm", name) in cx.spellings else None
    traits = cx.traits(origin.head)
    if "function" in traits and name not in cx.whole:
        return _functions(cx, name, origin.head)
    if "random" in traits and cx.choices.expectations == "exact":
        own = [h for h in found if isinstance(h, Relation) and name in h.left.free | h.right.free]
        lows = [h.left for h in own if h.right == origin.term and h.op in ("<=", "<")]
        highs = [h.right for h in own if h.left == origin.term and h.op in ("<=", "<")]
        if len(own) > len(lows[:1] + highs[:1]):
            raise chances.NeedsOtherwise
        if not (
            law := chances.law(cx, origin.head, (next(iter(lows), None), next(iter(highs), None)))
        ):
            raise chances.NeedsOtherwise
        for each in own:
            del found[each]
        return law
    return None


def _functions(cx: Context, name: str, head: Node) -> Functions:
    nodes = {label: node for kind in reversed(cx.kinds(head)) for label, node in kind.parameters}
    uses = [each for each in cx.families if each.name == head.text and each.spans]
    run = next((each.spans[0] for each in uses if each.runs), None)
    counters = sorted(set().union(*map(indices, nodes.values())) & symbols.COUNTERS)
    with ExitStack() as stack:
        bound = {}
        if counters and head.kids:
            index = symbols.index(head.kids[0], {})
            bound = {
                counters[0]: stack.enter_context(cx.running(counters[0], *run, {}))
                if run
                else index
            }
        values = {label: cx.term(nodes[label], bound) for label in _CONSTANTS if label in nodes}
        # Each member of a family has its entry of a vector of constants.
        values = {k: v.args[0] if v.op == "entry" and cx.runs(v) else v for k, v in values.items()}
        if any(map(cx.runs, values.values())):
            raise Unread(f"the constants of ${head.text}$")
    for label, value in values.items():
        cx.need(ZERO, "<", value)
        cx.use(_CONSTANTS[label])  # the paper may have its own definition of the word
    if values.keys() >= {"modulus", "smoothness"}:
        cx.need(values["modulus"], "<=", values["smoothness"])
    traits = cx.traits(head)
    if "constrained" in traits:
        cx.miss(f"${name}$ is not defined on the whole space")
    if values.keys() >= {"modulus", "lipschitz"}:
        # On the whole space no function is both, so only its gradients here are bounded.
        cx.doubt(f"${name}$ cannot be strongly convex and Lipschitz everywhere")
        limit = values.pop("lipschitz")
        for point in dict.fromkeys(p for own, p in cx.points if own == name and p.shape):
            cx.need(norm(gradient(name, point), const(2)), "<=", limit)
    family = cx.arrays.get((head.text, 1)) if head.kids else None
    return Functions(
        values.get("modulus", ZERO if "convex" in traits else None),
        values.get("smoothness"),
        values.get("lipschitz"),
        "differentiable" in traits,
        family.sizes[0] if family else None,
    )


def variable(
    cx: Context, name: str, bounds: dict[tuple[str, bool], Interval], is_size: bool
) -> tuple[Variable, str]:
    """The variable, and what was taken on trust about it."""
    origin = cx.origins[name]
    head, shape = origin.head, origin.term.shape
    traits = cx.traits(head) if head else frozenset()
    if "unnamed" in traits or (name == "C_{0}" and not head):
        if "absolute" not in traits and head and traits & {"dependent"}:
            cx.doubt(f"the constant ${name}$ may depend on other symbols", firm=True)
        return Variable(name, (), Constant()), ""
    if name in cx.symmetric or ("symmetric" in traits and len(shape) > 1):
        least = End(Fraction(0), "definite" in traits) if "semidefinite" in traits else None
        ends = bounds.get((name, True), Interval()).within(Interval(least)) or Interval(least)
        return Variable(name, shape, Symmetric(**_fields(ends))), ""
    low, high = (None if each is None else End(Fraction(each)) for each in origin.ends)
    ends = bounds.get((name, False), Interval()).within(Interval(low, high)) or Interval(low, high)
    whole = is_size or "whole" in traits or (name in cx.whole and "real" not in traits)
    is_declared = bool(head) and head.text in cx.scope.declared  # type: ignore[union-attr]
    is_told = cx.scope.of(Condition, name)
    if is_size and is_told and ends.low and ends.low.value + ends.low.is_open < 1:
        cx.granted.setdefault(f"${name}$ is at least 1", [])
    if is_size or (whole and not (is_declared or cx.scope.of(Condition, name))):
        ends = ends.within(Interval(End(Fraction(1)))) or Interval(End(Fraction(1)))
    tacit = []
    core = ranks.letter(head.text) if head else ""
    is_value = core in "fF" and "*" in name
    is_number = head and len(shape) <= len(head.kids) and not cx.choices.ranks.get(ranks.key(head))
    if is_number and not traits & {"real", "ranged", "random"}:
        if not whole and core in _COUNTS and head and not head.kids:
            tacit.append("whole")
        if not ends.low and not (is_declared and core in _ANY_SIGN) and not is_value:
            tacit.append("positive")
        if core == "\\delta" and not ends.high:
            tacit.append("below 1")
    cx.passed_over |= bool(tacit)
    tacit = tacit if cx.choices.supported else []
    for word, narrower in (
        ("positive", Interval(End(Fraction(0), True))),
        ("below 1", Interval(None, End(Fraction(1), True))),
    ):
        if word in tacit and not ends.within(narrower):
            tacit.remove(word)
        ends = (ends.within(narrower) or ends) if word in tacit else ends
    whole = whole or "whole" in tacit
    domain = Numbers(**_fields(_rounded(ends) if whole else ends), whole=whole)
    return Variable(name, shape, domain), f"${name}$ is {' and '.join(tacit)}" if tacit else ""


def _rounded(ends: Interval) -> Interval:
    low, high = ends.low, ends.high
    if low:
        low = End(Fraction(low.value // 1 + (low.is_open or low.value.denominator > 1)))
    if high:
        high = End(Fraction(high.value // 1 - (high.is_open and high.value.denominator == 1)))
    return replace(ends, low=low, high=high)


def _fields(ends: Interval) -> dict:
    low, high = ends.low, ends.high
    return {
        "low": const(low.value) if low else None,
        "high": const(high.value) if high else None,
        "open_low": bool(low and low.is_open),
        "open_high": bool(high and high.is_open),
    }


def signs(variables: list[Variable]) -> dict[Term, int]:
    """The signs that the domains settle, as `algebra.sign` counts them."""
    known = {}
    for each in variables:
        domain = each.domain
        if isinstance(domain, Constant):
            known[each.term] = 2
        elif isinstance(domain, Numbers | Symmetric) and domain.low and domain.low.value >= 0:
            level = 2 if domain.open_low or domain.low.value > 0 else 1
            if isinstance(domain, Symmetric):
                known |= {
                    Term(op, (each.term,)): level for op in ("det", "eigmin", "eigmax", "trace")
                }
            else:
                known[each.term] = level
                if domain.low.value >= 1 and not each.shape:
                    known[apply("log", each.term)] = 1 + (domain.low.value > 1 or domain.open_low)
        if isinstance(domain, Numbers) and domain.high and domain.high.value <= 1:
            known[ONE - each.term] = 2 if domain.open_high or domain.high.value < 1 else 1
            known[apply("log", ONE / each.term)] = known[ONE - each.term]
    return known
