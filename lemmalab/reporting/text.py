"""Prose with $LaTeX$ and `code` in it, as HTML or as Markdown. Whatever else it holds is text."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from markupsafe import Markup, escape

from lemmalab.reporting.mathml import mathml

# As in Pandoc, an inline formula hugs its dollars and no digit follows it: "$5 or $6" is prose.
SPANS = re.compile(
    r"(?<!\\)\$\$(?P<display>[^`]+?)\$\$"
    r"|(?<![\\$])\$(?P<inline>[^\s$`](?:[^$`]*?[^\s$`\\])?)\$(?!\d)"
    r"|`(?P<code>[^`]+)`"
)


def spans(text: str) -> Iterator[tuple[str, str]]:
    """Pairs of a kind (text, code, inline or display) and its content."""
    end = 0
    for match in SPANS.finditer(text):
        yield "text", text[end : match.start()].replace("\\$", "$")
        kind = str(match.lastgroup)
        content = " ".join(match[kind].split())
        broken = kind != "code" and mathml(content, kind == "display") is None
        yield ("code", match[0]) if broken else (kind, content)
        end = match.end()
    yield "text", text[end:].replace("\\$", "$")


def html(text: str | None) -> Markup:
    """Phrasing content, so it may stand in a paragraph, a heading or a table's cell."""
    parts = []
    for kind, content in spans((text or "").strip()):
        if kind == "text":
            parts.append(re.sub(r"\n\s*\n", '<span class="break"></span>', escape(content)))
        elif kind == "code":
            parts.append(f"<code>{escape(content)}</code>")
        elif kind == "inline":
            parts.append(str(mathml(content, False)))
        else:
            parts.append(f'<span class="display">{mathml(content, True)}</span>')
    return Markup("".join(parts))


def markdown(text: str | None, blocks: bool = False) -> str:
    """One line of Markdown that is safe in a list or a table; with `blocks`, whole paragraphs.

    Formulas stand in code spans and fences, which git hosts typeset and other viewers leave alone.
    """
    parts = []
    for kind, content in spans((text or "").strip()):
        if kind == "text":
            paragraphs = re.split(r"\n\s*\n", content) if blocks else [content]
            parts.append("\n\n".join(map(escape_markdown, paragraphs)))
        elif kind == "code":
            parts.append(code(content))
        elif kind == "display" and blocks:
            parts.append(f"\n\n```math\n{_for_git_hosts(content)}\n```\n\n")
        else:
            parts.append(f"$`{_for_git_hosts(content)}`$")
    return re.sub(r" *\n\n[\n ]*", "\n\n", "".join(parts)).strip()


def formula(latex: str) -> str:
    """A text that holds just this formula."""
    latex = " ".join(re.sub(r"\\?\$|`", " ", latex).split()).removesuffix("\\").strip()
    return f"${latex}$" if latex else ""


def code(text: str) -> str:
    """A Markdown code span. A bar would end a table's cell, so its look-alike stands in."""
    line = " ".join(text.split()).replace("|", "\N{DIVIDES}")
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}" if line else ""


def escape_markdown(text: str) -> str:
    """Plain text on one line, with nothing in it that Markdown would act on."""
    text = re.sub(r"[\\`*_\[\]<>|$&~#!@]|:(?=//)", r"\\\g<0>", re.sub(r"\s+", " ", text))
    return re.sub(r"^( ?\d*)([-+=.)])(?=[-= ]|$)", _not_a_list, text)


def web_address(url: str) -> str:
    """The address, fit for a link in HTML or Markdown; or nothing, unless it is http or https."""
    fit = re.match(r"https?://[^\s/]", url, re.IGNORECASE)
    return quote(url, safe=":/?#@&=+,;%~", errors="replace") if fit else ""


def source_address(source: str, folder: str) -> str:
    """The address of `path:line` under a paper's `source_url`, if it has one."""
    path, _, line = source.partition(":")
    root = web_address(folder).rstrip("/")
    return root and f"{root}/{quote(path, errors='replace')}" + f"#L{line}" * line.isdigit()


def _not_a_list(start: re.Match[str]) -> str:
    opens_block = start[1].strip() or start[2] in "-+="
    return f"{start[1]}\\{start[2]}" if opens_block else start[0]


def _for_git_hosts(latex: str) -> str:
    """Spells out bars, which end a table's cell, and avoids a macro that GitHub refuses."""
    latex = latex.replace("\\|", "\\Vert ").replace("|", "\\vert ")
    return re.sub(r"\\operatorname\*?(\{[^{}]*\})", r"\\mathop{\\mathrm\1}", latex).strip()
