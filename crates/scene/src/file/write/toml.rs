//! Numbers, keys and tables as a scene file spells them.

use crate::file::words::Words;
use crate::numbers::{Control, ControlKind, Part, Value};

/// A table's keys with their values, as they are spelled.
#[derive(Default, PartialEq)]
pub(super) struct Table(pub Vec<(String, String)>);

impl Table {
    pub fn put(&mut self, key: &str, spelled: impl Into<Option<String>>) {
        self.0.extend(spelled.into().map(|it| (key.into(), it)));
    }

    pub fn value<'a>(&mut self, key: &str, value: impl Into<Option<&'a Value>>) {
        self.put(key, value.into().map(|it| numbers(&it.parts())));
    }

    /// Leaves out a value that is all the usual number.
    pub fn unusual(&mut self, key: &str, value: &Value, usual: f64) {
        self.put(key, (!value.is_all(usual)).then(|| vector(value)));
    }

    /// Leaves out the usual choice.
    pub fn word<T: PartialEq>(&mut self, key: &str, words: Words<T>, chosen: T, usual: Option<T>) {
        let word = words.iter().find(|it| it.1 == chosen);
        self.put(
            key,
            word.filter(|_| usual != Some(chosen))
                .map(|it| quoted(it.0)),
        );
    }

    fn lines(&self) -> impl Iterator<Item = String> {
        self.0
            .iter()
            .map(|(name, value)| format!("{} = {value}", key(name)))
    }

    /// `None` if it is empty.
    pub fn inline(&self) -> Option<String> {
        let lines: Vec<_> = self.lines().collect();
        (!lines.is_empty()).then(|| format!("{{ {} }}", lines.join(", ")))
    }

    /// Its only value, unless it has more.
    pub fn shortest(mut self) -> String {
        match self.inline().filter(|_| self.0.len() > 1) {
            Some(table) => table,
            None => self.0.pop().unwrap_or_default().1,
        }
    }

    pub fn under(&self, heading: &str) -> String {
        self.lines()
            .fold(heading.into(), |text, line| text + &line + "\n")
    }
}

pub(super) fn quoted(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}

pub(super) fn key(name: &str) -> String {
    toml_edit::Key::new(name).to_string()
}

/// The shortest text that gives the same float, or the same integer.
pub fn number(value: f64) -> String {
    match value as f32 {
        _ if value.fract() == 0.0 && value.abs() < 5e9 => (value as i64).to_string(),
        single if !single.is_finite() => "0".into(),
        single => format!("{single:?}"),
    }
}

pub(super) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|it| it.to_string()).collect();
    format!("[{}]", items.join(", "))
}

fn part(part: &Part) -> String {
    match part {
        Part::Number(value) => number(*value),
        Part::Glsl(text, _) => quoted(text),
    }
}

pub(super) fn numbers(parts: &[Part]) -> String {
    if let [Part::Glsl(x, 1), Part::Glsl(y, 1)] = parts
        && let Some(name) = x.strip_suffix(".x")
        && Some(name) == y.strip_suffix(".y")
        && ["size", "mouse", "target_size", "texture_size"].contains(&name)
    {
        return quoted(name);
    }
    match parts {
        [only] => part(only),
        _ => list(parts.iter().map(part)),
    }
}

/// For a key at which one number fills a vector.
pub(super) fn vector(value: &Value) -> String {
    let parts = value.parts();
    let is_even = parts[0].width() == 1 && parts.iter().all(|it| *it == parts[0]);
    numbers(if is_even { &parts[..1] } else { &parts })
}

fn hex(numbers: &[f64]) -> Option<String> {
    let byte = |channel: &f64| {
        let scaled = channel * 255.0;
        ((scaled - scaled.round()).abs() < 1e-4 && (0.0..=255.0).contains(&scaled))
            .then(|| format!("{:02x}", scaled.round() as u8))
    };
    let digits: String = numbers.iter().map(byte).collect::<Option<_>>()?;
    Some(quoted(&format!("#{digits}")))
}

pub(super) fn colour(parts: &[Part]) -> String {
    let opaque = match parts {
        [rest @ .., Part::Number(1.0)] if rest.iter().map(Part::width).sum::<usize>() == 3 => rest,
        all => all,
    };
    let hex = Part::constants(opaque).and_then(|numbers| hex(&numbers));
    hex.unwrap_or_else(|| numbers(opaque))
}

/// A list of elements of so many numbers each.
pub(super) fn elements(parts: &[Part], components: usize) -> String {
    let all = Part::elements(parts, components);
    list(all.iter().map(|parts| list(parts.iter().map(part))))
}

pub(super) fn control(control: &Control) -> String {
    let element = |numbers: &[f64]| {
        let plain = || list(numbers.iter().copied().map(number));
        match (&control.kind, numbers) {
            (ControlKind::Switch, [only]) => (*only != 0.0).to_string(),
            (ControlKind::Switch, _) => list(numbers.iter().map(|it| *it != 0.0)),
            (ControlKind::Choice(names), [place]) => quoted(&names[*place as usize]),
            (ControlKind::Colour, _) => hex(numbers).unwrap_or_else(plain),
            (_, [only]) if !control.is_array => number(*only),
            _ => plain(),
        }
    };
    let mut table = Table::default();
    match control.is_array {
        true => table.put(
            "value",
            list(control.value.chunks(control.components).map(element)),
        ),
        false => table.put("value", element(&control.value)),
    }
    match &control.kind {
        ControlKind::Number => {
            table.put("range", control.range.map(|ends| list(ends.map(number))));
            table.put("step", control.step.map(number));
        }
        ControlKind::Choice(names) => table.put("choices", list(names.iter().map(|it| quoted(it)))),
        ControlKind::Switch | ControlKind::Colour => {}
    }
    table.put("about", control.about.as_deref().map(quoted));
    table.shortest()
}
