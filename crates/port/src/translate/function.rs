//! A scene's own functions, as far as they work on single numbers.

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{ExprId, ExprKind, FunctionId, StmtId, StmtKind};

use super::Translator;
use super::fill;

impl Translator<'_> {
    /// Writes one of the scene's functions, once, and gives its name.
    pub(super) fn function(&mut self, shader: &Shader, id: FunctionId) -> Option<String> {
        let (syntax, function) = (self.syntax, &shader[id]);
        let name = syntax.name(&format!("{}{}", syntax.function_prefix, function.name));
        if self.functions.iter().all(|it| it.0 != name) {
            let outer = (
                std::mem::take(&mut self.lines),
                std::mem::take(&mut self.depth),
            );
            let parameters: Vec<_> = function
                .parameters
                .iter()
                .map(|&id| syntax.local(&shader[id].name))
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
                        &[syntax.local(&shader[id].name), value.text],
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
