//! An opened input.

use std::ops::Range;
use std::sync::Arc;

use shadewright_engines::{Compiled, Target};
use shadewright_frame::{Format, Frame, RenderError, Size, SurfaceId};
use shadewright_source::{Code, Diagnostic, Error, FileId, Sources};

use crate::error::{fault, placed, unplaced};
use crate::model::{Draw, Extent, Light, Material, Pass, Surface};
use crate::numbers::{Control, Scope, Value};
use crate::picture::Picture;
use crate::{Alpha, Moment, Options, Orbit};

/// Over an hour at 60 frames a second.
const MOST_REPLAYED: usize = 250_000;

/// Something to draw, with its shaders compiled and its pictures loaded.
#[derive(Clone)]
pub struct Scene {
    pub(crate) about: Option<String>,
    pub(crate) size: Size,
    /// What its size would be without the option.
    pub(crate) own_size: Size,
    pub(crate) is_size_guessed: bool,
    /// Whether an option or an export says how every picture is filtered.
    pub(crate) is_filter_given: bool,
    pub(crate) oversample: u32,
    pub(crate) alpha: Alpha,
    pub(crate) duration: Option<f32>,
    /// Where the pointer is until a moment places it: two numbers.
    pub(crate) mouse: Option<Value>,
    /// Indexed by [`SurfaceId`].
    pub(crate) surfaces: Vec<Surface>,
    /// Each surface whose last frame is copied aside before anything is drawn, with that copy.
    pub(crate) last_frames: Vec<(SurfaceId, SurfaceId)>,
    /// In the order that they run.
    pub(crate) passes: Vec<Pass>,
    pub(crate) lights: Vec<Light>,
    pub(crate) orbit: Orbit,
    pub(crate) scope: Scope,
    /// The text of the GLSL functions that expressions can call.
    pub(crate) functions: Option<FileId>,
    pub(crate) notes: Vec<String>,
    /// What `warnings` and the expressions point into.
    pub(crate) sources: Sources,
    pub(crate) warnings: Vec<Diagnostic>,
    /// Whether it is a game's material, and neither a lone shader nor a scene file.
    pub(crate) is_games: bool,
    pub(crate) plain: Option<Arc<Self>>,
    pub(crate) chosen: Option<Arc<Options>>,
}

impl Scene {
    /// The surface that holds the finished picture.
    pub const SCREEN: SurfaceId = SurfaceId(0);

    /// An opaque scene with a screen and no passes.
    pub(crate) fn empty(size: Size) -> Self {
        let screen = Surface {
            name: "screen".into(),
            size: Extent::Screen,
            format: Format::Rgba8,
        };
        Self {
            about: None,
            size,
            own_size: size,
            is_size_guessed: false,
            is_filter_given: false,
            oversample: 1,
            alpha: Alpha::Opaque,
            duration: None,
            mouse: None,
            surfaces: vec![screen],
            last_frames: Vec::new(),
            passes: Vec::new(),
            lights: Vec::new(),
            orbit: Orbit::default(),
            scope: Scope::new(),
            functions: None,
            notes: Vec::new(),
            sources: Sources::new(),
            warnings: Vec::new(),
            is_games: false,
            plain: None,
            chosen: None,
        }
    }

    /// An opaque scene of one draw on transparent black.
    pub(crate) fn of(size: Size, draw: Draw) -> Self {
        Self {
            passes: vec![Pass::of(Self::SCREEN, draw)],
            ..Self::empty(size)
        }
    }

    pub(crate) fn add_surface(&mut self, surface: Surface) -> SurfaceId {
        self.surfaces.push(surface);
        SurfaceId(self.surfaces.len() as u32 - 1)
    }

    /// One of its surfaces.
    pub fn surface(&self, id: SurfaceId) -> &Surface {
        &self.surfaces[id.0 as usize]
    }

    /// Its lights.
    pub fn lights(&self) -> &[Light] {
        &self.lights
    }

    /// The names that its expressions can use.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// The GLSL functions that its expressions can call.
    pub fn functions(&self) -> Option<&str> {
        self.functions
            .map(|it| self.sources[it].code().trim_start())
    }

    /// The same scene at another size.
    #[must_use]
    pub fn resized(&self, size: Size) -> Self {
        Self {
            size,
            ..self.clone()
        }
    }

    /// What kind of thing a surface is to an engine.
    pub fn target(&self, surface: SurfaceId) -> Target {
        match self.surfaces[surface.0 as usize].size {
            Extent::Screen => Target::Screen,
            _ => Target::Surface,
        }
    }

    /// What the scene says that it shows.
    pub fn about(&self) -> Option<&str> {
        self.about.as_deref()
    }

    /// The picture's size, before oversampling.
    pub fn size(&self) -> Size {
        self.size
    }

    /// What is to become of the picture's alpha.
    pub fn alpha(&self) -> Alpha {
        self.alpha
    }

    /// How many seconds its animation lasts, if it says.
    pub fn duration(&self) -> Option<f32> {
        self.duration
    }

    /// A scene file's controls, in the order written.
    pub fn controls(&self) -> &[Control] {
        self.scope.controls()
    }

