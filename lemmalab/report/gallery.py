"""Which figures the report has, where each belongs, and the files they are saved in."""

import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from lemmalab.report.charts import exponent_plot, rate_plot, shared_plot
from lemmalab.report.drawing import draw_all
from lemmalab.report.reading import Check, Claim, Record

BOOK = "figures/figures.pdf"
EXPONENTS = "exponents"


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    path: str
    svg: bytes
    page: int  # of the PDF

    @property
    def address(self) -> str:
        return "data:image/svg+xml;base64," + b64encode(self.svg).decode()


def gallery(claims: list[Claim], sweeps: list[Check]) -> tuple[dict[str, list[Picture]], bytes]:
    """The pictures by the id of the check or claim that owns them, and the PDF of them all."""
    planned = list(_plan(claims, sweeps))
    svgs, book = draw_all([figure for _, _, figure in planned])
    pictures: dict[str, list[Picture]] = defaultdict(list)
    paths: set[str] = set()
    for page, ((owner, name, figure), svg) in enumerate(zip(planned, svgs, strict=True), 1):
        stem = slug(name.encode("ascii", "ignore").decode())
        path = f"figures/{stem}.svg"
        path = f"figures/{stem}.{page}.svg" if path in paths else path
        paths.add(path)
        caption = figure.get("caption") or ""
        pictures[owner].append(Picture(figure["title"], caption, path, svg, page))
    return dict(pictures), book


def slug(name: str) -> str:
    """A name fit for a file or an anchor."""
    return re.sub(r"\W+", "-", name.lower()).strip("-")[:80] or "figure"


def _plan(claims: list[Claim], sweeps: list[Check]) -> Iterator[tuple[str, str, Record]]:
    """Each figure, after its owner and the name for its file."""
    if sweeps:
        marks = [("control" if each.control else each.outcome, each.evidence) for each in sweeps]
        yield EXPONENTS, EXPONENTS, exponent_plot(marks)
    charts: dict[str, list[Check]] = defaultdict(list)
    for check in (check for claim in claims for check in claim.checks + claim.controls):
        if check.fitted and check.evidence.get("chart"):
            charts[check.evidence["chart"]].append(check)
    for claim in claims:
        for title, members in charts.items():
            if len(members) > 1 and members[0].claim == claim.id:
                yield claim.id, f"{claim.id} {title}", _shared(title, members)
        for check in claim.checks + claim.controls:
            if check.swept:
                yield check.id, check.id, rate_plot(vars(check))
            for figure in check.evidence.get("figures") or ():
                yield check.id, f"{claim.id} {figure['title']}", figure


def _shared(title: str, members: list[Check]) -> Record:
    quantities = [check.evidence.get("quantity") for check in members]
    evidences = [
        check.evidence
        if quantities.count(quantity) == 1
        else {**check.evidence, "quantity": f"{quantity or 'mean'} ({check.name})"}
        for check, quantity in zip(members, quantities, strict=True)
    ]
    ids = ", ".join(f"`{check.id}`" for check in members)
    return {**shared_plot(title, evidences), "caption": f"Drawn together: {ids}."}
