"""The catalogues hold every message of the source, each translated in one script."""

import ast
import re
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

import ruleengine
from ruleengine import catalogues
from ruleengine.definition.spreadsheets import vocabulary
from ruleengine.i18n import languages
from ruleengine.i18n.catalogue import ENGLISH, LOCALES, read_catalogue

PACKAGE = Path(ruleengine.__file__).parent
UPDATE = "run `python -m ruleengine.catalogues`, then fill in ruleengine/i18n/locales/{tag}.po"
LITERALS = {"msg": 1, "msg_in": 2, "plural": 2, "problem": 2}
"""How many of each function's first arguments the extractor must be able to read."""
HAN = "[\u3400-\u9fff]"

each_language = pytest.mark.parametrize("tag", [tag for tag in languages() if tag != ENGLISH])
template = cache(catalogues.template)


def forms(text):
    """The one text, or the plural forms, of an entry's English or its translation."""
    return (text,) if isinstance(text, str) else tuple(text)


def entries(catalogue):
    return {(entry.context, forms(entry.id)): entry for entry in catalogue if entry.id}


def translations(tag):
    """Each entry with each of its translated forms. Empty ones have a test of their own."""
    found = entries(read_catalogue(tag)).values()
    return [(entry, text) for entry in found for text in forms(entry.string) if text]


def gaps(text):
    """Each gap's name, format spec and conversion."""
    return {tuple(gap) for _, *gap in Formatter().parse(text) if gap[0] is not None}


def encodes(character, codec):
    return bool(character.encode(codec, "ignore"))


@cache
def calls():
    """Each call that makes a message in the Python source, as (place, function, node)."""
    found = []
    for path in sorted(PACKAGE.rglob("*.py")):
        source = path.read_text(encoding="utf-8")
        if "i18n" not in source:
            continue
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Call):
                name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
                if name in LITERALS:
                    found.append((f"{path.relative_to(PACKAGE)}:{node.lineno}", name, node))
    assert {name for _, name, _ in found} == set(LITERALS)
    return found


def literals(name, call):
    first = call.args[: LITERALS[name]]
    return [n.value for n in first if isinstance(n, ast.Constant) and isinstance(n.value, str)]


@each_language
def test_a_catalogue_has_exactly_the_messages_of_the_source(tag):
    catalogue = read_catalogue(tag)
    wanted, held = entries(template()), entries(catalogue)
    faults = [
        *(f"missing: {key}" for key in wanted if key not in held),
        *(f"obsolete: {key}" for key in (*held, *catalogue.obsolete) if key not in wanted),
        *(f"empty: {key}" for key, entry in held.items() if not all(forms(entry.string))),
        *(f"fuzzy: {key}" for key, entry in held.items() if entry.fuzzy),
    ]
    assert not faults, "\n".join([UPDATE.format(tag=tag), *faults])


@each_language
def test_a_translation_has_the_gaps_of_its_english_and_can_be_filled(tag):
    for entry, text in translations(tag):
        wanted = set().union(*map(gaps, forms(entry.id)))
        optional = {gap for gap in wanted if entry.pluralizable and gap[0] == "n"}
        assert wanted - optional <= gaps(text) <= wanted, entry.id
        assert text.format_map({name: 1 for name, _, _ in wanted}), entry.id


@each_language
def test_a_translation_keeps_the_flags_and_keys_that_must_be_typed(tag):
    typed = re.compile(r"--[a-z][a-z-]+|(?<=`)[a-z_.]+(?=`)")
    for entry, text in translations(tag):
        lost = [word for word in typed.findall(forms(entry.id)[-1]) if word not in text]
        assert not lost, entry.id


@pytest.mark.parametrize(("tag", "codec"), [("zh-Hans", "gb2312"), ("zh-Hant", "big5")])
def test_a_chinese_catalogue_keeps_to_its_script(tag, codec):
    """GB 2312 is the mainland's standard set of characters, and Big5 is Taiwan's."""
    foreign = {
        character: text
        for _, text in translations(tag)
        for character in re.findall(HAN, text)
        if not encodes(character, codec)
    }
    assert not foreign


def test_traditional_has_none_of_the_simplified_forms_that_big5_also_holds():
    """Big5 has these as rare or old characters, so the codec alone lets them through."""
    simplified = re.compile("[后里么于与机并个几种体无万极适坏确价优听复范云构网触筑怀惊]")
    assert not [text for _, text in translations("zh-Hant") if simplified.search(text)]


