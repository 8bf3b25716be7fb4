"""From a paper's tokens to its passages: theorems, proofs, algorithms and the text between."""

from dataclasses import dataclass, field
from itertools import takewhile

from lemmalab.reading.characters import in_commands
from lemmalab.reading.environments import LISTS, PROOFS, RESTATED, RESULT
from lemmalab.reading.equations import DISPLAYS
from lemmalab.reading.headings import REFERENCES, Heading, authors, heading, references
from lemmalab.reading.numbering import SECTIONS
from lemmalab.reading.passages import Break, Math, Passage, Piece, Reference, plain
from lemmalab.reading.tokens import HINT, Stream, Token, Tokens, braced, written

_WITHOUT_TEXT = {
    *("\\vspace", "\\hspace", "\\includegraphics", "\\bibliography", "\\thanks", "\\date"),
    *("\\bibliographystyle", "\\pageref", "\\theoremstyle", "\\newcolumntype", "\\pagestyle"),
}
_LAYOUTS = {"minipage": 1, "tabular": 1, "multicols": 1, "subfigure": 1, "wrapfigure": 2}
"""How many arguments of each only say how it looks."""

_COUNTED = {*LISTS, "subequations", "figure", "table"} - {"itemize", "description"}
_LINES = {"\\state", "\\statex", "\\require", "\\ensure", "\\kwin", "\\kwout", "\\return", "\\;"}
_BRANCHES = {"\\if", "\\elsif", "\\else", "\\eif", "\\uif", "\\while", "\\for", "\\forall"}
_KINDS_OF_STEP = {"a", "the", "take", "step", "update", "iterate", "gradient", "descent", "ascent"}
_KINDS_OF_STEP |= {"momentum", "extrapolation", "averaging", "primal", "dual", "stochastic"}
_PROOF_ENDS = ("\\qed", "\\endproof", "\\square", "\\blacksquare", "\\Box", "\\QED", "\\Halmos")
_HELPED = ("using", "by", "via", "from", "given", "assuming")


@dataclass
class Document:
    """labels: the passage in which each label stands. equations: the number of one of theirs.
    titles: those of the sections around a result or a proof, and its own.
    """

    body: Passage
    title: str = ""
    authors: str = ""
    labels: dict[str, Passage] = field(default_factory=dict)
    equations: dict[str, str] = field(default_factory=dict)
    titles: dict[Passage, list[Tokens]] = field(default_factory=dict)


def document(tokens: Tokens) -> Document:
    return _Builder(tokens).build()


