"""Which figures the report has, where each belongs, and the files they are saved in."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files as resources
from typing import Any, NamedTuple
from urllib.parse import quote

from lemmalab.reporting.charts import exponent_plot, rate_plot, shared_plot
from lemmalab.reporting.overview import Overview, slug
from lemmalab.reporting.reading import Check

BOOK = "figures/figures.pdf"
EXPONENTS = "exponents"
_GENERIC = ("expectation", "big_o", "high_probability", "probability")
"""The kinds whose figures come by themselves, with titles that name no claim."""

MANY_CHECKS = 200
"""A report of more has plots of rates and constants only for main results and findings."""

_DRAWING = ("drawing.py", "compact.py", "numbers.py")


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    path: str
    svg: bytes
    page: int | None  # of the PDF
    check: Check | None

    @property
    def address(self) -> str:
        """The picture itself, for an attribute in double quotes. Base 64 is a third longer."""
        swapped = self.svg.rpartition(b"<!--")[0].replace(b"'", b"&#39;").replace(b'"', b"'")
        return "data:image/svg+xml," + quote(swapped, safe=" <>/='{}:;,")

    @property
    def size(self) -> list[int]:
        """Width and height, so that the page need not move when the picture has loaded."""
        box = re.findall(rb'viewBox="0 0 (\S+) (\S+)"', self.svg)[0]
        return [round(float(length)) for length in box]


class _Plan(NamedTuple):
    places: list[str]
    name: str
    figure: dict[str, Any]
    check: Check | None = None
    in_book: bool = True


def gallery(
    summary: Overview, earlier: Callable[[str], bytes]
) -> tuple[dict[str, list[Picture]], bytes]:
    """The pictures by the id of the claim or check that shows them, and their PDF."""
    planned: dict[str, _Plan] = {}
    for plan in _plan(summary):
        stem = slug(plan.name.encode("ascii", "ignore").decode())
        path = f"figures/{stem}.svg"
        planned[f"figures/{stem}.{len(planned)}.svg" if path in planned else path] = plan
    files = _drawn(planned, earlier) if planned else {}
    pictures: dict[str, list[Picture]] = defaultdict(list)
    pages = 0
    for path, (places, _, figure, check, in_book) in planned.items():
        pages += in_book
        caption, page = figure.get("caption") or "", pages if in_book else None
        picture = Picture(figure["title"], caption, path, files[path], page, check)
        for place in places:
            pictures[place].append(picture)
    return dict(pictures), files.get(BOOK, b"")


def _drawn(planned: dict[str, _Plan], earlier: Callable[[str], bytes]) -> dict[str, bytes]:
    """Each file ends with a digest of what it shows, so that one that is up to date is kept."""
    code = [resources(__package__).joinpath(name).read_text("utf-8") for name in _DRAWING]
    way = _digest([*code, version("matplotlib")])
    paged = [path for path, plan in planned.items() if plan.in_book]
    ends = {path: f"<!--{_digest([way, plan.figure])}-->" for path, plan in planned.items()}
    ends |= {BOOK: f"%{_digest([ends[path] for path in paged])}\n"} if paged else {}
    files = {path: old for path in ends if (old := earlier(path)).endswith(ends[path].encode())}
    bound = set() if BOOK in files else set(paged)
    if stale := [path for path in planned if path not in files or path in bound]:
        from lemmalab.reporting.drawing import draw_all  # matplotlib takes a second to load

        figures = [planned[path].figure for path in stale]
        svgs, book = draw_all(figures, [path in bound for path in stale])
        new = dict(zip(stale, svgs, strict=True)) | ({BOOK: book} if bound else {})
        files |= {path: content + ends[path].encode() for path, content in new.items()}
    return files


def _digest(value: object) -> str:
    return sha256(json.dumps(value, default=lambda array: array.tolist()).encode()).hexdigest()[:16]


def _plan(summary: Overview) -> Iterator[_Plan]:
    """A check holds the pictures of its own evidence. Those that illustrate go with the claim.

    A paper has many controls, and the numbers of one that was rejected say enough, as do those of a
    minor claim or a repair that holds. The PDF takes as long to draw as the rest, so it has only
    what could go into a talk or a review.
    """
    marks = [("control" if c.control else c.outcome, c.fit) for c in summary.sweeps if c.fit]
    if len(marks) > 1:
        yield _Plan([EXPONENTS], EXPONENTS, exponent_plot(marks))
    charts: dict[str | None, list[Check]] = defaultdict(list)
    for check in summary.checks.values():
        if check.fit and check.fit.chart:
            charts[check.fit.chart].append(check)
    shared = {title: members for title, members in charts.items() if len(members) > 1}
    for claim in summary.claims.values():
        for title, members in shared.items():
            if members[0].claim == claim.id:
                places = list(dict.fromkeys(check.claim for check in members))
                yield _Plan(places, f"{claim.id} {title}", _shared(str(title), members))
        for check in claim.checks:
            generic = check.kind in _GENERIC
            if check.outcome == "rejected" and (generic or check.rate) and claim.paper:
                continue
            is_ours = check.role in ("repair", "sharper")
            is_noted = check.defect or check.location or check.regressed
            is_minor = (is_ours or not claim.main) and not is_noted
            if (generic or check.rate) and is_minor and len(summary.checks) > MANY_CHECKS:
                continue
            is_central = (claim.main and check.of_statement) or not claim.paper
            wanted = not check.control and is_central
            if rate := check.rate:
                note = " (control)" if check.control else " (variant)" if check.varied else ""
                plot = rate_plot(rate, claim.name + note, check.control)
                in_book = wanted and rate.chart not in shared
                yield _Plan([check.id], check.id, plot, check, in_book)
            inside = check.control or check.defect or generic
            prefix = "Variant: " * check.varied + f"{claim.name}. " * generic
            in_book = not check.control and (bool(check.defect) or (is_central and not generic))
            for figure in (check.measured and check.measured.figures) or ():
                place = check.id if inside else claim.id
                name = check.id if generic else f"{claim.id} {figure['title']}"
                titled = figure | {"title": prefix + figure["title"]}
                yield _Plan([place], name, titled, check, in_book)


def _shared(title: str, members: list[Check]) -> dict[str, Any]:
    names = [check.name for check in members]
    sweeps = {c.name if names.count(c.name) == 1 else c.id: c.fit for c in members if c.fit}
    ids = ", ".join(f"`{check.id}`{' (a control)' * check.control}" for check in members)
    caption = f"Solid lines are fits, and dashed lines have the claimed slopes. From {ids}."
    return {**shared_plot(title, sweeps), "caption": caption}
