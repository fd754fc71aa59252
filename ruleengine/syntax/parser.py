"""Parses text with `grammar.lark` to expression nodes, and turns lark's errors into advice."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ruleengine.diagnostics import DefinitionError, error
from ruleengine.document.nodes import Node, Scalar
from ruleengine.i18n import Message, Problem, languages, msg, msg_in, problem
from ruleengine.program.limits import LARGEST_NUMBER
from ruleengine.syntax import brackets
from ruleengine.syntax import expressions as syntax
from ruleengine.syntax.expressions import Span, Syntax
from ruleengine.syntax.names import NAME
from ruleengine.syntax.parse_table import parser

if TYPE_CHECKING:
    from lark import Token, Tree, UnexpectedInput

DEEPEST_EXPRESSION = 50
RESERVED = frozenset(
    {"and", "or", "not", "in", "if", "else", "for", "let", "return", "true", "false", "none"}
)
_INSTEAD = dict(
    zip(
        "×≥≤≠−–。、!&|",
        ("*", ">=", "<=", "!=", "-", "-", ".", ",", "not", "and", "or"),
        strict=True,
    )
)
_IF_ADVICE = msg("write `step if condition`, or use an `if:` step with `then:`")
STEPS_ARE_NOT_PROSE = msg(
    "write steps here, such as `x += 2 if condition`; a sentence for the players goes in `text`"
)
_KEYWORDS = {
    "if": (msg_in("keyword", "if"), "x += 2 if y == 1"),
    "else": (msg_in("keyword", "else"), "x += 2 if y == 1 else x -= 1"),
    "and": (msg_in("keyword", "and"), "x > 1 and y > 1"),
    "or": (msg_in("keyword", "or"), "x > 1 or y > 1"),
    "for": (msg_in("keyword", "for"), "p.x += 1 for p in players"),
}
"""Each with an example. A translation may list several words, with `|` between them."""
_CHARACTER_ADVICE = {
    **{char: msg("write `{text}`", text=text) for char, text in _INSTEAD.items()},
    **dict.fromkeys("\"'", msg("this quotation is not closed")),
    **dict.fromkeys("“”", msg('write a straight quote, `"`')),
    "/": msg("numbers are whole: write `//`, which rounds down"),
    "?": msg("write `a if condition else b`"),
    ":": _IF_ADVICE,
    "{": msg("braces belong in narration; here, write the expression alone"),
}


def is_name(text: str) -> bool:
    return NAME.fullmatch(text) is not None and text not in RESERVED


def parse_steps(
    scalar: Scalar, start: int = 0, end: int | None = None, skipped: Sequence[tuple[int, int]] = ()
) -> list[Syntax]:
    """The steps, separated by `;` or line breaks, in a span of the scalar less those `skipped`."""
    from lark import UnexpectedInput  # Slow to import, and reading a document does not need it.

    text = scalar.text[start:end]
    for first, last in skipped:
        text = text[: first - start] + " " * (last - first) + text[last - start :]
    if not text.strip():
        raise error(
            scalar.place_at(start, start + 1),
            problem("missing-expression", "something is missing here"),
        )
    try:
        tree = _tree(text)
    except UnexpectedInput as fault:
        raise _explain(fault, text, scalar, start) from None
    builder = _Builder(scalar, start)
    return [builder.build(child, 0) for child in tree.children]


def parse_expression(node: Node, start: int = 0, end: int | None = None) -> Syntax:
    if not isinstance(node, Scalar):
        raise error(node.place, problem("not-one-expression", "expected one expression here"))
    first, *rest = parse_steps(node, start, end)
    if rest:
        raise error(
            rest[0].at.place,
            problem("not-one-expression", "expected one expression here, but a second begins"),
        )
    return first


# The same line often recurs, in many rows of a card list or in each mutant of a game.
@lru_cache(maxsize=65_536)
def _tree(text: str) -> Tree[Token]:
    return parser().parse(brackets.lines_joined(text))


_DELIMITERS = frozenset({"LET", "RETURN", "FOR", "LPAR", "RPAR", "LSQB", "RSQB"})


def _edge_token(tree: Any, step: int) -> Any:
    """A tree's first token if `step` is 1, and its last if it is -1."""
    while not isinstance(tree, str):
        children, index = tree.children, min(step, 0)
        while (tree := children[index]) is None:
            index += step
    return tree


