//! What can only be checked once the whole stage has been read.

use shadewright_source::{Code, Diagnostic, Span};

use super::Checker;
use crate::preprocess::Preprocessed;
use crate::tree::{BuiltinVariable, ExprKind, FunctionId, Id, Storage, Tree, Type, Variable};
use crate::{Scopes, Stage, limits};

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    Open,
    /// With the length of the longest chain of calls that starts there.
    Done(usize),
}

impl Checker<'_, '_> {
    /// The tree, its entry point and its scopes.
    pub fn finish(mut self, text: Preprocessed) -> (Tree, Option<FunctionId>, Scopes) {
        self.report_reserved_names();
        self.check_call_graph();
        let main = self.find_main().filter(|_| !self.cx.reads_whole());
        if let Some(main) = main.filter(|_| !self.cx.has_errors()) {
            self.check_program(main);
        }
        let tree = Tree {
            stage: self.cx.stage,
            version: self.cx.version(),
            types: self.types,
            variables: self.variables,
            functions: self.functions,
            expressions: self.expressions,
            statements: self.statements,
            blocks: self.blocks,
            globals: self.globals,
            comments: text.comments,
            inactive: text.inactive,
            defines: text.defines,
            annotations: self.annotations,
        };
        (tree, main, self.scopes)
    }

    fn find_main(&self) -> Option<FunctionId> {
        let mut overloads = self.overloads.get(&self.cx.names.find("main")?)?.iter();
        overloads
            .find(|&&id| self.functions[id].body.is_some())
            .copied()
    }

    fn check_program(&mut self, main: FunctionId) {
        if self.cx.is_known_compiler() {
            let calls = self.references.iter().flat_map(|it| &it.calls);
            let mut undefined = calls.filter(|call| self.functions[call.0].body.is_none());
            // These compilers look at functions that nothing calls, too.
            if let Some(&(id, span)) = undefined.next() {
                return self.report_undefined(id, span);
            }
        }
        self.mark_used(main);
        self.size_arrays();
        for &id in &self.globals {
            let variable = &mut self.variables[id];
            variable.invariant |= self.cx.all_invariant && variable.storage == Storage::Output;
        }
        if self.cx.stage == Stage::Fragment {
            self.check_output_kinds();
            self.check_output_locations();
        }
    }

    /// Refuses recursion, and chains of calls past the limit.
    fn check_call_graph(&mut self) {
        let mut visits = vec![Visit::New; self.functions.len()];
        for root in 0..visits.len() {
            // Each open function, and how many of its calls have been followed.
            let mut path = Vec::from_iter((visits[root] == Visit::New).then_some((root, 0)));
            while let Some((function, followed)) = path.pop() {
                visits[function] = Visit::Open;
                let calls = &self.references[function].calls;
                let Some(&(callee, span)) = calls.get(followed) else {
                    let depths = calls.iter().map(|call| {
                        if let Visit::Done(depth) = visits[call.0.index()] {
                            depth
                        } else {
                            0
                        }
                    });
                    let depth = depths.max().unwrap_or(0) + 1;
                    if depth > limits::NESTING + 1 {
                        return self
                            .cx
                            .halt_too_deep(self.functions[Id::new(function)].span, "calls");
                    }
                    visits[function] = Visit::Done(depth);
                    continue;
                };
                path.push((function, followed + 1));
                match visits[callee.index()] {
                    Visit::New => path.push((callee.index(), 0)),
                    Visit::Open => return self.report_recursion(callee, span, &path),
                    Visit::Done(_) => {}
                }
            }
        }
    }

    fn report_recursion(&mut self, callee: FunctionId, span: Span, path: &[(usize, usize)]) {
        const MOST_LISTED: usize = 8;
        let name = |index: usize| self.functions[Id::new(index)].name.as_str();
        let others = path
            .iter()
            .skip_while(|open| open.0 != callee.index())
            .skip(1)
            .take(MOST_LISTED);
        let others: Vec<_> = others.map(|open| name(open.0)).collect();
        let through = if others.is_empty() {
            String::new()
        } else {
            format!(", through `{}`", others.join("`, `"))
        };
        let error = Diagnostic::error(
            Code::Recursion,
            span,
            format!("`{}` calls itself{through}", name(callee.index())),
        );
        self.cx
            .report(error.hint("GLSL has no recursion; use a loop"));
    }

