//! Preludes that only the analysis of a text can settle.

use shadewright_engines::{Compiled, Engine, Options, Stages};
use shadewright_ir::Dimension;
use shadewright_source::{Disk, SourceFile};

#[track_caller]
fn compiled(engine: &str, text: &str) -> Compiled {
    let stages = Stages {
        fragment: Some(SourceFile::user("shader", text)),
        ..Stages::default()
    };
    let engine: Engine = engine.parse().unwrap();
    engine
        .compile(&Disk, &stages, &Options::default())
        .unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn each_channel_has_the_shape_that_its_uses_call_for() {
    let compiled = compiled(
        "shadertoy",
        "vec4 mixed(samplerCube a, samplerCube b) { return texture(a, texture(b, vec3(1)).xyz); }
        void mainImage(out vec4 colour, vec2 at) {
            colour = texture(iChannel2, texture(iChannel3, at).xyz) + mixed(iChannel0, iChannel1);
            colour += texelFetch(iChannel2, ivec3(0), 0);
        }",
    );
    let shapes = Vec::from_iter(compiled.shader.samplers.iter().map(|it| it.dimension));
    assert_eq!(
        shapes,
        [
            Dimension::Cube,
            Dimension::Cube,
            Dimension::D3,
            Dimension::D2
        ]
    );
}

#[test]
fn what_a_text_declares_does_not_take_away_what_it_needs() {
    for (engine, text) in [
        (
            "shadertoy",
            "#ifdef OTHER_HOST\nuniform float iTime;\nuniform samplerCube iChannel0;\nvoid main() {}\n#endif
            void mainImage(out vec4 colour, vec2 at) { colour = vec4(iTime) + texture(iChannel0, at); }",
        ),
        (
            "gamemaker",
            "uniform float gm_AlphaRefValue;
            void DoAlphaTest(float alpha) { DoAlphaTest(vec4(alpha)); }
            void main() { DoAlphaTest(1.0); gl_FragColor = vec4(gm_AlphaRefValue); }",
        ),
        (
            "gamemaker",
            "uniform float gm_AlphaRefValue;
            void main() { gl_FragColor = vec4(gm_AlphaRefValue); DoAlphaTest(gl_FragColor); }",
        ),
        (
            "love",
            "extern CubeImage sky;
            vec4 effect(vec4 c, Image texture, vec2 uv, vec2 at) { return Texel(texture, uv) + Texel(sky, c.xyz); }",
        ),
    ] {
        compiled(engine, text);
    }
}
