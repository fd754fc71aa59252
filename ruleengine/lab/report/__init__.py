"""The balance report: what it plays, its figures, and the findings among them."""

from ruleengine.lab.report.figures import report

__all__ = ["report"]
