//! Characters that arrive by pasting from a web page or typing on another keyboard layout.

use shadewright_source::{Code, Diagnostic, Span};

/// Each character, its Unicode name, and what was meant by it.
const KNOWN: &[(char, &str, &str)] = &[
    ('\0', "null character", ""),
    ('\u{1a}', "end-of-file mark", ""),
    ('\u{a0}', "no-break space", " "),
    ('\u{ad}', "soft hyphen", ""),
    ('\u{b7}', "middle dot", "*"),
    ('\u{d7}', "multiplication sign", "*"),
    ('\u{f7}', "division sign", "/"),
    ('\u{37e}', "Greek question mark", ";"),
    ('\u{2009}', "thin space", " "),
    ('\u{200b}', "zero-width space", ""),
    ('\u{200c}', "zero-width non-joiner", ""),
    ('\u{200d}', "zero-width joiner", ""),
    ('\u{200e}', "left-to-right mark", ""),
    ('\u{200f}', "right-to-left mark", ""),
    ('\u{2010}', "Unicode hyphen", "-"),
    ('\u{2011}', "non-breaking hyphen", "-"),
    ('\u{2012}', "figure dash", "-"),
    ('\u{2013}', "en dash", "-"),
    ('\u{2014}', "em dash", "-"),
    ('\u{202f}', "narrow no-break space", " "),
    ('\u{2044}', "fraction slash", "/"),
    ('\u{2060}', "word joiner", ""),
    ('\u{2212}', "minus sign", "-"),
    ('\u{2215}', "division slash", "/"),
    ('\u{2217}', "asterisk operator", "*"),
    ('\u{3000}', "ideographic space", " "),
    ('\u{feff}', "byte-order mark", ""),
];

/// Cyrillic and Greek letters, and the Latin ones that they are drawn like.
const TWINS: (&str, &str) = (
    "аеорсухіАВЕКМНОРСТХοΑΒΕΗΙΚΜΝΟΡΤΧ",
    "aeopcyxiABEKMHOPCTXoABEHIKMNOPTX",
);

const FULL_WIDTH: std::ops::RangeInclusive<char> = '\u{ff01}'..='\u{ff5e}';

fn known(character: char) -> Option<(&'static str, &'static str)> {
    KNOWN
        .iter()
        .find(|entry| entry.0 == character)
        .map(|&(_, name, meant)| (name, meant))
}

pub(crate) fn continues_word(character: char) -> bool {
    character == '_' || character.is_alphanumeric()
}

/// Whether it shows as a space or as nothing.
pub(crate) fn is_invisible(character: char) -> bool {
    character.is_whitespace() || known(character).is_some_and(|(_, meant)| meant.is_empty())
}

/// The ASCII character that another is easily taken for.
pub(crate) fn look_alike(character: char) -> Option<char> {
    if character.is_ascii() {
        None
    } else if FULL_WIDTH.contains(&character) {
        char::from_u32(character as u32 - 0xfee0)
    } else if let Some((_, meant)) = known(character) {
        meant.chars().next()
    } else {
        TWINS
            .0
            .chars()
            .zip(TWINS.1.chars())
            .find(|pair| pair.0 == character)
            .map(|pair| pair.1)
    }
}

/// Names a character that cannot stand in code, with the repair if there is one.
pub(crate) fn complaint(character: char, span: Span) -> Diagnostic {
    let name = match known(character) {
        Some((name, _)) => name.to_owned(),
        None if character.is_whitespace() => "Unicode space".to_owned(),
        None if FULL_WIDTH.contains(&character) => format!("full-width `{character}`"),
        None if ('\u{400}'..='\u{4ff}').contains(&character) => {
            format!("Cyrillic letter `{character}`")
        }
        None if ('\u{370}'..='\u{3ff}').contains(&character) => {
            format!("Greek letter `{character}`")
        }
        None if ('\u{2018}'..='\u{201f}').contains(&character) => {
            format!("curly quote `{character}`")
        }
        None if character.is_control() => "control character".to_owned(),
        None => format!("character `{character}`"),
    };
    let described = format!("the {name} (U+{:04X})", character as u32);
    if is_invisible(character) {
        let message = format!("{described} cannot be seen, and many drivers refuse it");
        let (advice, meant) = if character.is_whitespace() {
            ("type an ordinary space", " ")
        } else {
            ("delete it", "")
        };
        return Diagnostic::error(Code::InvisibleCharacter, span, message)
            .fix(advice, [(span, meant.to_owned())]);
    }
    if let Some(meant) = look_alike(character) {
        return Diagnostic::error(
            Code::LookAlikeCharacter,
            span,
            format!("{described} only looks like `{meant}`"),
        )
        .fix(format!("type `{meant}`"), [(span, meant.to_string())]);
    }
    let error = Diagnostic::error(
        Code::StrayCharacter,
        span,
        format!("{described} can only stand in a comment"),
    );
    match character {
        '"' | '\'' | '`' => error.hint("GLSL has no strings; if this came from a program's source, keep only what is between the quotes"),
        '\\' => error.hint("a backslash only joins lines, as the last character of one"),
        _ => error,
    }
}
