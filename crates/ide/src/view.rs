//! One text as one stage sees it, and what its words stand for.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shadewright_engines::Engine;
use shadewright_glsl::syntax::{self, Define, Token};
use shadewright_glsl::tree::{Struct, Tree, Type, TypeId};
use shadewright_glsl::{Analysis, Meaning, Mention, Referent, Stage};
use shadewright_source::{FileId, SourceFile, Sources, Span};

use crate::Location;
use crate::runs::Runs;
use crate::shader::Shader;

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub shader: &'a Shader,
    /// An index into the reading's stages.
    pub stage: usize,
    pub file: FileId,
    pub runs: &'a Runs,
}

/// One stage's names, for looking up.
#[derive(Default)]
pub(crate) struct Index {
    /// By where they start. Of those in a macro's body, the first use's.
    mentions: FxHashMap<(FileId, u32), Mention>,
    /// Indices into the tree's defines.
    macros: FxHashMap<String, Vec<usize>>,
    globals: FxHashMap<String, Referent>,
    /// In order.
    comments: FxHashMap<FileId, Vec<Range<usize>>>,
}

/// What a word stands for.
#[derive(Clone, Copy)]
pub(crate) enum Name<'a> {
    Mentioned(Mention),
    Macro(&'a Define),
    /// With where it is declared.
    MacroParameter(usize),
    /// The global of that name, for a word that the compiler never looked up.
    Likely(Referent),
    /// What follows a `#`.
    Directive,
    /// A keyword, or a name that only a glossary may know.
    Unknown,
}

/// A word of a text.
#[derive(Clone, Copy)]
pub(crate) struct Word<'a> {
    pub token: Token<'a>,
    /// The token before it, leaving out spaces and comments.
    pub before: &'a str,
    /// The name of the directive that it is in; empty outside any.
    pub directive: &'a str,
    /// Where the macro that it is in declares it as a parameter.
    parameter: Option<usize>,
}

impl Word<'_> {
    /// Whether it may be a name of the shader's, and is not a file's or a tool's.
    pub fn is_code(&self) -> bool {
        let has_names = matches!(
            self.directive,
            "" | "define" | "undef" | "if" | "ifdef" | "ifndef" | "elif"
        );
        has_names && !self.is_directive()
    }

    pub fn is_macro_parameter(&self) -> bool {
        self.parameter.is_some()
    }

    fn is_directive(&self) -> bool {
        self.token.directive.is_some() && self.before == "#"
    }
}

