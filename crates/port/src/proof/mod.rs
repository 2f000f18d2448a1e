//! Drawing a port beside its source.

mod drawing;
mod drivers;
mod guards;
mod spread;
mod trial;

use shadewright_engines::{Engine, Platform};
use shadewright_frame::{Backend, Blend, Image, Run, Size};
use shadewright_scene::write::File;
use shadewright_scene::{Alpha, Moment, Scene};
use shadewright_source::{Code, Diagnostic, Error, Severity, Sources};

use self::drawing::{Difference, Nudge, Painter};
use self::drivers::Survey;
use self::guards::Choice;
use self::spread::{Case, EXACT_SIZE, at_frame, extent, held};
pub use self::trial::{AGREEMENT, Trial};
use crate::blending::Blending;
use crate::bundle::{Bundle, Plan, unplaced};
use crate::shader::Fidelity;
use crate::{devices, host};

/// How far the means of a channel may differ where noise has been drawn anew, out of 255.
const MEAN_GAP: f64 = 5.0;
/// The pixels and vertices that the spread may draw.
const MOST_WORK: usize = 8_000_000;
/// The steps that a pixel's loops may take with values that were made up.
const MOST_STEPS: u32 = 1 << 14;
/// How many cases get a port of their own, where a port has its values written into it.
const MOST_REWRITES: usize = 6;
/// A phone's longer side, lying down at the start and upright after ten minutes.
const PHONES: [(Size, u32); 2] = [(Size::new(2400, 4), 60), (Size::new(4, 2400), 36_000)];
/// How much more than its source's a port's picture may change on a phone: the mean, out of 255.
const PHONE_GAP: f64 = 1.0;

/// What to port a scene to. The device that the scene was opened for chooses the GLSL.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// The target.
    pub engine: Engine,
    /// When the two pictures are first compared.
    pub moment: Moment,
}

/// A port whose pictures agree with its source's.
#[derive(Clone, Debug)]
pub struct Port {
    /// Its shaders, its scene file, its pictures and its host code.
    pub files: Vec<File>,
    /// The comparisons that were made, the one that was asked for first.
    pub trials: Vec<Trial>,
    /// Whether it does as well as its source on every device. If not, a warning says where.
    pub suits_devices: bool,
    /// Whether some case of the spread could be compared, and none differed but by rounding.
    pub is_conclusive: bool,
    /// What its user should know, each with the texts that it points into.
    pub notes: Vec<(Diagnostic, Sources)>,
}

/// A port with its trials.
struct Attempt {
    bundle: Bundle,
    trials: Vec<Trial>,
    /// The trial that it failed, with its case if that was made up.
    failure: Option<(Trial, Option<Case>)>,
    /// Whether a phone's 16 bits do it more harm than they do its source.
    is_coarse: bool,
    /// Whether it differs as given, where the source is undefined.
    is_undefined: bool,
    /// A case in which it differs while the source is undefined somewhere. That may not be why.
    doubt: Option<Case>,
    /// A case in which it differs while one of the source's vertices is behind the eye.
    unclipped: Option<Case>,
    /// How many cases agreed, and how many differed through no fault of its own.
    agreed: usize,
    excused: usize,
}

impl Attempt {
    fn rank(&self) -> (bool, bool, bool, f64) {
        let (first, is_clear) = (
            &self.trials[0],
            self.doubt.is_none() && 3 * self.excused <= self.agreed,
        );
        (
            self.failure.is_none(),
            first.agrees(),
            is_clear,
            first.agreement,
        )
    }

    fn note(&mut self, severity: Severity, message: String) {
        let note = Diagnostic::new(severity, Code::Ported, message);
        self.bundle.notes.push((note, Sources::new()));
    }
}

struct Prover<'a, 'b> {
    painter: Painter<'b>,
    source: &'a Scene,
    /// The source's picture, as it is given.
    picture: &'a Image,
    moment: Moment,
    /// How many are compared: alpha only where it means the same in both engines.
    channels: usize,
    /// Whether the port turns pictures over, and so reads another row at a NaN.
    is_turned: bool,
}

