use crate::support::{Editor, game, renames};

const SHADER: &str = "extern number gain; // How bright.\nextern Image noise;\nvec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return c * gain; }";

fn scene(rest: &str) -> Editor {
    game(&[
        ("g/a.toml", &format!("format = 1\n{rest}")),
        ("g/glow.glsl", SHADER),
        ("g/art/hero.png", ""),
    ])
}

#[test]
fn errors_are_the_scenes_own_and_its_shaders() {
    assert_eq!(
        scene("[[draw]]\ncircle = 2\nposishun = 1").errors(),
        ["error unknown-key posishun"]
    );
    assert_eq!(
        scene("[[draw]]\ncircle = \"2 * lost\"").errors(),
        ["error undeclared lost"]
    );
    let text = "format = 1\n[[draw]]\ncover = true\nshader = \"a.frag\"";
    assert_eq!(
        game(&[("a.toml", text), ("a.frag", "void main() { lost; }")]).errors(),
        ["error undeclared a.frag"]
    );
}

#[test]
fn keys_uniforms_names_and_files_are_completed() {
    scene("‸").offers("size draw !sprite !input");
    scene("[[draw]]\ncircle = 2\nro‸").offers("rotation shader !duration");
    scene("[[‸").offers("draw light");
    scene("[surfaces.a]\nformat = \"‸\"").offers("rgba16f");
    assert_eq!(
        scene("[[draw]]\nshader = \"glow.glsl\"\nset = { ‸").labels(),
        ["gain"]
    );
    assert_eq!(
        scene("[shaders.a]\nfile = \"glow.glsl\"\n[[draw]]\ntextures = { ‸ }\nshader = \"a\"")
            .labels(),
        ["noise"]
    );
    assert_eq!(
        scene("[shaders.a]\nfile = \"glow.glsl\"\n[shaders.a.set]\n‸").labels(),
        ["gain"]
    );
    scene("[shaders.a]\nfile = \"glow.glsl\"\n[[draw]]\nshader = \"‸").offers("a glow.glsl");
    assert_eq!(scene("[[draw]]\nsprite = \"art/‸\"").labels(), ["hero.png"]);
    assert_eq!(scene("# ‸").labels(), [""; 0]);
}

#[test]
fn keys_uniforms_and_paths_are_explained_and_followed() {
    assert!(scene("[[draw]]\nan‸chor = 1").hover().1.contains("middle"));
    let uniform = scene("input = \"glow.glsl\"\nset = { ga‸in = 1 }");
    assert_eq!(
        uniform.hover(),
        ("extern number gain".into(), "How bright.".into())
    );
    assert_eq!(uniform.definition(), ["glow.glsl:1 gain"]);
    assert_eq!(
        scene("[[draw]]\nsprite = \"art/he‸ro.png\"").definition(),
        ["hero.png:1"]
    );
    assert_eq!(
        scene("[surfaces.soft]\n[[draw]]\non = \"so‸ft\"").definition(),
        ["a.toml:2 soft"]
    );
    assert_eq!(
        scene("clear = \"#f008\"").document.swatches()[0].colour[..3],
        [1.0, 0.0, 0.0]
    );
    let text = "format = 1\n[controls]\ngain = 1\n[[draw]]\ncover = true\nshader = \"glow.glsl\"\nset = { § = \"gain\" }";
    renames(
        "gain",
        &[
            ("a.toml", text),
            (
                "glow.glsl",
                &SHADER.replacen("gain", "‸gain", 1).replace("gain", "§"),
            ),
        ],
    );
}

/// The list of keys is kept by hand, so the scene's reader is its judge.
#[test]
fn the_keys_that_are_offered_are_those_that_a_scene_takes() {
    for table in [
        "",
        "input = \"glow.glsl\"\n",
        "[[draw]]\n",
        "[shaders.a]\n",
        "[controls.a]\n",
        "[surfaces.a]\n",
        "[pages.a]\n",
        "[images.a]\n",
        "[camera]\n",
        "[[light]]\n",
    ] {
        let errors = scene(&format!("{table}qqqqqq = 1")).document.errors();
        let listed = errors[0].hints[0]
            .strip_prefix("the choices are: ")
            .expect(table);
        let (mut taken, mut offered) = (
            Vec::from_iter(listed.split(", ")),
            scene(&format!("{table}‸")).labels(),
        );
        taken.sort_unstable();
        offered.sort();
        assert_eq!(offered, taken, "{table}");
    }
}
