//! A scene's expressions, which are GLSL, as code on single numbers.

mod code;
mod expression;
mod function;

use std::collections::HashMap;
use std::fmt::Write;

use shadewright_glsl::tree::{Scalar, Shape, StmtKind};
use shadewright_glsl::{self as glsl, Profile, Shader, Stage, Version};
use shadewright_scene::blueprint::{Blueprint, Part, Value};
use shadewright_scene::{Control, ControlKind};
use shadewright_source::{SourceFile, Sources};

pub(crate) use self::code::{Code, Syntax, fill};
use crate::job::constant;

/// What a scene's expressions can use besides its own names.
const PRELUDE: &str = "
const float PI = 3.14159265358979, TAU = 6.28318530717959;
float random(float a, float b) { return a; }
float random(float a) { return a; }
uniform float time, frame, index, count, corner, corners;
uniform vec2 size, mouse, target_size, texture_size;
uniform vec4 uvs;
";

/// How often a value changes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Frame,
    Copy,
    Corner,
}

pub(crate) struct Translator<'a> {
    blueprint: &'a Blueprint,
    pub syntax: &'static Syntax,
    /// Whether there is anywhere to declare things. If not, controls and values are written out.
    has_statements: bool,
    /// What the scene's names stand for in the whole frame, and in the draw at hand.
    pub frame_names: HashMap<String, Vec<Code>>,
    pub names: HashMap<String, Vec<Code>>,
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
    pub fn new(blueprint: &'a Blueprint, syntax: &'static Syntax, has_statements: bool) -> Self {
        Self {
            blueprint,
            syntax,
            has_statements,
            frame_names: HashMap::new(),
            names: HashMap::new(),
            is_in_loop: false,
            tables: Vec::new(),
            functions: Vec::new(),
            prologue: Vec::new(),
            lines: Vec::new(),
            depth: 0,
        }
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
        let part = |part: &Part| match part {
            Part::Number(number) => Some(vec![self.syntax.number(*number)]),
            Part::Glsl(text, _)
                if text.chars().all(|it| it.is_alphanumeric() || it == '_')
                    && self.is_own(text) =>
            {
                self.named(text)
            }
            Part::Glsl(text, _) => {
                let shader = self.compile(text)?;
                let StmtKind::Block(list) = &shader[shader[shader.main].body?].kind else {
                    return None;
                };
                let StmtKind::Expr(expression) = shader[*list.first()?].kind else {
                    return None;
                };
                self.expression(&shader, expression)
            }
        };
        Some(
            formula
                .iter()
                .map(part)
                .collect::<Option<Vec<_>>>()?
                .concat(),
        )
    }

    pub fn numbers(&mut self, formula: &[Part]) -> Option<Vec<Code>> {
        Some(
            self.formula(formula)?
                .into_iter()
                .map(|code| self.syntax.as_number(code))
                .collect(),
        )
    }

    fn control(&self, name: &str) -> Option<&'a Control> {
        self.blueprint
            .controls
            .iter()
            .find(|control| control.name == name)
    }

    fn value(&self, name: &str) -> Option<&'a Value> {
        self.blueprint
            .values
            .iter()
            .find(|value| value.name == name)
    }

    fn is_own(&self, name: &str) -> bool {
        self.control(name).is_some() || self.value(name).is_some()
    }

    fn compile(&self, text: &str) -> Option<Shader> {
        let functions = self.blueprint.functions.as_deref().unwrap_or_default();
        let mut whole = PRELUDE.to_owned();
        // A control may be called `length` or `step` and leave the function usable.
        let is_named = |name: &str| {
            [text, functions].iter().any(|text| {
                glsl::identifiers(text).any(|(at, word)| {
                    word == name && !text[at + word.len()..].trim_start().starts_with('(')
                })
            })
        };
        let controls = self.blueprint.controls.iter().map(|it| {
            let scalar = if it.kind == ControlKind::Switch {
                Scalar::Bool
            } else {
                Scalar::Float
            };
            (
                &it.name,
                Shape::vector(scalar, it.components as u8),
                it.is_array
                    .then_some((it.value.len() / it.components) as u32),
            )
        });
        let values = self
            .blueprint
            .values
            .iter()
            .map(|it| (&it.name, it.shape, it.length));
        for (name, shape, length) in controls.chain(values).filter(|it| is_named(it.0)) {
            _ = writeln!(
                whole,
                "uniform {shape} {name}{};",
                length.map_or(String::new(), |it| format!("[{it}]"))
            );
        }
        _ = write!(whole, "{functions}\nvoid main() {{ ({text}\n); }}");
        let mut sources = Sources::new();
        let pieces = [sources.add(SourceFile::user("expression", whole))];
        glsl::compile(
            &mut sources,
            &glsl::Input::new(
                Stage::Fragment,
                Profile::lenient(Version::Desktop(330)),
                &pieces,
            ),
        )
        .shader
    }

    fn level(&self, formula: &[Part]) -> Level {
        let texts = formula.iter().filter_map(|part| {
            if let Part::Glsl(text, _) = part {
                Some(text)
            } else {
                None
            }
        });
        let levels = texts
            .flat_map(|text| glsl::identifiers(text))
            .map(|(_, word)| match word {
                "index" | "count" | "target_size" | "texture_size" | "uvs" => Level::Copy,
                "corner" | "corners" => Level::Corner,
                _ => {
                    let mut earlier = self
                        .blueprint
                        .values
                        .iter()
                        .take_while(|it| !std::ptr::eq(&it.formula[..], formula));
                    earlier
                        .find(|it| it.name == word)
                        .map_or(Level::Frame, |value| self.level(&value.formula))
                }
            });
        levels.max().unwrap_or(Level::Frame)
    }

    /// Whether it may differ from one copy of a draw to the next.
    pub fn varies(&self, formula: &[Part]) -> bool {
        self.level(formula) > Level::Frame
    }

    /// Names something that is the same for the whole frame, once however often it is asked for.
    pub fn once(&mut self, stem: &str, code: Code) -> Code {
        if code.is_atom() {
            return code;
        }
        let (syntax, count) = (
            self.syntax,
            self.frame_names
                .keys()
                .filter(|it| it.contains(' '))
                .count(),
        );
        let name = syntax.local(&if count == 0 {
            stem.into()
        } else {
            format!("{stem}{}", count + 1)
        });
        let known = self
            .frame_names
            .entry(format!("= {}", code.text))
            .or_insert_with(|| {
                self.prologue
                    .push(fill(syntax.constant, &[&name, &code.text]) + syntax.end);
                vec![Code::atom(name)]
            });
        known[0].clone()
    }

    /// The name of the list that holds an array, and how many numbers make an element.
    fn table(&mut self, name: &str) -> Option<(String, usize)> {
        let syntax = self.syntax;
        self.has_statements.then_some(())?;
        if let Some(control) = self.control(name) {
            return Some((
                format!("controls.{}", syntax.name(name)),
                control.components,
            ));
        }
        let value = self.value(name)?;
        let (numbers, components) = (constant(&value.formula)?, value.shape.components());
        let table = syntax.name(&format!("{name}_list"));
        if self.tables.iter().all(|it| it.0 != table) {
            self.tables.push((
                table.clone(),
                numbers
                    .chunks(components)
                    .map(|it| element(syntax, it, false))
                    .collect(),
            ));
        }
        Some((table, components))
    }

    fn lanes(&self, list: &str, count: usize) -> Vec<Code> {
        let lane =
            |at: usize| Code::atom(self.syntax.element(list, &self.syntax.number(at as f64)));
        if count == 1 {
            vec![Code::atom(list)]
        } else {
            (0..count).map(lane).collect()
        }
    }

    fn named(&mut self, name: &str) -> Option<Vec<Code>> {
        let syntax = self.syntax;
        if let Some(known) = self.names.get(name).or(self.frame_names.get(name)) {
            return Some(known.clone());
        }
        if let Some(control) = self.control(name) {
            let is_bool = control.kind == ControlKind::Switch;
            let number = |&it: &f64| {
                if is_bool {
                    syntax.boolean(it != 0.0)
                } else {
                    syntax.number(it)
                }
            };
            let Some((list, components)) = self.table(name) else {
                return Some(control.value.iter().map(number).collect());
            };
            let elements = if control.is_array {
                (0..control.value.len() / components)
                    .map(|at| syntax.element(&list, &syntax.number(at as f64)))
                    .collect()
            } else {
                vec![list]
            };
            return Some(
                elements
                    .iter()
                    .flat_map(|it| self.lanes(it, components))
                    .map(|it| it.typed(is_bool))
                    .collect(),
            );
        }
        let value = self.value(name)?;
        let (level, codes) = (self.level(&value.formula), self.formula(&value.formula)?);
        let is_named = self.has_statements
            && value.length.is_none()
            && (level == Level::Frame || level == Level::Copy && self.is_in_loop);
        if !is_named || value.shape.is_matrix() {
            return Some(codes);
        }
        let mut named = Vec::new();
        for (at, code) in codes.iter().enumerate() {
            let local = syntax.local(&if codes.len() == 1 {
                name.into()
            } else {
                format!("{name}_{}", &"xyzw"[at..=at])
            });
            let line = fill(syntax.constant, &[&local, &code.text]);
            if level == Level::Frame {
                self.prologue.push(line + syntax.end)
            } else {
                self.statement(&line)
            }
            named.push(Code::atom(local).typed(code.is_bool));
        }
        let names = if level == Level::Frame {
            &mut self.frame_names
        } else {
            &mut self.names
        };
        names.insert(name.into(), named.clone());
        Some(named)
    }
}

/// A number, or a list of a few.
pub(crate) fn element(syntax: &Syntax, numbers: &[f64], is_bool: bool) -> String {
    let spell = |&it: &f64| {
        if is_bool {
            syntax.boolean(it != 0.0).text
        } else {
            syntax.number(it).text
        }
    };
    let all: Vec<_> = numbers.iter().map(spell).collect();
    if let [only] = &all[..] {
        only.clone()
    } else {
        syntax.list(&all)
    }
}
