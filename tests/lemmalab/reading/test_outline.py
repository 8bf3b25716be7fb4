"""Sources, macros, numbers and the graph."""

import io
import tarfile

import pytest

from lemmalab.reading.paper import read

LEMMA = r"\begin{lemma}For $x > 0$, $x \le x + 1$.\end{lemma}"


def packed(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return path


def test_numbers_follow_shared_counters_sections_and_the_appendix(outline_of):
    outline = outline_of(
        r"""\newtheorem{thm}{Theorem}[section]\newtheorem{lem}[thm]{Lemma}
        \newtheorem*{main}{Main Theorem}\newtheorem{rem}{Remark}\title{On \emph{sums}}
        \begin{document}\section{A}\begin{thm}[Euler]\label{a}\end{thm}\begin{lem}\end{lem}
        \section*{B}\begin{rem}\end{rem}\section{C}\begin{main}\end{main}
        % \begin{lem}\end{lem}
        \iffalse\begin{lem}\end{lem}\fi\appendix\section{D}\begin{lem}\end{lem}\end{document}"""
    )
    assert outline.title == "On sums"
    assert [(each.name, each.title, each.line) for each in outline.results] == [
        ("a", "Theorem 1.1 (Euler)", 3),
        ("lem-1.2", "Lemma 1.2", 3),
        ("rem-1", "Remark 1", 4),
        ("main", "Main Theorem", 4),
        ("lem-A.1", "Lemma A.1", 6),
    ]


@pytest.mark.parametrize(
    "proof",
    [
        r"\begin{proof}[Proof of Theorem~\ref{b}] By Lemma~\ref{a}.\end{proof}",
        r"\section{Proof of Theorem~\ref{b}} By \cref{a}.",
        r"\section{Proof of Theorem~\ref{b}}\begin{proof} By \eqref{eq}.\end{proof}",
        "\n\n" r"\textbf{Proof of Theorem \ref{b}.} By Lemma~\ref{a}. \qed",
    ],
)
def test_a_proof_gives_its_uses_wherever_it_stands(outline_of, proof):
    outline = outline_of(
        r"\begin{theorem}\label{b}\end{theorem}"
        r"\begin{lemma}\label{a}\begin{equation}\label{eq}1=1\end{equation}\end{lemma}" + proof
    )
    assert {each.name: each.uses for each in outline.results} == {"b": ("a",), "a": ()}


def test_macros_from_a_style_file_may_wrap_a_display(outline_of):
    style = r"""\def\ba#1\ea{\begin{align*}#1\end{align*}}\newcommand{\sq}[2][x]{#1^{#2}}
    \def\each#1{\ifx\each#1\else
    \expandafter\def\csname b#1\endcsname{\mathbb{#1}}\expandafter\each\fi}
    \each RZ\each \DeclarePairedDelimiter{\abs}{\lvert}{\rvert}\newtheorem{fact}{Fact}"""
    part = (
        "\\begin{fact}For $x \\in \\bR$, \\ba\n\\sq2 &= \\abs*{x}^2 \\\\\n&\\ge 0. \\ea\\end{fact}"
    )
    outline = outline_of(r"\usepackage{own}\input{part}", part=part, **{"own.sty": style})
    links = outline.results[0].links
    assert [(each.file, each.line, each.obstacle) for each in links] == [
        ("part.tex", 2, ""),
        ("part.tex", 3, ""),
    ]
    assert outline.files == ("paper.tex", "own.sty", "part.tex")


def test_a_folder_and_an_archive_are_read_from_their_main_file(tmp_path):
    files = {"a.tex": LEMMA, "notes.tex": r"\documentclass{article}\input{a}"}
    for name, text in files.items():
        (tmp_path / name).write_bytes(b"% caf\xe9\n" + text.encode())
    for path in (tmp_path, packed(tmp_path / "source.tar.gz", files)):
        outline = read(path)
        assert (outline.stem, [each.file for each in outline.results]) == ("notes", ["a.tex"])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\n{", "paper.tex:2: unbalanced braces"),
        ("}", "paper.tex:1: unbalanced braces"),
        ("\n\n\\input{absent}", "paper.tex:3: .*absent, which is missing"),
        (r"\input{../other}", "paper.tex:1: .*outside the paper's folder"),
        ("\n\\input{}", "paper.tex:2: .input is not followed by the name of a file$"),
        ("\n\\input{" + "a" * 300 + "}", "paper.tex:2: .input is not followed by the name"),
        (r"\input{\include{paper}}", "paper.tex:1: .input is not followed by the name"),
        (r"\input{paper}", "paper.tex:1: .*without end"),
        ("\\def\\a{x\\a}\n\\a", r"paper.tex:2: the macro \\a expands without end"),
        (r"\def\a#1{\a{#1#1}}\a x", "paper.tex:1: .*without end"),
        ("$x\n\ny", "paper.tex:1: this formula is never closed"),
        (r"\begin{lemma}", "paper.tex:1: .*never ended"),
        ("% lemmalab: let A be nice", "paper.tex:1: the hint is not understood"),
        pytest.param("x" * 5_000_001, "paper.tex:1: .*limit of 5 MB", id="large"),
    ],
)
def test_bad_input_is_refused_with_its_place(outline_of, source, message):
    with pytest.raises(ValueError, match=message):
        outline_of(source)


def test_nothing_outside_the_folder_is_read(tmp_path):
    with pytest.raises(ValueError, match="escapes"):
        read(packed(tmp_path / "a.tar.gz", {"../a.tex": LEMMA}))
    (tmp_path / "other.tex").write_text(LEMMA)
    (folder := tmp_path / "paper").mkdir()
    (folder / "main.tex").write_text(r"\input{link}")
    (folder / "link.tex").symlink_to(tmp_path / "other.tex")
    with pytest.raises(ValueError, match="out of the paper's folder"):
        read(folder)