class _Builder:
    """counted: the open environments that take the labels in them. restated: the result that was
    just shown again. level: of the section that the open proof has for its heading.
    """

    def __init__(self, tokens: Tokens) -> None:
        self.stream = Stream(tokens)
        self.open = [Passage("text", tokens[0] if tokens else Token(" "))]
        self.document = Document(self.open[0])
        self.headings: list[tuple[Passage, Heading, Heading]] = []
        self.counted: list[Passage] = []
        self.restated, self.level = "", 0
        self.sections: dict[int, Tokens] = {}
        self.in_preamble = any(
            each.text == "document" and tokens[place - 2].text == "\\begin"
            for place, each in enumerate(tokens)
            if place > 1
        )

    def build(self) -> Document:
        while self.stream:
            token = self.stream.take()
            text = token.text
            if text == "$":
                double = bool(self.stream) and self.stream.rest[-1].text == "$"
                if double:
                    self.stream.take()
                self._math(token, "$$" if double else "$", display=double)
            elif text.startswith(HINT):
                inner = [each for each in self.open if each.kind in ("result", "proof")]
                (inner[-1].hints if inner else self.open[0].pieces).append(token)
            elif text[0] == "\\":
                self._command(token)
            elif text in ("Proof", "PROOF", "Solution") and self._starts_proof():
                self._proof(token, "words", self.stream.until(".", ":", "\\par"))
            elif text not in ("{", "}"):
                self._add(token._replace(text=" ") if text == "~" else token)
        for passage in self.open:
            if passage.kind == "result":
                raise passage.start.error(f"\\begin{{{passage.environment}}} is never ended")
        for passage, number, note in self.headings:
            passage.number, passage.note = (e.text(self.document.labels) for e in (number, note))
        return self.document

    def _add(self, piece: Piece) -> None:
        self.open[-1].pieces.append(piece)

    def _enter(self, passage: Passage) -> None:
        if len(self.open) > 30:
            raise passage.start.error("environments are nested more than 30 deep")
        self._add(passage)
        self.open.append(passage)
        self.document.titles[passage] = [*self.sections.values()]
        self.restated = ""

    def _leave(self, *environments: str) -> None:
        while self.open[-1].environment in environments:
            self.open.pop()

    def _command(self, token: Token) -> None:
        name, stream = token.text, self.stream
        if name in ("\\[", "\\("):
            self._math(token, "$$" if name == "\\[" else "$", display=name == "\\[")
        elif name == "\\ensuremath":
            self._add(Math(in_commands(stream.argument())))
        elif name == RESULT:
            self._result(token)
        elif name == RESTATED:
            self._leave("words")
            self.restated = stream.name()
        elif name == "\\begin":
            self._begin(token, stream.name())
        elif name == "\\end":
            self._end(stream.name())
        elif name == "\\label":
            stream.optional()
            self._label(stream.name(), own=self.open[-1] not in self.counted)
        elif name in REFERENCES:
            stream.skip("*")
            stream.optional()
            for label in stream.name().split(","):
                self._add(Reference(label.strip()))
        elif name.startswith("\\cite") or name in _WITHOUT_TEXT:
            stream.skip("*")
            stream.optional()
            stream.optional()
            stream.argument()
            if name.startswith("\\cite"):
                self._add(Reference(""))
        elif name[1:] in (*SECTIONS, "paragraph"):
            self._section(token)
        elif name in ("\\title", "\\icmltitle"):
            stream.optional()
            self.document.title = heading(stream.argument()).text({})
        elif name in ("\\author", "\\icmlauthor"):
            stream.optional()
            named = [self.document.authors, *authors(stream.argument())]
            self.document.authors = ", ".join(filter(None, named))
        elif name == "\\item":
            self._add(Break("item"))
            stream.push(stream.optional() or ())
        elif name == "\\par":
            self._add(Break("paragraph"))
        elif name == "\\footnote":
            stream.push([Token(" "), Token("("), *stream.argument(), Token(")")])
        elif name == "\\proof":
            self._proof(token, "words", self._heading())
        elif name in _PROOF_ENDS:
            self._leave("words")
        elif self.open[-1].kind == "algorithm" and self._only_names(name):
            self._add(Break("line"))
        elif self.open[-1].kind == "algorithm" and name.lower() in {*_LINES, *_BRANCHES, "\\\\"}:
            self._add(Break("line"))
            if name.lower() in _BRANCHES:
                self._add(token._replace(text="for" if "for" in name.lower() else "if"))
        elif name in ("\\ ", "\\\\", "\\,", "\\quad", "\\newline"):
            self._add(token._replace(text=" "))
        elif name in ("\\ldots", "\\dots", "\\%", "\\&"):
            self._add(token._replace(text="…" if "dots" in name else name[1]))

    def _only_names(self, command: str) -> bool:
        """Whether it starts a caption, or a comment that says what kind of step a line is."""
        if command.lower() not in ("\\comment", "\\tcp", "\\tcc"):
            return command == "\\caption"
        ahead = takewhile(lambda each: each.text != "}", self.stream.rest[:-30:-1])
        return _KINDS_OF_STEP.issuperset(e.text.lower() for e in ahead if e.text not in "{ *")

    def _label(self, label: str, *, own: bool) -> None:
        passage = self.open[-1]
        self.document.labels.setdefault(label, passage)
        if own and not passage.label and Break("item") not in passage.pieces[-3:]:
            passage.label = label

    def _math(self, start: Token, closing: str, *, display: bool) -> None:
        """closing: "$", "$$" or the name of an environment."""
        if self.in_preamble:
            return
        tokens, labels, depth, stream = [], [], 0, self.stream
        while depth > 0 or not self._closes(start, closing):
            token = stream.take()
            depth += (token.text == "{") - (token.text == "}")
            if token.text == RESULT or (depth > 0 and not stream):
                raise start.error("this formula is never closed")
            if token.text == "\\label":
                stream.optional()
                labels.append(stream.name())
                self._label(labels[-1], own=False)
            elif token.text.startswith(HINT):
                self.open[-1].hints.append(token)
            elif token.text.endswith("intertext"):
                # If the next row goes on with the chain, the words only give its reason.
                words = braced(stream.argument())
                tokens += [token._replace(text="\\tag") if stream.peek() == "&" else token, *words]
            else:
                tokens.append(token)
        if written(tokens).removeprefix("\\hfill").strip() in _PROOF_ENDS:
            self._leave("words")
        else:
            self._add(Math(in_commands(tokens), display, tuple(labels)))

    def _closes(self, start: Token, closing: str) -> bool:
        """Take the end of a formula, if it comes next. One display may be ended as another is."""
        rest = self.stream.rest
        text = rest[-1].text if rest else ""
        if text == "\\end":
            name = Stream(rest[-2:-20:-1]).name()
            if name == closing or (closing == "$$" and name.rstrip("*") in DISPLAYS):
                return bool(rest.pop() and self.stream.name())
            text = "" if name == self.open[-1].environment else text
        if not text or (text, closing) == ("\\par", "$"):
            raise start.error("this formula is never closed")
        if closing == "$":
            return text in ("$", "\\)") and bool(rest.pop())
        if closing == "$$" and [each.text for each in rest[-2:]] == ["$", "$"]:
            return bool(rest.pop() and rest.pop())
        return text == "\\]" and bool(rest.pop())

    def _begin(self, token: Token, name: str) -> None:
        stream, bare = self.stream, name.removesuffix("*")
        if bare in DISPLAYS:
            if bare in ("IEEEeqnarray", "empheq") or (bare == "dmath" and stream.peek() == "["):
                stream.optional()
            if bare in ("alignat", "xalignat", "IEEEeqnarray", "empheq"):
                stream.argument()
            self._math(token, name, display=bare != "math")
        elif name == "document" and self.in_preamble:
            del self.open[1:]
            self.in_preamble, pieces = False, self.open[0].pieces
            pieces[:] = [e for e in pieces if isinstance(e, Token) and e.text.startswith(HINT)]
        elif bare.lower() in PROOFS or "proof" in bare.lower():
            self._proof(token, name, self._heading(any_words=name != "proof"))
        elif bare in ("algorithm", "algorithmic", "algorithm2e"):
            stream.optional()
            if self.open[-1].kind != "algorithm":
                self._enter(Passage("algorithm", token, name))
        elif name != "document":
            stream.optional()
            self.counted += [self.open[-1]] * (bare in _COUNTED)
            for _ in range(_LAYOUTS.get(bare, 0)):
                stream.argument()

    def _heading(self, *, any_words: bool = False) -> list[Token]:
        """Braces after the start of a proof may hold its heading, or else the proof itself."""
        words, ahead = self.stream.optional() or [], Stream(self.stream.rest[:-60:-1])
        group = ahead.argument() if ahead.peek() == "{" else []
        first = next((each.text.lower() for each in group if each.text.isalpha()), "")
        is_heading = first in ("proof", "of") or (any_words and "$" not in written(group))
        return self.stream.argument() if 0 < len(group) < 50 and is_heading else words

    def _result(self, token: Token) -> None:
        stream = self.stream
        name, title, number, command = (stream.argument() for _ in range(4))
        words, printed = stream.optional() or [], plain([e for e in title if e.text != "\\bf"])
        if printed.lower().startswith(("proof", "solution")):  # it is declared as a theorem is
            return self._proof(token, written(name), words)
        if printed in ("Case", "Subcase", "Step") and self.open[-1].kind == "proof":
            return stream.push(
                [token._replace(text="\\par"), *title, Token(" "), *number, Token(":"), *words]
            )
        self._leave("words")
        about = references([*number, *words])
        self._enter(
            passage := Passage("result", token, written(name), printed.rstrip(" .:"), about=about)
        )
        self.headings.append((passage, heading(number), heading(words)))
        self.document.titles[passage].append(words)
        if command:
            self._label(f"\\{written(command)}", own=False)

    def _proof(self, token: Token, environment: str, words: Tokens) -> None:
        """A proof with no environment runs to its end mark, or to the next section."""
        self._leave("words")
        words = list(takewhile(lambda each: each.text not in _HELPED, words))
        about = references(words) or (f"\\{self.restated}",) * bool(self.restated)
        self._enter(passage := Passage("proof", token, environment, about=about))
        self.headings.append((passage, heading(()), heading(words)))
        self.document.titles[passage].append(words)

    def _end(self, name: str) -> None:
        if name.removesuffix("*") in _COUNTED and self.counted:
            self.counted.pop()
        if name in LISTS:
            self._add(Break("list"))
        elif any(each.environment == name for each in self.open[1:]):
            while self.open.pop().environment != name:
                pass

    def _section(self, token: Token) -> None:
        level = (*SECTIONS, "paragraph").index(token.text[1:])
        self.stream.skip("*")
        self.stream.optional()
        title = self.stream.argument()
        words = [each.text.lower() for each in title if each.text.isalpha()]
        is_proof = bool({"proof", "proofs", "proving"}.intersection(words[:4]))
        if token.text == "\\paragraph" and words[:1] != ["proof"]:
            self.stream.push([Token("\\par"), *title, Token(".")])
            return
        self._leave("words")
        self.sections = {k: each for k, each in self.sections.items() if k < level} | {level: title}
        if self.open[-1].environment == "heading" and level > self.level and not is_proof:
            return self._add(Break("paragraph"))
        is_bare = token.text == "\\paragraph" and not references(title)
        self._leave("words" if is_bare else "heading")
        self._add(Break("paragraph" if is_bare else "section"))
        self.restated = self.restated if is_bare else ""
        if is_proof:
            self.level = self.level if is_bare else level
            self._proof(token, "words" if is_bare else "heading", title)
        self.stream.push([each for each in title if each.text.startswith(HINT)])

    def _starts_proof(self) -> bool:
        before = (p for p in reversed(self.open[-1].pieces) if getattr(p, "text", "") != " ")
        following = [each.text for each in self.stream.rest[:-5:-1] if each.text not in " }"]
        starts = isinstance(next(before, None), Break | Passage)
        return starts and following[:1] in (["."], [":"], ["of"])
