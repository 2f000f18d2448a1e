//! Whether edits leave what shaders compute as it was.

use std::collections::{BTreeSet, HashSet};

use shadewright_frame::{Format, Image, Size, SurfaceId};
use shadewright_ir::{Component, Shader, Uniform};
use shadewright_scene::{Moment, Options, Origin, Scene, UnbatchedFrame};
use shadewright_source::{Code, Error, Files, Overlay, SourceFile};

use super::users::{Users, texts};
use super::{branches, edits};
use crate::Finding;
use crate::check::{Check, Open};
use crate::run::budget;

/// A small picture shows a change as well as a large one.
const SIZE: Size = Size::new(80, 45);
const MOST_STEPS: u32 = 4096;
/// The first two pictures have the input's own values, and the rest seeded ones.
const PICTURES: u32 = 8;
const OWN_VALUES: u32 = 2;
const SECONDS_APART: f32 = 1.37;

/// The files before and after some edits.
struct Change<'a> {
    files: [&'a Overlay<'a>; 2],
    /// Whether the edits only spell out conversions. Code that they change is then harmed, whatever
    /// pictures show.
    is_respelling: bool,
}

impl Check<'_> {
    /// Whether every user of the texts that those repairs edited computes what it did.
    pub(super) fn keeps_meaning(
        &mut self,
        before: &Overlay<'_>,
        after: &Overlay<'_>,
        repairs: &[Finding],
        users: &Users<'_>,
    ) -> bool {
        let (open, options) = (self.open, small(self.options));
        let own = [before, after].map(|files| open(files, &options));
        let change = Change {
            files: [before, after],
            is_respelling: repairs[0].diagnostic.code == Code::ImplicitConversion
                && matches!(&own, [Ok(old), Ok(new)] if listing(old) == listing(new)),
        };
        // What does not compile has no meaning yet, and may take several rounds to.
        let compiled = own[0].is_ok();
        if compiled && !self.keeps_user(&change, open, own, &options) {
            return false;
        }
        let names = BTreeSet::from_iter(repairs.iter().flat_map(edits).map(|it| it.0.name()));
        let paths = names.iter().map(|name| before.real_path(name.as_ref()));
        let options = small(&users.options);
        users.of(&paths.collect()).all(|open| {
            let opened = change.files.map(|files| open(files, &options));
            match &opened {
                // What cannot be compiled here, the game may: its text must then stay as it is.
                [Err(_), Err(_)] => !compiled || same_texts(&opened.each_ref().map(texts)),
                _ => self.keeps_user(&change, open, opened, &options),
            }
        })
    }

    fn keeps_user(
        &mut self,
        change: &Change<'_>,
        open: &Open<'_>,
        usual: [Result<Scene, Error>; 2],
        options: &Options,
    ) -> bool {
        let texts = usual.each_ref().map(texts);
        self.are_alike(change, &usual, 0)
            && branches::of(&texts[0]).iter().all(|branch| {
                let open =
                    |side: usize| branch.open(open, change.files[side], &texts[side], options);
                // A phone has no initial values, so only given ones can be compared.
                let first = if branch.is_desktop() { 0 } else { OWN_VALUES };
                self.are_alike(change, &[0, 1].map(open), first)
            })
    }

    fn are_alike(
        &mut self,
        change: &Change<'_>,
        opened: &[Result<Scene, Error>; 2],
        first_picture: u32,
    ) -> bool {
        let [Ok(old), Ok(new)] = opened else {
            return opened[0].is_err();
        };
        if listing(old) == listing(new) {
            return true;
        }
        if change.is_respelling {
            return false;
        }
        let [old, new] = [old, new].map(|scene| self.pictures(scene, first_picture));
        let is_kept = |pair: (&Option<Vec<Image>>, &Option<Vec<Image>>)| match pair {
            (Some(old), Some(new)) => old.iter().zip(new).all(|(old, new)| look_alike(old, new)),
            (old, _) => old.is_none(),
        };
        old.iter().any(Option::is_some) && old.iter().zip(&new).all(is_kept)
    }

    /// For each trial, every surface, unless it could not be drawn.
    fn pictures(&mut self, scene: &Scene, first: u32) -> Vec<Option<Vec<Image>>> {
        self.backend.reset();
        let shaders = scene.info(&self.moment).unwrap_or_default();
        let uniforms = shaders.iter().flat_map(|shader| &shader.uniforms);
        let games = uniforms.filter(|each| each.origin != Origin::Engine);
        let games: HashSet<_> = games.map(|each| each.name.as_str()).collect();
        let run = budget::limited(self.run, MOST_STEPS);
        let draw = |trial: u32| {
            let moment = Moment {
                time: self.moment.time + trial as f32 * SECONDS_APART,
                frame: self.moment.frame.saturating_add(trial),
                ..self.moment
            };
            let UnbatchedFrame { mut frame, .. } = scene.unbatched(&moment).ok()?;
            for draw in frame.passes.iter_mut().flat_map(|pass| &mut pass.draws) {
                let uniforms = draw.shader.uniforms.iter();
                for uniform in uniforms.filter(|each| games.contains(each.name.as_str())) {
                    vary(uniform, &mut draw.uniforms, trial);
                }
            }
            self.backend.render(&frame, &run).ok()?;
            let surfaces = (0..frame.surfaces.len() as u32).map(SurfaceId);
            surfaces.map(|id| self.backend.read(id).ok()).collect()
        };
        (first..PICTURES).map(draw).collect()
    }
}

