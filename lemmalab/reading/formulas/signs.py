"""What each command of mathematics is: a relation, a bracket, a letter, a function or nothing."""

import unicodedata


def commands(names: str) -> set[str]:
    return {f"\\{name}" for name in names.split()}


def _greek(letter: str) -> str:
    name = unicodedata.name(letter, "").rpartition(" ")[2].replace("LAMDA", "LAMBDA")
    return name.title() if letter.isupper() else name.lower()


def _spelled(table: dict[str, str]) -> dict[str, str]:
    return {each: meaning for meaning, spellings in table.items() for each in spellings.split()}


RELATIONS = _spelled(
    {
        "=": "=",
        "<": r"< \lt",
        ">": r"> \gt",
        "\\le": r"\le \leq \leqslant \leqq ≤ ⩽",
        "\\ge": r"\ge \geq \geqslant \geqq ≥ ⩾",
        "\\ne": r"\ne \neq ≠",
        ":=": r"\coloneqq \coloneq \triangleq \defeq \doteq \colonequals \eqdef ≔",
        "=:": r"\eqqcolon \eqcolon",
        "\\preceq": r"\preceq \preccurlyeq",
        "\\succeq": r"\succeq \succcurlyeq",
        "\\prec": r"\prec",
        "\\succ": r"\succ",
        "\\in": r"\in ∈",
        "\\gets": r"\gets \leftarrow \longleftarrow",
        "\\to": r"\to \rightarrow \longrightarrow →",
        ":": r": \colon \vcentcolon",
        **{
            each: each
            for each in commands(
                "sim lesssim gtrsim asymp approx simeq equiv ll gg propto subset subseteq supset "
                "supseteq notin mapsto ni cong nleq ngeq uparrow downarrow rightsquigarrow "
                "lessapprox gtrapprox subsetneq"
            )
        },
    }
)
MIRRORED = {"\\ge": "\\le", ">": "<", "\\succeq": "\\preceq", "\\succ": "\\prec"}
MIRRORED |= {"\\gtrsim": "\\lesssim", "=:": ":="}
COMPARISONS = {"=": "==", "\\le": "<=", "<": "<", "\\ne": "!=", "\\preceq": "<<", "\\prec": "<<"}
CHECKABLE = {*COMPARISONS, *MIRRORED, "\\lesssim"} - {"=:"}

OPENING = _spelled(
    {"(": "(", "[": r"[ \lbrack", "\\{": r"\{ \lbrace"}
    | {each: each for each in commands("langle lfloor lceil")}
)
CLOSING = _spelled(
    {")": ")", "]": r"] \rbrack", "\\}": r"\} \rbrace"}
    | {each: each for each in commands("rangle rfloor rceil")}
)
BARS = _spelled({"|": r"| \vert \lvert \rvert", "\\|": r"\| \Vert \lVert \rVert ‖"})
SIZES = commands("left right middle mleft mright") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
LETTERS = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi "
    "pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta "
    "Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell varkappa varDelta varGamma varPhi varSigma "
    "varLambda varOmega varPi varPsi varTheta varXi digamma hbar aleph wp"
)
SYMBOLS = {each: each for each in LETTERS}
SYMBOLS |= {f"\\up{each[1:]}": each for each in LETTERS}
SYMBOLS |= {
    each: f"\\mathrm{{{each[1:]}}}" for each in commands("dim deg ker gcd cot coth sec csc")
}
SYMBOLS |= {
    chr(code): name
    for code in range(ord("Α"), ord("ω") + 1)  # noqa: RUF001
    if (name := "\\" + _greek(chr(code))) in LETTERS
}
NAMES = {"KL", "TV", "MSE", "OPT", "Reg", "Rad", "err", "Err", "Ent", "Lip", "gap", "Gap", "ERM"}
"""Short names that authors set in italics, as if they were products."""

