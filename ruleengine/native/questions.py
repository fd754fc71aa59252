"""The old name of `native.codegen.questions`."""

from ruleengine.native.codegen.questions import question_number

__all__ = ["question_number"]
