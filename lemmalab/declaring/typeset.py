"""A bound's SymPy expression as LaTeX, laid out as a paper would have it."""

from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter

_ROOTS = (sympy.S.Half, -sympy.S.Half)


def typeset(expression: sympy.Expr) -> str:
    # SymPy would set a name such as `error` as a product of five letters.
    words = [s for s in expression.free_symbols if len(str(s)) > 1 and sympy.latex(s) == str(s)]
    names = {word: rf"\operatorname{{{word}}}" for word in words}
    return _Printer({"symbol_names": names, "fold_frac_powers": True}).doprint(expression)


class _Printer(LatexPrinter):
    def _print_Mul(self, product: sympy.Mul) -> str:
        """The square roots share one sign, and a sum stands beside the fraction and not in it."""
        roots = [f for f in product.args if f.is_Pow and f.exp in _ROOTS and not f.is_number]
        roots = roots if len(roots) > 1 else []
        sums = [f for f in product.args if f.is_Add and any(map(_is_fraction, f.args))]
        if not (roots or sums):
            return super()._print_Mul(product)
        rest = sympy.Mul(*(factor for factor in product.args if factor not in roots + sums))
        lead = self._bracketed(rest) if rest.is_Add else self._print(rest)
        pieces = [{"1": "", "-1": "-"}.get(lead, lead)]
        if roots:
            inside = sympy.Mul(*(root.base ** (2 * root.exp) for root in roots))
            pieces.append(rf"\sqrt{{{self._print(inside)}}}")
        return " ".join([*pieces, *map(self._bracketed, sums)]).strip()

    def _bracketed(self, expression: Any) -> str:
        return rf"\left({self._print(expression)}\right)"


def _is_fraction(term: sympy.Expr) -> bool:
    return sympy.fraction(term)[1] != 1
