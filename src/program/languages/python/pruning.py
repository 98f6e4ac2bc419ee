"""Finds the solution in a file, and leaves out the tests and the driver around it."""

from __future__ import annotations

import ast

from form import Refusal
from scopes import analyse, walk

ROLES = ("hydrogen", "oxygen")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IGNORED_METHODS = ("__str__", "__repr__")  # a text that they would make is opaque


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def without_main(body: list[ast.stmt]) -> list[ast.stmt]:
    kept: list[ast.stmt] = []
    for node in body:
        guards = ("__name__ == '__main__'", "'__main__' == __name__")
        if isinstance(node, ast.If) and ast.unparse(node.test) in guards:
            kept += node.orelse
        else:
            kept.append(node)
    return kept


def names_in(node: ast.AST) -> set[str]:
    """The globals that it may mean."""
    module = analyse(node)
    return {
        name
        for scope in module.all()
        for name in scope.reads
        if scope.owner(name) in (module, None) or not scope.is_function
    }


def attributes_in(node: ast.AST) -> set[str]:
    return {inner.attr for inner in walk(node) if isinstance(inner, ast.Attribute)}


def bound_by(node: ast.stmt) -> set[str]:
    return {node.name} if isinstance(node, DEFINITIONS) else set(analyse(node).writes)


def methods_of(node: ast.ClassDef, body: list[ast.stmt]) -> dict[str, ast.FunctionDef]:
    methods: dict[str, ast.FunctionDef] = {}
    earlier = body[: body.index(node)]
    for other in earlier:
        if isinstance(other, ast.ClassDef) and other.name in map(ast.unparse, node.bases):
            methods = methods_of(other, earlier)
    return {**methods, **{m.name: m for m in node.body if isinstance(m, ast.FunctionDef)}}


def check_signature(function: ast.FunctionDef, count: int, wanted: str) -> None:
    arguments = function.args
    most = len(arguments.posonlyargs + arguments.args)
    if count < most - len(arguments.defaults) or (count > most and not arguments.vararg):
        raise Refusal(function.lineno, f"{function.name}() must take {wanted}")


def check_roles(functions: dict[str, ast.FunctionDef], receiver: str) -> None:
    used = False
    for role in ROLES:
        function, release = functions[role], "release" + role.title()
        count = 2 if receiver and not function.decorator_list else 1
        check_signature(function, count, f"({receiver}{release})")
        parameters = (function.args.posonlyargs + function.args.args)[count - 1:count]
        mentioned = {node.id for node in walk(function) if isinstance(node, ast.Name)}
        used |= not parameters or parameters[0].arg in mentioned
    if not used:
        raise Refusal(0, "never calls releaseHydrogen() or releaseOxygen(), so no atom can bond")


def find_solution(body: list[ast.stmt]) -> str | None:
    """The name of its class; None if it is two plain functions."""
    latest = {node.name: node for node in body if isinstance(node, DEFINITIONS)}
    classes = {
        name: methods_of(node, body)
        for name, node in latest.items()
        if isinstance(node, ast.ClassDef)
    }
    names = [name for name, methods in classes.items() if set(ROLES) <= set(methods)]
    if len(names) > 1 and "H2O" not in names:
        raise Refusal(0, f"has several solutions ({', '.join(names)}); call one of them H2O")
    if names:
        name = "H2O" if "H2O" in names else names[0]
        if "__init__" in classes[name]:
            check_signature(classes[name]["__init__"], 1, "(self) alone")
        check_roles(classes[name], "self, ")
        return name
    functions = {name: node for name, node in latest.items() if isinstance(node, ast.FunctionDef)}
    if not set(ROLES) <= set(functions):
        raise Refusal(
            0,
            "has no class with hydrogen(self, releaseHydrogen) and oxygen(self, releaseOxygen). "
            "To judge what a whole program prints, use `h2oviz check --match`",
        )
    check_roles(functions, "")
    return None


