"""An action is a function: its name is the input's `do`, and its parameters are the input's fields.

    @actions.add
    def take(game: Night, player: PlayerId, prop: PropId) -> Verdict: ...

A trailing underscore is dropped from a name, so that `pass_` and `in_` can be written.
"""

import inspect
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import Annotated, Any, NotRequired, TypeVar, cast, get_type_hints

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    with_config,
)
from pydantic_core import ErrorDetails
from typing_extensions import TypedDict

from hub.rules.verdict import Input, Verdict
from props import uid
from props.errors import InvalidInputError, quoted, suggestion

Rule = TypeVar("Rule", bound=Callable[..., Verdict])
MOST_PROBLEMS = 5


def names(noun: str, known: Callable[[Any], Collection[str]]) -> AfterValidator:
    """Marks a field as the id of something in the game: `Annotated[str, names("door", ...)]`."""

    def check(given: str, info: ValidationInfo) -> str:
        ids = known(info.context)
        if (wanted := given.lower()) in ids:
            return wanted
        raise ValueError(f"there is no {noun} {quoted(given)}. {suggestion(given, ids)}")

    return AfterValidator(check)


def _uid(given: str) -> str:
    try:
        return uid.parse(given)
    except InvalidInputError as error:
        raise ValueError(str(error)) from None


Uid = Annotated[str, Field(max_length=80), AfterValidator(_uid)]
Word = Annotated[str, Field(min_length=1, max_length=200)]
Text = Annotated[str, Field(min_length=1, max_length=4000)]
NewId = Annotated[str, Field(pattern=r"^[a-z0-9-]{1,64}$")]
PlayerId = Annotated[str, names("player", lambda game: game.setup.players)]
TaggedId = Annotated[str, names("player or prop", lambda game: game.setup.tagged)]


class Action:
    def __init__(self, rule: Callable[..., Verdict], readable: Callable[..., object] | None) -> None:
        self.name = rule.__name__.removesuffix("_")
        self.rule = rule
        self.readable = readable
        self._parameters = dict(list(inspect.signature(rule).parameters.items())[1:])

    @cached_property
    def _reader(self) -> TypeAdapter[dict[str, Any]]:
        hints = get_type_hints(self.rule, include_extras=True)
        fields: dict[str, Any] = {"do": str}
        for name, parameter in self._parameters.items():
            hint: Any = Annotated[hints[name], Field(alias=name.removesuffix("_"))]
            fields[name] = hint if parameter.default is parameter.empty else NotRequired[hint]
        shape = cast(Any, TypedDict)(self.name, fields)
        return TypeAdapter(with_config(ConfigDict(strict=True, extra="forbid", allow_inf_nan=False))(shape))

    def fields(self, game: Any, given: Input) -> dict[str, Any]:
        """The rule's arguments: checked, with ids in lower case."""
        try:
            fields = self._reader.validate_python(given, context=game)
        except ValidationError as error:
            problems = error.errors(include_url=False)[:MOST_PROBLEMS]
            raise InvalidInputError(*(self._explain(problem) for problem in problems)) from None
        del fields["do"]
        return fields

    def _explain(self, problem: ErrorDetails) -> str:
        place = ".".join(quoted(part)[1:-1] for part in problem["loc"] if part != "[key]")
        if problem["type"] == "missing":
            return f'{self.name} needs the field "{place}". Add it.'
        if problem["type"] == "extra_forbidden":
            known = [name.removesuffix("_") for name in self._parameters]
            advice = suggestion(place, known) if known and len(problem["loc"]) == 1 else "Leave it out."
            return f'{self.name} has no field "{place}". {advice}'
        if problem["type"] == "value_error":
            return f"{place}: {problem['ctx']['error']}"
        wanted = problem["msg"].removeprefix("Input ").removeprefix("String ")
        return f"{place}: {quoted(problem['input'])} will not do: it {wanted}."


class Actions(dict[str, Action]):
    """A game's actions by name."""

    def add(self, rule: Rule) -> Rule:
        return self.add_checked(None)(rule)

    def add_checked(self, readable: Callable[..., object] | None) -> Callable[[Rule], Rule]:
        """Add a rule with a check on its fields as a whole.

        `readable(game, **fields)` raises InvalidInputError. It runs once, as the input arrives.
        """

        def add(rule: Rule) -> Rule:
            action = Action(rule, readable)
            self[action.name] = action
            return rule

        return add

    def named_by(self, given: Mapping[str, Any]) -> Action:
        do = given.get("do")
        if not isinstance(do, str):
            raise InvalidInputError('An input needs "do", the name of an action, as in {"do": "pause"}.')
        if do not in self:
            raise InvalidInputError(f"do: there is no action {quoted(do)}. {suggestion(do, self)}")
        return self[do]


def one_of(*fields: str) -> Callable[..., None]:
    """A check for `add_checked`: the input has exactly one of these fields."""

    def check(_game: Any, **given: Any) -> None:
        if sum(given.get(field) is not None for field in fields) != 1:
            raise InvalidInputError(
                "Give exactly one of " + " and ".join(f'"{field}"' for field in fields) + "."
            )

    return check
