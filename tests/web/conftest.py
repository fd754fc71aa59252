import contextlib

import pytest
from browser_support import launch
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, contextlib.closing(launch(playwright)) as chromium:
        yield chromium
