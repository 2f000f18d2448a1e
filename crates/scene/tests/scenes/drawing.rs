//! Sprites, tiles, shapes, pages and 2D cameras.

use shadewright_scene::Moment;

use crate::support::*;

const ENGINES: [&str; 5] = ["love", "gamemaker", "three", "shadertoy", "glsl"];

/// Checks a scene of 4x4 pixels under every engine.
#[track_caller]
fn assert_draws(text: &str, expected: [&str; 4]) {
    for engine in ENGINES {
        let project = scene(&format!(
            "engine = '{engine}'\nsize = 4\nfilter = 'nearest'\n{text}"
        ));
        assert_eq!(
            project.with_quarters().picture().sketch(),
            expected,
            "{engine}"
        );
    }
}

#[test]
fn pictures_are_upright_under_every_engine() {
    assert_draws(
        "[[draw]]\ncover = 'quarters.png'",
        ["RRGG", "RRGG", "BBWW", "BBWW"],
    );
    assert_draws(
        "[[draw]]\nsprite = 'quarters.png'\nposition = [1, 0]",
        [".RG.", ".BW.", "....", "...."],
    );
    let through_surface =
        "surfaces.s = {}\ndraw = [{ on = 's', cover = 'quarters.png' }, { sprite = 's' }]";
    assert_draws(through_surface, ["RRGG", "RRGG", "BBWW", "BBWW"]);
}

#[test]
fn sprites_turn_clockwise_about_their_origin() {
    let turned = "[[draw]]\nsprite = 'quarters.png'\nposition = 2\nrotation = 90";
    assert_draws(turned, ["....", "....", "BR..", "WG.."]);
    assert_draws(
        &format!("{turned}\nanchor = 0.5"),
        ["....", ".BR.", ".WG.", "...."],
    );
    assert_draws(
        &format!("{turned}\norigin = [2, 0]"),
        ["BR..", "WG..", "....", "...."],
    );
}

#[test]
fn sprites_mirror_stretch_and_show_a_part() {
    let sprite = "[[draw]]\nsprite = 'quarters.png'";
    assert_draws(
        &format!("{sprite}\nposition = [4, 0]\nscale = [-2, 1]"),
        ["GGRR", "WWBB", "....", "...."],
    );
    assert_draws(
        &format!("{sprite}\nregion = [1, 0, 1, 2]\nsize = [3, 4]"),
        ["GGG.", "GGG.", "WWW.", "WWW."],
    );
}

#[test]
fn shapes_are_filled_or_outlined_in_their_tint() {
    assert_draws(
        "[[draw]]\nrectangle = [3, 2]\ntint = '#f00'",
        ["RRR.", "RRR.", "....", "...."],
    );
    assert_draws(
        "[[draw]]\nrectangle = 3\nposition = 0.5\noutline = 1",
        ["WWWW", "W..W", "W..W", "WWWW"],
    );
    assert_draws(
        "[[draw]]\ncircle = 2\nposition = 2",
        [".WW.", "WWWW", "WWWW", ".WW."],
    );
    assert_draws(
        "[[draw]]\nline = [[0, 0.5], [3.5, 0.5], [3.5, 3]]",
        ["WWWW", "...W", "...W", "...."],
    );
    let ell = "[[draw]]\npolygon = [[4, 3], [1, 3], [1, 0], [0, 0], [0, 4], [4, 4]]";
    assert_draws(ell, ["W...", "W...", "W...", "WWWW"]);
    let computed = "[[draw]]\ncorners = 2\nline = 'vec2(1.5, 4 * corner / (corners - 1))'";
    assert_draws(computed, [".W..", ".W..", ".W..", ".W.."]);
}

#[test]
fn copies_are_told_apart_by_index() {
    let text = "[[draw]]\nrectangle = 1\ncount = 4\nposition = 'index'\nwhen = 'index != 2'";
    assert_draws(text, ["W...", ".W..", "....", "...W"]);
}

#[test]
fn a_map_can_be_text_numbers_or_a_file() {
    let maps = [
        "legend = { r = 0, g = 1, b = 2 }\nmap = '''\nr.g\n bb\n'''",
        "map = [[0, -1, 1], [-1, 2, 2]]",
        "map = '@level.csv'",
    ];
    for map in maps {
        let project = scene(&format!(
            "size = [3, 2]\n[[draw]]\ntiles = 'quarters.png'\ntile_size = 1\n{map}"
        ));
        let project = project
            .with("level.csv", "\u{feff}0,-1,1,\r\n-1,2,2\r\n")
            .with_quarters();
        assert_eq!(project.picture().sketch(), ["R.G", ".BB"], "{map}");
    }
}

#[test]
fn cameras_fit_move_and_can_be_left_out() {
    let sprite = "[[draw]]\nsprite = 'quarters.png'";
    assert_draws(
        &format!("camera.view = 2\n{sprite}"),
        ["RRGG", "RRGG", "BBWW", "BBWW"],
    );
    assert_draws(
        &format!("camera.center = 0\n{sprite}"),
        ["....", "....", "..RG", "..BW"],
    );
    assert_draws(
        &format!("camera.view = [2, 4]\n{sprite}"),
        [".RG.", ".BW.", "....", "...."],
    );
    assert_draws(
        &format!("camera = {{ view = [2, 4], fit = 'stretch' }}\n{sprite}"),
        ["RRGG", "BBWW", "....", "...."],
    );
    assert_draws(
        &format!("camera.zoom = 9\n{sprite}\ncamera = 'none'"),
        ["RG..", "BW..", "....", "...."],
    );
}

