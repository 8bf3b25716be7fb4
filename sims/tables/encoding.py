"""Turns a table's columns into a target, groups and features, or says why it cannot."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sims.tables.cells import MAX_WORDS
from sims.tables.groups import group_column, make_groups
from sims.tables.messages import flags, plural, quote
from sims.tables.reading import Table
from sims.tables.totals import refuse_totals
from sims.tables.variables import Variable, as_variable, describe, order

MAX_LEVELS = 1000
COUNTER_NAME = r"(?i:(^|[\W_])id|^(index|rownames|column 1|unnamed: 0))$|[a-z]I[dD]$"
AMOUNT = re.compile(r"\W{0,3}\d[\d\W]*[^\W\d]{0,3}")


@dataclass(frozen=True)
class Dataset:
    target: Variable  # a text target has two levels, and so the values 0 and 1
    group: Variable  # always with levels
    features: tuple[Variable, ...]  # by name, so that the order of the columns plays no part
    missing: dict[str, int]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def encode(table: Table) -> Dataset:
    refuse_totals(table)
    request = table.request
    column, warnings = group_column(table)
    variables = {
        name: column if name == request.group else as_variable(table, name)
        for name in sorted(table.columns, key=order)
    }
    missing = {name: int(np.isnan(each.values).sum()) for name, each in variables.items()}
    target = _target(variables.pop(request.target))
    group = make_groups(column, request.trade_off, request.split)
    if request.group not in request.keep:
        del variables[request.group]

    _refuse_identifiers(list(variables.values()))
    _refuse_many_levels([x for x in variables.values() if x.name not in request.categorical])
    constant = [name for name, each in variables.items() if _is_constant(each)]
    counters = [
        name
        for name, each in variables.items()
        if name not in (*request.keep, *constant) and _numbers_the_rows(each)
    ]
    features = tuple(each for name, each in variables.items() if name not in constant + counters)
    if not features:
        raise ValueError("no feature is left: the table needs a third column that varies")

    notes = [*table.notes, *_readings(table, target, features), *_gaps(features, missing)]
    if constant:
        notes.append(f"Left out as empty or constant: {quote(constant, 10)}.")
    if counters:
        warnings.append(
            f"Left out {quote(counters)} as an identifier: every row has its own whole number. "
            f"To use it anyway, pass {flags('--keep', counters)}."
        )
    if amounts := [x.name for x in features if x.name not in request.categorical and _amounts(x)]:
        warnings.append(
            f"Read {quote(amounts)} as categories, but the values look like amounts or dates. "
            f"Write them as plain numbers, or confirm with {flags('--categorical', amounts)}."
        )
    if missing[group.name]:
        first = table.where(np.argmax(np.isnan(group.values)))
        warnings.append(
            f"Left out {plural(missing[group.name], 'row')} with no value in the group column "
            f"{quote([group.name])} (the first is {first})."
        )
    counted = {name: count for name, count in missing.items() if count}
    return Dataset(target, group, features, counted, tuple(notes), tuple(warnings))


def _readings(table: Table, target: Variable, features: Sequence[Variable]) -> Iterator[str]:
    if target.levels:
        yield f"The target is 1 for {quote(target.levels[1:])}, else 0."
    if categories := [each.name for each in features if each.levels]:
        yield f"Read as categories: {quote(categories, 10)}."
    for name in sorted(table.columns, key=order):
        if respelled := table.columns[name].respelled:
            rare, usual = zip(*respelled, strict=True)
            yield f"In {quote([name])}, read {quote(rare)} as {quote(usual)}."


def _gaps(features: Sequence[Variable], missing: dict[str, int]) -> Iterator[str]:
    if counts := {each.name: missing[each.name] for each in features if missing[each.name]}:
        worst = max(counts, key=counts.__getitem__)
        yield (
            f"Missing feature cells: {sum(counts.values()):,} in {plural(len(counts), 'column')}, "
            f"most in {quote([worst])} ({counts[worst]:,}). A number is filled with the training "
            "mean; a category counts as one more level."
        )


def _target(target: Variable) -> Variable:
    name = quote([target.name])
    if len(target.levels) > 2:
        raise ValueError(
            f"the target {name} is text with {describe(target)}: choose a column of plain numbers, "
            "or one with two values such as yes and no"
        )
    labels = target.values[~np.isnan(target.values)]
    if len(labels) > 1 and labels.min() == labels.max():
        raise ValueError(f"the target {name} is the same in every labelled row: choose another")
    return target


def _refuse_identifiers(features: list[Variable]) -> None:
    def identifies(variable: Variable) -> bool:
        rows = np.count_nonzero(~np.isnan(variable.values))
        return len(variable.levels) > min(MAX_WORDS, max(10, rows / 2))

    if found := [variable for variable in features if identifies(variable)]:
        names = [variable.name for variable in found]
        raise ValueError(
            f"column {quote(names[:1])} looks like an identifier, with {describe(found[0])}"
            + (f" (likewise {quote(names[1:])})" if names[1:] else "")
            + f": pass {flags('--drop', names[:10])}; write dates and amounts as plain numbers"
        )


def _refuse_many_levels(features: list[Variable]) -> None:
    for variable in features:
        if len(variable.levels) > MAX_LEVELS:
            raise ValueError(
                f"column {quote([variable.name])} has {describe(variable)}, past the limit of "
                f"{MAX_LEVELS:,}: merge rare ones, or pass {flags('--drop', [variable.name])}, or "
                f"{flags('--categorical', [variable.name])} to wait some minutes for the fit"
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
    named = re.search(COUNTER_NAME, variable.name)
    dense = np.ptp(values) < 1.2 * len(values)
    return bool(named or dense) and len(np.unique(values)) == len(values)


def _amounts(variable: Variable) -> bool:
    """Many levels, nearly all like $12.50, 7%, 3 kg or 2024-01-31."""
    alike = sum(bool(AMOUNT.fullmatch(level)) for level in variable.levels)
    return alike > max(10, 0.9 * len(variable.levels))
