"""A proof of kernel/algebra.py in words.

The certificate supposes that the claim fails. The words do so only where that is used, and so
most proofs come out direct.
"""

import copy
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from lemmalab.kernel.algebra import SIGNS, Branch, Steps
from lemmalab.kernel.atoms import ANY, NONNEGATIVE, NONPOSITIVE, POSITIVE, Signs
from lemmalab.kernel.polynomials import Meter, Polynomial, number
from lemmalab.kernel.statement import Statement
from lemmalab.reporting.arguments.outline import Detail, formula
from lemmalab.reporting.arguments.polynomials import Product, Writer, relation


def told(
    statement: Statement,
    steps: Steps,
    names: Sequence[str],
    detail: Detail,
    needed: Container[int] | None,
) -> Iterator[str]:
    branch = Branch(statement, Meter())
    write = Writer(branch, names, detail.width)
    for sentence in _Case(branch, write, detail, needed).of(steps):
        yield from (*write.introductions(), sentence)


def _signs(branch: Branch, coefficient: Any, powers: Sequence[tuple[Polynomial, int]]) -> Signs:
    signs = frozenset({int(coefficient > 0) - int(coefficient < 0)})
    for factor, power in powers:
        signs = frozenset(a * b**power for b in branch.signs(factor) for a in signs)
    return signs


def _ratio(first: Polynomial, second: Polynomial) -> Any:
    """Return the number by which the second is multiplied to give the first, or 0."""
    if len(first) != len(second) or second.is_zero():
        return 0
    ratio = first.leading_coefficient() / second.leading_coefficient()
    return ratio if first == ratio * second else 0


