//! Drawing a port beside its source.

use std::borrow::Cow;

use glam::Vec2;
use shadewright_engines::{Engine, Mouse};
use shadewright_frame::{Backend, Image, Pixels, Run, Size};
use shadewright_glsl::tree::Scalar;
use shadewright_scene::write::{File, Folder};
use shadewright_scene::{Alpha, Moment, Origin, Scene};
use shadewright_source::{Code, Diagnostic, Error, Severity, Sources};

use crate::blending::Blending;
use crate::bundle::{Bundle, unplaced};
use crate::shader::Fidelity;

/// The share of pixels that must be within 1/255 in every channel.
pub const AGREEMENT: f64 = 0.995;

/// At this size every pixel's UV is exact, however an engine works it out.
const EXACT_SIZE: Size = Size::new(256, 128);
/// How far the means of a channel may differ where noise has been drawn anew, out of 255.
const MEAN_GAP: f64 = 5.0;

/// What to port a scene to.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// The target.
    pub engine: Engine,
    /// When the two pictures are compared.
    pub moment: Moment,
}

/// A port whose pictures agree with its source's.
#[derive(Clone, Debug)]
pub struct Port {
    /// Its shaders, its scene file, its pictures and its host code.
    pub files: Vec<File>,
    /// The comparisons that were made, the one that was asked for first.
    pub trials: Vec<Trial>,
    /// What its user should know, each with the texts that it points into.
    pub notes: Vec<(Diagnostic, Sources)>,
}

/// One comparison of a port's picture with its source's.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// What was drawn, in words.
    pub what: &'static str,
    /// The pictures' size.
    pub size: Size,
    /// The share of pixels that are within 1/255 in every channel.
    pub agreement: f64,
    /// The largest difference in any channel, out of 255.
    pub largest: u8,
    /// Whether the source's picture is one colour, which proves little.
    pub is_flat: bool,
    /// The largest difference between the means of a channel, out of 255.
    mean_gap: f64,
}

impl Trial {
    fn agrees(&self) -> bool {
        self.agreement >= AGREEMENT
    }

    fn compare(what: &'static str, source: &Image, port: &Image, channels: usize) -> Self {
        let (size, ours, theirs) = (source.size(), bytes(source), bytes(port));
        let is_flat = ours
            .iter()
            .all(|pixel| pixel[..channels] == ours[0][..channels]);
        let (mut close, mut largest, mut sums) = (size.area(), 0, [0_i64; 4]);
        let rows = ours
            .chunks(size.width as usize)
            .zip(theirs.chunks(size.width as usize));
        for (ours, theirs) in rows
            .filter(|(a, b)| a != b)
            .flat_map(|(a, b)| a.iter().zip(b))
        {
            let mut gap = 0;
            for at in 0..channels {
                gap = gap.max(ours[at].abs_diff(theirs[at]));
                sums[at] += i64::from(ours[at]) - i64::from(theirs[at]);
            }
            close -= usize::from(gap > 1);
            largest = largest.max(gap);
        }
        let area = size.area() as f64;
        let mean_gap = sums
            .iter()
            .map(|sum| sum.abs() as f64 / area)
            .fold(0.0, f64::max);
        Self {
            what,
            size,
            agreement: close as f64 / area,
            largest,
            is_flat,
            mean_gap,
        }
    }
}

fn bytes(image: &Image) -> Cow<'_, [[u8; 4]]> {
    let byte = |channel: f32| (channel * 255.0).round() as u8;
    match image.pixels() {
        Pixels::Bytes(all) => all.into(),
        Pixels::Float(all) => all.iter().map(|pixel| pixel.map(byte)).collect(),
    }
}

pub(crate) struct Prover<'a> {
    pub request: Request,
    pub backend: &'a mut dyn Backend,
    pub run: &'a Run,
}

/// A port with its trials, and the one that it failed.
type Attempt = (Bundle, Vec<Trial>, Option<Trial>);

