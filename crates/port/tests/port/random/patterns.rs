//! What random programs are made of.
//!
//! In a pattern `$` and a type's letter is a value, which in upper case changes nothing, and `@` and
//! a letter is a place to store one. `$x` is an index, `$p` the pixel, `$t` the time, `$_` some
//! statements, `$*` a loop's, `$+` a case's, `$=` one with no braces, and `#` a loop's counter. What comes before a `¦` is over
//! before what follows it starts.
//!
//! Floats are small multiples of a power of two, so that every driver gets the same bits.

/// Each type's letter and name, the commoner ones more than once.
pub const TYPES: [(char, &str); 12] = [
    ('f', "float"),
    ('f', "float"),
    ('f', "float"),
    ('i', "int"),
    ('i', "int"),
    ('i', "int"),
    ('b', "bool"),
    ('v', "vec3"),
    ('n', "ivec2"),
    ('m', "mat2"),
    ('s', "Cell"),
    ('a', "float"),
];

/// Few, so that they hide each other, and some are what an engine or a rewrite would use.
pub const VARIABLES: [&str; 16] = [
    "a",
    "b",
    "c",
    "i",
    "x",
    "sum",
    "result",
    "choice",
    "list",
    "color",
    "uv",
    "time",
    "light",
    "normal",
    "iteration",
    "COLOR",
];
pub const FUNCTIONS: [&str; 3] = ["shade", "remainder", "vertex"];

pub const HEADER: &str = "\
uniform float gain; // = 0.75
uniform int mode; // = 1
uniform bool flag; // = false
uniform vec2 shift; // = 0.5, -1.25

#define COUNT 3
#define rest 0.375
#define TWICE(v) ((v) + (v))
#define HALF(v) v * 0.5
#define WRAP(v) (((v) & 63) % 5)
#define LOW_BITS(v) v & 3
#define PHASE (mode & 15) % 4
#define ADD_IF(c, to, v) if (c) to += v
#define BLEND(x, b, a) ((x) * 0.5 + (b) - (a))

const int MASK = 6, TOP = (1 << COUNT) | MASK;
const float WEIGHTS[COUNT] = float[](0.25, -1.5, 2.0);

struct Cell { float x; int n; vec3 tint; };
";

/// The parts of variables: the whole's type, the part's, and what picks it.
pub const PARTS: [(char, char, &str); 12] = [
    ('v', 'f', ".x"),
    ('v', 'f', ".z"),
    ('v', 'f', "[$x]"),
    ('v', 'v', ".zxy"),
    ('n', 'i', ".x"),
    ('n', 'n', ".yx"),
    ('m', 'f', "[1].x"),
    ('s', 'f', ".x"),
    ('s', 'i', ".n"),
    ('s', 'v', ".tint"),
    ('a', 'f', "[$x]"),
    ('a', 'f', "[1]"),
];

