#!/usr/bin/env python3
"""Port shaders to other engines, and hold each real engine's picture against ours of the source.

Godot 4, LÖVE and Three.js run each port with its own host code (see hosts.py for what they need).
Ports to other engines are only counted. Every uniform that would be 0 is given a value.
A picture is the same if 99% of its pixels are within 2/255.

If it is not the same as our own picture of the source, the source is drawn on the engines' two
drivers as well, llvmpipe and SwiftShader, by `render --backend gpu`. No porting is in those pictures.
Each is drawn with our optimiser, and if need be without, since that works out sines of constants.
The port may then be the same as the source on its own driver, or stray only where the source's three
pictures do, and about as far. Either way `port` must have said that the picture is left to the
driver. That it found something undefined is only a lead, and no excuse.

Prints a line for each port that is not the same, and a table. Fails if a written port does not
compile or has no such excuse, or if too few are written.
"""

import argparse
import hashlib
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import hosts
import numpy as np
from godot4 import folder_files
from numpy.typing import NDArray
from PIL import Image

TOLERANCE, AGREEMENT = 2, 0.99
# At powers of two every pixel's UV is exact, however an engine works it out.
WIDTH, HEIGHT = 128, 64
# One frame late on the clock; or, for a host that counts its frames or reads the last, the first few.
LATE, EARLY = [1.25], [frame / 60 for frame in range(4)]
FLOATS = ["0.43", "0.71", "0.29", "0.57", "0.83"]
LLVMPIPE, SWIFTSHADER = "share/vulkan/icd.d/lvp_icd*.json", "lib/chromium*/vk_swiftshader_icd.json"
DRIVERS = {"love": LLVMPIPE, "godot": SWIFTSHADER, "three": SWIFTSHADER}
# One more drawing may be this many times as far from the source's three as they are from each other.
SCATTER = 3
ROUNDING = "magnifies-rounding"
HAZARDS = {"outside-domain", "not-a-number", "index-range", "divergent-derivative"}
SAME, FLAT, WRITTEN, REFUSED = "same", "flat", "written", "refused"
DRIVER, SCATTERED, UNDEFINED = (
    "same on its driver",
    "within the drivers' scatter",
    "differs, with a hazard",
)
UNSAID, DIFFERS, FAILS = "left to the driver, unsaid", "differs", "fails in the engine"
OUTCOMES = [SAME, FLAT, DRIVER, SCATTERED, UNDEFINED, WRITTEN, UNSAID, DIFFERS, FAILS, REFUSED]
Pixels = NDArray[np.float64]
Report = dict[str, Any]


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:20]


