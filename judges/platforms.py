"""Do builds for other platforms write the bytes that this machine's build does?

    platforms.py PROGRAM COMMAND...

Each COMMAND starts another build, as in "wine shadewright.exe".
"""

import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent

# Infinities, NaNs and zeros of both signs, of which processors make different bits.
EDGES = """void mainImage(out vec4 colour, in vec2 at) {
    vec2 p = floor(at / 4.0) - 8.0;
    colour = vec4(p.x / p.y, sqrt(p.x), min(p.x * 0.0, p.y * 0.0), pow(p.x, p.y));
    if (p.y > 4.0) colour.a = float(int(1e9 * p.x) / int(p.x));
}"""
COPY = """void mainImage(out vec4 colour, in vec2 at) {
    colour = texture(iChannel0, 1.3 * at / iResolution.xy);
}"""


def lay_out(folder: Path) -> None:
    shutil.copytree(ROOT / "bench" / "shaders", folder / "bench")
    shutil.copytree(ROOT / "examples" / "fox-trot", folder / "game")
    for name, text in {"edges.glsl": EDGES, "copy.glsl": COPY}.items():
        (folder / name).write_text(text)
    art = Image.open(ROOT / "docs" / "manual" / "pictures" / "fractal-locations.jpg")
    for extension in ("jpg", "webp"):
        art.resize((203, 117)).save(folder / f"art.{extension}")


def cases(program: str, folder: Path) -> list[tuple[str, str]]:
    """Each one's arguments, and the extension of what it writes."""

    def listed(*words: str) -> list[dict[str, str]]:
        text = subprocess.check_output([program, *words, "--format", "json"], cwd=folder)
        return list(json.loads(text))

    shaders = [f"bench/{path.name}" for path in sorted((folder / "bench").iterdir())]
    inputs = [effect["name"] for effect in listed("effects")] + shaders
    found = [(f"render {each} --size 320x180 --time 3.3", "png") for each in inputs]
    found += [(f"render {each['input']} --time 1.3", "png") for each in listed("list", "game")]
    places = ("abyss", "brooch", "--re 0 --im 1 --width 1e-500 --rotate 33")
    found += [(f"fractal {place} --size 96x54", "png") for place in places]
    return [
        *found,
        ("fractal seahorse --size 48x27 --duration 0.5 --fps 10", "gif"),
        ("render bench/lights.glsl --size 160x90 --time 3.3 --interpret", "exr"),
        ("render bench/cells.glsl --size 160x90 --target mobile --mesh torus", "exr"),
        ("render waves --size 160x90 --frames 3", "gif"),
        ("render edges.glsl --size 64x64 --alpha keep", "exr"),
        ("render edges.glsl --size 64x64 --alpha keep", "png"),
        ("render copy.glsl --image art.jpg --filter mipmap", "jpg"),
        ("render copy.glsl --image art.webp", "png"),
    ]


def main() -> None:
    program = str(Path(sys.argv[1]).resolve())
    others = [shlex.split(command) for command in sys.argv[2:]]
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(2) as threads:
        folder = Path(name)
        lay_out(folder)
        every = cases(program, folder)

        def differing(number: int) -> list[str]:
            arguments, extension = every[number]
            out = folder / f"out-{number}.{extension}"

            def written(command: list[str]) -> bytes:
                out.unlink(missing_ok=True)
                words = [*command, *arguments.split(), "-o", out.name]
                ran = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
                if ran.returncode:
                    sys.exit(f"{shlex.join(words)} gave {ran.returncode}:\n{ran.stderr}")
                return out.read_bytes()

            ours = written([program])
            return [
                f"{other[0]}: {arguments} ({extension})"
                for other in others
                if written(other) != ours
            ]

        faults = [fault for each in threads.map(differing, range(len(every))) for fault in each]
    print(*faults, f"{len(faults)} of {len(every) * len(others)} files differ", sep="\n")
    sys.exit(1 if faults or not others else 0)


if __name__ == "__main__":
    main()
