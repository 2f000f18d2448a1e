#!/usr/bin/env python3
"""Has Three.js draw scripts and pages in Chromium, and saves each one's canvas.

    three_pages.py FOLDER OUT WIDTHxHEIGHT SECONDS PAGE...

A PAGE is an HTML file or a module in FOLDER, whose `public` is served at the top too. A module's
`draw`, if it exports one, is given a renderer. Each loads with its clocks at 0, and then has one
frame at SECONDS. The packages are those in SHADEWRIGHT_NODE_MODULES.
"""

import base64
import json
import os
import sys
from pathlib import Path

from browser import Files, visit

IMPORTS = {
    "three": "/node_modules/three/build/three.module.js",
    "three/addons/": "/node_modules/three/examples/jsm/",
    "postprocessing": "/node_modules/postprocessing/build/index.js",
}
SERVED = ["three/build/three.*.js", "three/examples/jsm/**/*.js", "postprocessing/build/index.js"]


def files_below(folder: Path, pattern: str, start: str) -> Files:
    paths = (path for path in folder.glob(pattern) if path.is_file())
    return {f"{start}/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in paths}


def main() -> None:
    folder, out, size, seconds, *pages = sys.argv[1:]
    served = files_below(Path(folder), "**/*", "") | files_below(Path(folder, "public"), "**/*", "")
    for pattern in SERVED:
        served |= files_below(
            Path(os.environ["SHADEWRIGHT_NODE_MODULES"]), pattern, "/node_modules"
        )
    width, height = map(int, size.split("x"))
    head = f'<script type="importmap">{json.dumps({"imports": IMPORTS})}</script>'
    head += "<script>parent.prepare(window)</script>"
    for page in pages:
        body = b"" if page.endswith(".js") else served[f"/{page}"]
        served[f"/{page}.html"] = head.encode() + body
    inputs = {"pages": pages, "width": width, "height": height, "seconds": float(seconds)}
    script = Path(__file__).with_suffix(".js").read_text()
    served["/"] = f"<body><script>const inputs = {json.dumps(inputs)};{script}</script>".encode()
    failed = False
    with visit(served, timeout=120) as reports:
        for page, report in zip(pages, reports, strict=False):
            picture, complaints = json.loads(report)
            if complaints or not picture:
                print(f"{page}: {' '.join(complaints) or 'it has no canvas'}", file=sys.stderr)
                failed = True
            if picture:
                name = f"{page.replace('/', '-')}.png"
                Path(out, name).write_bytes(base64.b64decode(picture.split(",")[1]))
    sys.exit(failed)


if __name__ == "__main__":
    main()
