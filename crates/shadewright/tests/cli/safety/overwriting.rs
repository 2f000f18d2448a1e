//! No command replaces a file that the user would miss.

use std::fs;

use image::{Rgba, RgbaImage};

use crate::support::{Folder, Outcome};

const HERO: &str = "varying vec2 v_vTexcoord;
void main() { gl_FragColor = vec4(v_vTexcoord, 0.0, 1.0); }\n";

fn paint(folder: &Folder, name: &str, red: u8) {
    folder.write(name, "");
    let art = RgbaImage::from_pixel(4, 4, Rgba([red, 80, 160, 255]));
    art.save(folder.path(name)).unwrap();
}

/// Checks that a command fails with these words, and leaves the file as it was.
#[track_caller]
fn spares(folder: &Folder, name: &str, arguments: &str, words: &[&str]) {
    let before = folder.read(name);
    folder.run(arguments).fails(1, words);
    assert!(folder.read(name) == before, "{arguments} replaced {name}");
}

#[test]
fn the_default_name_spares_art() {
    let folder = Folder::with("hero.fsh", HERO);
    paint(&folder, "hero.png", 1);
    for options in ["", "--frames 2", "--depth 16", "--show v_vTexcoord@2"] {
        let arguments = format!("render hero.fsh --size 8x8 {options}");
        spares(&folder, "hero.png", &arguments, &["hero.png", "-o"]);
    }
    assert_eq!(folder.names(), ["hero.fsh", "hero.png"]);

    folder.run("new lantern .").succeeds();
    spares(&folder, "lantern.png", "render lantern.fsh", &["-o"]);

    folder.write("f%d.fsh", HERO);
    paint(&folder, "f1.png", 1);
    spares(&folder, "f1.png", "render f%d.fsh --frames 2", &["-o"]);
}

#[test]
fn the_default_name_replaces_an_earlier_render_of_that_input() {
    let folder = Folder::with("hero.fsh", HERO);
    paint(&folder, "hero.png", 1);
    folder.write("sub/other.txt", "");
    let runs = [
        "hero.fsh -o ./hero.png",
        "hero.fsh",
        "./hero.fsh --frames 2",
        "sub/../hero.fsh --show v_vTexcoord@2",
        "hero.fsh --depth 16",
        "hero.fsh",
    ];
    for (width, run) in (1..).zip(runs) {
        folder.write("hero.fsh", format!("{HERO}// {run}"));
        (folder.run(&format!("render {run} --size {width}x2"))).succeeds();
        assert_eq!(folder.picture("hero.png").width(), width);
    }
    for other in ["hero.frag", "sub/hero.fsh"] {
        folder.write(other, HERO);
        spares(&folder, "hero.png", &format!("render {other}"), &["-o"]);
    }
    for _ in 0..2 {
        folder.run("render waves --size 8x8").succeeds();
    }
}

#[test]
fn a_render_that_was_edited_is_the_users() {
    let folder = Folder::with("hero.fsh", HERO);
    folder.run("render hero.fsh --size 8x8").succeeds();
    let ours = folder.read("hero.png");
    folder
        .picture("hero.png")
        .save(folder.path("again.png"))
        .unwrap();
    let saved_again = folder.read("again.png");
    // As from an editor that copies the chunks which it does not know.
    let with_our_mark = [
        &saved_again[..saved_again.len() - 12],
        &ours[ours.len() - 32..],
    ]
    .concat();
    for edited in [
        saved_again,
        with_our_mark,
        [&ours[..], b"\n"].concat(),
        Vec::new(),
    ] {
        folder.write("hero.png", edited);
        spares(&folder, "hero.png", "render hero.fsh", &["-o"]);
    }
}

#[test]
fn a_marked_render_has_the_same_bytes_wherever_its_project_is() {
    let folder = Folder::new();
    let [first, second] = ["game", "far/away"].map(|project| {
        let shader = format!("{project}/shaders/hero.fsh");
        folder.write(&shader, HERO);
        let mut command = folder.command("render --size 8x8");
        command.arg(folder.path(&shader));
        Outcome::of(command.current_dir(folder.path(project))).succeeds();
        folder.read(&format!("{project}/hero.png"))
    });
    assert!(first == second);
}

