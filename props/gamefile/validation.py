"""From a document to a game, or to all that is wrong with it at once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from itertools import islice
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from props.errors import InvalidInputError, suggestion
from props.gamefile import registry
from props.gamefile.base import FORMAT, GameFile
from props.gamefile.faults import dotted, explain, meant_key, shown
from props.gamefile.fields import Declared, Document, Problem
from props.gamefile.limits import MOST_PROBLEMS, refuse_excess


def validate(document: Mapping[str, Any], name: str) -> GameFile:
    """Return the game that a document describes.

    Raises InvalidInputError with every fault, each on a line that begins with `name`.
    """
    game, problems = examine(document, name)
    if game is not None and not problems:
        return game
    lines = [f"{name}: {dotted(keys)}: {fault}" for keys, fault in problems[:MOST_PROBLEMS]]
    if len(problems) > MOST_PROBLEMS:
        lines.append(f"{name}: there are more faults than these {MOST_PROBLEMS}. Mend these first.")
    raise InvalidInputError(*lines)


def examine(document: Mapping[str, Any], name: str) -> tuple[GameFile | None, list[Problem]]:
    """Return the game without its faulty parts, if anything is left, and each fault with its keys.

    Raises InvalidInputError for a document that is too large, or is no file of an installed game.
    """
    refuse_excess(document, name)
    problems = list(_heading_problems(document, name))
    rules = _rules_of(document)
    model: type[GameFile] = registry.load(rules).model
    # A section that this game lacks is an empty one, to whatever refers to it.
    declared = defaultdict(dict, {section: _ids(things) for section, things in document.items()})
    sound = {**document, "format": FORMAT, "rules": rules}
    try:
        game = model.model_validate(sound, context=declared)
    except ValidationError as failure:
        salvaged = _salvage(model, sound)
        found = _all_problems(model, salvaged, failure.errors(include_url=False), declared)
        return salvaged, [*problems, *islice(found, MOST_PROBLEMS + 1)]
    return game, [*problems, *islice(game.problems(declared), MOST_PROBLEMS + 1)]


def _heading_problems(document: Mapping[str, Any], name: str) -> Iterator[Problem]:
    version, rules = document.get("format"), document.get("rules")
    if version is None and not any(
        key.lower() in spec.model.model_fields for spec in registry.working().values() for key in document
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
    elif not isinstance(rules, str):
        yield ("rules",), f"{shown(rules)} is not a known game. {suggestion('', registry.names())}"
    elif rules.strip().lower() not in registry.names():
        if document.keys() <= registry.load(_rules_of(document)).model.model_fields.keys():
            yield ("rules",), registry.unknown_game(rules)
        else:
            # The file is probably for a game that is not installed, so other faults would mislead.
            raise InvalidInputError(f"{name}: rules: {registry.unknown_game(rules)}")


def _rules_of(document: Mapping[str, Any]) -> str:
    """Return the rules that a document names, or else those whose keys it uses most."""
    named = document.get("rules")
    if isinstance(named, str) and named.strip().lower() in registry.names():
        return named.strip().lower()
    specs = registry.working()
    return max(specs, key=lambda rules: len(specs[rules].model.model_fields.keys() & document.keys()))


def _ids(section: object) -> dict[str, None]:
    return dict.fromkeys(str(key).lower() for key in section) if isinstance(section, dict) else {}


def _all_problems(
    model: type[GameFile], game: GameFile | None, errors: list[ErrorDetails], declared: Declared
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
    if game is not None:
        yield from (problem for problem in game.problems(declared) if problem[0] not in told)


def _salvage(model: type[GameFile], document: Document) -> GameFile | None:
    """Return the game without its faulty keys, and then without the things that needed those keys."""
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
