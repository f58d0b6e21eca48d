"""From TOML text to a document, with help for the slips that people make in typing it."""

import re
import tomllib

from props.errors import Unreadable, quoted
from props.gamefile.fields import Document

MOST_SLIPS = 20
# Each search for a further slip reads the file again.
LONGEST_SEARCHED = 100_000

# An unclosed string matches too, which keeps the search linear.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:[^"\\]|\\.|"(?!""))*+(?:"{3,5})?|"(?:[^"\\\n]|\\.)*+"?|#[^\n]*'''
    r"""|'''(?:[^']|'(?!''))*+(?:'{3,5})?|'[^'\n]*+'?""",
    re.DOTALL,
)
# The parser's time and memory grow with the square of the parts in a dotted key.
_LONG_KEY = re.compile(r"(?:\.[\w \t-]*+){16}")
_WHERE = re.compile(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", re.DOTALL)

_FIXES = {
    "Cannot overwrite|Cannot declare|Duplicate|Cannot mutate|Cannot redefine": (
        "this key or heading is there twice. Rename or delete one."
    ),
    "Invalid value": 'a value is missing or has no quotes. Put text in "quotes"; true and false are lower-case.',
    "Unclosed inline table": "a { table } needs commas between its keys, quotes round text, and } on the same line.",
    "Unclosed array": "a [ list ] needs commas between its values, quotes round text, and ] at its end.",
    "Illegal character '.n'|Unterminated|Expected \"'": "a quotation mark is not closed. Close it on this line.",
    "Unescaped|Invalid hex|Escaped char": "a backslash begins an escape. Write it twice, or use 'single quotes'.",
    "Expected '='": 'a line is key = value. Add the "=", or put a key with spaces or accents in "quotes".',
    "Expected ']": "a heading is one word in [square brackets]. Close it.",
    "Invalid initial character": "a key should come here. Keep a { table } on one line, with no comma before the }.",
    "Expected newline": 'the line goes on after its value. Put text in "quotes", and # before a comment.',
    "Invalid statement": "a line is key = value, a [heading] or a # comment. Mend or delete it.",
}


def parse_toml(text: str, name: str) -> Document:
    if _LONG_KEY.search(_STRING_OR_COMMENT.sub("s", text)):
        raise Unreadable(f"{name}: a dotted key is nested over 16 deep. Flatten it.")
    lines = text.split("\n")
    slips: list[str] = []
    while True:
        try:
            document = tomllib.loads("\n".join(lines))
        except tomllib.TOMLDecodeError as error:
            number, slip = _slip(str(error), lines)
            slips.append(f"{name}: line {number}: {slip}")
            if len(slips) == MOST_SLIPS or len(text) > LONGEST_SEARCHED or not _stands_alone(lines, number):
                break
            lines[number - 1] = ""
        except RecursionError:
            raise Unreadable(f"{name}: its tables and lists are nested over 16 deep. Flatten them.") from None
        except ValueError:
            raise Unreadable(f"{name}: a number has thousands of digits. Shorten it.") from None
        else:
            break
    if slips:
        raise Unreadable(*slips)
    return document


def _stands_alone(lines: list[str], number: int) -> bool:
    """Whether the rest can be read without this line, and bring no faults that only follow from it."""
    following = next((line for line in lines[number:] if line.strip()), "")
    opens_a_statement = re.compile(r"""[\w"'.-]+ *=""")
    return bool(
        opens_a_statement.match(lines[number - 1])
        and '"""' not in lines[number - 1]
        and (opens_a_statement.match(following) or following.startswith(("[", "#")))
    )


def _slip(message: str, lines: list[str]) -> tuple[int, str]:
    where = _WHERE.fullmatch(message)
    number = int(where[2]) if where and where[2] else len(lines)
    line = lines[number - 1]
    column = int(where[3]) if where and where[3] else len(line)
    rest = line[max(column - 1, 0) :]
    if re.match(r"[“”‘’„]", rest):
        fix = 'a word processor has curled the quotation marks. Type straight ones: ".'
    elif rest[:1].isspace() and not rest[0].isascii():
        fix = f"column {column} has a special space, as pasted text often does. Type an ordinary one."
    elif re.search(r"\btags *= *\[? *[0-9A-Fa-f]", line[: column + 1]):
        fix = 'a UID needs quotes, as in tags = ["04:A2:3B:1A"].'
    else:
        fixes = (fix for start, fix in _FIXES.items() if re.match(start, message))
        fix = next(fixes, f"this is not TOML: {quoted(where[1] if where else message)}. Mend the line.")
    excerpt = line[max(column - 40, 0) :].strip()
    return number, f"{fix} It reads: {quoted(excerpt)[1:-1]}" if excerpt else fix
