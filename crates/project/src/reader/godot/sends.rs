//! What GDScript sends to a uniform, as far as one line shows it.

use shadewright_glsl::syntax;
use shadewright_source::read_text;

use crate::game::Game;
use crate::{Sends, Sent};

/// How both calls that take a uniform's name and then its value begin.
const SETTER: &str = "set_shader_param";
/// The clocks, with how far they move in a second.
const CLOCKS: [(&str, f32); 2] = [("get_ticks_msec", 1e3), ("get_ticks_usec", 1e6)];
/// What a frame adds to a clock, with how much that is in a second.
const DELTAS: [(&str, f32); 3] = [("dt", 1.0), ("delta", 1.0), ("_delta", 1.0)];
const BOUNDS: &str = "% fmod fposmod sin cos wrapf pingpong clamp clampf min minf";
const FRAMES_A_SECOND: f32 = 60.0;

/// Those outside comments, with strings still in their quotes.
fn words(line: &str) -> Vec<&str> {
    let tokens = syntax::tokens(line).filter(|token| !token.is_trivia());
    let words = tokens.map(|token| token.text);
    words.take_while(|&word| word != "#").collect()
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
        depth < 0 || depth == 0 && matches!(word, "," | ";")
    });
    &words[..end.unwrap_or(words.len())]
}

/// The last name of a path such as `self.t` or `Time.get_ticks_msec()`, with the numbers that it is
/// multiplied and divided by. Numbers alone have the name "".
fn scaled<'a>(words: &[&'a str]) -> Option<(&'a str, f32)> {
    let (mut name, mut factor, mut before) = ("", 1.0, "*");
    for &word in words.iter().filter(|word| !matches!(**word, "(" | ")")) {
        let starts_name = |c: char| c.is_alphabetic() || c == '_';
        match (before, word.parse::<f32>()) {
            (_, _) if matches!(word, "*" | "/" | ".") => {}
            ("*", _) if word.starts_with(starts_name) && name.is_empty() => name = word,
            (".", _) if word.starts_with(starts_name) => name = word,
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

/// What a project's scripts send. One that cannot be read says nothing.
pub(crate) fn read(game: &Game<'_>) -> Sends {
    let mut sends = Sends::default();
    for path in game.paths(|it| it.extension().is_some_and(|it| it == "gd")) {
        let Ok(script) = read_text(game.files, &path).map(|it| it.replace('\'', "\"")) else {
            continue;
        };
        for line in lines_with(&script, SETTER) {
            let call = line.iter().position(|it| it.starts_with(SETTER));
            if let Some([_, "(", name, ",", rest @ ..] | [_, "(", "&", name, ",", rest @ ..]) =
                call.map(|at| &line[at..])
            {
                sends.add(
                    name.trim_matches('"'),
                    of_value(&script, value(rest)),
                    false,
                );
            }
        }
    }
    sends
}
