//! What a game's scripts send to a uniform, as far as one line of Lua, GML or GDScript shows it.

use std::path::PathBuf;

use shadewright_glsl::syntax;
use shadewright_source::{Files, read_text};

const EXTENSIONS: [&str; 3] = ["lua", "gml", "gd"];
/// The calls that take a uniform's name, or in GML its handle, and then its value.
const SETTERS: [&str; 4] = [
    "send",
    "shader_set_uniform_f",
    "set_shader_param",
    "set_shader_parameter",
];
const TEST: &str = "hasUniform";
const HANDLE: &str = "shader_get_uniform";
/// Each engine's clocks, with how far they move in a second.
const CLOCKS: [(&str, f32); 6] = [
    ("getTime", 1.0),
    ("clock", 1.0),
    ("current_time", 1e3),
    ("get_timer", 1e6),
    ("get_ticks_msec", 1e3),
    ("get_ticks_usec", 1e6),
];
/// What a frame adds to a clock, with how much that is in a second.
const DELTAS: [(&str, f32); 5] = [
    ("dt", 1.0),
    ("delta", 1.0),
    ("_delta", 1.0),
    ("getDelta", 1.0),
    ("delta_time", 1e6),
];
const BOUNDS: &str = "% mod fmod fposmod modf frac sin cos dsin dcos wrapf pingpong clamp min";
const FRAMES_A_SECOND: f32 = 60.0;

/// What a game gives a uniform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sent {
    /// A number that grows by this much in a second, for as long as the game runs.
    Clock(f32),
    /// A number that it keeps small.
    Bounded,
    /// No script that sends uniforms has its name, or each first asks whether the shader has it.
    Spared,
    /// Anything else, or there are no scripts to tell.
    Unknown,
}

/// The scripts of one game that set uniforms.
#[derive(Debug, Default)]
pub struct Sends {
    /// The texts of each script, or in GML of each object's events together.
    scripts: Vec<String>,
    /// Whether some script sends a uniform whose name it does not spell there.
    has_computed_names: bool,
}

/// Those outside comments, with strings still in their quotes.
fn words(line: &str) -> Vec<&str> {
    let tokens = syntax::tokens(line).filter(|token| !token.is_trivia());
    let words = tokens.map(|token| token.text);
    // GML's `t--` is cut too, which no caller minds.
    words
        .take_while(|&word| word != "--" && word != "#")
        .collect()
}

fn lines_with<'a>(script: &'a str, word: &'a str) -> impl Iterator<Item = Vec<&'a str>> {
    let mut rest = script;
    std::iter::from_fn(move || {
        let at = rest.find(word)?;
        let start = rest[..at].rfind(['\r', '\n']).map_or(0, |end| end + 1);
        let end = rest[at..]
            .find(['\r', '\n'])
            .map_or(rest.len(), |end| at + end);
        let line = &rest[start..end];
        rest = &rest[end..];
        Some(words(line))
    })
}

/// The words up to the end of the argument or statement that they start in.
fn value<'a, 'b>(words: &'a [&'b str]) -> &'a [&'b str] {
    let mut depth = 0;
    let end = words.iter().position(|&word| {
        depth += i32::from(word == "(") - i32::from(word == ")");
        depth < 0 || depth == 0 && matches!(word, "," | ";" | "end" | "}")
    });
    &words[..end.unwrap_or(words.len())]
}

/// The last name of a path such as `self.t` or `love.timer.getTime()`, with the numbers that it is
/// multiplied and divided by. Numbers alone have the name "".
fn scaled<'a>(words: &[&'a str]) -> Option<(&'a str, f32)> {
    let (mut name, mut factor, mut before) = ("", 1.0, "*");
    for &word in words.iter().filter(|word| !matches!(**word, "(" | ")")) {
        let starts_name = |c: char| c.is_alphabetic() || c == '_';
        match (before, word.parse::<f32>()) {
            (_, _) if matches!(word, "*" | "/" | "." | ":") => {}
            ("*", _) if word.starts_with(starts_name) && name.is_empty() => name = word,
            ("." | ":", _) if word.starts_with(starts_name) => name = word,
            ("*", Ok(number)) => factor *= number,
            ("/", Ok(number)) => factor /= number,
            _ => return None,
        }
        before = word;
    }
    Some((name, factor)).filter(|_| factor.is_normal())
}

fn rate(table: &[(&str, f32)], (name, factor): (&str, f32)) -> Option<f32> {
    Some(table.iter().find(|it| it.0 == name)?.1 * factor)
}

fn is_bounded(words: &[&str]) -> bool {
    BOUNDS.split(' ').any(|bound| words.contains(&bound))
}

