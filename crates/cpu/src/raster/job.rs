//! A draw, taken as far as it can be before its pixels are shared out.

use shadewright_frame::{Blend, Direction, Draw, Format, Topology};
use shadewright_ir::{Input, Interpolation, Output, Program};

use super::assemble::Assembler;
use super::blend::ByAlpha;
use super::feed::Source;
use super::polygon::{DEPTH_PLANE, FIRST_VARYING_PLANE, INVERSE_W_PLANE, Polygons};
use super::store::Outputs;
use super::vertices::{FIRST_VARYING, Vertices};
use super::{Resources, Stop};
use crate::kernel::{Feed, Product};
use crate::stage::{Bindings, Compiler, Stage};
use crate::surface::Storage;
use crate::translate::{ColourForm, TextureKind, Variant, Variation};
use crate::workers::Workers;

/// The indices that one thread assembles at a time: whole points, lines and pairs of triangles.
const SHARE: usize = 6 * 128;

pub struct Job<'a> {
    /// Its place among the pass's draws.
    pub index: usize,
    pub draw: &'a Draw,
    pub fragments: Stage<'a>,
    pub geometry: Vec<Polygons>,
    /// One for each of the kernel's inputs.
    pub sources: Vec<Source>,
    pub outputs: Outputs,
    /// Its blend mode, if that is a usual one.
    pub by_alpha: Option<ByAlpha>,
}

impl<'a> Job<'a> {
    /// `None` if the draw covers nothing.
    pub fn new(
        index: usize,
        draw: &'a Draw,
        targets: &[Storage],
        resources: Resources<'a>,
        compiler: &mut Compiler,
        workers: &mut Workers,
    ) -> Result<Option<Self>, Stop> {
        let (shader, textures) = (
            &draw.shader,
            resources.textures.of(draw, resources.surfaces),
        );
        let kinds = (shader.samplers.iter().zip(&draw.textures).zip(&textures)).map(
            |((sampler, texture), texels)| TextureKind {
                dimension: sampler.dimension,
                layout: texels.layout,
                sampling: texture.sampling,
            },
        );
        let variant = Variant {
            textures: kinds.collect(),
            varyings: Vec::new(),
            targets: Vec::new(),
            frag_coord_y: draw.axes.frag_coord_y,
        };
        let mut stage = |program: &'a Program, variant, varyings| {
            let bindings = Bindings {
                program,
                uniforms: &draw.uniforms,
                textures: textures.clone(),
                varyings,
                run: resources.run,
                sink: resources.sink.map(|sink| (sink, index)),
            };
            Stage::new(compiler.code(shader, program, variant), bindings)
        };

        let vertex_stage = stage(&shader.vertex, variant.clone(), Vec::new());
        let vertices = Vertices::shade(
            &draw.mesh,
            shader.varyings.len(),
            &vertex_stage,
            workers,
            &resources.run.cancel,
        )?;
        let assembler = Assembler::new(draw, &vertices, &targets[0].surface);
        let shares = draw.mesh.indices.chunks(SHARE);
        let mut geometry: Vec<Polygons> = shares.clone().map(|_| Polygons::default()).collect();
        workers.run(
            shares.zip(&mut geometry).collect(),
            0,
            |_, (indices, polygons)| {
                *polygons = assembler.assemble(indices);
                if resources.run.cancel.is_cancelled() {
                    Err(Stop::Cancelled)
                } else {
                    Ok(())
                }
            },
        )?;
        if geometry.iter().all(|share| share.polygons.is_empty()) {
            return Ok(None);
        }

        let colour_form = |target: &Storage| match (target.surface.format, draw.blend) {
            (Format::Rgba8, Blend::REPLACE) => ColourForm::Packed,
            _ => ColourForm::Channels,
        };
        let variant = Variant {
            varyings: variations(draw, &assembler, &geometry),
            targets: targets.iter().map(colour_form).collect(),
            ..variant
        };
        let constants = vertices.get(0)[FIRST_VARYING..]
            .iter()
            .map(|value| value.to_bits())
            .collect();
        let fragments = stage(&shader.fragment, variant, constants);
        let kernel = fragments.kernel();
        let sources = kernel
            .inputs
            .iter()
            .map(|&(feed, _)| source(feed, draw, &assembler, targets[0].surface.size.height))
            .collect();
        let colour = |target| {
            kernel
                .slot_of(Product::Packed(target))
                .or(kernel.slot_of(Product::Output(Output::Colour { target, channel: 0 })))
        };
        let outputs = Outputs {
            colours: (0..=u8::MAX).map_while(colour).collect(),
            kept: kernel.slot_of(Product::Kept),
            depth: kernel.slot_of(Product::Output(Output::Depth)),
        };
        Ok(Some(Self {
            index,
            draw,
            fragments,
            geometry,
            sources,
            outputs,
            by_alpha: ByAlpha::new(draw.blend),
        }))
    }
}

fn variations(draw: &Draw, assembler: &Assembler, geometry: &[Polygons]) -> Vec<Variation> {
    let mut variations = vec![Variation::None; draw.shader.varyings.len()];
    for (plane, &(index, interpolation)) in (FIRST_VARYING_PLANE..).zip(&assembler.varyings) {
        let mut shapes = geometry.iter().flat_map(Polygons::shapes);
        let is_level = interpolation != Interpolation::Smooth
            && shapes.all(|shape| shape.planes[plane].down == 0.0);
        variations[index] = if is_level {
            Variation::AlongRows
        } else {
            Variation::Any
        };
    }
    variations
}

fn source(feed: Feed, draw: &Draw, assembler: &Assembler, height: u32) -> Source {
    let Feed::Input(input) = feed else {
        return Source::Covered;
    };
    match input {
        Input::FragCoord(0) => Source::Column,
        Input::FragCoord(1) => match draw.axes.frag_coord_y {
            Direction::Down => Source::Row {
                first: 0.5,
                step: 1.0,
            },
            Direction::Up => Source::Row {
                first: height as f32 - 0.5,
                step: -1.0,
            },
        },
        Input::FragCoord(2) => Source::Plane(DEPTH_PLANE),
        Input::FragCoord(_) => Source::Plane(INVERSE_W_PLANE),
        Input::FrontFacing => Source::Facing,
        Input::PointCoord(axis) if draw.mesh.topology == Topology::Points => {
            Source::Plane(FIRST_VARYING_PLANE + assembler.varyings.len() + usize::from(axis))
        }
        Input::Varying(index) => {
            let position = assembler
                .varyings
                .partition_point(|&(varying, _)| varying < index as usize);
            match assembler.varyings[position].1 {
                Interpolation::Smooth => Source::Perspective(FIRST_VARYING_PLANE + position),
                Interpolation::NoPerspective | Interpolation::Flat => {
                    Source::Plane(FIRST_VARYING_PLANE + position)
                }
            }
        }
        _ => Source::Row {
            first: 0.0,
            step: 0.0,
        },
    }
}
