"""From a paper's tokens to its passages: theorems, proofs, algorithms and the text between."""

from dataclasses import dataclass, field

from lemmalab.reading.numbering import SECTIONS, Numbering
from lemmalab.reading.passages import Break, Math, Passage, Piece, Reference, plain
from lemmalab.reading.tokens import HINT, Stream, Token, Tokens, written

_DISPLAYS = {
    *("equation", "align", "gather", "multline", "eqnarray", "displaymath", "flalign"),
    *("alignat", "IEEEeqnarray", "dmath", "math"),
}
_UNREAD = {"tikzpicture", "thebibliography", "picture", "abstract", "keywords"}
_PROOFS = ("pf", "prf", "solution", "soln", "sol", "answer", "demonstration")
REFERENCES = {"\\ref", "\\eqref", "\\cref", "\\Cref", "\\autoref", "\\thmref", "\\lemref", "\\vref"}
REFERENCES |= {"\\nameref"}
_WITHOUT_TEXT = {
    *("\\vspace", "\\hspace", "\\includegraphics", "\\index", "\\bibliography", "\\thanks"),
    *("\\bibliographystyle", "\\todo", "\\marginpar", "\\pageref", "\\theoremstyle", "\\date"),
}
_LINES = {"\\state", "\\statex", "\\require", "\\ensure", "\\kwin", "\\kwout", "\\return", "\\;"}
_BRANCHES = {"\\if", "\\elsif", "\\else", "\\eif", "\\uif", "\\while", "\\for", "\\forall"}
_PROOF_ENDS = ("\\qed", "\\endproof", "\\square", "\\blacksquare", "\\Box", "\\QED", "\\Halmos")


@dataclass
class Document:
    """labels: the passage in which each label stands."""

    body: Passage
    title: str = ""
    authors: str = ""
    labels: dict[str, Passage] = field(default_factory=dict)


def document(tokens: Tokens) -> Document:
    return _Builder(tokens).build()


def references(tokens: Tokens) -> tuple[str, ...]:
    """The labels to which these tokens refer."""
    places = [place for place, each in enumerate(tokens) if each.text in REFERENCES]
    names = (Stream(tokens[place + 1 : place + 80]).name() for place in places)
    return tuple(label.strip() for name in names for label in name.split(","))