pub(crate) fn port(
    scene: &Scene,
    request: Request,
    backend: &mut dyn Backend,
    run: &Run,
) -> Result<Port, Error> {
    let target = scene.user_shaders().first().map(|it| it.options.platform);
    let target = target.filter(|&it| it != Platform::Desktop);
    let widened = (target == Some(Platform::Mobile)).then(|| devices::in_full_precision(scene));
    let source = widened.iter().flatten().next().unwrap_or(scene);
    let plain = prove(source, request, target, Painter::new(backend, run));
    let is_refused = |it: &Error| it.diagnostics.iter().any(|it| it.code == Code::PortDiffers);
    // Making them costs passes, so only a port that shows them has them.
    match source.with_own_mipmaps() {
        Some(own)
            if host::makes_mipmaps(request.engine) && plain.as_ref().is_err_and(is_refused) =>
        {
            prove(&own, request, target, Painter::new(backend, run))
        }
        _ => plain,
    }
}

fn prove(
    source: &Scene,
    Request { engine, moment }: Request,
    target: Option<Platform>,
    mut painter: Painter<'_>,
) -> Result<Port, Error> {
    let picture = painter.picture(source, &moment)?;
    let is_opaque = trial::bytes(&picture).iter().all(|it| it[3] == u8::MAX);
    let blending = Blending::of(&source.bound()?, engine, is_opaque);
    let mut prover = Prover {
        painter,
        source,
        picture: &picture,
        moment,
        channels: channels(source, engine)?,
        is_turned: source.user_shaders().iter().any(|it| {
            let v = |engine: Engine| engine.conventions().image_sampling.v;
            v(it.engine) != v(engine) && it.shader.samplers.iter().any(|it| it.used)
        }),
    };
    let mut plan = Plan {
        engine,
        target,
        fidelity: Fidelity::Usual,
        spares_phones: false,
        blending: blending.as_ref(),
        guards: &[],
    };
    // What is refused for its text is refused before the source is searched.
    let drops_alpha = Bundle::make(source, plan)?.is_opaque();
    if drops_alpha {
        prover.channels = 3;
    }
    let survey = Survey::of(&mut prover.painter, source, &moment);
    let Choice { guards, doubt } =
        guards::choose(&mut prover.painter, &survey, plan, prover.channels)?;
    plan.guards = &guards;
    let mut best = prover.closest(&mut plan)?;
    if best.failure.is_some() && !guards.is_empty() {
        plan.guards = &[];
        best = prover.closest(&mut plan)?;
    }
    if best.is_coarse {
        plan.spares_phones = true;
        if let Some(fine) = prover
            .attempt(plan)
            .ok()
            .filter(|it| it.failure.is_none() && !it.is_coarse)
        {
            best = fine;
        }
    }
    if let Some((trial, case)) = &best.failure {
        return Err(differs(engine, trial, case.as_ref()));
    }
    let said = drivers::notes(
        &mut prover.painter,
        survey,
        &best.bundle,
        engine,
        prover.channels,
    )?;
    let is_told = |it: &Diagnostic| doubt.as_ref().is_some_and(|own| own.0.span == it.span);
    let said = said.into_iter().filter(|it| !is_told(&it.0));
    best.bundle.notes.extend(said.chain(doubt.clone()));
    if let Some(case) = &best.unclipped {
        let message = format!(
            "{} cannot cut off a corner whose `w` is negative, so the port draws another picture with {}",
            engine.title(),
            case.options()
        );
        best.note(Severity::Warning, message);
    }
    let loses_alpha = drops_alpha && source.alpha() != Alpha::Opaque && {
        let theirs = prover.painter.picture(&best.bundle.scene, &moment)?;
        best.trials[0].agrees() && !Trial::compare("", &picture, &theirs, 4).agrees()
    };
    if loses_alpha {
        let message = format!(
            "a mesh that is not blended is opaque in {}, so the port loses this shader's alpha; give its draw a `blend`",
            engine.title()
        );
        best.note(Severity::Warning, message);
    }
    if best.is_undefined {
        let message = "as given, the source does what GLSL leaves undefined, and the port draws that another way; \
                       with other values they agree. `check` names the line";
        best.note(Severity::Warning, message.into());
    } else if let Some(case) = &best.doubt {
        let message = format!(
            "the port draws another picture with {}. There the source does what GLSL leaves undefined, which may be why; \
             `check` with those options names the line",
            case.options()
        );
        best.note(Severity::Warning, message);
    } else if !best.trials[0].agrees() {
        let Size { width, height } = EXACT_SIZE;
        let message = format!(
            "this picture magnifies the last bit of its coordinates, as hash noise and look-ups on a texel's edge do, \
             and engines round that bit differently; at {width}x{height}, where it is exact, the pictures agree"
        );
        best.note(Severity::Note, message);
    }
    let (mut bundle, trials) = (best.bundle, best.trials);
    let suits_devices = bundle.compiles_everywhere() && !best.is_coarse;
    bundle.add_host(engine, blending.as_ref())?;
    Ok(Port {
        files: bundle.folder.files,
        trials,
        suits_devices,
        is_conclusive: !best.is_undefined
            && !loses_alpha
            && doubt.is_none()
            && best.doubt.is_none()
            && best.unclipped.is_none()
            && best.agreed > 0,
        notes: bundle.notes,
    })
}

