"""A line of help from the user, in the words of a paper. Its dollars may be left out."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from lemmalab.reading.document import document
from lemmalab.reading.expansion import Expansion
from lemmalab.reading.facts import Condition, Definition, Doubt, Fact, Kind, Level, Scope
from lemmalab.reading.prose.clauses import clauses
from lemmalab.reading.prose.conventions import conventions, is_convention
from lemmalab.reading.prose.givens import givens, quantified
from lemmalab.reading.prose.lexicon import COPULAS, FILLERS
from lemmalab.reading.prose.sentences import Sentence, sentences
from lemmalab.reading.sources import MOST_BYTES, too_large
from lemmalab.reading.tokens import HINT, Token, require_balanced, tokenise

_SHORT_WORDS = {*FILLERS, *COPULAS, "in", "on", "if", "i.i.d."} - {"a"}


@dataclass(frozen=True)
class Hint:
    facts: tuple[Fact, ...]

    def applied(self, scope: Scope) -> Scope:
        """The user vouches that nothing else constrains the symbols that a hint is about."""
        about = {each.head.text for each in self.facts if isinstance(each, Kind | Definition)}
        about = about or {name for each in self.facts for name in each.names}
        return replace(scope.adding(self.facts), vouched=scope.vouched | about)


def hint(token: Token, expansion: Expansion, level: Level) -> Hint:
    """Raise ValueError if it is not understood, since it would otherwise be ignored in silence."""
    text = token.text.removeprefix(HINT).strip()
    if re.search(r"\bbe \.\.\.", text):
        raise token.error("the hint is not finished: put words in place of its dots")
    tokens = tokenise(text if "$" in text else _with_dollars(text), token.file, token.line)
    require_balanced(tokens)
    facts: list[Fact] = []
    for sentence in sentences(document(expansion.expanded(tokens)).body.pieces):
        if not isinstance(sentence, Sentence):
            continue
        facts += conventions(sentence)
        for part in [] if is_convention(sentence) else clauses(sentence, "suppose"):
            facts += [f for g in quantified(givens(part)) if not g.clause.inner for f in g.facts]
    doubts = [each.phrase for each in facts if isinstance(each, Doubt)]
    if doubts or not facts:
        raise token.error("the hint is not understood at " + [*doubts, f'"{text}"'][0])
    where = f"{token.file}:{token.line}"
    level = (
        max(level, Level.STATEMENT)
        if any(isinstance(f, Condition | Definition) for f in facts)
        else level
    )
    return Hint(tuple(replace(each, level=level, standing=True, where=where) for each in facts))


def _with_dollars(text: str) -> str:
    chunks = text.removesuffix(".").split()
    marked = []
    for place, chunk in enumerate(chunks):
        bare, after = chunk.rstrip(",;"), [*chunks, ""][place + 1]
        graded = bare.partition("-")
        is_word = (
            bare.replace("-", "").isalpha()
            and (len(bare) > 2 or bare.lower() in _SHORT_WORDS)
            and len(bare) > 1
        )
        is_word = (
            is_word
            or bare == "i.i.d."
            or (
                bare == "a"
                and place > 0
                and chunks[place - 1] in ("be", "is", "with")
                and after[:1].isalpha()
            )
        )
        if graded[2].isalpha() and len(graded[2]) > 4 and (len(graded[0]) < 2 or "\\" in graded[0]):
            marked.append(f"${graded[0]}$-{graded[2]}{chunk[len(bare) :]}")
        else:
            marked.append(chunk if is_word else f"${bare}${chunk[len(bare) :]}")
    return " ".join(marked).replace("$ $", " ").replace("$, $", ", ")


def from_file(path: Path, labels: Collection[str]) -> dict[str, list[Token]]:
    """The hints of a side file, by the labels of their claims. Those for all have the label ""."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise too_large(str(path))
        lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    except OSError as error:
        raise ValueError(f"{path}:1: {error.strerror}") from None
    found: dict[str, list[Token]] = {}
    for number, line in enumerate(lines, 1):
        line = line.strip()
        if line.startswith("%") and "lemmalab:" in line:
            line = line.partition("lemmalab:")[2].strip()
        if not line or line[0] in "%#":
            continue
        names, colon, rest = line.partition(": ")
        listed = [names] if names in labels else names.split(", ")
        if not colon or any(e not in labels and (" " in e or "$" in e) for e in listed):
            listed, rest = [""], line
        token = Token(HINT + rest, str(path), number)
        for label in listed:
            if label not in labels:
                raise token.error(f"the paper has no claim with the label {label}")
            found.setdefault(label, []).append(token)
    return found