def without_replaced(body: list[ast.stmt]) -> list[ast.stmt]:
    """Drop each definition that another replaces before anything can use it."""
    def is_replaced(at: int, name: str) -> bool:
        for later in body[at + 1:]:
            if not isinstance(later, (*DEFINITIONS, ast.Import, ast.ImportFrom)):
                if names_in(later):
                    return False
            elif isinstance(later, ast.ClassDef) and name in map(ast.unparse, later.bases):
                return False
            elif isinstance(later, DEFINITIONS) and later.name == name:
                return True
        return False

    return [
        node
        for at, node in enumerate(body)
        if not (isinstance(node, DEFINITIONS) and is_replaced(at, node.name))
    ]


class Pruner:
    """Keeps what the atoms may reach by name, and the top-level statements that may affect that.

    The driver begins at the first statement that leads to the solution's entry points. From there
    on, a statement is kept only if it gives a value to a name that the solution uses.
    """

    def __init__(self, body: list[ast.stmt], solution: str | None) -> None:
        self.body = body
        self.solution = solution
        self.names = {solution} if solution else set(ROLES)
        self.attributes = {*ROLES, "run"}
        self.kept: set[ast.stmt] = set()
        self.mentions = {node: names_in(node) for node in body}
        self.definitions = [node for node in body if isinstance(node, DEFINITIONS)]
        self.variables = set(analyse(ast.Module(body, [])).writes)
        self.variables -= {node.name for node in self.definitions}

    def reach(self, statement: ast.stmt) -> list[ast.stmt]:
        """The statement, and the definitions that it leads to."""
        nodes = [statement]
        for node in nodes:
            nodes += [d for d in self.definitions if d.name in self.mentions[node] and d not in nodes]
        return nodes

    def drives(self, statement: ast.stmt) -> bool:
        return not isinstance(statement, DEFINITIONS) and any(
            (isinstance(inner, ast.Call) and ast.unparse(inner.func) == self.solution)
            or (isinstance(inner, ast.Attribute) and inner.attr in ROLES)
            or (isinstance(inner, ast.Name) and inner.id in ROLES and not self.solution)
            for node in self.reach(statement)
            if not (isinstance(node, ast.ClassDef) and node.name == self.solution)
            for inner in walk(node)
        )

    def affects(self, statement: ast.stmt) -> bool:
        classes = {node.name for node in self.definitions if isinstance(node, ast.ClassDef)}
        mutable = self.names & (self.variables | classes)
        return any(self.mentions[node] & mutable for node in self.reach(statement))

    def keep(self, node: ast.stmt) -> None:
        if isinstance(node, ast.ClassDef):
            for part in [*node.bases, *node.decorator_list]:
                self.names |= names_in(part)
            for member in filter(self.is_used, node.body):
                self.keep(member)
        elif node not in self.kept:
            self.names |= names_in(node)
            self.attributes |= attributes_in(node)
        self.kept.add(node)

    def is_used(self, member: ast.stmt) -> bool:
        if not isinstance(member, DEFINITIONS):
            return True
        special = is_special(member.name) and member.name not in IGNORED_METHODS
        return special or member.name in self.attributes | self.names

    def trimmed(self, body: list[ast.stmt]) -> list[ast.stmt]:
        kept = [node for node in body if node in self.kept]
        for node in kept:
            if isinstance(node, ast.ClassDef):
                node.body = self.trimmed(node.body)
        return kept

    def prune(self) -> list[ast.stmt]:
        drivers = [node for node in self.body if self.drives(node)]
        start = self.body.index(drivers[0]) if drivers else len(self.body)
        bound = {node: bound_by(node) for node in self.body}
        size = -1
        while size < len(self.kept):
            size = len(self.kept)
            for at, node in enumerate(self.body):
                prepares = at < start and not isinstance(node, DEFINITIONS) and self.affects(node)
                if node in drivers and bound[node] & self.names:
                    name = min(bound[node] & self.names)
                    raise Refusal(node.lineno, f"{name} is set by the file's driver, which is not run")
                if prepares or bound[node] & self.names:
                    self.keep(node)
        return self.trimmed(self.body)
