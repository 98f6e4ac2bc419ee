"""Compiles expressions, each to code that pushes its value."""

from __future__ import annotations

import ast
from collections.abc import Sequence

import modules
from form import Code, unmodelled
from linker import SPECIAL_METHODS, Linker, internal
from pruning import is_special
from scopes import Scope, parameters_of

OPERATORS: dict[type, str] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.FloorDiv: "floordiv",
    ast.Mod: "mod", ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor", ast.LShift: "shl",
    ast.RShift: "shr", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq",
    ast.NotEq: "ne", ast.Is: "same", ast.IsNot: "same",
}
COLLECTIONS: dict[type, str] = {
    ast.List: "list", ast.Tuple: "tuple", ast.Set: "set", ast.ListComp: "list", ast.SetComp: "set",
    ast.DictComp: "dict",
}
CONSTRUCTS = {
    "AsyncFunctionDef": "async def", "Await": "await", "YieldFrom": "yield from", "Match": "match",
    "Starred": "* to unpack", "TryStar": "except*", "Yield": "the value of a yield",
    "MatMult": "the operator @",
}
TEXT_METHODS = ("count", "join")  # the library has them for texts too


def computed_defaults(arguments: ast.arguments) -> list[ast.expr]:
    defaults = [*arguments.defaults, *filter(None, arguments.kw_defaults)]
    return [default for default in defaults if not is_constant(default)]


def is_constant(node: ast.expr) -> bool:
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