fn of_value(script: &str, words: &[&str]) -> Sent {
    if is_bounded(words) {
        return Sent::Bounded;
    }
    match scaled(words).map(|own| (own, rate(&CLOCKS, own))) {
        Some((_, Some(rate))) => Sent::Clock(rate),
        Some((("", _), _)) => Sent::Bounded,
        Some(((name, factor), None)) => match of_variable(script, name) {
            Sent::Clock(rate) => Sent::Clock(rate * factor),
            other => other,
        },
        None => Sent::Unknown,
    }
}

/// A clock is set once, only ever grows, and is not compared with anything.
fn of_variable(script: &str, name: &str) -> Sent {
    let (mut grows, mut others) = (None, 0);
    for line in lines_with(script, name) {
        for at in (0..line.len()).filter(|&at| line[at] == name) {
            let step = |words: &[&str]| {
                let own = scaled(value(words))?;
                rate(&DELTAS, own).or(own.0.is_empty().then_some(own.1 * FRAMES_A_SECOND))
            };
            let found = match &line[at + 1..] {
                ["=" | "+=", rest @ ..] if is_bounded(value(rest)) => return Sent::Bounded,
                ["%=", ..] => return Sent::Bounded,
                ["++", ..] => Some(FRAMES_A_SECOND),
                ["+=", rest @ ..] => step(rest),
                ["=", rest @ ..] => match rest.windows(2).position(|it| it == [name, "+"]) {
                    Some(own) => step(&rest[own + 2..]),
                    None => scaled(value(rest)).and_then(|own| rate(&CLOCKS, own)),
                },
                ["-=" | "<" | ">" | "<=" | ">=", ..] => return Sent::Unknown,
                _ => continue,
            };
            others += usize::from(found.is_none());
            grows = grows.or(found);
        }
    }
    grows
        .filter(|_| others <= 1)
        .map_or(Sent::Unknown, Sent::Clock)
}

impl Sends {
    pub(crate) fn read(files: &dyn Files, paths: Vec<PathBuf>) -> Self {
        let mut scripts = Vec::<(PathBuf, String)>::new();
        for path in paths {
            let extension = path.extension().and_then(|it| it.to_str());
            let Some(extension) = extension.filter(|it| EXTENSIONS.contains(it)) else {
                continue;
            };
            let text = read_text(files, &path)
                .unwrap_or_default()
                .replace('\'', "\"");
            let owner = match extension {
                "gml" => path.with_file_name(""),
                _ => path.clone(),
            };
            match scripts.last_mut().filter(|last| last.0 == owner) {
                Some((_, script)) => script.extend(["\n", &text]),
                None => scripts.push((owner, text)),
            }
        }
        let sets = |text: &String| SETTERS.iter().chain(&[HANDLE]).any(|it| text.contains(it));
        let scripts = Vec::from_iter(scripts.into_iter().map(|it| it.1).filter(sets));
        let is_computed =
            |call: &[&str]| matches!(call, [":", "send", "(", name] if !name.starts_with('"'));
        let has_computed_names = (scripts.iter().flat_map(|it| lines_with(it, ":send")))
            .any(|line| line.windows(4).any(is_computed));
        Self {
            scripts,
            has_computed_names,
        }
    }

    /// What every call that names the uniform agrees on. Of several clocks, it is the slowest.
    pub fn to(&self, uniform: &str) -> Sent {
        let (quoted, mut all) = (format!("\"{uniform}\""), Vec::new());
        let naming = Vec::from_iter(self.scripts.iter().filter(|it| it.contains(&quoted)));
        if naming.is_empty() && !self.scripts.is_empty() && !self.has_computed_names {
            return Sent::Spared;
        }
        let asks = |script: &&String| lines_with(script, &quoted).any(|line| line.contains(&TEST));
        let is_spared = !naming.is_empty() && naming.iter().all(asks);
        for script in naming {
            let handles = lines_with(script, &quoted).filter_map(|line| {
                let at = line.windows(2).position(|it| it == ["=", HANDLE])?;
                Some(line[at.checked_sub(1)?])
            });
            for key in handles.chain([quoted.as_str()]) {
                for line in lines_with(script, key) {
                    let call = line.iter().position(|word| SETTERS.contains(word));
                    let rest = call.and_then(|call| line[call..].splitn(2, |&it| it == key).nth(1));
                    if let Some([",", rest @ ..] | [")", ",", rest @ ..]) = rest {
                        all.push(of_value(script, value(rest)));
                    }
                }
            }
        }
        let agreed = all.into_iter().reduce(|a, b| match (a, b) {
            (Sent::Clock(a), Sent::Clock(b)) => Sent::Clock(a.abs().min(b.abs())),
            _ if a == b => a,
            _ => Sent::Unknown,
        });
        match agreed.unwrap_or(Sent::Unknown) {
            Sent::Unknown if is_spared => Sent::Spared,
            other => other,
        }
    }
}
