//! A fixed count of numbers, made from constants, variables and expressions.

use std::sync::Arc;

use shadewright_ir::{Component, Shape};
use shadewright_source::{Code, Diagnostic, Span};

use super::division::Whole;
use super::{Evaluation, Expression, Level, Literal, Part, Scope, VariableId};
use crate::error::fault;

/// Numbers that a scene gives for something.
#[derive(Clone)]
pub struct Value {
    pub(super) form: Arc<Form>,
    width: usize,
    /// 3 or 4, if the numbers are known to be colours, each of that many channels.
    channels: Option<usize>,
    level: Level,
    /// Where the scene gives it.
    span: Option<Span>,
}

pub(super) enum Form {
    Constant(Vec<f64>),
    Variable(VariableId, String),
    Expression(Expression),
    List(Vec<Value>),
    Adapted(Value, Adaptation),
}

/// How numbers are made to suit what takes them.
#[derive(Clone, Copy)]
pub(super) enum Adaptation {
    Repeat(usize),
    AddAlpha,
    DropAlpha,
    /// Of one number.
    Floor,
}

impl Adaptation {
    fn apply(self, numbers: &mut Vec<f64>, start: usize) {
        let end = numbers.len();
        match self {
            Self::Repeat(times) => return numbers.resize(start + times, numbers[start]),
            Self::Floor => return numbers[start] = numbers[start].floor(),
            Self::AddAlpha => {
                for at in (start..end).step_by(3) {
                    numbers.extend_from_within(at..at + 3);
                    numbers.push(1.0);
                }
            }
            Self::DropAlpha => {
                (start..end)
                    .step_by(4)
                    .for_each(|at| numbers.extend_from_within(at..at + 3));
            }
        }
        numbers.drain(start..end);
    }

    /// As [`Adaptation::apply`], for a formula.
    fn rewrite(self, formula: Vec<Part>) -> Vec<Part> {
        let channels = match self {
            Self::Repeat(times) => return vec![formula; times].concat(),
            Self::Floor => match &formula[..] {
                [Part::Glsl(text, _)] => return vec![Part::Glsl(format!("floor({text})"), 1)],
                _ => return formula,
            },
            Self::AddAlpha => 3,
            Self::DropAlpha => 4,
        };
        let (mut result, mut done) = (Vec::new(), 0);
        for part in Part::elements(&formula, channels).concat() {
            done += part.width();
            match part {
                _ if done % channels != 0 => result.push(part),
                _ if channels == 3 => result.extend([part, Part::Number(1.0)]),
                Part::Glsl(text, width @ 2..) => {
                    let kept = format!("({text}).{}", &"rgb"[..width - 1]);
                    result.push(Part::Glsl(kept, width - 1));
                }
                _ => {}
            }
        }
        result
    }
}

/// How many numbers something takes.
#[derive(Clone, Copy)]
pub(crate) struct Expected {
    /// In one element.
    pub components: usize,
    /// The most elements.
    pub most: usize,
    /// Whether alpha may be added or dropped, whatever the numbers look like.
    pub is_colour: bool,
}

impl Expected {
    pub const fn vector(components: usize) -> Self {
        Self {
            components,
            most: 1,
            is_colour: false,
        }
    }

    pub const fn colour(channels: usize) -> Self {
        Self {
            components: channels,
            most: 1,
            is_colour: true,
        }
    }
}

impl Value {
    pub(crate) fn variable(scope: &Scope, id: VariableId) -> Self {
        let variable = &scope[id];
        Self {
            span: None,
            form: Arc::new(Form::Variable(id, variable.name.clone())),
            width: variable.words(),
            channels: variable.is_colour.then_some(variable.shape.rows.into()),
            level: variable.level,
        }
    }

    pub(crate) fn expression(expression: Expression) -> Self {
        Self {
            width: expression.shape.words() as usize,
            channels: None,
            level: expression.level,
            span: None,
            form: Arc::new(Form::Expression(expression)),
        }
    }

