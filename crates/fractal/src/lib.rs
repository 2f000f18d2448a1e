//! Deep-zoom Mandelbrot counts and their colouring.
