"""The theorem-like environments of a paper, and the numbers that LaTeX would print for them."""

from dataclasses import dataclass, field

from lemmalab.reading.tokens import Stream, written

SECTIONS = ("chapter", "section", "subsection", "subsubsection")
_USUAL = (
    *("theorem", "lemma", "proposition", "corollary", "claim", "fact", "conjecture", "example"),
    *("definition", "assumption", "remark", "observation"),
)
_TASKS = ("exercise", "problem")
_SHORT = {"thm": "theorem", "lem": "lemma", "prop": "proposition", "cor": "corollary"}


@dataclass
class Numbering:
    """titles, counters: of each environment. within: the counter that restarts a counter.
    boxed: for an environment that takes its note and label as arguments, the label's prefix.

    The usual environments are known from the start, since a journal's class may supply them.
    """

    titles: dict[str, str] = field(
        default_factory=lambda: {
            name: _SHORT.get(name, name).capitalize() for name in (*_USUAL, *_SHORT, *_TASKS)
        }
    )
    counters: dict[str, str | None] = field(default_factory=dict)
    within: dict[str, str] = field(
        default_factory=lambda: {"subsection": "section", "subsubsection": "subsection"}
    )
    values: dict[str, int] = field(default_factory=dict)
    boxed: dict[str, str] = field(default_factory=dict)
    lettered: str = ""

    def command(self, name: str, stream: Stream) -> bool:
        """Follow a command that bears on the numbering. Return whether it was one."""
        if name in ("\\newtheorem", "\\spnewtheorem", "\\newmdtheoremenv", "\\newtcbtheorem"):
            starred = stream.skip("*")
            stream.optional()
            kind, shared = stream.name(), written(stream.optional() or ())
            words = [each.text for each in stream.argument() if each.text[0].isalpha()]
            parent = written(stream.optional() or ())
            self._declare(kind, " ".join(words), None if starred else shared, parent)
            if name == "\\newtcbtheorem":
                stream.argument()
                self.boxed[kind] = stream.name()
        elif name == "\\declaretheorem":
            before, kind, after = stream.optional(), stream.name(), stream.optional()
            pairs = (each.partition("=") for each in written(before or after or ()).split(","))
            keys = {key.strip(): value.strip(" {}") for key, _, value in pairs}
            shared = keys.get("sibling") or keys.get("numberlike") or keys.get("sharenumber", "")
            parent = keys.get("numberwithin") or keys.get("parent") or keys.get("within", "")
            title = keys.get("name") or keys.get("title", "")
            self._declare(kind, title, None if keys.get("numbered") == "no" else shared, parent)
        elif name in ("\\numberwithin", "\\counterwithin", "\\newaliascnt"):
            counter, other = stream.name(), stream.name()
            (self.counters if name == "\\newaliascnt" else self.within)[counter] = other
        elif name in ("\\setcounter", "\\addtocounter"):
            counter, value = stream.name(), stream.name()
            if value.removeprefix("-").isdecimal() and len(value) < 6:
                start = self.values.get(counter, 0) if name == "\\addtocounter" else 0
                self.values[counter] = start + int(value)
        elif name == "\\appendix":
            self.lettered = "chapter" if "chapter" in self.values else "section"
            self.values[self.lettered] = 0
        elif name == "\\uses":
            package = stream.name()
            if package.startswith(("jmlr", "colt", "alt20", "siam")):
                self.counters |= {each: "theorem" for each in _USUAL if each != "example"}
            if package.startswith("siam"):
                self.within["theorem"] = "section"
        else:
            return False
        return True

    def step(self, kind: str) -> str:
        """Count one more of an environment or a section, and give its printed number."""
        counter = self.counters.get(kind, kind)
        if counter is None:
            return ""
        if counter == "chapter":
            self.within["section"] = "chapter"
        self.values[counter] = self.values.get(counter, 0) + 1
        for other in self.within:
            if counter in self._line(other)[1:]:
                self.values[other] = 0
        return ".".join(self._printed(each) for each in reversed(self._line(counter)))

    def _declare(self, kind: str, title: str, shared: str | None, parent: str) -> None:
        self.titles[kind] = title or _SHORT.get(kind, kind).capitalize()
        self.counters[kind] = None if shared is None else self.counters.get(shared, shared) or kind
        if parent:
            self.within[kind] = parent

    def _line(self, counter: str) -> list[str]:
        line = [counter]
        while (parent := self.within.get(line[-1])) and parent not in line:
            line.append(parent)
        return line

    def _printed(self, counter: str) -> str:
        value = self.values.get(counter, 0)
        return chr(64 + value) if counter == self.lettered and 0 < value < 27 else str(value)
