"""The polynomials of an algebraic proof as formulas."""

import heapq
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from lemmalab.kernel.algebra import Branch
from lemmalab.kernel.atoms import Signs
from lemmalab.kernel.polynomials import Polynomial, number
from lemmalab.reporting.arguments.outline import formula, joined, length, letters

_LONG = 20
"""A root, a quotient or the like with more signs than this gets a name."""
_RELATIONS = {(-1,): "<", (0,): "=", (1,): ">", (-1, 0): r"\le", (0, 1): r"\ge", (-1, 1): r"\ne"}
_ATOMS = {
    "abs": "|@|",
    "floor": r"\lfloor @ \rfloor",
    "inverse": r"\left(\frac{1}{@}\right)",
    "exp": r"\exp(@)",
    "log": r"\log(@)",
    "pi": r"\pi",
}


Product = tuple[Any, list[tuple[Polynomial, int]]]
"""A coefficient, and factors with their powers."""


def _multiple(value: Any, text: str) -> tuple[bool, str]:
    size = abs(value)
    written = str(size.p) if size.q == 1 else rf"\tfrac{{{size.p}}}{{{size.q}}}"
    return value < 0, text if size == 1 and text else rf"{written}\, {text}" if text else written


def _raised(symbol: str, power: int) -> str:
    if power == 1:
        return symbol
    needs_brackets = re.match(r"(?!\\left\().*\^|\\sqrt", symbol)
    return f"({symbol})^{{{power}}}" if needs_brackets else f"{symbol}^{{{power}}}"


def relation(signs: Signs) -> str:
    return _RELATIONS.get(tuple(sorted(signs)), "")


class Writer:
    def __init__(self, branch: Branch, names: Sequence[str], width: int) -> None:
        self.ring, self.atoms = branch.ring, branch.translation.atoms
        self.names, self.width = names, width
        self._symbols, self._waiting = dict[str, str](), list[str]()
        self._letters = letters("wsc", names, 1)

    def introductions(self) -> list[str]:
        """Return the sentences that name the long atoms met since the last call."""
        found, self._waiting = self._waiting, []
        return found

    def vector(self, texts: Sequence[str]) -> str:
        parts = [self.text(self.ring.read(each)) for each in texts[: self.width // 2]]
        parts += [r"\cdots"] * (len(parts) < len(texts))
        return formula(f"({', '.join(parts)})", ".")

    @cached_property
    def symbols(self) -> Iterator[str]:
        return letters("DQE", self.names)

    def products(
        self, texts: Sequence[str], terms: Sequence[str]
    ) -> tuple[Polynomial, list[Product]]:
        factors, total, found = [*map(self.ring.read, texts)], self.ring.constant(0), []
        for text, *indices in map(str.split, terms):
            places = [*map(int, indices)]
            total += number(text) * self.ring.product(*(factors[place] for place in places))
            scale = number(text)
            powers = [(factors[p], places.count(p)) for p in dict.fromkeys(places)]
            for k, (factor, power) in enumerate(powers):
                if len(factor) == 1:
                    scale *= factor.leading_coefficient() ** power
                    powers[k] = factor / factor.leading_coefficient(), power
            powers.sort(key=lambda each: len(each[0]))
            found.append((scale, [each for each in powers if not each[0].is_one()]))
        return total, found

    def sum(self, products: Sequence[Product]) -> str:
        parts = [
            _multiple(c, r"\, ".join(self._power(*each) for each in powers))
            for c, powers in products[: self.width + 1]
        ]
        return joined(parts, self.width)

    def relation(self, value: Polynomial, signs: Signs, stop: str = "") -> str:
        """Put the negative terms on the other side."""
        below = self.ring.context.from_dict({powers: -c for powers, c in value.terms() if c < 0})
        return formula(f"{self.text(value + below)} {relation(signs)} {self.text(below)}", stop)

    def factorised(self, rows: Sequence[Sequence[Polynomial]]) -> str:
        cells = [[self.text(each) for each in row] for row in rows]
        if sum(map(length, cells[0])) > 45 or len(rows) ** 2 > 1.5 * self.width:
            diagonal = formula(", ".join(row[k] for k, row in enumerate(cells)))
            matrix = f"the semidefinite matrix with the diagonal {diagonal}"
            return rf"Write {matrix} as $\ell \ell^\top$, with $\ell$ lower triangular."
        rows_text = r" \\ ".join(" & ".join(row) for row in cells)
        matrix = rf"\begin{{pmatrix}} {rows_text} \end{{pmatrix}} = \ell \ell^\top"
        return rf"With $\ell$ lower triangular, write {formula(matrix, '.')}"

    def substituted(self, name: str, top: Polynomial, bottom: Polynomial) -> str:
        value = rf"\frac{{{self.text(top)}}}{{{self.text(bottom)}}}"
        value = self.text(top / bottom) if bottom.is_constant() else value
        return f"Substitute {formula(f'{self._variable(name, self.width)} = {value}', '.')}"

    def _power(self, base: Polynomial, power: int) -> str:
        text = self.text(base)
        is_bare = len(base) == 1 and base.leading_coefficient() == 1
        is_bare = is_bare and (power == 1 or (base.total_degree() == 1 and "^" not in text))
        return (text if is_bare else f"({text})") + f"^{{{power}}}" * (power > 1)

    def text(self, polynomial: Polynomial, width: int = 0) -> str:
        width = width or self.width
        found = heapq.nsmallest(width + 1, polynomial.terms(), lambda term: (term[1] < 0, term[0]))
        terms = []
        for powers, value in found:
            used = [(name, k) for name, k in zip(self.ring.places, powers, strict=True) if k]
            texts = [_raised(self._variable(name, width), k) for name, k in reversed(used)]
            terms.append(_multiple(value, r"\, ".join(texts)))
        return joined(terms, width)

    def _variable(self, name: str, width: int) -> str:
        if name.startswith("l"):
            _, row, column = name.split("_")
            return rf"\ell_{{{int(row) + 1}{int(column) + 1}}}"
        if name not in self.atoms:
            return self.names[int(name[1:])]
        if name not in self._symbols:
            text = self._symbols[name] = self._atom(name, width)
            if length(text) > _LONG:
                self._symbols[name] = next(self._letters)
                self._waiting.append(f"Put {formula(f'{self._symbols[name]} = {text}', '.')}")
        return self._symbols[name]

    def _atom(self, name: str, width: int) -> str:
        kind, args, order = self.atoms[name]
        inside = [self.text(each, width) for each in args]
        if args and len(args[0]) == 1 == args[0].total_degree() == args[0].leading_coefficient():
            inside[0] = re.sub(r"^\\left\((\\(?:sum|prod|max|min).*)\\right\)$", r"\1", inside[0])
        if kind == "pow":
            return "({})^{{{}}}".format(*inside)
        if kind in ("root", "inverse") and length(inside[0]) > 2 * _LONG:
            return f"({inside[0]})^{{{f'1/{order}' if kind == 'root' else -1}}}"
        root = r"\sqrt" + f"[{order}]" * (order != 2) + "{@}"
        shape = root if kind == "root" else _ATOMS.get(kind, rf"\operatorname{{{kind}}}(@)")
        return shape.replace("@", ", ".join(inside))
