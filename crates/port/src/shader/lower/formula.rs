//! A scene's expressions inside a shader, for a target that has no host.

use shadewright_scene::model::Part;

use crate::shader::input::Input;
use crate::shader::job::Job;
use crate::translate::{Code, Syntax, Translator};

const GLSL: Syntax = Syntax {
    has_integers: true,
    functions: &[
        ("PI", "3.14159265"),
        ("TAU", "6.28318531"),
        ("atan2", "atan({0}, {1})"),
    ],
    ..Syntax::C
};

/// A formula as GLSL floats that read the shader's own inputs, for the first copy of the first draw.
pub(crate) fn in_shader(job: &Job<'_>, formula: &[Part], frame: &str) -> Option<Vec<String>> {
    let mut translator = Translator::new(job.scene, &GLSL, false);
    let lanes = |input: Input| -> Vec<Code> {
        input
            .components()
            .iter()
            .map(|it| Code::atom(it.text()))
            .collect()
    };
    let (size, pointer) = (lanes(Input::Size), lanes(Input::Pointer));
    let texture = match job.draws[0].picture.as_ref().and_then(|it| it.size()) {
        Some(own) => [own.width, own.height]
            .map(|it| GLSL.number(it.into()))
            .into(),
        _ => size.clone(),
    };
    let names = [
        ("time", lanes(Input::Time)),
        ("frame", vec![Code::atom(frame)]),
        ("index", vec![GLSL.number(0.0)]),
        ("size", size.clone()),
        ("target_size", size.clone()),
        ("texture_size", texture),
    ];
    translator
        .names
        .extend(names.map(|(name, codes)| (name.to_owned(), codes)));
    let mut mouse = vec![
        pointer[0].clone(),
        GLSL.binary(size[1].clone(), "-", pointer[1].clone()),
    ];
    // With no host nothing tells of the button, so it is always held.
    let drag = [
        &pointer[..],
        &[pointer[0].clone(), GLSL.negated(pointer[1].clone())],
    ]
    .concat();
    translator.names.insert("mouse_drag".into(), drag);
    let rest = job.scene.resting_mouse();
    if rest[0] != Part::Number(0.0) {
        let is_moved = GLSL.binary(pointer[0].clone(), ">", GLSL.number(0.0));
        let rest = translator.numbers(&rest).unwrap_or(mouse.clone());
        mouse = mouse
            .into_iter()
            .zip(rest)
            .map(|(moved, rest)| GLSL.select(is_moved.clone(), moved, rest))
            .collect();
    }
    translator.names.insert("mouse".into(), mouse);
    Some(
        translator
            .numbers(formula)?
            .into_iter()
            .map(|code| code.text)
            .collect(),
    )
}
