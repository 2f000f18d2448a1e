//! Types, each stored once.

use std::fmt;
use std::ops::Index;

use rustc_hash::FxHashMap;
use shadewright_math::Kind;
use shadewright_source::Span;

use super::{Arena, Id, Precision};

/// Two types of one shader are the same exactly when their ids are.
pub type TypeId = Id<Type>;

/// The type of one component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the GLSL types of the same names")]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

impl Scalar {
    /// How its bits are read.
    pub fn kind(self) -> Kind {
        match self {
            Self::Bool => Kind::Bool,
            Self::Int | Self::Uint => Kind::Int,
            Self::Float => Kind::Float,
        }
    }

    pub(crate) fn is_integer(self) -> bool {
        self.kind() == Kind::Int
    }

    /// The letter before `vec` or `sampler`.
    fn prefix(self) -> &'static str {
        ["b", "i", "u", ""][self as usize]
    }
}

/// A scalar, vector or matrix type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The type of each component.
    pub scalar: Scalar,
    /// 1 unless it is a matrix.
    pub columns: u8,
    /// The length of a vector or column; 1 for a scalar.
    pub rows: u8,
}

impl Shape {
    /// A vector, or a scalar when `length` is 1.
    pub const fn vector(scalar: Scalar, length: u8) -> Self {
        Self {
            scalar,
            columns: 1,
            rows: length,
        }
    }

    /// A matrix.
    pub const fn matrix(columns: u8, rows: u8) -> Self {
        Self {
            scalar: Scalar::Float,
            columns,
            rows,
        }
    }

    /// How many scalars it holds.
    pub const fn components(self) -> usize {
        self.columns as usize * self.rows as usize
    }

    /// Whether it has one component.
    pub const fn is_scalar(self) -> bool {
        self.rows == 1
    }

    /// Whether it has several columns.
    pub const fn is_matrix(self) -> bool {
        self.columns > 1
    }

    /// Its id, which is the same in every shader.
    pub const fn id(self) -> TypeId {
        let (columns, rows) = (self.columns as usize, self.rows as usize);
        Id::new(if self.is_matrix() {
            18 + (columns - 2) * 3 + rows - 2
        } else {
            2 + self.scalar as usize * 4 + rows - 1
        })
    }

    pub(crate) const fn of(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    /// Every shape, in the order of their ids.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let scalars = [Scalar::Bool, Scalar::Int, Scalar::Uint, Scalar::Float];
        let vectors = scalars
            .into_iter()
            .flat_map(|scalar| (1..=4).map(move |n| Self::vector(scalar, n)));
        vectors
            .chain((2..=4).flat_map(|columns| (2..=4).map(move |rows| Self::matrix(columns, rows))))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.columns, self.rows) {
            (1, 1) => f.write_str(["bool", "int", "uint", "float"][self.scalar as usize]),
            (1, rows) => write!(f, "{}vec{rows}", self.scalar.prefix()),
            (columns, rows) if columns == rows => write!(f, "mat{rows}"),
            (columns, rows) => write!(f, "mat{columns}x{rows}"),
        }
    }
}

/// How a texture is addressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// One coordinate: a picture one texel high.
    D1,
    /// Two coordinates.
    D2,
    /// Three coordinates.
    D3,
    /// A direction.
    Cube,
    /// Two coordinates counted in texels, with no mipmaps.
    Rect,
}

impl Dimension {
    /// How many coordinates address one layer.
    pub fn coordinates(self) -> u8 {
        match self {
            Self::D1 => 1,
            Self::D2 | Self::Rect => 2,
            Self::D3 | Self::Cube => 3,
        }
    }
}

/// A sampler type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// The type of the components that it returns.
    pub scalar: Scalar,
    /// How it is addressed.
    pub dimension: Dimension,
    /// Whether a layer number follows the coordinates.
    pub arrayed: bool,
    /// Whether it compares with a reference depth and returns one float.
    pub shadow: bool,
}

impl fmt::Display for Sampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dimension = ["1D", "2D", "3D", "Cube", "2DRect"][self.dimension as usize];
        let array = if self.arrayed { "Array" } else { "" };
        let shadow = if self.shadow { "Shadow" } else { "" };
        write!(
            f,
            "{}sampler{dimension}{array}{shadow}",
            self.scalar.prefix()
        )
    }
}

/// A type. A value of it is its scalars in order: columns, elements and fields one after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// No value.
    Void,
    /// A scalar, vector or matrix.
    Numeric(Shape),
    /// A sampler, which counts as one scalar.
    Sampler(Sampler),
    /// An array of at least one element.
    Array {
        /// The type of each element.
        element: TypeId,
        /// How many there are.
        length: u32,
    },
    /// A struct, or the members of a block with an instance name.
    Struct(Id<Struct>),
}

/// The declaration of a struct.
#[derive(Clone, Debug)]
pub struct Struct {
    /// Empty if it has none.
    pub name: String,
    /// Its fields, in order.
    pub fields: Vec<Field>,
    /// Its name in the source.
    pub span: Span,
}

