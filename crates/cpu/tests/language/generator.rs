//! Random fragment stages that end, and mix uniform with divergent control flow.

use fastrand::Rng;

/// The uniforms of every program: `u`, `k` and `table`.
pub const UNIFORM_WORDS: usize = 4 + 2 + 7;

const HEADER: &str = "uniform vec4 u; uniform ivec2 k; uniform float table[7]; out vec4 o;
const float weights[6] = float[](0.5, -1.0, 0.0, 3.0, 1e20, -0.25);
struct Pair { vec2 at; bool on; };
vec4 v = vec4(gl_FragCoord.xy * 0.37 - 1.5, u.x, sqrt(gl_FragCoord.x - 2.0 * gl_FragCoord.y));
ivec4 n = ivec4(gl_FragCoord.xy, k.x, 1);
float cells[9];
Pair pairs[5];
int same(int i) { return i; }
";

const FOOTER: &str = "o = vec4(v.x + cells[n.x], v.y + pairs[n.y].at.y, float(n.z ^ n.w) + v.z, float(floatBitsToInt(v.w) >> 9));";

// In a pattern, `F`, `I` and `B` stand for a float, an int and a bool, `S` for statements, `L` for
// a loop's statements, `#` for a number that names its counter, `?` for a component, and `¿` for `?`.
const FLOAT_LEAVES: &[&str] = &[
    "v.?",
    "v.?",
    "v.?",
    "u.?",
    "gl_FragCoord.x",
    "gl_FragCoord.y",
    "0.0",
    "-0.0",
    "1.0",
    "-1.0",
    "0.5",
    "2.0",
    "3.7",
    "1e-39",
    "1e30",
];
const FLOATS: &[&str] = &[
    "(F + F)",
    "(F - F)",
    "(F * F)",
    "(F / F)",
    "(F * F + F)",
    "(F - F * F)",
    "(F * F - F)",
    "(- F)",
    "abs(F)",
    "floor(F)",
    "ceil(F)",
    "trunc(F)",
    "round(F)",
    "fract(F)",
    "sign(F)",
    "sqrt(F)",
    "inversesqrt(F)",
    "sin(F)",
    "cos(F)",
    "exp2(F)",
    "log(F)",
    "tanh(F)",
    "atan(F, F)",
    "pow(F, F)",
    "mod(F, F)",
    "min(F, F)",
    "max(F, F)",
    "clamp(F, F, F)",
    "mix(F, F, F)",
    "step(F, F)",
    "smoothstep(F, F, F)",
    "length(vec2(F, F))",
    "float(I)",
    "float(uint(I))",
    "float(B)",
    "(B ¿ F : F)",
    "cells[I]",
    "table[I]",
    "weights[I]",
    "v[I]",
    "pairs[I].at[I]",
    "(mat2(v) * vec2(F, F))[I]",
];
const DERIVATIVES: &[&str] = &["dFdx(F + v.x)", "dFdy(F + v.y)", "fwidth(v.?)"];
const INT_LEAVES: &[&str] = &[
    "n.?",
    "n.?",
    "n.?",
    "k.x",
    "k.y",
    "0",
    "1",
    "2",
    "4",
    "-1",
    "7",
    "2147483647",
];
const INTS: &[&str] = &[
    "(I + I)",
    "(I - I)",
    "(I * I)",
    "(I / (I | n.w))",
    "(I % (I | n.z))",
    "(I / 4)",
    "(I % 8)",
    "(I & I)",
    "(I ^ I)",
    "(~I)",
    "(I << (I + n.w))",
    "(I >> (I & 31))",
    "int(uint(I) / uint(n.?))",
    "int(uint(I) % 16u)",
    "int(uint(I) >> 3)",
    "abs(I)",
    "min(I, I)",
    "max(I, I)",
    "int(F)",
    "int(uint(F))",
    "int(B)",
    "floatBitsToInt(F)",
    "(B ¿ I : I)",
];
const BOOL_LEAVES: &[&str] = &[
    "v.? < v.?",
    "n.? > n.?",
    "(n.x & 1) == 0",
    "(n.y & 2) == 0",
    "k.x < k.y",
    "u.? > 0.0",
    "true",
    "false",
];
const BOOLS: &[&str] = &[
    "F < F",
    "F >= F",
    "F == F",
    "F != F",
    "I <= I",
    "I != I",
    "uint(I) < uint(I)",
    "isnan(F)",
    "(B && B)",
    "(B || B)",
    "(B ^^ B)",
    "!(B)",
    "pairs[I].on",
];
const ASSIGNMENTS: &[&str] = &[
    "v.? = F;",
    "v.? += F;",
    "v.? = F;",
    "n.? = I;",
    "n.? += I;",
    "v[I] = F;",
    "cells[I] = F;",
    "pairs[I] = Pair(v.zx, B);",
    "v = v.yzwx;",
    "n.xy = n.yx;",
];
const CONSTRUCTS: &[&str] = &[
    "if (B) {S}",
    "if (B) {S}",
    "if (B) {S} else {S}",
    "if (B) {S} else if (B) {S}",
    "for (int i# = 0; i# < 3; i#++) {L}",
    "for (int i# = 0; i# < k.y; i#++) {L}",
    "for (int i# = I & 3; i# < 4; i#++) {L}",
    "{ int i# = 0; do {L} while (++i# < 5 && B); }",
    "{ int i# = 0; while (true) { if (++i# > (I & 3)) break; {L} } }",
    "switch (I & 3) { case 0: {S} case 2: {S} break; default: {S} }",
];

