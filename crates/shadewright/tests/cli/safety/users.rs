//! `--fix` keeps the meaning for everything that uses a text.

use fastrand::Rng;
use shadewright::{Check, Moment, Overlay, Renderer, SceneOptions};

use crate::support::Folder;

const LEVEL: &str = "float level() { return steps / 2; }\n";

/// A LÖVE shader that includes `common.glsl` after those lines.
fn user(above: &str, include: &str) -> String {
    format!(
        "{above}\n#include \"{include}\"\n\
         vec4 effect(vec4 c, Image t, vec2 uv, vec2 sc) {{ return vec4(uv * level() * 0.5, 0.0, 1.0); }}\n"
    )
}

#[test]
fn an_include_is_repaired_only_if_that_suits_every_user_in_the_run_or_not() {
    let others = [
        ("b.glsl", user("extern int steps; // = 3", "common.glsl")),
        // Its own value hides the change.
        ("b.glsl", user("extern int steps; // = 0", "common.glsl")),
        ("far/b.glsl", user("extern int steps;", "../common.glsl")),
        (
            "b.glsl",
            user("extern int steps;\n#ifdef FINE", "common.glsl").replace(
                "\nvec4",
                "\n#else\nfloat level() { return 1.0; }\n#endif\nvec4",
            ),
        ),
        // Only its game can compile it.
        ("b.glsl", user("extern NUMBER steps;", "common.glsl")),
    ];
    for (name, other) in others {
        for input in [".", "a.glsl"] {
            let folder = Folder::with("common.glsl", LEVEL);
            folder.write("a.glsl", user("extern float steps; // = 3", "common.glsl"));
            folder.write(name, &other);
            let before = folder
                .run(&format!("check {input} --size 8x8 --fix"))
                .stderr;
            let left = String::from_utf8(folder.read("common.glsl")).unwrap();
            assert!(
                left.contains("steps / 2)") || left == LEVEL,
                "{other}{left}"
            );
            assert!(before.contains("could not be repaired safely"), "{before}");
        }
    }
    let folder = Folder::with("common.glsl", LEVEL);
    for name in ["a.glsl", "b.glsl"] {
        folder.write(name, user("extern float steps;", "common.glsl"));
    }
    folder.run("check a.glsl --size 8x8 --fix").succeeds();
    assert_eq!(
        folder.read("common.glsl"),
        LEVEL.replace('2', "2.0").as_bytes()
    );
}

#[test]
fn a_user_elsewhere_in_the_game_counts() {
    let folder = Folder::with("main.lua", "function love.draw() end\n");
    folder.write("fx/package.json", "{}");
    folder.write("fx/common.glsl", LEVEL);
    folder.write("fx/a.glsl", user("extern float steps;", "common.glsl"));
    folder.write("ui/b.glsl", user("extern int steps;", "../fx/common.glsl"));
    let before = folder.render("ui/b.glsl --set steps=3 --size 8x8");
    folder.run("check fx --size 8x8 --fix").succeeds();
    assert!(folder.render("ui/b.glsl --set steps=3 --size 8x8") == before);
}

#[test]
fn branches_that_were_not_taken_keep_their_meaning() {
    let effect = "vec4 effect(vec4 c, Image t, vec2 uv, vec2 sc) {\n\
                  vec4 own = vec4(uv * (TAPS / 2) * 0.2, 0, 1);\nreturn own * 1; }\n";
    let choice = "#define TAPS 3\n#else\n#define TAPS 9.0\n#endif\n";
    // Each with the author's change that takes the other branch.
    let cases = [
        ("//#define LOW\n#ifdef LOW\n", ("//#", "#")),
        ("#define HIGH\n#ifndef HIGH\n", ("#define HIGH", "")),
        ("#define LEVEL 5\n#if LEVEL < 3\n", ("LEVEL 5", "LEVEL 2")),
        (
            "#define OLD 7\n#define MODE 1\n#if MODE == OLD\n",
            ("MODE 1", "MODE OLD"),
        ),
        (
            "/*#define A\n#define B\n/**/\n#if defined(A) && defined(B)\n",
            ("/*#", "#"),
        ),
    ];
    for (condition, (from, to)) in cases {
        let folder = Folder::with("a.glsl", [condition, choice, effect].concat());
        let other_branch = || {
            let text = String::from_utf8(folder.read("a.glsl")).unwrap();
            Folder::with("a.glsl", text.replace(from, to)).render("a.glsl --size 8x8")
        };
        let before = other_branch();
        folder.run("check a.glsl --size 8x8 --fix").succeeds();
        assert!(other_branch() == before, "{condition}");
        assert!(
            folder.read("a.glsl").ends_with(b"* 1.0; }\n"),
            "{condition}"
        );
    }
}

#[test]
fn a_shader_that_would_still_not_compile_is_not_edited() {
    let text = "varying vec2 vUv;\nvoid main() {\n  vec4 c = vec4(vUv, 0., 1.)\n  INJECT_HERE\n  gl_FragColor = c;\n}\n";
    for text in [text, &text.replace("1.)\n", "1.);\n")] {
        let folder = Folder::with("a.frag", text);
        folder.run("check a.frag --fix").fails(1, &[]);
        assert_eq!(folder.read("a.frag"), text.as_bytes());
    }
}

