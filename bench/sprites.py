#!/usr/bin/env python3
"""Time llvmpipe on the work of sprites.toml: turned, tinted, blended 32x32 sprites at 1920x1080.

Prints one JSON line. The vertices are made once and are not timed, which favours llvmpipe.
"""

import json
import statistics
import sys
import time

import moderngl
import numpy as np

VERTEX = """#version 330
in vec2 at, uv; in vec4 tint; out vec2 v_uv; out vec4 v_tint;
void main() { v_uv = uv; v_tint = tint; gl_Position = vec4(at / vec2(960, 540) - 1.0, 0, 1); }
"""
FRAGMENT = """#version 330
uniform sampler2D ball; in vec2 v_uv; in vec4 v_tint; out vec4 colour;
void main() { colour = v_tint * texture(ball, v_uv); }
"""


def vertices(count: int) -> bytes:
    random = np.random.default_rng(1)
    uv = np.array([0, 1, 1 + 1j, 0, 1 + 1j, 1j])
    centres = 1920 * random.random((count, 1)) + 1080j * random.random((count, 1))
    at = centres + 32 * (uv - 0.5 - 0.5j) * np.exp(1j * np.radians(np.arange(count)))[:, None]
    columns = [
        at.real,
        at.imag,
        uv.real,
        uv.imag,
        random.random((count, 1)),
        random.random((count, 1)),
        1,
        0.75,
    ]
    return np.dstack(np.broadcast_arrays(*columns)).astype("f4").tobytes()


def main() -> None:
    # moderngl's stubs give the wrong type for its settings.
    gl = moderngl.create_standalone_context(require=330, backend="egl")  # type: ignore[arg-type]
    y, x = np.mgrid[0:32, 0:32] - 15.5
    gl.texture((32, 32), 4, np.repeat(255 * (np.hypot(x, y) < 16), 4).astype("u1").tobytes()).use(0)
    target = gl.framebuffer(gl.texture((1920, 1080), 4))
    target.use()
    gl.enable(moderngl.BLEND)
    program = gl.program(vertex_shader=VERTEX, fragment_shader=FRAGMENT)
    buffer = gl.buffer(vertices(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000))
    sprites = gl.vertex_array(program, buffer, "at", "uv", "tint")
    times = []
    for _ in range(8):
        start = time.perf_counter()
        target.clear()
        sprites.render()
        gl.finish()
        times.append(time.perf_counter() - start)
    print(
        json.dumps(
            {
                "frame_ms": round(1e3 * statistics.median(times[1:]), 2),
                "driver": gl.info["GL_RENDERER"],
            }
        )
    )


if __name__ == "__main__":
    main()
