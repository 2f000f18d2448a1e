//! Lua's own functions.

use shadewright_engines::Term;

use crate::reader::script::arithmetic;
use crate::reader::script::evaluate::Evaluator;
use crate::reader::script::scripts::Source;
use crate::reader::script::tree::{Expr, Node, Routine, Script};
use crate::reader::script::value::{Assumed, Part, Text, Val};

pub(super) const GLOBALS: &str = "love math string table os require dofile tonumber tostring type \
    unpack setmetatable assert";
pub(super) const FUNCTIONS: &str = "require dofile type unpack setmetatable assert random clock \
    format gsub concat lower upper";

/// The most scripts that a circle of `require` is looked for through.
const LONGEST_CIRCLE: usize = 24;

pub(super) fn call<'a>(
    of: &mut Evaluator<'a>,
    name: &str,
    arguments: &[Val<'a>],
    call: Node<'a>,
) -> Vec<Val<'a>> {
    let mut items = |list| {
        of.items(list, &Assumed::default())
            .into_iter()
            .map(|it| it.vals)
    };
    let val = match (name, arguments) {
        ("require" | "dofile", [Val::Text(name), ..]) => return require(of, name, call),
        ("unpack", [list]) => return items(list).map(|it| Val::Several(it.into())).collect(),
        ("setmetatable" | "assert", [first, ..]) => first.clone(),
        ("clock", []) => Term::Time.into(),
        ("random", []) => arithmetic::random(&0.0.into(), &1.0.into(), false),
        ("random", [high]) => arithmetic::random(&1.0.into(), high, true),
        ("random", [low, high]) => arithmetic::random(low, high, true),
        ("type", [val]) => Val::Text(Text::of(match val {
            Val::Nil => "nil",
            Val::Truth(_) => "boolean",
            Val::Number(_) => "number",
            Val::Text(_) => "string",
            Val::Table(..) => "table",
            Val::Function(..) => "function",
            _ => return Vec::new(),
        })),
        ("format", [Val::Text(form), rest @ ..]) => Val::Text(format(form, rest)),
        ("gsub", [text, from, to])
            if [from, to]
                .iter()
                .all(|it| it.plain().is_some_and(|it| it.trim().is_empty())) =>
        {
            text.clone()
        }
        ("gsub", [Val::Text(text), from, to]) => Val::Text(
            as_macro(text, from, to)
                .map_or_else(|| text.join(&Text::gap()), |line| line.join(text)),
        ),
        ("gsub", [Val::Text(text), ..]) => Val::Text(text.join(&Text::gap())),
        ("lower" | "upper", [text]) => Val::Text(match (name, text.plain()) {
            ("lower", Some(text)) => Text::of(text.to_lowercase()),
            (_, text) => text.map_or(Text::gap(), |it| Text::of(it.to_uppercase())),
        }),
        ("concat", [list, rest @ ..]) => {
            let between = rest.first().map_or(Text::default(), Val::text);
            // A table with a name may be added to.
            let is_written = call
                .arguments()
                .iter()
                .any(|it| matches!(it.expr(), Expr::Table(_)));
            let end = if is_written {
                Text::default()
            } else {
                Text::gap()
            };
            let join = |all: Vec<Val<'a>>| {
                all.iter()
                    .map(Val::text)
                    .reduce(|a, b| a.join(&between).join(&b))
            };
            return items(list)
                .filter_map(join)
                .map(|it| Val::Text(it.join(&end)))
                .collect();
        }
        _ => Val::Unknown,
    };
    vec![val]
}

/// The line that does to a file what replacing a word in capitals does.
fn as_macro<'a>(text: &Text<'a>, from: &Val<'a>, to: &Val<'a>) -> Option<Text<'a>> {
    let (from, to) = (from.plain()?, to.text().plain()?);
    let is_word = from.len() > 1 && from.bytes().all(|it| it.is_ascii_uppercase() || it == b'_');
    let is_file = matches!(text.0.last(), Some(Part::File(_)));
    (is_word && is_file && !to.contains('\n')).then(|| Text::of(format!("#define {from} {to}\n")))
}

