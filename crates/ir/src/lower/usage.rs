//! What must be known of a tree before its first statement is lowered.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_glsl::tree::{
    Builtin, Direction, ExprId, ExprKind, FunctionId, Shader, StmtId, StmtKind, Storage, Type,
    VariableId,
};

/// Arrays no longer than this are indexed by selecting among their elements.
pub(super) const SELECTED_ELEMENTS: u32 = 4;

/// What a shader does with a variable, anywhere in its text.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    /// Whether anything but its initialiser writes it.
    pub is_written: bool,
    /// Whether a long array in it is given an index that may not be constant.
    pub is_indexed: bool,
}

/// The usage of each variable.
pub(super) fn analyse(shader: &Shader) -> Vec<Usage> {
    let mut usage = vec![Usage::default(); shader.variables.len()];
    for (id, expression) in shader.expressions.iter() {
        for_each_written(shader, id, |variable| {
            usage[variable.index()].is_written = true
        });
        if let ExprKind::Index(array, index) = expression.kind
            && matches!(shader[shader[array].ty], Type::Array { length, .. } if length > SELECTED_ELEMENTS)
            && !matches!(shader[index].kind, ExprKind::Literal(_))
            && let Some(variable) = root(shader, array)
        {
            usage[variable.index()].is_indexed = true;
        }
    }
    usage
}

/// The variable under any fields, swizzles and indices.
pub(super) fn root(shader: &Shader, mut id: ExprId) -> Option<VariableId> {
    loop {
        match shader[id].kind {
            ExprKind::Variable(variable) => return Some(variable),
            ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) | ExprKind::Index(base, _) => {
                id = base
            }
            _ => return None,
        }
    }
}

/// Calls `visit` with the variables that an expression itself writes, leaving aside its operands.
fn for_each_written(shader: &Shader, id: ExprId, mut visit: impl FnMut(VariableId)) {
    let mut place = |target| root(shader, target).into_iter().for_each(&mut visit);
    match &shader[id].kind {
        ExprKind::Assign { target, .. } | ExprKind::Increment { target, .. } => place(*target),
        ExprKind::Builtin(Builtin::Modf, arguments) => place(arguments[1]),
        ExprKind::Call(function, arguments) => {
            for (&parameter, &argument) in shader[*function].parameters.iter().zip(arguments) {
                if shader[parameter].storage != Storage::Parameter(Direction::In) {
                    place(argument);
                }
            }
        }
        _ => {}
    }
}

/// A statement or an expression.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Statement(StmtId),
    Expression(ExprId),
}

/// Calls `visit` with each part inside these, and goes on into any statement that it returns.
fn walk(shader: &Shader, mut pending: Vec<Part>, mut visit: impl FnMut(Part) -> Option<StmtId>) {
    use Part::*;
    while let Some(part) = pending.pop() {
        pending.extend(visit(part).map(Statement));
        let kind = match part {
            Statement(id) => &shader[id].kind,
            Expression(id) => {
                shader[id]
                    .kind
                    .for_each_operand(|operand| pending.push(Expression(operand)));
                continue;
            }
        };
        match kind {
            StmtKind::Block(statements) => {
                pending.extend(statements.iter().copied().map(Statement))
            }
            StmtKind::Declare(variables) => pending.extend(
                variables
                    .iter()
                    .filter_map(|&id| shader[id].initialiser)
                    .map(Expression),
            ),
            StmtKind::Expr(id) | StmtKind::Return(Some(id)) => pending.push(Expression(*id)),
            StmtKind::If(arms, otherwise) => {
                pending.extend(
                    arms.iter()
                        .flat_map(|arm| [Expression(arm.0), Statement(arm.1)]),
                );
                pending.extend(otherwise.map(Statement));
            }
            StmtKind::Loop(repeat) => {
                pending.extend(
                    repeat
                        .init
                        .iter()
                        .chain([&repeat.body])
                        .copied()
                        .map(Statement),
                );
                pending.extend(
                    repeat
                        .condition
                        .into_iter()
                        .chain(repeat.step)
                        .map(Expression),
                );
            }
            StmtKind::Switch(selector, cases) => {
                pending.push(Expression(*selector));
                pending.extend(
                    cases
                        .iter()
                        .flat_map(|case| &case.body)
                        .copied()
                        .map(Statement),
                );
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Return(None) | StmtKind::Discard => {}
        }
    }
}

/// The variables declared outside these parts that they write, or that what they call writes.
pub(super) fn written_by(shader: &Shader, parts: Vec<Part>) -> Vec<VariableId> {
    let mut written = Vec::new();
    let mut seen = FxHashSet::default();
    let mut inner = FxHashSet::<VariableId>::default();
    let mut called = FxHashSet::default();
    walk(shader, parts, |part| {
        match part {
            Part::Statement(id) => {
                if let StmtKind::Declare(variables) = &shader[id].kind {
                    inner.extend(variables);
                }
            }
            Part::Expression(id) => {
                for_each_written(shader, id, |variable| {
                    written.extend(seen.insert(variable).then_some(variable))
                });
                if let ExprKind::Call(function, _) = shader[id].kind
                    && called.insert(function)
                {
                    inner.extend(&shader[function].parameters);
                    return shader[function].body;
                }
            }
        }
        None
    });
    written.retain(|variable| !inner.contains(variable));
    written
}

/// How many calls and operators `main` has once its calls are inlined, found without inlining them.
pub(super) fn inlined_size(shader: &Shader) -> usize {
    function_size(shader, shader.main, &mut FxHashMap::default())
}

fn function_size(
    shader: &Shader,
    function: FunctionId,
    sizes: &mut FxHashMap<FunctionId, usize>,
) -> usize {
    if let Some(&size) = sizes.get(&function) {
        return size;
    }
    let mut size = 0;
    let mut callees = Vec::new();
    let body = shader[function].body;
    walk(
        shader,
        body.into_iter().map(Part::Statement).collect(),
        |part| {
            if let Part::Expression(id) = part {
                match &shader[id].kind {
                    ExprKind::Call(callee, _) => callees.push(*callee),
                    ExprKind::Binary(_, steps) => size += steps.len(),
                    _ => {}
                }
            }
            None
        },
    );
    size += callees.len();
    for callee in callees {
        size = size.saturating_add(function_size(shader, callee, sizes));
    }
    sizes.insert(function, size);
    size
}
