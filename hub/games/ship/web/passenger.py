"""One passenger's view, arranged for the pages. It is given nothing but that view."""

from functools import cached_property
from typing import Any, NamedTuple

from hub.games.ship.model import ENVELOPE_LABELS
from hub.games.ship.rules.ids import number

Json = dict[str, Any]


class Envelope(NamedTuple):
    id: str
    label: str
    where: str
    """One of `person`, `room` and `safe`."""
    cards: Json


class Passenger:
    def __init__(self, view: Json) -> None:
        self.view = view
        self.id: str = view["you"]
        self.sheet: Json = view["players"][self.id]
        self.cards: Json = _by_name(
            {k: item for k, item in view["items"].items() if item["owner"] == self.id}
        )

    @cached_property
    def others(self) -> Json:
        return {key: player for key, player in self.everybody.items() if key != self.id}

    @cached_property
    def everybody(self) -> Json:
        return _by_name(self.view["players"])

    @property
    def is_fighting(self) -> bool:
        return bool(self.view["fight"] or self.view["challenging"] or self.view["challenged_by"])

    def within(self, envelope: str) -> Json:
        return {key: card for key, card in self.cards.items() if card["in"] == envelope}

    def where(self, item: str) -> str:
        envelope: str = self.cards[item]["in"]
        return self.where(envelope) if envelope in self.cards else envelope

    @property
    def envelopes(self) -> list[Envelope]:
        """Each place, followed by the bags that are in it."""
        found = []
        for place, label in (*ENVELOPE_LABELS.items(), ("safe", "In the Safe")):
            cards = self.within(place)
            if cards or place != "safe":
                found.append(Envelope(place, label, place, cards))
            found += [
                Envelope(key, c["name"], place, self.within(key)) for key, c in cards.items() if c["bag"]
            ]
        return found

    def places_for(self, item: str) -> list[Envelope]:
        """Return the envelopes to which an item may be moved."""
        card = self.cards[item]
        fits_a_bag = not (card["bag"] or card["visible"])
        return [
            envelope
            for envelope in self.envelopes
            if envelope.where != "safe" and envelope.id != card["in"]
            if fits_a_bag or envelope.id == envelope.where
        ]

    @property
    def carried(self) -> Json:
        return {key: card for key, card in self.cards.items() if self.where(key) == "person"}

    @property
    def receipts(self) -> Json:
        return {key: card for key, card in self.cards.items() if is_receipt(key)}

    @property
    def weapons(self) -> Json:
        return weapons_of(self.id, self.cards)

    @property
    def armour(self) -> int:
        return sum(card["evade"] for card in self.within("person").values())


def is_receipt(item: str) -> bool:
    kind, _, digits = item.partition("-")
    return kind == "receipt" and digits.isdigit()


def weapons_of(player: str, cards: Json) -> Json:
    """Return the cards on a player's person that add to an attack, the best first."""
    worn = [(k, c) for k, c in cards.items() if (c["owner"], c["in"]) == (player, "person") and c["attack"]]
    return dict(sorted(worn, key=lambda pair: -pair[1]["attack"]))


def threads(letters: Json) -> list[Json]:
    """Group letters by thread. The newest thread is first, and each begins with its oldest."""
    found: dict[str, Json] = {}
    for letter_id in sorted(letters, key=lambda key: (letters[key]["t"], number(key)), reverse=True):
        found.setdefault(letters[letter_id]["thread"], {})[letter_id] = letters[letter_id]
    return [dict(reversed(thread.items())) for thread in found.values()]


def _by_name(things: Json) -> Json:
    return dict(sorted(things.items(), key=lambda pair: pair[1]["name"].casefold()))
