//! What running a shader finds, and what it must not.

use std::path::Path;

use shadewright_cpu::Cpu;
use shadewright_frame::{Backend, Filter, Run, Size};
use shadewright_scene::{Moment, Options, Platform, Scene};
use shadewright_source::Disk;

use crate::{Project, toy};

fn sized(width: u32, height: u32, platform: Platform) -> Options {
    Options {
        size: Some(Size::new(width, height)),
        platform,
        ..Options::default()
    }
}

/// Each finding as its line, severity, code, message and hints.
fn findings_with(input: &Path, options: &Options) -> Vec<String> {
    let scene = Scene::open(&Disk, input, options).unwrap();
    let (mut cpu, run) = (Cpu::new(Default::default()).unwrap(), Run::default());
    let found = shadewright_inspect::run_time_findings(&scene, &Moment::default(), &mut cpu, &run);
    let spell = |finding: shadewright_inspect::Finding| {
        let (line, own) = (finding.location().unwrap().line, finding.diagnostic);
        let hints = String::from_iter(own.hints.iter().map(|hint| hint.message.as_str()));
        format!(
            "{line} {} {}: {} ({hints})",
            own.severity.name(),
            own.code.name(),
            own.message
        )
    };
    found.unwrap().into_iter().map(spell).collect()
}

fn findings(project: &Project) -> Vec<String> {
    findings_with(&project.input, &sized(8, 8, Platform::Desktop))
}

/// There is one finding for each list, with all of that list's words.
#[track_caller]
fn assert_found(found: &[String], expected: &[&[&str]]) {
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (finding, words) in found.iter().zip(expected) {
        assert!(finding.starts_with(words[0]), "{finding}");
        for word in words.iter() {
            assert!(finding.contains(word), "no `{word}` in: {finding}");
        }
    }
}

#[track_caller]
fn assert_toy_has(body: &str, expected: &[&[&str]]) {
    assert_found(&findings(&Project::new("a.glsl", &toy(body))), expected);
}

#[test]
fn pow_of_a_negative_base_comes_with_its_operands_and_advice_that_fits() {
    let bowl = |power| {
        let text = format!(
            "uniform float tilt; // = 0.5\nvoid main() {{\nfloat bowl = pow(tilt - 1.0, {power});
            gl_FragColor = vec4(vec3(bowl), 1.0);\n}}"
        );
        findings(&Project::new("a.frag", &text))
    };
    let words = [
        "3 warning outside-domain",
        "(-0.5, 2)",
        "all 64 pixels",
        "x * x",
        "abs(",
    ];
    assert_found(&bowl("2.0"), &[&words]);
    assert_found(
        &bowl("1.5"),
        &[&["3 warning outside-domain", "a NaN reaches"]],
    );
    assert!(!bowl("3.0")[0].contains("abs("));
}

#[test]
fn a_nan_is_blamed_on_the_pass_that_made_it() {
    let scene = "engine = 'three'
        surfaces.flow.format = 'rgba16f'
        shaders.flow.file = 'flow.frag'
        shaders.blur.code = 'uniform sampler2D tDiffuse; varying vec2 vUv; void main() { gl_FragColor = (texture2D(tDiffuse, vUv) + texture2D(tDiffuse, vUv + 0.1)) / 2.0; }'
        draw = [{ on = 'flow', rectangle = 4, shader = 'flow' }, { cover = 'flow', shader = 'blur' }]";
    let flow = "varying vec2 vUv;\nvoid main() {\nvec2 flow = normalize(dFdx(vUv));
        gl_FragColor = vec4(flow * 0.5 + 0.5, 0.0, 1.0);\n}";
    let found = findings(&Project::new("a.toml", scene).with("flow.frag", flow));
    assert_found(
        &found,
        &[&[
            "3 warning outside-domain",
            "`normalize`",
            "NaN",
            "16 pixels",
        ]],
    );
}

#[test]
fn a_nan_or_an_infinity_is_followed_to_where_it_starts() {
    let body = "float x = floor(at.x) - 3.0;\nfloat y = x / x;\ncolour = vec4(y * 0.5);";
    let words = [
        "3 warning not-a-number",
        "a NaN from (0, 0)",
        "8 pixels, the first being 3,0",
    ];
    assert_toy_has(body, &[&words]);
    assert_toy_has(
        "colour = vec4(log(floor(at.y)));",
        &[&["2 warning", "an infinity", "0,7"]],
    );
}

#[test]
fn what_never_reaches_the_picture_is_left_alone() {
    for body in [
        "float x = sqrt(at.x - 4.0);\ncolour = vec4(at.x > 4.0 ? x : 0.0);",
        "float x = 1.0 / floor(at.x);\ncolour = vec4(min(x, 1.0));",
        "float x = pow(-at.x, 2.0);\ncolour = vec4(1.0);",
        "float x;\nif (at.x > 4.0) x = 1.0;\ncolour = vec4(at.x > 4.0 ? x : 0.0);",
        "vec4 c;\nc.rgb = vec3(0.5);\ncolour = c;",
        "colour.rgb = vec3(0.5);",
        "float all[8];\nfor (int i = 0; i < 8; i++) all[i] = 0.5;\ncolour = vec4(all[int(at.x)]);",
        "colour = vec4(0.0);\nif (iResolution.x > 4.0) colour.r = fwidth(at.x);",
    ] {
        assert_toy_has(body, &[]);
    }
}

