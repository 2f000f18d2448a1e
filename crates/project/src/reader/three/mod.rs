//! Three.js materials in JavaScript, TypeScript, JSX and HTML.
//!
//! A search finds the [`sites`] that give a material its stages, and reads only those. Opening one
//! follows its whole page, with a [`walk`], and takes the [`material`] from what that leaves.

mod glslify;
mod importers;
mod library;
mod material;
mod module;
mod open;
mod package;
mod page;
mod reach;
mod sites;
mod tokens;
mod value;
mod walk;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::Expression;
use shadewright_engines::{Engine, Stages};
use shadewright_glsl::identifiers;
use shadewright_source::{Code, Error, Files, tidy};

pub(crate) use self::glslify::bundle_files;
use self::material::Texts;
use self::module::{Module, bytes};
pub(crate) use self::open::complete;
use self::sites::{Form, Site};
use self::walk::Walker;
use super::text::Text;
use super::{Host, Reader};
use crate::{Content, Contents, Material};

const VERTEX: &str = "vertexShader";
const FRAGMENT: &str = "fragmentShader";

/// What CustomShaderMaterial has a patch write, each after `csm_`.
const CUSTOM_OUTPUTS: &str = "Position PositionRaw Normal PointSize DiffuseColor FragColor FragNormal \
    Emissive Roughness Metalness AO Bump Clearcoat ClearcoatNormal ClearcoatRoughness Iridescence \
    Thickness Transmission DepthAlpha UnlitFac";

pub(super) const READER: Reader = Reader {
    engine: "three",
    code: Code::BadScript,
    signs: &[
        "Shader",
        "shader",
        "void main",
        "gl_",
        "NodeMaterial",
        "onBeforeCompile",
        "addVariable",
        "extends Effect",
    ],
    wanted: "object with a `fragmentShader`, and no `shaderMaterial`",
    read: |_, files, host| read(files, host),
};

/// Whether a script is Three.js itself, or a bundle that holds it.
pub(crate) fn holds_library(text: &str) -> bool {
    let signs = ["__THREE_DEVTOOLS__", "THREE.WebGLProgram"];
    text.len() > 200_000 && signs.iter().any(|it| text.contains(it))
}

/// The scripts that a file loads, if it is a page.
pub(crate) fn scripts_of(files: &dyn Files, file: &Path) -> Vec<PathBuf> {
    match page::is_page(file) {
        true => package::Package::of(files, file).scripts_of(files, file),
        false => Vec::new(),
    }
}

/// Whether a hex colour is made linear.
pub(crate) fn decodes(is_legacy: bool, engine: Option<Engine>) -> bool {
    let release = engine.and_then(Engine::release);
    release.map_or(!is_legacy, |release| release >= package::COLOUR_MANAGEMENT)
}

/// Why shader files cannot be drawn, if they are patches for the package CustomShaderMaterial.
pub(crate) fn unsupported(stages: &Stages) -> Option<Error> {
    let is_placed = |code: &str| code.contains("gl_Position") || code.contains("project_vertex");
    let is_partial = (stages.vertex.as_ref()).is_some_and(|it| !is_placed(it.code()));
    stages
        .texts()
        .filter(|it| it.code().contains("csm_"))
        .find_map(|text| {
            let (code, words) = (text.code(), Vec::from_iter(identifiers(text.code())));
            let is_declared = |name: &str| {
                words.windows(2).any(|pair| {
                    let (between, is_type) = (
                        &code[pair[0].0 + pair[0].1.len()..pair[1].0],
                        !["return", "else"].contains(&pair[0].1),
                    );
                    pair[1].1 == name && is_type && between.trim_matches([' ', '\t']).is_empty()
                })
            };
            let mut outputs = CUSTOM_OUTPUTS
                .split_whitespace()
                .map(|it| format!("csm_{it}"));
            let output = outputs.find_map(|name| {
                let found = words.iter().find(|it| it.1 == name);
                found.filter(|it| !is_declared(it.1))
            });
            let is_own = |it: &&(usize, &str)| is_partial && it.1.starts_with("csm_");
            let &(at, name) = output.or_else(|| words.iter().find(is_own))?;
            let start = text.code_range().start + at;
            Some(Error::at(
                Code::BadScript,
                text,
                start..start + name.len(),
                material::CUSTOM,
            ))
        })
}

