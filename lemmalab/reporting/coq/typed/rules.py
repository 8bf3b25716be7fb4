"""Each rule of kernel/typed/rules.py as applications of the library's lemmas.

A rule has one template for each of its conclusions, in the kernel's order, and the lemma states
that conclusion as meaning.py writes it. A conclusion without a template is not exported.

    {a} ... {e}    the rule's terms               {p0} {p1} ...    proofs of its premises
    {m} {n} {r}    the sizes of a, and b's last   {M} {N} {R}      proofs that those are at least 1
    {W}            what is known of the witness

A template that ends in {V} has a size as a real number, which the lemma writes with INR.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial, reduce
from typing import Any

from lemmalab.kernel.typed import rules as kernel
from lemmalab.kernel.typed.facts import Fact, in_numbers
from lemmalab.kernel.typed.scopes import Scope
from lemmalab.reporting.coq.syntax import ZERO, Unexportable, make
from lemmalab.reporting.coq.typed import atoms, forms, trees
from lemmalab.reporting.coq.typed.context import Declared, type_of
from lemmalab.reporting.coq.typed.frames import Frame
from lemmalab.reporting.coq.typed.meaning import Meaning, entrywise
from lemmalab.reporting.coq.typed.plain import Known
from lemmalab.reporting.coq.typed.trees import FOLDS, at, binding, nat
from lemmalab.statements.terms import Term, var

DUAL = "dual"
"""Equal arrays have equal inner products with any other. It follows the claim about entries."""

WITNESSES = {
    "eigenvalue": "eigenvector {n} {a} {N}",
    "operator_norm": "operator_attained {m} {n} {a} {N}",
}
TEMPLATES = {
    "have": ["{p0}", DUAL],
    "cases": ["by_cases {c} {p0} {p1}"],
    "to_squares": ["to_squares {a} {b} {p0} {p1}"],
    "from_squares": ["from_squares {a} {b} {p0} {p1}"],
    "termwise": ["termwise _ _ _ {p0}", "one_term _ _ _ {p0}"],
    "cauchy": ["cauchy _ _ _ _ _ {p0} {p1} {p2}"],
    "logarithms": ["proj1 (logarithms _ _ _ {p0})", "proj2 (logarithms _ _ _ {p0})"],
    "eigenvalue": [
        *("below_top {n} {a} {N} (Rle_refl _)", "trace_top {n} {a} {N}{V}"),
        *("proj1 {W}", "proj2 {W}", "eigen_equation {N} {W}", DUAL),
    ],
    "operator_norm": [
        "operator_bound {m} {n} {a} {N}",
        "below_top {n} _ {N} (Req_le _ _ (eq_sym (operator_square {m} {n} {a} {N})))",
        *("operator_square {m} {n} {a} {N}", "operator_transposed {m} {n} {a} {M} {N}"),
        *("operator_frobenius {m} {n} {a} {N}", "frobenius_nuclear {m} {n} {a} {N}"),
        *("rows_bounded {m} {n} {a} {M} {N}{V}", "columns_bounded {m} {n} {a} {N}{V}"),
        *("proj1 {W}", "proj2 {W}", "top_operator {n} {a} {N}", "bottom_operator {n} {a} {N}"),
    ],
    "product": [
        "operator_product {m} {n} {r} {a} {b} {N} {R}",
        *("frobenius_left {m} {n} {r} {a} {b} {N}", "frobenius_right {m} {n} {r} {a} {b} {N} {R}"),
    ],
    "symmetric": ["symmetric_operator {n} {a} {N} {p0}", "symmetric_between {n} {a} {N} {p0}"],
    "semidefinite": [
        *("psd_operator {n} {a} {N} {p0} {p1}", "psd_nuclear {n} {a} {N} {p0} {p1}"),
        *("psd_bottom {n} {a} {N} {p1}", "psd_top {n} {a} {N} {p0} {p1}"),
        "psd_square {n} {a} {N} {p0} {p1}",
    ],
    "trace_of_product": ["trace_of_product {n} {a} {b} {p0} {p1} {p2}"],
    "determinant": [
        "@det_pos {n} {a} {p0} (psd_of {p1})",
        *(f"mean_{end} {{n}} {{a}} {{N}} {{p0}} {{p1}}{{V}}" for end in ("bottom", "trace")),
        *(f"proj{k} (det_powers {{n}} {{a}} {{N}} {{p0}} {{p1}}){{V}}" for k in (1, 2)),
    ],
    "minkowski": [
        "proj1 (minkowski {n} {a} {b} {N} {p0} {p1} {p2} {p3})",
        "proj2 (minkowski {n} {a} {b} {N} {p0} {p1} {p2} {p3}){V}",
    ],
    "rank_two": ["rank_two {n} {a} {b} {c} {d} {e} {p0}"],
    "inverse": ["inverse_right {n} {a} {p0}", DUAL, "inverse_left {n} {a} {p0}", DUAL],
    "definite": [
        each.replace("@", "(definite {n} {a} {N} {p0} {p1})")
        for each in ("proj1 @", "proj1 (proj2 @)", *(f"proj{k} (proj2 (proj2 @))" for k in (1, 2)))
    ],
}


@dataclass
class Step:
    """One step of a certificate. frame: what is known before it. scope, meaning: after it."""

    frame: Frame
    name: str
    rule: str
    of: Any
    args: Sequence[Term]
    premises: Sequence[tuple[Fact, Any]]
    scope: Scope
    meaning: Meaning
    known: Callable[[int], Known]
    witness: Callable[[], tuple[str, str]]
    _proofs: dict[tuple[int, Term], str] = field(default_factory=dict)

    @cached_property
    def trees(self) -> list[Term]:
        return [*map(self.frame.meaning, self.args)]

    def premise(self, place: int, claim: Term | None = None) -> str:
        fact, proof = self.premises[place]
        claim = claim or self.frame.meaning.fact(fact)
        if (place, claim) not in self._proofs:
            found = self.frame.prove(fact, proof, [claim])
            self._proofs[place, claim] = self.frame.have(claim, *found)[1]
        return self._proofs[place, claim]

    def ordered(self, place: int, low: Term, high: Term) -> str:
        """Prove a premise about the order of two indices, as one about natural numbers."""
        claim = make("<=", make("INR", low), make("INR", high))
        return self.frame.here.ordered(low, high) or f"(INR_le _ _ {self.premise(place, claim)})"

    def claim(self, place: int) -> Term:
        return self.meaning.fact(self.scope.known[f"{self.name}.{place}"])  # type: ignore[arg-type]

    def _for_any_size(self, place: int) -> Term:
        """State a conclusion of matrices whose sizes are variables, and then put these in."""
        sizes = {size: var(f"i{90 + k}") for k, size in enumerate(self.args[0].shape)}
        given = [var(f"y2_{k}", *(sizes[n] for n in e.shape)) for k, e in enumerate(self.args)]
        values = {e.value: self.frame.meaning.index(size).args[0] for size, e in sizes.items()}
        values |= {each.value: tree for each, tree in zip(given, self.trees, strict=True)}
        types = {name: "nat" if name[0] == "i" else "matrix" for name in values}
        meaning = Meaning({name: partial(Declared, name, type) for name, type in types.items()})
        instance = kernel.RULES[self.rule](*[self.of] * bool(self.of), *given)
        return trees.put(meaning.fact(in_numbers(instance.conclusions[place])), values)  # type: ignore[arg-type]

    def __getitem__(self, key: str) -> str:
        if key in "abcde":
            return self.frame.here.text(self.trees["abcde".index(key)])
        if key[0] in "pW":
            return self.witness()[1] if key == "W" else self.premise(int(key[1:]))
        shape = self.args[key in "rR"].shape
        size = self.frame.meaning.index(shape[0 if key in "mM" else -1])
        return self.frame.here.text(size) if key.islower() else atoms.is_size(self.frame.here, size)

    def filled(self, templates: Sequence[str | None], place: int) -> Known:
        if not (template := templates[place] if place < len(templates) else None):
            raise Unexportable(f"the library for Coq lacks a part of the rule {self.rule}")
        if template == DUAL:
            return dual(*self.known(place - 1))
        proof = template.removesuffix("{V}").format_map(self)
        claim = self._for_any_size(place) if template.endswith("{V}") else self.claim(place)
        return claim, proof if proof.isidentifier() else f"({proof})"


def dual(claim: Term, proof: str) -> Known:
    sizes, names, entry = list[Term](), list[str](), claim
    while entry.op == "each":
        sizes.append(entry.args[1])
        names.append(trees.fresh("j", [*claim.free, *names]))
        entry = at(entry.args[2], nat(var(names[-1])))
    if entry.op != "==" or len(sizes) > 2:
        raise Unexportable("the library for Coq has no inner product of these arrays")
    op, other = ("dot", "inner")[len(sizes) - 1], var(f"y{len(sizes)}_0")
    gap = reduce(lambda rest, name: binding(name, rest), names[::-1], trees.slack(entry))
    same = make("==", make(op, *sizes, other, gap), ZERO)
    return trees.for_all(type_of(len(sizes)), [other.value], same), f"({op}_equal {proof})"


def _parts(step: Step, place: int) -> Known:
    (low, high), rows = step.args, iter(range(len(step.premises)))

    def above(term: Term) -> str:
        if term.op == "min":
            return f"(Rmin_glb _ _ _ {above(term.args[0])} {above(term.args[1])})"
        return step.premise(next(rows))

    def below(term: Term) -> str:
        if term.op == "max":
            return f"(Rmax_lub _ _ _ {below(term.args[0])} {below(term.args[1])})"
        return f"(abs_lub _ _ {above(high)} {above(high)})" if term.op == "abs" else above(high)

    if low.shape or high.shape:
        raise Unexportable("the library for Coq takes maxima apart only for numbers")
    return step.claim(place), below(low)


def _power(step: Step, _: int) -> Known:
    base, exponent = step.trees
    higher, lower = make("power", base, exponent + 1), make("power", base, exponent)
    needs = [make("has_power", *each.args) for each in (higher, lower)]
    claim = trees.implied(needs, make("==", higher, lower * base))
    return claim, f"(power_next {step['a']} {step['b']})"


def _gram(step: Step, _: int) -> Known:
    """A combination of the arrays has a square that is not negative."""
    is_weighted, text = step.rule == "weighted_gram", step.frame.here.text
    arrays, sizes = step.trees[is_weighted:], step.frame.meaning.sizes(step.args[-1])
    names = [f"y0_{k}" for k in range(len(arrays))]
    w = entrywise(
        len(sizes),
        [(each, True) for each in arrays],
        lambda *entries: forms.added(var(n) * e for n, e in zip(names, entries, strict=True)),
    )
    if is_weighted:
        square, proof = make("form", *sizes, step.trees[0], w, w), f"psd_of {step['p0']} {text(w)}"
    elif len(sizes) in (1, 2):
        op = ("dot", "inner")[len(sizes) - 1]
        square, proof = make(op, *sizes, w, w), f"{op}_square {text(*sizes, w)}"
    elif not sizes:
        square, proof = w * w, f"Rle_0_sqr {text(w)}"
    else:
        raise Unexportable("the library for Coq has no inner product of these arrays")
    return trees.for_all(
        "R", names, make("<=", ZERO, square)
    ), f"(fun {' '.join(names)} => {proof})"


def _of_norms(step: Step, place: int) -> Known:
    (first, second), here = step.trees, step.frame.here
    is_holder, is_spectral = step.rule == "holder", first.op in ("operator", "nuclear")
    is_general = first.op == "norm_p"
    if (is_general and not is_holder) or is_general != (second.op == "norm_p"):
        raise Unexportable(f"the library for Coq has no rule {step.rule} for these norms")
    given = [here.text(*first.args, second.args[-1])]
    if is_general:
        given = [here.text(first.args[0], second.args[0], *first.args[1:], second.args[-1])]
        given += map(step.premise, range(3))
    given += [atoms.is_size(here, first.args[1])] if is_spectral else []
    proof = f"({step.rule}_{first.op} {' '.join(given)})"
    return step.claim(place), f"(proj{place + 1} (either_side {proof}))" if is_holder else proof


def _peel(step: Step, place: int) -> Known:
    [total], here = step.trees, step.frame.here
    (low, high, terms), is_sum = total.args, total.op == "Sum"
    ends = (nat(low.args[0] + 1), high) if place else (low, nat(high.args[0] - 1))
    parts = make(total.op, *ends, terms), at(terms, low if place else high)
    given = [FOLDS[total.op], here.text(*total.args), "Rplus_0_l" if is_sum else "Rmult_1_l"]
    swap = f"({'plus' if is_sum else 'times'}_swap)"
    given += [swap if place else atoms.is_size(here, high), step.ordered(0, low, high)]
    claim = make("==", total, make("add" if is_sum else "mul", *parts))
    return claim, f"(peel_{'first' if place else 'last'} {' '.join(given)})"


def _induction(step: Step, _: int) -> Known:
    (low, high, terms), here = step.trees[0].args, step.frame.here
    k = var(trees.fresh("j", step.trees[0].free))
    first, this, then = (make("<=", ZERO, at(terms, n)) for n in (low, nat(k), nat(k + 1)))
    base = step.premise(0, trees.implied([make("<=", make("INR", low), make("INR", high))], first))
    onwards = binding(k.value, trees.implied([this], then))
    rest = step.premise(1, make("each", low, nat(high.args[0] - 1), onwards))
    given = f"{here.text(low, high, binding(k.value, this))} {atoms.is_size(here, high)}"
    proof = f"(by_induction {given} (fun G => {base} (le_INR _ _ G)) {rest})"
    return trees.for_each(low, high, k.value, this), proof


def extreme(step: Step) -> str:
    [tree] = step.trees
    given = f"{step.frame.here.text(*tree.args)} {step.ordered(0, *tree.args[:2])}"
    return f"({'largest' if tree.op == 'Maximum' else 'least'} {given})"


def _extreme(step: Step, place: int) -> Known:
    [tree] = step.trees
    if place:
        name, proof = step.witness()
        return make("==", tree, at(tree.args[2], nat(var(name)))), proof
    return step.claim(0), f"(proj1 {extreme(step)})"


def _determinant(step: Step, place: int) -> Known:
    if place != len(TEMPLATES["determinant"]):
        return step.filled(TEMPLATES["determinant"], place)
    claim, proof = step.filled([None] * place + ["det_log {n} {a} {p0} {p1}{V}"], place)
    return trees.implied([make("<", ZERO, *claim.args[0].args)], claim), proof


def congruence(step: Step, place: int) -> Known:
    (first, second), here = step.trees, step.frame.here
    if first.op == "norm_p":
        raise Unexportable("the library for Coq has no rule congruence for this norm")
    is_spectral = first.op in ("operator", "nuclear", "eigmax", "eigmin")
    given = [here.text(*first.args, second.args[-1])]
    given += [atoms.is_size(here, first.args[-2])] if is_spectral else []
    return step.claim(place), f"({first.op}_ext {' '.join(given)} {step['p0']})"


RULES: Mapping[str, Callable[[Step, int], Known]] = {
    **{"parts": _parts, "power": _power, "gram": _gram, "weighted_gram": _gram},
    **{"holder": _of_norms, "triangle": _of_norms, "peel": _peel, "induction": _induction},
    **{"extreme": _extreme, "determinant": _determinant},
}
