"""Headless Chromium on a page that is served from memory, and reports back by POST."""

import os
import queue
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath

FLAGS = """--headless --use-angle=swiftshader --enable-unsafe-swiftshader
--disable-background-networking --disable-component-update --no-first-run""".split()
if hasattr(os, "geteuid") and os.geteuid() == 0:
    FLAGS.append("--no-sandbox")
TYPES = {
    "": "text/html",
    ".html": "text/html",
    ".js": "text/javascript",
    ".png": "image/png",
    ".wasm": "application/wasm",
}
Files = dict[str, bytes]


@contextmanager
def visit(served: Files, timeout: float) -> Iterator[Iterator[bytes]]:
    """Opens "/" of these files, by path, and gives the body of each POST as it comes.

    TimeoutError if none comes for `timeout` seconds.
    """
    posted: queue.Queue[bytes] = queue.Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200 if self.path in served else 404)
            suffix = PurePosixPath(self.path).suffix
            self.send_header("Content-Type", TYPES.get(suffix, "application/octet-stream"))
            self.end_headers()
            self.wfile.write(served.get(self.path, b""))

        def do_POST(self) -> None:
            posted.put(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(204)
            self.end_headers()

        def log_message(self, format: str, *args: object) -> None:
            pass

    def reports() -> Iterator[bytes]:
        while True:
            try:
                yield posted.get(timeout=timeout)
            except queue.Empty:
                raise TimeoutError(f"nothing was reported for {timeout} s") from None

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        command = ["chromium", *FLAGS, f"--user-data-dir={profile}", address]
        browser = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            yield reports()
        finally:
            browser.terminate()
            browser.wait()
            server.shutdown()
