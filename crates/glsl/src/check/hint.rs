//! The hints on a uniform in Godot's grammar.

use shadewright_source::facts::Feature;
use shadewright_source::{Code, Diagnostic};

use super::{Checker, Name};
use crate::grammar::Hint;
use crate::lex::Symbol;
use crate::tree::{ExprId, Hints, Scalar, Storage, TypeId, VariableId};

/// What stands in a hint's brackets.
#[derive(Clone, Copy)]
pub(crate) enum HintArgument {
    Value(ExprId),
    /// With its quotes.
    Text(Symbol),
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
            let message = format!("a `{}` shader has no hint `{text}`", grammar.shader_type);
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
            Hint::Nothing => return None,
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
            Hint::Nothing => {}
            _ if !arguments.is_empty() => return Err("takes no arguments"),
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
        let shape = self.shape(value).filter(|shape| shape.is_scalar())?;
        if shape.scalar != Scalar::Float {
            return self.integer(value).map(|whole| whole as f64);
        }
        // By way of its shortest spelling, so that 0.1 stays 0.1.
        let spelled = f32::from_bits(self.evaluate(value)?[0]).to_string();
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
