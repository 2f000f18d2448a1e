//! Interface blocks.

use shadewright_source::{Code, Span};

use super::{Checker, Declarator, Name, Qualifier, Qualifiers};
use crate::Meaning;
use crate::lex::Keyword;
use crate::profile::Since;
use crate::tree::{Block, Id, Storage, TypeId, Variable, VariableId};

impl Checker<'_, '_> {
    /// `layout(...) uniform;`
    pub fn default_layout(&mut self, qualifiers: &Qualifiers, span: Span) {
        if qualifiers.storage != Some(Keyword::Uniform)
            || !self.is_global()
            || qualifiers.layout.location.is_some()
        {
            self.cx.error(
                Code::BadQualifier,
                span,
                "only the layout of uniform blocks can have a default",
            );
        }
        self.default_layout = qualifiers.layout.or(self.default_layout);
    }

    /// Gives the block, and a struct of its members.
    pub fn declare_block(
        &mut self,
        qualifiers: &Qualifiers,
        name: Name,
        members: &[(Qualifiers, Declarator)],
    ) -> (Id<Block>, TypeId) {
        let storage = self.storage(qualifiers);
        if storage == Storage::Uniform {
            self.cx
                .require(Since::both(300, 140), name.span, "uniform blocks");
        } else if self.is_varying(storage) {
            self.cx
                .require(Since::both(320, 150), name.span, "blocks of varyings");
        } else {
            self.cx.error(
                Code::BadQualifier,
                name.span,
                "a block must hold uniforms or varyings, outside any function",
            );
        }
        if qualifiers.layout.location.is_some() {
            self.cx
                .strict_error(Code::BadQualifier, name.span, "a block has no location");
        }
        for (own, member) in members {
            self.allow_only(own, "a member of this block", |qualifier| match qualifier {
                Qualifier::Storage(keyword) => Some(keyword) == qualifiers.storage,
                Qualifier::Layout => own.layout.packing.is_none() && own.layout.location.is_none(),
                Qualifier::Const => false,
                _ => storage != Storage::Uniform,
            });
            if self.types.summary(member.ty).has_sampler {
                self.cx.error(
                    Code::SamplerAsValue,
                    member.name.span,
                    "a sampler cannot be inside a block",
                );
            }
        }
        let ty = self.struct_of(Some(name), name.span, members);
        self.bind(name, Meaning::Block);
        let layout = qualifiers.layout.or(self.default_layout);
        let block = Block {
            name: self.text(name).to_owned(),
            members: ty,
            instance: None,
            packing: layout.packing.unwrap_or_default(),
            row_major: members
                .iter()
                .map(|(own, _)| own.layout.or(layout).row_major == Some(true))
                .collect(),
            span: name.span,
        };
        (self.blocks.add(block), ty)
    }

    /// Declares each member of a block that has no instance name.
    pub fn declare_block_members(
        &mut self,
        block: Id<Block>,
        qualifiers: &Qualifiers,
        members: &[(Qualifiers, Declarator)],
    ) -> Vec<VariableId> {
        let storage = self.storage(qualifiers);
        let declare = |(own, member): &(Qualifiers, Declarator)| match self
            .redeclared_builtin(qualifiers, member.name)
        {
            Some(id) => id,
            None => {
                let variable = self.qualified_variable(own, *member, storage);
                self.add_to_block(block, member.name, variable)
            }
        };
        members.iter().map(declare).collect()
    }

    pub fn declare_block_instance(
        &mut self,
        block: Id<Block>,
        qualifiers: &Qualifiers,
        instance: Declarator,
    ) -> VariableId {
        let storage = self.storage(qualifiers);
        let variable = self.qualified_variable(qualifiers, instance, storage);
        let id = self.add_to_block(block, instance.name, variable);
        self.blocks[block].instance = Some(id);
        id
    }

    fn add_to_block(&mut self, block: Id<Block>, name: Name, mut variable: Variable) -> VariableId {
        variable.block = Some(block);
        variable.ty = self.value_type(variable.ty, name.span);
        self.check_interface_type(&mut variable);
        let id = self.add_variable(variable);
        self.bind(name, Meaning::Variable(id));
        id
    }
}
