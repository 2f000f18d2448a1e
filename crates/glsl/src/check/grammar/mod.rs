//! The rules of an engine's own [`Grammar`], where they are not those of GLSL ES 3.00.
//!
//! Godot parses a text itself, and hands a driver the functions that are called, as GLSL. So a text
//! must obey GLSL's rules and these too. Most are applied to what a global declaration has added to
//! the tree, once that has been read.

mod call;
mod constant;
mod declaration;
mod heading;
mod hint;
mod meaning;
mod name;
mod operator;
mod stage;
mod statement;

pub(crate) use hint::HintArgument;
use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::{Code, Diagnostic, Span};

use super::Checker;
use crate::grammar::{Construct, Grammar, ShaderType};
use crate::profile::Since;
use crate::tree::{ExprId, ExprKind, FunctionId, Id, VariableId};

/// What has been learnt of a text so far.
#[derive(Default)]
pub(super) struct Reading {
    has_begun: bool,
    shader_type: Option<&'static ShaderType>,
    heading: heading::Heading,
    /// Whether the declaration at hand is a uniform's, whose numbers never become GLSL.
    is_uniform: bool,
    /// The variables of the tables that have been named, with the entry point that has them.
    built_ins: FxHashMap<(&'static str, &'static str), VariableId>,
    /// The constants whose values Godot knows as it parses.
    evaluated: FxHashSet<VariableId>,
    hints: hint::Given,
    samplers: call::Samplers,
    stages: stage::Stages,
}

/// How much of the tree there was before a global declaration.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    start: Span,
    variables: usize,
    functions: usize,
    expressions: usize,
    statements: usize,
}

impl Checker<'_, '_> {
    /// The engine's grammar, if the user wrote some text in it.
    pub fn grammar_at(&self, span: Span) -> Option<&'static Grammar> {
        let grammar = self.cx.profile.grammar;
        grammar.filter(|_| !self.cx.is_engine_code(span))
    }

    /// What the text has said that it is, or else the kind that can be drawn.
    fn shader_type(&self) -> Option<&'static ShaderType> {
        let usual = self.cx.profile.grammar?.shader_types.first();
        self.reading.shader_type.or(usual)
    }

    fn grammar_lacks(&self, construct: Construct) -> bool {
        let grammar = self.cx.profile.grammar;
        grammar.is_some_and(|it| it.lacks(construct))
    }

    /// The error for a construct that the grammar, or this type of shader, lacks.
    fn lack(&self, construct: Construct, span: Span) -> Option<Diagnostic> {
        let ((what, advice), kind) = (construct.wording(), self.shader_type()?);
        let error = if kind.lacking.contains(&construct) {
            let message = format!("Godot's `{}` shaders do not have {what}", kind.name);
            Diagnostic::error(Code::NotInGodot, span, message)
        } else {
            (self.grammar_lacks(construct)).then_some(())?;
            self.cx
                .unavailable(Code::NotInGodot, Since::NEVER, span, what)?
        };
        Some(error.hint(advice))
    }

    /// Under a strict profile, refuses a construct that is lacking.
    pub fn require(&mut self, construct: Construct, span: Span) {
        if let Some(error) = self.lack(construct, span) {
            self.cx.strict(error);
        }
    }

    /// Under a strict profile, refuses what no release has.
    pub fn forbid(&mut self, span: Span, message: impl Into<String>, advice: &str) {
        let error = Diagnostic::error(Code::NotInGodot, span, message);
        self.cx.strict(error.hint(advice));
    }

    /// Notes the start of something that stands outside functions, by its first word.
    pub fn begin_global(&mut self, start: Span, word: &str) -> Mark {
        self.reading.is_uniform = matches!(word, "uniform" | "global" | "instance");
        self.reading.hints.begin();
        if self.grammar_at(start).is_some() {
            let is_first = !std::mem::replace(&mut self.reading.has_begun, true);
            self.check_heading_place(start, is_first, word == "shader_type");
        }
        Mark {
            start,
            variables: self.variables.len(),
            functions: self.functions.len(),
            expressions: self.expressions.len(),
            statements: self.statements.len(),
        }
    }

    /// Checks what has been added since.
    pub fn end_global(&mut self, mark: Mark, word: &str) {
        if !self.cx.reads_whole() || self.cx.is_engine_code(mark.start) {
            return;
        }
        let function = (mark.functions < self.functions.len()).then(|| Id::new(mark.functions));
        self.begin_body(function, mark.expressions);
        for id in (mark.variables..self.variables.len()).map(Id::new) {
            self.check_declared(id, word);
        }
        for id in (mark.expressions..self.expressions.len()).map(Id::new) {
            self.check_expression(id, function);
        }
        for id in (mark.statements..self.statements.len()).map(Id::new) {
            self.check_statement(id);
        }
    }

    fn check_expression(&mut self, id: ExprId, function: Option<FunctionId>) {
        let span = self.span(id);
        match self.expressions[id].kind.clone() {
            _ if self.is_error(id) => {}
            ExprKind::Variable(variable) => self.check_mention(variable, id),
            ExprKind::Construct(arguments) => self.check_constructor(id, &arguments),
            ExprKind::Call(callee, arguments) => {
                self.check_call_in_stage(Some(callee));
                self.check_own_call(callee, function, &arguments, span);
            }
            ExprKind::Builtin(builtin, arguments) => {
                self.check_call_in_stage(None);
                self.check_builtin_call(builtin, &arguments, span);
            }
            ExprKind::Texture(call) => {
                self.check_call_in_stage(None);
                self.check_lookup(&call, span);
            }
            kind => self.check_operation(id, &kind),
        }
    }
}
