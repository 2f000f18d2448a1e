//! Built-in variables, and the names that a shader may not take.

use shadewright_source::{Code, Diagnostic, Span};

use crate::Meaning;
use crate::check::{Checker, Name};
use crate::grammar::{BuiltIn, Construct, ShaderType, lists};
use crate::lex::{Keyword, Word};
use crate::tree::{ExprId, Function, Storage, Type, Types, Variable, VariableId};

impl Checker<'_, '_> {
    /// Each function's variable of that name.
    fn built_ins_named<'n>(&self, name: &'n str) -> impl Iterator<Item = BuiltIn> + use<'n> {
        let is_capital = name.starts_with(|first: char| first.is_ascii_uppercase());
        let kind = self.shader_type().filter(|_| is_capital);
        (kind.into_iter().flat_map(ShaderType::variables)).filter(move |it| it.name == name)
    }

    fn is_visible(&self, built_in: &BuiltIn) -> bool {
        self.is_in(built_in.entry) || built_in.entry.is_empty() && self.current.is_some()
    }

    pub(super) fn is_built_in_name(&self, name: &str) -> bool {
        self.built_ins_named(name).next().is_some()
    }

    /// The variables of the tables that can be used here.
    pub(in crate::check) fn visible_built_ins(&self) -> impl Iterator<Item = &'static str> {
        let all = self
            .shader_type()
            .into_iter()
            .flat_map(ShaderType::variables);
        all.filter(|it| self.is_visible(it)).map(|it| it.name)
    }

    /// Whether the engine calls the functions of that name.
    pub(super) fn is_entry(&self, name: &str) -> bool {
        let kind = self.shader_type();
        kind.is_some_and(|kind| kind.entries.iter().any(|entry| entry.0 == name))
    }

    pub(in crate::check) fn is_in_entry(&self) -> bool {
        let current = self.current.as_ref();
        current.is_some_and(|current| self.is_entry(&self.functions[current.id].name))
    }

    /// What a name stands for, if it is left to the tables.
    pub(in crate::check) fn built_in_variable(&mut self, name: Name) -> Option<ExprId> {
        if !self.cx.reads_whole() || self.is_declared(name.symbol) {
            return None;
        }
        let found = (self.built_ins_named(self.text(name))).find(|it| self.is_visible(it));
        let Some(found) = found else {
            let error = self.out_of_place(name)?;
            return Some(self.refuse(error, name.span));
        };
        let key = (found.entry, found.name);
        if !self.reading.built_ins.contains_key(&key) {
            let Keyword::Type(ty) = Word::find(found.ty)?.keyword? else {
                return None;
            };
            let ty = self.types.intern(ty);
            let id = self.variables.add(Variable {
                is_const: found.is_const,
                span: Span::new(self.scopes.pieces[0], 0..0),
                ..self.plain_variable(name, ty, Storage::Global)
            });
            self.reading.built_ins.insert(key, id);
        }
        let id = self.reading.built_ins[&key];
        self.mention(name.span, crate::Referent::Variable(id));
        Some(self.reference(id, name.span))
    }

    /// The error for a built-in variable that other functions have, or that an earlier release had.
    fn out_of_place(&self, name: Name) -> Option<Diagnostic> {
        let (grammar, text) = (self.grammar_at(name.span)?, self.text(name));
        let error = |message| Diagnostic::error(Code::NotInGodot, name.span, message);
        if let Some((_, advice)) = grammar.retired.iter().find(|it| it.0 == text) {
            let message = format!("{} has no `{text}` of its own", grammar.title);
            return Some(error(message).hint(*advice));
        }
        let all = Vec::from_iter(self.built_ins_named(text));
        if all.is_empty() || all.iter().any(|it| self.is_visible(it)) {
            return None;
        }
        let places = all.iter().map(|it| match it.entry {
            "" => "functions".to_owned(),
            entry => format!("`{entry}()`"),
        });
        let places = Vec::from_iter(places);
        let places = places
            .join(" and ")
            .replacen(" and", ",", places.len().saturating_sub(2));
        let advice = match self.current {
            None => "a `const` cannot be made from it",
            _ if self.is_in_entry() => "a `varying` carries a value on to a later function",
            _ => "pass it to this function as a parameter",
        };
        Some(error(format!("Godot has `{text}` only inside {places}")).hint(advice))
    }

    /// A prelude declares the built-in variables as globals, but they belong to certain functions.
    pub(in crate::check) fn check_stage_variable(&mut self, id: VariableId, name: Name) {
        let variable = &self.variables[id];
        if variable.builtin.is_some() {
            self.cx
                .require_construct(Construct::GlslVariable, name.span);
        } else if self.cx.profile.grammar.is_some()
            && self.cx.is_engine_code(variable.span)
            && let Some(error) = self.out_of_place(name)
        {
            self.cx.tolerate(error);
        }
    }

    pub fn check_grammar_keyword(&mut self, name: Name) {
        let text = self.text(name);
        if let Some(grammar) = self.grammar_at(name.span).filter(|it| it.is_keyword(text)) {
            let message = format!("`{text}` is a keyword in {}", grammar.title);
            self.forbid(name.span, message, "rename it");
        }
    }

    /// Checks a name that is about to be declared, and may hide another.
    pub(in crate::check) fn check_shadowing(&mut self, name: Name, meaning: Meaning) {
        if !self.cx.reads_whole() || self.cx.is_engine_code(name.span) {
            return;
        }
        let is_local = match meaning {
            Meaning::Variable(id) => self.variables[id].storage == Storage::Local,
            Meaning::Function(_) => false,
            _ => return,
        };
        let hidden = self.bindings.get(name.symbol);
        let hidden = hidden.filter(|_| self.rival(name.symbol).is_none());
        let built_in = (self.built_ins_named(self.text(name)))
            .find(|it| !is_local || self.is_visible(it))
            .map(|it| it.entry);
        let construct = match (hidden.map(|it| it.meaning), built_in) {
            (_, Some("")) if is_local && !self.is_in_entry() => Construct::HiddenConstant,
            (_, Some(_)) => {
                let message = format!("`{}` is one of Godot's own variables", self.text(name));
                return self.forbid(name.span, message, "rename it");
            }
            (Some(Meaning::Variable(old)), _) => match self.variables[old].storage {
                Storage::Local | Storage::Parameter(_) => Construct::HiddenLocal,
                _ => Construct::HiddenGlobal,
            },
            _ => return,
        };
        self.require(construct, name.span);
    }

    /// Whether a variable stops a function of its name being called. Godot renames all that a shader
    /// declares, so GLSL's functions are hidden only where Godot itself looks.
    pub(in crate::check) fn hides_function(&self, meaning: Meaning, name: Name) -> bool {
        let is_own = |&id: &_| !self.cx.is_engine_code(self.functions[id].span);
        let mut overloads = self.overloads.get(&name.symbol).into_iter().flatten();
        self.cx.profile.grammar.is_none()
            || matches!(meaning, Meaning::Variable(id) if self.variables[id].storage == Storage::Local)
            || overloads.any(is_own)
    }

    pub(in crate::check) fn check_grammar_function(&mut self, name: Name, function: &Function) {
        let Some(grammar) = self.grammar_at(name.span) else {
            return;
        };
        let is_plain = function.result == Types::VOID && function.parameters.is_empty();
        let types = function.parameters.iter().map(|&id| self.variables[id].ty);
        let mut types = types.chain([function.result]);
        if !is_plain && self.is_entry(&function.name) {
            let message = format!("`{0}` must be declared as `void {0}()`", function.name);
            self.cx.error(Code::EntryPoint, name.span, message);
        } else if lists(grammar.high_end_functions, &function.name) {
            let message = format!("`{}` is one of Godot's own functions", function.name);
            self.forbid(name.span, message, "rename it");
        } else if types.any(|ty| matches!(self.types[ty], Type::Array { .. })) {
            self.require(Construct::ArrayParameter, name.span);
        } else if self.overloads.contains_key(&name.symbol) {
            self.require(Construct::Overload, name.span);
        }
    }
}
