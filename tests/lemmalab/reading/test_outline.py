"""Sources, macros, numbers and the graph."""

import gzip
import io
import random
import re
import tarfile
import zipfile
from pathlib import Path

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
    files = {"a.tex": LEMMA, "notes.tex": r"\begin{document}\input{a}\end{document}"}
    for name, text in files.items():
        (tmp_path / name).write_bytes(b"% caf\xe9\n" + text.encode())
    with zipfile.ZipFile(tmp_path / "source.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    for path in (tmp_path, packed(tmp_path / "source.tar.gz", files), tmp_path / "source.zip"):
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
        ("\\begin{proof}\n\\[ x \\end{proof} \\[ y \\]", "paper.tex:2: this formula is never"),
        ("\n\\iffalse", r"paper.tex:2: \\iffalse has no \\fi"),
        ("\n\\begin{comment}", "paper.tex:2: .*never ended"),
        ("\n\\def\\a{x\n\\input{absent}", "paper.tex:2: unbalanced braces"),
        (r"\def\a{\csname\a\endcsname}\a", "paper.tex:1: .*without end"),
        ("\n% lemmalab: let $A$ be ...", "paper.tex:2: the hint is not finished"),
        ("Only words.", "paper.tex:1: it has no theorem"),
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


def test_one_file_may_come_in_gzip_alone(tmp_path):
    (tmp_path / "2401.01234v2.gz").write_bytes(gzip.compress(LEMMA.encode()))
    outline = read(tmp_path / "2401.01234v2.gz")
    assert (outline.stem, outline.results[0].title) == ("2401.01234v2", "Lemma 1")
    (tmp_path / "large.gz").write_bytes(gzip.compress(b"x" * 6_000_000))
    with pytest.raises(ValueError, match=r"large\.tex:1: .*limit of 5 MB"):
        read(tmp_path / "large.gz")
    for name in ("a.zip", "a.tar.gz"):
        (tmp_path / name).write_text("%PDF")
        with pytest.raises(ValueError, match="not a readable archive"):
            read(tmp_path / name)


def test_of_several_documents_the_others_are_named(tmp_path):
    whole = r"\documentclass{article}\begin{document}%s\end{document}"
    files = {"reply.tex": whole % ("Dear editor,\n" * 50), "article.tex": whole % LEMMA}
    outline = read(packed(tmp_path / "a.tgz", files))
    assert (outline.stem, outline.others) == ("article", ("reply.tex",))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_lines_are_counted_however_the_file_was_saved(tmp_path, encoding, newline):
    text = f"% Hölder{newline}{newline}Café.{newline}  {LEMMA} % this"
    (tmp_path / "a.tex").write_bytes(text.encode(encoding))
    [link] = read(tmp_path / "a.tex").results[0].links
    assert (link.line, link.excerpt, link.obstacle) == (4, f"{LEMMA} % this", "")


def test_subfiles_and_imports_keep_their_places(tmp_path):
    part = r"\documentclass[main]{subfiles}\def\x{}\begin{document}%s\end{document} }"
    files = {
        "main.tex": r"\begin{document}%s\subfile{s/a}\subimport{s/}{b}\input{plot.pgf}" % LEMMA  # noqa: UP031
        + rf"\InputIfFileExists{{absent}}{{}}{{}}{LEMMA}  \end{{document}}{LEMMA} {{",
        "s/a.tex": part % LEMMA,
        "s/b.tex": rf"\input{{c}}\endinput {LEMMA}",
        "s/c.tex": LEMMA,
    }
    results = read(packed(tmp_path / "a.tar", files)).results
    assert [each.file for each in results] == ["main.tex", "s/a.tex", "s/c.tex", "main.tex"]


@pytest.mark.parametrize(
    "hidden",
    [
        r"\begin{comment} LEMMA { \end{comment}",
        r"\excludecomment{old}\begin{old} LEMMA \end{old}",
        r"\newenvironment{fig}{\begin{tikzpicture}}{\end{tikzpicture}}\begin{fig}\end{fig}",
        r"\if0 LEMMA } \fi",
        r"\newcommand{\ignore}[1]{}\ignore{LEMMA}",
        r"\NewEnviron{hide}{}\begin{hide}LEMMA\end{hide}",
        r"\begin{lstlisting}[language=TeX] LEMMA } $ % \end{lstlisting}",
        r"\verb|{$| \lstinline!}! \url{a%b} \href{a%b}{c}",
        r"\lstnewenvironment{code}{}{}\begin{code} $ { \end{code}",
    ],
)
def test_what_is_not_typeset_is_not_read(outline_of, hidden):
    assert len(outline_of(hidden.replace("LEMMA", LEMMA) + LEMMA).results) == 1


@pytest.mark.parametrize(
    ("preamble", "titles"),
    [
        (r"\documentclass{llncs}", "Theorem 1, Lemma 1"),
        (r"\documentclass[envcountsame,envcountsect]{llncs}", "Theorem 1.1, Lemma 1.2"),
        (r"\documentclass[sigconf]{acmart}", "Theorem 1.1, Lemma 1.2"),
        (r"\documentclass{siamart220329}", "Theorem 1.1, Lemma 1.2"),
        (r"\documentclass{lipics-v2021}", "Theorem 1, Lemma 2"),
        (
            r"\titleformat{\section}{}\titlespacing\section{}{}{}\usepackage{acmart}",
            "Theorem 1.1, Lemma 1.2",
        ),
        (r"\usepackage{jmlr2e}", "Theorem 1, Lemma 2"),
        (r"\documentclass{IEEEtran}\numberwithin{lemma}{section}", "Theorem 1, Lemma I.1"),
        (
            r"\declaretheorem[name={Main result},parent=section]{theorem}"
            r"\declaretheorem{lemma}[sibling=theorem]",
            "Main result 1.1, Lemma 1.2",
        ),
        (r"\newaliascnt{lemma}{theorem}\newtheorem{lemma}[lemma]{Lemma}", "Theorem 1, Lemma 2"),
        (
            r"\newtheorem{lemma}{\protect\lemmaname}\providecommand{\lemmaname}{Lemme}"
            r"\renewcommand{\thelemma}{S\arabic{lemma}}\def\thetheorem{\Alph{theorem}}",
            "Theorem A, Lemme S1",
        ),
        (
            r"\newcounter{n}[section]\newenvironment{theorem}{\refstepcounter{n}{\bf Theorem}}{}"
            r"\newtheorem{inner}{Fact}\newenvironment{lemma}{\inner}{\endinner}",
            "Theorem 1.1, Fact 1",
        ),
    ],
)
def test_numbers_are_those_of_the_class_and_the_preamble(outline_of, preamble, titles):
    body = r"\section{A}\begin{theorem}\end{theorem}\begin{lemma}\end{lemma}"
    assert ", ".join(each.title for each in outline_of(preamble + body).results) == titles


def test_other_ways_to_begin_a_result(outline_of):
    outline = outline_of(
        r"""\newtheoremrep{theorem}{Theorem}\newtcbtheorem{box}{Lemma}{colback=red}{lem}
        \newtheorem{inner}{Theorem}
        \newenvironment{again}[1]{\renewcommand\theinner{#1}\inner}{\endinner}
        \begin{theoremrep}[{\cite[p.~3]{euler}}]\label{a}\end{theoremrep}
        \begin{box}{Young}{b}\end{box} \begin{theorem}[name=Abel, label=c]\end{theorem}
        \begin{lemma}\begin{enumerate}\item One, two\label{item}\end{enumerate}\end{lemma}
        \begin{again}{\ref{a}}\end{again}\begin{theorem*}[\Cref{c}, restated]\end{theorem*}"""
    )
    assert [(each.name, each.title, each.uses) for each in outline.results] == [
        ("a", "Theorem 1 ([see euler])", ("inner-1",)),
        ("lem:b", "Lemma 1 (Young)", ()),
        ("c", "Theorem 2 (Abel)", ("theorem",)),
        ("lemma-1", "Lemma 1", ()),
        ("inner-1", "Theorem 1", ()),
        ("theorem", "Theorem (Theorem 2, restated)", ()),
    ]


STATED = r"""\newenvironment{proofof}[1]{\noindent\textbf{Proof of #1.}}{\hfill$\Box$}
\begin{restatable}[Main]{theorem}{main}\label{a} For $x > 0$, $x \le 2x$.\end{restatable}
\begin{lemma}\label{b} For $x < 0$, $2x \le x$.\end{lemma}\begin{proof}Clear.\end{proof}
\section{More}\label{more}"""
STEP = r"We have \[ 2x = x + x. \]"
PROOF = rf"\begin{{proof}}{STEP}\end{{proof}}"


@pytest.mark.parametrize(
    ("proof", "owner"),
    [
        (r"\main*" + PROOF, "a"),
        (
            rf"\begin{{proof}}{{Proof of Theorem \ref{{a}}.}}{{\color{{red}}{STEP}}}\end{{proof}}",
            "a",
        ),
        (r"We are now ready to prove \Cref{a}." + PROOF, "a"),
        (rf"\begin{{proofof}}{{Theorem 1}}{STEP}\end{{proofof}}", "a"),
        (rf"\begin{{proof}}[Proof of the main theorem]{STEP}\end{{proof}}", "a"),
        (rf"\begin{{proof}}[Another proof, using \cref{{a}}]{STEP}\end{{proof}}", "b"),
        (rf"\section{{Omitted proof of Theorem 1}}\subsection{{First step}}{STEP}", "a"),
        (r"\section{Proofs of \cref{b,a}}\begin{proof}Clear.\end{proof}" + PROOF, "a"),
        (rf"\begin{{proof}}[Proof of Theorem \ref{{absent}}]{STEP}\end{{proof}}", "running-text"),
        ("Something else." + PROOF, "running-text"),
        (rf"\section{{Proofs for Section \ref{{more}}}}{STEP}", "running-text"),
    ],
)
def test_a_proof_gets_the_hypotheses_of_no_other_result(outline_of, proof, owner):
    results = outline_of(STATED + proof).results
    found = [each.name for each in results for link in each.links if link.role == "step"]
    assert found == [owner]


def test_ranges_lists_and_typed_numbers_are_uses(outline_of):
    lemmas = "".join(rf"\begin{{lemma}}\label{{{name}}}\end{{lemma}}" for name in "abcdefgh")
    proof = r"By Lemmas~\ref{a}--\ref{c}, \cref*{d, e}, Lemma 6 and Lemma 7 of \cite{x}."
    uses = outline_of(rf"{lemmas}\begin{{proof}}{proof}\end{{proof}}").results[-1].uses
    assert uses == tuple("abcdef")


def test_a_sketch_is_not_taken_to_the_letter(outline_of, verdict):
    lemma = r"\begin{lemma}For $x > 0$, $x \le 3x$.\end{lemma}"
    for heading, expected in (("Proof", "refuted"), ("Proof sketch", "unread")):
        proof = rf"\begin{{proof}}[{heading}] We have \[ x + 1 \le 3x. \]\end{{proof}}"
        assert verdict(outline_of(lemma + proof).results[0].links[-1]) == expected


def test_statements_are_read_alike_without_the_steps(tmp_path):
    inner = r"Let $y := x^2$. \[ 0 \le y. \] \begin{claim}We have $0 \le y + x$.\end{claim}"
    (tmp_path / "a.tex").write_text(rf"{LEMMA}\begin{{proof}}{inner}{STEP}\end{{proof}}")
    whole, brief = (read(tmp_path / "a.tex", steps=each).results for each in (True, False))
    stated = [[link for link in each.links if link.role == "printed"] for each in whole]
    assert [[link.readings for link in each] for each in stated] == [
        [link.readings for link in each.links] for each in brief
    ]
    assert len(whole[0].links) == 3


def test_equations_have_their_numbers_and_may_share_them_with_theorems(outline_of):
    outline = outline_of(
        r"""\numberwithin{equation}{section}\newtheorem{fact}[equation]{Fact}\def\nn{\nonumber}
        \section{A}\begin{equation}\label{a} a = \begin{cases}1 \\ 2\end{cases}\end{equation}
        \begin{fact}By \eqref{a}, $1 < 2$.\end{fact}\begin{proof}\begin{align}
        1 &< 2 \\
        &< 3 \nn \\ \intertext{and so}
        &< 4 \tag{*} \\
        &< 5
        \end{align}\begin{subequations}\begin{gather}
        1 < 6 \\
        1 < 7
        \end{gather}\end{subequations}\end{proof}"""
    )
    [fact] = outline.results
    assert (fact.title, fact.text) == ("Fact 1.2", "By (1.1), $1 < 2$.")
    assert [link.equation for link in fact.links] == ["", "1.3", "", "*", "1.4", "1.5a", "1.5b"]
    assert all(link.readings for link in fact.links)


def test_any_jumble_of_commands_is_read_or_refused_with_a_place(tmp_path):
    pieces = re.findall(r"\\(?:begin|end)\{\w+\}|\\[a-zA-Z@]+", Path(__file__).read_text())
    pieces = [*sorted(set(pieces)), *["{a}", "{}", "[", "]", "$", "#1", "*", "\n\n", "1", "="] * 6]
    rng, messages = random.Random(0), []
    for _ in range(150):
        jumble = "".join(rng.choices(pieces, k=rng.randint(1, 8)))
        (tmp_path / "a.tex").write_text(rf"\begin{{lemma}}{jumble}\end{{lemma}}")
        try:
            results = read(tmp_path / "a.tex", steps=False).results
        except ValueError as error:
            messages.append(str(error))
        else:
            assert not any("fault in lemmalab" in e.obstacle for r in results for e in r.links)
    assert 0 < len(messages) < 150
    assert all(re.search(r"a\.tex:\d+: ", each) for each in messages)


def test_a_case_or_a_rule_that_is_set_like_a_theorem_claims_nothing(outline_of, verdict):
    outline = outline_of(
        r"""\newtheorem{case}{Case}\newtheorem{rule}{Criterion}
        \begin{rule}For all real $t$, $t \le 1$.\end{rule}
        \begin{lemma}For all real $x$, $x \le |x|$.\end{lemma}\begin{proof}
        \begin{case}$x \ge 0$. Then \[ x = |x|. \]\end{case}\end{proof}"""
    )
    assert [(each.title, len(each.links)) for each in outline.results] == [
        ("Criterion 1", 0),
        ("Lemma 1", 2),
    ]
    assert verdict(outline.results[1].links[1]) != "refuted"


@pytest.mark.parametrize(
    ("before", "note", "expected"),
    [
        ("", r"[for $x \le 1$]", "unread"),
        (r"\section{The case $x \le 1$}\subsection{A bound}", "", "unread"),
        (r"\section{The case $x \le 1$}\section{A bound}", "[A bound on $x$]", "refuted"),
    ],
)
def test_a_title_may_hold_a_condition(outline_of, verdict, before, note, expected):
    lemma = rf"\begin{{lemma}}{note} Let $x > 0$. Then $x^2 \le x$.\end{{lemma}}"
    assert verdict(outline_of(before + lemma).results[0].links[0]) == expected


def test_no_kind_of_space_splits_a_word(outline_of):
    [result] = outline_of(
        "\\begin{lemma}\\label{a}\n\t\n\tFor\xa0all $x > 0$, $0 < x$.\\end{lemma}"
    ).results
    assert [link.obstacle for link in result.links] == [""]


def test_a_result_that_is_repeated_under_its_old_number_has_the_proof(outline_of):
    first, again = outline_of(
        r"""\makeatletter \newtheorem*{rep@it}{\rep@name}
        \newcommand{\newreptheorem}[2]{\newenvironment{rep#1}[1]{\def\rep@name{#2 \ref{##1}}
        \begin{rep@it}}{\end{rep@it}}} \makeatother
        \newtheorem{lem}{Lemma} \newreptheorem{lem}{Lemma}
        \begin{lem}\label{a} For $u > 0$, $u \le 3u$. \end{lem}
        \begin{replem}{a} For $u > 0$, $u \le 3u$. \end{replem}
        \begin{proof} \[ u \le 2u \le 3u. \] \end{proof}"""
    ).results
    assert first.uses == (again.name,)
    assert [each.role for each in again.links] == ["printed", "step", "step"]
