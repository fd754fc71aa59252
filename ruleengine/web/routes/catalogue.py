"""The program's gettext catalogue, in the form that the page's `i18n.js` reads."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from ruleengine.engine import Game
from ruleengine.i18n import best_language, languages, msg_in
from ruleengine.i18n.catalogue import ENGLISH, read_catalogue
from ruleengine.i18n.negotiation import one_script

_CONTEXT_END = "\x04"
# Translators: the name of your own language, in it. Used only if Babel does not know the language.
_OWN_NAME = msg_in("the name of this catalogue's language", "English")


def page_language(wanted: str | None) -> str:
    """The nearest language that has a catalogue, or else English."""
    return best_language(wanted, languages()) or ENGLISH


def in_games_script(wanted: str | None, game: Game) -> str | None:
    """The wanted language. For Chinese, it is the script that keeps the page and the game alike."""
    return wanted and one_script(wanted, [game.program.languages])


def browser_language(headers: Mapping[str, str]) -> str:
    """For text that is shown outside the page: the first choice in `Accept-Language`."""
    return page_language(re.split("[,;]", headers.get("accept-language", ""))[0].strip())


@cache
def page_catalogue(tag: str) -> dict[str, Any]:
    """For one of `languages()`: the menu of languages, the plural rule and the translations.

    An entry's key is its English, after any context, as in an `.mo` file. Its value lists its
    forms. Entries that are untranslated or marked fuzzy are left out, so that English stands in.
    """
    catalogue, entries = read_catalogue(tag), {}
    for entry in catalogue:
        english, forms = _listed(entry.id)[0], _listed(entry.string or "")
        if english and any(forms) and not entry.fuzzy:
            entries[f"{entry.context}{_CONTEXT_END}{english}" if entry.context else english] = forms
    return {
        "lang": tag,
        "languages": [(each, _own_name(each)) for each in languages()],
        "plural": catalogue.plural_expr,
        "entries": entries,
    }


def _listed(forms: str | tuple[str, ...] | list[str]) -> list[str]:
    return [forms] if isinstance(forms, str) else list(forms)


def _own_name(tag: str) -> str:
    """What a language calls itself: from Babel, or else from its catalogue, or else its tag."""
    from babel import Locale, UnknownLocaleError  # Slow to import, so not at start-up.

    identifier = tag.replace("-", "_")
    try:
        locale = Locale.parse(identifier)
    except (UnknownLocaleError, ValueError):
        name = _OWN_NAME.text(tag)
        return tag if name == _OWN_NAME.english else name
    return str(locale.languages.get(identifier) or locale.display_name or tag)
