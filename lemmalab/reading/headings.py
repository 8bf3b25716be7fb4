"""The titles of a paper, of its results and of its proofs, as plain text."""

from collections.abc import Mapping
from typing import NamedTuple

from lemmalab.reading.passages import Passage, plain
from lemmalab.reading.tokens import Stream, Token, Tokens, braced

REFERENCES = {"\\ref", "\\eqref", "\\cref", "\\Cref"}
_NOTES = {"\\thanks", "\\footnote", "\\label", "\\inst", "\\orcidlink", "\\textsuperscript"}
_AFTER_NAME = {"\\\\", "\\email", "\\Email", "\\addr", "\\IEEEauthorblockA", "\\affiliation"}
_PLACE = "\N{OBJECT REPLACEMENT CHARACTER}"


class Heading(NamedTuple):
    """words: with a mark for each reference. cited: the command and the label of each."""

    words: str
    cited: tuple[tuple[str, str], ...]

    def text(self, labels: Mapping[str, Passage]) -> str:
        text = self.words
        for command, label in self.cited:
            text = text.replace(_PLACE, printed(label, labels, titled="cref" in command.lower()), 1)
        return text


def printed(label: str, labels: Mapping[str, Passage], *, titled: bool) -> str:
    """What a reference shows: the number of a result, and for anything else its label."""
    target = labels.get(label)
    if not (target and target.label == label and target.number):
        return f"[{label or 'citation'}]"
    return f"{target.title} {target.number}" if titled else target.number


def heading(tokens: Tokens) -> Heading:
    stream, kept, cited = Stream(tokens), [], []
    while stream:
        token = stream.take()
        if token.text in _NOTES:
            stream.argument()
        elif token.text in REFERENCES or token.text.startswith("\\cite"):
            stream.skip("*")
            stream.optional()
            stream.optional()
            for label in stream.name().split(","):
                is_ours = token.text in REFERENCES
                cited.append((token.text, label.strip() if is_ours else f"see {label.strip()}"))
                kept += [Token(_PLACE), Token(",")]
            kept.pop()
        else:
            kept.append(token._replace(text=" ") if token.text == "\\\\" else token)
    return Heading(plain(braced(kept)), tuple(cited))


def references(tokens: Tokens) -> tuple[str, ...]:
    """The labels to which these tokens refer."""
    places = [place for place, each in enumerate(tokens) if each.text in REFERENCES]
    ahead = ([e for e in tokens[place + 1 : place + 80] if e.text != "*"] for place in places)
    return tuple(label.strip() for each in ahead for label in Stream(each).name().split(","))


def authors(tokens: Tokens) -> list[str]:
    """Each name, without the address that follows it."""
    stream, names = Stream(tokens), []
    while stream.peek() not in ("", "}"):
        name = Stream(stream.until("\\and", "\\And", "\\AND")).until(*_AFTER_NAME)
        names.append(heading(name).text({}))
    return names
