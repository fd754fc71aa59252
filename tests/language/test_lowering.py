"""What the lowered program promises to later stages: types, origins, and no duplicated work."""

import helpers
import pytest
import random_games
from hypothesis import HealthCheck, Phase, given, settings
from msgspec.structs import replace

from ruleengine.definition import bundled_games, read_game, read_game_text
from ruleengine.language import Compiler, player_counts
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.origins import RowRef
from ruleengine.program.ir.values import NONE, NUMBER
from ruleengine.program.ir.verifier import InvalidProgram, verify
from ruleengine.syntax import steps
from ruleengine.syntax.visitor import walk


def lowered(text):
    program = Compiler(helpers.document(text)).program(optimise=False)
    verify(program)
    return program


def instructions(program):
    return [step for routine in program.routines for step in routine.code]


@pytest.mark.parametrize("name", bundled_games())
def test_a_bundled_game_is_well_formed_and_its_steps_are_the_tree_s(name):
    document = read_game(name)
    compiler = Compiler(document, player_counts(document.root)[0][-1])
    verify(compiler.program())
    program = compiler.program(optimise=False)
    verify(program)
    trees = map(document.code.tree, document.code.sites)
    written = {(n.place, n.id) for t in trees for n in walk(t) if isinstance(n, steps.Written)}
    origins = [step.origin for step in instructions(program)]
    assert {(o.step.place, o.step.id) for o in origins if o.step} <= written
    assert all(origin.step for origin in origins if origin.role != "support")


@settings(
    max_examples=6,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(random_games.games())
def test_a_random_game_is_well_formed(text):
    compiler = Compiler(read_game_text(text))
    verify(compiler.program(optimise=False))
    verify(compiler.program())


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda o: ins.Jump(o, 99), "no jump target 99"),
        (lambda o: ins.SetLocal(o, 99, ex.Const(1)), "no local 99"),
        (lambda o: ins.SetLocal(o, 0, ex.TRUE), "expected"),
        (lambda o: ins.SetLocal(o, 0, ex.Const((1, 2))), "mistyped"),
        (lambda o: ins.SetLocal(o, 0, ex.Const(NONE, NUMBER.maybe)), "expected"),
        (lambda o: ins.SetLocal(o, 0, ex.Length(ex.Local(0, NUMBER))), "expected"),
        (lambda o: ins.SetLocal(o, 0, ex.Length(ex.Local(0, NUMBER.listed))), "no common type"),
        (lambda o: ins.SetLocal(o, 0, ex.Call(1, (), o.place, NUMBER)), "not pure"),
        (lambda o: ins.Store(o, 0, ex.Const(5), ex.Const(1)), "outside `n`"),
        (lambda o: ins.JumpUnless(o, ex.Const(1), 0), "expected"),
        (lambda o: ins.Invoke(o, 1, (ex.Const(1),)), "number of arguments"),
        (lambda o: ins.Return(o, ex.Const(1)), "must give"),
        (lambda o: ins.Shuffle(o, ex.Const(0)), "only a zone"),
    ],
)
def test_the_verifier_refuses(make, complaint):
    program = lowered("state: {n: 0}\nplay: let x = 1; n = x")
    routines = list(program.routines)
    main = routines[program.main]
    routines[1] = routines[program.main] = replace(main, code=(make(main.origin), *main.code))
    with pytest.raises(InvalidProgram, match=complaint):
        verify(replace(program, routines=tuple(routines)))


ORIGINS = """
    pieces:
      card:
        fields: {effect(): nothing}
        rows: [{id: ant, effect: n += 1, triggers: after gain in pile when n > 0 do n += 2}]
    zones: {pile: card}
    state: {n: 0}
    functions: {gain(): n += 3}
    play:
      - id: outer
        for: p in players if n < 9
        do:
          - break if n == 7
          - {id: guarded, if: roll(2) == 1, repeat: 2, until: n > 5, do: gain}
      - if: n == 1
        then: ant.effect
      - id: second
        elif: n == 2
        then: n = 0
      - {while: n < 0, do: continue}
"""


