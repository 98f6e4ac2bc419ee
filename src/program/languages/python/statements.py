"""Compiles statements. Between two of them the operand stack is empty."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence

from desugaring import MANAGED_BODY
from expressions import Expressions, computed_defaults
from form import Code, unmodelled
from linker import Linker
from scopes import Scope

Emitter = Callable[[], None]


class Block:
    """A loop, or else something to do on every way out."""

    def __init__(self, handler: int | None, clean_up: Emitter | None = None) -> None:
        self.handler = handler  # the one outside it
        self.clean_up = clean_up
        self.start = self.end = -1


class Statements(Expressions):
    def __init__(self, linker: Linker, scope: Scope, code: Code) -> None:
        super().__init__(linker, scope, code)
        self.blocks: list[Block] = []

    def assign(self, target: ast.expr) -> None:
        """Pop a value into it."""
        if isinstance(target, ast.Name):
            self.access(target.id, "set")
        elif isinstance(target, ast.Attribute):
            if self.path_of(target):
                raise unmodelled(target, f"an assignment to {ast.unparse(target)}")
            self.compile(target.value)
            self.emit("roll", 1)
            self.emit("set", self.attribute_name(target))
        elif isinstance(target, ast.Subscript):
            self.compile_all([target.value, target.slice])
            self.emit("roll", 2)
            self.call_library("set_item", 3)
            self.emit("pop")
        elif isinstance(target, (ast.Tuple, ast.List)):
            self.emit("int", len(target.elts))
            self.call_library("unpack", 2)
            for index, part in enumerate(target.elts):
                self.emit("pick", 0)
                self.emit("int", index)
                self.code.native("at", 2)
                self.assign(part)
            self.emit("pop")
        else:
            raise unmodelled(target, "* to unpack")

    def on_Assign(self, node: ast.Assign) -> None:
        first, value = node.targets[0], node.value
        if len(node.targets) == 1 and isinstance(first, ast.Tuple) and isinstance(value, ast.Tuple):
            if len(first.elts) == len(value.elts):
                self.compile_all(value.elts)
                for index, part in enumerate(first.elts):
                    self.emit("roll", len(first.elts) - 1 - index)
                    self.assign(part)
                return
        self.compile(value)
        if isinstance(first, ast.Name) and not self.in_library:
            self.emit("name", first.id)
        for target in node.targets[:-1]:
            self.emit("pick", 0)
            self.assign(target)
        self.assign(node.targets[-1])

    def on_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.on_Assign(ast.Assign([node.target], node.value))

    def on_AugAssign(self, node: ast.AugAssign) -> None:
        target = node.target
        if isinstance(target, ast.Attribute):
            self.compile(target.value)
            self.emit("pick", 0)
            self.emit("get", self.attribute_name(target))
        elif isinstance(target, ast.Subscript):
            self.compile_all([target.value, target.slice])
            self.emit("pick", 1)
            self.emit("pick", 1)
            self.call_library("get_item", 2)
        else:
            self.compile(target)
        self.compile(node.value)
        if isinstance(node.op, (ast.Add, ast.Mult)) and not self.in_library:
            self.call_library("add_to" if isinstance(node.op, ast.Add) else "multiply_by", 2)
        else:
            self.operate(node, node.op)
        if isinstance(target, ast.Attribute):
            self.emit("set", self.attribute_name(target))
        elif isinstance(target, ast.Subscript):
            self.call_library("set_item", 3)
            self.emit("pop")
        else:
            self.assign(target)

    def on_Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if not isinstance(target, ast.Subscript):
                raise unmodelled(node, "del on a variable or an attribute")
            self.compile_all([target.value, target.slice])
            self.call_library("delete_item", 2)
            self.emit("pop")

    def on_Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Yield):
            if any(block.clean_up for block in self.blocks) and self.code.name != MANAGED_BODY:
                raise unmodelled(node, "yield inside with or finally")
            self.compile(node.value.value or ast.Constant(None))
            self.emit("yield")
        elif not isinstance(node.value, ast.Constant):
            self.compile(node.value)
            self.emit("pop")

    def on_Pass(self, node: ast.stmt) -> None:
        """Imports and declarations have had their effect already."""

    on_Import = on_ImportFrom = on_Global = on_Nonlocal = on_Pass

    def on_If(self, node: ast.If) -> None:
        otherwise, end = self.code.new_label(), self.code.new_label()
        self.branch(node.test, False, otherwise)
        self.compile_all(node.body)
        self.emit("jump", end)
        self.code.place(otherwise)
        self.compile_all(node.orelse)
        self.code.place(end)

    def loop(self, test: Callable[[int], None], body: Emitter, orelse: Sequence[ast.stmt]) -> None:
        """`test` jumps to the label that it is given, once the loop is over."""
        block, over = Block(self.code.handler), self.code.new_label()
        block.start, block.end = self.code.place(self.code.new_label()), self.code.new_label()
        test(over)
        self.blocks.append(block)
        body()
        self.blocks.pop()
        self.emit("jump", block.start)
        self.code.place(over)
        self.compile_all(orelse)
        self.code.place(block.end)

    def on_While(self, node: ast.While) -> None:
        self.loop(
            lambda over: self.branch(node.test, False, over),
            lambda: self.compile_all(node.body),
            node.orelse,
        )

    def iterate(self, target: ast.expr, body: Emitter, orelse: Sequence[ast.stmt]) -> None:
        """Over the generator at the top of the stack."""
        generator = self.code.hold()

        def advance(over: int) -> None:
            self.emit("load", generator)
            self.code.native("resume", 1)
            item = self.code.hold()
            self.emit("unset", item)
            self.emit("if", over)
            self.emit("load", item)
            self.code.spare_locals.append(item)
            self.assign(target)

        self.loop(advance, body, orelse)
        self.code.spare_locals.append(generator)

    def on_For(self, node: ast.For) -> None:
        self.compile(node.iter)
        self.call_library("iter", 1)
        self.iterate(node.target, lambda: self.compile_all(node.body), node.orelse)

    def leave(self, to_loop: bool, last: Callable[[], None]) -> None:
        """Clean up the blocks inside the innermost loop, or all of them, and then emit `last`."""
        blocks, handler = self.blocks, self.code.handler
        while self.blocks and (self.blocks[-1].clean_up or not to_loop):
            block, self.blocks = self.blocks[-1], self.blocks[:-1]
            self.code.handler = block.handler
            if block.clean_up:
                block.clean_up()
        last()
        self.blocks, self.code.handler = blocks, handler

    def on_Break(self, node: ast.Break) -> None:
        self.leave(True, lambda: self.emit("jump", self.blocks[-1].end))

    def on_Continue(self, node: ast.Continue) -> None:
        self.leave(True, lambda: self.emit("jump", self.blocks[-1].start))

    def on_Return(self, node: ast.Return) -> None:
        self.compile(node.value or ast.Constant(None))
        if not any(block.clean_up for block in self.blocks):
            self.emit("return")
            return
        result = self.code.hold()
        self.leave(False, lambda: self.finish_with(result, "return"))

    def finish_with(self, local: int, operation: str) -> None:
        self.emit("load", local)
        self.emit(operation)
        self.code.spare_locals.append(local)

    def on_Raise(self, node: ast.Raise) -> None:
        if node.exc:
            self.compile(node.exc)
            self.call_library("to_raise", 1)
        elif self.caught:
            self.emit("load", self.caught[-1])
        else:
            raise unmodelled(node, "a bare raise outside except")
        self.emit("throw")

    def on_Assert(self, node: ast.Assert) -> None:
        holds = self.code.new_label()
        self.branch(node.test, True, holds)
        self.compile(node.msg or ast.Constant(ast.unparse(node.test)))
        self.call_library("AssertionError", 1)
        self.emit("throw")
        self.code.place(holds)

    def protect(self, body: Emitter, clean_up: Emitter | None) -> int:
        """Returns the label that catches what the body throws."""
        outer, handler = self.code.handler, self.code.new_label()
        self.code.handler = handler
        blocks = self.blocks
        self.blocks = blocks + [Block(outer, clean_up)] if clean_up else blocks
        self.emit("none")  # so that the range is never empty
        self.emit("pop")
        body()
        self.blocks, self.code.handler = blocks, outer
        return handler

    def catch(self, node: ast.Try) -> None:
        handler = self.protect(lambda: self.compile_all(node.body), None)
        end = self.code.new_label()
        self.compile_all(node.orelse)
        self.emit("jump", end)
        self.code.place(handler)
        self.caught.append(self.code.hold())
        for clause in node.handlers:
            other = self.code.new_label()
            if clause.type:
                self.emit("load", self.caught[-1])
                self.compile(clause.type)
                self.call_library("isinstance", 2)
                self.emit("unless", other)
            if clause.name:
                self.emit("load", self.caught[-1])
                self.access(clause.name, "set")
            self.compile_all(clause.body)
            self.emit("jump", end)
            self.code.place(other)
        self.finish_with(self.caught.pop(), "throw")
        self.code.place(end)

    def on_Try(self, node: ast.Try) -> None:
        if not node.finalbody:
            self.catch(node)
            return
        end = self.code.new_label()
        handler = self.protect(
            lambda: self.catch(node) if node.handlers else self.compile_all(node.body),
            lambda: self.compile_all(node.finalbody),
        )
        self.compile_all(node.finalbody)
        self.emit("jump", end)
        self.code.place(handler)
        exception = self.code.hold()
        self.compile_all(node.finalbody)
        self.finish_with(exception, "throw")
        self.code.place(end)

    def on_With(self, node: ast.With, first: int = 0) -> None:
        if first == len(node.items):
            self.compile_all(node.body)
            return
        item, end = node.items[first], self.code.new_label()
        self.compile(item.context_expr)
        self.emit("pick", 0)
        manager = self.code.hold()
        self.emit("invoke", 0, "__enter__")
        if item.optional_vars:
            self.assign(item.optional_vars)
        else:
            self.emit("pop")

        def clean_up() -> None:
            self.emit("load", manager)
            self.compile_all([ast.Constant(None)] * 3)
            self.emit("invoke", 3, "__exit__")
            self.emit("pop")

        handler = self.protect(lambda: self.on_With(node, first + 1), clean_up)
        clean_up()
        self.emit("jump", end)
        self.code.place(handler)
        self.emit("load", manager)
        self.call_library("exit_raising", 2)
        self.emit("pop")
        self.code.place(end)
        self.code.spare_locals.append(manager)

    def on_FunctionDef(self, node: ast.FunctionDef) -> None:
        defaults = computed_defaults(node.args)
        if isinstance(self.scope.node, ast.ClassDef):
            for index, default in enumerate(defaults):
                self.compile(default)
                self.emit("set_global", self.linker.global_of(self.scope.inner[node], f"${index}"))
            return
        if node.decorator_list:
            raise unmodelled(node, f"the decorator {ast.unparse(node.decorator_list[0])}")
        self.push_closure(node, node.name, defaults)
        self.access(node.name, "set")

    def on_ClassDef(self, node: ast.ClassDef) -> None:
        scope = self.scope.inner[node]
        for member in node.body:
            variable = isinstance(member, (ast.Assign, ast.AnnAssign))
            if variable and isinstance(getattr(member, "value"), ast.Lambda):
                raise unmodelled(member, "a lambda as a method")
            if variable and self.scope.is_function:
                raise unmodelled(member, "a variable of a class that is inside a function")
        number = self.linker.add_class(scope, self.base_of(scope))
        Statements(self.linker, scope, self.code).compile_all(node.body)
        self.emit("class", number)
        self.access(node.name, "set")
