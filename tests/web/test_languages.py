"""The page's words and the server's refusals come from the one catalogue."""

import contextlib
import re
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_file
from web_support import ENVOYS, Page, Server, Tables, fetch, write_catalogues

import ruleengine.web
from ruleengine.web.routes.catalogue import page_catalogue

SCRIPTS = sorted(Path(ruleengine.web.__file__).with_name("static").rglob("*.js"))
KEYWORDS = {"msg": (1,), "msgIn": ((1, "c"), 2), "plural": (1, 2)}


def messages_in(script):
    """Each as its key in the page's catalogue, and its English."""
    for _, ids, _, context in extract_from_file("javascript", script, KEYWORDS):
        english = ids if isinstance(ids, str) else ids[0]
        yield f"{context}\x04{english}" if context else english, english


def test_babel_finds_every_call_in_the_scripts():
    calls = re.compile(r"(?<!function )\b(?:msg|msgIn|plural)\(")
    written = {path: len(calls.findall(path.read_text("utf-8"))) for path in SCRIPTS}
    assert {path: len(list(messages_in(path))) for path in SCRIPTS} == written
    assert sum(written.values()) > 100


@pytest.mark.parametrize("tag", ["zh-Hans", "zh-Hant"])
def test_every_word_of_the_page_is_in_chinese(tag):
    entries = page_catalogue(tag)["entries"]
    for key, english in (message for path in SCRIPTS for message in messages_in(path)):
        (text,) = entries[key]
        assert not text.isascii(), key
        assert set(re.findall(r"{\w+}", text)) == set(re.findall(r"{\w+}", english)), key


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "envoys.yaml").write_text(ENVOYS, encoding="utf-8")
    write_catalogues(home / "locales")
    with (
        Server(home / "envoys.yaml", "--bots", "human", folder=home, locales=home / "locales") as s,
        contextlib.closing(Tables(s)) as opened,
    ):
        yield opened


def test_the_menu_names_each_catalogue_in_its_own_language(tables):
    link = tables.server.links["watch"]
    sent = fetch(f"{link}/catalogue?lang=pl-PL").json()
    assert sent["languages"] == [["en", "English"], ["pl", "polski"], ["qaa", "Gamish"]]
    assert sent["lang"] == "pl"
    assert sent["entries"]["{n} player"] == ["{n} gracz", "{n} gracze", "{n} graczy"]
    for other in ("fr", "../pl", ""):
        sent = fetch(f"{link}/catalogue?lang={other}").json()
        assert (sent["lang"], sent["entries"]) == ("en", {})


def test_a_refusal_is_worded_for_its_own_connection(tables):
    english = tables.new().page(0)
    with contextlib.closing(Page(english.url, "pl")) as polish:
        told = [page.ask("name", seat=0, name="x" * 41)["message"] for page in (polish, english)]
    assert told == ["Najwyżej 40 znaków.", "A name has at most 40 characters."]
    assert fetch(f"{english.url}/scenario?lang=pl").json()["message"] == "Tylko gospodarz."
    headers = {"accept-language": "pl-PL,en;q=0.5"}
    assert fetch(english.url[:-1], headers=headers).text == "Nie ma stołu."


def test_a_fault_is_worded_again_in_each_language_and_never_has_the_seed(tables):
    table = tables.new(seed=987654321987)
    table.play("A 0, B 0")
    table.page(0).ask("answer", ask=table.page(0).table["ask"], key="blunder")
    for lang, words in (("pl", "(w fazie "), ("en", "(in phase ")):
        table.host.do("lang", lang=lang)
        fault = table.everything()["fault"]
        assert words in fault["message"]
        assert "987654321987" not in str(fault)
    assert "(in phase " in tables.server.log
