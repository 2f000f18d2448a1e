//! A game's files, read for the materials that they hold.
