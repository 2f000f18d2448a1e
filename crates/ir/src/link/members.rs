//! A variable as the list of named parts that a host or the other stage knows.

use shadewright_glsl::tree::{self, Scalar, Type, TypeId, VariableId};
use shadewright_source::Span;

use crate::{Component, Shape};

/// A sampler, a scalar, vector or matrix, or an array of one of those.
#[derive(Clone, Debug)]
pub(super) struct Member {
    /// Such as `time`, `lamps[2].tint` or `Block.member`.
    pub name: String,
    pub ty: MemberType,
    /// How many of the variable's scalars come before it.
    pub offset: usize,
    /// The variable's name in its declaration.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MemberType {
    pub element: Element,
    pub array_len: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Element {
    Numeric(tree::Shape),
    Sampler(tree::Sampler),
}

impl Member {
    pub fn scalars(&self) -> usize {
        let each = match self.ty.element {
            Element::Numeric(shape) => shape.components(),
            Element::Sampler(_) => 1,
        };
        each * self.ty.array_len.unwrap_or(1) as usize
    }

    /// Its name, or those of its elements.
    pub fn element_names(&self) -> Vec<String> {
        match self.ty.array_len {
            Some(len) => (0..len)
                .map(|index| format!("{}[{index}]", self.name))
                .collect(),
            None => vec![self.name.clone()],
        }
    }
}

impl std::fmt::Display for MemberType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.element {
            Element::Numeric(shape) => shape.fmt(f)?,
            Element::Sampler(sampler) => sampler.fmt(f)?,
        }
        self.array_len.map_or(Ok(()), |len| write!(f, "[{len}]"))
    }
}

impl From<tree::Shape> for Shape {
    fn from(shape: tree::Shape) -> Self {
        let component = match shape.scalar {
            Scalar::Bool => Component::Bool,
            Scalar::Int => Component::Int,
            Scalar::Uint => Component::Uint,
            Scalar::Float => Component::Float,
        };
        Self {
            component,
            rows: shape.rows,
            columns: shape.columns,
        }
    }
}

/// The members of a variable, in the order of its scalars.
pub(super) fn members(shader: &tree::Shader, id: VariableId) -> Vec<Member> {
    let mut lister = Lister {
        shader,
        span: shader[id].span,
        members: Vec::new(),
    };
    lister.list(shader.interface_name(id).to_owned(), shader[id].ty, 0);
    lister.members
}

struct Lister<'a> {
    shader: &'a tree::Shader,
    span: Span,
    members: Vec<Member>,
}

impl Lister<'_> {
    fn list(&mut self, name: String, ty: TypeId, offset: usize) {
        let shader = self.shader;
        let (inner, array_len) = match shader[ty] {
            Type::Array { element, length } => (element, Some(length)),
            _ => (ty, None),
        };
        let element = match (shader[inner], array_len) {
            (Type::Numeric(shape), _) => Element::Numeric(shape),
            (Type::Sampler(sampler), _) => Element::Sampler(sampler),
            (Type::Struct(id), None) => {
                for field in &shader[id].fields {
                    self.list(
                        format!("{name}.{}", field.name),
                        field.ty,
                        offset + field.offset,
                    );
                }
                return;
            }
            _ => {
                for index in 0..array_len.unwrap_or(0) as usize {
                    self.list(
                        format!("{name}[{index}]"),
                        inner,
                        offset + index * shader.types.scalars(inner),
                    );
                }
                return;
            }
        };
        let ty = MemberType { element, array_len };
        self.members.push(Member {
            name,
            ty,
            offset,
            span: self.span,
        });
    }
}
