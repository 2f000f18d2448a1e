//! What newer or more lenient GLSL has, written in the older forms. A function of a pass looks at one
//! node, and leaves it alone unless it is of its kind; what it makes may need another round. A
//! function of a draft runs those over the whole shader.

mod arrays;
mod builtins;
mod choices;
mod globals;
mod guards;
mod helper;
mod indices;
mod integers;
mod loops;
mod spelling;
mod switches;
mod whole;
mod zeros;

pub use arrays::{array_declarator, array_length, array_statement, name_constructor};
pub use builtins::builtin;
pub use choices::without_struct_choices;
pub use globals::{Folding, assign_at_start, computed, drop_const};
pub use guards::{Guard, guard};
pub use indices::constant_indices;
pub use integers::integer_operator;
pub use loops::{as_while, counted_loop};
pub use spelling::{brace_list, convert, scalar_swizzle, uniform_initialiser};
pub use switches::switch;
pub use whole::{
    name_constructors, plain_spelling, settle_globals, spell_out_conversions, to_es_100,
};
pub use zeros::{initialise, reads_unwritten};
