//! Where the picture lies in its panel.

use eframe::egui::emath::GuiRounding;
use eframe::egui::{Pos2, Rect, Vec2, vec2};

/// The zooms that the wheel stops at. From 1 up they are whole, so that pixels are all one size.
const STOPS: [f32; 19] = [
    0.0625, 0.125, 0.25, 0.375, 0.5, 0.75, 1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0, 32.0,
    48.0, 64.0, 96.0,
];
const MARGIN: f32 = 12.0;

/// The panel and the picture, as they are in this pass.
#[derive(Clone, Copy)]
pub struct Placement {
    pub area: Rect,
    /// In its own pixels.
    pub picture: Vec2,
    pub pixels_per_point: f32,
}

#[derive(Clone, Copy, Default)]
pub enum Viewport {
    #[default]
    Fit,
    Placed {
        /// Screen pixels for one of the picture's.
        zoom: f32,
        /// What is in the middle of the panel, as fractions of the picture.
        centre: Vec2,
    },
}

impl Viewport {
    pub const ACTUAL_SIZE: Self = Self::Placed {
        zoom: 1.0,
        centre: vec2(0.5, 0.5),
    };

    pub fn zoom(self, placement: Placement) -> f32 {
        if let Self::Placed { zoom, .. } = self {
            return zoom;
        }
        let room = (placement.area.size() - Vec2::splat(2.0 * MARGIN)).max(Vec2::splat(1.0));
        let most = (room * placement.pixels_per_point / placement.picture).min_elem();
        // A whole zoom is worth a smaller picture, up to a point.
        if most.floor() >= 0.7 * most {
            most.floor()
        } else {
            most
        }
    }

    fn centre(self) -> Vec2 {
        match self {
            Self::Fit => vec2(0.5, 0.5),
            Self::Placed { centre, .. } => centre,
        }
    }

    /// Its corner is on a pixel of the screen.
    pub fn rect(self, placement: Placement) -> Rect {
        let size = placement.picture * self.zoom(placement) / placement.pixels_per_point;
        let corner = placement.area.center() - size * self.centre();
        Rect::from_min_size(corner.round_to_pixels(placement.pixels_per_point), size)
    }

    /// The picture cannot be lost: the middle of the panel stays on it.
    fn placed(zoom: f32, centre: Vec2) -> Self {
        let centre = centre.clamp(Vec2::ZERO, Vec2::splat(1.0));
        Self::Placed { zoom, centre }
    }

    pub fn panned(self, placement: Placement, by: Vec2) -> Self {
        Self::placed(
            self.zoom(placement),
            self.centre() - by / self.rect(placement).size(),
        )
    }

    /// To the next stop, with what is under `anchor` staying there.
    pub fn zoomed(self, placement: Placement, inwards: bool, anchor: Pos2) -> Self {
        let now = self.zoom(placement);
        let next = match inwards {
            true => STOPS.into_iter().find(|&stop| stop > now * 1.01),
            false => STOPS.into_iter().rfind(|&stop| stop < now / 1.01),
        };
        let zoom = next.unwrap_or(now);
        let from_middle = (anchor - placement.area.center()) / self.rect(placement).size();
        Self::placed(zoom, self.centre() + from_middle * (1.0 - now / zoom))
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::pos2;

    use super::*;

    fn placement(pixels_per_point: f32) -> Placement {
        Placement {
            area: Rect::from_min_size(pos2(0.3, 40.0), vec2(990.0, 640.0)),
            picture: vec2(320.0, 180.0),
            pixels_per_point,
        }
    }

    #[test]
    fn fitting_gives_whole_screen_pixels_at_any_density() {
        for (density, zoom) in [(1.0, 3.0), (1.5, 4.0), (2.0, 6.0)] {
            let rect = Viewport::Fit.rect(placement(density));
            assert_eq!(Viewport::Fit.zoom(placement(density)), zoom);
            let corner = rect.min.to_vec2() * density;
            assert!((corner - corner.round()).length() < 1e-3);
            assert!(placement(density).area.contains_rect(rect));
        }
    }

    #[test]
    fn zooming_keeps_the_pixel_under_the_pointer() {
        let (placement, anchor) = (placement(1.0), pos2(700.0, 200.0));
        let under = |view: Viewport| (anchor - view.rect(placement).min) / view.zoom(placement);
        let view = (0..5).fold(Viewport::Fit, |view, _| {
            view.zoomed(placement, true, anchor)
        });
        assert_eq!(view.zoom(placement), 16.0);
        assert!((under(view) - under(Viewport::Fit)).length() < 0.5);
    }
}
