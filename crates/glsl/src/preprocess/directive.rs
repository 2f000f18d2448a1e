//! Lines that start with `#`.

use shadewright_source::facts::Directive;
use shadewright_source::{Code, Diagnostic, Span};

use super::Preprocessor;
use super::reader::Reader;
use crate::lex::{Token, TokenKind};
use crate::{Stage, Version, limits};

pub(crate) const DIRECTIVES: [&str; 14] = [
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "error",
    "pragma",
    "extension",
    "version",
    "line",
    "include",
];

pub(super) fn extra_token(token: Token) -> Diagnostic {
    let message = "the directive should end before this";
    Diagnostic::error(Code::ExtraTokens, token.span, message)
}

impl Preprocessor<'_, '_> {
    pub(super) fn directive(&mut self, hash: Token) {
        let word = self.lex(true);
        let span = self.cx.sources.join(hash.span, word.span);
        let (file, hidden) = (self.reader.file, self.reader.hidden);
        self.check_grammar_directive(word, span);
        match word.text(&self.cx.names).as_str() {
            "" => {}
            "define" => self.define(span),
            "undef" => self.undefine(span),
            name @ ("if" | "ifdef" | "ifndef" | "elif" | "else" | "endif") => {
                self.conditional(name, span)
            }
            "version" => self.version(span),
            "extension" => self.extension(span),
            "line" => self.renumber(span),
            "include" => self.include(span),
            "pragma" if self.unroll(span) => return,
            "pragma" => self.pragma(span),
            "error" => {
                let message = format!("#error {}", self.reader.rest_of_line().trim());
                self.cx
                    .fault(Code::ErrorDirective, span, message.trim_end());
            }
            "warning" => {
                let message = format!("#warning {}", self.reader.rest_of_line().trim());
                self.cx.tolerate(Diagnostic::error(
                    Code::UnknownDirective(Directive::Other),
                    span,
                    message.trim_end(),
                ));
                self.skip_line();
            }
            name if self.cx.profile.tools_directives.contains(&name) => return self.skip_line(),
            name @ ("region" | "endregion") => {
                let error = Diagnostic::error(
                    Code::UnknownDirective(Directive::Region),
                    span,
                    format!("`#{name}` is not part of GLSL"),
                );
                self.cx
                    .strict(error.fix("make it a comment", [(span.before(), "//".to_owned())]));
                self.skip_line();
            }
            name => {
                let error = Diagnostic::error(
                    Code::UnknownDirective(Directive::Other),
                    span,
                    format!("`#{name}` is not a directive"),
                );
                self.cx.derail(error.suggest(name, DIRECTIVES));
            }
        }
        // A faulty directive may have left some of its line unread.
        if self.cx.muted && self.reader.file == file {
            self.skip_line();
        }
        self.user_has_begun |= !hidden;
    }

    /// Reads the end of a directive that takes nothing more.
    pub(super) fn end_line(&mut self) {
        let extra = self.lex(true);
        if !extra.is_end() {
            self.cx.tolerate(extra_token(extra));
            self.skip_line();
        }
    }

    fn pragma(&mut self, directive: Span) {
        let line = self.reader.rest_of_line().trim_start();
        if line.starts_with("glslify") && (line.contains("require") || line.contains("import")) {
            let message = "this line is for the glslify bundler, so what it brings in is missing";
            let hint = "run `npx glslify FILE -o bundled.glsl`, and use the file that it writes";
            self.cx
                .warn(Diagnostic::warning(Code::NeedsBundler, directive, message).hint(hint));
        }
        if self.reader.rest_of_line().split_whitespace().next() == Some("once") {
            self.read_once
                .insert(self.cx.sources[self.reader.file].name().to_owned());
        }
        let words = crate::identifiers(self.reader.rest_of_line()).map(|(_, word)| word);
        let (is_invariant, fault) = match Vec::from_iter(words.take(4))[..] {
            ["STDGL", "invariant", "all"] => {
                let is_refused = self.cx.stage == Stage::Fragment && self.cx.version().is_modern();
                (true, is_refused.then_some("it belongs in the vertex stage"))
            }
            ["optimize" | "debug", "on" | "off"] => (false, None),
            ["optimize" | "debug", ..] => (false, Some("it takes `(on)` or `(off)`")),
            _ => (false, None),
        };
        self.cx.all_invariant |= is_invariant;
        if let Some(fault) = fault.filter(|_| self.cx.is_known_compiler()) {
            let message = format!("this `#pragma` is refused: {fault}");
            self.cx.strict_error(Code::BadDirective, directive, message);
        }
        self.skip_line();
    }

