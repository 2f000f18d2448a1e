#!/usr/bin/env python3
"""Time Shadertoy-style shaders on the OpenGL driver that EGL finds (Mesa's llvmpipe without a GPU).

Prints a JSON line per shader. A frame is one full-screen draw into RGBA8, finished; compiling and
reading back are not counted. iTime is 1, and iChannel0 is linear, repeating, without mipmaps.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

import moderngl
import numpy as np
from PIL import Image

VERTEX = """#version 330
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }
"""
FRAGMENT = """#version 330
uniform vec3 iResolution; uniform float iTime, iTimeDelta; uniform int iFrame; uniform vec4 iMouse, iDate;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3; out vec4 result_;
%s
void main() { mainImage(result_, gl_FragCoord.xy); }
"""


def sample_picture() -> Image.Image:
    y, x = np.mgrid[0:1024, 0:1024]
    checks = (x // 64 + y // 64) % 2
    planes = [x // 4, y // 4, 40 + 180 * checks, np.full_like(x, 255)]
    return Image.fromarray(np.dstack(planes).astype(np.uint8))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shaders", nargs="+", type=Path)
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--frames", type=int, default=7)
    parser.add_argument("--save", type=Path, help="folder for each picture and for channel0.png")
    args = parser.parse_args()
    width, height = map(int, args.size.split("x"))
    size = (width, height)

    # moderngl's stubs give the wrong type for its settings.
    gl = moderngl.create_standalone_context(require=330, backend="egl")  # type: ignore[arg-type]
    picture = sample_picture()
    gl.texture(picture.size, 4, picture.transpose(Image.Transpose.FLIP_TOP_BOTTOM).tobytes()).use(0)
    target = gl.framebuffer(gl.texture(size, 4))
    target.use()
    if args.save:
        args.save.mkdir(parents=True, exist_ok=True)
        picture.save(args.save / "channel0.png")

    for path in args.shaders:
        start = time.perf_counter()
        program = gl.program(vertex_shader=VERTEX, fragment_shader=FRAGMENT % path.read_text())
        for name, value in {"iResolution": (*size, 1.0), "iTime": 1.0}.items():
            if isinstance(uniform := program.get(name, None), moderngl.Uniform):
                uniform.value = value
        triangle = gl.vertex_array(program, [])
        wall, cpu = [], []
        for _ in range(args.frames + 1):
            cpu_start = time.process_time()
            triangle.render(vertices=3)
            gl.finish()
            wall.append(time.perf_counter() - start)
            cpu.append(time.process_time() - cpu_start)
            start = time.perf_counter()
        print(
            json.dumps(
                {
                    "shader": path.stem,
                    "frame_ms": round(1e3 * statistics.median(wall[1:]), 2),
                    "cpu_ms": round(1e3 * statistics.median(cpu[1:]), 2),
                    "first_frame_ms": round(1e3 * wall[0], 2),
                    "driver": f"{gl.info['GL_RENDERER']}, {gl.info['GL_VERSION']}",
                }
            ),
            flush=True,
        )
        if args.save:
            frame = Image.frombytes("RGBA", size, target.read(components=4))
            frame.transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(args.save / f"{path.stem}.png")


if __name__ == "__main__":
    main()
