"""The findings as LaTeX."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from lemmalab.reporting import tex
from lemmalab.reporting.review import latex

RELEASED = Path(__file__).parents[2] / "fixtures" / "results-format-1.json"
HOST = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}%s\end{document}"


@pytest.fixture
def typeset(tmp_path):
    """Compile a document, and return the text of its pages on one line."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("needs pdflatex and pdftotext on PATH")

    def run(source):
        (tmp_path / "review.tex").write_text(source, encoding="ascii")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "review.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300)
        assert done.returncode == 0, done.stdout.decode(errors="replace")[-1000:]
        text = subprocess.check_output(["pdftotext", "-raw", "review.pdf", "-"], cwd=tmp_path)
        return " ".join(text.decode().split())

    return run


def test_the_section_compiles_alone_and_a_users_text_stays_text(sample, typeset):
    text = typeset(latex(sample))
    for words in (
        "The bound exceeds the box.",
        "the left side is 46/3 and the right side is 23/6 (confirmed in exact arithmetic)",
        "0.1234567890123",
        "Clip the corner first.",
        "like (log d)",
        "the authors have not confirmed",
        "lemmalab verify p/prop1/printed --profile standard --seed 7",
        r"\input{absent}",
        r"\end{document}",
        "50%",
    ):
        assert words in text
    assert "Only a control" not in text
    assert "1337" not in text


def test_the_section_can_be_pasted_into_a_review(typeset):
    text = typeset(HOST % f"Before.\n{latex(json.loads(RELEASED.read_bytes()))}\nAfter.")
    assert text.startswith("Before. Computational checks")
    assert "After." in text


def test_a_paper_read_from_its_source_compiles_whatever_its_text(paper, typeset):
    text = typeset(latex(paper))
    assert "(parts/proofs.tex, line 15)" in text
    assert r"\input{absent}" in text


def test_any_formula_compiles(typeset):
    commands = [*tex.LITERALS, *tex.ACCENTS, *tex.UNARY, *tex.BINARY, *tex.WORDS]
    known = [tex.line(f"${name}{{x}}{{y}}$") for name in sorted(commands) if name != r"\$"]
    assert not [formula for formula in known if formula.startswith(r"\texttt")]
    pieces = [
        *"x1^_'{}&#%[]() ~*β²é",
        *[r"\\", r"\left(", r"\right)", r"\big", r"\middle|", r"\limits", r"\sum"],
    ]
    pieces += [r"\frac", r"\sqrt", r"\hat", r"\text", r"\not", r"\substack", r"\boldsymbol", "{x}"]
    tables = [("", ""), *((rf"\begin{{{n}}}", rf"\end{{{n}}}") for n in ("aligned", "cases"))]
    rng = random.Random(0)
    drawn = [
        "".join(rng.choices(pieces, k=rng.randint(1, 6))).join(rng.choice(tables))
        for _ in range(1500)
    ]
    drawn += [r"{\hat x_a}_b", "x^^5cinput", "{" * 300 + "x" + "}" * 300]
    lines = [tex.prose(f"$${formula}$$ {formula}") for formula in drawn]
    assert sum(line.startswith(r"\[") for line in lines) > 300
    assert typeset(HOST % "\n\n".join(known + lines))


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Kovačević", r"Kova\v{c}evi\'{c}"),
        ("γ ≤ 10⁻⁹", r"$\gamma$ $\le$ 10$^{-9}$"),
        (r"$\bm{x} \coloneqq \frac12$", r"\(\boldsymbol{x} := \frac{1}{2}\)"),
        (r"$\undefined x$", r"\texttt{\char92{}undefined x}"),
        ("漢", "[U+6F22]"),
    ],
)
def test_how_text_is_written(text, written):
    assert tex.line(text) == written


def test_the_command_writes_one_file_and_spares_one_that_is_not_ours(lemmalab, sample):
    Path("run.json").write_text(json.dumps(sample))
    for _ in range(2):
        assert lemmalab("report run.json --format latex").out == "Report: findings.tex\n"
    assert {path.name for path in Path().iterdir()} == {"run.json", "findings.tex"}
    Path("findings.tex").write_text("My review.")
    assert lemmalab("report run.json --format latex").refused("findings.tex", "not from a report")
    assert Path("findings.tex").read_text() == "My review."
    assert lemmalab("report run.json --format docx").refused("latex")
