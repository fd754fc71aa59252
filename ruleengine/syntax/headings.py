"""What a step or a trigger says by itself, by which it is recognised in an edited file."""

from __future__ import annotations

from ruleengine.syntax import steps as st


def heading(node: st.Written) -> str:
    """Its own code, without the steps inside it, its notes, or a question's texts."""
    match node:
        case st.Action():
            return node.expression.at.text
        case st.Assign():
            lasting = f" until end of {node.until.text}" if node.until else ""
            return f"{node.target.at.text} {node.op} {node.value.at.text}{lasting}"
        case st.Let():
            return f"let {node.name.name} = {node.value.at.text}"
        case st.If():
            return heading(node.arms[0])
        case st.Arm():
            return f"if {node.test.at.text}" if node.test else "else"
        case st.For() | st.Turns() | st.Together():
            return f"{type(node).__name__.lower()} {node.each.at.text}"
        case st.While():
            return f"while {node.test.at.text}"
        case st.Repeat():
            return f"repeat {node.times.at.text if node.times else 'forever'}"
        case st.Ask():
            return f"ask {node.player.at.text}: {_answer_names(node)}"
        case st.React():
            return f"react {node.each.at.text}: {_answer_names(node)}"
        case st.Return():
            return f"return {node.value.at.text if node.value else ''}"
        case st.Trigger():
            return f"when {node.when.at.text if node.when else ''}"
    return type(node).__name__.lower()


def _answer_names(question: st.Question) -> str:
    return ", ".join(
        " ".join([answer.name.text, *(choice.name.text for choice in answer.choices)])
        for answer in question.answers
    )
