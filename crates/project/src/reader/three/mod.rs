//! Three.js materials in JavaScript, TypeScript and JSX.

mod evaluate;
mod module;
mod names;
mod prefix;
mod settings;
mod sites;
mod tokens;
mod value;

use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use shadewright_engines::{Engine, Stages};
use shadewright_source::{Code, Error, Files, SourceFile};

use self::evaluate::Evaluator;
use self::module::{Module, bytes};
pub(crate) use self::settings::colours;
use self::sites::{Form, Site};
use self::value::{Field, find};
use super::text::Text;
use super::{Host, Reader, engine, placed_message};
use crate::game::Game;
use crate::{Content, Contents, Material, Shader};

const VERTEX: &str = "vertexShader";
const FRAGMENT: &str = "fragmentShader";

pub(super) const READER: Reader = Reader {
    engine: "three",
    code: Code::BadScript,
    signs: &["Shader", "shader", "void main", "gl_"],
    wanted: "object with a `fragmentShader`, and no `shaderMaterial`",
    read: |_, files, host| read(files, host),
};

/// Adds what the rest of its game says of a material.
pub(super) fn complete(_: &Game<'_>, _: &mut Material) {}

fn read(files: &dyn Files, host: Host) -> Result<Contents, Error> {
    tokens::nesting(&host)?.with_stack(|| {
        let allocator = Allocator::new();
        let module = Rc::new(Module::parse(&allocator, host)?);
        let mut evaluator = Evaluator::new(files, &allocator);
        let (mut materials, mut strings) = (Vec::new(), HashSet::new());
        for site in sites::find(&mut evaluator, &module) {
            evaluator.restart();
            materials.push(material(&mut evaluator, &module, &site, &mut strings));
        }
        let unused = unused_strings(&module, &strings, &materials);
        materials.extend(unused);

        Ok(Contents {
            materials,
            left_out: Vec::from_iter(module.fault.clone()),
            read: evaluator.read,
            strings,
        })
    })
}

fn material<'a>(
    evaluator: &mut Evaluator<'a>,
    module: &Module<'a>,
    site: &Site<'a>,
    strings: &mut HashSet<(PathBuf, usize)>,
) -> Material {
    let host = &module.host;
    let (mut lines, mut parts) = (vec![host.lines(bytes(site.span))], Vec::new());
    let [vertex, fragment] = [VERTEX, FRAGMENT].map(|name| {
        let field = find(&site.fields, name)?;
        let value = evaluator.force(&field.value);
        let text = evaluator.text(value);
        for spelling in text.spellings() {
            strings.insert(spelling.key());
            match spelling.file.name() {
                own if own == host.file.name() => lines.push(spelling.lines.clone()),
                other => parts.push(other.into()),
            }
        }
        Some(stage(evaluator, field, &text))
    });
    let place = host.place(site.span.start as usize);
    let refuse = |message| Content::Unreadable(place.error(Code::BadScript, message));
    let mut shader = |vertex, fragment| {
        let stages = Stages {
            prefix: prefix::of(evaluator, module, site),
            ..Stages::pair(vertex, Some(fragment))
        };
        let recognised = Engine::recognise(&stages)
            .ok()
            .filter(|it| it.name() == READER.engine);
        Shader {
            stages,
            parts: std::mem::take(&mut parts),
            engine: recognised.or(Some(engine(READER.engine))),
            settings: settings::of(evaluator, site),
            ..Shader::default()
        }
    };
    let content = match (vertex.transpose(), fragment) {
        _ if find(&site.fields, "baseMaterial").is_some() => {
            refuse("this shader is a patch to its `baseMaterial`, which the running page applies")
        }
        (Ok(Some(vertex)), Some(Ok(fragment))) => Content::Shader(shader(Some(vertex), fragment)),
        _ if site.form == Form::Assignments => refuse(PATCH),
        (_, None) => refuse("this material has a `vertexShader` and no `fragmentShader`"),
        (_, Some(Err(error))) => Content::Unreadable(error),
        (Ok(_), Some(Ok(fragment))) => Content::Shader(shader(None, fragment)),
        (Err(error), Some(Ok(fragment))) => Content::NoVertex(shader(None, fragment), error),
    };
    let name = sites::name_around(module, site.node);
    Material {
        is_part: site.form == Form::Assignments || find(&site.fields, FRAGMENT).is_none(),
        ..Material::new(host.path(), name, lines, content)
    }
}

const PATCH: &str =
    "this changes a material's shader while the page runs, as `onBeforeCompile` does";

fn stage(
    evaluator: &mut Evaluator<'_>,
    field: &Field<'_>,
    text: &Text,
) -> Result<SourceFile, Error> {
    let cause = match (text.source(), evaluator.cause.take()) {
        _ if text.is_too_large() || evaluator.is_exhausted() => "is too large to read".into(),
        (_, Some(cause)) if text.has_gap => format!("is imported, but {}", placed_message(&cause)),
        _ if text.has_gap => "cannot be known without running the script".into(),
        (Some(source), _) if !source.code().trim().is_empty() => return Ok(source),
        _ => "has no shader text of its own".to_owned(),
    };
    let message = format!("this material's `{}` {cause}", field.name);
    Err(field.place.error(Code::BadScript, message))
}

/// Each string with an entry point that is no part of a material.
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
    for node in module.semantic.nodes().iter() {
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
            _ => continue,
        };
        let Some(own) = text.entry_points().next() else {
            continue;
        };
        if used.contains(&own.key()) || refused.iter().any(|it| it.contains(own.lines.start())) {
            continue;
        }
        let message = "this shader text is not given to any material that can be read";
        let error = host.place(own.start() - 1).error(Code::BadScript, message);
        let name = sites::name_around(module, node.id());
        let lines = vec![own.lines.clone()];
        all.push(Material {
            is_part: true,
            unused_string: Some(own.start()),
            ..Material::new(host.path(), name, lines, Content::Unreadable(error))
        });
    }
    all
}