@dataclass
class _Case:
    """claim: what must not be negative, or must be zero. name: its symbol, if it has one.

    is_denied: the words have supposed that the claim fails.
    """

    branch: Branch
    write: Writer
    detail: Detail
    needed: Container[int] | None
    label: str = ""
    claim: Polynomial | None = None
    name: str = ""
    is_denied: bool = False

    def of(self, steps: Steps) -> Iterator[str]:
        """Follow the steps, and tell those that a reader would not take for granted."""
        branch, numbers = self.branch, count(1)
        for step in steps:
            rule, *arguments = step
            if branch.absurd:
                break
            is_idle = self.needed is not None and id(step) not in self.needed
            if is_idle and rule in ("sum", "solve", "split", "form"):
                getattr(branch, rule)(*arguments)
            elif rule == "goal":
                yield from self._goal(*arguments)
            elif rule in ("split", "whole", "integer"):
                yield from self._split(numbers, rule, *arguments)
            elif rule == "sum":
                yield from self._sum(*arguments)
            else:
                getattr(branch, rule)(*arguments)
                yield from filter(None, [self._plain(rule, arguments)])
                if branch.absurd and self.claim is not None:
                    yield "That is a contradiction." if self.is_denied else "The claim follows."

    def _plain(self, rule: str, arguments: Sequence[Any]) -> str | None:
        write = self.write
        if rule == "cholesky":
            rows = self.branch.matrix(arguments[0])
            return write.factorised([[rows[i][j] for j in arguments[1]] for i in arguments[1]])
        if rule == "solve" and not arguments[0].startswith("w"):
            name, top, bottom = self.branch.solved[-1]
            is_factored = any(each[0] == "l" for each in str(top).replace("-", " ").split())
            is_kink = name in write.atoms and write.atoms[name].kind in ("abs", "where")
            return None if is_factored or is_kink else write.substituted(name, top, bottom)
        if rule == "squares":
            self.detail.omitted.add(True)
            return f"Take a positive definite quadratic form in {write.vector(arguments[0])}"
        if rule == "form" and arguments[0]:
            subject = "matrix" if len(arguments[0]) == 1 else "matrices' product, as they commute,"
            return f"Take the form of the semidefinite {subject} at {write.vector(arguments[1])}"
        return "The logarithm is increasing, and turns products into sums." * (rule == "logs")

    def _goal(self, place: int, otherwise: Steps) -> Iterator[str]:
        branch, (left, op, right) = self.branch, self.branch.statement.goals[place]
        value, signs = branch.values[right] - branch.values[left], SIGNS[op]
        (monic, sign), other = branch.normal(value), branch.given(value, ANY - signs)
        shown = sign * monic if sign * monic != value and not _ratio(value, monic) else value
        lead = "After substituting and clearing denominators, the" if shown != value else "The"
        is_absurd = [branch.statement.nodes[side].value for side in (left, right)] == [1, 0]
        case = replace(self, branch=other, claim=shown)
        if is_absurd:
            yield from replace(case, claim=None).of(otherwise)
        elif shown.is_constant():
            yield f"{lead} two sides {'differ by a constant' if sign else 'agree'}."
        elif not otherwise:
            yield f"{lead} claim reads {self.write.relation(shown, signs, ',')} which is known."
        else:
            if [rule for rule, *_ in otherwise] == ["sum"]:
                yield "Substitute, and clear denominators." * (shown != value)
            else:
                case.name = next(self.write.symbols) if len(shown) > 3 else ""
                text = f"{case.name} = " * bool(case.name) + self.write.text(shown)
                yield f"{lead} claim is that {formula(f'{text} {relation(signs)} 0', '.')}"
            yield from case.of(otherwise)
        branch.waiting -= {place}
        branch.learn(value, signs)

    def _split(self, numbers: Iterator[int], rule: str, *arguments: Any) -> Iterator[str]:
        (*given, otherwise), ring = arguments, self.write.ring
        if rule == "split":
            value, signs = ring.read(given[0]), frozenset("-0+".index(s) - 1 for s in given[1])
            opposite = value, ANY - signs
        else:
            whole = ring.read(f"x{given[0]} + {-number(given[1])}" if rule == "whole" else given[0])
            (value, signs), opposite = (whole - 1, NONNEGATIVE), (whole, NONPOSITIVE)
        other, rules = self.branch.given(*opposite), [each for each, *_ in otherwise]
        self.branch.learn(value, signs)
        if other.absurd or not rules:
            return
        if rules == ["sum"] and rule == "split":
            total, products = self.write.products(*otherwise[0][1:])
            lemma = replace(self, branch=copy.copy(other), claim=value, name="", is_denied=False)
            said = [*lemma.of(otherwise)]
            parts = [total, *(factor for _, powers in products for factor, _ in powers)]
            is_apart = self.claim is None or not any(_ratio(e, self.claim) for e in parts)
            if is_apart and (len(value) == 1 or (len(products) == 1 and not _ratio(total, value))):
                return
            if _ratio(total, value) or (is_apart and total.is_zero() and not lemma.is_denied):
                yield from said
                return
        label = f"{self.label}{next(numbers)}"
        if detail := self.detail.deeper():
            yield f"Case {label}: {self.write.relation(*opposite, '.')}"
            yield from replace(self, branch=other, detail=detail, label=f"{label}.").of(otherwise)
        else:
            yield f"The case {self.write.relation(*opposite)} is settled separately."
        rest = f"In the rest of case {self.label[:-1]}," if self.label else "From now on"
        reason = ", as these are whole numbers." if rule != "split" else "."
        yield f"{rest} {self.write.relation(value, signs, reason[0])}{reason[1:]}"
        if self.branch.absurd:
            is_absurd = self.claim is None or self.is_denied
            yield "That is impossible." if is_absurd else "The claim follows."

    def _sum(self, texts: Sequence[str], terms: Sequence[str]) -> Iterator[str]:
        branch, write = self.branch, self.write
        total, products = write.products(texts, terms)
        each = [_signs(branch, c, powers) for c, powers in products]
        claim = None if self.claim is None else branch.normal(self.claim)[0]
        denying = [
            k
            for k, (_, powers) in enumerate(products)
            if any(power % 2 and branch.normal(factor)[0] == claim for factor, power in powers)
        ]
        is_claim, direct = branch.normal(total)[0] == claim, None
        if len(denying) == 1 and len(products) > 1 and branch.normal(total)[0].is_zero():
            direct = self._turned(products, each, *denying)
        branch.sum(texts, terms)
        if direct:
            yield direct
            return
        is_plain = all(len(factor) == 1 for _, powers in products for factor, _ in powers)
        is_plain |= len(products) == 1 and [k for _, k in products[0][1]] == [1]
        if not branch.absurd and (is_plain or total.is_zero()):
            return
        if denying and not self.is_denied:
            self.is_denied = True
            yield "Suppose that the claim fails."
        signs = frozenset[int]().union(*each) - (set() if all(0 in s for s in each) else {0})
        ratio = _ratio(total, self.claim) if is_claim and self.claim is not None else 0
        if ratio:
            total, products = total / ratio, [(c / ratio, powers) for c, powers in products]
            signs = frozenset(s if ratio > 0 else -s for s in signs)
        sides = [self.name if ratio and self.name else write.text(total)]
        sides += [write.sum(products)] * (not is_plain or bool(ratio and self.name))
        identity = f"{' = '.join(sides)} {relation(signs) or relation(NONNEGATIVE)} 0"
        if not branch.absurd or (ratio and not self.is_denied):
            yield f"By the signs of the factors, {formula(identity, '.')}"
        elif is_claim and not self.is_denied:
            yield f"In these terms the claim reads {formula(identity, ',')} which is true."
        else:
            yield f"Then {formula(identity, ',')} which is impossible."

    def _turned(self, products: list[Product], signs: list[Signs], denying: int) -> str | None:
        """Where terms of one sign add up to 0 and one holds the denial, solve for the claim."""
        assert self.claim is not None
        coefficient, powers = products[denying]
        found = [k for k, (f, p) in enumerate(powers) if p == 1 and _ratio(f, self.claim)]
        others = [each for k, each in enumerate(powers) if k not in found[:1]]
        if self.is_denied or not found or _signs(self.branch, 1, others) != POSITIVE:
            return None
        scale = -coefficient * _ratio(powers[found[0]][0], self.claim)
        rest = [(c / scale, factors) for k, (c, factors) in enumerate(products) if k != denying]
        sign = frozenset(
            s if scale > 0 else -s for k, e in enumerate(signs) if k != denying for s in e
        )
        claim = self.name or self.write.text(self.claim)
        held = claim if self.name else f"({claim})"
        left = self.write.sum([(number("1"), others)]) + rf"\, {held}" if others else claim
        identity = f"{left} = {self.write.sum(rest)} {relation(sign | {0})} 0"
        return f"By the signs of the factors, {formula(identity, '.')}"
