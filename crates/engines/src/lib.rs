//! How each game engine treats a shader.
