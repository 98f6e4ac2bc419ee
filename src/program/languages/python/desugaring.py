"""Rewrites plain uses of @dataclass, @contextmanager and Enum as ordinary classes and functions.

A name that begins with $ is the library's. What is not rewritten here is refused later.
"""

from __future__ import annotations

import ast

from form import unmodelled
from scopes import walk

MANAGED_BODY = "$body"  # a generator that is always run to its end, so it may yield inside `with`


def last_name(node: ast.expr) -> str:
    return ast.unparse(node).rpartition(".")[2]


def from_library(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name("$" + name, ast.Load()), list(arguments), [])


def parsed(text: str, place: ast.AST) -> ast.stmt:
    node = ast.parse(text).body[0]
    for inner in ast.walk(node):
        ast.copy_location(inner, place)
    return node


def rewrite_manager(node: ast.FunctionDef) -> None:
    if node.args.vararg or node.args.kwonlyargs or node.args.posonlyargs:
        raise unmodelled(node, "@contextmanager with * or / among the parameters")
    names = [parameter.arg for parameter in node.args.args]
    body = parsed(f"def body({', '.join(names)}): pass", node)
    assert isinstance(body, ast.FunctionDef)
    body.name, body.body = MANAGED_BODY, node.body
    call = ast.Call(ast.Name(MANAGED_BODY, ast.Load()), [ast.Name(n, ast.Load()) for n in names], [])
    node.body = [body, ast.Return(from_library("Managed", call))]
    node.decorator_list.pop()


def rewrite_dataclass(node: ast.ClassDef) -> None:
    parameters, stores = ["self"], []
    for member in list(node.body):
        if isinstance(member, ast.AnnAssign) and "ClassVar" not in ast.unparse(member.annotation):
            name, value = ast.unparse(member.target), member.value
            default, stored = ast.unparse(value) if value else "", name
            if isinstance(value, ast.Call) and last_name(value.func) == "field":
                options = {option.arg: ast.unparse(option.value) for option in value.keywords}
                if set(options) - {"default", "default_factory", "repr", "compare"}:
                    raise unmodelled(value, ast.unparse(value))
                default = options.get("default", "None" if "default_factory" in options else "")
                if "default_factory" in options:
                    stored = f"({options['default_factory']})() if {name} is None else {name}"
            parameters.append(f"{name}={default}" if default else name)
            stores.append(f"self.{name} = {stored}")
            node.body.remove(member)
        elif isinstance(member, ast.FunctionDef) and member.name == "__init__":
            raise unmodelled(member, "__init__ in a dataclass")
    for member in node.body:
        if isinstance(member, ast.FunctionDef) and member.name == "__post_init__":
            member.name = "_post_init"
            stores.append("self._post_init()")
    body = "; ".join(stores) or "pass"
    try:
        node.body.append(parsed(f"def __init__({', '.join(parameters)}): {body}", node))
    except SyntaxError as error:
        raise unmodelled(node, "a dataclass field with no default after one that has one") from error
    node.bases, node.decorator_list = [ast.Name("$Record", ast.Load())], []


def rewrite_enum(node: ast.ClassDef, tree: ast.Module) -> None:
    """Only if its members are distinct constants, and it is used only to name or loop over them."""
    members: dict[str, ast.Assign] = {}
    values: list[object] = []
    for member in node.body:
        if isinstance(member, ast.Assign) and len(member.targets) == 1:
            automatic = last_name(member.value) == "auto()" and values == list(range(1, len(values) + 1))
            if not automatic and not isinstance(member.value, ast.Constant):
                return
            values.append(len(values) + 1 if automatic else ast.literal_eval(member.value))
            members[ast.unparse(member.targets[0])] = member
        elif not isinstance(member, ast.Expr):
            return
    for loop in walk(tree):
        if isinstance(loop, (ast.For, ast.comprehension)) and ast.unparse(loop.iter) == node.name:
            listed = parsed(f"({''.join(f'{node.name}.{name}, ' for name in members)})", loop.iter)
            assert isinstance(listed, ast.Expr)
            loop.iter = listed.value
    mentions = sum(isinstance(inner, ast.Name) and inner.id == node.name for inner in walk(tree))
    naming = [inner for inner in walk(tree) if isinstance(inner, ast.Attribute) and inner.attr in members]
    if len(set(values)) < len(values) or mentions != sum(ast.unparse(n.value) == node.name for n in naming):
        return
    for (name, member), value in zip(members.items(), values):
        member.value = from_library("Member", ast.Constant(name), ast.parse(repr(value), mode="eval").body)
    node.bases = []


def desugar(tree: ast.Module) -> ast.Module:
    definitions = [node for node in ast.walk(tree) if isinstance(node, (ast.FunctionDef, ast.ClassDef))]
    own = {node.name for node in definitions}

    def names(nodes: list[ast.expr]) -> list[str]:
        return ["" if last_name(node) in own else last_name(node) for node in nodes]

    for node in definitions:
        if isinstance(node, ast.FunctionDef):
            if names(node.decorator_list)[-1:] == ["contextmanager"]:
                rewrite_manager(node)
        elif names(node.decorator_list) == ["dataclass"] and not node.bases:
            rewrite_dataclass(node)
        elif names(node.bases) == ["Enum"]:
            rewrite_enum(node, tree)
    return ast.fix_missing_locations(tree)
