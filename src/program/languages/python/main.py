"""Print solution.txt, a Python file, in the common form. None of its code is run."""

import ast
import sys
import warnings

from form import Refusal
from program import translate


def parse(text: str) -> ast.Module:
    try:
        tree = ast.parse(text)
        compile(tree, "solution", "exec")  # finds the errors that are not the parser's
    except SyntaxError as error:
        raise Refusal(error.lineno or 0, f"{type(error).__name__}: {error.msg}") from error
    return tree


def main() -> int:
    warnings.simplefilter("ignore")
    with open("solution.txt", encoding="utf-8") as file:
        text = file.read()
    try:
        sys.stdout.write(translate(parse(text)))
    except Refusal as refusal:
        print(f"{refusal.line}: {refusal.cause}", file=sys.stderr)
        return 1
    except (RecursionError, MemoryError):
        print("0: is nested too deeply", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
