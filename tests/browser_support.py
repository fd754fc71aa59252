"""The system's Chromium, and a person who uses the page in it."""

import contextlib
import shutil

import pytest
from native_support import TOOLS_ARE_REQUIRED
from playwright.sync_api import expect, sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, _NAMES)), None)
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 700}
PATIENCE_MS = 30_000
_UNUSED_FEATURES = (
    # Each new window would start processes to draw its address bar, and one to spare.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup"),
    *("PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"),
    # Playwright turns these off too, but Chromium reads only the last list that it is given.
    *("AimEnabled", "AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose"),
    *("HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "LensOverlay", "MediaRouter"),
    *("NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding", "PreconnectToSearch"),
    *("ThirdPartyStoragePartitioning", "Translate"),
)

_CONTROL = """({prompt, depth, target, label}) => {
    const ask = document.getElementById("ask");
    if (ask.ariaBusy || ask.querySelector("#prompt")?.textContent !== prompt) return null;
    if (Boolean(ask.querySelector(".trail")) !== depth > 0) return null;
    if (target) return document.querySelector(`#board button[data-target="${target}"]`);
    const answers = [...ask.querySelectorAll(".answer")];
    const named = answers.find((b) => b.firstChild.textContent === label);
    return named ?? ask.querySelector("[data-key=send]:enabled");
}"""
_PLACE = """(control) => {
    const {x, y, width, height} = control.getBoundingClientRect();
    const onTop = document.elementFromPoint(x + width / 2, y + height / 2);
    return {
        focused: control === document.activeElement,
        uncovered: control.closest("#ask, #board").contains(onTop),
        fits: document.documentElement.scrollWidth <= innerWidth,
    };
}"""

needs_chromium = pytest.mark.skipif(
    not CHROMIUM and not TOOLS_ARE_REQUIRED, reason="Chromium is not on the PATH"
)


def launch(playwright):
    assert CHROMIUM, "Chromium is required here, but it is not on the PATH"
    expect.set_options(timeout=PATIENCE_MS)
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
    quiet.append(f"--disable-features={','.join(_UNUSED_FEATURES)}")
    return playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


class SharedBrowser:
    """One Chromium for a run of tests. While it is open, this thread cannot call `asyncio.run`."""

    def __init__(self):
        self._stack, self._browser = contextlib.ExitStack(), None

    def open(self):
        if self._browser is None or not self._browser.is_connected():
            self.close()
            self._browser = launch(self._stack.enter_context(sync_playwright()))
            self._stack.callback(self._browser.close)
        return self._browser

    def close(self):
        self._browser = None
        self._stack.close()


class Person:
    """Has a browser context of their own. `errors` is all that the console complained of."""

    def __init__(self, browser, url, viewport=DESKTOP, locale="en-GB"):
        # The layout is the same at any scale, and a quarter of the pixels are quicker to paint.
        self.context = browser.new_context(
            viewport=viewport, locale=locale, reduced_motion="reduce", device_scale_factor=0.5
        )
        self.context.set_default_timeout(PATIENCE_MS)
        self.page, self.errors = self.context.new_page(), []
        self.page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        # A new question is drawn a moment before it takes clicks and keys, so each step waits.
        self.busy = self.page.locator("#ask[aria-busy]")
        self.page.add_locator_handler(self.busy, lambda: None)
        self.page.goto(url)
        self.prompt = self.page.locator("#prompt")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def answer(self, label):
        self.page.locator("#ask:not([aria-busy]) .answer").get_by_text(label, exact=True).click()

    @property
    def story(self):
        return self.page.locator("#story li").all_inner_texts()

    def give(self, prompt, parts, by_keyboard):
        """Picks each part on the table if it is there, and by its button if not.

        An answer that ends some picks is given by confirming them, and so is the last that fits.
        """
        for depth, part in enumerate(parts):
            wanted = {**part, "prompt": prompt, "depth": depth}
            control = self.page.wait_for_function(_CONTROL, arg=wanted).as_element()
            if by_keyboard:
                self._tab_to(control)
                self.page.keyboard.press("Enter")
            else:
                control.click(force=True)  # Without the wait for two still frames.
        self._settle()
        if self.page.locator("[data-key=send]:focus").count():
            self.page.keyboard.press("Enter")
            self._settle()

    def _settle(self):
        self.page.wait_for_function("() => !document.getElementById('ask').ariaBusy")

    def _tab_to(self, control):
        """From wherever the page has left the focus."""
        for _ in range(20):
            self.page.keyboard.press("Tab")
            if (place := control.evaluate(_PLACE))["focused"]:
                assert all(place.values()), (place, control.inner_text())
                return
        raise AssertionError(f"Tab does not reach {control.inner_text()}")
