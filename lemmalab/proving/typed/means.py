"""What Jensen's inequality needs beside a tangent: where a mean lies, and sums for products."""

from functools import partial

from lemmalab.kernel.typed.facts import ZERO, at_most
from lemmalab.kernel.typed.forms import ordered, written
from lemmalab.kernel.typed.normal import ONE
from lemmalab.proving.typed.atoms import closed, replaced, total
from lemmalab.proving.typed.drafts import Draft, Proof, by_scalars_from
from lemmalab.proving.typed.instances import near
from lemmalab.proving.typed.sums import INDEX, unit_sums
from lemmalab.statements import terms
from lemmalab.statements.statement import Numbers, Relation
from lemmalab.statements.terms import Term, apply, over, walk

_CURVED = ("log", "log1p", "sqrt", "pow", "div")


def _curved(draft: Draft, goal: Relation) -> list[Term]:
    """List the sums that stand inside such a function."""
    inside = [part.args[part.op == "div"] for part in closed(draft.normal, goal.terms, *_CURVED)]
    return [a for part in inside if not part.shape for a in draft.leaves(part) if a.op == "sum"]


def is_curved(draft: Draft, goal: Relation) -> bool:
    """Say whether it has a function of a weighted mean, or sums of exponentials or logarithms."""
    sums = [each for each in draft.leaves(*goal.terms) if each.op == "sum"]
    if any(part.op in ("exp", "log", "log1p") for part in walk(*sums)):
        return True
    ends = {atom.args[1:3] for atom in _curved(draft, goal)}
    return any(unit_sums(draft, draft.claims, (low, high)) for low, high in ends)


def ranges(draft: Draft, goal: Relation) -> None:
    """Claim that a weighted mean inside such a function lies in the range of its terms."""
    atoms = _curved(draft, goal)
    for vector in draft.scope.statement.variables if atoms else ():
        if len(vector.shape) != 1 or not isinstance(domain := vector.domain, Numbers):
            continue
        ends, x = (ONE, *vector.shape), terms.entry(vector.term, INDEX)
        for weight in unit_sums(draft, draft.claims, ends):
            mean = total(ends, INDEX, weight * x)
            if not set(draft.leaves(mean)) <= set(atoms) or domain.low is None:
                continue
            # An open end takes the least term, since a sum of terms >= 0 is only >= 0.
            least = over("minimum", INDEX, *ends, x) if domain.open_low else domain.low
            claims = [Relation(domain.low, "<" if domain.open_low else "<=", mean)]
            slacks = [x - least]
            if domain.high:
                claims, slacks = [*claims, at_most(mean, domain.high)], [*slacks, domain.high - x]
            for claim, slack in zip(claims, slacks, strict=True):
                found = draft.add("termwise", total(ends, INDEX, weight * slack)) or []
                draft.claims += found[:1]
                shown = draft.have(claim, 1, 150) or []
                draft.claims = [name for name in draft.claims if name not in found] + shown
                draft.spare |= {*found}


def by_exponentials(draft: Draft, goal: Relation) -> Proof | None:
    """The logarithm of a sum is at most R, if the sum is at most exp(R) or 1 + R."""
    slack = draft.normal.value(goal.right - goal.left)
    logs = {c: a for m, c in ordered(slack) for a, p in m if len(m) == p == 1 and a.op == "log"}
    logs = {c: each for c, each in logs.items() if _curved(draft, at_most(each, ZERO))}
    if goal.op != "<=" or not {-1} <= logs.keys() <= {-1, 1}:
        return None
    [inside], signs = logs[-ONE.value].args, near(draft, goal)
    rest = written(
        draft.normal.value(goal.right - goal.left - sum((c * a for c, a in logs.items()), ZERO))
    )
    if any(each.op == "sum" for each in draft.leaves(rest)):
        bound = 1 + rest
    else:
        bound = apply("exp", rest) * (logs[ONE.value].args[0] if 1 in logs else ONE)
        ratio = goal.left - goal.right, apply("log", inside / bound)
        signs += draft.add("have", *ratio, of="<=", work=300, solve=by_scalars_from([*signs])) or []
    found = draft.have(at_most(inside, bound), 3, draft.effort.left * 0.8)
    return by_scalars_from(found + signs)(draft, goal) if found else None


def by_logarithms(draft: Draft, goal: Relation) -> Proof | None:
    """Compare the logarithms of two sides, where one has a product of positive terms."""
    products = closed(draft.normal, goal.terms, "product")
    if goal.op != "<=" or not products:
        return None
    sums = at_most(*(_logarithm(side, opened=True) for side in goal.terms))
    if closed(draft.normal, sums.terms, "product"):
        return None
    signs, equations = list[str](), list[str]()
    ranges(draft, sums)
    for each in products:
        if not (found := draft.add("logarithms", each)):
            return None
        pair = (_logarithm(each, opened=opened) for opened in (True, False))
        equations += draft.add("have", *pair, of="==", solve=by_scalars_from(found)) or []
        signs += found[:1]
    if not (found := _of_powers(draft, sums)):
        return None
    low, high = (_logarithm(side, opened=False) for side in goal.terms)
    ratio, signs = apply("log", goal.left / goal.right), signs + near(draft, goal)
    plain = draft.add("have", low, high, of="<=", solve=by_scalars_from(found + equations + signs))
    joined = draft.add("have", ratio, low - high, of="<=", solve=by_scalars_from(signs))
    return by_scalars_from(plain + joined + signs)(draft, goal) if plain and joined else None


def _of_powers(draft: Draft, claim: Relation) -> list[str] | None:
    """Prove it with the logarithm of each power in a sum written as a multiple."""
    names, values = list[str](), {}
    for each in closed(draft.normal, claim.terms, "sum"):
        index, low, high, body = each.args
        if body.op == "log" and (power := body.args[0]).op == "pow":
            values[each] = over(
                "sum", index, low, high, power.args[1] * apply("log", power.args[0])
            )
            for side in (1, -1):
                gap = over("sum", index, low, high, side * (values[each].args[3] - body))
                names += (draft.add("termwise", gap) or [])[:1]
    plain = at_most(*(replaced(side, values) for side in claim.terms))
    found = draft.have(plain, 3, draft.effort.left * 0.7)
    return found and found + names


def _logarithm(term: Term, *, opened: bool) -> Term:
    """opened: that of a product is written as a sum."""
    inner = partial(_logarithm, opened=opened)
    match term.op if any(part.op == "product" for part in walk(term)) else "", term.args:
        case "product", (index, low, high, body) if opened:
            return over("sum", index, low, high, apply("log", body))
        case "pow", (base, exponent):
            return exponent * inner(base)
        case "sqrt", (base,):
            return inner(base) / 2
        case "mul" | "div", (a, b):
            return apply("add" if term.op == "mul" else "sub", inner(a), inner(b))
    return apply("log", term)
