//! A scene's expressions, which are GLSL, as code on single numbers.

mod code;
mod expression;
mod function;

use std::collections::HashMap;

use shadewright_glsl::identifiers;
use shadewright_scene::model::{Level, Part};
use shadewright_scene::{Control, ControlKind, Scene};

pub(crate) use self::code::{Code, Syntax, fill};

pub(crate) struct Translator<'a> {
    scene: &'a Scene,
    pub syntax: &'static Syntax,
    /// Whether there is anywhere to declare things. If not, controls and values are written out.
    has_statements: bool,
    /// What the scene's names stand for in the whole frame, and in the draw at hand.
    pub frame_names: HashMap<String, Vec<Code>>,
    pub names: HashMap<String, Vec<Code>>,
    /// What [`Translator::once`] has named, with its name.
    shared: Vec<(String, Code)>,
    pub is_in_loop: bool,
    /// Lists that never change, by name.
    pub tables: Vec<(String, Vec<String>)>,
    pub functions: Vec<(String, Vec<String>)>,
    /// What is worked out once a frame.
    pub prologue: Vec<String>,
    pub lines: Vec<String>,
    pub depth: usize,
}

impl<'a> Translator<'a> {
    pub fn new(scene: &'a Scene, syntax: &'static Syntax, has_statements: bool) -> Self {
        Self {
            scene,
            syntax,
            has_statements,
            frame_names: HashMap::new(),
            names: HashMap::new(),
            shared: Vec::new(),
            is_in_loop: false,
            tables: Vec::new(),
            functions: Vec::new(),
            prologue: Vec::new(),
            lines: Vec::new(),
            depth: 0,
        }
    }

    /// Takes the lines of one function, and forgets the locals that they declare.
    pub fn take_lines(&mut self) -> Vec<String> {
        self.shared.clear();
        self.frame_names.clear();
        self.names.clear();
        let gap = (!self.prologue.is_empty()).then(String::new);
        let all = self
            .prologue
            .drain(..)
            .chain(gap)
            .chain(self.lines.drain(..));
        let mut all = Vec::from_iter(all);
        all.dedup_by(|a, b| a.is_empty() && b.is_empty());
        all
    }

    pub fn line(&mut self, text: &str) {
        let indent = self.syntax.indent.repeat(self.depth);
        self.lines.extend(
            text.split('\n')
                .map(|line| format!("{indent}{line}").trim_end().to_owned()),
        );
    }

    pub fn statement(&mut self, text: &str) {
        self.line(&format!("{text}{}", self.syntax.end));
    }

    pub fn open(&mut self, pattern: &str, parts: &[&str]) {
        self.line(&fill(pattern, parts));
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        if !self.syntax.close.is_empty() {
            self.line(self.syntax.close);
        }
    }

    /// A formula's numbers and booleans. `None` if the language cannot say them.
    pub fn formula(&mut self, formula: &[Part]) -> Option<Vec<Code>> {
        let mut all = Vec::new();
        for part in formula {
            all.extend(match part {
                Part::Number(number) => vec![self.syntax.number(*number)],
                Part::Glsl(name, _) if self.scene.scope().level(name).is_some() => {
                    self.named(name)?
                }
                Part::Glsl(text, _) => {
                    let functions = self.scene.functions().unwrap_or_default();
                    let (shader, expression) = self.scene.scope().tree(functions, text)?;
                    self.expression(&shader, expression)?
                }
            });
        }
        Some(all)
    }

    pub fn numbers(&mut self, formula: &[Part]) -> Option<Vec<Code>> {
        let all = self.formula(formula)?.into_iter();
        Some(all.map(|code| self.syntax.as_number(code)).collect())
    }

