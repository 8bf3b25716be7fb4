"""Macros, conditionals and displays give the same reading as the formula typed out."""

import pytest

PLAIN = r"\begin{lemma}Let $x, y \in \mathbb{R}^d$. Then %s\end{lemma}"
NORMS = r"\|x + y\|^2 \le 2\|x\|^2 + 2\|y\|^2"
USED = r"$\n{x + y}^2 \le 2\n{x}^2 + 2\n{y}^2$."
GOOD, BAD = r"\def\n#1{\|#1\|}", r"\def\n#1{#1}"


@pytest.fixture
def printed(outline_of):
    def read(preamble, formula, **files):
        source = f"{preamble}\n\\begin{{document}}{PLAIN % formula}\\end{{document}}"
        links = outline_of(source, **files).results[0].links
        assert all(link.readings for link in links)
        return [link.readings for link in links]

    return read


@pytest.mark.parametrize(
    "preamble",
    [
        r"\newcommand*{\n}[2][]{\ensuremath{\mathchoice{\|#2\|}{a}{b}{c}}#1\xspace}",
        r"\DeclarePairedDelimiter\n\lVert\rVert\makeatletter\let\old\n"
        r"\def\n{\@ifstar{\old}{\old*}}\makeatother",
        r"\def\n{\@ifnextchar[\n@sized\n@plain}\def\n@sized[#1]#2{#2}\def\n@plain#1{\|#1\|}",
        GOOD + r"\renewcommand\n[1]{\mathpalette\unknown@helper{#1}}",
        r"\NewDocumentCommand\n{s d() +m e_}{\IfBooleanF{#1}{\|#3\|}\IfValueT{#4}{_{#4}}}",
        r"\newcommandx\n[3][1=,3=]{\|#2\|#1#3}",
        r"\newcommand\n[2][]{\if\relax\detokenize{#1}\relax\|#2\|\else#2\fi}",
        r"\newcommand\n[2][]{\ifthenelse{\equal{#1}{}}{\|#2\|}{#2}}",
        rf"\newtoggle{{long}}\toggletrue{{long}}\iftoggle{{long}}{{{GOOD}}}{{{BAD}}}",
        rf"\newboolean{{a}}\ifthenelse{{\not\boolean{{a}}}}{{{GOOD}}}{{{BAD}}}",
        rf"\newif\iflong\longtrue\iflong{GOOD}\else\ifpdf\else\fi{BAD}\fi",
        rf"\def\version{{12}}\ifnum\version<3 {BAD}\else{GOOD}\fi",
        rf"\def\blind{{0}}{GOOD}\if1\blind{BAD}\fi",
        GOOD + r"\iffalse \def\n#1{ $ \iff \fi",
        GOOD + r"\pdfstringdefDisableCommands{\def\n#1{#1}}",
        GOOD + r"\providecommand\n[1]{#1}",
        r"\def\n#1{\|#1}\let\half\n\def\n#1{\half{#1}\|}",
        r"\def\bars{}\edef\bars{\bars\|}\def\n#1{\bars#1\bars}",
        r"\foreach\x in {l,...,p}{\expandafter\xdef\csname\x\endcsname#1{\noexpand\|#1\|}}",
        r"\@tfor\letter:=mn\do{\@namedef{\letter}#1{\|#1\|}}",
        r"\def\make#1{\csdef{#1}##1{\|##1\|}}\forcsvlist\make{m, n}",
        r"\ExplSyntaxOn \cs_new:Npn \a_b:n #1 { $ } \ExplSyntaxOff" + GOOD,
        r"\lstset{literate={a}{$}1}\newcolumntype{L}{>{$}l}" + GOOD,
        r"\usepackage{physics}\let\n\norm",
        r"\usepackage[final]{own}",
    ],
)
def test_a_macro_means_what_tex_makes_of_it(printed, preamble):
    style = r"\newif\if@final\DeclareOption{draft}{\@finaltrue}\if@final" + rf"{BAD}\else{GOOD}\fi"
    assert printed(preamble, USED, **{"own.sty": style}) == printed("", f"${NORMS}$.")


