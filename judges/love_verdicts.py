"""LÖVE's verdicts: `love.graphics.newShader` on Mesa, so both its validator and a driver judge."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

SUFFIX = ".glsl"
ENTRY = re.compile(r"(vec4|void)\s+effect\s*\(|vec4\s+position\s*\(")
LONG_STRING = re.compile(r"\[(=*)\[(.*?)\]\1\]", re.DOTALL)
SHADER_SUFFIXES = ".glsl .fs .vs .frag .vert .fsh .vsh .shader .lua".split()
CONF = "function love.conf(t) t.modules.audio = false t.modules.joystick = false end"


def originals(folder: Path) -> list[list[str]]:
    texts: list[str] = []
    for path in sorted(folder.rglob("*")):
        if path.suffix in SHADER_SUFFIXES and path.is_file():
            text = path.read_text(errors="replace")
            texts += (
                [it[1] for it in LONG_STRING.findall(text)] if path.suffix == ".lua" else [text]
            )
    return [[text] for text in dict.fromkeys(texts) if ENTRY.search(text)]


def file(stages: list[str]) -> str:
    return stages[0]


def refusals(files: list[Path]) -> dict[str, str]:
    """A Lua file is run, and any other is a shader's text."""
    said: list[str] = []
    with tempfile.TemporaryDirectory() as game:
        shutil.copy(Path(__file__).with_suffix(".lua"), Path(game, "main.lua"))
        Path(game, "conf.lua").write_text(CONF)
        Path(game, "cases").mkdir()
        for number, path in enumerate(files):
            shutil.copy(path, Path(game, "cases", f"{number:06}{path.suffix}"))
        settings = {"XDG_DATA_HOME": game, "XDG_CACHE_HOME": game, "LIBGL_ALWAYS_SOFTWARE": "1"}
        while len(said) < len(files):
            command = ["xvfb-run", "-a", "love", game, str(len(said))]
            run = subprocess.run(
                command, env=os.environ | settings, capture_output=True, check=False
            )
            said += re.findall(r"(?m)^verdict:(.*)", run.stdout.decode(errors="replace"))
            # A shader can bring the validator down, and the game with it.
            if run.returncode > 128:
                said.append("LÖVE crashes")
            elif run.returncode or len(said) < len(files):
                raise RuntimeError(f"LÖVE stopped: {run.stderr.decode(errors='replace')}")
    return {path.name: why for path, why in zip(files, said, strict=True) if why}