/// Floats, so that a change shows where bytes would be saturated.
fn small(options: &Options) -> Options {
    Options {
        size: Some(SIZE),
        format: Format::Rgba32Float,
        oversample: Some(1),
        ..options.clone()
    }
}

fn same_texts([old, new]: &[Vec<SourceFile>; 2]) -> bool {
    old.iter()
        .map(SourceFile::code)
        .eq(new.iter().map(SourceFile::code))
}

/// All that decides a scene's pictures and that an edit of its shaders can change.
fn listing(scene: &Scene) -> Vec<String> {
    let list = |shader: &Shader| {
        let (vertex, fragment) = (&shader.vertex, &shader.fragment);
        let uniforms = shader.uniforms.iter().map(|it| (it.offset, &it.initial));
        let attributes = shader.attributes.iter().map(|it| &it.name);
        let rest = (
            Vec::from_iter(uniforms),
            Vec::from_iter(attributes),
            &shader.varyings,
        );
        format!(
            "{vertex}{fragment}{:?}",
            (&vertex.tables, &fragment.tables, rest)
        )
    };
    let shaders = scene.user_shaders().into_iter();
    let fed = format!("{:?}", scene.info(&Moment::default()).ok());
    shaders
        .map(|each| list(&each.shader))
        .chain([fed])
        .collect()
}

/// Gives a uniform values that depend on its name and the trial alone.
fn vary(uniform: &Uniform, words: &mut [u32], trial: u32) {
    let Some(trial) = trial.checked_sub(OWN_VALUES) else {
        return;
    };
    let mix = |seed: u64, byte: u8| seed.wrapping_mul(31).wrapping_add(byte.into());
    let mut random = fastrand::Rng::with_seed(uniform.name.bytes().fold(trial.into(), mix));
    for word in &mut words[uniform.words()] {
        let (unit, whole) = (random.f32(), random.i32(0..8));
        *word = match (uniform.shape.component, trial) {
            // A matrix may place the geometry, which must stay in sight.
            (Component::Float, _) if uniform.shape.columns > 1 => {
                (f32::from_bits(*word) * (0.9 + 0.2 * unit) + (trial % 2) as f32 * 0.1 * unit)
                    .to_bits()
            }
            (Component::Float, 1) => (1.0 + 7.0 * unit).to_bits(),
            (Component::Float, 3) => (whole as f32).to_bits(),
            (Component::Float, 5) => (4.0 * unit - 2.0).to_bits(),
            (Component::Float, _) => unit.to_bits(),
            (Component::Bool, 0 | 1) => 1 - trial,
            (Component::Bool, _) => whole as u32 % 2,
            (Component::Int, 5) => -(whole | 1) as u32,
            (_, 0..3) => [1, 6, 3][trial as usize],
            _ => whole as u32,
        };
    }
}

/// Whether they are the same as bytes, and no more than rounding apart outside the bytes' range.
fn look_alike(old: &Image, new: &Image) -> bool {
    let byte = |value: f32| (value.clamp(0.0, 1.0) * 255.0).round() as u8;
    let is_close = |(old, new): (f32, f32)| {
        let is_near = (old - new).abs() <= old.abs().max(1.0) / 256.0;
        byte(old) == byte(new) && (is_near || old == new || old.is_nan() && new.is_nan())
    };
    let Size { width, height } = old.size();
    let mut pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    pixels.all(|(x, y)| {
        old.colour(x, y)
            .into_iter()
            .zip(new.colour(x, y))
            .all(is_close)
    })
}
