//! `#version`, `#extension`, and the macros that follow from them.

use std::fmt::Write;

use shadewright_source::{Code, Diagnostic, FileId, Sources, Span};

use super::Preprocessor;
use crate::lex::{Punct, Token};
use crate::{Profile, Version, syntax};

const ES_100_EXTENSIONS: &[&str] = &[
    "GL_OES_standard_derivatives",
    "GL_OES_texture_3D",
    "GL_EXT_draw_buffers",
    "GL_EXT_frag_depth",
    "GL_EXT_shader_texture_lod",
    "GL_EXT_shadow_samplers",
];
const DESKTOP_EXTENSIONS: &[&str] = &[
    "GL_ARB_draw_buffers",
    "GL_ARB_explicit_attrib_location",
    "GL_ARB_shader_bit_encoding",
    "GL_ARB_shader_texture_lod",
    "GL_ARB_texture_rectangle",
    "GL_EXT_texture_array",
];
const DESKTOP_VERSIONS: [u16; 13] = [
    110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460,
];

pub(crate) fn extensions(profile: Profile) -> &'static [&'static str] {
    match profile.version {
        Version::Es(100) if !profile.webgl2 => ES_100_EXTENSIONS,
        Version::Es(_) => &[],
        Version::Desktop(_) => DESKTOP_EXTENSIONS,
    }
}

/// The version that the words after `#version` name.
fn named(words: &[&str]) -> Option<Version> {
    let number = words.first()?.parse().ok()?;
    match (number, &words[1..]) {
        (100, []) | (300 | 310 | 320, ["es"]) => Some(Version::Es(number)),
        (_, []) | (150.., ["core" | "compatibility"]) if DESKTOP_VERSIONS.contains(&number) => {
            Some(Version::Desktop(number))
        }
        _ => None,
    }
}

/// The version that a text's `#version` line names.
pub fn declared_version(text: &str) -> Option<Version> {
    if !text.contains("version") {
        return None;
    }
    let line = syntax::directives(text).find(|line| line.name == "version")?;
    named(&Vec::from_iter(line.rest.iter().map(|word| word.text)))
}

/// The version named by the user's files, else by the engine's.
pub(crate) fn version_of_pieces(sources: &Sources, pieces: &[FileId]) -> Option<Version> {
    let files = |hidden| {
        pieces
            .iter()
            .map(|&id| &sources[id])
            .filter(move |file| file.is_hidden() == hidden)
    };
    files(false)
        .chain(files(true))
        .find_map(|file| declared_version(file.code()))
}

/// The text that defines the macros which a shader starts with.
pub(super) fn predefined(profile: Profile, defines: &[(String, String)]) -> String {
    let version = profile.version;
    let flags = [
        ("GL_ES", version.is_es()),
        (
            "GL_FRAGMENT_PRECISION_HIGH",
            version.is_es() || version.is_modern(),
        ),
        (
            "GL_core_profile",
            matches!(version, Version::Desktop(150..)),
        ),
    ];
    let flags = flags
        .into_iter()
        .filter(|flag| flag.1)
        .map(|flag| flag.0)
        .chain(extensions(profile).iter().copied())
        .filter(|_| profile.grammar.is_none());
    let given = defines
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()));
    let mut text = match profile.grammar {
        Some(_) if profile.strict => String::new(),
        _ => format!("#define __VERSION__ {}\n", version.number()),
    };
    for (name, value) in flags.map(|name| (name, "1")).chain(given) {
        let _ = writeln!(
            text,
            "{}",
            format!("#define {name} {value}").replace(['\n', '\r'], " ")
        );
    }
    text
}

impl Preprocessor<'_, '_> {
    /// The version itself was settled before reading began, so this only checks the line.
    pub(super) fn version(&mut self, directive: Span) {
        let on_first_line = self.reader.line == 1;
        let (tokens, end) = self.line();
        let span = self.cx.sources.join(directive, end);
        let words: Vec<_> = tokens
            .iter()
            .map(|token| token.text(&self.cx.names))
            .collect();
        let Some(version) = named(&words.iter().map(String::as_str).collect::<Vec<_>>()) else {
            let error =
                Diagnostic::error(Code::UnknownVersion, span, "this is not a version of GLSL");
            return self.cx.derail(
                error.hint("the versions are 100, 300 es, 110, 120, 130, 140, 150 and 330"),
            );
        };
        if matches!(version, Version::Es(301..) | Version::Desktop(331..)) {
            let message = format!(
                "{version} is newer than GLSL 3.30 and GLSL ES 3.00, so only what they have will work"
            );
            self.cx
                .warn(Diagnostic::warning(Code::NewerVersion, span, message));
        }
        if self.user_has_begun {
            self.cx.tolerate(Diagnostic::error(
                Code::LateVersion,
                span,
                "`#version` must come before everything but comments",
            ));
        } else if version == Version::Es(300) && !on_first_line {
            self.cx.strict_error(
                Code::LateVersion,
                span,
                "`#version 300 es` must be on the first line",
            );
        }
    }

    pub(super) fn extension(&mut self, directive: Span) {
        let (tokens, end) = self.line();
        let span = self.cx.sources.join(directive, end);
        let text = |token: &Token| token.text(&self.cx.names);
        let (name, behaviour) = match tokens.as_slice() {
            [name, colon, behaviour] if name.word().is_some() && colon.is(Punct::Colon) => {
                (text(name), text(behaviour))
            }
            _ => (String::new(), String::new()),
        };
        if !matches!((name.as_str(), behaviour.as_str()), (_, "warn" | "disable"))
            && (name == "all" || !matches!(behaviour.as_str(), "enable" | "require"))
        {
            let error = Diagnostic::error(
                Code::BadDirective,
                span,
                "this `#extension` line is malformed",
            );
            return self.cx.tolerate(
                error.hint("write `#extension NAME : enable`, or `require`, `warn` or `disable`"),
            );
        }
        if let Some(last) = self.out.tokens.last().filter(|_| self.cx.profile.strict) {
            let late = Diagnostic::error(
                Code::LateExtension,
                span,
                "`#extension` must come before all declarations",
            );
            if self.cx.is_engine_code(last.span) {
                let late = late.hint("the engine puts its own declarations ahead of this line, and some drivers refuse that");
                match self.cx.is_known_compiler() && self.cx.version().is_modern() {
                    true => self.cx.strict(late),
                    false => self.cx.warn(late),
                }
            } else if self.cx.version().is_es() || self.cx.is_mesa() {
                self.cx.strict(late);
            }
        }
        let known = extensions(self.cx.profile);
        let chosen = |extension: &&str| name == "all" || name == *extension;
        self.cx.extensions.retain(|extension| !chosen(extension));
        if behaviour != "disable" {
            self.cx
                .extensions
                .extend(known.iter().copied().filter(chosen));
        }
        if behaviour == "require" && !known.iter().any(chosen) {
            self.cx.strict_error(
                Code::UnknownExtension,
                span,
                format!("{} has no extension `{name}`", self.cx.version()),
            );
        }
    }
}