#[test]
fn a_repair_is_written_to_all_its_files_or_to_none() {
    for locked in ["a.glsl", "common.glsl"] {
        let own = user("extern float steps;\nconst float one = 1;", "common.glsl");
        let folder = Folder::with("common.glsl", LEVEL);
        folder.write("a.glsl", &own);
        let mut permissions = folder.path(locked).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(folder.path(locked), permissions).unwrap();
        folder
            .run("check a.glsl --size 8x8 --fix")
            .fails(1, &[locked]);
        assert_eq!(folder.read("a.glsl"), own.as_bytes());
        assert_eq!(folder.read("common.glsl"), LEVEL.as_bytes());
    }
}

/// Arithmetic on a uniform `k` and a macro `N`, either of which a user may make whole or not.
fn expression(random: &mut Rng, depth: u32) -> String {
    let mut inner = || expression(&mut random.fork(), depth.saturating_sub(1));
    if depth == 0 {
        return random
            .choice(["k", "k", "N", "N", "x", "3", "2", "0.75"])
            .unwrap()
            .into();
    }
    let (a, b) = (inner(), inner());
    match random.u32(..7) {
        0 => format!("({a} / {})", random.u32(2..5)),
        1 => format!("HALF({a})"),
        2 => format!("max({a}, {b})"),
        3 => format!("({a} > 2 ? {b} : 1)"),
        4 => format!("({a} * {b})"),
        _ => format!("({a} - {b})"),
    }
}

fn library(random: &mut Rng) -> String {
    let mut text = String::from("#define HALF(e) ((e) / 2)\nconst float x = 0.5;\n");
    text += &format!("float shared_value = {};\n", expression(random, 1));
    text += "float level(float x) {\n  float sum = shared_value;\n";
    for _ in 0..3 {
        let [a, b] = [2, 1].map(|depth| expression(random, depth));
        text += &match random.u32(..5) {
            0 => format!("  {{ float v[2] = float[2]({a}, {b}); sum += v[0] - v[1] / 3; }}\n"),
            1 => format!("  {{ int n = 0; while (n < k) {{ sum += {b}; n++; }} }}\n"),
            2 => format!("#ifdef LOW\n  sum += {a};\n#else\n  sum -= {b};\n#endif\n"),
            _ => format!("  sum += {a};\n"),
        };
    }
    text + "  return sum;\n}\n"
}

fn user_of_library(random: &mut Rng) -> String {
    let [low, high] = [(); 2].map(|()| random.choice(["3", "5", "3.0", "9.0"]).unwrap());
    format!(
        "extern {} k;\n#ifdef LOW\n#define N {low}\n#else\n#define N {high}\n#endif\n\
         #include \"common.glsl\"\nvec4 effect(vec4 c, Image t, vec2 uv, vec2 sc) {{\n  \
         return vec4(fract(level(uv.x) * vec2(0.137, 0.71)), fract({} * 0.31), 1);\n}}\n",
        random.choice(["int", "float", "float"]).unwrap(),
        expression(random, 2),
    )
}

#[test]
fn random_programs_that_share_includes_and_macros_draw_as_they_did() {
    const USERS: [&str; 3] = ["a.glsl", "b.glsl", "c.glsl"];
    let mut renderer = Renderer::new().unwrap();
    let (mut shared_repairs, mut left) = (0, 0);
    for seed in 0..12 {
        let mut random = Rng::with_seed(seed);
        let common = library(&mut random);
        let folder = Folder::with("common.glsl", &common);
        for name in USERS {
            folder.write(name, user_of_library(&mut random));
        }
        let pictures = |renderer: &mut Renderer| {
            let mut all = Vec::new();
            for (name, macro_) in USERS.iter().flat_map(|it| [(it, "LOW"), (it, "UNUSED")]) {
                for k in [-3.0, 0.0, 5.0, 10.0] {
                    let options = SceneOptions::new().size(8, 2).define(macro_, "1");
                    let scene = options.set("k", [k]).open(folder.path(name)).unwrap();
                    all.push(
                        renderer
                            .render(&scene, Moment::at(0.0))
                            .unwrap()
                            .rgba()
                            .to_vec(),
                    );
                }
            }
            all
        };
        let before = pictures(&mut renderer);
        let input = folder.path(if seed % 2 == 0 { "" } else { USERS[0] });
        let check = Check::with(SceneOptions::new().size(8, 2)).fix(true);
        let report = renderer.check([input], &check).unwrap();
        assert!(pictures(&mut renderer) == before, "seed {seed}");
        shared_repairs += usize::from(folder.read("common.glsl") != common.as_bytes());
        left += usize::from(report.messages.iter().any(|each| each.is_fixable));
    }
    assert!(shared_repairs >= 8 && left >= 4, "{shared_repairs}, {left}");
}

#[test]
fn a_file_that_is_not_what_the_disk_holds_is_not_written() {
    let saved = "// Saved by an editor meanwhile.\n";
    let (folder, mut files) = (Folder::with("a.glsl", saved), Overlay::default());
    let text = "vec4 effect(vec4 c, Image t, vec2 uv, vec2 sc) { return c / 2; }";
    files.insert(folder.path("a.glsl"), text);
    let check = Check::with(SceneOptions::new().size(8, 8).files(files)).fix(true);
    let report = Renderer::new()
        .unwrap()
        .check([folder.path("a.glsl")], &check);
    assert_eq!(report.unwrap().messages[0].code, "unwritable");
    assert_eq!(folder.read("a.glsl"), saved.as_bytes());
}