class Expressions:
    def __init__(self, linker: Linker, scope: Scope, code: Code) -> None:
        self.linker = linker
        self.scope = scope
        self.code = code
        self.emit = code.emit
        self.in_library = "library" in code.flags
        self.slots: dict[str, int] = {}
        self.caught: list[int] = []  # locals that hold the exceptions being handled

    def compile(self, node: ast.AST) -> None:
        """Call the method that is named after the node's type."""
        kind = type(node).__name__
        method = getattr(self, "on_" + kind, None)
        if not method:
            raise unmodelled(node, CONSTRUCTS.get(kind, kind))
        outer, self.code.line = self.code.line, getattr(node, "lineno", self.code.line)
        method(node)
        self.code.line = outer

    def compile_all(self, nodes: Sequence[ast.AST]) -> None:
        for node in nodes:
            self.compile(node)

    def push_library(self, name: str) -> None:
        kind, number = self.linker.link(name)
        self.emit(kind, number, 0 if kind == "function" else "")

    def call_library(self, name: str, count: int) -> None:
        """On the values at the top of the stack."""
        self.push_library(name)
        for _ in range(count):
            self.emit("roll", count)
        self.emit("call", count)

    def slot(self, name: str) -> int:
        if name not in self.slots:
            self.slots[name] = self.code.new_local()
        return self.slots[name]

    def path_of(self, node: ast.expr) -> str | None:
        """If it is an imported name or a builtin, such as threading.Lock."""
        if isinstance(node, ast.Name) and not self.scope.owner(node.id) and not self.in_library:
            return self.linker.imports.path_of(node)
        if isinstance(node, ast.Attribute):
            outer = self.path_of(node.value)
            if outer and (modules.is_package(outer) or outer.split(".")[0] not in modules.EXPORTS):
                return f"{outer}.{node.attr}"
        return None

    def access(self, name: str, verb: str) -> None:
        """`verb` is get or set."""
        owner = self.scope.owner(name)
        assert owner
        if not owner.is_function:
            self.emit(verb + "_global", self.linker.global_of(owner, name))
        elif owner.is_cell(name):
            self.emit("load", self.slot(name))
            if verb == "set":
                self.emit("roll", 1)
            self.emit(verb + "_cell", name)
        else:
            self.emit("load" if verb == "get" else "store", self.slot(name))

    def on_Name(self, node: ast.Name) -> None:
        owner = self.scope.owner(node.id)
        if owner and (owner.is_function or not self.in_library):
            self.access(node.id, "get")
        elif self.in_library:
            self.push_library(node.id)
        elif node.id == "__name__":
            self.emit("text", "solution")
        else:
            self.push_library(modules.library_name(node, self.linker.imports.path_of(node)))

    def attribute_name(self, node: ast.Attribute) -> str:
        if self.in_library:
            return internal(node.attr)
        if is_special(node.attr) and node.attr not in SPECIAL_METHODS:
            raise unmodelled(node, node.attr)
        return node.attr

    def on_Attribute(self, node: ast.Attribute) -> None:
        path = self.path_of(node)
        if path:
            self.push_library(modules.library_name(node, path))
        else:
            self.compile(node.value)
            self.emit("get", self.attribute_name(node))
            if not self.in_library and not self.caught:
                self.linker.reads.append(node)

    def on_Constant(self, node: ast.Constant) -> None:
        self.code.constant(node)

    def opaque_of(self, parts: Sequence[ast.expr]) -> None:
        for part in parts:
            self.compile(part)
            self.emit("pop")
        self.emit("opaque")

    def on_JoinedStr(self, node: ast.JoinedStr) -> None:
        self.opaque_of([part.value for part in node.values if isinstance(part, ast.FormattedValue)])

    def operate(self, node: ast.AST, operator: ast.AST) -> None:
        kind = type(operator)
        if kind in (ast.In, ast.NotIn, ast.Pow):
            self.call_library("power" if kind is ast.Pow else "is_in", 2)
        elif kind in OPERATORS:
            self.code.native(OPERATORS[kind], 2)
        else:
            raise unmodelled(node, CONSTRUCTS[kind.__name__])
        if kind in (ast.IsNot, ast.NotIn):
            self.code.native("not", 1)

    def on_BinOp(self, node: ast.BinOp) -> None:
        self.compile_all([node.left, node.right])
        self.operate(node, node.op)

    def choose(self, test: ast.expr, chosen: ast.expr, other: ast.expr) -> None:
        otherwise, end = self.code.new_label(), self.code.new_label()
        self.compile(test)
        self.emit("unless", otherwise)
        self.compile(chosen)
        self.emit("jump", end)
        self.code.place(otherwise)
        self.compile(other)
        self.code.place(end)

    def on_IfExp(self, node: ast.IfExp) -> None:
        self.choose(node.test, node.body, node.orelse)

    def on_UnaryOp(self, node: ast.UnaryOp) -> None:
        if isinstance(node.op, ast.Not):
            self.choose(node.operand, ast.Constant(False), ast.Constant(True))
            return
        self.compile(node.operand)
        self.code.native("neg", 1)
        if isinstance(node.op, ast.UAdd):
            self.code.native("neg", 1)
        elif isinstance(node.op, ast.Invert):
            self.emit("int", 1)
            self.code.native("sub", 2)

    def on_BoolOp(self, node: ast.BoolOp) -> None:
        end = self.code.new_label()
        for value in node.values[:-1]:
            self.compile(value)
            self.emit("pick", 0)
            self.emit("if" if isinstance(node.op, ast.Or) else "unless", end)
            self.emit("pop")
        self.compile(node.values[-1])
        self.code.place(end)

    def branch(self, test: ast.expr, when: bool, label: int) -> None:
        """Jump if its truth is `when`. Each part is tested once, since a test can be a step."""
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            self.branch(test.operand, not when, label)
        elif isinstance(test, ast.BoolOp):
            decides, after = isinstance(test.op, ast.Or), self.code.new_label()
            for value in test.values[:-1]:
                self.branch(value, decides, label if decides == when else after)
            self.branch(test.values[-1], when, label)
            self.code.place(after)
        else:
            self.compile(test)
            self.emit("if" if when else "unless", label)

    def on_Compare(self, node: ast.Compare) -> None:
        failed, end = self.code.new_label(), self.code.new_label()
        self.compile(node.left)
        for operator, right in zip(node.ops[:-1], node.comparators):
            self.compile(right)
            self.emit("roll", 1)
            self.emit("pick", 1)
            self.operate(node, operator)
            self.emit("unless", failed)
        self.compile(node.comparators[-1])
        self.operate(node, node.ops[-1])
        if len(node.ops) > 1:
            self.emit("jump", end)
            self.code.place(failed)
            self.emit("pop")
            self.emit("false")
            self.code.place(end)

    def on_NamedExpr(self, node: ast.NamedExpr) -> None:
        if self.scope.yields:
            raise unmodelled(node, ":= in a comprehension or a generator")
        self.compile(node.value)
        self.emit("pick", 0)
        self.access(node.target.id, "set")

    def on_Subscript(self, node: ast.Subscript) -> None:
        self.compile_all([node.value, node.slice])
        self.call_library("get_item", 2)

    def on_Slice(self, node: ast.Slice) -> None:
        self.compile_all([part or ast.Constant(None) for part in (node.lower, node.upper, node.step)])
        self.call_library("Slice", 3)

    def vector_of(self, items: Sequence[ast.expr]) -> None:
        if not any(isinstance(item, ast.Starred) for item in items):
            self.compile_all(items)
            self.code.native("vector", len(items))
            return
        self.code.native("vector", 0)
        for item in items:
            if isinstance(item, ast.Starred):
                self.compile(item.value)
                self.call_library("items_of", 1)
            else:
                self.vector_of([item])
            self.call_library("extended", 2)

    def on_List(self, node: ast.List | ast.Tuple | ast.Set) -> None:
        self.vector_of(node.elts)
        self.call_library("make_" + COLLECTIONS[type(node)], 1)

    on_Tuple = on_Set = on_List

    def on_Dict(self, node: ast.Dict) -> None:
        if None in node.keys:
            raise unmodelled(node, "** to unpack")
        self.vector_of([part for pair in zip(node.keys, node.values) for part in pair if part])
        self.call_library("make_dict", 1)

    def push_closure(self, node: ast.AST, name: str, defaults: Sequence[ast.expr]) -> None:
        inner = self.scope.inner[node]
        for variable in inner.free:
            self.emit("load", self.slot(variable))
        self.compile_all(defaults)
        number = self.linker.add_function(inner, name, self.in_library)
        self.emit("function", number, len(inner.free) + len(defaults))

    def on_Lambda(self, node: ast.Lambda) -> None:
        self.push_closure(node, "lambda", computed_defaults(node.args))

    def on_GeneratorExp(self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp) -> None:
        self.push_closure(node, "comprehension", [])
        self.compile(node.generators[0].iter)
        self.call_library("iter", 1)
        self.emit("call", 1)
        if type(node) in COLLECTIONS:
            self.call_library(COLLECTIONS[type(node)], 1)

    on_ListComp = on_SetComp = on_DictComp = on_GeneratorExp

    def base_of(self, scope: Scope) -> int:
        """The number of a class's base."""
        node, outer = scope.node, scope.outer
        assert isinstance(node, ast.ClassDef) and outer
        if len(node.bases) > 1 or node.keywords or node.decorator_list:
            raise unmodelled(node, "a class with several bases, a metaclass or a decorator")
        if not node.bases:
            return self.linker.link("object")[1]
        base = node.bases[0]
        if self.in_library:
            return self.linker.link(ast.unparse(base))[1]
        owner = outer.owner(base.id) if isinstance(base, ast.Name) else None
        earlier = [
            self.linker.classes[other]
            for other in (owner.inner if owner else ())
            if isinstance(other, ast.ClassDef) and other.name == ast.unparse(base)
            if other in self.linker.classes and other.lineno < node.lineno
        ]
        path = None if owner else self.path_of(base)
        kind, number = self.linker.link(modules.library_name(base, path)) if path else ("", -1)
        if not earlier and kind != "class":
            raise unmodelled(node, f"{ast.unparse(base)} as a base class")
        return earlier[-1] if earlier else number

    def push_super(self, call: ast.Call, method: ast.Attribute) -> ast.expr:
        """Returns the receiver."""
        owner = self.scope.outer
        if not owner or not isinstance(owner.node, ast.ClassDef) or not self.scope.parameters:
            raise unmodelled(call, "super() outside a method")
        receiver = self.scope.parameters[0]
        if list(map(ast.unparse, call.args)) not in ([], [owner.node.name, receiver]):
            raise unmodelled(call, "super() for another class")
        self.emit("class", self.base_of(owner))
        self.emit("get", self.attribute_name(method))
        return ast.Name(receiver, ast.Load())

    def check_library_call(self, node: ast.Call, path: str) -> None:
        """The real function may take more than its model, so that is no TypeError."""
        model: ast.AST | None = self.linker.definition(modules.library_name(node.func, path))
        while isinstance(model, ast.ClassDef):
            inherited = self.linker.library.get(ast.unparse(model.bases[0])) if model.bases else None
            own = [member for member in model.body if getattr(member, "name", "") == "__init__"]
            model = own[0] if own else inherited
        if isinstance(model, ast.FunctionDef):
            names = [parameter.arg for parameter in parameters_of(model.args)]
            most = len(model.args.args) - (model.name == "__init__")
            extra = [keyword.arg for keyword in node.keywords if keyword.arg not in names]
            if extra or (len(node.args) > most and not model.args.vararg):
                what = f"the argument {extra[0]}" if extra else f"{len(node.args)} arguments"
                raise unmodelled(node, f"{ast.unparse(node.func)}() with {what}")

    def call_native(self, name: str, arguments: Sequence[ast.expr]) -> None:
        if name == "mentions":
            self.emit(str(ast.literal_eval(arguments[0]) in self.linker.features).lower())
        elif name == "opaque":
            self.emit("opaque")
        elif name == "new":
            self.emit("new", self.linker.link(ast.unparse(arguments[0]))[1])
        else:
            self.compile_all(arguments)
            self.code.native(name, len(arguments))

    def on_Call(self, node: ast.Call) -> None:
        callee, arguments = node.func, list(node.args)
        names = [keyword.arg for keyword in node.keywords]
        values = [keyword.value for keyword in node.keywords]
        starred = any(isinstance(argument, ast.Starred) for argument in arguments)
        if None in names:
            raise unmodelled(node, "** to unpack")
        receiver = callee.value if isinstance(callee, ast.Attribute) else None
        method = callee.attr if isinstance(callee, ast.Attribute) else ""
        if method == "acquire" and "block" in names:
            raise unmodelled(node, "acquire() with the argument block")
        if self.in_library and isinstance(receiver, ast.Name) and receiver.id == "native":
            self.call_native(method, arguments)
            return
        if method == "format" and isinstance(receiver, ast.Constant):
            self.opaque_of(arguments + values)
            return
        if isinstance(receiver, ast.Call) and getattr(receiver.func, "id", "") == "super":
            assert isinstance(callee, ast.Attribute)
            arguments.insert(0, self.push_super(receiver, callee))
        elif path := self.path_of(callee):
            self.check_library_call(node, path)
            self.compile(callee)
            if path == "builtins.print" and starred:
                arguments = [ast.List(arguments, ast.Load())]
                starred = False
        elif receiver and method in TEXT_METHODS and len(arguments) == 1 and not self.in_library:
            self.compile(receiver)
            self.call_library(method + "_method", 1)
        else:
            self.compile(callee)
        if starred and names:
            raise unmodelled(node, "* together with named arguments")
        if starred:
            self.vector_of(arguments)
            self.code.native("apply", 2)
        else:
            self.compile_all(arguments + values)
            self.emit("call", len(arguments + values), *names)
