//! Draws of our own that cover a target.

use std::sync::{Arc, LazyLock};

use shadewright_frame::{
    Axes, Blend, Cull, Direction, Draw, Filter, Mesh, Mipmaps, Sampling, Stream, SurfaceId,
    Texture, TextureSource, Topology, Wrap,
};
use shadewright_glsl::{self as glsl, Input, Profile, Stage, Version};
use shadewright_ir::Shader;
use shadewright_source::{SourceFile, Sources};

const VERTEX: &str = "in vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }";

/// Blends one colour onto every pixel.
pub(crate) fn paint(colour: [f32; 4], blend: Blend) -> Draw {
    static SHADER: LazyLock<Arc<Shader>> =
        LazyLock::new(|| shader("uniform vec4 paint; void main() { colour = paint; }"));
    Draw {
        uniforms: colour.map(f32::to_bits).into(),
        blend,
        ..cover(&SHADER)
    }
}

/// Its fragment stage reads nothing.
pub(crate) fn white() -> &'static Shader {
    static SHADER: LazyLock<Arc<Shader>> =
        LazyLock::new(|| shader("void main() { colour = vec4(1); }"));
    &SHADER
}

/// Copies a surface of the target's size.
pub(super) fn copy(surface: SurfaceId) -> Draw {
    static SHADER: LazyLock<Arc<Shader>> = LazyLock::new(|| {
        shader(
            "uniform sampler2D from;
            void main() { colour = texelFetch(from, ivec2(gl_FragCoord.xy), 0); }",
        )
    });
    let texture = Texture {
        mipmaps: Mipmaps::Averaged,
        source: TextureSource::Surface(surface),
        sampling: Sampling {
            filter: Filter::Nearest,
            wrap: Wrap::Clamp,
            v: Direction::Down,
        },
    };
    Draw {
        textures: vec![texture],
        ..cover(&SHADER)
    }
}

fn shader(fragment: &str) -> Arc<Shader> {
    let mut sources = Sources::new();
    let mut stage = |stage, text: &str| {
        let pieces = [sources.add(SourceFile::hidden("a probe's shader", text))];
        let input = Input::new(stage, Profile::lenient(Version::Es(300)), &pieces);
        let compiled = glsl::compile(&mut sources, &input);
        compiled.shader.expect("the text is valid")
    };
    let fragment = format!("precision highp float; out vec4 colour; {fragment}");
    let (vertex, fragment) = (
        stage(Stage::Vertex, VERTEX),
        stage(Stage::Fragment, &fragment),
    );
    let linked = shadewright_ir::link(&vertex, &fragment, &Default::default());
    Arc::new(linked.expect("the stages match"))
}

fn cover(shader: &Arc<Shader>) -> Draw {
    let corners = Stream::PerVertex {
        components: 2,
        values: vec![-1.0, -1.0, 1.0, -1.0, -1.0, 1.0, 1.0, 1.0],
    };
    Draw {
        shader: shader.clone(),
        mesh: Arc::new(Mesh {
            topology: Topology::Triangles,
            vertex_count: 4,
            streams: vec![corners],
            indices: vec![0, 1, 2, 2, 1, 3],
        }),
        uniforms: Vec::new(),
        textures: Vec::new(),
        axes: Axes {
            clip_y: Direction::Down,
            frag_coord_y: Direction::Down,
        },
        blend: Blend::REPLACE,
        depth: None,
        cull: Cull::None,
    }
}
