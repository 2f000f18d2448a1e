//! What a driver or the target may make of a picture, however right its port is.

use shadewright_engines::{Compiled, Engine};
use shadewright_frame::{Format, Size};
use shadewright_ir::{Node, Op};
use shadewright_math::Primitive;
use shadewright_scene::{Moment, Scene};
use shadewright_source::{Code, Diagnostic, Error, Severity, Sources};

use super::drawing::{Nudge, Painter, ROUNDING};
use super::spread::at_frame;
use super::trial::AGREEMENT;
use crate::shader::dialect;

/// A larger picture is measured with its sides halved, until it has no more pixels than this.
const MOST_PIXELS: usize = 1 << 16;

/// Notes on what the source leaves to the driver. The error says that the target's surfaces would spoil it.
pub(super) fn notes(
    painter: &mut Painter<'_>,
    [source, port]: [&Scene; 2],
    moment: &Moment,
    engine: Engine,
    channels: usize,
) -> Result<Vec<(Diagnostic, Sources)>, Error> {
    let halved = |it: &Size| Some(Size::new(it.width.div_ceil(2), it.height.div_ceil(2)));
    let mut sizes = std::iter::successors(Some(source.size()), halved);
    let scene = source.resized(
        sizes
            .find(|it| it.area() <= MOST_PIXELS)
            .unwrap_or(source.size()),
    );
    // The first frame often has a clock of 0, and nothing from the last.
    let later = Moment {
        mouse: moment.mouse,
        ..at_frame(&scene, 75)
    };
    let moment = if moment.frame == 0 { &later } else { moment };
    let Some(picture) = painter.within(&scene, moment, u32::MAX) else {
        return Ok(Vec::new());
    };
    let mut moved = |nudge| painter.moved(nudge, (&scene, moment, &picture), channels);
    let is_seen = |share: f64| share > 1.0 - AGREEMENT;
    let mut errors = [-1.0, 1.0]
        .into_iter()
        .filter_map(|it| moved(Nudge::Errors(it)));
    let rounded = errors.find(|it| is_seen(it.visible));
    let nans = moved(Nudge::Nans).filter(|it| is_seen(it.visible));
    let port = port.resized(scene.size());
    let mut formats = scene
        .bound()?
        .passes
        .into_iter()
        .map(|it| it.surface.format);
    let is_halved = dialect::of(engine).is_ok_and(|it| !it.has_full_floats)
        && formats.any(|it| it == Format::Rgba32Float);
    if is_halved
        && let Some(whole) = painter.within(&port, moment, u32::MAX)
        && let Some(halves) = painter.moved(Nudge::Halves, (&port, moment, &whole), channels)
        && halves.visible > 2.0 * (1.0 - AGREEMENT)
        && halves.excess > ROUNDING * rounded.as_ref().map_or(0.0, |it| it.excess)
    {
        let (title, share) = (engine.title(), halves.visible * 100.0);
        let message = format!(
            "{title}'s surfaces hold 16-bit floats, and this scene needs 32: with 16, {share:.0}% of its pixels change"
        );
        return Err(Error::new(Code::Unportable, message));
    }
    let mut notes = Vec::from_iter(rounded.map(|it| {
        let message = format!(
            "{:.0}% of this picture depends on how a driver rounds, as hash noise does, so each graphics card \
             draws that part its own way, in the source too",
            (it.visible * 100.0).ceil()
        );
        let note = Diagnostic::new(Severity::Note, Code::MagnifiesRounding, message);
        (note, Sources::new())
    }));
    notes.extend(is_halved.then(|| {
        let message = format!(
            "{}'s surfaces hold 16-bit floats, where the source's hold 32",
            engine.title()
        );
        (
            Diagnostic::new(Severity::Note, Code::Ported, message),
            Sources::new(),
        )
    }));
    let found = painter.undefined(&scene, moment).into_iter().flatten();
    let found = found.map(|it| (it.diagnostic, (*it.sources).clone()));
    let divisions = scene
        .user_shaders()
        .into_iter()
        .filter_map(|it| division_by_zero(it));
    let nans = nans.map(|it| {
        let message = format!(
            "at {:.0}% of its pixels, only `min`, `max` or `clamp` keeps a NaN out of the picture",
            (it.visible * 100.0).ceil()
        );
        let note = Diagnostic::new(Severity::Note, Code::NotANumber, message);
        (note, Sources::new())
    });
    let first = found.chain(divisions).chain(nans).next();
    notes.extend(first.map(|(mut note, sources)| {
        (note.severity, note.fix) = (Severity::Note, None);
        let hint = "GLSL leaves this to the driver, so the engine may draw the port another way";
        (note.hint(hint), sources)
    }));
    Ok(notes)
}

/// One that a compiler can see. Mesa has dropped the whole loop around such a division.
fn division_by_zero(compiled: &Compiled) -> Option<(Diagnostic, Sources)> {
    let (program, mut span) = (&compiled.shader.fragment, None);
    program.body.for_each_node(&mut |node| {
        if let Node::Define(value) = node
            && let Op::Primitive(Primitive::Div, [_, divisor, _]) = program.instruction(*value).op
            && program.instruction(divisor).op == Op::Constant(0)
        {
            span.get_or_insert(program.instruction(*value).span);
        }
    });
    let message = "this divides by a constant 0";
    let mut note = Diagnostic::new(Severity::Note, Code::OutsideDomain, message);
    note.span = Some(span?);
    Some((note, compiled.sources.clone()))
}