impl Prover<'_> {
    pub fn port(&mut self, scene: &Scene) -> Result<Port, Error> {
        let moment = self.request.moment;
        let picture = self.picture(scene, &moment)?;
        let is_opaque = bytes(&picture).iter().all(|pixel| pixel[3] == u8::MAX);
        let blending = Blending::of(&scene.bound()?, self.request.engine, is_opaque);
        let blending = blending.as_ref();
        let usual = self.attempt(scene, &picture, Fidelity::Usual, blending)?;
        let rank = |(_, trials, failed): &Attempt| (failed.is_none(), trials[0].agreement);
        let best = if usual.2.is_none() && usual.1[0].agrees() {
            usual
        } else {
            let exact = self.attempt(scene, &picture, Fidelity::Exact, blending)?;
            if rank(&exact) > rank(&usual) {
                exact
            } else {
                usual
            }
        };
        let (mut bundle, trials) = match best {
            (bundle, trials, None) => (bundle, trials),
            (.., Some(failed)) => return Err(self.differs(&failed)),
        };
        if !trials[0].agrees() {
            let Size { width, height } = EXACT_SIZE;
            let message = format!(
                "this picture magnifies the last bit of its coordinates, as hash noise and look-ups on a texel's edge do, \
                 and engines round that bit differently; at {width}x{height}, where it is exact, the pictures agree"
            );
            bundle.notes.push((
                Diagnostic::new(Severity::Note, Code::Ported, message),
                Sources::new(),
            ));
        }
        bundle.add_host(self.request.engine, blending)?;
        Ok(Port {
            files: bundle.folder.files,
            trials,
            notes: bundle.notes,
        })
    }

    fn differs(&self, trial: &Trial) -> Error {
        let Size { width, height } = trial.size;
        let message = format!(
            "the port to {} draws another picture: {}, at {width}x{height}, {:.1}% of pixels are within 1/255, and {:.1}% must be",
            self.request.engine.title(),
            trial.what,
            (trial.agreement * 1000.0).floor() / 10.0,
            AGREEMENT * 100.0,
        );
        let mut error = Diagnostic::new(Severity::Error, Code::PortDiffers, message);
        if trial.is_flat {
            error = error.hint(
                "the source's picture is one colour, as when a uniform left at 0 makes a NaN; try giving values with --set",
            );
        }
        unplaced(error.hint("nothing was written"))
    }

    /// `picture` is the scene's, as it is given.
    fn attempt(
        &mut self,
        scene: &Scene,
        picture: &Image,
        fidelity: Fidelity,
        blending: Option<&Blending>,
    ) -> Result<Attempt, Error> {
        let bundle = Bundle::make(scene, self.request.engine, fidelity, blending)?;
        let moment = self.request.moment;
        let first = self.trial("as given", (scene, picture), &bundle.scene, &moment)?;
        let mut trials = vec![first.clone()];
        let small = scene.resized(EXACT_SIZE);
        if !first.agrees() {
            let scale = extent(EXACT_SIZE) / extent(scene.size());
            let mouse = moment
                .mouse
                .map(|mouse| held((mouse.position * scale).floor()));
            let ported = bundle.scene.resized(EXACT_SIZE);
            let moment = Moment { mouse, ..moment };
            let picture = self.picture(&small, &moment)?;
            let exact = self.trial(
                "with exact coordinates",
                (&small, &picture),
                &ported,
                &moment,
            )?;
            if !exact.agrees() || exact.is_flat || first.mean_gap > MEAN_GAP {
                return Ok((bundle, trials, Some(first)));
            }
            trials.push(exact);
        }
        let nonzero = with_nonzero_uniforms(small)?;
        let later = Moment {
            time: moment.time + 1.35,
            frame: if scene.has_feedback() {
                3
            } else {
                moment.frame + 81
            },
            mouse: Some(held((extent(EXACT_SIZE) * Vec2::new(0.37, 0.61)).floor())),
            ..moment
        };
        // Values that were made up may send a loop past its limit, which is no fault of the port's.
        if let Ok(picture) = self.picture(&nonzero, &later) {
            let ported = Bundle::make(&nonzero, self.request.engine, fidelity, blending)?.scene;
            trials.push(self.trial(
                "later, with the pointer moved and no uniform at 0",
                (&nonzero, &picture),
                &ported,
                &later,
            )?);
        }
        let failed = trials[1..].iter().find(|trial| !trial.agrees()).cloned();
        Ok((bundle, trials, failed))
    }

    fn trial(
        &mut self,
        what: &'static str,
        (source, picture): (&Scene, &Image),
        port: &Scene,
        moment: &Moment,
    ) -> Result<Trial, Error> {
        let has_own_alpha = source.bound()?.draws().all(|draw| {
            let engines = draw
                .shader
                .iter()
                .map(|it| it.engine)
                .chain([self.request.engine]);
            draw.blend == shadewright_frame::Blend::REPLACE
                && engines
                    .into_iter()
                    .all(|it| !it.conventions().ignores_alpha)
        });
        let channels = if has_own_alpha || source.alpha() != Alpha::Opaque {
            4
        } else {
            3
        };
        Ok(Trial::compare(
            what,
            picture,
            &self.picture(port, moment)?,
            channels,
        ))
    }

    fn picture(&mut self, scene: &Scene, moment: &Moment) -> Result<Image, Error> {
        self.backend.reset();
        let mut frame = shadewright_frame::Frame::default();
        for moment in scene.replay(0, moment)?.chain([*moment]) {
            frame = scene.frame(&moment)?;
            self.backend
                .render(&frame, self.run)
                .map_err(|error| scene.explain(&frame, error))?;
        }
        self.backend
            .read(Scene::SCREEN)
            .map_err(|error| scene.explain(&frame, error))
    }
}

fn extent(size: Size) -> Vec2 {
    Vec2::new(size.width as f32, size.height as f32)
}

fn held(position: Vec2) -> Mouse {
    Mouse {
        position,
        pressed_at: Some(position),
    }
}

/// The scene with a value for each uniform that nothing sets, so that what it switches on is proved too.
fn with_nonzero_uniforms(mut scene: Scene) -> Result<Scene, Error> {
    let bound = scene.bound()?;
    let settings: Vec<_> = bound.draws().flat_map(|it| it.settings.clone()).collect();
    let mut floats = ["0.35", "0.6", "0.45", "0.8", "0.25", "0.7", "0.55"]
        .into_iter()
        .cycle();
    for setting in settings
        .iter()
        .filter(|setting| setting.origin == Origin::Unset)
    {
        let numbers = setting.numbers.iter().map(|_| match setting.shape.scalar {
            Scalar::Float => floats.next().unwrap_or("1"),
            Scalar::Bool => "1",
            Scalar::Int | Scalar::Uint => "2",
        });
        // A control may have the uniform's name and another type; the uniform then stays at 0.
        _ = scene.set(
            &Folder::default(),
            &setting.name,
            &numbers.collect::<Vec<_>>().join(","),
        );
    }
    Ok(scene)
}
