//! A scene's named constants.

use shadewright_source::{Code, Diagnostic, Files};

use super::{Expected, Literal, Value};
use crate::error::{fault, offer};

/// A constant of a scene file that its user can change.
#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    /// What expressions and `--set` call it.
    pub name: String,
    /// What it does.
    pub about: Option<String>,
    /// What its numbers mean.
    pub kind: ControlKind,
    /// Its numbers now.
    pub value: Vec<f64>,
    /// How many of them make one element.
    pub components: usize,
    /// Whether it is an array, such as a palette.
    pub is_array: bool,
    /// The ends of its slider. A value may lie beyond them.
    pub range: Option<[f64; 2]>,
    /// How far its slider moves at a time.
    pub step: Option<f64>,
    /// Whether it was set from outside the scene file.
    pub is_set: bool,
}

/// What a control's numbers mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ControlKind {
    /// Just numbers.
    Number,
    /// 1 for on and 0 for off.
    Switch,
    /// Red, green, blue and perhaps alpha.
    Colour,
    /// A place in this list.
    Choice(Vec<String>),
}

impl Control {
    /// The numbers that `--set` text gives it. An array may get another length.
    pub(crate) fn parse(&self, files: &dyn Files, text: &str) -> Result<Vec<f64>, Diagnostic> {
        let name = &self.name;
        if let ControlKind::Choice(choices) = &self.kind {
            let text = text.trim();
            let named = choices
                .iter()
                .position(|choice| choice.eq_ignore_ascii_case(text));
            let place = named.or_else(|| text.parse().ok().filter(|&place| place < choices.len()));
            return place.map(|place| vec![place as f64]).ok_or_else(|| {
                let error = fault(
                    Code::BadValue,
                    format!("`{text}` is not a choice of `{name}`"),
                );
                offer(error, text, choices.iter().map(String::as_str))
            });
        }
        let wanted = Expected {
            components: self.components,
            most: if self.is_array { usize::MAX } else { 1 },
            is_colour: self.kind == ControlKind::Colour,
        };
        let literal =
            Literal::of_option(files, text).map_err(|error| crate::set::blame(name, error))?;
        let value = Value::from(literal).fitted(wanted, name)?;
        let numbers = value.constant().unwrap_or_default();
        if self.kind == ControlKind::Switch
            && numbers.iter().any(|&number| number != 0.0 && number != 1.0)
        {
            return Err(fault(
                Code::BadValue,
                format!("`{name}` is a switch: give `true` or `false`"),
            ));
        }
        Ok(numbers.to_vec())
    }
}
