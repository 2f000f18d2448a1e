//! What a game can give an effect: each uniform that does not follow from the rest, and each picture.

use shadewright_glsl::tree::Scalar;
use shadewright_scene::bound::Setting;
use shadewright_scene::model::Part;
use shadewright_scene::write::free_name;

use super::resources::{GIVEN, Parameter, Program, Usual, fed, hosted, reads_screen};
use super::script::Script;
use crate::translate::{Code, Translator};

/// More zeros than this at an array's end are not written out.
const LONG_TAIL: usize = 8;

/// The names that a shader's own function knows, if its picture has that size.
pub(super) fn names(script: &Script<'_>, texture_size: Vec<Code>) -> Vec<(String, Vec<Code>)> {
    let syntax = script.syntax;
    let locals = |names: &[&str]| {
        let local = |it| Code::atom(format!("{}{it}", syntax.prefix));
        Vec::from_iter(names.iter().map(local))
    };
    let element = |at| Code::atom(syntax.element("mouse_drag", &syntax.number(at)));
    let mut all = vec![
        ("time", locals(&["time"])),
        ("frame", locals(&["frame"])),
        ("size", locals(&["width", "height"])),
        ("mouse", locals(&["mouse_x", "mouse_y"])),
        ("mouse_drag", [0.0, 1.0, 2.0, 3.0].map(element).into()),
        ("texture_size", texture_size),
        (
            "uvs",
            [0.0, 0.0, 1.0, 1.0].map(|it| syntax.number(it)).into(),
        ),
    ];
    let mut passes = script.scene.passes.iter();
    if passes.all(|it| it.surface.own_size().is_none()) {
        all.push(("target_size", locals(&["width", "height"])));
    }
    all.into_iter().map(|it| (it.0.into(), it.1)).collect()
}

/// A setting's elements, each with its lanes.
pub(super) fn elements(code: &mut Translator<'_>, setting: &Setting) -> Option<Vec<Vec<String>>> {
    let syntax = code.syntax;
    let typed = |code: &Code| match setting.shape.scalar {
        Scalar::Bool => syntax.as_bool(code.clone()).text,
        _ => syntax.as_number(code.clone()).text,
    };
    let all = code.formula(&setting.formula)?;
    let elements = all.chunks(setting.shape.components());
    Some(elements.map(|it| it.iter().map(typed).collect()).collect())
}

pub(super) fn find(script: &Script<'_>) -> Vec<Parameter> {
    let mut all = Vec::<Parameter>::new();
    for program in &script.programs {
        let uniforms = hosted(program.draw).filter_map(|it| uniform(script, program, it));
        for (name, usual, is_shared) in uniforms.chain(samplers(script, program)) {
            let is_like = |it: &&Parameter| it.name == name && it.usual == usual;
            let stem = name.replace(']', "").replace(['.', '['], "_");
            let stem = match all.iter().any(|it| it.name == name) {
                true => format!("{}_{stem}", program.name),
                false => script.syntax.name(&stem),
            };
            let controls = script.scene.controls().iter();
            let controls = Vec::from_iter(controls.map(|it| script.syntax.name(&it.name)));
            let taken = controls.iter().chain(all.iter().map(|it| &it.key));
            let own = free_name(&stem, taken.map(String::as_str).chain(GIVEN));
            all.push(Parameter {
                key: all.iter().find(is_like).map_or(own, |it| it.key.clone()),
                program: program.name.clone(),
                name,
                usual,
                is_shared,
            });
        }
    }
    // Where a uniform of both stages has been parted in two, they are still one value.
    for at in 0..all.len() {
        let (own, whole) = (&all[at], all[at].name.replace("_vertex", ""));
        let is_twin = |it: &&Parameter| match (&it.usual, &own.usual) {
            (Usual::Numbers(a, _), Usual::Numbers(b, _)) => a.formula == b.formula,
            _ => false,
        };
        let mut others = all
            .iter()
            .filter(|it| it.program == own.program && it.name == whole);
        if let Some(key) = others.find(is_twin).map(|it| it.key.clone()) {
            all[at].key = key;
        }
    }
    all
}

/// `None` if the shader's function can work it out.
fn uniform(
    script: &Script<'_>,
    program: &Program<'_>,
    setting: &Setting,
) -> Option<(String, Usual, bool)> {
    let draws = || script.scene.draws().filter(|it| program.draws(it));
    let is_same = |it: &Setting| it.name == setting.name && it.formula == setting.formula;
    let is_placed = draws().any(|it| it.placed_by(&setting.name).is_some());
    let is_shared = draws().all(|it| it.settings.iter().any(is_same));
    let is_constant = Part::constants(&setting.formula).is_some();
    let mut code = Translator::new(script.scene, script.syntax, true);
    code.frame_names = names(script, vec![Code::atom("size"); 2])
        .into_iter()
        .collect();
    if is_placed || is_shared && !is_constant && code.formula(&setting.formula).is_some() {
        return None;
    }
    let mut usual = at_start(script, setting);
    // Elements start at zero, and no other draw sets them.
    let is_zero = |it: &Vec<String>| it.iter().all(|lane| lane.parse() == Ok(0.0));
    let needed = usual.iter().rposition(|it| !is_zero(it)).unwrap_or(0) + 1;
    if is_shared && usual.len() > needed + LONG_TAIL {
        usual.truncate(needed);
    }
    let usual = Usual::Numbers(setting.clone(), usual);
    Some((setting.name.clone(), usual, is_shared && is_constant))
}

/// The elements that a setting has in the first frame.
pub(super) fn at_start(script: &Script<'_>, setting: &Setting) -> Vec<Vec<String>> {
    let is_bool = setting.shape.scalar == Scalar::Bool;
    let lane = |&it: &f64| script.syntax.constant(it, is_bool).text;
    let elements = setting.numbers.chunks(setting.shape.components());
    elements.map(|it| it.iter().map(lane).collect()).collect()
}

fn samplers(script: &Script<'_>, program: &Program<'_>) -> Vec<(String, Usual, bool)> {
    let read = |name: &String| {
        let draws = script.scene.draws().filter(|it| program.draws(it));
        let mut all = draws.map(|it| script.read_by(it, name));
        let first = all.next()??;
        let is_shared = !first.is_surface() && all.all(|it| it.as_ref() == Some(&first));
        Some((name.clone(), Usual::Picture(first), is_shared))
    };
    let names = fed(program.draw).map(|it| it.0);
    let is_read = |name: &&String| {
        program.samplers().any(|it| it.name == **name) && !reads_screen(program.draw, name)
    };
    names.filter(is_read).filter_map(read).collect()
}
