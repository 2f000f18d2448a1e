//! Each animated format read back, frame ranges, and feedback.

use std::io::Cursor;
use std::process::Command;
use std::time::Duration;

use image::codecs::{gif::GifDecoder, png::PngDecoder};
use image::{AnimationDecoder, Frame, imageops};

use crate::support::{Folder, Outcome, RAMP, assert_near, toy};

fn gif(folder: &Folder, arguments: &str) -> Vec<Frame> {
    folder
        .run(&format!("render {arguments} -o out.gif"))
        .succeeds();
    let decoder = GifDecoder::new(Cursor::new(folder.read("out.gif"))).unwrap();
    decoder.into_frames().collect_frames().unwrap()
}

fn milliseconds(frames: &[Frame]) -> Vec<u128> {
    frames
        .iter()
        .map(|frame| Duration::from(frame.delay()).as_millis())
        .collect()
}

#[test]
fn apng_frames_are_the_stills_at_their_times() {
    let folder = Folder::with("ramp.glsl", RAMP);
    for name in ["out.apng", "out.png"] {
        let arguments = "ramp.glsl --size 7x5 --time 1 --duration 1.5 --fps 2";
        folder
            .run(&format!("render {arguments} -o {name}"))
            .succeeds();
        let decoder = PngDecoder::new(Cursor::new(folder.read(name)))
            .unwrap()
            .apng()
            .unwrap();
        let frames = decoder.into_frames().collect_frames().unwrap();
        assert_eq!(milliseconds(&frames), [500; 3]);
        for (frame, time) in frames.iter().zip([1.0, 1.5, 2.0]) {
            assert_eq!(
                *frame.buffer(),
                folder.render(&format!("ramp.glsl --size 7x5 --time {time}"))
            );
        }
    }
}

#[test]
fn a_gif_of_few_colours_is_exact_and_keeps_transparency() {
    let body =
        "colour = vec4(floor(at / 4.0) / 8.0, 0.3, step(abs(at.x - 4.0 - 8.0 * iTime), 4.0));
        if (colour.a == 0.0) colour = vec4(0.0);";
    let folder = Folder::with("bar.glsl", toy(body));
    for alpha in ["keep", "opaque"] {
        let input = format!("bar.glsl --size 32x8 --alpha {alpha}");
        let frames = gif(&folder, &format!("{input} --duration 3 --fps 1"));
        assert_eq!(frames.len(), 3);
        for (time, frame) in frames.iter().enumerate() {
            assert_eq!(
                *frame.buffer(),
                folder.render(&format!("{input} --time {time}"))
            );
        }
    }
}

#[test]
fn a_gif_of_many_colours_is_close_and_unbanded() {
    let folder = Folder::with("ramp.glsl", RAMP);
    let exact = folder.render("ramp.glsl --size 256x256");
    let frames = gif(&folder, "ramp.glsl --size 256x256 --frames 1");
    exact
        .pixels()
        .zip(frames[0].buffer().pixels())
        .for_each(|(a, b)| assert_near(a.0, b.0, 20));
    // 256 plain cells of 16 by 16 would be off by 4 on average here.
    let [exact, found] = [&exact, frames[0].buffer()].map(|each| imageops::thumbnail(each, 64, 64));
    let gaps = exact
        .pixels()
        .zip(found.pixels())
        .map(|(a, b)| u32::from(a[0].abs_diff(b[0])));
    assert!(gaps.sum::<u32>() < 64 * 64 * 5 / 2);
}

#[test]
fn a_gif_keeps_time_at_any_rate() {
    let folder = Folder::with("ramp.glsl", RAMP);
    for fps in [7, 30, 50, 60, 240] {
        let delays = milliseconds(&gif(
            &folder,
            &format!("ramp.glsl --size 2x2 --duration 1 --fps {fps}"),
        ));
        assert_eq!(delays.iter().sum::<u128>(), 1000, "at {fps} fps");
        assert!(delays.iter().all(|&delay| delay >= 20), "{delays:?}");
    }
}

