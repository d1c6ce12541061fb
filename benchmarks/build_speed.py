"""Each step of writing a course, beside the peers: `python benchmarks/build_speed.py [ROUNDS]`.

Needs `pip install markdown-exec myst-nb mkdocs-jupyter`. The tools take turns within each round, so
that noise falls on all alike, and each timed build must hold the edit.
"""

import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import defaultdict
from pathlib import Path
from statistics import median

from neutral import OURS, PEERS, PLAIN
from timing import describe_machine, header, row, timed

LESSONS = 12
# Sphinx and MkDocs compare files' times, so an edit must come clearly after the last build.
PAUSE = 1.1


def holds(tool, html, code, prose):
    """Some tools only warn when a cell fails, and then finish very quickly."""
    figures = len(re.findall(r'<img [^>]*src="(?:data:image|[^"]*(?:_images|figures)/)|id="figure_1"', html))
    ran = f"result{code * 7}end" in html and figures == 3 and "Traceback" not in html
    return f"sentence{prose}end" in html and (ran or not tool.runs_code)


def build_steps(tool, root):
    tool.write_course(root, LESSONS)
    steps = {
        "Cold build": (0, 0),
        "One code cell edited": (1, 0),
        "One sentence edited": (1, 1),
        "Nothing changed": (1, 1),
    }
    for step, (code, prose) in steps.items():
        time.sleep(PAUSE)
        if "edited" in step:
            tool.write_lesson(root, 5, code=code, prose=prose)
        seconds = timed(tool.build, root)
        assert holds(tool, (root / tool.page.format(5)).read_text(), code, prose), (tool.name, step)
        yield step, seconds


def serve_steps(tool, root):
    """From the save until a browser that was told to reload has the new page."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    server = subprocess.Popen(
        [*tool.serve, address], cwd=root, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )

    def get(path):
        return urllib.request.urlopen(f"http://{address}/{path}", timeout=120).read().decode()

    page = tool.page.format(5).removeprefix("site/")
    try:
        for _ in range(1200):
            try:
                html = get(page)
                break
            except OSError:
                time.sleep(0.1)
        # The first save warms each tool up, and is not counted.
        for step, code, prose in [
            (None, 2, 1),
            ("`serve`, code saved", 3, 1),
            ("`serve`, prose saved", 3, 2),
        ]:
            time.sleep(PAUSE + time.time() % 0.5)  # MkDocs polls twice a second: don't keep in step with it.
            started = time.perf_counter()
            tool.write_lesson(root, 5, code=code, prose=prose)
            while not holds(tool, html, code, prose):
                assert time.perf_counter() - started < 120, (tool.name, step)
                get("livereload/{}/{}".format(*re.search(r"livereload\((\d+), (\d+)\)", html).groups()))
                html = get(page)
            if step:
                yield step, time.perf_counter() - started
    finally:
        server.terminate()
        server.wait()


def main(rounds):
    describe_machine("mkdocs-material", "matplotlib", "markdown-exec", "myst-nb", "mkdocs-jupyter")
    tools, times = [OURS, *PEERS, PLAIN], defaultdict(lambda: defaultdict(list))
    for _ in range(rounds):
        for tool in tools:
            with tempfile.TemporaryDirectory() as folder:
                steps = [
                    *build_steps(tool, Path(folder)),
                    *(serve_steps(tool, Path(folder)) if tool.serve else []),
                ]
            for step, seconds in steps:
                times[step][tool.name].append(seconds)
    header("Step", *(tool.name for tool in tools), "Best peer ÷ ours")
    for step, by_tool in times.items():
        medians = {name: median(seconds) for name, seconds in by_tool.items()}
        best = min(medians[peer.name] for peer in PEERS if peer.name in medians)
        cells = [f"{medians[tool.name]:.2f} s" if tool.name in medians else "" for tool in tools]
        row(step, *cells, f"{best / medians[OURS.name]:.2f}×")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
