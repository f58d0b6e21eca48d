"""The chase on paper. No card says where a prop lies or who plays what, so one printing lasts an evening."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from reportlab.lib.colors import Color, black, white

from hub.games.psychostalker import artwork
from hub.games.psychostalker.artwork import BLOOD
from hub.games.psychostalker.briefings import CHASE_SAFETY, CONTACT, briefing
from hub.games.psychostalker.cast import for_every_round
from hub.games.psychostalker.model import Chase
from hub.printing.pen import BOLD, BOOK, DRIPPING, GREY, Box, Pen
from hub.printing.press import Links, bullets, heading, safety_strip
from hub.printing.sheets import FULL, HALF, Card
from props.briefings import safety_lines

SMALL, SHEET = 180, 360
STICKER = "RFID sticker here"
ALWAYS_OPENS = "Game prop. This door always opens."


@dataclass(frozen=True)
class ChaseCards:
    game: Chase
    links: Links

    def __iter__(self) -> Iterator[Card]:
        return replace(self, game=for_every_round(self.game))._cards()

    def _cards(self) -> Iterator[Card]:
        designs: dict[str, tuple[int, int, Callable[[str, Pen], None]]] = {
            "key": (HALF, SMALL, self._key),
            "lock": (FULL, SHEET, self._lock),
            "clue": (FULL, SHEET, self._clue),
            "weapon": (HALF, SMALL, self._weapon),
            "artifact": (HALF, SMALL, self._wand),
            "sign": (FULL, SMALL, self._sign),
            "door": (HALF, SMALL, self._door),
            "place": (HALF, SMALL, self._place),
            "badge": (HALF, SMALL, self._badge),
            "briefing": (FULL, SHEET, self._briefing),
        }
        game = self.game
        things = [(game.props[it].kind, "props", it) for it in game.tagged if it in game.props]
        signs = {game.props[it].owner: it for kind, _, it in things if kind == "sign"}
        for kind, section, thing_id in [
            *(thing for thing in things if thing[0] != "sign"),
            *(("sign", "props", signs[it]) for it in game.players),
            *(("badge", "players", it) for it in game.players),
            *(("door", "doors", it) for it in game.doors),
            *(("place", "places", it) for it, place in game.places.items() if place.kind != "room"),
            *(("briefing", "players", it) for it in game.players),
        ]:
            width, height, draw = designs[kind]
            yield Card(kind, section, thing_id, width, height, partial(draw, thing_id))

    def _small(self, pen: Pen, word: str, section: str, thing_id: str, ink: Color = black) -> None:
        """Draw what the small cards share: a dripping heading, the code at the right, and the id."""
        self.links.code(pen, f"{section}/{thing_id}", 172, 18, 86)
        artwork.drips(pen.canvas, HALF, SMALL, 40, 17, Random(thing_id), ink)
        pen.text(word, Box(12, 143, 240, 34), 27, DRIPPING, "left", white)
        self._small_print(pen, thing_id, 12, 240)

    def _small_print(self, pen: Pen, thing_id: str, x: int, width: int) -> None:
        stop, meet, phone = (value and f"{label}: {value}" for label, value in safety_lines(self.game.safety))
        first = " · ".join(filter(None, (f"Game prop: {thing_id}", stop, phone)))
        pen.text(f"{first}\n{meet}", Box(x, 3, width, 16), 7.5, align="left")

    def _name(self, section: str, thing_id: str) -> str:
        return heading(self.game.name_of(thing_id, section))

    def _key(self, key_id: str, pen: Pen) -> None:
        key = self.game.props[key_id]
        make = key.make or ""
        self._small(pen, "KEY", "props", key_id)
        pen.text(make.upper(), Box(92, 144, 160, 30), 25, BOLD, "right", white)
        artwork.key(pen.canvas, 90, 110, 136, make)
        pen.spot(STICKER, 49, 57)
        words = f"Opens any {make} lock. Tap it at the door."
        pen.text(f"{key.name}. {words}" if key.name else words, Box(92, 20, 80, 62), 12)

    def _lock(self, lock_id: str, pen: Pen) -> None:
        lock, dice = self.game.props[lock_id], Random(lock_id)
        make = lock.make or ""
        artwork.spatter(pen.canvas, 122, 208, 120, dice)
        artwork.drips(pen.canvas, FULL, SHEET, 82, 32, dice, black)
        pen.text("LOCKED", Box(0, 280, FULL, 76), 64, DRIPPING, colour=white)
        artwork.padlock(pen.canvas, 88, 158, 160)
        pen.text(make.upper(), Box(178, 184, 210, 60), 50, BOLD, colour=BLOOD)
        words = f"Only the {make} key opens it."
        pen.text(f"{lock.name}. {words}" if lock.name else words, Box(178, 156, 210, 30), 17)
        pen.spot(STICKER, 283, 110)
        self.links.code(pen, f"props/{lock_id}", 392, 78, 126)
        pen.canvas.setStrokeColor(black)
        pen.canvas.setLineWidth(2)
        pen.canvas.rect(12, 24, FULL - 24, 40)
        pen.text(ALWAYS_OPENS, Box(18, 25, FULL - 36, 38), 27, BOLD)
        self._small_print(pen, lock_id, 12, 504)

    def _clue(self, clue_id: str, pen: Pen) -> None:
        clue, dice = self.game.props[clue_id], Random(clue_id)
        artwork.spatter(pen.canvas, 30, 26, 84, dice)
        artwork.drips(pen.canvas, FULL, SHEET, 62, 26, dice, BLOOD)
        pen.text("A CLUE", Box(20, 302, 300, 54), 44, DRIPPING, "left", white)
        artwork.eye(pen.canvas, 458, 325, 70, white, BLOOD)
        if text := "\n".join(filter(None, (clue.name, clue.text))):
            pen.text(text, Box(28, 62, 366, 204), 34, BOLD)
        if not clue.text:
            for y in (90, 130, 200, 240):
                pen.rule(40, y, 340, 0.4)
        pen.text("Read it, but do not take it down.", Box(80, 28, 262, 22), 14)
        pen.spot(STICKER, 458, 216)
        self.links.code(pen, f"props/{clue_id}", 400, 24, 116)
        self._small_print(pen, clue_id, 80, 436)

    def _weapon(self, weapon_id: str, pen: Pen) -> None:
        self._small(pen, "WEAPON", "props", weapon_id)
        artwork.claws(pen.canvas, 130, 98, 56, Random(weapon_id))
        pen.spot(STICKER, 49, 56)
        name = self.game.name_of(weapon_id, "props")
        pen.text(name[:1].upper() + name[1:], Box(10, 96, 88, 26), 15, BOLD)
        pen.text("Foam only. Throw it when the stalker closes in. Never on stairs.", Box(90, 21, 84, 50), 10)

    def _wand(self, wand_id: str, pen: Pen) -> None:
        self._small(pen, "THE WAND", "props", wand_id, BLOOD)
        artwork.wand(pen.canvas, 128, 99, 56)
        pen.spot(STICKER, 49, 56)
        pen.text(self.game.props[wand_id].name or "The wand", Box(10, 96, 88, 26), 15, BOLD)
        pen.text("Claim it with your badge or phone. Its touch slays the stalker.", Box(90, 21, 84, 48), 10)

    def _sign(self, sign_id: str, pen: Pen) -> None:
        owner = self.game.name_of(self.game.props[sign_id].owner or "", "players")
        dice = Random(sign_id)
        artwork.claws(pen.canvas, 42, 66, 84, dice)
        self.links.code(pen, f"props/{sign_id}", 428, 10, 92)
        artwork.drips(pen.canvas, FULL, SMALL, 44, 16, dice, BLOOD)
        pen.text("I GOT OUT", Box(0, 138, FULL, 40), 34, DRIPPING, colour=white)
        pen.text(owner, Box(84, 46, 252, 70), 54, BOLD)
        pen.text("Exit sign. Tap it at the exit, and leave it on the door.", Box(84, 22, 252, 22), 12)
        pen.spot(STICKER, 384, 66)
        self._small_print(pen, sign_id, 12, 410)

    def _door(self, door_id: str, pen: Pen) -> None:
        is_exit = self.game.is_exit(door_id)
        self._small(pen, "WAY OUT" if is_exit else "DARE YOU?", "doors", door_id, BLOOD if is_exit else black)
        pen.text(self._name("doors", door_id), Box(12, 68, 158, 52), 32, BOLD)
        how = "Tap or scan as you go through." if door_id in self.game.nodes else "Scan as you go through."
        pen.text(how, Box(12, 40, 158, 28), 12)
        pen.text("This door always opens.", Box(12, 24, 158, 16), 11, BOLD)

    def _place(self, place_id: str, pen: Pen) -> None:
        self._small(pen, "YOU ARE HERE", "places", place_id)
        pen.text(self._name("places", place_id), Box(12, 62, 158, 58), 26, BOLD)
        artwork.eye(pen.canvas, 36, 40, 44)
        is_stairs = self.game.places[place_id].kind == "stairs"
        words = (
            "On stairs nobody runs, throws or kills." if is_stairs else "Scan to say that you have arrived."
        )
        pen.text(words, Box(64, 22, 106, 36), 12, BOLD if is_stairs else BOOK)

    def _badge(self, player_id: str, pen: Pen) -> None:
        self.links.code(pen, f"players/{player_id}", 180, 36, 78)
        artwork.drips(pen.canvas, HALF, SMALL, 40, 11, Random(player_id), black)
        pen.text(self.game.name_of(player_id, "players"), Box(12, 142, 240, 35), 29, BOLD, colour=white)
        pen.spot(STICKER, 49, 83)
        artwork.skull(pen.canvas, 134, 98, 50, BLOOD)
        pen.text(self.game.title, Box(90, 46, 90, 25), 10)
        pen.text(player_id, Box(12, 35, 168, 10), 7.5, align="left", colour=GREY)
        pen.rule(12, 34, 240)
        safety_strip(pen, self.game.safety, Box(12, 6, 246, 26))

    def _briefing(self, player_id: str, pen: Pen) -> None:
        """Draw every role's rules, and the player's sign-in."""
        artwork.drips(pen.canvas, FULL, SHEET, 44, 10, Random(player_id), black)
        pen.text("STAY ALIVE", Box(14, 318, 220, 40), 32, DRIPPING, "left", white)
        pen.text(self.game.players[player_id].name, Box(240, 321, 274, 34), 26, BOLD, "right", white)
        pen.text("Your phone tells you your part in each round.", Box(14, 286, 376, 18), 14, BOLD, "left")
        for title, role, box in (
            ("If you flee", "victim", Box(14, 134, 186, 138)),
            ("If you hunt", "stalker", Box(206, 134, 186, 138)),
            ("If you die", "zombie", Box(14, 61, 378, 58)),
        ):
            told = briefing(role, self.game.extended)
            pen.text(title, Box(box.x, box.y + box.height, box.width, 14), 12, BOLD, "left", BLOOD)
            pen.text(f"{told.aim}\n{bullets(told.rules)}", box, 9.5, align="left", top=True)
        self.links.sign_in(pen, player_id, Box(398, 144, 120, 154))
        pen.text(CONTACT, Box(400, 62, 116, 78), 9.5, align="left", top=True)
        pen.rule(14, 58, FULL - 28, 1.5)
        pen.text(" ".join(CHASE_SAFETY), Box(14, 41, FULL - 28, 15), 10.5, BOLD, "left")
        safety_strip(pen, self.game.safety, Box(14, 8, FULL - 22, 31))
