"""A request that is sent again, because its answer was lost."""

from flask import Response, after_this_request, request

from props.errors import InvalidInputError

LONGEST_KEY = 200


def retry_key() -> str | None:
    """Return the request's `Idempotency-Key`. Raises InvalidInputError if it is too long."""
    key = request.headers.get("Idempotency-Key")
    if key and len(key) > LONGEST_KEY:
        raise InvalidInputError(f"The Idempotency-Key is over {LONGEST_KEY} characters long. Use a UUID.")
    return key or None


def mark_as_repeat() -> None:
    """Add `Idempotent-Replayed` to the response, so that a page does not say that it has acted twice."""

    @after_this_request
    def mark(response: Response) -> Response:
        response.headers["Idempotent-Replayed"] = "true"
        return response
