"""How much longer ten times the input takes, in CPU time.

python3 bench/scaling.py target/release/shadewright
"""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

RUNS = 3


def effect(body: str) -> str:
    """A LÖVE shader."""
    return (
        "extern float gain;\n"
        "vec4 effect(vec4 colour, Image image, vec2 uv, vec2 pixel) {\n"
        f"{body}  return colour;\n}}\n"
    )


def lines(folder: Path, count: int) -> list[str]:
    body = "".join(
        f"  float v{n} = uv.x * {n}.5 + gain; colour.r += 0.001 * fract(v{n});\n"
        for n in range(count)
    )
    (folder / "a.glsl").write_text(effect(body))
    return ["check", "a.glsl", "--size", "16x16"]


def faults(folder: Path, count: int) -> list[str]:
    body = "".join(f"  colour.r += fract(uv.x * {n}) * 0.001;\n" for n in range(count))
    (folder / "a.glsl").write_text(effect(body))
    return ["check", "a.glsl", "--size", "16x16", "--fix"]


def files(folder: Path, count: int) -> list[str]:
    for n in range(count):
        (folder / f"shader{n}.glsl").write_text(effect(f"  colour.r *= gain * {n};\n"))
    return ["check", ".", "--size", "16x16"]


def tests(folder: Path, count: int) -> list[str]:
    (folder / "a.glsl").write_text(effect("  colour.r *= gain;\n"))
    cases = "".join(f'[[test]]\nname = "t{n}"\ntime = {n}\n' for n in range(count))
    draw = '[[draw]]\ncover = true\nshader = "a.glsl"\n'
    scene = f"format = 1\nsize = [16, 16]\n{draw}{cases}"
    (folder / "scene.toml").write_text(scene)
    return ["test", "scene.toml", "--update"]


def seconds(program: Path, make: Callable[[Path, int], list[str]], count: int) -> float:
    """The least CPU time of a few runs, each on fresh files."""
    times = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as folder:
            command = [str(program), *make(Path(folder), count)]
            before = os.times()
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            after = os.times()
        times.append(sum(after[2:4]) - sum(before[2:4]))
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    program = parser.parse_args().program.resolve()
    for make, count in [(lines, 1000), (faults, 500), (files, 200), (tests, 200)]:
        small, large = (seconds(program, make, n) for n in (count, 10 * count))
        print(
            f"{count} {make.__name__}: {small:.2f} s, "
            f"{10 * count}: {large:.2f} s, {large / small:.1f} times"
        )


if __name__ == "__main__":
    main()
