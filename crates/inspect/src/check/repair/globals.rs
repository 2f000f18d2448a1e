//! Initial values that GLSL ES cannot have: those of arrays, and of globals unless constant.

use std::collections::HashSet;

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{
    Builtin, Direction, ExprId, ExprKind, Function, StmtKind, Storage, Type, Variable, VariableId,
};

use super::Replacement;
use super::conditions::{are_compiled_together, unseen_uses};
use super::{Repair, Site, insert};

/// Makes constants of the globals that the refused value needs, if it can be one. Otherwise every
/// value that cannot is assigned as the entry point starts, in the order declared.
pub(super) fn initialise_later(site: &Site<'_>, moves_arrays: bool) -> Option<Repair> {
    let mut edits = Vec::new();
    let mut advice = "assign it at the start of the entry point";
    let stages = site
        .stages()
        .map(|stage| Globals::of(site, stage, moves_arrays));
    let holds_site = |globals: &Globals<'_>| {
        let mut all = globals.stage.interface(Storage::Global);
        all.find(|(_, each)| {
            each.initialiser
                .is_some_and(|id| site.is_in(globals.stage[id].span))
        })
        .map(|(id, _)| id)
    };
    let (first, id) = stages
        .iter()
        .find_map(|each| Some((each, holds_site(each)?)))?;
    if first.constants.contains(&id) {
        advice = "declare what it is made from as `const`";
        first.make_constants(site, id, &mut edits)?;
    } else {
        for globals in &stages {
            globals.move_to_entry(site, &mut edits)?;
        }
    }
    Repair::new(advice, edits)
}

/// Fills a local array one element at a time.
pub(super) fn fill_local_array(site: &Site<'_>) -> Option<Repair> {
    let (stage, variable) =
        site.variable(|each| each.storage == Storage::Local && site.is_in(each.declaration))?;
    let is_statement = stage.statements.iter().any(|(_, statement)| {
        matches!(&statement.kind, StmtKind::Declare(list) if list.len() == 1 && stage[list[0]].span == variable.span)
    });
    let (removal, assignments) = split(site, stage, variable)?;
    let declaration = site.bytes(variable.declaration)?;
    let is_array = matches!(stage[variable.ty], Type::Array { .. });
    let lines = lines(&assignments, site.indent(declaration.start));
    let end = site.after_line(declaration.end).unwrap_or(declaration.end);
    let edits = [removal, insert(end, lines)].into_iter();
    Repair::new(
        "assign each element",
        edits.filter(|_| is_statement && is_array),
    )
}

fn lines(statements: &[String], indent: &str) -> String {
    let parts = statements.iter().flat_map(|each| ["\n", indent, each]);
    parts.collect()
}

/// One stage's globals.
struct Globals<'a> {
    stage: &'a Shader,
    /// Those that are `const`, or could be.
    constants: HashSet<VariableId>,
}

impl<'a> Globals<'a> {
    fn of(site: &Site<'_>, stage: &'a Shader, moves_arrays: bool) -> Self {
        let written: HashSet<_> = site.stages().into_iter().flat_map(written_names).collect();
        let mut constants = HashSet::new();
        for (id, variable) in stage.interface(Storage::Global) {
            let is_moved = moves_arrays && matches!(stage[variable.ty], Type::Array { .. });
            let is_fixed = variable.is_const
                || !written.contains(variable.name.as_str()) && is_alone(stage, variable);
            let is_known = |part: ExprId| match stage[part].kind {
                ExprKind::Variable(other) => constants.contains(&other),
                ExprKind::Call(..) | ExprKind::Texture(_) | ExprKind::Assign { .. } => false,
                _ => true,
            };
            let parts = variable.initialiser.map(|value| parts(stage, value));
            if !is_moved && is_fixed && parts.is_some_and(|all| all.into_iter().all(is_known)) {
                constants.insert(id);
            }
        }
        Self { stage, constants }
    }

    /// Adds `const` to all that a global's value is made from.
    fn make_constants(
        &self,
        site: &Site<'_>,
        id: VariableId,
        edits: &mut Vec<Replacement>,
    ) -> Option<()> {
        let (mut waiting, mut seen) = (vec![id], HashSet::new());
        while let Some(next) = waiting.pop() {
            for used in variables(self.stage, self.stage[next].initialiser?) {
                if !self.stage[used].is_const && seen.insert(used) {
                    // Another build may assign to it.
                    unseen_uses(site, &self.stage[used].name)
                        .next()
                        .is_none()
                        .then_some(())?;
                    edits.push(insert(
                        site.bytes(self.stage[used].declaration)?.start,
                        "const ",
                    ));
                    waiting.push(used);
                }
            }
        }
        Some(())
    }

