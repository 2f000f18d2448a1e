//! Godot's shaders. Those of version 3 are also compared with the engine itself, in `engines`.

use proptest::prelude::*;
use shadewright_frame::{Filter, Size, Wrap};
use shadewright_scene::{ControlKind, Moment, Origin, ShaderInfo};

use crate::support::*;

const FILE: &str = "a.gdshader";

fn file(code: &str) -> String {
    format!("shader_type canvas_item;\n{code}")
}

/// A bare shader on `quarters.png`.
fn bare(code: &str) -> Project {
    let mut project = Project::default().with_quarters().with(FILE, file(code));
    project.options.image = Some("quarters.png".into());
    project
}

fn under(engine: &str, mut project: Project) -> Project {
    project.options.engine = Some(engine.parse().unwrap());
    project
}

fn sketch(project: &Project) -> Vec<String> {
    render(&project.load(FILE), 0).sketch()
}

fn info(project: &Project, input: &str) -> ShaderInfo {
    let mut all = project.load(input).info(&Moment::default()).unwrap();
    all.remove(0)
}

fn warnings(project: &Project) -> Vec<String> {
    let scene = project.load(FILE);
    let all = scene.warnings().into_iter();
    all.map(|(warning, _)| warning.message.clone()).collect()
}

#[test]
fn colour_starts_as_the_texture_in_4_but_not_in_3() {
    let opaque = bare("void fragment() { COLOR.a = 1.0; }");
    assert_eq!(sketch(&opaque), ["RG", "BW"]);
    assert_eq!(sketch(&under("godot@3", opaque)), ["WW", "WW"]);
    assert_eq!(sketch(&under("godot@3.5", bare(""))), ["RG", "BW"]);
}

#[test]
fn a_tint_comes_before_the_function_in_4_and_after_it_in_3() {
    let tinted = |engine: &str| {
        scene(&format!(
            "size = [1, 1]\nengine = '{engine}'\ndraw = [{{ cover = true, shader = '{FILE}', tint = '#ff0000' }}]"
        ))
        .with(FILE, file("void fragment() { COLOR.g = 1.0; }"))
        .picture()
        .at(0, 0)
    };
    assert_eq!(tinted("godot"), [255, 255, 0, 255]);
    assert_eq!(tinted("godot@3"), RED);
}

#[test]
fn the_screen_starts_at_the_top_in_4_and_at_the_bottom_in_3() {
    let halves = bare("void fragment() { COLOR = vec4(vec3(step(0.5, SCREEN_UV.y)), 1.0); }");
    assert_eq!(sketch(&halves), ["..", "WW"]);
    assert_eq!(sketch(&under("godot@3", halves)), ["WW", ".."]);
}

#[test]
fn the_version_is_told_from_the_project_and_then_the_text() {
    let version = |name: &str, code: &str, settings: &str| {
        let project = Project::default().with(name, file(code));
        let project = match settings {
            "" => project,
            _ => project.with("game/project.godot", settings),
        };
        info(&project, name).engine.to_string()
    };
    let (old, new) = ("; Old\r\nconfig_version=4\r\n", "config_version=5");
    let name = "game/art/a.gdshader";
    assert_eq!(version(name, "", ""), "godot");
    assert_eq!(version(name, "", old), "godot@3");
    assert_eq!(version("A.SHADER", "", ""), "godot@3");
    assert_eq!(version("game/a.shader", "", new), "godot");
    let (of_3, of_4) = ("uniform vec4 a:hint_color;", "uniform vec4 a:source_color;");
    assert_eq!(version(name, of_3, ""), "godot@3");
    assert_eq!(version(name, of_3, new), "godot");
    assert_eq!(version(name, of_4, old), "godot@3");
    let own_screen = "uniform sampler2D SCREEN_TEXTURE : hint_screen_texture;";
    assert_eq!(version("a.txt", own_screen, ""), "godot");
}

