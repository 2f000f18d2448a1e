//! Values and costs drawn over a whole picture.

use shadewright::debug::Legend;
use shadewright::{Error, Moment, Picture, SceneOptions};

use crate::{Project, renderer, toy};

impl Project {
    fn show(&self, what: &str) -> Result<(Picture, Legend), Error> {
        renderer().show(&self.scene(), Moment::at(0.0), &what.parse().unwrap())
    }

    #[track_caller]
    fn range(&self, what: &str) -> [f32; 2] {
        self.show(what).unwrap().1.range.unwrap()
    }
}

#[test]
fn a_value_is_scaled_to_its_range() {
    let project = Project::new(
        "a.glsl",
        &toy("float x = at.x;\nx *= 2.0;\ncolour = vec4(0);"),
    );
    assert_eq!(project.range("x@2"), [0.5, 7.5]);
    assert_eq!(project.range("x - 1.0@3"), [0.0, 14.0]);
    assert_eq!(project.range("@3"), [1.0, 15.0]);
    let (grey, _) = project.show("x@2").unwrap();
    let row = [0, 2, 7].map(|x| grey.pixel(x, 0).unwrap());
    assert_eq!(row, [[0, 0, 0, 255], [73, 73, 73, 255], [255; 4]]);
    let (vector, _) = project.show("at@1").unwrap();
    assert_eq!(vector.pixel(0, 0), Some([0, 255, 0, 255]));
}

#[test]
fn what_is_not_a_number_has_a_colour_of_its_own() {
    let body = "float x = floor(at.x) - 2.0;
        if (x < 4.0) {
            float y = inversesqrt(x);
        }";
    let (picture, legend) = Project::new("a.glsl", &toy(body)).show("y@4").unwrap();
    let row = [1, 2, 3, 6].map(|x| picture.pixel(x, 0).unwrap());
    assert_eq!(
        row,
        [Legend::NAN, Legend::INFINITE, [255; 4], Legend::UNREACHED]
    );
    assert_eq!((legend.nan, legend.infinite, legend.unreached), (16, 8, 16));
}

#[test]
fn a_label_of_a_switch_is_followed_by_its_own_case() {
    let body = "int x = int(at.x);
        switch (x) {
        case 0:
            break;
        case 1:
        case 2:
            break;
        default:
            colour = vec4(1);
        }";
    let project = Project::new("a.glsl", &toy(body));
    assert_eq!(project.range("x@4"), [0.0, 0.0]);
    assert_eq!(project.range("x@7"), [1.0, 2.0]);
    assert_eq!(project.range("x@9"), [3.0, 7.0]);
}

const LAYOUTS: &str = "#define SET(v) x = v
uniform float unused; // = 3
float half_of(float v) { return v / 2.0; }
void mainImage(out vec4 colour, in vec2 at)
{
    float x = 1.0;
    for (int i = 0; i < 3; i++) x += 1.0;
    if (at.x > 4.0)
        x = 10.0;
    else {
        SET(20.0);
    }
    // Nothing happens here.
    x = half_of(
        x);
    if (at.y > 4.0) discard;
    for (int j = 5; j < 7; j++)
    {
    }
    colour = vec4(x);
}";

#[test]
fn any_line_has_a_place_after_it() {
    let expected = [
        ("unused@2", [3.0, 3.0], 0),
        ("v@3", [10.0, 20.0], 0),
        ("at.x@4", [0.5, 7.5], 0),
        ("iResolution.x@5", [8.0, 8.0], 0),
        ("x@7", [4.0, 4.0], 0),
        ("i@7", [2.0, 2.0], 0),
        ("x@8", [4.0, 4.0], 32),
        ("x@9", [10.0, 10.0], 32),
        ("x@10", [4.0, 4.0], 32),
        ("x@11", [20.0, 20.0], 32),
        ("x@12", [10.0, 20.0], 0),
        ("x@13", [10.0, 20.0], 0),
        ("x@14", [5.0, 10.0], 0),
        ("x@15", [5.0, 10.0], 0),
        ("at.y@16", [0.5, 3.5], 32),
        ("j@17", [6.0, 6.0], 32),
        ("colour@21", [5.0, 10.0], 32),
    ];
    for ending in ["\n", "\r\n"] {
        let project = Project::new(
            "a.glsl",
            &format!("\u{feff}{}", LAYOUTS.replace('\n', ending)),
        );
        for (what, range, unreached) in expected {
            let (_, legend) = project.show(what).unwrap();
            assert_eq!(
                (legend.range, legend.unreached),
                (Some(range), unreached),
                "{what}"
            );
        }
    }
}

#[test]
fn a_line_may_be_in_an_include_a_lua_string_or_a_buffer() {
    let text = "#include \"part.glsl\"\n".to_owned() + &toy("colour = vec4(part(at.x));");
    let part = "float part(float x) {\nreturn x + 1.0;\n}";
    let project = Project::new("a.glsl", &text).with("part.glsl", part);
    assert_eq!(project.range("@part.glsl:2"), [1.5, 8.5]);

    let lua = "-- A game.\ns = love.graphics.newShader[[
        vec4 effect(vec4 tint, Image img, vec2 uv, vec2 px) {
            return tint;
        }]]";
    let project = Project::new("main.lua", lua);
    let input = format!("{}:2", project.input.display());
    let scene = SceneOptions::new().size(8, 8).open(input).unwrap();
    let shown = renderer().show(&scene, Moment::at(0.0), &"px.x@4".parse().unwrap());
    assert_eq!(shown.unwrap().1.range, Some([0.5, 7.5]));

    let scene = "surfaces.small.size = 2
        shaders.s.file = 's.glsl'
        draw = [{ on = 'small', cover = true, shader = 's' }, { cover = 'small' }]";
    let project = Project::new("a.toml", scene).with("s.glsl", &toy("colour = at.xxxx;"));
    let (picture, legend) = project.show("at.x@2").unwrap();
    assert_eq!((picture.size(), legend.surface.as_str()), ((2, 2), "small"));
}

#[test]
fn what_cannot_be_shown_is_refused_with_the_cause() {
    let project = Project::new("a.glsl", LAYOUTS);
    for (what, cause) in [
        ("xx@6", "`xx`"),
        ("j@6", "`j`"),
        ("x@99", "line 99 is not part of the fragment stage"),
        ("mat2(x)@6", "`mat2`"),
        ("x); x = (2.0@6", "not one expression"),
        ("x // y@6", "not one expression"),
        ("x@b.glsl:6", "`b.glsl` is not in a fragment stage"),
        ("@13", "assigns, returns and tests nothing"),
    ] {
        let error = project.show(what).unwrap_err().to_string();
        assert!(error.contains(cause), "{what}: {error}");
    }
}

#[test]
fn cost_follows_the_work_that_each_pixel_does() {
    let body = "float x = at.y;
        for (int i = 0; i < 20 * int(at.x); i++) x = sin(x);
        colour = vec4(x);";
    let (picture, legend) = Project::new("a.glsl", &toy(body)).show("cost").unwrap();
    let lightness = |x| {
        picture
            .pixel(x, 0)
            .unwrap()
            .map(u32::from)
            .iter()
            .sum::<u32>()
    };
    assert!((0..7).all(|x| lightness(x) < lightness(x + 1)));
    let [least, most] = legend.components[0].unwrap();
    assert!(least > 0.0 && most > 50.0 * least, "{legend:?}");
}
