"""The extent of each family of indexed symbols over which a sum runs."""

from lemmalab.reading.facts import Kind
from lemmalab.reading.formulas.nodes import Node, Unread, indexed, latex, symbol
from lemmalab.reading.meaning import symbols
from lemmalab.reading.meaning.algebra import linear
from lemmalab.reading.meaning.context import Array, Context
from lemmalab.reading.meaning.spans import Span
from lemmalab.statements.terms import Term

Arrays = dict[tuple[str, int], Array]
Size = tuple[str, int]
"""A name, which is empty for none, plus a whole number."""


def laid_out(cx: Context) -> tuple[Arrays, dict[str, Size]]:
    """The arrays, and what each size that had to be given a name of its own stands for.

    If one array has T + 1 entries, so have all that depend on T, and their size is named T'.
    """
    extents = {}
    for family, count in dict.fromkeys((u.name, len(u.spans)) for u in cx.families if u.runs):
        uses = [each for each in cx.families if (each.name, len(each.spans)) == (family, count)]
        uses.sort(key=lambda each: not each.runs)
        columns = [[use.spans[axis] for use in uses] for axis in range(count)]
        runs = [any(low != high for low, high in spans) for spans in columns]
        extents[family, count] = [
            _extent(cx, family, spans) if own or not any(runs) else None
            for spans, own in zip(columns, runs, strict=True)
        ]
    sizes = sorted(each[1] for axes in extents.values() for each in axes if each)
    named = {f"{name}'": (name, extra) for name, extra in sizes if name and extra > 0}

    def size(name: str, extra: int) -> Term:
        name += "'" * (f"{name}'" in named)
        return symbols.size(cx, symbol(name) if name else Node("number", str(extra)))

    arrays = {}
    for (family, count), axes in extents.items():
        firsts = tuple(each[0] if each else None for each in axes)
        name = family.replace("\\bullet", "\\cdot")
        is_taken = family in cx.origins.keys() - {each.name for each in cx.arrays.values()}
        if is_taken or set(firsts) != {1}:
            starts = ",".join("\\cdot" if first is None else f"{first}:" for first in firsts)
            name = indexed(f"[{name}]" if name != family else name, starts)
        arrays[family, count] = Array(name, firsts, tuple(size(*each[1]) for each in axes if each))
    return arrays, named


def _extent(cx: Context, family: str, spans: list[Span]) -> tuple[int, Size]:
    forms = [(linear(low), linear(high)) for low, high in spans]
    lows = [low for low, _ in forms if low]
    highs = [high for _, high in forms if high]
    if len(lows) < len(forms):
        raise Unread(f"an index of ${family}$")
    rising = [sum(names.values()) + at for names, at in lows if min(names.values(), default=0) >= 0]
    first = min([1, *rising])
    declared = [
        latex(each)
        for k in cx.scope.of(Kind, family)
        for label, each in k.parameters
        if label == "last"
    ]
    tops = [(next(iter(names)), at) for names, at in highs if list(names.values()) == [1]]
    if not tops and all(not names for names, _ in highs) and len(highs) == len(forms):
        return first, ("", max(at for _, at in highs) - first + 1)
    names = list(dict.fromkeys(name for name, _ in tops))
    if any(name[0] == "|" for name in names) and len(set(spans)) > 1:
        raise Unread(f"${family}$, which is summed over a set and used outside it,")
    limits = [name for name in names if name not in "ijkts"] or names
    name = next((each for each in declared if each in names or each.isalpha()), "")
    if not name and len(limits) != 1:
        return first, (f"n_{{{family}}}", 0)
    name = name or limits[0]
    return first, (name, max([at for each, at in tops if each == name], default=0) - first + 1)
