//! The whole interface, driven as a user drives it, with no display.

mod controls;
mod exporting;
mod gallery;
mod inspecting;
mod looking;
mod reloading;
mod saving;
mod support;
