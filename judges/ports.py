#!/usr/bin/env python3
"""Port shaders to other engines, and hold each real engine's picture against ours of the source.

Godot 4, LÖVE and Three.js run each port with its own host code (see hosts.py for what they need).
Ports to other engines are only counted. Every uniform that would be 0 is given a value.
A picture is the same if 99% of its pixels are within 2/255. One that is not, and whose source has
a sine hash, is ported and drawn again with the hash's multiplier cut to under 10.
Prints a line for each port that is not the same, and a table. Fails if a written port does not
compile or differs, or if too few are written.
"""

import argparse
import hashlib
import io
import itertools
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field, replace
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
SINE = re.compile(r"\b(?:sin|cos)\s*\(")
# 100 or more, with a fraction or with four figures.
MULTIPLIER = re.compile(r"(?<![\w.])([1-9])(\d{2}(?=\.\d*[1-9])|\d{3,})\.(\d*)")
EXPONENT = re.compile(r"(?<![\w.])([1-9])\.?\d*[eE]\+?[2-9]\b")
SAME, HASH, FLAT, WRITTEN = "same", "same but for a sine hash", "flat", "written"
PARTIAL, DIFFERS, FAILS = "compiles, with no whole host", "differs", "fails in the engine"
REFUSED, VERTICES = "refused", "refused: vertices"
OUTCOMES = [SAME, HASH, FLAT, WRITTEN, PARTIAL, DIFFERS, FAILS, REFUSED, VERTICES]
Report = dict[str, Any]


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:20]


class Workbench:
    """The command line. What it writes is kept for as long as it and its input stay the same."""

    def __init__(self, program: Path, work: Path, timeout: str) -> None:
        self.program, self.work, self.timeout = program, work, timeout
        self.build = digest(program.read_bytes())

    def run(self, verb: str, arguments: list[str], output: str = "") -> tuple[Report, Path]:
        inputs = [Path(it).read_bytes() for it in arguments if len(it) < 250 and Path(it).is_file()]
        folder = self.work / self.build / digest(repr([verb, arguments]).encode(), *inputs)
        saved = folder / "report.json"
        if not saved.exists():
            folder.mkdir(parents=True, exist_ok=True)
            options = ["--format", "json", *(["-o", str(folder / output)] if output else [])]
            command = [str(self.program), verb, *arguments, *options, "--timeout", self.timeout]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode not in (0, 1):
                sys.exit(f"{' '.join(command)}\n{done.stderr}")
            saved.write_text(json.dumps(json.loads(done.stdout) | {"ok": done.returncode == 0}))
        return json.loads(saved.read_text()), folder / output

    def picture(self, arguments: list[str], time: float) -> Path | None:
        report, path = self.run("render", [*arguments, "--time", str(time)], "source.png")
        return path if report["ok"] else None

    def odd_picture(self, seed: int) -> Path:
        """No pixel's centre lies on the edge between two of its texels, where a driver may choose."""
        path = self.work / f"odd{seed}.png"
        if not path.exists():
            y, x = np.mgrid[:45, :75]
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
        for texture in info["shaders"][0]["textures"] if len(info["shaders"]) == 1 else []:
            if texture["picture"] == "built-in picture" and "--image" not in plain:
                plain += ["--image", str(self.odd_picture(1))]
            elif texture["picture"] in ("built-in picture", "built-in pattern"):
                plain += ["--texture", f"{texture['name']}={self.odd_picture(2)}"]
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
    left_out: list[str] = field(default_factory=list)


def write(bench: Workbench, port: Port) -> None:
    report, folder = bench.run("port", [*port.arguments, "--to", port.engine], "port")
    if not report["ok"]:
        first = next(it for it in report["messages"] if it["severity"] == "error")
        is_mesh = re.search("vertex stage|draws points|mesh", first["message"])
        port.outcome = VERTICES if is_mesh else REFUSED
        port.detail = f"line {first['line']}: {first['message']}"
    elif port.engine in hosts.ENGINES:
        host = "".join(it.read_text() for it in folder.glob("main.*"))
        port.game = hosts.Game(
            folder, EARLY if re.search(r"\bframe = |\blast[_A-Z]", host) else LATE
        )
        notes = (it for it in report["messages"] if it["severity"] == "warning")
        port.left_out = [it["message"] for it in notes if it["code"] == "host-code"]
    elif all(trial["flat"] for trial in report["trials"]):
        port.outcome = FLAT