#[test]
fn saving_a_location_replaces_only_a_location() {
    let folder = Folder::with("scene.toml", "format = 1\n[[draw]]\ncover = true\n");
    folder.write("Cargo.toml", "[package]\nname = 'game'\n");
    for name in ["scene.toml", "Cargo.toml"] {
        let arguments = format!("fractal --size 8x8 -o a.png --save {name}");
        spares(&folder, name, &arguments, &["not a Shadewright location"]);
    }
    assert_eq!(folder.names(), ["Cargo.toml", "scene.toml"]);
    for width in ["0.5", "0.125"] {
        let arguments = format!("fractal --size 8x8 --width {width} --save place.toml");
        folder.run(&arguments).succeeds();
    }
    let saved = folder
        .run("fractal place.toml --size 8x8 -o a.png --format json")
        .json();
    assert_eq!(saved["view"]["width"].as_str().unwrap().parse(), Ok(0.125));
}

#[test]
fn updating_spares_a_picture_that_an_option_stands_in_for() {
    let scene = "format = 1\nimages.main = 'level.png'\n[[draw]]\ncover = 'main'
        [[test]]\nreference = 'level.png'\n";
    let folder = Folder::with("s.toml", scene);
    paint(&folder, "level.png", 1);
    paint(&folder, "other.png", 200);
    for option in ["--image other.png", "--texture main=other.png"] {
        let arguments = format!("test s.toml --update {option}");
        spares(&folder, "level.png", &arguments, &["is an input"]);
    }
    folder.write("s.toml", format!("{scene}image = 'other.png'"));
    spares(&folder, "level.png", "test --update", &["is an input"]);
}

#[test]
fn updating_spares_what_any_other_scene_reads() {
    let plain = "format = 1\nsize = [4, 4]\n";
    let folder = Folder::with(
        "a.toml",
        format!("{plain}[[test]]\nreference = 'z/art.png'"),
    );
    paint(&folder, "z/art.png", 1);
    for reader in [
        "[[draw]]\ncover = 'art.png'",
        "[[draw]]\ncover = '../z/art.png'",
        "[[draw]]\nshader = 'absent.glsl'\n[[draw]]\ncover = 'art.png'",
        "[[draw]]\ncover = 'art.png'\nhalf typed",
    ] {
        folder.write("z/z.toml", format!("{plain}{reader}"));
        for only in ["", "--only a.toml"] {
            spares(
                &folder,
                "z/art.png",
                &format!("test --update {only}"),
                &["is an input"],
            );
        }
    }
    fs::remove_file(folder.path("z/z.toml")).unwrap();
    folder.run("test --update").succeeds();
    assert_eq!(folder.picture("z/art.png")[(0, 0)].0, [0, 0, 0, 255]);
}

#[test]
fn updating_spares_a_picture_that_only_a_shader_names() {
    let shader = "uniform Image map; // references/map.glsl.png
        vec4 effect(vec4 c, Image t, vec2 uv, vec2 at) { return Texel(map, uv).bgra; }";
    let (folder, art) = (Folder::with("map.glsl", shader), "references/map.glsl.png");
    paint(&folder, art, 1);
    paint(&folder, "other.png", 200);
    for option in ["", "--texture map=other.png"] {
        spares(
            &folder,
            art,
            &format!("test map.glsl --update {option}"),
            &["is an input"],
        );
    }
}

