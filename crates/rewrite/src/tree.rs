//! Walks over a typed tree.

use std::collections::HashSet;

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{
    Builtin, Direction, ExprId, ExprKind, StmtId, StmtKind, Storage, VariableId,
};

/// The statements directly inside one.
pub fn children(shader: &Shader, id: StmtId) -> Vec<StmtId> {
    match &shader[id].kind {
        StmtKind::Block(list) => list.clone(),
        StmtKind::If(arms, otherwise) => arms.iter().map(|arm| arm.1).chain(*otherwise).collect(),
        StmtKind::Loop(repeat) => repeat.init.iter().copied().chain([repeat.body]).collect(),
        StmtKind::Switch(_, cases) => cases.iter().flat_map(|case| case.body.clone()).collect(),
        _ => Vec::new(),
    }
}

/// A statement and all those inside it, in the order of the text.
pub fn statements(shader: &Shader, id: StmtId) -> Vec<StmtId> {
    let (mut all, mut waiting) = (Vec::new(), vec![id]);
    while let Some(next) = waiting.pop() {
        all.push(next);
        waiting.extend(children(shader, next).into_iter().rev());
    }
    all
}

/// An expression and all those inside it.
pub fn parts(shader: &Shader, id: ExprId) -> Vec<ExprId> {
    let (mut all, mut done) = (vec![id], 0);
    while let Some(&next) = all.get(done) {
        shader[next].kind.for_each_operand(|it| all.push(it));
        done += 1;
    }
    all
}

/// The expressions that a statement itself evaluates.
pub fn roots(shader: &Shader, id: StmtId) -> Vec<ExprId> {
    match &shader[id].kind {
        StmtKind::Declare(list) => list
            .iter()
            .filter_map(|&it| shader[it].initialiser)
            .collect(),
        StmtKind::Expr(value) | StmtKind::Return(Some(value)) | StmtKind::Switch(value, _) => {
            vec![*value]
        }
        StmtKind::If(arms, _) => arms.iter().map(|arm| arm.0).collect(),
        StmtKind::Loop(repeat) => repeat.condition.into_iter().chain(repeat.step).collect(),
        _ => Vec::new(),
    }
}

/// Every expression in a statement.
pub fn expressions(shader: &Shader, id: StmtId) -> Vec<ExprId> {
    let all = statements(shader, id).into_iter();
    let all = all.flat_map(|id| roots(shader, id));
    all.flat_map(|root| parts(shader, root)).collect()
}

/// The variable that an expression is.
pub fn variable(shader: &Shader, id: ExprId) -> Option<VariableId> {
    match shader[id].kind {
        ExprKind::Variable(variable) => Some(variable),
        _ => None,
    }
}

/// The variables that an expression names.
pub fn variables(shader: &Shader, id: ExprId) -> impl Iterator<Item = VariableId> {
    let all = parts(shader, id).into_iter();
    all.filter_map(|part| variable(shader, part))
}

/// The names of the variables and functions in an expression, which a declaration could hide.
pub fn names(shader: &Shader, id: ExprId) -> impl Iterator<Item = &str> {
    let all = parts(shader, id).into_iter();
    all.filter_map(|part| match shader[part].kind {
        ExprKind::Variable(variable) => Some(shader[variable].name.as_str()),
        ExprKind::Call(function, _) => Some(shader[function].name.as_str()),
        _ => None,
    })
}

/// The variable under any fields, swizzles and indices.
pub fn root(shader: &Shader, id: ExprId) -> Option<VariableId> {
    variable(shader, path(shader, id).last()?)
}

