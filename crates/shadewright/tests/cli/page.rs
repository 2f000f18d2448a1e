//! `render -o FILE.html`. What the page draws is tested in a browser, by `web/tests`.

use crate::support::{Folder, toy};

#[test]
fn a_page_is_one_file_that_names_no_other() {
    let folder = Folder::new();
    folder
        .run("render night-lights --size 64x36 -o lights.HTML")
        .succeeds();
    assert_eq!(folder.names(), ["lights.HTML"]);
    let page = String::from_utf8(folder.read("lights.HTML")).unwrap();
    assert!(page.starts_with("<!doctype html>") && page.contains("default-src 'none'"));
    assert!(!page.contains("\nimport ") && !page.contains("src="));
    assert_eq!(page.matches("</script").count(), 2);
}

#[test]
fn what_cannot_be_drawn_or_played_makes_no_page() {
    let folder = Folder::with("stuck.glsl", toy("while (iTime < 1.0) colour.x += at.x;"));
    let run = |rest: &str| folder.run(&format!("render {rest} --size 8x8 -o out.html"));
    run("stuck.glsl --max-steps 1000").fails(1, &["stuck.glsl:", "loop"]);
    run("lantern --duration 2").fails(2, &["a page", "--duration"]);
    run("lantern --show cost").fails(2, &["a page", ".png"]);
    assert_eq!(folder.names(), ["stuck.glsl"]);
}

#[test]
fn a_page_does_not_replace_the_page_that_it_was_read_from() {
    let own = "<script>new THREE.ShaderMaterial({ fragmentShader: `void main() { gl_FragColor = vec4(1.0); }` });</script>";
    let folder = Folder::with("index.html", own);
    folder
        .run("render index.html --size 8x8 -o index.html")
        .fails(1, &["cannot write", "index.html"]);
    assert_eq!(folder.read("index.html"), own.as_bytes());
    folder
        .run("render index.html --size 8x8 -o other.html")
        .succeeds();
}

#[test]
fn a_page_beside_its_shader_can_be_written_again_and_is_no_shader_itself() {
    let folder = Folder::with("a.glsl", toy("colour = vec4(at.x);"));
    for _ in 0..2 {
        folder.run("render a.glsl --size 8x8 -o a.html").succeeds();
    }
    assert_eq!(
        folder
            .run("list . --format json")
            .succeeds()
            .json()
            .as_array()
            .unwrap()
            .len(),
        1
    );
    let checked = folder
        .run("check . --format json")
        .succeeds()
        .json()
        .to_string();
    assert!(!checked.contains("a.html"), "{checked}");
}

#[test]
fn what_is_too_much_for_a_browser_is_refused() {
    let start = "format = 1\nsize = [8, 8]\n";
    let folder = Folder::with(
        "many.toml",
        format!("{start}[[draw]]\nrectangle = [1, 1]\ncount = 60000\n"),
    );
    folder
        .run("render many.toml -o out.html")
        .fails(1, &["60000 copies", "50000"]);

    // The screen is small, but each of a thousand covers runs the loop on a million pixels.
    folder.write(
        "slow.glsl",
        toy("for (int i = 0; i < 5000; i++) colour.x = sin(colour.x + at.x);"),
    );
    let draws = "[[draw]]\non = 'big'\ncover = true\ncount = 1000\nshader = 'slow.glsl'\n[[draw]]\ncover = 'big'\n";
    folder.write(
        "slow.toml",
        format!("{start}[surfaces.big]\nsize = [1000, 1000]\n{draws}"),
    );
    folder
        .run("render slow.toml -o out.html")
        .fails(1, &["allows 400 steps", "slow.glsl:"]);
}
