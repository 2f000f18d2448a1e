//! Which names are visible at each place in a text, and where each was declared.

use rustc_hash::FxHashMap;
use shadewright_source::{FileId, Sources, Span};

use crate::tree::{FunctionId, TypeId, VariableId};

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// A variable, constant or parameter.
    Variable(VariableId),
    /// One overload of a function.
    Function(FunctionId),
    /// A struct's type.
    Struct(TypeId),
    /// The name before the braces of an interface block.
    Block,
}

impl Meaning {
    pub(crate) fn is_function(self) -> bool {
        matches!(self, Self::Function(_))
    }
}

/// One name that a text or its engine declares.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// As the compiler reads it, after macros.
    pub name: String,
    /// What it stands for.
    pub meaning: Meaning,
    /// The name, where it is first declared.
    pub span: Span,
    /// It is visible from the end of this: its name, its initialiser or its `}`.
    pub(crate) after: Span,
    /// It is visible up to the start of this. `None` outside functions.
    pub(crate) until: Option<Span>,
}

impl Declaration {
    /// Whether it stands outside any function.
    pub fn is_global(&self) -> bool {
        self.until.is_none()
    }
}

/// What a name stands for at one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Referent {
    /// A variable, constant or parameter.
    Variable(VariableId),
    /// One overload of a function; any of them, if the arguments fit none.
    Function(FunctionId),
    /// One of GLSL's own functions.
    BuiltinFunction,
    /// A struct's type, or that of a block's members.
    Struct(TypeId),
    /// The field at that index of such a type.
    Field(TypeId, usize),
    /// Some components of a vector, which have that type.
    Swizzle(TypeId),
}

/// A name where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    /// The name alone. One in a macro's body is mentioned again at each use of the macro.
    pub span: Span,
    /// What it stands for.
    pub referent: Referent,
    /// Whether it is declared here. A function may be so more than once.
    pub declares: bool,
}

/// The declarations of one stage. GLSL's own names and macros are not among them.
#[derive(Clone, Debug, Default)]
pub struct Scopes {
    /// In the order of the text.
    pub declarations: Vec<Declaration>,
    /// Each name that was understood, even in a statement that was not.
    pub mentions: Vec<Mention>,
    /// The files that were read one after another.
    pub(crate) pieces: Vec<FileId>,
}

impl Scopes {
    /// What is visible at an offset of a piece or an included file, in the order declared. A name
    /// that an inner one hides is left out, and each overload of a function is there.
    pub fn visible(&self, sources: &Sources, file: FileId, offset: usize) -> Vec<&Declaration> {
        let here = self.order(sources, Span::new(file, offset..offset));
        let mut all = Vec::from_iter(self.declarations.iter().filter(|each| {
            let end = each.until.map(|until| sources.outermost(until));
            self.order(sources, sources.outermost(each.after).after()) <= here
                && end.is_none_or(|end| here <= self.order(sources, end))
        }));
        let innermost: FxHashMap<_, _> = all.iter().map(|&it| (&it.name, it.meaning)).collect();
        all.retain(|each| {
            let winner = innermost[&each.name];
            winner == each.meaning || winner.is_function() && each.meaning.is_function()
        });
        all
    }

    /// Sorts as the compiler reads: the piece, the end of each `#include` on the way, the offset.
    fn order(&self, sources: &Sources, place: Span) -> (Option<usize>, Vec<u32>) {
        let (mut file, mut offsets) = (place.file, vec![place.start]);
        while let Some(directive) = sources[file].inclusion() {
            offsets.insert(0, directive.end.saturating_sub(1));
            file = directive.file;
        }
        (self.pieces.iter().position(|&piece| piece == file), offsets)
    }
}