fn channels(source: &Scene, engine: Engine) -> Result<usize, Error> {
    let has_own_alpha = source.bound()?.draws().all(|draw| {
        let mut engines = draw.shader.iter().map(|it| it.engine).chain([engine]);
        draw.blend == Blend::REPLACE && engines.all(|it| !it.conventions().ignores_alpha)
    });
    Ok(3 + usize::from(has_own_alpha || source.alpha() != Alpha::Opaque))
}

fn differs(engine: Engine, trial: &Trial, case: Option<&Case>) -> Error {
    let Size { width, height } = trial.size;
    let message = format!(
        "the port to {} draws another picture: {}, at {width}x{height}, {:.1}% of pixels are within 1/255, and {:.1}% must be",
        engine.title(),
        trial.what,
        (trial.agreement * 1000.0).floor() / 10.0,
        AGREEMENT * 100.0,
    );
    let mut error = Diagnostic::new(Severity::Error, Code::PortDiffers, message);
    if let Some(case) = case {
        error = error.hint(format!("it was drawn with {}", case.options()));
    } else if trial.is_flat {
        error = error.hint(
            "the source's picture is one colour, as when a uniform left at 0 makes a NaN; try giving values with --set",
        );
    }
    unplaced(error.hint("nothing was written"))
}

impl Prover<'_, '_> {
    /// The port as people write it, unless a more exact one is closer. The plan then says so.
    fn closest(&mut self, plan: &mut Plan<'_>) -> Result<Attempt, Error> {
        plan.fidelity = Fidelity::Usual;
        let usual = self.attempt(*plan)?;
        if !matches!(usual.rank(), (true, true, true, _)) {
            let fidelity = Fidelity::Exact;
            let exact = self.attempt(Plan { fidelity, ..*plan })?;
            if exact.rank() > usual.rank() {
                plan.fidelity = fidelity;
                return Ok(exact);
            }
        }
        Ok(usual)
    }

    fn attempt(&mut self, plan: Plan<'_>) -> Result<Attempt, Error> {
        let bundle = Bundle::make(self.source, plan)?;
        let picture = self.painter.picture(&bundle.scene, &self.moment)?;
        let first = Trial::compare("as given", self.picture, &picture, self.channels);
        let mut attempt = Attempt {
            bundle,
            trials: vec![first.clone()],
            failure: None,
            is_coarse: false,
            is_undefined: false,
            doubt: None,
            unclipped: None,
            agreed: 0,
            excused: 0,
        };
        if !first.agrees() {
            let exact = self.with_exact_coordinates(&attempt.bundle.scene)?;
            let moment = self.moment;
            let difference = Difference {
                scene: self.source,
                moment: &moment,
                picture: self.picture,
                trial: &first,
                channels: self.channels,
            };
            let is_grain = exact.agrees() && !exact.is_flat && first.mean_gap <= MEAN_GAP;
            if is_grain && self.painter.is_chaotic(&difference) {
                attempt.trials.push(exact);
            } else if self.is_undefined(&difference) {
                attempt.is_undefined = true;
            } else {
                attempt.failure = Some((first, None));
                return Ok(attempt);
            }
        }
        self.spread(plan, &mut attempt)?;
        if attempt.is_undefined && attempt.agreed <= attempt.excused {
            attempt.failure = Some((first, None));
        }
        if attempt.failure.is_none() && attempt.bundle.is_for_phones() {
            self.on_phones(&mut attempt);
        }
        Ok(attempt)
    }

    fn is_undefined(&mut self, difference: &Difference<'_>) -> bool {
        self.is_turned && self.painter.reaches(Nudge::LookUps, difference)
            || (self.painter.undefined(difference.scene, difference.moment))
                .is_none_or(|it| !it.is_empty())
    }

    fn with_exact_coordinates(&mut self, port: &Scene) -> Result<Trial, Error> {
        let scale = extent(EXACT_SIZE) / extent(self.source.size());
        let moment = Moment {
            mouse: self.moment.mouse.map(|it| held(it.position * scale)),
            ..self.moment
        };
        let mut draw = |scene: &Scene| self.painter.picture(&scene.resized(EXACT_SIZE), &moment);
        let (ours, theirs) = (draw(self.source)?, draw(port)?);
        let what = "with exact coordinates";
        Ok(Trial::compare(what, &ours, &theirs, self.channels))
    }