#[test]
fn a_report_spares_inputs_references_and_other_pages() {
    let folder = Folder::with("out/report.html", "<h1>Coverage</h1>");
    folder.write(
        "s.toml",
        "format = 1\nsize = [4, 4]\n[[draw]]\ncover = 's.new.png'",
    );
    paint(&folder, "s.new.png", 1);
    spares(&folder, "out/report.html", "test s.toml -o out", &["-o"]);
    spares(&folder, "s.new.png", "test s.toml -o .", &["is an input"]);

    folder.write(
        "s.toml",
        "format = 1\nsize = [4, 4]\n[[test]]\nreference = 's.old.png'",
    );
    for update in ["--update", ""] {
        folder.run(&format!("test s.toml -o . {update}")).succeeds();
        assert!(folder.path("s.old.png").exists());
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use super::*;

    #[test]
    fn an_input_is_spared_under_any_name() {
        let folder = Folder::with(
            "art/hero.fsh",
            HERO.replace("1.0)", "texture2D(gm_BaseTexture, vec2(0.0)).a)"),
        );
        folder.run("fractal --size 8x8 -o art/a.png").succeeds();
        symlink("art", folder.path("linked")).unwrap();
        for link in ["link.png", "f1.png", "link.npy"] {
            symlink("art/a.png", folder.path(link)).unwrap();
        }
        // What a file system that ignores case makes of it: one file with two real paths.
        if !folder.path("art/A.PNG").exists() {
            fs::hard_link(folder.path("art/a.png"), folder.path("art/A.PNG")).unwrap();
        }
        for output in [
            "link.png",
            "linked/a.png",
            "art/../art/a.png",
            "art/A.PNG",
            "f%d.png",
        ] {
            for command in ["render art/hero.fsh --image art/a.png", "fractal art/a.png"] {
                spares(
                    &folder,
                    "art/a.png",
                    &format!("{command} -o {output}"),
                    &["is an input"],
                );
            }
        }
        for arguments in [
            "render art/hero.fsh --image link.png --show cost -o art/a.png",
            "fractal art/a.png --counts link.npy",
        ] {
            spares(&folder, "art/a.png", arguments, &["is an input"]);
        }
        symlink("hero.fsh", folder.path("art/scene.toml")).unwrap();
        let port = "port art/hero.fsh --size 8x8 --to love -o linked --force";
        spares(&folder, "art/hero.fsh", port, &["is an input"]);
    }

    fn render_with(folder: &Folder, setup: &str, output: &str) -> Outcome {
        let script =
            format!("{setup}; exec \"$@\" render lantern --size 64x64 --frames 4 -o {output}");
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &script, "sh"])
            .args(crate::support::program());
        Outcome::of(shell.current_dir(folder.path("")))
    }

    #[test]
    fn an_encoder_that_only_says_it_succeeded_replaces_nothing() {
        for written in [
            "",
            r"\0\0\0\020ftypisom",
            r"\032\105\337\243\200\030\123\200\147\377",
        ] {
            let script = format!(
                "#!/bin/sh\ncat >/dev/null\nfor last; do :; done\nprintf '{written}' >\"${{last#file:}}\""
            );
            let folder = Folder::with("ffmpeg", script);
            fs::set_permissions(folder.path("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
            for output in ["o.mp4", "o.webm"] {
                folder.write(output, "old");
                render_with(&folder, "PATH=$PWD:$PATH", output).fails(1, &["unfinished"]);
                assert_eq!(folder.read(output), b"old");
            }
            assert_eq!(folder.names(), ["ffmpeg", "o.mp4", "o.webm"]);
        }
    }

    #[test]
    #[ignore = "needs ffmpeg"]
    fn a_video_that_is_cut_short_anywhere_replaces_nothing() {
        for output in ["o.mp4", "o.webm"] {
            let folder = Folder::new();
            render_with(&folder, "true", output).succeeds();
            let blocks = (folder.read(output).len() - 1) / 512;
            folder.write(output, "old");
            // A cap on the size of files stands in for a full disk.
            for cap in [0, 1, 2, blocks / 2, blocks - 1, blocks] {
                let setup = format!("trap '' XFSZ; ulimit -f {cap}");
                render_with(&folder, &setup, output).fails(1, &["cannot write", output]);
                assert_eq!(folder.read(output), b"old");
                assert_eq!(folder.names(), [output]);
            }
        }
    }
}
