//! The lines by which a file for the Shader Toy extension of VS Code names its inputs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shadewright_engines::CHANNELS;
use shadewright_frame::{Filter, Wrap};
use shadewright_glsl::syntax::{Directive, Token, directives};
use shadewright_source::{Files, SourceFile, enclosing, tidy};

use crate::passes::Slider;
use crate::reader::shader_file;
use crate::{Place, Setting, Value};

const MOST_INCLUDES: usize = 256;

/// What a file and those that it includes say.
#[derive(Default)]
pub(super) struct Directives {
    /// The file, and then those that it includes.
    pub texts: Vec<SourceFile>,
    /// By the channel's number.
    pub inputs: BTreeMap<usize, Input>,
    pub settings: Vec<Setting>,
    pub sliders: Vec<Slider>,
    pub vertex: Option<(String, Place)>,
    pub has_keyboard: bool,
    /// Whether there is any such line.
    pub is_found: bool,
    pub unhonoured: Vec<(Place, String)>,
}

#[derive(Default)]
pub(super) struct Input {
    /// A path, an address or `self`.
    pub source: Option<(String, Place)>,
    /// For a picture that is drawn smaller, and larger.
    pub filters: [Option<Filter>; 2],
    pub wrap: Option<Wrap>,
    pub is_cube: bool,
}

/// The file that a name means. The extension looks beside the shader, then in the open folder,
/// which is taken to be any above it.
pub(super) fn locate(files: &dyn Files, from: &Place, name: &str) -> PathBuf {
    let name = name.trim_start_matches("file://").replace('\\', "/");
    let from = Path::new(from.file.name());
    let mut paths = enclosing(from).into_iter().map(|it| tidy(&it.join(&name)));
    let found = paths.find(|it| files.open(it).is_ok());
    found.unwrap_or(tidy(&from.with_file_name("").join(name)))
}

impl Directives {
    pub fn read(files: &dyn Files, file: SourceFile) -> Self {
        let mut all = Self::default();
        all.texts.push(file);
        for at in 0..MOST_INCLUDES {
            let Some(file) = all.texts.get(at).cloned() else {
                break;
            };
            for line in directives(file.code()) {
                let (offset, file) = (file.code_range().start + line.range.start, file.clone());
                let place = Place { file, offset };
                if all.add(files, &line, &place).is_none() {
                    all.unhonoured
                        .push((place, format!("this `#{}` line cannot be read", line.name)));
                }
            }
        }
        all
    }

    fn add(&mut self, files: &dyn Files, line: &Directive<'_>, place: &Place) -> Option<()> {
        let quoted = line
            .rest
            .last()
            .and_then(|it| it.text.strip_prefix('"')?.strip_suffix('"'));
        let source = || Some((quoted?.to_owned(), place.clone()));
        let channel = CHANNELS.iter().position(|it| *it == line.name);
        self.is_found |= channel.is_some()
            || matches!(
                line.name,
                "iUniform" | "iKeyboard" | "iVertex" | "iFirstPersonControls"
            );
        match line.name {
            // The compiler names one that is missing.
            "include" => {
                let path = quoted.map(|it| locate(files, place, it));
                let path = path.filter(|path| {
                    self.texts
                        .iter()
                        .all(|it| tidy(it.name().as_ref()) != *path)
                });
                self.texts
                    .extend(path.and_then(|it| shader_file::text(files, &it).ok()));
            }
            "iUniform" => self.uniform(&line.rest, place)?,
            "iKeyboard" => self.has_keyboard = true,
            "iVertex" => self.vertex = Some(source()?),
            "iFirstPersonControls" => {
                let note = "the camera cannot be flown; `--set iViewMatrix=...` places it";
                self.unhonoured.push((place.clone(), note.into()));
            }
            _ if channel.is_none() => {}
            _ => {
                let input = self.inputs.entry(channel?).or_default();
                let option = line.rest.iter().find(|it| it.is_word()).map(|it| it.text);
                match (option, quoted?) {
                    (None, _) => input.source = source(),
                    (Some("MinFilter"), name) => input.filters[0] = Some(filter(name)?),
                    (Some("MagFilter"), name) => input.filters[1] = Some(filter(name)?),
                    (Some("WrapMode"), "Repeat") => input.wrap = Some(Wrap::Repeat),
                    (Some("WrapMode"), "Clamp") => input.wrap = Some(Wrap::Clamp),
                    (Some("WrapMode"), "Mirror") => input.wrap = Some(Wrap::Mirror),
                    (Some("Type"), "CubeMap" | "Texture2D") => {
                        input.is_cube = quoted == Some("CubeMap")
                    }
                    _ => return None,
                }
            }
        }
        Some(())
    }

    /// `TYPE NAME = VALUE in { LOW, HIGH } step STEP`, of which the last three may be left out.
    fn uniform(&mut self, tokens: &[Token<'_>], place: &Place) -> Option<()> {
        let [kind, name, rest @ ..] = tokens else {
            return None;
        };
        let length = match kind.text {
            "float" | "int" => 1,
            kind => kind
                .trim_start_matches(char::is_alphabetic)
                .parse()
                .ok()
                .filter(|it| (2..=4).contains(it))?,
        };
        let (mut lists, mut list, mut sign) = ([const { Vec::new() }; 3], 0, 1.0);
        for token in rest {
            match token.text {
                "in" => list = 1,
                "step" => list = 2,
                text if token.is_number() => {
                    lists[list].push(sign * text.trim_end_matches('f').parse::<f64>().ok()?)
                }
                _ => {}
            }
            sign = if token.text == "-" { -1.0 } else { 1.0 };
        }
        let [value, ends, step] = lists;
        let range = ends
            .iter()
            .copied()
            .reduce(f64::min)
            .zip(ends.iter().copied().reduce(f64::max));
        let number = |at: usize| {
            value
                .get(at)
                .or(value.first())
                .copied()
                .or(range.map(|it| it.0))
        };
        let numbers = (0..length)
            .map(|at| number(at).unwrap_or_default())
            .collect();
        self.settings.push(Setting::new(
            name.text,
            Value::Elements(vec![numbers]),
            place.clone(),
        ));
        self.sliders.push(Slider {
            name: name.text.into(),
            range: range.map(Into::into),
            step: step.first().copied(),
            is_colour: kind.text == "color3",
        });
        Some(())
    }
}

fn filter(name: &str) -> Option<Filter> {
    Some(
        match name
            .split_once("MipMap")
            .map_or((name, false), |it| (it.0, true))
        {
            ("Nearest", false) => Filter::Nearest,
            ("Nearest", true) => Filter::NearestMipmap,
            ("Linear", false) => Filter::Linear,
            ("Linear", true) => Filter::Mipmap,
            _ => return None,
        },
    )
}
