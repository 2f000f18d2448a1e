//! The built-in effects, run through the binary: what each claims to show, and its page of the manual.

#![expect(
    clippy::disallowed_methods,
    reason = "the C library is the reference, within a tolerance"
)]

mod articles;
mod averages;
mod blank;
mod blending;
mod course;
mod everyday;
mod lantern;
mod mandelbrot;
mod night_lights;
mod pages;
mod perspective;
mod rainbow;
mod support;
mod toon;
