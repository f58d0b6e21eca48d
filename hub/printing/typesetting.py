"""Measuring text, breaking it into lines, and ordering each line's runs for drawing."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO
from itertools import groupby
from typing import NamedTuple

from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont

from hub.printing import system_fonts
from hub.printing.system_fonts import Shaped, SystemFont, font_for, script_of

BOOK = "EBGaramond-Medium"
BOLD = "EBGaramond-ExtraBold"
DRIPPING = "RubikWetPaint-Regular"
"""Capitals only, for the words that we choose ourselves."""
LEADING = 1.16
MISSING = "_"

_JOINERS = "\u200c\u200d"


class Line(NamedTuple):
    """One line of a paragraph. Times the type's size, `step` is how far it lies below the line before."""

    text: str
    indent: float
    step: float
    is_rtl: bool


class Run(NamedTuple):
    """Letters in one font and direction. They are in a bundled font unless they are `shaped`."""

    text: str
    width: float
    shaped: Shaped | None


class _Cluster(NamedTuple):
    """A letter with its marks, and the system's font for it if the bundled one will not do."""

    text: str
    font: SystemFont | None
    script: str = ""
    is_missing: bool = False


def wrap(text: str, width: float, size: float, font: str = BOOK) -> list[Line]:
    """Break text into lines that are at most `width` points wide. The lines of a "• " bullet hang."""
    room = width / size
    lines: list[Line] = []
    for paragraph in tidy(text).split("\n"):
        hang = measure("• ", font) if paragraph.startswith("• ") else 0
        indent, step, is_rtl = 0.0, LEADING + (0.25 if hang and lines else 0), _reads_leftwards(paragraph)
        line, used = "", 0.0
        for word in paragraph.split():
            for piece in _pieces(word, room - hang, font):
                length = measure(piece, font) + (measure(" ", font) if line else 0)
                if line and indent + used + length > room:
                    lines.append(Line(line, indent, step, is_rtl))
                    line, used, indent, step = piece, measure(piece, font), hang, LEADING
                else:
                    line, used = f"{line} {piece}" if line else piece, used + length
        lines.append(Line(line, indent, step, is_rtl))
    return lines


def tidy(text: str) -> str:
    """Compose accents, make all spaces plain, and drop what is invisible and shapes nothing."""
    spaced = (" " if c.isspace() and c != "\n" else c for c in unicodedata.normalize("NFC", text))
    return "".join(
        c
        for c in spaced
        if c in _JOINERS or (unicodedata.category(c) != "Cf" and not "\ufe00" <= c <= "\ufe0f")
    )


def measure(text: str, font: str) -> float:
    """Return the width of tidy text, in ems."""
    return sum(run.width for run in runs(text, font))


def runs(text: str, font: str, is_rtl: bool = False) -> list[Run]:
    """Return the runs of one tidy line, from left to right."""
    if _is_bundled(text, font):
        return [Run(text, stringWidth(text, font, 1), None)]
    clusters = [
        cluster for word in text.split(" ") for cluster in (_Cluster(" ", None), *_clusters(word, font))
    ]
    found = []
    for (level, system, _), group in groupby(
        _in_visual_order(clusters[1:], is_rtl), lambda it: (it[0], it[1].font, it[1].script)
    ):
        parts = [MISSING if cluster.is_missing else cluster.text for _, cluster in group]
        if system is None:
            letters = "".join(parts).translate(_MIRRORED if level % 2 else {})
            found.append(Run(letters, stringWidth(letters, font, 1), None))
        else:
            letters = "".join(reversed(parts) if level % 2 else parts)
            shaped = system.shape(letters, bool(level % 2))
            found.append(Run(letters, shaped.width, shaped))
    return found


def missing(text: str, font: str) -> list[str]:
    """Return the letters of tidy text that no font has."""
    words = (word for word in text.split() if not _is_bundled(word, font))
    return list(dict.fromkeys(it.text for word in words for it in _clusters(word, font) if it.is_missing))


def look_again() -> None:
    """Forget which of the machine's fonts were chosen, so that a newly installed one counts."""
    _clusters.cache_clear()
    system_fonts.look_again()