/// The patterns of a type that hold no other, and those that do.
#[rustfmt::skip]
pub fn values(letter: char) -> (&'static [&'static str], &'static [&'static str]) {
    match letter {
        'f' => (
            &["0.5", "2.0", "(-1.25)", "rest", "gain", "shift.x", "shift.y", "(floor($p.x) * 0.25)", "(floor($p.y) * 0.5 - 3.0)", "(floor($t * 4.0) * 0.25)"],
            &[
                "($f + $f)", "($f - $f)", "($f - $f * 0.5 + $f)", "($f * sign($f))", "(- $f)", "(1.0 - -$f)", "abs($f)", "floor($f)", "fract($f)",
                "round(floor($f * 2.0) * 0.5 + 0.25)", "roundEven($f)", "trunc($f)", "mod($f, 4.0)", "min($f, $f)", "clamp($f, -3.0, 5.0)", "step($f, $f)", "mix($f, $f, $b)",
                "float($i & 15)", "float(clamp($i, -20, 20))", "float($b)", "($b¦ ? $f¦ : $f)", "($b¦ ? $f¦ : $b¦ ? $f¦ : $f)", "($i¦, $f)",
                "(@f = $f)", "(@f += $f)", "(@f *= 0.5)", "(@f++)", "(--@f)", "modf($f, @f)", "TWICE($F)", "(HALF($f))", "(HALF($p.y))",
                "BLEND($f, $f, $f)", "WEIGHTS[$x]", "dot($v, vec3(1.0, -0.5, 2.0))", "$v.y", "$s.x", "$v[$x]", "inverse(mat2(2.0, 0.0, $f, 0.5))[1].x", "($m * vec2(0.5, -1.0)).y", "determinant(mat2($f, 1.0, $f, 2.0))",
            ],
        ),
        'i' => (
            &["1", "3", "(-2)", "(-7)", "0x1F", "010", "MASK", "COUNT", "mode", "mode", "int($p.x)", "(int($p.y) - 9)", "(5 - int($t))"],
            &[
                "($i + $i)", "($i - $i)", "($i * 3 - $i)", "(- $i)", "($i / 3)", "(($i & 255) % 7)", "(($i & 127) % (($i & 3) + 1))", "WRAP($i)",
                "($i & $i)", "($i | $i)", "($i ^ $i)", "(~$i)", "($i & MASK | $i & 1)", "($i + $i & 7)", "($i >> 2)", "($i >> ($i & 7))", "(($i & 1023) << 2)",
                "((($i & 63) - 32) << ($i & 3))", "($i >> 1 ^ $i)", "abs($i)", "sign($i)", "min($i, $i)", "max($i, $i)", "clamp($i, -4, 9)", "int(clamp($f, -99.0, 99.0))",
                "int($b)", "($b¦ ? $i¦ : $i)", "($f¦, $i)", "(@i = $i)", "(@i -= $i)", "(@i ^= $i)", "(@i >>= 1)", "(@i &= 15)", "(@i++)", "(--@i)",
                "$n.y", "$s.n", "(LOW_BITS($i) + 1)", "(2 * PHASE)", "TOP", "WEIGHTS.length()",
            ],
        ),
        'b' => (
            &["flag", "(mode > 2)", "(mode == -1)", "(gain < 0.0)", "($p.x > 9.0)", "($p.y < 6.0)", "true"],
            &[
                "($f < $f)", "($f >= $f)", "($i == $i)", "($i != 0)", "($i > $i)", "($b¦ && $b)", "($b¦ || $b)", "($b¦ || $b¦ && $b)", "($b ^^ $b)", "(!$b)",
                "(@b = $b)", "any(lessThan($v, $v))", "($n == $n)", "($s == $s)",
            ],
        ),
        'v' => (
            &["vec3(0.5, -1.0, 2.0)", "vec3(shift, gain)", "vec3(floor($p) * 0.25, 1.0)"],
            &[
                "vec3($f)", "vec3($f, $f, $f)", "vec3($n & 7, $f)", "vec3(vec4($f, $v))", "($v + $v)", "($v - $f)", "$v.yzx", "roundEven($v)", "max($v, $f)",
                "mix($v, $v, lessThan($v, $v))", "($b¦ ? $v¦ : $v)", "(@v -= $v)", "$s.tint", "(mat3($m) * vec3(1.0, 0.5, -1.0))",
            ],
        ),
        'n' => (
            &["ivec2(3, -5)", "ivec2($p)", "ivec2(mode)"],
            &["ivec2($i, $i)", "($n + $i)", "($n & 3)", "($n >> 1)", "($n ^ $n)", "($n >> ($n & 3))", "(($n & 31) % 3)", "abs($n)", "min($n, $i)", "(~$n)", "(@n |= $i)"],
        ),
        'm' => (
            &["mat2(1.0)", "mat2(0.5, -1.0, 1.0, 0.0)", "mat2(shift, gain, 1.0)"],
            &["mat2($f, $f, $f, $f)", "mat2($f)", "transpose($m)", "($m * mat2(0.0, 1.0, -1.0, 0.5))", "($m - $m)", "(- $m)", "outerProduct($v.xy, vec2(1.0, -0.5))"],
        ),
        's' => (&["Cell(gain, mode, vec3(0.25))"], &["Cell($f, $i, $v)", "Cell($f, $i, $v)", "($b¦ ? $S¦ : $S)"]),
        'a' => (&["WEIGHTS"], &["float[]($f, $f, $f)", "float[3]($f, $f, 1.0)"]),
        _ => (&["0", "1", "2"], &["0", "2", "($i & 1)", "clamp($i, 0, 2)"]),
    }
}

/// Statements that some engine has no form of, and so only some programs use.
#[rustfmt::skip]
pub const RARE: &[&str] = &[
    "@i = int((uint($i) * 2654435761u ^ uint($i) >> 3) >> 24);",
    "@b = $a == $a;",
    "if ($b¦ && $b)¦ discard;",
    "{ int #_at = 0; float #_all[3] = $a;¦ #_all[#_at++] += $f;¦ @f = #_all[0] + #_all[#_at]; }",
    "{ struct Row { float all[2]; ivec2 n; }; Row row = Row(float[]($f, $f), $n);¦ @f = row.all[$i & 1]; }",
    "{ struct Cell { int x; }; Cell own = Cell($i);¦ @i = own.x; }",
    "@a = $B ? $a¦ : $a;",
    "@f += (mat3x2($f) * $v).y;",
];