pub struct Generator {
    rng: Rng,
    has_derivatives: bool,
    /// How many functions the code being made may call, and how many more calls it may make.
    functions: usize,
    calls: u32,
    loops: usize,
}

impl Generator {
    pub fn new(seed: u64, has_derivatives: bool) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            has_derivatives,
            functions: 0,
            calls: 0,
            loops: 0,
        }
    }

    pub fn program(&mut self) -> String {
        let mut text = HEADER.to_owned();
        for (index, depth) in [2, 2, 3].into_iter().enumerate() {
            (self.functions, self.calls) = (index, 3);
            text += &format!(
                "float f{index}(inout float a) {{{} a += v.y; return v.x; }}\n",
                self.block(depth)
            );
        }
        text + &format!("void main() {{ float a = u.y; v.z += f2(a); v.y += f1(a) + a; {FOOTER} }}")
    }

    fn expand(&mut self, patterns: &[&str], depth: u32) -> String {
        let pattern = patterns[self.rng.usize(..patterns.len())];
        let (mut text, deeper) = (String::new(), depth.saturating_sub(1));
        let mut letters = pattern.chars().peekable();
        while let Some(letter) = letters.next() {
            let is_word = letters.peek().is_some_and(char::is_ascii_alphabetic);
            text += &match letter {
                'F' if !is_word => self.float(deeper),
                'I' if !is_word => self.int(deeper),
                'B' if !is_word => self.value(BOOL_LEAVES, BOOLS, deeper),
                'S' => self.block(deeper),
                'L' => self.loop_body(deeper),
                '#' => self.loops.to_string(),
                '?' => ["x", "y", "z", "w"][self.rng.usize(..4)].into(),
                '¿' => "?".into(),
                _ => letter.into(),
            };
        }
        text
    }

    fn value(&mut self, leaves: &[&str], operations: &[&str], depth: u32) -> String {
        let is_leaf = depth == 0 || self.rng.u8(..4) == 0;
        self.expand(if is_leaf { leaves } else { operations }, depth)
    }

    fn float(&mut self, depth: u32) -> String {
        match self.rng.u8(..16) {
            0 if self.functions > 0 && self.calls > 0 => {
                self.calls -= 1;
                format!("f{}(a)", self.rng.usize(..self.functions))
            }
            1 | 2 if self.has_derivatives => self.expand(DERIVATIVES, depth),
            3 => "a".into(),
            _ => self.value(FLOAT_LEAVES, FLOATS, depth),
        }
    }

    /// An int that is not a constant expression, since those are refused as indices out of range.
    fn int(&mut self, depth: u32) -> String {
        if self.loops > 0 && self.rng.u8(..3) == 0 {
            return format!("i{}", self.rng.usize(..self.loops));
        }
        format!("same({})", self.value(INT_LEAVES, INTS, depth))
    }

    fn loop_body(&mut self, depth: u32) -> String {
        self.loops += 1;
        let body = self.block(depth);
        self.loops -= 1;
        body
    }

    fn block(&mut self, depth: u32) -> String {
        let mut text = String::from("\n");
        for _ in 0..self.rng.u8(1..4) {
            text += &if depth > 0 && self.rng.u8(..3) > 0 {
                self.expand(CONSTRUCTS, depth)
            } else {
                self.expand(ASSIGNMENTS, 3)
            };
            text.push('\n');
        }
        let jumps: &[_] = match self.rng.u8(..12) {
            0..4 if self.loops > 0 => &["break;", "if (B) break;", "continue;", "if (B) continue;"],
            4 | 5 => &["return F;", "if (B) return F;"],
            6 => &["if (n.x % 5 == 3 && B) discard;"],
            _ => &[""],
        };
        text + &self.expand(jumps, 2)
    }
}
