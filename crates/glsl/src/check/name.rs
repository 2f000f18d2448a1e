//! Which words may be names, and names that were never declared.

use shadewright_source::facts::{Feature, Spelling};
use shadewright_source::{Code, Diagnostic, Span, closest};

use super::{Checker, Name, Qualifier, advice, library, predeclared, texture};
use crate::Meaning;
use crate::Version;
use crate::lex::{Keyword, Symbol, Token, Word};
use crate::profile::Since;
use crate::tree::{TypeId, Types};

/// What glslang or Mesa keeps for itself in GLSL 3.30, though the version does not.
const RESERVED_BY_MESA: &str = "packed row_major shared samplerCubeArray dmat2 dmat3 dmat4";

/// Where a reserved word is used as a name.
#[derive(Default)]
pub(super) struct ReservedUses {
    declaration: Option<Span>,
    all: Vec<Span>,
}

/// What an undeclared name was used as.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Variable,
    Function,
    Type,
    /// It stands before a type.
    Qualifier,
    /// It stands alone.
    Statement,
}

impl Role {
    /// Whether a keyword could stand where the name does.
    fn admits(self, keyword: Keyword, is_global: bool) -> bool {
        use Keyword::*;
        let roles: &[Role] = match keyword {
            Type(_) => &[Role::Type, Role::Function],
            Struct => &[Role::Type],
            Layout => &[Role::Function],
            DefaultPrecision => &[Role::Qualifier],
            Bool(_) => &[Role::Variable],
            _ if Qualifier::of(keyword).is_some() => &[Role::Qualifier],
            _ if is_global => &[],
            If | For | While | Switch => &[Role::Function],
            Return | Else | Case => return true,
            _ => &[Role::Variable, Role::Statement],
        };
        roles.contains(&self)
    }

    /// What to say of a name that is like no other.
    fn advice(self, name: &str) -> Option<String> {
        match self {
            Self::Variable => Some(format!(
                "declare it before this line; if the game sets it, as in `uniform float {name};`"
            )),
            Self::Statement => Some(format!(
                "if the game puts code in its place, give that code as a macro: `-D {name}=CODE`"
            )),
            _ => None,
        }
    }
}

impl Checker<'_, '_> {
    /// Notes a word that is used as a name.
    pub fn name(&mut self, symbol: Symbol, span: Span) -> Name {
        let (version, word) = (self.cx.version(), self.cx.names.word(symbol));
        if self.cx.profile.strict && word.is_some_and(|word| word.is_reserved_in(version))
            || self.cx.is_mesa() && self.is_reserved_by_mesa(symbol)
        {
            self.reserved_names
                .entry(symbol)
                .or_default()
                .all
                .push(span);
        }
        Name { symbol, span }
    }

    fn is_reserved_by_mesa(&self, symbol: Symbol) -> bool {
        let text = &self.cx.names[symbol];
        // Only glslang minds `shared`, and it reads an old text as 1.20 whatever the driver gets.
        let is_upgraded = self.cx.profile.is_upgraded && text == "shared";
        self.cx.version().is_modern()
            && !is_upgraded
            && RESERVED_BY_MESA.split(' ').any(|word| word == text)
    }

    /// Whether it is declared, by the text or by GLSL.
    pub fn is_known(&self, symbol: Symbol) -> bool {
        self.is_declared(symbol) || self.cx.names[symbol].starts_with("gl_")
    }

    pub fn excuse(&mut self, symbol: Symbol) {
        self.excused.entry(symbol).or_default();
    }

    pub fn require_keyword(&mut self, token: Token, since: Since) {
        let text = token.text(&self.cx.names);
        let allowed_by: &[&str] = match text.as_str() {
            "sampler3D" => &["GL_OES_texture_3D"],
            "sampler2DShadow" => &["GL_EXT_shadow_samplers"],
            "sampler1DArray"
            | "sampler2DArray"
            | "sampler1DArrayShadow"
            | "sampler2DArrayShadow" => &["GL_EXT_texture_array"],
            "layout" => &["GL_ARB_explicit_attrib_location"],
            _ => &[],
        };
        let feature = match text.as_str() {
            "sampler2DArray" => Feature::ArraySampler,
            "switch" => Feature::Switch,
            _ => Feature::Other,
        };
        if !self.cx.has_extension(allowed_by) {
            self.cx
                .require_feature(feature, since, token.span, &format!("`{text}`"));
        }
    }

