#!/usr/bin/env python3
"""Have a real engine run the folders that `port` or `new` wrote, with their own host code.

Each folder gets a drawn.png of its screen, and an errors.txt if the engine complained.
Godot needs npm and chromium; LÖVE needs love and xvfb-run; Three.js needs chromium, and the
package three in the folder that SHADEWRIGHT_NODE_MODULES names.
"""

import argparse
import base64
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import godot4
from browser import visit

HERE = Path(__file__).parent
TIMEOUT = 600
# Each start of a browser draws this many at most, which bounds its memory.
BATCH = 50
FRAMES_PAGE = """<body><script type="module">
for (const page of %s) {
  const frame = Object.assign(document.createElement("iframe"), { src: page });
  const report = await new Promise((finish) => {
    window.finish = finish;
    document.body.append(frame);
  });
  frame.remove();
  await fetch("/", { method: "POST", body: JSON.stringify(report) });
}
</script>"""


@dataclass
class Game:
    folder: Path
    times: list[float]
    """The clock in each frame that it draws."""


@dataclass
class Drawn:
    png: bytes
    errors: str


def godot(games: list[Game]) -> Iterator[Drawn]:
    """Each project is moved to a folder of its own, and its main scene runs in a viewport."""
    files = {
        "project.godot": b'config_version=5\n[application]\nrun/main_scene="res://empty.tscn"\n'
        b"[rendering]\nenvironment/defaults/default_clear_color=Color(0, 0, 0, 1)\n",
        "empty.tscn": b'[gd_scene format=3]\n[node name="Empty" type="Node"]\n',
    }
    plan = []
    for number, game in enumerate(games):
        own = godot4.folder_files(game.folder)
        for name, data in own.items():
            is_text = name.endswith((".gd", ".tscn", ".tres"))
            moved = data.replace(b"res://", b"res://%d/" % number) if is_text else data
            files[f"{number}/{name}"] = moved
        size = re.findall(rb"viewport_(?:width|height)=(\d+)", own.get("project.godot", b""))
        shaders = [name for name in own if name.endswith(".gdshader")]
        plan.append({"window": [int(it) for it in size], "times": game.times, "shaders": shaders})
    with tempfile.TemporaryDirectory() as out:
        log = godot4.run(files, {"projects": plan}, (16, 16), Path(out), TIMEOUT)
        for name in filter(str.isdigit, log):
            errors = [it for it in log[name] if not re.match(r"WARNING:|\s+at:", it)]
            picture = Path(out, f"{name}.png")
            yield Drawn(picture.read_bytes() if picture.exists() else b"", "\n".join(errors))


def three(games: list[Game]) -> Iterator[Drawn]:
    """Each page runs in a frame, with the installed library in place of the CDN's."""
    library = Path(os.environ["SHADEWRIGHT_NODE_MODULES"], "three")
    used = [*library.glob("build/three.*.js"), library / "examples/jsm/loaders/OBJLoader.js"]
    served = {f"/three/{it.relative_to(library).as_posix()}": it.read_bytes() for it in used}
    for number, game in enumerate(games):
        files = godot4.folder_files(game.folder)
        page = re.sub(r"https://[^\"]*/three@[\d.]+", "/three", files["index.html"].decode())
        script = f"<script>window.times = {game.times};{(HERE / 'hosts.js').read_text()}</script>"
        files["index.html"] = page.replace("<title>", script + "<title>").encode()
        served |= {f"/{number}/{name}": data for name, data in files.items()}
    served["/"] = (FRAMES_PAGE % [f"{at}/index.html" for at in range(len(games))]).encode()
    try:
        with visit(served, TIMEOUT) as reports:
            for _, report in zip(games, map(json.loads, reports)):
                yield Drawn(base64.b64decode(report["png"]), "\n".join(report["errors"]))
    except TimeoutError:
        return


def love(games: list[Game]) -> Iterator[Drawn]:
    """Each game is started in turn, on one display."""
    with tempfile.TemporaryDirectory() as scratch:
        copies = [Path(scratch, str(number)) for number in range(len(games))]
        for game, copy in zip(games, copies):
            shutil.copytree(game.folder, copy)
            (copy / "main.lua").rename(copy / "game.lua")
            shutil.copy(HERE / "hosts.lua", copy / "main.lua")
            (copy / "frames.lua").write_text(f"return {{ {', '.join(map(str, game.times))} }}")
        each = f'for game; do (cd "$game" && timeout {TIMEOUT} love . >log.txt 2>&1); done; true'
        display = ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24 -noreset"]
        home = dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"], scratch)
        environment = os.environ | home | {"LIBGL_ALWAYS_SOFTWARE": "1"}
        subprocess.run([*display, "sh", "-c", each, "sh", *copies], env=environment, check=True)
        for copy in copies:
            if (copy / "drawn.png").exists():
                yield Drawn((copy / "drawn.png").read_bytes(), "")
            else:
                log = "".join(it.read_text(errors="replace") for it in sorted(copy.glob("*.txt")))
                yield Drawn(b"", log or "LÖVE drew nothing")


ENGINES: dict[str, Callable[[list[Game]], Iterator[Drawn]]] = {
    "godot": godot,
    "love": love,
    "three": three,
}


def draw(engine: str, games: list[Game]) -> Iterator[Drawn]:
    """What the engine makes of each game. If one stops it, it starts again at the next."""
    while games:
        batch, done = games[:BATCH], 0
        for drawn in ENGINES[engine](batch):
            done += 1
            yield drawn
        if done < len(batch):
            done += 1
            yield Drawn(b"", f"the engine stopped, or drew nothing for {TIMEOUT} s")
        games = games[done:]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("engine", choices=ENGINES)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--time", type=float, default=0, help="the clock, in the one frame drawn")
    args = parser.parse_args()
    games = [Game(folder, [args.time]) for folder in args.folders]
    for drawn, game in zip(draw(args.engine, games), games):
        for name, data in (("drawn.png", drawn.png), ("errors.txt", drawn.errors.encode())):
            (game.folder / name).unlink(missing_ok=True)
            if data:
                (game.folder / name).write_bytes(data)


if __name__ == "__main__":
    main()
