//! Giving a value to each uniform that the engine does not set, and saying which.

use shadewright_engines::{Formula, Situation};
use shadewright_frame::Size;
use shadewright_glsl::tree::Hints;
use shadewright_ir::{Component, Uniform};

use super::guess::{Guess, Subject};
use super::{Guesser, geometry, names};
use crate::comment::Annotation;
use crate::model::{Binding, Geometry, Source};
use crate::{Origin, set};

/// A point of size 1 can hardly be seen, and less so once it is divided by its distance.
const POINT_SIZE: &[f32] = &[24.0];

/// A gradient from white to white would show nothing.
const DARK_BLUE: &[f32] = &[0.1, 0.2, 0.5, 1.0];

/// The most guesses that a note spells out.
const MOST_NOTED: usize = 40;

impl Guesser<'_> {
    pub(super) fn bind_uniforms(&mut self, size: Size, geometry: &Geometry) {
        let compiled = self.material.compiled.clone();
        let games = self.games_bindings(|this, index| {
            let uniform = &compiled.shader.uniforms[index];
            let elements = uniform.array_len.unwrap_or(1) as usize;
            this.guessed_formula(index, this.guess(uniform, geometry), elements)
        });
        let is_settled = |index| games.iter().any(|it| it.uniform == index);
        let set = self
            .options
            .set
            .iter()
            .filter(|(name, _)| !name.ends_with(']'));
        let set: Vec<_> = set
            .filter_map(|(name, _)| set::find_uniform(&compiled.shader, name.trim()))
            .collect();
        let now = Situation {
            textures: (self.material.textures.iter())
                .map(|it| Some(it.as_ref()?.size().unwrap_or(size)))
                .collect(),
            ..Situation::new(size)
        };
        let (mut guessed, mut zeros, mut unset) = (Vec::new(), Vec::new(), Vec::new());
        for (index, uniform) in compiled.shader.uniforms.iter().enumerate() {
            if is_settled(index) || compiled.is_built_in(index) {
                continue;
            }
            let annotation = Annotation::on(&compiled, index);
            match annotation.binding(self.files, &compiled.shader, index) {
                Ok(Some(binding)) => {
                    self.material.bindings.push(binding);
                    continue;
                }
                Ok(None) => {}
                Err(note) => self.notes.push(note),
            }
            let is_set = set.contains(&(index, 0));
            if self.given.leaves(&uniform.name) {
                let is_noted = !is_set && self.reads.uniform(uniform);
                unset.extend(is_noted.then(|| format!("`{}`", uniform.name)));
                continue;
            }
            // The rest of an array that is set in part stays 0, as it would in the game.
            let guess = match (is_set, compiled.uniform_hint(index)) {
                (true, _) if uniform.array_len.is_some() => Guess::Zero,
                (_, hints) => hinted(self.guess(uniform, geometry), uniform, hints),
            };
            let is_moved = !is_set
                && uniform.shape.component == Component::Float
                && uniform.shape.words() == 1
                && (self.given.settings.iter()).any(|it| it.leaves_zero && it.name == uniform.name);
            let guess = match guess {
                Guess::Zero if is_moved => Guess::Number(0.5),
                _ => guess,
            };
            let elements = uniform.array_len.unwrap_or(1) as usize;
            let (origin, list) = match guess {
                Guess::Zero => (Origin::Unset, &mut zeros),
                _ => (Origin::Guess, &mut guessed),
            };
            let formula = self.guessed_formula(index, guess, elements);
            self.material.bindings.push(Binding {
                uniform: index,
                element: 0,
                source: Source::Formula(formula),
                origin,
                range: annotation.range,
            });
            if !is_set && self.reads.uniform(uniform) {
                let numbers = self
                    .guessed_formula(index, guess, 1)
                    .numbers(compiled.engine, &now);
                list.push(as_option(uniform, guess, &numbers));
            }
        }
        self.material.bindings.extend(games);
        self.note_list("guessed", &guessed);
        self.note_list("left at 0", &zeros);
        self.note_list("left unset, as in the game", &unset);
    }

    fn guessed_formula(&self, index: usize, guess: Guess, elements: usize) -> Formula {
        let subject = Subject {
            engine: self.material.compiled.engine,
            shape: self.material.shader.uniforms[index].shape,
            image: self.image_sampler(),
        };
        guess.formula(subject, elements)
    }

    fn guess(&self, uniform: &Uniform, geometry: &Geometry) -> Guess {
        let in_vertex = self.reads.vertex.uniform(uniform);
        match names::uniform_guess(&uniform.name, uniform.shape) {
            _ if uniform.shape.component == Component::Bool => {
                match names::is_switched_on(&uniform.name) {
                    true => Guess::One,
                    false => Guess::Zero,
                }
            }
            // Without a mesh there is no camera, but a quad still has to reach clip space.
            Guess::Camera(_) if !in_vertex && matches!(geometry, Geometry::Cover) => {
                Guess::Identity
            }
            Guess::Palette if uniform.array_len.is_none() => Guess::One,
            // Balatro, which sends both, means the pixels of a card by it.
            Guess::One
                if uniform.name == "screen_scale"
                    && (self.material.shader.uniforms.iter())
                        .any(|it| it.name == "texture_details") =>
            {
                Guess::Size(Some(1))
            }
            Guess::One
                if in_vertex
                    && geometry::is_points(geometry)
                    && names::Name::of(&uniform.name).has("size") =>
            {
                Guess::Fixed(POINT_SIZE)
            }
            Guess::One if uniform.shape.rows >= 3 && self.reads.starts_gradient(uniform) => {
                Guess::Fixed(DARK_BLUE)
            }
            Guess::Zero if self.reads.divides_by(uniform) => Guess::One,
            guess => guess,
        }
    }

    /// One note for many options.
    pub(super) fn note_list(&mut self, what: &str, options: &[String]) {
        let (shown, rest) = options.split_at(options.len().min(MOST_NOTED));
        let rest = match rest.len() {
            0 => String::new(),
            count => format!(", and {count} more that `info` lists"),
        };
        if !shown.is_empty() {
            self.notes
                .push(format!("{what}: {}{rest}", shown.join(" ")));
        }
    }
}

