"""From functions to their source, and back."""

import ast
import inspect
import linecache
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from textwrap import dedent
from typing import Any

Edit = Sequence[str]  # old, new, old, new, ...


def read(definition: Any) -> str:
    return dedent(inspect.getsource(definition))


@dataclass(frozen=True)
class Listing:
    """Python code, which Jupyter shows in colour."""

    code: str

    def __repr__(self) -> str:
        return self.code

    def _repr_markdown_(self) -> str:
        # JupyterLab would break long lines inside a word. These fit a laptop's window, or scroll.
        box = '<div class="gatewood-source" style="font-size:90%;width:max-content">'
        return f"{box}\n\n```python\n{self.code}\n```\n\n</div>"


def show_source(*definitions: Any) -> Listing:
    """The source of these functions or classes, read from the library as it is installed."""
    return Listing("\n\n".join(map(read, definitions)).rstrip())


def as_typed(definition: Any, name: str) -> str:
    """The source as a reader would type it: under this name, and without annotations."""
    source = read(definition)
    lines: list[str] = source.splitlines(keepends=True)
    nodes = [
        n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.FunctionDef | ast.AnnAssign)
    ]
    for node in sorted(nodes, key=lambda node: -node.lineno):
        row, indent = node.lineno - 1, " " * node.col_offset
        if isinstance(node, ast.FunctionDef):
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
            comments = [s for s in lines[row : node.body[0].lineno - 1] if s.lstrip()[:1] == "#"]
            head = f"{indent}def {node.name}({ast.unparse(node.args)}):\n"
            lines[row : node.body[0].lineno - 1] = [head, *comments]
        elif node.value:
            lines[row] = re.sub(r": [^=]+ =", " =", lines[row], count=1)
    old = definition.__name__
    return re.sub(rf"(?<=^class ){old}\b|(?<![\w.]){old}(?=\()", name, "".join(lines))


def without_bodies(source: str) -> str:
    """Each function's heading and docstring, then ``...``."""
    lines, top = source.splitlines(), ast.parse(source).body[0]
    for node in reversed(top.body if isinstance(top, ast.ClassDef) else [top]):
        if isinstance(node, ast.FunctionDef):
            kept = node.body[0].end_lineno if ast.get_docstring(node) else node.lineno
            lines[kept : node.end_lineno] = [" " * node.body[0].col_offset + "..."]
    return "\n".join(lines)


def edited(source: str, edit: Edit) -> str:
    for old, new in zip(edit[::2], edit[1::2], strict=True):
        if source.count(old) != 1:
            raise ValueError(
                f"{old!r} must occur once, not {source.count(old)} times, in\n{source}"
            )
        source = source.replace(old, new)
    return source


def transpositions(source: str) -> dict[str, Edit]:
    """For each matrix of weights on the right of an ``@``, the slip of one ``.T`` too many or few."""
    slips: dict[str, Edit] = {}
    for found in re.finditer(r'(?<=@ )(W\w*|p\["W\w*"\])(\.T)?', source):
        name, needs = found[1], "needs its" if found[2] else "needs no"
        wrong = source[: found.start()] + name + ".T" * (not found[2]) + source[found.end() :]
        slips[f"Check the transposes: `{name}` {needs} `.T` here."] = source, wrong
    return slips


def define(source: str, name: str, names: Mapping[str, Any]) -> Any:
    """Run the source among a copy of these names, as a notebook would, and return its ``name``."""
    scope = {key: value for key, value in names.items() if key != name and key[:2] != "__"}
    scope["__name__"], file = "__main__", f"<{name} {hash(source):x}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), scope)
    if name not in scope:
        raise NameError(f"it does not define `{name}`")
    return scope[name]


def globals_used(function: Any) -> dict[str, Any]:
    """The global names that a function reads, with their values."""
    codes = [function.__code__] if inspect.isfunction(function) else []
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
    names = [name for code in codes for name in code.co_names]
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


def standalone(function: Any) -> str:
    """A reader's function with the helpers, imports and constants that it uses, to run elsewhere."""
    parts, found = [], [(function.__name__, function)]
    for name, value in found:
        value = inspect.unwrap(value) if inspect.isfunction(value) else value
        home, own_name = getattr(value, "__module__", None), getattr(value, "__name__", "")
        if inspect.ismodule(value):
            parts.append(f"import {own_name} as {name}")
        elif home != "__main__" and getattr(sys.modules.get(home or ""), own_name, None) is value:
            parts.append(f"from {home} import {own_name} as {name}" if value is not None else "")
        elif inspect.isfunction(value) or inspect.isclass(value):
            parts.append(
                read(value) + (f"{name} = {own_name}" if own_name not in (name, "<lambda>") else "")
            )
            found += [item for item in globals_used(value).items() if item[0] not in dict(found)]
        elif isinstance(value, int | float | str | tuple):
            parts.append(
                f"{name} = {value}" if isinstance(value, int | float) else f"{name} = {value!r}"
            )
    return "\n".join(reversed(parts))
