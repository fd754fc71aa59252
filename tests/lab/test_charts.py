"""Charts put their marks where the axis says, and pages fit a phone."""

import pytest
from browser_support import needs_chromium

from ruleengine.lab.pages import charts
from ruleengine.lab.pages.blocks import Group, Page, Paragraph, Point, TableBlock, Verdict
from ruleengine.lab.pages.rendering import html
from ruleengine.lab.statistics import normal

LONG = "an_answer_with_a_very_long_name_and_no_spaces_" * 2
MEASURED = """() => {
    const shown = [...document.querySelectorAll("main *")].filter(e => e.getClientRects().length);
    const texts = shown.filter(e => e.textContent.trim());
    const middle = e => { const box = e.getBoundingClientRect(); return box.x + box.width / 2; };
    const tick = [...document.querySelectorAll(".ranked .across span")];
    return {
        right: Math.max(...shown.map(e => e.getBoundingClientRect().right)),
        smallest: Math.min(...texts.map(e => parseFloat(getComputedStyle(e).fontSize))),
        dot: middle(document.querySelector(".ranked circle")),
        tick: middle(tick.find(e => e.textContent == "+20")),
    };
}"""


@pytest.mark.parametrize("values", [(0.21, 0.29), (0, 0), (1, 1), (0.5, 0.5001), (0.001, 0.98)])
def test_an_axis_holds_its_figures_and_has_a_few_different_labels(values):
    figures = [normal(value, 0, 10) for value in values]
    scale = charts.intervals(["a", "b"], {"": figures}, "", None).scale
    assert all(0 <= scale.at(value) <= 100 for value in values)
    assert 2 <= len({label for _, label in scale.ticks}) == len(scale.ticks) <= 6


def test_a_histogram_s_bars_add_up_to_all_the_games():
    chart = charts.histogram({"a": dict.fromkeys(range(7, 300), 2), "b": {9: 5}}, "")
    assert [sum(share for _, _, share in bars) for bars in chart.bars] == pytest.approx([1, 1])
    assert all(left + width <= 100 for bars in chart.bars for left, width, _ in bars)


@needs_chromium
def test_a_crowded_page_fits_a_phone_in_legible_text(browser):
    figures = [normal(0.2 - n / 20, 0.04, 100) for n in range(8)]
    rows = [
        charts.Row(LONG, [f], "+20.0\n+12.2 to +27.8", "costs 3", "too strong") for f in figures
    ]
    lines = {LONG: figures, "random play": figures}
    blocks = [
        Verdict(Point(LONG, title=LONG, code=f"ruleengine report {LONG}"), "bad"),
        charts.ranked(rows, LONG),
        charts.intervals([LONG] * 8, lines, LONG, 0),
        charts.curves([f"choice_{n}" for n in range(8)], lines, LONG, 0),
        charts.histogram({LONG: {1: 5, 4000: 1}}, LONG),
        *(TableBlock([LONG] * n, [[LONG] + ["33.3%\n30.1–36.5%"] * (n - 1)]) for n in (3, 6, 14)),
        Paragraph(LONG),
    ]
    tab = browser.new_page(viewport={"width": 375, "height": 700})
    tab.set_content(html(Page("Game", "", "en", blocks, [Group("More", blocks, "section")])))
    found = tab.evaluate(MEASURED)
    assert found["right"] <= 375
    assert found["smallest"] >= 12
    assert found["dot"] == pytest.approx(found["tick"], abs=1)
