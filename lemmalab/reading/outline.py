"""What reading a paper gives: its claims, each with what was read of its statement and proof."""

from dataclasses import dataclass
from typing import Literal

from lemmalab.statements.statement import Statement


@dataclass(frozen=True, kw_only=True)
class Link:
    """One relation of a statement or of a proof.

    file, line: of its relation sign. The file is relative to the paper's folder.
    printed: the relation as the source has it, with the paper's macros expanded.
    excerpt, equation: that line of the source as it is typed, and the number beside it in print.
    readings: what it may mean. It fails only if every reading does, and is proved only if every
        reading is. There are none if it was not understood, and `obstacle` then says why.
    obstacle: with readings, why a counterexample would be unfair, such as a hypothesis that was
        not understood. The link may then be proved, and is otherwise unread.
    supported: the same readings with more hypotheses, which `premises` names: earlier lines, and
        what authors leave unsaid, such as that a step size is positive. They are checked only
        if `readings` do not hold. Their verdict then stands, with the premises taken on trust.
    perhaps: those premises that may not be in force, such as the condition of another part. If
        there are any, `supported` can refute the link and cannot confirm it.
    granted: what even `readings` take on trust, such as that a step size is not random.
    mended, edit: a statement that one small edit makes of it, and that edit in words.
    is_slip: if `mended` holds, then the obstacle cannot excuse a failure.
    suspicion: why it may be misprinted, which is said if it is unread and no edit mends it.
    fails: how many of `readings` and `supported` plainly fail in floats, and so cannot hold.
    hint: a line that would remove the obstacle, for the user to complete.
    chain: links with the same number follow one another, as in a <= b = c.
    """

    role: Literal["printed", "step"]
    file: str
    line: int
    printed: str
    excerpt: str = ""
    equation: str = ""
    readings: tuple[Statement, ...] = ()
    supported: tuple[Statement, ...] = ()
    premises: tuple[str, ...] = ()
    perhaps: str = ""
    granted: tuple[str, ...] = ()
    obstacle: str = ""
    mended: tuple[Statement, ...] = ()
    edit: str = ""
    is_slip: bool = False
    suspicion: str = ""
    fails: int = 0
    hint: str = ""
    chain: int = 0

    @property
    def is_open(self) -> bool:
        """Whether a counterexample to it would be reported."""
        return self.is_slip or not self.obstacle

    @property
    def is_accused(self) -> bool:
        """Whether it plainly fails, with nothing to excuse it. A search must still confirm that."""
        return self.is_open and self.fails > bool(self.supported)

    @property
    def statements(self) -> tuple[Statement, ...]:
        return self.readings + self.supported + self.mended


@dataclass(frozen=True, kw_only=True)
class Result:
    """A theorem-like environment.

    name: its label, or else the environment and the printed number, as in "lemma-2.1".
    title: as printed, such as "Lemma 2.1 (Young)". text: its body, with formulas in dollars.
    uses: the names of the results that its proof refers to. They form no circle.
    """

    name: str
    title: str
    text: str
    file: str
    line: int
    uses: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Outline:
    """stem: of the main file. results: in the paper's order. files: all that were read.
    others: the files beside it that start a document of their own, and that were not read.
    """

    stem: str
    title: str = ""
    authors: str = ""
    results: tuple[Result, ...] = ()
    files: tuple[str, ...] = ()
    others: tuple[str, ...] = ()

    @property
    def note(self) -> str:
        names = ", ".join(self.others)
        return names and f"Of several documents, {self.files[0]} was read, and not {names}."