#[test]
fn a_bare_shaders_screen_is_the_image() {
    let new = "uniform sampler2D behind : hint_screen_texture; uniform sampler2D noise;
        void fragment() { COLOR = vec4(texture(behind, SCREEN_UV).bgr, 1.0 + texture(noise, UV).r); }";
    let old = "void fragment() { COLOR = texture(SCREEN_TEXTURE, SCREEN_UV).bgra; }";
    assert_eq!(sketch(&bare(new)), ["BG", "RW"]);
    assert_eq!(sketch(&bare(old)), ["BG", "RW"]);
}

#[test]
fn a_scenes_screen_is_copied_once_for_the_first_draw_that_reads_it() {
    let shader = "uniform sampler2D behind : hint_screen_texture;
        void fragment() { COLOR = texture(behind, SCREEN_UV).brga; }";
    let project = scene(&format!(
        "size = [2, 2]
        draw = [
            {{ cover = 'quarters.png' }},
            {{ rectangle = [2, 1], shader = '{FILE}' }},
            {{ rectangle = [1, 2], shader = '{FILE}' }},
        ]"
    ));
    let project = project.with_quarters().with(FILE, file(shader));
    assert_eq!(project.picture().sketch(), ["GB", "RW"]);
    let scene = project.load("scene.toml");
    assert!(scene.warnings().is_empty() && !scene.has_feedback());
}

#[test]
fn render_modes_choose_the_blending_after_the_preprocessor() {
    let shader = "#if CURRENT_RENDERER == RENDERER_COMPATIBILITY\nrender_mode blend_add;\n#else\nrender_mode unshaded, blend_sub;\n#endif";
    let drawn = |blend: &str| {
        scene(&format!(
            "size = [1, 1]\ndraw = [{{ cover = true }}, {{ cover = true, shader = '{FILE}', tint = '#00ffff' {blend} }}]"
        ))
        .with(FILE, file(shader))
        .picture()
        .at(0, 0)
    };
    assert_eq!(drawn("")[..3], [255, 0, 0]);
    assert_eq!(drawn(", blend = 'mix'"), [0, 255, 255, 255]);
}

#[test]
fn the_vertex_function_gets_local_pixels_unless_it_asks_for_the_world() {
    let drawn = |mode: &str| {
        let shader = format!("render_mode {mode}; void vertex() {{ VERTEX.x += 1.0; }}");
        scene(&format!(
            "size = [6, 1]\ndraw = [{{ cover = true, tint = '#000000' }}, {{ rectangle = [1, 1], position = [1, 0], scale = [2, 1], shader = '{FILE}' }}]"
        ))
        .with(FILE, file(&shader))
        .picture()
        .sketch()
    };
    assert_eq!(drawn("unshaded"), ["...WW."]);
    assert_eq!(drawn("world_vertex_coords"), ["..WW.."]);
    assert_eq!(drawn("skip_vertex_transform"), [".W...."]);
}

#[test]
fn each_stage_compiles_only_what_it_runs() {
    let project = bare(
        "varying flat int corner; varying float handed_on;
        highp float[1] slope(float x) { if (x > 9.0) discard; return float[1](fwidth(x)); }
        vec2 swapped(vec2 p) { return p.yx; }
        void vertex() { UV = swapped(UV); corner = VERTEX_ID; }
        void fragment() { handed_on = slope(UV.x)[0]; }
        void light() { LIGHT = LIGHT_COLOR * handed_on; }",
    );
    assert_eq!(sketch(&project), ["RB", "GW"]);
    let expected = "`light()` is not supported, so it is left out";
    assert_eq!(warnings(&project), [expected]);
}

#[test]
fn includes_are_found_from_the_projects_root() {
    let project = Project::default()
        .with("game/project.godot", "config_version=5")
        .with("game/lib/all.gdshaderinc", "#include \"green.gdshaderinc\"")
        .with(
            "game/lib/green.gdshaderinc",
            "void fragment() { COLOR = vec4(0, 1, 0, 1); }",
        )
        .with(
            "game/art/a.gdshader",
            file("#include \"res://lib/all.gdshaderinc\""),
        )
        .with("game/b.gdshader", file("#include \"res://no.gdshaderinc\""));
    let mut project = project;
    project.options.size = Some(Size::new(1, 1));
    assert_eq!(
        render(&project.load("game/art/a.gdshader"), 0).at(0, 0),
        GREEN
    );
    project.assert_refuses("game/b.gdshader", &["b.gdshader:2", "no.gdshaderinc"]);
}

