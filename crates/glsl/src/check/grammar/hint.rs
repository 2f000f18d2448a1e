//! The hints on a uniform in Godot's grammar.

use rustc_hash::FxHashMap;
use shadewright_source::facts::Feature;
use shadewright_source::{Code, Diagnostic};

use super::declaration::INSTANCE_UNIFORMS;
use crate::check::{Checker, Name};
use crate::grammar::{Construct, Hint};
use crate::lex::Symbol;
use crate::tree::{ExprId, Hints, Scalar, Storage, TypeId, VariableId};

/// What stands in a hint's brackets.
#[derive(Clone, Copy)]
pub(crate) enum HintArgument {
    Value(ExprId),
    /// With its quotes.
    Text(Symbol),
}

/// The kinds of hint, of each of which a uniform can have one.
#[derive(Clone, Copy)]
enum Slot {
    Filter,
    Repeat,
    Screen,
    Content,
    Colour,
    Unconverted,
    Instance,
}

/// The hints that decide how a sampler is read: those of the first three slots.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Sampling([Option<Symbol>; 3]);

impl Sampling {
    pub fn reads_screen(self) -> bool {
        self.0[Slot::Screen as usize].is_some()
    }
}

/// The hints that have been read.
#[derive(Default)]
pub(super) struct Given {
    /// Those of the declaration at hand.
    slots: [Option<Symbol>; 7],
    samplings: FxHashMap<VariableId, Sampling>,
    instances: usize,
}

impl Given {
    pub fn begin(&mut self) {
        self.slots = Default::default();
    }

    pub fn sampling(&self, uniform: VariableId) -> Sampling {
        self.samplings.get(&uniform).copied().unwrap_or_default()
    }

    /// Counts an `instance` uniform, unless it has chosen its own place.
    pub fn count_instance(&mut self) -> usize {
        self.instances += usize::from(self.slots[Slot::Instance as usize].is_none());
        self.instances
    }

    /// Returns whether the hint is the first of its kind.
    fn add(&mut self, hint: Hint, name: Symbol) -> bool {
        let slots: &[Slot] = match hint {
            Hint::Filter { .. } => &[Slot::Filter],
            Hint::Repeat(_) => &[Slot::Repeat],
            Hint::Screen | Hint::Buffer(_) => &[Slot::Content, Slot::Screen],
            Hint::Colour => &[Slot::Colour],
            Hint::Unconverted => &[Slot::Unconverted],
            Hint::InstanceIndex => &[Slot::Instance],
            _ => &[Slot::Content],
        };
        (slots.iter()).all(|&slot| self.slots[slot as usize].replace(name).is_none())
    }
}

const FLAT_NORMAL: [u8; 4] = [128, 128, 255, 255];

impl Checker<'_, '_> {
    pub fn add_hint(
        &mut self,
        hints: &mut Hints,
        ty: TypeId,
        name: Name,
        arguments: &[HintArgument],
    ) {
        let Some(meaning) = self.meaning(name) else {
            return;
        };
        let suits_arrays = matches!(
            meaning,
            Hint::Colour | Hint::Unconverted | Hint::Filter { .. } | Hint::Repeat(_)
        );
        if !self.reading.hints.add(meaning, name.symbol) {
            self.require(Construct::RepeatedHint, name.span);
        } else if !suits_arrays && self.types.innermost(ty) != ty {
            self.require(Construct::HintOnArray, name.span);
        } else if let Hint::Buffer(construct) = meaning {
            self.require(construct, name.span);
        }
        let fault = match self.misfit(meaning, self.types.innermost(ty)) {
            Some(wanted) => Some(format!("is for {wanted}, not `{}`", self.type_name(ty))),
            None => self.apply(hints, meaning, arguments).err().map(Into::into),
        };
        if let Some(fault) = fault.filter(|_| !self.is_error_type(ty)) {
            let message = format!("`{}` {fault}", self.text(name));
            self.cx.error(Code::BadHint, name.span, message);
        }
    }

    pub fn attach_hints(&mut self, id: VariableId, hints: Hints) {
        if self.variables[id].storage == Storage::Uniform {
            let [filter, repeat, screen, ..] = self.reading.hints.slots;
            let sampling = Sampling([filter, repeat, screen]);
            self.reading.hints.samplings.insert(id, sampling);
            self.annotations.hints.push((id, hints));
        } else {
            self.cx
                .error(Code::BadHint, hints.span, "only a uniform can have hints");
        }
    }

    /// The other version's names are understood too, but Godot would refuse them.
    fn meaning(&mut self, name: Name) -> Option<Hint> {
        let (text, grammar) = (self.text(name), self.cx.profile.grammar?);
        let (own, other) = (grammar.hint_column, 1 - grammar.hint_column);
        let rows = || {
            grammar
                .hints
                .iter()
                .map(|(names, hint)| (names[own], names[other], *hint))
        };
        let lists = |names: &str| names.split_whitespace().any(|known| known == text);
        let Some((own, _, meaning)) = rows().find(|row| lists(row.0) || lists(row.1)) else {
            let message = format!("{} has no hint `{text}`", grammar.title);
            let error = Diagnostic::error(Code::BadHint, name.span, message)
                .suggest(text, rows().flat_map(|row| row.0.split_whitespace()));
            self.cx.report(error);
            return None;
        };
        if !lists(own) {
            let message = format!("{} has no hint `{text}`", self.cx.language());
            let error = Diagnostic::error(Code::NotInVersion(Feature::Other), name.span, message);
            self.cx.tolerate(match own.split_whitespace().next() {
                Some(new) => error.fix(format!("write `{new}`"), [(name.span, new.to_owned())]),
                None => error,
            });
        }
        Some(meaning)
    }

