//! How large a viewport or a `Control` is.

use super::document::Properties;
use super::node::Node;
use super::texture::Textures;

/// Containers whose children are as large as they are.
const FILLED: &str = "MarginContainer PanelContainer AspectRatioContainer TabContainer";

/// The size that the project's settings give, if they give either side.
pub(super) fn window(textures: &Textures<'_>) -> Option<[f64; 2]> {
    let keys = [
        "window/size/viewport_width window/size/width",
        "window/size/viewport_height window/size/height",
    ];
    let display = textures.library.settings("display")?;
    display.get(&keys.join(" "))?;
    Some([0, 1].map(|axis| display.number(keys[axis], usual_window(textures)[axis])))
}

fn usual_window(textures: &Textures<'_>) -> [f64; 2] {
    if textures.is_old {
        [1024.0, 600.0]
    } else {
        [1152.0, 648.0]
    }
}

/// Where the first of a node and those above it is, if none is turned.
pub(super) fn position(textures: &Textures<'_>, line: &[Node]) -> [f64; 2] {
    let mut place = [0.0; 2];
    for (at, node) in line.iter().enumerate().take_while(|it| it.1.is_flat()) {
        let own = node.vector("position").unwrap_or_else(|| {
            let outer = control(textures, &line[at + 1..], [0.0; 2]);
            [edge(node, "left", outer[0]), edge(node, "top", outer[1])]
        });
        let scale = node.vector("scale rect_scale").unwrap_or([1.0; 2]);
        place = [0, 1].map(|axis| own[axis] + place[axis] * scale[axis]);
    }
    place
}

/// From the start of a parent that is so long.
fn edge(node: &Node, side: &str, outer: f64) -> f64 {
    let offset = node.number(&format!("offset_{side} margin_{side}"), 0.0);
    node.number(&format!("anchor_{side}"), 0.0) * outer + offset
}

/// `line` is a node and those above it, and `least` is what its content needs.
pub(super) fn control(textures: &Textures<'_>, line: &[Node], least: [f64; 2]) -> [f64; 2] {
    let Some((node, above)) = line.split_first() else {
        return window(textures).unwrap_or(usual_window(textures));
    };
    if node.class().ends_with("Viewport") {
        return node.vector("size").unwrap_or([512.0; 2]);
    }
    let outer = control(textures, above, [0.0; 2]);
    let parent = above.first().map_or("", Node::class);
    let own: [f64; 2] = node
        .vector("custom_minimum_size rect_min_size")
        .unwrap_or_default();
    let is_laid_out = parent.ends_with("Container") && !textures.is_old;
    [(0, "left", "right"), (1, "top", "bottom")].map(|(axis, near, far)| {
        let side = match FILLED.split(' ').any(|it| it == parent) && is_laid_out {
            true => outer[axis],
            false => edge(node, far, outer[axis]) - edge(node, near, outer[axis]),
        };
        // One with no size of its own gets that from a container or a script.
        Some(side.max(own[axis]).max(least[axis]))
            .filter(|side| *side >= 1.0)
            .unwrap_or(outer[axis])
    })
}
