"""The machine's own fonts, for the scripts that the bundled ones lack."""

import os
import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from reportlab.pdfgen.pathobject import PDFPathObject

_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "~/.fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
    "${WINDIR}/Fonts",
    "${LOCALAPPDATA}/Microsoft/Windows/Fonts",
)
# Those that look most like the cards' own type come first.
_LIKED = ("notoserif", "notonaskh", "times", "georgia", "notosans", "segoeui", "msyh", "malgun", "arial")
_ODD = re.compile("italic|oblique|mono|display|nastaliq|rashi|condensed|light|thin|black|math")
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH")


class Glyph(NamedTuple):
    """An outline, and where it stands from the start of its run, in the font's units."""

    outline: PDFPathObject | None
    x: int
    y: int


class Shaped(NamedTuple):
    glyphs: list[Glyph]
    width: float
    """In ems."""
    units: int
    """Of the font, to the em."""


class SystemFont:
    """A font file. Its glyphs are drawn as outlines, since reportlab cannot embed CFF fonts."""

    def __init__(self, path: Path) -> None:
        import uharfbuzz  # type: ignore[import-untyped]

        self.name = path.stem.lower()
        self._font = uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(str(path))))
        self._outlines: dict[int, PDFPathObject | None] = {}

    def has(self, letters: str) -> bool:
        """Return whether it can draw all of these. A colour emoji font has their glyphs, and no outlines."""
        glyphs = [self._font.get_nominal_glyph(ord(letter)) for letter in letters]
        return all(glyphs) and all(map(self._outline, glyphs))

    def shape(self, text: str, is_rtl: bool) -> Shaped:
        """Join, reorder and place the letters of one script."""
        import uharfbuzz

        buffer = uharfbuzz.Buffer()
        buffer.add_str(text)
        buffer.direction = "rtl" if is_rtl else "ltr"
        # One font draws Chinese and Japanese characters, in the forms of the language that it is told.
        buffer.language = (
            "zh-Hans" if script_of(text[0]) == "CJK" and not re.search("[ぁ-ヿ]", text) else "und"
        )
        buffer.guess_segment_properties()
        uharfbuzz.shape(self._font, buffer)
        glyphs, x = [], 0
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            glyphs.append(Glyph(self._outline(info.codepoint), x + place.x_offset, place.y_offset))
            x += place.x_advance
        return Shaped(glyphs, x / self._font.face.upem, self._font.face.upem)

    def _outline(self, glyph: int) -> PDFPathObject | None:
        if glyph not in self._outlines:
            pen = _OutlinePen()
            self._font.draw_glyph_with_pen(glyph, pen)
            self._outlines[glyph] = pen.path if pen.has_drawn else None
        return self._outlines[glyph]


class _OutlinePen:
    """Collects an outline as a PDF path. HarfBuzz calls these methods by fontTools' names."""

    def __init__(self) -> None:
        self.path = PDFPathObject()
        self.has_drawn = False
        self._at = (0.0, 0.0)

    def moveTo(self, point: tuple[float, float]) -> None:  # noqa: N802
        self._go(self.path.moveTo, point)

    def lineTo(self, point: tuple[float, float]) -> None:  # noqa: N802
        self._go(self.path.lineTo, point)

    def curveTo(self, *points: tuple[float, float]) -> None:  # noqa: N802
        self._go(self.path.curveTo, *points)

    def qCurveTo(self, handle: tuple[float, float], end: tuple[float, float]) -> None:  # noqa: N802
        first, second = (((x + 2 * handle[0]) / 3, (y + 2 * handle[1]) / 3) for x, y in (self._at, end))
        self.curveTo(first, second, end)

    def closePath(self) -> None:  # noqa: N802
        self.path.close()

    def _go(self, step: Callable[..., Any], *points: tuple[float, float]) -> None:
        step(*(round(number) for point in points for number in point))
        self._at, self.has_drawn = points[-1], True


@lru_cache(maxsize=4096)
def font_for(letters: str, is_bold: bool) -> SystemFont | None:
    """Return the best of the machine's fonts that has all these letters."""
    return next((font for font in _ranked(is_bold) if font.has(letters)), None)


def script_of(letter: str) -> str:
    """Return a letter's script, such as "ARABIC". It is "CJK" for East Asia's, and empty for none."""
    script = unicodedata.name(letter, "").split(" ")[0].split("-")[0]
    if script in _EAST_ASIAN:
        return "CJK"
    return (
        script if unicodedata.category(letter)[0] in "LM" and script not in ("COMBINING", "MODIFIER") else ""
    )


def font_to_install(letter: str) -> str:
    """Name a free font that has this letter, and Debian's package of it."""
    script = script_of(letter)
    if script == "CJK":
        return "Noto Sans CJK (Debian's fonts-noto-cjk)"
    if not script:
        return "Noto Emoji" if ord(letter) >= 0x1F300 else "Noto Sans Symbols (Debian's fonts-noto-core)"
    family = "" if script in ("LATIN", "GREEK", "CYRILLIC") else f" {script.title()}"
    return f"Noto Sans{family} (Debian's fonts-noto-core)"


def look_again() -> None:
    """Forget which fonts there are, so that one that is installed meanwhile is found."""
    for cached in (font_for, _ranked, _fonts):
        cached.cache_clear()


@cache
def _ranked(is_bold: bool) -> list[SystemFont]:
    def rank(font: SystemFont) -> tuple[bool, int, bool, int, str]:
        liked = next((at for at, start in enumerate(_LIKED) if font.name.startswith(start)), len(_LIKED))
        weight_differs = ("bold" in font.name or font.name.endswith("bd")) != is_bold
        return bool(_ODD.search(font.name)), liked, weight_differs, len(font.name), font.name

    return sorted(_fonts(), key=rank)


@cache
def _fonts() -> list[SystemFont]:
    folders = (Path(os.path.expandvars(folder)).expanduser() for folder in _FOLDERS)
    paths = [
        path
        for folder in folders
        for path in folder.rglob("*")
        # macOS has a font that draws a box for every character.
        if path.suffix.lower() in (".ttf", ".otf", ".ttc") and not path.stem.startswith("LastResort")
        if os.access(path, os.R_OK) and path.is_file() and path.stat().st_size
    ]
    try:
        return list(map(SystemFont, paths))
    except ImportError:
        # HarfBuzz has no build for a 32-bit Pi.
        return []
