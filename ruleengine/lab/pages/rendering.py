"""A page as HTML that needs no network and runs no script."""

from __future__ import annotations

from jinja2 import Environment, PackageLoader, StrictUndefined

from ruleengine.diagnostics import printable
from ruleengine.i18n import speaking
from ruleengine.lab.pages.blocks import Page


def html(page: Page) -> str:
    environment = Environment(
        loader=PackageLoader("ruleengine.lab.pages", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    with speaking(page.lang):
        return printable(environment.get_template("page.html.jinja").render(page=page))
