"""The preview, through a real server."""

import re
import signal
import socket
import time
import urllib.request

import psutil
import pytest


class Preview:
    def __init__(self, course, module):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.log = course.root.parent / "log"
        with self.log.open("w") as log:
            self.process = course.start("serve", "-a", f"127.0.0.1:{self.port}", module=module, stdout=log)

    def get(self, path):
        return urllib.request.urlopen(f"http://127.0.0.1:{self.port}/{path}", timeout=30).read().decode()

    def shows(self, text, page="a"):
        deadline, html = time.monotonic() + 60, ""
        while text not in html:
            assert time.monotonic() < deadline and self.process.poll() is None, self.log.read_text()
            time.sleep(0.05)
            try:
                html = self.get(f"lessons/{page}/")
            except OSError:
                continue
        return html

    def stop(self):
        family = psutil.Process(self.process.pid).children(recursive=True)
        self.process.send_signal(signal.SIGINT)
        self.process.wait(30)
        assert psutil.wait_procs(family, timeout=10)[1] == []


@pytest.fixture
def preview(course):
    started = []
    yield lambda module="coursegen": started.append(Preview(course, module)) or started[0]
    started[0].stop()


@pytest.mark.parametrize("module", ["coursegen", "mkdocs"])
def test_it_rebuilds_for_a_lesson_its_module_and_its_data(course, preview, module):
    code = course.cell("import m\nprint('is', m.V + open('d.txt').read() + open('../../far.txt').read())")
    for name, content in {"m.py": "V = 'a'", "lessons/d.txt": "a", "../far.txt": "a"}.items():
        course.write(name, content)
    course.lesson(code)
    server = preview(module)
    assert "livereload(" in server.shows("is aaa")
    for name, content, shown in [
        ("m.py", "V = 'b'", "baa"),
        ("lessons/d.txt", "b", "bba"),
        ("../far.txt", "b", "bbb"),
    ]:
        course.write(name, content)
        server.shows(f"is {shown}")
    course.lesson("New prose", code)
    server.shows("New prose")
    course.lesson("---\ndraft: true\n---\n# Unfinished", name="b.md")
    server.shows("Unfinished", "b")


def test_a_failure_shows_on_its_own_page_and_the_rest_carry_on(course, preview):
    course.code("raise ValueError('<b>')")
    course.code("6 * 7", name="b.md")
    server = preview()
    server.shows("lessons/a.md:4: ValueError: &lt;b&gt;")
    course.code("6 * 8", name="b.md")
    assert "ValueError" not in server.shows("<samp>48", "b")
    course.write("mkdocs.yml", "site_name: [")
    time.sleep(0.5)
    course.configure()
    course.code("'mended'")
    assert "ValueError" not in server.shows("mended")


@pytest.mark.parametrize(
    "write", ["open('out.txt', 'a').write('.')", "!echo . >> out.txt", "!mktemp out.XXXX"]
)
def test_a_lesson_that_writes_files_causes_no_loop(course, preview, write):
    course.code(f"open('../../runs', 'a').write('.')\n{write}")
    preview().shows("Title")
    time.sleep(2.5)
    assert len((course.root.parent / "runs").read_text()) <= 2


def test_a_save_during_a_build_is_not_lost(course, preview):
    course.code("'first'")
    server = preview()
    server.shows("first")
    course.code("import os, time\nopen('../../running', 'w').close()\ntime.sleep(1)")
    while not (course.root.parent / "running").exists():
        time.sleep(0.02)
    course.code("'third'")
    server.shows("third")


def test_a_patched_preview_is_what_a_whole_build_would_be(course, preview):
    figure = "import matplotlib.pyplot as plt\nplt.plot([0, {}]);"
    course.write("lessons/p.svg", "old")
    course.lesson("# Title", "Oldword ![p](p.svg)", course.cell(figure.format(1)))
    course.lesson("# Other", name="b.md")
    server = preview()
    server.shows("Oldword")
    course.write("lessons/p.svg", "new")
    course.lesson("# Title", "## Newword ![p](p.svg)", course.cell(figure.format(2)))
    source = re.search(r'src="../../([^"]*figures[^"]*)"', server.shows("Newword"))[1]
    assert server.get("lessons/p.svg") == "new" and "<svg" in server.get(source)
    index = server.get("search/search_index.json")
    assert "Newword" in index and "Other" in index and "Oldword" not in index
    course.lesson("# Retitled")
    server.shows("Retitled", "b")


def test_mending_an_endless_loop_stops_it_and_a_faulty_configuration_stops_nothing(course, preview):
    course.code("'first'")
    server = preview()
    server.shows("first")
    course.code("open('../../running', 'w').close()\nwhile True: pass")
    while not (course.root.parent / "running").exists():
        time.sleep(0.02)
    course.code("'mended'")
    server.shows("mended")
    course.write("mkdocs.yml", "theme: [ material")
    while "parsing the configuration" not in server.log.read_text():
        time.sleep(0.02)
    assert "mended" in server.get("lessons/a/") and "Traceback" not in server.log.read_text()
