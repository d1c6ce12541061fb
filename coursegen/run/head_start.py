"""Warm the worker while MkDocs loads, if a quick look says that a lesson will have to run.

A wrong guess costs only time: nothing here decides what runs.
"""

import os

from coursegen.run import nursery


def start_if_likely(root: str) -> None:
    if not os.path.isfile(os.path.join(root, "mkdocs.yml")):
        return
    try:
        last_build = os.stat(os.path.join(root, ".cache", "course")).st_mtime
    except OSError:
        nursery.start()
        return
    for folder, _, names in os.walk(os.path.join(root, "lessons")):
        if any(os.lstat(os.path.join(folder, name)).st_mtime > last_build for name in names):
            nursery.start()
            return
