//! A shader workbench for game developers.
