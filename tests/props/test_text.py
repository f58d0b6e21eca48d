import codecs

import pytest

from props.errors import InvalidInputError
from props.text import decode_text, read_text

TEXT = "name,role\nZoë,victim\nΣοφία,victim\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, newline):
    assert decode_text(TEXT.replace("\n", newline).encode(encoding), "f") == TEXT


@pytest.mark.parametrize("name", ["José Müller", "Conceição", "Émile O’Neil", "Groß", "Søren – Åsa"])
def test_excels_western_code_page_is_read(name):
    assert decode_text(f"name\n{name}\n".encode("cp1252"), "f") == f"name\n{name}\n"


@pytest.mark.parametrize(
    "line",
    [
        "Дмитрий".encode("cp1251"),
        "Σοφία".encode("cp1253"),
        "Łukasz".encode("cp1250"),
        "José".encode("mac_roman"),
        "Müller".encode("cp850"),
        "山田太郎".encode("shift_jis"),
        "Zoë ".encode() + "José".encode("cp1252"),
    ],
)
def test_other_code_pages_are_refused_and_never_garbled(line):
    with pytest.raises(InvalidInputError, match=r"f: line 2: this is not UTF-8.*Save it again"):
        decode_text(b"name\n" + line, "f")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04...", "workbook"),
        (b"{\\rtf1 format = 1}", "rich text"),
        (b"a long line of text with\0a zero in it", "not a text file"),
        (codecs.BOM_UTF16_LE + b"a\0b", "not UTF-16"),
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
