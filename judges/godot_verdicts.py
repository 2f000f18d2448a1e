"""Whether Godot 4.6 compiles a shader: its own parser, and then WebGL's on the GLSL that it writes.

This is the judge `godot` of verdicts.py. On its own, it asks Godot again about a table of verdicts:

python3 judges/godot_verdicts.py crates/engines/tests/texts/godot_4.toml

It exits with 1 if an answer differs. The renderer is Compatibility, which has no `fog` shaders.
"""

import argparse
import json
import re
import sys
import tempfile
import tomllib
from pathlib import Path

import godot4

SUFFIX = ".gdshader"
SCENE = b"""[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Node"]
script = ExtResource("1")
"""
# From the parser, from the driver, or from elsewhere. For `mat3(mat4(1.0))` Godot prints that it
# failed to reduce something, and compiles it all the same.
FAULT = re.compile(r"SHADER ERROR: (.*)|ERROR: \d+:\d+: (.*)|ERROR: (?!Failed to reduce)(.*)")


def originals(folder: Path) -> list[list[str]]:
    """A folder's shader files, or the accepted rows of a table of verdicts."""
    if folder.suffix == ".toml":
        return [[with_type(it)] for it in tomllib.loads(folder.read_text())["accepted"].values()]
    return [[path.read_text(errors="replace")] for path in sorted(folder.rglob(f"*{SUFFIX}"))]


def file(stages: list[str]) -> str:
    return stages[0]


def refusals(files: list[Path]) -> dict[str, str]:
    return ask({path.name: path.read_text() for path in files}, {})


def ask(shaders: dict[str, str], includes: dict[str, str]) -> dict[str, str]:
    """What Godot says of each shader that it refuses."""
    refused: dict[str, str] = {}
    waiting = dict(shaders)
    while waiting:
        files = {name: text.encode() for name, text in includes.items()} | {
            "project.godot": b'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n',
            "main.tscn": SCENE,
            "main.gd": Path(__file__).with_suffix(".gd").read_bytes(),
            "cases.json": json.dumps(waiting).encode(),
        }
        with tempfile.TemporaryDirectory() as out:
            log = godot4.run(files, {}, (16, 16), Path(out), 120)
        if "start" not in log:
            sys.exit(f"Godot did not start: {log}")
        for name in list(waiting):
            del waiting[name]
            if name not in log:
                refused[name] = f"Godot stopped: {log['engine'][-1]}"
                break
            if fault := first_fault(log[name]):
                refused[name] = fault
    return refused


def first_fault(lines: list[str]) -> str:
    """The most telling of the errors that Godot printed."""
    matches = [match for line in lines if (match := FAULT.match(line))]
    best = min(matches, key=lambda match: match.lastindex or 0, default=None)
    return best[best.lastindex or 0].strip() if best else ""


def with_type(code: str) -> str:
    """With a last line break too, since Godot overlooks a macro's fault on a line that has none."""
    start = "" if re.search("(?m)^shader_type", code) else "shader_type canvas_item;\n"
    return f"{start}{code}\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    table = tomllib.loads(parser.parse_args().table.read_text())
    rows = table["accepted"] | table["refused"]
    refused = ask({name: with_type(code) for name, code in rows.items()}, table["includes"])
    wrong = [name for name in rows if (name in table["refused"]) != (name in refused)]
    for name in wrong:
        print(f"{name}: {refused.get(name, 'Godot accepts it')}")
    print(f"Godot agrees with {len(rows) - len(wrong)} of {len(rows)} rows")
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
