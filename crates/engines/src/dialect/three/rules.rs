//! What Three.js refuses, lets pass and trips over.

use crate::Rules;
use crate::rules::number_or_array;

pub(super) const RULES: Rules = Rules {
    // It has dropped WebGL 1.
    has_left_old_platforms: true,
    set_uniform: |name, _, numbers| {
        let value = number_or_array(numbers);
        format!("material.uniforms.{name} = {{ value: {value} }};")
    },
    ..Rules::OPENGL
};
