//! Keeps what a map shows, in the array that [`MapWord`] describes.

use shadewright_glsl::tree::{ExprId, ExprKind, Scalar, StmtId};
use shadewright_math::{Kind, Primitive};

use crate::lower::place::Place;
use crate::lower::{Lowerer, Result, Term, terms};
use crate::watch::{MapWord, Watch};
use crate::{Array, Label, Memory, Node, Op, Value};

impl Lowerer<'_> {
    fn draws_map(&self) -> bool {
        self.watch().is_some_and(Watch::is_map)
    }

    /// Must come before any other array is made.
    pub(in crate::lower) fn begin_map(&mut self) {
        if self.draws_map() {
            self.b.add_array(Array {
                len: MapWord::COUNT,
            });
        }
    }

    pub(in crate::lower) fn is_shown(&self, statement: StmtId) -> bool {
        self.watch() == Some(Watch::Value(statement))
    }

    pub(in crate::lower) fn show(&mut self, expression: ExprId) -> Result {
        let terms = self.expression(expression)?;
        self.keep_value(expression, &terms)
    }

    pub(in crate::lower) fn show_terms(&mut self, id: ExprId, terms: &[Term]) -> Result {
        match self.watch() == Some(Watch::Expression(id)) {
            true => self.keep_value(id, terms),
            false => Ok(()),
        }
    }

    pub(in crate::lower) fn show_place(&mut self, id: ExprId, place: &Place) -> Result {
        if self.watch() != Some(Watch::Expression(id)) {
            return Ok(());
        }
        let values = self.read(place);
        self.keep_value(id, &terms(values))
    }

    /// After a write: the target, or the variable that it is a part of.
    pub(in crate::lower) fn show_written(&mut self, mut target: ExprId, place: &Place) -> Result {
        self.show_place(target, place)?;
        loop {
            match self.shader[target].kind {
                ExprKind::Field(base, _)
                | ExprKind::Swizzle(base, _)
                | ExprKind::Index(base, _) => {
                    target = base;
                }
                ExprKind::Variable(variable) => {
                    return self.show_place(target, &self.whole(variable));
                }
                _ => return Ok(()),
            }
        }
    }

    fn keep_value(&mut self, expression: ExprId, terms: &[Term]) -> Result {
        let is_discarded = self.is_discarded();
        let scalars = self.scalars(self.shader[expression].ty);
        let keep = |this: &mut Self| {
            for (index, (term, scalar)) in (0..4).zip(terms.iter().zip(scalars)) {
                let number = this.convert(term.value, scalar, Scalar::Float);
                this.keep(index, number);
            }
            this.raise(MapWord::Reached);
            Ok(())
        };
        self.branch(is_discarded, |_| Ok(()), keep)
    }

    pub(in crate::lower) fn discard(&mut self) {
        if self.draws_map() {
            self.raise(MapWord::Discarded);
        } else {
            self.b.push(Node::Discard(self.b.span));
        }
    }

    /// A map's fragment is not really discarded, so nothing else takes it out of a later loop.
    pub(in crate::lower) fn leave_if_discarded(&mut self, label: Label) {
        if self.draws_map() {
            let is_discarded = self.is_discarded();
            self.b.leave_if(is_discarded, label);
        }
    }

    fn is_discarded(&mut self) -> Value {
        let (index, zero) = (self.b.int(MapWord::Discarded as u32), self.b.float(0.0));
        let load = Op::Load(Memory::Array(MapWord::ARRAY), index);
        let flag = self.b.define(load, Kind::Float);
        self.b.binary(Primitive::Less, zero, flag)
    }

    fn raise(&mut self, flag: MapWord) {
        let one = self.b.float(1.0);
        self.keep(flag as u32, one);
    }

    fn keep(&mut self, index: u32, value: Value) {
        let index = self.b.int(index);
        self.b.push(Node::Store {
            array: MapWord::ARRAY,
            index,
            value,
        });
    }
}
