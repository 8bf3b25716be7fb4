"""Lays out the graph of which proofs use which claims, in columns from left to right."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from lemmalab.reporting.reading import Claim

BOX_HEIGHT, LABEL_HEIGHT, GAP, GUTTER, LONGEST_NAME = 36, 6, 12, 30, 28

# A claim's id; or an arrow's claim, a later column that it crosses, and the parts that it carries.
# Claims stand in the even columns, and the column after each holds the names of its parts.
Slot = str | tuple[str, int, str]


@dataclass(frozen=True)
class Node:
    id: str
    claim: Claim | None  # None if the run left it out
    name: str
    x: float
    y: float
    width: float


@dataclass(frozen=True)
class Arrow:
    used: str
    user: str
    path: str
    tainted: bool  # something false reaches the user along it
    label: str  # the parts that are used, unless it is the whole claim
    place: tuple[float, float]  # of the label


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    arrows: list[Arrow]
    width: float
    height: float


def graph(members: list[Claim], claims: dict[str, Claim]) -> Graph | None:
    """The members' proofs and what they use, or None if they use nothing."""
    carried = _carried(members, claims)
    depth = {id: 2 * column for id, column in _depths([edge[:2] for edge in carried]).items()}
    edges = [edge for edge in carried if depth[edge[0]] < depth[edge[1]]]
    routes: list[list[Slot]] = [
        [used, *((used, column, label) for column in range(depth[used] + 1, depth[user])), user]
        for used, user, _, label in edges
    ]
    if not routes:
        return None
    columns: list[list[Slot]] = [[] for _ in range(max(depth.values()) + 1)]
    for slot in dict.fromkeys(slot for route in routes for slot in route):
        columns[depth[slot] if isinstance(slot, str) else slot[1]].append(slot)
    y = _heights(columns, [link for route in routes for link in pairwise(route)])
    names = {id: _name(id, claims) for id in depth}
    x: dict[Slot, float] = {}
    widths: dict[Slot, float] = {}
    left = 2
    for index, column in enumerate(columns):
        if index % 2:
            labels = [s[2] for s in column if not isinstance(s, str) and depth[s[0]] == index - 1]
            width = round(5.2 * max(map(len, labels), default=0))
        else:
            longest = max((len(names[slot]) for slot in column if isinstance(slot, str)), default=0)
            width = max(118, round(6.6 * longest) + 12)
        x |= dict.fromkeys(column, left)
        widths |= dict.fromkeys(column, width)
        left += width + GUTTER

    def arrow(route: list[Slot], tainted: bool, label: str) -> Arrow:
        path = f"M{x[route[0]] + widths[route[0]]:g} {y[route[0]]:g}"
        for start, end in pairwise(route):
            middle = x[end] - GUTTER / 2 - 3
            path += f"C{middle:g} {y[start]:g} {middle:g} {y[end]:g} {x[end] - 6:g} {y[end]:g}"
            path += "" if isinstance(end, str) else f"h{widths[end] + 6}"
        place = x[route[1]] + widths[route[1]] / 2, y[route[1]] - 3
        return Arrow(str(route[0]), str(route[-1]), path, tainted, label, place)

    nodes = [
        Node(id, claims.get(id), names[id], x[id], y[id] - BOX_HEIGHT / 2, widths[id])
        for id in depth
        if id in x
    ]
    height = max(y.values()) + BOX_HEIGHT / 2 + 2
    arrows = [arrow(route, *edge[2:]) for route, edge in zip(routes, edges, strict=True)]
    return Graph(nodes, arrows, left - GUTTER + 2, height)


def _carried(members: list[Claim], claims: dict[str, Claim]) -> list[tuple[str, str, bool, str]]:
    """Each use: of what, by what, whether it is false or rests on what is, and of which parts."""
    edges: dict[tuple[str, str, bool], list[str]] = {}
    for user in members:
        false = {piece for pieces in user.behind.values() for piece in pieces}
        for id in user.uses:
            behind = claims[id].behind if id in claims else {}
            for part in user.uses_parts.get(id) or [""]:
                names = [name for name in behind if part in ("", name)]
                tainted = any((id, name) in false or behind[name] for name in names)
                edges.setdefault((id, user.id, tainted), []).append(part)
    return [(*edge, _short(", ".join(parts))) for edge, parts in edges.items()]


def _name(id: str, claims: dict[str, Claim]) -> str:
    return _short(claims[id].name if id in claims else id)


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


def _depths(edges: list[tuple[str, str]]) -> dict[str, int]:
    """Each claim stands to the right of all that it uses. A circular use is left undrawn."""
    depth: dict[str, int] = {}

    def visit(id: str) -> int:
        if id not in depth:
            depth[id] = -1
            depth[id] = 1 + max((visit(used) for used, user in edges if user == id), default=-1)
        return depth[id]

    for _, user in edges:
        visit(user)
    # A claim that uses nothing moves up to its first user, which shortens its arrows.
    for id in [id for id in depth if depth[id] == 0]:
        depth[id] = max(0, min((depth[user] for used, user in edges if used == id), default=0) - 1)
    return depth


def _heights(columns: list[list[Slot]], links: list[tuple[Slot, Slot]]) -> dict[Slot, float]:
    """Sorts each column by the mean height of its neighbours, which untangles most arrows."""
    neighbours: dict[Slot, list[Slot]] = defaultdict(list)
    for start, end in links:
        neighbours[start].append(end)
        neighbours[end].append(start)
    y: dict[Slot, float] = dict.fromkeys(neighbours, 0.0)
    for column in [*columns, *reversed(columns)] * 4:
        column.sort(key=lambda slot: fmean(y[other] for other in neighbours[slot]))
        sizes = [GAP + (BOX_HEIGHT if isinstance(s, str) else LABEL_HEIGHT) for s in column]
        for index, slot in enumerate(column):
            y[slot] = sum(sizes[:index]) + sizes[index] / 2 - sum(sizes) / 2
    top = min(y.values()) - BOX_HEIGHT / 2 - 2
    return {slot: height - top for slot, height in y.items()}
