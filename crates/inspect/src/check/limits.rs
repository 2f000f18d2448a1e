//! Whether a shader fits in the least that each kind of device promises.

use shadewright_engines::{Compiled, Limits, Options, Platform};
use shadewright_glsl::Version;
use shadewright_glsl::tree::{Shader, Storage, Type, TypeId, Variable};
use shadewright_source::{Code, Diagnostic, Files, Severity, counted};

use crate::Finding;

/// The vectors that a uniform block may have.
const BLOCK: u32 = 1024;

/// What a device has only so many of.
#[derive(Clone, Copy, PartialEq)]
enum Resource {
    /// In the vertex stage at 0, and the fragment stage at 1.
    Uniforms(usize),
    Samplers(usize),
    Varyings,
    Attributes,
}

use Resource::{Attributes, Samplers, Uniforms, Varyings};

const RESOURCES: [Resource; 6] = [
    Uniforms(0),
    Uniforms(1),
    Samplers(0),
    Samplers(1),
    Varyings,
    Attributes,
];

/// A variable's rectangle in a grid of four columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Block {
    columns: u8,
    rows: u64,
}

/// Packs as appendix A of GLSL ES 1.00 does, which is what every device must manage.
fn fits(blocks: &[Block], rows: u64) -> bool {
    let of = |columns| {
        blocks
            .iter()
            .filter(move |it| it.columns == columns)
            .map(|it| it.rows)
    };
    let (whole, three): (u64, u64) = (of(4).sum(), of(3).sum());
    let Some(rest) = rows.checked_sub(whole + three) else {
        return false;
    };
    // The left pair of columns fills from the top, and then the right pair from the bottom.
    let mut pairs = [rest; 2];
    for own in of(2) {
        match pairs.iter_mut().find(|free| **free >= own) {
            Some(free) => *free -= own,
            None => return false,
        }
    }
    let mut columns = [pairs[0], pairs[0], pairs[1], pairs[1] + three];
    of(1).all(|own| {
        let tightest = columns.iter_mut().filter(|free| **free >= own).min();
        tightest.map(|free| *free -= own).is_some()
    })
}

fn rows_needed(mut blocks: Vec<Block>) -> u64 {
    blocks.sort_by(|a, b| b.cmp(a));
    let (mut few, mut enough) = (0, blocks.iter().map(|it| it.rows).sum::<u64>());
    while few < enough {
        let middle = few.midpoint(enough);
        match fits(&blocks, middle) {
            true => enough = middle,
            false => few = middle + 1,
        }
    }
    enough
}

impl Resource {
    /// `is_block` says that the engine puts the uniforms in a block, where arrays are not packed.
    fn blocks(self, tree: &Shader, ty: TypeId, count: u64, is_block: bool) -> Vec<Block> {
        let block = |columns, rows: u8| {
            vec![Block {
                columns,
                rows: count * u64::from(rows),
            }]
        };
        match (tree[ty], self) {
            (Type::Array { element, length }, _) => {
                self.blocks(tree, element, count * u64::from(length), is_block)
            }
            (Type::Struct(id), _) => {
                let fields = tree[id].fields.iter();
                fields
                    .flat_map(|it| self.blocks(tree, it.ty, count, is_block))
                    .collect()
            }
            (Type::Sampler(_), Samplers(_)) => block(4, 1),
            (Type::Numeric(shape), Attributes) => block(4, shape.columns),
            (Type::Numeric(shape), Uniforms(_)) if is_block && count > 1 => block(4, shape.columns),
            (Type::Numeric(shape), Uniforms(_) | Varyings) => match shape.rows.max(shape.columns) {
                _ if !shape.is_matrix() => block(shape.rows, 1),
                3 => block(3, 3),
                side => block(4, side),
            },
            _ => Vec::new(),
        }
    }

    /// How many the code names, the engine's own too, and the user's variable that takes the most.
    fn needed(self, compiled: &Compiled, platform: Platform) -> Option<(u64, &Variable)> {
        let stages = [&compiled.vertex, &compiled.fragment];
        let (tree, storage) = match self {
            Uniforms(stage) | Samplers(stage) => (stages[stage], Storage::Uniform),
            Varyings => (stages[1], Storage::Input),
            Attributes => (stages[0], Storage::Input),
        };
        // In the old version, `gl_FragCoord` and its like take a varying's room.
        let counts_built_ins = self == Varyings && !platform.has(Version::Es(300));
        let (mut all, mut largest) = (Vec::new(), None);
        for (_, own) in tree.interface(storage) {
            let is_in_block = storage == Storage::Uniform && own.block.is_some();
            if !own.used || is_in_block || own.builtin.is_some() && !counts_built_ins {
                continue;
            }
            let blocks = self.blocks(tree, own.ty, 1, compiled.engine.rules().translates);
            let size: u64 = blocks
                .iter()
                .map(|it| it.rows * u64::from(it.columns))
                .sum();
            let is_users = own.builtin.is_none() && !compiled.sources.is_hidden(own.span);
            if is_users && size > largest.map_or(0, |(most, _)| most) {
                largest = Some((size, own));
            }
            all.extend(blocks);
        }
        Some((rows_needed(all), largest?.1))
    }

