"""The files that learners receive, and whether lessons need any that they don't."""

import importlib.util
import os
import posixpath
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from coursegen.course import Course
from coursegen.lesson import Cell, Lesson
from coursegen.problems import Place, Problem
from coursegen.publish.layout import Layout
from coursegen.publish.navigation import config_place
from coursegen.run.runner import Run
from coursegen.tree import is_hidden, real_name, walk, within

# Installed along with this package. No index has it, so a course that imports it passes it on.
COMPANION = "metrics_lib"
LARGEST_SHARE = 500_000_000
_NOT_IN_BROWSER = {
    "curses",
    "dbm",
    "ensurepip",
    "idlelib",
    "lib2to3",
    "distutils",
    "imp",
    "readline",
    "resource",
    "tkinter",
    "turtle",
    "venv",
    "winreg",
    "grp",
    "pwd",
}
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from +(\w+)[\w.]* +import\b|import +([\w., ]+))|^%load_ext +(\w+)", re.MULTILINE
)


@dataclass(frozen=True)
class Shared:
    # Each file's path in the learner's folder, and where it is now.
    files: Mapping[str, Path]
    # A few of those paths, whose presence shows that the rest are there.
    landmarks: tuple[str, ...]
    # The top-level modules that lessons and shared modules import.
    imports: frozenset[str]


def imports_in(source: str) -> set[str]:
    """Cells may hold magics, which `ast` can't read. A false match is harmless: nothing provides it."""
    found = (",".join(groups) for groups in _IMPORT.findall(source))
    return {name for names in found for part in names.split(",") for name in re.findall(r"^\s*(\w+)", part)}


def learners_code(lesson: Lesson) -> list[Cell]:
    return [
        *lesson.cells,
        *(cell for each in lesson.exercises for cell in (each.starter, each.solution, each.check)),
    ]


def gather(layout: Layout, files: list[str], problems: list[Problem]) -> Shared:
    course, known = layout.course, set(files)
    shared: dict[str, Path] = {}
    landmarks = []
    for entry in course.share:
        name = posixpath.normpath(entry.replace("\\", "/"))
        paths = [path for path in files if within(path, name) and not is_hidden(path)]
        cause = ""
        if real_name(course, name) is None or name.startswith(("../", "/")):
            cause = "which leaves the course"
        elif not (course.root / name).exists():
            cause = "which does not exist"
        elif leaving := [path for path in paths if real_name(course, path) is None]:
            cause = f"where {leaving[0]} is a symlink that leaves the course"
        if cause:
            problems.append(Problem(config_place(layout, entry), f"`share` lists {entry}, {cause}"))
            continue
        paths = [
            path
            for path in paths
            if _may_share(layout, known, real_name(course, path) or "") and path not in layout.sources
        ]
        shared |= {path: course.root / path for path in paths}
        landmarks += paths[:1]
    if sum(path.stat().st_size for path in shared.values()) > LARGEST_SHARE:
        problems.append(
            Problem(
                config_place(layout, "share"),
                f"`share` covers more than the limit of {LARGEST_SHARE // 10**6} MB",
            )
        )
        shared = {}

    imports = {
        name
        for lesson in layout.lessons.values()
        for cell in learners_code(lesson)
        for name in imports_in(cell.source)
    }
    imports |= _imported_by(shared)
    if (
        COMPANION in imports
        and not any(within(path, COMPANION) for path in files)
        and (folder := _companion())
    ):
        companion = {f"{COMPANION}/{path}": folder / path for path in walk(folder)}
        shared |= companion
        imports |= _imported_by(companion)
        landmarks.append(f"{COMPANION}/__init__.py")
    return Shared(shared, tuple(landmarks), frozenset(imports))


def _may_share(layout: Layout, known: set[str], real: str) -> bool:
    return real in known and not is_hidden(real) and real not in layout.sources


def _companion() -> Path | None:
    spec = importlib.util.find_spec(COMPANION)
    return Path(spec.origin).parent if spec and spec.origin else None


def _imported_by(files: Mapping[str, Path]) -> set[str]:
    sources = (path.read_text("utf-8", "replace") for name, path in files.items() if name.endswith(".py"))
    return {module for source in sources for module in imports_in(source)}


def mention(cells: list[Cell], *words: str) -> Place:
    """The first line of code that names one of the words, or else the first cell."""
    for word in words:
        for cell in cells:
            if found := re.search(rf"(?<!\w){re.escape(word)}(?!\w)", cell.source):
                return cell.origin.at(cell.source.count("\n", 0, found.start()))
    return cells[0].place


def _in_course(course: Course, path: str) -> str:
    inside = path.startswith(f"{course.root}{os.sep}")
    return Path(path).relative_to(course.root).as_posix() if inside else ""


def unshared_reads(
    course: Course, lesson: Lesson, part: str, run: Run, shared: Shared, written: frozenset[str]
) -> Iterator[Problem]:
    cells = learners_code(lesson)[0 if part == "cells" else len(lesson.cells) :]
    # In a notebook, what another lesson wrote will be there. In the browser it won't.
    present = written if part == "cells" else run.inputs.wrote
    reported = set()
    for (kind, name), seen in run.inputs.seen.items():
        path = _in_course(course, name) if kind == "content" and seen not in {"missing", "not a file"} else ""
        if path and cells and path not in shared.files and name not in present:
            folders, stem = path.split("/")[:-1], posixpath.splitext(posixpath.basename(path))[0]
            place = mention(cells, posixpath.basename(path), stem, *reversed(folders))
            if (place, *folders[:1]) not in reported:  # One line for a package, not one for each module.
                reported.add((place, *folders[:1]))
                reader = "lesson" if part == "cells" else "exercise"
                cause = f"this {reader} reads {path}, but `share` leaves it out, so learners won't have it"
                yield Problem(
                    place, cause, f"Add it to `share` in {course.config_file}.", warning=part == "cells"
                )


def missing_in_browser(
    course: Course, lesson: Lesson, imports: Iterable[Mapping[str, str]], shared: Shared
) -> Iterator[Problem]:
    own = {name.partition("/")[0] for name in shared.files}
    for exercise, modules in zip(lesson.exercises, imports, strict=False):
        for module, file in modules.items():
            standard = module in sys.stdlib_module_names and module not in _NOT_IN_BROWSER
            is_local = (
                _in_course(course, file) and "site-packages" not in file
            )  # `unshared_reads` sees to these.
            if not (standard or module == "numpy" or module in own or is_local):
                yield Problem(
                    mention([exercise.starter, exercise.solution, exercise.check], module),
                    f"this exercise imports {module}, which the browser won't have",
                    "Exercises can use the standard library, numpy, and the files in `share`.",
                )
