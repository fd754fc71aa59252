"""Several variants of one game at once, and the faults that a variant causes in its base."""

import pytest
from definition.support import faults, write

from ruleengine import Game, RuleFault, load
from ruleengine.definition import from_data, plain, read_game
from ruleengine.language import Compiler, check, player_counts

BASE = """\
format: 1
name: Digits
players: {min: 2, max: 4, default: 3}
options: {bonus: 1}
constants: {purse: [0, 5, 6, 7]}
pieces:
  card:
    rows:
      - {id: ox, name: Ox, text: Costs 2., cost: 2, worth: 1}
      - {id: elk, name: Elk, cost: 3, worth: 4}
zones: {deck: card}
state: {n: 0}
functions:
  note(digit): n = n * 10 + digit
  total(): sum(c.cost + c.worth for c in deck)
phases:
  day:
    - {id: first, do: note(1)}
    - {id: second, if: total > 0, do: note(2)}
  night: n += bonus - 1 + ox.cost * 0 + purse[count(players)] * 0
play: [day, night]
score: n
translations:
  zh-Hans: {Ox: 黄牛, Elk: 麋鹿}
  zh-Hant: {Ox: 黃牛, Elk: 駝鹿}
"""


def cell(change):
    return f"pieces: {{card: {{rows: [{{id: ox, {change}}}]}}}}"


def new_row(cells):
    return f"add: {{pieces: {{card: {{rows: [{{worth: 0, {cells}}}]}}}}}}"


@pytest.fixture
def variant(tmp_path):
    write(tmp_path, "base.yaml", BASE)
    return lambda text, name="v.yaml", base="base.yaml": write(
        tmp_path, name, f"extends: {base}\n{text}\n"
    )


@pytest.fixture
def both(variant):
    def make(a, b, own=""):
        variant(a, "a.yaml"), variant(b, "b.yaml")
        return variant(own, base="[base.yaml, a.yaml, b.yaml]")

    return make


def score(path):
    return load(path).start(seed=1).scores[0]


def rows(path):
    listed = plain(read_game(path).root)["pieces"]["card"]["rows"]
    return [(row["id"], row["cost"], row["worth"]) for row in listed]


def step(edit, name="first"):
    return f"steps: {{{name}: {edit}}}"


@pytest.mark.parametrize(
    ("a", "b", "digits"),
    [
        (step("{after: note(3)}"), step("{after: note(4)}"), 1342),
        (step("{before: note(3)}"), step("{before: note(4)}"), 3412),
        (step("{before: note(3)}", "second"), step("{after: note(4)}"), 1432),
        (step("{replace: note(3)}"), step("{after: note(4)}"), 342),
        (step("{after: note(3)}"), step("{replace: note(4)}"), 432),
        (step("{replace: note(3)}"), step("{replace: note(3)}"), 32),
        (step("remove"), step("remove"), 2),
        (step("{change: {do: note(5)}}"), step("{change: {if: false}}"), 2),
        ("options: {bonus: 2}\nname: A\nabout: a", "options: {bonus: {default: 2}}\nname: B", 13),
        ("add: {state: {m: 1}}", "add: {state: {m: 1}}", 12),
        ("options: {}\npieces: {card: {}}", f"options: {{bonus: 2}}\n{cell('worth: 3')}", 13),
        (*(f"add: {{triggers: [after day do note({n})]}}" for n in (7, 8)), 1278),
    ],
)
def test_expansions_combine_in_order(both, a, b, digits):
    assert score(both(a, b)) == digits


def test_rows_and_cells_combine(both):
    a, b = cell("cost: 7") + "\n" + new_row("id: a, cost: 1"), cell("worth: 8")
    path = both(a, b + "\n" + new_row("id: b, cost: 2"))
    assert rows(path) == [("ox", 7, 8), ("elk", 3, 4), ("a", 1, 0), ("b", 2, 0)]


