"""The CPU time and memory of listing a large game, and of opening one of its shaders.

python3 bench/listing.py target/release/shadewright [FILES]

A script has about 150 lines. One file in ten uses a shader, and one in fifty is a shader.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

Files = Iterator[tuple[str, str]]
FUNCTIONS = 30


def script(function: str, n: int) -> str:
    return "".join(function.replace("@", f"{n}_{each}") for each in range(FUNCTIONS))


def love(n: int) -> Files:
    text = script(
        "function step@(a, b)\n  local c = a * 2 + b\n  if c > 3 then c = 0 end\n  return c\nend\n",
        n,
    )
    if n == 0:
        yield "main.lua", ""
    if n % 50 == 0:
        body = "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return Texel(t, uv) * gain; }"
        yield f"shaders/s{n}.glsl", f"extern float gain;\n{body}\n"
        return
    if n % 10 == 1:
        text += f'local s = love.graphics.newShader("shaders/s{n // 50 * 50}.glsl")\n'
        text += 's:send("gain", 0.5)\n'
    yield f"src/part{n // 40}/file{n}.lua", text


def gamemaker(n: int) -> Files:
    text = script(
        "function step@(a, b) {\n  var c = a * 2 + b;\n  if (c > 3) c = 0;\n  return c;\n}\n", n
    )
    if n == 0:
        yield "game.yyp", '{"resources":[],}'
    if n % 50 == 0:
        body = "void main() { gl_FragColor = texture2D(gm_BaseTexture, v_vTexcoord) * gain; }"
        yield f"shaders/s{n}/s{n}.fsh", f"varying vec2 v_vTexcoord;\nuniform float gain;\n{body}\n"
        return
    if n % 10 == 1:
        name = f"s{n // 50 * 50}"
        text += (
            f'shader_set({name});\nshader_set_uniform_f(shader_get_uniform({name}, "gain"), 0.5);\n'
        )
    yield f"scripts/file{n}/file{n}.gml", text
    yield f"scripts/file{n}/file{n}.yy", f'{{"name":"file{n}","resourceType":"GMScript",}}'


def godot(n: int) -> Files:
    if n == 0:
        yield "project.godot", "config_version=5\n"
    if n % 50 == 0:
        body = "uniform float gain;\nvoid fragment() { COLOR *= gain; }"
        yield f"shaders/s{n}.gdshader", f"shader_type canvas_item;\n{body}\n"
        return
    head, root = "[gd_scene format=3]\n", '[node name="Root" type="Sprite2D"]\n'
    if n % 10 == 1:
        head += (
            f'[ext_resource type="Shader" path="res://shaders/s{n // 50 * 50}.gdshader" id="1"]\n'
        )
        head += '[sub_resource type="ShaderMaterial" id="m"]\nshader = ExtResource("1")\n'
        head += "shader_parameter/gain = 0.5\n"
        root += 'material = SubResource("m")\n'
    node = '\n[node name="N@" type="Node2D" parent="."]\nposition = Vector2(1, 2)\nrotation = 0.5\nz_index = 1\n'
    yield f"scenes/part{n // 40}/file{n}.tscn", head + root + script(node, n)


def three(n: int) -> Files:
    text = script(
        "export function step@(a, b) {\n  let c = a * 2 + b;\n  if (c > 3) c = 0;\n  return c;\n}\n",
        n,
    )
    if n == 0:
        yield "package.json", "{}"
    if n % 50 == 0:
        yield (
            f"shaders/s{n}.frag",
            "uniform float gain;\nvoid main() { gl_FragColor = vec4(gain); }\n",
        )
        return
    if n % 10 == 1:
        text += 'import * as THREE from "three";\n'
        text += f'import fragmentShader from "../../shaders/s{n // 50 * 50}.frag";\n'
        text += (
            "new THREE.ShaderMaterial({ fragmentShader, uniforms: { gain: { value: 0.5 } } });\n"
        )
    yield f"src/part{n // 40}/file{n}.js", text


def measured(command: list[str], folder: str) -> tuple[float, float, bytes]:
    """Seconds of CPU time, megabytes, and what it printed."""
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as run:
        assert run.stdout
        printed = run.stdout.read()
        _, status, used = os.wait4(run.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, printed


def report(program: str, make: Callable[[int], Files], count: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (file for n in range(count) for file in make(n)):
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text)
        seconds, memory, printed = measured([program, "list", "--format", "json"], folder)
        listed = json.loads(printed)
        shader = next(it["input"] for it in listed if it["input"].startswith("shaders"))
        opening, most, printed = measured([program, "info", shader, "--format", "json"], folder)
        origins = [it["origin"] for it in json.loads(printed)["shaders"][0]["uniforms"]]
    if "game" not in origins:
        raise SystemExit(f"{shader} did not get its game's value")
    return (
        f"{make.__name__}, {count} files: {len(listed)} listed in {seconds:.2f} s and {memory:.0f} MB; "
        f"one opened in {opening:.2f} s and {most:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("files", type=int, nargs="?", default=5000)
    options = parser.parse_args()
    for make in (gamemaker, love, godot, three):
        for count in (options.files, 10 * options.files):
            print(report(str(options.program.resolve()), make, count), flush=True)


if __name__ == "__main__":
    main()
