//! From a path to a scene, whatever the path holds.

use std::path::Path;

use shadewright_frame::Size;
use shadewright_project::Kind;
use shadewright_source::{Code, Error, Files};

use crate::error::{fault, unplaced};
use crate::model::{Extent, Surface};
use crate::{Options, Scene, SceneFile, import, oversample};

/// The longest side of a finished picture.
const LONGEST_OUTPUT_SIDE: u32 = 65_535;
const MOST_OVERSAMPLING: u32 = 16;

impl Scene {
    /// Opens a shader file or folder, a scene, a Shadertoy `.json`, a Three.js `.js`, or a Godot
    /// `.tres` or `.tscn`.
    pub fn open(files: &dyn Files, input: &Path, options: &Options) -> Result<Self, Error> {
        Self::open_with(files, input, files, options)
    }

    /// As [`Scene::open`], but the paths in `options` are in another tree than the input, as they
    /// are for an embedded scene.
    pub fn open_with(
        files: &dyn Files,
        input: &Path,
        option_files: &dyn Files,
        options: &Options,
    ) -> Result<Self, Error> {
        if let Some(size) = options.size {
            check_output_size(size).map_err(|message| unplaced(fault(Code::Limit, message)))?;
        }
        if !(1..=MOST_OVERSAMPLING).contains(&options.oversample.unwrap_or(1)) {
            let message = format!("oversampling must be from 1 to {MOST_OVERSAMPLING}");
            return Err(unplaced(fault(Code::Limit, message)));
        }
        if Kind::of(input) == Kind::Toml {
            let (options, _) = import::sprites::resolve(option_files, input, options)?;
            return SceneFile::read(files, input)?.open_with(files, option_files, &options);
        }
        let mut scene = import::open(files, input, option_files, options)?;
        scene.apply(option_files, options).map(|()| scene)
    }

    /// Applies the options that mean the same for every kind of input.
    pub(crate) fn apply(&mut self, files: &dyn Files, options: &Options) -> Result<(), Error> {
        self.is_filter_given |= options.filter.is_some();
        self.alpha = options.alpha.unwrap_or(self.alpha);
        self.surfaces[Self::SCREEN.0 as usize].format = options.format;
        for (name, text) in &options.set {
            self.set(files, name, text)?;
        }
        for material in self.materials_mut() {
            for (sampler, picture) in material.textures.iter_mut().enumerate() {
                let Some(picture) = picture else { continue };
                picture.unstack(material.shader.samplers[sampler].dimension);
                picture.sampling =
                    material
                        .compiled
                        .sampling(sampler, picture.sampling, picture.has_mipmaps);
                picture.sampling.filter = options.filter.unwrap_or(picture.sampling.filter);
                picture.sampling.wrap = options.wrap.unwrap_or(picture.sampling.wrap);
            }
        }
        self.orbit = options.orbit;
        for draw in self.draws_mut().filter(|it| it.material.is_users()) {
            draw.tint = options.tint.map_or(draw.tint.clone(), Into::into);
        }
        let draws = self.draws_mut();
        draws.for_each(crate::mesh_uvs::keep_files_uvs);
        self.choose_output(options.output.unwrap_or(0))?;
        oversample::apply(self, options.oversample.unwrap_or(1));
        Ok(())
    }

    /// Sends the colour outputs before `output` to surfaces that nothing reads.
    fn choose_output(&mut self, output: u32) -> Result<(), Error> {
        if output == 0 {
            return Ok(());
        }
        let pass = self
            .passes
            .iter()
            .position(|pass| pass.targets == [Self::SCREEN]);
        let draws = pass.iter().flat_map(|&pass| &self.passes[pass].draws);
        let last = draws
            .flat_map(|draw| &draw.material.shader.fragment.outputs)
            .filter_map(|written| match *written {
                shadewright_ir::Output::Colour { target, .. } => Some(u32::from(target)),
                _ => None,
            })
            .max()
            .unwrap_or(0);
        let Some(pass) = pass.filter(|_| output <= last) else {
            let message = format!("there is no output {output}: the last one written is {last}");
            return Err(unplaced(fault(Code::NoSuchOutput, message)));
        };
        for unused in 0..output {
            let format = self.surfaces[Self::SCREEN.0 as usize].format;
            let name = format!("output {unused}");
            let surface = self.add_surface(Surface {
                name,
                size: Extent::Screen,
                format,
            });
            self.passes[pass].targets.insert(unused as usize, surface);
        }
        Ok(())
    }
}

pub(crate) fn check_output_size(Size { width, height }: Size) -> Result<(), String> {
    if [width, height]
        .iter()
        .all(|side| (1..=LONGEST_OUTPUT_SIDE).contains(side))
    {
        return Ok(());
    }
    Err(format!(
        "a picture cannot be {width}x{height}: each side must be from 1 to {LONGEST_OUTPUT_SIDE}"
    ))
}
