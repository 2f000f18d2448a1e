//! The methods of strings and numbers.

use super::super::value::Value;
use super::super::walk::Walker;
use super::nth;
use crate::reader::text::Text;

/// The text that a regular expression matches, if it matches only one.
fn literal(pattern: &str) -> Option<String> {
    let (mut text, mut letters) = (String::new(), pattern.chars());
    while let Some(letter) = letters.next() {
        text.push(match letter {
            '\\' => match letters.next()? {
                'n' => '\n',
                't' => '\t',

                other => Some(other).filter(char::is_ascii_punctuation)?,
            },
            _ if "^$.|?*+()[]{}".contains(letter) => return None,
            _ => letter,
        });
    }
    Some(text)
}

impl Walker<'_> {
    pub(super) fn of_string(
        &mut self,
        this: &Value,
        name: &str,
        arguments: &[Value],
    ) -> Option<Value> {
        let first = nth(arguments, 0);
        match name {
            // White space means nothing to a shader.
            "trim" | "trimStart" | "trimEnd" | "valueOf" => return Some(this.clone()),
            "toString" if arguments.is_empty() => return Some(self.text(this).into()),
            "toFixed" => {
                let digits = first.known().unwrap_or(0.0).clamp(0.0, 100.0) as usize;
                return Some(format!("{:.digits$}", this.known()?).as_str().into());
            }
            "concat" => {
                let all = [this].into_iter().chain(arguments);
                return Some(
                    all.fold(Text::default(), |all, it| all.join(self.text(it)))
                        .into(),
                );
            }
            "replace" | "replaceAll" => {
                let text = self.text(this);
                return Some(self.replace(text, arguments, name == "replaceAll").into());
            }
            _ => {}
        }
        let own = self.text(this).plain()?;
        self.spend(own.len() / 16);
        Some(match name {
            "toUpperCase" => own.to_uppercase().as_str().into(),
            "toLowerCase" => own.to_lowercase().as_str().into(),
            "includes" => Value::Switch(own.contains(&first.plain()?)),
            "startsWith" => Value::Switch(own.starts_with(&first.plain()?)),
            "endsWith" => Value::Switch(own.ends_with(&first.plain()?)),
            "indexOf" => own
                .find(&first.plain()?)
                .map_or(-1.0, |it| it as f64)
                .into(),
            "split" => self.list(own.split(&first.plain()?).map(Value::from).collect()),
            "slice" | "substring" => {
                let place = |it: f64| {
                    (if it < 0.0 { own.len() as f64 + it } else { it } as usize).min(own.len())
                };
                let end = nth(arguments, 1).known().map_or(own.len(), place);
                own.get(place(first.known()?)..end)?.into()
            }
            _ => return None,
        })
    }

    fn replace(&mut self, text: Text, arguments: &[Value], mut is_global: bool) -> Text {
        let (old, new) = (nth(arguments, 0), nth(arguments, 1));
        let mut edges = [false; 2];
        let wanted = match old.id() {
            Some(pattern) => {
                is_global = self.own(pattern, "global").truth() == Some(true);
                let source = self.own(pattern, "source").plain().unwrap_or_default();
                if let ("\\D" | "\\D+", Some(own)) = (&*source, text.plain()) {
                    return Text::computed(own.replace(|it: char| !it.is_ascii_digit(), ""));
                }
                edges = [source.starts_with("\\b"), source.ends_with("\\b")];
                literal(source.trim_start_matches("\\b").trim_end_matches("\\b"))
            }
            None => old.plain(),
        };
        let Some(wanted) = wanted.filter(|it| !it.is_empty() && new.id().is_none()) else {
            // Most such changes are small, so the text is worth drawing without it.
            self.doubt = Some(self.at);
            return text;
        };
        self.spend(text.pieces.iter().map(|it| 1 + it.text.len() / 16).sum());
        text.replace_word(&wanted, &self.text(&new), is_global, edges)
    }
}
