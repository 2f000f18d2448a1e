//! What a document answers with. A range is bytes of the file that the editor shows.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use shadewright_glsl::Stage;
use shadewright_source::Severity;

/// Some bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The file.
    pub path: PathBuf,
    /// In the text that [`Workspace::text`](crate::Workspace::text) gives.
    pub range: Range<usize>,
}

/// A replacement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// What to replace.
    pub location: Location,
    /// What to put there.
    pub text: String,
}

/// Why something is not done, as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// Where it is. It may be empty.
    pub range: Range<usize>,
    /// How much it matters.
    pub severity: Severity,
    /// As `check` names it.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hints: Vec<String>,
    /// Other places, each with what it has to do with this.
    pub related: Vec<(Location, String)>,
    /// The repair, when it is mechanical.
    pub fix: Option<Fix>,
}

/// A repair.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What it does.
    pub title: String,
    /// They are made together.
    pub edits: Vec<Edit>,
}

/// What sort of thing a word is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Kind {
    Keyword,
    Type,
    Struct,
    Field,
    Function,
    Macro,
    Parameter,
    Local,
    Global,
    Constant,
    Uniform,
    Varying,
    Attribute,
    Output,
    Directive,
    /// A hint, a render mode or a type of shader.
    Hint,
    File,
    Folder,
    /// One of a scene file's.
    Key,
    Number,
    Comment,
    Text,
    Operator,
}

/// What could be written at a place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The start of a word, which any of them replaces.
    pub replace: Range<usize>,
    /// The likeliest first, whatever has been typed of the word.
    pub items: Vec<Completion>,
}

/// One thing that could be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// Its text.
    pub label: String,
    /// What it is.
    pub kind: Kind,
    /// Its type or its heading.
    pub detail: String,
    /// Markdown, which may be empty.
    pub about: String,
}

/// The ways to make the call that is being written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signatures {
    /// At least one.
    pub all: Vec<Signature>,
    /// The index of the likeliest.
    pub active: usize,
    /// The index of the argument at hand.
    pub parameter: usize,
}

/// One way to make a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// Its heading.
    pub label: String,
    /// Each one's bytes in the heading.
    pub parameters: Vec<Range<usize>>,
    /// Markdown, which may be empty.
    pub about: String,
}

/// What there is to say of a word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    /// The word.
    pub range: Range<usize>,
    /// Its declaration in GLSL, which may be empty.
    pub code: String,
    /// Markdown, which may be empty.
    pub about: String,
}

/// A place that names something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The name.
    pub location: Location,
    /// Whether it is declared there.
    pub is_declaration: bool,
}

/// An entry of a file's outline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// It is never empty.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// Its type or its heading.
    pub detail: String,
    /// All of its declaration.
    pub range: Range<usize>,
    /// The name in that.
    pub name_range: Range<usize>,
    /// A struct's fields.
    pub children: Vec<Symbol>,
}

/// Something to colour, within one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// Its bytes.
    pub range: Range<usize>,
    /// What it is.
    pub kind: Kind,
    /// Whether it is a name of GLSL's or of the engine's.
    pub is_built_in: bool,
    /// Whether it is declared here.
    pub is_declaration: bool,
}

/// A colour that is written out.
#[derive(Clone, Debug, PartialEq)]
pub struct Swatch {
    /// Its text.
    pub range: Range<usize>,
    /// Red, green, blue and alpha, from 0 to 1.
    pub colour: [f32; 4],
}

/// A value that a shader works out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression {
    /// What opens its shader, as any command takes it.
    pub input: PathBuf,
    /// The stage that works it out.
    pub stage: Stage,
    /// Where the editor shows it.
    pub range: Range<usize>,
    /// As the compiler reads it, with no escapes.
    pub text: String,
    /// Its type.
    pub ty: String,
    /// Its start, as a compilation counts it.
    pub location: shadewright_source::Location,
    /// Its bytes in the text that the compiler reads.
    pub bytes: Range<usize>,
}