/// Hints say more than a name that only suggests 0 or 1.
fn hinted(guess: Guess, uniform: &Uniform, hints: Option<&Hints>) -> Guess {
    let Some(hints) = hints.filter(|_| matches!(guess, Guess::Zero | Guess::One)) else {
        return guess;
    };
    match (hints.range, hints.choices.first()) {
        (_, Some(&(_, first))) => Guess::Number(first as f32),
        (Some([low, high]), _) if guess == Guess::Zero || !(low..=high).contains(&1.0) => {
            let middle = low.midpoint(high) as f32;
            Guess::Number(match uniform.shape.component {
                Component::Float => middle,
                _ => middle.round(),
            })
        }
        _ if hints.is_colour => Guess::One,
        _ => guess,
    }
}

/// A guess as the `--set` that changes it.
fn as_option(uniform: &Uniform, guess: Guess, numbers: &[f32]) -> String {
    let Some(meaning) = guess.meaning() else {
        return set_option(uniform, numbers);
    };
    match guess {
        Guess::Camera(_) | Guess::Eye => format!("--set {}=... ({meaning})", uniform.name),
        _ => format!("{} ({meaning})", set_option(uniform, numbers)),
    }
}

/// The option that gives a uniform, or an array's first element, those numbers.
pub(super) fn set_option(uniform: &Uniform, numbers: &[f32]) -> String {
    let spell = |number: &f32| match uniform.shape.component {
        Component::Bool => (*number != 0.0).to_string(),
        Component::Int | Component::Uint => number.trunc().to_string(),
        Component::Float => number.to_string(),
    };
    let numbers: Vec<_> = numbers.iter().map(spell).collect();
    let element = uniform.array_len.map_or("", |_| "[0]");
    let assignment = format!("{}{element}={}", uniform.name, numbers.join(","));
    // A shell would take the brackets for a pattern.
    let quote = if assignment.contains('[') { "\"" } else { "" };
    format!("--set {quote}{assignment}{quote}")
}
