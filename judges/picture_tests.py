"""How many seeded one-token changes do the tests of `shadewright test --init` notice?

    picture_tests.py PROGRAM GAME... [--count N] [--shaders N] [--seed N] [--least PERCENT]

Each game is copied, and gets its tests. A change to a shader's own file that still compiles is
noticed if that shader's tests fail. One that they pass is missed if it alters any of 60 other
pictures, of random values, times, sizes and art; if it alters none, it is not counted.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

from mutate import TOKEN

SHADER_FILES = {".fsh", ".gdshader", ".shader", ".glsl", ".frag", ".fs"}
FAMILIES = [
    family.split()
    for family in (
        "+ - * /",
        "< > <= >= == !=",
        "&& ||",
        "= += -= *=",
        "true false",
        "abs sign floor ceil fract sqrt sin cos exp",
        "min max mod pow step",
        "mix clamp smoothstep",
    )
]
OTHERS = 60


def changed(tokens: list[str], at: int, rng: random.Random) -> str | None:
    """Another token for that place, if it is of a kind that is changed."""
    token = tokens[at]
    if re.fullmatch(r"\d+", token):
        return str(rng.choice([int(token) + 1, abs(int(token) - 1), int(token) * 2 + 1]))
    if re.fullmatch(r"\d+\.\d*|\.\d+", token):
        value = float(token)
        return f"{rng.choice([value * 2, value / 2, value + 0.1, value + 1]) or 0.5:.6f}"
    for lanes in ("xyzw", "rgba"):
        if tokens[at - 1] == "." and set(token) <= set(lanes):
            place = rng.randrange(len(token))
            return token[:place] + rng.choice(lanes.replace(token[place], "")) + token[place + 1 :]
    family = next((it for it in FAMILIES if token in it), None)
    return rng.choice([it for it in family if it != token]) if family else None


def toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {toml(v)}" for k, v in value.items()) + "}"
    return json.dumps(value)


class Game:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.tests = program, folder / "shader-tests"
        self.run("test", str(folder), "--init", folder=folder.parent)

    def run(self, *arguments: str, folder: Path | None = None) -> tuple[int, str]:
        command = [str(self.program), *arguments]
        done = subprocess.run(command, cwd=folder or self.tests, capture_output=True, check=False)
        return done.returncode, done.stdout.decode()

    def write(self, name: str, tests: list[dict[str, Any]]) -> None:
        (self.tests / name).write_text(f"format = 1\ntest = [{', '.join(map(toml, tests))}]\n")

    def shaders(self) -> dict[Path, tuple[list[dict[str, Any]], dict[str, Any]]]:
        """Each shader's file, with its tests and the `info` of its first input."""
        written = self.tests / "shaders.toml"
        tests = tomllib.loads(written.read_text())["test"] if written.exists() else []
        found: dict[Path, tuple[list[dict[str, Any]], dict[str, Any]]] = {}
        for name in dict.fromkeys(test["input"] for test in tests):
            info = json.loads(self.run("info", name, "--format", "json")[1])["shaders"][-1]
            file = (self.tests / (info["fragment"] or "")).resolve()
            if file.suffix in SHADER_FILES and file.is_file():
                own = [test for test in tests if test["input"] == name]
                found.setdefault(file, ([], info))[0].extend(own)
        return found


def other_test(name: str, info: dict[str, Any], number: int, rng: random.Random) -> dict[str, Any]:
    test: dict[str, Any] = {"name": str(number), "input": name, "allow_nan": True}
    test |= {"time": round(rng.uniform(0, 4), 2), "alpha": rng.choice(["keep", "opaque"])}
    test["size"] = rng.choice([[64, 64], [128, 72], [90, 120], [320, 180]])
    test["mouse"] = [rng.randrange(side) for side in test["size"]]
    if info["textures"] and rng.random() < 0.7:
        test["image"] = rng.choice(["picture", "sprite", "pattern", "noise"])
    test["set"] = {}
    for uniform in info["uniforms"]:
        kind, scale = uniform["type"], rng.choice([1, 1, 1, 1, 5, 30])
        if uniform["origin"] == "engine" or "mat" in kind or rng.random() < 0.4:
            continue
        numbers = [rng.uniform(0, scale) for _ in uniform["value"][:48]]
        if kind[0] in "iub":
            numbers = [rng.randrange(2 if kind[0] == "b" else 6) for _ in numbers]
        test["set"][uniform["name"]] = numbers
    return test


def judge(game: Game, options: argparse.Namespace, rng: random.Random) -> Counter[str]:
    counts: Counter[str] = Counter()
    shaders = list(game.shaders().items())
    for file, (tests, info) in rng.sample(shaders, min(len(shaders), options.shaders)):
        original = file.read_bytes()
        tokens = TOKEN.findall(original.decode("latin-1"))
        game.write("shaders.toml", tests)
        others: list[dict[str, Any]] = []
        places = list(range(1, len(tokens)))
        rng.shuffle(places)
        slips = [(at, new) for at in places if (new := changed(tokens, at, rng))]
        for at, new in slips[: options.count]:
            text = "".join([*tokens[:at], new, *tokens[at + 1 :]]).encode("latin-1")
            file.write_bytes(text)
            if game.run("info", tests[0]["input"])[0]:
                counts["do not compile"] += 1
            elif game.run("test", "shaders.toml")[0]:
                counts["noticed"] += 1
            else:
                if not others:
                    file.write_bytes(original)
                    others = [other_test(tests[0]["input"], info, it, rng) for it in range(OTHERS)]
                    game.write("others.toml", others)
                    game.run("test", "others.toml", "--update")
                    file.write_bytes(text)
                cases = json.loads(game.run("test", "others.toml", "--format", "json")[1])["cases"]
                is_missed = any(case["differing"] for case in cases)
                counts["missed" if is_missed else "alter nothing"] += 1
                if is_missed:
                    line = "".join(tokens[:at]).count("\n") + 1
                    print(f"missed: {file.name}:{line}: `{tokens[at]}` as `{new}`", flush=True)
        file.write_bytes(original)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("games", type=Path, nargs="+")
    parser.add_argument("--count", type=int, default=12, help="changes to each shader")
    parser.add_argument("--shaders", type=int, default=12, help="the most of each game")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--least", type=float, default=90)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    total: Counter[str] = Counter()
    for folder in options.games:
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(shutil.copytree(folder, Path(scratch, "game"), symlinks=True))
            counts = judge(Game(options.program.resolve(), copy), options, rng)
        print(f"{folder}: {dict(counts)}", flush=True)
        total += counts
    share = 100 * total["noticed"] / max(total["noticed"] + total["missed"], 1)
    print(f"{dict(total)}: {share:.1f}% of those that alter a picture are noticed")
    return int(share < options.least)


if __name__ == "__main__":
    sys.exit(main())