#[test]
fn hints_describe_controls() {
    let project = bare(
        r#"group_uniforms Look.Edge;
        uniform float width : hint_range(0, 8.0, 0.1) = 2;
        uniform float progress : hint_range(-1.0, 0.5);
        instance uniform vec3 ink : source_color, instance_index(1);
        group_uniforms;
        uniform int mode : hint_enum("Thin", "Größer // really") = 0;
        global uniform int pace : hint_enum("Slow:30", "Quick", "Fast:200");
        void fragment() { COLOR.rgb = ink * width * progress * float(mode + pace); }"#,
    );
    let info = info(&project.clone().set("pace", "quick"), FILE);
    let named = |name: &str| info.uniforms.iter().find(|one| one.name == name).unwrap();
    let width = named("width");
    assert_eq!((width.range, width.step), (Some([0.0, 8.0]), Some(0.1)));
    assert_eq!(
        (&*width.value, width.origin),
        (&[2.0][..], Origin::Initialiser)
    );
    assert_eq!(named("progress").value, [-0.25]);
    assert_eq!(named("ink").kind, Some(ControlKind::Colour));
    let choices = vec!["Thin".into(), "Größer // really".into()];
    assert_eq!(named("mode").kind, Some(ControlKind::Choice(choices)));
    assert_eq!(named("pace").value, [31.0]);
    let beyond = self::info(&project.clone().set("mode", "2"), FILE).uniforms;
    assert!(
        beyond
            .iter()
            .any(|one| one.name == "mode" && one.kind.is_none())
    );
    let slip = project.set("mode", "Thim");
    slip.assert_refuses(FILE, &["not a choice", "`Thin`"]);
}

#[test]
fn hints_say_how_a_sampler_reads_unless_an_option_does() {
    let mut project = bare(
        "uniform sampler2D tiles : repeat_enable, filter_nearest; void fragment() { COLOR *= texture(tiles, UV); }",
    );
    let sampling = |project: &Project| {
        let textures = info(project, FILE).textures;
        let tiles = textures.iter().find(|one| one.name == "tiles").unwrap();
        (tiles.sampling.filter, tiles.sampling.wrap)
    };
    assert_eq!(sampling(&project), (Filter::Nearest, Wrap::Repeat));
    project.options.wrap = Some(Wrap::Mirror);
    assert_eq!(sampling(&project), (Filter::Nearest, Wrap::Mirror));
}

#[test]
fn a_search_takes_a_shader_but_not_what_it_includes() {
    let is_shader = |name: &str| {
        let project = Project::default().with(name, "float f() { return 1.0; }");
        let stages = shadewright_project::Project::default().stages(&project, name.as_ref(), None);
        stages.unwrap().has_entry_point()
    };
    assert!(is_shader("a.gdshader") && !is_shader("a.gdshaderinc"));
}

#[test]
fn time_starts_again_each_hour() {
    let scene = bare("void fragment() { COLOR = vec4(TIME / TAU * PI, 0, 0, 1); }").load(FILE);
    render_moment(&scene, &Moment::at(3601.0, 60.0)).assert_near(0, 0, [128, 0, 0, 255]);
}

#[test]
fn four_bytes_pack_into_a_word() {
    let project = bare(
        "void fragment() {
            bool unsigned = packUnorm4x8(vec4(0, 1, 0.2, 9)) == 0xff33ff00u && unpackUnorm4x8(0xff00u) == vec4(0, 1, 0, 0);
            bool signed = packSnorm4x8(vec4(-1, 1, 0, -9)) == 0x81007f81u && unpackSnorm4x8(0x7f80u) == vec4(-1, 1, 0, 0);
            COLOR = vec4(vec3(float(unsigned && signed)), 1);
        }",
    );
    assert_eq!(sketch(&project), ["WW", "WW"]);
}

