"""Lighthouse on every lesson of `site/`, served gzipped: `python benchmarks/lighthouse.py`.

Needs Chromium, and `npm install --global lighthouse@12.2.3`. By default it is a throttled phone
with a cold cache.
"""

import gzip
import json
import os
import shutil
import subprocess
import sys
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from timing import header, row

SITE = Path(__file__).parent.parent / "site"
QUIET = "--headless --disable-gpu --disable-quic --disable-background-networking --disable-component-update"


@cache
def compressed(path):
    return gzip.compress(path.read_bytes(), 6)


class Gzipped(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        path = Path(self.translate_path(self.path))
        path = path / "index.html" if path.is_dir() else path
        if not path.is_file():
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(compressed(path))))
        self.end_headers()
        self.wfile.write(compressed(path))

    def log_message(self, *_):
        pass


def main(pattern):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Gzipped, directory=SITE))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    flags = QUIET + " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    options = [
        "--quiet",
        "--output=json",
        "--only-categories=performance,accessibility",
        f"--chrome-flags={flags}",
    ]
    header(
        "Page", "Performance", "Accessibility", "Transferred, less the maths font", "Audits that lost points"
    )
    for page in sorted(SITE.glob(f"{pattern}/index.html")):
        name = page.parent.relative_to(SITE).as_posix()
        command = [
            "lighthouse",
            f"http://127.0.0.1:{server.server_port}/{name}/",
            "--no-enable-error-reporting",
            *options,
        ]
        environ = {"CHROME_PATH": shutil.which("chromium"), **os.environ}
        report = json.loads(subprocess.run(command, env=environ, capture_output=True, check=True).stdout)
        categories, audits = report["categories"].values(), report["audits"]
        requests = audits["network-requests"]["details"]["items"]
        size = sum(each["transferSize"] for each in requests if each.get("resourceType") != "Font")
        weighed = [
            audits[each["id"]] for category in categories for each in category["auditRefs"] if each["weight"]
        ]
        lost = [f"{audit['id']} {audit.get('displayValue', '')}" for audit in weighed if audit["score"] < 0.9]
        row(
            name,
            *(f"{100 * category['score']:.0f}" for category in categories),
            f"{size / 1000:.0f} kB",
            ", ".join(lost),
        )


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "lessons/**")
