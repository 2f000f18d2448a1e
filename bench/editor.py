"""How soon the language server answers a keystroke, and whether its memory stays level. For Linux.

python3 bench/editor.py target/release/shadewright
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = Any
TYPED = "glow += 0.5 * smoothstep(0.1, 0.9, uv.x); "
SLOW = "for (int i = 0; i < 400000; i++) glow = sin(glow) + uv.x;"


def shader(lines: int, extra: str = "") -> str:
    """A LÖVE shader of functions of ten lines, each of which is called. One line is left empty."""
    count = lines // 11
    functions = "".join(
        f"// Layer {n}: a ring that drifts.\n"
        f"float layer{n}(vec2 uv, float gain) {{\n"
        f"  vec2 p = uv * {n + 1}.5 - vec2(0.25, 0.75);\n"
        "  float d = length(fract(p) - 0.5);\n"
        "  vec3 tint = mix(vec3(0.1, 0.2, 0.3), vec3(p, d), gain);\n"
        "  if (d > 0.25) {\n"
        "    tint *= smoothstep(0.5, 0.25, d);\n"
        "  }\n"
        "  return dot(tint, vec3(0.3, 0.6, 0.1));\n"
        "}\n"
        for n in range(count)
    )
    calls = "".join(f"  glow += layer{n}(uv, gain);\n" for n in range(count))
    return (
        f"extern float gain;\n{functions}"
        "vec4 effect(vec4 colour, Image image, vec2 uv, vec2 pixel) {\n"
        f"  float glow = 0.0;\n{calls}\n  {extra}\n  return colour * glow;\n}}\n"
    )


class Editor:
    """Types on a shader's empty line."""

    def __init__(self, program: str, folder: str, text: str) -> None:
        pipe = subprocess.PIPE
        self.server = subprocess.Popen([program, "lsp"], stdin=pipe, stdout=pipe)
        self.document = {"uri": (Path(folder) / "a.glsl").as_uri()}
        self.line = text.split("\n").index("")
        self.column = self.version = self.id = 0
        self.answer(self.ask("initialize", {"capabilities": {}}))
        threads = Path(f"/proc/{self.server.pid}/task").iterdir()
        self.thread = next(it for it in threads if (it / "comm").read_text() == "server\n")
        item = {**self.document, "languageId": "glsl", "version": 0, "text": text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": item}})
        assert self.errors() == []

    def send(self, message: Json) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def wait(self, is_wanted: Callable[[Json], bool]) -> Json:
        assert self.server.stdout
        while True:
            length = int(self.server.stdout.readline().split(b":")[1])
            body = self.server.stdout.read(length + 2)
            self.arrived = time.perf_counter()
            if is_wanted(message := json.loads(body)):
                return message

    def ask(self, method: str, params: Json) -> int:
        self.id += 1
        self.send({"id": self.id, "method": method, "params": params})
        return self.id

    def answer(self, request: int) -> Json:
        return self.wait(lambda it: it.get("id") == request and "method" not in it)["result"]

    def errors(self) -> Json:
        published = self.wait(lambda it: it.get("params", {}).get("version") == self.version)
        return published["params"]["diagnostics"]

    def at(self, column: int, lines_below: int = 0) -> Json:
        return {"line": self.line + lines_below, "character": column}

    def about(self, method: str, position: Json) -> int:
        whole = {"start": {"line": 0, "character": 0}, "end": self.at(0, 9)}
        params = {"textDocument": self.document, "position": position, "range": whole}
        return self.ask(method, params)

    def press(self) -> None:
        """The next key of TYPED, or after its last, the deletion of it all."""
        text = TYPED[self.column : self.column + 1]
        start = self.column if text else 0
        change = {"range": {"start": self.at(start), "end": self.at(self.column)}, "text": text}
        self.column, self.version = start + len(text), self.version + 1
        document = {**self.document, "version": self.version}
        params = {"textDocument": document, "contentChanges": [change]}
        self.send({"method": "textDocument/didChange", "params": params})

    def cpu(self) -> float:
        """The seconds that the thread which answers keystrokes has run for."""
        return int((self.thread / "schedstat").read_text().split()[0]) / 1e9

    def megabytes(self) -> float:
        pages = int(Path(f"/proc/{self.server.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6

    def close(self) -> None:
        self.answer(self.ask("shutdown", None))
        self.send({"method": "exit"})
        assert self.server.wait() == 0


def measure(title: str, editor: Editor, is_busy: bool = False) -> None:
    def errors() -> None:
        editor.press()
        editor.errors()

    def completion() -> None:
        editor.answer(editor.about("textDocument/completion", editor.at(editor.column)))

    def both() -> None:
        editor.press()
        completion()

    def nothing() -> None:
        pass

    def start_slow_work() -> None:
        editor.about("shadewright/value", editor.at(19, 2))
        editor.about("textDocument/inlayHint", None)
        time.sleep(0.5)

    for what, before, action in [
        ("keystroke to errors", start_slow_work if is_busy else nothing, errors),
        ("completion", errors, completion),
        ("keystroke to completion", nothing, both),
    ][: 1 if is_busy else 3]:
        waits, work = [], []
        for _ in range(len(TYPED) + 1):
            # Only a shader that compiles can be drawn.
            while is_busy and editor.column not in (0, len(TYPED)):
                errors()
            before()
            spent, start = editor.cpu(), time.perf_counter()
            action()
            waits.append(1e3 * (editor.arrived - start))
            time.sleep(0.005)
            work.append(1e3 * (editor.cpu() - spent))
        cells = [statistics.median(waits), max(waits), statistics.median(work)]
        print(f"| {title} | {what} | " + " | ".join(f"{it:.1f}" for it in cells) + " |", flush=True)
    editor.close()


def memory(editor: Editor, edits: int) -> None:
    """Each edit is analysed and completed. Ten are also drawn, traced and checked."""
    sizes = []
    for count in range(1, edits + 1):
        editor.press()
        editor.errors()
        editor.answer(editor.about("textDocument/completion", editor.at(editor.column)))
        if count % (edits // 10) == 0:
            while editor.column:
                editor.press()
            assert editor.answer(editor.about("textDocument/inlayHint", None))
            time.sleep(0.5)
            assert editor.answer(editor.about("shadewright/value", editor.at(19, 2)))
            sizes.append(editor.megabytes())
    print(f"\nMB after each {edits // 10} edits: " + ", ".join(f"{it:.0f}" for it in sizes))
    editor.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--edits", type=int, default=10_000, help="for the memory; 0 skips it")
    arguments = parser.parse_args()
    print("| Shader | From | Median ms | Worst ms | Median CPU ms |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for lines in (1_000, 10_000):
            measure(f"{lines:,} lines", Editor(arguments.program, folder, shader(lines)))
        slow = Editor(arguments.program, folder, shader(1_000, SLOW))
        measure("1,000 lines, while a slow loop is drawn", slow, is_busy=True)
        if arguments.edits:
            memory(Editor(arguments.program, folder, shader(1_000)), arguments.edits)


if __name__ == "__main__":
    main()
