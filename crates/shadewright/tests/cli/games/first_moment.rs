//! When a game's still picture is taken, if no option says.

use crate::support::Folder;

const CHOSEN: &str = "chosen to show the effect";

/// The left half grows lighter with each frame, from black.
const BUILDS_UP: &str = "#iChannel0 \"self\"
void mainImage(out vec4 colour, vec2 at) {
    float last = texture(iChannel0, at / iResolution.xy).r;
    colour = vec4(vec3(last + 0.01 * step(at.x, iResolution.x / 2.0)), 1.0);
}";

fn game(shader: &str) -> Folder {
    let folder = Folder::with("package.json", "{}");
    folder.write("a.glsl", shader);
    folder
}

#[test]
fn feedback_that_builds_up_is_shown_later_unless_a_time_is_given() {
    let folder = game(BUILDS_UP);
    let said = folder.run("render a.glsl --size 8x2").succeeds().stderr;
    assert!(said.contains(&format!("{CHOSEN}: --time 1.3")), "{said}");
    let first = folder.picture("a.png");
    assert!(first[(0, 0)][0] > 150);
    assert_eq!(first, folder.render("a.glsl --size 8x2 --time 1.3"));
    assert!(folder.render("a.glsl --size 8x2 --time 0")[(0, 0)][0] < 5);

    for command in ["trace a.glsl --pixel 0,0", "info a.glsl"] {
        let said = folder
            .run(&format!("{command} --size 8x2"))
            .succeeds()
            .stderr;
        assert!(said.contains("--time 1.3"), "{said}");
    }
}

#[test]
fn an_animation_a_scene_and_a_lone_shader_start_at_0() {
    let folder = game(BUILDS_UP);
    folder.write("view.toml", "format = 1\ninput = \"a.glsl\"\n");
    folder
        .run("render a.glsl --size 8x2 --frames 1 -o f%02d.png")
        .succeeds();
    assert!(folder.picture("f00.png")[(0, 0)][0] < 5);
    assert!(folder.render("view.toml --size 8x2")[(0, 0)][0] < 5);
    let lone = Folder::with("a.glsl", BUILDS_UP);
    assert!(lone.render("a.glsl --size 8x2")[(0, 0)][0] < 5);
}

#[test]
fn what_shows_at_once_is_not_put_off() {
    let folder = game(
        "void mainImage(out vec4 colour, vec2 at) { colour = vec4(at / iResolution.xy, iTime, 1); }",
    );
    assert_eq!(folder.render("a.glsl --size 8x2")[(0, 0)][2], 0);
}

#[test]
fn the_pointer_is_put_in_the_middle_for_a_shader_that_only_draws_round_it() {
    let folder = game(
        "void mainImage(out vec4 colour, vec2 at) {
            colour = vec4(vec3(step(distance(at, iMouse.xy), iResolution.y / 8.0)), 1);
        }",
    );
    let said = folder.run("render a.glsl --size 64x32").succeeds().stderr;
    assert!(said.contains(&format!("{CHOSEN}: --mouse 32,16")), "{said}");
    assert_eq!(folder.picture("a.png")[(32, 16)].0, [255; 4]);
    let own = folder.render("a.glsl --size 64x32 --mouse 5,5");
    assert_eq!(own[(32, 16)].0, [0, 0, 0, 255]);
}
