"""A compiled catalogue is kept between runs, and never outlives its source."""

import gettext
import io

from ruleengine.i18n import catalogue

HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\n'


def test_an_edited_or_damaged_catalogue_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "LOCALES", tmp_path)
    monkeypatch.setattr(catalogue, "read_catalogue", catalogue.read_catalogue.__wrapped__)
    monkeypatch.setenv("RULEENGINE_CACHE", str(tmp_path / "cache"))

    def read_back(word):
        (tmp_path / "de.po").write_text(f'{HEADER}msgid "card"\nmsgstr "{word}"\n', "utf-8")
        return gettext.GNUTranslations(io.BytesIO(catalogue._compiled("de"))).gettext("card")

    assert [read_back("Karte"), read_back("Karte"), read_back("Blatt")] == ["Karte"] * 2 + ["Blatt"]
    (kept,) = (tmp_path / "cache").iterdir()
    kept.write_bytes(kept.read_bytes().replace(b"Blatt", b"Brett"))
    assert read_back("Blatt") == "Blatt"
