//! The editor of an author's shader text, and the passes over it that name no engine.
