//! Past a limit, or given a broken file, comes a clear error and the old output stays.

use std::fmt::Write;

use image::RgbaImage;

use crate::support::{Folder, Outcome, RAMP, toy};

/// Only so that a hang fails its test; every refusal takes far less.
const DEADLINE: &str = "--timeout 60";

#[track_caller]
fn refused(folder: &Folder, arguments: &str, words: &[&str]) -> Outcome {
    folder.write("out.png", "the old picture");
    let before = folder.names();
    let outcome = folder
        .run(&format!("render {DEADLINE} {arguments} -o out.png"))
        .fails(1, words);
    assert!(
        outcome.stderr.len() < 100_000,
        "the message is {} bytes",
        outcome.stderr.len()
    );
    assert_eq!(folder.read("out.png"), b"the old picture");
    assert_eq!(folder.names(), before);
    outcome
}

#[track_caller]
fn refuses_shader(text: &str, words: &[&str]) {
    refused(
        &Folder::with("bad.glsl", text),
        "bad.glsl --size 8x8",
        words,
    );
}

#[track_caller]
fn renders_white(text: &str) {
    let picture = Folder::with("fine.glsl", text).render("fine.glsl --size 4x4");
    assert_eq!(picture[(1, 1)].0, [255; 4]);
}

/// `count` lines, each given its number from 1 and the number before.
fn chain(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).fold(String::new(), |mut text, n| {
        writeln!(text, "{}", line(n, n - 1)).unwrap();
        text
    })
}

#[test]
fn source_past_8_mib() {
    refuses_shader(
        &format!("{RAMP}{}", "// padding\n".repeat(800_000)),
        &["8 MiB"],
    );
}

#[test]
fn source_past_8_mib_after_includes() {
    let folder = Folder::with(
        "big.glsl",
        format!("{}{RAMP}", "#include \"part.h\"\n".repeat(9)),
    );
    folder.write("part.h", "// padding\n".repeat(100_000));
    refused(&folder, "big.glsl", &["8 MiB"]);
}

#[test]
fn macro_bomb() {
    let macros = chain(60, |n, before| {
        format!("#define M{n} M{before} + M{before}")
    });
    let shader = format!("#define M0 1.0\n{macros}{}", toy("colour = vec4(M60);"));
    refuses_shader(&shader, &["8 MiB", "bad.glsl"]);
}

#[test]
fn nesting_past_256() {
    for depth in [300, 100_000] {
        let nested = |open: &str, close: &str, inside: &str| {
            format!("{}{inside}{}", open.repeat(depth), close.repeat(depth))
        };
        refuses_shader(
            &toy(&format!("colour = vec4{};", nested("(", ")", "1.0"))),
            &["256"],
        );
        refuses_shader(&toy(&nested("{", "}", "colour = vec4(1.0);")), &["256"]);
    }
    let macros = chain(300, |n, before| format!("#define M{n} M{before}"));
    refuses_shader(
        &format!("#define M0 1.0\n{macros}{}", toy("colour = vec4(M300);")),
        &["256"],
    );
}

#[test]
fn includes_nested_past_256() {
    let folder = Folder::with("deep.glsl", format!("#include \"300.h\"\n{RAMP}"));
    folder.write("0.h", "\n");
    (1..=300).for_each(|n| folder.write(&format!("{n}.h"), format!("#include \"{}.h\"\n", n - 1)));
    refused(&folder, "deep.glsl", &["256"]);
}

#[test]
fn nesting_within_the_limit_and_long_flat_chains_render() {
    renders_white(&toy(&format!(
        "colour = vec4{}at.x + 1.0{};",
        "(".repeat(250),
        ")".repeat(250)
    )));
    let branches = "if (at.x > 0.0) {".repeat(120);
    renders_white(&toy(&format!(
        "{branches} colour = vec4(1.0); {}",
        "}".repeat(120)
    )));
    renders_white(&toy(&format!(
        "colour = vec4(1.0{});",
        " + at.x".repeat(5000)
    )));
    let cases = chain(2000, |n, _| {
        format!("if (at.x > {n}.0 + 9.0) colour = vec4(0.0); else")
    });
    renders_white(&toy(&format!("{cases} colour = vec4(1.0);")));
}

#[test]
fn instructions_past_2_million() {
    let functions = chain(40, |n, before| {
        format!("float f{n}(float x) {{ return f{before}(f{before}(x)); }}")
    });
    let main = toy("colour = vec4(f40(at.x));");
    let shader = format!("float f0(float x) {{ return x * x + 0.1; }}\n{functions}{main}");
    refuses_shader(&shader, &["instructions", "limit"]);
}

