//! What depends on the stage that runs a function, or on whether any does.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::{Code, Diagnostic, Span};

use crate::Stage;
use crate::check::Checker;
use crate::grammar::Construct;
use crate::tree::{
    ExprId, ExprKind, FunctionId, Id, Interpolation, Storage, Type, Variable, VariableId,
};

#[derive(Default)]
pub(super) struct Stages {
    /// The function that is being checked.
    function: Option<FunctionId>,
    /// Its expressions that an assignment starts with, as `a` in `a = 1.0` and `a[0] = 1.0`.
    targets: FxHashSet<ExprId>,
    /// Those that are the initial values of its variables, which Godot does not work out.
    initial: FxHashSet<ExprId>,
    /// The stage that sets each varying.
    setters: FxHashMap<VariableId, Stage>,
    /// The first varying that each function names, until `vertex()` has called that.
    first_varyings: FxHashMap<FunctionId, (VariableId, Span)>,
    called_by_vertex: FxHashSet<FunctionId>,
    /// Faults that count only if a function is reached: from `vertex()`, or from any entry point.
    faults: Vec<(FunctionId, Option<Stage>, Diagnostic)>,
}

impl Checker<'_, '_> {
    /// Starts on a global declaration, whose expressions begin at that index.
    pub(super) fn begin_body(&mut self, function: Option<FunctionId>, first: usize) {
        let targets = (first..self.expressions.len()).filter_map(|index| {
            let ExprKind::Assign { target, .. } = self.expressions[Id::new(index)].kind else {
                return None;
            };
            Some(match self.expressions[target].kind {
                ExprKind::Index(base, _) => base,
                _ => target,
            })
        });
        self.reading.stages.targets = targets.collect();
        self.reading.stages.function = function;
    }

    pub(super) fn note_initial(&mut self, value: ExprId) {
        self.reading.stages.initial.insert(value);
    }

    pub(super) fn is_initial(&self, value: ExprId) -> bool {
        self.reading.stages.initial.contains(&value)
    }

    fn function_name(&self) -> &str {
        let function = self.reading.stages.function;
        function.map_or("", |id| &self.functions[id].name)
    }

    /// The stage whose own function is being checked.
    fn stage(&self) -> Option<Stage> {
        let name = Some(self.function_name()).filter(|name| self.is_entry(name));
        match name? {
            "vertex" => Some(Stage::Vertex),
            "fragment" => Some(Stage::Fragment),
            _ => None,
        }
    }

    fn defer(&mut self, stage: Option<Stage>, error: Diagnostic) {
        match self.reading.stages.function {
            Some(function) => self.reading.stages.faults.push((function, stage, error)),
            None => self.cx.strict(error),
        }
    }

    /// Refuses what Godot lets pass and a driver does not, if a driver is ever given it.
    pub(super) fn require_of_driver(&mut self, construct: Construct, span: Span) {
        if let Some(error) = self.lack(construct, span) {
            self.defer(None, error);
        }
    }

    pub(super) fn keep_from_vertex(&mut self, what: &str, span: Span) {
        let message =
            format!("{what} cannot be used in `vertex()`, or in a function that it calls");
        let error = Diagnostic::error(Code::WrongStage, span, message);
        self.defer(Some(Stage::Vertex), error);
    }

    pub(super) fn check_varying(&mut self, id: VariableId) {
        let variable = &self.variables[id];
        let (span, summary) = (variable.span, self.types.summary(variable.ty));
        if summary.has_bool && variable.interpolation == Interpolation::Flat {
            self.forbid(span, "in Godot, a `bool` cannot be `flat`", "use an `int`");
        }
        self.require(Construct::Varying, span);
    }

    /// The varying that an argument is, or is an element of.
    pub(super) fn varying_at(&self, argument: ExprId) -> Option<VariableId> {
        let id = self.named_by(argument);
        id.filter(|&id| self.variables[id].storage == Storage::Input)
    }

    fn setter(&self, varying: VariableId) -> Option<Stage> {
        self.reading.stages.setters.get(&varying).copied()
    }

