//! What a bare shader is fed when nobody says.

use shadewright::Setting;

use crate::*;

/// A LÖVE shader, whose engine sets none of the uniforms.
fn love(declarations: &str, colour: &str) -> Project {
    shader(
        "a.glsl",
        &format!(
            "{declarations}\nvec4 effect(vec4 c, Image t, vec2 uv, vec2 px) {{ return {colour}; }}"
        ),
    )
}

fn setting(project: &Project, options: SceneOptions, name: &str) -> Setting {
    let mut info = project.open(options).info(Moment::at(2.0)).unwrap();
    info.shaders
        .remove(0)
        .uniforms
        .into_iter()
        .find(|uniform| uniform.name == name)
        .unwrap()
}

#[test]
fn names_and_types_decide() {
    let cases: [(&str, &[f64]); 19] = [
        ("vec2 dimension", &[8.0, 4.0]),
        ("vec2 fadeRange", &[0.0, 1.0]),
        ("float alphaThreshold", &[0.5]),
        ("float starspeed", &[1.0]),
        ("int max_iterations", &[32.0]),
        ("float time", &[2.0]),
        ("float u_fTime", &[2.0]),
        ("float timeScale", &[1.0]),
        ("float startTime", &[0.0]),
        ("float screen_width", &[8.0]),
        ("float lineWidth", &[0.0]),
        ("vec2 u_resolution", &[8.0, 4.0]),
        ("vec2 mouse_pos", &[4.0, 2.0]),
        ("vec2 textureSize", &[2.0, 2.0]),
        ("vec2 u_texel", &[0.5, 0.5]),
        ("vec3 glowColour", &[1.0; 3]),
        ("mat2 spin", &[1.0, 0.0, 0.0, 1.0]),
        ("int mode", &[0.0]),
        ("bool useColor", &[0.0]),
    ];
    for (declaration, expected) in cases {
        let project = love(&format!("extern {declaration};"), "Texel(t, uv)");
        let name = declaration.split(' ').nth(1).unwrap();
        let options = SceneOptions::new().size(8, 4).image(project.image());
        assert_eq!(
            setting(&project, options, name).value,
            expected,
            "{declaration}"
        );
    }
}

#[test]
fn a_palette_runs_from_dark_to_light() {
    let project = love(
        "extern vec3 palette[4];",
        "vec4(palette[int(uv.x * 4.0)], 1.0)",
    );
    let reds = [0, 1, 2, 3].map(|x| project.pixel(small(), x, 0)[0]);
    assert!(reds.is_sorted_by(|a, b| a < b), "{reds:?}");
}

#[test]
fn a_divisor_is_one() {
    let project = love(
        "extern float a, b, c2;",
        "vec4(uv / (2.0 * a), mod(px.x, b), 1.0 / (1.0 + c2))",
    );
    assert_eq!(
        ["a", "b", "c2"].map(|name| setting(&project, small(), name).value[0]),
        [1.0, 1.0, 0.0]
    );
}

#[test]
fn the_ends_of_a_gradient_differ() {
    let project = love(
        "extern vec4 colourA, colourB;",
        "vec4(mix(colourA.rgb, colourB.rgb, step(0.5, uv.x)), 1.0)",
    );
    assert_ne!(project.pixel(small(), 0, 0), project.pixel(small(), 3, 0));
}

#[test]
fn a_shader_that_reads_only_alpha_gets_the_sprite() {
    let project = love("", "vec4(1.0, 0.0, 0.0, Texel(t, uv).a)");
    let pixel = |at| project.pixel(SceneOptions::new().size(16, 16), at, at);
    assert_eq!([pixel(0)[3], pixel(8)[3]], [0, 255]);
    assert_says(project.notes(small()), "--image sprite");
}