#[test]
fn scalars_past_1_million() {
    for length in [250_001, 2_000_000_000] {
        let body =
            format!("vec4 big[{length}]; big[int(at.x)] = at.xyxy; colour = big[int(at.y)];");
        refuses_shader(&toy(&body), &["bad.glsl:2", "limit"]);
    }
}

#[test]
fn an_endless_loop_is_named_with_the_same_pixel_at_any_thread_count() {
    let body = "colour = vec4(0.0);\nwhile (at.x > 70.0 && at.y < 50.0) colour.r += 0.001;";
    let folder = Folder::with("loop.glsl", toy(body));
    let message = |machine| {
        let arguments = format!("loop.glsl --size 200x100 {machine}");
        refused(
            &folder,
            &arguments,
            &["loop.glsl:3", "pixel 70,50", "--max-steps"],
        )
        .stderr
    };
    assert_eq!(message("--threads 1"), message("--threads 4"));
    assert_eq!(
        message("--threads 1"),
        message("--interpret --simd baseline")
    );
}

#[test]
fn max_steps_raises_the_loop_limit() {
    let body = "float n = 0.0; while (n < 1200000.0 + at.x) n++; colour = vec4(n / 2400000.0);";
    let folder = Folder::with("long.glsl", toy(body));
    refused(&folder, "long.glsl --size 2x2", &["--max-steps"]);
    assert_eq!(
        folder.render("long.glsl --size 2x2 --max-steps 1300000")[(0, 0)][0],
        128
    );
}

#[test]
fn timeout() {
    let folder = Folder::with(
        "loop.glsl",
        toy("while (at.x > 0.0) colour += sin(colour + 1.0);"),
    );
    refused(
        &folder,
        "loop.glsl --max-steps 4000000000 --timeout 0.3",
        &["timed out after 0.3 s"],
    );
}

#[test]
fn input_image_past_16384() {
    let folder = Folder::with("copy.glsl", toy("colour = texture(iChannel0, at);"));
    RgbaImage::new(16_385, 1)
        .save(folder.path("wide.png"))
        .unwrap();
    refused(
        &folder,
        "copy.glsl --image wide.png",
        &["wide.png", "limit"],
    );
    RgbaImage::new(16_384, 1)
        .save(folder.path("wide.png"))
        .unwrap();
    assert_eq!(
        folder.render("copy.glsl --image wide.png").dimensions(),
        (16_384, 1)
    );
}

#[test]
fn output_image_past_65535() {
    let folder = Folder::with("ramp.glsl", RAMP);
    folder
        .run("render ramp.glsl --size 65536x1")
        .fails(2, &["65535"]);
    folder
        .run("render ramp.glsl --size 8193x1 -o a.gif")
        .fails(1, &["8192"]);
    assert_eq!(folder.names(), ["ramp.glsl"]);
    let widest = folder.render("ramp.glsl --size 65535x1");
    assert_eq!([widest[(0, 0)][0], widest[(65_534, 0)][0]], [0, 255]);
    let tallest = folder.render("ramp.glsl --size 1x65535");
    assert_eq!([tallest[(0, 0)][1], tallest[(0, 65_534)][1]], [255, 0]);
}

#[test]
fn include_cycle() {
    let folder = Folder::with("main.glsl", format!("#include \"a.h\"\n{RAMP}"));
    folder.write("a.h", "#include \"b.h\"\n");
    folder.write("b.h", "#include \"a.h\"\n");
    refused(&folder, "main.glsl", &["a.h", "b.h", "include"]);
}

#[test]
fn recursion() {
    let pair = "float odd(float x);\nfloat even(float x) { return odd(x); }
        float odd(float x) { return even(x); }\n";
    refuses_shader(
        &format!("{pair}{}", toy("colour = vec4(odd(at.x));")),
        &["recurs", "bad.glsl"],
    );
}

#[test]
fn empty_and_missing_files() {
    refuses_shader("", &["bad.glsl", "empty"]);
    refused(&Folder::new(), "absent.fsh", &["absent.fsh"]);
    refused(
        &Folder::with("ramp.glsl", RAMP),
        "ramp.glsl --image absent.png",
        &["absent.png"],
    );
}

#[test]
fn truncated_png() {
    let folder = Folder::with("copy.glsl", toy("colour = texture(iChannel0, at / 64.0);"));
    folder.render("copy.glsl --size 64x64");
    let whole = folder.read("rendered.png");
    for length in [0, 20, whole.len() / 2] {
        folder.write("cut.png", &whole[..length]);
        refused(&folder, "copy.glsl --image cut.png", &["cut.png"]);
    }
}
