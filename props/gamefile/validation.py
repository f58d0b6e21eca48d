"""From a document to a game, or to all that is wrong with it at once."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from itertools import islice
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from hub.games.psychostalker.model import Chase
from hub.games.ship.model import Voyage
from props.errors import InvalidInputError, suggestion
from props.gamefile.base import FORMAT, GameFile
from props.gamefile.faults import dotted, explain, meant_key, shown
from props.gamefile.fields import Declared, Document, Problem
from props.gamefile.limits import MOST_PROBLEMS, refuse_excess

MODELS: dict[str, type[GameFile]] = {"psychostalker": Chase, "ship": Voyage}


def validate(document: Mapping[str, Any], name: str) -> GameFile:
    """The game that a document describes. `name` begins each line of the error."""
    refuse_excess(document, name)
    problems = list(_heading_problems(document, name))
    rules = _rules_of(document)
    model = MODELS[rules]
    declared = {section: _ids(document.get(section)) for section in Chase.SECTIONS + Voyage.SECTIONS}
    sound = {**document, "format": FORMAT, "rules": rules}
    try:
        game = model.model_validate(sound, context=declared)
    except ValidationError as failure:
        found = _all_problems(model, sound, failure.errors(include_url=False), declared)
    else:
        found = game.problems(declared)
    problems += islice(found, MOST_PROBLEMS + 1)
    if not problems:
        return game
    lines = [f"{name}: {dotted(keys)}: {fault}" for keys, fault in problems[:MOST_PROBLEMS]]
    if len(problems) > MOST_PROBLEMS:
        lines.append(f"{name}: there are more faults than these {MOST_PROBLEMS}. Mend these first.")
    raise InvalidInputError(*lines)


def _heading_problems(document: Mapping[str, Any], name: str) -> Iterator[Problem]:
    version, rules = document.get("format"), document.get("rules")
    if version is None and not any(
        key.lower() in Chase.model_fields | Voyage.model_fields for key in document
    ):
        raise InvalidInputError(
            f'{name}: this is not a game: it has no "format = 1". To make one: pfahler new DIR'
        )
    if type(version) is int and version > FORMAT:
        raise InvalidInputError(
            f"{name}: format: this is {shown(version)}, and this Pfahler reads format {FORMAT}. "
            f"Upgrade Pfahler, or write format = {FORMAT}."
        )
    if type(version) is not int or version != FORMAT:
        fault = "missing" if version is None else shown(version) + ", in quotes" * isinstance(version, str)
        yield ("format",), f"this is {fault}. Begin the file with format = {FORMAT}."
    if rules is None:
        yield ("rules",), f'this is missing. Add rules = "{_rules_of(document)}", above the first [heading].'
    elif not isinstance(rules, str) or rules.strip().lower() not in MODELS:
        hint = suggestion(rules if isinstance(rules, str) else "", MODELS)
        yield ("rules",), f"{shown(rules)} is not a known game. {hint}"


def _rules_of(document: Mapping[str, Any]) -> str:
    """The rules that a document names, or else those whose keys it uses most."""
    named = document.get("rules")
    if isinstance(named, str) and named.strip().lower() in MODELS:
        return named.strip().lower()
    return max(MODELS, key=lambda rules: len(MODELS[rules].model_fields.keys() & document.keys()))


def _ids(section: object) -> dict[str, None]:
    return dict.fromkeys(str(key).lower() for key in section) if isinstance(section, dict) else {}


def _all_problems(
    model: type[GameFile], document: Document, errors: list[ErrorDetails], declared: Declared
) -> Iterator[Problem]:
    errors = errors[: 2 * MOST_PROBLEMS + 2]
    # A misspelt key is one fault, though it also leaves the right key missing.
    misspelt = {
        (*error["loc"][:-1], meant_key(model, error["loc"]))
        for error in errors
        if error["type"] == "extra_forbidden"
    }
    for error in errors:
        if error["type"] != "missing" or error["loc"] not in misspelt:
            yield explain(error, model, declared)
    told = misspelt | {error["loc"] for error in errors}
    if (game := _salvage(model, document)) is not None:
        yield from (problem for problem in game.problems(declared) if problem[0] not in told)


def _salvage(model: type[GameFile], document: Document) -> GameFile | None:
    """The game without its faulty keys, and then without the things that needed those keys."""
    document = deepcopy(document)
    for _ in range(4):
        try:
            return model.model_validate({**model.STAND_INS, **document})
        except ValidationError as failure:
            for error in failure.errors(include_url=False):
                keys = [key for key in error["loc"][:3] if key != "[key]" and not isinstance(key, int)]
                *outer, last = keys[:-1] if error["type"] == "missing" and len(keys) > 1 else keys
                table = document
                with suppress(KeyError, TypeError):
                    for key in outer:
                        table = table[key]
                    del table[last]
    return None
