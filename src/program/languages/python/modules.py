"""What a user's file may import, and the library that models it."""

from __future__ import annotations

import ast
import builtins
import importlib
import sys

from form import Refusal, unmodelled
from scopes import walk

LIBRARY_FILES = "core sequences mappings functions helpers locks barriers threads queues".split()

# In the library, a name that would hide a builtin ends in an underscore.
# A judge imports for its solutions, so a bare name is looked for in each of these, in order.
EXPORTS = {
    "builtins": "abs all any bool callable dict divmod enumerate float format id int isinstance iter "
    "len list max min next object print range repr reversed set sorted str sum tuple xrange zip",
    "threading": "Barrier BoundedSemaphore BrokenBarrierError Condition Event Lock RLock Semaphore "
    "Thread current_thread get_ident",
    "multiprocessing": "Barrier BoundedSemaphore Condition Event Lock RLock Semaphore",
    "itertools": "count",
    "queue": "Empty Full LifoQueue Queue SimpleQueue",
    "collections": "Counter defaultdict deque",
    "functools": "partial",
    "time": "monotonic perf_counter sleep time",
    "random": "randint random randrange uniform",
    "logging": "DEBUG ERROR INFO WARNING debug error exception getLogger info warning",
    "sys.stdout": "flush write",
    "sys.stderr": "flush write",
}
# What these return may be printed or slept for, but decides nothing.
OPAQUE = (
    "format id repr current_thread get_ident monotonic perf_counter time randint random randrange "
    "uniform DEBUG ERROR INFO WARNING"
).split()
OLD_NAMES = {"Queue": "queue"}  # of Python 2, which judges still offer

# Real objects, to tell a method that is not modelled from one that does not exist.
SAMPLE_ARGUMENTS: dict[str, tuple[int]] = {"Barrier": (1,), "range": (1,)}


def is_exception(name: str) -> bool:
    value = getattr(builtins, name, None)
    return isinstance(value, type) and issubclass(value, BaseException) and name != "SystemExit"


def real_attributes(name: str) -> set[str]:
    if is_exception(name):
        return set(dir(getattr(builtins, name)))
    if name == "Logger":
        return set(dir(importlib.import_module("logging").getLogger()))
    for module, names in EXPORTS.items():
        if name in names.split():
            real = getattr(importlib.import_module(module), name)
            return set(dir(real(*SAMPLE_ARGUMENTS.get(name, ()))))
    return set()


def read_library() -> ast.Module:
    body: list[ast.stmt] = []
    for name in LIBRARY_FILES:
        with open(f"{name}.py", encoding="utf-8") as file:
            tree = ast.parse(file.read())
        body += [node for node in tree.body if isinstance(node, (ast.FunctionDef, ast.ClassDef))]
    return ast.Module(body, [])


class Imports:
    """The names that a file imports anywhere. Only to use one that is not modelled is refused."""

    def __init__(self, tree: ast.Module) -> None:
        self.paths: dict[str, str] = {}
        self.starred: list[str] = []
        for node in walk(tree):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    path = alias.name if alias.asname else alias.name.split(".")[0]
                    self.add(node, alias.asname or path, OLD_NAMES.get(path, path))
            elif isinstance(node, ast.ImportFrom):
                module = "." * node.level + (node.module or "")
                module = OLD_NAMES.get(module, module)
                for alias in node.names:
                    if alias.name == "*":
                        self.starred.insert(0, module)
                    else:
                        self.add(node, alias.asname or alias.name, f"{module}.{alias.name}")

    def add(self, node: ast.stmt, name: str, path: str) -> None:
        if self.paths.setdefault(name, path) != path:
            self.paths[name] = f"{name}, imported in two ways (line {node.lineno})"

    def path_of(self, node: ast.Name) -> str:
        name = node.id
        if name.startswith("$"):
            return "$." + name[1:]
        if name in self.paths:
            return self.paths[name]
        for module in self.starred:
            if name in EXPORTS.get(module, "").split():
                return f"{module}.{name}"
        if hasattr(builtins, name) or name == "xrange":
            return f"builtins.{name}"
        if name in EXPORTS or name in getattr(sys, "stdlib_module_names", ["sys"]):
            return name
        for module in self.starred:
            if module not in (*EXPORTS, "typing"):
                raise unmodelled(node, f"{name}, perhaps from {module}")
        for module in ("threading", "queue", "collections", "functools", "time", "random"):
            if name in EXPORTS[module].split():
                return f"{module}.{name}"
        raise Refusal(node.lineno, f"uses {name}, which is neither defined nor modelled")


def is_package(path: str) -> bool:
    return "." not in path or path in EXPORTS


def library_name(node: ast.expr, path: str) -> str:
    module, _, name = path.rpartition(".")
    if module == "$":
        return name
    if name in EXPORTS.get(module, "").split() or (module == "builtins" and is_exception(name)):
        return "unknown" if name in OPAQUE else name
    raise unmodelled(node, name if module == "builtins" else path)
