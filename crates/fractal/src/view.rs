//! The part of the plane that a picture shows.

use crate::Decimal;
use crate::error::{Error, MAX_DEPTH, Result, quote};

/// No coordinate or width is larger than this.
const EXTENT: u32 = 1000;

/// The significant digits that zooming keeps of the width.
const WIDTH_DIGITS: u32 = 12;

/// A place on a picture, from its centre, in widths of the picture: `x` to the right and `y` up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Offset {
    /// From -0.5 at the left edge to 0.5 at the right.
    pub x: f64,
    /// Upwards.
    pub y: f64,
}

/// How a picture lies on the plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Orientation {
    /// The angle from the real axis, anticlockwise, to the picture's rightward direction.
    pub degrees: f64,
    /// Whether the picture is then shown upside down.
    pub mirror: bool,
}

impl Orientation {
    /// Gives a function from a picture's directions to the plane's real and imaginary ones.
    pub(crate) fn to_plane(self) -> impl Fn(Offset) -> (f64, f64) + Copy {
        let (sin, cos) = libm::sincos(self.degrees.to_radians());
        let up = if self.mirror { -1.0 } else { 1.0 };
        move |Offset { x, y }| (cos * x - sin * up * y, sin * x + cos * up * y)
    }

    fn to_picture(self, (re, im): (f64, f64)) -> Offset {
        let (sin, cos) = libm::sincos(self.degrees.to_radians());
        let up = if self.mirror { -1.0 } else { 1.0 };
        Offset {
            x: cos * re + sin * im,
            y: up * (cos * im - sin * re),
        }
    }
}

/// A centre and a width, within the limits. The height follows from the picture's shape.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    re: Decimal,
    im: Decimal,
    width: Decimal,
    orientation: Orientation,
}

impl Default for View {
    /// The whole set, on a picture up to about twice as wide as it is high.
    fn default() -> Self {
        Self {
            re: Decimal::new(-7, -1),
            im: Decimal::default(),
            width: Decimal::new(46, -1),
            orientation: Orientation::default(),
        }
    }
}

fn narrowest() -> Decimal {
    Decimal::new(1, -MAX_DEPTH)
}

impl View {
    /// The view of that width around `re + i·im`.
    pub fn new(re: Decimal, im: Decimal, width: Decimal, orientation: Orientation) -> Result<Self> {
        let shown = |number: &Decimal| quote(&number.rounded(6).to_string());
        if width <= Decimal::default() {
            let message = format!("the width must be more than 0, and is {}", shown(&width));
            return Err(Error::Input(message));
        }
        if width.order() < -MAX_DEPTH {
            return Err(Error::Input(format!(
                "a width of {} is deeper than the limit of {}",
                shown(&width),
                narrowest()
            )));
        }
        for (name, number) in [("re", &re), ("im", &im), ("the width", &width)] {
            if number.to_f64().abs() > EXTENT.into() {
                return Err(Error::Input(format!(
                    "{name} is {}, past the limit of {EXTENT}; the whole set lies within 2 of 0",
                    shown(number)
                )));
            }
        }
        if !orientation.degrees.is_finite() {
            return Err(Error::input("the rotation must be a number of degrees"));
        }
        Ok(Self {
            re,
            im,
            width,
            orientation,
        })
    }

    /// The real part of the centre.
    pub fn re(&self) -> &Decimal {
        &self.re
    }

    /// The imaginary part of the centre.
    pub fn im(&self) -> &Decimal {
        &self.im
    }

    /// The distance from the left edge to the right.
    pub fn width(&self) -> &Decimal {
        &self.width
    }

    /// How the picture lies on the plane.
    pub fn orientation(&self) -> Orientation {
        self.orientation
    }

    /// The centre moved by an offset that is measured in this `unit`.
    fn moved(&self, offset: Offset, unit: &Decimal) -> (Decimal, Decimal) {
        let (re, im) = self.orientation.to_plane()(offset);
        let step = |part: f64| unit * &Decimal::from_f64(part);
        (&self.re + &step(re), &self.im + &step(im))
    }

    /// The real and imaginary parts of the point at that place on the picture.
    pub fn point_at(&self, offset: Offset) -> (Decimal, Decimal) {
        self.moved(offset, &self.width)
    }

    /// With the width times `factor`, as far as the limits allow, and the point at `pivot` exactly
    /// where it was.
    #[must_use]
    pub fn zoomed(&self, pivot: Offset, factor: f64) -> Self {
        let width = (&self.width * &Decimal::from_f64(factor)).rounded(WIDTH_DIGITS);
        let width = width.max(narrowest());
        let (re, im) = self.moved(pivot, &(&self.width - &width));
        Self::new(re, im, width, self.orientation).unwrap_or_else(|_| self.clone())
    }

    /// Centred on that place, if the limits allow.
    #[must_use]
    pub fn panned(&self, centre: Offset) -> Self {
        let (re, im) = self.point_at(centre);
        Self::new(re, im, self.width.clone(), self.orientation).unwrap_or_else(|_| self.clone())
    }

    /// Where another view's centre lies on this one, and its width in this one's widths, unless it
    /// is turned another way, out of sight, or too large or small to be seen.
    pub(crate) fn place_of(&self, other: &Self) -> Option<(Offset, f64)> {
        let in_widths = |length: &Decimal| length.over(&self.width).to_f64();
        let width = in_widths(&other.width);
        let (re, im) = (
            in_widths(&(&other.re - &self.re)),
            in_widths(&(&other.im - &self.im)),
        );
        let is_seen = (1e-3..1e4).contains(&width) && libm::hypot(re, im) < 2.0 * (1.0 + width);
        (is_seen && self.orientation == other.orientation)
            .then(|| (self.orientation.to_picture((re, im)), width))
    }

    /// The view at a fraction of the way through a steady zoom from the whole set down to this one.
    pub(crate) fn on_the_way(&self, fraction: f64) -> Self {
        let whole = Self::default();
        let (start, end) = (whole.width.log10(), self.width.log10());
        let depth = start + (end - start) * fraction;
        // The target slides to the middle faster than the view closes in, so it is never lost.
        let closed_in = (depth - start).min(0.0);
        let away = Decimal::from_f64(libm::pow(10.0, 2.0 * closed_in) * (1.0 - fraction));
        let slide = |to: &Decimal, from: &Decimal| to + &(&(from - to).rounded(17) * &away);
        Self {
            re: slide(&self.re, &whole.re),
            im: slide(&self.im, &whole.im),
            width: Decimal::exp10(depth),
            orientation: self.orientation,
        }
    }
}
