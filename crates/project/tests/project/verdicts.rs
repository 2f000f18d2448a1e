//! Tables of what the real engines load. `judges/rules.py` asks them again.
//!
//! Lines `=SUFFIX TEXT` give the files that the rows below them are put in. A row has a sign for
//! each: `+` if the engine loads it, `-` if not, and `.` where we are known to differ. Its parts, which `@` separates,
//! replace `$1`, `$2` and so on. `¶` breaks a line, and `«a×3»` is `aaa`.

use shadewright_engines::{Engine, Options, Platform};

use crate::{game, shader};

fn expand(frame: &str, row: &str) -> String {
    let parts = row.split('@').chain(["", "", ""]).zip(1..=4);
    let mut text = parts.fold(frame.to_owned(), |text, (part, number)| {
        text.replace(&format!("${number}"), part.trim_matches(' '))
    });
    while let Some((before, rest)) = text.split_once('«') {
        let (inside, after) = rest.split_once('»').unwrap();
        let (repeated, count) = inside.split_once('×').unwrap();
        text = [before, &repeated.repeat(count.parse().unwrap()), after].concat();
    }
    text.replace('¶', "\n")
}

/// Why the file's shader does not load.
fn refusal(suffix: &str, text: &str) -> Option<String> {
    let name = format!("case{suffix}");
    let game = game(&[(&name, text)]);
    let compiled = shader(&game, &name).and_then(|shader| {
        let engine: Engine = shader.engine.unwrap_or("love".parse().unwrap());
        let compiled = engine.compile(&game, &shader.stages, &Options::default());
        compiled.map_err(|error| error.diagnostics[0].message.clone())
    });
    compiled.map_or_else(Some, |it| {
        Some(it.first_refusal(&game, Platform::Desktop)?.0.message)
    })
}

#[track_caller]
fn assert_agrees(table: &str) {
    let (mut frames, mut wrong, mut cases) = (Vec::new(), Vec::new(), 0);
    let lines = Vec::from_iter(table.lines());
    for (index, line) in lines.iter().enumerate() {
        if let Some(frame) = line.strip_prefix('=') {
            frames.retain(|_| lines[index - 1].starts_with('='));
            frames.push(frame.split_once(' ').unwrap());
        } else if line.starts_with(['+', '-', '.']) {
            let (signs, row) = line.split_at(frames.len());
            let columns = signs.chars().zip(&frames).zip(1..);
            for ((sign, (suffix, frame)), column) in columns.filter(|it| it.0.0 != '.') {
                let said = refusal(suffix, &expand(frame, row));
                if said.is_some() != (sign == '-') {
                    wrong.push(format!("{}:{column} {line}  {said:?}", index + 1));
                }
                cases += 1;
            }
        }
    }
    assert!(wrong.is_empty() && cases > 0, "\n{}", wrong.join("\n"));
}

#[test]
fn glsl_gets_the_verdicts_of_glslang_mesa_and_chromium() {
    assert_agrees(include_str!("verdicts/language.txt"));
}

#[test]
fn loves_entry_points_and_names_get_its_verdicts() {
    assert_agrees(include_str!("verdicts/love.txt"));
}

#[test]
fn each_kind_of_material_gets_the_verdicts_of_three_js() {
    assert_agrees(include_str!("verdicts/three.txt"));
}

#[test]
fn an_effect_with_the_wrong_result_is_still_a_shader_to_check() {
    let is_shader = |text| {
        let shader = shader(&game(&[("a.glsl", text)]), "a.glsl").unwrap();
        shader.stages.has_entry_point()
    };
    assert!(is_shader("vec3 effect(vec4 c, Image t, vec2 u, vec2 p) {}"));
    assert!(!is_shader("vec3 effect(vec2 uv) { return uv.xyx; }"));
}
