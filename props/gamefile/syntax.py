"""From TOML text to a document, with help for the slips that people make in typing it."""

import re
import tomllib

from props.errors import InvalidInputError, quoted
from props.gamefile.fields import Document
from props.gamefile.limits import TOO_DEEP, refuse_excess_text

MOST_SLIPS = 20
# Each search for a further slip reads the file again.
LONGEST_SEARCHED = 100_000

_WHERE = re.compile(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", re.DOTALL)

_FIXES = {
    "Cannot |Duplicate": "this key or heading is there twice. Rename or delete one.",
    "Invalid value": 'a value is missing or has no quotes. Write "text" in quotes, or true, or false.',
    "Unclosed inline": "a { table } needs commas between keys, quotes round text, and } on the same line.",
    "Unclosed array": "a [ list ] needs commas between its values, quotes round text, and ] at its end.",
    "Illegal character '.n'|Unterminated|Expected \"'": "a quotation mark is not closed. Close it.",
    "Unescaped|Invalid hex|Escaped": "a backslash begins an escape. Write it twice, or use 'single quotes'.",
    "Expected '='": 'a line is key = value. Add the "=", or put a key with spaces or accents in "quotes".',
    "Expected ']": "a heading is one word in [square brackets]. Close it.",
    "Invalid initial": "a key should come here. Keep a { table } on one line, with no comma before the }.",
    "Expected newline": 'the line goes on after its value. Put text in "quotes", and # before a comment.',
    "Invalid statement": "a line is key = value, a [heading] or a # comment. Mend or delete it.",
}


def parse_toml(text: str, name: str) -> Document:
    """Return the document. Raises InvalidInputError with the line and the fix of each slip."""
    refuse_excess_text(text, name)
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
            raise InvalidInputError(f"{name}: {TOO_DEEP}") from None
        else:
            break
    if slips:
        raise InvalidInputError(*slips)
    return document


def _stands_alone(lines: list[str], number: int) -> bool:
    """Return whether the rest can be read without this line, and bring no faults that only follow from it."""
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
    elif rest.startswith("{\\rtf"):
        fix = "this is rich text. Save it again as plain text."
    elif rest.startswith("```"):
        fix = "this line came from a chat or a web page. Delete it, and the one like it at the end."
    elif rest[:1].isspace() and not rest[0].isascii():
        fix = f"column {column} has a special space, as pasted text often does. Type an ordinary one."
    elif re.search(r"\btags *= *\[? *[0-9A-Fa-f]", line[: column + 1]):
        fix = 'a UID needs quotes, as in tags = ["04:A2:3B:1A"].'
    elif re.search(r"= *[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{1,2}:[0-9]{2}(?![0-9:])", line):
        fix = "a time has hours, minutes and seconds, as in 2027-06-04T18:00:00."
    elif re.match(r"(?i)(true|false|yes|no) *($|[,}#])", rest):
        fix = "a switch is true or false, in lower case and with no quotes."
    else:
        fixes = (fix for start, fix in _FIXES.items() if re.match(start, message))
        fix = next(fixes, f"this is not TOML: {quoted(where[1] if where else message)}. Mend the line.")
    excerpt = line.strip() if column <= 50 else "…" + line[column - 40 :].rstrip()
    return number, f"{fix} It reads: {quoted(excerpt)[1:-1]}" if excerpt else fix
