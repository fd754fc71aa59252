"""A damaged game either loads or gives located messages, and one that loads plays or does too.

For a long run, set RULEENGINE_FUZZ to a number of examples.
"""

import os
import re
import shutil
from itertools import islice

import pytest
from helpers import play_randomly
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import ruleengine
from ruleengine.definition import bundled_games

EXAMPLES = int(os.environ.get("RULEENGINE_FUZZ", "6"))
TOKEN = re.compile(r"\w+|[^\w\s]")
RETYPED = [
    *["0", "-1", "99999999999", "true", "none", "[]", "{}", "[1, a]", "{a: 1}", '"x"', "1.5", "~"],
    *["players", "p", "this", "no player", "1..3", "roll(6)", "not", "if", "for", "in", "return"],
]


@st.composite
def damaged(draw, text):
    body, marker, translations = text.partition("\ntranslations:")
    random = draw(st.randoms(use_true_random=True))
    for _ in range(random.choice([1, 1, 1, 2])):
        tokens, lines = list(TOKEN.finditer(body)), body.splitlines(keepends=True)
        words = [token for token in tokens if token[0][0].isalnum()]
        token, line = random.choice(random.choice([tokens, words])), random.randrange(len(lines))
        how = random.choice(["drop", "swap", "swap", "misspell", "retype", "value", "line", "move"])
        if how == "line":
            del lines[line]
        elif how == "move":
            lines.insert(random.randrange(len(lines)), lines.pop(line))
        elif how == "value":
            lines[line] = re.sub(r"(: |- ).*", rf"\g<1>{random.choice(RETYPED)}", lines[line])
        else:
            new = {
                "drop": "",
                "swap": random.choice(words)[0],
                "misspell": token[0][1:] + token[0][0],
                "retype": random.choice(RETYPED),
            }[how]
            lines = [body[: token.start()], new, body[token.end() :]]
        body = "".join(lines)
    return body + marker + translations


@pytest.mark.parametrize("name", bundled_games())
def test_damage_is_reported_or_harmless(name, tmp_path):
    original = bundled_games()[name]
    path = shutil.copytree(original.parent, tmp_path / "games") / original.name

    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(damaged(original.read_text(encoding="utf-8")))
    def check(text):
        path.write_text(text, encoding="utf-8")
        try:
            for state in islice(play_randomly(ruleengine.load(path).start(1)), 60):
                state.view(0)
            state.story(0)
        except ruleengine.DefinitionError as fault:
            assert fault.diagnostics
            for diagnostic in fault.diagnostics:
                assert diagnostic.message and diagnostic.place.line >= 1
                assert os.path.isfile(diagnostic.place.file)

    check()
