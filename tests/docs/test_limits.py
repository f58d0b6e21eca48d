"""The limits that the manual states are the code's."""

from pkgutil import resolve_name
from string import Formatter

import pytest

from tests.docs.pages import PAGES, text_of

UNITS = {"": 1, "KiB": 2**10, "MiB": 2**20, "MB": 10**6}

# In braces, a constant of the module, and after a colon the unit in which the manual gives it.
STATED = {
    "hub.app.library.transfer": ["{LARGEST_UPLOAD:MB}; {LARGEST_UNPACKED:MB}; {MOST_ENTRIES}"],
    "hub.cues.effects": ["{MOST_WAITING} steps wait"],
    "hub.cues.sound_files": [
        "FLAC, up to {LIMITS_MB[sound]} MB",
        "file may be {LIMITS_MB[music]} MB",
        "game file, up to {LIMITS_MB[picture]} MB",
    ],
    "hub.cues.stage": ["{BURST} times in {BURST_S} seconds"],
    "hub.games.psychostalker.model": ["players, up to {MOST_STALKERS}"],
    "hub.games.ship.character": ["{LONGEST_PROSE} characters each", "one sheet | {MOST_FIELDS} |"],
    "hub.games.ship.money": ["${MOST_DOLLARS}"],
    "hub.games.ship.rules.permissions": [
        "no more | {MOST_ITEMS} |",
        "one phone | {MOST_OPEN_REQUESTS} |",
        "from a phone | {MOST_REASONS} |",
    ],
    "hub.machine.checkup": ["under {LEAST_FREE_MB} MB is free"],
    "hub.mqtt.fair_queue": [
        "over {FLOOD_WAITING} reports waiting, or over {FLOOD_REPORTS} in",
        "Past {QUEUE} waiting",
    ],
    "hub.mqtt.reports": ["readers now, {MOST_HELD} at most"],
    "hub.referee.inputs": ["{MAX_INPUT:MiB} a line"],
    "hub.referee.replay": [
        "{MAX_BYTES:MB}, {MAX_LINES} lines",
        "{GOING_BACK} lines again, and {GOING_BACK_A_LINE} more",
    ],
    "hub.roster.preview": ["A file | {LARGEST_ROSTER:MB}"],
    "hub.roster.table": ["| {MOST_ROWS}; {MOST_COLUMNS};"],
    "hub.roster.workbook": ["{LARGEST_UNPACKED:MB} unpacked, {MOST_CELLS} cells", "{MOST_SHEETS} sheets"],
    "hub.web.acting": ["{ACTIONS_A_MINUTE} actions from one player"],
    "hub.web.api": ["next {PAGE} lines"],
    "hub.web.auth": ["{WRONG_TOKENS} wrong tokens", "{WRONG_CODES} wrong codes"],
    "hub.web.connections": ["keeps {MOST_CONNECTIONS} connections"],
    "hub.web.dating": ["first {MOST_EXCUSED} requests"],
    "hub.web.editor.pictures": ["{LARGEST_PICTURE:MB} and", "{LONGEST_SIDE} pixels"],
    "hub.web.guards": ["request is over {LARGEST_REQUEST:KiB}"],
    "hub.web.streams": ["{MOST_STREAMS} streams are open"],
    "nodes.outbox": ["{MOST_WAITING} reports can wait"],
    "props.address": ["QR code | {LONGEST_URL} characters", "in up to {LONGEST_URL} characters"],
    "props.gamefile.cues": ["a list of up to {MOST_MESSAGES}"],
    "props.gamefile.fields": ["hyphens, up to {LONGEST_ID}", "Up to {LONGEST_ID} lower-case"],
    "props.gamefile.limits": [
        "A game file | {LARGEST_FILE:MB}",
        "together | {MOST_THINGS}",
        "{MOST_VALUES}; {DEEPEST}",
        "at once | {MOST_PROBLEMS}",
    ],
    "props.protocol": ["at most {MAX_PAYLOAD} bytes"],
    "props.signals": [
        "{MOST_NOTES} notes, of {LOWEST_HZ} to {HIGHEST_HZ} Hz and {SHORTEST_MS} to {LONGEST_MS} ms",
        "{LONGEST_SHOW_S} s in all",
    ],
}


class InUnits(Formatter):
    def format_field(self, value, unit):
        return f"{value / UNITS[unit]:,.12g} {unit}".strip()


@pytest.mark.parametrize("module", STATED)
def test_the_manual_states_the_limits_of(module):
    manual = " ".join(word for page in PAGES for word in text_of(page).split())
    phrases = [InUnits().vformat(phrase, (), vars(resolve_name(module))) for phrase in STATED[module]]
    assert [phrase for phrase in phrases if phrase not in manual] == []
