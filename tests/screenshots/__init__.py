"""The pictures in the docs. Each module here has `take(folder)`, and is given an empty folder."""

from tests.parts import ROOT

IMAGES = ROOT / "docs" / "images"


def save(page, name, **options):
    """Write docs/images/NAME.png. The options are those of Playwright's `screenshot`."""
    page.evaluate("document.fonts.ready")
    page.screenshot(path=IMAGES / f"{name}.png", animations="disabled", **options)
    print(f"docs/images/{name}.png")
