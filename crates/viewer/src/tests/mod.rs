//! The whole interface, driven as a user drives it, with no display.

mod controls;
mod exporting;
mod gallery;
mod inspecting;
mod layout;
mod looking;
mod opening;
mod reloading;
mod saving;
mod support;
