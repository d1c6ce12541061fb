"""Reference entries from a Python file's docstrings. The file is read, never imported."""

import ast
import importlib.util
import re

from markdown_it import MarkdownIt
from markupsafe import Markup

from coursegen.render.highlight import code_block
from coursegen.render.templates import render

Definition = ast.FunctionDef | ast.ClassDef


def reference(path: str, data: bytes, names: list[str]) -> tuple[list[tuple[str, str]], str]:
    """The name and HTML of each entry, and what went wrong. No names means every public one."""
    try:
        source = importlib.util.decode_source(data)
        found = {node.name: node for node in ast.parse(source).body if isinstance(node, Definition)}
    except (SyntaxError, ValueError) as error:
        return [], f"can't read {path}: {error}"
    if missing := [name for name in names if name not in found]:
        return [], f"{path} defines no `{missing[0]}`"
    lines = source.split("\n")
    chosen = names or [name for name in found if not name.startswith("_")]
    return [(name, str(_entry(path, found[name], lines))) for name in chosen], ""


def _entry(path: str, node: Definition, lines: list[str]) -> Markup:
    first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
    methods = [
        item for item in node.body if isinstance(item, ast.FunctionDef) and isinstance(node, ast.ClassDef)
    ]
    return render(
        "reference",
        path=path,
        signature=code_block(_signature(node)),
        description=_docstring(node),
        members=[
            (f".{_signature(item)}", _docstring(item)) for item in methods if not item.name.startswith("_")
        ],
        source=code_block("\n".join(lines[first - 1 : node.end_lineno])),
    )


def _signature(node: Definition) -> str:
    """How it is called. Types are left to the source below, where they don't crowd the names."""
    if isinstance(node, ast.ClassDef):
        init = [item for item in node.body if isinstance(item, ast.FunctionDef) and item.name == "__init__"]
        fields = [ast.unparse(item.target) for item in node.body if isinstance(item, ast.AnnAssign)]
        return f"{node.name}({_parameters(init[0]) if init else ', '.join(fields)})"
    if any("property" in ast.unparse(decorator) for decorator in node.decorator_list):
        return node.name
    return f"{node.name}({_parameters(node)})"


def _parameters(node: ast.FunctionDef) -> str:
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return re.sub(r"^(self|cls)\b(, )?", "", ast.unparse(node.args))


def _docstring(node: Definition) -> Markup:
    parts = re.split(r"(?m)(^>>> .*(?:\n.+)*)", ast.get_docstring(node) or "")
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    return Markup("").join(
        code_block(part, "pycon") if index % 2 else Markup(markdown.render(part))
        for index, part in enumerate(parts)
    )