    /// What a hint is for, if that is not this type.
    fn misfit(&self, meaning: Hint, ty: TypeId) -> Option<&'static str> {
        let is_sampler = self.types.summary(ty).has_sampler;
        let shape = self.types.shape(ty).filter(|shape| !shape.is_matrix());
        let number = shape.map(|shape| (shape.scalar, shape.rows));
        let (fits, wanted) = match meaning {
            Hint::InstanceIndex => return None,
            Hint::Unconverted => (
                matches!(number, Some((Scalar::Float, 3 | 4))),
                "a `vec3` or a `vec4`",
            ),
            Hint::Colour => (
                is_sampler || matches!(number, Some((Scalar::Float, 3 | 4))),
                "a `vec3`, a `vec4` or a sampler",
            ),
            Hint::Range => (
                matches!(number, Some((Scalar::Float | Scalar::Int, 1))),
                "a `float` or an `int`",
            ),
            Hint::Choices => (number == Some((Scalar::Int, 1)), "an `int`"),
            _ => (is_sampler, "a sampler"),
        };
        (!fits).then_some(wanted)
    }

    /// The error says what the hint takes.
    fn apply(
        &mut self,
        hints: &mut Hints,
        meaning: Hint,
        arguments: &[HintArgument],
    ) -> Result<(), &'static str> {
        match meaning {
            Hint::Range => {
                let numbers = arguments.iter().map(|&argument| self.hint_number(argument));
                let numbers = numbers.collect::<Option<Vec<_>>>().unwrap_or_default();
                let ([low, high] | [low, high, _]) = numbers[..] else {
                    return Err("takes the least value, the greatest, and perhaps a step");
                };
                hints.range = Some([low, high]);
                hints.step = numbers.get(2).copied().filter(|&step| step > 0.0);
            }
            Hint::Choices => {
                hints.choices = self
                    .choices(arguments)
                    .ok_or("takes names in quotes, such as `\"Slow\", \"Fast:10\"`")?;
            }
            Hint::InstanceIndex => {
                let index = match *arguments {
                    [HintArgument::Value(value)] if self.is_literal(value) => self.integer(value),
                    _ => None,
                };
                let index = index.filter(|it| (0..INSTANCE_UNIFORMS as i64).contains(it));
                index.ok_or("takes a number from 0 to 15")?;
            }
            _ if !arguments.is_empty() => return Err("takes no arguments"),
            Hint::Unconverted if !hints.is_colour => return Err("goes after `source_color`"),
            Hint::Unconverted | Hint::Roughness | Hint::Buffer(_) => {}
            Hint::Colour => hints.is_colour = true,
            Hint::Screen => hints.is_screen = true,
            Hint::NormalMap => (hints.is_normal_map, hints.unbound) = (true, Some(FLAT_NORMAL)),
            Hint::Unbound(colour) => hints.unbound = Some(colour),
            Hint::Filter { linear, mipmaps } => {
                (hints.is_linear, hints.has_mipmaps) = (Some(linear), mipmaps);
            }
            Hint::Repeat(repeats) => hints.repeats = Some(repeats),
        }
        Ok(())
    }

    fn hint_number(&mut self, argument: HintArgument) -> Option<f64> {
        let HintArgument::Value(value) = argument else {
            return None;
        };
        self.require_evaluated(value);
        let shape = self.shape(value).filter(|shape| shape.is_scalar())?;
        if shape.scalar != Scalar::Float {
            return self.integer(value).map(|whole| whole as f64);
        }
        // By way of its shortest spelling, so that 0.1 stays 0.1.
        let number = f32::from_bits(self.evaluate(value)?[0]);
        let spelled = number.clamp(f32::MIN, f32::MAX).to_string();
        spelled.parse().ok().filter(|wide: &f64| wide.is_finite())
    }

    /// A name with no `:VALUE` is one more than the last.
    fn choices(&self, arguments: &[HintArgument]) -> Option<Vec<(String, i32)>> {
        let mut choices: Vec<(String, i32)> = Vec::new();
        for &argument in arguments {
            let HintArgument::Text(text) = argument else {
                return None;
            };
            let text = self.cx.names[text].trim_matches('"');
            let next = choices.last().map_or(0, |last| last.1.wrapping_add(1));
            let numbered = text
                .rsplit_once(':')
                .and_then(|(name, value)| Some((name, value.trim().parse().ok()?)));
            let (name, value) = numbered.unwrap_or((text, next));
            choices.push((name.trim().to_owned(), value));
        }
        (!choices.is_empty()).then_some(choices)
    }
}