@pytest.mark.parametrize("order", [1, -1])
def test_a_card_list_counts_as_the_cells_in_which_it_differs(both, tmp_path, order):
    write(tmp_path, "cards.csv", "id,cost,worth\nox,2,9\nelk,3,4\n")
    sheet, other = "pieces: {card: {from: cards.csv}}", new_row("id: a, cost: 1")
    path = both(*(sheet, f"{cell('cost: 7')}\n{other}")[::order])
    assert rows(path) == [("ox", 7, 9), ("elk", 3, 4), ("a", 1, 0)]
    assert "expansions-clash" in [d.code for d in faults(both(*(sheet, cell("worth: 5"))[::order]))]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("a", "b", "settled"),
    [
        (cell("worth: 5"), cell("worth: 6"), cell("worth: 1")),
        ("options: {bonus: 2}", "options: {bonus: {default: 3}}", "options: {bonus: 1}"),
        ("functions: {total: 5}", "functions: {total(): 6}", "functions: {total: 1}"),
        ("players: 2", "players: {max: 3}", "players: [2, 4]"),
        (step("{replace: note(3)}"), step("{replace: note(4)}"), step("{replace: note(1)}")),
        (step("{replace: note(3)}"), step("{change: {do: n = 4}}"), step("{replace: note(1)}")),
        (step("remove"), step("{change: {do: note(4)}}"), step("{change: {do: note(1)}}")),
        ("phases: {day: n = 1}", step("{after: note(4)}"), "phases: {day: n = 12}"),
        (
            "remove: {pieces: {card: {rows: [elk]}}}",
            "pieces: {card: {rows: [{id: elk, cost: 1, worth: 1}]}}",
            "remove: {pieces: {card: {rows: [elk]}}}",
        ),
        (
            new_row("id: a, cost: 1"),
            new_row("id: a, cost: 2"),
            "pieces: {card: {rows: [{id: a, cost: 3}]}}",
        ),
    ],
)
def test_a_clash_is_one_error_until_it_is_settled(both, variant, a, b, settled, order):
    a, b = (a, b)[::order]
    (found,) = faults(both(a, b))
    assert found.code == "expansions-clash"
    assert found.place.file.endswith("b.yaml") and found.place.line == 2
    assert "a.yaml:2:" in found.message.arguments["place"]
    assert score(both(a, b, settled)) == 12
    variant("add: {triggers: [after night do note(3)]}", "c.yaml")
    assert score(variant("", "top.yaml", "[c.yaml, v.yaml]")) == 123


def test_a_shared_variant_is_applied_once_and_origins_name_each(variant):
    variant(step("{after: note(3)}"), "shared.yaml")
    variant(step("{after: note(4)}", "second"), "a.yaml", "shared.yaml")
    variant(step("{after: note(5)}", "second"), "b.yaml", "shared.yaml")
    path = variant("", base="[b.yaml, a.yaml]")
    assert score(path) == 13254
    document = read_game(path)
    assert sorted(file.stem for file in document.files) == ["a", "b", "base", "shared", "v"]
    assert set(document.variants.values()) == {"a", "b", "shared", "v"}
    assert check(from_data(plain(document.root), "stored")) == []


def test_expansions_must_share_their_base(variant, tmp_path):
    write(tmp_path, "other.yaml", BASE)
    variant("", "a.yaml", "other.yaml")
    assert [d.code for d in faults(variant("", base="[base.yaml, a.yaml]"))] == ["different-bases"]
    assert [d.code for d in faults(variant("", base="[base.yaml, v.yaml]"))] == ["extends-itself"]


@pytest.mark.parametrize(
    ("change", "base_line"),
    [
        ("remove: {functions: [note]}", 18),
        ("remove: {zones: [deck]}", None),
        ("remove: {pieces: {card: {rows: [ox]}}}", 20),
        ("remove: {pieces: {card: {rows: {elk: [worth]}}}}", 10),
        ("functions: {'note(a, b)': n = a + b}", 18),
        ("state: {n: false}", None),
        ("functions: {total: deck.top}", 19),
    ],
)
def test_a_broken_base_is_reported_once_at_the_variant_s_line(variant, change, base_line):
    path = variant(f"options: {{bonus: 2}}\n{change}\nname: Mine")
    (found,) = check(read_game(path))
    assert (found.place.file, found.place.line, found.severity) == (str(path), 3, "error")
    assert f"base.yaml:{base_line or ''}" in str(found.hint)


