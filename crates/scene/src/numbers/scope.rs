//! The names that expressions can use, and what they hold while a frame is built.

use std::collections::HashMap;
use std::ops::Index;

use shadewright_glsl::limits::NESTING;
use shadewright_ir::{Component, Evaluator, Shape};
use shadewright_source::{Code, Diagnostic};

use super::division::Whole;
use super::{Control, ControlKind, Expression, Value, decode, encode};
use crate::error::fault;

/// How often something can change: once for each of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each names a span of time")]
pub enum Level {
    Scene,
    Frame,
    Draw,
    Copy,
    Corner,
}

/// A name that every scene has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum BuiltIn {
    Time,
    Frame,
    Size,
    Mouse,
    MouseDrag,
    TargetSize,
    TextureSize,
    Count,
    Index,
    Uvs,
    Corners,
    Corner,
}

/// In the order of [`BuiltIn`].
pub(super) const BUILT_INS: [(&str, u8, Level); 12] = [
    ("time", 1, Level::Frame),
    ("frame", 1, Level::Frame),
    ("size", 2, Level::Frame),
    ("mouse", 2, Level::Frame),
    ("mouse_drag", 4, Level::Frame),
    ("target_size", 2, Level::Draw),
    ("texture_size", 2, Level::Draw),
    ("count", 1, Level::Draw),
    ("index", 1, Level::Copy),
    ("uvs", 4, Level::Draw),
    ("corners", 1, Level::Corner),
    ("corner", 1, Level::Corner),
];

/// The most numbers of one list, or of all controls and values.
const MOST_WORDS: usize = 1_000_000;

/// Refuses more numbers than a scene may hold in one place.
pub(crate) fn check_count(numbers: usize) -> Result<(), Diagnostic> {
    if numbers > MOST_WORDS {
        return Err(fault(
            Code::Limit,
            format!("this makes more than the limit of {MOST_WORDS} numbers"),
        ));
    }
    Ok(())
}

/// Names a variable of a [`Scope`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VariableId(pub(super) usize);

/// A built-in name, a control or a value.
#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub shape: Shape,
    pub array_len: Option<u32>,
    pub is_colour: bool,
    pub(super) whole: Option<Whole>,
    pub level: Level,
    /// Its first word.
    pub offset: usize,
    /// The longest chain of values that ends in it.
    pub depth: usize,
    pub(super) definition: Option<Value>,
}

impl Variable {
    pub fn words(&self) -> usize {
        self.shape.words() as usize * self.array_len.unwrap_or(1) as usize
    }
}

/// Every name of a scene.
#[derive(Clone)]
pub struct Scope {
    pub(super) variables: Vec<Variable>,
    by_name: HashMap<String, VariableId>,
    controls: Vec<Control>,
    /// What the variables hold when a frame begins.
    pub(super) words: Vec<u32>,
}

fn floats(rows: usize) -> Shape {
    Shape {
        component: Component::Float,
        rows: rows as u8,
        columns: 1,
    }
}

impl Scope {
    pub(crate) fn new() -> Self {
        let mut scope = Self {
            variables: Vec::new(),
            by_name: HashMap::new(),
            controls: Vec::new(),
            words: Vec::new(),
        };
        for (name, rows, level) in BUILT_INS {
            scope.add(name, floats(rows.into()), None).level = level;
        }
        scope
    }

    fn add(&mut self, name: &str, shape: Shape, array_len: Option<u32>) -> &mut Variable {
        let id = self.variables.len();
        let variable = Variable {
            name: name.into(),
            shape,
            array_len,
            is_colour: false,
            whole: None,
            level: Level::Scene,
            offset: self.words.len(),
            depth: 0,
            definition: None,
        };
        self.words.resize(variable.offset + variable.words(), 0);
        self.by_name.insert(name.into(), VariableId(id));
        self.variables.push(variable);
        &mut self.variables[id]
    }

    pub(crate) fn add_control(&mut self, control: Control) -> Result<(), Diagnostic> {
        check_count(self.words.len() + control.value.len())?;
        let component = if control.kind == ControlKind::Switch {
            Component::Bool
        } else {
            Component::Float
        };
        let shape = Shape {
            component,
            ..floats(control.components)
        };
        let array_len = control
            .is_array
            .then_some((control.value.len() / control.components) as u32);
        self.add(&control.name, shape, array_len).is_colour = control.kind == ControlKind::Colour;
        self.controls.push(control);
        self.store_control(self.controls.len() - 1);
        Ok(())
    }

    /// Gives a control as many numbers as it had.
    pub(crate) fn set_control(&mut self, index: usize, numbers: Vec<f64>) {
        self.controls[index].value = numbers;
        self.controls[index].is_set = true;
        self.store_control(index);
    }

    fn store_control(&mut self, index: usize) {
        let control = &self.controls[index];
        let variable = &self.variables[self.by_name[&control.name].0];
        for (word, &number) in self.words[variable.offset..].iter_mut().zip(&control.value) {
            *word = encode(number, variable.shape.component);
        }
    }

