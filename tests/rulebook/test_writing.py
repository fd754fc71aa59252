"""What a designer can write in a rulebook, and what `check` says of it."""

import shutil

import pytest
from cli_support import run, write_game
from rulebook_support import DUEL, book, duel, faults, read

import ruleengine
from ruleengine.definition import bundled_games


def test_live_values_follow_options_cells_and_the_player_count(tmp_path):
    game = duel(
        tmp_path,
        "Play {rounds|round|rounds}. A {mine} gives {mine.gold}, of {sum(c.gold for c in cards)}. "
        "Clay costs {price[clay]}. The bonus is {bonus(count(players))}. {{Braces}}.",
    )
    assert "Play 2 rounds. A Mine gives 3, of 24. Clay costs 3. The bonus is 8. {Braces}." in read(
        game
    )
    changed = read(game, "--set", "rounds=1", "--set", "mine.gold=5", "--players", 3)
    assert "Play 1 round. A Mine gives 5, of 32. Clay costs 3. The bonus is 7." in changed
    assert "Rounds to play: 1 (instead of 2) - Mine, gold: 5 (instead of 3)" in changed


def test_conditions_choose_text_and_an_empty_section_is_left_out(tmp_path):
    game = duel(
        tmp_path,
        """
        ## Rounds {#rounds}
        - First
        {if rounds == 1}
        - Only one
        {elif count(players) == 3}
        - Three players{if storms}, in a storm{end}
        {else}
        - Share {6 // (rounds - 1)}
        {end}
        - Last

        ## Weather {#storms}
        {if storms}Wood sells for less.{end}
        """,
    )
    assert "- First - Share 6 - Last" in read(game) and "Weather" not in read(game)
    assert "- First - Only one - Last" in read(game, "--set", "rounds=1")
    stormy = read(game, "--players", 3, "--set", "storms=true")
    assert "- Three players, in a storm - Last Weather ------- Wood sells for less." in stormy


def tables(game, *flags):
    blocks = (block for section in book(game, *flags)["sections"] for block in section["blocks"])
    return [
        [
            ["".join(run["text"] for run in cell) for cell in row]
            for row in (b["headings"], *b["rows"])
        ]
        for b in blocks
        if b["kind"] == "table"
    ]


def test_tables_have_the_chosen_rows_and_columns_in_the_readers_language(tmp_path):
    text = "{table card if this.gold > 0: name, copies, cost, max(this.gold, 2) as Sale}"
    game = duel(tmp_path, text + "\n{table card}", "{table card：name，cost}")
    chosen, whole = tables(game)
    assert chosen == [
        ["Name", "Copies", "Cost", "Sale"],
        ["Farm", "12", "1 wood", "2"],
        ["Mine", "4", "2 wood, 1 clay", "3"],
    ]
    assert whole[0] == ["Name", "Copies", "Gold", "Cost", "What it does"]
    assert whole[3] == ["Thief", "1", "0", "–", "Rob another player."]
    (chinese,) = tables(game, "--lang", "zh-Hans")
    assert chinese[0][1] == "费用" and chinese[2][0] == "矿山" and "木材" in chinese[2][1]


def test_amounts_keep_their_words_in_the_book_and_in_the_sheet(tmp_path):
    game = write_game(
        tmp_path / "nobles.yaml",
        """
        enums: {gem: [white, blue]}
        tables: {noble: {rows: [{id: duke, needs: {white: 4, blue: 3}}, {id: fool}]}}
        play: say("Hello")
        """,
    )
    assert "duke 4 white, 3 blue" in read(game)
    assert "needs 4 white + 3 blue" in read(game, "--technical")


def runs_of(game):
    return book(game)["sections"][0]["blocks"][0]["runs"]


def test_html_pictures_and_values_stay_text(tmp_path):
    text = "<b>{thief.text}</b> ![a map](https://example.org/x.png) [go](javascript:go) [f](file:x)"
    game = duel(tmp_path, text)
    game.write_text(
        game.read_text("utf-8").replace("Rob another player.", '"*Rob* [x](#y)"'), "utf-8"
    )
    assert runs_of(game) == [{"text": "<b>*Rob* [x](#y)</b> a map [go](javascript:go) [f](file:x)"}]


def test_chinese_needs_no_spaces_around_emphasis_or_at_line_ends(tmp_path):
    assert runs_of(duel(tmp_path, "先**注意：**再抽牌，\n然后**“出售”**木材。")) == [
        {"text": "先"},
        {"text": "注意：", "bold": True},
        {"text": "再抽牌，然后"},
        {"text": "“出售”", "bold": True},
        {"text": "木材。"},
    ]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("{ronuds}", "unknown-name"),
        ("{count(deck)}", "not-constant"),
        ("{players.first.purse}", "not-constant"),
        ("{6 // (count(players) - 3)}", "division-by-zero"),
        ("{if storms}{mine.golf}{end}", "unknown-member"),
        ("{rounds|round}", "bad-plural"),
        ("{if storms}", "unclosed-condition"),
        ("{end}", "stray-condition"),
        ("a { b", "unmatched-brace"),
        ("{table crad}", "unknown-table"),
        ("{table card: name, golf}", "unknown-column"),
        ("See {table card}", "bad-book-table"),
        ("## Again {#turn}", "repeated-section"),
        ("## More {#more trade}", "bad-section-id"),
        ("##More {#more}", "misplaced-section-id"),
    ],
)
def test_a_fault_is_at_its_line_in_the_book_and_does_not_stop_play(tmp_path, text, code):
    game = duel(tmp_path, f"## Turn {{#turn}}\n\n{text}\n")
    assert faults(game) == [("error", code, "duel.en.md", 3)]
    assert ruleengine.load(game).start(seed=1).to_act == [0]