    pub(super) fn check_mention(&mut self, id: VariableId, mention: ExprId) {
        let (span, variable) = (self.span(mention), &self.variables[id]);
        match variable.storage {
            Storage::Local if self.is_built_in_name(&variable.name) => {
                self.require_of_driver(Construct::RenamedLocal, span);
            }
            Storage::Uniform if self.reading.hints.sampling(id).reads_screen() => {
                self.keep_from_vertex("the screen", span);
            }
            Storage::Input => {
                let is_bool = self.types.summary(variable.ty).has_bool;
                let stages = &mut self.reading.stages;
                if let Some(function) = stages.function {
                    stages.first_varyings.entry(function).or_insert((id, span));
                }
                if stages.targets.contains(&mention) {
                    self.set_varying(id);
                } else if is_bool && self.setter(id).is_none() {
                    self.require(Construct::VaryingStage, span);
                } else if self.setter(id) == Some(Stage::Fragment) {
                    self.keep_from_vertex("a varying that `fragment()` sets", span);
                }
            }
            _ => {}
        }
    }

    pub(super) fn check_written(&mut self, target: ExprId) {
        let root = self.root(target);
        let Some(id) = root.filter(|&id| self.variables[id].storage == Storage::Input) else {
            return;
        };
        if !self.set_varying(id) {
            self.require(Construct::VaryingStage, self.span(target));
        }
    }

    /// Returns whether this function may.
    fn set_varying(&mut self, id: VariableId) -> bool {
        let is_bool = self.types.summary(self.variables[id].ty).has_bool;
        self.stage().is_some_and(|stage| {
            *self.reading.stages.setters.entry(id).or_insert(stage) == stage
                && !(is_bool && stage == Stage::Vertex)
        })
    }

    pub(super) fn check_passed_varying(&mut self, argument: ExprId, is_output: bool) {
        let Some(setter) = self.varying_at(argument).map(|id| self.setter(id)) else {
            return;
        };
        let is_allowed = match setter {
            _ if is_output => setter.is_some() && setter == self.stage(),
            Some(Stage::Fragment) => self.is_entry(self.function_name()),
            _ => true,
        };
        if !is_allowed {
            self.require(Construct::VaryingStage, self.span(argument));
        }
    }

    /// At each call in `vertex()`, the first varying that it names must have been set there. So
    /// must the first in each function that the call reaches.
    pub(super) fn check_call_in_stage(&mut self, callee: Option<FunctionId>) {
        if self.stage() != Some(Stage::Vertex) {
            return;
        }
        let mut seen = std::mem::take(&mut self.reading.stages.called_by_vertex);
        let reached = self.reach(Vec::from_iter(callee), &mut seen);
        self.reading.stages.called_by_vertex = seen;
        for function in reached.into_iter().chain(self.reading.stages.function) {
            if let Some((id, span)) = self.reading.stages.first_varyings.remove(&function)
                && self.setter(id) != Some(Stage::Vertex)
                && self.grammar_lacks(Construct::VaryingStage)
            {
                let name = &self.variables[id].name;
                let message =
                    format!("Godot needs `{name}` to be set before `vertex()` makes a call");
                let advice = format!("start `vertex()` by giving all of `{name}` a value");
                self.forbid(span, message, &advice);
            }
        }
    }

    /// The functions that these reach, themselves too, but for those seen before.
    fn reach(
        &self,
        mut waiting: Vec<FunctionId>,
        seen: &mut FxHashSet<FunctionId>,
    ) -> Vec<FunctionId> {
        let mut reached = Vec::new();
        while let Some(function) = waiting.pop() {
            if seen.insert(function) {
                reached.push(function);
                waiting.extend(
                    self.references[function.index()]
                        .calls
                        .iter()
                        .map(|it| it.0),
                );
            }
        }
        reached
    }

    /// Reports what could not be told before the whole text was read.
    pub fn end_whole(&mut self) {
        let [from_vertex, from_any] = [Some("vertex"), None].map(|only| {
            let entries = self.functions.iter().filter(|(_, function)| {
                self.is_entry(&function.name) && only.is_none_or(|name| name == function.name)
            });
            let mut seen = FxHashSet::default();
            self.reach(entries.map(|(id, _)| id).collect(), &mut seen);
            seen
        });
        for (function, stage, error) in std::mem::take(&mut self.reading.stages.faults) {
            if stage
                .map_or(&from_any, |_| &from_vertex)
                .contains(&function)
            {
                self.cx.strict(error);
            }
        }
        for id in self.globals.clone() {
            let Variable {
                ty,
                storage,
                interpolation,
                span,
                ..
            } = self.variables[id];
            if storage == Storage::Input
                && matches!(self.types[self.types.innermost(ty)], Type::Numeric(it) if it.scalar.is_integer())
                && interpolation != Interpolation::Flat
                && self.setter(id) != Some(Stage::Fragment)
            {
                let message = "integers cannot be interpolated";
                let error = Diagnostic::error(Code::InterfaceType, span, message);
                self.cx.strict(error.hint("put `flat` after `varying`"));
            }
        }
    }
}
