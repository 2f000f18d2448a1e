//! Inputs that come with a shader, and so are neither guessed nor noted.

use shadewright_engines::{Formula, Term};
use shadewright_ir::{Component, Dimension, Uniform};
use shadewright_project::{Drawing, Number, Setting, Value};

use super::Guesser;
use crate::model::{Binding, Geometry, Light, Source};
use crate::picture::Picture;
use crate::{Origin, set};

/// What an importer knows.
#[derive(Default)]
pub(crate) struct Given<'a> {
    /// A game's. Numbers for a uniform that the shader lacks, or that do not fit, are dropped.
    pub settings: &'a [Setting],
    /// Whether what they do not name has its engine's default.
    pub keeps_defaults: bool,
    /// How that game draws it.
    pub drawing: Option<&'a Drawing>,
    /// The picture of that drawing.
    pub drawn: Option<Picture>,
    /// Pictures for samplers, by name.
    pub pictures: Vec<(String, Picture)>,
    /// The built-in picture to guess for a sampler, by their names.
    pub stand_ins: Vec<(&'a str, &'a str)>,
    /// The samplers that have no picture, by name.
    pub unbound: Vec<String>,
    /// The shapes of samplers that the engine declares, by name.
    pub dimensions: Vec<(String, Dimension)>,
    /// What it is drawn on, as far as guesses depend on that.
    pub geometry: Option<Geometry>,
    /// The game's lights.
    pub lights: Option<Vec<Light>>,
}

impl Given<'_> {
    /// Whether the game leaves a uniform or a sampler as its engine starts it.
    pub fn leaves(&self, name: &str) -> bool {
        self.keeps_defaults && self.settings.iter().all(|it| it.name != name)
    }
}

/// The numbers of [`Value::Elements`], for that uniform.
fn fitted(elements: &[Vec<f64>], uniform: &Uniform) -> Vec<f64> {
    let (rows, words) = (uniform.shape.rows as usize, uniform.shape.words() as usize);
    let fit = |element: &Vec<f64>| {
        let number = |at: usize| match (uniform.shape.component, &element[..]) {
            // Several switches are the bits of one number.
            (Component::Bool, &[bits]) if words > 1 => Some((bits as u32 >> at & 1).into()),
            _ => element.get(at / rows * 4 + at % rows).copied(),
        };
        Vec::from_iter((0..words).map(|at| number(at).unwrap_or_default()))
    };
    // An array of vectors may be given as one list of numbers.
    let mut numbers = match uniform.array_len.is_some() && elements.iter().all(|it| it.len() == 1) {
        true => elements.concat(),
        false => elements.iter().flat_map(fit).collect(),
    };
    numbers.resize(words * uniform.array_len.unwrap_or(1) as usize, 0.0);
    let convert = |number: f64| match uniform.shape.component {
        Component::Float => number,
        Component::Bool => (number != 0.0).into(),
        Component::Int => (number as i64 as i32).into(),
        Component::Uint => (number as i64 as u32).into(),
    };
    numbers.into_iter().map(convert).collect()
}

impl Guesser<'_> {
    /// The game's values. One of which any number is guessed counts as a guess.
    pub(super) fn games_bindings(
        &mut self,
        guess: impl Fn(&Self, usize) -> Formula,
    ) -> Vec<Binding> {
        let (compiled, mut all) = (self.material.compiled.clone(), Vec::new());
        let shader = &compiled.shader;
        for setting in self.given.settings {
            let found = set::find_uniform(shader, &setting.name);
            let Some(place @ (uniform, element)) = found.filter(|it| !compiled.is_built_in(it.0))
            else {
                continue;
            };
            let bind = |mut numbers: Vec<f64>| {
                // An engine drops what is past the end of an array.
                let own = &shader.uniforms[uniform];
                numbers.truncate(own.array_len.map_or(usize::MAX, |_| own.words().len()));
                set::bind(shader, place, numbers.into(), Origin::Game)
            };
            let bound = match &setting.value {
                Value::Formula(numbers) if bind(vec![0.0; numbers.len()]).is_ok() => self
                    .formula(numbers, || guess(self, uniform))
                    .map(|(formula, is_whole)| Binding {
                        uniform,
                        element,
                        source: Source::Formula(formula),
                        origin: if is_whole {
                            Origin::Game
                        } else {
                            Origin::Guess
                        },
                        range: None,
                    }),
                Value::Elements(all) => bind(fitted(all, &shader.uniforms[uniform])).ok(),
                value => {
                    (value.numbers(Some(compiled.engine))).and_then(|numbers| bind(numbers).ok())
                }
            };
            if setting.value.decodes_colours(Some(compiled.engine)) {
                self.material.linear_colours.push(uniform);
            }
            if let Some(bound) = bound {
                let name = shader.uniforms[uniform].name.clone();
                (self.material.places).push((name, setting.place.clone()));
                all.push(bound);
            }
        }
        all
    }

    /// With a guess for each number that is unknown, and whether none is. `None` if all are.
    fn formula(&self, numbers: &[Number], guess: impl Fn() -> Formula) -> Option<(Formula, bool)> {
        let samplers = &self.material.shader.samplers;
        let sampler = |name: Option<&str>| {
            let named = name.and_then(|name| samplers.iter().position(|it| it.name == name));
            let bound = named.filter(|&at| self.material.textures[at].is_some());
            bound.or_else(|| self.image_sampler())
        };
        let terms = Vec::from_iter(numbers.iter().map(|it| it.term(&sampler)));
        terms.iter().flatten().next()?;
        let is_whole = terms.iter().all(Option::is_some);
        let guessed = match guess() {
            Formula::Terms(terms) => terms,
            _ => Vec::new(),
        };
        let fill = |(at, term): (usize, Option<Term>)| {
            (term.or_else(|| guessed.get(at).cloned())).unwrap_or(Term::Number(0.0))
        };
        Some((terms.into_iter().enumerate().map(fill).collect(), is_whole))
    }

    /// Names what the shader reads and the game sets, to something that its files do not show.
    pub(super) fn note_unread(&mut self) {
        let Self {
            material, reads, ..
        } = self;
        let shader = &material.shader;
        let is_wanted = |setting: &&Setting| {
            let name = &setting.name;
            let uniform = set::find_uniform(shader, name).map(|it| &shader.uniforms[it.0]);
            let sampler = shader.samplers.iter().position(|it| it.name == *name);
            let is_read = uniform.is_some_and(|it| reads.uniform(it))
                || sampler.is_some_and(|at| reads.sampler(at));
            let is_unread = matches!(setting.value, Value::Unread | Value::Formula(_));
            let is_part_read = matches!(&setting.value, Value::Formula(all)
                if all.contains(&Number::Unknown) && all.iter().any(|it| *it != Number::Unknown));
            is_read && (is_part_read || is_unread && material.place_of(name).is_none())
        };
        let mut unread: Vec<&Setting> = Vec::new();
        for setting in self.given.settings.iter().filter(is_wanted) {
            if unread.iter().all(|it| it.name != setting.name) {
                unread.push(setting);
            }
        }
        let names = Vec::from_iter(
            unread
                .iter()
                .map(|it| format!("`{}` ({})", it.name, it.place)),
        );
        if !names.is_empty() {
            let names = names.join(", ");
            (self.notes).push(format!("could not read the game's values for {names}"));
        }
    }
}
