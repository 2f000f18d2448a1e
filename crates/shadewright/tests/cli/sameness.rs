//! What must not change a picture.

use image::{Rgba, RgbaImage};

use crate::support::{Folder, toy};

/// Divergent loops, a sine hash, derivatives, textures and NaNs.
const BUSY: &str = "
    vec2 uv = at / iResolution.xy, z = vec2(0.0);
    float steps = 0.0;
    for (int i = 0; i < 40 && dot(z, z) < 4.0; i++) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + uv * 2.6 - vec2(2.0, 1.3);
        steps++;
    }
    float hash = fract(sin(dot(at, vec2(12.9898, 78.233))) * 43758.5453);
    colour = texture(iChannel0, uv * 1.7 + 0.02 * z) * exp(-steps / 30.0);
    colour.g += fwidth(length(z)) + pow(uv.x - 0.1, 1.5);
    if (hash > 0.7) colour.b = atan(z.y, z.x) * hash;";

#[test]
fn threads_and_instruction_sets_give_the_same_bytes() {
    let folder = Folder::with("busy.glsl", toy(BUSY));
    // EXR keeps every bit of every float, and PNG goes through the 8-bit path.
    for (input, file) in [
        ("busy.glsl --alpha keep", "out.exr"),
        ("busy.glsl --filter mipmap", "out.png"),
        ("busy.glsl --mesh torus", "out.png"),
    ] {
        let bytes = |machine: &str| {
            folder
                .run(&format!(
                    "render {input} --size 203x117 -o {file} {machine}"
                ))
                .succeeds();
            folder.read(file)
        };
        let reference = bytes("--interpret --simd baseline --threads 1");
        assert!(
            reference.len() > 4000,
            "{input} is too plain to prove anything"
        );
        for simd in ["baseline", "avx2", "avx512"] {
            for rest in ["--threads 1", "--threads 3", "--threads 2 --interpret"] {
                let machine = format!("--simd {simd} {rest}");
                assert!(
                    bytes(&machine) == reference,
                    "{input} differs with {machine}"
                );
            }
        }
    }
}

const SHADE: &str = "#define SHADE(c) \\
    (1.0 - (c))
varying vec2 v_vTexcoord;
uniform float reach; // = 0.25 in 0..1
void main() {
    // remark
    vec4 c = texture2D(gm_BaseTexture, v_vTexcoord);
    gl_FragColor = v_vTexcoord.x < reach ? vec4(SHADE(c.rgb), 1.0) : c;
}
";

#[test]
fn how_a_file_was_saved_changes_nothing() {
    let folder = Folder::with("clean.fsh", SHADE);
    let art = RgbaImage::from_fn(16, 8, |x, y| Rgba([x as u8 * 16, y as u8 * 32, 40, 255]));
    art.save(folder.path("art.png")).unwrap();
    folder.write("ART.PNG", folder.read("art.png"));
    let clean = folder.render("clean.fsh --image art.png");
    assert_eq!(clean[(1, 1)].0, [239, 223, 215, 255]);
    assert_eq!(clean[(9, 1)], art[(9, 1)]);

    let utf16 = format!("\u{feff}{SHADE}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let (before, after) = SHADE.split_once("remark").unwrap();
    let variants: [(&str, Vec<u8>); 7] = [
        ("bom.fsh", format!("\u{feff}{SHADE}").into()),
        ("crlf.fsh", SHADE.replace('\n', "\r\n").into()),
        ("UPPER.FSH", SHADE.into()),
        (
            "комментарий.fsh",
            SHADE.replace("remark", "освещение 光の輪 größe 🔦").into(),
        ),
        (
            "latin1.fsh",
            [before.as_bytes(), b"gr\xf6\xdfe", after.as_bytes()].concat(),
        ),
        ("utf16.fsh", utf16),
        ("unended.fsh", SHADE.trim_end().into()),
    ];
    for (name, bytes) in variants {
        folder.write(name, bytes);
        assert!(
            folder.render(&format!("{name} --image ART.PNG")) == clean,
            "{name} differs"
        );
    }
}

/// Ramps that tell every row and column from its neighbours, and a derivative across rows.
const PLACES: &str =
    "colour = vec4(mod(floor(at), 251.0) / 255.0, dFdy(mod(at.y, 2.0)) * 0.5, 1.0);";

#[test]
fn a_picture_made_in_strips_has_no_seams() {
    let (width, height) = (4099, 2203);
    let folder = Folder::with("places.glsl", toy(PLACES));
    let picture = folder.render(&format!("places.glsl --size {width}x{height}"));
    let slope = picture[(0, 0)][2];
    for (x, y, pixel) in picture.enumerate_pixels() {
        let expected = [(x % 251) as u8, ((height - 1 - y) % 251) as u8, slope, 255];
        assert_eq!(pixel.0, expected, "at {x},{y}");
    }
}

#[test]
fn oversampled_strips_have_no_seams() {
    let folder = Folder::with(
        "rows.glsl",
        toy("colour = vec4(mod(floor(at.y), 251.0) / 255.0);"),
    );
    let picture = folder.render("rows.glsl --size 1000x701 --oversample 3");
    for (x, y, pixel) in picture.enumerate_pixels() {
        assert_eq!(u32::from(pixel[0]), (700 - y) % 251, "at {x},{y}");
    }
}

/// MinGW's `fmaf` gives the float below this one.
#[test]
fn a_sum_of_a_product_is_rounded_once_wherever_it_is_worked_out() {
    let head = "uniform vec3 v; // = 0.549525857, 0.112377048, -0.967013597\n";
    let body = "float once = v.x * v.y + v.z, each = (v.x + floor(at.x / 99.0)) * v.y + v.z;
        colour = vec4(once == -0.90525949, each == -0.90525949, 0.0, 1.0);";
    let folder = Folder::with("sum.glsl", format!("{head}{}", toy(body)));
    for machine in ["", "--interpret --simd baseline"] {
        let picture = folder.render(&format!("sum.glsl --size 4x4 {machine}"));
        assert_eq!(picture[(1, 1)].0, [255, 255, 0, 255]);
    }
}