def test_each_instruction_knows_its_step_and_its_role():
    program = lowered(ORIGINS)

    def path(step):
        return [*path(step.parent), step.id or step.place.line] if step else []

    code = program.routines[program.main].code
    assert [
        (type(step).__name__, step.origin.role, path(step.origin.step))
        for step in code
        if step.origin.role != "support"
    ] == [
        ("JumpUnless", "filter", ["outer"]),
        ("JumpUnless", "if", ["outer", 12]),
        ("Jump", "action", ["outer", 12, 12]),
        ("JumpUnless", "if", ["outer", "guarded"]),
        ("JumpUnless", "loop", ["outer", "guarded"]),
        ("Invoke", "action", ["outer", "guarded", 13]),
        ("JumpUnless", "if", [14]),
        ("Invoke", "action", [14, 15]),
        ("JumpUnless", "if", [14, "second"]),
        ("Store", "action", [14, "second", 18]),
        ("JumpUnless", "loop", [19]),
        ("Jump", "action", [19, 19]),
    ]


def test_a_row_s_code_and_triggers_know_their_row():
    program = lowered(ORIGINS)
    own = [routine for routine in program.routines if routine.origin.row == RowRef("card", "ant")]
    assert sorted(routine.kind for routine in own) == ["field", "trigger", "trigger_test"]
    for routine in own:
        origins = {(step.origin.row, step.origin.trigger) for step in routine.code}
        ((row, trigger),) = origins
        assert row.id == "ant"
        assert routine.kind == "field" or (trigger.timing, trigger.event) == ("after", "gain")
    made = [r for r in program.routines if r.kind in ("event", "dispatch", "setup")]
    assert {step.origin.role for routine in made for step in routine.code} == {"support"}


def test_a_variant_s_steps_name_it(tmp_path):
    base = "format: 1\nname: Base\nplayers: 2\nstate: {n: 0}\nplay: [n = 1, more]\n"
    (tmp_path / "base.yaml").write_text(base + "phases: {more: n = 2}\n")
    (tmp_path / "twist.yaml").write_text("extends: base.yaml\nname: twist\nphases: {more: n = 3}\n")
    program = Compiler(read_game(tmp_path / "twist.yaml")).program(optimise=False)
    stores = [step for step in instructions(program) if isinstance(step, ins.Store)]
    assert {step.value.value: step.origin.variant for step in stores} == {
        0: None,
        1: None,
        3: "twist",
    }


SIZES = """
    grids: {cell: {columns: 3, rows: 3}}
    pieces: {card: {every: {value: 1..3}}}
    zones: {pile: card}
    state: {n: 0, player.gold: 0, chief: no player}
    play: |
      STEP
    endings: {over: {rank: [most: RANK]}}
    metrics: {size: "METRIC"}
    lead: n
"""
MARK = 4321


def marks(step="nothing", rank="n", metric="n"):
    """How often `MARK` is in the IR, and how many locals lowering has asked for."""
    text = SIZES.replace("STEP", step).replace("RANK", rank).replace("METRIC", metric)
    program = lowered(text)
    parts = (part for step in instructions(program) for part in ex.walk(step))
    count = sum(isinstance(part, ex.Const) and part.value == MARK for part in parts)
    return count, sum(len(routine.locals) for routine in program.routines)


@pytest.mark.parametrize(
    "form",
    [
        "abs(X)",
        "(X).abs",
        "cell[X, 1].row",
        "cell[1, X].row",
        "position(pile[X])",
        "count([pile[X], card_1])",
        "count([1, X] - 2)",
        "count([1, 2] - [X, n])",
        "count(pile - pile[X])",
        "count(take(pile, X))",
        "last(reversed([X, n]))",
        "count(pile, pile[X])",
        "max(X, n)",
        "count([chief or X > 0])",
        "with_most([X, k] for k in 1..2)",
    ],
)
def test_nesting_costs_the_same_at_each_level(form):
    def nested(depth):
        return form.replace("X", nested(depth - 1)) if depth else f"n + {MARK}"

    (once, small), (_, middle), (still, large) = (marks(f"n = {nested(d)}") for d in (1, 3, 5))
    assert (once, still) == (1, 1)
    assert large - middle == middle - small


@pytest.mark.parametrize(
    "parts",
    [
        {"step": f"players[n + {MARK}].gold += 1"},
        {"step": f"(players.first + (n + {MARK})).gold *= 2"},
        {"step": f"win(players[n + {MARK}])"},
        {"rank": f"n + {MARK}"},
        {"metric": f"n + {MARK}"},
    ],
)
def test_an_operand_is_in_the_program_once(parts):
    assert marks(**parts)[0] == 1