    /// Marks the variables that `main` reaches, and reports the functions that it lacks.
    fn mark_used(&mut self, main: FunctionId) {
        let mut waiting = vec![
            std::mem::take(&mut self.global_references),
            std::mem::take(&mut self.references[main.index()]),
        ];
        while let Some(references) = waiting.pop() {
            for id in references.variables {
                self.variables[id].used = true;
            }
            for (id, span) in references.calls {
                if self.functions[id].body.is_none() {
                    return self.report_undefined(id, span);
                }
                waiting.push(std::mem::take(&mut self.references[id.index()]));
            }
        }
    }

    fn report_undefined(&mut self, id: FunctionId, call: Span) {
        let signature = self.spelled_signature(id);
        let message = format!("`{signature}` is called, but never defined");
        let error = Diagnostic::error(Code::UndefinedFunction, call, message);
        let mut defined = self.functions.iter().filter(|it| it.1.body.is_some());
        let namesake = defined.find(|(_, other)| other.name == self.functions[id].name);
        self.cx.report(match namesake {
            Some((_, other)) => error.hint_at(other.span, "this one has other parameters"),
            None => error,
        });
    }

    /// Gives each array declared with `[]` the length that its indices call for.
    fn size_arrays(&mut self) {
        if self.implied_lengths.is_empty() {
            return;
        }
        for (id, length) in std::mem::take(&mut self.implied_lengths) {
            let Variable { ty, span, .. } = self.variables[id];
            if let Type::Array { element, .. } = self.types[ty] {
                self.variables[id].ty = self.sized_array(element, length, span);
                self.count_scalars(self.variables[id].ty, span);
            }
        }
        for id in (0..self.expressions.len()).map(Id::new) {
            if let ExprKind::Variable(variable) = self.expressions[id].kind {
                self.expressions[id].ty = self.variables[variable].ty;
            }
        }
    }

    /// A stage writes `gl_FragColor`, or `gl_FragData`, or outputs of its own.
    fn check_output_kinds(&mut self) {
        let written = self
            .globals
            .iter()
            .filter(|id| self.written.contains(id))
            .map(|&id| &self.variables[id]);
        let mut colours = written.filter(|output| {
            output.storage == Storage::Output && output.builtin != Some(BuiltinVariable::FragDepth)
        });
        let Some(first) = colours.next() else { return };
        if let Some(other) = colours.find(|other| other.builtin != first.builtin) {
            let message = format!(
                "a shader cannot write both `{}` and `{}`",
                first.name, other.name
            );
            self.cx
                .strict(Diagnostic::error(Code::MixedOutputs, other.span, message));
        }
    }

    fn check_output_locations(&mut self) {
        let globals = self.globals.iter().map(|&id| &self.variables[id]);
        let outputs: Vec<_> = globals
            .filter(|output| output.storage == Storage::Output && output.builtin.is_none())
            .collect();
        let mut taken = [false; limits::DRAW_BUFFERS as usize];
        for output in &outputs {
            let count = if let Type::Array { length, .. } = self.types[output.ty] {
                length as usize
            } else {
                1
            };
            let Some(first) = output.location.map(|location| location as usize) else {
                if outputs.len() > 1 && self.cx.version().is_es() {
                    self.cx.strict_error(
                        Code::OutputLocation,
                        output.span,
                        "with several outputs, each needs `layout(location = N)`",
                    );
                }
                continue;
            };
            match taken.get_mut(first..first + count) {
                Some(slots) if !slots.contains(&true) => slots.fill(true),
                Some(_) => self.cx.strict_error(
                    Code::OutputLocation,
                    output.span,
                    "another output has this location",
                ),
                None => self.cx.error(
                    Code::OutputLocation,
                    output.span,
                    format!("outputs have locations 0 to {}", limits::DRAW_BUFFERS - 1),
                ),
            }
        }
    }
}
