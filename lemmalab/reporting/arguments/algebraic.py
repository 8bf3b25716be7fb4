"""A proof of kernel/algebra.py in words."""

from collections.abc import Iterator, Sequence
from typing import Any

from lemmalab.kernel.algebra import SIGNS, Branch, Steps
from lemmalab.kernel.atoms import ANY, NONNEGATIVE, NONPOSITIVE, Signs
from lemmalab.kernel.polynomials import Meter, Polynomial, number
from lemmalab.kernel.statement import Statement
from lemmalab.reporting.arguments.outline import Step, formula, joined

_RELATIONS = {(-1,): "<", (0,): "=", (1,): ">", (-1, 0): r"\le", (0, 1): r"\ge", (-1, 1): r"\ne"}
_ATOMS = {
    "abs": "|@|",
    "floor": r"\lfloor @ \rfloor",
    "inverse": r"\left(\frac{1}{@}\right)",
    "exp": r"\exp(@)",
    "log": r"\log(@)",
    "pi": r"\pi",
}


def outline(statement: Statement, steps: Steps, names: Sequence[str]) -> list[Step]:
    branch = Branch(statement, Meter())
    return list(_Writer(branch, names).of(branch, steps))


def _multiple(value: Any, text: str) -> tuple[bool, str]:
    size = abs(value)
    written = str(size.p) if size.q == 1 else rf"\tfrac{{{size.p}}}{{{size.q}}}"
    return value < 0, text if size == 1 and text else rf"{written}\, {text}" if text else written


def _relation(signs: Signs) -> str:
    return _RELATIONS.get(tuple(sorted(signs)), "")


def _signs(branch: Branch, coefficient: Any, powers: Sequence[tuple[Polynomial, int]]) -> Signs:
    signs = frozenset({int(coefficient > 0) - int(coefficient < 0)})
    for factor, power in powers:
        signs = frozenset(a * b**power for b in branch.signs(factor) for a in signs)
    return signs