class Workbench:
    """The command line. What it writes is kept for as long as it and its input stay the same."""

    def __init__(self, program: Path, work: Path, timeout: str) -> None:
        self.program, self.work, self.timeout = program, work, timeout
        self.build = digest(program.read_bytes())

    def run(
        self, verb: str, arguments: list[str], output: str = "", driver: str = ""
    ) -> tuple[Report, Path]:
        inputs = [Path(it).read_bytes() for it in arguments if len(it) < 250 and Path(it).is_file()]
        folder = self.work / self.build / digest(repr([verb, arguments, driver]).encode(), *inputs)
        saved = folder / "report.json"
        if not saved.exists():
            folder.mkdir(parents=True, exist_ok=True)
            options = ["--format", "json", *(["-o", str(folder / output)] if output else [])]
            command = [str(self.program), verb, *arguments, *options, "--timeout", self.timeout]
            files = os.pathsep.join(map(str, Path("/usr").glob(driver))) if driver else ""
            environment = os.environ | {"VK_DRIVER_FILES": files, "WGPU_BACKEND": "vulkan"}
            done = subprocess.run(
                command, capture_output=True, text=True, check=False, env=environment
            )
            if done.returncode not in (0, 1):
                sys.exit(f"{' '.join(command)}\n{done.stderr}")
            saved.write_text(json.dumps(json.loads(done.stdout) | {"ok": done.returncode == 0}))
        return json.loads(saved.read_text()), folder / output

    def picture(self, arguments: list[str], time: float, driver: str = "") -> Path | None:
        options = ["--time", str(time), *(["--backend", "gpu"] if driver else [])]
        report, path = self.run("render", [*arguments, *options], "source.png", driver)
        return path if report["ok"] else None

    def odd_picture(self, seed: int, width: int) -> Path:
        """No pixel's centre lies on the edge between two of its texels, where a driver may choose."""
        path = self.work / f"odd{seed}_{width}.png"
        if not path.exists():
            y, x = np.mgrid[:45, :width]
            blocks = (x // 5 * 97 + y // 5 * 57) * seed % 256
            channels = [x * 3.4, 128 + 127 * np.sin(x / 5 * seed) * np.cos(y / 4), blocks]
            Image.fromarray(np.dstack(channels).astype(np.uint8)).save(path)
        return path

    def prepare(self, line: str, root: Path) -> tuple[list[str], str] | None:
        """A shader's arguments and its engine, unless it does not render."""
        shader, _, vertex = line.partition("\t")
        plain = [str(root / shader), "--size", f"{WIDTH}x{HEIGHT}"]
        plain += ["--vertex", str(root / vertex)] if vertex else []
        info, _ = self.run("info", plain)
        if not info["ok"] or not info["shaders"]:
            return None
        values, floats = [], itertools.cycle(FLOATS)
        for each in info["shaders"]:
            for uniform in each["uniforms"]:
                if uniform["origin"] == "unset" and uniform["used"]:
                    whole = {"b": "1", "i": "3", "u": "3"}.get(uniform["type"][0])
                    numbers = ",".join(whole or next(floats) for _ in uniform["value"])
                    values += ["--set", f"{uniform['name']}={numbers}"]
        # A cube's faces are square.
        width = 45 if re.search(rb"samplerCube|CubeImage", (root / shader).read_bytes()) else 75
        for texture in info["shaders"][0]["textures"] if len(info["shaders"]) == 1 else []:
            if texture["picture"] == "built-in picture" and "--image" not in plain:
                plain += ["--image", str(self.odd_picture(1, width))]
            elif texture["picture"] in ("built-in picture", "built-in pattern"):
                plain += ["--texture", f"{texture['name']}={self.odd_picture(2, width)}"]
        # Values that were made up may send a loop past its limit.
        usable = (it for it in (plain + values, plain) if self.picture(it, 0))
        return next(((it, info["shaders"][0]["engine"]) for it in usable), None)


@dataclass
class Port:
    name: str
    arguments: list[str]
    engine: str
    outcome: str = WRITTEN
    detail: str = ""
    game: hosts.Game | None = None
    messages: list[Report] = field(default_factory=list)
    is_blended: bool = True


def write(bench: Workbench, port: Port) -> None:
    report, folder = bench.run("port", [*port.arguments, "--to", port.engine], "port")
    if not report["ok"]:
        first = next(it for it in report["messages"] if it["severity"] == "error")
        port.outcome = REFUSED
        port.detail = f"line {first['line']}: {first['message']}"
    elif port.engine in hosts.ENGINES:
        scene = (folder / "scene.toml").read_text()
        counts_frames = re.search(r'(?m)^[^#\n]*("[^"]*\bframe\b|previous = true)', scene)
        port.game = hosts.Game(folder, EARLY if counts_frames else LATE)
        port.messages = report["messages"]
        # A port blends a quad unless its shader says not to, and draws a mesh as `render` does.
        source = Path(port.arguments[0]).read_bytes()
        port.is_blended = "\nmesh = " not in scene and b"blend_disabled" not in source
        # Premultiplied colour may be brighter than its alpha, which a PNG cannot hold.
        if b"blend_premul_alpha" in source:
            port.arguments = [*port.arguments, "--alpha", "opaque"]
    elif all(trial["flat"] for trial in report["trials"]):
        port.outcome = FLAT


def shown(path: Path, is_blended: bool) -> Pixels:
    """As a black screen shows it."""
    pixels = np.asarray(Image.open(path).convert("RGBA"), dtype=np.float64)
    return np.round(pixels[..., :3] * pixels[..., 3:] / 255) if is_blended else pixels[..., :3]


def close(a: Pixels, b: Pixels) -> NDArray[np.bool_]:
    return np.asarray(np.abs(a - b).max(axis=2) <= TOLERANCE)


def is_within_scatter(theirs: Pixels, sources: list[Pixels]) -> bool:
    """Whether it strays only at or beside pixels on which the sources disagree, and about as far."""
    open_pixels = np.pad(~close(np.min(sources, axis=0), np.max(sources, axis=0)), 1)
    beside = np.lib.stride_tricks.sliding_window_view(open_pixels, (3, 3)).any(axis=(2, 3))
    share = np.any([beside, *(close(theirs, it) for it in sources)], axis=0).mean()
    own = max(np.abs(a - b).mean() for a, b in itertools.combinations(sources, 2))
    return bool(
        share >= AGREEMENT and min(np.abs(theirs - it).mean() for it in sources) <= SCATTER * own
    )


def answer(bench: Workbench, engine: str, game: hosts.Game) -> Path:
    """Where an engine's picture of these files is kept. Its errors are beside that."""
    files = sorted(folder_files(game.folder).items())
    key = digest(repr(game.times).encode(), *(name.encode() + data for name, data in files))
    (bench.work / engine).mkdir(exist_ok=True)
    return bench.work / engine / f"{key}.png"


def compare(bench: Workbench, control: Workbench, port: Port, game: hosts.Game) -> tuple[str, str]:
    drawn, time = answer(bench, port.engine, game), game.times[-1]
    left_out = [it["message"] for it in port.messages if it["code"] == "host-code"]
    source = bench.picture(port.arguments, time)
    if (errors := drawn.with_suffix(".txt").read_text()) or not (source and drawn.stat().st_size):
        return FAILS, f"{' '.join(errors.split())[:300]} {'; '.join(left_out)} ({game.folder})"
    ours, theirs = shown(source, port.is_blended), shown(drawn, False)
    share = close(ours, theirs).mean()
    if share >= AGREEMENT:
        return FLAT if (ours == ours[0, 0]).all() else SAME, ""

    def on(driver: str, *options: str) -> list[Pixels]:
        path = control.picture([*port.arguments, *options], time, driver)
        return [shown(path, port.is_blended)] if path else []

    def is_same(sources: list[Pixels]) -> bool:
        return any(close(it, theirs).mean() >= AGREEMENT for it in sources)

    said = {it["code"] for it in port.messages} & (HAZARDS | {ROUNDING})
    # A control of another version may read the source otherwise.
    is_sound = all(close(it, ours).all() for it in on(""))
    own = on(DRIVERS[port.engine]) if is_sound else []
    if own and (is_same(own) or is_same(on(DRIVERS[port.engine], "--unoptimised"))):
        outcome = DRIVER
    elif own and is_within_scatter(theirs, [ours, *on(LLVMPIPE), *on(SWIFTSHADER)]):
        outcome = SCATTERED
    else:
        outcome = UNDEFINED if said & HAZARDS and not left_out else DIFFERS
    detail = f"{share:.1%} agree; said: {', '.join([*sorted(said), *left_out])}"
    detail += "" if own else "; no control"
    outcome = outcome if said or outcome == DIFFERS else UNSAID
    return outcome, f"{detail} ({source} {drawn} {game.folder})"


def judge(bench: Workbench, control: Workbench, ports: list[Port]) -> None:
    for port in ports:
        write(bench, port)
    for engine in hosts.ENGINES:
        games = (it.game for it in ports if it.game and it.engine == engine)
        answers = {answer(bench, engine, game): game for game in games}
        new = {
            path: game for path, game in answers.items() if not path.with_suffix(".txt").exists()
        }
        for drawn, path in zip(hosts.draw(engine, list(new.values())), new):
            path.write_bytes(drawn.png)
            path.with_suffix(".txt").write_text(drawn.errors)
    for port in ports:
        if port.game:
            port.outcome, port.detail = compare(bench, control, port, port.game)


def table(ports: list[Port], engines: list[str]) -> float:
    """Prints the counts, and gives the least share that was written."""
    counts = Counter((it.engine, it.outcome) for it in ports)
    columns = [it for it in OUTCOMES if any(counts[engine, it] for engine in engines)]
    print(f"| To | {' | '.join(columns)} | share written |\n|---|{'--:|' * (len(columns) + 1)}")
    least = 1.0
    for engine in engines:
        tried = sum(counts[engine, it] for it in OUTCOMES)
        share = 1 - counts[engine, REFUSED] / max(tried, 1)
        cells = " | ".join(str(counts[engine, it]) for it in columns)
        print(f"| `{engine}` | {cells} | {share:.1%} |")
        least = min(least, share)
    return least


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("program", type=Path, help="the shadewright binary")
    parser.add_argument(
        "inputs",
        type=Path,
        nargs="+",
        help="shaders, or a .tsv with on each line a path from its\n"
        "folder, and perhaps a tab and its vertex stage's",
    )
    parser.add_argument("--to", default="godot,love,three", help="engines, with commas between")
    parser.add_argument("--work", type=Path, help="keep ports and pictures here, and reuse them")
    parser.add_argument(
        "--control", type=Path, help="a binary with the GPU back end, if that has none"
    )
    parser.add_argument("--least", type=float, default=0.92, help="the share that must be written")
    parser.add_argument(
        "--timeout", default="600", help="a port that takes more seconds is refused"
    )
    args = parser.parse_args()
    engines, lines = args.to.split(","), []
    for path in args.inputs:
        listed = path.read_text().splitlines() if path.suffix == ".tsv" else [path.name]
        lines += [(line, path.parent.resolve()) for line in listed]
    with tempfile.TemporaryDirectory() as scratch:
        work = (args.work or Path(scratch)).resolve()
        bench = Workbench(args.program.resolve(), work, args.timeout)
        control = Workbench((args.control or args.program).resolve(), work, args.timeout)
        ports = []
        for line, root in lines:
            name = line.partition("\t")[0]
            if prepared := bench.prepare(line, root):
                ports += [Port(name, prepared[0], it) for it in engines if it != prepared[1]]
            else:
                print(f"-\tdoes not render\t{name}")
        judge(bench, control, ports)
    for port in ports:
        if port.outcome not in (SAME, FLAT, WRITTEN):
            print(port.engine, port.outcome, port.name, port.detail, sep="\t")
    least = table(ports, engines)
    is_wrong = any(it.outcome in (UNDEFINED, UNSAID, DIFFERS, FAILS) for it in ports)
    return int(is_wrong or least < args.least or not ports)


if __name__ == "__main__":
    sys.exit(main())
