"""Read `mkdocs.yml` as its author wrote it, keeping tags such as `!ENV` unevaluated."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml


@dataclass(frozen=True)
class _Tagged:
    node: yaml.Node


class _Loader(yaml.SafeLoader):
    pass


class _Dumper(yaml.SafeDumper):
    pass


_Loader.add_multi_constructor("", lambda _loader, _suffix, node: _Tagged(node))
_Dumper.add_representer(_Tagged, lambda _, tagged: tagged.node)


def as_written(path: Path) -> dict[str, Any]:
    settings: dict[str, Any] = yaml.load(path.read_bytes(), _Loader) or {}
    if parent := settings.pop("INHERIT", None):
        settings = _merged(as_written(path.parent / parent), settings)
    theme = settings.get("theme") or {}
    settings["theme"] = theme if isinstance(theme, dict) else {"name": theme}
    return settings


def to_yaml(settings: dict[str, Any]) -> bytes:
    return yaml.dump(settings, Dumper=_Dumper, sort_keys=False, allow_unicode=True, encoding="utf-8")


def _merged(parent: Any, child: Any) -> Any:
    if isinstance(parent, dict) and isinstance(child, dict):
        return parent | {key: _merged(parent.get(key), value) for key, value in child.items()}
    return child
