"""What `docs/compatibility.md` promises. Add to these lists, and take nothing out of them."""

import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

import ruleengine
from ruleengine.cli import COMMANDS, build_parser

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "compatibility.md").read_text("utf-8")

# By module: a function with its parameters, or a class with its bases.
NAMES = {
    "ruleengine": {
        "load": "(game, players=None, options=None, lang=None)",
        "Game": object,
        "State": object,
        "Action": object,
        "DefinitionError": Exception,
        "RuleFault": ruleengine.DefinitionError,
        "IllegalAction": ValueError,
    },
    "ruleengine.bots": {"Seat": object},
    "ruleengine.records": {
        "make_record": "(state, bots=None)",
        "write_record": "(record, path)",
        "replay": "(record, game)",
        "Parted": ValueError,
        "read_record": "(path)",
        "recorded_game": "(record, file='<record>', options=None, lang=None)",
    },
    "ruleengine.verify.stateful": {"GameMachine": object},
    "ruleengine.verify.strategies": {
        "games": "(game, players=None, options=None)",
        "states": "(game, max_answers=200)",
    },
    "ruleengine.adapters.pettingzoo": {
        "env": "(game, players=None, options=None, lang=None, *, render_mode=None)"
    },
    "ruleengine.adapters.openspiel": {
        "register": "(game, *, name=None, utility_sum=None, lang=None, zero_sum=False)"
    },
}
# By class: its attributes, and then its methods.
MEMBERS = {
    "Game": (
        "name title players options lang action_count",
        {"start": "(seed=None, *, oracle=None)"},
    ),
    "State": (
        "game seed to_act is_over ending winners scores payoffs metrics answers",
        {
            "legal_actions": "(seat)",
            "apply": "(seat, action)",
            "action_ids": "(seat)",
            "action_id": "(seat, action)",
            "view": "(seat, *, names=())",
            "history": "(seat)",
            "story": "(seat, *, since=None, names=())",
            "clone": "()",
            "sample": "(seat, seed=None)",
        },
    ),
    "Action": ("question key label", {}),
    "Seat": ("actions number game seed", {"view": "()", "history": "()", "sample": "(seed)"}),
}

COMMON = "--players --set --seed --lang --json"
LAB = f"""{COMMON} --seconds --games --bots --max-answers --csv --jobs --cluster --engine --keep
    --afresh"""
FLAGS = {
    "list": "--players --lang --json",
    "new": "NAME --from --workbook --json --lang",
    "check": "GAME+ --players --set --json --watch --no-play --lang",
    "rules": "GAME --technical --players --set --lang --json",
    "play": f"GAME? {COMMON} --bots --record --resume",
    "serve": f"GAME {COMMON} --bots --port --host --allow-host --tables --pace --no-browser",
    "replay": "FILE --seat --game --set --lang --json",
    "simulate": f"GAME {COMMON} --games --bots --rotate --jobs --engine --profile",
    "train": f"GAME {COMMON} --seconds",
    "explore": "GAME --players --set --lang --json --depth --count-forced",
    "test": "GAME+ --players --set --lang --json --coverage --mutate --at-least --jobs --seconds",
    "verify": f"GAME+ {COMMON} --seconds --games --out",
    "report": f"GAME? FILE* {LAB} --out --bar --records",
    "compare": f"A B? {LAB} --change --vary --unmatched --out",
    "sweep": f"GAME {LAB} --vary --out",
    "tune": f"GAME {LAB} --target --vary --trials --out --page",
    "export": """GAME --players --set --lang --json --pdf --images --tts --paper --card-size --bleed
        --save-ink --no-backs --only --base-url --since""",
}

ROUTES = "rules record scenario open"
ROUTES_OF_THE_PAGE = "socket catalogue rulebook pictures"


def parameters(function):
    listed = inspect.signature(function).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in listed]))


def row(start):
    """The names in each cell of that row of a table in the manual."""
    (line,) = (line for line in PAGE.splitlines() if line.startswith(f"| `{start}` |"))
    return [set(re.findall(r"`(\w+)`", cell)) for cell in line.split("|")[2:-1]]


@pytest.mark.parametrize("module", NAMES)
def test_a_module_has_its_public_names(module):
    for name, promised in NAMES[module].items():
        found = getattr(import_module(module), name)
        if isinstance(promised, str):
            assert parameters(found) == promised, name
        else:
            assert issubclass(found, promised), name
    assert row(module) == [set(NAMES[module])]


def test_the_package_exports_nothing_else():
    assert set(ruleengine.__all__) == set(NAMES["ruleengine"])


def test_each_member_is_public_or_declared_not_to_be():
    state = ruleengine.load("pig").start(seed=1)
    seat = import_module("ruleengine.bots").Seat(state, 0)
    for instance in (state.game, state, seat.actions[0], seat):
        attributes, methods = MEMBERS[type(instance).__name__]
        assert {name: parameters(getattr(instance, name)) for name in methods} == methods
        public, internal = row(type(instance).__name__)
        assert public == {*attributes.split(), *methods}
        assert public | internal == {name for name in dir(instance) if name[0] != "_"}


def test_the_manual_imports_only_public_names():
    pages = "".join(
        page.read_text("utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    )
    imported = {
        f"{module}.{name}"
        for module, names in re.findall(r"^from (ruleengine\S*) import (.+)", pages, re.M)
        for name in names.split(", ")
    }
    public = {*NAMES, *(f"{module}.{name}" for module in NAMES for name in NAMES[module])}
    assert imported
    assert imported - public == set()


@pytest.mark.parametrize("command", {**FLAGS, **COMMANDS})
def test_a_command_has_its_flags(command):
    assert command in COMMANDS
    parser = build_parser(command)._actions[-1].choices[command]
    found = [
        name
        for action in parser._actions
        if action.dest != "help"
        for name in action.option_strings or [action.metavar + (action.nargs or "")]
    ]
    assert sorted(found) == sorted(FLAGS[command].split())


def test_each_route_of_a_table_is_public_or_declared_not_to_be():
    source = (ROOT / "ruleengine" / "web" / "routes" / "app.py").read_text("utf-8")
    names = f"{ROUTES} {ROUTES_OF_THE_PAGE}".split()
    assert set(re.findall(r'Route\("/t/\{token\}/(\w+)', source)) == set(names)
    kept, _, may_change = PAGE.partition("## What may change")
    assert all(f"`{name}`" in kept for name in ROUTES.split())
    assert all(f"`{name}`" in may_change for name in ROUTES_OF_THE_PAGE.split())