    fn promised(self, limits: Limits, is_block: bool) -> u32 {
        match self {
            Uniforms(_) if is_block => BLOCK,
            Uniforms(stage) => limits.uniforms[stage],
            Samplers(stage) => limits.samplers[stage],
            Varyings => limits.varyings,
            Attributes => limits.attributes,
        }
    }

    /// Who needs them, what they are, and what to do.
    fn words(self) -> [&'static str; 3] {
        let stages = ["the vertex stage", "the fragment stage"];
        match self {
            Uniforms(stage) => [
                stages[stage],
                "uniform vector",
                "shorten the arrays, or send their numbers in a texture",
            ],
            Samplers(stage) => [
                stages[stage],
                "sampler",
                "put several pictures in one texture, or draw in two passes",
            ],
            Varyings => [
                stages[1],
                "varying vector",
                "work some out in the fragment stage, or join short ones into a `vec4`",
            ],
            Attributes => [stages[0], "attribute", "join short ones into a `vec4`"],
        }
    }
}

/// What is past a limit of the `platforms`. Unless ES 2 is among the `targets`, its limits are
/// notes, and that on uniforms, which every device far exceeds, is left out.
pub(super) fn find(
    compiled: &Compiled,
    files: &dyn Files,
    platforms: &[Platform],
    targets: &[Platform],
) -> Vec<Finding> {
    let (rules, version) = (compiled.engine.rules(), compiled.stages.declared_version());
    let mut all = Vec::new();
    for is_new in [true, false] {
        let is_concerned = |platform: &&Platform| {
            (platform.has(Version::Es(300)) || rules.translates) == is_new
                && platform.limits().is_some()
                && version.is_none_or(|version| platform.has(version))
                && (is_new || !rules.has_left_old_platforms || targets.contains(platform))
        };
        let concerned = Vec::from_iter(platforms.iter().filter(is_concerned).copied());
        let Some(&first) = concerned.first() else {
            continue;
        };
        let platform = if is_new { Platform::Gles3 } else { first };
        let excess = |compiled: &Compiled, resource: Resource| {
            let (needed, largest) = resource.needed(compiled, platform)?;
            let promised = resource.promised(platform.limits()?, rules.translates);
            let [who, what, advice] = resource.words();
            let is_grave = is_new || concerned.iter().any(|it| targets.contains(it));
            (is_grave || !matches!(resource, Uniforms(_))).then_some(())?;
            let severity = if is_grave {
                Severity::Warning
            } else {
                Severity::Note
            };
            let name = if is_new { "OpenGL ES 3" } else { "OpenGL ES 2" };
            let needs = counted(needed as usize, what);
            let message = format!("{who} needs {needs}, and {name} promises only {promised}");
            let names = Vec::from_iter(concerned.iter().map(|it| it.name())).join(", ");
            let finding = Diagnostic::new(severity, Code::DeviceLimit, message).at(largest.span);
            let finding = finding.hint(format!(
                "it does not load on a device with no more: {advice}"
            ));
            (needed > promised.into()).then(|| {
                Finding::new(
                    finding.hint(format!("this concerns {names}")),
                    &compiled.sources,
                )
            })
        };
        if RESOURCES.iter().any(|&it| excess(compiled, it).is_some()) {
            // `#ifdef GL_ES` may ask for less.
            let options = Options {
                platform,
                ..compiled.options.clone()
            };
            let there = compiled.engine.compile(files, &compiled.stages, &options);
            all.extend(
                RESOURCES
                    .iter()
                    .filter_map(|&it| excess(there.as_ref().unwrap_or(compiled), it)),
            );
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_vectors_share_rows_but_are_never_split() {
        let needed = |all: &[(u8, u64)]| {
            rows_needed(
                all.iter()
                    .map(|&(columns, rows)| Block { columns, rows })
                    .collect(),
            )
        };
        assert_eq!(needed(&[(3, 8), (1, 8)]), 8);
        assert_eq!(needed(&[(3, 8), (2, 1)]), 9);
        assert_eq!(needed(&[(2, 5), (2, 3), (2, 2)]), 5);
        assert_eq!(needed(&[(1, 30), (1, 1)]), 30);
        assert_eq!(
            needed(&[
                (4, 1),
                (3, 3),
                (2, 3),
                (2, 2),
                (2, 1),
                (1, 3),
                (1, 2),
                (1, 1)
            ]),
            8
        );
    }
}