/// A field of a struct or a member of a block.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: TypeId,
    /// Its precision, written or by default.
    pub precision: Option<Precision>,
    /// How many scalars come before it.
    pub offset: usize,
    /// Its name in the source.
    pub span: Span,
}

/// What is known of a type without walking it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    pub scalars: usize,
    pub depth: usize,
    pub has_sampler: bool,
    pub has_array: bool,
    pub has_bool: bool,
    pub has_integer: bool,
}

/// The types of one shader. Index it with a [`TypeId`] or a struct's id.
#[derive(Clone, Debug)]
pub struct Types {
    types: Vec<(Type, Summary)>,
    ids: FxHashMap<Type, TypeId>,
    structs: Arena<Struct>,
}

impl Types {
    /// `void`.
    pub const VOID: TypeId = Id::new(0);
    /// The type of whatever has already been reported as wrong. No finished tree has it.
    pub(crate) const ERROR: TypeId = Id::new(1);
    pub(crate) const BOOL: TypeId = Shape::vector(Scalar::Bool, 1).id();
    pub(crate) const INT: TypeId = Shape::vector(Scalar::Int, 1).id();
    pub(crate) const UINT: TypeId = Shape::vector(Scalar::Uint, 1).id();
    pub(crate) const FLOAT: TypeId = Shape::vector(Scalar::Float, 1).id();

    pub(crate) fn new() -> Self {
        let mut types = Self {
            types: Vec::new(),
            ids: FxHashMap::default(),
            structs: Arena::default(),
        };
        for ty in [Type::Void; 2]
            .into_iter()
            .chain(Shape::all().map(Type::Numeric))
        {
            types.types.push((ty, types.summarise(ty)));
        }
        types
    }

    /// The shape of a scalar, vector or matrix type.
    pub fn shape(&self, ty: TypeId) -> Option<Shape> {
        match self[ty] {
            Type::Numeric(shape) => Some(shape),
            _ => None,
        }
    }

    /// How many scalars a value of the type holds.
    pub fn scalars(&self, ty: TypeId) -> usize {
        self.summary(ty).scalars
    }

    /// The type as GLSL spells it.
    pub fn name(&self, ty: TypeId) -> String {
        match self[ty] {
            Type::Void => "void".into(),
            Type::Numeric(shape) => shape.to_string(),
            Type::Sampler(sampler) => sampler.to_string(),
            Type::Array { element, length } => {
                let mut name = self.name(element);
                let size = if length == 0 {
                    "[]".into()
                } else {
                    format!("[{length}]")
                };
                name.insert_str(name.find('[').unwrap_or(name.len()), &size);
                name
            }
            Type::Struct(id) if self[id].name.is_empty() => "struct".into(),
            Type::Struct(id) => self[id].name.clone(),
        }
    }

    pub(crate) fn summary(&self, ty: TypeId) -> Summary {
        self.types[ty.index()].1
    }

    /// The type under any arrays.
    pub(crate) fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array { element, .. } = self[ty] {
            ty = element;
        }
        ty
    }

    pub(crate) fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Void => Self::VOID,
            Type::Numeric(shape) => shape.id(),
            _ => self.ids.get(&ty).copied().unwrap_or_else(|| {
                let id = Id::new(self.types.len());
                self.types.push((ty, self.summarise(ty)));
                self.ids.insert(ty, id);
                id
            }),
        }
    }

    pub(crate) fn add_struct(&mut self, declaration: Struct) -> TypeId {
        let id = self.structs.add(declaration);
        self.intern(Type::Struct(id))
    }

    fn summarise(&self, ty: Type) -> Summary {
        let empty = Summary::default();
        match ty {
            Type::Void => empty,
            Type::Numeric(shape) => Summary {
                scalars: shape.components(),
                has_bool: shape.scalar == Scalar::Bool,
                has_integer: shape.scalar.is_integer(),
                ..empty
            },
            Type::Sampler(_) => Summary {
                scalars: 1,
                has_sampler: true,
                ..empty
            },
            Type::Array { element, length } => {
                let each = self.summary(element);
                let scalars = each.scalars.saturating_mul(length as usize);
                Summary {
                    scalars,
                    depth: each.depth + 1,
                    has_array: true,
                    ..each
                }
            }
            Type::Struct(id) => self[id].fields.iter().fold(empty, |all, field| {
                let field = self.summary(field.ty);
                Summary {
                    scalars: all.scalars.saturating_add(field.scalars),
                    depth: all.depth.max(field.depth + 1),
                    has_sampler: all.has_sampler || field.has_sampler,
                    has_array: all.has_array || field.has_array,
                    has_bool: all.has_bool || field.has_bool,
                    has_integer: all.has_integer || field.has_integer,
                }
            }),
        }
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, ty: TypeId) -> &Type {
        &self.types[ty.index()].0
    }
}

impl Index<Id<Struct>> for Types {
    type Output = Struct;

    fn index(&self, id: Id<Struct>) -> &Struct {
        &self.structs[id]
    }
}
