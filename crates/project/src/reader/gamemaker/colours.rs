//! GameMaker's colours, which are one number with red in its lowest byte.

use crate::reader::script::lists;
use crate::reader::script::value::Val;

/// Each as it is written on the web.
const NAMED: [(&str, u32); 22] = [
    ("aqua", 0x00ffff),
    ("black", 0),
    ("blue", 0x0000ff),
    ("dkgray", 0x404040),
    ("dkgrey", 0x404040),
    ("fuchsia", 0xff00ff),
    ("gray", 0x808080),
    ("grey", 0x808080),
    ("green", 0x008000),
    ("lime", 0x00ff00),
    ("ltgray", 0xc0c0c0),
    ("ltgrey", 0xc0c0c0),
    ("maroon", 0x800000),
    ("navy", 0x000080),
    ("olive", 0x808000),
    ("orange", 0xffa040),
    ("purple", 0x800080),
    ("red", 0xff0000),
    ("silver", 0xc0c0c0),
    ("teal", 0x008080),
    ("white", 0xffffff),
    ("yellow", 0xffff00),
];
const FUNCTIONS: &str =
    "make_color_rgb make_color_hsv merge_color color_get_red color_get_green color_get_blue";

pub(super) fn named(name: &str) -> Option<f64> {
    let (_, colour) = NAMED
        .iter()
        .find(|it| name.strip_prefix("c_") == Some(it.0))?;
    Some(f64::from(colour.swap_bytes() >> 8))
}

/// From 0 to 255.
pub(super) fn channels(colour: f64) -> [f64; 3] {
    [0, 8, 16].map(|shift| ((colour as i64 >> shift) & 255) as f64)
}

fn packed(channels: [f64; 3]) -> f64 {
    (channels.iter().rev()).fold(0.0, |all, it| all * 256.0 + it.clamp(0.0, 255.0).floor())
}

pub(super) fn is_function(name: &str) -> bool {
    name.contains("colo") && lists(FUNCTIONS, &name.replace("colour", "color"))
}

pub(super) fn call<'a>(name: &str, arguments: &[Val<'a>]) -> Option<Val<'a>> {
    let numbers = Option::<Vec<_>>::from_iter(arguments.iter().map(Val::known))?;
    let number = match (name.replace("colour", "color").as_str(), &numbers[..]) {
        ("make_color_rgb", &[red, green, blue]) => packed([red, green, blue]),
        ("make_color_hsv", &[hue, saturation, value]) => packed([5.0, 3.0, 1.0].map(|start| {
            let along = (start + hue / 255.0 * 6.0).rem_euclid(6.0);
            value * (1.0 - saturation / 255.0 * along.min(4.0 - along).clamp(0.0, 1.0)) + 0.5
        })),
        ("merge_color", &[from, to, part]) => {
            let (from, to) = (channels(from), channels(to));
            packed([0, 1, 2].map(|at| from[at] + (to[at] - from[at]) * part))
        }
        ("color_get_red", &[colour]) => channels(colour)[0],
        ("color_get_green", &[colour]) => channels(colour)[1],
        ("color_get_blue", &[colour]) => channels(colour)[2],
        _ => return None,
    };
    Some(number.into())
}
