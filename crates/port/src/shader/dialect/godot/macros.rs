//! Godot 3 has no preprocessor, and that of Godot 4 replaces text a line at a time.

use std::collections::HashSet;

use shadewright_glsl::syntax::Directive;
use shadewright_rewrite::{Draft, Edit, Item, Parsed, Result, Token, Tokens};

use crate::shader::lift;

/// Writes out every macro. One that is a number becomes a constant.
pub(super) fn for_3(draft: &mut Draft) -> Result<()> {
    lift::settle(draft, true)?;
    let inactive = draft.parse()?.inactive();
    draft.respell(|_, tokens| {
        let items = tokens.items(&inactive);
        let named = tokens
            .directives()
            .filter_map(|it| Some(it.rest.first()?.text));
        let named: Vec<_> = named.collect();
        let constant = |item: &Item<'_>| {
            let words = item.words();
            let (["#", _, name, value], Some(last)) = (&words[..], item.tokens.last()) else {
                return None;
            };
            let is_only = named.iter().filter(|it| *it == name).count() == 1;
            let is_float = value.contains(['.', 'e']) && !value.starts_with("0x");
            let ty = if is_float { "float" } else { "int" };
            (last.is_number() && is_only && !value.ends_with(['u', 'U']))
                .then(|| Edit::replace(item.range(), format!("const {ty} {name} = {value};")))
        };
        items.iter().filter_map(constant).collect()
    });
    draft.expand(|_, _| true)?;
    draft.respell(|text, tokens| {
        tokens
            .directives()
            .map(|it| text.removal(it.range))
            .collect()
    });
    Ok(())
}

/// Keeps only the macros and the `#if`s that Godot 4 reads as GLSL does.
pub(super) fn for_4(draft: &mut Draft) -> Result<()> {
    rename_recursive(draft);
    let mut last = HashSet::new();
    loop {
        let parsed = draft.parse()?;
        let (tokens, wanted) = (parsed.tokens(), misread(&parsed));
        let all = definitions(&tokens);
        let is_lost = |line: Directive<'_>| {
            let tests_wanted = line.rest.iter().any(|it| wanted.contains(it.text));
            match line.name {
                "if" | "elif" => tests_wanted || !is_plain_test(&line, &all),
                "ifdef" | "ifndef" => tests_wanted,
                _ => false,
            }
        };
        if tokens.directives().any(is_lost) {
            lift::settle(draft, true)?;
        }
        // What is written out may hold uses of others.
        if wanted.is_subset(&last) {
            break;
        }
        draft.expand(|_, it| wanted.contains(it.name.text))?;
        last.extend(wanted);
    }
    draft.respell(|text, tokens| {
        let all = definitions(tokens);
        let edit = |line: Directive<'_>| {
            let is_defined = |name: &Token<'_>| all.iter().any(|it| it.name.text == name.text);
            if line.name.is_empty() || line.name == "undef" && !line.rest.iter().any(is_defined) {
                return Some(text.removal(line.range));
            }
            let gap = line.range.start + 1..tokens[tokens.index_at(line.range.start) + 1].start;
            (!gap.is_empty()).then(|| Edit::replace(gap, ""))
        };
        tokens.directives().filter_map(edit).collect()
    });
    Ok(())
}

/// A `#define`, be it compiled or not.
struct Definition<'a> {
    name: Token<'a>,
    /// `None` for one without brackets.
    parameters: Option<Vec<&'a str>>,
    body: Vec<Token<'a>>,
}

fn definitions<'a>(tokens: &Tokens<'a>) -> Vec<Definition<'a>> {
    let definition = |line: Directive<'a>| {
        let (&name, rest) = line.rest.split_first().filter(|_| line.name == "define")?;
        let has_brackets =
            (rest.first()).is_some_and(|it| it.text == "(" && it.start == name.end());
        let close = rest.iter().position(|it| it.text == ")");
        let close = close.filter(|_| has_brackets);
        let words = |close| rest[..close].iter().filter(|it: &&Token<'a>| it.is_word());
        Some(Definition {
            name,
            parameters: close.map(|close| words(close).map(|it| it.text).collect()),
            body: rest[close.map_or(0, |it| it + 1)..].to_vec(),
        })
    };
    tokens.directives().filter_map(definition).collect()
}

