"""Turns the project's Python into what MicroPython loads in a small heap.

Annotations and docstrings go, a dataclass gets its methods written out, and a module keeps only the
definitions that are used, with fewer names. What it does is unchanged, so all nodes share one source.
"""

import ast
from collections.abc import Callable, Iterator
from functools import cache

from deploy.shortening import Inliner, Renamer, constants_in


class Stripper(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return node.value and ast.Assign([node.target], self.visit(node.value), lineno=node.lineno)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self._with_a_body(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        if any(ast.unparse(each).startswith("dataclass") for each in node.decorator_list):
            fields = [each for each in node.body if isinstance(each, ast.AnnAssign)]
            node.decorator_list = []
            node.body = [*_methods(fields), *(each for each in node.body if each not in fields)]
        return self._with_a_body(node)

    def _with_a_body(self, node: ast.FunctionDef | ast.ClassDef) -> ast.AST:
        self.generic_visit(node)
        node.body = node.body or [ast.Pass()]
        return node


def _methods(fields: list[ast.AnnAssign]) -> list[ast.stmt]:
    names = [ast.unparse(field.target) for field in fields]
    arguments = [
        f"{name}={ast.unparse(field.value)}" if field.value else name
        for name, field in zip(names, fields, strict=True)
    ]
    stores = "; ".join(f"self.{name} = {name}" for name in names) or "pass"
    same = "".join(f" and self.{name} == other.{name}" for name in names)
    return ast.parse(
        f"def __init__({', '.join(['self', *arguments])}): {stores}\n"
        f"def __eq__(self, other): return type(self) is type(other){same}"
    ).body


class Shaker:
    """Collects what some definitions need. `source_of` gives a module's text, or None for a built-in one."""

    def __init__(self, source_of: Callable[[str], str | None]) -> None:
        self._source_of = source_of
        self._bodies: dict[str, list[ast.stmt] | None] = {}
        self._constants: dict[str, dict[str, ast.Constant]] = {}
        self._kept: dict[str, set[ast.stmt]] = {}
        self._names_of = cache(_defined_by)

    def keep(self, module: str, name: str | None = None) -> None:
        """Keep one definition of a module, or all of them, with all that they use."""
        for statement in self._body(module) or ():
            kept = self._kept.setdefault(module, set())
            wanted = name in self._names_of(statement) if name else not _is_import(statement)
            if wanted and statement not in kept:
                kept.add(statement)
                self._follow(module, statement)

    def statements(self) -> dict[str, list[ast.stmt]]:
        """Return what is kept of each module, with every module after those that it imports."""
        ordered: dict[str, list[ast.stmt]] = {}

        def add(module: str) -> None:
            body = [each for each in self._body(module) or () if each in self._kept.get(module, ())]
            for other in sorted({name for each in body for name, _ in self.imported_by(each)} - {*ordered}):
                add(other)
            ordered[module] = body

        # The largest are compiled while the heap is still empty.
        for module in sorted(self._kept, key=lambda name: (-len(self._source_of(name) or ""), name)):
            add(module)
        return ordered

    def in_one_namespace(self, modules: dict[str, list[ast.stmt]]) -> dict[str, list[ast.stmt]]:
        """Return the modules, to be run in turn with the same globals.

        A module of its own costs half a kilobyte.
        """
        names: dict[str, dict[str, str]] = {}
        taken: set[str] = set()
        joined = {}
        for module, body in modules.items():
            own = names[module] = {}
            rest = [each for each in body if not any(self.imported_by(each))]
            for statement in body:
                for other, name in self.imported_by(statement):
                    [here] = _defined_by(statement)
                    for there, shared in names[other].items():
                        if name in (None, there):
                            own[here if name else f"{here}.{there}"] = shared
            for name in sorted({name for each in rest if not _is_import(each) for name in _defined_by(each)}):
                own[name] = f"{name}_{len(names)}" if name in taken else name
                taken.add(name)
            joined[module] = [Renamer(own).rename(each) for each in rest]
        return joined

    def imported_by(self, statement: ast.stmt) -> Iterator[tuple[str, str | None]]:
        """Each module that is shipped and that a statement imports, with the name that it takes from it."""
        for node in ast.walk(statement):
            if isinstance(node, ast.Import):
                yield from ((alias.name, None) for alias in node.names if self._body(alias.name))
            elif isinstance(node, ast.ImportFrom) and node.module:
                for alias in node.names:
                    if self._body(submodule := f"{node.module}.{alias.name}"):
                        yield submodule, None
                    elif self._body(node.module):
                        yield node.module, alias.name

    def _follow(self, module: str, statement: ast.stmt) -> None:
        for imported in self.imported_by(statement):
            self.keep(*imported)
        for name in {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}:
            self.keep(module, name)

    def _body(self, module: str) -> list[ast.stmt] | None:
        if module not in self._bodies:
            source = self._source_of(module)
            self._bodies[module] = None if source is None else self._shortened(module, source)
        return self._bodies[module]

    def _shortened(self, module: str, source: str) -> list[ast.stmt]:
        body = list(_one_name_each(source))
        constants = self._constants[module] = {}
        for statement in body:
            for other, name in self.imported_by(statement) if _is_import(statement) else ():
                if name and name in self._constants[other]:
                    constants[name] = self._constants[other][name]
            Inliner(constants).visit(statement)
            constants.update(constants_in(statement))
        return body


def _one_name_each(source: str) -> Iterator[ast.stmt]:
    for statement in Stripper().visit(ast.parse(source)).body:
        if isinstance(statement, ast.ImportFrom):
            yield from (ast.ImportFrom(statement.module, [alias], 0) for alias in statement.names)
        else:
            yield statement


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _defined_by(statement: ast.AST) -> set[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.comprehension():
            return set()
        case ast.alias(name=name, asname=other):
            return {other or name}
        case ast.Name(id=name, ctx=ast.Store()):
            return {name}
    return {name for child in ast.iter_child_nodes(statement) for name in _defined_by(child)}
