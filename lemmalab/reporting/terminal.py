"""What `verify` prints at the end: the evidence that is wanted, and then one screen of summary."""

import os
import re
from collections import Counter

from rich.console import Console
from rich.table import Table
from rich.text import Text

from lemmalab.evidence.records import BoundRecord
from lemmalab.reporting import overview as words
from lemmalab.reporting.evidence import facts, unproved
from lemmalab.reporting.factors import outcome
from lemmalab.reporting.lines import MOST_HINTS, message, suspects, tallies, wanted
from lemmalab.reporting.numbers import count
from lemmalab.reporting.overview import Overview, Paper, caught, conditions, overview, statuses
from lemmalab.reporting.rates import sentences
from lemmalab.reporting.reading import Check, Claim
from lemmalab.reporting.vocabulary import FINDINGS, LABELS, NEIGHBOURS, OUTCOMES
from lemmalab.storing.results import Record, parse

REPLAY, SMALL = 3, 20
"""A run of no more checks than the first shows all its evidence. Up to the second, it shows its
findings, and a line for each check of a claim that belongs to no paper."""

UNREAD = 10
"""The most unread statements that are named, unless all is wanted."""

_COLOURS = (
    dict.fromkeys(("proved", "stands", "holds", "slack"), "green")
    | dict.fromkeys(("false", "refuted", "error", "missed"), "red")
    | dict.fromkeys(("rejected", "skipped", "unread", "unchecked", "loose"), "dim")
)


def console() -> Console:
    """A console on which an author's brackets and colons stay text."""
    plain = Console(markup=False, emoji=False, highlight=False)
    if not plain.is_terminal and "COLUMNS" not in os.environ:
        plain.width = 120
    return plain


def summarise(record: Record, verbose: bool = False) -> bool:
    """Print the closing summary, and say whether any check regressed."""
    screen, summary = console(), overview(parse(record))
    checks = list(summary.checks.values())
    small = len(checks) <= SMALL
    for check in (check for check in checks if verbose or not check.location):
        own = not summary.claims[check.claim].paper
        shown = verbose or len(checks) <= REPLAY or (small and (own or check.defect))
        if shown or check.regressed or check.verdict == "error" or (own and check.defect):
            brief = not (verbose or len(checks) <= REPLAY)
            _detail(screen, check, summary.claims[check.claim], brief)
    bounds = [(claim, bound) for claim in summary.claims.values() for bound in claim.bounds]
    tables = [(claim, bound) for claim, bound in bounds if bound.neighbours]
    asked = verbose or "--strengthen" in summary.run.command or len(summary.claims) <= REPLAY
    for claim, bound in bounds if asked else ():
        if bound.neighbours or bound.set_aside:
            _neighbours(screen, claim, bound)
    for paper in summary.papers:
        _paper(screen, paper)
    screen.print()
    _lines(screen, summary, verbose)
    if tables:
        results = Counter(each.result for _, bound in tables for each in bound.neighbours or ())
        tally = ", ".join(f"{NEIGHBOURS[key].label}: {number}" for key, number in results.items())
        _say(screen, f"Stronger forms of {count(len(tables), 'bound')} were tried ({tally}).")
    _closing(screen, summary, hint=not verbose and len(checks) > REPLAY)
    return any(check.regressed for check in checks)


def _text(text: str, style: str = "") -> Text:
    """An author's text cannot move the cursor or recolour the screen."""
    return Text(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", text), style)


def _say(screen: Console, text: str, style: str = "") -> None:
    screen.print(_text(text, style), soft_wrap=True)


def _rows(screen: Console, rows: list[tuple[Text, Text]]) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(overflow="fold", max_width=32)
    table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*row)
    for segments in screen.render_lines(table, screen.options.update_width(screen.width - 2)):
        line = Text.assemble("  ", *((piece.text, piece.style or "") for piece in segments))
        line.rstrip()
        screen.print(line, soft_wrap=True)


def _paper(screen: Console, paper: Paper) -> None:
    _say(screen, f"\n{paper.about.title}", "bold")
    rows = []
    for claim in paper.featured:
        told = Text("; ").join(
            _text(f"{part}: " * bool(part)) + _text(label, _COLOURS.get(status, "yellow"))
            for part, status, label in statuses(claim)
        )
        if limits := conditions(claim, noted=bool(paper.about.note)):
            told += f" ({'; '.join(limits)})"
        for step in claim.assumed if not paper.about.id else ():
            told += _text(f"\nOn trust: {step}", "dim")
        for sentence in sentences(claim)[:1]:
            told += _text(f"\n{sentence}", "dim")
        rows.append((_text(claim.name), told))
    if others := paper.others:
        tally = ", ".join(f"{LABELS[key].label}: {len(group)}" for key, group in others.items())
        total = sum(map(len, others.values()))
        rows.append((_text(count(total, "other claim" if rows else "claim")), _text(tally)))
    for key, group in paper.defects.items() if paper.about.id or others else ():
        label = _text(f"Found: {FINDINGS[key].label}", _COLOURS.get(key, "yellow"))
        rows.append((label, _text(", ".join(name for name, _ in group))))
    _rows(screen, rows)
    if paper.about.note:
        _say(screen, f"  {paper.about.note}", "dim")


