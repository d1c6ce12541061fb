"""The zips that the site offers, and the `requirements.txt` within."""

import io
import posixpath
import re
import sys
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib import metadata
from pathlib import Path

Files = Mapping[str, bytes | Path]


def content(source: bytes | Path) -> bytes:
    return source if isinstance(source, bytes) else source.read_bytes()


def zipped(files: Files, onto: bytes = b"") -> bytes:
    """A zip with no dates in it. Adding to an existing one saves compressing its files again."""
    buffer = io.BytesIO(onto)
    with zipfile.ZipFile(buffer, "a" if onto else "w") as archive:
        present = set(archive.namelist())
        for name in sorted(files.keys() - present):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content(files[name]), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def requirements(modules: Iterable[str], course_files: Iterable[str]) -> str:
    """The installed distributions that provide these modules, and JupyterLab."""
    local = {
        part
        for path in course_files
        if path.endswith(".py")
        for part in posixpath.splitext(path)[0].split("/")
    }
    names, providers = {"jupyterlab"}, None
    for module in sorted(set(modules) - set(sys.stdlib_module_names)):
        with suppress(metadata.PackageNotFoundError):
            if f"{module}/__init__.py," in (metadata.distribution(module).read_text("RECORD") or ""):
                names.add(module)
                continue
        if module not in local:
            # This reads every installed distribution's records, so it is the last resort.
            providers = providers or metadata.packages_distributions()
            names.update(providers.get(module, []))
    return "".join(
        f"{_line(name)}\n" for name in sorted({re.sub(r"[-_.]+", "-", name).lower() for name in names})
    )


def _line(name: str) -> str:
    """By name alone, pip would fetch a stranger's package in place of a private one."""
    with suppress(metadata.PackageNotFoundError):
        installed = metadata.distribution(name)
        installer = installed.read_text("INSTALLER") or ""
        if installed.read_text("direct_url.json") and installer.strip() != "conda":
            return f"# {name} was not installed from PyPI: ask your instructor for it"
    return name
