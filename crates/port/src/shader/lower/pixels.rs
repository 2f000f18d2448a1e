//! The pixel's place without `gl_FragCoord`, which is `mediump` in GLSL ES 1.00 and so cannot tell
//! a phone's pixels apart.

use shadewright_engines::{FlatSpace, Transform};
use shadewright_frame::Direction::{self, Down, Up};
use shadewright_glsl::Stage::Fragment;
use shadewright_rewrite::{Draft, Result};

use super::inputs::{Derivation, make};
use crate::shader::input::Input;
use crate::shader::job::{Job, Language, VertexStage};

/// A varying that runs from 0 to 1 across what is drawn on, with its y that way.
pub(super) struct Place(String, Direction);

/// Gives the varying that the vertex stage must then fill, unless the UV will do.
pub(super) fn from_varying(job: &Job<'_>, draft: &mut Draft, has_vertex: bool) -> Option<Place> {
    let is_coarse = |y: &Direction| {
        let own = job.binding(Fragment, Input::Pixel(*y));
        own.is_some_and(|it| it.name == "gl_FragCoord") && draft.mentions(&Input::Pixel(*y).name())
    };
    let y = [Up, Down].into_iter().find(is_coarse)?;
    (job.spares_phones && job.language == Language::Lowered && job.is_flat()).then_some(())?;
    let pixel = |place: &str| Derivation::Whole(format!("floor({place} * {}) + 0.5", Input::Size));
    let has_vertex = has_vertex || job.dialect.vertex_stage == VertexStage::Always;
    if !has_vertex && job.is_one_cover() && job.binding(Fragment, Input::Uv(y)).is_some() {
        make(draft, Input::Pixel(y), pixel(&Input::Uv(y).name()));
        return None;
    }
    (job.dialect.vertex_stage != VertexStage::Never).then_some(())?;
    let name = draft.take_name("v_on_surface");
    make(draft, Input::Pixel(y), pixel(&name));
    draft.declare_at_top(format!("varying vec2 {name};\n"));
    Some(Place(name, y))
}

pub(super) fn fill(job: &Job<'_>, vertex: &mut Draft, Place(name, y): &Place) -> Result<()> {
    // An engine that draws in pixels turns its projection over on some devices.
    let (turn, runs) = match job.engine.conventions().flat_space {
        FlatSpace::Pixels => (
            format!(" * sign({}[1].y)", Input::Matrix(Transform::Projection)),
            Down,
        ),
        _ => (String::new(), job.engine.axes(job.drawn_on).clip_y),
    };
    let half = if runs == *y { "0.5" } else { "-0.5" };
    vertex.declare_at_top(format!("varying vec2 {name};\n"));
    vertex.at_exits(&format!(
        "{name} = gl_Position.xy / gl_Position.w * vec2(0.5, {half}{turn}) + 0.5;"
    ))
}