/// `string.format`, for `%s`, `%d`, `%f` and `%.2f`.
fn format<'a>(form: &Text<'a>, values: &[Val<'a>]) -> Text<'a> {
    let [Part::Plain(text, spelled)] = &form.0[..] else {
        return form.join(&Text::gap());
    };
    let plain = |text: &str| Text([Part::Plain(text.into(), *spelled)].into());
    let (mut all, mut rest, mut values) = (Text::default(), &**text, values.iter());
    while let Some((before, after)) = rest.split_once('%') {
        let length = after.find(|it: char| it.is_ascii_alphabetic() || it == '%');
        let Some((flags, tail)) = length.map(|it| after.split_at(it)) else {
            break;
        };
        let value = (!tail.starts_with('%')).then(|| values.next()).flatten();
        let digits = flags
            .strip_prefix('.')
            .map_or(Some(6), |it| it.parse::<u8>().ok());
        let own = match (&tail[..1], value, value.and_then(Val::known), digits) {
            ("%", ..) => Text::of("%"),
            ("s" | "d" | "i" | "g", Some(value), ..) if flags.is_empty() => value.text(),
            ("f", _, Some(number), Some(digits)) => Text::of(format!("{number:.*}", digits.into())),
            _ => Text::gap(),
        };
        (all, rest) = (all.join(&plain(before)).join(&own), &tail[1..]);
    }
    all.join(&plain(rest))
}

/// The script that a module's name means: of those whose paths end so, the shortest.
fn module<'a>(of: &Evaluator<'a>, name: &Text<'_>, from: &Script) -> Option<&'a Source> {
    let (name, is_whole) = name.ending();
    let name = name.strip_suffix(".lua").unwrap_or(&name).replace('.', "/");
    let name = Some(name.trim_start_matches('/')).filter(|it| !it.is_empty())?;
    let [own, folder] = [".lua", "/init.lua"].map(|it| format!("{name}{it}"));
    let (all, near) = (of.scripts.all(), from.file.name().bytes());
    let ends = |it: &&Source| {
        it.file
            .name()
            .contains(name.rsplit('/').next().unwrap_or(name))
    };
    let all = all
        .filter(ends)
        .filter(|it| it.path().ends_with(&own) || it.path().ends_with(&folder));
    all.min_by_key(|it| {
        let shared = near
            .clone()
            .zip(it.file.name().bytes())
            .take_while(|(a, b)| a == b);
        (
            std::cmp::Reverse(if is_whole { 0 } else { shared.count() }),
            it.file.name().len(),
        )
    })
}

fn require<'a>(of: &mut Evaluator<'a>, name: &Text<'a>, call: Node<'a>) -> Vec<Val<'a>> {
    let Some(script) = module(of, name, call.script).and_then(|it| of.open(it)) else {
        return Vec::new();
    };
    if call.block() == 0 && of.is_first_visit(call) && leads_to(of, script, call.script) {
        let name = script.file.name();
        of.note(
            call,
            format!("{name} requires this script in turn, which Lua refuses"),
        );
    }
    let facts = of.returned(Routine { script, index: 0 }, &Assumed::default());
    facts.into_iter().map(|it| it.val).collect()
}

/// Whether loading one script surely loads another.
fn leads_to<'a>(of: &mut Evaluator<'a>, first: &'a Script, goal: &Script) -> bool {
    let mut all = vec![first];
    for at in 0..LONGEST_CIRCLE {
        let Some(&script) = all.get(at) else { break };
        if std::ptr::eq(script, goal) {
            return true;
        }
        for call in script
            .calls_of("require")
            .filter(|it| it.block() == 0)
            .take(LONGEST_CIRCLE)
        {
            if let Some(Expr::Text(name)) = call.arguments().first().map(|it| it.expr())
                && all.len() < LONGEST_CIRCLE
                && let Some(next) =
                    module(of, &Text::of(name.clone()), script).and_then(|it| of.open(it))
                && !all.iter().any(|it| std::ptr::eq(*it, next))
            {
                all.push(next);
            }
        }
    }
    false
}
