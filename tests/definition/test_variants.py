"""Variants say only what differs, and naming something that is not there is an error."""

import pytest
from definition.support import BASE, assert_says, data, faults, write

from ruleengine.definition import limits, plain, read_game, sources


@pytest.fixture
def variant(tmp_path):
    write(tmp_path, "base.yaml", BASE)
    return lambda text: write(tmp_path, "variant.yaml", f"extends: base.yaml\n{text}")


def merged(path):
    document = read_game(path)
    assert document.diagnostics == ()
    return plain(document.root)


def test_an_empty_variant_is_its_base(variant):
    path = variant("")
    assert merged(path) == data(BASE)
    assert read_game(path).files == (path, path.with_name("base.yaml"))


MEADOW = {"id": "meadow", "copies": 13, "art": "a field"}
TAX = {"id": "tax", "after": "gain", "do": "supply += 1"}
UPKEEP = {"id": "upkeep", "do": "supply += 1"}


@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        ("name: Short", "name", "Short"),
        ("name: {de: Kurz}", "name", {"de": "Kurz"}),
        ("score: p.gold", "score", "p.gold"),
        ("players: 3", "players", 3),
        ("players: {max: 6}", "players", {"min": 2, "max": 6, "default": 4}),
        ("players: {max: 3}", "players", {"min": 2, "max": 3}),
        ("options: {max_send: 4}", "options/max_send", {"default": 4, "min": 1, "max": 5}),
        ("options: {fast: yes}", "options/fast", True),
        ("options: {fast: {about: x}}", "options/fast", {"default": False, "about": "x"}),
        ("state: {supply: 9}", "state/supply", {"start": 9, "values": "0..20"}),
        ("state: {price: 2}", "state/price[colour]", 2),
        (
            "zones: {player.hand: {seen_by: owner}}",
            "zones/player.hand",
            {"holds": "card", "seen_by": "owner"},
        ),
        ("invariants: {no debt: a}", "invariants/no debt", {"holds": "a", "after": "trade"}),
        ("enums: {colour: [green]}", "enums/colour", ["green"]),
        ("functions: {gain: a}", "functions", {"gain(p, n)": "a"}),
        ("functions:\n  gain(q): a", "functions", {"gain(q)": "a"}),
        (
            "endings: {deck: {say: Out}}",
            "endings/deck",
            {"rank": [{"most": "p.gold"}], "say": "Out"},
        ),
        ("endings: {bust: {score: 0}}", "endings/bust", {"score": 0}),
        ("translations: {de: {a: b}}", "translations/de", {"Scout": "Späher", "a": "b"}),
        ("pieces: {card: {fields: {effect: a}}}", "pieces/card/fields/effect(user)", "a"),
        (
            "pieces: {card: {rows: [{id: meadow, copies: 2, effect: a}]}}",
            "pieces/card/rows/0",
            MEADOW | {"copies": 2, "effect": "a"},
        ),
        ("add: {enums: {colour: [green]}}", "enums/colour", ["red", "blue", "green"]),
        ("add: {metrics: {left: supply}}", "metrics", {"left": "supply"}),
        ("add: {triggers: a}", "triggers", [TAX, "a"]),
        ("add: {pieces: {card: {rows: [{id: spy}]}}}", "pieces/card/rows/2", {"id": "spy"}),
        ("add: {pieces: {die: {copies: 2}}}", "pieces/die", {"copies": 2}),
        (
            "add: {pieces: {card: {fields: {power: 0}}}}\n"
            "pieces: {card: {rows: [{id: meadow, power: 2}]}}",
            "pieces/card/rows/0",
            MEADOW | {"power": 2},
        ),
        ("remove: {endings: [deck]}", "endings", {"bust": None}),
        ("remove: {functions: gain}", "functions", {}),
        ("remove: {triggers: [tax]}", "triggers", []),
        ("remove: {enums: {colour: [red]}}", "enums/colour", ["blue"]),
        ("remove: {pieces: {card: {rows: [scout]}}}", "pieces/card/rows", [MEADOW]),
        ("remove: {zones: {deck: [seen_by]}}", "zones/deck", {"holds": "card"}),
        ("remove: {state: [supply]}\nadd: {state: {supply: 1}}", "state/supply", 1),
        ("steps: {rounds: remove}", "phases/trade", [UPKEEP]),
        (
            "steps: {rounds: {replace: [a, b]}, upkeep: {before: c, after: d}}",
            "phases/trade",
            ["a", "b", "c", UPKEEP, "d"],
        ),
        (
            "steps: {rounds: {change: {repeat: 4, until: null}}, bid: remove}",
            "phases/trade/0",
            {"id": "rounds", "repeat": 4, "do": []},
        ),
        (
            "steps: {pay: {after: a}}",
            "phases/trade/0/do/0/answers/bet/do",
            [{"id": "pay", "do": "pot += 1"}, "a"],
        ),
        ("steps: {peek: {replace: a}}", "pieces/card/rows/1/effect", ["a"]),
    ],
)
def test_change(variant, text, path, expected):
    game, base = merged(variant(text)), data(BASE)
    section = path.split("/")[0]
    assert {**game, section: None} == {**base, section: None}
    for part in path.split("/"):
        game = game[int(part) if part.isdigit() else part]
    assert game == expected


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("options: {max_sned: 4}", 11, ["no option `max_sned`", "`max_send`?", "`add`"]),
        ("metrics: {left: supply}", 11, ["no metric `left`", "`add`"]),
        ("phases: {trad: a}", 10, ["`trade`?"]),
        ("pieces: {card: {rows: [{id: scuot}]}}", 29, ["no row `scuot`", "`scout`?"]),
        ("pieces: {card: {rows: [{id: scout, cots: 1}]}}", 36, ["no column `cots`", "`cost`?"]),
        ("pieces: {card: {rows: [{cost: 1}]}}", 24, ["no `id`"]),
        ("pieces: {card: {rows: [{id: scout}, {id: scout}]}}", 42, ["twice"]),
        ("add: {options: {fast: true}}", 17, ["already has the option `fast`"]),
        ("add: {functions: {gain(q): a}}", 19, ["already has"]),
        ("add: {enums: {colour: [red]}}", 24, ["already has"]),
        ("add: {pieces: {card: {rows: [{id: scout}]}}}", 35, ["already has the row `scout`"]),
        ("add: {zones: {bag: {seen_by: owner}}}", 15, ["needs `holds`"]),
        ("add: {option: {a: 1}}", 7, ["`options`?"]),
        ("remove: {endings: [dekc]}", 20, ["no ending `dekc`", "`deck`?"]),
        ("remove: {pieces: {card: [scout]}}", 26, ["rows: [scout]"]),
        ("steps: {upkep: remove}", 9, ["`upkeep`?"]),
        ("steps: {upkeep: delete}", 17, ["write `remove`"]),
        ("steps: {rounds: remove, bid: {after: a}}", 25, ["inside", "`rounds`"]),
        ("steps: {bid: {replace: a, change: {ask: q}}}", 9, ["not both"]),
    ],
)
def test_fault_points_into_the_variant(variant, text, column, words):
    path = variant(text)
    (found,) = faults(path)
    assert found.place.file == str(path)
    assert_says(found, 2, column, *words)


