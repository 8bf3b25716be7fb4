"""What the commands of common packages and classes mean to us, written as LaTeX.

A paper's own definition replaces these. Looks are left out: a colour or a box gives its contents.
"""

USUAL = r"""
\newcounter{chapter}\newcounter{section}\newcounter{subsection}[section]
\newcounter{subsubsection}[subsection]\newcounter{equation}
\DeclarePairedDelimiter\norm\|\| \DeclarePairedDelimiter\abs||
\def\nicefrac{\frac} \def\sfrac{\frac} \def\mathchoice#1#2#3#4{#1} \def\texorpdfstring#1#2{#1}
\def\xspace{} \def\protect{} \def\noexpand{} \def\long{} \def\delimsize{} \def\@{} \def\empty{}
\def\@empty{} \def\operator@font{\rm} \def\detokenize#1{#1} \def\@firstofone#1{#1}
\def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \def\@gobble#1{} \def\proofname{Proof}
\newcommand\textcolor[3][]{#3} \newcommand\mathcolor[3][]{#3} \newcommand\colorbox[3][]{#3}
\newcommand\color[2][]{} \def\href#1#2{#2} \def\hyperlink#1#2{#2} \def\hypertarget#1#2{#2}
\def\sout#1{} \newcommand\deleted[2][]{} \newcommand\added[2][]{#2} \newcommand\replaced[3][]{#2}
\newcommand\todo[2][]{} \def\marginpar#1{} \def\index#1{} \newcommand\tikz[2][]{}
\NewDocumentCommand\resizebox{smmm}{#4} \NewDocumentCommand\scalebox{mom}{#3}
\def\adjustbox#1#2{#2} \NewDocumentCommand\raisebox{moom}{#4}
\def\IEEEeqnarraymulticol#1#2#3{#3} \def\IEEEyessubnumber{} \def\hiderel#1{#1} \def\num#1{#1}
\def\equation{\begin{equation}} \def\endequation{\end{equation}} \def\align{\begin{align}}
\def\endalign{\end{align}} \def\eqnarray{\begin{eqnarray}} \def\endeqnarray{\end{eqnarray}}
\def\coltauthor{\author} \def\altauthor{\author}
\def\appendices{\appendix} \def\addtocontents#1#2{} \def\addcontentsline#1#2#3{}
\def\setlength#1#2{} \def\addtolength#1#2{} \def\excludeversion{\excludecomment}
\NewDocumentCommand\titlespacing{smmmm}{} \def\pdfstringdefDisableCommands#1{} \def\robustify#1{}
\def\appto#1#2{} \def\preto{\appto} \def\g@addto@macro{\appto} \def\apptocmd#1#2#3#4{}
\def\pretocmd{\apptocmd} \def\patchcmd#1{\apptocmd} \def\xpatchcmd{\patchcmd}
\NewDocumentCommand\lstnewenvironment{moomm}{\excludecomment{#1}}
\def\DefineVerbatimEnvironment#1#2#3{\excludecomment{#1}}

\def\hyperref[#1]#2{\ref{#1}} \NewDocumentCommand\crefrange{smm}{\ref{#2}--\ref{#3}}
\def\Crefrange{\crefrange} \def\labelcref{\ref} \def\zcref{\cref} \def\Autoref{\cref}
\def\autoref{\cref} \def\vref{\cref} \def\Vref{\cref} \def\fullref{\cref} \def\nameref{\cref}
\def\thmref{\cref} \def\lemref{\cref} \def\theoremref{\cref} \def\lemmaref{\cref}
\def\corollaryref{\cref} \def\equationref{\eqref} \def\prettyref{\cref}

\def\@ifstar#1{\@ifnextchar*{\@firstoftwo{#1}}}
\def\@ifundefined#1{\expandafter\ifundef\csname#1\endcsname} \def\ifcsundef{\@ifundefined}
\def\ifdef#1#2#3{\ifundef{#1}{#3}{#2}} \def\ifstrempty{\ifblank} \def\IfBlankTF{\ifblank}
\def\ifstrequal#1#2{\ifthenelse{\equal{#1}{#2}}} \def\notblank#1#2#3{\ifblank{#1}{#3}{#2}}
\def\IfValueTF#1#2#3{\IfNoValueTF{#1}{#3}{#2}} \def\IfValueT#1{\IfNoValueTF{#1}{}}
\def\IfValueF#1#2{\IfNoValueTF{#1}{#2}{}} \def\IfNoValueT{\IfValueF} \def\IfNoValueF{\IfValueT}
\def\IfBooleanT#1#2{\IfBooleanTF{#1}{#2}{}} \def\IfBooleanF#1{\IfBooleanTF{#1}{}}
\def\newbool#1{\expandafter\newif\csname if#1\endcsname} \def\setbool#1#2{\csname#1#2\endcsname}
\def\ifbool#1{\ifthenelse{\boolean{#1}}} \def\booltrue#1{\setbool{#1}{true}}
\def\boolfalse#1{\setbool{#1}{false}} \def\newboolean{\newbool} \def\setboolean{\setbool}
\def\newtoggle#1{\newbool{#1toggle}} \def\settoggle#1{\setbool{#1toggle}}
\def\iftoggle#1{\ifbool{#1toggle}} \def\nottoggle#1#2#3{\iftoggle{#1}{#3}{#2}}
\def\toggletrue#1{\settoggle{#1}{true}} \def\togglefalse#1{\settoggle{#1}{false}}
\def\csdef#1{\expandafter\def\csname#1\endcsname} \def\@namedef{\csdef} \def\csgdef{\csdef}
\def\LetLtxMacro#1#2{\let#1#2} \def\NewCommandCopy{\LetLtxMacro}
\def\forcsvlist#1#2{\foreach\forcsvlist in{#2}{#1{\forcsvlist}}}
\def\InputIfFileExists#1#2#3{\IfFileExists{#1}{#2\input{#1}}{#3}}

\def\renewtheorem{\newtheorem} \def\newdefinition{\newtheorem} \def\newshadetheorem{\newtheorem}
\def\newframedtheorem{\newtheorem} \def\spnewtheorem{\newtheorem} \def\newproof{\newtheorem*}
\newcommand\newmdtheoremenv[1][]{\newtheorem} \def\mdtheorem{\newmdtheoremenv}
\def\newsiamthm#1{\newtheorem{#1}[theorem]} \def\newsiamremark{\newsiamthm}
\NewDocumentCommand\newtheoremrep{mO{}mO{}}{
  \newtheorem{#1}[#2]{#3}[#4] \newtheorem{#1rep}[#1]{#3}}
\def\newreptheorem#1#2{\newenvironment{rep#1}[1]{\begin{#1*}[\ref{##1}]}{\end{#1*}}}
\NewDocumentEnvironment{theoremEnd}{om}{\begin{#2}}{\end{#2}}
\def\TheoremsNumberedBySection{\foreach\kind in{theorem,lemma,proposition,corollary}{
  \numberwithin{\kind}{section}}}
"""


