use crate::*;

#[test]
fn fills_in_the_book_of_shaders_names() {
    let project = shader("a.frag", "uniform vec2 u_resolution, u_mouse; uniform float u_time;
        void main() { gl_FragColor = vec4(gl_FragCoord.y / u_resolution.y, u_mouse.y / 5.0, u_time, 1.0); }");
    assert_eq!(project.engine(), "glsl");
    let picture = project.picture_at(small(), Moment::at(0.2).mouse(0.0, 1.0));
    assert_eq!(picture.pixel(0, 0), Some([223, 153, 51, 255]));
}

#[test]
fn fills_in_the_sandbox_names() {
    let project = shader("a.frag", "uniform vec2 mouse; varying vec2 surfacePosition;
        void main() { gl_FragColor = vec4(-surfacePosition.x, surfacePosition.y, mouse.x * 0.4, 1.0); }");
    assert_eq!(
        project.pixel(SceneOptions::new().size(8, 4), 0, 0),
        [223, 96, 51, 255]
    );
}

#[test]
fn an_image_has_a_resolution_and_repeats_if_its_sides_are_powers_of_two() {
    let project = shader(
        "a.frag",
        "uniform sampler2D photo; uniform vec2 photoResolution;
        void main() { gl_FragColor = texture2D(photo, gl_FragCoord.xy / photoResolution); }",
    );
    assert_eq!(project.pixel(small().image(project.image()), 2, 0), RED);
}

#[test]
fn runs_fixed_function_names() {
    let fragment = "void main() { gl_FragColor = vec4(gl_TexCoord[0].st, 0.0, 1.0) * gl_Color; }";
    let vertex = "void main() { gl_TexCoord[0] = gl_MultiTexCoord0; gl_FrontColor = gl_Color; gl_Position = ftransform(); }";
    assert_eq!(shader("a.frag", fragment).corner(), [32, 223, 0, 255]);
    assert_eq!(
        Project::of(&[("a.frag", fragment), ("a.vert", vertex)]).corner(),
        [32, 223, 0, 255]
    );
}

#[test]
fn macros_may_choose_the_stage_in_one_file() {
    let text = "#version 330\n#ifdef VERTEX\nin vec2 corner; out vec2 at;
        void main() { at = corner; gl_Position = vec4(corner, 0, 1); }
        #else
        in vec2 at; out vec4 colour; void main() { colour = vec4(at, 0, 1); }
        #endif";
    assert_eq!(shader("a.glsl", text).corner(), [0, 191, 0, 255]);
}
