"""Marks the questions and the stores that could give a secret away."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.program.analysis.secret_stores import veiled
from ruleengine.program.analysis.secrets import mark_questions
from ruleengine.program.ir.model import Program


def mark_secret_questions(program: Program) -> Program:
    return replace(program, routines=mark_questions(program, program.routines))


def mark_secret_stores(program: Program) -> Program:
    return veiled(program)
