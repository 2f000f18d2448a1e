//! The options that several commands share.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, ValueEnum};
use shadewright::{
    Alpha, Backend, Cancel, Error, Filter, Moment, Renderer, RendererOptions, Scene, SceneOptions,
    Simd, Target, Wrap,
};

use crate::commands::Command;
use crate::console::Console;
use crate::values;

pub const EXAMPLES: &str = "\
Examples:
  shadewright render lantern                            a built-in effect, to lantern.png
  shadewright render ring.fsh --image level.png         your shader on your picture
  shadewright render ring.fsh --set radius=0.3 -o a.png with a uniform set
  shadewright render sea.glsl --duration 4 -o sea.gif   an animation
  shadewright info ring.fsh                             what there is to set

Exit status: 0 done, 1 a fault in the input or output, 2 wrong usage.";

/// Runs GameMaker, LÖVE, Three.js, Shadertoy, Godot and plain GLSL shaders unmodified, outside the game.
#[derive(Parser)]
#[command(name = "shadewright", version, after_help = EXAMPLES, args_override_self = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// How results are printed on standard output
    #[arg(long, global = true, default_value = "text", help_heading = "General")]
    pub format: Format,
    /// Give up with an error after this many seconds
    #[arg(long, global = true, value_name = "S", value_parser = values::timeout)]
    #[arg(allow_hyphen_values = true, help_heading = "General")]
    pub timeout: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    // Text, and an annotation on GitHub for each finding and failed test.
    Github,
}

/// What is drawn.
#[derive(Args)]
pub struct Input {
    /// A shader file, a GameMaker shader folder, a scene (.toml), a built-in effect's name, or a
    /// material in a .lua, .js, .tres, .tscn or Shadertoy .json: FILE, FILE:LINE or FILE:NAME
    pub input: PathBuf,
    /// Use that kind of device's macros and precisions [default: desktop]
    #[arg(long, ignore_case = true, value_parser = one_of(TARGETS))]
    target: Option<Target>,
    #[command(flatten)]
    setup: Setup,
}

pub const TARGETS: &[(&str, Target)] = &[
    ("desktop", Target::Desktop),
    ("gles2", Target::Gles2),
    ("gles3", Target::Gles3),
    ("webgl1", Target::WebGl1),
    ("webgl2", Target::WebGl2),
    ("mobile", Target::Mobile),
];

/// How an input is opened and when it is drawn.
#[derive(Args)]
pub struct Setup {
    #[command(flatten)]
    shader: Shader,
    #[command(flatten)]
    picture: Picture,
}

#[derive(Args)]
#[command(next_help_heading = "The shader")]
pub struct Shader {
    /// Set a uniform or a scene's control: numbers, true or false, #rrggbb, or @FILE for a list
    #[arg(long, value_name = "NAME=V,V,...", value_parser = values::assignment)]
    set: Vec<(String, String)>,
    /// The picture that the shader is applied to; `sprite` is a sample with transparent margins
    /// [default: a sample]
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// The picture for another sampler
    #[arg(long, value_name = "NAME=FILE", value_parser = values::named_file)]
    texture: Vec<(String, PathBuf)>,
    /// How pictures are sampled [default: as the engine does]
    #[arg(long, ignore_case = true, value_parser = one_of(Filter::NAMES))]
    filter: Option<Filter>,
    /// What lies outside a picture [default: as the engine does]
    #[arg(long, ignore_case = true, value_parser = one_of(Wrap::NAMES))]
    wrap: Option<Wrap>,
    /// gamemaker, love, three, shadertoy, godot or glsl, as in three@71 [default: recognised]
    #[arg(long, value_name = "E[@VERSION]")]
    engine: Option<String>,
    /// The vertex stage [default: the partner beside the shader, else the engine's own]
    #[arg(long, value_name = "FILE")]
    vertex: Option<PathBuf>,
    /// Draw on a lit sphere, cube, torus or plane, or an .obj, .gltf or .glb file
    #[arg(long, value_name = "MESH")]
    mesh: Option<PathBuf>,
    /// The colour of the vertices, from 0 to 1 [default: the game's, else white]
    #[arg(long, value_name = "R,G,B[,A]", value_parser = values::tint)]
    tint: Option<[f64; 4]>,
    /// Draw a bare shader's picture from a texture page, as GameMaker draws a sprite
    #[arg(long)]
    page: bool,
    /// Define a macro
    #[arg(long, short = 'D', value_name = "NAME=V", value_parser = values::definition)]
    define: Vec<(String, String)>,
    /// Look in this folder for #include files too
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Which of the shader's several outputs to save, from 0
    #[arg(long, value_name = "N", value_parser = values::output_number)]
    output: Option<u32>,
}