    /// What was assumed or left out while opening it.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Warnings about the scene and its shaders, each with the texts that it points into.
    pub fn warnings(&self) -> Vec<(&Diagnostic, &Sources)> {
        let mut all: Vec<_> = self
            .warnings
            .iter()
            .map(|own| (own, &self.sources))
            .collect();
        let mut seen: Vec<&Arc<Compiled>> = Vec::new();
        for Material { compiled, .. } in self.materials() {
            if seen.iter().any(|other| Arc::ptr_eq(other, compiled)) {
                continue;
            }
            seen.push(compiled);
            // One text can be compiled for several passes.
            let earlier = all.len();
            for warning in &compiled.warnings {
                let place = warning.location(&compiled.sources);
                let same = |(other, sources): &(&Diagnostic, &Sources)| {
                    other.message == warning.message && other.location(sources) == place
                };
                if !all[..earlier].iter().any(same) {
                    all.push((warning, &compiled.sources));
                }
            }
        }
        all
    }

    /// Whether a frame depends on the frames before it.
    pub fn has_feedback(&self) -> bool {
        let mut drawn = vec![false; self.surfaces.len()];
        self.passes.iter().any(|pass| {
            let kept = pass
                .targets
                .iter()
                .copied()
                .filter(|_| pass.clear.is_none());
            let stale = pass
                .surfaces_read()
                .chain(kept)
                .any(|surface| !drawn[surface.0 as usize]);
            for target in &pass.targets {
                drawn[target.0 as usize] = true;
            }
            stale
        })
    }

    /// Whether a [`Moment`] may ask for part of the picture. One that has feedback is drawn whole.
    pub fn allows_regions(&self) -> bool {
        let is_screen = |id: SurfaceId| matches!(self.surfaces[id.0 as usize].size, Extent::Screen);
        !self.has_feedback()
            && !self
                .passes
                .iter()
                .flat_map(Pass::surfaces_read)
                .any(is_screen)
    }

    /// Which of these frames must be drawn for the next to come out right: all, or none.
    pub fn frames_to_replay(&self, frames: Range<u32>) -> Result<Range<u32>, Error> {
        match self.has_feedback() {
            false => Ok(0..0),
            true if frames.len() <= MOST_REPLAYED => Ok(frames),
            true => {
                let message = format!(
                    "a scene with feedback is drawn frame by frame from time 0, and this time is \
                     past the limit of {MOST_REPLAYED} frames for that"
                );
                let hint = "give an earlier --time, or a lower --fps";
                Err(unplaced(fault(Code::Limit, message).hint(hint)))
            }
        }
    }

    /// The moments to draw before `moment`, from the frame `first` on. A fresh back end starts at 0.
    pub fn replay(
        &self,
        first: u32,
        moment: &Moment,
    ) -> Result<impl Iterator<Item = Moment> + use<>, Error> {
        let moment = *moment;
        // A multiple of `delta` can miss the frame's time in the last bit.
        let rate = (1000.0 / f64::from(moment.delta)).round() / 1000.0;
        let frames = self.frames_to_replay(first..moment.frame)?;
        Ok(frames.map(move |frame| Moment {
            time: (f64::from(frame) / rate) as f32,
            frame,
            ..moment
        }))
    }

    /// Why a back end could not draw one of this scene's frames, at the user's own line.
    pub fn explain(&self, frame: &Frame, error: RenderError) -> Error {
        let RenderError::LoopLimit {
            pass, draw, span, ..
        } = error
        else {
            return unplaced(fault(Code::Render, error.to_string()));
        };
        let diagnostic = fault(Code::LoopLimit, error.to_string())
            .hint("if this loop does end, raise the limit with --max-steps; a long iteration counts as several");
        let drawn = frame.passes.get(pass).and_then(|pass| pass.draws.get(draw));
        let material = drawn.and_then(|drawn| {
            self.materials()
                .find(|material| Arc::ptr_eq(&material.shader, &drawn.shader))
        });
        match material {
            Some(material) => placed(&material.compiled.sources, diagnostic.at(span)),
            None => unplaced(diagnostic),
        }
    }

    pub(crate) fn draws(&self) -> impl Iterator<Item = &Draw> {
        self.passes.iter().flat_map(|pass| &pass.draws)
    }

    pub(crate) fn draws_mut(&mut self) -> impl Iterator<Item = &mut Draw> {
        self.passes.iter_mut().flat_map(|pass| &mut pass.draws)
    }

    pub(crate) fn materials(&self) -> impl Iterator<Item = &Material> {
        self.draws().map(|draw| &draw.material)
    }

    pub(crate) fn materials_mut(&mut self) -> impl Iterator<Item = &mut Material> {
        self.draws_mut().map(|draw| &mut draw.material)
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scene")
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}

impl Pass {
    /// One draw on transparent black.
    pub(crate) fn of(target: SurfaceId, draw: Draw) -> Self {
        Self {
            targets: vec![target],
            clear: Some(Value::from([0.0; 4])),
            draws: vec![draw],
        }
    }

    pub(crate) fn surfaces_read(&self) -> impl Iterator<Item = SurfaceId> {
        let pictures = self
            .draws
            .iter()
            .flat_map(|draw| draw.material.textures.iter().flatten());
        pictures.filter_map(Picture::surface)
    }
}
