//! The pictures, sizes, times and values that tests are chosen from.

use fastrand::Rng;
use shadewright_frame::{Alpha, Size};
use shadewright_scene::{ControlKind, Follows, Options, Parameter, Scene};

use crate::{Comparison, comparisons};

/// The longest side of the first test, which is quick to draw and to store, and of any other.
const SMALL: u32 = 160;
const LARGE: u32 = 480;
/// Pixel art is enlarged to this, since a shader may do something within a texel.
const LEAST: u32 = 64;
const TINT: [f64; 4] = [0.8, 0.6, 0.4, 0.8];
/// None is round, so that no wave is at rest. Feedback is replayed, and gets few frames.
const TIMES: [f64; 5] = [1.3, 0.4, 2.7, 7.9, 23.3];
const FEEDBACK_TIMES: [f64; 5] = [0.1, 0.05, 0.15, 0.2, 0.25];
/// A test stays readable if it sets no more of an array.
const MOST_ELEMENTS: usize = 4;

/// What can change without opening the scene again.
#[derive(Clone, Default)]
pub(super) struct Values {
    pub time: Option<f64>,
    pub mouse: Option<[f32; 2]>,
    pub set: Vec<(String, String)>,
}

/// The ways to open it, from the plainest. The first is the game's own.
pub(super) fn backdrops(scene: &Scene) -> Vec<Options> {
    let own = scene.size();
    let size = |most| Some(fitted(own, most)).filter(|it| *it != own);
    let first = Options {
        size: size(SMALL),
        ..Options::default()
    };
    let kept = Options {
        alpha: (scene.alpha() != Alpha::Keep).then_some(Alpha::Keep),
        ..first.clone()
    };
    let shaders = scene.user_shaders();
    let samplers = shaders.iter().flat_map(|it| &it.shader.samplers);
    let samplers = Vec::from_iter(samplers.filter(|it| it.used).map(|it| &it.name));
    let on = |picture: &str| Options {
        image: Some(picture.into()),
        size: None,
        ..kept.clone()
    };
    let plain = if samplers.is_empty() {
        kept.clone()
    } else {
        on("chart")
    };
    let mut all = vec![first, plain.clone()];
    all.push(Options {
        tint: Some(TINT),
        ..plain
    });
    if !samplers.is_empty() {
        all.extend([kept.clone(), on("sprite")]);
    }
    // Passes read each other, and would lose that.
    if samplers.len() > 1 && scene.surface_names().count() == 1 {
        let pictures = ["chart", "pattern", "noise"].into_iter().cycle();
        let textures = samplers.iter().zip(pictures);
        all.push(Options {
            textures: textures
                .map(|(name, it)| (name.to_string(), it.into()))
                .collect(),
            ..kept.clone()
        });
    }
    if size(LARGE) != size(SMALL) {
        all.push(Options {
            size: size(LARGE),
            ..kept
        });
    }
    all
}

fn fitted(Size { width, height }: Size, most: u32) -> Size {
    let longest = width.max(height);
    let wanted = longest * LEAST.div_ceil(longest);
    let side = |side: u32| (side * wanted.min(most) / longest).max(1);
    Size::new(side(width), side(height))
}

/// Draws values for one scene.
pub(super) struct Dealer {
    /// Each that a game may set as it likes, with the numbers that it may be compared with.
    pub parameters: Vec<(Parameter, Vec<f64>)>,
    follows: Follows,
    times: [f64; 5],
}

impl Dealer {
    pub fn of(scene: &Scene) -> Self {
        let shaders = scene.user_shaders();
        let trees = shaders.iter().flat_map(|it| [&it.fragment, &it.vertex]);
        let all = Vec::from_iter(trees.flat_map(comparisons));
        let with_numbers = |parameter: Parameter| {
            let name = parameter.name.split(['.', '[']).next().unwrap_or_default();
            let (own, others): (Vec<&Comparison<'_>>, _) =
                all.iter().partition(|it| it.names.contains(&name));
            // A uniform may reach a comparison through other variables.
            let near = if own.is_empty() { others } else { own };
            let numbers = near.iter().flat_map(|it| it.numbers.iter().copied());
            let numbers = numbers.collect();
            (parameter, numbers)
        };
        let free = scene.parameters().into_iter();
        let free = free.filter(|it| !it.is_automatic && !it.type_name.starts_with("mat"));
        Self {
            parameters: free.map(with_numbers).collect(),
            follows: scene.follows(),
            times: if scene.has_feedback() {
                FEEDBACK_TIMES
            } else {
                TIMES
            },
        }
    }

    /// The game's own, at a time when things have begun to move.
    pub fn first(&self) -> Values {
        Values {
            time: self.follows.time.then_some(self.times[0]),
            ..Values::default()
        }
    }

    /// Mild ones only bring in what is 0, and so has no effect.
    pub fn deal(&self, size: Size, is_mild: bool, random: &mut Rng) -> Values {
        let mut set = Vec::new();
        for (parameter, compared) in &self.parameters {
            let is_off = parameter.value.iter().all(|it| *it == 0.0);
            let stays = if is_mild {
                !is_off
            } else {
                random.u32(0..4) == 0
            };
            if !stays {
                let compared = if is_mild { &[][..] } else { compared };
                set.push((parameter.name.clone(), drawn(parameter, compared, random)));
            }
        }
        let mut along = |side: u32| (side as f32 * (0.2 + 0.6 * random.f32())).round();
        Values {
            mouse: (self.follows.pointer).then(|| [size.width, size.height].map(&mut along)),
            time: (self.follows.time).then(|| self.times[random.usize(..self.times.len())]),
            set,
        }
    }
}

/// A value for it, as `--set` takes it.
pub(super) fn drawn(parameter: &Parameter, compared: &[f64], random: &mut Rng) -> String {
    let count = (parameter.value.len()).min(parameter.components * MOST_ELEMENTS);
    let ([low, high], way) = (parameter.range, random.u32(0..10));
    let mut number = |given: f64| {
        let part = 0.15 + 0.7 * random.f64();
        let near = random.choice(compared).copied();
        match (&parameter.kind, near) {
            (ControlKind::Switch, _) => f64::from(random.bool() == (given == 0.0) || way < 5),
            (ControlKind::Colour, _) => part,
            (ControlKind::Choice(names), _) => random.usize(..names.len()) as f64,
            (_, Some(near)) if way < 3 => near + [0.0, 0.0, part, -part][random.usize(..4)],
            _ if way < 5 && given != 0.0 => given * (part + 0.5),
            _ if way < 8 => low + (high - low) * part,
            _ => part * [0.02, 0.1, 4.0, 16.0, 60.0, -1.0][random.usize(..6)],
        }
    };
    let spell = |number: f64| match parameter.whole {
        _ if parameter.kind == ControlKind::Switch => (number != 0.0).to_string(),
        Some([least, most]) => number.round().clamp(least, most).to_string(),
        // Two figures, unless it is one that the shader compares with.
        None if compared.contains(&number) => number.to_string(),
        None => (format!("{number:.1e}").parse().unwrap_or(number)).to_string(),
    };
    Vec::from_iter(parameter.value[..count].iter().map(|&it| spell(number(it)))).join(",")
}
