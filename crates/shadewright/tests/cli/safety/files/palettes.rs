//! Palettes, and lists of numbers.

use image::{Rgba, RgbaImage};

use super::{GREEN, RED, pixels};
use crate::support::{Folder, toy};

const INK: [u8; 4] = [17, 34, 51, 255];

#[track_caller]
fn assert_red_and_ink(folder: &Folder, name: &str) {
    let set = format!("swatches.glsl --size 2x1 --set swatches=@{name}");
    assert_eq!(pixels(&folder.render(&set)), [RED, INK], "{name}");
    (folder.run(&format!("fractal --palette {name} --save {name}.toml"))).succeeds();
    let saved = String::from_utf8(folder.read(&format!("{name}.toml"))).unwrap();
    assert!(saved.contains(r##"["#ff0000", "#112233"]"##), "{saved}");
}

pub fn with_swatches() -> Folder {
    let body = toy("colour = vec4(swatches[int(at.x)], 1.0);");
    Folder::with("swatches.glsl", format!("uniform vec3 swatches[2];{body}"))
}

#[test]
fn every_text_format_gives_its_colours_to_a_shader_and_to_a_fractal() {
    let folder = with_swatches();
    for (name, text) in [
        (
            "lospec.gpl",
            "GIMP Palette\n#Colors: 2\n255\t0\t0\tff0000\n17\t34\t51\t112233\n",
        ),
        (
            "gimp.gpl",
            "GIMP Palette\nName: Two\nColumns: 2\n#\n255   0   0 Red: 1\n 17  34  51\n",
        ),
        (
            "aseprite.gpl",
            "GIMP Palette\nChannels: RGBA\n#\n255 0 0 255 Red\n17 34 51 255 Ink\n",
        ),
        ("jasc.pal", "JASC-PAL\n0100\n2\n255 0 0\n17 34 51\n"),
        (
            "paint.txt",
            "; paint.net Palette File\nFFff0000\nFF112233\n",
        ),
        ("bare.txt", "FFFF0000\nFF112233\n"),
        ("lospec.hex", "ff0000\n112233\n"),
        ("fractint.map", "255 0 0 the first\n17 34 51\n"),
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            folder.write(name, text.replace('\n', line_end));
            assert_red_and_ink(&folder, name);
        }
    }
}

#[test]
fn every_binary_format_does_too_and_none_panics_when_cut_short() {
    let folder = with_swatches();
    let swatch = |model: &[u8], [red, green, blue, _]: [u8; 4]| {
        let channels = [red, green, blue].map(|byte| (f32::from(byte) / 255.0).to_be_bytes());
        [
            b"\0\x01\0\0\0\x18\0\x02\0a\0\0",
            model,
            channels.as_flattened(),
            b"\0\x02",
        ]
        .concat()
    };
    let adobe = |model| {
        let start = b"ASEF\0\x01\0\0\0\0\0\x03\xc0\x01\0\0\0\x04\0\x01\0\0";
        [&start[..], &swatch(b"RGB ", RED), &swatch(model, INK)].concat()
    };
    let aseprite = |chunk: &[u8]| {
        let [frame, size] = [20, 4].map(|more| (chunk.len() as u32 + more).to_le_bytes());
        [
            &b"\0\0\0\0\xe0\xa5"[..],
            &[0; 122],
            &frame,
            &[0; 12],
            &size,
            chunk,
        ]
        .concat()
    };
    let named = [
        &b"\x19\x20\x02\0\0\0"[..],
        &[0; 16],
        b"\x01\0",
        &RED,
        b"\x01\0a\0\0",
        &INK,
    ];
    let table = [&RED[..3], &INK[..3], &[0; 762], b"\0\x02\xff\xff"];
    let strip = RgbaImage::from_fn(16, 8, |x, _| Rgba(if x < 8 { RED } else { INK }));
    strip.save(folder.path("8x.png")).unwrap();
    for (name, bytes) in [
        ("adobe.ase", adobe(b"RGB ")),
        ("new.aseprite", aseprite(&named.concat())),
        (
            "old.ase",
            aseprite(b"\x04\0\x01\0\0\x02\xff\0\0\x11\x22\x33"),
        ),
        (
            "riff.pal",
            b"RIFF\x18\0\0\0PAL data\x0c\0\0\0\0\x03\x02\0\xff\0\0\0\x11\x22\x33\0".into(),
        ),
        ("table.ACT", table.concat()),
        ("8x.png", folder.read("8x.png")),
    ] {
        folder.write(name, &bytes);
        assert_red_and_ink(&folder, name);
        for length in [7, bytes.len() * 3 / 4] {
            folder.write(name, &bytes[..length]);
            (folder.run(&format!("render swatches.glsl --set swatches=@{name}"))).fails(1, &[name]);
        }
    }
    folder.write("lab.ase", adobe(b"LAB "));
    (folder.run("render swatches.glsl --set swatches=@lab.ase")).fails(1, &["colour 2 is LAB"]);
}

#[test]
fn paint_nets_alpha_comes_first() {
    let shader = format!("uniform vec4 ink;{}", toy("colour = ink;"));
    let folder = Folder::with("ink.glsl", shader);
    folder.write("ink.txt", ";paint.net Palette File\n80112233\n");
    let picture = folder.render("ink.glsl --size 1x1 --alpha keep --set ink=@ink.txt");
    assert_eq!(pixels(&picture), [[17, 34, 51, 128]]);
}

#[test]
fn a_faulty_list_is_refused_with_its_cause() {
    let folder = with_swatches();
    for (text, cause) in [
        (
            "1,0;0,0;0,0\n0,5;0,5;0,5\n",
            "line 1: `1,0` seems to have a decimal comma",
        ),
        (
            "1\t0\t0\n0,5\t0,5\t0,5\n",
            "line 2: `0,5` seems to have a decimal comma",
        ),
        ("\"0,5\",\"0,5\",\"2,5\"\n", "decimal comma"),
        ("0,5\n0,25\n1,0\n", "decimal comma"),
        ("2,5\n3\n", "decimal comma"),
        ("12,05\n", "decimal comma"),
        ("GIMP Palette\n1 2 3\n4 5 256\n", "line 3"),
        ("JASC-PAL\n0100\n3\n1 2 3\n4 5 6\n", "cut short"),
        ("BM\0\0", "not text"),
    ] {
        folder.write("list.txt", text);
        (folder.run("render swatches.glsl --set swatches=@list.txt"))
            .fails(1, &["list.txt", cause]);
    }
}

#[test]
fn commas_between_numbers_are_not_taken_for_decimal_ones() {
    let folder = with_swatches();
    for text in [
        "1,0,0; 0,1,0",
        "1,0\n0,0\n1,0",
        "1, 0, 0\n0, 1, 0",
        "[1,0] [0,0] [1,0]",
    ] {
        folder.write("list.txt", text);
        let picture = folder.render("swatches.glsl --size 2x1 --set swatches=@list.txt");
        assert_eq!(pixels(&picture), [RED, GREEN], "{text}");
    }
}