    /// Names a value. `components` of its numbers make an element, if it is a list.
    pub(crate) fn add_value(
        &mut self,
        name: &str,
        value: Value,
        components: usize,
        is_switch: bool,
    ) -> Result<(), Diagnostic> {
        check_count(self.words.len() + value.width())?;
        let depth = value.depth(self) + 1;
        if depth > NESTING {
            return Err(fault(
                Code::Limit,
                format!("values build on each other more than {NESTING} deep"),
            ));
        }
        let (shape, array_len) = value.own_type(self).unwrap_or_else(|| {
            let elements = value.width() / components;
            let component = if is_switch {
                Component::Bool
            } else {
                Component::Float
            };
            (
                Shape {
                    component,
                    ..floats(components)
                },
                (elements > 1).then_some(elements as u32),
            )
        });
        let whole = value.whole(self);
        let variable = self.add(name, shape, array_len);
        variable.whole = whole;
        variable.is_colour = value.channels() == Some(shape.rows.into());
        variable.level = value.level();
        variable.depth = depth;
        variable.definition = Some(value);
        Ok(())
    }

    pub(crate) fn controls(&self) -> &[Control] {
        &self.controls
    }

    /// Each value with its definition, in the order written.
    pub(crate) fn values(&self) -> impl Iterator<Item = (&Variable, &Value)> {
        let all = self.variables.iter();
        all.filter_map(|variable| Some((variable, variable.definition.as_ref()?)))
    }

    /// A value's definition, the type of an element, and whether it is an array.
    pub fn value(&self, name: &str) -> Option<(&Value, Shape, bool)> {
        let variable = &self[self.find(name)?];
        Some((
            variable.definition.as_ref()?,
            variable.shape,
            variable.array_len.is_some(),
        ))
    }

    /// How often what a name stands for can change.
    pub fn level(&self, name: &str) -> Option<Level> {
        self.find(name).map(|id| self[id].level)
    }

    pub(crate) fn find(&self, name: &str) -> Option<VariableId> {
        self.by_name.get(name).copied()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|variable| variable.name.as_str())
    }
}

impl Index<VariableId> for Scope {
    type Output = Variable;

    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.0]
    }
}

/// The state of a scope during one frame. A value is computed when it is first needed, and again
/// only after something of its level has changed.
pub(crate) struct Evaluation<'a> {
    scope: &'a Scope,
    words: Vec<u32>,
    /// The tick at which each variable was last computed.
    computed: Vec<u64>,
    /// The tick at which each level last changed.
    changed: [u64; 5],
    evaluator: Evaluator,
    spare_lists: Vec<Vec<f64>>,
    /// Why an expression did not finish. From then on every expression gives 0.
    failure: Option<Diagnostic>,
}

impl<'a> Evaluation<'a> {
    pub fn new(scope: &'a Scope) -> Self {
        Self {
            scope,
            words: scope.words.clone(),
            computed: vec![0; scope.variables.len()],
            changed: [1; 5],
            evaluator: Evaluator::new(shadewright_frame::DEFAULT_MAX_STEPS),
            spare_lists: Vec::new(),
            failure: None,
        }
    }

    #[inline]
    pub fn set(&mut self, name: BuiltIn, numbers: &[f32]) {
        let variable = &self.scope.variables[name as usize];
        for (word, number) in self.words[variable.offset..].iter_mut().zip(numbers) {
            *word = number.to_bits();
        }
        let tick = self.changed[Level::Corner as usize] + 1;
        self.changed[variable.level as usize..].fill(tick);
    }

    /// An error, if an expression has failed.
    #[inline]
    pub fn check(&mut self) -> Result<(), Diagnostic> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Lends out a value's numbers.
    pub fn with_numbers<T>(
        &mut self,
        value: &Value,
        read: impl FnOnce(&mut Self, &[f64]) -> T,
    ) -> T {
        let mut numbers = self.spare_lists.pop().unwrap_or_default();
        numbers.clear();
        value.push(self, &mut numbers);
        let result = read(self, &numbers);
        self.spare_lists.push(numbers);
        result
    }

    fn refresh(&mut self, id: VariableId) {
        let variable = &self.scope.variables[id.0];
        let Some(definition) = &variable.definition else {
            return;
        };
        let now = self.changed[variable.level as usize];
        if self.computed[id.0] != now {
            self.computed[id.0] = now;
            self.with_numbers(definition, |this, numbers| {
                for (word, &number) in this.words[variable.offset..].iter_mut().zip(numbers) {
                    *word = encode(number, variable.shape.component);
                }
            });
        }
    }

    pub(super) fn push_variable(&mut self, id: VariableId, numbers: &mut Vec<f64>) {
        self.refresh(id);
        let variable = &self.scope[id];
        let words = &self.words[variable.offset..][..variable.words()];
        numbers.extend(
            words
                .iter()
                .map(|&word| decode(word, variable.shape.component)),
        );
    }

    pub(super) fn push_expression(&mut self, expression: &Expression, numbers: &mut Vec<f64>) {
        expression.reads.iter().for_each(|&id| self.refresh(id));
        let start = numbers.len();
        numbers.resize(start + expression.shape.words() as usize, 0.0);
        if self.failure.is_none() {
            self.failure = expression
                .run(&mut self.evaluator, &self.words, &mut numbers[start..])
                .err();
        }
    }
}
