"""Three.js's verdicts: a material is compiled and linked in headless Chromium.

SHADEWRIGHT_NODE_MODULES names the folder that holds npm's `three`.
"""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from browser import visit

SUFFIX = ".js"
PAGE = b'<script type="module" src="judge.js"></script>'
STAGE = re.compile(r"(vertex|fragment)Shader['\"]?\s*[:=]\s*(?:/\*\s*glsl\s*\*/)?\s*`([^`]*)`")
DEFINES = re.compile(r"defines: \{([^}]*)\}")
VERTEX_NAMES = [("vertex", "fragment"), ("Vertex", "Fragment"), ("vert", "frag"), (".vs", ".fs")]
SHADER_SUFFIXES = ".glsl .vert .vs".split()
SCRIPT_SUFFIXES = ".js .jsx .ts .tsx".split()
# What a raw material has to declare for itself.
PREFIX = """\
uniform mat4 modelMatrix
uniform mat4 modelViewMatrix
uniform mat4 projectionMatrix
uniform mat4 viewMatrix
uniform mat3 normalMatrix
uniform vec3 cameraPosition
attribute vec3 position
attribute vec3 normal
attribute vec2 uv""".splitlines()
# A case carries its class in a comment of its vertex stage, which no mutation changes.
KIND = re.compile(r"// (\w*ShaderMaterial)( GLSL3)?\n")


def pairs(path: Path) -> Iterator[tuple[str, str]]:
    """The vertex and fragment stages in a script, or in a file and its neighbour."""
    if path.suffix in SCRIPT_SUFFIXES:
        text = path.read_text(errors="replace")
        macros = re.findall(r"(\w+)'?: '?([\d.]+)", "".join(DEFINES.findall(text)[:1]))
        head = "".join(f"#define {name} {value}\n" for name, value in macros)
        found = STAGE.findall(text)
        stages = [[head + it for kind, it in found if kind == name] for name in VERTEX_NAMES[0]]
        yield from zip(*stages, strict=False)
    elif path.suffix in SHADER_SUFFIXES:
        others = (path.with_name(path.name.replace(*names)) for names in VERTEX_NAMES)
        if other := next((it for it in others if it != path and it.is_file()), None):
            yield path.read_text(errors="replace"), other.read_text(errors="replace")


def made_raw(text: str, is_vertex: bool) -> str:
    own = (it for it in PREFIX if is_vertex or it.endswith(("viewMatrix", "cameraPosition")))
    used = (it for it in own if it.split()[-1] in text and it not in text)
    return "precision highp float;\n" + "".join(f"{it};\n" for it in used) + text


def made_modern(text: str, is_vertex: bool) -> str:
    new = {"attribute": "in", "varying": "out" if is_vertex else "in", "gl_FragColor": "drawn"}
    new |= {"texture2D": "texture", "textureCube": "texture"}
    output = "" if is_vertex else "out highp vec4 drawn;\n"
    return output + re.sub(r"\w+", lambda word: new.get(word[0], word[0]), text)


def originals(folder: Path) -> list[list[str]]:
    """Each pair as each class of material and in each GLSL, for the engine to choose among."""
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    found = []
    for vertex, fragment in dict.fromkeys(pair for path in paths for pair in pairs(path)):
        if "${" in vertex + fragment:
            continue
        raw = made_raw(vertex, True), made_raw(fragment, False)
        for name, (own, other) in (
            ("ShaderMaterial", (vertex, fragment)),
            ("RawShaderMaterial", raw),
        ):
            found.append([f"// {name}\n{own}", other])
            found.append([f"// {name} GLSL3\n{made_modern(own, True)}", made_modern(other, False)])
    return found


def file(stages: list[str]) -> str:
    name, modern = KIND.findall(stages[0])[0]
    texts = (re.sub(r"[\\`]|\$\{", r"\\\g<0>", KIND.sub("", text)) for text in stages)
    fields = "vertexShader: `{}`,\nfragmentShader: `{}`,\n".format(*texts)
    version = "glslVersion: THREE.GLSL3,\n" if modern else ""
    return f"const material = new THREE.{name}({{\n{version}{fields}}});\n"


def refusals(files: list[Path]) -> dict[str, str]:
    """Each file is a script whose first `const` is a material."""
    build = Path(os.environ["SHADEWRIGHT_NODE_MODULES"], "three", "build")
    served = {f"/{it}": (build / it).read_bytes() for it in ("three.module.js", "three.core.js")}
    served |= {"/": PAGE, "/judge.js": Path(__file__).with_suffix(".js").read_bytes()}
    said: list[str] = []
    while rest := files[len(said) :]:
        served["/cases.json"] = json.dumps([path.read_text() for path in rest]).encode()
        with visit(served, timeout=300) as reports:
            for _, report in zip(rest, map(json.loads, reports), strict=False):
                said.append(
                    "WebGL crashes" if report["isLost"] else " ".join(report["why"].split())
                )
                if report["isLost"]:
                    break
    return {path.name: why for path, why in zip(files, said, strict=True) if why}
