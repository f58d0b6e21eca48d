"""The commented game files that `pfahler new` writes."""

from props.gamefile.fields import Document
from props.gamefile.writing import written

SAFETY = """\
# These go on every card and phone. Fill in all three before you print.
[safety]
stop_word = "Lights on"
# meeting_point = "The front steps"
# phone = "555 0100"
"""


def lines_of(table: Document) -> str:
    return "".join(f"{thing_id} = {written(thing)}\n" for thing_id, thing in table.items())


def sample_players(number: int) -> Document:
    return {f"sample-{n}": {"name": f"Sample {n}"} for n in range(1, number + 1)}