class _Builder:
    def __init__(self, scalar: Scalar, offset: int) -> None:
        self.scalar = scalar
        self.offset = offset

    def name(self, token: Any) -> syntax.Name:
        at = Span(self.scalar, self.offset + token.start_pos, self.offset + token.end_pos)
        return syntax.Name(at, token.value)

    def build(self, tree: Any, depth: int) -> Any:
        """The node for a lark tree, or for a token, which is a `str`."""
        if tree is None:
            return None
        if isinstance(tree, str):
            return self.name(tree)
        rule, children = str(tree.data), tree.children
        if rule == "words" and len(children) == 1 and depth <= DEEPEST_EXPRESSION:
            return self.name(children[0])
        if rule.endswith("_op"):
            return " ".join(children)
        if rule == "items":
            return tuple([self.build(child, depth) for child in children])
        start, end = _edge_token(tree, 1).start_pos, _edge_token(tree, -1).end_pos
        at = Span(self.scalar, self.offset + start, self.offset + end)
        if depth > DEEPEST_EXPRESSION:
            message = problem(
                "over-limit",
                "this expression nests more than {limit} deep",
                limit=DEEPEST_EXPRESSION,
            )
            raise error(at.place, message, msg("name its parts with `let` or with functions"))
        parts = [
            self.build(child, depth + 1)
            for child in children
            if getattr(child, "type", None) not in _DELIMITERS
        ]
        match rule:
            case "number":
                return _number(at)
            case "quantity":
                return syntax.Quantity(at, _number(parts[0].at), parts[1])
            case "quoted":
                return syntax.Quoted(at)
            case "words":
                return syntax.Words(at, tuple(parts))
            case "comprehension":
                return syntax.Comprehension(at, parts[0], tuple(parts[1:]))
            case "assign":
                return self.assignment(at, *parts)
            case "assign_twice":
                return self.two_assignments(at, *parts)
            case "give_if":
                return syntax.Conditional(at, syntax.Return(at, None), parts[0], None)
        return _NODES[rule](at, *parts)

    def assignment(self, at: Span, target: Syntax, op: str, value: Syntax) -> Syntax:
        """In `step if test else x = 1`, the grammar takes all before `=` for the target."""
        if not isinstance(target, syntax.Conditional) or target.otherwise is None:
            return syntax.Assign(at, target, op, value)
        rest = replace(at, start=target.otherwise.at.start)
        return replace(target, at=at, otherwise=self.assignment(rest, target.otherwise, op, value))

    def two_assignments(
        self, at: Span, target: Syntax, op: str, middle: Syntax, second_op: str, value: Syntax
    ) -> Syntax:
        if not isinstance(middle, syntax.Conditional) or middle.otherwise is None:
            start = middle.at.end + at.scalar.text[middle.at.end :].index(second_op)
            hint = msg("did you mean `==`?") if second_op == "=" else msg("separate steps with `;`")
            place = at.scalar.place_at(start, start + len(second_op))
            raise error(
                place,
                problem("unexpected-token", "did not expect `{word}` here", word=second_op),
                hint,
            )
        first = self.assignment(replace(at, end=middle.then.at.end), target, op, middle.then)
        return self.assignment(at, replace(middle, then=first), second_op, value)


def _number(at: Span) -> syntax.Number:
    if len(at.text) > 20 or int(at.text) > LARGEST_NUMBER:
        raise error(
            at.place, problem("over-limit", "numbers go up to {limit:,}", limit=LARGEST_NUMBER)
        )
    return syntax.Number(at, int(at.text))


_NODES: dict[str, Any] = {
    "let": syntax.Let,
    "give": syntax.Return,
    "clause": syntax.Clause,
    "conditional": syntax.Conditional,
    "binary": syntax.Binary,
    "unary": syntax.Unary,
    "member": syntax.Member,
    "call": syntax.Call,
    "subscript": syntax.Subscript,
    "group": syntax.Group,
    "list_of": syntax.ListOf,
}


def is_sentence(text: str) -> bool:
    """Whether a text has several letters, none of them ASCII, and no brackets or operators."""
    plain = unicodedata.normalize("NFKC", text)
    return sum(map(str.isalpha, plain)) > 3 and not re.search(r"[A-Za-z(\[=<>]", plain)


def _narrowed(text: str) -> str:
    """The text, of the same length, with ASCII for each look-alike symbol outside quotations."""
    result, is_quoted = [], False
    for char in text:
        plain = '"' if char in "“”" else unicodedata.normalize("NFKC", char)
        is_quoted ^= plain == '"'
        is_symbol = len(plain) == 1 and plain.isascii() and (plain == '"' or not is_quoted)
        result.append(plain if is_symbol else char)
    return "".join(result)


def _keyword_meant(word: str, before: str) -> tuple[str, str] | None:
    """The keyword, and its translation, that starts the unexpected word or the one before it."""
    for written in (word, *before.split()[-1:]):
        for keyword, (message, _) in () if written.isascii() else _KEYWORDS.items():
            for form in (f for tag in languages() for f in message.text(tag).split("|")):
                if written.startswith(form) and form != keyword:
                    return keyword, form
    return None


