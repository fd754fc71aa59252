"""Which language and which script a command speaks."""

import contextlib
import ctypes
import errno
import pickle
import plistlib
import sqlite3
import sys
from types import SimpleNamespace

import pytest
from cli_support import run, write_game
from rich.cells import cell_len
from web_support import Page, Server, fetch

import ruleengine
from ruleengine.i18n import best_language, current_language, reason_of, speaking
from ruleengine.i18n.user_locale import LOCALE_VARIABLES, user_language
from ruleengine.i18n.width import wrap
from ruleengine.workers import ProcessPool

PLAY = "play: [{ask: players.first, choose: {n: 1..2}}, win(players.first)]"
NAMES = {"en": "Dragon", "zh-Hans": "龙", "zh-Hant": "龍"}
SEED = {"en": "Seed", "zh-Hans": "种子", "zh-Hant": "種子"}
ERROR = {"en": "error", "zh-Hans": "错误", "zh-Hant": "錯誤"}


@pytest.fixture
def set_locale(monkeypatch):
    def set_variables(**values):
        for name in LOCALE_VARIABLES:
            monkeypatch.setenv(name, values.get(name, ""))

    return set_variables


def game_in(path, *tags, rules=PLAY):
    names = ", ".join(f"{tag}: {NAMES[tag]}" for tag in ("en", *tags))
    return write_game(path, f"{rules}\nname: {{{names}}}")


@pytest.mark.parametrize(
    ("variables", "tag"),
    [
        ({"LANG": "zh_CN.UTF-8"}, "zh-CN"),
        ({"LANG": "zh_HK.Big5@stroke"}, "zh-HK"),
        ({"LC_MESSAGES": "zh_TW", "LANG": "zh_CN"}, "zh-TW"),
        ({"LC_ALL": "C.UTF-8", "LC_MESSAGES": "zh_TW"}, None),
        ({"LANGUAGE": "xx:zh_TW:en", "LC_ALL": "en_US"}, "zh-TW"),
        ({"LANGUAGE": "en_GB:zh_TW", "LANG": "zh_CN"}, None),
        ({"LANG": "xx_YY"}, None),
    ],
)
def test_the_locale_is_read_in_gettexts_order(set_locale, variables, tag):
    set_locale(**variables)
    assert user_language() == tag


def test_windows_is_asked_for_its_display_language(set_locale, monkeypatch):
    set_locale()
    kernel = SimpleNamespace(GetUserDefaultUILanguage=lambda: 0x0404)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    assert user_language() == "zh-TW"


def test_macos_is_asked_for_its_preferred_languages(set_locale, monkeypatch, tmp_path):
    set_locale()
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert user_language() is None
    file = tmp_path / "Library" / "Preferences" / ".GlobalPreferences.plist"
    file.parent.mkdir(parents=True)
    file.write_bytes(plistlib.dumps({"AppleLanguages": ["zh-Hant-CN", "en-CN"]}))
    assert user_language() == "zh-Hant-CN"


def test_a_region_stands_for_its_script_on_either_side():
    assert best_language("zh-Hant", ["zh-CN", "zh-TW"]) == "zh-TW"
    assert best_language("zh_MO", ["zh-Hans", "zh-Hant"]) == "zh-Hant"
    assert best_language("zh", ["en", "zh-Hant", "zh-Hans"]) == "zh-Hant"


@pytest.mark.parametrize(
    ("locale", "asked", "has", "spoken", "is_noted"),
    [
        ("C", None, "zh-Hant zh-Hans", "en", False),
        ("zh_CN", None, "zh-Hant zh-Hans", "zh-Hans", False),
        ("zh_CN", "en", "zh-Hant zh-Hans", "en", False),
        ("zh_CN", "zh", "zh-Hant zh-Hans", "zh-Hans", False),
        ("zh_CN", "zh-HK", "zh-Hans zh-Hant", "zh-Hant", False),
        ("C", "zh", "zh-Hant zh-Hans", "zh-Hant", False),
        ("C", "zh", "zh-Hans zh-Hant", "zh-Hans", False),
        ("C", "zh-Hans", "zh-Hant", "zh-Hant", True),
        ("zh_TW", None, "zh-Hans", "zh-Hans", True),
    ],
)
def test_the_program_and_the_game_agree(set_locale, tmp_path, locale, asked, has, spoken, is_noted):
    set_locale(LANG=locale)
    flags = ["--lang", asked] if asked else []
    game, record = game_in(tmp_path / "g.yaml", *has.split()), tmp_path / "r.json"
    played = run(*flags, "play", game, "--bots", "random", "--record", record)
    for result in played, run("replay", record, *flags):
        assert [tag for tag in NAMES if NAMES[tag] in result.out] == [spoken]
        assert [tag for tag in SEED if SEED[tag] in result.out] == [spoken]
        assert len(result.err.splitlines()) == is_noted