def _lines(screen: Console, summary: Overview, verbose: bool) -> None:
    """What was read from LaTeX. The faults come last, where they stay on the screen."""
    lines = [(check, claim) for claim in summary.claims.values() for check in claim.lines]
    unread = [(check, claim) for check, claim in lines if check.verdict == "unread"]
    firsts: dict[str, tuple[Check, Claim]] = {}  # the first obstacle of each statement
    for check, claim in (each for each in unread if each[0].of_statement):
        firsts.setdefault(claim.id, (check, claim))
    odd = [(check, summary.claims[check.claim]) for check in suspects(summary.claims.values())]
    plain = [each for each in firsts.values() if each not in odd][:UNREAD]
    listed = unread if verbose else plain + odd
    for check, claim in listed:
        _say(screen, message(check, claim), "yellow" if (check, claim) in odd else "dim")
    if rest := len(unread) - len(listed):
        _say(screen, f"{count(rest, 'more line')} unread; see --verbose.", "dim")
    hints = wanted(summary.claims.values(), None if verbose else MOST_HINTS)
    if hints:
        _say(screen, f"\n{words.HINTS}")
    for hint in hints:
        names = ", ".join(summary.claims[id].name for id in hint.claims)
        _say(screen, f"  {hint.comment}")
        _say(screen, f"      for {count(len(hint.checks), 'line')} in {names}", "dim")
    faults = [(c, claim) for c, claim in lines if c.defect or c.regressed or c.verdict == "error"]
    for check, claim in faults:
        _say(screen, "\n" + message(check, claim), _COLOURS.get(check.verdict, "yellow"))
        if check.location and check.excerpt:
            _say(screen, f"{check.location.line:>6} | {check.excerpt}", "dim")
    if faults or unread:
        screen.print()
    for sentence in tallies(summary.claims.values()):
        _say(screen, sentence, "bold")


def _closing(screen: Console, summary: Overview, hint: bool) -> None:
    checks = list(summary.checks.values())
    if summary.unconfirmed:
        _say(screen, f"{words.UNCONFIRMED} “Stands” is evidence, not a proof.")
    skipped = Counter(check.reason for check in checks if check.verdict == "skipped")
    for reason, number in skipped.items():
        _say(screen, f"Skipped {number}: {reason}")
    if summary.run.interrupted:
        _say(screen, words.INTERRUPTED, "bold yellow")
    if summary.replaced:
        _say(screen, words.WHAT_IF, "bold yellow")
    for claim in summary.replaced:
        for bound in claim.replaced:
            variant = bound.replaced_by.formula if bound.replaced_by else ""
            _say(screen, f"  {claim.id}: {bound.name} = {variant}, in place of {bound.formula}")
    regressions = sum(check.regressed for check in checks)
    controls = [check for check in checks if check.control]
    total = count(len(checks), "check") + f"; {caught(controls)} controls rejected" * bool(controls)
    closing = f"{total}. Not as expected: {regressions or 'none'}."
    if summary.from_source:  # nobody has said what to expect of a paper's lines
        closing = f"{total}; {count(sum(bool(each.defect) for each in checks), 'finding')}."
    closing += " --verbose shows each check." * hint
    _say(screen, closing, "bold red" if regressions else "bold")


def _detail(screen: Console, check: Check, claim: Claim, brief: bool) -> None:
    """`brief`: what went as expected and shows no defect has only its reason and its proof."""
    verdict = _text(OUTCOMES[check.outcome].label, _COLOURS.get(check.outcome, "yellow"))
    note = f" (expected: {check.expected})" if check.regressed else ""
    note = " (the variant, not the paper's formula)" if check.varied else note
    heading = Text.assemble(_text(check.id, "bold"), ": ", verdict, note)
    if brief and not (check.defect or check.regressed or check.verdict == "error"):
        scope = f" ({check.proof.scope})" if check.proof and check.proof.complete else ""
        screen.print(heading + _text(f"{scope}. {check.reason}"), soft_wrap=True)
        return
    screen.print(Text("\n") + heading, soft_wrap=True)
    lines = [check.reason, *(f"{heading}: {text}" for heading, text in facts(check))]
    lines += [f"Read as: {check.reading}"] * bool(check.location and check.reading)
    lines += [f"Not proved: {unproved(check)}"] * bool(unproved(check))
    lines += [f"Taken on trust: {step}" for step in check.assumed]
    if check.defect and check.summary:
        label = FINDINGS[check.defect].label.capitalize()
        lines.insert(0, f"{label}: {check.summary} {claim.caveat(check)}")
    if check.defect and check.repair:
        lines.append(f"Repair: {check.repair}")
    if check.verdict != "holds" or check.regressed:
        lines.append(f"Replay: {check.replay}")
    for line in lines + [""] * brief:
        _say(screen, f"  {line}".rstrip())


def _neighbours(screen: Console, claim: Claim, bound: BoundRecord) -> None:
    _say(screen, f"\n{claim.id}: {bound.name} = {bound.formula}", "bold")
    if bound.repaired:
        _say(screen, f"  Starting from its repair, {bound.repaired.formula}")
    if aside := ", ".join(bound.set_aside):
        sequel = "What follows leaves that out." if bound.neighbours else "It is not strengthened."
        _say(screen, f"  It fails {aside}. {sequel}")
    rows = []
    for each in bound.neighbours or ():
        told = f"{each.change}, giving {each.formula}"
        if each.result == "needed":
            told += f": {outcome(each) if each.witness else each.reason}"
        style = "" if each.result == "needed" else "yellow"
        rows.append((_text(NEIGHBOURS[each.result].label, style), _text(told)))
    _rows(screen, rows)
