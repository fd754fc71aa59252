import re

import pytest
from cli_support import run, write_game

import ruleengine
from ruleengine import file_watcher as watching

SOUND = "state: {gold: 0}\nplay: gold += 1"
FAULTY = """
    state: {gold: 0}
    play:
      - glod += 1
      - gold += silver
"""
SHORT_DECK = """
    players: {min: 2, max: 4}
    pieces: {card: {start: deck, copies: 7}}
    zones: {deck: card, player.hand: card}
    play: deal(deck, p.hand, 2) for p in players
"""


def test_every_fault_has_its_line_a_caret_and_a_hint(tmp_path):
    game = write_game(tmp_path / "a.yaml", FAULTY)
    result = run("check", game)
    first, line, caret, hint, second = result.err.splitlines()[:5]
    assert first.startswith(f"{game}:3:5: error: ")
    assert (line, caret) == ("      - glod += 1", "        ^^^^")
    assert "`gold`" in hint
    assert second.startswith(f"{game}:4:13: error: ")
    assert (result.status, result.out) == (1, f"{game}: 2 errors; 0 stand-ins, 0 readings\n")


def test_it_goes_on_after_a_faulty_or_missing_game(tmp_path):
    faulty = write_game(tmp_path / "a.yaml", FAULTY)
    unreadable = write_game(tmp_path / "b.yaml", "play: [")
    result = run("check", faulty, unreadable, "tic_tac_toe", "--json")
    assert (result.status, result.json["ok"]) == (1, False)
    assert [game["ok"] for game in result.json["games"]] == [False, False, True]
    assert [(f["line"], f["column"]) for f in result.json["games"][0]["faults"]] == [
        (3, 5),
        (4, 13),
    ]
    result = run("check", "tic_tac_to", "tic_tac_toe")
    assert result.status == 2
    assert "did you mean `tic_tac_toe`?" in result.err
    assert result.out.startswith("tic_tac_toe: ok")


def test_a_warning_does_not_fail(tmp_path):
    result = run("check", write_game(tmp_path / "a.yaml", "state: {gold: 0}\nplay: nothing"))
    assert result.status == 0
    assert ":1:9: warning: " in result.err
    assert "ok, 1 warning;" in result.out


def test_notes_are_counted_wherever_they_are_and_only_there(tmp_path):
    text = """
        reading: [one, two]
        state: {reading: 0, gold: {start: 0, stand_in: three}}
        pieces:
          card:
            stand_in: [four, five]
            rows: [{id: ace, reading: six}]
        triggers: [{after: turn, do: gold += 1, reading: seven}]
        phases:
          turn:
            ask: players.first
            answers: {stand_in: reading += 1, wait: {do: nothing, reading: eight}}
        play: [&step {do: turn, reading: nine}, *step]
    """
    result = run("check", write_game(tmp_path / "a.yaml", text))
    assert result.out.endswith("; 3 stand-ins, 6 readings\n"), result.err


def test_trial_games_find_a_fault_that_shows_only_in_play(tmp_path):
    game = write_game(tmp_path / "a.yaml", SHORT_DECK)
    result = run("check", game)
    assert result.status == 1
    assert result.err.startswith(f"{game}:4:12: error: in play, ")
    assert "4 players, seed 1" in result.err
    (fault,) = run("check", game, "--json").json["games"][0]["faults"]
    with pytest.raises(ruleengine.RuleFault) as raised:
        ruleengine.load(game, players=4).start(1)
    assert fault["code"] == raised.value.diagnostics[0].code != ""
    assert run("check", game, "--players", 3).status == 0
    assert run("check", game, "--no-play").status == 0


def test_a_game_that_never_ends_is_not_called_ok(tmp_path):
    text = "play: {repeat: forever, do: {ask: players.first, answers: {a: nothing, b: nothing}}}"
    result = run("check", write_game(tmp_path / "a.yaml", text))
    assert result.status == 0
    assert "warning: a trial game had not ended after 20,000 random answers" in result.err
    assert ": no error, but a trial game did not end" in result.out


def test_a_long_trial_game_is_played_to_its_end(tmp_path):
    text = """
        state: {n: 0}
        play:
          - {repeat: 2500, do: 'n += choose(players.first, 0..1, "Add?")'}
          - n = n // (n - n)
    """
    result = run("check", write_game(tmp_path / "a.yaml", text))
    assert (result.status, "in play, this divides by zero" in result.err) == (1, True)


@pytest.mark.parametrize("text", ["SAID", "ASKED", "SHOWN"])
def test_trial_games_work_out_narration_prompts_and_views(tmp_path, text):
    game = """
        pieces:
          card: {every: {rank: 1..2}, show: "{SHOWN}"}
        zones: {table: card}
        state: {n: 2}
        play:
          repeat: 2
          do:
            - {ask: players.first, prompt: "{ASKED}", choose: {k: 1..2}}
            - n -= 1
            - say: "{SAID}"
    """.replace(text, "6 // (n - 1)" if text == "ASKED" else "6 // n")
    result = run("check", write_game(tmp_path / "a.yaml", re.sub("SAID|ASKED|SHOWN", "n", game)))
    assert (result.status, "in play, this divides by zero" in result.err) == (1, True)


def test_a_fault_in_play_is_at_the_variant_s_line_with_the_base_s_as_a_note(tmp_path):
    base = "options: {n: {default: 2, min: 0, max: 4}}\nstate: {x: 0}\nplay: x = 8 // n"
    write_game(tmp_path / "base.yaml", base)
    (variant := tmp_path / "v.yaml").write_text("extends: base.yaml\noptions:\n  n: 0\n")
    (fault,) = run("check", variant, "--json").json["games"][0]["faults"]
    assert (fault["file"], fault["line"], fault["code"]) == (str(variant), 3, "division-by-zero")
    assert [note["file"].endswith("base.yaml") for note in fault["notes"]] == [True]


