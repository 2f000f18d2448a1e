//! Choosing a few picture tests for a shader: those that between them notice the most slips in its
//! text, and a change to each of its uniforms.

mod candidates;
mod slips;

use std::sync::Arc;

use fastrand::Rng;
use shadewright_engines::Compiled;
use shadewright_export::{develop, into_bytes};
use shadewright_frame::{Backend, Pixels, Run};
use shadewright_scene::{Moment, Mouse, Options, Scene};
use shadewright_source::{Error, Files, Overlay};

use self::candidates::{Dealer, Values};
use crate::Open;
use crate::run::budget::{Cost, limited};

const SEED: u64 = 0x7e57;
const MOST_SLIPS: usize = 120;
/// The bytes of text that are compiled for one shader's slips, in all.
const MOST_COMPILED: usize = 1 << 20;
const CANDIDATES: usize = 56;
const MOST_TESTS: usize = 6;
/// The operations that one shader's search may take.
const BUDGET: u64 = 1 << 35;
/// A test lets a channel differ by 1. A slip must do more, to be sure of it.
const NOTICED: u8 = 2;

/// A search for one input's tests.
pub struct CaseSearch<'a> {
    /// Opens the input.
    pub open: &'a Open<'a>,
    /// What it is read from.
    pub files: &'a dyn Files,
    /// What every test is opened with.
    pub options: &'a Options,
    /// What shows its effect, which each test spells out so that it stays.
    pub chosen: &'a Options,
    /// What draws.
    pub backend: &'a mut dyn Backend,
    /// What may stop that.
    pub run: &'a Run,
}

/// What a search found.
pub struct Cases {
    /// The first is the input as its game has it.
    pub tests: Vec<TestView>,
    /// The uniforms that no value was found to matter for.
    pub idle: Vec<String>,
}

/// One picture to test.
pub struct TestView {
    /// Over those of the search.
    pub options: Options,
    /// In seconds, if it matters.
    pub time: Option<f64>,
    /// Likewise.
    pub mouse: Option<[f32; 2]>,
    /// Whether a float surface holds NaN.
    pub has_nan: bool,
}

/// What a test should notice.
enum Change {
    /// Another text for the shader at that place among the scene's.
    Text(usize, Arc<Compiled>),
    /// Any of these values for a uniform.
    Value(String, [String; 2]),
    /// A uniform's numbers in another order, which only shows if they differ. These are its own.
    Order(String, String),
}

/// A test that may be chosen, with its picture.
struct Candidate {
    backdrop: usize,
    values: Values,
    scene: Scene,
    pixels: Vec<[u8; 4]>,
    /// What its loops need, and what drawing it takes.
    steps: u32,
    work: u64,
}

struct Chooser<'a, 'b> {
    search: &'a mut CaseSearch<'b>,
    backdrops: Vec<(Options, Scene)>,
    work_left: u64,
}

impl CaseSearch<'_> {
    /// Only the first test, unless it `is_thorough`.
    pub fn cases(&mut self, is_thorough: bool) -> Result<Cases, Error> {
        let open = |own: &Options| (self.open)(self.files, &self.options.over(own));
        let all = candidates::backdrops(&open(self.chosen)?).into_iter();
        let mut all = all.map(|it| it.over(self.chosen));
        let first = all.next().unwrap_or_default();
        let mut backdrops = vec![(first.clone(), open(&first)?)];
        let others = all.filter(|_| is_thorough);
        backdrops.extend(others.filter_map(|own| open(&own).ok().map(|it| (own, it))));
        let dealer = Dealer::of(&backdrops[0].1);
        let mut chooser = Chooser {
            search: self,
            backdrops,
            work_left: BUDGET,
        };
        let most_steps = chooser.search.run.max_steps;
        let mut chosen = vec![chooser.candidate(0, dealer.first(), most_steps)?];
        let missed = match is_thorough {
            true => chooser.choose(&dealer, &mut chosen),
            false => Vec::new(),
        };
        let idle = missed.into_iter().filter_map(|change| match change {
            Change::Value(name, _) => Some(name),
            _ => None,
        });
        Ok(Cases {
            idle: idle.filter(|_| chooser.work_left > 0).collect(),
            tests: chosen.into_iter().map(|it| chooser.view(it)).collect(),
        })
    }
}

