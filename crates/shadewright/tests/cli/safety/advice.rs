//! Advice fits its place, and a repair is never a guess.

use crate::support::Folder;

#[test]
fn a_misspelt_type_is_offered_a_type() {
    let text = "uniform flaot x;\nvoid main(){ gl_FragColor = vec4(x); }\n";
    let outcome = Folder::with("typo.frag", text).run("render typo.frag");
    outcome.fails(1, &["did you mean `float`?"]);
}

#[test]
fn a_placeholder_is_named_and_left_alone() {
    let text = "varying vec2 vUv;\nvoid main() {\n  vec4 c = vec4(vUv, 0., 1.);\n  INJECT_HERE\n  gl_FragColor = c;\n}\n";
    let folder = Folder::with("placeholder.frag", text);
    let outcome = folder.run("render placeholder.frag");
    outcome.fails(1, &["-D INJECT_HERE=CODE"]);
    folder.run("check placeholder.frag --fix");
    assert_eq!(folder.read("placeholder.frag"), text.as_bytes());
    folder.render("placeholder.frag --size 2x2 -D INJECT_HERE=c.b=1.0;");
}