    /// Values end to end.
    pub(crate) fn list(mut items: Vec<Self>) -> Self {
        let literal = |item: &Self| {
            Some(Literal {
                numbers: item.constant()?.to_vec(),
                channels: item.channels,
            })
        };
        if let Some(literals) = items.iter().map(literal).collect() {
            return Literal::join(literals).into();
        }
        let channels = items
            .iter()
            .try_fold(3, |most, item| Some(item.channels?.max(most)));
        for item in items
            .iter_mut()
            .filter(|item| channels == Some(4) && item.channels == Some(3))
        {
            *item = item.clone().adapted(Adaptation::AddAlpha);
        }
        Self {
            width: items.iter().map(Self::width).sum(),
            channels,
            level: items.iter().map(Self::level).max().unwrap_or(Level::Scene),
            span: None,
            form: Arc::new(Form::List(items)),
        }
    }

    pub(crate) fn at(self, span: Span) -> Self {
        Self {
            span: Some(span),
            ..self
        }
    }

    /// An error for having gone past a limit, placed where the scene gives this.
    pub(crate) fn past_limit(&self, message: String) -> Diagnostic {
        Diagnostic {
            span: self.span,
            ..fault(Code::Limit, message)
        }
    }

    /// How many numbers it has.
    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// How many channels each colour has, if it is known to be colours.
    pub(crate) fn channels(&self) -> Option<usize> {
        self.channels
    }

    /// How often it can change.
    pub(crate) fn level(&self) -> Level {
        self.level
    }

    /// Whether it is that number in every place.
    pub fn is_all(&self, number: f64) -> bool {
        self.constant()
            .is_some_and(|all| all.iter().all(|it| *it == number))
    }

    pub(crate) fn constant(&self) -> Option<&[f64]> {
        match &*self.form {
            Form::Constant(numbers) => Some(numbers),
            _ => None,
        }
    }

    pub(super) fn whole(&self, scope: &Scope) -> Option<Whole> {
        match &*self.form {
            Form::Variable(id, _) => scope[*id].whole,
            Form::Expression(expression) => expression.linked.whole,
            _ => None,
        }
    }

    /// The same for what takes whole numbers, so that `7/2` is 3 there.
    pub(crate) fn without_remainders(self, scope: &Scope) -> Self {
        let inner = |value: &Self| value.clone().without_remainders(scope);
        let is_float = |(shape, _): (Shape, _)| shape.component == Component::Float;
        let form = match &*self.form {
            Form::List(items) => Form::List(items.iter().map(inner).collect()),
            Form::Adapted(value, adaptation) => Form::Adapted(inner(value), *adaptation),
            _ if self
                .whole(scope)
                .and(self.own_type(scope))
                .is_some_and(is_float) =>
            {
                Form::Adapted(self.clone(), Adaptation::Floor)
            }
            _ => return self,
        };
        Self {
            form: Arc::new(form),
            ..self
        }
    }

    /// Its GLSL type, if it is one variable or expression.
    pub(super) fn own_type(&self, scope: &Scope) -> Option<(Shape, Option<u32>)> {
        match &*self.form {
            Form::Variable(id, _) => Some((scope[*id].shape, scope[*id].array_len)),
            Form::Expression(expression) => Some((expression.shape, None)),
            _ => None,
        }
    }

    /// How many variables deep its evaluation goes.
    pub(super) fn depth(&self, scope: &Scope) -> usize {
        let deepest = match &*self.form {
            Form::Constant(_) => None,
            Form::Variable(id, _) => Some(scope[*id].depth),
            Form::Expression(expression) => {
                expression.reads.iter().map(|&id| scope[id].depth).max()
            }
            Form::List(items) => items.iter().map(|item| item.depth(scope)).max(),
            Form::Adapted(inner, _) => Some(inner.depth(scope)),
        };
        deepest.unwrap_or(0)
    }