    /// Compares the two in each case, until one shows a difference that is the port's fault.
    fn spread(&mut self, plan: Plan<'_>, attempt: &mut Attempt) -> Result<(), Error> {
        let cases = spread::cases(&self.source.bound()?);
        let (count, end) = (cases.len(), self.painter.work + MOST_WORK);
        for (at, mut case) in cases.into_iter().enumerate() {
            let bundle = &attempt.bundle;
            if at >= MOST_REWRITES {
                case.values.retain(|it| bundle.name_of(&it.0).is_some());
            }
            let steps = if at == 0 { u32::MAX } else { MOST_STEPS };
            let Some(source) = case
                .applied_to(self.source)
                .filter(|_| self.painter.work < end)
            else {
                continue;
            };
            let Some(ours) = self.painter.within(&source, &case.moment, steps) else {
                continue;
            };
            let renamed =
                |(name, value): &(String, String)| Some((bundle.name_of(name)?, value.clone()));
            let port = match case.values.iter().map(renamed).collect() {
                Some(values) => Case {
                    values,
                    ..case.clone()
                }
                .applied_to(&bundle.scene),
                // As constants, values that were made up may be refused: an index out of range is.
                None => Bundle::make(&source, plan).ok().map(|it| it.scene),
            };
            let Some(port) = port else { continue };
            let theirs = self.painter.picture(&port, &case.moment)?;
            let trial = Trial::compare(case.what, &ours, &theirs, self.channels);
            let difference = Difference {
                scene: &source,
                moment: &case.moment,
                picture: &ours,
                trial: &trial,
                channels: self.channels,
            };
            if trial.agrees() {
                trial.add_to(&mut attempt.trials);
                attempt.agreed += 1;
            } else if bundle.cannot_clip() && drawing::reaches_behind(&source.frame(&case.moment)?)
            {
                attempt.unclipped.get_or_insert(case);
            } else if self.painter.is_chaotic(&difference) {
                attempt.excused += 1;
            } else if self.is_undefined(&difference) {
                attempt.excused += 1;
                attempt.doubt.get_or_insert(case);
            } else {
                attempt.failure = Some((trial, Some(case)));
                return Ok(());
            }
        }
        let compared = attempt.agreed;
        if 2 * compared < count {
            let message = format!(
                "only {compared} of {count} other sets of values could be compared: with the rest the shader takes too long, \
                 magnifies the last bits of its inputs, or does what GLSL leaves undefined"
            );
            attempt.note(
                if compared == 0 {
                    Severity::Warning
                } else {
                    Severity::Note
                },
                message,
            );
        }
        Ok(())
    }

    /// Warns if a phone's 16 bits do the port more harm than they do its source.
    fn on_phones(&mut self, attempt: &mut Attempt) {
        let Some(port) = self.harm(&attempt.bundle.scene) else {
            return;
        };
        if port.iter().all(|&it| it <= PHONE_GAP) {
            return;
        }
        let mut pairs = port
            .into_iter()
            .zip(self.harm(self.source).into_iter().flatten());
        if let Some(at) = pairs.position(|(port, source)| port > 1.5 * source + PHONE_GAP) {
            let (Size { width, height }, frame) = PHONES[at];
            let message = format!(
                "on a phone the port loses precision that its source keeps; to see it, render both with \
                 --target mobile --size {width}x{height} --time {}",
                frame / 60
            );
            attempt.note(Severity::Warning, message);
            attempt.is_coarse = true;
        }
    }

    /// How far a scene's picture on each of the phones is from the desktop's.
    fn harm(&mut self, scene: &Scene) -> Option<[f64; 2]> {
        let phone = devices::on_phone(scene)?;
        Some(PHONES.map(|(size, frame)| {
            let moment = at_frame(scene, frame);
            let mut draw =
                |it: &Scene, steps| self.painter.within(&it.resized(size), &moment, steps);
            let Some(right) = draw(scene, MOST_STEPS) else {
                return 0.0;
            };
            // A 16-bit counter may never reach its bound.
            let found = draw(&phone, 2 * MOST_STEPS);
            found.map_or(255.0, |it| {
                Trial::compare("", &right, &it, self.channels).excess
            })
        }))
    }
}
