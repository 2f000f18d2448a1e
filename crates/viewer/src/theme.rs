//! The colours, type and spacing of every window.

use eframe::egui::{
    self, Color32, Context, FontId, Frame, Margin, Stroke, TextStyle, Theme, Visuals, vec2,
};

/// Behind the picture.
pub const BACKDROP: Color32 = Color32::from_rgb(0x10, 0x11, 0x15);
/// Behind source code.
pub const CODE: Color32 = Color32::from_rgb(0x15, 0x17, 0x1d);
pub const PANEL: Color32 = Color32::from_rgb(0x1b, 0x1d, 0x24);
/// Buttons, and whatever else stands on a panel.
pub const RAISED: Color32 = Color32::from_rgb(0x2b, 0x2f, 0x3a);
pub const TEXT: Color32 = Color32::from_rgb(0xe0, 0xe3, 0xea);
pub const FAINT: Color32 = Color32::from_rgb(0x93, 0x9a, 0xab);
pub const ACCENT: Color32 = Color32::from_rgb(0x6c, 0xb4, 0xff);
pub const WARNING: Color32 = Color32::from_rgb(0xf2, 0xc0, 0x5c);
pub const ERROR: Color32 = Color32::from_rgb(0xff, 0x80, 0x78);

const SELECTED: Color32 = Color32::from_rgb(0x2c, 0x5c, 0x94);
const HOVERED: Color32 = Color32::from_rgb(0x3a, 0x40, 0x4f);

/// Dark whatever the desktop is, since a bright surround changes how a picture looks.
pub fn apply(context: &Context) {
    context.add_plugin(crate::fonts::Fallback::default());
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Body, FontId::proportional(14.0)),
            (TextStyle::Button, FontId::proportional(14.0)),
            (TextStyle::Heading, FontId::proportional(19.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]
        .into();
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.slider_rail_height = 4.0;
        style.interaction.selectable_labels = false;
        style.visuals = visuals();
    });
}

fn visuals() -> Visuals {
    let mut visuals = Visuals {
        panel_fill: PANEL,
        window_fill: PANEL,
        window_stroke: Stroke::new(1.0_f32, HOVERED),
        extreme_bg_color: BACKDROP,
        weak_text_color: Some(FAINT),
        hyperlink_color: ACCENT,
        warn_fg_color: WARNING,
        error_fg_color: ERROR,
        slider_trailing_fill: true,
        handle_shape: egui::style::HandleShape::Rect { aspect_ratio: 0.5 },
        ..Visuals::dark()
    };
    visuals.selection.bg_fill = SELECTED;
    visuals.selection.stroke.color = Color32::WHITE;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke.color = RAISED;
    for (look, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, RAISED),
        (&mut widgets.hovered, HOVERED),
        (&mut widgets.active, SELECTED),
        (&mut widgets.open, HOVERED),
    ] {
        (look.bg_fill, look.weak_bg_fill) = (fill, fill);
        look.fg_stroke.color = TEXT;
        look.corner_radius = 4.into();
        look.expansion = 0.0;
    }
    visuals
}

/// The frame of a bar or a side panel.
pub fn panel() -> Frame {
    Frame::NONE
        .fill(PANEL)
        .inner_margin(Margin::symmetric(12, 7))
}