impl Chooser<'_, '_> {
    /// Adds to the first test, and gives back what no candidate notices.
    fn choose(&mut self, dealer: &Dealer, chosen: &mut Vec<Candidate>) -> Vec<Change> {
        let mut random = Rng::with_seed(SEED);
        let mut missed = self.changes(dealer, &chosen[0], &mut random);
        let mut rows = Vec::new();
        for at in 0..CANDIDATES {
            if missed.is_empty() || self.work_left < BUDGET / 8 {
                break;
            }
            let (round, backdrop) = (at / self.backdrops.len(), at % self.backdrops.len());
            let values = dealer.deal(self.backdrops[backdrop].1.size(), round == 0, &mut random);
            let most_steps = (chosen[0].steps * 16).max(4096);
            if let Ok(candidate) = self.candidate(backdrop, values, most_steps) {
                let noticed = (0..missed.len()).filter(|&at| self.notices(&candidate, &missed[at]));
                let noticed = Vec::from_iter(noticed);
                let is_enough = noticed.len() == missed.len();
                rows.push((candidate, noticed));
                if is_enough {
                    break;
                }
            }
        }
        let mut is_noticed = vec![false; missed.len()];
        while chosen.len() < MOST_TESTS {
            (rows.iter_mut()).for_each(|(_, own)| own.retain(|&at| !is_noticed[at]));
            // Of equals the earliest, which is the plainest.
            let best = (0..rows.len()).rev().max_by_key(|&at| rows[at].1.len());
            let Some((candidate, own)) = best.map(|at| rows.remove(at)) else {
                break;
            };
            if own.is_empty() {
                break;
            }
            own.iter().for_each(|&at| is_noticed[at] = true);
            let changes = Vec::from_iter(own.iter().map(|&at| &missed[at]));
            chosen.push(self.simplified(candidate, &changes));
        }
        let mut is_noticed = is_noticed.into_iter();
        missed.retain(|_| is_noticed.next() == Some(false));
        missed
    }

    /// Those that the first test does not notice.
    fn changes(&mut self, dealer: &Dealer, first: &Candidate, random: &mut Rng) -> Vec<Change> {
        let values = dealer.parameters.iter().map(|(parameter, compared)| {
            let texts = match parameter.type_name.as_str() {
                "bool" => ["true".into(), "false".into()],
                _ => [&[][..], compared].map(|it| candidates::drawn(parameter, it, random)),
            };
            Change::Value(parameter.name.clone(), texts)
        });
        let vectors = dealer.parameters.iter().filter(|it| it.0.components > 1);
        let orders = vectors.map(|(it, _)| {
            let numbers = Vec::from_iter(it.value[..it.components].iter().map(f64::to_string));
            Change::Order(it.name.clone(), numbers.join(","))
        });
        let mut missed = Vec::from_iter(values.chain(orders));
        missed.retain(|it| !self.notices(first, it));
        let shaders = first.scene.user_shaders();
        let texts = shaders.iter().flat_map(|it| it.stages.texts());
        let bytes: usize = texts.map(|it| it.code().len()).sum();
        let count = (MOST_COMPILED / bytes.max(1)).min(MOST_SLIPS);
        for slip in slips::all(&shaders, random).into_iter().take(count) {
            // Most of the work is for trying other tests on what this one misses.
            if self.work_left < BUDGET * 3 / 4 {
                break;
            }
            let compiled = slip.compile(self.search.files, shaders[slip.shader]);
            let change = compiled.map(|it| Change::Text(slip.shader, it));
            missed.extend(change.filter(|it| !self.notices(first, it)));
        }
        missed
    }

    /// Without the values that it does not need.
    fn simplified(&mut self, mut candidate: Candidate, changes: &[&Change]) -> Candidate {
        for at in (0..candidate.values.set.len()).rev() {
            let mut values = candidate.values.clone();
            values.set.remove(at);
            if self.work_left > 0
                && let Ok(shorter) = self.candidate(candidate.backdrop, values, candidate.steps)
                && changes.iter().all(|it| self.notices(&shorter, it))
            {
                candidate = shorter;
            }
        }
        candidate
    }

