//! The tables of a language that an engine has modelled on GLSL ES 3.00, as Godot has.

/// One release of such a language. A text holds all stages, each in a function that the engine
/// calls, and its uniforms can have hints. Spaces separate the names in a list.
///
/// A lenient profile reads one stage's share of a text, behind a prelude that declares what the
/// stage has. A strict one reads all of it at once as the engine does, with the variables of these
/// tables.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Grammar {
    /// What messages call it.
    pub title: &'static str,
    /// What can follow `shader_type`. Only the first can be drawn.
    pub shader_types: &'static [ShaderType],
    /// The render modes that only a later release has.
    pub later_render_modes: &'static str,
    /// Built-in variables that it no longer has, each with what to write.
    pub retired: &'static [(&'static str, &'static str)],
    /// Each hint, with its names in two releases.
    pub hints: &'static [([&'static str; 2], Hint)],
    /// Which of those two releases it is.
    pub hint_column: usize,
    /// The words besides the hints, and those that every GLSL has, that cannot be names.
    pub keywords: &'static str,
    /// Its sampler types, which cannot be names either.
    pub samplers: &'static str,
    /// The functions that GLSL ES 3.00 lacks, and that [`Construct::HighEndFunction`] stands for.
    pub high_end_functions: &'static str,
    /// What it refuses, in lists that releases can share.
    pub lacking: &'static [&'static [Construct]],
}

/// One kind of shader.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct ShaderType {
    /// What follows `shader_type`.
    pub name: &'static str,
    /// What can follow `render_mode`, in lists from each of which a shader takes at most one.
    pub render_modes: &'static [&'static str],
    /// The same for `stencil_mode`.
    pub stencil_modes: &'static [&'static str],
    /// The variables that any function may use, as in `const float TIME DELTA; vec2 UV`.
    pub everywhere: &'static str,
    /// The functions that the engine calls, each with its variables.
    pub entries: &'static [(&'static str, &'static str)],
    /// The functions of the prelude that other types lack.
    pub functions: &'static str,
    /// What it refuses, although other types have it.
    pub lacking: &'static [Construct],
}

/// A row of a [`ShaderType`]'s tables.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// The function that has it; empty if every function has.
    pub entry: &'static str,
    /// Whether it can only be read.
    pub is_const: bool,
    /// Its type.
    pub ty: &'static str,
    /// Its name.
    pub name: &'static str,
}

impl ShaderType {
    /// Its variables, once for each function that has them.
    pub fn variables(&'static self) -> impl Iterator<Item = BuiltIn> {
        let tables = self.entries.iter().copied().chain([("", self.everywhere)]);
        tables.flat_map(|(entry, table)| {
            table.split(';').flat_map(move |group| {
                let mut words = group.split_whitespace().peekable();
                let is_const = words.next_if_eq(&"const").is_some();
                let ty = words.next().unwrap_or_default();
                words.map(move |name| BuiltIn {
                    entry,
                    is_const,
                    ty,
                    name,
                })
            })
        })
    }
}