def _sharing(more: str) -> str:
    """These environments, and the most usual ones, are counted with the theorems."""
    names = f"lemma proposition corollary conjecture definition {more}".split()
    return "".join(rf"\newtheorem{{{name}}}[theorem]{{{name.title()}}}" for name in names)


_BY_SECTION = r"\newtheorem{theorem}{Theorem}[section]"
_EQUATIONS = r"\numberwithin{equation}{section}"

LOADED = {
    "physics": r"""
        \NewDocumentCommand\qty{g}{\IfValueT{#1}{\left\{#1\right\}}} \def\quantity{\qty}
        \DeclarePairedDelimiter\pqty() \DeclarePairedDelimiter\bqty[] \DeclarePairedDelimiter\vqty||
        \DeclarePairedDelimiter\Bqty\{\} \DeclarePairedDelimiter\expval\langle\rangle
        \NewDocumentCommand\ip{smg}{\left\langle#2,\IfValueTF{#3}{#3}{#2}\right\rangle}
        \def\innerproduct{\ip} \def\braket{\ip} \def\ev{\expval} \def\grad{\nabla}
        \NewDocumentCommand\vb{sm}{\mathbf{#2}} \NewDocumentCommand\va{sm}{\vec{#2}}
        \NewDocumentCommand\vu{sm}{\hat{\mathbf{#2}}} \def\vdot{\cdot} \def\flatfrac{\frac}
        \def\order#1{O\left(#1\right)} \def\dd{\mathrm{d}} \def\qq#1{\quad\text{ #1 }\quad}
        \def\qand{\qq{and}} \def\qfor{\qq{for}} \def\qif{\qq{if}} \def\qc{,\quad}
        \foreach\name in{sin,cos,tan,sinh,cosh,tanh,log,ln}{
          \expandafter\NewDocumentCommand\csname\name\endcsname{o}{
            \IfValueTF{#1}{\@ifnextchar({\operatorname{\name}^{#1}}{\operatorname{\name}[#1]}}
              {\operatorname{\name}}}}
    """,
    "commath": r"""
        \DeclarePairedDelimiter\del() \DeclarePairedDelimiter\sbr[] \DeclarePairedDelimiter\cbr\{\}
        \def\envert{\abs} \def\enVert{\norm} \def\dif{\mathrm{d}}
    """,
    "proof-at-the-end": r"""
        \foreach\kind in{theorem,lemma,proposition,corollary}{
          \NewDocumentEnvironment{\kind E}{O{}o}{\begin{\kind}[#1]}{\end{\kind}}}
    """,
    "acmart": _BY_SECTION + _sharing("example"),
    "siam(art|online|ltex).*": _BY_SECTION + _sharing("claim") + _EQUATIONS,
    r"jmlr.*|colt\d+|alt\d+|l4dc\d+|clear\d+": _sharing("remark"),
    "lipics.*|oasics.*|autart": _sharing("remark example observation claim exercise"),
    "envcountsame": _sharing("remark example property exercise problem"),
    "envcountsect": r"\TheoremsNumberedBySection\numberwithin{definition}{section}",
    "IEEEtran|ieeeconf|revtex.*": r"\def\thesection{\Roman{section}}",
}
"""By a pattern for the name of a package, a class or an option of a class."""

UNREAD = (
    "algo.*|ams(math|thm|symb|fonts)|apxproof|booktabs|caption|cleveref|comment|commath|enumitem|"
    "eso-pic|etoolbox|fancyhdr|hyperref|lineno|mathtools|natbib|ntheorem|physics|subfig.*|thm-.*|"
    "thmtools|times|todonotes|url|wrapfig|xcolor|xparse"
)
"""A paper may bring its own copy of these. We know what they mean, and do not read their code."""
