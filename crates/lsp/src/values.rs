//! A value's picture in a hover, and one pixel's values as inlay hints.

use std::path::PathBuf;
use std::sync::OnceLock;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use lsp_types::{
    Hover, HoverContents, InlayHint, InlayHintLabel, InlayHintParams, InlayHintTooltip,
    TextDocumentPositionParams as At,
};
use shadewright_core::{Cancel, RendererOptions};
use shadewright_ide::values::{self, LineValues, Thumbnail, View};

use crate::snapshot::Snapshot;
use crate::uri;

fn view(it: &Snapshot) -> View {
    let settings = &it.client.settings;
    let is_part = |file: PathBuf| {
        let is_its = |input: &PathBuf| *input == file;
        it.document.path() == file || it.document.inputs().iter().any(is_its)
    };
    let picked = settings.picked.as_ref().filter(|picked| {
        let uri = uri::escaped(&picked.only_for);
        uri == it.uri.as_str() || uri::to_path(&uri).is_some_and(is_part)
    });
    View {
        pixel: picked.map(|it| it.pixel).or(settings.pixel),
        time: picked.and_then(|it| it.time).unwrap_or(settings.time),
        size: picked.and_then(|it| it.size).or(settings.size),
    }
}

pub(crate) fn has_value(it: &Snapshot, at: &At) -> bool {
    values::expression_at(&it.document, it.offset(at)).is_some()
}

/// `plain`, and below it the value of the expression there.
pub(crate) fn hover(
    it: &Snapshot,
    at: At,
    plain: Option<Hover>,
    renderer: RendererOptions,
    cancel: &Cancel,
) -> Option<Hover> {
    let found = values::over_frame(&it.document, it.offset(&at), &view(it), renderer, cancel);
    let Some(found) = found else {
        return plain;
    };
    let shows_pictures = it.client.settings.pictures && it.client.reads_markdown;
    let picture = found.picture.as_ref().filter(|_| shows_pictures);
    let mut parts = vec![found.heading];
    if let Some((address, key)) = picture.and_then(|it| Some((data_uri(it)?, &it.key))) {
        parts.extend([
            format!("![its value at each pixel]({address})"),
            key.clone(),
        ]);
    }
    parts.extend(found.facts);
    Some(Hover {
        range: Some(it.lines.range(&found.range)),
        ..extended(it, plain, &parts.join("\n\n"))
    })
}

pub(crate) fn too_slow(it: &Snapshot, plain: Option<Hover>) -> Hover {
    let why = "Its values take too long to draw. A smaller `size` in the settings is quicker.";
    extended(it, plain, why)
}

fn extended(it: &Snapshot, plain: Option<Hover>, more: &str) -> Hover {
    let range = plain.as_ref().and_then(|plain| plain.range);
    let text = match plain.map(|plain| plain.contents) {
        Some(HoverContents::Markup(above)) => format!("{}\n\n---\n\n{more}", above.value),
        _ => more.into(),
    };
    let contents = HoverContents::Markup(it.client.markup(text));
    Hover { contents, range }
}

fn data_uri(picture: &Thumbnail) -> Option<String> {
    let (mut bytes, [width, height]) = (Vec::new(), picture.size);
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().ok()?;
    writer
        .write_image_data(picture.pixels.as_flattened())
        .ok()?;
    writer.finish().ok()?;
    Some(format!(
        "data:image/png;base64,{}",
        BASE64_STANDARD.encode(bytes)
    ))
}

/// `known` keeps the whole document's, since a client asks again as it scrolls.
pub(crate) fn hints(
    it: &Snapshot,
    params: InlayHintParams,
    known: &OnceLock<Vec<LineValues>>,
    renderer: RendererOptions,
    cancel: &Cancel,
) -> Option<Vec<InlayHint>> {
    if known.get().is_none() {
        let all = values::at_pixel(&it.document, &view(it), renderer, cancel);
        (!cancel.is_cancelled()).then(|| known.set(all))?.ok();
    }
    let asked = it.lines.bytes(params.range);
    let within =
        (known.get()?.iter()).filter(|line| asked.start <= line.end && line.end <= asked.end);
    Some(Vec::from_iter(within.map(|line| InlayHint {
        position: it.lines.position(line.end),
        label: InlayHintLabel::String(line.brief.clone()),
        kind: None,
        text_edits: None,
        tooltip: Some(InlayHintTooltip::String(line.exact.clone())),
        padding_left: Some(true),
        padding_right: None,
        data: None,
    })))
}
