"""Numbers a program's classes, functions and globals. Of the library, only what is used is kept."""

from __future__ import annotations

import ast
import builtins
from collections import Counter

import modules
from form import Code, Form, unmodelled
from pruning import is_special
from scopes import Scope, analyse, walk

SPECIAL_METHODS = (
    "__init__ __enter__ __exit__ __len__ __bool__ __iter__ __next__ __contains__ __getitem__ "
    "__setitem__ __delitem__"
).split()

# A barrier that can break is not the machine's, and is slower to search.
BREAKS_BARRIERS = {"reset", "abort", "broken", "n_waiting", "timeout"}
REUSES_EVENTS = {"clear", "is_set", "isSet", "timeout"}


def internal(name: str) -> str:
    """The library's private attributes get names that no Python code can spell."""
    private = name.startswith("_") and not is_special(name) and name != "_value"
    return "$" + name.lstrip("_") if private else name


def stores_in(node: ast.AST) -> list[ast.Attribute]:
    attributes = [inner for inner in walk(node) if isinstance(inner, ast.Attribute)]
    return [attribute for attribute in attributes if not isinstance(attribute.ctx, ast.Load)]


def own_stores(method: ast.stmt) -> list[ast.Attribute]:
    """Those to attributes of its receiver."""
    if not isinstance(method, ast.FunctionDef) or not method.args.args:
        return []
    return [s for s in stores_in(method) if ast.unparse(s.value) == method.args.args[0].arg]


def features_of(tree: ast.AST) -> set[str]:
    """The attributes that it mentions; and `timeout` and `except` if it may use those."""
    features = set()
    for node in walk(tree):
        if isinstance(node, ast.Attribute):
            features.add(node.attr)
        elif isinstance(node, ast.ExceptHandler) or getattr(node, "name", "") == "__exit__":
            features.add("except")
        elif isinstance(node, ast.Call):
            name = ast.unparse(node.func).rpartition(".")[2]
            most = {"wait": 0, "Barrier": 2}.get(name)
            named = [keyword.arg for keyword in node.keywords]
            if most is not None and (len(node.args) > most or "timeout" in named):
                features.add("timeout")
    return features


