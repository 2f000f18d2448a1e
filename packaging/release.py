"""Builds the program for this machine, and packs it as an archive, for npm and as a wheel.

    release.py [--out FOLDER] [--profile NAME]

It needs Rust, npm, and the packages in requirements.txt.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path
from typing import Any

import licences

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
MANIFEST = ROOT / "crates" / "shadewright" / "Cargo.toml"
PROGRAM = "shadewright.exe" if os.name == "nt" else "shadewright"

# Rust's name for each platform, and Node's.
PLATFORMS = {
    "x86_64-pc-windows-msvc": "win32-x64",
    "aarch64-apple-darwin": "darwin-arm64",
    "x86_64-apple-darwin": "darwin-x64",
    "x86_64-unknown-linux-gnu": "linux-x64",
    "aarch64-unknown-linux-gnu": "linux-arm64",
}
COMPLETIONS = {
    "bash": "shadewright.bash",
    "fish": "shadewright.fish",
    "powershell": "shadewright.ps1",
    "zsh": "_shadewright",
}


def tool(name: str) -> str:
    """Its whole path, since on Windows `npm` is `npm.cmd`."""
    return shutil.which(name) or sys.exit(f"{name} is not on the PATH")


def about() -> dict[str, Any]:
    """What every package says of itself."""
    workspace = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]
    own = tomllib.loads(MANIFEST.read_text("utf-8"))["package"]
    return {key: workspace[key] for key in ("version", "license")} | {
        key: own[key] for key in ("name", "description", "keywords")
    }


def write_papers(folder: Path, target: str) -> None:
    folder.mkdir()
    for name in ("README.md", "LICENSE-APACHE", "LICENSE-MIT"):
        shutil.copy(ROOT / name, folder)
    (folder / "LICENSE-THIRD-PARTY").write_text(licences.notice(ROOT, target), "utf-8")


def build_wheel(papers: Path, folder: Path, target: str, profile: str) -> Path:
    """The one build. The other packages take their program from it."""
    shutil.copytree(papers, folder)
    project = (HERE / "pyproject.toml").read_text("utf-8")
    place = json.dumps(str(MANIFEST), ensure_ascii=False)
    (folder / "pyproject.toml").write_text(f"{project}manifest-path = {place}\n", "utf-8")
    command = [tool("maturin"), "build", "--locked", "--profile", profile, "--target", target]
    environment = dict(os.environ)
    if "linux" in target:
        command += ["--zig", "--compatibility", "manylinux2014"]
    if "msvc" in target:
        # So that it needs no Visual C++ runtime.
        environment["RUSTFLAGS"] = "-C target-feature=+crt-static"
    subprocess.run([*command, "--out", "wheel"], cwd=folder, env=environment, check=True)
    (wheel,) = (folder / "wheel").iterdir()
    return wheel


def take_program(wheel: Path, folder: Path) -> Path:
    program = folder / PROGRAM
    with zipfile.ZipFile(wheel) as contents:
        (name,) = (name for name in contents.namelist() if name.endswith(f"/scripts/{PROGRAM}"))
        program.write_bytes(contents.read(name))
    program.chmod(0o755)
    return program


def pack_archive(papers: Path, program: Path, folder: Path, out: Path) -> None:
    shutil.copytree(papers, folder)
    shutil.copy(program, folder)
    tracked = ["git", "ls-files", "-z", "CHANGELOG.md", "docs", "examples"]
    for name in subprocess.check_output(tracked, cwd=ROOT, encoding="utf-8").split("\0")[:-1]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    (folder / "completions").mkdir()
    for shell, name in COMPLETIONS.items():
        script = subprocess.check_output([program, "completions", shell])
        (folder / "completions" / name).write_bytes(script)
    kind = "zip" if os.name == "nt" else "gztar"
    shutil.make_archive(str(out / folder.name), kind, folder.parent, folder.name)


def pack_for_npm(papers: Path, content: Path, manifest: dict[str, Any], out: Path) -> None:
    folder = shutil.copytree(papers, papers.with_name(f"npm-{manifest['name']}"))
    shutil.copy(content, folder)
    (folder / "package.json").write_text(json.dumps(manifest, indent=2), "utf-8")
    pack = [tool("npm"), "pack", "--silent", "--pack-destination", str(out)]
    subprocess.run(pack, cwd=folder, check=True)


def npm_manifests(platform: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The launcher's, and that of the program which npm picks for it. Nothing runs on install."""
    common = about()
    launcher = {
        "bin": {"shadewright": "shadewright.cjs"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {
            f"shadewright-{each}": common["version"] for each in PLATFORMS.values()
        },
    }
    system, processor = platform.split("-")
    program = {"name": f"shadewright-{platform}", "os": [system], "cpu": [processor]}
    return common | launcher, common | program


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, default=ROOT / "target" / "packages")
    parser.add_argument("--profile", default="release", help="Cargo's; `dev` is quicker to try")
    arguments = parser.parse_args()
    target = subprocess.check_output([tool("rustc"), "--print", "host-tuple"], text=True).strip()
    if target not in PLATFORMS:
        sys.exit(f"there are no packages for {target}, but only for {', '.join(PLATFORMS)}")
    out = arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        papers = scratch / "papers"
        write_papers(papers, target)
        wheel = build_wheel(papers, scratch / "python", target, arguments.profile)
        shutil.copy(wheel, out)
        program = take_program(wheel, scratch)
        pack_archive(papers, program, scratch / f"shadewright-{PLATFORMS[target]}", out)
        launcher, own = npm_manifests(PLATFORMS[target])
        pack_for_npm(papers, HERE / "npm" / "shadewright.cjs", launcher, out)
        pack_for_npm(papers, program, own, out)
    print(f"The packages are in {out}")


if __name__ == "__main__":
    main()
