//! The kinds of message.

use crate::facts::{Between, Directive, Extension, Feature, Spelling, Undrawn};

macro_rules! codes {
    ($($variant:ident $(($facts:ty))? = $name:literal,)*) => {
        /// A kind of message, with the facts that code needs in order to act on it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[expect(missing_docs, reason = "the manual's page of findings describes each")]
        pub enum Code {
            $($variant $(($facts))?,)*
        }

        impl Code {
            /// Every code's name.
            pub const NAMES: &[&str] = &[$($name,)*];

            /// What users know it by, which stays the same between releases.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $name,)*
                }
            }
        }
    };
}

codes! {
    AlphaTwice = "alpha-twice",
    AmbiguousCall = "ambiguous-call",
    ArraySize = "array-size",
    Assumed = "assumed",
    BadCondition = "bad-condition",
    BadConstructor = "bad-constructor",
    BadDirective = "bad-directive",
    BadExpression = "bad-expression",
    BadHint = "bad-hint",
    BadImage = "bad-image",
    BadInitialiser = "bad-initialiser",
    BadMain = "bad-main",
    BadMesh = "bad-mesh",
    BadName = "bad-name",
    BadNumber = "bad-number",
    BadOperands = "bad-operands",
    BadOption = "bad-option",
    BadPage = "bad-page",
    BadPaste = "bad-paste",
    BadQualifier = "bad-qualifier",
    BadResource = "bad-resource",
    BadScript = "bad-script",
    BadShadertoy = "bad-shadertoy",
    BadToml = "bad-toml",
    BadValue = "bad-value",
    BraceInitialiser = "brace-initialiser",
    BrightTint = "bright-tint",
    BuiltinRedefined = "builtin-redefined",
    Cancelled = "cancelled",
    ChangedPicture = "changed-picture",
    ClashingKeys = "clashing-keys",
    ClashingTests = "clashing-tests",
    ColourEquality = "colour-equality",
    DeviceLimit = "device-limit",
    DivergentDerivative = "divergent-derivative",
    DrawnAfterReading = "drawn-after-reading",
    DuplicateCase = "duplicate-case",
    Empty = "empty",
    EmptyCase = "empty-case",
    EngineDiffers = "engine-differs",
    EntryPoint = "entry-point",
    ErrorDirective = "error-directive",
    ExtraTokens = "extra-tokens",
    FlatPicture = "flat-picture",
    FloatSuffix = "float-suffix",
    FragCoordFlip = "frag-coord-flip",
    GlobalInitialiser = "global-initialiser",
    HostCode = "host-code",
    IgnoredPragma = "ignored-pragma",
    ImplicitConversion = "implicit-conversion",
    IncludeCycle = "include-cycle",
    IndexNotConstant = "index-not-constant",
    IndexOutOfRange = "index-out-of-range",
    IndexRange = "index-range",
    InstructionLimit = "instruction-limit",
    InterfaceType = "interface-type",
    InvisibleCharacter = "invisible-character",
    LateExtension = "late-extension",
    LateVersion = "late-version",
    Limit = "limit",
    LinkMismatch = "link-mismatch",
    LocalFunction = "local-function",
    LookAlikeCharacter = "look-alike-character",
    Location = "location",
    LongTextureLoop = "long-texture-loop",
    LoopLimit = "loop-limit",
    MacroArguments = "macro-arguments",
    MacroRedefined = "macro-redefined",
    MediumpClock = "mediump-clock",
    MediumpFraction = "mediump-fraction",
    MediumpInteger = "mediump-integer",
    MediumpOverflow = "mediump-overflow",
    MisplacedJump = "misplaced-jump",
    MissingInclude = "missing-include",
    MissingInitialiser = "missing-initialiser",
    MissingKey = "missing-key",
    MissingMain = "missing-main",
    MissingPrecision = "missing-precision",
    MissingReturn = "missing-return",
    MissingSemicolon = "missing-semicolon",
    MissingVarying = "missing-varying",
    MixedOutputs = "mixed-outputs",
    Nan = "nan",
    NeedsBundler = "needs-bundler",
    NeedsExtension(Extension) = "needs-extension",
    NestedStruct = "nested-struct",
    NestingLimit = "nesting-limit",
    NewerVersion = "newer-version",
    NoOverload = "no-overload",
    NoReference = "no-reference",
    NoSuchField = "no-such-field",
    NoSuchOutput = "no-such-output",
    NoSuchPixel = "no-such-pixel",
    NoSuchSurface = "no-such-surface",
    NoTests = "no-tests",
    NotAFunction = "not-a-function",
    NotANumber = "not-a-number",
    NotAShader = "not-a-shader",
    NotAType = "not-a-type",
    NotAValue = "not-a-value",
    NotAssignable = "not-assignable",
    NotChecked = "not-checked",
    NotConstant = "not-constant",
    NotDrawn(Undrawn) = "unsupported",
    NotInGodot = "not-in-godot",
    NotInVersion(Feature) = "not-in-version",
    NotIndexable = "not-indexable",
    NotText = "not-text",
    OutputLimit = "output-limit",
    OutputLocation = "output-location",
    OutsideDomain = "outside-domain",
    OutsideSprite = "outside-sprite",
    PortDiffers = "port-differs",
    Ported = "ported",
    PrecisionMismatch(Between) = "precision-mismatch",
    PrototypeMismatch = "prototype-mismatch",
    QualifierOrder = "qualifier-order",
    Recursion = "recursion",
    Redeclared = "redeclared",
    Region = "region",
    Render = "render",
    RenderMode = "render-mode",
    ReservedMacro = "reserved-macro",
    ReservedName = "reserved-name",
    ReservedWord = "reserved-word",
    SamplerAsValue = "sampler-as-value",
    ScalarLimit = "scalar-limit",
    SendUniform = "send-uniform",
    ShaderType = "shader-type",
    SharedUniform = "shared-uniform",
    Show = "show",
    SourceLimit = "source-limit",
    SpriteAttribute = "sprite-attribute",
    StrayCharacter = "stray-character",
    StraySemicolon = "stray-semicolon",
    StructUniform = "struct-uniform",
    SurfaceCycle = "surface-cycle",
    SurfaceSize = "surface-size",
    Syntax = "syntax",
    System = "system",
    TargetVersion = "target-version",
    Test = "test",
    TextureStages = "texture-stages",
    TextureTwice = "texture-twice",
    TooManyErrors = "too-many-errors",
    TypeMismatch = "type-mismatch",
    UnbalancedConditional = "unbalanced-conditional",
    UnclosedComment = "unclosed-comment",
    Undeclared(Spelling) = "undeclared",
    UndefinedFunction = "undefined-function",
    UndefinedMacro = "undefined-macro",
    UniformInitialiser = "uniform-initialiser",
    UniformMismatch = "uniform-mismatch",
    UnknownDirective(Directive) = "unknown-directive",
    UnknownEffect = "unknown-effect",
    UnknownExtension = "unknown-extension",
    UnknownKey = "unknown-key",
    UnknownName = "unknown-name",
    UnknownVersion = "unknown-version",
    Unportable = "unportable",
    Unreadable = "unreadable",
    Unset = "unset",
    Unsupported = "unsupported",
    UnusedUniform = "unused-uniform",
    Unwritable = "unwritable",
    UnwrittenOutput = "unwritten-output",
    UnwrittenValue = "unwritten-value",
    Usage = "usage",
    VaryingMismatch = "varying-mismatch",
    VersionMismatch = "version-mismatch",
    VertexTexture = "vertex-texture",
    VoidValue = "void-value",
    WebglLoop = "webgl-loop",
    Window = "window",
    WorkLimit = "work-limit",
    WrongEngine = "wrong-engine",
    WrongPixel = "wrong-pixel",
    WrongStage = "wrong-stage",
}

impl Code {
    /// Whether it says that no shader could be read, and not that a shader is faulty.
    pub fn leaves_unread(self) -> bool {
        use Code::*;
        matches!(
            self,
            Unsupported | NotAShader | BadScript | BadResource | Empty | NotText
        )
    }

    /// Whether it says that an input is past one of the limits.
    pub fn is_limit(self) -> bool {
        self.name().ends_with("limit")
    }
}
