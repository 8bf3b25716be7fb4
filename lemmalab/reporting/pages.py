"""Fills the templates."""

from base64 import b64encode
from collections.abc import Callable
from importlib.resources import files as resources
from typing import Any

import jinja2

from lemmalab.reporting import (
    evidence,
    factors,
    lines,
    numbers,
    overview,
    rates,
    symbols,
    text,
    vocabulary,
)
from lemmalab.reporting.gallery import BOOK, EXPONENTS, gallery
from lemmalab.reporting.graph import BOX_HEIGHT, graph
from lemmalab.storing.results import parse

MAX_EMBEDDED = 300_000
"""Up to so many bytes of figures, the page holds a copy of each and works as one file."""

FONT = "figures/maths.woff2"


def render(
    record: dict[str, Any], earlier: Callable[[str], bytes] = lambda path: b""
) -> dict[str, bytes]:
    """The report's files by relative path: index.html, README.md, and the figures in figures/.

    `record` is what a results.json of any released format holds. The same gives the same bytes.
    `earlier` gives what an earlier report had at a path, which spares drawing a figure again.
    """
    summary = overview.overview(parse(record))
    pictures, book = gallery(summary, earlier)
    pages = templates(summary)
    graphs = {
        paper.key: pages.get_template("graph.svg").render(graph=layout, paper=paper)
        for paper in summary.papers
        if (layout := graph(paper.claims, summary.claims))
    }
    pages.globals |= {"pictures": pictures, "book": bool(book), "graphs": graphs}
    drawn = {picture.path: picture.svg for group in pictures.values() for picture in group}
    pages.globals["embeds"] = embeds = sum(map(len, drawn.values())) <= MAX_EMBEDDED
    body = pages.get_template("body.html").render()
    font = resources(__package__).joinpath("fonts/maths.woff2").read_bytes() * ("<math" in body)
    address = f"data:font/woff2;base64,{b64encode(font).decode()}" if embeds else FONT
    page = pages.get_template("index.html").render(body=body, font=font and address)
    files = {"index.html": page, "README.md": pages.get_template("twin.md").render()}
    files |= {f"figures/uses.{key}.svg": svg for key, svg in graphs.items()}
    return (
        {path: content.encode(errors="replace") for path, content in files.items()}
        | drawn
        | ({BOOK: book} if book else {})
        | ({FONT: font} if font and not embeds else {})
    )


def templates(summary: overview.Overview) -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("lemmalab.reporting"),
        autoescape=jinja2.select_autoescape(["html", "svg"]),
        bytecode_cache=jinja2.FileSystemBytecodeCache(),  # compiling is most of a small report
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    filters: list[Any] = [
        *(text.code, text.formula, text.web_address, text.source_address),
        *(factors.tables, symbols.tidy, lines.tallies, lines.breach, lines.line_facts),
        *(lines.halves, lines.consequence, lines.wanted, lines.suspects),
        *(evidence.facts, evidence.run_facts, evidence.gist, evidence.headline),
        *(evidence.unproved, rates.claimed, rates.measured, rates.sentences),
        *(overview.slug, overview.caught, overview.statuses, overview.conditions),
        *(overview.ledger, overview.leanings),
    ]
    pages.filters |= {function.__name__: function for function in filters} | {
        "prose": text.html,
        "md": text.markdown,
        "plain": text.escape_markdown,
        "counted": numbers.count,
    }
    constants = vars(vocabulary) | vars(overview)
    pages.globals |= {name: value for name, value in constants.items() if name.isupper()} | {
        "FACTOR_TERMS": factors.TERMS,
        "BOOK": BOOK,
        "EXPONENTS": EXPONENTS,
        "BOX_HEIGHT": BOX_HEIGHT,
        "run": summary.run,
        "claims": summary.claims,
        "overview": summary,
    }
    return pages
