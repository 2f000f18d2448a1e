//! Each feature's answer, in the protocol's types. Where there is no shader it is `None`, so that
//! an editor asks the server of the language around.

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, Color, ColorInformation, ColorPresentation,
    ColorPresentationParams, CompletionItem, CompletionItemKind, CompletionParams,
    CompletionTextEdit, DocumentHighlight, DocumentSymbol, Documentation, Hover, HoverContents,
    Location, ParameterInformation, ParameterLabel, Position, Range, ReferenceParams, RenameParams,
    SemanticToken, SemanticTokens, SignatureHelp, SignatureInformation, SymbolKind,
    TextDocumentPositionParams as At, TextEdit, WorkspaceEdit,
};
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use shadewright_ide::{Kind, Problem, Symbol};

use crate::lines::Encoding;
use crate::snapshot::Snapshot;

#[rustfmt::skip]
pub(crate) const TOKEN_TYPES: [&str; 13] = [
    "variable", "keyword", "type", "struct", "property", "function", "macro", "parameter",
    "decorator", "number", "comment", "string", "operator",
];
#[rustfmt::skip]
pub(crate) const TOKEN_MODIFIERS: [&str; 7] = [
    "declaration", "defaultLibrary", "readonly", "uniform", "varying", "attribute", "output",
];

/// A kind's token type and modifiers, and its icons.
fn style(
    kind: Kind,
) -> (
    &'static str,
    &'static [&'static str],
    CompletionItemKind,
    SymbolKind,
) {
    use {CompletionItemKind as C, SymbolKind as S};
    match kind {
        Kind::Keyword | Kind::Directive => ("keyword", &[], C::KEYWORD, S::KEY),
        Kind::Type => ("type", &[], C::CLASS, S::CLASS),
        Kind::Struct => ("struct", &[], C::STRUCT, S::STRUCT),
        Kind::Field => ("property", &[], C::FIELD, S::FIELD),
        Kind::Function => ("function", &[], C::FUNCTION, S::FUNCTION),
        Kind::Macro => ("macro", &[], C::CONSTANT, S::CONSTANT),
        Kind::Parameter => ("parameter", &[], C::VARIABLE, S::VARIABLE),
        Kind::Local | Kind::Global => ("variable", &[], C::VARIABLE, S::VARIABLE),
        Kind::Constant => ("variable", &["readonly"], C::CONSTANT, S::CONSTANT),
        Kind::Uniform => (
            "variable",
            &["readonly", "uniform"],
            C::PROPERTY,
            S::PROPERTY,
        ),
        Kind::Varying => ("variable", &["varying"], C::VARIABLE, S::VARIABLE),
        Kind::Attribute => (
            "variable",
            &["readonly", "attribute"],
            C::VARIABLE,
            S::VARIABLE,
        ),
        Kind::Output => ("variable", &["output"], C::VARIABLE, S::VARIABLE),
        Kind::Hint => ("decorator", &[], C::ENUM_MEMBER, S::ENUM_MEMBER),
        Kind::File => ("string", &[], C::FILE, S::FILE),
        Kind::Folder => ("string", &[], C::FOLDER, S::FILE),
        Kind::Key => ("property", &[], C::PROPERTY, S::KEY),
        Kind::Number => ("number", &[], C::VALUE, S::NUMBER),
        Kind::Comment => ("comment", &[], C::TEXT, S::STRING),
        Kind::Text => ("string", &[], C::TEXT, S::STRING),
        Kind::Operator => ("operator", &[], C::OPERATOR, S::OPERATOR),
    }
}

fn any<T>(all: impl IntoIterator<Item = T>) -> Option<Vec<T>> {
    Some(Vec::from_iter(all)).filter(|all| !all.is_empty())
}

fn documentation(it: &Snapshot, about: String) -> Option<Documentation> {
    (!about.is_empty()).then(|| Documentation::MarkupContent(it.client.markup(about)))
}

