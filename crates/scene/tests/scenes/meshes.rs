//! Meshes, their files, and lights.

use base64::prelude::*;
use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

/// Two units are seen each way, with no perspective.
const FRONT_VIEW: &str = "size = 2\nfilter = 'nearest'\ncamera = { eye = [0, 0, 5], height = 2 }";

fn fully_lit(keys: &str) -> Project {
    scene(&format!(
        "{FRONT_VIEW}\nlight.ambient = 1\n[[draw]]\n{keys}"
    ))
    .with_quarters()
}

const SQUARE_OBJ: &str =
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

/// A square half the size of the view, which its node doubles.
fn square_gltf() -> String {
    let positions: [f32; 12] = [
        -0.5, 0.5, 0.0, -0.5, -0.5, 0.0, 0.5, 0.5, 0.0, 0.5, -0.5, 0.0,
    ];
    let uvs: [f32; 8] = [0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0];
    let bytes: Vec<u8> = positions
        .iter()
        .chain(&uvs)
        .flat_map(|number| number.to_le_bytes())
        .collect();
    let document = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0, "scale": [2, 2, 2] }],
        "meshes": [{ "primitives": [{ "mode": 5, "attributes": { "POSITION": 0, "TEXCOORD_0": 1 } }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0] },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 80 }],
        "buffers": [{ "byteLength": 80, "uri": format!("data:;base64,{}", BASE64_STANDARD.encode(bytes)) }],
    });
    document.to_string()
}

fn glb(json: &str) -> Vec<u8> {
    let chunk = format!("{json:0$}", json.len().next_multiple_of(4));
    let length = chunk.len() as u32;
    [
        b"glTF",
        &2_u32.to_le_bytes(),
        &(length + 20).to_le_bytes(),
        &length.to_le_bytes(),
        b"JSON",
        chunk.as_bytes(),
    ]
    .concat()
}

#[test]
fn every_kind_of_mesh_shows_its_texture_upright() {
    for mesh in ["plane", "cube", "square.obj", "square.gltf", "square.GLB"] {
        let project = fully_lit(&format!("mesh = '{mesh}'\ntexture = 'quarters.png'"))
            .with(
                "square.obj",
                format!("\u{feff}{}", SQUARE_OBJ.replace('\n', "\r\n")),
            )
            .with("square.gltf", square_gltf())
            .with("square.GLB", glb(&square_gltf()));
        assert_eq!(project.picture().sketch(), ["RG", "BW"], "{mesh}");
    }
}

#[test]
fn back_faces_are_culled_unless_asked_for() {
    let plane = "mesh = 'plane'\ntexture = 'quarters.png'";
    assert_eq!(
        fully_lit(&format!("{plane}\nrotation = [0, 180, 0]"))
            .picture()
            .sketch(),
        ["..", ".."]
    );
    assert_eq!(
        fully_lit(&format!("{plane}\nrotation = [0, 180, 0]\ncull = 'none'"))
            .picture()
            .sketch(),
        ["GR", "WB"]
    );
    assert_eq!(
        fully_lit(&format!("{plane}\nscale = [-1, 1, 1]"))
            .picture()
            .sketch(),
        ["GR", "WB"]
    );
}

#[test]
fn the_nearer_mesh_wins_unless_depth_is_off() {
    let planes =
        "mesh = 'plane'\ncount = 2\nposition = [0, 0, '-index']\ntint = ['1 - index', 'index', 0]";
    assert_eq!(fully_lit(planes).picture().at(0, 0), RED);
    assert_eq!(
        fully_lit(&format!("{planes}\ndepth = 'none'"))
            .picture()
            .at(0, 0),
        GREEN
    );
}

#[test]
fn each_light_adds_by_its_angle_and_distance() {
    let lights = "light = [
        { ambient = '#f00', intensity = 0.2 },
        { directional = '#0f0', position = [0, 4, 3] },
        { point = '#00f', position = [-0.5, 0.5, 1], range = 4, decay = 2 },
    ]";
    let picture = scene(&format!("{FRONT_VIEW}\n{lights}\ndraw.mesh = 'plane'")).picture();
    picture.assert_near(0, 0, [51, 153, 143, 255]);
}

#[test]
fn a_broken_mesh_is_refused_with_its_name_and_cause() {
    let gltf = square_gltf();
    let cases: [(&str, Vec<u8>, &str); 8] = [
        ("m.obj", "".into(), "no triangles"),
        ("m.obj", "v 0 0 0\nv 1 0".into(), "three numbers"),
        ("m.obj", "v 0 0 0\nf 1 2 3".into(), "does not exist"),
        (
            "m.obj",
            SQUARE_OBJ.replace("v 1 1 0", "v 1 1e99 0").into(),
            "finite",
        ),
        ("m.gltf", gltf[..99].into(), "cut short"),
        (
            "m.gltf",
            gltf.replace(r#""count":4"#, r#""count":400"#).into(),
            "past the end",
        ),
        (
            "m.gltf",
            gltf.replace(r#""mesh":0"#, r#""mesh":0,"children":[0]"#)
                .into(),
            "inside itself",
        ),
        ("m.glb", glb(&gltf)[..99].into(), "cut short"),
    ];
    for (name, bytes, cause) in cases {
        scene(&format!("draw.mesh = '{name}'"))
            .with(name, bytes)
            .assert_refuses("scene.toml", &["scene.toml:2:", name, cause]);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_mesh_never_panics(is_obj: bool, edits in edits("[0-9 /.,-]{0,3}")) {
        let (name, text) = if is_obj { ("m.obj", SQUARE_OBJ.into()) } else { ("m.gltf", square_gltf()) };
        scene(&format!("draw.mesh = '{name}'")).with(name, edited(&text, &edits)).assert_survives("scene.toml");
    }
}
