"""Compiles whole functions, and the entry points that h2oviz calls."""

from __future__ import annotations

import ast

from desugaring import desugar
from expressions import computed_defaults
from form import Code, record, unmodelled
from linker import Linker
from modules import Imports
from pruning import ROLES, Pruner, find_solution, without_main, without_replaced
from scopes import COMPREHENSIONS, Scope, parameters_of
from statements import Statements


class Function(Statements):
    def declare_parameters(self, arguments: ast.arguments) -> None:
        if arguments.kwarg:
            raise unmodelled(arguments.kwarg, f"**{arguments.kwarg.arg}")
        positional = arguments.posonlyargs + arguments.args
        defaults = dict(zip(positional[len(positional) - len(arguments.defaults):], arguments.defaults))
        defaults.update({p: d for p, d in zip(arguments.kwonlyargs, arguments.kw_defaults) if d})
        for parameter in parameters_of(arguments):
            flags = ["optional"] * (parameter in defaults) + ["rest"] * (parameter is arguments.vararg)
            flags += ["keyword"] * (parameter in arguments.kwonlyargs)
            self.code.header.append(record("parameter", parameter.arg, *flags))
            self.slot(parameter.arg)
        for name in self.scope.free:
            self.slot(name)
        computed = computed_defaults(arguments)
        captured = [self.code.new_local() for _ in computed]
        for parameter, default in defaults.items():
            given = self.code.new_label()
            self.emit("unset", self.slot(parameter.arg))
            self.emit("unless", given)
            if default not in computed:
                self.compile(default)
            elif self.is_method():
                name = f"${computed.index(default)}"
                self.emit("get_global", self.linker.global_of(self.scope, name))
            else:
                self.emit("load", captured[computed.index(default)])
            self.emit("store", self.slot(parameter.arg))
            self.code.place(given)
        if arguments.vararg:
            self.emit("load", self.slot(arguments.vararg.arg))
            self.call_library("make_tuple", 1)
            self.emit("store", self.slot(arguments.vararg.arg))

    def is_method(self) -> bool:
        outer = self.scope.outer
        in_class = outer is not None and isinstance(outer.node, ast.ClassDef)
        return in_class and isinstance(self.scope.node, ast.FunctionDef)

    def make_cells(self) -> None:
        for name in sorted(filter(self.scope.is_cell, self.scope.captured)):
            self.emit("cell")
            if name in self.scope.parameters:
                self.emit("pick", 0)
                self.emit("load", self.slot(name))
                self.emit("set_cell", name)
            self.emit("store", self.slot(name))

    def comprehend(self, clauses: list[ast.comprehension], item: ast.expr) -> None:
        """The first clause's generator is at the top of the stack."""
        def body() -> None:
            for test in clauses[0].ifs:
                self.branch(test, False, self.blocks[-1].start)
            if clauses[1:]:
                self.compile(clauses[1].iter)
                self.call_library("iter", 1)
                self.comprehend(clauses[1:], item)
            else:
                self.compile(item)
                self.emit("yield")

        self.iterate(clauses[0].target, body, [])

    def compile_whole(self) -> None:
        node = self.scope.node
        self.code.line = getattr(node, "lineno")
        if isinstance(node, COMPREHENSIONS):
            self.code.header.append("parameter items")
            for name in ["$items", *self.scope.free]:
                self.slot(name)
            self.make_cells()
            self.emit("load", 0)
            pairs = isinstance(node, ast.DictComp)
            parts = [getattr(node, part) for part in (("key", "value") if pairs else ("elt",))]
            self.comprehend(node.generators, ast.Tuple(parts, ast.Load()) if pairs else parts[0])
        else:
            assert isinstance(node, (ast.FunctionDef, ast.Lambda))
            self.declare_parameters(node.args)
            self.make_cells()
            if isinstance(node, ast.Lambda):
                self.compile(ast.Return(node.body))
            else:
                self.compile_all(node.body)
        self.emit("none")
        self.emit("return")


def add_hook(linker: Linker, name: str) -> Code:
    code = linker.form.new_function(name, [])
    linker.form.hooks[name] = code.number
    return code


def add_entry_points(linker: Linker, module: Scope, body: list[ast.stmt], solution: str | None) -> None:
    setup = Statements(linker, module, add_hook(linker, "setup"))
    setup.compile_all(body)
    if solution:
        setup.access(solution, "get")
        setup.emit("call", 0)
    else:
        setup.emit("none")
    setup.emit("return")
    for number, role in enumerate(ROLES):
        atom = Statements(linker, module, add_hook(linker, role))
        atom.code.header.append("parameter solution")
        atom.slot("$solution")
        definitions = [node for node in ast.walk(module.node) if getattr(node, "name", "") == role]
        atom.code.line = max(node.lineno for node in definitions)
        if solution:
            atom.emit("load", 0)
            atom.emit("get", role)
        else:
            atom.access(role, "get")
        atom.emit("release", number)
        atom.emit("call", 1)
        atom.emit("return")


def translate(tree: ast.Module) -> str:
    body = without_replaced(without_main(tree.body))
    imports = Imports(ast.Module(body, []))
    body = desugar(ast.Module(body, [])).body
    solution = find_solution(body)
    pruned = ast.Module(Pruner(body, solution).prune(), [])
    linker = Linker(pruned, imports)
    add_entry_points(linker, linker.module, pruned.body, solution)
    for hook in ("error", "truth", "operator"):
        linker.form.hooks[hook] = linker.link("on_" + hook)[1]
    while linker.pending:
        Function(linker, *linker.pending.pop(0)).compile_whole()
    linker.refuse_unmodelled()
    return linker.form.text()