pub(crate) fn completion(it: &Snapshot, params: CompletionParams) -> Option<Vec<CompletionItem>> {
    let mut found = (it.document).complete(it.offset(&params.text_document_position));
    // These start a path or a hint, but in ordinary code they are operators.
    let trigger = params.context.and_then(|it| it.trigger_character);
    if matches!(trigger.as_deref(), Some("<" | "/" | ":")) {
        let is_wanted = |kind| matches!(kind, Kind::File | Kind::Folder | Kind::Hint);
        found.items.retain(|it| is_wanted(it.kind));
    }
    let range = it.lines.range(&found.replace);
    any(
        (found.items.into_iter().enumerate()).map(|(rank, item)| CompletionItem {
            text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(
                range,
                item.label.clone(),
            ))),
            label: item.label,
            kind: Some(style(item.kind).2),
            detail: Some(item.detail).filter(|detail| !detail.is_empty()),
            documentation: documentation(it, item.about),
            sort_text: Some(format!("{rank:05}")),
            ..CompletionItem::default()
        }),
    )
}

pub(crate) fn signature(it: &Snapshot, at: At) -> Option<SignatureHelp> {
    let found = it.document.signature(it.offset(&at))?;
    let signatures = found.all.into_iter().map(|own| {
        let units = |end: usize| match it.client.encoding {
            Encoding::Utf8 => end as u32,
            Encoding::Utf16 => own.label[..end].encode_utf16().count() as u32,
        };
        let parameters = own.parameters.iter().map(|bytes| ParameterInformation {
            label: ParameterLabel::LabelOffsets([bytes.start, bytes.end].map(units)),
            documentation: None,
        });
        SignatureInformation {
            parameters: Some(parameters.collect()),
            label: own.label,
            documentation: documentation(it, own.about),
            active_parameter: None,
        }
    });
    Some(SignatureHelp {
        signatures: signatures.collect(),
        active_signature: Some(found.active as u32),
        active_parameter: Some(found.parameter as u32),
    })
}

pub(crate) fn hover(it: &Snapshot, at: &At) -> Option<Hover> {
    let found = it.document.hover(it.offset(at))?;
    let code = match it.client.reads_markdown && !found.code.is_empty() {
        true => format!("```glsl\n{}\n```", found.code),
        false => found.code,
    };
    let text = format!("{code}\n\n{}", found.about);
    Some(Hover {
        contents: HoverContents::Markup(it.client.markup(text.trim().into())),
        range: Some(it.lines.range(&found.range)),
    })
}

pub(crate) fn definition(it: &Snapshot, at: At) -> Result<Option<Vec<Location>>, String> {
    let found = it.document.definition(it.offset(&at));
    Ok(any(found.iter().filter_map(|each| it.location(each))))
}

pub(crate) fn references(
    it: &Snapshot,
    params: ReferenceParams,
) -> Result<Option<Vec<Location>>, String> {
    let mut found = (it.document).references(it.offset(&params.text_document_position));
    found.retain(|each| params.context.include_declaration || !each.is_declaration);
    Ok(any(found
        .iter()
        .filter_map(|each| it.location(&each.location))))
}

pub(crate) fn highlights(it: &Snapshot, at: At) -> Option<Vec<DocumentHighlight>> {
    let found = it.document.highlights(it.offset(&at));
    any(found.iter().map(|bytes| DocumentHighlight {
        range: it.lines.range(bytes),
        kind: None,
    }))
}

/// Whether it is in a script, and in no shader there.
fn is_anothers(it: &Snapshot, at: usize) -> bool {
    shadewright_source::Kind::of(it.document.path()).is_host()
        && it.document.highlights(at).is_empty()
        && it.document.hover(at).is_none()
}

pub(crate) fn prepare_rename(it: &Snapshot, at: At) -> Result<Option<Range>, String> {
    match it.document.prepare_rename(it.offset(&at)) {
        Ok(bytes) => Ok(Some(it.lines.range(&bytes))),
        Err(_) if is_anothers(it, it.offset(&at)) => Ok(None),
        Err(refusal) => Err(refusal.0),
    }
}

pub(crate) fn rename(it: &Snapshot, params: RenameParams) -> Result<Option<WorkspaceEdit>, String> {
    let at = it.offset(&params.text_document_position);
    let unplaced = "one of the files that use this name cannot be read";
    match it.document.rename(at, &params.new_name) {
        Ok(edits) => it.workspace_edit(&edits).ok_or(unplaced.into()).map(Some),
        Err(_) if is_anothers(it, at) => Ok(None),
        Err(refusal) => Err(refusal.0),
    }
}

