"""Other commands and larger courses: `python benchmarks/build_scale.py [LESSONS ...]`."""

import shutil
import sys
import tempfile
from pathlib import Path

from neutral import OURS, PLAIN
from timing import describe_machine, header, row, timed, timed_with_memory

PROJECT = Path(__file__).parent.parent
COURSE = OURS.build[0]


def measure(name, root, lessons, edit, plain=""):
    cold, memory = timed_with_memory(OURS.build, root)
    again = [timed_with_memory(OURS.build, root)]
    edit()
    for command in (["build"], ["check"], ["notebooks", "notebooks"], ["export", "export"]):
        again.append(timed_with_memory([COURSE, *command], root))
    largest = max(memory, *(megabytes for _, megabytes in again))
    times = [f"{seconds:.2f} s" for seconds, _ in again]
    row(name, f"{cold:.1f} s", f"{cold / lessons:.3f} s", *times, f"{largest:.0f} MB", plain)


def main(sizes):
    describe_machine("mkdocs-material", "matplotlib")
    commands = ["`check`", "`notebooks`", "`export`"]
    header(
        "Course",
        "Cold",
        "Per lesson",
        "Unchanged",
        "Prose edit",
        *commands,
        "Largest process",
        "Plain Material",
    )
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "this")
        for name in ("docs", "lessons", "metrics_lib"):
            shutil.copytree(PROJECT / name, root / name)
        shutil.copy(PROJECT / "mkdocs.yml", root)
        lesson = next(root.glob("lessons/*/06-mcc.md"))
        count = len(list(root.glob("lessons/*/[0-9]*.md")))
        measure("This course", root, count, lambda: lesson.write_text(f"{lesson.read_text()}\nMore.\n"))

        root = Path(folder, "long")
        OURS.write_course(root, 1)
        OURS.write_lesson(root, 0, cells=500)
        measure("One lesson of 500 cells", root, 1, lambda: OURS.write_lesson(root, 0, cells=500, prose=1))

        for size in sizes:
            root, plain = Path(folder, f"ours{size}"), Path(folder, f"plain{size}")
            OURS.write_course(root, size)
            PLAIN.write_course(plain, size)
            host = f"{timed(PLAIN.build, plain):.2f} s"
            measure(
                f"{size:,} lessons", root, size, lambda root=root: OURS.write_lesson(root, 0, prose=1), host
            )


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [12, 120, 1200])
