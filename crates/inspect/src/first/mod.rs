//! Choosing what a game leaves open, where its material's first picture is blank, is just its
//! input, or is washed out or smeared. The search is the same on every machine, since its work is counted and not timed.

mod art;
mod look;
mod moment;
mod values;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_export::develop;
use shadewright_frame::{Backend, Image, Run, Size, Wrap};
use shadewright_scene::{
    Alpha, Moment, OpenPicture, OpenValue, Options, Origin, Scene, built_in_picture,
};
use shadewright_source::{Files, Overlay};

use self::look::Look;
pub use self::moment::FirstMoment;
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
const TINTS: [[f64; 4]; 2] = [[0.4, 0.2, 0.0, 1.0], [1.0, 1.0, 1.0, 0.4]];
/// How many colours are changed in turn, where a shader replaces a colour with itself.
const MOST_REPLACEMENTS: usize = 3;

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
        if scene.is_one_texel() {
            return true;
        }
        let is_open = !scene.open_values().is_empty() || !scene.open_pictures().is_empty();
        if !is_open && !scene.has_open_mesh() && !scene.reads_screen() {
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
        if first.scene.is_one_texel() && self.options.image.is_none() {
            let start = self.opened(Options {
                image: Some("picture".into()),
                ..Options::default()
            })?;
            return Some(match start.look.shows_effect() {
                true => start.options,
                false => self.tuned(start).options,
            });
        }
        let later = self.sampler.look_at(&first.scene, LATER);
        if first.look.shows_effect() || later.is_some_and(|it| it.shows_effect()) {
            return None;
        }
        if let Some(reflected) = self.reflected(&first) {
            return Some(reflected.options);
        }
        if first.look.is_spoilt() {
            return Some(self.calmed(first)?.options);
        }
        if let Some(keyed) = self.on_keyed_art(&first) {
            return Some(keyed.options);
        }
        let mut best = self.tuned(first.clone());
        if !best.look.shows_effect() {
            best = self.switched_on(&first, best);
        }
        for tint in TINTS {
            if best.look.is_blank() && first.scene.has_open_tint() {
                let mut tinted = first.clone();
                (tinted.options.tint, tinted.scene) = (Some(tint), first.scene.with_tint(tint));
                self.sampler.work_left = BUDGET;
                best = better(best, self.sampler.seen(tinted));
            }
        }
        if best.look.is_blank() {
            best = self.at_night(&first).unwrap_or(best);
        }
        if !best.look.shows_effect() {
            best = self.with_stand_in(best);
        }
        let wants_mesh = first.scene.has_open_mesh() && best.look.is_blank();
        let meshes = MESHES.iter().filter(|_| wants_mesh);
        for mesh in meshes.filter(|_| self.options.mesh.is_none()) {
            let options = Options {
                mesh: Some(mesh.into()),
                ..Options::default()
            };
            if best.look.score() < GOOD
                && let Some(other) = self.opened(options)
            {
                best = better(best, Some(self.tuned(other)));
            }
        }
        (best.look.score() >= first.look.score() + GAIN).then_some(best.options)
    }

    /// For a picture that is washed out or smeared. No value of the game's own is changed.
    fn calmed(&mut self, first: Choice) -> Option<Choice> {
        let mut all = first.scene.open_values();
        all.retain(|it| it.parameter.uniform == Some(Origin::Guess));
        self.sampler.work_left = BUDGET;
        let best = self.with_one(&first, &all, first.clone());
        match best.look.shows_effect() {
            true => Some(best),
            false => self.at_night(&first).filter(|_| first.look.is_washed_out),
        }
    }

    /// For a reflection, which reads what is above it. Above a quad that fills the screen there is
    /// nothing, unless the screen repeats.
    fn reflected(&mut self, first: &Choice) -> Option<Choice> {
        let is_lost = first.look.is_smeared || first.look.is_blank();
        (is_lost && first.scene.reads_screen()).then_some(())?;
        let mut choice = first.clone();
        choice.options.wrap = Some(Wrap::Repeat);
        choice.scene = first.scene.with_wrap(Wrap::Repeat);
        (self.sampler.seen(choice)).filter(|it| it.look.is_upside_down)
    }

    /// On a dark picture with bright lights, if that shows an effect.
    fn at_night(&mut self, first: &Choice) -> Option<Choice> {
        (self.options.image.is_none() && first.scene.reads_guessed_image()).then_some(())?;
        let night = self.opened(Options {
            image: Some("night".into()),
            ..Options::default()
        })?;
        let is_plain = night.look.shows_effect() && is_better(&night, first);
        is_plain.then_some(night)
    }

    /// The better of `best`, and of `first` with its switches on and one other value changed.
    fn switched_on(&mut self, first: &Choice, best: Choice) -> Choice {
        let all = first.scene.open_values();
        let (switches, others): (Vec<_>, Vec<_>) = all.iter().cloned().partition(values::is_switch);
        self.sampler.work_left = BUDGET;
        let Some(start) = self.woken(first, &switches, 0) else {
            return best;
        };
        let found = self.with_one(&start, &others, start.clone());
        match is_better(&found, &best) {
            true => self.pruned(first, found, &all),
            false => best,
        }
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
                let is_enough =
                    |it: &Look| it.score() >= GOOD || start.look.is_smeared && it.shows_effect();
                if rows.last().is_some_and(|it| is_enough(&it.look)) {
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
        // The game's first choice may be the very colour that is replaced.
        let colours = first
            .scene
            .open_values()
            .into_iter()
            .filter(values::may_be_colour);
        let others = colours.take(MOST_REPLACEMENTS).filter_map(|it| {
            Some(vec![(
                it.parameter.name.clone(),
                values::other_colour(&it)?,
            )])
        });
        let mut sets = [Vec::new()].into_iter().chain(others);
        let (stand_in, discards, first) = sets.find_map(|set| {
            let start = self.with_values(first, set)?;
            let drawn = self.with_picture(&start, &open, &swatches)?;
            let stand_in = art::keyed_sprite(&keys, &drawn.look)?;
            Some((stand_in, art::discards_most(&drawn.look), start))
        })?;
        let first = &first;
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
        // What is left of a picture would not tell a figure from its background.
        let paths = if discards { Vec::new() } else { paths };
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
        let start = self.with_values(&start, first.options.set.clone())?;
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
