//! Tests that run the real binary.

mod animation;
mod articles;
mod blank;
mod check;
mod commands;
mod debugging;
mod editor;
mod first_tests;
mod formats;
mod fractal;
mod games;
mod gpu;
mod limits;
mod manual;
mod outputs;
mod page;
mod picture_tests;
mod porting;
mod safety;
mod sameness;
mod support;
mod window;
#[cfg(windows)]
mod windows;
