//! Palettes that are text: GIMP's, JASC's, paint.net's and Fractint's.

use super::Colours;

/// `None` if the text is none of those.
pub(super) fn read(text: &str, extension: &str) -> Option<Colours> {
    // DOS ended its text files with this.
    let text = text.split('\u{1a}').next().unwrap_or_default();
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let lines = (1..).zip(lines.map(str::trim));
    let lines: Vec<(usize, &str)> = lines.filter(|(_, line)| !line.is_empty()).collect();
    let heading = lines.first()?.1.to_lowercase();
    let is_remark = |line: &str| [";", "//", "#"].iter().any(|mark| line.starts_with(mark));
    let entries = || lines.iter().filter(|(_, line)| !is_remark(line));
    // Without its heading, only opaque colours tell paint.net's AARRGGBB from RRGGBBAA.
    let is_opaque_argb = |line: &str| argb(line).is_some_and(|[.., alpha]| alpha == u8::MAX);
    let is_argb = heading.starts_with(';') && heading.contains("paint.net")
        || entries().next().is_some() && entries().all(|(_, line)| is_opaque_argb(line));
    Some(if heading == "gimp palette" {
        // Aseprite adds the alpha.
        let has_alpha = lines.iter().any(|(_, line)| *line == "Channels: RGBA");
        let is_setting = |line: &str| line.starts_with(char::is_alphabetic) && line.contains(':');
        let colours = entries().skip(1).skip_while(|(_, line)| is_setting(line));
        each(colours, BYTES, |line| bytes(line, has_alpha))
    } else if heading == "jasc-pal" {
        let colours = each(entries().skip(3), BYTES, |line| {
            bytes(line, true).or(bytes(line, false))
        });
        colours.and_then(|colours| match entries().nth(2) {
            Some((_, count)) if count.parse() == Ok(colours.len()) => Ok(colours),
            _ => Err(format!(
                "its third line does not count its {} colours; it may be cut short",
                colours.len()
            )),
        })
    } else if is_argb && entries().all(|(_, line)| hex_word(line).len() != 6) {
        each(entries(), "a colour as AARRGGBB", argb)
    } else if extension == "map" {
        each(entries(), BYTES, |line| bytes(line, false))
    } else if text.contains('\0') {
        Err("it is not text, or a .pal, .ase, .act or .png palette".into())
    } else {
        return None;
    })
}

const BYTES: &str = "red, green and blue from 0 to 255";

fn each<'a>(
    lines: impl Iterator<Item = &'a (usize, &'a str)>,
    expected: &str,
    colour: impl Fn(&str) -> Option<[u8; 4]>,
) -> Colours {
    let read = |&(number, line): &(usize, &str)| {
        colour(line).ok_or_else(|| {
            let shown = line.escape_debug().to_string();
            format!("line {number}: expected {expected}, not `{shown:.40}`")
        })
    };
    lines.map(read).collect()
}

/// What follows the numbers is the colour's name.
fn bytes(line: &str, has_alpha: bool) -> Option<[u8; 4]> {
    let words = line.split(|c: char| c.is_whitespace() || ",;".contains(c));
    let mut words = words.filter(|word| !word.is_empty());
    let mut next = || words.next()?.parse().ok();
    let [red, green, blue] = [next()?, next()?, next()?];
    Some([red, green, blue, if has_alpha { next()? } else { u8::MAX }])
}

fn hex_word(line: &str) -> &str {
    line.split(';').next().unwrap_or_default().trim_end()
}

fn argb(line: &str) -> Option<[u8; 4]> {
    let word = Some(hex_word(line)).filter(|word| word.len() == 8)?;
    let [alpha, red, green, blue] = u32::from_str_radix(word, 16).ok()?.to_be_bytes();
    Some([red, green, blue, alpha])
}
