import codecs

import pytest

from props.errors import InvalidInputError
from props.text import decode, decode_text, read_text

TEXT = "name,role\nZoë,victim\nΣοφία,victim\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, newline):
    assert decode_text(TEXT.replace("\n", newline).encode(encoding), "f") == TEXT


@pytest.mark.parametrize("name", ["José Müller", "Conceição", "Émile O’Neil", "Groß", "Søren – Åsa", "Miloš"])
def test_excels_western_code_page_is_read(name):
    assert decode_text(f"name\n{name}\n".encode("cp1252"), "f") == f"name\n{name}\n"


@pytest.mark.parametrize("cells", ["−1;3", "°", "✓ Cole", "Дмитрий Novak", "×;½", "Ã©"])
def test_valid_utf_8_is_never_taken_for_anything_else(cells):
    for text in (f"Name\n{cells}", f"Name;Cabin;Attack\nDot;C4;{cells}\n"):
        assert decode(text.encode(), "f") == (text, "utf_8")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Дмитрий", "cp1251"), ("Łukasz", "cp1250"), ("José", "mac-roman"), ("山田太郎", "Shift_JIS")],
)
def test_any_other_code_page_is_read_when_it_is_named(name, encoding):
    assert decode(f"name\r\n{name}".encode(encoding), "f", encoding)[0] == f"name\n{name}"


@pytest.mark.parametrize(
    ("encoding", "told"), [("utf-8", 'not "utf-8" text'), ("klingon", "no encoding"), ("zip", "no encoding")]
)
def test_a_wrong_encoding_is_refused(encoding, told):
    with pytest.raises(InvalidInputError, match=told):
        decode(b"Jos\xe9", "f", encoding)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04\x14\0\0\0", "not a text file"),
        ("Name".encode("utf-16-le"), "Save it again as plain text in UTF-8"),
        (b"a long line of text with\0a zero in it", "not a text file"),
        (codecs.BOM_UTF16_LE + b"a\0b", "not a text file"),
        ("Müller".encode("cp850"), "not UTF-8, UTF-16 or Western"),
    ],
)
def test_what_is_not_text_is_named(data, cause):
    with pytest.raises(InvalidInputError, match=cause):
        decode_text(data, "f")


def test_a_file_is_read_up_to_its_limit(tmp_path):
    path = tmp_path / "f"
    with pytest.raises(InvalidInputError, match="no such file"):
        read_text(path, 4)
    with pytest.raises(InvalidInputError, match="folder"):
        read_text(tmp_path, 4)
    path.write_text("four")
    assert read_text(path, 4) == "four"
    with pytest.raises(InvalidInputError, match="over the limit"):
        read_text(path, 3)