/// Whether a list has a name.
pub(crate) fn lists(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

impl Grammar {
    /// Whether it refuses a construct.
    pub fn lacks(&self, construct: Construct) -> bool {
        self.lacking.iter().any(|list| list.contains(&construct))
    }

    /// Whether it keeps a word for itself that some GLSL leaves free.
    pub fn is_keyword(&self, word: &str) -> bool {
        let hints = self.hints.iter().map(|row| row.0[self.hint_column]);
        let mut all = hints.chain([self.keywords, self.samplers]);
        all.any(|names| lists(names, word))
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
    /// Its colour is not made linear.
    Unconverted,
    /// Its place among the `instance` uniforms.
    InstanceIndex,
    /// It reads roughness, which concerns only the importer.
    Roughness,
    /// It reads something that a 3D renderer keeps, unless that construct is lacking.
    Buffer(Construct),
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
    ArrayComparison: "comparisons of whole arrays", "compare the elements in a loop";
    ArrayInitialiser: "this way to give an array its values", "list them in braces, as in `= {1.0, 2.0}`";
    ArrayParameter: "functions that take or return arrays", "pass the elements one by one";
    AssignmentAsOperand: "an assignment in this place, since it drops the brackets round it", "assign in a statement of its own";
    BraceList: "`{}` lists except for arrays", "use a constructor";
    BraceValue: "`{}` lists except after a declaration's `=`", "use a constructor, as in `float[](1.0, 2.0)`";
    CaseExpression: "a sum or a call after `case`", "write one whole number, or the name of a `const`";
    CaseWithoutBreak: "a `default` or a last `case` that runs on", "end it with `break;`";
    ChainedAssignment: "a chain of assignments to different types", "make each a statement of its own";
    CommaOperator: "the `,` operator", "make each part a statement of its own";
    ConditionDeclaration: "declarations in a loop's condition", "declare it before the loop";
    ConstantArgument: "a way to pass a uniform, a global constant or a built-in input for a `const` parameter", "remove `const` from the parameter";
    ConstantCall: "this call in the value of a `const`", "give the arguments, or the result, a `const` of their own first";
    ConstructorStatement: "statements or parts of a `for` that start with a type's name, except declarations", "put brackets round it all";
    ContinueInSwitch: "`continue` in a `switch`", "use `if` and `else` in place of the `switch`";
    DepthTexture: "`hint_depth_texture`", "only a `spatial` shader can read depth";
    Derivative: "derivatives", "work the step out from a uniform";
    DiscardStatement: "`discard`", "only `canvas_item` and `spatial` shaders can drop a pixel";
    DroppedComponents: "constructors that drop components", "pick the components to keep, as with `.xyz`";
    EmptyDeclaration: "declarations that name nothing", "give it a name";
    EmptySwitch: "a `switch` with no `case`", "leave it out";
    ForWithoutDeclaration: "`for` loops that start without a declaration", "declare the counter in the brackets, or use `while`";
    GlobalVariable: "global variables", "make it `const`, a `uniform` or a `varying`, or declare it in a function";
    GlslQualifier: "this qualifier here", "a global is `const`, a `uniform` or a `varying`";
    GlslVariable: "GLSL's `gl_` variables", "use its own names, such as `FRAGCOORD` and `COLOR`";
    HiddenConstant: "variables that hide its own", "rename it";
    HiddenGlobal: "variables that hide global ones", "rename it";
    HiddenLocal: "variables that hide others", "rename it";
    HighEndFunction: "this function in its Compatibility renderer", "do without it, or choose Forward+ or Mobile in project.godot";
    HighEndSampler: "`samplerCubeArray` in its Compatibility renderer", "use a `samplerCube` for each, or choose Forward+ or Mobile in project.godot";
    HintOnArray: "this hint for an array", "leave it out";
    IndexAsOutput: "a way to pass `vector[i]` for an `out` parameter", "pass a component such as `.x`, or a variable";
    InstanceUniform: "`instance` uniforms", "use a plain `uniform`";
    IntegerSampler: "a default precision for integer samplers in its Compatibility renderer", "put `highp` before the type";
    InterfaceBlock: "blocks of uniforms or varyings", "declare each on its own";
    JumpInCaseBlock: "`break` or `return` in braces, unless those end the `case`", "write it without braces, as in `if (done) break;`, or use `if` and `else` in place of the `switch`";
    LocalStruct: "structs declared in a function", "move it above the function";
    LogicalXor: "the `^^` operator", "compare the two sides with `!=`";
    LooseMatrix: "matrices made from loose numbers", "give it columns, as in `mat2(vec2(a, b), vec2(c, d))`";
    MatrixArithmetic: "`-`, `++` or `--` on a matrix alone", "multiply it by `-1.0`, or add `1.0`";
    MixedShift: "shifts that mix `int` and `uint`", "give both sides one type, as in `bits >> 8u`";
    MixedVector: "vectors or matrices made from numbers of another type", "convert each one first, as with `float(...)`";
    NamedLimit: "`PI`, `TAU` or `E` as the limits of a hint", "write the number, such as `6.283185`";
    NormalRoughnessTexture: "`hint_normal_roughness_texture`, but for `spatial` shaders in Forward+", "do without it, or choose Forward+ in project.godot";
    Overload: "two functions of one name", "give each a name of its own";
    PointlessFloat: "floats with no point", "write `1.0`";
    PrecisionStatement: "`precision` statements", "leave it out";
    Preprocessor: "a preprocessor", "use a `const` or a function in place of a macro";
    Prototype: "functions with no body", "define the function above its first use";
    RenamedLocal: "locals named as another function's built-in variable", "rename it";
    RepeatedHint: "two hints of one kind on a uniform", "keep one";
    RepeatedMode: "two modes of one kind", "keep one";
    ReturnInStage: "`return` in the functions that it calls itself, such as `fragment()`", "put the rest of the function in an `else`";
    RuntimeConstant: "a `const` whose value changes as the shader runs, in its Compatibility renderer", "remove `const`";
    SameMatrix: "a constructor that makes a matrix from one of its own size", "leave the constructor out";
    SamplerField: "samplers in structs", "pass the sampler beside the struct";
    SamplerMixture: "a parameter that is given samplers with different hints, or a built-in one and another", "give the samplers the same `filter_` and `repeat_` hints, or write a copy of the function for each";
    ScalarBits: "this operator between a vector and one number", "make the number a vector, as with `ivec2(...)`";
    ScalarForm: "this function for single numbers", "for `mix`, write `condition ? b : a`; for the others, use vectors";
    ScopedUniform: "`global` and `instance` uniforms", "use a plain `uniform`";
    SeveralNames: "several uniforms or varyings in one declaration", "declare each on its own";
    StructChoice: "`?:` between structs, arrays or calls with no result, in its Compatibility renderer on the web", "use `if` and `else`";
    StructComparison: "comparisons of whole structs, which crash it", "compare the fields";
    StructUniform: "uniforms or varyings that are structs", "declare one for each field";
    StructVariable: "a struct that has no name, or that declares a variable too", "write `struct Name { ... };` on its own";
    TexelOffset: "look-ups with an offset", "add the offset to the coordinate";
    TrailingComma: "a `,` after the last value", "delete it";
    UnevaluatedNumber: "a way to work this number out while it reads the shader", "write the number itself; sums of positive numbers and of `const`s work too";
    UnevenMatrix: "matrices that are not square", "use `mat2`, `mat3` or `mat4`";
    UniformArrayValue: "initial values for arrays of uniforms", "set it from a script, or make it `const`";
    UniformExpression: "sums, calls or names in a uniform's initial value", "write the numbers themselves";
    UniformGroup: "`group_uniforms`", "leave it out";
    UnknownSampler: "this kind of sampler", "use a `sampler2D`, `sampler2DArray`, `sampler3D` or `samplerCube`";
    Varying: "varyings", "declare it in the function that uses it";
    VaryingStage: "a way to use this varying here", "set a varying in `vertex()` or in `fragment()` itself, but not in both, and read it only afterwards";
    VoidParameter: "`void` for an empty list", "leave the brackets empty";
}