    fn move_to_entry(&self, site: &Site<'_>, edits: &mut Vec<Replacement>) -> Option<()> {
        let stage = self.stage;
        let moved = stage.interface(Storage::Global).filter(|(id, variable)| {
            let mut used = variable
                .initialiser
                .into_iter()
                .flat_map(|value| parts(stage, value));
            let is_array = matches!(stage[variable.ty], Type::Array { .. });
            let needs_running = used.any(|part| match stage[part].kind {
                ExprKind::Variable(other) => {
                    !stage[other].is_const || !self.constants.contains(&other)
                }
                ExprKind::Call(..) | ExprKind::Texture(_) => true,
                _ => is_array,
            });
            needs_running && !self.constants.contains(id)
        });
        let moved: Vec<_> = moved.map(|(_, variable)| variable).collect();
        if moved.iter().all(|each| site.bytes(each.span).is_none()) {
            return Some(());
        }
        let entry = entry(site, stage)?;
        let body = site.bytes(stage[entry.body?].span)?;
        let is_hidden = |name: &str| entry.parameters.iter().any(|&id| stage[id].name == name);
        let mut assignments = Vec::new();
        for variable in moved {
            let declaration = site.bytes(variable.declaration)?;
            let mut names = site.words(declaration.clone()).map(|(_, word)| word);
            let is_in_reach = declaration.end <= body.start && !names.any(is_hidden);
            (is_in_reach && are_compiled_together(site, declaration.start, body.start))
                .then_some(())?;
            // Outside a function, another build would read it before it is assigned.
            unseen_uses(site, &variable.name)
                .all(|at| is_in_function(site, at))
                .then_some(())?;
            let (removal, statements) = split(site, stage, variable)?;
            edits.push(removal);
            assignments.extend(statements);
        }
        let inside = &site.text()[body.start + 1..body.end];
        let first = body.end - inside.trim_start().len();
        let open = site.after_line(body.start + 1).unwrap_or(body.start + 1);
        edits.push(insert(open, lines(&assignments, site.indent(first))));
        Some(())
    }
}

/// The user's function that runs first.
fn entry<'a>(site: &Site<'_>, stage: &'a Shader) -> Option<&'a Function> {
    let sources = &site.compiled.sources;
    let called = stage
        .expressions
        .iter()
        .filter_map(|(_, call)| match call.kind {
            ExprKind::Call(id, _) if sources.visible(call.span).is_none() => Some(id),
            _ => None,
        });
    let mut functions = [stage.main].into_iter().chain(called).map(|id| &stage[id]);
    functions.find(|function| site.bytes(function.span).is_some())
}

fn is_in_function(site: &Site<'_>, at: usize) -> bool {
    site.stages().into_iter().any(|stage| {
        let bodies = stage.functions.iter().filter_map(|(_, own)| own.body);
        let mut bodies = bodies.filter_map(|body| site.bytes(stage[body].span));
        bodies.any(|body| body.contains(&at))
    })
}

/// The edit that takes a variable's value from its declaration, and the statements that assign it.
fn split(
    site: &Site<'_>,
    stage: &Shader,
    variable: &Variable,
) -> Option<(Replacement, Vec<String>)> {
    let (name, value) = (&variable.name, &stage[variable.initialiser?]);
    let (declared, whole) = (site.bytes(variable.span)?, site.bytes(value.span)?);
    (declared.end < whole.start).then_some(())?;
    let (ty, suffix, assignments) = match (stage[variable.ty], &value.kind) {
        (Type::Array { element, length }, ExprKind::Construct(items)) => {
            let assignment = |(index, &item): (usize, &ExprId)| {
                let bytes = site
                    .bytes(stage[item].span)
                    .filter(|bytes| *bytes != whole)?;
                Some(format!("{name}[{index}] = {};", &site.text()[bytes]))
            };
            let assignments = items.iter().enumerate().map(assignment);
            (
                element,
                format!("[{length}]"),
                assignments.collect::<Option<_>>()?,
            )
        }
        (Type::Array { .. }, _) => return None,
        _ => {
            let assignments = vec![format!("{name} = {};", &site.text()[whole.clone()])];
            if !variable.is_const {
                return Some(((declared.end..whole.end, String::new()), assignments));
            }
            (variable.ty, String::new(), assignments)
        }
    };
    let start = site
        .bytes(variable.declaration)
        .filter(|_| is_alone(stage, variable))?
        .start;
    let words = site.words(start..declared.start).map(|(_, word)| word);
    let mut words: Vec<_> = words
        .filter(|word| super::precision::is_precision(word))
        .collect();
    let ty = stage.types.name(ty);
    words.push(&ty);
    let declarator = format!("{} {name}{suffix}", words.join(" "));
    Some(((start..whole.end, declarator), assignments))
}

fn is_alone(stage: &Shader, variable: &Variable) -> bool {
    let all = stage.variables.iter();
    all.filter(|(_, other)| other.declaration == variable.declaration)
        .count()
        == 1
}

/// An expression and all those inside it.
fn parts(stage: &Shader, id: ExprId) -> Vec<ExprId> {
    let (mut all, mut done) = (vec![id], 0);
    while let Some(&next) = all.get(done) {
        stage[next]
            .kind
            .for_each_operand(|operand| all.push(operand));
        done += 1;
    }
    all
}

fn variables(stage: &Shader, id: ExprId) -> impl Iterator<Item = VariableId> {
    parts(stage, id)
        .into_iter()
        .filter_map(|part| match stage[part].kind {
            ExprKind::Variable(variable) => Some(variable),
            _ => None,
        })
}

/// The globals that a stage may store into.
fn written_names(stage: &Shader) -> impl Iterator<Item = &str> {
    let places = stage
        .expressions
        .iter()
        .flat_map(|(_, expression)| match &expression.kind {
            ExprKind::Assign { target, .. } | ExprKind::Increment { target, .. } => vec![*target],
            ExprKind::Builtin(Builtin::Modf, arguments) => arguments[1..].to_vec(),
            ExprKind::Call(function, arguments) => {
                let pairs = stage[*function].parameters.iter().zip(arguments);
                let outputs = pairs
                    .filter(|(id, _)| stage[**id].storage != Storage::Parameter(Direction::In));
                outputs.map(|(_, &argument)| argument).collect()
            }
            _ => Vec::new(),
        });
    let written = places
        .flat_map(|place| variables(stage, place))
        .map(|id| &stage[id]);
    let globals = written.filter(|variable| variable.storage == Storage::Global);
    globals.map(|variable| variable.name.as_str())
}