impl<'a> View<'a> {
    pub fn sources(self) -> &'a Sources {
        &self.shader.reading.sources
    }

    pub fn source(self) -> &'a SourceFile {
        &self.sources()[self.file]
    }

    pub fn analysis(self) -> &'a Analysis {
        self.shader.reading.read[self.stage].analysis()
    }

    pub fn tree(self) -> &'a Tree {
        &self.analysis().tree
    }

    pub fn engine(self) -> Engine {
        self.shader.reading.engine
    }

    /// With offsets in the whole text.
    pub fn tokens(self) -> impl Iterator<Item = Token<'a>> {
        let start = self.source().code_range().start;
        syntax::tokens(self.source().code()).map(move |token| Token {
            start: start + token.start,
            directive: token.directive.map(|it| start + it),
            ..token
        })
    }

    /// The tokens that start before an offset, without spaces and comments.
    pub fn code_before(self, offset: usize) -> Vec<Token<'a>> {
        let earlier = self.tokens().take_while(|it| it.start < offset);
        earlier.filter(|it| !it.is_trivia()).collect()
    }

    pub fn words(self) -> impl Iterator<Item = Word<'a>> {
        let (mut line, mut before) = (Vec::<Token<'a>>::new(), "");
        let mut parameters = FxHashMap::default();
        let mut is_in_list = false;
        let code = self.tokens().filter(|it| !it.is_trivia());
        code.filter_map(move |token| {
            if line
                .first()
                .is_some_and(|it| it.directive != token.directive)
            {
                line.clear();
                (parameters, is_in_list) = (FxHashMap::default(), false);
            }
            match line[..] {
                _ if token.directive.is_none() => {}
                [_, define, name] if define.text == "define" => {
                    is_in_list = token.text == "(" && name.end() == token.start;
                }
                _ if token.text == ")" => is_in_list = false,
                _ if is_in_list => _ = parameters.insert(token.text, token.start),
                _ => {}
            }
            line.extend(token.directive.filter(|_| line.len() < 4).map(|_| token));
            let before = std::mem::replace(&mut before, token.text);
            token.is_word().then(|| Word {
                token,
                before,
                directive: line.get(1).map_or("", |it| it.text),
                parameter: parameters.get(token.text).copied(),
            })
        })
    }

    /// The word that an offset is in or just after.
    pub fn word_at(self, offset: usize) -> Option<Word<'a>> {
        let word = self.words().find(|it| it.token.end() >= offset);
        word.filter(|it| it.token.start <= offset)
    }

    fn index(self) -> &'a Index {
        self.shader.indexes[self.stage].get_or_init(|| {
            let (mut index, scopes) = (Index::default(), &self.analysis().scopes);
            for mention in scopes.mentions.iter().rev() {
                (index.mentions).insert((mention.span.file, mention.span.start), *mention);
            }
            for (at, define) in self.tree().defines.iter().enumerate() {
                let name = self.sources().text(define.name);
                index.macros.entry(name.into()).or_default().push(at);
            }
            for declaration in scopes.declarations.iter().filter(|it| it.is_global()) {
                let referent = referent_of(declaration.meaning);
                (index.globals).extend(referent.map(|it| (declaration.name.clone(), it)));
            }
            for comment in &self.tree().comments {
                let own = index.comments.entry(comment.file).or_default();
                // An unrolled loop is read again.
                let is_new = own.last().is_none_or(|it| it.end <= comment.start as usize);
                own.extend(is_new.then(|| comment.range()));
            }
            index
        })
    }

    /// The comments of any of the shader's texts.
    pub fn comments(self, file: FileId) -> &'a [Range<usize>] {
        self.index().comments.get(&file).map_or(&[], Vec::as_slice)
    }

    /// The mention that is just that word.
    pub fn mention(self, word: &Token<'_>) -> Option<Mention> {
        let mention = self.index().mentions.get(&(self.file, word.start as u32));
        mention
            .copied()
            .filter(|it| it.span.range() == word.range())
    }

    /// The definition that is in force at an offset, or else any.
    pub fn macro_named(self, name: &str, offset: usize) -> Option<&'a Define> {
        let all = self.index().macros.get(name)?;
        let all = all.iter().map(|&it| &self.tree().defines[it]);
        let is_earlier =
            |it: &&Define| it.name.file != self.file || it.name.start as usize <= offset;
        all.clone().rfind(is_earlier).or(all.clone().next())
    }

    pub fn name(self, word: &Word<'_>) -> Name<'a> {
        let token = &word.token;
        let defined = || self.macro_named(token.text, token.start);
        let global = || {
            self.index()
                .globals
                .get(token.text)
                .filter(|_| word.before != ".")
        };
        if word.is_directive() {
            Name::Directive
        } else if let Some(declaration) = word.parameter {
            Name::MacroParameter(declaration)
        } else if !word.is_code() {
            Name::Unknown
        } else if let Some(mention) = self.mention(token) {
            Name::Mentioned(mention)
        } else if let Some(define) = defined() {
            Name::Macro(define)
        } else {
            global().map_or(Name::Unknown, |&it| Name::Likely(it))
        }
    }

    pub fn struct_of(self, ty: TypeId) -> Option<&'a Struct> {
        match self.tree()[ty] {
            Type::Struct(id) => Some(&self.tree()[id]),
            _ => None,
        }
    }

    /// Its name, and where that is declared unless GLSL declares it.
    pub fn declared(self, referent: Referent) -> Option<(&'a str, Option<Span>)> {
        let tree = self.tree();
        let (name, owner, span) = match referent {
            Referent::Variable(id) => (&tree[id].name, &tree[id].name, tree[id].span),
            Referent::Function(id) => (&tree[id].name, &tree[id].name, tree[id].span),
            Referent::Struct(ty) => self.struct_of(ty).map(|it| (&it.name, &it.name, it.span))?,
            Referent::Field(ty, index) => {
                let owner = self.struct_of(ty)?;
                (
                    &owner.fields[index].name,
                    &owner.name,
                    owner.fields[index].span,
                )
            }
            Referent::BuiltinFunction | Referent::Swizzle(_) => return None,
        };
        Some((name, Some(span).filter(|_| !owner.starts_with("gl_"))))
    }

    /// Where the user declares it. An engine's macro that does so counts as the engine.
    pub fn own_declaration(self, referent: Referent) -> Option<Span> {
        self.declared(referent)?
            .1
            .filter(|&it| !self.sources().is_hidden(it))
    }

    /// Where the editor shows a span of any of the shader's texts.
    pub fn locate(self, span: Span) -> Option<Location> {
        let span = self.sources().visible(span)?;
        self.shader.runs.get(&span.file)?.near(span.range())
    }

    /// The bytes that an `#if` leaves out, in order.
    pub fn inactive(self) -> impl Iterator<Item = Range<usize>> {
        let own = self
            .tree()
            .inactive
            .iter()
            .filter(move |it| it.file == self.file);
        own.map(|it| it.range())
    }

    pub fn is_active(self, offset: usize) -> bool {
        !self.inactive().any(|it| it.contains(&offset))
    }

    /// Which stage runs what is in a function of that name.
    pub fn stage_in(self, function: &str) -> Stage {
        match self.shader.kind {
            Some(_) if function == "vertex" => Stage::Vertex,
            _ => self.tree().stage,
        }
    }
}

pub(crate) fn referent_of(meaning: Meaning) -> Option<Referent> {
    match meaning {
        Meaning::Variable(id) => Some(Referent::Variable(id)),
        Meaning::Function(id) => Some(Referent::Function(id)),
        Meaning::Struct(ty) => Some(Referent::Struct(ty)),
        Meaning::Block => None,
    }
}

/// The name of the function whose body is open after some tokens; empty outside any.
pub(crate) fn open_function<'a>(tokens: &[Token<'a>]) -> &'a str {
    let (mut name, mut before, mut depth) = ("", "", 0_usize);
    for token in tokens.iter().filter(|it| it.directive.is_none()) {
        match token.text {
            "(" if depth == 0 && name.is_empty() => name = before,
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && matches!(token.text, ";" | "}") {
            name = "";
        }
        before = token.text;
    }
    if depth > 0 { name } else { "" }
}
