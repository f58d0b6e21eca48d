"""An input from the JSON that a file or a request holds."""

from pydantic_core import from_json

from hub.rules.verdict import Input
from props.errors import InvalidInputError

MAX_INPUT = 2 * 2**20
"""An `edit` may carry a whole game file."""


def parse_input(written: str | bytes) -> Input:
    if len(written) > MAX_INPUT:
        raise InvalidInputError(
            f"it is over {MAX_INPUT // 2**20} MiB long, which is the limit for one input."
        )
    try:
        given = from_json(written, allow_inf_nan=False)
    except (ValueError, TypeError) as error:
        cause = str(error).replace("at line 1 column", "at column")
        raise InvalidInputError(
            f'it is not JSON ({cause}). Write one object, as in {{"do": "pause"}}.'
        ) from None
    if not isinstance(given, dict):
        raise InvalidInputError('it is not a JSON object. Write one, as in {"do": "pause"}.')
    return given
