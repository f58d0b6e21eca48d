"""Takes names out of a module for MicroPython, which keeps every name that it has ever read in its heap."""

import ast
from collections.abc import Iterator, Mapping

# See `Decoder` in firmware/micro/connection.py.
USED_BY_SUBCLASSES = ("_parse_publish", "_reset_drain_state", "_buffer_length", "_read_offset")


def constants_in(statement: ast.stmt) -> Iterator[tuple[str, ast.Constant]]:
    """Yield the upper-case names to which a module's statement gives a number or a text."""
    if not isinstance(statement, ast.Assign):
        return
    for target in statement.targets:
        pairs = [(target, statement.value)]
        if isinstance(target, ast.Tuple) and isinstance(statement.value, ast.Tuple):
            pairs = list(zip(target.elts, statement.value.elts, strict=True))
        for name, value in pairs:
            if isinstance(value, ast.Call) and ast.unparse(value.func) == "const":
                value = value.args[0]
            if isinstance(name, ast.Name) and name.id.isupper() and isinstance(value, ast.Constant):
                yield name.id, value


class Inliner(ast.NodeTransformer):
    """Writes each constant's value in place of its name."""

    def __init__(self, constants: Mapping[str, ast.Constant]) -> None:
        self._constants = constants

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self._constants.get(node.id, node) if isinstance(node.ctx, ast.Load) else node


def number_the_locals(statement: ast.stmt, keywords: set[str]) -> None:
    """Give the variables of each function or method the same few names, but for those in `keywords`."""
    for function in statement.body if isinstance(statement, ast.ClassDef) else [statement]:
        if not isinstance(function, ast.FunctionDef):
            continue
        nodes = list(ast.walk(function))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        arguments = [node for node in nodes if isinstance(node, ast.arg)]
        local = {name.id for name in names if isinstance(name.ctx, ast.Store)} | {
            each.arg for each in arguments
        }
        local -= keywords | {node.name for node in nodes if isinstance(node, ast.ExceptHandler)}
        numbers = {name: f"_{number}" for number, name in enumerate(sorted(local))}
        for name in names:
            name.id = numbers.get(name.id, name.id)
        for argument in arguments:
            argument.arg = numbers.get(argument.arg, argument.arg)


def number_the_private(statement: ast.stmt) -> None:
    """Give the private attributes of each class the same few names, unless another class may use them."""
    if not isinstance(statement, ast.ClassDef) or statement.bases:
        return
    numbers: dict[str, str] = {}
    for node in ast.walk(statement):
        field = "attr" if isinstance(node, ast.Attribute) else "name"
        if isinstance(node, ast.Attribute | ast.FunctionDef) and _is_private(name := getattr(node, field)):
            setattr(node, field, numbers.setdefault(name, f"_{len(numbers)}"))


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.startswith("__") and name not in USED_BY_SUBCLASSES


def drop_unused_methods(statements: list[ast.stmt]) -> None:
    """Remove the public methods whose names none of these statements uses."""
    used = {node.attr for each in statements for node in ast.walk(each) if isinstance(node, ast.Attribute)}
    for each in statements:
        if isinstance(each, ast.ClassDef):
            each.body = [
                member
                for member in each.body
                if not isinstance(member, ast.FunctionDef) or member.name in used or member.name[0] == "_"
            ] or [ast.Pass()]


class Renamer(ast.NodeTransformer):
    """Gives a module's global names, and those that it spells `module.name`, their names in one namespace."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Name(self._names.get(node.id, node.id), node.ctx)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and (name := self._names.get(f"{node.value.id}.{node.attr}")):
            return ast.Name(name, node.ctx)
        return self.generic_visit(node)

    def rename(self, statement: ast.stmt) -> ast.stmt:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            statement.name = self._names[statement.name]
        self.visit(statement)
        return statement
