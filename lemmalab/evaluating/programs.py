"""Compiles terms into a list of steps. An `Arithmetic` says what each step does."""

from collections.abc import Callable, Container, Iterable, Mapping
from functools import lru_cache
from typing import Any

from lemmalab.statements.terms import BINDERS, Term, walk

MAX_TERMS = 100_000
"""Of one indexed sum or product."""

Values = Mapping[str, Any]
Arithmetic = Callable[[Term], Callable[..., Any]]
"""Gives the function from the values of a term's `operands` to its own, or raises ValueError.

That of a variable converts the value that is given for it.
"""

Step = tuple[Term, Callable[..., Any], tuple[Term, ...]]


def operands(term: Term) -> tuple[Term, ...]:
    """Those of a sum are its ends, and the largest parts of its body that the index leaves alone.

    The first of a call is the function itself, which is written as a call without a point.
    """
    if term.op in BINDERS:
        return (*term.args[1:3], *_invariants(term))
    if term.op in ("call", "gradient") and term.args:
        return (Term("call", (), term.value), *term.args)
    return term.args


@lru_cache(maxsize=4096)
def _invariants(term: Term) -> tuple[Term, ...]:
    name, body = term.args[0].value, term.args[3]
    parts = walk(body, *body.shape, parts=lambda each: operands(each) if name in each.free else ())
    return tuple(each for each in parts if name not in each.free)


def steps(roots: Iterable[Term], arithmetic: Arithmetic, known: Container[Term] = ()) -> list[Step]:
    """List the steps from the terms that are `known` to the roots."""
    return [(t, arithmetic(t), operands(t)) for t in walk(*roots, known=known, parts=operands)]


def take(program: Iterable[Step], known: dict[Term, Any]) -> dict[Term, Any]:
    for term, function, parts in program:
        known[term] = function(*[known[each] for each in parts])
    return known


def body(term: Term, arithmetic: Arithmetic) -> Callable[..., list[Any]]:
    """For a sum or the like: from the index and the operands past the ends, to body and sizes."""
    given, wanted = (term.args[0], *_invariants(term)), (term.args[3], *term.args[3].shape)
    program = steps(wanted, arithmetic, given)

    def run(*values: Any) -> list[Any]:
        known = take(program, dict(zip(given, values, strict=True)))
        return [known[each] for each in wanted]

    return run


def require_few(term: Term, first: int, last: int) -> range:
    if last - first >= MAX_TERMS:
        raise OverflowError(f"a {term.op} has more than {MAX_TERMS:,} terms")
    return range(first, last + 1)


class Program:
    """A function from the variables' values to those of `terms`, which share their work."""

    def __init__(self, terms: tuple[Term, ...], arithmetic: Arithmetic) -> None:
        self.terms, every = terms, steps(terms, arithmetic)
        self.inputs = [(term, convert) for term, convert, _ in every if _is_input(term)]
        self.steps = [step for step in every if not _is_input(step[0])]

    def known(self, values: Values) -> dict[Term, Any]:
        """Return the value of every step."""
        return take(self.steps, {t: convert(values[t.value]) for t, convert in self.inputs})

    def __call__(self, values: Values) -> list[Any]:
        known = self.known(values)
        return [known[term] for term in self.terms]


def _is_input(term: Term) -> bool:
    return term.op in ("var", "call") and not term.args


compiled = lru_cache(maxsize=4096)(Program)
