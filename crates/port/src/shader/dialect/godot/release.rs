//! From Godot to Godot: the author's text, with only what differs between 3 and 4 respelled. That
//! keeps its hints, its render modes and its `vertex()`, which no other engine has a form for.

use std::ops::Range;

use shadewright_rewrite::lower::reads_unwritten;
use shadewright_rewrite::{Draft, Edit, Item, Text, Tokens};

use super::hints;
use super::version::is_3;
use crate::shader::job::Job;

const ENTRY_POINTS: [&str; 3] = ["vertex", "fragment", "light"];

/// Built-in names in 3, and in 4.
const NAMES: [(&str, &str); 5] = [
    ("NORMALMAP", "NORMAL_MAP"),
    ("NORMALMAP_DEPTH", "NORMAL_MAP_DEPTH"),
    ("PROJECTION_MATRIX", "SCREEN_MATRIX"),
    ("WORLD_MATRIX", "(CANVAS_MATRIX * MODEL_MATRIX)"),
    ("EXTRA_MATRIX", "mat4(1.0)"),
];

const CONSTANTS_OF_4: [(&str, f64); 3] = [
    ("PI", std::f64::consts::PI),
    ("TAU", std::f64::consts::TAU),
    ("E", std::f64::consts::E),
];

/// `None` if respelling is not enough.
pub(super) fn respell(job: &Job<'_>, draft: &mut Draft) -> Option<()> {
    let (from_3, to_3) = (is_3(job.compiled.engine), is_3(job.engine));
    if from_3 != to_3 {
        if to_3 {
            suits_every_3(draft.text()).then_some(())?;
            names_of_3(job, draft);
        } else {
            names_of_4(draft);
        }
        let screen = if to_3 {
            "SCREEN_TEXTURE"
        } else {
            "screen_texture"
        };
        turn_screen(job, draft, screen)?;
        first_colour(job, draft);
        if draft.mentions("light") && body(&Tokens::of(draft.text()), "light").is_some() {
            let message = "`light()` is copied and not proved; Godot 3 and 4 give it different names, \
                           so port it by hand";
            draft.note(None, message);
        }
    }
    hints::respell(job, draft);
    Some(())
}

/// The bytes of a function's braces and what is between them.
fn body(tokens: &Tokens<'_>, function: &str) -> Option<Range<usize>> {
    let items = tokens.items(&[]);
    let item = items.iter().find(|item| item.names == [function])?;
    let open = item.tokens.iter().find(|token| token.text == "{")?;
    Some(open.start..item.range().end)
}

/// The white space before the first statement of a body.
fn indent<'a>(text: &'a Text, body: &Range<usize>) -> &'a str {
    let first = body.end - text[body.start + 1..body.end].trim_start().len();
    match text.indent(first) {
        "" => "\t",
        own => own,
    }
}

fn prepend(draft: &mut Draft, line: &str) {
    draft.respell(|text, tokens| {
        let edit = |body: Range<usize>| {
            Edit::insert(body.start + 1, format!("\n{}{line}", indent(text, &body)))
        };
        body(tokens, "fragment").map(edit).into_iter().collect()
    });
}

/// Adds lines after the `shader_type` and `render_mode` statements.
fn declare(draft: &mut Draft, lines: &str) {
    draft.respell(|text, tokens| {
        let items = tokens.items(&[]);
        let is_head =
            |item: &&Item<'_>| matches!(item.tokens[0].text, "shader_type" | "render_mode");
        let end = items.iter().take_while(is_head).last();
        let end = end.map_or(0, |item| item.range().end);
        let line_end = text.next_line(end);
        let is_last =
            tokens.within(end..line_end).is_empty() && !text[end..line_end].contains("/*");
        vec![Edit::insert(
            if is_last { line_end } else { end },
            format!("\n{lines}\n"),
        )]
    });
}

/// Whether it keeps clear of what Godot 3 gained late, or reads differently.
fn suits_every_3(text: &Text) -> bool {
    let tokens = Tokens::of(text);
    tokens.items(&[]).iter().all(|item| {
        let has = |words: &[&str]| item.tokens.iter().any(|it| words.contains(&it.text));
        let calls = || {
            let mut words = item.tokens.iter().map(|token| token.text);
            words.any(shadewright_glsl::is_builtin_function)
        };
        let is_late = match item.names[..] {
            [name] if ENTRY_POINTS.contains(&name) => false,
            _ if has(&["{"]) => has(&["TIME", "discard", "["]),
            _ => has(&["["]) || has(&["const"]) && calls(),
        };
        let is_unsigned = item
            .tokens
            .iter()
            .any(|it| it.is_number() && it.text.ends_with('u'));
        !is_late && !is_unsigned && !has(&["texelFetch", "switch", "MODEL_MATRIX", "CANVAS_MATRIX"])
    })
}

