//! A shader with its values and its textures, as a resource. Its paths start at its own folder.

use shadewright_glsl::tree::Scalar;
use shadewright_scene::bound::Setting;
use shadewright_scene::write::{File, number};

use crate::host::resources::{FLAT, Program, Usual, hosted};
use crate::host::script::Script;

/// `None` for a matrix that Godot 3 has no type for.
fn value(is_3: bool, setting: &Setting, is_colour: bool) -> Option<String> {
    let (shape, all) = (setting.shape, &setting.numbers);
    let list = |all: &[f64]| Vec::from_iter(all.iter().map(|&it| number(it))).join(", ");
    let picked = |places: &[usize]| list(&Vec::from_iter(places.iter().map(|&at| all[at])));
    let (ints, fourth) = match is_3 {
        true => ("PoolIntArray", "Plane"),
        false => ("PackedInt32Array", "Vector4"),
    };
    Some(match (shape.scalar, shape.rows, shape.columns) {
        // As the editor saves them. Godot 4.6 takes a flat list for these as all 0.
        (Scalar::Float, rows @ (3 | 4), 1) if setting.length.is_some() && is_colour => {
            let colours = all
                .chunks(rows.into())
                .flat_map(|it| it.iter().chain(&[1.0]).take(4));
            format!(
                "PackedColorArray({})",
                list(&Vec::from_iter(colours.copied()))
            )
        }
        (Scalar::Float, rows @ (2 | 3), 1) if setting.length.is_some() => {
            format!("PackedVector{rows}Array({})", list(all))
        }
        (Scalar::Float, ..) if setting.length.is_some() => {
            format!("PackedFloat32Array({})", list(all))
        }
        _ if setting.length.is_some() => format!("{ints}({})", list(all)),
        (Scalar::Float, 1, _) => format!("{:?}", all[0] as f32).replace("NaN", "nan"),
        (Scalar::Bool, 1, _) => (all[0] != 0.0).to_string(),
        (_, 1, _) => number(all[0]),
        (Scalar::Bool, ..) => number(all.iter().rfold(0.0, |bits, it| 2.0 * bits + it)),
        (Scalar::Float, 3, 1) if is_colour => format!("Color({}, 1)", list(all)),
        (Scalar::Float, 4, 1) => format!(
            "{}({})",
            if is_colour { "Color" } else { fourth },
            list(all)
        ),
        (Scalar::Float, rows, 1) => format!("Vector{rows}({})", list(all)),
        (_, _, 1) if is_3 => format!("{ints}({})", list(all)),
        (_, rows, 1) => format!("Vector{rows}i({})", list(all)),
        (_, 2, _) => format!("Transform2D({}, 0, 0)", list(all)),
        (_, 3, _) => format!("Basis({})", picked(&[0, 3, 6, 1, 4, 7, 2, 5, 8])),
        _ if !is_3 => format!("Projection({})", list(all)),
        _ if picked(&[3, 7, 11, 15]) != "0, 0, 0, 1" => return None,
        _ => format!(
            "Transform({})",
            picked(&[0, 4, 8, 1, 5, 9, 2, 6, 10, 12, 13, 14])
        ),
    })
}

pub(super) fn write(effect: &Script<'_>, program: &Program<'_>, is_3: bool) -> File {
    let (mut resources, mut fields) = (Vec::new(), String::new());
    let mut link = |kind: &str, file: &str| {
        let id = resources.len() + 1;
        let id = if is_3 {
            id.to_string()
        } else {
            format!("\"{id}\"")
        };
        resources.push(format!(
            "[ext_resource type=\"{kind}\" path=\"{file}\" id={id}]\n"
        ));
        format!("ExtResource({id})")
    };
    let shader = link("Shader", program.files()[0].unwrap_or_default());
    let tree = &program.compiled.fragment;
    let numbers = hosted(program.draw).filter_map(|setting| {
        let mut hints = tree.annotations.hints.iter();
        let is_colour = hints.any(|it| tree[it.0].name == setting.name && it.1.is_colour);
        Some((&setting.name, value(is_3, setting, is_colour)?))
    });
    // Godot 3 keeps a texture's filter in its import settings, which only its editor can read.
    let own = effect.parameters.iter();
    let own = own.filter(|it| it.program == program.name && !is_3);
    let textures = own.filter_map(|it| match &it.usual {
        Usual::Picture(own) if own.shape == FLAT => {
            Some((&it.name, link("Texture2D", own.files.first()?)))
        }
        _ => None,
    });
    let (format, prefix) = if is_3 {
        (2, "shader_param")
    } else {
        (3, "shader_parameter")
    };
    for (name, value) in numbers.chain(textures) {
        fields += &format!("{prefix}/{name} = {value}\n");
    }
    let (steps, resources) = (resources.len() + 1, resources.concat());
    let text = format!(
        "[gd_resource type=\"ShaderMaterial\" load_steps={steps} format={format}]\n\n{resources}\n\
         [resource]\nshader = {shader}\n{fields}"
    );
    File::text(format!("{}.tres", program.name), text)
}