pub(crate) fn symbols(it: &Snapshot, _: IgnoredAny) -> Option<Vec<DocumentSymbol>> {
    outline(it, it.document.symbols())
}

fn outline(it: &Snapshot, symbols: Vec<Symbol>) -> Option<Vec<DocumentSymbol>> {
    // VS Code drops the whole outline for an empty name, or one outside its symbol.
    let named = symbols
        .into_iter()
        .filter(|own| !own.name.trim().is_empty());
    any(named.map(|own| {
        let (whole, name) = (own.range, own.name_range);
        #[expect(deprecated, reason = "the field has no default")]
        DocumentSymbol {
            name: own.name,
            detail: Some(own.detail),
            kind: style(own.kind).3,
            tags: None,
            deprecated: None,
            range: (it.lines).range(&(whole.start.min(name.start)..whole.end.max(name.end))),
            selection_range: it.lines.range(&name),
            children: outline(it, own.children),
        }
    }))
}

pub(crate) fn tokens(it: &Snapshot, _: IgnoredAny) -> Option<SemanticTokens> {
    let index = |all: &[&str], name| all.iter().position(|own| *own == name).unwrap_or(0) as u32;
    let mut last = Position::default();
    let data = it.document.tokens().into_iter().filter_map(|token| {
        let Range { start, end } = it.lines.range(&token.range);
        (last <= start && start < end && start.line == end.line).then_some(())?;
        let before = std::mem::replace(&mut last, start);
        let (name, modifiers, ..) = style(token.kind);
        let modifiers = (modifiers.iter().copied())
            .chain(token.is_declaration.then_some("declaration"))
            .chain(token.is_built_in.then_some("defaultLibrary"));
        Some(SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character - before.character * u32::from(before.line == start.line),
            length: end.character - start.character,
            token_type: index(&TOKEN_TYPES, name),
            token_modifiers_bitset: modifiers.map(|own| 1 << index(&TOKEN_MODIFIERS, own)).sum(),
        })
    });
    any(data).map(|data| SemanticTokens {
        result_id: None,
        data,
    })
}

pub(crate) fn colours(it: &Snapshot, _: IgnoredAny) -> Vec<ColorInformation> {
    Vec::from_iter(it.document.swatches().into_iter().map(|swatch| {
        let [red, green, blue, alpha] = swatch.colour;
        ColorInformation {
            range: it.lines.range(&swatch.range),
            color: Color {
                red,
                green,
                blue,
                alpha,
            },
        }
    }))
}

pub(crate) fn recolour(it: &Snapshot, params: ColorPresentationParams) -> Vec<ColorPresentation> {
    let Color {
        red,
        green,
        blue,
        alpha,
    } = params.color;
    let text = (it.document).recolour(it.lines.bytes(params.range), [red, green, blue, alpha]);
    Vec::from_iter(text.map(|text| ColorPresentation {
        label: text.clone(),
        text_edit: Some(TextEdit::new(params.range, text)),
        additional_text_edits: None,
    }))
}

pub(crate) fn quick_fixes(
    it: &Snapshot,
    params: CodeActionParams,
    problems: &[Problem],
) -> Option<Vec<CodeAction>> {
    let asked = it.lines.bytes(params.range);
    let here = (problems.iter())
        .filter(|own| own.range.start <= asked.end && asked.start <= own.range.end);
    let mut actions: Vec<CodeAction> = Vec::new();
    for (problem, fix) in here.filter_map(|own| Some((own, own.fix.as_ref()?))) {
        let edit = it.workspace_edit(&fix.edits);
        // One repair may mend several faults.
        if edit.is_some() && actions.iter().all(|other| other.edit != edit) {
            let mut title = fix.title.replace('`', "'");
            title.get_mut(..1).map(str::make_ascii_uppercase);
            actions.push(CodeAction {
                title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![it.diagnostic(problem)]),
                edit,
                is_preferred: Some(true),
                ..CodeAction::default()
            });
        }
    }
    any(actions)
}

/// `shadewright/input`: what the command line calls the shader at a place, and the folder of its game.
pub(crate) fn input(it: &Snapshot, at: At) -> Value {
    let first = || it.document.inputs().into_iter().next();
    let input = it.document.input_at(it.offset(&at)).or_else(first);
    let game = shadewright_core::live::game_of(it.document.path());
    json!({ "input": input, "game": game })
}