    fn candidate(
        &mut self,
        backdrop: usize,
        values: Values,
        most: u32,
    ) -> Result<Candidate, Error> {
        let mut scene = self.backdrops[backdrop].1.clone();
        for (name, text) in &values.set {
            scene.set(&Overlay::default(), name, text)?;
        }
        let mut steps = 16;
        let (pixels, work) = loop {
            match self.draw(&scene, &values, steps) {
                Err(_) if steps < most => steps = steps.saturating_mul(4),
                drawn => break drawn?,
            }
        };
        Ok(Candidate {
            backdrop,
            values,
            scene,
            pixels,
            steps,
            work,
        })
    }

    fn notices(&mut self, candidate: &Candidate, change: &Change) -> bool {
        let scene = &candidate.scene;
        match change {
            Change::Text(at, new) => (scene.user_shaders().get(*at))
                .is_some_and(|old| self.differs(candidate, &scene.with_shader(old, new))),
            Change::Value(name, texts) => texts.iter().any(|it| self.shows(candidate, name, it)),
            Change::Order(name, own) => {
                let set = candidate.values.set.iter().find(|it| it.0 == *name);
                let mut numbers = Vec::from_iter(set.map_or(own, |it| &it.1).split(','));
                numbers.swap(0, 1);
                self.shows(candidate, name, &numbers.join(","))
            }
        }
    }

    fn shows(&mut self, candidate: &Candidate, name: &str, value: &str) -> bool {
        let mut changed = candidate.scene.clone();
        changed.set(&Overlay::default(), name, value).is_ok() && self.differs(candidate, &changed)
    }

    fn differs(&mut self, candidate: &Candidate, changed: &Scene) -> bool {
        if self.work_left < candidate.work {
            self.work_left = 0;
            return false;
        }
        self.work_left -= candidate.work;
        let differs = |(old, new): (&[u8; 4], [u8; 4])| {
            old[3] | new[3] != 0 && old.iter().zip(new).any(|(a, b)| a.abs_diff(b) > NOTICED)
        };
        // A loop that no longer ends fails a test too.
        match self.draw(
            changed,
            &candidate.values,
            candidate.steps.saturating_mul(4),
        ) {
            Ok((pixels, _)) => candidate.pixels.iter().zip(pixels).any(differs),
            Err(_) => true,
        }
    }

    /// The picture, and the most work that it can have taken.
    fn draw(
        &mut self,
        scene: &Scene,
        values: &Values,
        steps: u32,
    ) -> Result<(Vec<[u8; 4]>, u64), Error> {
        let moment = Moment {
            mouse: values.mouse.map(|it| Mouse::pressed(it.into(), 0)),
            ..Moment::at(values.time.unwrap_or_default() as f32, 60.0)
        };
        let (backend, run) = (&mut *self.search.backend, limited(self.search.run, steps));
        if scene.has_feedback() {
            backend.reset();
        }
        let (mut work, mut frame) = (0_u64, Default::default());
        for moment in scene.replay(0, &moment)?.chain([moment]) {
            frame = scene.frame(&moment)?;
            for pass in &frame.passes {
                let draws = pass.draws.iter();
                let cost = Cost::of(draws.map(|it| (&*it.shader, it.mesh.vertex_count)));
                let size = frame.surfaces[pass.targets[0].0 as usize].size;
                work = work.saturating_add(cost.of_drawing(size.area(), steps));
            }
            (backend.render(&frame, &run)).map_err(|error| scene.explain(&frame, error))?;
        }
        let samples = (backend.read(Scene::SCREEN)).map_err(|it| scene.explain(&frame, it))?;
        let picture = develop(samples, 0, scene.samples_of(Scene::SCREEN), scene.alpha());
        Ok((into_bytes(picture), work))
    }

    fn view(&mut self, candidate: Candidate) -> TestView {
        let (scene, values) = (&candidate.scene, candidate.values);
        let has_nan = scene.has_float_surfaces()
            && self.draw(scene, &values, candidate.steps).is_ok()
            && scene.float_surfaces().any(|(id, _)| {
                self.search
                    .backend
                    .read(id)
                    .is_ok_and(|it| match it.pixels() {
                        Pixels::Float(all) => all.as_flattened().iter().any(|it| it.is_nan()),
                        Pixels::Bytes(_) => false,
                    })
            });
        let backdrop = &self.backdrops[candidate.backdrop].0;
        TestView {
            options: Options {
                set: [&backdrop.set[..], &values.set].concat(),
                ..backdrop.clone()
            },
            time: values.time,
            mouse: values.mouse,
            has_nan,
        }
    }
}
