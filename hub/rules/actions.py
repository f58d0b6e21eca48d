"""An action is a function: its name is the input's `do`, and its parameters are the input's fields.

    @actions.add
    def take(game: Chase, player: PlayerId, prop: PropId) -> Verdict: ...

A trailing underscore is dropped from a name, so that `pass_` and `in_` can be written.
"""

import inspect
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, NamedTuple, NotRequired, TypeVar, cast, get_type_hints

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

from hub.rules.verdict import Input, Verdict, sentence
from props import uid
from props.errors import InvalidInputError, quoted, suggestion

Rule = TypeVar("Rule", bound=Callable[..., Verdict])
MOST_PROBLEMS = 5

# What a person who filled in a form is told, for each of pydantic's kinds of error.
_ADVICE = {
    "missing": "Fill this in.",
    "string_too_short": "Fill this in.",
    "string_too_long": "Keep it to {max_length} characters.",
    "too_short": "Choose at least {min_length}.",
    "too_long": "Choose {max_length} at most.",
    "greater_than": "Give more than {gt}.",
    "greater_than_equal": "Give {ge} or more.",
    "less_than": "Give less than {lt}.",
    "less_than_equal": "Give {le} or less.",
    "int_type": "Give a whole number.",
    "float_type": "Give a number.",
    "finite_number": "Give a number.",
    "literal_error": "Choose one of those that are offered.",
    "value_error": "{error}",
}
_PLACE = re.compile(r"(?:the game: )?(?:([a-z_][\w.\[\]-]*): )?(.*)", re.DOTALL)


class Advice(NamedTuple):
    field: str
    """Such as `text` or `players.ana.hp`, or empty. A page shows that field's label in its place."""
    message: str


class FieldError(InvalidInputError):
    """An input's fields will not do. `problems` name them for a program, and `advice` is for a person."""

    def __init__(self, *problems: str, advice: Sequence[Advice] = ()) -> None:
        super().__init__(*problems)
        self.advice = advice


def advice_on(error: InvalidInputError) -> Sequence[Advice]:
    """Return what is wrong with an input, in sentences that hold no field's name."""
    if isinstance(error, FieldError):
        return error.advice
    matches = (_PLACE.fullmatch(problem) for problem in error.problems)
    return [Advice(match[1] or "", sentence(match[2])) for match in matches if match]


def first_sentences(error: InvalidInputError) -> FieldError:
    """Return the error with each problem cut to its first sentence, which leaves out any suggested ids."""

    def cut(text: str) -> str:
        return text.partition(". ")[0].rstrip(".") + "."

    advice = [Advice(field, cut(message)) for field, message in advice_on(error)]
    return FieldError(*map(cut, error.problems), advice=advice)


def _advise(problem: ErrorDetails) -> Advice:
    wording = _ADVICE.get(problem["type"], "The hub cannot use that.").format_map(problem.get("ctx", {}))
    return Advice(".".join(map(str, problem["loc"])), sentence(wording))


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

    def json_schema(self) -> dict[str, Any]:
        """Return the JSON Schema of this action's input."""
        return self._reader.json_schema()

    def fields(self, game: Any, given: Input) -> dict[str, Any]:
        """Return the rule's arguments, checked and with ids in lower case. Raises FieldError."""
        try:
            fields = self._reader.validate_python(given, context=game)
        except ValidationError as error:
            problems = error.errors(include_url=False)[:MOST_PROBLEMS]
            raise FieldError(*map(self._explain, problems), advice=[*map(_advise, problems)]) from None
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
        wanted = re.sub(r"^\w+ (?=should)| after validation", "", problem["msg"])
        return f"{place}: {quoted(problem['input'])} will not do: it {wanted}."


class Actions(dict[str, Action]):
    """A game's actions by name."""

    def add(self, rule: Rule) -> Rule:
        """Add a rule, as a decorator."""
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
        """Return the action that an input names. Raises InvalidInputError if there is none."""
        do = given.get("do")
        if not isinstance(do, str):
            raise InvalidInputError('An input needs "do", the name of an action, as in {"do": "pause"}.')
        if do not in self:
            raise InvalidInputError(f"do: there is no action {quoted(do)}. {suggestion(do, self)}")
        return self[do]


def one_of(*fields: str) -> Callable[..., None]:
    """Return a check for `add_checked`: the input has exactly one of these fields."""

    def check(_game: Any, **given: Any) -> None:
        if sum(given.get(field) is not None for field in fields) != 1:
            problem = "Give exactly one of " + " and ".join(f'"{field}"' for field in fields) + "."
            raise FieldError(problem, advice=[Advice("", "Choose one, and only one.")])

    return check
