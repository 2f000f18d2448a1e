"""Whether the real engines still give the verdicts in a table, which `cargo test` holds us to.

python3 judges/rules.py crates/project/tests/project/verdicts/*.txt

The table's form is told in `verdicts.rs` beside it. `--update` writes the engines' verdicts into it.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

import love_verdicts
import three_verdicts

Cell = tuple[int, int]


def expand(frame: str, row: str) -> str:
    parts = row.split("@") + [""] * 9
    text = re.sub(r"\$(\d)", lambda it: parts[int(it[1]) - 1].strip(" "), frame)
    text = re.sub(r"«(.+?)×(\d+)»", lambda it: it[1] * int(it[2]), text)
    return text.replace("¶", "\n")


def write_cells(lines: list[str], folder: Path) -> dict[Cell, Path]:
    """A file for each row in each frame, by line and column."""
    frames: list[str] = []
    paths = {}
    for index, line in enumerate(lines):
        if line.startswith("="):
            frames = [*frames, line] if lines[index - 1].startswith("=") else [line]
        elif line.startswith(("+", "-", ".")):
            for column, frame in enumerate(frames):
                suffix, text = frame[1:].split(" ", 1)
                if line[column] != ".":
                    paths[index, column] = folder / f"line{index + 1:04}_{column + 1}{suffix}"
                    paths[index, column].write_text(expand(text, line[len(frames) :]))
    return paths


def judge(table: Path, folder: Path, update: bool) -> bool:
    lines = table.read_text().splitlines()
    paths = write_cells(lines, folder)
    refused = three_verdicts.refusals([it for it in paths.values() if it.suffix == ".js"])
    refused |= love_verdicts.refusals([it for it in paths.values() if it.suffix != ".js"])
    wrong = 0
    for (index, column), path in paths.items():
        line, verdict = lines[index], "-" if path.name in refused else "+"
        if line[column] != verdict:
            wrong += 1
            print(f"{table}:{index + 1}:{column + 1}: {refused.get(path.name, 'it loads')}")
        lines[index] = line[:column] + verdict + line[column + 1 :]
    print(f"{table}: the engines agree with {len(paths) - wrong} of {len(paths)} verdicts")
    if update:
        table.write_text("\n".join(lines) + "\n")
    return update or not wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs="+")
    parser.add_argument("--update", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        results = [judge(table, Path(scratch), args.update) for table in args.tables]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