/// Statements that only a desktop's GLSL takes.
pub const LENIENT: &[&str] = &[
    "@f = $i & 7;",
    "@f += ($i & 15) / 2 * 0.5;",
    "@v = vec3($f) * 2 - 1;",
    "@f = max($f, 1);",
];

#[rustfmt::skip]
pub const SIMPLE: &[&str] = &[
    "@f = $f;", "@f += $f;", "@f -= $f;", "@i = $i;", "@i += $i;", "@i ^= $i;", "@i++;", "@b = $b;", "@v = $v;", "@v += $f;", "@n = $n;", "@m = $m;",
    "@s = $s;", "@s = $B ? $s¦ : $s;", "@a = $a;", "@f = $f¦, @i = $i;", "@f = @f = $f;",
    "@i <<= $i & 1;", "@m *= mat2(0.0, -1.0, 1.0, 0.5);", "@v *= 0.5;", 
];

#[rustfmt::skip]
pub const COMPOUND: &[&str] = &[
    "if ($b) {$_}",
    "ADD_IF($b, @f, $F);",
    "if ($b) {$_} else {$_}",
    "if ($b)¦ @f += $f;¦ else if ($b) {$_} else @i -= $i;",
    "{$_}",
    "\n#if COUNT > 2\n{$_}\n#else\n{$_}\n#endif\n",
    "for (int # = 0; # < COUNT; #++) {$*}",
    "for (int # = 2; # >= -1; # -= 2) {$*}",
    "for (int # = 0; # < ($i & 3); ++#) {$*}",
    "for (int # = 0; # < 3 && $b; #++) {$*}",
    "for (int # = $I & 1, #_end = 4; # < #_end; #++, #_end--) {$*}",
    "for (int # = 0; # < 2; #++, @f += 0.5) {$*}",
    "for (int # = 0; # < 2; #++) if ($b)¦ @i += #;",
    "{ int # = 0; while (#++ < 3 && $b) {$*} }",
    "{ int # = 2; do {$*} while (--# > 0); }",
    "switch ($i & 3) { case 0: {$+} break; case 1: case 2: {$+} default: {$+} }",
    "switch (mode) { case -1: {$+} default: {$+} break; case COUNT: {$+} break; case 6: @i++; }",
    "switch ($i & 7) { case 1: $= case COUNT - 1: $= break; case 5: if ($b) break; $= default: $= }",
    "switch (PHASE) { default: $= break; case 0: case 1 | 2: int # = $i;¦ @i += #; break; }",
    "if ($b) for (int #_at = 0; #_at < (mode & 3); #_at++) $= else $=",
    "if ($b) switch ($i & 1) { case 0: $= } else $=",
    "if ($b) do $= while (false); else $=",
    "for (float #_at = 0.0; #_at < 1.0; #_at += 0.375) {$*}",
    "{ int # = 0; for (;;) { if (++# > 2) break; {$*} } }",
    "{ int #; for (# = 3; # > 0; # >>= 1) {$*} @i += #; }",
    "{ float #_a = $f,¦ #_b[2] = float[](#_a, $f),¦ #_c = #_b[1]; @f = #_b[0] - #_c; }",
    "{ const int #_n = COUNT * 3 % 7; const float #_all[#_n] = float[](1.0, rest); @f += #_all[$i & 1]; }",
    "switch ($i) { case 1: {$+} case MASK: {$+} break; }",
];

/// An engine's way to begin a shader and its entry point, to give a colour, and to name the pixel and the time.
pub struct Dialect {
    pub file: &'static str,
    pub heading: &'static str,
    pub entry: &'static str,
    pub exit: &'static str,
    pub pixel: &'static str,
    pub time: &'static str,
    pub is_desktop: bool,
}

pub const DIALECTS: [Dialect; 3] = [
    Dialect {
        file: "glsl",
        heading: "",
        entry: "void mainImage(out vec4 painted, in vec2 place)",
        exit: "painted = VALUE; return;",
        pixel: "gl_FragCoord.xy",
        time: "iTime",
        is_desktop: false,
    },
    Dialect {
        file: "glsl",
        heading: "#pragma language glsl3\n",
        entry: "vec4 effect(vec4 tint, Image picture, vec2 coordinates, vec2 place)",
        exit: "return VALUE;",
        pixel: "love_PixelCoord",
        time: "shift.x",
        is_desktop: true,
    },
    Dialect {
        file: "frag",
        heading: "#version 300 es\nprecision highp float;\nprecision highp int;\nuniform float u_time;\nout vec4 painted;\n",
        entry: "void main()",
        exit: "painted = VALUE; return;",
        pixel: "gl_FragCoord.xy",
        time: "u_time",
        is_desktop: false,
    },
];
