//! What a Shadewright back end draws, as plain data.