#[test]
fn a_page_changes_no_pixel_and_joins_batches() {
    let draws = "size = [12, 6]\ndraw = [{ sprite = 'dot.png' }, { sprite = 'quarters.png', position = [6, 0], scale = 3 }]";
    let dot = png(6, 6, |x, y| if (x, y) == (2, 3) { GREEN } else { CLEAR });
    let [apart, together] = ["", "pages.p.images = ['quarters.png', 'dot.png']"].map(|page| {
        scene(&format!("{draws}\n{page}"))
            .with("dot.png", dot.clone())
            .with_quarters()
    });
    assert_eq!(apart.picture(), together.picture());
    assert_eq!(together.picture().at(2, 3), GREEN);
    let batches = |project: &Project| {
        project
            .load("scene.toml")
            .frame(&Moment::default())
            .unwrap()
            .passes[0]
            .draws
            .len()
    };
    assert_eq!((batches(&apart), batches(&together)), (2, 1));
}

#[test]
fn many_sprites_are_one_draw() {
    let project = scene(
        "[[draw]]\nsprite = 'quarters.png'\ncount = 10000\nposition = 'index'\ntint = 'random(index)'",
    );
    let frame = project
        .with_quarters()
        .load("scene.toml")
        .frame(&Moment::default())
        .unwrap();
    let counts: Vec<_> = frame.passes[0]
        .draws
        .iter()
        .map(|draw| draw.mesh.vertex_count)
        .collect();
    assert_eq!(counts, [40_000]);
}

#[test]
fn blend_modes_are_those_of_the_draws_engine() {
    let over_white = |keys: &str| {
        scene(&format!(
            "size = 1\nclear = '#fff'\n[[draw]]\ncover = true\ntint = '#00000080'\n{keys}"
        ))
        .picture()
    };
    over_white("engine = 'gamemaker'").assert_near(0, 0, [127, 127, 127, 191]);
    over_white("engine = 'love'").assert_near(0, 0, [127, 127, 127, 255]);
    over_white("blend = 'none'").assert_near(0, 0, [0, 0, 0, 128]);
    let formula = "blend = { source = 'zero', destination = 'src_color', alpha = { source = 'one', destination = 'one', operation = 'reverse_subtract' } }";
    over_white(formula).assert_near(0, 0, [0, 0, 0, 127]);
}

#[test]
fn gamemakers_blend_modes_go_by_both_their_names() {
    // 0.8 at half alpha, onto 0.2.
    for (mode, red) in [
        ("normal", 128),
        ("add", 153),
        ("max", 112),
        ("subtract", 10),
        ("reverse_subtract", 51),
        ("min", 51),
    ] {
        for prefix in ["", "bm_"] {
            let text = format!(
                "size = 1\nengine = 'gamemaker'\nclear = [0.2, 0, 0]\n\
                 [[draw]]\ncover = true\ntint = [0.8, 0, 0, 0.5]\nblend = '{prefix}{mode}'"
            );
            let found = scene(&text).picture().at(0, 0)[0];
            assert!(found.abs_diff(red) <= 1, "{prefix}{mode} gives {found}");
        }
    }
}

#[test]
fn shaders_of_different_engines_share_a_scene() {
    let project = scene(
        "size = [3, 1]
        shaders.a.code = 'vec4 effect(vec4 c, Image t, vec2 uv, vec2 at) { return vec4(1, 0, 0, 1); }'
        shaders.b.code = 'void mainImage(out vec4 c, vec2 at) { c = vec4(0, 1, 0, 1); }'
        draw = [
            { rectangle = 1, shader = 'a' },
            { rectangle = 1, shader = 'b', position = [1, 0] },
            { rectangle = 1, shader = 'c.fsh', position = [2, 0], tint = '#00f' },
        ]",
    );
    let project = project.with(
        "c.fsh",
        "varying vec4 v_vColour; void main() { gl_FragColor = v_vColour; }",
    );
    assert_eq!(project.picture().sketch(), ["RGB"]);
}

#[test]
fn options_replace_pictures() {
    let mut project = scene("images.main = 'absent.png'\n[[draw]]\ncover = 'main'").with_quarters();
    project.options.image = Some("quarters.png".into());
    assert_eq!(project.picture().sketch(), ["RG", "BW"]);
    project
        .options
        .textures
        .push(("mian".into(), "quarters.png".into()));
    project.assert_refuses("scene.toml", &["no picture `mian`", "did you mean `main`?"]);
}

#[test]
fn a_tint_written_in_bytes_gets_a_warning() {
    for (tint, count) in [("[255, 128, 0]", 1), ("[4, 2, 1]", 0)] {
        let loaded = scene(&format!("[[draw]]\ncircle = 2\ntint = {tint}")).load("scene.toml");
        assert_eq!(loaded.warnings().len(), count, "{tint}");
    }
}
