//! Choosing what a game leaves open, where its material's first picture is blank or is just its
//! input. The search is the same on every machine, since its work is counted and not timed.

mod art;
mod look;
mod values;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_export::develop;
use shadewright_frame::{Backend, Image, Run, Size};
use shadewright_scene::{Alpha, Moment, OpenPicture, OpenValue, Options, Scene, built_in_picture};
use shadewright_source::{Files, Overlay};

use self::look::Look;
use crate::Open;
use crate::run::budget::{Cost, limited};

const LONGEST_SIDE: u32 = 72;
/// The operations that one round of a search may take, and the least that a picture counts as.
const BUDGET: u64 = 1 << 31;
const LEAST_WORK: u64 = 1 << 22;
/// A shader that leaves room for fewer pictures than this is left as it is.
const FEWEST_PICTURES: u64 = 8;
const MOST_STEPS: u32 = 4096;
/// The score at which a search stops, and what a change must add to be worth telling of.
const GOOD: f32 = 0.7;
const GAIN: f32 = 0.1;
/// The first value whose gain is this much of the best one's is taken.
const NEARLY: f32 = 0.7;
/// Below this, a stand-in shows more than any of a game's own pictures.
const LEAST_MERIT: f32 = 0.15;
/// By when an effect that follows the clock has begun.
const LATER: f32 = 1.3;
const STAND_INS: [&str; 5] = ["sprite", "picture", "noise", "pattern", "depth"];
const MESHES: [&str; 2] = ["sphere", "plane"];
const TINT: [f64; 4] = [0.4, 0.2, 0.0, 1.0];

/// A search for the options that show one input's effect.
pub struct FirstPicture<'a> {
    /// Opens the input.
    pub open: &'a Open<'a>,
    /// What it is read from.
    pub files: &'a dyn Files,
    /// The user's.
    pub options: &'a Options,
    /// What draws.
    pub backend: &'a mut dyn Backend,
}

/// Some options, and what they give.
#[derive(Clone)]
struct Choice {
    options: Options,
    scene: Scene,
    look: Look,
}

/// Draws a sample of a scene's pixels.
struct Sampler<'a> {
    backend: &'a mut dyn Backend,
    size: Size,
    steps: u32,
    work_left: u64,
}

impl FirstPicture<'_> {
    /// Whether a scene may be worth a search. That is quick to tell.
    pub fn is_wanted(scene: &Scene, backend: &mut dyn Backend) -> bool {
        let Some(scene) = scene.plain() else {
            return false;
        };
        let is_open = !scene.open_values().is_empty() || !scene.open_pictures().is_empty();
        if !is_open && !scene.has_open_mesh() {
            return false;
        }
        let mut sampler = Sampler::new(backend);
        let first = sampler.start(scene, Options::default());
        first.is_some_and(|it| !it.look.shows_effect())
    }

    /// `None` if the picture is as good as any that was found.
    pub fn choose(self) -> Option<Options> {
        let Self {
            open,
            files,
            options,
            backend,
        } = self;
        let plain = options.plain();
        let mut search = Search {
            open: &|own| open(files, &plain.over(own)).ok()?.plain().cloned(),
            files,
            options: &plain,
            sampler: Sampler::new(backend),
        };
        let mut best = search.best()?;
        if search.shows_effect_with(&best, &options.set) {
            best.set.clear();
        }
        Some(best)
    }
}

struct Search<'a, 'b> {
    open: &'a dyn Fn(&Options) -> Option<Scene>,
    files: &'a dyn Files,
    options: &'a Options,
    sampler: Sampler<'b>,
}

impl Search<'_, '_> {
    fn best(&mut self) -> Option<Options> {
        let first = self.opened(Options::default())?;
        let later = self.sampler.look_at(&first.scene, LATER);
        if first.look.shows_effect() || later.is_some_and(|it| it.shows_effect()) {
            return None;
        }
        if let Some(keyed) = self.on_keyed_art(&first) {
            return Some(keyed.options);
        }
        let mut best = self.tuned(first.clone());
        if best.look.is_blank() && first.scene.has_open_tint() {
            let mut tinted = first.clone();
            (tinted.options.tint, tinted.scene) = (Some(TINT), first.scene.with_tint(TINT));
            self.sampler.work_left = BUDGET;
            best = better(best, self.sampler.seen(tinted));
        }
        if !best.look.shows_effect() {
            best = self.with_stand_in(best);
        }
        let meshes = MESHES.iter().filter(|_| first.scene.has_open_mesh());
        for mesh in meshes.filter(|_| self.options.mesh.is_none()) {
            let options = Options {
                mesh: Some(mesh.into()),
                ..Options::default()
            };
            if best.look.is_blank()
                && let Some(other) = self.opened(options)
            {
                best = better(best, Some(self.tuned(other)));
            }
        }
        (best.look.score() >= first.look.score() + GAIN).then_some(best.options)
    }

    /// Whether the user's own values are enough, on the pictures that were chosen.
    fn shows_effect_with(&mut self, chosen: &Options, set: &[(String, String)]) -> bool {
        let mut pictures = chosen.clone();
        pictures.set.clear();
        let start = (!set.is_empty()).then(|| self.opened(pictures)).flatten();
        let own = start.and_then(|it| self.with_values(&it, set.to_vec()));
        own.is_some_and(|it| it.look.shows_effect())
    }

