//! Values as a [playback](crate::playback) has them.

use serde_json::{Value as Json, json};
use shadewright_ir::{Component, Program};

use super::scope::BUILT_INS;
use super::value::{Adaptation, Form};
use super::{Scope, Value};

/// The programs of the values that have been described.
#[derive(Default)]
pub(crate) struct Expressions<'a>(Vec<&'a Program>);

impl<'a> Expressions<'a> {
    pub fn value(&mut self, value: &'a Value) -> Json {
        match &*value.form {
            Form::Constant(numbers) => numbers.iter().copied().map(json_number).collect(),
            Form::Variable(id, _) => json!({ "variable": id.0 }),
            Form::List(items) => {
                json!({ "list": Json::from_iter(items.iter().map(|it| self.value(it))) })
            }
            Form::Expression(expression) => {
                let known = self
                    .0
                    .iter()
                    .position(|it| std::ptr::eq(*it, &expression.program));
                let index = known.unwrap_or_else(|| {
                    self.0.push(&expression.program);
                    self.0.len() - 1
                });
                let output = |at| expression.places.iter().position(|&place| place == at);
                json!({
                    "expression": index,
                    "reads": Json::from_iter(expression.reads.iter().map(|id| id.0)),
                    "outputs": Json::from_iter((0..value.width()).map(output)),
                })
            }
            Form::Adapted(inner, adaptation) => {
                let name = match adaptation {
                    Adaptation::Repeat(_) => "repeat",
                    Adaptation::AddAlpha => "addAlpha",
                    Adaptation::DropAlpha => "dropAlpha",
                    Adaptation::Floor => "floor",
                };
                json!({ "adapt": name, "of": self.value(inner), "width": value.width() })
            }
        }
    }

    pub fn optional(&mut self, value: &'a Option<Value>) -> Json {
        value.as_ref().map_or(Json::Null, |it| self.value(it))
    }

    /// This comes last, since it holds the code of every value.
    pub fn scope(mut self, scope: &'a Scope) -> Json {
        let variables = Json::from_iter(scope.variables.iter().map(|variable| {
            json!({
                "start": variable.offset,
                "end": variable.offset + variable.words(),
                "component": component_name(variable.shape.component),
                "level": variable.level as u8,
                "definition": self.optional(&variable.definition),
            })
        }));
        let built_ins = BUILT_INS.iter().enumerate().map(|(at, it)| (it.0, at));
        json!({
            "words": scope.words,
            "variables": variables,
            "builtIns": Json::from_iter(built_ins),
            "code": shadewright_emit::javascript(self.0),
        })
    }
}

impl Scope {
    /// A name's place among a playback's variables.
    pub(crate) fn index_of(&self, name: &str) -> Option<usize> {
        self.find(name).map(|id| id.0)
    }
}

pub(crate) fn component_name(component: Component) -> &'static str {
    match component {
        Component::Bool => "bool",
        Component::Int | Component::Uint => "int",
        Component::Float => "float",
    }
}

/// JSON has no NaN or infinity, so those are the words that JavaScript's `Number` reads.
pub(crate) fn json_number(number: f64) -> Json {
    match number {
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ if number.is_nan() => "NaN".into(),
        _ => number.into(),
    }
}
