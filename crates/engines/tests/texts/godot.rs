//! Godot 4's grammar.

use shadewright_engines::{Engine, Options, Platform, Stages};
use shadewright_source::{Code, Diagnostic, Disk, Files, Overlay, SourceFile};
use toml::Table;

const VERDICTS: &str = include_str!("godot_4.toml");

/// The first error that Godot would give for a text among those files.
fn refusal(files: &dyn Files, code: &str) -> Option<String> {
    let engine: Engine = "godot@4".parse().unwrap();
    let text = match code.lines().any(|line| line.starts_with("shader_type")) {
        true => code.to_owned(),
        false => format!("shader_type canvas_item;\n{code}"),
    };
    let stages = Stages {
        fragment: Some(SourceFile::user("case.gdshader", text)),
        ..Stages::default()
    };
    let build = engine.builds(&stages, Platform::Desktop)[0];
    let diagnostics = match engine.compile(files, &stages, &Options::default()) {
        Ok(compiled) => compiled.refusals(files, build).1,
        Err(error) => error.diagnostics,
    };
    let is_refusal = |it: &Diagnostic| it.is_error() && !matches!(it.code, Code::NotDrawn(_));
    diagnostics
        .into_iter()
        .find(is_refusal)
        .map(|it| it.message)
}

#[test]
fn the_strict_build_gives_godots_verdicts() {
    let table: Table = VERDICTS.parse().unwrap();
    let rows = |section: &str| {
        let rows = table[section].as_table().unwrap().iter();
        rows.map(|(name, code)| (name, code.as_str().unwrap()))
    };
    let mut files = Overlay::over(&Disk);
    rows("includes").for_each(|(name, text)| files.insert(name, text));
    let accepted = rows("accepted").filter_map(|(name, code)| Some((name, refusal(&files, code)?)));
    let refused = rows("refused").filter(|(_, code)| refusal(&files, code).is_none());
    let wrong = accepted.chain(refused.map(|(name, _)| (name, "passed".to_owned())));
    let wrong = Vec::from_iter(wrong.map(|(name, ours)| format!("{name}: {ours}")));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// By Godot's source, since only its Compatibility renderer can be run here.
#[test]
fn a_projects_renderer_decides_what_is_allowed() {
    const HIGH_END: &str = "uniform sampler2D all[2]; uniform samplerCubeArray skies;
        void fragment() {
            const float x = UV.x; int bits;
            COLOR = textureGather(all[bitCount(int(x))], UV, 1) * fma(x, frexp(x, bits), dFdxFine(x));
            COLOR += texture(skies, COLOR);
        }";
    const NORMALS: &str =
        "shader_type spatial; uniform sampler2D a : hint_normal_roughness_texture;";
    const EMITS: &str = "shader_type particles;
        void start() { emit_subparticle(TRANSFORM, VELOCITY, COLOR, CUSTOM, FLAG_EMIT_COLOR); }";
    const GUARDED: &str = "#if CURRENT_RENDERER == RENDERER_MOBILE\n#error no phones\n#endif";
    let features = "config/features=PackedStringArray(\"4.6\")\n";
    for (settings, passes) in [
        ("", [true, true, true, true]),
        (
            "renderer/rendering_method=\"mobile\"",
            [true, false, true, false],
        ),
        (
            "renderer/rendering_method=\"gl_compatibility\"",
            [false, false, false, true],
        ),
    ] {
        let mut files = Overlay::over(&Disk);
        files.insert("project.godot", features.to_owned() + settings);
        let ours = [HIGH_END, NORMALS, EMITS, GUARDED].map(|code| refusal(&files, code));
        assert_eq!(ours.each_ref().map(Option::is_none), passes, "{ours:?}");
    }
}

/// By Godot's source too.
#[test]
fn a_fog_shader_has_its_own_variables() {
    let refusal = |body| {
        let code = format!("shader_type fog; void fog() {{ {body} }}");
        refusal(&Disk, &code)
    };
    assert_eq!(
        refusal("DENSITY = -SDF * UVW.y; ALBEDO = WORLD_POSITION / SIZE;"),
        None
    );
    for body in [
        "SDF = 0.0;",
        "ALPHA = 1.0;",
        "discard;",
        "DENSITY = dFdx(SDF);",
    ] {
        assert!(refusal(body).is_some(), "{body}");
    }
}
