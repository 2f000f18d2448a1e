//! Which calls of `newShader` make a material, and from what texts.

use std::path::{Path, PathBuf};

use shadewright_engines::Stages;
use shadewright_source::{SourceFile, tidy};

use super::api::Love;
use super::stage_of;
use crate::reader::host::Host;
use crate::reader::script::tree::Node;
use crate::reader::script::value::{Part, Text, Val};
use crate::reader::{shader_file, text};
use crate::{Setting, Shader, Value};

/// One material, as the scripts know it.
pub(super) struct Own<'s> {
    pub love: &'s Love<'s>,
    pub file: &'s Path,
    /// Where its string starts, if it is one.
    pub line: Option<u32>,
}

fn is_name(text: &Text<'_>) -> bool {
    let is_code = |part: &Part<'_>| match part {
        Part::Plain(text, _) => text.contains(['\n', '\r', ';', '(']),
        Part::File(_) => true,
        Part::Gap => false,
    };
    !text.0.iter().any(is_code)
}

impl Own<'_> {
    fn is_named_by(&self, name: &Text<'_>) -> bool {
        let (ending, is_whole) = name.ending();
        let ending = tidy(ending.trim_start_matches('/').as_ref());
        let is_at_root = self.file == tidy(&self.love.root.join(&ending));
        let is_elsewhere =
            || is_whole && self.love.files.open(&self.love.root.join(&ending)).is_ok();
        ending.file_name().is_some()
            && (is_at_root || self.file.ends_with(&ending) && !is_elsewhere())
    }

    pub fn is(&self, val: &Val<'_>) -> bool {
        let Val::Shader(texts) = val else {
            return false;
        };
        let is_part = |part: &Part<'_>| match (part, self.line) {
            (Part::File(name), None) => self.is_named_by(name),
            (Part::Plain(text, Some(at)), Some(line)) => {
                tidy(at.script.file.name().as_ref()) == self.file
                    && ["effect", "position"]
                        .iter()
                        .any(|it| text::defines(text, it))
                    && at.place().line() == line
            }
            _ => false,
        };
        texts.iter().any(|text| match is_name(text) {
            true => self.line.is_none() && self.is_named_by(text),
            false => text.0.iter().any(is_part),
        })
    }

    /// The shader as the first of those calls makes it of which all is known, and whether each of
    /// them makes the same.
    pub fn finished(&self, made: &[(Node<'_>, Val<'_>)]) -> (Option<Shader>, bool) {
        let all = Vec::from_iter(made.iter().take(8).map(|(call, val)| self.made(*call, val)));
        let first = all.iter().flatten().next().cloned();
        let same = |it: &Shader| {
            let macros = it
                .settings
                .iter()
                .map(|it| (it.name.clone(), it.value.clone()));
            (
                String::from_iter(it.stages.texts().map(SourceFile::code)),
                Vec::from_iter(macros),
            )
        };
        let is_alike = all
            .iter()
            .all(|it| it.as_ref().map(same) == first.as_ref().map(same));
        (first, is_alike)
    }

    fn made(&self, call: Node<'_>, val: &Val<'_>) -> Option<Shader> {
        let Val::Shader(texts) = val else { return None };
        let (mut shader, mut stages) = (Shader::default(), Vec::new());
        let open = |name: &Text<'_>, parts: &mut Vec<PathBuf>| {
            let path = match self.is_named_by(name) {
                true => self.file.to_owned(),
                false => self.love.locate(name, call.script.file.name().as_ref())?,
            };
            let file = shader_file::text(self.love.files, &path).ok()?;
            parts.push(path);
            Some(text::Text::spelled(
                &Host::new(file.clone()),
                0..file.text().len(),
                None,
            ))
        };
        for text in texts.iter() {
            let whole = [Part::File(text.clone())];
            let mut parts = if is_name(text) { &whole } else { &text.0[..] };
            // Macros in front of a file leave it as it is, with its own lines.
            if let [front @ .., Part::File(_)] = parts
                && let Some(macros) = Text(front.into()).plain().and_then(|it| macros(&it))
            {
                let each = macros
                    .into_iter()
                    .map(|(name, text)| Setting::new(name, Value::Macro(text), call.place()));
                shader.settings.extend(each);
                parts = &parts[front.len()..];
            }
            let mut joined = text::Text::default();
            for part in parts {
                joined = joined.join(match part {
                    Part::File(name) => open(name, &mut shader.parts)?,
                    Part::Plain(text, None) => text::Text::computed(text.to_string()),
                    Part::Plain(text, Some(at)) => {
                        let start = at.offset() + 1;
                        text::Text::spelled(
                            &Host::new(at.script.file.clone()),
                            start..start,
                            Some(text.to_string()),
                        )
                    }
                    Part::Gap => return None,
                });
            }
            stages.push(joined.is_known().then_some(joined)?);
        }
        stages.sort_by_key(|it| stage_of(it).1);
        let fragment = stages.pop()?.source();
        shader.stages = Stages::pair(stages.pop().and_then(|it| it.source()), fragment);
        Some(shader)
    }
}

/// The names and texts of some lines, if all are plain macros.
fn macros(text: &str) -> Option<Vec<(String, String)>> {
    let lines = text.lines().map(str::trim).filter(|it| !it.is_empty());
    let each = lines.map(|line| {
        let rest = line.strip_prefix("#define ")?.trim_start();
        let (name, text) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
        (!name.contains('(')).then(|| (name.into(), text.trim().into()))
    });
    each.collect()
}