def test_a_value_that_takes_steps_or_misuses_a_function_is_one_fault(tmp_path):
    game = duel(tmp_path, "{gather(players.first)}\n{bonus(mine)}\n{bonus(1)}")
    assert [(severity, line) for severity, _, _, line in faults(game)] == [
        ("error", 1),
        ("error", 2),
    ]
    assert run("rules", game).status == 1


def test_a_fault_in_an_inline_book_is_at_its_line_in_the_game(tmp_path):
    game = write_game(tmp_path / "duel.yaml", "rulebook: |\n  # Duel\n\n  Play {ronuds}.\n" + DUEL)
    assert faults(game) == [("error", "unknown-name", "duel.yaml", 4)]


def test_check_warns_of_a_long_aid_an_unknown_tie_and_a_missing_translation(tmp_path):
    english = "## Turn {#turn explains trdae}\nDraw.\n## Aid {#aid}\n" + "- Draw.\n" * 30
    game = duel(tmp_path, english, "## 回合 {#turn}\n抽牌。")
    assert faults(game) == [
        ("warning", "unknown-subject", "duel.en.md", 1),
        ("warning", "long-aid", "duel.en.md", 3),
        ("warning", "untranslated-section", "duel.zh-Hans.md", 1),
    ]
    sections = book(game, "--lang", "zh-Hans")["sections"]
    assert [(s["id"], s["lang"]) for s in sections[1:]] == [("turn", "zh-Hans"), ("aid", "en")]


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_a_book_is_read_as_editors_save_it(tmp_path, encoding, line_end):
    text = "## 回合 {#turn}\n{if storms}\n风暴\n{end}\n共 {rounds} 轮\n"
    game = duel(tmp_path, text)
    expected = read(game)
    (tmp_path / "duel.en.md").write_bytes(text.replace("\n", line_end).encode(encoding))
    assert "共 2 轮" in expected and read(game) == expected


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("lost.md", "missing-file"),
        ("duel.docx", "wrong-file-kind"),
        ("//host/a.md", "network-file"),
    ],
)
def test_a_file_that_cannot_be_read_is_reported_where_it_is_named(tmp_path, name, code):
    game = write_game(tmp_path / "duel.yaml", f"rulebook: {name}\n" + DUEL)
    assert faults(game) == [("error", code, "duel.yaml", 1)]
    assert ruleengine.load(game).players == 2


def test_a_copy_of_a_bundled_game_still_finds_its_book(tmp_path):
    assert read(shutil.copy(bundled_games()["pig"], tmp_path)) == read("pig")


def test_a_question_opens_the_nearest_section_around_it(tmp_path):
    text = "## Turn {#turn}\nDraw.\n### Trade {#market explains selling}\nSell."
    assert sorted(book(duel(tmp_path, text))["questions"].values()) == ["market", "turn", "turn"]
    tied = book(duel(tmp_path, text + "\n## Cards {#cards explains thief}\nRob."))["questions"]
    assert sorted(tied.values()) == ["cards", "market", "turn"]


def test_a_game_with_no_book_gets_one_from_its_own_words(tmp_path):
    text = read(duel(tmp_path))
    for expected in (
        "Draw cards, and have the most gold.",
        "Mine 4 3 2 wood, 1 clay",
        "You may draw a card, and then you may trade.",
        "Draw one of the … cards? Choose: yes or no",
        "Sell wood for 2?",
        "Thief: Rob whom?",
        "The player with the highest purse wins. A tie goes to the player with the fewest hand.",
        "Rounds to play: 2",
        "Player aid",
    ):
        assert expected in text
    assert not set("`{}_=") & set(text.replace("====", ""))


def test_stand_ins_are_said_to_be_ours(tmp_path):
    game = duel(tmp_path, "Draw.")
    game.write_text(game.read_text("utf-8") + "stand_in: R2 The `gold` is a guess.\n", "utf-8")
    assert "stand-ins of our own, and not the original's. - The gold is a guess." in read(game)


def test_json_keeps_the_sheets_keys(tmp_path):
    game = duel(tmp_path, "Draw.")
    whole = run("rules", game, "--json").json
    assert whole.pop("rulebook") and whole == run("rules", game, "--json", "--technical").json


@pytest.mark.parametrize("name", bundled_games())
def test_each_bundled_game_has_a_sound_book_that_explains_every_question(name):
    from ruleengine.rulebook import book_of
    from ruleengine.rulebook.ties import questions_in

    game = ruleengine.load(name)
    asked = {step.id for _, step in questions_in(game.program.unoptimised)}
    assert game.rulebook["parts"] and set(book_of(game, None).questions) == asked


def test_check_warns_of_an_empty_book_and_of_full_width_braces(tmp_path):
    game = duel(tmp_path, "Play ｛rounds｝.", "\n")
    assert faults(game) == [
        ("warning", "wide-braces", "duel.en.md", 1),
        ("warning", "empty-rulebook", "duel.zh-Hans.md", 1),
    ]
    assert "Play" in read(game, "--lang", "zh-Hans")
