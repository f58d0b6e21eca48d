"""A request that is sent again, because its answer was lost."""

from flask import Response, after_this_request, request

from props.errors import InvalidInputError

LONGEST_KEY = 200


def retry_key() -> str | None:
    key = request.headers.get("Idempotency-Key")
    if key and len(key) > LONGEST_KEY:
        raise InvalidInputError(f"The Idempotency-Key is over {LONGEST_KEY} characters long. Use a UUID.")
    return key or None


def mark_as_repeat() -> None:
    """The answer is the first one over again, so without this a page would say that it had acted twice."""

    @after_this_request
    def mark(response: Response) -> Response:
        response.headers["Idempotent-Replayed"] = "true"
        return response
