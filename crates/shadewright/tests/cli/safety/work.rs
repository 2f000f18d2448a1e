//! Work is bounded, and a check says what it comes to.

use std::io::{BufRead, BufReader};

use crate::support::{Folder, toy};

const SLOW: &str = "varying vec2 v_vTexcoord;
uniform vec2 size;
void main() {
    float a = 0.0;
    for (float i = 1.0; i < size.y; i++)
        for (float j = 0.0; j < 64.0; j++)
            a = max(a, texture2D(gm_BaseTexture, v_vTexcoord + i * 0.001 * vec2(cos(j), sin(j))).r / i);
    gl_FragColor = vec4(vec3(a), 1.0);
}";

#[test]
fn copying_arrays_counts_towards_the_limit_on_loops() {
    let shader = |rounds: &str| {
        format!(
            "#version 330\nout vec4 o;\nvoid main() {{\n  float a[1000], b[1000]; int i = int(gl_FragCoord.x);
               for (int n = 0; n < {rounds}; n++) {{ a[i % 1000] += 1.; b = a; b[(i + 1) % 1000] += 1.; a = b; i = (i + 1) & 1023; }}
               o = vec4(a[3]);\n}}"
        )
    };
    let folder = Folder::with("short.frag", shader("20 + int(gl_FragCoord.y)"));
    folder.write("long.frag", shader("500 + int(gl_FragCoord.y)"));
    for machine in ["", "--interpret"] {
        let options = format!("--size 2x2 --max-steps 10000 -o o.png {machine}");
        folder
            .run(&format!("render short.frag {options}"))
            .succeeds();
        let long = folder.run(&format!("render long.frag {options}"));
        long.fails(1, &["loop-limit", "long.frag:5", "counts as several"]);
    }
}

#[test]
fn a_guess_that_makes_loops_huge_gets_a_note_and_not_the_whole_machine() {
    let folder = Folder::with("slow.fsh", SLOW);
    let outcome = folder.run("check slow.fsh --target mobile --format json");
    let outcome = outcome.fails(0, &["1 run only in part", "`size`", "slow.fsh:5"]);
    assert_eq!(outcome.json()[0]["code"], "not-checked");
    let other_machine = "check slow.fsh --target mobile --format json --interpret --threads 1";
    assert_eq!(folder.run(other_machine).stdout, outcome.stdout);
    let given = folder.run("check slow.fsh --target mobile --set size=1,3 --size 64x64");
    assert_eq!(given.stderr, "checked: 1 shader: 0 errors, 0 warnings\n");
}

#[test]
fn a_fault_in_a_long_loop_is_still_found_and_so_is_an_endless_one() {
    let long = "float sum = 0.0;\nfor (float i = 0.0; i < 3000.0 + at.y; i++) sum += sin(i + at.x);\n\
                colour = vec4(sqrt(-2.0 - sin(sum)));";
    let folder = Folder::with("long.glsl", toy(long));
    folder.run("check long.glsl").fails(0, &["outside-domain"]);
    let endless = "float x = at.x;\nwhile (at.x > 600.0 && x > 0.0) x += 1.0;\ncolour = vec4(x);";
    folder.write("endless.glsl", toy(endless));
    folder
        .run("check endless.glsl")
        .fails(1, &["error[loop-limit]"]);
}

/// A LÖVE shader that loads everywhere, or only on a desktop.
fn love(is_portable: bool) -> String {
    let two = if is_portable { "2.0" } else { "2" };
    format!("vec4 effect(vec4 c, Image t, vec2 uv, vec2 sc) {{ return c / {two}; }}\n")
}

#[test]
fn the_summary_says_how_many_load_on_each_kind_of_device() {
    let folder = Folder::with("broken.glsl", love(true).replace("c /", "d /"));
    for number in 0..5 {
        folder.write(&format!("{number}.glsl"), love(number < 3));
    }
    let text = folder.run("check . --size 8x8").stderr;
    let ending = "checked: 6 shaders: 1 error, 2 warnings; --fix repairs 2\n\
                  devices: 5 of 6 load on desktop\n\
                  devices: 3 of 6 load on gles2, gles3, webgl1, webgl2, mobile\n";
    assert!(text.ends_with(ending), "{text}");
}

#[test]
fn one_cause_is_told_once() {
    let body = "float a = fwidth(gl_FragCoord.x);\na += fwidth(a);\na *= fwidth(a);";
    let text = format!("void main() {{\n{body}\ngl_FragColor = vec4(a);\n}}");
    let folder = Folder::with("a.frag", text);
    let outcome = folder.run("check a.frag --target webgl1 --size 8x8 --format json");
    let all = outcome.fails(1, &["also on line 3, 4"]).json();
    let codes = Vec::from_iter(all.as_array().unwrap().iter().map(|it| &it["code"]));
    assert_eq!(codes, ["missing-precision", "needs-extension"]);
}

#[test]
fn findings_come_in_the_same_order_on_any_number_of_threads() {
    let folder = Folder::with("00.fsh", SLOW);
    for number in 1..12 {
        folder.write(&format!("{number:02}.glsl"), love(false));
    }
    let run = |threads| folder.run(&format!("check . --size 32x32 --threads {threads}"));
    assert_eq!(run(1).stderr, run(4).stderr);
}

#[test]
fn findings_are_printed_before_the_check_ends() {
    let folder = Folder::with("a.glsl", love(false));
    let endless = "float x = at.x;\nwhile (x > 0.0) x += sin(x) + 2.0;\ncolour = vec4(x);";
    folder.write("b.glsl", toy(endless));
    let mut child = folder
        .command("check . --max-steps 4000000000")
        .spawn()
        .unwrap();
    let mut first = String::new();
    let mut lines = BufReader::new(child.stderr.take().unwrap());
    lines.read_line(&mut first).unwrap();
    let was_running = child.try_wait().unwrap().is_none();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(
        first.contains("implicit-conversion") && was_running,
        "{first}"
    );
}

#[test]
fn a_small_shape_with_a_heavy_shader_is_not_missed_by_the_sample() {
    let shader = "vec4 effect(vec4 c, Image t, vec2 uv, vec2 at) {
        float sum = 0.0;
        for (float i = 0.0; i < 3000.0; i++) sum += sin(i + at.x);
        return vec4(sqrt(-2.0 - sin(sum)));
    }";
    let folder = Folder::with("a.glsl", shader);
    let scene = "format = 1\n[[draw]]\ncircle = 30\nposition = [1100, 100]\nshader = \"a.glsl\"";
    folder.write("scene.toml", scene);
    folder.run("check scene.toml").fails(0, &["outside-domain"]);
}