    /// `#line` changes `__LINE__` and `__FILE__`. Messages keep to the real lines.
    fn renumber(&mut self, directive: Span) {
        let (tokens, end) = self.line();
        let mut tokens = self.expand_list(tokens, end);
        // Tools that join files write a file's name in quotes here.
        if let Some(quote) = tokens
            .iter()
            .position(|token| token.kind == TokenKind::Stray('"'))
        {
            self.cx.strict_error(
                Code::BadDirective,
                tokens[quote].span,
                "`#line` takes a number for the file, not a name",
            );
            tokens.truncate(quote);
        }
        let Some(values) = self.evaluate(&tokens, directive, 2) else {
            return;
        };
        let names_next_line = !matches!(self.cx.version(), Version::Desktop(..330));
        self.reader.line = (values[0] as u32).wrapping_sub(u32::from(names_next_line));
        if let Some(&number) = values.get(1) {
            self.reader.number = number as u32;
        }
    }

    fn include(&mut self, directive: Span) {
        let line = self.reader.rest_of_line();
        let quoted = line.trim_start();
        let angled = quoted.starts_with('<');
        let inside = quoted
            .strip_prefix(['<', '"'])
            .and_then(|rest| rest.split_once(if angled { '>' } else { '"' }));
        let is_bundled = self.includes.is_some_and(|it| it.takes_bare_names());
        let bare = || {
            let end = quoted.find([' ', '\t', ';']).unwrap_or(quoted.len());
            let name = quoted[..end].trim_matches('\'');
            (is_bundled && !angled && !name.is_empty()).then(|| (name, &quoted[end..]))
        };
        let Some((name, after)) = inside.or_else(bare) else {
            let error = Diagnostic::error(
                Code::BadDirective,
                directive,
                "`#include` needs a name in quotes or angle brackets",
            );
            return self.cx.derail(error);
        };
        // A semicolon here is a common slip that engines let pass.
        let (name, length) = (
            name.to_owned(),
            line.len() - after.strip_prefix(';').unwrap_or(after).len(),
        );
        self.reader.skip(length);
        let span = self.cx.sources.join(directive, self.reader.here());
        self.end_line();

        let from = &self.cx.sources[self.reader.file];
        let found = self.includes.map_or_else(
            || Err("there is nowhere to look for files".to_owned()),
            |includes| includes.resolve(&name, angled, from),
        );
        let is_open = |name| {
            let mut open = self.includers.iter().chain([&self.reader]);
            open.any(|reader| self.cx.sources[reader.file].name() == name)
        };
        let file = match found {
            // Godot reads each file once, but refuses a circle.
            Ok(file) if self.has_own_grammar() && is_open(file.name()) => file,
            Ok(file) if self.read_once.contains(file.name()) => return,
            Ok(file) => file,
            Err(reason) => {
                let error = Diagnostic::error(
                    Code::MissingInclude,
                    span,
                    format!("cannot include `{name}`"),
                );
                return self.cx.derail(error.hint(reason));
            }
        };
        let open = self
            .includers
            .iter()
            .chain([&self.reader])
            .map(|reader| self.cx.sources[reader.file].name());
        let cycle: Vec<_> = open.skip_while(|open| *open != file.name()).collect();
        // Coming round once is harmless when a guard then leaves the text out.
        if let [_, again, ..] = *cycle
            .iter()
            .enumerate()
            .filter(|open| *open.1 == file.name())
            .collect::<Vec<_>>()
        {
            let path = cycle[..=again.0].join(" includes ");
            let error = Diagnostic::error(
                Code::IncludeCycle,
                span,
                format!("`{}` includes itself", file.name()),
            );
            return self.cx.derail(
                error
                    .hint(path)
                    .hint("add `#pragma once` to it, or remove an `#include`"),
            );
        }
        if self.includers.len() >= limits::NESTING {
            return self.cx.halt_too_deep(span, "includes");
        }
        if self.has_own_grammar() {
            self.read_once.insert(file.name().to_owned());
        }
        let file = self.cx.sources.add(file.included_at(span));
        self.count_file(file, Some(span));
        let includer = std::mem::replace(&mut self.reader, Reader::new(self.cx.sources, file));
        self.includers.push(includer);
    }
}
