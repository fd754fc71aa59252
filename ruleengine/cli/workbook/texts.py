"""Puts a game's texts in one language, without losing the others."""

from __future__ import annotations

from typing import Any

from ruleengine.i18n import best_language
from ruleengine.program.ir.model import Program

_TEXT_KEYS = ("prompt", "say")


class Texts:
    """A cell holds one version of a text, and `translations` lead from it to the other versions.

    So a cell that is left alone reads as before in every language. Once it is changed it has no
    translations, and every language shows what was typed instead of something out of date.
    """

    def __init__(self, program: Program, wanted: str) -> None:
        self._own, self._known = program.languages[0], program.translations
        self.language = best_language(wanted, program.languages) or self._own
        self.translations: dict[str, dict[str, str]] = {}
        self._meanings: dict[str, dict[str, str]] = {}

    def word(self, name: str) -> str:
        """The game's translation of a name, or else the name."""
        return self._known.get(self.language, {}).get(name, name)

    def version(self, text: Any) -> str:
        """A text, given as it is in a game file, in the sheet's language."""
        versions = self._versions(text)
        return versions[best_language(self.language, versions) or next(iter(versions))]

    def cell(self, text: Any) -> str:
        """As `version`, and adds the translations that give the whole text back."""
        versions = self._versions(text)
        for shown in (self.version(text).strip(), *versions.values()):
            # Two texts may share one version, and then another must stand for the second.
            if self._meanings.setdefault(shown, versions) == versions:
                break
        if self._versions(shown) != versions:
            for tag, version in versions.items():
                if (tag, version) != (self._own, shown):
                    self.translations.setdefault(tag, {})[shown] = version
        return shown

    def steps(self, code: Any) -> Any:
        """Steps with each prompt and each line of narration passed through `cell`."""
        if isinstance(code, list):
            return [self.steps(step) for step in code]
        if not isinstance(code, dict):
            return code
        return {
            key: self.cell(value) if key in _TEXT_KEYS and _is_text(value) else self.steps(value)
            for key, value in code.items()
        }

    def _versions(self, text: Any) -> dict[str, str]:
        if isinstance(text, dict):
            given = {tag: str(version) for tag, version in text.items()}
            return (self._versions(given[self._own]) if self._own in given else {}) | given
        source = str(text)
        found = {tag: known[source] for tag, known in self._known.items() if source in known}
        return {self._own: source} | found


def _is_text(value: Any) -> bool:
    versions = list(value.values()) if isinstance(value, dict) else [value]
    return bool(versions) and all(isinstance(version, str) for version in versions)
