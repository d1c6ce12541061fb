"""Files that one lesson writes and another reads."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from coursegen.run.inputs import Inputs, World

Name = TypeVar("Name")


def with_named_files(inputs: Inputs, code: str, written: frozenset[str], before: Mapping[str, str]) -> Inputs:
    """What lessons write is not data, yet a C library may read it unseen for another lesson.

    So a lesson whose code names such a file is taken to have read it, as it was `before` the runs.
    """
    modules = [Path(path) for kind, path in inputs.seen if kind == "content" and path.endswith(".py")]
    sources = [code, *(path.read_text("utf-8", "replace") for path in modules if path.is_file())]
    names = set(re.split(r"""["'/\\]""", "'".join(sources)))
    named = (path for path in written - inputs.wrote if os.path.basename(path) in names)
    return replace(
        inputs, seen={**{("content", path): before.get(path, "missing") for path in named}, **inputs.seen}
    )


def overtaken(inputs: Mapping[Name, Inputs], just_run: Iterable[Name], world: World) -> list[Name]:
    """The runs that read something which another has changed since."""
    writers: dict[str, set[Name]] = {}
    for name in just_run:
        for file in map(Path, inputs[name].wrote):
            for path in (file, *file.parents):
                writers.setdefault(str(path), set()).add(name)
    if not writers:
        return []
    world.look_afresh()
    return [
        name
        for name, own in inputs.items()
        if any(writers.get(path, set()) - {name} and path not in own.wrote for _, path in world.changed(own))
    ]