class _Builder:
    def __init__(self, tokens: Tokens) -> None:
        self.stream = Stream(tokens)
        self.numbering = Numbering()
        self.open = [Passage("text", tokens[0] if tokens else Token(" "))]
        self.document = Document(self.open[0])

    def build(self) -> Document:
        while self.stream:
            token = self.stream.take()
            text = token.text
            if text == "$":
                double = bool(self.stream) and self.stream.rest[-1].text == "$"
                if double:
                    self.stream.take()
                self._math(token, ("$", "$") if double else ("$",), display=double)
            elif text.startswith(HINT):
                inner = [each for each in self.open if each.kind in ("result", "proof")]
                (inner[-1].hints if inner else self.open[0].pieces).append(token)
            elif text[0] == "\\":
                self._command(token)
            elif text in ("Proof", "PROOF", "Solution") and self._starts_proof():
                self._open_loose_proof(token, "words", self.stream.until(".", ":", "\\par"))
            elif text not in ("{", "}"):
                self._add(token._replace(text=" ") if text == "~" else token)
        for passage in self.open:
            if passage.kind == "result":
                raise passage.start.error(f"\\begin{{{passage.environment}}} is never ended")
        return self.document

    def _add(self, piece: Piece) -> None:
        self.open[-1].pieces.append(piece)

    def _enter(self, passage: Passage) -> None:
        if len(self.open) > 30:
            raise passage.start.error("environments are nested more than 30 deep")
        self._add(passage)
        self.open.append(passage)

    def _leave(self, *environments: str) -> None:
        while self.open[-1].environment in environments:
            self.open.pop()

    def _command(self, token: Token) -> None:
        name, stream = token.text, self.stream
        if name in ("\\[", "\\("):
            self._math(token, ("\\]" if name == "\\[" else "\\)",), display=name == "\\[")
        elif name == "\\ensuremath":
            self._add(Math(stream.argument()))
        elif name == "\\begin":
            self._begin(token, stream.name())
        elif name == "\\end":
            self._end(stream.name())
        elif name == "\\label":
            stream.optional()
            self._label(stream.name(), own=True)
        elif name in REFERENCES:
            stream.skip("*")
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
        elif name in ("\\title", "\\icmltitle", "\\author"):
            stream.optional()
            text = plain(_without_notes(stream.argument()))
            if name == "\\author":
                self.document.authors = ", ".join(filter(None, (self.document.authors, text)))
            else:
                self.document.title = text
        elif name == "\\item":
            self._add(Break("item"))
            stream.push(stream.optional() or ())
        elif name == "\\par":
            self._add(Break("paragraph"))
        elif name == "\\footnote":
            stream.push([Token(" "), Token("("), *stream.argument(), Token(")")])
        elif name == "\\proof":
            heading = stream.argument() if stream.peek() == "{" else stream.optional()
            self._open_loose_proof(token, "words", heading or ())
        elif name in _PROOF_ENDS:
            self._leave("words")
        elif self.open[-1].kind == "algorithm" and name.lower() in {*_LINES, *_BRANCHES, "\\\\"}:
            self._add(Break("line"))
            if name.lower() in _BRANCHES:
                self._add(token._replace(text="for" if "for" in name.lower() else "if"))
        elif name in ("\\ ", "\\\\", "\\,", "\\quad", "\\newline"):
            self._add(token._replace(text=" "))
        elif name in ("\\ldots", "\\dots", "\\%", "\\&"):
            self._add(token._replace(text="…" if "dots" in name else name[1]))
        else:
            self.numbering.command(name, stream)

    def _label(self, label: str, *, own: bool) -> None:
        passage = self.open[-1]
        self.document.labels.setdefault(label, passage)
        if own and not passage.label and Break("item") not in passage.pieces[-3:]:
            passage.label = label

    def _math(self, start: Token, closing: tuple[str, ...], *, display: bool) -> None:
        tokens, labels, depth, rest = [], [], 0, self.stream.rest
        while True:
            if not rest or (rest[-1].text == "\\par" and not display and depth == 0):
                raise start.error("this formula is never closed")
            if depth <= 0 and rest[-1].text == closing[0]:
                ahead = "".join(each.text for each in rest[: -len(closing) - 2 : -1])
                if ahead.startswith("".join(closing)):
                    break
            token = rest.pop()
            depth += (token.text == "{") - (token.text == "}")
            if token.text == "\\label":
                labels.append(self.stream.name())
                self._label(labels[-1], own=False)
            elif token.text.startswith(HINT):
                self.open[-1].hints.append(token)
            else:
                tokens.append(token)
        if closing[0] == "\\end":
            rest.pop()
            self.stream.argument()
        else:
            del rest[-len(closing) :]
        if written(tokens).removeprefix("\\hfill").strip() in _PROOF_ENDS:
            self._leave("words")
        else:
            self._add(Math(tokens, display, tuple(labels)))

    def _begin(self, token: Token, name: str) -> None:
        stream, bare = self.stream, name.removesuffix("*")
        if bare in _DISPLAYS:
            if bare in ("alignat", "IEEEeqnarray"):
                stream.argument()
            closing = ("\\end", "{", bare, *(["*"] if name != bare else []), "}")
            self._math(token, closing, display=bare != "math")
        elif name == "document":
            self.open[0].pieces[:] = [
                each
                for each in self.open[0].pieces
                if isinstance(each, Token) and each.text.startswith(HINT)
            ]
        elif bare in _UNREAD:
            while stream and not (stream.take().text == "\\end" and stream.name() == name):
                pass
        elif bare.lower() in _PROOFS or "proof" in bare.lower() or self._is_titled_proof(name):
            self._leave("words")
            heading = stream.optional() or []
            if stream.rest and stream.rest[-1].text == "{":
                heading = stream.argument()
            note, about = plain(heading), references(heading)
            self._enter(Passage("proof", token, name, note=note, about=about))
        elif bare in self.numbering.titles or name in self.numbering.titles or bare == "restatable":
            self._leave("words")
            heading, kind = stream.optional() or [], name
            if bare == "restatable":
                kind, _ = stream.name(), stream.argument()
            label = ""
            if name in self.numbering.boxed:
                heading, label = stream.argument(), stream.name()
            known = kind in self.numbering.titles
            title = self.numbering.titles.get(kind if known else bare, kind.capitalize())
            number = self.numbering.step(kind) if known else ""
            note, about = plain(_without_notes(heading)), references(heading)
            self._enter(Passage("result", token, name, title, number, note, about=about))
            if label:
                self._label(f"{self.numbering.boxed[name]}:{label}", own=True)
        elif bare in ("algorithm", "algorithmic", "algorithm2e"):
            stream.optional()
            if self.open[-1].kind != "algorithm":
                self._enter(Passage("algorithm", token, name))
        elif name in ("appendix", "appendices"):
            self.numbering.command("\\appendix", stream)
        else:
            stream.optional()

    def _is_titled_proof(self, name: str) -> bool:
        """Some papers declare their proofs as they do their theorems."""
        return self.numbering.titles.get(name, "").lower() in ("proof", "solution")

    def _end(self, name: str) -> None:
        if name in ("itemize", "enumerate", "description", "compactitem", "compactenum"):
            self._add(Break("list"))
        elif any(each.environment == name for each in self.open[1:]):
            while self.open.pop().environment != name:
                pass

    def _section(self, token: Token) -> None:
        kind, starred = token.text[1:], self.stream.skip("*")
        self.stream.optional()
        heading = self.stream.argument()
        if kind == "paragraph" and not written(heading).startswith("Proof"):
            self.stream.push([Token("\\par"), *heading, Token(".")])
            return
        self._leave("words", "heading")
        if kind != "paragraph" and not starred:
            self.numbering.step(kind)
        self._add(Break("section"))
        words = written(heading).lower()
        if words.startswith("proof") and (references(heading) or kind == "paragraph"):
            self._open_loose_proof(token, "heading" if references(heading) else "words", heading)
        self.stream.push([each for each in heading if each.text.startswith(HINT)])

    def _starts_proof(self) -> bool:
        before = (p for p in reversed(self.open[-1].pieces) if getattr(p, "text", "") != " ")
        following = [each.text for each in self.stream.rest[:-5:-1] if each.text not in " }"]
        starts = isinstance(next(before, None), Break | Passage)
        return starts and following[:1] in (["."], [":"], ["of"])

    def _open_loose_proof(self, token: Token, environment: str, heading: Tokens) -> None:
        """A proof with no environment runs to its end mark, or to the next section."""
        self._leave("words")
        note, about = plain(heading), references(heading)
        self._enter(Passage("proof", token, environment, note=note, about=about))


def _without_notes(tokens: Tokens) -> list[Token]:
    stream, kept = Stream(tokens), []
    while stream:
        token = stream.take()
        if token.text in ("\\thanks", "\\footnote", "\\label", "\\email", "\\inst"):
            stream.argument()
        elif token.text in ("\\and", "\\And", "\\AND"):
            kept += [Token(","), Token(" ")]
        else:
            kept.append(token)
    return kept