fn read(files: &dyn Files, host: Host) -> Result<Contents, Error> {
    let allocator = Allocator::new();
    let module = Rc::new(Module::parse(&allocator, host)?);
    let (sites, mut contents) = (sites::find(&module), Contents::default());
    // Following a script's statements costs more, and few stages need it.
    let [mut skimmer, mut follower] = [None, None];
    let start = |is_skimming| {
        let mut walker = Walker::new(files, &allocator, module.host.path());
        walker.is_skimming = is_skimming;
        walker.add_module(module.clone());
        if !is_skimming {
            walker.follow(0);
            walker.settle(walk::Phase::Start);
        }
        walker
    };
    // A page's plain scripts share their globals.
    let mut paged = None;
    let start_at_page = || {
        let path = module.host.path();
        let mut walker = Walker::new(files, &allocator, path);
        let page = walker
            .package
            .pages_loading(files, path)
            .into_iter()
            .next()?;
        walker.at_hand = Some(module.clone());
        walker.load(&page);
        walker.settle(walk::Phase::Start);
        walker.restart();
        let own = walker.load(path)?;
        Some((walker, own))
    };
    for site in &sites {
        if let Some(cause) = site.form.refusal() {
            let error = module
                .host
                .place(site.span.start as usize)
                .error(Code::BadScript, cause);
            let given = site.stages.into_iter().flatten().flatten();
            for stage in given.filter(|_| site.form == Form::Custom) {
                let walker = skimmer.get_or_insert_with(|| start(true));
                let paths =
                    imported_files(walker, stage).filter(|it| it != &tidy(module.host.path()));
                contents.patches.extend(paths.map(|it| (it, error.clone())));
            }
            contents.materials.push(listed(
                &module,
                site,
                None,
                Content::Unreadable(error),
                &mut contents.strings,
            ));
            continue;
        }
        let mut walker = skimmer.get_or_insert_with(|| start(true));
        let mut all = Vec::from_iter(Texts::skimmed(walker, site));
        if all.is_empty() {
            walker = follower.get_or_insert_with(|| start(false));
            reach::site(walker, 0, site);
            all = Texts::each(walker, 0, site);
        }
        if !all.iter().all(Texts::is_known)
            && module.page.is_none()
            && let Some((whole, own)) = paged.get_or_insert_with(start_at_page)
        {
            reach::site(whole, *own, site);
            whole.restart();
            let found = Texts::each(whole, *own, site);
            if found.iter().any(Texts::is_known) {
                (walker, all) = (whole, found);
            }
        }
        for texts in &all {
            let content = texts.content(walker, &module, site);
            contents.materials.push(listed(
                &module,
                site,
                Some(texts),
                content,
                &mut contents.strings,
            ));
        }
    }
    let unused = unused_strings(&module, &contents.strings, &contents.materials);
    contents.materials.extend(unused);
    contents.left_out.extend(module.fault.clone());
    contents.read.extend(
        [skimmer, follower, paged.flatten().map(|it| it.0)]
            .into_iter()
            .flatten()
            .flat_map(|it| it.read),
    );
    Ok(contents)
}

/// The files that a stage's text comes from, also through calls such as `withNoise(text)`.
fn imported_files<'a>(
    walker: &mut Walker<'a>,
    mut stage: &'a Expression<'a>,
) -> impl Iterator<Item = PathBuf> + use<> {
    while let Expression::CallExpression(call) = stage
        && let Some(inner) = call.arguments.first().and_then(|it| it.as_expression())
    {
        stage = inner;
    }
    walker.restart();
    let value = walker.evaluate(stage);
    let text = walker.text(&value);
    Vec::from_iter(text.entry_points().map(|it| it.key().0)).into_iter()
}

fn listed(
    module: &Module<'_>,
    site: &Site<'_>,
    texts: Option<&Texts>,
    content: Content,
    strings: &mut HashSet<(PathBuf, usize)>,
) -> Material {
    let host = &module.host;
    let mut lines = vec![host.lines(bytes(site.span))];
    for spelling in texts.iter().flat_map(|it| it.spellings()) {
        strings.insert(spelling.key());
        lines.extend((spelling.file.name() == host.file.name()).then(|| spelling.lines.clone()));
    }
    let is_whole = matches!(site.form, Form::Fields | Form::Call);
    let unread = texts.filter(|_| matches!(content, Content::Unreadable(_)));
    let drafts = unread.into_iter().flat_map(|it| [&it.vertex, &it.fragment]);
    Material {
        drafts: drafts.flatten().filter_map(Text::source).collect(),
        is_part: !is_whole || texts.is_none_or(|it| it.fragment.is_none()),
        site: Some(site.span.start),
        ..Material::new(host.path(), sites::name(module, site), lines, content)
    }
}

/// Each string or element with an entry point that is no part of a material.
fn unused_strings(
    module: &Module<'_>,
    used: &HashSet<(PathBuf, usize)>,
    materials: &[Material],
) -> Vec<Material> {
    let (host, mut all) = (&module.host, Vec::new());
    // What is written inside a material that cannot be read has been told of already.
    let refused = materials
        .iter()
        .filter(|material| material.shader().is_none());
    let refused: Vec<_> = refused.map(|material| &material.lines[0]).collect();
    let strings = module.semantic.nodes().iter().filter_map(|node| {
        let text = match node.kind() {
            AstKind::StringLiteral(it) if it.value.contains("main") => {
                module.string(it.span, &it.value)
            }
            AstKind::TemplateLiteral(it) => {
                let runs = it
                    .quasis
                    .iter()
                    .filter(|run| run.value.raw.contains("main"));
                runs.map(|run| module.run_of_template(run))
                    .fold(Text::default(), Text::join)
            }
            _ => return None,
        };
        text.entry_points().next()?;
        Some((text, sites::name_around(module, node.id())))
    });
    let elements = module.page.iter().flat_map(|it| &it.texts);
    let elements = elements.map(|it| (Text::spelled(host, it.1.clone(), None), Some(it.0.clone())));
    for (text, name) in strings.chain(elements) {
        let Some(own) = text.entry_points().next() else {
            continue;
        };
        if used.contains(&own.key()) || refused.iter().any(|it| it.contains(own.lines.start())) {
            continue;
        }
        let message = "this shader text is not given to any material that can be read";
        let error = host.place(own.start() - 1).error(Code::BadScript, message);
        let lines = vec![own.lines.clone()];
        all.push(Material {
            is_part: true,
            unused_string: Some(own.start()),
            drafts: Vec::from_iter(text.source()),
            ..Material::new(host.path(), name, lines, Content::Unreadable(error))
        });
    }
    all
}