#[test]
fn each_variable_that_is_read_unwritten_is_named() {
    let body = "float glow;\nfor (int n = 0; n < 2; n++) glow += 0.25;\ncolour += vec4(glow);";
    let glow = ["3 warning unwritten-value", "`glow`"];
    assert_toy_has(body, &[&glow, &["4 warning unwritten-value", "`colour`"]]);
    let body =
        "float all[8];\nfor (int i = 0; i < 7; i++) all[i] = 0.5;\ncolour = vec4(all[int(at.x)]);";
    assert_toy_has(body, &[&["4 warning unwritten-value", "8 pixels", "7,0"]]);
    let text = "float f(float x) { if (x > 1.0) return x; }\n".to_owned()
        + &toy("colour = vec4(f(at.x));");
    let found = findings(&Project::new("a.glsl", &text));
    assert_found(
        &found,
        &[&["1 warning unwritten-value", "without returning", "8 pixels"]],
    );
}

#[test]
fn a_channel_that_some_path_leaves_unwritten_is_named() {
    let text = "void main() {\nif (gl_FragCoord.x > 2.0) gl_FragColor = vec4(1.0);
        else gl_FragColor.rgb = vec3(0.0);\n}";
    let words = ["3 warning unwritten-output", "alpha is", "16 pixels"];
    assert_found(&findings(&Project::new("a.fsh", text)), &[&words]);
}

#[test]
fn indices_divisors_and_derivatives_are_watched() {
    let body = "float all[4] = float[](0.1, 0.2, 0.3, 0.4);\ncolour = vec4(all[int(at.x)]);";
    assert_toy_has(
        body,
        &[&[
            "3 warning index-range",
            "index 4, outside 0 to 3",
            "32 pixels",
        ]],
    );
    assert_toy_has(
        "colour = vec4(8 / int(at.x));",
        &[&["2 warning outside-domain", "8 is divided"]],
    );
    let body = "colour = vec4(0.0);\nif (at.x > 3.0) colour.r = dFdx(at.x * at.x);";
    assert_toy_has(
        body,
        &[&["3 warning divergent-derivative", "8 pixels", "3,0"]],
    );
}

#[test]
fn mipmapped_reads_in_a_branch_are_one_finding() {
    let body = "colour = vec4(0.0);\nif (at.x > 3.0) {\ncolour += texture(iChannel0, at / 8.0);
        colour += texture(iChannel0, at / 4.0);\n}";
    let project = Project::new("a.glsl", &toy(body));
    let found = |filter| {
        let options = Options {
            filter: Some(filter),
            ..sized(8, 8, Platform::Desktop)
        };
        findings_with(&project.input, &options)
    };
    assert_found(
        &found(Filter::Mipmap),
        &[&["4 warning divergent-derivative", "mipmap"]],
    );
    assert_found(&found(Filter::Linear), &[]);
}

#[test]
fn mod_by_a_constant_zero_draws_as_on_the_desktop_and_is_reported() {
    let project = Project::new(
        "a.glsl",
        &toy("colour = vec4(mod(at / 8.0, vec2(0.0, 0.5)), 0, 1);"),
    );
    assert_eq!(
        project.trace(5, 2).fragments[0].output,
        Some([0.6875, 0.1875, 0.0, 1.0])
    );
    assert_found(
        &findings(&project),
        &[&["2 warning outside-domain", "`mod`"]],
    );
}

#[test]
fn the_vertex_stage_is_watched_too() {
    let vertex = "attribute vec3 in_Position;\nvarying float shade;\nvoid main() {
        shade = sqrt(-1.0 - in_Position.x);
        gl_Position = gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * vec4(in_Position, 1.0);\n}";
    let fragment = "varying float shade; void main() { gl_FragColor = vec4(shade); }";
    let found = findings(&Project::new("a.fsh", fragment).with("a.vsh", vertex));
    assert_found(
        &found,
        &[&["4 warning outside-domain", "`sqrt`", "4 vertices"]],
    );
}

#[test]
fn a_fault_that_only_a_guess_causes_is_not_reported() {
    let shader = |comment| {
        let body = "void main() { gl_FragColor = vec4(normalize(wind), 0.0, 1.0); }";
        findings(&Project::new(
            "a.frag",
            &format!("uniform vec2 wind; {comment}\n{body}"),
        ))
    };
    assert_found(&shader(""), &[]);
    assert_found(&shader("// = 0, 0"), &[&["2 warning outside-domain"]]);
}