_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")


@cache
def _letters(font: str) -> frozenset[str]:
    """Load a bundled font, and say which characters it has."""
    face = TTFont(font, BytesIO((files("hub.printing") / "fonts" / f"{font}.ttf").read_bytes()))
    registerFont(face)
    return frozenset(map(chr, face.face.charToGlyph)) - set(_JOINERS)


def _is_bundled(text: str, font: str) -> bool:
    return _letters(font).issuperset(text)


def _reads_leftwards(text: str) -> bool:
    strong = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return next(strong, "L") != "L"


def _graphemes(word: str) -> list[str]:
    """Letters with their marks. A virama joins the next consonant too."""
    found: list[str] = []
    for c in word:
        is_mark = c in _JOINERS or unicodedata.category(c)[0] == "M"
        if found and (is_mark or unicodedata.combining(found[-1][-1]) == 9):
            found[-1] += c
        elif c not in _JOINERS:
            found.append(c)
    return found


@lru_cache(maxsize=4096)
def _clusters(word: str, font: str) -> tuple[_Cluster, ...]:
    """Return a word's clusters with their fonts: one font for each script, if any has it all."""
    found = []
    for script, group in groupby(_graphemes(word), lambda grapheme: script_of(grapheme[0])):
        graphemes = list(group)
        shared = None if not script or _is_bundled(_seen(graphemes), font) else _system(graphemes, font)
        for grapheme in graphemes:
            if not shared and _is_bundled(_seen([grapheme]), font):
                found.append(_Cluster(_seen([grapheme]), None))
            elif system := shared or _system([grapheme], font):
                found.append(_Cluster(grapheme, system, script))
            else:
                found.append(_Cluster(grapheme, None, is_missing=True))
    return tuple(found)


def _seen(graphemes: list[str]) -> str:
    return "".join(c for c in "".join(graphemes) if c not in _JOINERS)


def _system(graphemes: list[str], font: str) -> SystemFont | None:
    return font_for("".join(sorted(set(_seen(graphemes)))), font != BOOK)


def _in_visual_order(clusters: list[_Cluster], is_rtl: bool) -> Iterator[tuple[int, _Cluster]]:
    """Yield each cluster with its level in the Unicode bidirectional algorithm.

    An odd level reads leftwards.
    """
    kinds = [unicodedata.bidirectional(cluster.text[0]) or "L" for cluster in clusters]
    if not any(cluster.font for cluster in clusters) or not (is_rtl or {"R", "AL", "AN"} & set(kinds)):
        return ((0, cluster) for cluster in clusters)
    # Its `get_display` gives only reordered text, and shaping needs the runs, so its steps are called.
    from bidi import algorithm  # type: ignore[import-untyped]

    storage = algorithm.get_empty_storage() | {"base_level": int(is_rtl), "base_dir": "R" if is_rtl else "L"}
    # It has no rule for pairs of brackets. Giving both the paragraph's direction keeps them a pair.
    kinds = ["LR"[is_rtl] if it.text in "()[]" else kind for it, kind in zip(clusters, kinds, strict=True)]
    storage["chars"] = [
        {"ch": cluster.text[0], "level": int(is_rtl), "type": kind, "orig": kind, "cluster": cluster}
        for cluster, kind in zip(clusters, kinds, strict=True)
    ]
    for step in (
        algorithm.explicit_embed_and_overrides,
        algorithm.resolve_weak_types,
        algorithm.resolve_neutral_types,
        algorithm.resolve_implicit_levels,
        algorithm.reorder_resolved_levels,
    ):
        step(storage, False)
    return ((letter["level"], letter["cluster"]) for letter in storage["chars"])


def _pieces(word: str, width: float, font: str) -> list[str]:
    """Return a word, broken if no line could hold it."""
    if measure(word, font) <= width:
        return [word]
    pieces, used = [""], 0.0
    for grapheme in _graphemes(word):
        length = measure(grapheme, font)
        if pieces[-1] and used + length > width:
            pieces.append("")
            used = 0
        pieces[-1] += grapheme
        used += length
    return pieces
