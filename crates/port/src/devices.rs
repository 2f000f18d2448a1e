//! The devices that a shader compiles on, and a scene as one of them runs it.

use std::path::Path;
use std::sync::Arc;

use shadewright_engines::{Build, Compiled, Engine, Options, Platform};
use shadewright_glsl::Version;
use shadewright_glsl::tree::{Precision, Scalar};
use shadewright_scene::Scene;
use shadewright_source::{Diagnostic, Overlay};

/// Whether a device has nothing newer than GLSL ES 1.00.
pub(crate) fn is_old(platform: Platform) -> bool {
    !platform.has(Version::Es(300))
}

/// The files that a shader includes, and its options with the folders that find them there.
fn inputs(compiled: &Compiled) -> (Overlay<'static>, Options) {
    let (mut files, mut options) = (Overlay::default(), compiled.options.clone());
    for (_, file) in compiled.sources.files().filter(|it| !it.1.is_hidden()) {
        files.insert(file.name(), file.text());
        let folders = Path::new(file.name()).ancestors().skip(1);
        options.include_dirs.extend(folders.map(Into::into));
    }
    (files, options)
}

fn rebuilt(compiled: &Compiled, platform: Platform) -> Option<Compiled> {
    let (files, options) = inputs(compiled);
    let options = Options {
        platform,
        ..options
    };
    compiled
        .engine
        .compile(&files, &compiled.stages, &options)
        .ok()
}

/// The devices that take a shader, and that its port to an engine must therefore run on.
pub(crate) fn owed(source: &Compiled, engine: Engine) -> Vec<Platform> {
    let (files, options) = inputs(source);
    let mut source = source.clone();
    source.options = options;
    let mut verdicts = Vec::<(Build, bool)>::new();
    let mut takes = |build: Build| {
        if let Some(known) = verdicts.iter().find(|it| it.0 == build) {
            return known.1;
        }
        let (_, faults) = source.refusals(&files, build);
        let is_taken = !faults.iter().any(Diagnostic::is_error);
        verdicts.push((build, is_taken));
        is_taken
    };
    let ships_on_old = |engine: Engine| engine.other_platforms().iter().any(|&it| is_old(it));
    let has_old = ships_on_old(source.engine) && ships_on_old(engine);
    let mut all = Platform::ALL.to_vec();
    all.retain(|&platform| {
        let mut builds = source.engine.builds(&source.stages, platform).into_iter();
        (has_old || !is_old(platform)) && builds.all(|it| platform.has(it.version) && takes(it))
    });
    all
}

/// Whether a phone gives 32 bits to any float of the author's fragment stage, or cannot run it.
pub(crate) fn has_highp(compiled: &Compiled) -> bool {
    rebuilt(compiled, Platform::Mobile).is_none_or(|phone| {
        let tree = &phone.fragment;
        tree.expressions.iter().any(|(_, it)| {
            let shape = tree.types.shape(it.ty);
            it.precision == Some(Precision::High)
                && shape.is_some_and(|it| it.scalar == Scalar::Float)
                && !phone.sources.is_hidden(phone.sources.outermost(it.span))
        })
    })
}

fn rebuilt_scene(scene: &Scene, platform: impl Fn(&Compiled) -> Platform) -> Option<Scene> {
    let mut all = scene.user_shaders().into_iter();
    all.try_fold(scene.clone(), |scene, old| {
        Some(scene.with_shader(old, &Arc::new(rebuilt(old, platform(old))?)))
    })
}

/// A scene in a phone's 16 bits; `None` if a phone cannot compile it.
pub(crate) fn on_phone(scene: &Scene) -> Option<Scene> {
    rebuilt_scene(scene, |_| Platform::Mobile)
}

/// A scene with a phone's macros, and 32 bits.
pub(crate) fn in_full_precision(scene: &Scene) -> Option<Scene> {
    rebuilt_scene(scene, |compiled| {
        let build = |platform| compiled.engine.builds(&compiled.stages, platform).pop();
        let mut others = [Platform::Gles3, Platform::Gles2, Platform::WebGl2].into_iter();
        let twin = others.find(|&it| build(it) == build(Platform::Mobile));
        twin.unwrap_or_default()
    })
}
