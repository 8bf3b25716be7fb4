"""The manual's examples run, and its links and ids lead somewhere."""

import re
import runpy
from pathlib import Path

import pytest

from lemmalab.running.selection import select

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.M | re.S)


def name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(p.read_text("utf-8"))], ids=name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    script = tmp_path / "example.py"
    script.write_text("\n".join(EXAMPLE.findall(page.read_text("utf-8"))), "utf-8")
    monkeypatch.chdir(tmp_path)
    assert runpy.run_path(str(script))


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_paths_and_ids_exist(page):
    text = EXAMPLE.sub("", page.read_text("utf-8"))
    links = re.findall(r"\]\((?!https?:)([\w./-]+)[)#]", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
    for link, anchor in re.findall(r"\]\((?:([\w./-]+\.md))?#([\w-]+)\)", text):
        target = (page.parent / link if link else page).read_text("utf-8")
        headings = [re.sub(r"[^\w -]", "", each) for each in re.findall(r"(?m)^#+ (.*)", target)]
        assert anchor in [each.lower().replace(" ", "-") for each in headings]
    paths = re.findall(r"`((?:theory|sims|lemmalab|tests)/[\w/]+\.py)`", text)
    assert [path for path in paths if not (ROOT / path).exists()] == []
    known = [entry.check.id for entry in select().entries]
    ids = re.findall(r"[` ]((?:pareto|multitask)/[\w./-]*\w)", text)
    assert [id for id in ids if not any(each.startswith(id) for each in known)] == []
