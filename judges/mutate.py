"""Seeded mistakes in a shader's text, of the kinds that people make.

This reads tokens with its own pattern, so that it shares no blind spot with the compiler.
"""

import random
import re
from collections.abc import Callable

TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"[^"\n]*"|[A-Za-z_]\w*|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\w*"""
    r"|<<=|>>=|\+\+|--|&&|\|\||\^\^|<<|>>|[-+*/%&|^<>=!]=|\s+|.",
    re.DOTALL,
)
# A word is swapped for another of its family.
FAMILIES = [
    family.split()
    for family in (
        (
            "float int uint bool vec2 vec3 vec4 ivec2 ivec3 uvec2 bvec2 bvec3 mat2 mat3 mat4 mat2x3 "
            "void sampler2D samplerCube sampler3D"
        ),
        "+ - * / % << >> & | ^ < > <= >= == != && || ^^ , =",
        "= += -= *= /= %= <<= &= |= ==",
        "++ -- ! ~",
        "uniform varying attribute const in out inout flat highp mediump lowp",
        "if while for switch",
        "break continue return discard",
        "true false 0 1.0",
        (
            "abs sign floor ceil fract round trunc sqrt sin cos tan tanh exp log normalize length "
            "dFdx fwidth transpose inverse determinant isnan any not floatBitsToInt"
        ),
        "min max mod pow step dot cross distance atan reflect lessThan equal modf outerProduct",
        "mix clamp smoothstep refract fma",
        "texture texture2D textureLod texelFetch textureSize textureProj textureGrad textureCube",
    )
]
NUMBERS = "0 1 2 -1 7 1. .5 1.0 1f 1.0f 1u 0x1F 010 09 1e3 1e 1.0.0 1.5e-3 4294967296 2.0lf".split()
SWIZZLES = "x y z w r a s xy yx xx zw rg st xyz rgb xg xyzw rgba xyzwx length()".split()
# Words that one language or another has taken.
NAMES = """input output filter sample half fixed active common texture smooth noise1 length
step mix main light vertex fragment position color uv PI E TIME UV COLOR number Image __x a__b
gl_x webgl_x _x default case precise buffer shared this union global instance""".split()
STATEMENTS = """\
float {new} = 1;
int {new} = 1.0;
const float {new} = {name};
const float {new} = sin(1.0) * 2.0;
float {new}[2] = float[2](1.0, 2.0);
float {new}[] = float[](1.0, 2.0);
float[2] {new} = {{1.0, 2.0}};
float {new}[2]; {new}[2] = 1.0;
float {new}[2][2];
vec3 {new} = vec3(1.0, 2.0);
vec2 {new} = vec2(vec4(1.0));
vec3 {new} = vec3(1, 2, 3);
mat2 {new} = mat2(1.0, 0.0, 0.0, 1.0);
mat3 {new} = mat3(mat4(1.0));
float {new} = true ? 1.0 : 0;
float {new} = (1.0, 2.0);
int {new} = 7 % 2;
uint {new} = 1u << 2;
float {name} = 1.0;
struct {new} {{ float a; }};
for (int {new} = 0; {new} < 3; {new}++) {{ }}
for (float {new} = 0.0; {new} < {name}; {new} += 1.0) {{ }}
for (;;) {{ break; }}
while (false) {{ }}
do {{ }} while (false);
switch (1) {{ case 1: break; default: break; }}
if ({name}) {{ }}
{name} = {name};
{name}++;
{name};
;
{{ }}
return;
break;
discard;
precision mediump float;
uniform float {new};
varying vec2 {new};
float {new}(float a);
float {new}(float a) {{ return a; }}
float {new}(float a) {{ if (a > 0.0) {{ return a; }} }}
void {new}(void) {{ }}
#define {new} 1
#define {name} 1.0
#undef {name}
#if 1
#endif
#pragma {new}""".splitlines()

Tokens = list[str]


def is_name(token: str) -> bool:
    return token[:1].isalpha() or token[:1] == "_"


def is_code(token: str) -> bool:
    return bool(token.strip()) and not token.startswith(("//", "/*"))


def where(tokens: Tokens, chance: random.Random, test: Callable[[str], bool]) -> int:
    """The place of one token that passes. IndexError if there is none."""
    return chance.choice([at for at, token in enumerate(tokens) if test(token)])


def drop(tokens: Tokens, chance: random.Random) -> None:
    del tokens[where(tokens, chance, is_code)]


def copy(tokens: Tokens, chance: random.Random) -> None:
    token = tokens[where(tokens, chance, is_code)]
    tokens.insert(where(tokens, chance, is_code), token + " ")


def relative(tokens: Tokens, chance: random.Random) -> None:
    family = chance.choice([it for it in FAMILIES if not set(it).isdisjoint(tokens)])
    tokens[where(tokens, chance, family.__contains__)] = chance.choice(family)


def other_name(tokens: Tokens, chance: random.Random) -> None:
    tokens[where(tokens, chance, is_name)] = tokens[where(tokens, chance, is_name)]


def rename(tokens: Tokens, chance: random.Random) -> None:
    old, new = tokens[where(tokens, chance, is_name)], chance.choice(NAMES)
    tokens[:] = [new if token == old else token for token in tokens]


def number(tokens: Tokens, chance: random.Random) -> None:
    at = where(tokens, chance, lambda token: token.lstrip(".")[:1].isdigit())
    whole = tokens[at].partition(".")[0] or "0"
    tokens[at] = chance.choice([whole, chance.choice(NUMBERS)])


def swizzle(tokens: Tokens, chance: random.Random) -> None:
    at = where(tokens, chance, lambda token: token in (".", ")"))
    if tokens[at] == ".":
        tokens[at + 1] = chance.choice(SWIZZLES)
    else:
        tokens[at] += chance.choice(["." + chance.choice(SWIZZLES), "[0]", "[4]"])


def qualify(tokens: Tokens, chance: random.Random) -> None:
    at = where(tokens, chance, FAMILIES[0].__contains__)
    tokens.insert(at, chance.choice(FAMILIES[4]) + " ")


def statement(tokens: Tokens, chance: random.Random) -> None:
    name = tokens[where(tokens, chance, is_name)]
    line = chance.choice(STATEMENTS).format(new="added", name=name)
    tokens[where(tokens, chance, lambda token: token in (";", "{", "}"))] += f"\n{line}\n"


def line(tokens: Tokens, chance: random.Random) -> None:
    """Drops, repeats or moves one."""
    lines = "".join(tokens).splitlines()
    at = where(lines, chance, lambda text: is_code(text.strip()))
    text, action = lines[at], chance.choice(["drop", "repeat", "move"])
    if action != "repeat":
        del lines[at]
    if action != "drop":
        lines.insert(at if action == "repeat" else chance.randint(0, len(lines)), text)
    tokens[:] = TOKEN.findall("\n".join(lines) + "\n")


MISTAKES = [drop, copy, relative, other_name, rename, number, swizzle, qualify, statement, line]
WEIGHTS = [2, 1, 5, 3, 2, 3, 2, 1, 5, 3]


def mutate(text: str, chance: random.Random) -> str:
    """The text with one mistake, which may well leave it valid."""
    while True:
        tokens: Tokens = TOKEN.findall(text)
        try:
            chance.choices(MISTAKES, WEIGHTS)[0](tokens, chance)
        except IndexError:
            continue
        if (changed := "".join(tokens)) != text:
            return changed