fn names_of_3(job: &Job<'_>, draft: &mut Draft) {
    NAMES
        .iter()
        .for_each(|(old, new)| draft.replace_word(new, old));
    let tree = &job.compiled.fragment;
    let hints = tree.annotations.hints.iter().filter(|it| it.1.is_screen);
    let screens: Vec<_> = hints.clone().map(|it| tree[it.0].name.as_str()).collect();
    draft.respell(|text, tokens| {
        let unwanted = |item: &Item<'_>| match item.tokens[0].text {
            "group_uniforms" => Some(item.range()),
            "global" | "instance" => Some(item.tokens[0].range()),
            "uniform" if screens.contains(item.names.first()?) => Some(item.range()),
            _ => None,
        };
        let items = tokens.items(&[]);
        let ranges = items.iter().filter_map(unwanted);
        ranges.map(|range| text.removal(range)).collect()
    });
    for name in screens {
        draft.rename(name, "SCREEN_TEXTURE");
    }
    // The screen always has mipmaps in 3.
    if hints.clone().any(|it| !it.1.has_mipmaps) {
        draft.respell(|_, tokens| {
            let calls = tokens
                .uses("texture")
                .filter(|at| tokens.text(at + 2) == "SCREEN_TEXTURE");
            let plain = |at: usize| {
                let (_, close) = tokens.call(at).filter(|it| it.0.len() == 2)?;
                Some(Edit::around(
                    tokens[at].end()..tokens[close].start,
                    "Lod",
                    ", 0.0",
                ))
            };
            calls.filter_map(plain).flatten().collect()
        });
    }
    let used = CONSTANTS_OF_4.iter().filter(|it| draft.mentions(it.0));
    let lines: Vec<_> = used
        .map(|(name, value)| format!("const float {name} = {value};"))
        .collect();
    if !lines.is_empty() {
        declare(draft, &lines.join("\n"));
    }
}

/// Drops the author's own `PI` and its like where Godot 4's is the same number, and names those.
pub(super) fn use_constants_of_4(draft: &mut Draft) -> Vec<&'static str> {
    let mut dropped = Vec::new();
    for (name, value) in CONSTANTS_OF_4 {
        let is_same = |item: &Item<'_>| {
            matches!(item.words()[..], ["const", "float", _, "=", number, ";"] | ["#", "define", _, number]
                if number.parse() == Ok(value as f32))
        };
        let is_dropped = draft.respell(|text, tokens| {
            let items = tokens.items(&[]);
            let own: Vec<_> = items.iter().filter(|it| it.names.contains(&name)).collect();
            let is_tested = tokens
                .directives()
                .any(|it| it.name != "define" && it.rest.iter().any(|token| token.text == name));
            match own[..] {
                [only] if is_same(only) && !is_tested => vec![text.removal(only.range())],
                _ => Vec::new(),
            }
        });
        if is_dropped {
            draft.declare(&format!("const float {name} = {value};\n"));
            dropped.push(name);
        }
    }
    dropped
}

fn names_of_4(draft: &mut Draft) {
    let dropped = use_constants_of_4(draft);
    for name in ["PI", "TAU", "E", "global", "instance", "screen_texture"] {
        if draft.mentions(name) && !dropped.contains(&name) {
            let new = draft.take_name(&format!("{name}_"));
            draft.rename(name, &new);
        }
    }
    NAMES
        .iter()
        .for_each(|(old, new)| draft.replace_word(old, new));
    if draft.mentions("SCREEN_TEXTURE") {
        draft.rename("SCREEN_TEXTURE", "screen_texture");
        declare(
            draft,
            "uniform sampler2D screen_texture : hint_screen_texture, filter_linear_mipmap;",
        );
    }
}