#[derive(Args)]
#[command(next_help_heading = "The picture")]
struct Picture {
    /// In pixels [default: the scene's or --image's, else 1280x720]
    #[arg(long, value_name = "WxH", value_parser = values::size, allow_hyphen_values = true)]
    size: Option<(u32, u32)>,
    /// The clock, in seconds [default: 0]
    #[arg(long, value_name = "T", value_parser = values::seconds, allow_hyphen_values = true)]
    time: Option<f64>,
    /// The pointer, in pixels from the top left
    #[arg(long, value_name = "X,Y", value_parser = values::point, allow_hyphen_values = true)]
    mouse: Option<(f32, f32)>,
    /// `over` blends onto a chequerboard [default: keep if the image or the shader has transparency]
    #[arg(long, ignore_case = true, value_parser = one_of(&[
        ("keep", Alpha::Keep), ("opaque", Alpha::Opaque), ("over", Alpha::Over),
    ]))]
    alpha: Option<Alpha>,
    /// Average N by N samples for each pixel [default: the scene's, else 1]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    oversample: Option<u32>,
}

#[derive(Args)]
#[command(next_help_heading = "The renderer")]
pub struct Machine {
    /// What draws [default: cpu; `view` prefers a graphics card]
    #[arg(long, ignore_case = true, value_parser = one_of(&[
        ("cpu", Backend::Cpu), ("gpu", Backend::Gpu),
    ]))]
    backend: Option<Backend>,
    /// Use at most this many threads [default: one for each core]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    threads: Option<NonZeroUsize>,
    /// Use no wider vector instructions than these
    #[arg(long, ignore_case = true, value_parser = one_of(&[
        ("baseline", Simd::Baseline), ("avx2", Simd::Avx2), ("avx512", Simd::Avx512),
    ]))]
    simd: Option<Simd>,
    /// Interpret shaders, and make no native code
    #[arg(long)]
    interpret: bool,
    /// The most loop steps for one pixel; a long iteration is several [default: 1000000]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    max_steps: Option<NonZeroU32>,
}

/// Lets the library's enums be options without their knowing of clap.
pub fn one_of<T>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync,
{
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).map(|name| {
        let chosen = choices
            .iter()
            .find(|choice| choice.0.eq_ignore_ascii_case(&name));
        chosen.expect("clap has checked the name").1
    })
}

/// Passes each option that was given to the builder's method.
macro_rules! forward {
    ($builder:ident: $($value:pat in $given:expr => $method:ident $arguments:tt;)+) => {
        $(for $value in $given.iter().cloned() {
            $builder = $builder.$method $arguments;
        })+
    };
}

impl Input {
    /// Opens it, and reports its warnings and guesses.
    pub fn open(&self, console: &mut Console) -> Result<Scene, Error> {
        let scene = self.options().open(&self.input)?;
        console.report(&scene.messages());
        Ok(scene)
    }

    pub fn options(&self) -> SceneOptions {
        let target = self.target.unwrap_or(Target::Desktop);
        self.setup.options().target(target)
    }

    pub fn moment(&self) -> Moment {
        self.setup.moment()
    }

    /// The moment of one picture. If no option gives it, it may be chosen, and is then reported.
    pub fn still_moment(&self, scene: &Scene, console: &mut Console) -> Moment {
        let picture = &self.setup.picture;
        let is_open = picture.time.is_none() && picture.mouse.is_none();
        let Some((moment, note)) = is_open.then(|| scene.first_moment()).flatten() else {
            return self.moment();
        };
        console.report(&[note]);
        moment
    }
}

impl Setup {
    pub fn options(&self) -> SceneOptions {
        let Self { shader, picture } = self;
        let mut options = shader.options();
        forward! { options:
            (width, height) in picture.size => size(width, height);
            side in picture.oversample => oversample(side);
            alpha in picture.alpha => alpha(alpha);
        }
        options
    }

    pub fn moment(&self) -> Moment {
        let moment = Moment::at(self.picture.time.unwrap_or_default());
        self.picture
            .mouse
            .map_or(moment, |(x, y)| moment.mouse(x, y))
    }
}

impl Shader {
    pub fn options(&self) -> SceneOptions {
        let mut options = SceneOptions::new().page(self.page);
        forward! { options:
            (name, value) in self.set => set_text(name, value);
            file in self.image => image(file);
            colour in self.tint => tint(colour);
            (name, file) in self.texture => texture(name, file);
            filter in self.filter => filter(filter);
            wrap in self.wrap => wrap(wrap);
            name in self.engine => engine(name);
            file in self.vertex => vertex(file);
            mesh in self.mesh => mesh(mesh);
            (name, value) in self.define => define(name, value);
            folder in self.include => include_dir(folder);
            number in self.output => output(number);
        }
        options
    }
}

impl Machine {
    pub fn start(&self, cancel: Cancel) -> Result<Renderer, Error> {
        self.options().cancel(cancel).start()
    }

    pub fn options(&self) -> RendererOptions {
        let mut options = Renderer::options().interpret(self.interpret);
        forward! { options:
            backend in self.backend => backend(backend);
            count in self.threads => threads(count);
            level in self.simd => simd(level);
            limit in self.max_steps => max_steps(limit);
        }
        options
    }
}
