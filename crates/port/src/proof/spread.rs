//! The seeded values, times and sizes at which a port is compared with its source.

use fastrand::Rng;
use glam::Vec2;
use shadewright_engines::Mouse;
use shadewright_frame::Size;
use shadewright_glsl::tree::Scalar;
use shadewright_inspect::{Comparison, comparisons};
use shadewright_scene::bound::{BoundScene, Setting};
use shadewright_scene::model::Part;
use shadewright_scene::{ControlKind, Moment, Origin, Scene};
use shadewright_source::Overlay;

/// At this size every pixel's UV is exact, however an engine works it out.
pub(super) const EXACT_SIZE: Size = Size::new(256, 128);

/// How many cases there are after the first.
const CASES: usize = 48;
const SEED: u64 = 0x5eed;
const SIZES: [Size; 4] = [
    Size::new(64, 32),
    Size::new(16, 64),
    Size::new(44, 26),
    Size::new(256, 8),
];
/// Under an hour, at which Godot's clock starts again.
const SECONDS: [u32; 7] = [0, 2, 7, 30, 75, 600, 3000];
/// What every number is set to in some case.
const EXTREMES: [f64; 10] = [0.0, 1.0, -1.0, 2.0, -2.5, -0.4, 7.0, 40.0, -130.0, 1000.0];
/// The numbers of a long array share their values, one in this many.
const MOST_LANES: usize = 16;

/// What one picture is drawn with.
#[derive(Clone)]
pub(super) struct Case {
    pub what: &'static str,
    pub size: Size,
    pub moment: Moment,
    /// Uniforms and controls, with their values as `--set` takes them.
    pub values: Vec<(String, String)>,
}

impl Case {
    /// `None` if the scene does not take the values.
    pub fn applied_to(&self, scene: &Scene) -> Option<Scene> {
        let mut scene = scene.resized(self.size);
        for (name, value) in &self.values {
            scene.set(&Overlay::default(), name, value).ok()?;
        }
        Some(scene)
    }

    /// The options that draw it.
    pub fn options(&self) -> String {
        let Size { width, height } = self.size;
        let mut all = format!("--size {width}x{height} --time {}", self.moment.time);
        if let Some(Mouse { position, .. }) = self.moment.mouse {
            all += &format!(" --mouse {},{}", position.x, position.y);
        }
        let values = self.values.iter();
        all.extend(values.map(|(name, value)| format!(" --set {name}={value}")));
        all
    }
}

pub(super) fn extent(size: Size) -> Vec2 {
    Vec2::new(size.width as f32, size.height as f32)
}

pub(super) fn held(position: Vec2) -> Mouse {
    Mouse::pressed(position.floor().max(Vec2::ONE), 0)
}

/// A scene with feedback is drawn from its start, so it gets no further than a few frames.
pub(super) fn at_frame(scene: &Scene, frame: u32) -> Moment {
    let frame = if scene.has_feedback() { 3 } else { frame };
    Moment::at(frame as f32 / 60.0, 60.0)
}

