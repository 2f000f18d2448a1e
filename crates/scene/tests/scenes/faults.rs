//! Traps that shader authors have reported, which must look here as they do in the engine.

use shadewright_frame::Format;

use crate::support::*;

#[test]
fn loves_frag_coord_flips_between_screen_and_canvas() {
    let shader = "size = 4
        shaders.rows.code = 'vec4 effect(vec4 c, Image t, vec2 uv, vec2 at) { return vec4(vec2(gl_FragCoord.y, at.y) / love_ScreenSize.y, 0, 1); }'";
    let on_screen = scene(&format!(
        "{shader}\ndraw = [{{ cover = true, shader = 'rows' }}]"
    ));
    on_screen.picture().assert_near(0, 0, [223, 32, 0, 255]);
    let on_canvas = "surfaces.canvas = {}\ndraw = [{ on = 'canvas', cover = true, shader = 'rows' }, { cover = 'canvas' }]";
    scene(&format!("{shader}\n{on_canvas}"))
        .picture()
        .assert_near(0, 0, [32, 32, 0, 255]);
}

#[test]
fn a_canvas_has_its_alpha_applied_twice_unless_it_is_drawn_premultiplied() {
    for (keys, expected) in [
        ("blend = 'none'", [128; 4]),
        ("", [191, 191, 191, 255]),
        ("premultiplied = true", WHITE),
    ] {
        let text = format!(
            "size = 1
            clear = '#fff'
            surfaces.canvas = {{}}
            shaders.half.code = 'vec4 effect(vec4 c, Image t, vec2 uv, vec2 at) {{ return vec4(1, 1, 1, 0.5); }}'
            [[draw]]
            on = 'canvas'
            cover = true
            shader = 'half'
            [[draw]]
            cover = 'canvas'
            {keys}"
        );
        scene(&text).picture().assert_near(0, 0, expected);
    }
}

/// An 8x8 GameMaker sprite under a shader whose `main` has that body.
fn sprite_under(body: &str, keys: &str) -> Project {
    scene(&format!(
        "engine = 'gamemaker'
        size = 8
        filter = 'nearest'
        shaders.s.code = 'varying vec2 v_vTexcoord; uniform vec2 texel; void main() {{ {body} }}'
        draw = [{{ sprite = 'sprite.png', shader = 's', set.texel = '1 / texture_size' }}]
        {keys}"
    ))
}

#[test]
fn an_offset_reads_the_neighbour_on_a_page() {
    let body = "gl_FragColor = texture2D(gm_BaseTexture, v_vTexcoord + vec2(0.5, 0.0));";
    let page = "pages.p = { images = ['sprite.png', 'blue.png'], size = [16, 8], padding = 0 }";
    for (keys, row) in [(page, "BBBBBBBB"), ("", "RRRRRRRR")] {
        let project = sprite_under(body, keys)
            .with("sprite.png", png(8, 8, |_, _| RED))
            .with("blue.png", png(8, 8, |_, _| BLUE));
        assert_eq!(project.picture().sketch(), [row; 8]);
    }
}

#[test]
fn cropping_leaves_no_room_for_an_outline() {
    let body = "vec4 own = texture2D(gm_BaseTexture, v_vTexcoord); \
        float right = texture2D(gm_BaseTexture, v_vTexcoord + vec2(texel.x, 0.0)).a; \
        gl_FragColor = own.a > 0.0 ? own : vec4(0.0, 1.0, 0.0, right);";
    let square = png(8, 8, |x, y| {
        if (2..6).contains(&x) && (2..6).contains(&y) {
            RED
        } else {
            CLEAR
        }
    });
    for (crop, row) in [(false, ".GRRRR.."), (true, "..RRRR..")] {
        let project = sprite_under(
            body,
            &format!("pages.p = {{ images = 'sprite.png', crop = {crop} }}"),
        );
        assert_eq!(
            project
                .with("sprite.png", square.clone())
                .picture()
                .sketch()[3],
            row
        );
    }
}

#[test]
fn no_byte_equals_three_tenths() {
    let body = "vec4 c = texture2D(gm_BaseTexture, v_vTexcoord); gl_FragColor = c.g == 0.3 ? vec4(1.0) : c;";
    let project = sprite_under(body, "").with("sprite.png", png(8, 8, |_, _| [0, 77, 0, 255]));
    assert_eq!(project.picture().at(4, 4), [0, 77, 0, 255]);
}

#[test]
fn a_nan_survives_in_a_half_float_surface() {
    let mut project = scene(
        "engine = 'three'
        size = 4
        surfaces.flow.format = 'rgba16f'
        shaders.flow.code = 'varying vec2 vUv; void main() { gl_FragColor = vec4(normalize(dFdx(vUv)), 0.0, 1.0); }'
        draw = [{ on = 'flow', rectangle = 4, shader = 'flow' }, { cover = 'flow' }]",
    );
    project.options.format = Format::Rgba32Float;
    assert!(project.picture().0.colour(1, 1)[0].is_nan());
}