/// Keeps `SCREEN_UV` and `FRAGCOORD` running the way that they did.
fn turn_screen(job: &Job<'_>, draft: &mut Draft, screen: &str) -> Option<()> {
    let [source, target] = [job.compiled.engine, job.engine].map(|it| it.axes(job.drawn_on));
    if source.frag_coord_y == target.frag_coord_y {
        return Some(());
    }
    let [uv, pixel, flip] = ["screen_uv", "frag_coord", "flip_y"].map(|it| draft.take_name(it));
    let (text, mut edits) = (draft.text(), Vec::new());
    let tokens = Tokens::of(text);
    let Some(fragment) = body(&tokens, "fragment") else {
        return Some(());
    };
    let inside = |name| {
        let all = tokens.uses(name);
        all.filter(|&at| fragment.contains(&tokens[at].start))
    };
    // A look-up at `SCREEN_UV` itself reads the same pixel either way.
    let mut plain = Vec::new();
    for at in inside(screen).filter(|&at| tokens.text(at - 2) != "textureSize") {
        matches!(tokens.text(at - 2), "texture" | "textureLod").then_some(())?;
        let coordinate = tokens.call(at - 2)?.0.get(1)?.clone();
        if coordinate.len() == 1 && tokens.text(coordinate.start) == "SCREEN_UV" {
            plain.push(coordinate.start);
        } else {
            edits.extend(Edit::around(
                tokens.bytes(coordinate),
                format!("{flip}("),
                ")",
            ));
        }
    }
    if !edits.is_empty() {
        let start = tokens
            .uses("fragment")
            .next()
            .map(|at| tokens[at - 1].start)?;
        let before = tokens[tokens.index_at(start) - 1].end();
        edits.push(Edit::insert(
            text.next_line(before).min(start),
            format!("\nvec2 {flip}(vec2 uv) {{\n\treturn vec2(uv.x, 1.0 - uv.y);\n}}\n"),
        ));
    }
    for (old, new) in [("SCREEN_UV", &uv), ("FRAGCOORD", &pixel)] {
        let is_x = |at: usize| tokens.text(at + 1) == "." && tokens.text(at + 2) == "x";
        let turned = inside(old).filter(|&at| !plain.contains(&at) && !is_x(at));
        edits.extend(tokens.replacing(turned, new));
    }
    draft.apply(edits);
    let y = "round(1.0 / SCREEN_PIXEL_SIZE.y) - FRAGCOORD.y";
    let mut lines = vec![
        (
            &pixel,
            format!("vec4 {pixel} = vec4(FRAGCOORD.x, {y}, FRAGCOORD.zw);"),
        ),
        (
            &uv,
            format!("vec2 {uv} = vec2(SCREEN_UV.x, 1.0 - SCREEN_UV.y);"),
        ),
    ];
    lines.retain(|it| draft.mentions(it.0));
    lines.iter().for_each(|it| prepend(draft, &it.1));
    if !lines.is_empty() {
        let why = "// Godot 3 counts the screen's rows from the bottom, and Godot 4 from the top.";
        prepend(draft, why);
    }
    Some(())
}

/// Makes `COLOR` start as it did, if that can be seen: with the texture in 4, and without it in 3.
fn first_colour(job: &Job<'_>, draft: &mut Draft) {
    let tree = &job.compiled.fragment;
    let colour = tree.globals.iter().find(|&&id| tree[id].name == "COLOR");
    let fragment = tree.functions.iter().find(|it| it.1.name == "fragment");
    let is_read = colour
        .zip(fragment.and_then(|it| it.1.body))
        .is_some_and(|(&colour, body)| reads_unwritten(tree, body, colour));
    if !is_read || !draft.mentions("COLOR") {
        return;
    }
    if body(&Tokens::of(draft.text()), "fragment").is_none() {
        draft.append("\nvoid fragment() {\n}\n");
    }
    if is_3(job.engine) {
        return prepend(
            draft,
            "COLOR *= texture(TEXTURE, UV); // As Godot 4 does.\n",
        );
    }
    let name = draft.take_name("vertex_colour");
    prepend(
        draft,
        &format!("COLOR = {name}; // As in Godot 3, it starts without the texture.\n"),
    );
    draft.respell(|text, tokens| {
        vec![match body(tokens, "vertex") {
            Some(body) => {
                let last = text[..body.end - 1].trim_end().len();
                let line = format!("\n{}{name} = COLOR;\n", indent(text, &body));
                Edit::replace(last..body.end - 1, line)
            }
            None => Edit::insert(
                text.len(),
                format!("\nvoid vertex() {{\n\t{name} = COLOR;\n}}\n"),
            ),
        }]
    });
    declare(draft, &format!("varying vec4 {name};"));
}
