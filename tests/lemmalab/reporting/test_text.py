from xml.etree import ElementTree

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lemmalab.declaring.bounds import typeset
from lemmalab.reporting.numbers import number
from lemmalab.reporting.text import html, markdown

PIECES = ["$", "$$", "`", "\\", "<b>", "&lt;", "{", "}", "\\text{", "x", " ", "\n\n", "|", "*"]
PIECES += ["[a](b)", "# ", "- ", "1. ", "\\href{a}", "^", "\\frac", "---", "!"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def tree(text):
    return ElementTree.fromstring(f"<p>{str(html(text)).replace('<wbr>', '')}</p>")


def test_formulas_become_mathml():
    page = tree(r"Let $x \in \mathbb R$. Then $$\frac{x}{2} < \boldsymbol{\lambda}$$")
    assert page.find("span[@class='display']/math//mfrac") is not None
    letters = "".join(page.itertext())
    assert "\N{DOUBLE-STRUCK CAPITAL R}" in letters
    assert "<\N{MATHEMATICAL BOLD ITALIC SMALL LAMDA}" in letters


@pytest.mark.parametrize(
    "text",
    ["It costs $5 or $6.", "a lone $", r"$\frac{$", "$x^$", r"$\href{a}{b}$", "<b>&amp;</b>"],
)
def test_what_is_no_formula_is_shown_as_typed(text):
    page = tree(text)
    assert "".join(page.itertext()) == text
    assert page.find(".//math") is None


def test_markup_inside_a_formula_stays_text():
    assert tree(r"$\text{<b>}$").find("math/mtext").text == "<b>"


def test_only_brackets_around_something_tall_grow():
    page = tree(r"$f(x) = \begin{pmatrix} 1 \\ 2 \end{pmatrix}$")
    assert [bracket.text for bracket in page.findall(".//mo[@stretchy='true']")] == ["(", ")"]


def test_a_sized_bracket_is_a_symbol_and_not_its_command():
    assert "".join(tree(r"$\Big\|x\Big\rangle$").itertext()) == "‖x⟩"


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ("sigma*sqrt(s)/sqrt(n)", r"\sigma \sqrt{\frac{s}{n}}"),
        ("1 - sqrt(s)*sqrt(n)", r"1 - \sqrt{n s}"),
        ("(1 + s)*sqrt(s)*sqrt(n)", r"\left(s + 1\right) \sqrt{n s}"),
        ("s*(1/n + 1)/d", r"\frac{s}{d} \left(1 + \frac{1}{n}\right)"),
        ("error/mu", r"\frac{\operatorname{error}}{\mu}"),
    ],
)
def test_a_bound_is_laid_out_as_in_a_paper(formula, latex):
    assert typeset(sympy.sympify(formula)) == latex


def test_a_long_formula_can_break_but_not_inside_brackets():
    terms = "+".join("abcdefghijklmnop")
    assert len(tree(f"${terms}$").findall("math")) > 1
    assert len(tree(f"$({terms})$").findall("math")) == 1


@given(TEXTS)
def test_any_text_gives_well_formed_html_without_markup_of_its_own(text):
    for element in tree(text).iter():
        assert element.tag in ("p", "span", "code") or element.tag.startswith("m")
        assert "href" not in element.attrib


@given(TEXTS)
def test_any_text_gives_markdown_without_markup_of_its_own(text):
    blocks = MarkdownIt().parse(markdown(text, blocks=True))
    assert {block.type for block in blocks} <= {
        "paragraph_open",
        "paragraph_close",
        "inline",
        "fence",
    }
    spans = {span.type for block in blocks for span in block.children or ()}
    assert spans <= {"text", "code_inline"}


def test_markdown_formulas_survive_a_table_cell():
    assert markdown(r"so $\|x\| \le |y|$") == r"so $`\Vert x\Vert  \le \vert y\vert`$"
    assert markdown("so $$x$$ holds", blocks=True) == "so\n\n```math\nx\n```\n\nholds"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.0, "0"),
        (0.123456, "0.123"),
        (999.7, "1,000"),
        (-12345.6, "\N{MINUS SIGN}12,346"),
        (1e-9, "10⁻⁹"),
        (4.2e-18, "4.2\N{MULTIPLICATION SIGN}10⁻¹⁸"),
        (10**400, "10⁴⁰⁰"),
        (float("inf"), "∞"),
        ("NaN", "undefined"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_numbers(value, text):
    assert number(value) == text
