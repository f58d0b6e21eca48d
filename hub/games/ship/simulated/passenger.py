"""A simulated passenger of Ship, who knows only what their phone shows."""

from collections.abc import Callable
from random import Random
from typing import Any

from hub.rules.verdict import Input

SIGNED = (
    "Will you take a turn on the promenade deck after dinner?",
    "You left a glove in the saloon. I have given it to the steward.",
    "The captain says that we shall have fog by morning. Do you play whist?",
    "I must speak with you about the gentleman in A6. Not in the saloon.",
)
ANONYMOUS = (
    "I saw you outside the purser's office at two in the morning.",
    "The sapphire is paste. Ask yourself who knew.",
    "Leave fifty pounds in the third lifeboat, and New York need never hear of it.",
    "Do not drink the claret. A friend.",
)
REPLIES = (
    "I have no idea what you mean.",
    "Midnight, by the aft funnel. Come alone.",
    "You presume a great deal.",
    "Burn this when you have read it.",
)
LAST_WORDS = "I can say no more in writing."
"""What the simulated staff write back. Nobody answers it."""
WISHES = {
    "A set of lock picks": 90,
    "A stick of dynamite": 40,
    "A false moustache": 25,
    "The passenger list of the last crossing": 300,
    "A carrier pigeon": 150,
    "A diving suit": 6000,
}
FREE = (("Seed cake", "food"), ("A dry overcoat", "clothing"), ("Shaving soap", "necessities"))
BRIBES = (0.25, 0.5, 1, 2.5, 5)
ENOUGH_ITEMS = 8


class Passenger:
    def __init__(self, view: dict[str, Any], chance: Random, spared: str) -> None:
        """`spared` is a player on whom this one picks no fight."""
        self.id: str = view["you"]
        self._view = view
        self._chance = chance
        self._spared = spared
        self._me = view["players"][self.id]
        self._others = [player for player in view["players"] if player != self.id]
        self._own = {key: item for key, item in view["items"].items() if item["owner"] == self.id}

    def duty(self) -> Input | None:
        """Return the input that another fighter is waiting for, if there is one."""
        if challengers := self._view["challenged_by"]:
            return self._do("confirm", by=challengers[0])
        fight = self._view["fight"]
        if fight is None or self._view["declared"] is not None:
            return None
        if not fight["fighters"][self.id]["engaged"] and self._chance.random() < 0.7:
            return self._do("leave")
        if self._me["hp"] < self._me["full_hp"] / 2 or self._chance.random() < 0.1 * fight["round"]:
            return self._do("declare")
        target = self._chance.choice([player for player in fight["fighters"] if player != self.id])
        arms = [key for key in self._at("person") if self._own[key]["attack"] > 0]
        weapon = max(arms, key=lambda key: self._own[key]["attack"], default=None)
        return self._do("declare", attack=target, weapon=weapon)

    def errand(self) -> Input | None:
        """Return a random input that a passenger might send, or None to tap at a station."""
        if not (self._me["online"] and self._me["orange"] and self._others) or self._view["fight"]:
            return None
        pastimes: dict[Callable[[], Input | None], int] = {
            self._write: 3,
            self._open_mail: 4,
            self._shop: 3,
            self._tidy: 1,
            self._give: 1,
            self._bank: 2,
            self._quarrel: 1,
            self._pay: 2,
            self._use: 3,
            self._read_news: 2,
        }
        return self._chance.choices(list(pastimes), list(pastimes.values()))[0]()

    def _do(self, action: str, **fields: Any) -> Input:
        return {"do": action, "player": self.id, **fields}

    def _at(self, envelope: str) -> list[str]:
        return [key for key, item in self._own.items() if item["in"] == envelope]

    def _write(self) -> Input:
        anonymous = self._chance.random() < 0.5
        text = self._chance.choice(ANONYMOUS if anonymous else SIGNED)
        to = self._chance.choice([*self._others, *{self._spared}.intersection(self._others)])
        return self._do("send", to=to, text=text, anonymous=anonymous)

    def _open_mail(self) -> Input | None:
        for letter_id, letter in self._view["letters"].items():
            if letter["received"] and not letter["read"]:
                if letter["text"] in (*REPLIES, LAST_WORDS):
                    return self._do("read", letter=letter_id)
                return self._do("reply", letter=letter_id, text=self._chance.choice(REPLIES))
        return None

    def _shop(self) -> Input | None:
        if len(self._own) >= ENOUGH_ITEMS:
            return None
        if self._chance.random() < 0.3:
            what, kind = self._chance.choice(FREE)
            return self._do("obtain", what=what, kind=kind)
        if self._chance.random() < 0.4:
            return self._do("obtain", what=self._chance.choice(self._view["routine"]).capitalize())
        what = self._chance.choice(list(WISHES))
        return self._do("obtain", what=what, price=WISHES[what])

    def _tidy(self) -> Input | None:
        if not (loose := self._at("room") or self._at("person")):
            return None
        item = self._chance.choice(loose)
        return self._do(
            "stow", item=item, **{"in": "room" if self._own[item]["in"] == "person" else "person"}
        )

    def _give(self) -> Input | None:
        trifles = [key for key in self._at("person") if key.startswith(("item-", "receipt-"))]
        return self._do("give", item=trifles[0], to=self._chance.choice(self._others)) if trifles else None

    def _bank(self) -> Input | None:
        worn = self._at("person")
        if receipts := [key for key in worn if key.startswith("receipt-")]:
            return self._do("withdraw", receipt=receipts[0])
        return self._do("deposit", items=[self._chance.choice(worn)]) if worn else None

    def _pay(self) -> Input | None:
        if not (affordable := [amount for amount in BRIBES if amount <= self._me.get("money", 0)]):
            return None
        return self._do("pay", to=self._chance.choice(self._others), amount=self._chance.choice(affordable))

    def _use(self) -> Input | None:
        usable = [key for key in self._at("person") if self._own[key]["uses"]]
        return self._do("use", item=self._chance.choice(usable)) if usable else None

    def _read_news(self) -> Input | None:
        news = self._view["news"]
        return self._do("acknowledge", number=news[-1]["number"]) if news else None

    def _quarrel(self) -> Input | None:
        standing = [p for p in self._others if p != self._spared and self._view["players"][p]["orange"]]
        return self._do("challenge", to=self._chance.choice(standing)) if standing else None
