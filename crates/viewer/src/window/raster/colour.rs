//! Arithmetic on egui's colours, whose alpha is multiplied in. As on a GPU, gamma is left as it is.

use eframe::egui::Color32;

/// The steps between one colour and another in [`mix`].
pub const STEPS: u16 = 256;

fn product(a: u8, b: u8) -> u8 {
    let rounded = u16::from(a) * u16::from(b) + 128;
    ((rounded + (rounded >> 8)) >> 8) as u8
}

pub fn tinted(colour: Color32, tint: Color32) -> Color32 {
    let (colour, tint) = (colour.to_array(), tint.to_array());
    bytemuck::cast::<[u8; 4], _>(std::array::from_fn(|at| product(colour[at], tint[at])))
}

/// Mixes two neighbours. One product weighs two channels of both, and adds them in its upper half.
pub fn mix([from, to]: [Color32; 2], steps: u16) -> Color32 {
    const EVEN: u64 = 0x00ff_00ff_00ff_00ff;
    const HALVES: u32 = 0x0080_0080;
    let [from, to] = [from, to].map(|colour| u64::from(bytemuck::cast::<_, u32>(colour)));
    let (pair, weights) = (
        from | to << 32,
        u64::from(steps) | u64::from(STEPS - steps) << 32,
    );
    let sum = |pair: u64| ((pair & EVEN).wrapping_mul(weights) >> 32) as u32 + HALVES;
    bytemuck::cast((sum(pair) >> 8 & EVEN as u32) | (sum(pair >> 8) & !EVEN as u32))
}

/// [`mix`] for each pair from two rows, in a form that is vectorised.
pub fn mix_rows([from, to]: [&[Color32]; 2], steps: u16, mixed: &mut [Color32]) {
    let [from, to] = [from, to].map(bytemuck::cast_slice::<_, u8>);
    for ((byte, &from), &to) in bytemuck::cast_slice_mut(mixed).iter_mut().zip(from).zip(to) {
        let sum = u16::from(from) * (STEPS - steps) + u16::from(to) * steps;
        *byte = ((sum + STEPS / 2) / STEPS) as u8;
    }
}

fn on_screen(colour: Color32) -> u32 {
    u32::from_be_bytes(colour.to_array()) >> 8
}

fn over(colour: Color32, pixel: u32) -> u32 {
    let (new, old) = (on_screen(colour).to_ne_bytes(), pixel.to_ne_bytes());
    u32::from_ne_bytes(std::array::from_fn(|at| {
        new[at].saturating_add(product(old[at], !colour.a()))
    }))
}

pub fn fill(pixels: &mut [u32], colour: Color32) {
    match colour.is_opaque() {
        true => pixels.fill(on_screen(colour)),
        false => (pixels.iter_mut()).for_each(|pixel| *pixel = over(colour, *pixel)),
    }
}

pub fn lay_over(pixels: &mut [u32], colours: &[Color32]) {
    let pairs = pixels.iter_mut().zip(colours);
    // Looking at them all, with no early exit, lets this be vectorised.
    let words = colours.iter().copied().map(bytemuck::cast::<_, u32>);
    match bytemuck::cast::<_, Color32>(words.fold(u32::MAX, |all, word| all & word)).is_opaque() {
        true => pairs.for_each(|(pixel, &colour)| *pixel = on_screen(colour)),
        false => pairs.for_each(|(pixel, &colour)| *pixel = over(colour, *pixel)),
    }
}
