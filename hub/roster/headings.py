"""Deciding what each column is for, from its heading and from what stands under it."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from hub.roster.kinds import SheetKind
from hub.roster.tags import is_printed_number

UNUSED, KEPT = "none", "keep"
NO_VALUE = ("", "-", "–", "—", "n/a", "#n/a", "na", "null", "none", "nan")

# Where two columns could give the same thing, the earlier heading here wins.
_BUILT_IN = {
    "name": ("name", "player name", "full name", "your name", "names", "attendee name", "participant name",
             "character name", "character", "player", "players", "passenger", "participant", "attendee",
             "nickname", "nom", "nombre", "nome", "naam", "namn", "navn", "jméno", "имя"),
    "first": ("first name", "given name", "forename", "first", "vorname", "prénom", "voornaam"),
    "last": ("last name", "surname", "family name", "last", "nachname", "nom de famille", "apellido",
             "apellidos", "cognome", "achternaam", "příjmení", "фамилия"),
    "id": ("id", "player id"),
    "tags": ("tags", "tag", "uid", "uids", "tag uid", "tag id", "rfid", "rfid tag", "badge uid", "card uid",
             "badge", "badge id", "card", "card id"),
    "email": ("email", "email address", "mail", "courriel"),
}  # fmt: skip
_LABELS = {
    "name": "Name",
    "first": "First name",
    "last": "Last name",
    "id": "Id",
    "tags": "RFID tag",
    "email": "Email",
}
_MAYBE_PRINTED = ("badge", "badgeid", "card", "cardid")
_OF_FORMS = ("timestamp", "starttime", "completiontime")
_NOT_THE_PERSONS = {
    "ticket", "event", "product", "item", "order", "buyer", "purchaser", "invoice", "billing", "team",
    "group", "club", "company", "school", "emergency", "contact", "parent", "guardian", "friend",
    "user", "file", "host", "venue", "street", "pet", "middle", "ship", "faction", "cabin", "room",
}  # fmt: skip
_DATA = re.compile(r"\S+@\S+\.\S+|[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}.*")


@dataclass(frozen=True)
class _Candidate:
    at: int
    heading: str
    cells: list[str]
    """Those that are not empty."""


@lru_cache(maxsize=2048)
def words_of(heading: str) -> tuple[str, ...]:
    """Return the words of a heading, in lower case, with no accents and nothing from a bracket on."""
    letters = unicodedata.normalize("NFKD", re.sub(r"(?s)(?<=.)[(\[].*", "", heading[:200]).casefold())
    return tuple(re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c))))


def bare(heading: str) -> str:
    """Return a heading with no case, accents, spaces or punctuation, for comparing."""
    return "".join(words_of(heading))


class Headings:
    """The headings that one kind of sheet knows."""

    def __init__(self, kind: SheetKind, wears_tags: bool) -> None:
        self.kind = kind
        known = {key: headings for key, headings in _BUILT_IN.items() if key != "tags" or wears_tags}
        if kind.section != "players":
            known = {key: known[key] for key in known.keys() & {"tags"}}
            known |= {"name": ("name", kind.noun, f"{kind.noun} name"), "id": ("id", f"{kind.noun} id")}
        for column in kind.columns:
            known[column.key] = (*known.get(column.key, ()), column.key, *column.headings)
        self._known = {key: [bare(heading) for heading in headings] for key, headings in known.items()}
        self._preferred = [bare(heading) for heading in kind.name_headings]
        self._any = {
            *self._preferred,
            *(heading for headings in self._known.values() for heading in headings),
        }
        self.labels = {key: label for key, label in _LABELS.items() if key in known}
        """Each use that a column can be given, with its name for people."""
        self.labels |= {column.key: column.title for column in kind.columns}
        self.labels |= {KEPT: "A field of its own"} if kind.keeps_others else {}
        self.labels[UNUSED] = "Not used"

    def worth(self, cells: list[str]) -> int:
        """Say how much a row looks like the headings: zero unless one could head the names or ids."""
        cells = [cell for cell in cells[:500] if cell]
        naming = {*self._preferred, *(h for key in ("name", "first", "id") for h in self._known.get(key, ()))}
        exact, asking = (
            {bare(cell) for cell in cells} & self._any,
            sum(bool(_asks_for(c)) for c in cells if bare(c) not in self._any),
        )
        if not (exact & naming or asking) or any(_DATA.fullmatch(cell) for cell in cells):
            return 0
        questions = sum(cell.endswith("?") or bare(cell) in _OF_FORMS for cell in cells)
        # Of two rows that are as likely, the one with fewer cells is a title.
        return (len(exact) + questions + asking) * 1000 + len(cells)

    def are_all_known(self, cells: list[str]) -> bool:
        return bool(self.worth(cells)) and all(bare(cell) in self._any for cell in cells if cell)

    def spellings(self, key: str) -> list[str]:
        return self._known.get(key, [])

    def guess(
        self, headings: Sequence[str], columns: Sequence[list[str]], chosen: Mapping[int, str], is_auto: bool
    ) -> dict[int, str]:
        """Return the use of each column that has one. `is_auto` says that no UID format was named."""
        uses = dict(chosen)
        filled = [[cell for cell in cells if cell.lower() not in NO_VALUE] for cells in columns]

        def free() -> list[_Candidate]:
            return [_Candidate(at, text, filled[at]) for at, text in enumerate(headings) if at not in uses]

        if not {"name", "first"} & set(chosen.values()):
            uses |= self._names(free(), max(map(len, columns), default=0), set(chosen.values()))
        is_form = any(bare(heading) in _OF_FORMS for heading in headings)
        for key in self._known:
            if key == "tags":
                uses |= {it.at: key for it in free() if self._holds_tags(it, is_auto)}
            elif key not in ("name", "first", "last") and key not in uses.values():
                best = next(self._fitting(key, free(), is_form), None)
                uses |= {best.at: key} if best else {}
        if self.kind.keeps_others:
            uses |= {it.at: KEPT for it in free() if it.heading and it.cells}
        return {at: use for at, use in uses.items() if use != UNUSED}

    def _names(self, candidates: list[_Candidate], rows: int, taken: set[str]) -> dict[int, str]:
        candidates = [it for it in candidates if not rows or _could_be_names(it.cells)]

        def best(headings: list[str], asked: str | None, among: list[_Candidate]) -> _Candidate | None:
            ranked = [
                (2 * len(it.cells) <= rows, 2 * len(set(it.cells)) < len(it.cells), rank, it.at)
                for it in among
                if (rank := _rank(it.heading, headings, asked)) is not None
            ]
            return next((it for it in among if it.at == min(ranked)[-1]), None) if ranked else None

        preferred = best(self._preferred, None, candidates)
        rest = [it for it in candidates if it is not preferred]
        found: dict[str, _Candidate] = {
            key: it
            for key in ("name", "first", "last")
            if key in self._known and key not in taken and (it := best(self._known[key], key, rest))
        }
        if "first" in found and "name" in found:
            heading = bare(found["name"].heading)
            if "last" not in found and heading in ("nom", "name") and _is_surname(found):
                found["last"] = found.pop("name")
            elif "last" in found and heading not in self._known["name"]:
                del found["name"]
        if preferred is None:
            return {it.at: key for key, it in found.items()}
        person = [found["name"]] if "name" in found and "last" not in found else list(found.values())
        key = self.kind.person if self.kind.person not in taken else None
        return {preferred.at: "name"} | ({it.at: key for it in person} if key else {})

    def _holds_tags(self, column: _Candidate, is_auto: bool) -> bool:
        heading = bare(column.heading).rstrip("0123456789")
        if heading not in self._known["tags"]:
            return False
        if heading not in _MAYBE_PRINTED or not column.cells:
            return True
        if "#" in column.heading and is_auto and all(cell.isdecimal() for cell in column.cells):
            return False
        return not (all(map(is_printed_number, column.cells)) and (is_auto or "#" in column.heading))

    def _fitting(self, key: str, candidates: list[_Candidate], is_form: bool) -> Iterator[_Candidate]:
        headings = self._known[key]
        exact = [it for it in candidates if bare(it.heading) in headings]
        for it in sorted(exact, key=lambda it: (not it.cells, headings.index(bare(it.heading)))):
            # A form numbers its answers afresh in each export, so those numbers stand for nobody.
            if key == "id" and is_form and all(re.fullmatch(r"[0-9.,]+", cell) for cell in it.cells):
                continue
            if key != "email" or not it.cells or any("@" in cell for cell in it.cells):
                yield it
        answers = next((column.answers for column in self.kind.columns if column.key == key), None)
        answers = _are_addresses if key == "email" else answers
        for it in candidates if answers else ():
            words = set(words_of(it.heading))
            is_anothers = key == "email" and words & _NOT_THE_PERSONS
            if answers and it.cells and words & set(headings) and not is_anothers and answers(it.cells):
                yield it


def _rank(heading: str, headings: list[str], asked: str | None) -> int | None:
    if bare(heading) in headings:
        return headings.index(bare(heading))
    return len(headings) if asked and _asks_for(heading) == asked else None


def _asks_for(heading: str) -> str | None:
    """Say which part of a person's name a longer heading asks for, such as "What is your name?"."""
    words = set(words_of(heading))
    if not words & {"name", "surname"} or words & _NOT_THE_PERSONS or len(words) > 16:
        return None
    is_first, is_last = words & {"first", "given"}, words & {"last", "family", "surname"}
    if bool(is_first) == bool(is_last) or {"and", "name", "surname"} <= words:
        return "name"
    return "first" if is_first else "last"


def _is_surname(found: dict[str, _Candidate]) -> bool:
    """Beside a column of first names, "Name" often heads the surnames."""
    pairs = zip(found["first"].cells, found["name"].cells, strict=False)
    return not any(first.casefold() in name.casefold() for first, name in pairs)


def _could_be_names(cells: list[str]) -> bool:
    wordy = sum(not _DATA.fullmatch(cell) and not re.fullmatch(r"[-+#\d\s.,:]+", cell) for cell in cells)
    return bool(cells) and 2 * wordy >= len(cells)


def _are_addresses(cells: list[str]) -> bool:
    return all("@" in cell for cell in cells)
