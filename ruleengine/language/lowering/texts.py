"""Labels, prompts and narration, with their translations and `{expressions}`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ruleengine.diagnostics import error
from ruleengine.document.nodes import Mapping, Node
from ruleengine.document.readers import entries, get, scalar
from ruleengine.i18n import Message, msg, problem
from ruleengine.language.lowering.body import Body, Context
from ruleengine.language.lowering.coercion import coerce
from ruleengine.language.lowering.subjects import subjects
from ruleengine.language.symbols.entries import Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.texts import BuiltInText, Phrase, Text
from ruleengine.program.ir.values import NUMBER, TEXT
from ruleengine.syntax import expressions as sx

_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")


def _whole(node: Node) -> sx.Span:
    return sx.Span(scalar(node), 0, len(scalar(node).text))


def _translated(context: Context, source: sx.Span) -> dict[str, sx.Span]:
    context.symbols.used_texts.add(source.text)
    versions = {context.language: source}
    for tag, known in context.section("translations"):
        if found := get(known, source.text):
            versions[tag.text] = _whole(found)
    return versions


def versions(context: Context, node: Node) -> dict[str, sx.Span]:
    """A text in each language that it has, the game's own first."""
    if not isinstance(node, Mapping):
        return _translated(context, _whole(node))
    given = {tag.text: _whole(text) for tag, text in entries(node)}
    if not given:
        raise error(node.place, problem("empty-text", "this text is empty"))
    context.program.languages.update(dict.fromkeys(given))
    own = given.get(context.language)
    return {**(_translated(context, own) if own else {}), **given}


def label(context: Context, node: Node) -> Text:
    return Text({tag: (span.text,) for tag, span in versions(context, node).items()})


def word_label(context: Context, word: str) -> Text:
    context.symbols.used_texts.add(word)
    found = {context.language: (word.replace("_", " "),)}
    for tag, known in context.section("translations"):
        if translated := get(known, word):
            found[tag.text] = (scalar(translated).text,)
    return Text(found)


def built_in_label(context: Context, word: str, message: Message) -> Text:
    """The language's own name for an id, unless the game translates the id."""
    own = word_label(context, word).versions
    return BuiltInText({**own, context.language: (message.text(context.language),)}, message)


def _inside_quotes(node: sx.Syntax) -> sx.Span:
    if not isinstance(node, sx.Quoted):
        raise error(node.at.place, problem("expected-text", 'expected a text in "quotes"'))
    return sx.Span(node.at.scalar, node.at.start + 1, node.at.end - 1)


def quoted_label(body: Body, node: sx.Syntax) -> Text:
    found = _translated(body.context, _inside_quotes(node))
    return Text({tag: (span.text,) for tag, span in found.items()})


def quoted_phrase(body: Body, node: sx.Syntax) -> Phrase:
    return _phrase(body, _translated(body.context, _inside_quotes(node)))


def phrase(body: Body, node: Node) -> Phrase:
    return _phrase(body, versions(body.context, node))


def prompt(body: Body, node: Node) -> Phrase:
    return _phrase(body, versions(body.context, node), is_prompt=True)


def quoted_prompt(body: Body, node: sx.Syntax) -> Phrase:
    return _phrase(body, _translated(body.context, _inside_quotes(node)), is_prompt=True)


def split(span: sx.Span) -> Iterator[str | sx.Span]:
    """The text's plain stretches, and the spans inside its braces."""
    text, position = span.text, 0
    for match in _BRACES.finditer(text):
        yield text[position : match.start()]
        position = match.end()
        if match[1] is not None:
            yield sx.Span(span.scalar, span.start + match.start(1), span.start + match.end(1))
        elif len(match[0]) == 2:
            yield match[0][0]
        else:
            start = span.start + match.start()
            hint = msg("for the brace itself, write `{braces}`", braces=match[0] * 2)
            raise error(
                span.scalar.place_at(start, start + 1),
                problem("unmatched-brace", "this brace has no partner"),
                hint,
            )
    yield text[position:]


def _phrase(body: Body, spans: dict[str, sx.Span], is_prompt: bool = False) -> Phrase:
    arguments: dict[str, Typed] = {}
    found: dict[str, tuple[str | int, ...]] = {}

    def argument(key: str, value: Typed) -> int:
        arguments.setdefault(key, value)
        return list(arguments).index(key)

    for tag, span in spans.items():
        parts: list[str | int] = []
        for part in split(span):
            if isinstance(part, str):
                parts.append(part)
                continue
            written, *nouns = part.text.split("|")
            value = arguments.get(written.strip()) or body.stepless(
                body.context.parser.embedded(part.scalar, part.start, part.start + len(written))
            )
            parts.append(argument(written.strip(), value))
            if nouns:
                parts += [" ", argument(part.text, _noun(body, value, nouns, part))]
        found[tag] = tuple(part for part in parts if part != "")
    values = arguments.values()
    shown = subjects(body, arguments) if is_prompt else ()
    return Phrase(Text(found), tuple(v.expr for v in values), tuple(v.type for v in values), shown)


def check_nouns(nouns: list[str], at: sx.Span) -> None:
    """Raises unless a number in braces is followed by just a singular and a plural."""
    if len(nouns) != 2:
        raise error(
            at.place,
            problem("bad-plural", "give the word for one and for several"),
            msg("write `{{n|card|cards}}`"),
        )


def _noun(body: Body, number: Typed, nouns: list[str], at: sx.Span) -> Typed:
    """`{n|card|cards}` reads "1 card" or "2 cards"."""
    check_nouns(nouns, at)
    context = body.context
    one, many = (
        ex.Const(context.program.text_value(Text({context.language: (n,)})), TEXT) for n in nouns
    )
    is_one = ex.Compare("==", coerce(body, number, NUMBER, at).expr, ex.Const(1))
    return Typed(ex.Either(is_one, one, many), TEXT)
