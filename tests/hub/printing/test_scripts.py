"""Names in scripts that the bundled fonts lack. These need Debian's fonts-noto-core and fonts-noto-cjk."""

from io import BytesIO

import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas

from hub.printing import print_game, system_fonts, typesetting
from hub.printing.pen import Box, Pen
from hub.printing.typesetting import BOLD, BOOK, measure, runs, wrap
from hub.storage.secret_store import SecretStore
from props.gamefile import validate
from props.gamefile.edits import merge
from tests.hub.printing.paper import texts
from tests.props.games import SMALL

SAFETY = {"stop_word": "Lights on", "meeting_point": "The steps", "phone": "555 0100"}


@pytest.fixture
def badge(tmp_path):
    def printed(name):
        game = validate(
            merge(SMALL.game.document(), {"safety": SAFETY, "players": {"sam": {"name": name}}}), "g"
        )
        return print_game(game, SecretStore(tmp_path).secrets, "http://10.0.0.2", only=["sam"])

    return printed


@pytest.fixture
def no_system_fonts(monkeypatch):
    monkeypatch.setattr(system_fonts, "_FOLDERS", ())
    typesetting.look_again()
    yield
    typesetting.look_again()


def ink_width(name):
    """How wide the name's ink is at 40 points, alone on a page."""
    pen = Pen(Canvas(pdf := BytesIO(), pagesize=(600, 100)))
    pen.text(name, Box(0, 0, 600, 100), 40, BOLD)
    pen.canvas.save()
    picture = pypdfium2.PdfDocument(pdf.getvalue())[0].render(grayscale=True).to_pil()
    left, _, right, _ = picture.point(lambda grey: 255 - grey).getbbox()
    return right - left


@pytest.mark.parametrize(
    "name",
    ["王小明", "김민준", "ليلى حسن", "נועה כהן", "प्रिया शर्मा", "Nguyễn Thị Hạnh", "Əli Məmmədov", "สมชาย"],
)
def test_every_name_is_drawn(badge, name):
    printout = badge(name)
    assert printout.warnings == []
    assert "_" not in texts(printout.pdf)[0]
    assert ink_width(name) == pytest.approx(40 * measure(name, BOLD), rel=0.15)


def test_a_drawn_name_can_be_searched_for(badge):
    assert "王小明" in texts(badge("王小明").pdf)[0]


def test_arabic_letters_join():
    joined = [glyph.outline for glyph in runs("حسن", BOOK)[0].shaped.glyphs]
    alone = [glyph.outline for letter in "حسن" for glyph in runs(letter, BOOK)[0].shaped.glyphs]
    assert joined[-1] not in alone
    assert measure("حسن", BOOK) < 0.9 * sum(measure(letter, BOOK) for letter in "حسن")


def test_a_devanagari_vowel_goes_before_its_consonant():
    (consonant,) = runs("क", BOOK)[0].shaped.glyphs
    assert runs("कि", BOOK)[0].shaped.glyphs[-1].outline is consonant.outline


@pytest.mark.parametrize(
    ("text", "drawn"),
    [
        ("נועה כהן", ["כהן", " ", "נועה"]),
        ("Sign of נועה כהן, 12", ["Sign of ", "12", " ,", "כהן", " ", "נועה"]),
        ("נועה (Noa) 12", ["12", " (", "Noa", ") ", "נועה"]),
    ],
)
def test_words_stand_in_their_reading_order(text, drawn):
    (line,) = wrap(text, 500, 10)
    assert [run.text for run in runs(line.text, BOOK, line.is_rtl)] == drawn


def test_text_with_no_spaces_is_wrapped():
    lines = wrap("山田" * 20, 100, 10, BOLD)
    assert [len(line.text) for line in lines] == [10] * 4


def test_with_no_font_the_name_and_the_font_to_install_are_told(badge, no_system_fonts):
    printout = badge("Sam 山 ليلى")
    (warning,) = printout.warnings
    assert warning.startswith('players.sam: "Sam 山 ليلى" needs the font Noto Sans CJK')
    assert "Noto Sans Arabic" in warning
    assert "Sam _ ____" in texts(printout.pdf)[0]
