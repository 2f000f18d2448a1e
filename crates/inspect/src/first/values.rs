//! The values that are tried for a uniform, the likeliest first.

use shadewright_frame::Size;
use shadewright_scene::{ControlKind, OpenValue};

use super::look::Look;

/// Unlike each other, and unlike black and white.
const COLOURS: [[f64; 3]; 6] = [
    [1.0, 0.5, 0.1],
    [0.2, 0.4, 1.0],
    [0.9, 0.2, 0.4],
    [0.2, 0.8, 0.4],
    [1.0, 0.9, 0.3],
    [0.6, 0.3, 0.9],
];
/// From a few texels to many pixels. An effect that is off takes the least that shows it.
const AMOUNTS: [f64; 9] = [0.002, 0.008, 0.03, 0.1, 0.3, 1.0, 4.0, 16.0, 64.0];
/// Where nothing shows at all, an ordinary number is likelier than a slight one.
const ORDINARY: [f64; 7] = [0.5, 1.0, 0.1, 4.0, 16.0, 0.01, 100.0];
const FACTORS: [f64; 8] = [2.0, 0.5, 4.0, 0.25, 10.0, 0.1, 0.02, 0.0];
/// What makes a few texels of a direction that is as long as the picture.
const TEXELS: [f64; 4] = [0.002, 0.005, 0.02, 0.05];
const WHOLE: [f64; 7] = [1.0, 2.0, 3.0, 4.0, 8.0, 16.0, 0.0];
/// No turn and no move, as a quaternion or a place with its scale; a whole picture's UVs.
const QUADRUPLES: [[f64; 4]; 3] = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [1.0; 4]];
/// The most numbers of an array that are set.
const MOST_NUMBERS: usize = 32;
/// How many ways there are to turn everything on at once.
pub(super) const WAKINGS: usize = 4;

pub(super) fn is_off(open: &OpenValue) -> bool {
    open.parameter.value.iter().all(|it| *it == 0.0)
}

pub(super) fn is_switch(open: &OpenValue) -> bool {
    open.parameter.kind == ControlKind::Switch
}

pub(super) fn may_be_colour(open: &OpenValue) -> bool {
    is_colour(open) || open.parameter.components == 3
}

fn is_colour(open: &OpenValue) -> bool {
    open.parameter.kind == ControlKind::Colour
}

/// Each as `--set` takes it. `size` is the whole picture's.
pub(super) fn tried(open: &OpenValue, now: &Look, size: Size) -> Vec<String> {
    let parameter = &open.parameter;
    let (width, own) = (
        parameter.components,
        &parameter.value[..parameter.components],
    );
    let each = |numbers: &[f64]| Vec::from_iter(numbers.iter().map(|it| vec![*it; width]));
    let colours = || COLOURS[..2].iter().map(|it| opaque(*it, width));
    let mut all: Vec<Vec<f64>> = Vec::new();
    match (&parameter.kind, open.range) {
        _ if parameter.is_array && !is_off(open) => {}
        (ControlKind::Switch, _) => all = each(&[f64::from(is_off(open))]),
        (ControlKind::Choice(names), _) => {
            all.extend((0..names.len().min(8)).map(|it| vec![it as f64]))
        }
        (ControlKind::Colour, _) => {
            let commonest = now.commonest().map(|it| it.map(f64::from));
            all.extend(colours().chain(commonest.map(|it| opaque(it, width))));
        }
        (_, Some([low, high])) => {
            let mut steps = [0.05, 0.25, 0.5, 0.75, 0.95].map(|it| low + (high - low) * it);
            steps.sort_by(|a, b| (a - own[0]).abs().total_cmp(&(b - own[0]).abs()));
            all = each(&steps);
        }
        _ if parameter.whole.is_some() => all = each(&WHOLE),
        _ if is_off(open) => {
            if parameter.is_array && width == 1 {
                all.push(vec![1.0 / parameter.value.len().min(MOST_NUMBERS) as f64]);
            }
            if now.is_blank() {
                all.extend(QUADRUPLES.map(Vec::from).into_iter().filter(|_| width == 4));
                all.extend(each(&ORDINARY));
                let middle = [size.width, size.height].map(|it| f64::from(it / 2));
                all.extend((width == 2).then(|| middle.into()));
            } else {
                // Unequal numbers, since their differences may be what matters.
                let fanned = |it: f64| [it, it / 2.0, -it, it][..width].to_vec();
                all.extend(AMOUNTS.map(fanned));
            }
        }
        _ if now.is_smeared && width == 2 => {
            all.extend(TEXELS.map(|factor| own.iter().map(|it| it * factor).collect()));
        }
        _ => {
            all.extend(colours().filter(|_| width == 3 && own == [1.0; 3]));
            // A wave often waits at a negative radius.
            all.extend((own[0] < 0.0).then(|| own.iter().map(|it| it.abs()).collect()));
            all.extend(FACTORS.map(|factor| own.iter().map(|it| it * factor).collect()));
        }
    }
    let seen = open.seen.iter().map(|it| spelled(open, it));
    let mut texts = Vec::new();
    for text in seen.chain(all.iter().map(|it| spelled(open, it))) {
        if !texts.contains(&text) && text != spelled(open, &parameter.value) {
            texts.push(text);
        }
    }
    texts
}

