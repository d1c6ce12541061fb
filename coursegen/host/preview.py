"""Under `serve`, rewrite just the pages that a save changed, where that is all that it can affect."""

from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment
from mkdocs.commands.build import _build_page, _populate_page
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation

from coursegen.cache import write_atomically
from coursegen.host.search import forget_page
from coursegen.publish.downloads import content
from coursegen.publish.pages import page_settings
from coursegen.site import Site
from coursegen.tree import within


@dataclass(frozen=True)
class LastBuild:
    """What MkDocs made on the way to the site that it is serving."""

    config: MkDocsConfig
    files: Files
    nav: Navigation
    templates: Environment

    def can_patch(self, site: Site, saved: set[str]) -> bool:
        """Other plugins, hooks and watched folders could make any page depend on anything."""
        alone = set(self.config.plugins) <= {"course", "search", "material/search"} and not self.config.watch
        course, read = site.course, {path for _, path in site.read}
        own = {
            str(course.root / course.config_file),
            *(str(course.root / course.docs / name) for name in course.docs_files),
        }
        in_lessons = {
            path for path in saved if within(Path(path).as_posix(), (course.root / course.lessons).as_posix())
        }
        return alone and bool(saved) and saved <= (in_lessons | read) - own

    def patch(self, old: Site, new: Site, saved: set[str]) -> None:
        folder = Path(self.config.site_dir)
        for name, source in new.files.items():
            is_saved = isinstance(source, Path) and str(source) in saved | new.written
            if (is_saved or source != old.files.get(name)) and name not in new.course.docs_files:
                write_atomically(folder / name, content(source))
        for name in old.files.keys() - new.files.keys() - set(new.course.docs_files):
            (folder / name).unlink(missing_ok=True)
        for name, page in new.pages.items():
            file = self.files.get_file_from_path(name)
            if page.pieces != old.pages[name].pieces and file and file.page:
                forget_page(self.config, file.page)
                _populate_page(file.page, self.config, self.files)
                _build_page(
                    file.page, self.config, self.files.documentation_pages(), self.nav, self.templates
                )
        self.config.plugins.on_post_build(config=self.config)


def same_outline(old: Site, new: Site) -> bool:
    """Whether everything that shows on other pages, such as a title, is as it was."""

    def outline(site: Site) -> object:
        return site.nav, site.docs, {name: page_settings(page) for name, page in site.pages.items()}

    return outline(old) == outline(new)
