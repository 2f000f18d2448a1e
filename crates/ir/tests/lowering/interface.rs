//! What a linked shader asks of its host, and how its stages meet.

use shadewright_ir::{Component, Dimension, Evaluator, Interpolation, Options, Output, Shader};

use crate::{VERTEX, colour, try_link};

#[track_caller]
fn linked(vertex: &str, fragment: &str) -> Shader {
    try_link(vertex, fragment, &Options::default()).expect("it should link")
}

#[test]
fn uniforms_are_listed_as_opengl_lists_them() {
    let vertex =
        "uniform mat3 turn; uniform float time; void main() { gl_Position = vec4(turn[0], 1); }";
    let fragment = "struct Lamp { vec3 tint; sampler2D mask; };
        uniform float time; uniform Lamp lamps[2]; uniform samplerCube skies[2]; uniform bvec2 flags[3];
        uniform Fog { float depth; } fog; uniform Loose { int count; };
        out vec4 o; void main() { o = vec4(time + fog.depth); }";
    let shader = linked(vertex, fragment);
    let uniforms: Vec<_> = shader
        .uniforms
        .iter()
        .map(|uniform| (&*uniform.name, uniform.offset, uniform.used))
        .collect();
    assert_eq!(
        uniforms,
        [
            ("turn", 0, true),
            ("time", 9, true),
            ("lamps[0].tint", 10, false),
            ("lamps[1].tint", 13, false),
            ("flags", 16, false),
            ("Fog.depth", 22, true),
            ("count", 23, false)
        ]
    );
    assert_eq!(shader.uniform_words, 24);
    let samplers: Vec<_> = shader
        .samplers
        .iter()
        .map(|sampler| (&*sampler.name, sampler.dimension))
        .collect();
    assert_eq!(
        samplers,
        [
            ("lamps[0].mask", Dimension::D2),
            ("lamps[1].mask", Dimension::D2),
            ("skies[0]", Dimension::Cube),
            ("skies[1]", Dimension::Cube)
        ]
    );
}

#[test]
fn an_initialiser_is_offered_but_not_compiled_in() {
    let fragment =
        "uniform bvec2 on = bvec2(true, false); out vec4 o; void main() { o.xy = vec2(on); }";
    let uniform = &linked(VERTEX, fragment).uniforms[0];
    assert_eq!(
        (uniform.shape.component, uniform.initial.as_deref()),
        (Component::Bool, Some(&[1, 0][..]))
    );
    assert_eq!(colour(fragment, &[0, 1]), [0.0, 1.0, 0.0, 0.0]);
}

#[test]
fn only_the_varying_words_that_are_read_are_passed() {
    let vertex = "out vec4 a; flat out int b; out vec3 unread; void main() { a = vec4(1, 2, 3, 4); b = 7; unread = a.xyz; }";
    let fragment = "in vec4 a; flat in int b; in vec3 unread; in float unfed; out vec4 o;
        void main() { vec3 dead = unread; o = vec4(a.z, b, unfed, 1); }";
    let shader = linked(vertex, fragment);
    assert_eq!(
        shader.varyings,
        [Interpolation::Smooth, Interpolation::Flat]
    );
    assert_eq!(
        shader.vertex.outputs,
        [Output::Varying(0), Output::Varying(1)]
    );
    assert_eq!(
        Evaluator::new(0).run(&shader.vertex, &[]),
        Ok(&[3f32.to_bits(), 7][..])
    );
}

#[test]
fn a_name_with_two_types_is_an_error_that_gives_both() {
    let vertex = "out vec2 uv; uniform int n; void main() { uv = vec2(n); }";
    let fragment =
        "in vec3 uv; uniform float n[2]; out vec4 o; void main() { o = vec4(uv, n[0]); }";
    let errors = try_link(vertex, fragment, &Options::default()).unwrap_err();
    let messages: Vec<_> = errors.iter().map(|error| &error.message).collect();
    assert_eq!(
        messages,
        [
            "the varying `uv` is `vec3` in the fragment stage, but `vec2` in the vertex stage",
            "the uniform `n` is `float[2]` in the fragment stage, but `int` in the vertex stage",
        ]
    );
}

#[test]
fn outputs_without_a_location_take_the_free_ones() {
    let fragment = "out float first; layout(location = 0) out float placed; void main() { first = 0.5; placed = 0.25; }";
    let shader = linked(VERTEX, fragment);
    let channel = |target, channel| Output::Colour { target, channel };
    assert_eq!(
        shader.fragment.outputs,
        [channel(0, 0), channel(0, 3), channel(1, 0), channel(1, 3)]
    );
    assert_eq!(colour(fragment, &[]), [0.25, 1.0, 0.5, 1.0]);
}