STYLES = _spelled(
    {
        "\\mathbf": r"\mathbf \bf \boldsymbol \bm \pmb \bold \mathbold \textbf \vb \mathbfit",
        "\\mathcal": r"\mathcal \cal \mathscr \EuScript",
        "\\mathbb": r"\mathbb \Bbb \mathds \mathbbm \mathbbold \vmathbb \mathbbb",
        "\\mathfrak": r"\mathfrak",
        "\\hat": r"\hat \widehat",
        "\\tilde": r"\tilde \widetilde",
        "\\bar": r"\bar \overline \widebar \overbar",
        "\\check": r"\check \widecheck",
        "\\underline": r"\underline \underbar \ubar",
        **{each: each for each in commands("vec dot ddot breve mathring acute grave")},
    }
)
UPRIGHT = commands("mathrm operatorname mathsf mathit mathtt rm sf operatornamewithlimits")
TEXT = commands("text textrm textnormal mbox hbox textit textsf textup textsc texttt emph")
TEXT |= commands("textmd textsl")
FUNCTIONS = _spelled(
    {
        **{name: name for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
        **{"ln": "ln", "lg": "lg", "erf": "erf", "erfc": "erfc", "det": "det Det"},
        **{"asin": "arcsin", "acos": "arccos", "atan": "arctan", "sign": "sign sgn"},
        **{"tr": "tr Tr trace Trace", "Var": "Var var", "Cov": "Cov cov", "Pr": "Pr Prob"},
        **{"logdet": "logdet", "ReLU": "ReLU relu"},
    }
)
BIG = {name: name for name in ("sum", "prod", "int", "max", "min", "sup", "inf", "lim")}
BIG |= {name: name for name in ("limsup", "liminf", "argmin", "argmax", "bigcup", "bigcap")}
DOTS = commands("dots ldots cdots dotsc dotsb dotsm dotso hdots") | {"…"}
OPERATORS = {"/": "/", "\\cdot": "\\cdot", "\\times": "\\times", "\\cdotp": "\\cdot"}
OPERATORS |= {"\\wedge": "\\wedge", "\\vee": "\\vee", "\\land": "\\wedge", "\\lor": "\\vee"}
OPERATORS |= {each: each for each in commands("odot oslash cup cap setminus")}
OPERATORS |= {"\\circ": "\\circ", "\\backslash": "\\setminus", "\\div": "/", "·": "\\cdot"}
WORDS = {
    "\\forall": "for all",
    "\\exists": "there exists",
    **dict.fromkeys(commands("Rightarrow Longrightarrow implies"), "⇒"),
    "\\therefore": "therefore",
    "\\because": "because",
    **dict.fromkeys(commands("iff Leftrightarrow Longleftrightarrow"), "iff"),
    **dict.fromkeys(commands("Leftarrow Longleftarrow impliedby"), "iff"),
}
SILENT = {" ", "~", "$", "\\ ", "\\,", "\\;", "\\:", "\\!", "\\>", "\\/", "\\-"} | commands(
    "displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag qedhere "
    "allowbreak relax par thinspace enspace enskip negthinspace medspace thickspace hfill small "
    "footnotesize scriptsize tiny normalsize large nobreak mathstrut strut qed ensuremath mathop "
    "mathrel mathbin mathord mathopen mathclose mathinner boxed smash mathclap lefteqn shoveleft "
    "shoveright it displaybreak MoveEqLeft IEEEnonumber IEEEyesnumber numberthis "
    "allowdisplaybreaks "
    "cancel bcancel xcancel mathllap mathrlap cramped medmath nonscript noindent centering"
)
WITH_SILENT_ARGUMENT = commands(
    "hspace vspace phantom hphantom vphantom mspace label stepcounter refstepcounter footnote "
    "cancelto"
)
MATRICES = {f"{kind}{size}matrix" for kind in ("", "p", "b") for size in ("", "small")}
TRANSPARENT = {"aligned", "split", "gathered", "multlined", "alignedat", "array", "lgathered"}
