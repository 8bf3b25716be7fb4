"""Chooses the terms at which to take a lemma that a statement may cite."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress

from lemmalab.statements.statement import Functions, Statement
from lemmalab.statements.terms import BINDERS, Term, walk

MAX_INSTANCES = 6


def instances(lemma: Statement, statement: Statement) -> list[tuple[Term, ...]]:
    """List those that make a side of the lemma a part of the goal, and then mere renamings."""
    matches = [*itertools.islice(_matches(lemma, statement), MAX_INSTANCES - 2)]
    found = itertools.islice(_renamings(lemma, statement), MAX_INSTANCES)
    return [*dict.fromkeys(map(tuple, (*matches, *found)))][:MAX_INSTANCES]


def _matches(lemma: Statement, statement: Statement) -> Iterator[list[Term]]:
    names = {each.name for each in statement.variables}
    parts = [each for each in walk(*statement.goal.terms) if each.free <= names][::-1]
    pairs = [[*zip(lemma.goal.terms, statement.goal.terms, strict=True)]]
    pairs += [[(side, part)] for side in lemma.goal.terms if side.args for part in parts]
    seen = []
    for each in pairs:
        values: dict[str, Term] = {}
        if all(_match(*pair, values, {}) for pair in each) and values not in seen:
            seen.append(values)
            with suppress(KeyError, ValueError):  # a variable may be left without a term
                yield completed(lemma, statement, values)


def _match(pattern: Term, term: Term, values: dict[str, Term], bound: Mapping[Term, Term]) -> bool:
    """Add to `values` what makes the pattern this term. The checker does not rely on it."""
    if pattern in bound or len(pattern.shape) != len(term.shape):
        return bound.get(pattern) == term
    if pattern.op == "var":
        is_closed = term.free.isdisjoint(index.value for index in bound.values())
        return is_closed and values.setdefault(pattern.value, term) == term
    if (pattern.op, pattern.value, len(pattern.args)) != (term.op, term.value, len(term.args)):
        return False
    inner = {**bound, pattern.args[0]: term.args[0]} if pattern.op in BINDERS else bound
    return all(_match(*pair, values, inner) for pair in zip(pattern.args, term.args, strict=True))


def completed(lemma: Statement, statement: Statement, given: Mapping[str, Term]) -> list[Term]:
    """The sizes of the lemma's arrays follow from those of the terms."""
    wanted = [each for each in lemma.variables if not isinstance(each.domain, Functions)]
    values = {each.name: each.term for each in statement.variables} | dict(given)
    for variable in (each for each in wanted if each.shape):
        pairs = zip(variable.shape, values[variable.name].shape, strict=True)
        values |= {size.value: length for size, length in pairs if size.op == "var"}
    return [values[each.name] for each in wanted]


def _renamings(lemma: Statement, statement: Statement) -> Iterator[list[Term]]:
    """Yield ways to give the lemma's variables those of the statement, their namesakes first."""
    own = [each for each in statement.variables if not isinstance(each.domain, Functions)]
    wanted = [each for each in lemma.variables if not isinstance(each.domain, Functions)]
    if set(wanted) <= set(own):
        yield [each.term for each in wanted]
        if set(wanted) == set(own) and set(lemma.hypotheses) <= set(statement.hypotheses):
            return
    options = []
    for variable in wanted:
        kind = len(variable.shape), getattr(variable.domain, "whole", None)
        alike = [e for e in own if (len(e.shape), getattr(e.domain, "whole", None)) == kind]
        options.append(sorted(alike, key=lambda each, name=variable.name: each.name != name))  # type: ignore[misc]
    for chosen in itertools.islice(itertools.product(*options), 200):
        if len(set(chosen)) == len(chosen):
            yield [each.term for each in chosen]
