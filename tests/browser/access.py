"""Checks that anyone can use a page: by keyboard, with a screen reader, and on a phone."""

import pytest

MOST_TABS = 120
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def tab_to(page, control):
    control.wait_for()
    for _ in range(MOST_TABS):
        if control.evaluate("control => control.matches(':focus-within')"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"The Tab key does not reach {control}")


def faults_of(frame):
    """List axe-core's serious findings in a page or a frame, and any sideways scrolling."""
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    frame.wait_for_load_state()
    faults = [
        f"{frame.url}: {found['help']}: {found['nodes'][0]['html'][:200]}"
        for found in axe.run(frame).response["violations"]
        if found["impact"] in ("serious", "critical")
    ]
    if frame.evaluate(OVERFLOW) > 0:
        faults.append(f"{frame.url}: it scrolls sideways")
    return faults


def faults_on_a_desk_and_a_phone(page, frame=None):
    """Look at the page in light mode at 1280 px, and in dark mode at 375 px."""
    faults, frame = [], frame or page.main_frame
    for width, scheme in [(375, "dark"), (1280, "light")]:
        page.set_viewport_size({"width": width, "height": 800})
        # A button fades from one theme to the other, and would be measured half-way.
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        frame.locator(f"html[data-bs-theme={scheme}]").wait_for()
        faults += [f"{fault} ({scheme})" for fault in faults_of(frame)]
    return faults
