"""Writes the C function that runs the tests of the game's strategies."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.program.analysis.prompts import subject_indexes
from ruleengine.program.ir.instructions import Ask
from ruleengine.program.ir.model import Preference, Program

_HEADING = (
    "static int32_t preference_value("
    "State *s, int32_t preference, const Question *question, const AnswerCursor *answer) {"
)


def all_preferences(program: Program) -> list[Preference]:
    """In the order by which the C numbers them."""
    return [each for strategy in program.strategies for each in strategy.preferences]


def preference_function(unit: TranslationUnit) -> list[str]:
    """It gives `NONE` for an answer that the preference does not speak of."""
    lines = [_HEADING, "  const int32_t *values = answer->values, *subjects = question->subjects;"]
    for number, preference in enumerate(all_preferences(unit.program)):
        lines.append(f"  if (preference == {number}) switch (question->number) {{")
        for index, ask in enumerate(unit.questions):
            if calls := list(_calls(unit, preference, ask)):
                lines += [f"  case {index}:", *calls, "    break;"]
        lines.append("  }")
    return [*lines, "  return NONE;", "}"]


def _calls(unit: TranslationUnit, preference: Preference, ask: Ask) -> Iterator[str]:
    for branch, test in preference.tests.get(ask.id, {}).items():
        if (subjects := subject_indexes(ask, test.subjects)) is not None:
            fields = (f"values[{at}]" for at in range(len(ask.branches[branch].fields)))
            given = ("s, 0, question->seat", *fields, *(f"subjects[{at}]" for at in subjects))
            call = f"{unit.function(test.routine, True)}({', '.join(given)})"
            yield f"    if (answer->branch == {branch}) {{"
            for field in test.pieces:  # The interpreter guesses at a piece that is picked blind.
                yield f"      REQUIRE(seen_value(s, question, answer, {field}) != NONE);"
            yield f"      return {call};\n    }}"
