//! Walks over a typed tree.

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{
    Builtin, Direction, ExprId, ExprKind, StmtId, StmtKind, Storage, VariableId,
};

/// Calls `visit` with a statement and each one inside it.
pub fn each_statement(shader: &Shader, id: StmtId, visit: &mut impl FnMut(StmtId)) {
    visit(id);
    let inner: Vec<StmtId> = match &shader[id].kind {
        StmtKind::Block(list) => list.clone(),
        StmtKind::If(arms, otherwise) => arms.iter().map(|arm| arm.1).chain(*otherwise).collect(),
        StmtKind::Loop(repeat) => repeat.init.iter().copied().chain([repeat.body]).collect(),
        StmtKind::Switch(_, cases) => cases.iter().flat_map(|case| case.body.clone()).collect(),
        _ => Vec::new(),
    };
    inner
        .into_iter()
        .for_each(|id| each_statement(shader, id, visit));
}

/// An expression and all those inside it.
pub fn parts(shader: &Shader, id: ExprId) -> Vec<ExprId> {
    let (mut all, mut done) = (vec![id], 0);
    while let Some(&next) = all.get(done) {
        shader[next]
            .kind
            .for_each_operand(|operand| all.push(operand));
        done += 1;
    }
    all
}

/// Every expression in a statement.
pub fn expressions(shader: &Shader, id: StmtId) -> Vec<ExprId> {
    let mut roots = Vec::new();
    each_statement(shader, id, &mut |id| match &shader[id].kind {
        StmtKind::Declare(list) => {
            roots.extend(list.iter().filter_map(|&id| shader[id].initialiser))
        }
        StmtKind::Expr(value) | StmtKind::Return(Some(value)) | StmtKind::Switch(value, _) => {
            roots.push(*value);
        }
        StmtKind::If(arms, _) => roots.extend(arms.iter().map(|arm| arm.0)),
        StmtKind::Loop(repeat) => roots.extend(repeat.condition.into_iter().chain(repeat.step)),
        _ => {}
    });
    roots
        .into_iter()
        .flat_map(|root| parts(shader, root))
        .collect()
}

/// The variable under any fields, swizzles and indices.
pub fn root(shader: &Shader, id: ExprId) -> Option<VariableId> {
    match shader[id].kind {
        ExprKind::Variable(variable) => Some(variable),
        ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) | ExprKind::Index(base, _) => {
            root(shader, base)
        }
        _ => None,
    }
}

/// The variables that an expression itself stores into.
pub fn written(shader: &Shader, id: ExprId) -> Vec<VariableId> {
    let places = match &shader[id].kind {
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
    };
    places
        .into_iter()
        .filter_map(|place| root(shader, place))
        .collect()
}

/// Whether anything stores into a variable.
pub fn is_written(shader: &Shader, variable: VariableId) -> bool {
    let mut all = shader.expressions.iter();
    all.any(|(id, _)| written(shader, id).contains(&variable))
}

/// The statements after which a function ends without running any other.
pub fn tails(shader: &Shader, id: StmtId) -> Vec<StmtId> {
    match &shader[id].kind {
        StmtKind::Block(list) if !list.is_empty() => tails(shader, list[list.len() - 1]),
        StmtKind::If(arms, Some(otherwise)) => {
            let bodies = arms.iter().map(|arm| arm.1).chain([*otherwise]);
            bodies.flat_map(|body| tails(shader, body)).collect()
        }
        _ => vec![id],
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
        } => match shader[target].kind {
            ExprKind::Variable(variable) => Some((variable, value)),
            _ => None,
        },
        _ => None,
    }
}
