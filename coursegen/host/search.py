"""Keep Material's search entries between builds: parsing every page again is a third of a build."""

from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from coursegen.cache import Cache, digest


def _index(config: MkDocsConfig) -> Any:
    return getattr(config.plugins.get("material/search"), "search_index", None)


def remember_entries(config: MkDocsConfig, cache: Cache) -> None:
    index = _index(config)
    if index is None:
        return
    parse = index.add_entry_from_context

    def add(page: Page) -> None:
        def new_entries() -> list[Any]:
            known = len(index.entries)
            parse(page)
            return [index.entries.pop() for _ in index.entries[known:]][::-1]

        key = digest(page.content, page.title, page.meta, str(page.toc), index.config)
        index.entries += cache.remember(f"search:{page.url}", key, new_entries)

    index.add_entry_from_context = add


def forget_page(config: MkDocsConfig, page: Page) -> None:
    if index := _index(config):
        index.entries = [entry for entry in index.entries if entry["location"].partition("#")[0] != page.url]