    fn opened(&mut self, options: Options) -> Option<Choice> {
        self.sampler.start(&(self.open)(&options)?, options)
    }

    /// With other values: one, or else several that only matter together.
    fn tuned(&mut self, mut best: Choice) -> Choice {
        let mut all = best.scene.open_values();
        all.sort_by_key(|it| {
            (
                !values::is_off(it),
                !it.parameter.is_array,
                it.seen.is_empty(),
            )
        });
        for round in 0..2 {
            let start = best.clone();
            self.sampler.work_left = BUDGET / 4;
            let woken = (0..values::WAKINGS).filter_map(|way| self.woken(&start, &all, way));
            let woken = woken.reduce(|best, next| better(best, Some(next)));
            self.sampler.work_left = BUDGET;
            // What is off is likelier to be the cause than what is merely guessed.
            let (off, on) = all.split_at(all.partition_point(values::is_off));
            best = self.with_one(&start, off, best);
            if let Some(woken) = woken.filter(|it| is_better(it, &best)) {
                best = self.pruned(&start, woken, &all);
            }
            best = self.with_one(&start, on, best);
            if round == 0 && best.options.set == start.options.set || best.look.score() >= GOOD {
                break;
            }
        }
        best
    }

    /// The better of `best`, and of `start` with one of those changed.
    fn with_one(&mut self, start: &Choice, all: &[OpenValue], mut best: Choice) -> Choice {
        for open in all {
            let name = &open.parameter.name;
            if best.look.score() >= GOOD || start.options.set.iter().any(|it| it.0 == *name) {
                continue;
            }
            let mut rows = Vec::new();
            for text in values::tried(open, &start.look, start.scene.size()) {
                rows.extend(self.with_values(start, vec![(name.clone(), text)]));
                if rows.last().is_some_and(|it| it.look.score() >= GOOD) {
                    break;
                }
            }
            let gain = |it: &Choice| it.look.score() - start.look.score();
            let most = rows.iter().map(gain).fold(0.0, f32::max);
            best = better(best, rows.into_iter().find(|it| gain(it) >= most * NEARLY));
        }
        best
    }

    fn woken(&mut self, start: &Choice, all: &[OpenValue], way: usize) -> Option<Choice> {
        let is_free = |it: &&OpenValue| {
            start
                .options
                .set
                .iter()
                .all(|own| own.0 != it.parameter.name)
        };
        let set = all
            .iter()
            .filter(is_free)
            .enumerate()
            .filter_map(|(at, it)| Some((it.parameter.name.clone(), values::woken(it, way, at)?)));
        let set = Vec::from_iter(set);
        (!set.is_empty()).then(|| self.with_values(start, set))?
    }

    /// Without the values that it does not need. Black would do for a colour, but shows less.
    fn pruned(&mut self, start: &Choice, mut choice: Choice, all: &[OpenValue]) -> Choice {
        self.sampler.work_left = BUDGET;
        let (kept, least) = (start.options.set.len(), choice.look.score() * 0.95);
        for at in (kept..choice.options.set.len()).rev() {
            let mut set = choice.options.set[kept..].to_vec();
            let (name, _) = set.remove(at - kept);
            let is_colour = all
                .iter()
                .any(|it| it.parameter.name == name && values::may_be_colour(it));
            let shorter = self.with_values(start, set).filter(|it| match is_colour {
                true => it.look.pixels == choice.look.pixels,
                false => it.look.score() >= least,
            });
            choice = shorter.unwrap_or(choice);
        }
        choice
    }

    fn with_values(&mut self, start: &Choice, set: Vec<(String, String)>) -> Option<Choice> {
        (self.sampler.work_left > 0).then_some(())?;
        let mut choice = start.clone();
        for (name, text) in &set {
            choice.scene.set(&Overlay::default(), name, text).ok()?;
        }
        choice.options.set.extend(set);
        self.sampler.seen(choice)
    }

    fn with_picture(
        &mut self,
        start: &Choice,
        open: &OpenPicture,
        image: &Arc<Image>,
    ) -> Option<Choice> {
        let mut scene = start.scene.with_picture(&open.name, image);
        if open.is_main {
            scene = scene.with_alpha(Alpha::Keep);
        }
        let (options, look) = (start.options.clone(), Look::default());
        self.sampler.seen(Choice {
            options,
            scene,
            look,
        })
    }

