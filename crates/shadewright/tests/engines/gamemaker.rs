use crate::*;

const COPY: &str = "varying vec2 v_vTexcoord; varying vec4 v_vColour;
    void main() { gl_FragColor = v_vColour * texture2D(gm_BaseTexture, v_vTexcoord); }";

#[test]
fn draws_the_image_upright() {
    let copy = shader("copy.txt", COPY);
    assert_eq!(copy.engine(), "gamemaker");
    let pixel = |x, y| copy.pixel(SceneOptions::new().image(copy.image()), x, y);
    assert_eq!([pixel(0, 0), pixel(1, 0), pixel(0, 1)], [RED, GREEN, BLUE]);
}

#[test]
fn counts_pixels_from_the_top_while_clip_y_runs_up() {
    let vertex = "attribute vec3 in_Position; varying vec2 seen;
        void main() {
            gl_Position = gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * vec4(in_Position, 1.0);
            seen = vec2(in_Position.y / 4.0, gl_Position.y * 0.5 + 0.5);
        }";
    let fragment =
        "varying vec2 seen; void main() { gl_FragColor = vec4(seen, gl_FragCoord.y / 4.0, 1.0); }";
    assert_eq!(
        Project::of(&[("a.fsh", fragment), ("a.vsh", vertex)]).corner(),
        [32, 223, 32, 255]
    );
}

#[test]
fn a_name_of_the_vertex_stage_is_an_error_in_the_fragment_stage() {
    let text = "void main() {\n  gl_FragColor = vec4(gm_LightingEnabled ? 1.0 : 0.0);\n}";
    assert_error(
        &shader("a.fsh", text).error(small()),
        2,
        "not available in the fragment stage",
    );
}

#[test]
fn helpers_do_nothing_while_their_features_are_off() {
    let vertex = "attribute vec3 in_Position; attribute vec4 in_Colour; varying vec4 lit;
        void main() {
            vec4 place = vec4(in_Position, 1.0);
            gl_Position = gm_Matrices[MATRIX_PROJECTION] * gm_Matrices[MATRIX_WORLD_VIEW] * place;
            lit = DoLighting(in_Colour * 0.2, place, vec3(0.0, 0.0, 1.0)) + CalcFogFactor(place);
        }";
    let fragment = "varying vec4 lit;
        void main() { vec4 c = vec4(lit.rgb, 0.0); DoAlphaTest(c); DoFog(c, 1.0); gl_FragColor = c; }";
    assert_eq!(
        Project::of(&[("a.fsh", fragment), ("a.vsh", vertex)]).corner(),
        [51, 51, 51, 0]
    );
}

#[test]
fn a_shader_from_a_built_game_has_the_prefix_already() {
    let text =
        "#define LOWPREC lowp\nuniform sampler2D gm_BaseTexture;\nuniform bool gm_AlphaTestEnabled;
        void DoAlphaTest(vec4 c) { if (gm_AlphaTestEnabled) discard; }
        void main() { DoAlphaTest(vec4(0.0)); gl_FragColor = vec4(1.0, 0.0, 0.0, 1.0); }";
    assert_eq!(shader("a.fsh", text).corner(), RED);
}

#[test]
fn studio_1_keeps_both_stages_in_one_file() {
    let text = "attribute vec3 in_Position; attribute vec2 in_Other; varying vec2 at;
        void main() { at = in_Other; gl_Position = gm_Matrices[4] * vec4(in_Position, 1.0); }
        //######_==_YOYO_SHADER_MARKER_==_######@~varying vec2 at;
        void main() { gl_FragColor = vec4(at, 0.0, 1.0); }";
    assert_eq!(shader("a.shader", text).corner(), [32, 32, 0, 255]);
    assert_error(
        &shader("a.shader", &text.replace("vec4(at", "vec4(nope")).error(small()),
        4,
        "nope",
    );
}

#[test]
fn a_folder_or_any_file_in_it_is_the_shader() {
    let files = [("sh/sh.fsh", COPY), ("sh/sh.yy", "{}"), ("sh/sh.vsh", "attribute vec3 in_Position;
        varying vec2 v_vTexcoord; varying vec4 v_vColour;
        void main() { v_vColour = vec4(1.0, 0.0, 0.0, 1.0); gl_Position = gm_Matrices[4] * vec4(in_Position, 1.0); }")];
    for input in ["sh", "sh/sh.yy", "sh/sh.vsh", "sh/sh.fsh"] {
        let project = Project::of(&files).at(input);
        assert_eq!(
            project.pixel(small().image(project.image()), 3, 0),
            RED,
            "{input}"
        );
    }
}
