//! Each byte picks a rule of the grammar, so every text parses, but its types are left to chance.

#![no_main]

const GLOBALS: &str = "precision highp float; struct P { vec2 at; int n[2]; };
uniform sampler2D image; uniform vec4 u[3]; const float table[2] = float[](1., 2.);
float f; int i; uint w; bool b; vec3 v; ivec2 k; mat3 m; P p; float row[4]; out vec4 o;
float g(float x, inout vec3 y) { y *= x; return x; } void none() {}";

// `$S` is a statement, `$E` an expression, `$T` a type, `$F` a function and `$O` an operator.
// The first rule of each kind is also what is left when the bytes run out.
const STATEMENTS: &str = ";@$S $S@$E;@o += vec4($E);@$T x = $E;@const $T c = $E;@$T x[$E];@$T x[] = {$E, $E};@{ $S }@if ($E) $S@\
    if ($E) { $S } else $S@for (int n = 0; n < 3; n++) { $S }@while ($E) $S@do { $S } while ($E);@\
    switch ($E) { case $E: $S default: $S }@break;@continue;@return;@discard;@struct Q { $T q; } x;";
const EXPRESSIONS: &str = "f@i@w@b@v@k@m@p@row@table@u@x@c@n@image@gl_FragCoord@0@1@-1@2147483647@3u@0.0@1e38@true@($E $O $E)@\
    ($E $O $E)@($E ? $E : $E)@(-$E)@(!$E)@(~$E)@(++$E)@($E--)@$E[$E]@($E).x@($E).zyx@($E).at@($E).n@($E).length()@$T($E)@\
    $T($E, $E)@$T[]($E, $E)@$F($E)@$F($E, $E)@$F($E, $E, $E)@none()";
const TYPES: &str = "float@int@uint@bool@vec2@vec3@vec4@ivec2@uvec3@bvec2@mat2@mat3@mat2x3@P@float[2]@void@sampler2D";
const FUNCTIONS: &str = "sin@g@abs@pow@mod@modf@min@clamp@mix@smoothstep@length@dot@cross@refract@inverse@transpose@outerProduct@\
    equal@any@dFdx@floatBitsToInt@packHalf2x16@unpackUnorm2x16@texture@textureLod@textureProj@texelFetch@textureSize@textureOffset";
const OPERATORS: &str = "+@-@*@/@%@<<@>>@&@^@<@==@&&@||@^^@,@=@+=@*=@/=@<<=";

fn expand(rules: &str, bytes: &mut std::slice::Iter<'_, u8>, text: &mut String) {
    let rules: Vec<_> = rules.split('@').collect();
    let rule = rules[bytes
        .next()
        .map_or(0, |&byte| usize::from(byte) % rules.len())];
    let mut parts = rule.split('$');
    text.extend(parts.next());
    for part in parts {
        let (kind, rest) = part.split_at(1);
        let rules = match kind {
            "S" => STATEMENTS,
            "E" => EXPRESSIONS,
            "T" => TYPES,
            "F" => FUNCTIONS,
            _ => OPERATORS,
        };
        expand(rules, bytes, text);
        text.push_str(rest);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut text = format!("{GLOBALS}\nvoid main() {{\n");
    let mut rest = bytes.iter();
    let profile = rest.next().map_or(0, |&byte| usize::from(byte));
    while rest.len() > 0 {
        expand(STATEMENTS, &mut rest, &mut text);
    }
    shadewright_fuzz::exercise(profile, &(text + "\n}"));
});
