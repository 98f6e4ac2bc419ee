"""Which function each name belongs to, by Python's rules."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def children(node: ast.AST) -> Iterator[ast.AST]:
    """Annotations are never evaluated, so they are left out."""
    for name, value in ast.iter_fields(node):
        if name not in ("annotation", "returns"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield child


def walk(node: ast.AST) -> Iterator[ast.AST]:
    nodes = [node]
    while nodes:
        yield nodes[-1]
        nodes += reversed(list(children(nodes.pop())))


def parameters_of(arguments: ast.arguments) -> list[ast.arg]:
    rest = [arguments.vararg] if arguments.vararg else []
    return arguments.posonlyargs + arguments.args + rest + arguments.kwonlyargs


class Scope:
    """A module, a class's body, a function or a comprehension."""

    def __init__(self, node: ast.AST, outer: Scope | None) -> None:
        self.node = node
        self.outer = outer
        self.module: Scope = outer.module if outer else self
        self.inner: dict[ast.AST, Scope] = {}
        self.parameters: list[str] = []
        self.writes: Counter[str] = Counter()  # one that may be repeated counts twice
        self.declared: dict[str, type] = {}  # ast.Global or ast.Nonlocal
        self.reads: set[str] = set()
        self.captured: set[str] = set()  # its own variables that inner functions use
        self.free: list[str] = []  # outer functions' variables that it uses or hands on
        self.yields = isinstance(node, COMPREHENSIONS)
        self.is_function = isinstance(node, FUNCTIONS + COMPREHENSIONS)

    def is_cell(self, name: str) -> bool:
        """A parameter that is never assigned is captured by value."""
        return name in self.captured and self.writes[name] > 0

    def owner(self, name: str) -> Scope | None:
        """None if nothing in the file binds it."""
        scope: Scope | None = self
        while scope:
            if scope is self or not isinstance(scope.node, ast.ClassDef):
                if scope.declared.get(name) is ast.Global:
                    return self.module if name in self.module.writes else None
                if name not in scope.declared and (name in scope.writes or name in scope.parameters):
                    return scope
            scope = scope.outer
        return None

    def visit(self, node: ast.AST, weight: int = 1) -> None:
        if isinstance(node, (*FUNCTIONS, ast.ClassDef, *COMPREHENSIONS)):
            self.visit_inner(node, weight)
            return
        if isinstance(node, ast.AnnAssign) and not node.value:
            return
        if isinstance(node, ast.Name):
            self.reads.add(node.id)
            if not isinstance(node.ctx, ast.Load):
                self.writes[node.id] += weight
        elif isinstance(node, ast.ExceptHandler) and node.name:
            self.writes[node.name] += 2
        elif isinstance(node, (ast.Global, ast.Nonlocal)) and self.outer:
            self.declared.update(dict.fromkeys(node.names, type(node)))
        self.yields |= isinstance(node, ast.Yield)
        for child in children(node):
            self.visit(child, 2 if isinstance(node, (ast.For, ast.While)) else weight)

    def visit_inner(self, node: ast.AST, weight: int) -> None:
        inner = self.inner[node] = Scope(node, self)
        outside: list[ast.AST] = []
        if isinstance(node, FUNCTIONS):
            inner.parameters = [parameter.arg for parameter in parameters_of(node.args)]
            outside += [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        elif isinstance(node, COMPREHENSIONS):
            outside.append(node.generators[0].iter)
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            self.writes[node.name] += weight
        for child in outside:
            self.visit(child, weight)
        for child in children(node):
            parts = children(child) if isinstance(child, ast.comprehension) else [child]
            for part in parts:
                if part not in outside and not isinstance(part, ast.arguments):
                    inner.visit(part)

    def all(self) -> Iterator[Scope]:
        yield self
        for inner in self.inner.values():
            yield from inner.all()

    def capture(self, name: str) -> None:
        owner = self.owner(name)
        if not owner or owner is self or not owner.is_function:
            return
        owner.captured.add(name)
        if self.writes[name]:
            owner.writes[name] += 2
        scope: Scope | None = self
        while scope and scope is not owner:
            if name not in scope.free:
                scope.free.append(name)
            scope = scope.outer


def analyse(tree: ast.AST) -> Scope:
    module = Scope(tree if isinstance(tree, ast.Module) else ast.Module([], []), None)
    module.visit(tree)
    for scope in module.all():
        for name, kind in scope.declared.items():
            if kind is ast.Global and scope.writes[name]:
                module.writes[name] += 2
    for scope in module.all():
        for name in sorted(scope.reads | set(scope.writes)):
            scope.capture(name)
    return module
