"""The files of a Pico W or an ESP32, made from the source that is running here."""

import ast
import json
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from deploy.shortening import drop_unused_methods, number_the_locals, number_the_private
from deploy.shrinking import Shaker
from props.programs import NodeProgram

SHIPPED = ("chumicro_mqtt", "firmware", "nodes", "props")
RENAMED = {"logging": "firmware.micro.log"}
ENTRY, CHECK = "firmware.micro.program", "firmware.micro.check"
ONLY_TO_CHECK = (CHECK, "firmware.checkup")
KEYWORDS_OF_MACHINE = {
    "baudrate",
    "sck",
    "mosi",
    "miso",
    "value",
    "freq",
    "duty_u16",
    "timeout",
    "period",
    "callback",
    "pm",
}

Files = dict[str, bytes]


@cache
def micro_program() -> NodeProgram:
    """Return one version of the program.

    `run.txt` lists the files that `main.py` runs, and then it calls `run`.
    """
    parts = _parts((ENTRY, "run"), (CHECK, "check"))
    order = [f"{module}.py" for module in parts]
    lists = {
        "run.txt": [name for name in order if name.removesuffix(".py") not in ONLY_TO_CHECK],
        "check.txt": order,
    }
    return NodeProgram(
        {f"{module}.py": text for module, text in parts.items()}
        | {name: "\n".join(listed).encode() for name, listed in lists.items()}
    )


@cache
def as_one_file(module: str) -> bytes:
    """Return a module with all that it takes from the project written into it."""
    shaker = Shaker(_source_of)
    shaker.keep(module)
    modules = shaker.statements()
    for body in modules.values():
        for statement in body:
            number_the_locals(statement, KEYWORDS_OF_MACHINE)
            number_the_private(statement)
    return b"".join(map(_text, shaker.in_one_namespace(modules).values()))


def board_files(settings: Mapping[str, Any], program: NodeProgram) -> Files:
    """Return all that a board needs, by path.

    In this order, a board that is unplugged half-way starts whole.
    """
    return {
        **{f"programs/{program.version}/{path}": content for path, content in program.files.items()},
        "node.json": json.dumps({"node_format": 1, **settings}, ensure_ascii=False).encode(),
        "programs/choice.json": json.dumps({"current": program.version}).encode(),
        "main.py": as_one_file("firmware.micro.main"),
    }


def stand_in_files() -> Files:
    """Return the modules that MicroPython on a computer needs on its path to pass for a board."""
    return {f"{name}.py": as_one_file(f"firmware.micro.standin.{name}") for name in ("machine", "network")}


def _parts(*entries: tuple[str, str]) -> dict[str, bytes]:
    shaker = Shaker(_source_of)
    for entry in entries:
        shaker.keep(*entry)
    modules = shaker.statements()
    statements = [each for body in modules.values() for each in body]
    drop_unused_methods(statements)
    nodes = [node for each in statements for node in ast.walk(each)]
    keywords = {node.arg for node in nodes if isinstance(node, ast.keyword) and node.arg}
    # Those after a star are given by name, also where the call spells none.
    keywords |= {each.arg for node in nodes if isinstance(node, ast.arguments) for each in node.kwonlyargs}
    for statement in statements:
        number_the_locals(statement, keywords)
        number_the_private(statement)
    return {module: _text(body) for module, body in shaker.in_one_namespace(modules).items() if body}


def _source_of(module: str) -> str | None:
    package, _, rest = RENAMED.get(module, module).partition(".")
    if package not in SHIPPED or not rest:
        return None
    path = files(package).joinpath(rest.replace(".", "/") + ".py")
    if not path.is_file():
        return None
    source = path.read_text(encoding="utf-8")
    # A board has no room for every game's signals, and needs none of them: the hub spells each one out.
    return source if module == "props.signals" else re.sub(r"\b(LIGHTS|FLASHES)\b", r"NODE_\1", source)


def _text(statements: list[ast.stmt]) -> bytes:
    return (ast.unparse(ast.Module(statements, [])) + "\n").encode()
