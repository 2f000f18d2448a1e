//! What operators, constructors and built-in functions compute.
