"""Writes the common form, which ../README.md defines."""

from __future__ import annotations

import ast


class Refusal(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line
        self.cause = cause


def unmodelled(node: ast.AST, what: str) -> Refusal:
    return Refusal(getattr(node, "lineno", 0), f"uses {what}, which is not modelled")


def record(*words: object) -> str:
    return " ".join(str(word) for word in words if word != "")


class Code:
    """One function. Whatever is emitted is protected by the label in `handler`, if any."""

    def __init__(self, name: str, number: int, flags: list[str]) -> None:
        self.name = name
        self.number = number
        self.flags = flags
        self.line = 0
        self.handler: int | None = None
        self.locals = 0
        self.spare_locals: list[int] = []
        self.header: list[str] = []
        self.body: list[str] = []
        self.labels = 0
        self.protected: tuple[int, int] | None = None  # the open range's start, and its handler

    def new_local(self) -> int:
        self.locals += 1
        return self.locals - 1

    def hold(self) -> int:
        """Pop a value into a temporary local, which `spare_locals` takes back."""
        local = self.spare_locals.pop() if self.spare_locals else self.new_local()
        self.emit("store", local)
        return local

    def new_label(self) -> int:
        self.labels += 1
        return self.labels - 1

    def place(self, label: int) -> int:
        self.body.append(record("label", label))
        return label

    def close_range(self) -> None:
        if self.protected:
            start, handler = self.protected
            self.header.append(record("handler", start, self.place(self.new_label()), handler))
        self.protected = None

    def emit(self, *words: object) -> None:
        if self.handler != (self.protected[1] if self.protected else None):
            self.close_range()
            if self.handler is not None:
                self.protected = (self.place(self.new_label()), self.handler)
        self.body.append(record(0 if "library" in self.flags else self.line, *words))

    def native(self, name: str, count: int) -> None:
        self.emit("native", count, name)

    def constant(self, node: ast.Constant) -> None:
        value = node.value
        if value is None or isinstance(value, bool):
            self.emit(str(value).lower())
        elif isinstance(value, int) and abs(value) < 2**63:
            self.emit("int", value)
        elif isinstance(value, float):
            self.emit("real", repr(value))
        elif isinstance(value, str) and not any(c == "\0" or "\ud7ff" < c < "\ue000" for c in value):
            self.emit("text", value.replace("\\", "\\\\").replace("\n", "\\n"))
        else:
            raise unmodelled(node, f"the constant {value!a:.30}")

    def records(self) -> list[str]:
        self.close_range()
        return [record("function", self.name, self.locals, *self.flags), *self.header, *self.body]


class Form:
    def __init__(self) -> None:
        self.globals: list[str] = []
        self.classes: list[list[str]] = []
        self.functions: list[Code] = []
        self.hooks: dict[str, int] = {}
        self.members: set[str] = set()  # that some class has

    def new_global(self, name: str, *flags: str) -> int:
        self.globals.append(record("global", name, *flags))
        return len(self.globals) - 1

    def new_class(self, name: str, base: int, *flags: str) -> int:
        self.classes.append([record("class", name, base, *flags)])
        return len(self.classes) - 1

    def add_member(self, owner: int, kind: str, name: str, *words: object) -> None:
        self.classes[owner].append(record(kind, name, *words))
        if kind != "unmodelled":
            self.members.add(name)

    def new_function(self, name: str, flags: list[str]) -> Code:
        self.functions.append(Code(name, len(self.functions), flags))
        return self.functions[-1]

    def text(self) -> str:
        lines = self.globals + [line for lines in self.classes for line in lines]
        lines += [line for code in self.functions for line in code.records()]
        lines += [record("hook", name, number) for name, number in self.hooks.items()]
        return "\n".join(lines) + "\n"
