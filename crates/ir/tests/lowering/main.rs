//! Linking, lowering and optimising, from GLSL text, on the scalar evaluator.

mod identities;
mod interface;
mod limits;
mod listings;
mod model;
mod semantics;

use shadewright_glsl::{Input, Profile, Stage, Version, compile};
use shadewright_ir::{Evaluator, Options, Shader, link};
use shadewright_source::{Diagnostic, SourceFile, Sources};

const VERTEX: &str = "void main() { gl_Position = vec4(0); }";

fn unoptimised() -> Options {
    Options {
        optimise: false,
        ..Options::default()
    }
}

/// Links two stages that the front end accepts.
#[track_caller]
fn try_link(vertex: &str, fragment: &str, options: &Options) -> Result<Shader, Vec<Diagnostic>> {
    let mut sources = Sources::new();
    let [vertex, fragment] =
        [(Stage::Vertex, vertex), (Stage::Fragment, fragment)].map(|(stage, text)| {
            let pieces = [sources.add(SourceFile::user(stage.to_string(), text))];
            let compiled = compile(
                &mut sources,
                &Input::new(stage, Profile::lenient(Version::Desktop(330)), &pieces),
            );
            compiled
                .shader
                .unwrap_or_else(|| panic!("{}", compiled.diagnostics[0].render(&sources, false)))
        });
    let shader = link(&vertex, &fragment, options)?;
    assert_eq!(
        shader.vertex.validate().and(shader.fragment.validate()),
        Ok(())
    );
    Ok(shader)
}

#[track_caller]
fn link_fragment(fragment: &str, options: &Options) -> Shader {
    try_link(VERTEX, fragment, options).expect("it should link")
}

/// The colour that a fragment stage gives, which must not depend on the optimiser.
#[track_caller]
fn colour(fragment: &str, uniforms: &[u32]) -> Vec<f32> {
    let [plain, optimised] = [unoptimised(), Options::default()].map(|options| {
        let program = link_fragment(fragment, &options).fragment;
        let mut evaluator = Evaluator::new(100_000);
        let words = evaluator
            .run(&program, uniforms)
            .expect("its loops should end");
        words
            .iter()
            .copied()
            .map(f32::from_bits)
            .collect::<Vec<_>>()
    });
    assert_eq!(
        format!("{plain:?}"),
        format!("{optimised:?}"),
        "the optimiser changed the result of\n{fragment}"
    );
    plain
}