/// One way to turn it on along with the others, among which it has that place.
pub(super) fn woken(open: &OpenValue, way: usize, place: usize) -> Option<String> {
    let parameter = &open.parameter;
    let width = parameter.components;
    let mut seen = open.seen.iter().filter(|it| **it != parameter.value);
    let numbers = match (seen.nth(way), open.range) {
        _ if !is_off(open) => return None,
        (Some(seen), _) => seen.clone(),
        _ if is_colour(open) || width == 3 && way == 0 => {
            opaque(COLOURS[place % COLOURS.len()], width)
        }
        (_, Some([low, high])) => vec![low + (high - low) * [0.5, 0.9, 0.1, 0.25][way]; width],
        _ if parameter.kind == ControlKind::Switch => vec![f64::from(way < 3); width],
        _ if parameter.whole.is_some() => vec![[1.0, 1.0, 4.0, 8.0][way]; width],
        _ if width == 4 && parameter.is_array => QUADRUPLES[0].into(),
        _ if width == 4 && way == 0 => QUADRUPLES[1].into(),
        _ => vec![[0.5, 1.0, 0.03, 8.0][way]; width],
    };
    Some(spelled(open, &numbers))
}

/// In place of a colour that the game gives: the least like it of its other ones, or of ours.
pub(super) fn other_colour(open: &OpenValue) -> Option<String> {
    let (own, width) = (&open.parameter.value, open.parameter.components);
    let apart = |other: &[f64]| {
        own.iter()
            .zip(other)
            .map(|(a, b)| (a - b).abs())
            .sum::<f64>()
    };
    let seen = open.seen.iter().filter(|it| apart(it) > 0.5);
    let farthest = seen.max_by(|a, b| apart(a).total_cmp(&apart(b))).cloned();
    let colour = farthest.unwrap_or_else(|| opaque(COLOURS[1], width));
    (!is_off(open)).then(|| spelled(open, &colour))
}

fn opaque([red, green, blue]: [f64; 3], width: usize) -> Vec<f64> {
    [red, green, blue, 1.0][..width].into()
}

/// One element's numbers are repeated along an array.
fn spelled(open: &OpenValue, numbers: &[f64]) -> String {
    let parameter = &open.parameter;
    let most = MOST_NUMBERS / parameter.components * parameter.components;
    let count = parameter.value.len().min(most.max(numbers.len()));
    let spell = |number: &f64| match parameter.whole {
        _ if parameter.kind == ControlKind::Switch => (*number != 0.0).to_string(),
        Some([least, most]) => number.round().clamp(least, most).to_string(),
        None => (*number as f32 + 0.0).to_string(),
    };
    Vec::from_iter(numbers.iter().cycle().take(count).map(spell)).join(",")
}
