//! `shadewright info`.

use clap::Args;
use serde_json::{Value, json};
use shadewright::{Setting, Shader, Texture};

use super::Failure;
use crate::arguments::Input;
use crate::console::{Console, table};

/// The table cuts a longer value short; JSON has it all.
const MOST_NUMBERS_SHOWN: usize = 16;

#[derive(Args)]
pub struct Info {
    #[command(flatten)]
    input: Input,
}

impl Info {
    pub fn run(&self, console: &mut Console) -> Result<(), Failure> {
        let scene = self.input.open(console)?;
        let moment = self.input.still_moment(&scene, console);
        let (info, (width, height)) = (scene.info(moment)?, scene.size());
        if console.is_json() {
            return Ok(console.print_object(json!({
                "engine": info.shaders.first().map(|shader| &shader.engine),
                "about": info.about,
                "width": width,
                "height": height,
                "duration": info.duration,
                "controls": Value::from_iter(info.controls.iter().map(setting_data)),
                "shaders": Value::from_iter(info.shaders.iter().map(shader_data)),
            }))?);
        }
        let mut facts = Vec::from_iter(info.about.map(|about| ["about".into(), about]));
        facts.push(["size".into(), format!("{width}x{height}")]);
        facts.extend(
            info.duration
                .map(|seconds| ["duration".into(), format!("{seconds} s")]),
        );
        let mut parts = vec![table(&facts)];
        parts.extend(settings_table("control", &info.controls));
        parts.extend(info.shaders.iter().flat_map(shader_tables));
        Ok(console.print(parts.join("\n\n"))?)
    }
}

fn shader_data(shader: &Shader) -> Value {
    let texture_data = |texture: &Texture| {
        let data = json!({
            "name": texture.name,
            "picture": texture.picture,
            "width": texture.size.map(|size| size.0),
            "height": texture.size.map(|size| size.1),
            "filter": texture.filter,
            "wrap": texture.wrap,
        });
        with_place(data, &texture.place)
    };
    json!({
        "engine": shader.engine,
        "surface": shader.surface,
        "vertex": shader.vertex,
        "fragment": shader.fragment,
        "uniforms": Value::from_iter(shader.uniforms.iter().map(setting_data)),
        "textures": Value::from_iter(shader.textures.iter().map(texture_data)),
    })
}

fn setting_data(setting: &Setting) -> Value {
    let data = json!({
        "name": setting.name,
        "type": setting.type_name,
        "value": setting.value,
        "origin": setting.origin,
        "range": setting.range,
        "choices": setting.choices,
        "about": setting.about,
        "used": setting.used,
    });
    with_place(data, &setting.place)
}

fn with_place(mut data: Value, place: &Option<(String, u32)>) -> Value {
    if let Some((file, line)) = place {
        (data["origin"], data["file"], data["line"]) = (json!("game"), json!(file), json!(line));
    }
    data
}

fn spell_place(place: &Option<(String, u32)>) -> Option<String> {
    place.as_ref().map(|(file, line)| format!("{file}:{line}"))
}

fn shader_tables(shader: &Shader) -> impl Iterator<Item = String> {
    let stage = |file: &Option<String>| file.as_deref().unwrap_or("(the engine's own)").to_owned();
    let mut facts = vec![
        ["engine".into(), shader.engine.clone()],
        ["vertex".into(), stage(&shader.vertex)],
        ["fragment".into(), stage(&shader.fragment)],
    ];
    if shader.surface != "screen" {
        facts.push(["surface".into(), shader.surface.clone()]);
    }
    let textures = shader.textures.iter().map(|texture| {
        [
            texture.name.clone(),
            texture.picture.as_deref().unwrap_or("(nothing)").into(),
            texture
                .size
                .map(|(width, height)| format!("{width}x{height}"))
                .unwrap_or_default(),
            texture.filter.into(),
            texture.wrap.into(),
            spell_place(&texture.place).unwrap_or_default(),
        ]
    });
    let textures = headed(
        ["sampler", "picture", "size", "filter", "wrap", ""],
        textures,
    );
    [
        Some(table(&facts)),
        settings_table("uniform", &shader.uniforms),
        textures,
    ]
    .into_iter()
    .flatten()
}

fn settings_table(kind: &str, settings: &[Setting]) -> Option<String> {
    let rows = settings.iter().map(|setting| {
        let remarks = [
            setting.range.map(|[low, high]| format!("{low}..{high}")),
            (!setting.choices.is_empty()).then(|| setting.choices.join("|")),
            (!setting.used).then(|| "never used".into()),
            setting.about.clone(),
        ];
        [
            setting.name.clone(),
            setting.type_name.clone(),
            spell(setting),
            spell_place(&setting.place).unwrap_or(setting.origin.into()),
            Vec::from_iter(remarks.into_iter().flatten()).join("  "),
        ]
    });
    headed([kind, "type", "value", "from", ""], rows)
}

/// A table, unless there are no rows.
fn headed<const N: usize>(
    heading: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Option<String> {
    let rows: Vec<_> = std::iter::once(heading.map(Into::into))
        .chain(rows)
        .collect();
    (rows.len() > 1).then(|| table(&rows))
}

/// A value as `--set` takes it.
fn spell(
    Setting {
        type_name,
        value,
        choices,
        ..
    }: &Setting,
) -> String {
    let word = |&number: &f64| match choices.get(number as usize) {
        Some(choice) => choice.clone(),
        None if type_name.starts_with('b') => (number != 0.0).to_string(),
        None => (number as f32).to_string(),
    };
    if let Some(rest) = type_name.strip_prefix("colour") {
        let count = rest.trim_matches(['[', ']']).parse().unwrap_or(1);
        let colours: Option<Vec<_>> = value.chunks(value.len() / count).map(hex).collect();
        if let Some(colours) = colours {
            return shortened(colours, MOST_NUMBERS_SHOWN / 4);
        }
    }
    shortened(value.iter().map(word).collect(), MOST_NUMBERS_SHOWN)
}

/// `None` unless every channel is a whole number of 255ths.
fn hex(channels: &[f64]) -> Option<String> {
    channels
        .iter()
        .try_fold(String::from("#"), |text, channel| {
            let byte = (channel * 255.0).round() as u8;
            ((f64::from(byte) - channel * 255.0).abs() < 1e-3).then(|| format!("{text}{byte:02x}"))
        })
}

fn shortened(mut words: Vec<String>, most: usize) -> String {
    if words.len() > most {
        words.splice(most.., ["...".into()]);
    }
    words.join(",")
}
