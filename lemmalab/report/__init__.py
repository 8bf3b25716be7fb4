"""The report: a web page, its Markdown twin and their figures, from the results alone."""

from lemmalab.report.pages import render

__all__ = ["render"]
