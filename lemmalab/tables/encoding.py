"""Turns a table's columns into a target, groups and features, or says why it cannot."""

import re
import shlex
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lemmalab.tables.cells import MAX_WORDS, NUMBER, Column, fold, plural, quote
from lemmalab.tables.reading import Table
from theory.arrays import Array

MAX_GROUPS = 200
LARGEST = 1e100  # squares of larger numbers would overflow in the sums


@dataclass(frozen=True)
class Variable:
    """A column of one kind: numbers, or indices into `levels`. NaN is a missing cell."""

    name: str
    values: Array
    levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Dataset:
    target: Variable  # a text target has two levels, and so the values 0 and 1
    group: Variable  # always with levels
    features: tuple[Variable, ...]  # by name, so that the order of the columns plays no part
    missing: dict[str, int]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def encode(table: Table) -> Dataset:
    request = table.request
    variables = {name: _variable(table, name) for name in sorted(table.columns, key=_order)}
    missing = {name: int(np.isnan(each.values).sum()) for name, each in variables.items()}
    target = _target(variables.pop(request.target))
    group = _groups(variables[request.group], request.trade_off, request.split)
    if request.group not in request.keep:
        del variables[request.group]

    _refuse_identifiers(list(variables.values()))
    constant = [name for name, each in variables.items() if _is_constant(each)]
    counters = [
        name
        for name, each in variables.items()
        if name not in (*request.keep, *constant) and _numbers_the_rows(each)
    ]
    features = tuple(each for name, each in variables.items() if name not in constant + counters)
    if not features:
        raise ValueError("no feature is left: the table needs a third column that varies")

    notes, warnings = list(table.notes), []
    if target.levels:
        notes.append(f"The target is 1 for {quote(target.levels[1:])}, else 0.")
    if categories := [each.name for each in features if each.levels]:
        notes.append(f"Read as categories: {quote(categories, 10)}.")
    for name in missing:
        if respelled := table.columns[name].respelled:
            rare, usual = zip(*respelled, strict=True)
            notes.append(f"In {quote([name])}, read {quote(rare)} as {quote(usual)}.")
    if gaps := sorted(
        (each.name for each in features if missing[each.name]), key=missing.__getitem__
    ):
        notes.append(
            f"Missing feature cells: {sum(missing[name] for name in gaps):,} in "
            f"{plural(len(gaps), 'column')}, most in {quote(gaps[-1:])} ({missing[gaps[-1]]:,}). "
            "A number is filled with the training mean; a category counts as one more level."
        )
    if constant:
        notes.append(f"Left out as empty or constant: {quote(constant, 10)}.")
    if counters:
        warnings.append(
            f"Left out {quote(counters)} as an identifier: every row has its own whole number. "
            f"To use it anyway, pass {flags('--keep', counters)}."
        )
    if missing[group.name]:
        first = table.where(np.argmax(np.isnan(group.values)))
        warnings.append(
            f"Left out {plural(missing[group.name], 'row')} with no value in the group column "
            f"{quote([group.name])} (the first is {first})."
        )
    counted = {name: count for name, count in missing.items() if count}
    return Dataset(target, group, features, counted, tuple(notes), tuple(warnings))


def flags(option: str, values: list[str]) -> str:
    """The words to add to the command line."""
    return " ".join(
        f"{option} {shlex.quote(value) if value.isprintable() else repr(value)}" for value in values
    )


def _order(text: str) -> tuple[str, str]:
    return fold(text), text


def _variable(table: Table, name: str) -> Variable:
    column = table.columns[name]
    if (huge := np.abs(column.numbers) > LARGEST).any():
        raise ValueError(
            f"{table.where(huge.argmax())} has {column.numbers[huge][0]:g} in column "
            f"{quote([name])}, which is infinite or too large: correct or empty the cell"
        )
    if column.codes is None:
        variable = Variable(name, column.numbers)
        return _as_levels(variable) if name in table.request.categorical else variable
    if name not in table.request.categorical:
        _refuse_stray_words(table, column, column.codes)
    numeric = _as_levels(Variable(name, column.numbers))
    levels = (*numeric.levels, *sorted(column.words, key=_order))
    place = {level: index for index, level in enumerate(levels)}
    places = np.array([place[word] for word in column.words])
    return Variable(name, np.where(column.codes < 0, numeric.values, places[column.codes]), levels)


def _as_levels(variable: Variable) -> Variable:
    present = ~np.isnan(variable.values)
    values = variable.values.copy()
    distinct, values[present] = np.unique(values[present], return_inverse=True)
    levels = tuple(repr(number).removesuffix(".0") for number in distinct.tolist())
    return Variable(variable.name, values, levels)


