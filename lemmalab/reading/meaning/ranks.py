"""The names of symbols, and the shapes that a paper declares for them."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

from lemmalab.reading.facts import Kind, Scope
from lemmalab.reading.formulas.nodes import Node

A = TypeVar("A")
B = TypeVar("B")
Key = tuple[str, str]
"""A name, with one "_" for each of its indices, or with "()" for its values."""

SCALARS = {f"\\{name}" for name in ("eta", "alpha", "beta", "gamma", "lambda", "rho", "tau")}
SCALARS |= {"\\sigma", "\\mu", "\\kappa", "\\epsilon", "\\varepsilon", "\\delta", *"LCTNntkc"}
PARAMETERS = SCALARS - {"C"} | set("absmdKGpe")
"""The letters that papers use for what is not random."""

_CAPITALS = ("Sigma", "Lambda", "Gamma", "Omega", "Phi", "Psi", "Pi", "Delta", "Theta")
FUNCTION_LETTERS = {*"fghFGH", "\\phi", "\\varphi", "\\psi", "\\Phi", "\\Psi", "\\ell", "\\Pi"}
_PROJECTIONS = ("\\Pi", "\\mathrm{proj}", "\\mathrm{Proj}", "\\mathcal{P}")
PROXIMAL = ("\\mathrm{prox}", "\\mathrm{Prox}")
IDENTITIES = ("I", "\\mathbf{I}", "\\mathrm{Id}", "\\mathbb{I}", "\\mathrm{id}")
INDICATORS = ("\\mathbb{1}", "\\mathbf{1}", "\\mathbb{I}", "\\mathbf{I}", "I", "1", "\\chi")


def remembered(function: Callable[[Scope, A], B]) -> Callable[[Scope, A], B]:
    """Work out only once, for each scope, what depends on nothing but it and one argument."""

    @wraps(function)
    def recalled(scope: Scope, argument: A) -> B:
        if (mark := (function, argument)) not in scope.memory:
            scope.memory[mark] = function(scope, argument)
        return scope.memory[mark]

    return recalled


def key(node: Node) -> Key:
    return node.text, "_" * len(node.kids)


@lru_cache(maxsize=2000)
def letter(name: str) -> str:
    """A name without its accents, its font and its labels."""
    return name.lstrip("{").partition("^")[0].partition("_")[0].rpartition("{")[2].rstrip("}'")


def is_capital(name: str) -> bool:
    core = letter(name)
    return (len(core) == 1 and core.isupper()) or core[1:] in _CAPITALS


def is_bold(name: str) -> bool:
    return "\\mathbf" in name or "\\boldsymbol" in name or "\\vec" in name


def is_set(name: str) -> bool:
    """Whether an index is a set by its looks."""
    return "\\mathcal" in name or letter(name) == "S"


def is_projection(head: Node) -> bool:
    """Or a proximal step. The values of either have the shape of their arguments."""
    if head.text == "P":
        return len(head.kids) == 1 and is_capital(head.kids[0].text)
    return head.text in PROXIMAL or (head.text in _PROJECTIONS and len(head.kids) == 1)


@remembered
def written(scope: Scope, wanted: Key) -> tuple[Node | None, ...] | None:
    """The shape that the paper gives to a symbol, with sizes from an older line if need be."""
    kinds = [each for each in scope.of(Kind, wanted[0]) if key(each.head) == wanted]
    shapes = [each.shape for each in kinds if each.shape is not None]
    arrays = [s for s in shapes if s and (len(s) == len(shapes[0]) or kinds[0].shape == ())]
    arrays = arrays if shapes and shapes[0] else []
    return next((s for s in arrays if None not in s), shapes[0] if shapes else None)


@remembered
def declared(scope: Scope, wanted: Key) -> tuple[Node | None, ...] | None:
    """That shape, where a matrix of one row or one column is a vector."""
    shape = written(scope, wanted)
    if shape and len(shape) == 2:
        return tuple(each for each in shape if not each or each.text != "1")
    return shape


def is_row(scope: Scope, wanted: Key) -> bool:
    shape = written(scope, wanted) or ()
    return len(shape) == 2 and [bool(e and e.text == "1") for e in shape] == [True, False]


def is_transposed(node: Node) -> bool:
    """Whether it is (...)^T or x^T for a Latin letter x, where T is unlikely to be a power."""
    if node.kind != "power" or node.kids[1] != Node("symbol", "T"):
        return False
    inner = [each for each in node.kids[0].walk() if each.kind in ("symbol", "number")]
    return bool(inner) and inner[0].kind == "symbol" and inner[0].text not in (*SCALARS, "e")


def averaging(head: Node) -> str:
    """ "E", "P", "Var" or "Cov" if a symbol or a function may be that operator."""
    if head.kind == "function":
        return {"Var": "Var", "Cov": "Cov", "Pr": "P"}.get(head.text, "")
    name = (
        head.text.lstrip("{").partition("_")[0].partition("^")[0] if head.kind == "symbol" else ""
    )
    return _AVERAGING.get(name, "")


_AVERAGING = {form % each: each for each in "EP" for form in ("%s", "\\mathbb{%s}", "\\mathbf{%s}")}
_AVERAGING["\\mathbb{V}"] = "Var"