#[test]
fn what_cannot_be_drawn_is_named() {
    let spatial = Project::default().with(FILE, "shader_type spatial;\nvoid light() { A = B; }");
    spatial.assert_refuses(FILE, &["`spatial` shaders are not supported", ":1:13"]);
    under("love", bare("")).assert_refuses(FILE, &["is a Godot shader"]);
    #[rustfmt::skip]
    let cases: [(&str, &[&str]); 10] = [
        ("void fragment() { COLOR.a = texture_sdf(UV); }", &["occluders is not supported"]),
        ("render_mode blend_ad;", &["did you mean `blend_add`"]),
        ("uniform float a : hint_rang(0, 1);", &["did you mean `hint_range`"]),
        ("uniform float a : hint_range(0);", &["least value"]),
        ("uniform float a : source_color;", &["not `float`"]),
        ("uniform float a = 1.0 : hint_range(0, 1);", &["before the value"]),
        ("const float a : hint_range(0, 1) = 0.0;", &["only a uniform"]),
        ("vec4 fragment() { return COLOR; }", &["`void fragment()`"]),
        ("void vertex() { VERTEX *= 2.0;\nvoid fragment() {}", &["`}` is probably missing"]),
        ("uniform vec3 a : source_color;\nvoid fragment() { COLOR = MODULATE; }", &["Godot 3's", ":3:"]),
    ];
    for (code, words) in cases {
        bare(code).assert_refuses(FILE, words);
    }
    let converted = under(
        "godot@4",
        bare("void fragment() { COLOR = texture(SCREEN_TEXTURE, UV); } void light() {}"),
    );
    assert_eq!(
        warnings(&converted),
        ["Godot 4 has no `SCREEN_TEXTURE` of its own"]
    );
    let helper = bare("float across() { return UV.x; }");
    assert_eq!(
        warnings(&helper),
        ["Godot has `UV` only inside `vertex()`, `fragment()` and `light()`"]
    );
}

const LEVEL: &str = r#"[gd_scene load_steps=5 format=3 uid="uid://b"]

[ext_resource type="Shader" uid="uid://c" path="res://a.gdshader" id="1_a"]
[ext_resource type="Texture2D" path="res://quarters.png" id="2_b"]
; It's "odd