#[test]
fn what_is_written_beats_a_guess_and_set_beats_all() {
    let declarations = "extern float scale; // = 0.25 in 0..1\r
        extern float time = 0.5; // in -1..1 - how late
        extern vec3 tint; /* = #ff0000 */
        extern vec2 zoom; // = vec2(2, 3)
        extern float gamma; // = 2 * pi";
    let project = love(declarations, "vec4(tint * scale * time * gamma, zoom.x)");
    let seen = |options, name| {
        let Setting {
            value,
            origin,
            range,
            ..
        } = setting(&project, options, name);
        (value, origin, range)
    };
    assert_eq!(
        seen(small(), "scale"),
        (vec![0.25], "comment", Some([0.0, 1.0]))
    );
    assert_eq!(
        seen(small(), "time"),
        (vec![0.5], "initialiser", Some([-1.0, 1.0]))
    );
    assert_eq!(seen(small(), "tint").0, [1.0, 0.0, 0.0]);
    assert_eq!(seen(small(), "zoom").0, [2.0, 3.0]);
    assert_eq!(
        seen(small().set("scale", [3.0]), "scale"),
        (vec![3.0], "set", Some([0.0, 1.0]))
    );
    assert_says(project.notes(small()), "ignored the comment on `gamma`");
}

#[test]
fn notes_give_the_engine_and_each_guess_as_an_option() {
    let project = love(
        "extern vec2 screen; extern float lift; extern Image mask;",
        "Texel(mask, px / screen) + lift",
    );
    let notes = project.notes(small());
    for words in [
        "--engine love",
        "--set screen=4,4",
        "--set lift=0",
        "--image picture",
    ] {
        assert_says(&notes, words);
    }
    let given = small()
        .engine("love")
        .set("screen", [2.0, 2.0])
        .set("lift", [0.0])
        .texture("mask", project.image());
    assert_eq!(project.notes(given), "");
}

#[test]
fn the_image_gives_the_size_and_its_transparency_is_kept() {
    let project = love("", "Texel(t, uv)");
    assert_eq!(project.open(SceneOptions::new()).size(), (1280, 720));
    assert_eq!(
        project.pixel(SceneOptions::new().image(project.image()), 1, 1),
        [255, 255, 255, 128]
    );
    assert_eq!(
        project.pixel(SceneOptions::new().image("sprite"), 0, 0)[3],
        0
    );
}

#[test]
fn a_misspelt_sampler_gets_a_suggestion() {
    let project = love("extern Image noise;", "Texel(noise, uv)");
    assert_says(
        project.error(small().texture("nosie", project.image())),
        "`noise`",
    );
}

#[test]
fn unfed_varyings_are_guessed() {
    let project = shader(
        "a.frag",
        "varying vec4 vertTexCoord, vertColor; void main() { gl_FragColor = vertTexCoord * vertColor; }",
    );
    assert_eq!(project.corner(), [32, 223, 0, 255]);
    assert_says(project.notes(small()), "UV to `vertTexCoord`");
}

#[test]
fn camera_matrices_of_its_own_get_a_mesh() {
    let vertex = "#version 330\nuniform mat4 uMVPMatrix; in vec3 p; void main() { gl_Position = uMVPMatrix * vec4(p, 1); }";
    let project = Project::of(&[
        ("a.frag", "void main() { gl_FragColor = vec4(1, 0, 0, 1); }"),
        ("a.vert", vertex),
    ]);
    let pixel = |x| project.pixel(SceneOptions::new().size(16, 16), x, 8);
    assert_eq!([pixel(8), pixel(1)], [RED, [0, 0, 0, 255]]);
}

#[test]
fn a_flat_picture_gets_its_cause() {
    let fragment = |body: &str| {
        format!(
            "uniform float u_time, lift; varying vec2 v_texcoord;\nvoid main() {{ vec2 uv = v_texcoord; {body} }}"
        )
    };
    for (body, cause) in [
        ("if (uv.x < 2.0) discard;", "discarded"),
        ("gl_FragColor = vec4(sqrt(-1.0 - uv.x));", "NaN"),
        (
            "gl_FragColor = vec4(1.0, 1.0, 1.0, uv.x);",
            "only alpha varies",
        ),
        ("gl_FragColor = vec4(uv + 2.0, 1.0, 1.0);", "outside 0..1"),
        (
            "gl_FragColor = vec4(uv * lift, 0.0, 1.0);",
            "`lift` is left at 0",
        ),
        ("gl_FragColor = vec4(uv * u_time, 0.0, 1.0);", "--time 1"),
    ] {
        assert_says(shader("a.frag", &fragment(body)).notes(small()), cause);
    }
    let vertex = "varying vec2 v_texcoord; void main() { gl_Position = vec4(2.0); }";
    assert_says(
        Project::of(&[("a.frag", &fragment("discard;")), ("a.vert", vertex)]).notes(small()),
        "nothing is covered",
    );
}
