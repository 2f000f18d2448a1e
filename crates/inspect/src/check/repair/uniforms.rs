//! Uniforms' initial values, which GLSL ES lacks.

use std::collections::HashSet;

use shadewright_engines::{Compiled, Platform};
use shadewright_glsl::Shader;
use shadewright_glsl::tree::{Scalar, Shape, Type, Variable};
use shadewright_rewrite::lower::uniform_initialiser;
use shadewright_rewrite::{Edit, Item, Token, Tokens};
use shadewright_source::{Code, Diagnostic, FileId, Fix, Severity, SourceFile, Span};

use super::site::Site;

/// What a repair's comment has before the call that the game must make.
const MUST_CALL: &str = "// the game must call ";
const SET_WITH: &str = "; set it with ";

/// The shape of a uniform's elements, and the numbers of its initial value.
fn value(stage: &Shader, uniform: &Variable) -> Option<(Shape, Vec<String>)> {
    let shape = stage.types.shape(match stage[uniform.ty] {
        Type::Array { element, .. } => element,
        _ => uniform.ty,
    })?;
    let number = |&bits: &u32| match shape.scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::Int => (bits as i32).to_string(),
        Scalar::Uint => bits.to_string(),
        Scalar::Float => f32::from_bits(bits).to_string(),
    };
    Some((shape, uniform.value.as_ref()?.iter().map(number).collect()))
}

/// Leaves the value to the game where GLSL ES is compiled, and says what the game must call.
pub(super) fn send_instead(site: &Site<'_>, diagnostic: &mut Diagnostic) -> Option<Fix> {
    let (compiled, (stage, all)) = (site.compiled, site.declared()?);
    let (pass, shader, text) = (&stage.pass, &stage.pass.shader, site.text);
    let mut given = all.to_vec();
    given.retain(|&id| shader[id].initialiser.is_some());
    let (mut calls, mut values) = (Vec::new(), Vec::new());
    for uniform in given.iter().map(|&id| &shader[id]) {
        let (shape, numbers) = value(shader, uniform)?;
        let call = (compiled.engine.rules().set_uniform)(&uniform.name, shape, &numbers);
        calls.extend(
            numbers
                .iter()
                .any(|it| it != "0" && it != "false")
                .then_some(call),
        );
        values.extend(numbers);
    }
    let (calls, values) = (calls.join(" "), values.join(", "));
    diagnostic.hints.clear();
    if !calls.is_empty() {
        *diagnostic = diagnostic.clone().hint(format!(
            "without its initial value it is 0, so the game must set it: {calls}"
        ));
    }
    let removals: Option<Vec<_>> = given
        .iter()
        .map(|&id| uniform_initialiser(pass, id))
        .collect();
    let own = pass.place(shader[*all.first()?].declaration);
    let mut removals = pass.take_edits().and(removals)?.concat();
    // Where we draw the desktop with `GL_ES` defined, a comment gives us the value that the game will.
    let comment = match (shader.version.is_es(), calls.is_empty()) {
        (false, true) => String::new(),
        (false, false) => format!(" {MUST_CALL}{calls}"),
        _ if all.len() > 1 => return None,
        (true, true) => format!(" // = {values}"),
        (true, false) => format!(" // = {values}{SET_WITH}{calls}"),
    };
    let end = text.end_after(own.end).filter(|&end| end < site.code.end);
    let desktop = compiled.engine.builds(&compiled.stages, Platform::Desktop);
    if desktop.iter().any(|build| build.version.is_es()) {
        removals.push(Edit::insert(end.and(Some(own.end))?, comment));
        return site.fix("move the value into a comment", removals);
    }
    let (bare, indent) = (
        &*text.edited_part(own.clone(), removals),
        text.indent(own.start),
    );
    let gap = |is_needless| if is_needless { "" } else { "\n" };
    let (before, after) = (gap(text.starts_line(own.start)), gap(end.is_some()));
    let opening = format!("{before}#ifdef GL_ES\n{indent}{bare}{comment}\n{indent}#else\n{indent}");
    let closing = format!("\n{indent}#endif{after}");
    let edits = Edit::around(own.start..end.unwrap_or(own.end), opening, &closing);
    site.fix("keep the value for the desktop alone", edits)
}

/// The uniforms whose declarations show that the game must set them, where GLSL ES is compiled.
pub(in crate::check) fn unsent(compiled: &Compiled) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    let files = compiled.sources.files().filter(|(_, file)| {
        let has_sign = ["GL_ES", MUST_CALL, SET_WITH]
            .iter()
            .any(|it| file.code().contains(it));
        !file.is_hidden() && has_sign && seen.insert((file.name(), file.code_range()))
    });
    files.flat_map(|(id, file)| unsent_in(id, file)).collect()
}

fn unsent_in(id: FileId, file: &SourceFile) -> Vec<Diagnostic> {
    let (text, code) = (file.text(), file.code_range());
    let tokens = Tokens::of_part(text, code.clone());
    let mut items = tokens.items(&[]);
    items.retain(|item| matches!(item.tokens[0].text, "uniform" | "extern"));
    let has_value = |item: &Item<'_>| {
        let is_not_zero = |it: &Token<'_>| match it.is_number() {
            true => it.text.trim_end_matches(['f', 'F', 'u']).parse() != Ok(0.0),
            false => it.text == "true",
        };
        item.tokens
            .iter()
            .skip_while(|it| it.text != "=")
            .any(is_not_zero)
    };
    let given: HashSet<_> = items
        .iter()
        .filter(|it| has_value(it))
        .flat_map(|it| &it.names)
        .collect();
    // A script around the shader may set it already. That is too weak a sign to end a warning.
    let quoted = [&text[..code.start], &text[code.end..]].map(|it| it.split(['"', '\'']));
    let quoted: HashSet<_> = quoted.into_iter().flatten().collect();
    let finding = |item: &Item<'_>| {
        let line = text[item.range().end..code.end]
            .split(['\n', '\r'])
            .next()?;
        let call = [MUST_CALL, SET_WITH]
            .iter()
            .find_map(|it| Some(line.split_once(it)?.1.trim_end()));
        let mut unset = (item.names.iter()).filter(|it| call.is_some() || !quoted.contains(*it));
        let name =
            unset.find(|it| given.contains(it) || call.is_some() && item.names.len() == 1)?;
        let place = item.tokens.iter().find(|it| it.text == *name)?.range();
        let message =
            format!("`{name}` has no initial value here, so it is 0 until the game sets it");
        let finding = |severity| {
            Diagnostic::new(severity, Code::SendUniform, message).at(Span::new(id, place))
        };
        Some(match call {
            Some(call) => finding(Severity::Warning).hint(format!(
                "add this to the game, and then take it out of the comment: {call}"
            )),
            None => finding(Severity::Note)
                .hint("another branch gives it a value, which the game must send for this one"),
        })
    };
    let bare = items
        .iter()
        .filter(|item| item.tokens.iter().all(|it| it.text != "="));
    bare.filter_map(finding).collect()
}