const TRAIL: &str = r##"format = 1
size = [48, 8]
clear = false

[[draw]]
rectangle = [2, 8]
position = ["time * 40", 0]
tint = ["#ffffff", 0.3]
"##;

#[test]
fn a_range_of_numbered_frames_equals_that_part_of_the_whole() {
    let folder = Folder::with("trail.toml", TRAIL);
    folder.write("ramp.glsl", RAMP);
    for input in ["ramp.glsl --size 6x4", "trail.toml"] {
        let run = |rest| {
            folder
                .run(&format!("render {input} --duration 1 --fps 10 {rest}"))
                .succeeds()
        };
        let raw = run("-o -").stdout;
        run("--frames 7-8 -o part%03d.png");
        let frames: Vec<_> = raw.chunks(raw.len() / 10).collect();
        assert_ne!(frames[7], frames[8]);
        assert_eq!(folder.picture("part007.png").as_raw(), frames[7]);
        assert_eq!(folder.picture("part008.png").as_raw(), frames[8]);
        assert_eq!(
            folder.names(),
            ["part007.png", "part008.png", "ramp.glsl", "trail.toml"]
        );
    }
}

#[test]
fn a_still_of_feedback_is_that_frame_of_the_animation() {
    let folder = Folder::with("trail.toml", TRAIL);
    folder
        .run("render trail.toml --fps 10 --frames 9 -o f%d.png")
        .succeeds();
    let still = folder.render("trail.toml --fps 10 --time 0.8");
    assert_eq!(still, folder.picture("f8.png"));
    // The first frame's mark is there, and was drawn once.
    assert_near(still[(0, 0)].0, [77, 77, 77, 255], 1);
}

#[test]
fn video_without_ffmpeg_says_so() {
    let folder = Folder::with("ramp.glsl", RAMP);
    let mut command = folder.command("render ramp.glsl -o out.mp4");
    Outcome::of(command.env("PATH", folder.path("none"))).fails(1, &["ffmpeg", "PATH", ".gif"]);
    assert_eq!(folder.names(), ["ramp.glsl"]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn video_has_every_frame_in_the_right_colours_whatever_its_size_and_name() {
    let folder = Folder::with("sky.glsl", toy("colour = vec4(0.9, 0.3, iTime, 0.6);"));
    for (name, alpha, decoder, (width, height), expected_alpha) in [
        (
            "-i pipe:0; $(x) 'é%03d'.mp4",
            "opaque",
            "h264",
            (34, 18),
            255,
        ),
        ("concat:a.webm", "keep", "libvpx-vp9", (33, 17), 153),
    ] {
        let arguments =
            format!("render sky.glsl --size 33x17 --duration 1 --fps 5 --alpha {alpha}");
        Outcome::of(folder.command(&arguments).arg(format!("-o{name}"))).succeeds();
        std::fs::rename(folder.path(name), folder.path("video")).unwrap();
        assert_eq!(folder.names(), ["sky.glsl", "video"]);

        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg
            .args(["-c:v", decoder, "-i"])
            .arg(folder.path("video"));
        ffmpeg
            .args("-sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -".split(' '));
        let raw = Outcome::of(&mut ffmpeg).succeeds().stdout;
        assert_eq!(raw.len(), 5 * width * height * 4);
        for (number, frame) in raw.as_chunks::<4>().0.chunks(width * height).enumerate() {
            let expected = [230, 77, 51 * number as u8, expected_alpha];
            // The codecs are lossy and ring a little, but a wrong colour matrix moves every pixel.
            let mean = std::array::from_fn(|channel| {
                let sum: usize = frame.iter().map(|pixel| usize::from(pixel[channel])).sum();
                (sum / frame.len()) as u8
            });
            assert_near(mean, expected, 3);
        }
    }
}
