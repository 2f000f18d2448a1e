//! What a trace says of one run of a shader.

use std::num::NonZeroU32;

use shadewright::debug::{Fate, Fragment, StepKind};
use shadewright::{Moment, Renderer};

use crate::{Project, toy};

fn fragment(text: &str, x: u32, y: u32) -> Fragment {
    let mut trace = Project::new("a.glsl", text).trace(x, y);
    assert_eq!(trace.fragments.len(), 1);
    trace.fragments.remove(0)
}

/// Each step as its line and what it did.
fn told(fragment: &Fragment) -> Vec<String> {
    let steps = (0..).map_while(|index| fragment.step(index));
    let line = |step: &shadewright::debug::Step| step.line.map_or(0, |line| line.number);
    steps
        .map(|step| format!("{} {step}", line(&step)))
        .collect()
}

fn index_of(fragment: &Fragment, step: &str) -> usize {
    told(fragment).iter().position(|own| own == step).unwrap()
}

const CALLS: &str = "float twice(float x, out int count) {
    count = 2;
    return x * 2.0;
}
void mainImage(out vec4 colour, in vec2 at) {
    int count;
    float x = twice(at.x, count);
    for (int i = 0; i < count; i++) {
        if (i == 0) continue;
        x += 1.0;
    }
    colour.rgb = vec3(x / 8.0);
}";

#[test]
fn every_line_that_runs_is_listed_with_what_it_made() {
    let expected = [
        "5 call mainImage",
        "5 colour has no value yet",
        "5 at = (1.5, 5.5)",
        "6 count has no value yet",
        "7 call twice",
        "1 x = 1.5",
        "1 count has no value yet",
        "2 count = 2",
        "3 return 3",
        "7 count = 2",
        "7 x = 3",
        "8 i = 0",
        "8 loop",
        "8 round 1",
        "9 -> true",
        "9 continue",
        "8 i = 1",
        "8 round 2",
        "9 -> false",
        "10 x = 4",
        "8 i = 2",
        "8 the loop ends",
        "12 colour = (0.5, 0.5, 0.5, ?)",
    ];
    assert_eq!(told(&fragment(CALLS, 1, 2)), expected);
}

#[test]
fn any_step_knows_its_variables_and_its_neighbours() {
    let fragment = fragment(CALLS, 1, 2);
    let at = |step| index_of(&fragment, step);
    let variables = |step| {
        let all = fragment.variables(at(step)).into_iter();
        Vec::from_iter(all.map(|own| format!("{} {} = {}", own.type_name, own.name, own.value)))
    };
    assert_eq!(
        variables("10 x = 4")[..3],
        ["int i = 1", "float x = 4", "int count = 2"]
    );
    assert_eq!(
        variables("1 count has no value yet"),
        ["int count = ?", "float x = 1.5"]
    );
    assert_eq!(variables("9 -> true")[..2], ["int i = 0", "float x = 3"]);
    assert_eq!(
        fragment.step_over(at("7 call twice")),
        Some(at("7 count = 2"))
    );
    assert_eq!(
        fragment.step_back_over(at("7 count = 2")),
        Some(at("7 call twice"))
    );
    assert_eq!(
        fragment.step_out(at("2 count = 2")),
        Some(at("7 count = 2"))
    );
    assert_eq!(fragment.step_over(fragment.step_count()), None);
    assert_eq!(fragment.variables(fragment.step_count()), []);
}

#[test]
fn parts_of_arrays_and_structs_are_named() {
    let text = "struct Lamp { vec3 tint; float reach; };\n".to_owned()
        + &toy("Lamp lamps[6];\nlamps[int(at.x)].reach = 2.0;\ncolour = vec4(lamps[3].reach);");
    let fragment = fragment(&text, 3, 0);
    let step = index_of(&fragment, "4 lamps[3].reach = 2");
    let lamps = fragment.variables(step)[0].value.to_string();
    assert_eq!(lamps.matches("reach: 2").count(), 1, "{lamps}");
    assert_eq!(lamps.matches("reach: ?").count(), 5, "{lamps}");
}

#[test]
fn an_engines_code_counts_as_part_of_its_call() {
    let text = "extern number gain; // = 2
        vec4 effect(vec4 tint, Image img, vec2 uv, vec2 px) {
            return Texel(img, uv) * gain;
        }";
    let fragment = fragment(text, 0, 0);
    let inputs = fragment.inputs();
    assert_eq!(Vec::from_iter(inputs.iter().map(|own| &own.name)), ["gain"]);
    let steps: Vec<_> = (0..).map_while(|index| fragment.step(index)).collect();
    assert!(steps.iter().all(|step| step.line.is_some()), "{steps:?}");
    let read = steps
        .iter()
        .find(|step| step.kind == StepKind::Sample)
        .unwrap();
    assert_eq!(read.line.unwrap().text, "return Texel(img, uv) * gain;");
    assert_eq!(
        read.coordinates.as_ref().unwrap().to_string(),
        "(0.0625, 0.0625)"
    );
}

#[test]
fn long_loops_fold_around_the_first_nan() {
    let body = "float sum = 0.0;
        for (int i = 0; i < 100; i++) { for (int j = 0; j < 3; j++) sum += sqrt(float(49 - i)); }
        colour = vec4(sum);";
    let fragment = fragment(&toy(body), 0, 0);
    let outline = fragment.outline(2);
    let folded = outline.iter().filter_map(|part| part.folded_rounds);
    assert_eq!(Vec::from_iter(folded), [48, 48]);
    let steps = outline.iter().flat_map(|part| part.steps.clone());
    assert!(steps.eq(0..fragment.step_count()));
    assert_eq!(
        fragment.first_non_finite(),
        Some(index_of(&fragment, "3 sum = NaN"))
    );
    assert_eq!(fragment.outline(usize::MAX).len(), 1);
}

#[test]
fn an_endless_loop_is_traced_as_far_as_it_gets() {
    let text = toy("float x = at.x;\nwhile (x > 0.0) x += 1.0;\ncolour = vec4(x);");
    let limit = NonZeroU32::new(50).unwrap();
    let mut renderer = Renderer::options().max_steps(limit).start().unwrap();
    let scene = Project::new("a.glsl", &text).scene();
    let trace = renderer.trace(&scene, Moment::at(0.0), 0, 0).unwrap();
    assert_eq!(trace.fragments[0].fate, Fate::Endless);
    assert_eq!(told(&trace.fragments[0]).last().unwrap(), "3 x = 50.5");
}

#[test]
fn main_starts_on_its_own_line() {
    let text = "varying vec4 v_vColour;\nvoid main() {\ngl_FragColor = v_vColour;\n}";
    let trace = Project::new("a.fsh", text).trace(0, 0);
    assert_eq!(
        told(&trace.fragments[0]),
        ["2 call main", "3 gl_FragColor = (1, 1, 1, 1)"]
    );
}
