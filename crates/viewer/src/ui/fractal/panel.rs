//! The colours, the quality and the place.

use eframe::egui::{
    Button, Color32, DragValue, Mesh, Rect, Response, RichText, ScrollArea, Sense, Slider,
    SliderClamping, Stroke, StrokeKind, Ui, WidgetType, vec2,
};
use shadewright_fractal::{Colouring, Explorer, MAX_ITERATIONS, Palette, Rgb};

use crate::theme;
use crate::ui::form::caption;
use crate::ui::widgets::{self, faint, named};

pub const WIDTH: f32 = 264.0;

const SWATCHES_IN_A_ROW: usize = 3;
/// A longer palette is for a file to hold, and not for editing by hand.
const MOST_STOPS: usize = 16;

const HELP: &str = "Hold the left or right button to zoom in or out. Shift-drag to pan. The wheel \
                    sets the speed. P changes the palette, and Backspace goes back.";

pub fn show(ui: &mut Ui, explorer: &mut Explorer) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let mut colouring = explorer.location().colouring.clone();
        if heading(ui, "Colour", "Fit", "Spread the palette over this view (F)") {
            explorer.fit_colours();
        }
        swatches(ui, &explorer.palettes(), &mut colouring.palette);
        stops(ui, &mut colouring.palette);
        numbers(ui, &mut colouring);
        if colouring != explorer.location().colouring {
            explorer.set_colouring(colouring);
        }
        ui.separator();
        quality(ui, explorer);
        ui.separator();
        place(ui, explorer);
        ui.separator();
        ui.label(faint(HELP));
    });
}

/// Says whether its button was clicked.
fn heading(ui: &mut Ui, title: &str, button: &str, tip: &str) -> bool {
    let row = ui.horizontal(|ui| {
        ui.label(RichText::new(title).strong());
        widgets::from_right(ui, |ui| widgets::button(ui, Button::new(button), tip))
    });
    row.inner
}

fn row(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> Response) {
    ui.horizontal(|ui| {
        let label = caption(ui, label);
        contents(ui).labelled_by(label);
    });
}

fn swatches(ui: &mut Ui, palettes: &[Palette], chosen: &mut Palette) {
    let gaps = ui.spacing().item_spacing.x * (SWATCHES_IN_A_ROW - 1) as f32;
    let size = vec2(
        (ui.available_width() - gaps) / SWATCHES_IN_A_ROW as f32,
        22.0,
    )
    .floor();
    for palettes in palettes.chunks(SWATCHES_IN_A_ROW) {
        ui.horizontal(|ui| {
            for palette in palettes {
                let name = palette.name().unwrap_or("your own");
                let (rect, response) = ui.allocate_exact_size(size, Sense::click());
                if named(response, WidgetType::Button, name)
                    .on_hover_text(name)
                    .clicked()
                {
                    *chosen = palette.clone();
                }
                ui.painter().add(ribbon(rect.shrink(3.0), palette));
                if palette == chosen {
                    let stroke = Stroke::new(1.5_f32, theme::ACCENT);
                    ui.painter()
                        .rect_stroke(rect, 3, stroke, StrokeKind::Inside);
                }
            }
        });
    }
}

fn ribbon(rect: Rect, palette: &Palette) -> Mesh {
    let colours = palette.colours();
    let mut mesh = Mesh::default();
    for (index, &Rgb([red, green, blue])) in (0..).zip(colours.iter().chain(&colours[..1])) {
        let (along, colour) = (
            index as f32 / colours.len() as f32,
            Color32::from_rgb(red, green, blue),
        );
        mesh.colored_vertex(rect.lerp_inside(vec2(along, 0.0)), colour);
        mesh.colored_vertex(rect.lerp_inside(vec2(along, 1.0)), colour);
        if index > 0 {
            mesh.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            mesh.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    mesh
}

fn stops(ui: &mut Ui, palette: &mut Palette) {
    let mut colours = palette.colours().to_vec();
    if colours.len() > MOST_STOPS {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        let spacing = ui.spacing_mut();
        (spacing.item_spacing, spacing.interact_size) = (vec2(3.0, 3.0), vec2(20.0, 20.0));
        spacing.button_padding = vec2(4.0, 0.0);
        colours
            .iter_mut()
            .for_each(|colour| drop(ui.color_edit_button_srgb(&mut colour.0)));
        let mut button = |symbol, label, is_possible| {
            let button = Button::new(symbol).min_size(vec2(20.0, 20.0));
            let button = ui.add_enabled(is_possible, button).on_hover_text(label);
            named(button, WidgetType::Button, label).clicked()
        };
        if button("+", "Add a colour", colours.len() < MOST_STOPS) {
            colours.push(Rgb([255; 3]));
        }
        if button("−", "Remove the last colour", colours.len() > 1) {
            colours.pop();
        }
    });
    if let Ok(edited) = Palette::new(colours) {
        *palette = edited;
    }
}

fn numbers(ui: &mut Ui, colouring: &mut Colouring) {
    ui.spacing_mut().slider_width = 104.0;
    let (least, most) = Colouring::DENSITIES.into_inner();
    for (label, value, range, is_logarithmic) in [
        ("Density", &mut colouring.density, 0.1..=100.0, true),
        ("Offset", &mut colouring.offset, 0.0..=1.0, false),
        ("Relief", &mut colouring.relief, 0.0..=1.0, false),
    ] {
        let slider = Slider::new(value, range).logarithmic(is_logarithmic);
        // A fitted or typed density may lie off the slider.
        let clamping = if is_logarithmic {
            SliderClamping::Never
        } else {
            SliderClamping::Edits
        };
        let shown = |value: f64, _| format!("{value:.2}");
        row(ui, label, |ui| {
            ui.add(slider.clamping(clamping).custom_formatter(shown))
        });
    }
    colouring.density = match colouring.density {
        density if density.is_nan() => 1.0,
        density => density.clamp(least, most),
    };
    row(ui, "Interior", |ui| {
        ui.color_edit_button_srgb(&mut colouring.interior.0)
    });
}

fn quality(ui: &mut Ui, explorer: &mut Explorer) {
    ui.label(RichText::new("Quality").strong());
    ui.horizontal(|ui| {
        caption(ui, "Samples");
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 6.0;
        for side in 1..=Explorer::MAX_OVERSAMPLE {
            if widgets::choice(ui, format!("{side}×{side}"), explorer.oversample() == side) {
                explorer.set_oversample(side);
            }
        }
    });
    let given = explorer.location().iterations;
    let mut limit = given.or(explorer.status().iterations).unwrap_or(1000);
    row(ui, "Iterations", |ui| {
        let automatic = Button::new("Auto").selected(given.is_none());
        if widgets::button(ui, automatic, "Let the limit suit each view") {
            explorer.set_iterations(given.is_none().then_some(limit));
        }
        let speed = f64::from(limit).max(100.0) / 100.0;
        let field = DragValue::new(&mut limit)
            .range(1..=MAX_ITERATIONS)
            .speed(speed);
        let field = ui.add(field.update_while_editing(false));
        if field.changed() {
            explorer.set_iterations(Some(limit));
        }
        field
    });
}

fn place(ui: &mut Ui, explorer: &Explorer) {
    let location = explorer.location();
    if heading(
        ui,
        "Place",
        "Copy",
        "The location with every digit, to keep or to paste here",
    ) {
        ui.ctx().copy_text(location.to_toml());
    }
    for (label, part) in [("re", location.view.re()), ("im", location.view.im())] {
        let text = faint(format!("{label} {}", part.rounded(22))).monospace();
        widgets::line(ui, text);
    }
}
