"""The language that the user has chosen for the whole system. Only the command line asks."""

from __future__ import annotations

import os
import sys

from ruleengine.i18n.catalogue import ENGLISH, languages
from ruleengine.i18n.negotiation import best_language

LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
"""In gettext's order. The first that is set decides."""


def user_language() -> str | None:
    """The user's first language that has a catalogue, as a tag such as `zh-TW`.

    It is None for English, which is many systems' default and so is not taken as a wish.
    """
    setting = next(filter(None, map(os.environ.get, LOCALE_VARIABLES)), None)
    for name in setting.split(":") if setting else _desktop_languages():
        tag = name.partition(".")[0].partition("@")[0].replace("_", "-")
        found = ENGLISH if tag in ("C", "POSIX") else best_language(tag, languages())
        if found:
            return None if found == ENGLISH else tag
    return None


def _desktop_languages() -> list[str]:
    """The display languages of Windows or macOS, the most wanted first."""
    names: list[str] = []
    if sys.platform == "win32":
        import ctypes
        import locale

        names = [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    elif sys.platform == "darwin":
        import plistlib
        from contextlib import suppress

        path = os.path.expanduser("~/Library/Preferences/.GlobalPreferences.plist")
        with suppress(OSError, ValueError), open(path, "rb") as file:
            names = plistlib.load(file).get("AppleLanguages", [])
    return names