/// The first case only fills in what was left at 0. The others change everything.
pub(super) fn cases(scene: &BoundScene<'_>) -> Vec<Case> {
    let mut random = Rng::with_seed(SEED);
    let case = |at: usize| {
        let (what, size, frame) = match at.checked_sub(1) {
            None => (
                "later, with the pointer moved and no uniform at 0",
                EXACT_SIZE,
                81,
            ),
            Some(at) => (
                "with other values and times",
                SIZES[at % SIZES.len()],
                60 * SECONDS[at % SECONDS.len()] + random.u32(0..60),
            ),
        };
        let place = Vec2::new(random.f32(), random.f32()) * 0.8 + 0.1;
        Case {
            what,
            size,
            moment: Moment {
                mouse: Some(held(extent(size) * place)),
                ..at_frame(scene, frame)
            },
            values: Vec::new(),
        }
    };
    let mut all = Vec::from_iter((0..=CASES).map(case));
    let mut set = |name: &str, first: usize, numbers: &mut dyn FnMut(usize) -> Vec<f64>| {
        for (at, case) in all.iter_mut().enumerate().skip(first) {
            let spelled = Vec::from_iter(numbers(at).iter().map(f64::to_string));
            case.values.push((name.into(), spelled.join(",")));
        }
    };
    for control in scene.controls() {
        set(&control.name, 1, &mut |_| {
            let vary = |&given: &f64| match (&control.kind, control.range) {
                (ControlKind::Switch, _) => random.u32(0..2).into(),
                (ControlKind::Choice(all), _) => random.u32(0..all.len().max(1) as u32).into(),
                (ControlKind::Colour, _) => fraction(&mut random),
                // A control may count sprites or size a surface, so it stays on its slider.
                (_, Some([low, high])) => {
                    let number = low + (high - low) * fraction(&mut random);
                    control
                        .step
                        .filter(|&it| it > 0.0)
                        .map_or(number, |step| low + ((number - low) / step).round() * step)
                }
                (_, None) => given * [1.0, 0.5, 2.0][random.u32(0..3) as usize],
            };
            control.value.iter().map(vary).collect()
        });
    }
    let shaders = scene.user_shaders().into_iter();
    let trees = shaders.flat_map(|it| [&it.fragment, &it.vertex]);
    let tests = Vec::from_iter(trees.flat_map(comparisons));
    for setting in free_settings(scene) {
        let lanes = setting.numbers.iter().take(MOST_LANES);
        let decks = Vec::from_iter(lanes.map(|&it| deck(setting, it, &tests, &mut random)));
        set(
            &setting.name,
            usize::from(setting.origin != Origin::Unset),
            &mut |case| {
                let lanes = decks.iter().cycle().take(setting.numbers.len());
                lanes.map(|deck| deck[case]).collect()
            },
        );
    }
    all
}

/// Between 0 and 1, in few digits.
fn fraction(random: &mut Rng) -> f64 {
    f64::from(random.u32(1..1000)) / 1000.0
}

/// The uniforms that a game sets as it likes: no engine or formula keeps them up to date.
fn free_settings<'a>(scene: &'a BoundScene<'_>) -> Vec<&'a Setting> {
    let all = || scene.draws().flat_map(|it| &it.settings);
    let mut free = Vec::<&Setting>::new();
    for setting in all() {
        let is_free = |it: &Setting| {
            it.origin != Origin::Engine
                && Part::constants(&it.formula).is_some()
                && (it.shape, it.length) == (setting.shape, setting.length)
        };
        if free.iter().all(|it| it.name != setting.name)
            && scene.controls().iter().all(|it| it.name != setting.name)
            && scene
                .draws()
                .all(|it| it.placed_by(&setting.name).is_none())
            && all().filter(|it| it.name == setting.name).all(is_free)
        {
            free.push(setting);
        }
    }
    free
}

/// One number's value in each case: on and beside what the shader compares with, the extremes, and
/// for the rest what was `given` or something mild, so that few pictures come out flat.
fn deck(setting: &Setting, given: f64, tests: &[Comparison<'_>], random: &mut Rng) -> Vec<f64> {
    let scalar = setting.shape.scalar;
    let name = setting.name.split(['.', '[']).next().unwrap_or_default();
    let step = if scalar == Scalar::Float { 0.375 } else { 1.0 };
    let (own, others): (Vec<_>, Vec<_>) = tests.iter().partition(|it| it.names.contains(&name));
    let mut all = Vec::new();
    // A uniform may reach a test through other variables.
    for (tests, most) in [(own, CASES * 2 / 3), (others, CASES / 3)] {
        let numbers = tests.iter().flat_map(|it| &it.numbers);
        for number in numbers.flat_map(|&it| [it, it + step, it - step]) {
            if all.len() < most && !all.contains(&number) && !EXTREMES.contains(&number) {
                all.push(number);
            }
        }
    }
    all.extend(EXTREMES);
    let mild = |random: &mut Rng| match scalar {
        Scalar::Float => 0.2 + 0.6 * fraction(random),
        _ => random.u32(1..6).into(),
    };
    while all.len() < CASES {
        all.push(if random.bool() { given } else { mild(random) });
    }
    for last in (1..all.len()).rev() {
        all.swap(last, random.u32(..=last as u32) as usize);
    }
    let fit = |number: f64| match scalar {
        Scalar::Float => number,
        Scalar::Int => (number as i32).into(),
        Scalar::Uint => (number.abs() as u32).into(),
        Scalar::Bool => random.u32(0..2).into(),
    };
    let mut all = Vec::from_iter(all.into_iter().map(fit));
    all.insert(
        0,
        if scalar == Scalar::Bool {
            1.0
        } else {
            mild(random)
        },
    );
    all
}