#[test]
fn a_fault_that_some_guesses_end_is_a_note_that_names_them() {
    let found = |body: &str| {
        let text = format!(
            "uniform float reach; uniform sampler2D map;\nvoid main() {{ vec2 p = gl_FragCoord.xy / 8.0; {body} }}"
        );
        findings(&Project::new("a.frag", &text))
    };
    let doubted = found("gl_FragColor = vec4(sqrt(reach - p.x));");
    assert_found(&doubted, &[&["2 note outside-domain", "guess at `reach`"]]);
    let sure = found("gl_FragColor = vec4(pow(p.x - 0.5, 2.0) * reach + pow(p.y - 2.0, 2.0));");
    assert!(sure[0].starts_with("2 warning outside-domain"), "{sure:?}");
    let picture = "float x; if (texture2D(map, p).b < 0.05) x = 1.0; gl_FragColor = vec4(x);";
    assert_found(
        &found(picture),
        &[&["2 note unwritten-value", "the picture"]],
    );
}

#[test]
fn a_fault_that_needs_a_guessed_varying_filter_or_size_is_no_warning() {
    let text = "varying float depth;\nvoid main() { gl_FragColor = vec4(0.5 / (1.0 - depth)); }";
    assert_found(&findings(&Project::new("a.frag", text)), &[]);
    assert_toy_has(
        "colour = vec4(0.0);\nif (at.x > 3.0) colour = texture(iChannel0, at / 8.0);",
        &[],
    );
    let project = Project::new("a.glsl", &toy("colour = vec4(sqrt(1000.0 - at.x));"));
    let found = findings_with(&project.input, &Options::default());
    assert_found(&found, &[&["2 note outside-domain", "the size"]]);
    let found = findings_with(&project.input, &sized(1280, 8, Platform::Desktop));
    assert_found(&found, &[&["2 warning outside-domain"]]);
}

#[test]
fn a_read_that_leaves_its_sprite_is_found_only_on_a_shared_page() {
    let found = |pages, offset| {
        let scene = format!(
            "engine = 'gamemaker'\nfilter = 'nearest'\n{pages}\nshaders.s.file = 's.fsh'
            draw = [{{ sprite = 'red.png', shader = 's' }}]"
        );
        let shader = format!(
            "varying vec2 v_vTexcoord;\nvoid main() {{\nvec2 shifted = v_vTexcoord + vec2({offset}, 0.0);
            gl_FragColor = texture2D(gm_BaseTexture, shifted);\n}}"
        );
        let project = Project::new("a.toml", &scene).with("s.fsh", &shader);
        let project = project.with_sprite("red.png", |_, _| [255, 0, 0, 255]);
        findings(&project.with_sprite("blue.png", |_, _| [0, 0, 255, 255]))
    };
    let page = "pages.p = { images = ['red.png', 'blue.png'], size = [16, 8], padding = 0 }";
    assert_found(
        &found(page, "0.5"),
        &[&["4 warning outside-sprite", "all 64 pixels"]],
    );
    assert_found(&found(page, "0.0"), &[]);
    assert_found(&found("", "0.5"), &[]);
}

fn falloff(precision: &str) -> Project {
    let text = format!(
        "vec4 effect(vec4 tint, Image img, vec2 uv, vec2 px) {{
        {precision} vec2 gap = px - vec2(0.5, 0.5);
        {precision} float reach = sqrt(dot(gap, gap));
        return vec4(vec3(1.0 - reach / 400.0), 1.0);\n}}"
    );
    Project::new("a.glsl", &text)
}

#[test]
fn a_pixel_distance_overflows_on_a_phone() {
    let red = |project: &Project, platform| {
        let scene = Scene::open(&Disk, &project.input, &sized(512, 4, platform)).unwrap();
        let mut cpu = Cpu::new(Default::default()).unwrap();
        cpu.render(&scene.frame(&Moment::default()).unwrap(), &Run::default())
            .unwrap();
        (cpu.read(Scene::SCREEN).unwrap().colour(300, 0)[0] * 255.0).round()
    };
    let (plain, repaired) = (falloff(""), falloff("highp"));
    assert_eq!(
        [Platform::Desktop, Platform::Mobile].map(|on| red(&plain, on)),
        [64.0, 0.0]
    );
    assert_eq!(red(&repaired, Platform::Mobile), 64.0);
}

#[test]
fn a_large_picture_is_searched_in_some_of_its_rows() {
    let body = "float x = at.x - 100.0;\nfor (int i = 0; i < int(at.y) / 900; i++) x -= 1e-3;
        colour = vec4(sqrt(x));";
    let project = Project::new("a.glsl", &toy(body));
    let found = findings_with(&project.input, &sized(2000, 3000, Platform::Desktop));
    assert_found(
        &found,
        &[&["4 warning outside-domain", "about 300000 pixels"]],
    );
}

#[test]
#[ignore = "needs the articles' shaders in ../shared"]
fn the_articles_shaders_have_their_known_faults() {
    let found = |name: &str| {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/articles/shaders");
        findings_with(&folder.join(name), &sized(64, 64, Platform::Desktop))
    };
    assert_found(
        &found("ring.fsh"),
        &[&["18 warning unwritten-output", "alpha"]],
    );
    let pow = |line| [line, "outside-domain", "negative base"];
    assert_found(
        &found("mandelbrot-disc.glsl"),
        &[&pow("5"), &pow("17"), &pow("18")],
    );
}
