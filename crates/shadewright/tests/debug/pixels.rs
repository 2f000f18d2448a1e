//! What a trace says of a pixel, which must be what the picture has.

use shadewright::debug::{Fate, Reason};
use shadewright::{Alpha, Effect, ErrorKind, Moment, Scene, SceneOptions};

use crate::{Project, renderer, toy};

#[track_caller]
fn assert_traces_agree(scene: &Scene, moment: Moment, pixels: impl Iterator<Item = (u32, u32)>) {
    let picture = renderer().render(scene, moment).unwrap();
    let mut tracer = renderer();
    for (x, y) in pixels {
        let trace = tracer.trace(scene, moment, x, y).unwrap();
        assert_eq!(Some(trace.pixel), picture.pixel(x, y), "{x},{y}: {trace:?}");
    }
}

fn diagonal() -> impl Iterator<Item = (u32, u32)> {
    (0..8).map(|along| (along, along * 3 % 8))
}

#[test]
fn each_effects_traced_pixels_are_its_rendered_ones() {
    for effect in Effect::all() {
        let scene = SceneOptions::new()
            .size(96, 54)
            .open(effect.name())
            .unwrap();
        let pixels = [(48, 27), (31, 40), (95, 53)];
        assert_traces_agree(&scene, Moment::at(0.25), pixels.into_iter());
    }
}

#[test]
fn derivatives_and_the_chequerboard_come_out_as_in_the_picture() {
    let text = "varying vec2 v_vTexcoord;
        void main() { gl_FragColor = vec4(fwidth(sin(v_vTexcoord * 9.0)), 0.2, v_vTexcoord.x); }";
    let project = Project::new("a.fsh", text);
    let options = SceneOptions::new().size(24, 24).alpha(Alpha::Over);
    let pixels = diagonal().map(|(x, y)| (3 * x, 3 * y));
    assert_traces_agree(
        &options.open(&project.input).unwrap(),
        Moment::at(0.0),
        pixels,
    );
}

const FEEDBACK: &str = "engine = 'glsl'
    surfaces.sum = { format = 'rgba16f', clear = false }
    shaders.more.code = 'uniform sampler2D last; void main() { if (gl_FragCoord.x > 6.0) discard; gl_FragColor = texture2D(last, gl_FragCoord.xy / 8.0 - 0.1) + 0.07; }'
    draw = [{ on = 'sum', cover = true, shader = 'more', textures.last = { from = 'sum', previous = true } }, { cover = 'sum' }]";

#[test]
fn tracing_leaves_feedback_as_it_was() {
    let scene = Project::new("a.toml", FEEDBACK).scene();
    let (moment, later) = (Moment::at(0.1), Moment::at(0.15));
    assert_traces_agree(&scene, moment, diagonal());
    let mut tracer = renderer();
    let buffer = tracer.trace_surface(&scene, moment, "sum", 1, 1).unwrap();
    assert!(buffer.colour[0] > buffer.fragments[0].before[0]);
    let carried_on = tracer.render(&scene, later).unwrap();
    assert_eq!(
        carried_on.rgba(),
        renderer().render(&scene, later).unwrap().rgba()
    );
}

#[test]
fn overlapping_copies_blend_one_after_another() {
    let text = "clear = '#000'
        draw = [{ rectangle = 6, tint = [1, 0, 0, 0.5], count = 3, position = ['index', 0] }]";
    let project = Project::new("a.toml", text);
    let reds = |x| {
        let fragments = project.trace(x, 0).fragments.into_iter();
        Vec::from_iter(fragments.map(|own| (own.after[0] * 255.0).round()))
    };
    assert_eq!(reds(0), [127.0]);
    assert_eq!(reds(3), [127.0, 191.0, 223.0]);
    assert_traces_agree(&project.scene(), Moment::at(0.0), diagonal());
}

#[test]
fn a_fragment_may_be_hidden_or_discarded() {
    let text = "engine = 'three'
        draw = [{ mesh = 'plane' }, { mesh = 'plane', position = [0, 0, -1], tint = '#f00' }]";
    let project = Project::new("a.toml", text);
    let [near, far] = &project.trace(4, 3).fragments[..] else {
        panic!("both planes cover the pixel");
    };
    assert_eq!(
        (near.fate, far.fate),
        (Fate::Drawn, Fate::Hidden { by: near.depth })
    );
    assert_traces_agree(&project.scene(), Moment::at(0.0), diagonal());

    let text = "void main() { if (gl_FragCoord.x > 4.0) discard; gl_FragColor = vec4(1.0); }";
    let fates = [3, 4].map(|x| Project::new("a.frag", text).trace(x, 0).fragments[0].fate);
    assert_eq!(fates, [Fate::Drawn, Fate::Discarded]);
}

#[test]
fn a_pixel_with_no_fragment_says_why() {
    let reasons = |project: &Project, x| {
        let trace = project.trace(x, 3);
        assert!(trace.fragments.is_empty());
        Vec::from_iter(trace.misses.iter().map(|miss| miss.reason))
    };
    let away =
        "engine = 'three'\ndraw = [{ mesh = 'plane', rotation = [0, 180, 0], cull = 'back' }]";
    assert_eq!(reasons(&Project::new("a.toml", away), 4), [Reason::Culled]);
    let aside = Project::new("a.toml", "draw = [{ rectangle = 2 }]");
    assert_eq!(reasons(&aside, 4), [Reason::Outside]);

    let cropped = "engine = 'gamemaker'
        pages.p = { images = 'sprite.png', crop = true }
        draw = [{ sprite = 'sprite.png' }]";
    let project = Project::new("a.toml", cropped).with_sprite("sprite.png", |x, y| {
        [
            255,
            0,
            0,
            255 * u8::from((2..6).contains(&x) && (2..6).contains(&y)),
        ]
    });
    assert_eq!(reasons(&project, 1), [Reason::Cropped]);
}

#[test]
fn what_cannot_be_traced_is_refused_by_name() {
    let project = Project::new("a.glsl", &toy("colour = vec4(1);"));
    let (scene, now) = (project.scene(), Moment::at(0.0));
    let outside = renderer().trace(&scene, now, 8, 0).unwrap_err();
    assert!(outside.to_string().contains("from 0,0 to 7,7"), "{outside}");
    let unknown = renderer()
        .trace_surface(&scene, now, "sky", 0, 0)
        .unwrap_err();
    assert_eq!(unknown.messages()[0].code, "no-such-surface");
    let oversampled = SceneOptions::new()
        .oversample(2)
        .open(&project.input)
        .unwrap();
    let refused = renderer().trace(&oversampled, now, 0, 0).unwrap_err();
    assert_eq!(refused.kind(), ErrorKind::Usage);
}
