//! A scene's own functions, as far as they work on single numbers.

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{ExprId, ExprKind, FunctionId, StmtId, StmtKind, Storage, VariableId};

use super::Translator;
use super::fill;

impl Translator<'_> {
    /// Blocks are not kept, so a name that its function has used before gets a number.
    pub(super) fn local(&self, shader: &Shader, id: VariableId) -> String {
        let (name, mut count) = (&shader[id].name, 0);
        let mut was_local = false;
        for (_, other) in shader.variables.iter().take(id.index() + 1) {
            let is_local = other.storage == Storage::Local;
            if was_local && !is_local {
                count = 0;
            }
            count += usize::from(other.name == *name);
            was_local = is_local;
        }
        match count {
            2.. if was_local => self.syntax.local(&format!("{name}_{count}")),
            _ => self.syntax.local(name),
        }
    }

    /// Writes one of the scene's functions, once, and gives its name.
    pub(super) fn function(&mut self, shader: &Shader, id: FunctionId) -> Option<String> {
        let (syntax, function) = (self.syntax, &shader[id]);
        let earlier = shader.functions.iter().take(id.index());
        let name = match earlier.filter(|it| it.1.name == function.name).count() {
            0 => function.name.clone(),
            count => format!("{}_{}", function.name, count + 1),
        };
        let name = syntax.name(&format!("{}{name}", syntax.function_prefix));
        if self.functions.iter().all(|it| it.0 != name) {
            let outer = (
                std::mem::take(&mut self.lines),
                std::mem::take(&mut self.depth),
            );
            let parameters: Vec<_> = function
                .parameters
                .iter()
                .map(|&id| self.local(shader, id))
                .collect();
            self.open(syntax.open_function, &[&name, &parameters.join(", ")]);
            let written = self.block(shader, function.body?);
            self.close();
            self.functions
                .push((name.clone(), std::mem::replace(&mut self.lines, outer.0)));
            self.depth = outer.1;
            written?;
        }
        Some(name)
    }

    fn store(&mut self, shader: &Shader, id: ExprId) -> Option<()> {
        let (target, op, value) = match shader[id].kind {
            ExprKind::Assign { target, op, value } => (target, op, self.scalar(shader, value)?),
            ExprKind::Increment { target, op, .. } => (target, Some(op), self.syntax.number(1.0)),
            _ => return None,
        };
        let shape = shader.types.shape(shader[target].ty)?;
        let target = self.scalar(shader, target)?;
        let value = match op {
            Some(op) => self
                .operation(std::slice::from_ref(&target), op.symbol(), &[value], shape)?
                .pop()?,
            None => value,
        };
        self.statement(&format!("{} = {}", target.text, value.text));
        Some(())
    }

    fn block(&mut self, shader: &Shader, id: StmtId) -> Option<()> {
        let syntax = self.syntax;
        match &shader[id].kind {
            StmtKind::Block(list) => list.iter().try_for_each(|&id| self.block(shader, id))?,
            StmtKind::Declare(list) => {
                for &id in list {
                    let value = shader[id]
                        .initialiser
                        .map_or(Some(syntax.number(0.0)), |it| self.scalar(shader, it))?;
                    self.statement(&fill(
                        syntax.variable,
                        &[self.local(shader, id), value.text],
                    ));
                }
            }
            StmtKind::Expr(id) => self.store(shader, *id)?,
            StmtKind::If(arms, otherwise) => {
                for (at, &(condition, body)) in arms.iter().enumerate() {
                    let condition = self.scalar(shader, condition)?;
                    self.open(syntax.open_if, &[&condition.text]);
                    self.block(shader, body)?;
                    if at + 1 < arms.len() || otherwise.is_some() {
                        self.depth -= 1;
                        self.open(syntax.open_else, &[]);
                    }
                }
                otherwise
                    .iter()
                    .try_for_each(|&id| self.block(shader, id))?;
                arms.iter().for_each(|_| self.close());
            }
            StmtKind::Loop(repeat) if !repeat.body_first => {
                repeat
                    .init
                    .iter()
                    .try_for_each(|&id| self.block(shader, id))?;
                let condition = self.scalar(shader, repeat.condition?)?;
                self.open(syntax.open_while, &[&condition.text]);
                self.block(shader, repeat.body)?;
                repeat
                    .step
                    .iter()
                    .try_for_each(|&id| self.store(shader, id))?;
                self.close();
            }
            StmtKind::Break => self.statement("break"),
            StmtKind::Return(Some(value)) => {
                let value = self.scalar(shader, *value)?;
                self.statement(&format!("return {}", value.text));
            }
            _ => return None,
        }
        Some(())
    }
}