def test_each_value_keeps_the_file_where_it_was_written(variant):
    path = variant("options: {max_send: 4}")
    option = read_game(path).root.entries["options"].entries["max_send"]
    assert str(option.entries["default"].place) == f"{path}:2:21"
    assert option.keys.keys() == {"default", "min", "max"}
    assert str(option.entries["max"].place) == f"{path.with_name('base.yaml')}:5:39"


def test_faulty_steps_of_a_variant_are_broken(variant):
    document = read_game(variant("steps: {upkeep: {after: {sya: a}}}\nadd: {phases: {b: {c: d}}}"))
    assert [found.place.line for found in document.diagnostics] == [2, 3]
    assert plain(document.root)["phases"]["trade"][1:] == [UPKEEP, None]


def test_a_variant_of_a_variant_in_another_folder(variant, tmp_path):
    variant("options: {max_send: 4}")
    game = merged(write(tmp_path, "more/b.yaml", "extends: ..\\variant\noptions: {fast: true}"))
    assert (game["options"]["max_send"]["default"], game["options"]["fast"]) == (4, True)


def test_a_bundled_base_is_found_by_name(tmp_path, monkeypatch):
    base = write(tmp_path, "bundled/gems.yaml", BASE)
    monkeypatch.setattr(sources, "bundled_games", lambda: {"gems": base})
    assert merged(write(tmp_path, "gems.yaml", "extends: gems")) == data(BASE)
    (shadowed,) = read_game(write(tmp_path, "a.yaml", "extends: gems")).diagnostics
    assert "extends: gems.yaml" in str(shadowed.hint)
    assert_says(faults(write(tmp_path, "a.yaml", "extends: gem"))[0], 1, 10, "`gems`?")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("a.yaml", "extend itself"),
        ("bsae.yaml", "did you mean `base.yaml`?"),
        ("notes.txt", "not a .yaml or .yml file"),
        ("folder.yaml", "not an ordinary file"),
        ('"a\\0.yaml"', "cannot read"),
    ],
)
def test_only_game_files_are_extended(variant, tmp_path, name, words):
    write(tmp_path, "notes.txt", BASE)
    (tmp_path / "folder.yaml").mkdir()
    (found,) = faults(write(tmp_path, "a.yaml", f"extends: {name}"))
    assert_says(found, 1, 10, words)


def test_a_link_counts_as_the_file_behind_it(tmp_path):
    try:
        (tmp_path / "link.yaml").symlink_to(write(tmp_path, "notes.txt", BASE))
    except OSError:
        pytest.skip("this account cannot make links")
    assert "not a .yaml" in str(faults(write(tmp_path, "a.yaml", "extends: link.yaml"))[0].message)


def test_a_network_path_is_refused_before_it_is_opened(tmp_path):
    # On POSIX a doubled slash names the same local file, so only the guard can refuse it.
    base = write(tmp_path, "base.yaml", BASE)
    path = write(tmp_path, "a.yaml", f"extends: //{base.as_posix().lstrip('/')}")
    assert "only local files" in str(faults(path)[0].message)


def test_the_depth_of_extends_is_limited(tmp_path):
    write(tmp_path, "0.yaml", BASE)
    for number in range(1, limits.EXTENDS_DEPTH + 2):
        path = write(tmp_path, f"{number}.yaml", f"extends: {number - 1}.yaml")
    assert merged(tmp_path / f"{limits.EXTENDS_DEPTH}.yaml") == data(BASE)
    assert "limit of 16" in str(faults(path)[0].message)