@pytest.mark.parametrize(
    "local",
    [
        rf"{{{BAD}}}",
        rf"\begingroup{BAD}\endgroup",
        rf"\begin{{center}}{BAD}\end{{center}}",
        r"\begin{tikzpicture}\gdef\n#1{#1}\draw ($(a)+(b)$);\end{tikzpicture}",
    ],
)
def test_a_definition_in_a_group_ends_with_it(printed, outline_of, local):
    source = rf"{GOOD}\begin{{document}}{local}{PLAIN % USED}\end{{document}}"
    assert [link.readings for link in outline_of(source).results[0].links] == printed(GOOD, USED)


@pytest.mark.parametrize(
    ("preamble", "form"),
    [
        ("", "$$ LEFT \\le RIGHT. $$"),
        ("", r"\begin{IEEEeqnarray*}{rCl} LEFT & \le & RIGHT. \IEEEyesnumber\end{IEEEeqnarray*}"),
        ("", r"\begin{alignat}{2} LEFT &\le RIGHT. &&\end{alignat}"),
        ("", r"\begin{dmath}[compact] LEFT \le RIGHT. \end{dmath}"),
        ("", r"\begin{empheq}[box=\fbox]{align} LEFT &\le RIGHT. \end{empheq}"),
        ("", r"\begin{subequations}\begin{gather} LEFT \le RIGHT. \end{gather}\end{subequations}"),
        ("", r"\[\resizebox{.9\hsize}{!}{$\displaystyle LEFT \le \textcolor{red}{RIGHT}$}.\]"),
        (r"\def\[{\equation}\def\]{\endequation}", r"\[ LEFT \le RIGHT. \]"),
        (r"\def\be{\begin{equation}}", r"\be LEFT \le RIGHT. \]"),
        (r"\NewEnviron{eq}{\begin{align}\BODY\end{align}}", r"\begin{eq}LEFT&\le RIGHT\end{eq}"),
        (r"\NewDocumentEnvironment{eq}{b}{\[#1\]}{}", r"\begin{eq}LEFT \le RIGHT\end{eq}"),
        (r"\newenvironment{eq}{\align}{\endalign}", r"\begin{eq}LEFT&\le RIGHT\end{eq}"),
        (r"\def\[{\left[}\def\]{\right]}", r"$\[LEFT\] \le RIGHT$."),
        (r"\usepackage{physics}", r"$\norm*{x+y}^2 \le \qty(RIGHT)$."),
        ("", "$‖x + y‖² ≤ 2·‖𝑥‖² + 2‖y‖²$."),  # noqa: RUF001
    ],
)
def test_each_form_of_a_display_is_read(printed, preamble, form):
    left, right = NORMS.split(r"\le")
    formula = form.replace("LEFT", left).replace("RIGHT", right)
    assert printed(preamble, formula) == printed("", f"${NORMS}$.")


def test_a_macro_is_one_argument(printed):
    macros = r"\def\top@{1+\|x\|}\def\bx{\|x\|+2}"
    assert printed(macros, r"$\frac\top@\bx \le \sqrt\bx$.") == printed(
        "", r"$\frac{1+\|x\|}{\|x\|+2} \le \sqrt{\|x\|+2}$."
    )


def test_unicode_scripts_and_letters(links_of):
    typed = links_of("For $α₁, β ∈ ℝ$, $α₁β ≤ α₁¹² + 2⁻¹β² + 1$.")  # noqa: RUF001
    spelled = r"For $\alpha_1, \beta \in \mathbb{R}$, "
    spelled += r"$\alpha_1\beta \le \alpha_1^{12} + 2^{-1}\beta^2 + 1$."
    assert typed[0].readings == links_of(spelled)[0].readings != ()
