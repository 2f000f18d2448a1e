//! Reading numbers, controls and values.

use shadewright_source::{Code, Diagnostic};

use super::Reader;
use super::node::{Kind, Node};
use crate::numbers::{
    Control, ControlKind, Evaluation, Expected, Level, Literal, RESERVED, Value, check_count,
    hex_colour,
};

/// How many numbers make one element of a control or value, and whether there can be several.
fn layout(node: &Node, value: &Value) -> (usize, bool) {
    let from_file = matches!(&node.kind, Kind::Text(text) if text.trim_start().starts_with('@'));
    let is_list = matches!(node.kind, Kind::List(_));
    let (width, items) = (value.width(), node.items());
    if let Some(channels) = value.channels() {
        return (channels, from_file || is_list);
    }
    let rows = is_list && items.iter().all(|item| matches!(item.kind, Kind::List(_)));
    match width / items.len() {
        each @ 1..=4 if rows && each * items.len() == width => (each, true),
        _ if from_file || width > 4 => (1, true),
        _ => (width, false),
    }
}

impl Reader<'_> {
    /// Reads `controls`, `functions` and `values`, which is all that expressions can name.
    pub(super) fn read_names(&mut self, root: &Node) -> Result<(), Diagnostic> {
        for node in root.entries_of("controls")? {
            self.check_name(node)?;
            self.control(node)?;
        }
        if let Some(node) = root.get("functions") {
            let code = self.code(node, node.text()?);
            let file = self.scene.sources.add(code);
            self.compiler.define_functions(
                &mut self.scene.sources,
                &self.scene.scope,
                file,
                node.span,
            )?;
            self.scene.functions = self.compiler.functions;
        }
        for node in root.entries_of("values")? {
            self.check_name(node)?;
            let value = self
                .numbers(node)
                .map_err(|error| self.explain_order(error, root))?;
            let (components, _) = layout(node, &value);
            let is_switch = matches!(node.kind, Kind::Switch(_));
            self.scene
                .scope
                .add_value(&node.name, value, components, is_switch)
                .map_err(|error| node.place(error))?;
        }
        Ok(())
    }

    /// Says so when a value uses one that comes later.
    fn explain_order(&self, mut error: Diagnostic, root: &Node) -> Diagnostic {
        let name = error.span.map_or("", |span| self.scene.sources.text(span));
        let is_value = root
            .entries_of("values")
            .unwrap_or_default()
            .iter()
            .any(|value| value.name == name);
        if !is_value || self.scene.scope.find(name).is_some() {
            return error;
        }
        error.hints.clear();
        error.fix = None;
        error.hint("a value can use only the values above it")
    }

    fn check_name(&self, Node { name, key, .. }: &Node) -> Result<(), Diagnostic> {
        let refuse = |message: String| Err(Diagnostic::error(Code::BadName, *key, message));
        let is_word = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_word {
            return refuse(format!(
                "`{name}` cannot be used in an expression: a name is letters, digits and `_`"
            ));
        }
        if self.scene.scope.find(name).is_some() || RESERVED.contains(&name.as_str()) {
            return refuse(format!(
                "`{name}` already has a meaning in expressions; choose another name"
            ));
        }
        Ok(())
    }

    fn control(&mut self, node: &Node) -> Result<(), Diagnostic> {
        let mut start = node;
        if node.is_table() {
            node.check_keys("a control", &["value", "range", "step", "about", "choices"])?;
            start = node.require("a control", "value")?;
        }
        let (kind, value, (components, is_array)) = match node.get("choices") {
            Some(choices) => {
                let names: Vec<&str> = choices
                    .items()
                    .iter()
                    .map(Node::text)
                    .collect::<Result<_, _>>()?;
                let chosen = start.text()?;
                let place = names.iter().position(|&name| name == chosen);
                let place =
                    place.ok_or_else(|| start.unknown("choice", chosen, names.iter().copied()))?;
                (
                    ControlKind::Choice(names.into_iter().map(Into::into).collect()),
                    vec![place as f64],
                    (1, false),
                )
            }
            None => {
                let value = self.limited(start, Level::Scene)?;
                let kind = match (&start.kind, value.channels()) {
                    (Kind::Switch(_), _) => ControlKind::Switch,
                    (_, Some(_)) => ControlKind::Colour,
                    _ => ControlKind::Number,
                };
                (kind, self.evaluate(&value)?, layout(start, &value))
            }
        };
        let mut control = Control {
            name: node.name.clone(),
            about: node.read("about", Node::text)?.map(Into::into),
            kind,
            value,
            components,
            is_array,
            range: node.read("range", |range| match self.fixed(range)? {
                [low, high] if low < high => Ok([low, high]),
                _ => Err(range.error("a range is two numbers, the lower first")),
            })?,
            step: node.read("step", |step| match self.fixed(step)? {
                [size] if size > 0.0 => Ok(size),
                _ => Err(step.error("`step` must be more than 0")),
            })?,
            is_set: false,
        };
        // Now, since it can change an array's length, the picture's size or the duration.
        if let Some((_, text)) = self
            .options
            .set
            .iter()
            .rfind(|(name, _)| name.trim() == node.name)
        {
            control.value = control.parse(self.option_files, text)?;
            control.is_set = true;
        }
        self.scene
            .scope
            .add_control(control)
            .map_err(|error| node.place(error))
    }

    /// Whatever numbers a node holds.
    pub(super) fn numbers(&mut self, node: &Node) -> Result<Value, Diagnostic> {
        let value = match &node.kind {
            Kind::Number(number) => Value::from([*number]),
            Kind::Switch(on) => Value::from([f64::from(*on)]),
            Kind::Text(text) => self
                .text_numbers(node, text)
                .map_err(|error| node.place(error))?,
            Kind::List(items) if items.is_empty() => {
                return Err(node.error("this list has no numbers"));
            }
            Kind::List(items) => {
                let (mut values, mut width) = (Vec::new(), 0);
                for item in items {
                    let value = self.numbers(item)?;
                    width += value.width();
                    check_count(width).map_err(|error| node.place(error))?;
                    values.push(value);
                }
                Value::list(values)
            }
            Kind::Table(_) => return Err(node.expected("numbers, a colour or an expression")),
        };
        Ok(value.at(node.span))
    }

    fn text_numbers(&mut self, node: &Node, text: &str) -> Result<Value, Diagnostic> {
        let trimmed = text.trim();
        if trimmed.is_empty() {
            return Err(node.error("this expression is empty"));
        }
        if trimmed.starts_with('#') {
            return hex_colour(trimmed)
                .map(Value::from)
                .map_err(|message| node.error(message));
        }
        if let Some(name) = trimmed.strip_prefix('@') {
            return Literal::of_file(self.files, &self.path(name)).map(Value::from);
        }
        let code = self.code(node, text);
        let file = self.scene.sources.add(code);
        self.compiler
            .compile(&mut self.scene.sources, &self.scene.scope, file, node.span)
    }

    /// Numbers that change no more often than `level`.
    pub(super) fn limited(&mut self, node: &Node, level: Level) -> Result<Value, Diagnostic> {
        let value = self.numbers(node)?;
        if value.level() <= level {
            return Ok(value);
        }
        let names = match value.level() {
            Level::Scene | Level::Frame => "`time`, `frame`, `size`, `mouse` or `mouse_drag`",
            Level::Draw => "`count`, `target_size`, `texture_size` or `uvs`",
            Level::Copy => "`index`",
            Level::Corner => "`corner` or `corners`",
        };
        let error = node.error(format!("`{}` cannot depend on {names}", node.name));
        Err(match value.level() {
            Level::Corner => {
                error.hint("they are for the point of a polygon or line that has `corners`")
            }
            _ => error,
        })
    }

    pub(super) fn value(
        &mut self,
        node: &Node,
        wanted: Expected,
        level: Level,
    ) -> Result<Value, Diagnostic> {
        let fitted = self.limited(node, level)?.fitted(wanted, &node.name);
        Ok(fitted.map_err(|error| node.place(error))?.at(node.span))
    }

    pub(super) fn optional(
        &mut self,
        table: &Node,
        key: &str,
        wanted: Expected,
        level: Level,
    ) -> Result<Option<Value>, Diagnostic> {
        table.read(key, |node| self.value(node, wanted, level))
    }

    /// The vector at `key`, or else `default`.
    pub(super) fn vector<const N: usize>(
        &mut self,
        table: &Node,
        key: &str,
        default: [f64; N],
        level: Level,
    ) -> Result<Value, Diagnostic> {
        Ok(self
            .optional(table, key, Expected::vector(N), level)?
            .unwrap_or_else(|| default.into()))
    }

    fn evaluate(&self, value: &Value) -> Result<Vec<f64>, Diagnostic> {
        if let Some(numbers) = value.constant() {
            return Ok(numbers.to_vec());
        }
        let mut evaluation = Evaluation::new(&self.scene.scope);
        let numbers = evaluation.with_numbers(value, |_, numbers| numbers.to_vec());
        evaluation.check().map(|()| numbers)
    }

    /// Numbers that are settled when the scene is opened.
    pub(super) fn fixed<const N: usize>(&mut self, node: &Node) -> Result<[f64; N], Diagnostic> {
        let value = self.value(node, Expected::vector(N), Level::Scene)?;
        let numbers = self.evaluate(&value)?;
        Ok(std::array::from_fn(|at| numbers[at]))
    }

    /// The same where whole numbers are wanted, so that `7/2` is 3.
    pub(super) fn fixed_whole<const N: usize>(
        &mut self,
        node: &Node,
    ) -> Result<[f64; N], Diagnostic> {
        let value = self.value(node, Expected::vector(N), Level::Scene)?;
        let numbers = self.evaluate(&value.without_remainders(&self.scene.scope))?;
        Ok(std::array::from_fn(|at| numbers[at]))
    }

    pub(super) fn whole_numbers<const N: usize>(
        &mut self,
        node: &Node,
        least: u32,
    ) -> Result<[u32; N], Diagnostic> {
        let numbers = self.fixed_whole::<N>(node)?;
        let range = f64::from(least)..=f64::from(u32::MAX);
        match numbers
            .iter()
            .find(|&number| number.fract() != 0.0 || !range.contains(number))
        {
            Some(number) => Err(node.error(format!(
                "`{}` takes whole numbers from {least}, not {number}",
                node.name
            ))),
            None => Ok(numbers.map(|number| number as u32)),
        }
    }
}