def on_black(png: bytes) -> NDArray[np.float64]:
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"), dtype=np.float64)
    return np.round(pixels[..., :3] * pixels[..., 3:] / 255)


def answer(bench: Workbench, engine: str, game: hosts.Game) -> Path:
    """Where an engine's picture of these files is kept. Its errors are beside that."""
    files = sorted(folder_files(game.folder).items())
    key = digest(repr(game.times).encode(), *(name.encode() + data for name, data in files))
    (bench.work / engine).mkdir(exist_ok=True)
    return bench.work / engine / f"{key}.png"


def compare(bench: Workbench, port: Port, game: hosts.Game) -> tuple[str, str]:
    drawn = answer(bench, port.engine, game)
    if errors := drawn.with_suffix(".txt").read_text():
        return FAILS, f"{' '.join(errors.split())[:300]} ({game.folder})"
    source = bench.picture(port.arguments, game.times[-1])
    if not (source and drawn.stat().st_size):
        return PARTIAL if port.left_out else FAILS, "; ".join(port.left_out)
    ours = on_black(source.read_bytes())
    theirs = np.asarray(Image.open(drawn).convert("RGB"))
    share = (np.abs(ours - theirs).max(axis=2) <= TOLERANCE).mean()
    if share >= AGREEMENT:
        return FLAT if (ours == ours[0, 0]).all() else SAME, ""
    if port.left_out:
        return PARTIAL, "; ".join(port.left_out)
    return DIFFERS, f"{share:.1%} agree ({source} {drawn} {game.folder})"


def judge(bench: Workbench, ports: list[Port]) -> None:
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
            port.outcome, port.detail = compare(bench, port, port.game)


def tamed(bench: Workbench, port: Port) -> Port | None:
    """The port of a copy whose sine hashes no longer magnify the last bits of a sine."""

    def tame(statement: re.Match[str]) -> str:
        is_hash = SINE.search(statement[0]) and "fract" in statement[0]
        small = EXPONENT.sub(r"\1.0", MULTIPLIER.sub(r"\1.\2\3", statement[0]))
        return small if is_hash else statement[0]

    source = Path(port.arguments[0])
    text = source.read_text(encoding="latin-1")
    new = re.sub(r"[^;{}]+", tame, text)
    if new == text:
        return None
    copy = bench.work / "tamed" / digest(bytes(source)) / source.name
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_text(new, encoding="latin-1")
    return replace(port, arguments=[str(copy), *port.arguments[1:], "-I", str(source.parent)])


def table(ports: list[Port], engines: list[str]) -> float:
    """Prints the counts, and gives the least share that was written of those that need no vertices."""
    counts = Counter((it.engine, it.outcome) for it in ports)
    columns = [it for it in OUTCOMES if any(counts[engine, it] for engine in engines)]
    print(f"| To | {' | '.join(columns)} | share written |\n|---|{'--:|' * (len(columns) + 1)}")
    least = 1.0
    for engine in engines:
        tried = sum(counts[engine, it] for it in OUTCOMES if it != VERTICES)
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
        bench = Workbench(
            args.program.resolve(), (args.work or Path(scratch)).resolve(), args.timeout
        )
        ports = []
        for line, root in lines:
            name = line.partition("\t")[0]
            if prepared := bench.prepare(line, root):
                ports += [Port(name, prepared[0], it) for it in engines if it != prepared[1]]
            else:
                print(f"-\tdoes not render\t{name}")
        judge(bench, ports)
        missed = [(it, tamed(bench, it)) for it in ports if it.outcome == DIFFERS]
        judge(bench, [again for _, again in missed if again])
        for port, again in missed:
            if again and again.outcome == SAME:
                port.outcome, port.detail = HASH, port.detail.partition(" (")[0]
            elif again:
                port.detail += f"; with its hash tamed, {again.outcome}: {again.detail}"
    for port in ports:
        if port.outcome not in (SAME, FLAT, WRITTEN):
            print(port.engine, port.outcome, port.name, port.detail, sep="\t")
    least = table(ports, engines)
    is_wrong = any(it.outcome in (DIFFERS, FAILS) for it in ports)
    return int(is_wrong or least < args.least or not ports)


if __name__ == "__main__":
    sys.exit(main())