@pytest.mark.parametrize("fault", ["play: gold += 1", "paly: []"])
def test_a_faulty_game_decides_the_script_too(tmp_path, fault):
    game = game_in(tmp_path / "g.yaml", "zh-Hant", rules=fault)
    result = run("check", game, "--lang", "zh", "--json")
    assert result.err.startswith(f"{game}:1:")
    assert ERROR["zh-Hant"] in result.err
    (found, *_), english = result.json["games"][0]["faults"], run("check", game, "--json").json
    same = {key: value for key, value in found.items() if key not in ("message", "hint")}
    assert same.items() <= english["games"][0]["faults"][0].items()
    assert {"code", "severity"} <= same.keys()


def test_several_games_share_a_script(tmp_path):
    fault = "play: gold += 1"
    both = game_in(tmp_path / "a.yaml", "zh-Hans", "zh-Hant", rules=fault)
    one = game_in(tmp_path / "b.yaml", "zh-Hant", rules=fault)
    assert run("check", both, one, "--lang", "zh").err.count(f": {ERROR['zh-Hant']}") == 2


def test_python_ignores_the_locale_and_follows_lang(set_locale, tmp_path):
    set_locale(LANG="zh_CN")
    game = game_in(tmp_path / "g.yaml", "zh-Hant", rules="play: gold += 1")
    for lang, spoken in ((None, "en"), ("zh", "zh-Hant")):
        with pytest.raises(ruleengine.DefinitionError) as caught:
            ruleengine.load(game, lang=lang)
        assert f":1:7: {ERROR[spoken]}" in str(pickle.loads(pickle.dumps(caught.value)))


def test_a_worker_speaks_the_language_of_its_task():
    with ProcessPool(1) as pool:
        with speaking("zh-Hant"):
            chinese = pool.submit(current_language)
        assert (chinese.result(), pool.submit(current_language).result()) == ("zh-Hant", "en")


def test_a_system_error_is_known_by_its_code(tmp_path):
    assert str(reason_of(OSError(errno.EACCES, "Zugriff verweigert"))) == "Permission denied"
    assert reason_of(OSError(errno.EDOM, "Rare")) == "Rare"
    with pytest.raises(sqlite3.Error) as caught:
        sqlite3.connect(tmp_path)
    assert not reason_of(caught.value).text("zh").isascii()


def test_chinese_breaks_between_characters_but_not_before_punctuation():
    assert wrap("甲乙丙，丁 word（戊）", 6) == ["甲乙", "丙，丁", "word", "（戊）"]
    assert wrap("abcdefgh i", 4) == ["abcd", "efgh", "i"]


def test_chinese_help_fits_the_screen_and_lines_up(monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    lines = run("serve", "--help", "--lang", "zh").out.splitlines()
    assert max(map(cell_len, lines)) <= 60
    flags = [line.strip() for line in lines if line.startswith("  -")]
    columns = {cell_len(line[: line.rindex("  ")]) for line in flags if "  " in line}
    assert len(columns) == 1


def test_the_page_follows_a_game_with_one_script(tmp_path):
    game = game_in(tmp_path / "g.yaml", "zh-Hant")
    with Server(game, "--bots", "human", folder=tmp_path) as server:
        link = server.links["watch"]
        assert fetch(f"{link}/catalogue?lang=zh-Hans").json()["lang"] == "zh-Hant"
        for asked, notices in (("zh-CN", ["other_script"]), ("zh", [])):
            with contextlib.closing(Page(link, asked)) as page:
                shown = page.table["title"], page.table["page_lang"], page.table["notices"]
            assert shown == ("龍", "zh-Hant", notices)
