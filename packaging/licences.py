"""The licences of the crates that are linked into the program."""

import json
import subprocess
from pathlib import Path
from typing import Any

NAMES = ("licen", "copying", "copyright", "notice", "unlicense", "ofl", "ufl")


def linked_packages(root: Path, target: str) -> list[dict[str, Any]]:
    """Other people's, as Cargo describes them."""

    def cargo(*words: str) -> str:
        return subprocess.check_output(["cargo", *words, "--locked"], cwd=root, encoding="utf-8")

    edges = ["--edges", "normal,no-proc-macro", "--prefix", "none"]
    tree = cargo("tree", "-p", "shadewright", "--target", target, *edges)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))
    return [
        package
        for package in metadata["packages"]
        if package["source"] and (package["name"], f"v{package['version']}") in linked
    ]


def texts(package: dict[str, Any]) -> list[str]:
    folder = Path(package["manifest_path"]).parent
    named = [path for path in folder.rglob("*") if path.name.lower().startswith(NAMES)]
    # A font's licence is named after the font.
    files = {path for path in [*named, *folder.glob("fonts/*.txt")] if path.is_file()}
    return [path.read_text("utf-8", "replace").strip() for path in sorted(files)]


def notice(root: Path, target: str) -> str:
    """Every crate with its terms and authors, and then each text once."""
    lines = ["The program contains these crates. Each one's source is on crates.io.", ""]
    users: dict[str, list[str]] = {}
    for package in linked_packages(root, target):
        name = f"{package['name']} {package['version']}"
        own = texts(package)
        if not package["license"] and not own:
            raise SystemExit(f"{name} states no licence")
        by = ", ".join(package["authors"]) or package["repository"]
        lines.append(f"{name}: {package['license'] or 'see below'} ({by})")
        for text in own:
            users.setdefault(text, []).append(name)
    for text, names in users.items():
        lines += ["", "=" * 80, f"From {', '.join(names)}:", "", text]
    return "\n".join(lines) + "\n"