    /// The same, made to suit `name`: one number fills a vector, and colours gain or lose alpha.
    pub(crate) fn fitted(self, wanted: Expected, name: &str) -> Result<Self, Diagnostic> {
        let Expected {
            components,
            most,
            is_colour,
        } = wanted;
        let channels = self
            .channels
            .or((is_colour && most == 1).then_some(self.width));
        let fitted = match (channels, components) {
            (Some(3), 4) => self.adapted(Adaptation::AddAlpha),
            (Some(4), 3) => self.adapted(Adaptation::DropAlpha),
            (Some(1), 4) => self
                .adapted(Adaptation::Repeat(3))
                .adapted(Adaptation::AddAlpha),
            (_, 2..=4) if self.width == 1 && most == 1 => {
                self.adapted(Adaptation::Repeat(components))
            }
            _ => self,
        };
        let width = fitted.width;
        if width > 0 && width % components == 0 && width / components <= most {
            return Ok(fitted);
        }
        let takes = match (components, most) {
            (_, 1) if is_colour => "a colour".into(),
            (1, 1) => "one number".into(),
            (_, 1) => format!("{components} numbers"),
            (1, _) => format!("at most {most} numbers"),
            (_, usize::MAX) => format!("{components} numbers for each element"),
            _ => format!("at most {most} elements of {components} numbers each"),
        };
        let given = match fitted.channels {
            Some(channels) if width > channels => format!("{} colours", width / channels),
            Some(_) => "a colour".into(),
            None => width.to_string(),
        };
        Err(fault(
            Code::BadValue,
            format!("`{name}` takes {takes}, but was given {given}"),
        ))
    }

    fn adapted(self, adaptation: Adaptation) -> Self {
        let (width, channels) = match adaptation {
            Adaptation::Repeat(times) => (times, None),
            Adaptation::Floor => (1, None),
            Adaptation::AddAlpha => (self.width / 3 * 4, Some(4)),
            Adaptation::DropAlpha => (self.width / 4 * 3, Some(3)),
        };
        if let Some(numbers) = self.constant() {
            let mut numbers = numbers.to_vec();
            adaptation.apply(&mut numbers, 0);
            return Literal { numbers, channels }.into();
        }
        Self {
            width,
            channels,
            level: self.level,
            span: None,
            form: Arc::new(Form::Adapted(self, adaptation)),
        }
    }

    /// Its numbers and expressions, with no adapting left to do.
    pub fn parts(&self) -> Vec<Part> {
        match &*self.form {
            Form::Constant(numbers) => numbers.iter().copied().map(Part::Number).collect(),
            Form::Variable(_, name) => vec![Part::Glsl(name.clone(), self.width)],
            Form::Expression(expression) => vec![Part::Glsl(expression.text.clone(), self.width)],
            Form::List(items) => items.iter().flat_map(Self::parts).collect(),
            Form::Adapted(inner, adaptation) => adaptation.rewrite(inner.parts()),
        }
    }

    /// Appends its numbers.
    pub(crate) fn push(&self, evaluation: &mut Evaluation<'_>, numbers: &mut Vec<f64>) {
        match &*self.form {
            Form::Constant(constant) => numbers.extend_from_slice(constant),
            Form::Variable(id, _) => evaluation.push_variable(*id, numbers),
            Form::Expression(expression) => evaluation.push_expression(expression, numbers),
            Form::List(items) => items.iter().for_each(|item| item.push(evaluation, numbers)),
            Form::Adapted(inner, adaptation) => {
                let start = numbers.len();
                inner.push(evaluation, numbers);
                adaptation.apply(numbers, start);
            }
        }
    }

    /// Its numbers, of which it was fitted to have `N`.
    #[inline]
    pub(crate) fn get<const N: usize>(&self, evaluation: &mut Evaluation<'_>) -> [f32; N] {
        let narrow = |numbers: &[f64]| std::array::from_fn(|at| numbers[at] as f32);
        match self.constant() {
            Some(numbers) => narrow(numbers),
            None => evaluation.with_numbers(self, |_, numbers| narrow(numbers)),
        }
    }

    /// Its only number.
    pub(crate) fn number(&self, evaluation: &mut Evaluation<'_>) -> f32 {
        self.get::<1>(evaluation)[0]
    }
}

impl From<Literal> for Value {
    fn from(Literal { numbers, channels }: Literal) -> Self {
        Self {
            width: numbers.len(),
            channels,
            level: Level::Scene,
            span: None,
            form: Arc::new(Form::Constant(numbers)),
        }
    }
}

impl From<Vec<f64>> for Value {
    fn from(numbers: Vec<f64>) -> Self {
        Literal {
            numbers,
            channels: None,
        }
        .into()
    }
}

impl<const N: usize> From<[f64; N]> for Value {
    fn from(numbers: [f64; N]) -> Self {
        numbers.to_vec().into()
    }
}
