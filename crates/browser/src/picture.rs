//! Describing a scene for the GPU, and drawing or looking inside it on the CPU.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value as Json, json};
use shadewright_core::debug::Show;
use shadewright_core::live::{
    FrameState, HistoryPrefix, LiveRenderer, LoadedScene, Replay, TraceIndex, input_error, scale,
};
use shadewright_core::{Cancel, Error, Moment};
use shadewright_cpu::Cpu;
use shadewright_export::into_bytes;
use shadewright_frame::{Backend, DEFAULT_MAX_STEPS, Run, Size, SurfaceId};
use shadewright_ide::Workspace;
use shadewright_ide::values::in_trace;
use shadewright_source::Overlay;

use crate::packet::Packet;
use crate::problems::{of_messages, to_units};
use crate::request::Gpu;
use crate::session::one_thread;

/// The longer side of a trial's picture.
const TRIAL_SIDE: u32 = 16;

pub fn describe(
    files: &Overlay<'_>,
    scene: &LoadedScene,
    gpu: Option<Gpu>,
) -> Result<Packet, Error> {
    let info = scene.scene().info(Moment::at(0.0))?;
    let textures = info.shaders.iter().flat_map(|it| &it.textures);
    let mut packet = Packet::from(json!({
        "outline": scene.outline(),
        "problems": of_messages(files, &scene.scene().messages()),
        "engine": info.shaders.first().map(|it| &it.engine),
        "samplers": Json::from_iter(textures.map(|it| json!([it.name, it.picture]))),
    }));
    let Some(gpu) = gpu else { return Ok(packet) };
    let load = scene.load(&Default::default()).map_err(input_error)?;
    let max_steps = load.steps_within(gpu.budget, DEFAULT_MAX_STEPS);
    // What is past a GPU's limits is left to the CPU, which reports any other fault.
    if let Ok(playback) = scene.playback(gpu.language.into(), max_steps) {
        packet.body["playback"] = playback.description;
        packet.body["blobs"] = playback.blobs.keys().cloned().collect();
        packet.blobs.extend(
            playback
                .blobs
                .into_iter()
                .filter(|it| !gpu.has.contains(&it.0)),
        );
    }
    Ok(packet)
}

/// Each keeps the code and the surfaces of its last frame.
pub struct Renderers {
    live: LiveRenderer,
    replay: Replay,
    trials: Cpu,
    /// The last scene that was tried, and its coarse form.
    tried: Option<[Arc<LoadedScene>; 2]>,
}

impl Default for Renderers {
    fn default() -> Self {
        let start = || one_thread().start().expect("no thread has to start");
        let options = shadewright_cpu::Options {
            threads: Some(NonZeroUsize::MIN),
            ..Default::default()
        };
        Self {
            live: LiveRenderer::new(start()),
            replay: Replay::new(start()),
            trials: Cpu::new(options).expect("no thread has to start"),
            tried: None,
        }
    }
}

impl Renderers {
    /// Whether a sample of a frame's pixels end within so many steps, so that a GPU will not hang.
    pub fn is_within(&mut self, state: FrameState, max_steps: u32) -> Result<bool, Error> {
        let Size { width, height } = state.base.size();
        let gap = width.max(height).div_ceil(TRIAL_SIDE);
        self.tried.take_if(|[of, _]| !Arc::ptr_eq(of, &state.base));
        let [_, coarse] = self
            .tried
            .get_or_insert_with(|| [state.base.clone(), state.base.coarse(gap)]);
        let state = FrameState {
            base: coarse.clone(),
            ..state
        };
        let mut frame = state.scene().frame(&state.moment).map_err(input_error)?;
        for surface in &mut frame.surfaces {
            surface.size = Size::new(
                surface.size.width.div_ceil(gap),
                surface.size.height.div_ceil(gap),
            );
        }
        Ok(self
            .trials
            .render(
                &frame,
                &Run {
                    max_steps,
                    ..Run::default()
                },
            )
            .is_ok())
    }

    pub fn render(&mut self, state: &FrameState) -> Result<Packet, Error> {
        self.live.draw(state, &Cancel::default())?;
        let image = self.live.picture(&state.base)?;
        let size = json!({ "size": [image.size().width, image.size().height] });
        Ok(Packet::from(size).with("pixels", into_bytes(image).into_flattened()))
    }

    fn catch_up(&mut self, state: &FrameState) -> Result<(), Error> {
        let mut past = HistoryPrefix::default();
        if state.base.has_feedback() {
            self.live.draw(state, &Cancel::default())?;
            past = self.live.past();
        }
        self.replay.catch_up(&past, &Cancel::default(), &|_| {})
    }

    /// The lines of a file that a pixel runs: on the screen, or else at that place of a surface.
    pub fn trace(
        &mut self,
        files: &Overlay<'_>,
        state: &FrameState,
        file: &Path,
        [x, y]: [u32; 2],
    ) -> Result<Json, Error> {
        self.catch_up(state)?;
        let (scene, document) = (state.scene(), Workspace::new(files).open(file));
        let surfaces = scene.frame(&state.moment).map_err(input_error)?.surfaces;
        let mut answer = json!({ "lines": [], "remark": ", which runs no line of this file" });
        for ((id, name), surface) in (0..).zip(scene.surface_names()).zip(surfaces) {
            let side = scene.samples_of(SurfaceId(id));
            let scaled = |at: u32, own: u32, whole: u32| {
                (u64::from(at) * u64::from(own / side) / u64::from(whole)) as u32
            };
            let pixel = [
                scaled(x, surface.size.width, scene.size().width),
                scaled(y, surface.size.height, scene.size().height),
            ];
            let traced = TraceIndex::of(self.replay.trace(state, SurfaceId(id), pixel)?);
            if id == 0 {
                answer["colour"] = json!(traced.trace.pixel);
            }
            if let Some((lines, remark)) = in_trace(&document, &traced) {
                let lines = lines.iter().map(|it| {
                    json!({ "end": to_units(document.text(), it.end), "brief": it.brief, "exact": it.exact })
                });
                answer["lines"] = lines.collect();
                answer["remark"] = match id {
                    0 => remark.into(),
                    _ => format!(", on {name}{remark}").into(),
                };
                break;
            }
        }
        Ok(answer)
    }

    pub fn show(&mut self, state: &FrameState, file: String, line: u32) -> Result<Packet, Error> {
        self.catch_up(state)?;
        let show = Show::Value {
            expression: None,
            file: Some(file),
            line,
        };
        let (picture, legend) = self.replay.show(state, &show)?;
        let others = [
            (legend.nan, "magenta is NaN"),
            (legend.infinite, "cyan is infinite"),
            (legend.unreached, "dark blue is not computed"),
        ];
        let others = others
            .iter()
            .filter(|it| it.0 > 0)
            .map(|it| format!("; {}", it.1));
        let key = scale(&legend, false) + &String::from_iter(others);
        let body = json!({ "size": picture.size(), "expression": legend.expression, "key": key });
        Ok(Packet::from(body).with("pixels", picture.rgba().into()))
    }
}