def _refuse_stray_words(table: Table, column: Column, codes: NDArray[np.int32]) -> None:
    """One slip in a column of numbers must not turn every number into a category."""
    numbers = column.numbers[~np.isnan(column.numbers)]
    name = quote([column.name])
    for code, word in enumerate(column.words):
        if re.search("[.,]", word) and any(NUMBER[mark].fullmatch(fold(word)) for mark in ".,"):
            raise ValueError(
                f"{table.where(np.argmax(codes == code))} has {quote([word])} in column {name}, "
                "and the decimal mark is unclear: use one mark throughout and name it with "
                f"--decimal . or --decimal , (for labels, {flags('--categorical', [column.name])})"
            )
    if len(numbers) >= (codes >= 0).sum() or len(np.unique(numbers)) > len(column.words):
        row = np.argmax(codes >= 0)
        word = column.words[codes[row]]
        raise ValueError(
            f"{table.where(row)} has {quote([word])} in column {name}, which otherwise holds "
            f"numbers: correct it, pass {flags('--missing', [word[:80]])} if it means a missing "
            f"value, or {flags('--categorical', [column.name])} if the numbers are labels"
        )


def _count(variable: Variable) -> str:
    many = len(variable.levels) > MAX_WORDS
    count = f"over {MAX_WORDS:,}" if many else f"{len(variable.levels):,}"
    return f"{count} different values, such as {quote(variable.levels[:3])}"


def _target(target: Variable) -> Variable:
    name = quote([target.name])
    if len(target.levels) > 2:
        raise ValueError(
            f"the target {name} is text with {_count(target)}: choose a column of plain numbers, "
            "or one with two values such as yes and no"
        )
    labels = target.values[~np.isnan(target.values)]
    if len(labels) > 1 and labels.min() == labels.max():
        raise ValueError(f"the target {name} is the same in every labelled row: choose another")
    return target


def _groups(column: Variable, trade_off: str, split: str | None) -> Variable:
    name = quote([column.name])
    if np.isnan(column.values).all():
        raise ValueError(f"the group column {name} is empty: choose another with --group")
    if split is not None:
        return _split(column, split)
    group = column if column.levels else _as_levels(column)
    if len(group.levels) == 1:
        raise ValueError(
            f"the group column {name} holds a single group, {quote(group.levels)}: a trade-off "
            "needs at least two, so choose another with --group"
        )
    halve = "--split VALUE to set one against the rest"
    if not column.levels:
        halve = "--split median (or a threshold) to make two groups"
    too_many = len(group.levels) > min(MAX_GROUPS, len(group.values) / 2)
    if trade_off == "fairness" and len(group.levels) > 2:
        raise ValueError(
            f"fairness needs two groups, but {name} has {_count(group)}: pass {halve}"
            + ("" if too_many else ", or --trade-off groups to keep them all")
        )
    if len(group.levels) > MAX_GROUPS:
        raise ValueError(
            f"the limit is {MAX_GROUPS} groups, but {name} has {_count(group)}: pass {halve}"
        )
    return group


def _split(column: Variable, split: str) -> Variable:
    name = quote([column.name])
    if len(column.levels) > MAX_WORDS:
        raise ValueError(f"the group column {name} has {_count(column)}: choose another")
    if column.levels:
        keys = [fold(level) for level in column.levels]
        if fold(split) not in keys:
            raise ValueError(
                f"--split must be a value of the text column {name} ({quote(column.levels)}), "
                f"not {quote([split])}"
            )
        chosen = keys.index(fold(split))
        second = column.values != chosen
        levels = (column.levels[chosen], f"not {column.levels[chosen]}")
    else:
        try:
            cut = np.nanmedian(column.values) if fold(split) == "median" else float(split)
        except ValueError:
            raise ValueError(
                f"--split must be median or a number for the column {name}, not {quote([split])}"
            ) from None
        second = column.values > cut
        levels = (f"up to {cut:.12g}", f"above {cut:.12g}")
    group = Variable(column.name, np.where(np.isnan(column.values), np.nan, second), levels)
    if np.nanmin(group.values) == np.nanmax(group.values):
        raise ValueError(
            f"--split leaves a single group, as every row of {name} is "
            f"{quote([levels[int(np.nanmin(group.values))]])}: split at another value"
        )
    return group


def _refuse_identifiers(features: list[Variable]) -> None:
    def identifies(variable: Variable) -> bool:
        rows = np.count_nonzero(~np.isnan(variable.values))
        return len(variable.levels) > min(MAX_WORDS, max(10, rows / 2))

    if found := [variable for variable in features if identifies(variable)]:
        names = [variable.name for variable in found]
        raise ValueError(
            f"column {quote(names[:1])} looks like an identifier, with {_count(found[0])}"
            + (f" (likewise {quote(names[1:])})" if names[1:] else "")
            + f": pass {flags('--drop', names[:10])}; write dates and amounts as plain numbers"
        )


def _is_constant(variable: Variable) -> bool:
    absent = np.isnan(variable.values)
    if variable.levels:
        return len(variable.levels) + bool(absent.any()) < 2
    return bool(absent.all() or np.nanmin(variable.values) == np.nanmax(variable.values))


def _numbers_the_rows(variable: Variable) -> bool:
    """Distinct whole numbers that all but fill their range, or stand under a name like `id`."""
    values = variable.values
    if variable.levels or not np.array_equal(values, np.round(values)):
        return False
    named = re.search(r"(^|[\W_])(?i:id)$|[a-z]I[dD]$", variable.name)
    dense = np.ptp(values) < 1.2 * len(values)
    return bool(named or dense) and len(np.unique(values)) == len(values)
