"""The report's words for statuses, verdicts, findings and roles, each with what it means."""

from typing import NamedTuple


class Term(NamedTuple):
    label: str
    meaning: str
    mark: str = ""  # so that no distinction rests on colour alone


# By weight.
FINDINGS = {
    "false": Term("false", "An instance that meets the assumptions breaks the statement."),
    "refuted": Term("refuted", "The statement fails as it was checked."),
    "doubted": Term("doubted", "The evidence points against it, short of a refutation."),
    "missing-assumption": Term(
        "assumption missing", "The statement is false until an assumption is added."
    ),
    "vacuous": Term("vacuous", "It is true, but empty where the paper applies it."),
    "misleading": Term("misleading", "It is true as worded, but invites a false conclusion."),
    "step": Term("faulty step", "A line of a proof fails. That does not make the result false."),
    "typo": Term("typo", "A slip in print, where the intended formula is clear."),
    "literal": Term("literal reading", "False only when read to the letter, not as it is meant."),
    "loose": Term("loose bound", "The statement is true, and a sharper one holds as well."),
}
QUALIFIED = {
    "missing-assumption": "needs an assumption",
    "vacuous": "true, but vacuous",
    "misleading": "true, but misleading",
    "typo": "has a typo",
    "literal": "stands, unless read literally",
}
"""What stands in place of "qualified", by the gravest finding."""
GRAVE = ("false", "refuted", "doubted", "missing-assumption", "vacuous", "misleading")

STATUSES = {
    "proved": Term("proved", "Exact certificates cover it as printed, with no step on trust.", "∎"),
    "stands": Term("stands", "No violation was found. That is evidence, not a proof.", "✓"),
    "false": Term("false", "A check of the statement itself is refuted.", "✗"),
    "false-in-part": Term("false in part", "One of its parts is false, and another is not.", "✗"),
    "doubted": Term("doubted", "The evidence points against it, but does not refute it.", "≀"),
    "qualified": Term(
        "qualified", "It needs an assumption, has a typo, or is vacuous or misleading.", "◐"
    ),
    "affected": Term("affected", "It is not refuted, but its proof uses something false.", "△"),
    "mixed": Term("differs by part", "Its parts fare differently; each is named.", "◐"),
    "undecided": Term("undecided", "This run does not settle it.", "?"),
    "unchecked": Term("unchecked", "No check of it ran, or some of it was not read.", "○"),
}
"""Of a claim, or of one of its parts."""

VARIANTS = {
    "variant-refuted": Term("variant refuted", "The formula given to --bound fails.", "◇"),
    "variant-doubted": Term("variant doubted", "The evidence points against that formula.", "◇"),
    "variant-passes": Term("variant passes", "No violation of that formula was found.", "◇"),
    "variant-undecided": Term("variant not settled", "The run does not settle that formula.", "◇"),
}
"""What stands in place of a status where `--bound` replaced a formula."""

LABELS = STATUSES | VARIANTS

NEIGHBOURS = {
    "needed": Term("needed", "Each stronger formula is refuted or doubted.", "✓"),
    "improvable": Term("can be improved", "It passes, and follows from the sharper form.", "↓"),
    "survives": Term("survives", "It passes: the bound is loose, or the checks are weak.", "!"),
    "undecided": Term("undecided", "The checks could not tell.", "?"),
}

OUTCOMES = {
    "holds": Term(
        "holds",
        "No violation was found, which is evidence and not a proof. A rate holds when its "
        "slope's whole interval lies in a band around the predicted exponent, fixed beforehand.",
        "✓",
    ),
    "proved": Term("holds, proved", "An exact certificate covers the check's whole domain.", "∎"),
    "slack": Term("holds, not tight", "A one-sided rate holds with room to spare.", "✓"),
    "refuted": Term(
        "refuted",
        "There is a counterexample, or an interval lies wholly outside what is claimed.",
        "✗",
    ),
    "doubted": Term(
        "doubted",
        "The evidence points against it, but neither exactly nor at a stated error level.",
        "≀",
    ),
    "unread": Term("unread", "It was not fully understood, so nothing is said of it.", "○"),
    "inconclusive": Term(
        "inconclusive", "The budget ended undecided, or too few instances could have failed.", "?"
    ),
    "skipped": Term("skipped", "The check did not run, for the reason given.", "○"),
    "error": Term("error", "The check broke. That says nothing about the statement.", "!"),
    "rejected": Term(
        "rejected, as intended",
        "A control, which we made false on purpose, was caught. This is no finding.",
        "◇",
    ),
    "missed": Term(
        "control not rejected", "A false variant passed, so the check may lack power.", "!"
    ),
}

ROLES = {
    "printed": Term("as stated", "The statement as its source has it."),
    "reconstructed": Term(
        "reconstructed",
        "We supplied a formula or setting that our copy lacks: an error may be ours.",
    ),
    "step": Term("proof step", "A line of the proof."),
    "repair": Term("our repair", "Our corrected form."),
    "sharper": Term("our sharper form", "A stronger form than the paper's."),
    "control": Term("control", "False on purpose, to show that the check can fail."),
}