/// The places that an expression itself stores into.
pub fn targets(shader: &Shader, id: ExprId) -> Vec<ExprId> {
    match &shader[id].kind {
        ExprKind::Assign { target, .. } | ExprKind::Increment { target, .. } => vec![*target],
        ExprKind::Builtin(Builtin::Modf, arguments) => arguments[1..].to_vec(),
        ExprKind::Call(function, arguments) => {
            let pairs = shader[*function].parameters.iter().zip(arguments);
            pairs
                .filter(|(id, _)| shader[**id].storage != Storage::Parameter(Direction::In))
                .map(|(_, &argument)| argument)
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The variables that an expression itself stores into.
pub fn written(shader: &Shader, id: ExprId) -> Vec<VariableId> {
    let places = targets(shader, id).into_iter();
    places.filter_map(|it| root(shader, it)).collect()
}

/// A place, and each larger one that it is a part of.
pub fn path(shader: &Shader, id: ExprId) -> impl Iterator<Item = ExprId> {
    std::iter::successors(Some(id), |&id| match shader[id].kind {
        ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) | ExprKind::Index(base, _) => {
            Some(base)
        }
        _ => None,
    })
}

/// Every variable that anything stores into.
pub fn all_written(shader: &Shader) -> HashSet<VariableId> {
    let all = shader.expressions.iter();
    all.flat_map(|(id, _)| written(shader, id)).collect()
}

/// Every expression in the functions that some expressions call, directly or not.
pub fn reached(shader: &Shader, from: &[ExprId]) -> Vec<ExprId> {
    let (mut all, mut seen, mut done) = (from.to_vec(), HashSet::new(), 0);
    while let Some(&next) = all.get(done) {
        if let ExprKind::Call(function, _) = shader[next].kind
            && let Some(body) = shader[function].body.filter(|_| seen.insert(function))
        {
            all.extend(expressions(shader, body));
        }
        done += 1;
    }
    all.split_off(from.len())
}

/// Whether a function that some expressions call, directly or not, has a statement of some kind.
pub fn reaches(shader: &Shader, from: &[ExprId], wanted: fn(&StmtKind) -> bool) -> bool {
    let all = from.iter().copied().chain(reached(shader, from));
    let bodies = all.filter_map(|id| match shader[id].kind {
        ExprKind::Call(function, _) => shader[function].body,
        _ => None,
    });
    let mut all = bodies.flat_map(|body| statements(shader, body));
    all.any(|id| wanted(&shader[id].kind))
}

/// Whether some expressions can be evaluated where they were not: they change nothing, and they end.
pub fn is_harmless(shader: &Shader, all: &[ExprId]) -> bool {
    !has_effects(shader, all) && !reaches(shader, all, |it| matches!(it, StmtKind::Loop(_)))
}

/// Whether one of these expressions itself, or a function that it calls, changes anything or discards.
pub fn has_effects(shader: &Shader, all: &[ExprId]) -> bool {
    let is_outer = |id| {
        !matches!(
            shader[id as VariableId].storage,
            Storage::Local | Storage::Parameter(_)
        )
    };
    all.iter().any(|&id| !written(shader, id).is_empty())
        || reached(shader, all)
            .into_iter()
            .flat_map(|id| written(shader, id))
            .any(is_outer)
        || reaches(shader, all, |it| matches!(it, StmtKind::Discard))
}

/// The `break`s that leave a statement itself.
pub fn breaks(shader: &Shader, id: StmtId) -> Vec<StmtId> {
    match shader[id].kind {
        StmtKind::Break => vec![id],
        StmtKind::Loop(_) | StmtKind::Switch(..) => Vec::new(),
        _ => children(shader, id)
            .into_iter()
            .flat_map(|id| breaks(shader, id))
            .collect(),
    }
}

/// The `continue`s that leave a statement itself.
pub fn continues(shader: &Shader, id: StmtId) -> Vec<StmtId> {
    match shader[id].kind {
        StmtKind::Continue => vec![id],
        StmtKind::Loop(_) => Vec::new(),
        _ => children(shader, id)
            .into_iter()
            .flat_map(|id| continues(shader, id))
            .collect(),
    }
}

/// Whether a statement is a `return`.
pub fn is_return(shader: &Shader, id: StmtId) -> bool {
    matches!(shader[id].kind, StmtKind::Return(_))
}

/// The statements after which a function ends without running any other.
pub fn tails(shader: &Shader, id: StmtId) -> Vec<StmtId> {
    match &shader[id].kind {
        StmtKind::Block(list) if !list.is_empty() => tails(shader, list[list.len() - 1]),
        StmtKind::If(_, Some(_)) => {
            let bodies = children(shader, id).into_iter();
            bodies.flat_map(|body| tails(shader, body)).collect()
        }
        _ => vec![id],
    }
}

/// The variables that a statement itself declares.
pub fn declared(shader: &Shader, id: StmtId) -> &[VariableId] {
    match &shader[id].kind {
        StmtKind::Declare(list) => list,
        _ => &[],
    }
}

/// The variable and the value of a statement that is just `variable = value;`.
pub fn assignment(shader: &Shader, id: StmtId) -> Option<(VariableId, ExprId)> {
    let StmtKind::Expr(expression) = shader[id].kind else {
        return None;
    };
    match shader[expression].kind {
        ExprKind::Assign {
            target,
            op: None,
            value,
        } => Some((variable(shader, target)?, value)),
        _ => None,
    }
}
