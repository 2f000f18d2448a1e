//! Files with holes, and with lines that are kept only when something holds.
//!
//! `$name$` is a hole; one that is alone on its line takes whole lines. `$$` is a dollar sign. A line that ends in
//! ` #if test` is kept if the test holds, and so are those between `#if test` and `#else` or `#end`.
//! A test is names with `|` between them, each perhaps after `!`.

/// What is put in a hole is never read as a template, so a user's words stay as they are.
pub(super) fn fill(template: &str, holes: &[(&str, &str)], holds: impl Fn(&str) -> bool) -> String {
    let passes = |test: &str| {
        let mut names = test.split('|');
        names.any(|name| {
            name.strip_prefix('!')
                .map_or_else(|| holds(name), |name| !holds(name))
        })
    };
    let (mut text, mut blocks) = (String::new(), Vec::new());
    for line in template.lines() {
        let (line, test) = line
            .split_once(" #if ")
            .map_or((line, None), |it| (it.0, Some(it.1)));
        if let Some(test) = line.strip_prefix("#if ") {
            blocks.push(passes(test));
        } else if line == "#else" || line == "#end" {
            let was_kept = blocks.pop().filter(|_| line == "#else");
            blocks.extend(was_kept.map(|it| !it));
        } else if !blocks.contains(&false) && test.is_none_or(passes) {
            let pieces: Vec<_> = line.split('$').collect();
            for (at, piece) in pieces.iter().enumerate() {
                let hole = holes.iter().find(|hole| at % 2 == 1 && hole.0 == *piece);
                let plain = if at % 2 == 1 && piece.is_empty() {
                    "$"
                } else {
                    piece
                };
                text += hole.map_or(plain, |hole| hole.1);
            }
            if !matches!(pieces[..], ["", _, ""]) {
                text.push('\n');
            }
        }
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_fills_a_hole_is_not_read_again() {
        let template = "#if a\n#if !b\n$x$\n#else\nno\n#end\n#end\nno #if b\n<$y$> #if b|a\n";
        let holes = [("x", "$y$ #if b\n#end\n"), ("y", "1")];
        assert_eq!(
            super::fill(template, &holes, |it| it == "a"),
            "$y$ #if b\n#end\n<1>\n"
        );
    }
}