[sub_resource type="Shader" id="own"]
code = "shader_type canvas_item;
uniform int pick : hint_enum(\"No\", \"Yes\");
void fragment() { COLOR = vec4(0, float(pick), 0, 1); }"

[sub_resource type="NoiseTexture2D" id="noise"]

[sub_resource type="ShaderMaterial" id="first"]
shader = ExtResource("1_a")
shader_parameter/ink = Color(0, 0, 1, 1)
shader_parameter/shifts = PackedVector2Array(0, 0, 0.5, 0)
shader_parameter/sheet = ExtResource("2_b")
shader_parameter/grain = SubResource("noise")

[sub_resource type="ShaderMaterial" id="second"]
shader = SubResource("own")
shader_parameter/pick = 1
"#;

fn level(text: impl Into<Vec<u8>>) -> Project {
    let shader = "uniform vec3 ink : source_color; uniform vec2 shifts[2]; uniform sampler2D sheet : repeat_enable;
        uniform sampler2D grain; void fragment() { COLOR = vec4(texture(sheet, UV + shifts[1]).rgb * (1.0 - ink), 1); }";
    bare(shader).with("maps/level.tscn", text)
}

#[test]
fn materials_open_with_their_values() {
    for text in [
        LEVEL.into(),
        format!("\u{feff}{}", LEVEL.replace('\n', "\r\n")),
    ] {
        let project = level(text);
        let first = project.load("maps/level.tscn");
        assert_eq!(render(&first, 0).sketch(), ["GR", "?."]);
        let notes = first.notes().join("\n");
        assert!(
            notes.contains("level.tscn:19: this `NoiseTexture2D` is empty")
                && notes.contains("level.tscn:21"),
            "{notes}"
        );
        assert_eq!(
            render(&project.load("maps/level.tscn:22"), 0).at(0, 0),
            GREEN
        );
        project.assert_refuses("maps/level.tscn:24", &["no shader at line 24"]);
    }
    let slip = level(LEVEL.replace("float(pick)", "pock"));
    slip.assert_refuses("maps/level.tscn:21", &["level.tscn:10:", "`pick`"]);
    let moved = level(LEVEL.replace("res://a.", "res://b."));
    moved.assert_refuses("maps/level.tscn", &["level.tscn:15:", "b.gdshader"]);
    level(&LEVEL[..300]).assert_refuses("maps/level.tscn", &["level.tscn:8:", "never ends"]);
}

const EVERYTHING: &str = r#"shader_type canvas_item; render_mode blend_add, unshaded;
group_uniforms a.b; uniform int mode : hint_enum("A", "B:2") = 0;
global uniform float[2] sizes : hint_range(0, 1, 0.1);
uniform sampler2D behind : hint_screen_texture, repeat_enable;
varying vec2 p; struct S { float x; };
lowp float[1] f(S s) { return float[1](s.x); }
void vertex() { p = VERTEX * f(S(TIME))[0]; }
void fragment() { COLOR *= texture(behind, p) * sizes[mode]; }
void light() { LIGHT = COLOR; }"#;

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn damaged_resources_give_a_frame_or_an_error(edits in edits(r#"[()\[\]=;"\\é\n]?"#)) {
        level(edited(LEVEL, &edits)).assert_survives("maps/level.tscn");
    }

    #[test]
    fn damaged_shaders_give_a_frame_or_an_error(edits in edits(r#"[(){}\[\];:,#"é\n]?|void |light|vertex"#)) {
        bare("").with(FILE, edited(EVERYTHING, &edits)).assert_survives(FILE);
    }
}

#[test]
fn the_undamaged_shader_compiles() {
    bare("").with(FILE, EVERYTHING).load(FILE);
}

#[test]
fn the_projects_renderer_decides_how_the_screen_is_read() {
    let filter = |settings: &str, hints: &str| {
        let code =
            format!("uniform sampler2D s : {hints}; void fragment() {{ COLOR = texture(s, UV); }}");
        let mut project =
            bare(&code).with("project.godot", format!("config_version=5\n{settings}"));
        project.options.image = Some("quarters.png".into());
        let frame = project
            .load("a.gdshader")
            .frame(&Default::default())
            .unwrap();
        let draw = &frame.passes[0].draws[0];
        let at = draw.shader.samplers.iter().position(|it| it.name == "s");
        draw.textures[at.unwrap()].sampling.filter
    };
    let forward = "config/features=PackedStringArray(\"4.6\", \"Forward Plus\")";
    let screen = "hint_screen_texture, filter_nearest";
    assert_eq!(filter("", screen), Filter::Linear);
    assert_eq!(filter(forward, screen), Filter::Nearest);
    assert_eq!(
        filter("renderer/rendering_method=\"mobile\"", screen),
        Filter::Nearest
    );
    assert_eq!(filter(forward, "hint_screen_texture"), Filter::Mipmap);
}

#[test]
fn a_hint_reads_mipmaps_only_if_the_picture_is_imported_with_them() {
    let code = "uniform sampler2D s : filter_nearest_mipmap; void fragment() { COLOR = textureLod(s, UV, 1.0); }";
    let mut project = bare(code);
    project.options.textures = vec![("s".into(), "quarters.png".into())];
    assert_eq!(sketch(&project), ["RG", "BW"]);
    for (name, text) in [
        (
            "quarters.png.import",
            "[params]\r\nmipmaps/generate=true\r\n",
        ),
        (
            "project.godot",
            "[importer_defaults]\ntexture={\n&\"mipmaps/generate\": true,\n}",
        ),
    ] {
        assert_eq!(sketch(&project.clone().with(name, text)), ["??", "??"]);
    }
}
