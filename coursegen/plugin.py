"""The `course` plugin: a thin adapter between MkDocs and `make_site`."""

import logging
import os
import posixpath
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.config import base
from mkdocs.config import config_options as option
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files, get_files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc

from coursegen.course import DEFAULT_RUNTIME, Course
from coursegen.host.settings import as_written
from coursegen.host.templates import TemplateCache
from coursegen.host.watcher import Watcher
from coursegen.problems import CourseError, counted, errors
from coursegen.publish import assets, docs, folders, pages
from coursegen.publish.layout import is_markdown
from coursegen.run import nursery
from coursegen.run.runner import Part, Run
from coursegen.site import Site, make_site

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

log = logging.getLogger("mkdocs.plugins.course")


class Options(base.Config):
    lessons = option.Type(str, default="lessons")
    share = option.ListOfItems(option.Type(str), default=[])
    timeout = option.Type((int, float), default=120)
    solutions = option.Type(bool, default=True)
    runtime = option.Type(str, default=DEFAULT_RUNTIME)


class CoursePlugin(BasePlugin[Options]):
    site: Site
    # Both exist only under `serve`, where this object lasts from one build to the next.
    watcher: Watcher | None = None
    failures: dict[Part, Run] | None = None

    def course(self, config: MkDocsConfig) -> Course:
        config_file = Path(config.config_file_path).absolute()
        root = config_file.parent.resolve()

        def name(path: str) -> str:
            return Path(os.path.relpath(os.path.realpath(root / path), root)).as_posix()

        # MkDocs only warns, and a mistyped `solutions: false` would publish them.
        known = [key for key, _ in Options._schema]
        for key in self.config.keys() - known:
            meant = get_close_matches(str(key), known, 1, 0)[0]
            raise CourseError(f"{config_file.name}: `course` has no option `{key}`: did you mean `{meant}`?")
        lessons = name(self.config.lessons)
        if lessons.split("/")[0] in {".", ".."} or f"{lessons}/".startswith(f"{name(config.docs_dir)}/"):
            raise CourseError(
                f"{config_file.name}: `lessons` must be a folder inside the course, outside the docs"
            )
        if not 0 < self.config.timeout < 10**6:
            raise CourseError(f"{config_file.name}: `timeout` must be a positive number of seconds")
        extensions = {each: config.mdx_configs.get(each, {}) for each in config.markdown_extensions}
        return Course(
            root=root,
            name=config.site_name,
            config_file=config_file.name,
            lessons=lessons,
            docs=name(config.docs_dir),
            site=os.path.realpath(config.site_dir),
            share=tuple(self.config.share),
            timeout=self.config.timeout,
            solutions=self.config.solutions,
            runtime=self.config.runtime,
            site_url=config.site_url or "",
            directory_urls=config.use_directory_urls,
            nav=config.nav,
            docs_files=tuple(file.src_uri for file in get_files(config) if file.inclusion.is_included()),
            extensions={
                each: assets.EXTENSIONS.get(each, {}) | extensions.get(each, {})
                for each in extensions | assets.EXTENSIONS
            },
        )

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.watcher, self.failures = (Watcher(), {}) if command == "serve" else (None, None)
        if self.watcher:
            nursery.start()

    @event_priority(50)  # Before `search`, which loads templates.
    def on_config(self, config: MkDocsConfig) -> None:
        try:
            self._course = course = self.course(config)
        except CourseError as error:
            raise PluginError(str(error)) from None
        config.markdown_extensions = list(course.extensions)
        config.mdx_configs.update({name: dict(settings) for name, settings in course.extensions.items()})
        config.theme.update(assets.theme_defaults(as_written(course.root / course.config_file)["theme"]))
        config.theme.dirs.insert(bool(config.theme.custom_dir), str(assets.OVERRIDES))
        config.extra_css.insert(0, assets.STYLE)
        script = option.ExtraScriptValue(assets.SCRIPT)
        script.type = "module"
        config.extra_javascript.append(script)
        # We report broken links ourselves, with their lines.
        config.validation.links.not_found = config.validation.links.anchors = logging.DEBUG
        self._templates, self._head = TemplateCache(course.cache), assets.head_script()
        config.theme.get_env = self._templates.attached(config.theme.get_env)  # type: ignore[method-assign]

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """MkDocs empties the site's folder straight after this, so all that can fail happens here."""
        course, folder = self._course, Path(config.site_dir)
        if self.watcher:
            self.watcher.build_starts(course)
        try:
            folders.require_outside_sources(course, folder)
            folders.read_marker(folder, "build")
            meanwhile = partial(self._templates.compile_ahead, config.theme.get_env)
            self.site = make_site(course, preview=self.failures, meanwhile=meanwhile)
        except (CourseError, ChildProcessError) as error:
            raise PluginError(str(error)) from None
        for notice in self.site.notices:
            log.info(notice)
        for problem in self.site.problems:
            log.log(logging.WARNING if problem.warning else logging.ERROR, str(problem))
        fatal = self.site.problems if config.strict else errors(self.site.problems)
        if fatal and not self.watcher:
            raise PluginError(f"{counted(len(fatal), 'problem')}: the site was left as it was")
        folders.write_marker(folder, "build", {})

    def on_files(self, files: Files, *, config: MkDocsConfig) -> None:
        for name, page in self.site.pages.items():
            file = File.generated(config, name, content="")
            file.dest_uri = self._course.built_path(name)
            if page.lesson:  # So that "edit this page" leads to the lesson.
                file.edit_uri = posixpath.relpath(f"/{page.lesson.path}", f"/{self._course.docs}")
            files.append(file)
        for name, source in self.site.files.items():
            if name not in self._course.docs_files:
                # A Markdown file that a lesson offers for download must not become a page.
                file = File.generated(config, f"{name}.txt" if is_markdown(name) else name, content=b"")
                file.dest_uri = name
                if isinstance(source, bytes):
                    file.content_bytes = source
                else:
                    file._content, file.abs_src_path = None, str(source)
                files.append(file)
        config.nav = self.site.nav

    def on_pre_page(self, page: Page, **_: Any) -> None:
        name = page.file.src_uri
        if name in self.site.docs:
            page.file.content_string = docs.with_links(self.site.docs[name], name)
        elif name in self.site.pages:
            page.render = lambda *_: self._fill(page, self.site.pages[name])  # type: ignore[method-assign]

    def on_post_page(self, output: str, **_: Any) -> str:
        return output.replace("</head>", f"{self._head}</head>", 1)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._templates.save()
        if self.watcher:
            self.watcher.build_ends(self.site.read, self.site.written)

    def on_build_error(self, *, error: Exception) -> None:
        if self.watcher:
            self.watcher.build_ends()

    def on_serve(self, server: "LiveReloadServer", *, config: MkDocsConfig, builder: Any) -> None:
        def rebuild() -> None:
            # MkDocs has no public way to ask for a rebuild but to be polled twice a second.
            with server._rebuild_cond:
                server._want_rebuild = True
                server._rebuild_cond.notify_all()

        server.unwatch(config.docs_dir)
        server.unwatch(config.config_file_path)
        server.build_delay = 0.01
        if self.watcher:
            self.watcher.start(rebuild)

    def on_shutdown(self) -> None:
        if self.watcher:
            self.watcher.stop()

    def _fill(self, page: Page, ours: pages.Page) -> None:
        page.meta = pages.page_settings(ours)
        page.content = "\n".join(piece.html for piece in ours.pieces)
        page.toc = get_toc(pages.table_of_contents(ours))  # type: ignore[arg-type]
