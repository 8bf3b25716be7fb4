"""Completes the hint that is proposed for a link, with what was assumed of its symbol."""

import re

from lemmalab.reading.outline import Link
from lemmalab.statements.statement import Numbers, Symmetric, Variable
from lemmalab.statements.terms import const

_OPEN = re.compile(r"let \$([^$]+)\$ be \.\.\.")
_VAGUE = re.compile("large|small|constant")
_CHANCE = re.compile(r"\\mathbb\{[EP]\}|\\Pr")


def proposed(link: Link) -> str:
    """The dots stay where no type could say what the paper means, as in "for large n"."""
    statements = link.supported or link.readings
    if not statements or _VAGUE.search(link.obstacle) or _CHANCE.search(link.printed):
        return link.hint

    def completed(found: re.Match[str]) -> str:
        for variable in statements[0].variables:
            name = variable.name
            is_named = found[1] in (name, name.partition("_{")[0]) and name in link.printed
            is_sequence = variable.shape and f"{name}_" in link.printed
            if is_named and not is_sequence and (words := _described(variable)):
                return f"let ${name}$ be a {words}"
        return found[0]

    lead, _, clauses = _OPEN.sub(completed, link.hint).partition(": ")
    return clauses and f"{lead}: {'; '.join(dict.fromkeys(clauses.split('; ')))}"


def _described(variable: Variable) -> str:
    domain = variable.domain
    if not isinstance(domain, Numbers | Symmetric) or domain.high or len(variable.shape) > 2:
        return ""
    is_positive = domain.low == const(1 - domain.open_low)
    if domain.low and not (is_positive or domain.low == const(0)):
        return ""
    if isinstance(domain, Symmetric):
        kind = "positive definite" if is_positive else "positive semidefinite"
        return f"{kind if domain.low else 'symmetric'} matrix"
    if variable.shape:
        return "" if domain.low else ("vector", "matrix")[len(variable.shape) - 1]
    if not domain.low:
        return "" if domain.whole or variable.name in tuple("ijkmnNT") else "real number"
    if is_positive and not (domain.whole or domain.open_low):
        return ""
    return (
        f"{'positive' if is_positive else 'nonnegative'} {'integer' if domain.whole else 'number'}"
    )