    /// For a shader that acts on certain colours: on the picture of its game that it changes most,
    /// or else on a stand-in that has them.
    fn on_keyed_art(&mut self, first: &Choice) -> Option<Choice> {
        let open = first
            .scene
            .open_pictures()
            .into_iter()
            .find(|it| it.is_main)?;
        let keys = first.scene.possible_keys(&open.name)?;
        let swatches = art::swatches(&keys, self.sampler.size).into();
        let stand_in = art::keyed_sprite(&keys, &self.with_picture(first, &open, &swatches)?.look)?;
        let shader = *first.scene.user_shaders().first()?;
        let file = Path::new(shader.stages.fragment.as_ref()?.name());
        let drawn = first
            .scene
            .game_of(shader)
            .and_then(|it| it.drawing.place.as_ref());
        let users = Vec::from_iter(
            [file]
                .into_iter()
                .chain(drawn.map(|it| it.file.name().as_ref())),
        );
        let paths = self
            .options
            .project
            .clone()
            .unwrap_or_default()
            .art(self.files, file);
        let mut best = (LEAST_MERIT, PathBuf::from(stand_in));
        self.sampler.work_left = 2 * BUDGET;
        for (path, image) in art::in_order(self.files, paths, &users) {
            let choice = self.with_picture(first, &open, &image);
            let merit = choice.map_or(0.0, |it| art::merit(&it.look, image.size()));
            if merit > best.0 {
                best = (merit, path);
            }
            if best.0 >= 1.0 || self.sampler.work_left == 0 {
                break;
            }
        }
        let start = self.opened(given(&Options::default(), &open, &best.1))?;
        // What takes the place of its colours is often not known.
        let mut all = start.scene.open_values();
        all.retain(values::may_be_colour);
        let woken = self.woken(&start, &all, 0);
        let woken = woken.filter(|it| it.look.score() >= start.look.score() * NEARLY);
        Some(woken.map_or(start.clone(), |it| self.pruned(&start, it, &all)))
    }

    /// With a built-in picture of another kind for one sampler.
    fn with_stand_in(&mut self, start: Choice) -> Choice {
        let (mut best, mut options) = (start.clone(), None);
        self.sampler.work_left = BUDGET / 4;
        for open in start.scene.open_pictures() {
            // Any other would show less of what is done to it.
            for name in &STAND_INS[..if open.is_main { 2 } else { STAND_INS.len() }] {
                let image = built_in_picture(name.as_ref());
                let choice = image.and_then(|it| self.with_picture(&start, &open, &it));
                if let Some(choice) = choice.filter(|it| is_better(it, &best)) {
                    (best, options) = (choice, Some(given(&start.options, &open, name.as_ref())));
                }
            }
        }
        let opened = options.and_then(|it| {
            let (set, opened) = (
                it.set.clone(),
                self.opened(Options {
                    set: Vec::new(),
                    ..it
                })?,
            );
            self.with_values(&opened, set)
        });
        better(start, opened)
    }
}

/// Those options, with a picture for a sampler.
fn given(options: &Options, open: &OpenPicture, picture: &Path) -> Options {
    let mut options = options.clone();
    match open.is_main {
        true => options.image = Some(picture.into()),
        false => options.textures.push((open.name.clone(), picture.into())),
    }
    options
}

fn is_better(new: &Choice, old: &Choice) -> bool {
    new.look.score() >= old.look.score() + GAIN
}

fn better(old: Choice, new: Option<Choice>) -> Choice {
    new.filter(|it| is_better(it, &old)).unwrap_or(old)
}

impl<'a> Sampler<'a> {
    fn new(backend: &'a mut dyn Backend) -> Self {
        Self {
            backend,
            size: Size::new(1, 1),
            steps: 0,
            work_left: 0,
        }
    }

    /// Begins on a scene, unless it is too slow or cannot be drawn.
    fn start(&mut self, scene: &Scene, options: Options) -> Option<Choice> {
        let Size { width, height } = scene.size();
        let gap = width.max(height).div_ceil(LONGEST_SIDE);
        self.size = Size::new(width.div_ceil(gap), height.div_ceil(gap));
        let scene = scene.sampled(self.size);
        self.steps = 16;
        let look = loop {
            self.work_left = BUDGET / FEWEST_PICTURES;
            match self.look_at(&scene, 0.0) {
                None if self.steps < MOST_STEPS && self.work_left > 0 => self.steps *= 4,
                look => break look?,
            }
        };
        self.work_left = BUDGET;
        Some(Choice {
            options,
            scene,
            look,
        })
    }

    fn seen(&mut self, choice: Choice) -> Option<Choice> {
        let look = self.look_at(&choice.scene, 0.0)?;
        Some(Choice { look, ..choice })
    }

    fn look_at(&mut self, scene: &Scene, time: f32) -> Option<Look> {
        let mut frame = scene.frame(&Moment::at(time, 60.0)).ok()?;
        frame.surfaces[Scene::SCREEN.0 as usize].size = self.size;
        let draws = frame.passes.iter().flat_map(|it| &it.draws);
        let cost = Cost::of(draws.map(|it| (&*it.shader, it.mesh.vertex_count)));
        let work = cost
            .of_drawing(self.size.area(), self.steps)
            .max(LEAST_WORK);
        let left = self.work_left.checked_sub(work);
        self.work_left = left.unwrap_or_default();
        left?;
        // Another value may make a loop a little longer.
        let run = limited(&Run::default(), self.steps * 4);
        self.backend.render(&frame, &run).ok()?;
        let samples = self.backend.read(Scene::SCREEN).ok()?;
        Some(Look::of(&develop(samples, 0, 1, scene.alpha()), scene))
    }
}
