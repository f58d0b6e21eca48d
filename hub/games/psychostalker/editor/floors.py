"""Adding and removing floors, and the photo that lies under each."""

from flask import url_for

from hub.games.psychostalker.drawing.layout import Layout
from hub.games.psychostalker.editor.things import chase_of
from hub.games.psychostalker.model import HIGHEST_FLOOR
from hub.web.editor import Change, Draft, pictures
from hub.web.editor.parts import Action, Given
from props.errors import InvalidInputError
from props.text import read_bytes


def floor_in(given: Given) -> int:
    """Return the request's `floor`. Raises InvalidInputError if it is no floor's number."""
    floor = given.get("floor")
    if type(floor) is not int or abs(floor) > HIGHEST_FLOOR:
        raise InvalidInputError(f"floor: give a whole number from -{HIGHEST_FLOOR} to {HIGHEST_FLOOR}.")
    return floor


def add_floor(draft: Draft, given: Given) -> Change:
    """Add an empty `floor`, and open it."""
    floor = floor_in(given)
    page = url_for("editor.page", game=draft.folder.name, name="building", floor=floor)
    return Change({"floors": {str(floor): {}}}, f"Added floor {floor}", go=page)


def remove_floor(draft: Draft, given: Given) -> Change:
    """Remove a `floor`. Raises InvalidInputError if it has halls or rooms."""
    floor, layout = floor_in(given), Layout(chase_of(draft))
    if any(floor in place.floors for place in layout.inside.values()):
        raise InvalidInputError("That floor has halls or rooms. Remove those first.")
    return Change({"floors": {str(floor): None}}, f"Removed floor {floor}")


def set_photo(draft: Draft, given: Given) -> Change:
    """Lay the uploaded picture under a `floor`."""
    floor = floor_in(given)
    path = pictures.keep(pictures.uploaded(given.get("value")), draft.folder)
    return Change({"floors": {str(floor): {"photo": path}}}, f"Laid a photo under floor {floor}")


def turn_photo(draft: Draft, given: Given) -> Change:
    """Turn the photo of a `floor` a quarter, clockwise."""
    floor = floor_in(given)
    known = chase_of(draft).floors.get(str(floor))
    if known is None or known.photo is None:
        raise InvalidInputError("That floor has no photo.")
    picture = pictures.decoded(read_bytes(draft.folder / known.photo, pictures.LARGEST_PICTURE), known.photo)
    path = pictures.keep(picture.rotate(-90, expand=True), draft.folder)
    return Change({"floors": {str(floor): {"photo": path}}}, f"Turned the photo of floor {floor}")


def remove_photo(_draft: Draft, given: Given) -> Change:
    """Take away the photo of a `floor`. Its file stays, for Undo."""
    floor = floor_in(given)
    return Change({"floors": {str(floor): {"photo": None}}}, f"Took away the photo of floor {floor}")


ACTIONS: dict[str, Action] = {
    "add-floor": add_floor,
    "remove-floor": remove_floor,
    "photo": set_photo,
    "turn-photo": turn_photo,
    "remove-photo": remove_photo,
}