    /// Checks a name that is being declared.
    pub(super) fn check_new_name(&mut self, name: Name) {
        if let Some(uses) = self.reserved_names.get_mut(&name.symbol) {
            uses.declaration.get_or_insert(name.span);
        }
        if let Some(&Some(early_use)) = self.excused.get(&name.symbol).filter(|_| self.is_global())
        {
            self.cx.add_hint(
                early_use,
                name.span,
                "it is declared here, too late: move this above its first use",
            );
            self.excused.insert(name.symbol, None);
        }
        if !self.cx.profile.strict {
            return;
        }
        self.check_grammar_keyword(name);
        self.cx.check_name_length(self.text(name).len(), name.span);
        let text = self.text(name);
        let fault = if text.starts_with("gl_") {
            "names that start with `gl_` are reserved"
        } else if self.cx.profile.webgl
            && (text.starts_with("webgl_") || text.starts_with("_webgl_"))
        {
            "names that start with `webgl_` are reserved"
        } else if text.contains("__")
            && (self.cx.version() == Version::Es(100) || self.cx.profile.webgl)
        {
            "names with two underscores in a row are reserved"
        } else {
            return;
        };
        self.cx.strict_error(Code::ReservedName, name.span, fault);
    }

    /// Reports each reserved word once, now that the repair can rename every use of it.
    pub(super) fn report_reserved_names(&mut self) {
        for (symbol, uses) in std::mem::take(&mut self.reserved_names) {
            let Some(declaration) = uses.declaration else {
                continue;
            };
            let text = &self.cx.names[symbol];
            let candidates = (1..).map(|n| {
                if n == 1 {
                    format!("{text}_")
                } else {
                    format!("{text}_{n}")
                }
            });
            let Some(new) = candidates
                .into_iter()
                .find(|new| self.cx.names.find(new).is_none())
            else {
                continue;
            };
            let mut places: Vec<_> = uses
                .all
                .iter()
                .map(|&span| Span {
                    expansion: 0,
                    ..span
                })
                .collect();
            places.sort_by_key(|span| (span.file, span.start));
            places.dedup();
            let message = format!("`{text}` is a reserved word in {}", self.cx.version());
            let edits = places.into_iter().map(|span| (span, new.clone()));
            self.cx.strict(
                Diagnostic::error(Code::ReservedWord, declaration, message)
                    .fix(format!("rename it to `{new}`"), edits),
            );
        }
    }

    pub fn named_type(&mut self, name: Name, role: Role) -> TypeId {
        if let Some(ty) = self.struct_named(name.symbol) {
            self.mention(name.span, crate::Referent::Struct(ty));
            return ty;
        }
        match self.bindings.get(name.symbol) {
            Some(binding) => {
                let error = Diagnostic::error(
                    Code::NotAType,
                    name.span,
                    format!("`{}` is not a type", self.text(name)),
                );
                self.cx.report(error.hint_at(binding.span, "declared here"));
            }
            None => self.undeclared(name, role),
        }
        Types::ERROR
    }

    pub fn undeclared(&mut self, name: Name, role: Role) {
        self.cx.unresolved.insert(name.symbol);
        if self.excused.contains_key(&name.symbol) || self.cx.is_silent() {
            return;
        }
        self.excused.insert(name.symbol, Some(name.span));
        let text = self.text(name);
        let message = match role {
            Role::Variable | Role::Statement => format!("`{text}` is not declared"),
            Role::Function => format!("there is no function `{text}`"),
            Role::Type | Role::Qualifier => format!("there is no type `{text}`"),
        };
        let from_engine = self.advice.iter().find(|advice| advice.0 == text);
        let known = from_engine.map(|advice| advice.1.to_owned());
        let (spelling, hint) = match known.or_else(|| advice::for_foreign_name(text)) {
            Some(hint) => (Spelling::Unlike, Some(hint)),
            None => match closest(text, self.candidates(role)) {
                Some(close) => (Spelling::Close, Some(format!("did you mean `{close}`?"))),
                None => (Spelling::Unlike, role.advice(text)),
            },
        };
        let error = Diagnostic::error(Code::Undeclared(spelling), name.span, message);
        self.cx
            .report(hint.into_iter().fold(error, Diagnostic::hint));
    }

    /// The names that an undeclared one may be a slip for.
    fn candidates(&self, role: Role) -> Vec<&str> {
        let declared = self
            .bindings
            .iter()
            .filter(|(_, binding)| match binding.meaning {
                Meaning::Variable(_) => role == Role::Variable,
                Meaning::Function(_) => role == Role::Function,
                Meaning::Struct(_) => matches!(role, Role::Type | Role::Function),
                Meaning::Block => false,
            });
        let mut names: Vec<&str> = declared.map(|(symbol, _)| &self.cx.names[symbol]).collect();
        let keywords = Word::keywords().filter(|it| role.admits(it.1, self.is_global()));
        names.extend(keywords.map(|(text, _)| text));
        match role {
            Role::Variable if self.cx.reads_whole() => {
                self.visible_built_ins().for_each(|name| names.push(name));
            }
            Role::Variable => predeclared::names().for_each(|name| names.push(name)),
            Role::Function => library::names()
                .chain(texture::COMMON_NAMES)
                .for_each(|name| names.push(name)),
            _ => {}
        }
        names
    }
}