/// Godot would expand `#define sin(x) sin(x * 2.0)` for ever, so such a macro gets another name.
fn rename_recursive(draft: &mut Draft) {
    let names = draft.clone();
    draft.respell(|_, tokens| {
        let mut edits = Vec::new();
        for own in definitions(tokens) {
            let name = own.name.text;
            let is_parameter = own.parameters.iter().flatten().any(|it| *it == name);
            if is_parameter || own.body.iter().all(|it| it.text != name) {
                continue;
            }
            let is_undef = |&at: &usize| tokens.before(at) == "undef";
            let later = || (tokens.words(name)).filter(|&at| tokens[at].start >= own.name.start);
            let end = later().find(is_undef).unwrap_or(usize::MAX);
            let uses = later().filter(|&at| match tokens[at].directive {
                hash if hash == own.name.directive => tokens[at].start == own.name.start,
                _ => at <= end && (own.parameters.is_none() || tokens.text(at + 1) == "("),
            });
            edits.extend(tokens.replacing(uses, &names.free_name(&format!("{name}_"))));
        }
        edits
    });
}

/// The macros that Godot would refuse, or expand to something else.
fn misread(parsed: &Parsed) -> HashSet<String> {
    let tokens = parsed.tokens();
    let all = definitions(&tokens);
    let named = |word: &str| all.iter().find(|it| it.name.text == word);
    let lacks_arguments = |token: &Token<'_>| {
        named(token.text).is_some_and(|it| it.parameters.is_some())
            && tokens.text(tokens.index_at(token.start) + 1) != "("
    };
    let brings_words =
        |word: &str| named(word).is_some_and(|it| it.body.iter().any(|token| token.is_word()));
    let is_misread_use = |at: usize, parameters: &[&str]| {
        let Some((arguments, close)) = tokens.call(at) else {
            return !matches!(tokens.before(at), "ifdef" | "ifndef" | "undef");
        };
        // Each argument is put in before the next parameter is looked for.
        let is_changed = arguments.iter().enumerate().any(|(number, run)| {
            let later = parameters.get(number + 1..).unwrap_or_default();
            let is_unknown = |word| tokens[at].directive.is_some() || brings_words(word);
            let mut words = tokens[run.clone()].iter().filter(|it| it.is_word());
            words.any(|it| {
                lacks_arguments(it)
                    || later.contains(&it.text)
                    || !later.is_empty() && is_unknown(it.text)
            })
        });
        is_changed || parsed.text[tokens.bytes(at..close + 1)].contains(['\n', '\r'])
    };
    let is_misread = |own: &&Definition<'_>| {
        let name = own.name.text;
        let defines = parsed.shader.defines.iter();
        let mut uses = tokens
            .words(name)
            .filter(|&at| tokens.before(at) != "define");
        defines
            .filter(|it| parsed.sources.text(it.name) == name)
            .count()
            > 1
            || own
                .body
                .iter()
                .any(|it| it.text == "##" || lacks_arguments(it))
            || (own.parameters.as_ref())
                .is_some_and(|it| it.is_empty() || uses.any(|at| is_misread_use(at, it)))
    };
    let wanted = all.iter().filter(is_misread);
    wanted.map(|it| it.name.text.to_owned()).collect()
}

/// Godot works out an `#if` as GDScript, which agrees with GLSL on tests of plain numbers.
fn is_plain_test(line: &Directive<'_>, all: &[Definition<'_>]) -> bool {
    let is_decimal = |word: &str| word.parse().is_ok_and(|it: i32| it.to_string() == word);
    let is_number = |word: &str| {
        let mut own = all.iter().filter(|it| it.name.text == word).peekable();
        is_decimal(word)
            || own.peek().is_some()
                && own.all(|it| matches!(it.body[..], [only] if is_decimal(only.text)))
    };
    let words = Vec::from_iter(line.rest.iter().map(|it| it.text));
    let mut tests = words.split(|it| matches!(*it, "&&" | "||"));
    tests.all(|test| match *test {
        ["defined", "(", _, ")"] | ["!", "defined", "(", _, ")"] => true,
        [only] | ["!", only] => is_number(only),
        [left, "==" | "!=" | "<" | ">" | "<=" | ">=", right] => is_number(left) && is_number(right),
        _ => false,
    })
}
