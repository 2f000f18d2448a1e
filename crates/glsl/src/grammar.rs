//! The tables of a language that an engine has modelled on GLSL ES 3.00, as Godot has.

/// One release of such a language. A text holds both stages, each in a function that the engine's
/// own `main` calls, and its uniforms can have hints.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Grammar {
    /// What messages call it.
    pub title: &'static str,
    /// The `shader_type` that can be drawn.
    pub shader_type: &'static str,
    /// The others that it has.
    pub other_shader_types: &'static [&'static str],
    /// What can follow `render_mode`.
    pub render_modes: &'static [&'static str],
    /// Those that only a later release has.
    pub later_render_modes: &'static [&'static str],
    /// Its built-in variables that any function may use. The rest belong to a stage's own function.
    pub everywhere: &'static [&'static str],
    /// Built-in variables that it no longer has but that still work here, each with what to write.
    pub retired: &'static [(&'static str, &'static str)],
    /// Each hint, with its names in two releases. Spaces separate several names.
    pub hints: &'static [([&'static str; 2], Hint)],
    /// Which of those two releases it is.
    pub hint_column: usize,
    /// The words besides GLSL's and the hints that cannot be names.
    pub keywords: &'static [&'static str],
    /// Whether it has the built-in functions of later versions of GLSL.
    pub has_later_functions: bool,
    /// What it refuses, in lists that releases can share.
    pub lacking: &'static [&'static [Construct]],
}

impl Grammar {
    /// Whether it refuses a construct.
    pub fn lacks(&self, construct: Construct) -> bool {
        self.lacking.iter().any(|list| list.contains(&construct))
    }

    /// Whether it keeps a word for itself that GLSL leaves free.
    pub fn is_keyword(&self, word: &str) -> bool {
        let hints = self.hints.iter().filter(|row| row.1 != Hint::Nothing);
        let mut names = hints.flat_map(|row| row.0[self.hint_column].split_whitespace());
        self.keywords.contains(&word) || names.any(|name| name == word)
    }
}

/// What a hint on a uniform says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hint {
    /// It holds a colour.
    Colour,
    /// The ends of its slider, and perhaps a step.
    Range,
    /// The names of its values.
    Choices,
    /// It reads what has been drawn so far.
    Screen,
    /// It reads a normal map.
    NormalMap,
    /// What it reads when it is given no picture.
    Unbound([u8; 4]),
    /// How it is filtered.
    Filter {
        /// Whether neighbouring texels are mixed.
        linear: bool,
        /// Whether it uses mipmaps.
        mipmaps: bool,
    },
    /// Whether its picture repeats.
    Repeat(bool),
    /// It concerns only the editor, the importer or 3D.
    Nothing,
}

macro_rules! constructs {
    ($($variant:ident: $what:literal, $advice:literal;)*) => {
        /// Something that a grammar may lack.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Construct {
            $(#[doc = $what] $variant,)*
        }

        impl Construct {
            /// What a message calls it, and what to write instead.
            pub(crate) fn wording(self) -> (&'static str, &'static str) {
                match self {
                    $(Self::$variant => ($what, $advice),)*
                }
            }
        }
    };
}

constructs! {
    ArrayParameter: "functions that take or return arrays", "pass the elements one by one";
    BraceList: "`{}` lists except for arrays", "use a constructor";
    CommaOperator: "the `,` operator", "make each part a statement of its own";
    DroppedComponents: "constructors that drop components", "pick the components to keep, as with `.xyz`";
    ForWithoutDeclaration: "`for` loops that start without a declaration", "declare the counter in the brackets, or use `while`";
    GlobalVariable: "global variables", "make it `const`, a `uniform` or a `varying`, or declare it in a function";
    GlslVariable: "GLSL's `gl_` variables", "use its own names, such as `FRAGCOORD` and `COLOR`";
    HiddenConstant: "variables that hide its own", "rename it";
    HiddenGlobal: "variables that hide global ones", "rename it";
    HiddenLocal: "variables that hide others", "rename it";
    LocalStruct: "structs declared in a function", "move it above the function";
    LogicalXor: "the `^^` operator", "compare the two sides with `!=`";
    LooseMatrix: "matrices made from loose numbers", "give it columns, as in `mat2(vec2(a, b), vec2(c, d))`";
    MixedVector: "vectors made from numbers of another type", "convert each one first, as with `float(...)`";
    NegatedMatrix: "`-` before a matrix", "multiply it by `-1.0`";
    Overload: "two functions of one name", "give each a name of its own";
    PrecisionStatement: "`precision` statements", "leave it out";
    Preprocessor: "a preprocessor", "use a `const` or a function in place of a macro";
    Prototype: "functions with no body", "define the function above its first use";
    ReturnInStage: "`return` in `vertex()` or `fragment()`", "put the rest of the function in an `else`";
    ScalarBits: "`&`, `|` or `^` between a vector and one number", "make the number a vector, as with `ivec2(...)`";
    ScopedUniform: "`global` and `instance` uniforms", "use a plain `uniform`";
    SeveralNames: "several uniforms or varyings in one declaration", "declare each on its own";
    ShadowSampler: "shadow samplers", "read a `sampler2D`, and compare the value";
    StructUniform: "uniforms that are structs", "declare a uniform for each of its fields";
    TexelOffset: "look-ups with an offset", "add the offset to the coordinate";
    UnevenMatrix: "matrices that are not square", "use `mat2`, `mat3` or `mat4`";
    UniformGroup: "`group_uniforms`", "leave it out";
    VoidParameter: "`void` for an empty list", "leave the brackets empty";
}
