//! The built-in effects, run through the binary: what each claims to show, and its page of the manual.

mod articles;
mod averages;
mod blending;
mod lantern;
mod mandelbrot;
mod night_lights;
mod pages;
mod perspective;
mod rainbow;
mod support;
mod toon;
