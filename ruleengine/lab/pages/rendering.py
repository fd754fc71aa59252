"""A page as HTML that needs no network and runs no script."""

from __future__ import annotations

from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from ruleengine.diagnostics import printable
from ruleengine.i18n import speaking
from ruleengine.lab.pages.blocks import Page


def html(page: Page) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["kind"] = lambda block: type(block).__name__
    text = (files("ruleengine.lab.pages") / "page.html.jinja").read_text(encoding="utf-8")
    with speaking(page.lang):
        return printable(environment.from_string(text).render(page=page))