    fn control(&self, name: &str) -> Option<&'a Control> {
        self.scene.controls().iter().find(|it| it.name == name)
    }

    /// Whether it may differ from one copy of a draw to the next.
    pub fn varies(&self, formula: &[Part]) -> bool {
        let varies = |(_, name)| self.scene.scope().level(name) > Some(Level::Frame);
        formula
            .iter()
            .any(|part| matches!(part, Part::Glsl(text, _) if identifiers(text).any(varies)))
    }

    fn declare_for_frame(&mut self, name: &str, code: &Code) {
        let line = fill(self.syntax.constant, &[name, &code.text]);
        self.prologue.push(line + self.syntax.end);
    }

    /// The local for a name that is not the scene's, and that one of its values may have too.
    pub fn made_up(&self, mut name: String) -> String {
        while self.scene.scope().level(&name).is_some() {
            name.push('_');
        }
        self.syntax.local(&name)
    }

    /// Names something that is the same for the whole frame, once however often it is asked for.
    pub fn once(&mut self, stem: &str, code: Code) -> Code {
        if code.is_atom() {
            return code;
        }
        if let Some((name, _)) = self.shared.iter().find(|it| it.1 == code) {
            return Code::atom(name);
        }
        let name = match self.shared.len() {
            0 => self.syntax.local(stem),
            count => self.made_up(format!("{stem}{}", count + 1)),
        };
        self.declare_for_frame(&name, &code);
        self.shared.push((name.clone(), code));
        Code::atom(name)
    }

    /// The name of what holds a control, or an array that never changes.
    fn table(&mut self, name: &str) -> Option<String> {
        let syntax = self.syntax;
        self.has_statements.then_some(())?;
        if self.control(name).is_some() {
            return Some(format!("controls.{}", syntax.name(name)));
        }
        let (value, shape, _) = self.scene.scope().value(name)?;
        let (numbers, table) = (
            Part::constants(&value.parts())?,
            syntax.name(&format!("{name}_list")),
        );
        if self.tables.iter().all(|it| it.0 != table) {
            let elements = numbers.chunks(shape.words() as usize);
            let elements = elements.map(|it| syntax.constant_element(it, false));
            self.tables.push((table.clone(), elements.collect()));
        }
        Some(table)
    }

    fn items(&self, list: &str, count: usize) -> impl Iterator<Item = String> {
        (0..count).map(|at| self.syntax.element(list, &self.syntax.number(at as f64)))
    }

    fn lanes(&self, list: &str, count: usize) -> Vec<Code> {
        match count {
            1 => vec![Code::atom(list)],
            _ => self.items(list, count).map(Code::atom).collect(),
        }
    }

    fn named(&mut self, name: &str) -> Option<Vec<Code>> {
        if let Some(known) = self.names.get(name).or(self.frame_names.get(name)) {
            return Some(known.clone());
        }
        let Some(control) = self.control(name) else {
            return self.value(name);
        };
        let (all, is_bool) = (&control.value, control.kind == ControlKind::Switch);
        let elements = match self.table(name) {
            None => {
                return Some(
                    all.iter()
                        .map(|&it| self.syntax.constant(it, is_bool))
                        .collect(),
                );
            }
            Some(list) if control.is_array => {
                self.items(&list, all.len() / control.components).collect()
            }
            Some(list) => vec![list],
        };
        let lanes = elements
            .iter()
            .flat_map(|it| self.lanes(it, control.components));
        Some(lanes.map(|it| it.typed(is_bool)).collect())
    }

    /// One of the scene's values, in locals of its own if it would be worked out many times.
    fn value(&mut self, name: &str) -> Option<Vec<Code>> {
        let (syntax, scope) = (self.syntax, self.scene.scope());
        let (value, shape, is_array) = scope.value(name)?;
        let (level, codes) = (scope.level(name)?, self.formula(&value.parts())?);
        let is_for_frame = level <= Level::Frame;
        let is_shared = is_for_frame || level < Level::Corner && self.is_in_loop;
        if !self.has_statements || !is_shared || is_array || shape.columns > 1 {
            return Some(codes);
        }
        let mut named = Vec::new();
        for (code, lane) in codes.iter().zip("xyzw".chars()) {
            let local = match codes.len() {
                1 => syntax.local(name),
                _ => self.made_up(format!("{name}_{lane}")),
            };
            match is_for_frame {
                true => self.declare_for_frame(&local, code),
                false => self.statement(&fill(syntax.constant, &[&local, &code.text])),
            }
            named.push(Code::atom(local).typed(code.is_bool));
        }
        match is_for_frame {
            true => self.frame_names.insert(name.into(), named.clone()),
            false => self.names.insert(name.into(), named.clone()),
        };
        Some(named)
    }
}