def test_a_player_count_that_the_base_cannot_take_is_blamed(variant, tmp_path):
    write(tmp_path, "base.yaml", BASE.replace("cost: 3,", "cost: 3, copies: 4 - count(players),"))
    (found,) = check(read_game(path := variant("name: Mine\nplayers: 5\noptions: {bonus: 2}")))
    assert (found.place.file, found.place.line) == (str(path), 3)


def test_a_fault_in_play_can_be_blamed_too(variant):
    def play(compiler):
        Game(compiler.program()).start(seed=1)
        return []

    path = variant("options: {bonus: 2}\nplayers: {max: 5}\nname: Mine")
    compiler = Compiler(read_game(path), 5)
    with pytest.raises(RuleFault) as caught:
        play(compiler)
    (found,) = compiler.blamed(list(caught.value.diagnostics), play)
    assert (found.place.file, found.place.line) == (str(path), 3)
    assert "base.yaml:20:" in str(found.hint)


def test_a_base_s_own_fault_stays_there(variant, tmp_path):
    base = write(tmp_path, "base.yaml", BASE.replace("note(2)", "nota(2)"))
    (found,) = check(read_game(variant("options: {bonus: 2}")))
    assert (found.place.file, found.place.line) == (str(base), 19)


def test_only_the_variant_s_own_leftovers_are_warned_of(variant):
    assert check(read_game(variant(cell("name: Yak") + "\nplay: note(1)"))) == []
    path = variant(cell("name: Yak") + "\ntranslations: {zh-Hans: {Yack: 牦牛}}")
    assert [(d.code, d.place.line) for d in check(read_game(path))] == [("unused-translation", 3)]


def test_a_text_that_spells_out_a_changed_number_is_warned_of(variant):
    (found,) = read_game(path := variant(cell("cost: 5"))).diagnostics
    assert (found.code, found.place.file, found.place.line) == ("stale-text", str(path), 2)
    assert read_game(variant(cell("text: Dear."), "top.yaml", "v.yaml")).diagnostics == ()
    for change in ("worth: 5", "cost: 2", "cost: 5, text: Was 2."):
        assert read_game(variant(cell(change))).diagnostics == ()


@pytest.mark.parametrize(
    ("change", "simplified", "traditional"),
    [
        (cell("name: 老虎"), "老虎", "老虎"),
        (cell("name: {zh-Hans: 老虎}"), "老虎", "老虎"),
        (cell("name: {en: Ox, zh-Hant: 老虎}"), "老虎", "老虎"),
        (cell("name: {en: Ox, zh: 老虎}"), "老虎", "老虎"),
        ("translations: {zh-Hans: {Ox: 老虎}}", "老虎", "老虎"),
        ("translations: {zh-Hans: {Ox: 龙}, zh-Hant: {Ox: 龍}}", "龙", "龍"),
        (cell("name: {en: Ox, zh-Hans: 黄牛}"), "黄牛", "黃牛"),
    ],
)
def test_a_reworded_text_hides_the_old_one_in_both_scripts(
    variant, change, simplified, traditional
):
    (card,) = load(variant(change)).program.tables
    assert [card.labels[0].plain(tag) for tag in ("zh-Hans", "zh-TW")] == [simplified, traditional]
    assert card.labels[1].plain("zh-TW") == "駝鹿"


@pytest.mark.parametrize(
    ("base", "change", "counts", "usual"),
    [
        ("3", "[6, 4]", (4, 6), 6),
        ("[4, 6]", "{default: 6}", (4, 6), 6),
        ("{min: 2, max: 4, default: 3}", "{values: [2, 4]}", (2, 4), 2),
        ("{values: [2, 4, 6], default: 6}", "{max: 4}", (2, 4), 2),
        ("[4, 6]", "{max: 8}", (4, 6, 8), 4),
        ("[4, 6]", "{min: 2, max: 4}", (2, 3, 4), 2),
    ],
)
def test_a_list_of_player_counts(variant, base, change, counts, usual):
    variant(f"players: {base}", "a.yaml")
    assert player_counts(read_game(variant(f"players: {change}", base="a.yaml")).root) == (
        counts,
        usual,
    )