def _explain(fault: UnexpectedInput, text: str, scalar: Scalar, offset: int) -> DefinitionError:
    from lark import UnexpectedCharacters, UnexpectedToken

    def at(start: int, width: int, message: Problem, hint: Message | None) -> DefinitionError:
        return error(scalar.place_at(offset + start, offset + start + width), message, hint)

    if isinstance(fault, UnexpectedCharacters):
        index: int = fault.pos_in_stream or 0
        char = text[index]
        plain = unicodedata.normalize("NFKC", char)
        hint = _CHARACTER_ADVICE.get(char)
        if not hint and plain != char and plain.isascii():
            hint = (
                msg("write a plain space")
                if plain.isspace()
                else msg("write the plain `{plain}`", plain=plain)
            )
        if re.match(r"\{\w+: *\d", text[index:]):
            hint = msg("in a step, write an amount like `2 wood + 1 clay`")
        mended = _narrowed(text)
        if is_sentence(text):
            hint = STEPS_ARE_NOT_PROSE
        elif mended[index] != char and mended[index + 1 :] != text[index + 1 :]:
            hint = msg(
                "write the plain `{plain}`, and likewise the other symbols: `{text}`",
                plain=mended[index],
                text=mended,
            )
        shown = f"`{char}`" if char.isascii() else f"`{char}` (U+{ord(char):04X})"
        message = problem(
            "unexpected-character", "{character} has no meaning in an expression", character=shown
        )
        return at(index, 1, message, hint)
    assert isinstance(fault, UnexpectedToken)
    if fault.token.type == "$END":
        if opened := brackets.unclosed(text):
            hint = msg("inside a YAML [list] or {{mapping}}, quote any expression that has a comma")
            return at(
                opened[-1],
                1,
                problem(
                    "unmatched-bracket", "this `{mark}` is never closed", mark=text[opened[-1]]
                ),
                hint,
            )
        return at(
            len(text.rstrip()) - 1,
            1,
            problem("missing-expression", "the expression stops too soon"),
            None,
        )
    word, start = str(fault.token), fault.token.start_pos or 0
    before = text[:start].rstrip()
    hint = None
    if keyword := _keyword_meant(word, before):
        hint = msg(
            "steps use English words: write `{keyword}` for `{word}`, as in `{example}`",
            keyword=keyword[0],
            word=keyword[1],
            example=_KEYWORDS[keyword[0]][1],
        )
    elif word in ("=", "+=", "-=", "*=") and re.search(r"\bafterwards\([^()]*$", before):
        hint = msg("put the steps in a function, and write `afterwards(claim(p, card))`")
    elif re.search(r"\.\.[^,;]* (by|step)( \d+)?$", f"{before} {word}"):
        hint = msg("a range has no step: under `where`, write a test such as `amount % 100 == 0`")
    elif word == "turn" and before.endswith(" this"):
        hint = msg("write it like `x += 2 until end of turn`")
    elif word == "," and before[-1:].isdigit() and re.match(r",\d{3}(?!\d)", text[start:]):
        hint = msg("write a number with no commas, as in `50000`")
    elif word == "=":
        hint = msg("did you mean `==`?")
        if before.endswith(("+", "-", "*", "<", ">", "=", "/", "%")):
            hint = msg("the operators are `=`, `+=`, `-=`, `*=`, `==`, `!=`, `<=` and `>=`")
    elif word in ("<", ">", "<=", ">=", "==", "!="):
        hint = msg("compare two things at a time, as in `1 <= x and x <= 3`")
    elif fault.token.type == "NUMBER" and before.endswith("."):
        hint = msg("numbers are whole; a range is written `1..3`")
    elif fault.token.type == "NUMBER" and (called := re.search(r"\w+$", before)):
        hint = msg(
            "an operator or brackets are missing, as in `{function}({word})`",
            function=called[0],
            word=word,
        )
    elif fault.token.type in ("NAME", "NUMBER", "QUOTED"):
        hint = msg("an operator or a comma is missing before it")
    elif word == "if" and not before:
        hint = _IF_ADVICE
    elif word in RESERVED:
        hint = msg("`{word}` is a word of the language, and cannot be a name", word=word)
    elif word == "*" and before.endswith("*"):
        hint = msg("there are no powers: write `n * n`")
    elif word == ",":
        hint = msg("separate steps with `;`, and put a list in [brackets]")
    if not word.strip():
        return at(
            start, len(word), problem("unexpected-token", "did not expect a line break here"), hint
        )
    return at(
        start,
        len(word),
        problem("unexpected-token", "did not expect `{word}` here", word=word.strip()),
        hint,
    )