@pytest.mark.parametrize("tag", ["zh-Hans", "zh-Hant"])
def test_chinese_is_followed_by_full_width_punctuation(tag):
    prose = (re.sub("`[^`]*`", "`", text) for _, text in translations(tag))
    assert not [text for text in prose if re.search(f"{HAN}[,;?!]", text)]


@pytest.mark.parametrize(
    "words", [vocabulary.COLUMNS, {**vocabulary.CELLS, "total": vocabulary.TOTAL}]
)
def test_no_word_of_a_card_list_has_two_meanings(words):
    meanings = {}
    for meaning, message in words.items():
        for tag in languages():
            for word in message.text(tag).split("|"):
                assert meanings.setdefault(vocabulary.folded(word), meaning) == meaning, word


def test_every_message_in_python_has_literal_english():
    assert not [
        place for place, name, call in calls() if len(literals(name, call)) < LITERALS[name]
    ]


def test_the_extractor_finds_every_message_in_python():
    """It can miss a call inside an f-string, which would then stay English in every language."""
    found = {(context, english[0]) for context, english in entries(template())}
    missed = []
    for place, name, call in calls():
        texts = literals(name, call)
        key = tuple(texts) if name in ("msg_in", "problem") else (None, *texts[:1])
        if key not in found:
            missed.append(place)
    assert not missed


def test_every_message_in_the_pages_scripts_has_literal_english():
    text = r'\s*"(?:[^"\\]|\\.)*"\s*'
    computed = re.compile(
        rf"(?<!function )\b(?:msg\((?!{text}[,)])|(?:msgIn|plural)\((?!{text},{text}[,)])).*"
    )
    scripts = [path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.js")]
    assert scripts
    assert not [call for script in scripts for call in computed.findall(script)]


def test_a_call_that_fills_gaps_fills_them_all():
    """A call with no values is a template, and `**values` hides its names, so both are skipped."""
    for place, name, call in calls():
        given = {keyword.arg for keyword in call.keywords} | ({"n"} if name == "plural" else set())
        if given and None not in given:
            needed = {gap[0] for text in literals(name, call) for gap in gaps(text)}
            assert needed <= given, place


def test_every_fault_code_is_kebab_case():
    codes = {literals(name, call)[0] for _, name, call in calls() if name == "problem"}
    assert not [code for code in codes if not re.fullmatch("[a-z][a-z0-9]*(-[a-z0-9]+)*", code)]


@each_language
def test_a_catalogue_has_no_placeholder_in_its_header(tag):
    header = Path(LOCALES, f"{tag}.po").read_text(encoding="utf-8").partition("\n\n")[0]
    assert not re.findall(r"FULL NAME|EMAIL@ADDRESS|li\.org|YEAR-MO-DA| VERSION", header)


def test_updating_keeps_translations_adds_the_new_and_drops_what_is_gone(tmp_path):
    old, source, path = Catalog("de", header_comment="# German"), Catalog(), tmp_path / "de.po"
    old.add("Play", "Spielen", context="button")
    old.add("gone", "weg")
    old.add("unsure", "unsicher", flags=["fuzzy"])
    with path.open("wb") as file:
        write_po(file, old)
    source.add("Play", context="button")
    source.add("unsure")
    source.add(("{n} card", "{n} cards"))

    assert catalogues.update(path, source) == 2
    with path.open("rb") as file:
        assert {key: entry.string for key, entry in entries(read_po(file)).items()} == {
            ("button", ("Play",)): "Spielen",
            (None, ("unsure",)): "unsicher",
            (None, ("{n} card", "{n} cards")): ("", ""),
        }
    written = path.read_text(encoding="utf-8")
    assert written.startswith("# German\n") and "@" not in written and "weg" not in written
    catalogues.update(path, source)
    assert path.read_text(encoding="utf-8") == written


def test_a_new_language_starts_with_its_own_plural_rule(tmp_path):
    source, path = Catalog(), tmp_path / "pl.po"
    source.add(("{n} card", "{n} cards"))
    assert catalogues.update(path, source) == 1
    with path.open("rb") as file:
        assert read_po(file)["{n} card"].string == ("", "", "")
