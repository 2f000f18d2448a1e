"""Whether `check` gives the real engine's verdict on seeded mutations of shaders.

python3 judges/verdicts.py target/release/shadewright godot GAME... --seed 1 --count 2000

Exits with 1 if fewer than 99% agree. `--keep` saves the cases, with the engine's word on each.
"""

import argparse
import difflib
import importlib
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Protocol, cast

from mutate import mutate

AGREEMENT = 0.99
ENGINES = ["godot", "love", "three"]


class Judge(Protocol):
    """What the module `ENGINE_verdicts` has."""

    SUFFIX: str

    def originals(self, folder: Path) -> list[list[str]]:
        """The shaders in a game, each as the texts of its stages."""

    def file(self, stages: list[str]) -> str:
        """One file that holds them, as a game would."""

    def refusals(self, files: list[Path]) -> dict[str, str]:
        """What the engine says of each that it refuses, by the file's name."""


def our_refusals(program: Path, engine: str, folder: Path) -> dict[str, str]:
    """The first error that `check` finds in each file, or why it did not check it."""
    # In a folder, a file that has lost its entry point would be taken for a part of a shader.
    names = sorted(path.name for path in folder.iterdir())
    options = ["--engine", engine, "--size", "8x8", "--format", "json"]
    command = [str(program), "check", *names, *options]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if run.returncode not in (0, 1):
        sys.exit(run.stderr)
    return {
        Path(it["file"] or "").name: f"{it['code']}: {it['message']}"
        for it in reversed(json.loads(run.stdout))
        if it["severity"] == "error" or it["code"] == "not-checked"
    }


def write(folder: Path, judge: Judge, shaders: list[list[str]]) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"case{number:04}{judge.SUFFIX}" for number in range(len(shaders))]
    for path, stages in zip(paths, shaders, strict=True):
        path.write_text(judge.file(stages))
    return paths


def make_cases(args: argparse.Namespace, judge: Judge, work: Path) -> dict[str, list[str]]:
    """Writes the cases. Gives each one's change, and what the engine said if it refused."""
    found = [stages for game in args.games for stages in judge.originals(game)]
    paths = write(work / "originals", judge, found)
    refused = judge.refusals(paths)
    valid = [it for it, path in zip(found, paths, strict=True) if path.name not in refused]
    print(f"the engine accepts {len(valid)} of {len(found)} originals")
    chance = random.Random(args.seed)
    shaders, changes = [], []
    for _ in range(args.count):
        stages = list(chance.choice(valid))
        at = chance.choices(range(len(stages)), [len(text) for text in stages])[0]
        before, stages[at] = stages[at], mutate(stages[at], chance)
        lines = difflib.unified_diff(before.splitlines(), stages[at].splitlines(), n=0)
        changes.append("\n".join([it[:160] for it in lines if it[0] != "@"][2:8]))
        shaders.append(stages)
    paths = write(work / "cases", judge, shaders)
    refused = judge.refusals(paths)
    return {
        path.name: [change, refused.get(path.name, "")]
        for path, change in zip(paths, changes, strict=True)
    }


def compare(args: argparse.Namespace, work: Path) -> float:
    """Prints each disagreement, and gives the share of cases that agree."""
    record = work / "engine.json"
    if not record.exists():
        judge = cast(Judge, importlib.import_module(f"{args.engine}_verdicts"))
        record.write_text(json.dumps(make_cases(args, judge, work), indent=1))
    cases = json.loads(record.read_text())
    ours = our_refusals(args.program.resolve(), args.engine, work / "cases")
    misses = 0
    for name, (change, theirs) in cases.items():
        said = ours.get(name, "")
        if bool(theirs) != bool(said) or said.startswith("not-checked"):
            misses += 1
            print(
                f"{name}\n{change}\n  engine: {theirs or 'accepts'}\n  check: {said or 'accepts'}"
            )
    refused = sum(bool(theirs) for _, theirs in cases.values())
    print(f"{len(cases) - misses} of {len(cases)} agree; the engine refuses {refused}")
    return 1 - misses / len(cases)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("engine", choices=ENGINES)
    parser.add_argument("games", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--keep", type=Path, help="a folder, whose cases are reused if it has any")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return int(compare(args, args.keep or Path(scratch)) < AGREEMENT)


if __name__ == "__main__":
    sys.exit(main())
