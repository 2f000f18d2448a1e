//! Pictures in memory.

/// A width and a height in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

impl Size {
    /// The size `width` by `height`.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// The number of pixels.
    pub const fn area(self) -> usize {
        self.width as usize * self.height as usize
    }
}

/// What becomes of the alpha that was rendered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Alpha {
    /// It stays in the picture.
    Keep,
    /// It is ignored, as a game's window ignores it.
    Opaque,
    /// It blends the picture onto a chequerboard.
    Over,
}

/// A rectangle of pixels, counted from the picture's top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// Its first column.
    pub x: u32,
    /// Its first row.
    pub y: u32,
    /// Its extent.
    pub size: Size,
}

impl From<Size> for Rect {
    fn from(size: Size) -> Self {
        Self { x: 0, y: 0, size }
    }
}

/// How a surface stores a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// 0 to 1 in 255 steps.
    Rgba8,
    /// 0 to 1 in at least 65,535 steps, read back as [`Pixels::Float`].
    Rgba16,
    /// Half floats, read back as [`Pixels::Float`].
    Rgba16Float,
    /// Floats.
    Rgba32Float,
}

/// Red, green, blue and alpha for each pixel, top row first, with no padding.
#[derive(Clone, Debug, PartialEq)]
pub enum Pixels {
    /// A byte for each channel.
    Bytes(Vec<[u8; 4]>),
    /// A float for each channel.
    Float(Vec<[f32; 4]>),
}

/// A picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    size: Size,
    pixels: Pixels,
}

impl Image {
    /// A picture of these pixels.
    ///
    /// # Panics
    /// If there is not one pixel for each place in `size`.
    pub fn new(size: Size, pixels: Pixels) -> Self {
        let count = match &pixels {
            Pixels::Bytes(pixels) => pixels.len(),
            Pixels::Float(pixels) => pixels.len(),
        };
        assert_eq!(count, size.area(), "pixels do not fill {size:?}");
        Self { size, pixels }
    }

    /// One pixel of a colour.
    pub fn solid(colour: [u8; 4]) -> Self {
        Self::new(Size::new(1, 1), Pixels::Bytes(vec![colour]))
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Its pixels.
    pub fn pixels(&self) -> &Pixels {
        &self.pixels
    }

    /// Gives up its pixels.
    pub fn into_pixels(self) -> Pixels {
        self.pixels
    }

    /// The colour at a column and row, with bytes scaled to 0..=1.
    ///
    /// # Panics
    /// If the place is outside the picture.
    pub fn colour(&self, x: u32, y: u32) -> [f32; 4] {
        assert!(x < self.size.width, "column {x} is outside {:?}", self.size);
        let index = y as usize * self.size.width as usize + x as usize;
        match &self.pixels {
            Pixels::Bytes(pixels) => pixels[index].map(|channel| f32::from(channel) / 255.0),
            Pixels::Float(pixels) => pixels[index],
        }
    }
}
