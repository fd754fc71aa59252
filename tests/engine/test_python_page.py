import re
from pathlib import Path

from engine.playing import KUNG_FU, OTHERS, after, bundled, finish

PAGE = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")


def test_the_examples_run():
    examples = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    assert examples
    exec("\n".join(examples), {})


def test_every_key_of_a_view_and_a_history_is_on_the_page():
    for name, players in [KUNG_FU[0], *OTHERS]:
        state = finish(after(bundled(name, players)))
        view = state.view(0)
        pieces = [piece for zone in view["zones"].values() for piece in zone["pieces"]]
        parts = [view, *view["zones"].values(), *view["values"].values(), *pieces]
        keys = {key for part in parts + state.history(0) for key in part}
        assert [key for key in keys if f"`{key}`" not in PAGE] == []
