"""The extent of each family of indexed symbols over which a sum runs."""

from lemmalab.reading.facts import Kind
from lemmalab.reading.formulas.nodes import Node, Unread, indexed, latex, symbol
from lemmalab.reading.meaning import symbols
from lemmalab.reading.meaning.algebra import linear
from lemmalab.reading.meaning.context import Array, Context, Span

Arrays = dict[tuple[str, int], Array]
Size = tuple[str, int]
"""A name, which is empty for none, plus a whole number."""


def laid_out(cx: Context) -> tuple[Arrays, dict[str, Size]]:
    """The arrays, and what each size that had to be given a name of its own stands for."""
    arrays: Arrays = {}
    named: dict[str, Size] = {}
    for family, count in dict.fromkeys((u.name, len(u.spans)) for u in cx.families if u.runs):
        uses = [each for each in cx.families if (each.name, len(each.spans)) == (family, count)]
        firsts, sizes = [], []
        for axis in range(count):
            spans = [use.spans[axis] for use in sorted(uses, key=lambda each: not each.runs)]
            first, (name, extra) = _extent(cx, family, spans)
            firsts.append(first)
            if name and extra > 0:
                named[fresh := f"({name}+{extra})"] = name, extra
                name = fresh
            node = symbol(name) if name else Node("number", str(extra))
            sizes.append(symbols.size(cx, node))
        plain = family not in cx.origins and "bullet" not in family and set(firsts) == {1}
        title = family if plain else f"{family}".replace("\\bullet", "\\cdot")
        if not plain and ("bullet" not in family or set(firsts) != {1}):
            title = indexed(
                f"[{title}]" if "cdot" in title else title, ",".join(f"{f}:" for f in firsts)
            )
        arrays[family, count] = Array(title, tuple(firsts), tuple(sizes))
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
    limits = [name for name in names if name not in "ijkts"] or names
    name = next((each for each in declared if each in names or each.isalpha()), "")
    if not name and len(limits) != 1:
        return first, (f"n_{{{len(cx.whole)}}}", 0)
    name = name or limits[0]
    return first, (name, max([at for each, at in tops if each == name], default=0) - first + 1)
