//! The hints on a uniform in Godot's grammar.

use shadewright_source::facts::Feature;
use shadewright_source::{Code, Diagnostic};

use super::{Checker, Name};
use crate::Grammar;
use crate::lex::Symbol;
use crate::tree::{ExprId, Hints, Scalar, Storage, TypeId, VariableId};

/// What stands in a hint's brackets.
#[derive(Clone, Copy)]
pub(crate) enum HintArgument {
    Value(ExprId),
    /// With its quotes.
    Text(Symbol),
}

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Colour,
    Range,
    Choices,
    Screen,
    NormalMap,
    Unbound([u8; 4]),
    Filter {
        linear: bool,
        mipmaps: bool,
    },
    Repeat(bool),
    /// It concerns only the editor, the importer or 3D.
    Nothing,
}

const WHITE: Meaning = Meaning::Unbound([255; 4]);
const BLACK: Meaning = Meaning::Unbound([0, 0, 0, 255]);
const CLEAR: Meaning = Meaning::Unbound([0; 4]);
const FLOW: Meaning = Meaning::Unbound([255, 128, 0, 255]);
const FLAT_NORMAL: [u8; 4] = [128, 128, 255, 255];

const fn filter(linear: bool, mipmaps: bool) -> Meaning {
    Meaning::Filter { linear, mipmaps }
}

/// Each meaning's names in Godot 4 and in Godot 3, which spaces separate.
#[rustfmt::skip]
const HINTS: &[(&str, &str, Meaning)] = &[
    ("source_color", "hint_color hint_albedo", Meaning::Colour),
    ("hint_range", "hint_range", Meaning::Range),
    ("hint_enum", "", Meaning::Choices),
    ("hint_screen_texture", "", Meaning::Screen),
    ("hint_normal", "hint_normal", Meaning::NormalMap),
    ("hint_default_white", "hint_white", WHITE),
    ("hint_default_black", "hint_black hint_black_albedo", BLACK),
    ("hint_default_transparent", "hint_transparent", CLEAR),
    ("hint_anisotropy", "hint_aniso", FLOW),
    ("filter_nearest", "", filter(false, false)),
    ("filter_linear", "", filter(true, false)),
    ("filter_nearest_mipmap filter_nearest_mipmap_anisotropic", "", filter(false, true)),
    ("filter_linear_mipmap filter_linear_mipmap_anisotropic", "", filter(true, true)),
    ("repeat_enable", "", Meaning::Repeat(true)),
    ("repeat_disable", "", Meaning::Repeat(false)),
    ("instance_index color_conversion_disabled no_editor no_storage hint_roughness_r hint_roughness_g \
      hint_roughness_b hint_roughness_a hint_roughness_gray hint_roughness_normal", "", Meaning::Nothing),
];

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
    fn meaning(&mut self, name: Name) -> Option<Meaning> {
        let (text, is_3) = (self.text(name), self.cx.profile.grammar == Grammar::Godot3);
        let rows = || {
            HINTS.iter().map(move |&(new, old, meaning)| {
                let (own, other) = if is_3 { (old, new) } else { (new, old) };
                (own, other, meaning)
            })
        };
        let lists = |names: &str| names.split_whitespace().any(|known| known == text);
        let Some((own, _, meaning)) = rows().find(|row| lists(row.0) || lists(row.1)) else {
            let message = format!("a `canvas_item` shader has no hint `{text}`");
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
    fn misfit(&self, meaning: Meaning, ty: TypeId) -> Option<&'static str> {
        let is_sampler = self.types.summary(ty).has_sampler;
        let shape = self.types.shape(ty).filter(|shape| !shape.is_matrix());
        let number = shape.map(|shape| (shape.scalar, shape.rows));
        let (fits, wanted) = match meaning {
            Meaning::Nothing => return None,
            Meaning::Colour => (
                is_sampler || matches!(number, Some((Scalar::Float, 3 | 4))),
                "a `vec3`, a `vec4` or a sampler",
            ),
            Meaning::Range => (
                matches!(number, Some((Scalar::Float | Scalar::Int, 1))),
                "a `float` or an `int`",
            ),
            Meaning::Choices => (number == Some((Scalar::Int, 1)), "an `int`"),
            _ => (is_sampler, "a sampler"),
        };
        (!fits).then_some(wanted)
    }

    /// The error says what the hint takes.
    fn apply(
        &mut self,
        hints: &mut Hints,
        meaning: Meaning,
        arguments: &[HintArgument],
    ) -> Result<(), &'static str> {
        match meaning {
            Meaning::Range => {
                let numbers = arguments.iter().map(|&argument| self.hint_number(argument));
                let numbers = numbers.collect::<Option<Vec<_>>>().unwrap_or_default();
                let ([low, high] | [low, high, _]) = numbers[..] else {
                    return Err("takes the least value, the greatest, and perhaps a step");
                };
                hints.range = Some([low, high]);
                hints.step = numbers.get(2).copied().filter(|&step| step > 0.0);
            }
            Meaning::Choices => {
                hints.choices = self
                    .choices(arguments)
                    .ok_or("takes names in quotes, such as `\"Slow\", \"Fast:10\"`")?;
            }
            Meaning::Nothing => {}
            _ if !arguments.is_empty() => return Err("takes no arguments"),
            Meaning::Colour => hints.is_colour = true,
            Meaning::Screen => hints.is_screen = true,
            Meaning::NormalMap => (hints.is_normal_map, hints.unbound) = (true, Some(FLAT_NORMAL)),
            Meaning::Unbound(colour) => hints.unbound = Some(colour),
            Meaning::Filter { linear, mipmaps } => {
                (hints.is_linear, hints.has_mipmaps) = (Some(linear), mipmaps);
            }
            Meaning::Repeat(repeats) => hints.repeats = Some(repeats),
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
