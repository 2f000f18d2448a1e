"""Installs each package of packaging/release.py in a fresh folder, and uses it with no Rust.

    packages.py FOLDER

It needs npm and pipx.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Command = list[str | Path]

# Before there is a program to find, so that each install has to bring its own.
PATH = os.pathsep.join(
    folder
    for folder in os.environ["PATH"].split(os.pathsep)
    if not any(shutil.which(name, path=folder) for name in ("cargo", "rustc", "shadewright"))
)


def run(command: Command, folder: Path, status: int = 0, **variables: str) -> str:
    environment = os.environ | {"PATH": PATH, "PIPX_HOME": str(folder / "pipx")} | variables
    command = [shutil.which(command[0]) or command[0], *command[1:]]
    ran = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", check=False
    )
    if ran.returncode != status:
        sys.exit(f"{command} gave {ran.returncode} and not {status}:\n{ran.stdout}{ran.stderr}")
    return ran.stdout


def require(holds: bool, fault: str) -> None:
    if not holds:
        sys.exit(fault)


def archive_in(packages: Path) -> Path:
    (archive,) = [*packages.glob("*.tar.gz"), *packages.glob("*.zip")]
    return archive


def from_archive(packages: Path, folder: Path) -> Command:
    shutil.unpack_archive(archive_in(packages), folder)
    (home,) = folder.iterdir()
    for name in ("LICENSE-MIT", "LICENSE-THIRD-PARTY", "completions/_shadewright"):
        require((home / name).stat().st_size > 0, f"the archive's {name} is empty")
    return [home / "shadewright"]


def from_npm(packages: Path, folder: Path) -> Command:
    (folder / "package.json").write_text("{}")
    run(["npm", "install", "--offline", "--ignore-scripts", *packages.glob("*.tgz")], folder)
    return ["npx", "--offline", "--", "shadewright"]


def from_wheel(packages: Path, folder: Path) -> Command:
    (wheel,) = packages.glob("*.whl")
    return ["pipx", "run", "--spec", wheel, "shadewright"]


def use(program: Command, folder: Path) -> None:
    """Leaves a game with one wrong picture and one broken shader."""
    game = shutil.copytree(ROOT / "examples" / "fox-trot", folder / "my game")
    run([*program, "render", "my game/shaders/torch.glsl", "-o", "torch.png"], folder)
    require((folder / "torch.png").read_bytes().startswith(b"\x89PNG"), "it drew no picture")
    run([*program, "check", "my game"], folder)
    run([*program, "test", "my game", "--init"], folder)
    run([*program, "test", "my game"], folder)
    blank = "vec4 effect(vec4 c, Image t, vec2 uv, vec2 at) { return COLOUR; }"
    (game / "shaders" / "torch.glsl").write_text(blank.replace("COLOUR", "c"))
    run([*program, "test", "my game"], folder, status=1)
    (game / "shaders" / "burn.glsl").write_text(blank)
    run([*program, "check", "my game"], folder, status=1)


def run_the_action(packages: Path, folder: Path) -> None:
    inputs = {"GAME": "my game", "TARGET": "gles2", "DENY_WARNINGS": "false", "TEST": "true"}
    machine = {"ARCHIVE": str(archive_in(packages)), "RUNNER_TEMP": str(folder)}
    said = run(["bash", ROOT / "packaging" / "action.sh"], folder, 1, **inputs, **machine)
    for start in ("my game/shaders/burn.glsl,line=1,", "my game/shader-tests/shaders.toml,"):
        require(f"::error file={start}" in said, f"no annotation of {start} in:\n{said}")


def main() -> None:
    packages = Path(sys.argv[1]).resolve()
    installers: list[Callable[[Path, Path], Command]] = [from_archive, from_npm, from_wheel]
    for install in installers:
        with tempfile.TemporaryDirectory() as name:
            use(install(packages, Path(name)), Path(name))
            # There `bash` may be WSL's, and the workflow runs the action itself.
            if install is from_archive and os.name != "nt":
                run_the_action(packages, Path(name))
        print(f"{install.__name__}: renders, checks and tests")


if __name__ == "__main__":
    main()