class _Writer:
    def __init__(self, branch: Branch, names: Sequence[str]) -> None:
        self.ring, self.atoms, self.names = branch.ring, branch.translation.atoms, names

    def of(self, branch: Branch, steps: Steps) -> Iterator[Step]:
        """Follow the steps, and tell those that a reader would not take for granted."""
        for place, (rule, *arguments) in enumerate(steps, start=1):
            if branch.absurd:
                break
            if rule in ("goal", "split", "whole", "integer"):
                yield from self._cases(branch, rule, *arguments)
                continue
            if rule == "sum":
                yield from self._sum(branch, arguments[0], arguments[1], place == len(steps))
            getattr(branch, rule)(*arguments)
            if step := self._plain(branch, rule, arguments):
                yield step

    def _plain(self, branch: Branch, rule: str, arguments: Sequence[Any]) -> Step | None:
        if rule == "cholesky":
            rows = branch.matrix(arguments[0])
            rows = [[rows[i][j] for j in arguments[1]] for i in arguments[1]]
            return Step(lambda width: self._factorised(rows, width))
        if rule == "solve" and not arguments[0].startswith("w"):
            name, top, bottom = branch.solved[-1]
            is_factored = any(each[0] == "l" for each in str(top).replace("-", " ").split())
            is_kink = name in self.atoms and self.atoms[name].kind in ("abs", "where")
            if not (is_factored or is_kink):
                return Step(lambda width: self._substituted(name, top, bottom, width))
        said = {
            "squares": "The certificate gives a positive definite matrix, and so a sum of squares.",
            "form": "The quadratic forms of semidefinite matrices that commute are not negative.",
            "logs": "The logarithm is increasing, and turns products into sums.",
        }
        return Step(said[rule]) if rule in said else None

    def _factorised(self, rows: Sequence[Sequence[Polynomial]], width: int) -> str:
        if len(rows) ** 2 > 1.5 * width:
            return rf"Write the semidefinite matrix of order {len(rows)} as $\ell \ell^\top$."
        cells = r" \\ ".join(" & ".join(self.text(e, width) for e in row) for row in rows)
        matrix = rf"\begin{{pmatrix}} {cells} \end{{pmatrix}} = \ell \ell^\top"
        return rf"With $\ell$ lower triangular, write {formula(matrix, '.')}"

    def _substituted(self, name: str, top: Polynomial, bottom: Polynomial, width: int) -> str:
        value = rf"\frac{{{self.text(top, width)}}}{{{self.text(bottom, width)}}}"
        value = self.text(top / bottom, width) if bottom.is_constant() else value
        return f"Substitute {formula(f'{self._variable(name, width)} = {value}', '.')}"

    def _cases(self, branch: Branch, rule: str, *arguments: Any) -> Iterator[Step]:
        *given, otherwise = arguments
        if rule == "goal":
            left, op, right = branch.statement.goals[given[0]]
            value, signs = branch.values[right] - branch.values[left], SIGNS[op]
        elif rule == "split":
            value, signs = self.ring.read(given[0]), frozenset("-0+".index(s) - 1 for s in given[1])
        else:
            whole = f"x{given[0]} + {-number(given[1])}" if rule == "whole" else given[0]
            value, signs = self.ring.read(whole), ANY - NONPOSITIVE
        other, (monic, sign) = branch.given(value, ANY - signs), branch.normal(value)
        shown = value if rule != "goal" or not branch.solved else sign * monic
        reasons = list(self.of(other, otherwise))
        is_direct = len(otherwise) == 1 and otherwise[0][0] == "sum" and rule in ("goal", "split")
        if rule in ("goal", "split"):
            branch.learn(value, signs)
        else:
            branch.learn(value - 1, NONNEGATIVE)
            value, signs = value - 1, NONNEGATIVE

        def claim(width: int, stop: str = ".") -> str:
            subject = shown if rule == "goal" else value
            return formula(f"{self.text(subject, width)} {_relation(signs)} 0", stop)

        def denial(width: int) -> str:
            wrong = ANY - signs if rule in ("goal", "split") else NONPOSITIVE
            return formula(f"{self.text(shown, width)} {_relation(wrong)} 0", ".")

        if rule == "goal":
            cleared = (
                "After clearing denominators and substituting, the" if shown != value else "The"
            )
            if not otherwise and shown.is_constant():
                yield Step(f"{cleared} two sides {'differ by a constant' if sign else 'agree'}.")
            elif is_direct or not reasons:
                yield Step(lambda width: f"{cleared} claim is that {claim(width)}")
                yield from reasons or [Step("That is known by now.")]
            else:
                yield Step(lambda width: f"{cleared} claim is that {claim(width)} Suppose not.")
                yield from (*reasons, Step("This is a contradiction."))
        elif is_direct:
            yield from reasons if len(value) > 1 else ()
        elif reasons or len(value) > 1:
            lead = "Ruling out the opposite," if other.absurd else "We may assume"
            ending = "This is a contradiction, so" if other.absurd else "That leaves the case"
            ending += " for a whole number" * (rule in ("whole", "integer"))
            yield Step(
                lambda width: f"{lead} {claim(width)}",
                lambda width: f"Suppose that {denial(width)}",
                reasons,
                lambda width: f"{ending} {claim(width)}",
            )

    def _sum(
        self, branch: Branch, texts: Sequence[str], terms: Sequence[str], is_last: bool
    ) -> Iterator[Step]:
        factors, total, products = (
            [self.ring.read(text) for text in texts],
            self.ring.constant(0),
            [],
        )
        for text, *indices in map(str.split, terms):
            places = [*map(int, indices)]
            total += number(text) * self.ring.product(*(factors[place] for place in places))
            products.append(
                (number(text), [(factors[p], places.count(p)) for p in dict.fromkeys(places)])
            )
        if total.is_zero() and not is_last:
            return
        is_plain = all(len(factor) == 1 for _, powers in products for factor, _ in powers)
        is_plain |= len(products) == 1 and [k for _, k in products[0][1]] == [1]
        if is_plain and not is_last:
            return
        each = [_signs(branch, c, powers) for c, powers in products]
        signs = frozenset[int]().union(*each) - (set() if all(0 in s for s in each) else {0})
        relation = _relation(signs) or r"\ge"

        def words(width: int) -> str:
            parts = [
                _multiple(c, r"\, ".join(self._power(*p, width) for p in ps))
                for c, ps in products[: width + 1]
            ]
            sides = [self.text(total, width), *[joined(parts, width)] * (not is_plain)]
            identity = formula(f"{' = '.join(sides)} {relation} 0", ".")
            count = f" in its {len(products)} terms" if len(products) > width else ""
            return f"By the signs of the factors{count}, {identity}"

        yield Step(words)

    def _power(self, base: Polynomial, power: int, width: int) -> str:
        text = self.text(base, width)
        is_bare = len(base) == 1 and base.leading_coefficient() == 1
        is_bare = is_bare and (power == 1 or (base.total_degree() == 1 and "^" not in text))
        return (text if is_bare else f"({text})") + f"^{{{power}}}" * (power > 1)

    def text(self, polynomial: Polynomial, width: int) -> str:
        found = sorted(polynomial.terms(), key=lambda term: (term[1] < 0, term[0]))
        terms = []
        for powers, value in found[: width + 1]:
            used = [(name, k) for name, k in zip(self.ring.places, powers, strict=True) if k]
            factors = [(self._variable(name, width), k) for name, k in reversed(used)]
            texts = [
                t if k == 1 else f"({t})^{{{k}}}" if "^" in t else f"{t}^{{{k}}}"
                for t, k in factors
            ]
            terms.append(_multiple(value, r"\, ".join(texts)))
        return joined(terms, width)

    def _variable(self, name: str, width: int) -> str:
        if name.startswith("l"):
            _, row, column = name.split("_")
            return rf"\ell_{{{int(row) + 1}{int(column) + 1}}}"
        if name not in self.atoms:
            return self.names[int(name[1:])]
        kind, args, order = self.atoms[name]
        inside = [self.text(each, max(2, width // 2)) for each in args]
        if kind == "pow":
            return "({})^{{{}}}".format(*inside)
        root = r"\sqrt" + f"[{order}]" * (order != 2) + "{@}"
        shape = root if kind == "root" else _ATOMS.get(kind, rf"\operatorname{{{kind}}}(@)")
        return shape.replace("@", ", ".join(inside))
