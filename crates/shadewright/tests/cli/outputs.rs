//! A file is written whole or not at all, and nothing else is harmed.

use std::fs;
use std::io::Read;

use crate::support::{Folder, Outcome, RAMP, toy};

/// Never ends, so an output's fault must be found before rendering starts.
const ENDLESS: &str = "loop.glsl --max-steps 4000000000 --timeout 60";

fn with_endless_shader() -> Folder {
    Folder::with(
        "loop.glsl",
        toy("while (at.x > 0.0) colour += sin(colour + 1.0);"),
    )
}

#[test]
fn an_unwritable_output_is_found_before_rendering() {
    let folder = with_endless_shader();
    folder.write("folder.png/kept", "");
    folder.write("locked.png", "kept");
    let mut permissions = fs::metadata(folder.path("locked.png"))
        .unwrap()
        .permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("locked.png"), permissions).unwrap();
    let before = folder.names();
    // Each of these stops root too.
    for (output, cause) in [
        ("absent/out.png", "does not exist"),
        ("absent/f%04d.png", "does not exist"),
        ("loop.glsl/out.png", "cannot write"),
        ("folder.png", "is a folder"),
        ("locked.png", "read-only"),
        (&format!("{}.png", "n".repeat(300)), "cannot write"),
    ] {
        folder
            .run(&format!("render {ENDLESS} -o {output}"))
            .fails(1, &[&output[..6], cause]);
    }
    assert_eq!(folder.names(), before);
    assert_eq!(folder.read("locked.png"), b"kept");
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = Folder::with(
        "art.glsl",
        toy("colour = 1.0 - texture(iChannel0, at / 8.0);"),
    );
    folder.run("render art.glsl --size 8x8").succeeds();
    let art = folder.read("art.png");
    folder.write("f1.png", &art);
    for arguments in [
        "--image art.png",
        "--texture iChannel0=./art.png -o art.png",
        "--image f1.png --frames 3 -o f%d.png",
    ] {
        folder
            .run(&format!("render art.glsl {arguments}"))
            .fails(1, &["is an input"]);
    }
    assert_eq!(folder.names(), ["art.glsl", "art.png", "f1.png"]);
    assert_eq!(folder.read("art.png"), art);
}

#[test]
fn a_failure_part_way_leaves_the_old_file() {
    // In the animations it comes at a later frame, and in the stills at a later strip.
    let body = "while (iTime > 0.15 || (at.y < 1.0 && at.x > 2000.0)) colour += 0.1;";
    let folder = Folder::with("late.glsl", toy(body));
    for (output, arguments) in [
        ("out.gif", "--size 8x8"),
        ("out.apng", "--size 8x8"),
        ("out.png", "--size 2002x2200"),
        ("out.jpg", "--size 2002x2200"),
        ("out.exr", "--size 2002x2200"),
    ] {
        folder.write(output, "old");
        let command = format!("render late.glsl {arguments} --max-steps 1000 -o {output}");
        folder.run(&command).fails(1, &["late.glsl:2"]);
        assert_eq!(folder.read(output), b"old");
        fs::remove_file(folder.path(output)).unwrap();
        assert_eq!(folder.names(), ["late.glsl"]);
    }
}

#[test]
fn a_closed_pipe_ends_the_work_quietly() {
    let folder = Folder::with("ramp.glsl", RAMP);
    let mut child = folder
        .command("render ramp.glsl --duration 100000 -o -")
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 100])
        .unwrap();
    let outcome = Outcome::from(child.wait_with_output().unwrap()).succeeds();
    assert!(!outcome.stderr.contains("error"), "{}", outcome.stderr);

    for arguments in ["effects", "info ramp.glsl --format json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(arguments);
        Outcome::of(command.stdout(writer.try_clone().unwrap()).stderr(writer)).succeeds();
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;
    use std::time::Duration;

    use super::*;

    #[test]
    fn ctrl_c_leaves_the_old_file_and_no_other() {
        for (signal, output) in [("-INT", "out.png"), ("-TERM", "out.gif")] {
            let folder = with_endless_shader();
            folder.write(output, "old");
            let before = folder.names();
            let mut child = folder
                .command(&format!("render {ENDLESS} -o {output}"))
                .spawn()
                .unwrap();
            while folder.names() == before && child.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_millis(10));
            }
            let kill = format!("kill {signal} {}", child.id());
            Outcome::of(Command::new("sh").args(["-c", &kill])).succeeds();
            Outcome::from(child.wait_with_output().unwrap()).fails(130, &["interrupted"]);
            assert_eq!(folder.names(), before);
            assert_eq!(folder.read(output), b"old");
        }
    }

    #[test]
    fn a_write_that_fails_leaves_the_old_file() {
        let noise = "colour = fract(sin(at.xyyx * at.yyxx * vec4(1, 2, 3, 4)) * 43758.5);";
        let folder = Folder::with("noise.glsl", toy(noise));
        for (output, size) in [
            ("a.png", "90x90"),
            ("b.png", "1200x900"),
            ("c.jpg", "500x500"),
            ("d.exr", "200x200"),
        ] {
            folder.write(output, "old");
            let before = folder.names();
            // A cap on the size of files stands in for a full disk.
            let script = format!(
                "trap '' XFSZ; ulimit -f 8; exec \"$@\" render noise.glsl --size {size} -o {output}"
            );
            let mut shell = Command::new("sh");
            shell
                .args(["-c", &script, "sh"])
                .args(crate::support::program());
            Outcome::of(shell.current_dir(folder.path(""))).fails(1, &["cannot write", output]);
            assert_eq!(folder.read(output), b"old");
            assert_eq!(folder.names(), before);
        }
    }

    #[test]
    fn permissions_are_the_usual_ones_or_the_old_files_and_links_are_followed() {
        let folder = Folder::with("ramp.glsl", RAMP);
        let mode = |name| {
            fs::metadata(folder.path(name))
                .unwrap()
                .permissions()
                .mode()
                & 0o777
        };
        folder.run("render ramp.glsl --size 4x4").succeeds();
        assert_eq!(mode("ramp.png"), mode("ramp.glsl"));

        fs::set_permissions(folder.path("ramp.png"), PermissionsExt::from_mode(0o640)).unwrap();
        symlink("ramp.png", folder.path("link.png")).unwrap();
        folder
            .run("render ramp.glsl --size 6x6 -o link.png")
            .succeeds();
        assert!(folder.path("link.png").is_symlink());
        assert_eq!(folder.picture("ramp.png").width(), 6);
        assert_eq!(mode("ramp.png"), 0o640);
    }
}
