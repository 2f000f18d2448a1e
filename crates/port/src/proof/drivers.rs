//! What a driver or the target may make of a picture, however right its port is.

use shadewright_engines::{Compiled, Engine};
use shadewright_frame::{Format, Size, TextureSource};
use shadewright_ir::{Node, Op};
use shadewright_math::Primitive;
use shadewright_scene::{Moment, Scene};
use shadewright_source::{Code, Diagnostic, Error, Severity, Sources};

use super::drawing::{Nudge, Painter, is_deep};
use super::spread::at_frame;
use super::trial::AGREEMENT;
use crate::bundle::Bundle;
use crate::shader::dialect;

/// A larger picture is measured with its sides halved, until it has no more pixels than this.
const MOST_PIXELS: usize = 1 << 16;

/// The source at a size that is quick to draw, and what is undefined in it.
pub(super) struct Survey {
    pub scene: Scene,
    /// One at which its clock is running, and then the one that was asked for if that is another.
    pub moments: Vec<Moment>,
    pub hazards: Vec<(Diagnostic, Sources)>,
}

impl Survey {
    pub fn of(painter: &mut Painter<'_>, source: &Scene, moment: &Moment) -> Self {
        let halved = |it: &Size| Some(Size::new(it.width.div_ceil(2), it.height.div_ceil(2)));
        let mut sizes = std::iter::successors(Some(source.size()), halved);
        let size = sizes.find(|it| it.area() <= MOST_PIXELS);
        let scene = source.resized(size.unwrap_or(source.size()));
        // The first frame often has a clock of 0, and nothing from the last.
        let later = (moment.frame == 0).then(|| Moment {
            mouse: moment.mouse,
            ..at_frame(&scene, 75)
        });
        let moments = Vec::from_iter(later.into_iter().chain([*moment]));
        let found = moments.iter().flat_map(|it| painter.undefined(&scene, it));
        let found = found
            .flatten()
            .map(|it| (it.diagnostic, (*it.sources).clone()));
        let divisions = scene
            .user_shaders()
            .into_iter()
            .flat_map(|it| divisions_by_zero(it));
        let mut hazards = Vec::<(Diagnostic, Sources)>::new();
        for hazard in found.chain(divisions) {
            let place = |it: &(Diagnostic, Sources)| {
                it.0.span
                    .map(|span| (span.start, it.1[span.file].name().to_owned()))
            };
            if hazards.iter().all(|it| place(it) != place(&hazard)) {
                hazards.push(hazard);
            }
        }
        Self {
            scene,
            moments,
            hazards,
        }
    }
}

/// Notes on what a port leaves to the driver. The error says that the target's surfaces would spoil it.
pub(super) fn notes(
    painter: &mut Painter<'_>,
    Survey {
        scene,
        moments,
        hazards,
    }: Survey,
    bundle: &Bundle,
    engine: Engine,
    channels: usize,
) -> Result<Vec<(Diagnostic, Sources)>, Error> {
    let (port, moment) = (&bundle.scene, &moments[0]);
    let Some(picture) = painter.within(&scene, moment, u32::MAX) else {
        return Ok(Vec::new());
    };
    let mut moved = |nudge| painter.moved(nudge, (&scene, moment, &picture), channels);
    let is_seen = |share: f64| share > 1.0 - AGREEMENT;
    let mut errors = [-1.0, 1.0]
        .into_iter()
        .filter_map(|it| moved(Nudge::Errors(it)));
    let rounded = errors.find(|it| is_seen(it.visible));
    let has_nans = moved(Nudge::Nans).is_some_and(|it| is_seen(it.visible));
    let frame = scene.frame(moment)?;
    let draws = frame.passes.iter().flat_map(|it| &it.draws);
    let mut textures = draws.flat_map(|it| &it.textures);
    // A byte may land on the very value that the shader tests for.
    let signs =
        [None, Some(-1.0), Some(1.0)].map(|it| (it.is_none() || rounded.is_none()).then_some(it));
    if !crate::host::loads_16_bits(engine)
        && textures.any(|it| matches!(&it.source, TextureSource::Image(it) if is_deep(it)))
        && let Some(narrowed) = (signs.into_iter().flatten())
            .filter_map(|it| moved(Nudge::Bytes(it)))
            .find(|it| is_seen(it.visible))
    {
        let (title, share) = (engine.title(), (narrowed.visible * 100.0).ceil());
        let message = format!(
            "{title} loads 8 bits of a picture, and this scene reads 16: with 8, {share}% of its pixels change"
        );
        return Err(Error::new(Code::Unportable, message)
            .hint("give a picture of 8 bits, with --texture or --image"));
    }
    let port = port.resized(scene.size());
    // A guard may have kept them from being made.
    let whole = has_nans
        .then(|| painter.within(&port, moment, u32::MAX))
        .flatten();
    let nans = whole.and_then(|it| painter.moved(Nudge::Nans, (&port, moment, &it), channels));
    let nans = nans.filter(|it| is_seen(it.visible));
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
    let is_guarded =
        |it: &(Diagnostic, Sources)| it.0.span.is_some_and(|at| bundle.guards(&it.1, at));
    let found = hazards.into_iter().filter(|it| !is_guarded(it));
    let nans = nans.map(|it| {
        let message = format!(
            "at {:.0}% of its pixels, only `min`, `max` or `clamp` keeps a NaN out of the picture",
            (it.visible * 100.0).ceil()
        );
        let note = Diagnostic::new(Severity::Note, Code::NotANumber, message);
        (note, Sources::new())
    });
    let first = found.chain(nans).next();
    notes.extend(first.map(|(mut note, sources)| {
        (note.severity, note.fix) = (Severity::Note, None);
        let hint = "GLSL leaves this to the driver, so the engine may draw the port another way";
        (note.hint(hint), sources)
    }));
    Ok(notes)
}

/// Those that a compiler can see. Mesa has dropped the whole loop around such a division.
fn divisions_by_zero(compiled: &Compiled) -> Vec<(Diagnostic, Sources)> {
    let (program, mut spans) = (&compiled.shader.fragment, Vec::new());
    program.body.for_each_node(&mut |node| {
        if let Node::Define(value) = node
            && let Op::Primitive(Primitive::Div, [_, divisor, _]) = program.instruction(*value).op
            && program.instruction(divisor).op == Op::Constant(0)
            && !spans.contains(&program.instruction(*value).span)
        {
            spans.push(program.instruction(*value).span);
        }
    });
    let warning =
        |span| Diagnostic::warning(Code::OutsideDomain, span, "this divides by a constant 0");
    Vec::from_iter(
        spans
            .into_iter()
            .map(|it| (warning(it), compiled.sources.clone())),
    )
}
