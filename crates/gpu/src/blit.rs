//! Fills one texture from another: turned over, shrunk, or finished for a window.

use rustc_hash::FxHashMap;
use shadewright_frame::Mipmaps;
use wgpu::{TextureDimension, TextureViewDimension};

use crate::device::Device;

/// A fragment stage of `blit.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Method {
    Copy,
    Shrink,
    Blur,
    Develop,
}

/// A box of one level of a texture.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub texture: &'a wgpu::Texture,
    pub level: u32,
    pub origin: [u32; 2],
    pub extent: wgpu::Extent3d,
    /// Whether its rows are taken in the opposite order.
    pub turns_over: bool,
}

impl<'a> Source<'a> {
    pub fn level_of(texture: &'a wgpu::Texture, level: u32) -> Self {
        Self {
            texture,
            level,
            origin: [0, 0],
            extent: texture.size().mip_level_size(level, texture.dimension()),
            turns_over: false,
        }
    }
}

#[derive(Default)]
pub struct Blitter {
    pipelines: FxHashMap<(Method, TextureDimension, wgpu::TextureFormat), wgpu::RenderPipeline>,
}

impl Blitter {
    /// Fills every layer of a level. A source with fewer layers repeats its last.
    pub fn resample(
        &mut self,
        device: &mut Device,
        source: Source,
        target: &wgpu::Texture,
        level: u32,
    ) {
        let (from, to) = (source.extent, Source::level_of(target, level).extent);
        let method = if (from.width, from.height) == (to.width, to.height)
            && from.depth_or_array_layers <= to.depth_or_array_layers
        {
            Method::Copy
        } else {
            Method::Shrink
        };
        for layer in 0..to.depth_or_array_layers {
            self.draw(device, method, source, (target, level, layer), false);
        }
    }

    /// Makes every level of a texture from its first.
    pub fn make_mipmaps(
        &mut self,
        device: &mut Device,
        texture: &wgpu::Texture,
        mipmaps: Option<Mipmaps>,
    ) {
        for level in 1..texture.mip_level_count() {
            let mut source = Source::level_of(texture, level - 1);
            if mipmaps == Some(Mipmaps::Cropped) {
                source.extent.width = (source.extent.width & !1).max(1);
                source.extent.height = (source.extent.height & !1).max(1);
            }
            if matches!(mipmaps, Some(Mipmaps::Averaged | Mipmaps::Cropped)) {
                self.resample(device, source, texture, level);
                continue;
            }
            for layer in 0..Source::level_of(texture, level)
                .extent
                .depth_or_array_layers
            {
                self.draw(device, Method::Blur, source, (texture, level, layer), false);
            }
        }
    }

    /// Averages squares of samples into pixels with premultiplied alpha.
    pub fn develop(
        &mut self,
        device: &mut Device,
        source: Source,
        target: &wgpu::Texture,
        is_opaque: bool,
    ) {
        self.draw(device, Method::Develop, source, (target, 0, 0), is_opaque);
    }

    fn draw(
        &mut self,
        device: &mut Device,
        method: Method,
        source: Source,
        (target, level, layer): (&wgpu::Texture, u32, u32),
        is_opaque: bool,
    ) {
        let key @ (_, dimension, _) = (method, source.texture.dimension(), target.format());
        let pipeline = self.pipelines.entry(key);
        let pipeline = pipeline.or_insert_with(|| make_pipeline(&device.wgpu, key));
        let words = |extent: wgpu::Extent3d, fourth: u32| {
            [
                extent.width,
                extent.height,
                extent.depth_or_array_layers,
                fourth,
            ]
        };
        let job = [
            words(source.extent, layer),
            words(
                Source::level_of(target, level).extent,
                source.turns_over.into(),
            ),
            [source.origin[0], source.origin[1], is_opaque.into(), 0],
        ];
        let job = device.buffer(wgpu::BufferUsages::UNIFORM, job.as_flattened());
        let source = source.texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(source_shape(dimension)),
            base_mip_level: source.level,
            mip_level_count: Some(1),
            ..Default::default()
        });
        let resources = [
            (0, wgpu::BindingResource::TextureView(&source)),
            (1, job.as_entire_binding()),
        ];
        let bindings = device.wgpu.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &resources
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }),
        });

        let is_volume = target.dimension() == TextureDimension::D3;
        let view = target.create_view(&wgpu::TextureViewDescriptor {
            dimension: (!is_volume).then_some(TextureViewDimension::D2),
            base_mip_level: level,
            mip_level_count: Some(1),
            base_array_layer: if is_volume { 0 } else { layer },
            array_layer_count: Some(1),
            ..Default::default()
        });
        let attachment = wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice: is_volume.then_some(layer),
            resolve_target: None,
            ops: wgpu::Operations::default(),
        };
        let mut pass = device
            .encoder()
            .begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(attachment)],
                ..Default::default()
            });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
    }
}

fn source_shape(dimension: TextureDimension) -> TextureViewDimension {
    match dimension {
        TextureDimension::D3 => TextureViewDimension::D3,
        _ => TextureViewDimension::D2Array,
    }
}

fn make_pipeline(
    device: &wgpu::Device,
    (method, dimension, format): (Method, TextureDimension, wgpu::TextureFormat),
) -> wgpu::RenderPipeline {
    let (shape, place) = match dimension {
        TextureDimension::D3 => ("3d", "place"),
        _ => ("2d_array", "place.xy, place.z"),
    };
    let blur = Mipmaps::BLUR.map(|[x, y, weight]| format!("vec3f({x:?}, {y:?}, {weight:?})"));
    let blur = blur.join(", ");
    let text = format!(
        "var<private> blur_reads = array({blur});
         @group(0) @binding(0) var source: texture_{shape}<f32>;
         fn load(place: vec3u) -> vec4f {{ return textureLoad(source, {place}, 0); }}\n{}",
        include_str!("blit.wgsl")
    );
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(text.into()),
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some(match method {
                Method::Copy => "copy",
                Method::Shrink => "shrink",
                Method::Blur => "blur",
                Method::Develop => "develop",
            }),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        multiview: None,
        cache: None,
    })
}