def watch(monkeypatch, game, *edits):
    """Makes one edit in each pause, lets it settle if it is not part of a pair, then stops."""
    pauses = iter([pause for edit in edits for pause in (*edit, None, None)])

    def sleep(_seconds):
        if (edit := next(pauses, KeyboardInterrupt)) is KeyboardInterrupt:
            raise KeyboardInterrupt
        if edit:
            edit()

    monkeypatch.setattr(watching.time, "sleep", sleep)
    result = run("check", game, "--watch")
    assert result.status == 0
    verdicts = [line.removeprefix(f"{game}: ").split(";")[0] for line in result.out.splitlines()]
    return verdicts, result.err


def test_watch_survives_a_save_by_rename_a_broken_file_and_a_missing_one(tmp_path, monkeypatch):
    game = write_game(tmp_path / "a.yaml", SOUND)
    verdicts, errors = watch(
        monkeypatch,
        game,
        [game.unlink, lambda: write_game(tmp_path / "a.tmp", FAULTY).replace(game)],
        [lambda: game.write_bytes(b"")],
        [game.unlink],
        [lambda: write_game(game, SOUND)],
        [lambda: write_game(tmp_path / "unrelated.yaml", SOUND)],
    )
    assert verdicts == ["ok", "2 errors", "1 error", "ok"]
    assert errors.count("there is no game or file") == 1


def test_watch_follows_a_base_and_a_card_list_that_start_out_missing(tmp_path, monkeypatch):
    variant, cards = tmp_path / "v.yaml", tmp_path / "cards.csv"
    variant.write_text("extends: base\n", encoding="utf-8")
    base = "pieces: {card: {from: cards.csv}}\nzones: {deck: card}\nplay: move(cards, deck)"
    verdicts, _ = watch(
        monkeypatch,
        variant,
        [lambda: write_game(tmp_path / "base.yaml", base)],
        [lambda: cards.write_bytes(b"id,copies\nace,2\n")],
        [lambda: cards.write_bytes(b"id,copies\nace,2\nace,3\n")],
    )
    assert verdicts == ["1 error", "1 error", "ok", "1 error"]


@pytest.mark.parametrize("call", [["no_such_game", "--watch"], ["pig", "--set", "goal=1"]])
def test_a_wrong_call(call):
    result = run("check", *call)
    assert (result.status, result.out) == (2, "")


@pytest.mark.parametrize("step", ["{elif: true, then: nothing}", "else: nothing"])
def test_a_branch_must_come_straight_after_an_if(tmp_path, step):
    def faults(before):
        game = write_game(tmp_path / "a.yaml", f"play:\n  - {before}\n  - {step}")
        return run("check", game, "--json").json["games"][0]["faults"]

    assert faults("{if: false, then: nothing}") == []
    [fault] = faults("nothing")
    assert fault["line"] == 3 and "straight after an `- if:`" in fault["hint"]


def test_it_says_how_each_list_was_read(tmp_path):
    sheet = "My deck\nName,Amount,Hue,Art,Notes\nFox,3,red,inked,\nOwl,2,Red,to do,\nTotal,5\n"
    (tmp_path / "cards.csv").write_text(sheet, encoding="utf-8")
    rules = """
        pieces:
          card: {from: cards.csv, columns: {Amount: copies}, ignore: Notes, fields: {size: 0}}
        zones: {deck: card}
        play: say("{fox.hue == red}")
    """
    game = write_game(tmp_path / "a.yaml", rules)
    assert run("check", game).err.splitlines()[-8:] == [
        "cards.csv as `card`: 2 rows, 5 pieces",
        "  columns: name, Amount → copies, hue",
        "  columns that no rule reads: Art",
        "  columns ignored: Notes",
        "  fields with no column: size",
        "  fields that no rule reads: size",
        "  words: Red → red",
        "  left out: row 1 (above the headings), row 5 (totals)",
    ]
    (read,) = run("check", game, "--json").json["games"][0]["lists"]
    assert (read["table"], read["rows"], read["pieces"]) == ("card", 2, 5)
    assert [(c["heading"], c["column"], c["used"]) for c in read["columns"]] == [
        ("Name", "name", True),
        ("Amount", "copies", True),
        ("Hue", "hue", True),
        ("Art", "art", False),
    ]
    assert read["left_out"] == [{"row": 1, "reason": "title"}, {"row": 5, "reason": "total"}]
    assert (read["ignored"], read["unused_fields"]) == (["Notes"], ["size"])


def test_a_column_of_pictures_is_listed_as_used(tmp_path):
    (tmp_path / "cards.csv").write_text("Name,Art\nFox,a.png\n", encoding="utf-8")
    rules = "pieces: {card: {from: cards.csv}}\nzones: {deck: card}\nplay: shuffle(deck)"
    told = run("check", write_game(tmp_path / "a.yaml", rules)).err
    assert "there is no picture `a.png`" in told
    assert told.splitlines()[-1] == "  columns: name, art"


def test_a_list_of_player_counts_is_not_shown_as_a_range(tmp_path):
    game = write_game(tmp_path / "teams.yaml", "players: [4, 6]\nplay: nothing")
    assert "4 or 6 players" in run("check", game).out


def test_a_fault_in_play_that_a_variant_causes_is_at_its_line(tmp_path):
    variant = tmp_path / "crowd.yaml"
    variant.write_text("extends: kungfu_hedgehog\nplayers: 7\n", "utf-8")
    (fault,) = run("check", variant, "--json").json["games"][0]["faults"]
    assert (fault["file"], fault["line"]) == (str(variant), 2)
