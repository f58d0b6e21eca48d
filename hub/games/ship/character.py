"""A passenger's character sheet in the game file, and who may read each of its fields."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StrictInt, StrictStr

from hub.games.ship.money import Money
from props.gamefile.base import Player
from props.gamefile.fields import ANY_CASE, Name, Table, Text, _text

LONGEST_PROSE = 20_000
MOST_FIELDS = 50

LABELS = {
    "played_by": "Played by",
    "email": "Email",
    "faction": "Faction",
    "money": "Money",
    "backstory": "Backstory",
    "goals": "Goals",
    "secrets": "Secrets",
}
PROSE = ("backstory", "goals", "secrets")
AUDIENCES = {"public": "Everybody", "own": "The player and staff", "staff": "Staff only"}
"""From the widest to the narrowest, each in an organiser's words."""

Audience = Literal["public", "own", "staff"]
Stat = Annotated[StrictInt, Field(ge=-1000, le=1000)]
Level = Annotated[StrictInt, Field(ge=0, le=1000)]
Prose = Annotated[StrictStr, Field(max_length=LONGEST_PROSE), AfterValidator(_text)]
_Audience = Annotated[Audience, ANY_CASE]


def _as_text(value: object) -> object:
    return str(value) if type(value) is int else value


class Passenger(Player):
    played_by: Name | None = Field(None, title="Played by", description="The person who plays the character.")
    email: Name | None = Field(
        None, title="Email", description="The player's address. The hub sends no email."
    )
    faction: Name | None = Field(None, title="Faction", description="Staff can write to a whole faction.")
    cabin: Annotated[Name, BeforeValidator(_as_text)] | None = Field(
        None, title="Cabin", description="It is printed on the badge."
    )
    attack: Stat = Field(0, title="Attack", description="Added to each attack roll.")
    evade: Stat = Field(0, title="Evade", description="Added to each evade roll.")
    hp: Annotated[StrictInt, Field(ge=1, le=1000)] = Field(
        10, title="Hit points", description="The number when unhurt."
    )
    resources: Level = Field(0, title="Resources", description="Decides which routine things are theirs.")
    money: Money = Field(0, title="Money", description="The dollars that they bring aboard, such as 2.50.")
    backstory: Prose = Field("", title="Backstory", description="Who the character is.")
    goals: Prose = Field("", title="Goals", description="What they want from the voyage.")
    secrets: Prose = Field("", title="Secrets", description="What they know and hide.")
    fields: Mapping[Name, Annotated[Text, BeforeValidator(_as_text)]] = Field(
        {},
        max_length=MOST_FIELDS,
        title="Other fields",
        description="Anything else, by its heading. Only staff read these, unless Visibility says otherwise.",
    )


class Visibility(Table):
    played_by: _Audience = Field("public", title="Played by")
    email: _Audience = Field("staff", title="Email")
    faction: _Audience = Field("public", title="Faction")
    money: _Audience = Field("own", title="Money")
    backstory: _Audience = Field("own", title="Backstory")
    goals: _Audience = Field("own", title="Goals")
    secrets: _Audience = Field("own", title="Secrets")
    fields: Mapping[Name, _Audience] = Field(
        {}, title="Other fields", description="By heading. One that is not listed is for staff only."
    )

    def of_field(self, heading: str) -> Audience:
        """Return who may read one of the organiser's own fields."""
        return self.fields.get(heading, "staff")

    def shows(self, key: str, reader: Audience) -> bool:
        """Return whether this reader (anyone, the sheet's player, or staff) may see a built-in field."""
        return _covers(reader, getattr(self, key))

    def readable(self, passenger: Passenger, reader: Audience) -> dict[str, Any]:
        """Return the filled-in text fields that this reader may see, by their keys in the file."""
        seen: dict[str, Any] = {
            key: text
            for key in LABELS
            if key != "money" and (text := getattr(passenger, key)) and self.shows(key, reader)
        }
        others = {
            heading: text
            for heading, text in passenger.fields.items()
            if text and _covers(reader, self.of_field(heading))
        }
        return seen | {"fields": others} if others else seen


def _covers(reader: Audience, audience: Audience) -> bool:
    return reader in (audience, "staff") or audience == "public"