class Linker:
    def __init__(self, tree: ast.Module, imports: modules.Imports) -> None:
        self.form = Form()
        self.imports = imports
        self.module = analyse(tree)
        self.features = features_of(tree)
        self.library = {getattr(node, "name"): node for node in modules.read_library().body}
        self.linked: dict[str, tuple[str, int]] = {}
        self.classes: dict[ast.AST, int] = {}
        self.globals: dict[tuple[Scope, str], int] = {}
        self.pending: list[tuple[Scope, Code]] = []  # functions that are yet to be compiled
        self.reads: list[ast.Attribute] = []  # by the user's code, outside `except` clauses
        self.lacking = {name: kind.__name__ for kind in (float, int, str) for name in dir(kind)}
        self.stores = stores_in(tree)
        self.methods = [
            member
            for scope in self.module.all()
            if isinstance(scope.node, ast.ClassDef)
            for member in scope.node.body
            if isinstance(member, ast.FunctionDef)
        ]
        own = {store for method in self.methods for store in own_stores(method)}
        self.foreign = [store for store in self.stores if store not in own]
        self.changing = self.find_changing(tree)

    def find_changing(self, tree: ast.Module) -> set[str]:
        """All attributes but those that only constructors set, each once."""
        settled: set[ast.AST] = set()
        again = any(
            isinstance(node, ast.Attribute)
            and node.attr == "__init__"
            and ast.unparse(node.value)[:1].islower()
            and not ast.unparse(node.value).startswith(("super(", "threading."))
            for node in walk(tree)
        )
        for method in self.methods:
            if method.name == "__init__" and not again:
                counts = Counter(store.attr for store in own_stores(method))
                plain = [s for s in method.body if isinstance(s, (ast.Assign, ast.AnnAssign))]
                once = {store for store in own_stores(method) if counts[store.attr] == 1}
                settled |= once & {store for statement in plain for store in stores_in(statement)}
        return {store.attr for store in self.stores if store not in settled}

    def global_of(self, owner: Scope, name: str) -> int:
        """A variable of the module or of a class."""
        if (owner, name) not in self.globals:
            assigned = owner is not self.module and any(s.attr == name for s in self.stores)
            final = owner.writes[name] == 1 and not assigned
            self.globals[owner, name] = self.form.new_global(name, "final" if final else "")
        return self.globals[owner, name]

    def add_function(self, scope: Scope, name: str, in_library: bool) -> int:
        flags = ["library"] * in_library + ["generator"] * scope.yields
        code = self.form.new_function(name, flags)
        self.pending.append((scope, code))
        return code.number

    def definition(self, name: str) -> ast.stmt | None:
        if name == "Barrier" and self.features & BREAKS_BARRIERS:
            name = "BreakableBarrier"
        if name == "Event" and not self.features & REUSES_EVENTS:
            name = "OneShotEvent"
        return self.library.get(name + "_") or self.library.get(name)

    def link(self, name: str) -> tuple[str, int]:
        """A class or a function of the library, by its kind and its number."""
        name = name.rstrip("_")
        node = self.definition(name)
        if name in self.linked:
            pass
        elif node is None:
            base = getattr(builtins, name).__base__.__name__
            number = self.form.new_class(name, self.link("Raised" if base == "object" else base)[1])
            self.add_unmodelled(number, name, {"__init__"})
            self.linked[name] = ("class", number)
        elif isinstance(node, ast.ClassDef):
            self.link_class(name, node)
        else:
            self.linked[name] = ("function", self.add_function(analyse(node).inner[node], name, True))
        return self.linked[name]

    def members_of(self, node: ast.stmt | None) -> set[str]:
        if not isinstance(node, ast.ClassDef):
            return set()
        names = {getattr(member, "name", "") for member in node.body}
        names |= {store.attr for member in node.body for store in own_stores(member)}
        inherited = [self.members_of(self.library.get(ast.unparse(base))) for base in node.bases]
        return {internal(name) for name in names}.union(*inherited)

    def add_unmodelled(self, number: int, name: str, modelled: set[str]) -> None:
        if self.features - modelled:
            for attribute in sorted(self.features & modules.real_attributes(name) - modelled):
                self.form.add_member(number, "unmodelled", attribute)
                self.lacking[attribute] = name

    def refuse_unmodelled(self) -> None:
        """An attribute that only a real object has. If some class has one of the same name, only a
        run can tell which is meant."""
        for node in sorted(self.reads, key=lambda read: read.lineno):
            if node.attr in self.lacking.keys() - self.form.members - {"name", "ident"}:
                raise unmodelled(node, f"{self.lacking[node.attr]}.{node.attr}")

    def link_class(self, name: str, node: ast.ClassDef) -> None:
        base = self.link(ast.unparse(node.bases[0]))[1] if node.bases else -1
        number = self.form.new_class(name, base, "library")
        self.linked[name] = ("class", number)
        scope = analyse(node).inner[node]
        for member in node.body:
            for store in own_stores(member):
                hidden = "hidden" if store.attr.startswith("__") else ""
                self.form.add_member(number, "field", internal(store.attr), hidden)
            if isinstance(member, ast.FunctionDef):
                if member.name.startswith("_") or member.name in self.wanted_methods():
                    self.add_method(number, scope.inner[member], internal(member.name), True)
        self.add_unmodelled(number, name, self.members_of(node))

    def wanted_methods(self) -> set[str]:
        """The public ones that the file or the library itself calls."""
        return self.features | {"acquire", "release", "run", "append", "extend", "put", "get", "add"}

    def add_method(self, owner: int, scope: Scope, name: str, in_library: bool) -> None:
        assert isinstance(scope.node, ast.FunctionDef)
        flags = []
        for decorator in map(ast.unparse, scope.node.decorator_list):
            if decorator not in ("staticmethod", "property"):
                raise unmodelled(scope.node, f"the decorator {decorator}")
            flags.append("getter" if decorator == "property" else "static")
        if scope.free:
            raise unmodelled(scope.node, f"an outer function's {scope.free[0]} in a method")
        if is_special(name) and name not in SPECIAL_METHODS and not in_library:
            raise unmodelled(scope.node, f"the method {name}")
        self.form.add_member(owner, "method", name, self.add_function(scope, name, in_library), *flags)

    def add_class(self, scope: Scope, base: int) -> int:
        """One of the user's. It gets a field for each attribute that any code might give it."""
        node = scope.node
        assert isinstance(node, ast.ClassDef)
        number = self.classes[node] = self.form.new_class(node.name, base)
        for store in [store for member in node.body for store in own_stores(member)] + self.foreign:
            if ast.unparse(store.value) != node.name:
                final = "" if store.attr in self.changing else "final"
                self.form.add_member(number, "field", store.attr, final)
        methods = {member.name for member in node.body if isinstance(member, ast.FunctionDef)}
        added = [store.attr for store in self.foreign if ast.unparse(store.value) == node.name]
        for name in dict.fromkeys([*scope.writes, *added]):
            if name not in methods:
                self.form.add_member(number, "static", name, self.global_of(scope, name))
            elif scope.writes[name] > 1 or name in added:
                raise unmodelled(node, f"two definitions of {node.name}.{name}")
        for member in node.body:
            if isinstance(member, ast.FunctionDef):
                self.add_method(number, scope.inner[member], member.name, False)
        return number
