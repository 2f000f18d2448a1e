//! Texts as they are spelled, and macros written out.

use shadewright_glsl::syntax::{self, Define, Kind};

use crate::support::lenient;

#[test]
fn every_byte_is_in_a_token() {
    let text = "\u{feff}# include \"res://a\" // b \\\n c\r\nx+=1e-3#@/* open\n";
    let tokens = syntax::tokens(text).map(|it| (it.kind, it.text, it.directive));
    let hash = Some(3);
    assert_eq!(
        Vec::from_iter(tokens),
        [
            (Kind::Space, "\u{feff}", None),
            (Kind::Punct, "#", hash),
            (Kind::Space, " ", hash),
            (Kind::Word, "include", hash),
            (Kind::Space, " ", hash),
            (Kind::Quoted, "\"res://a\"", hash),
            (Kind::Space, " ", hash),
            (Kind::Comment, "// b \\\n c", hash),
            (Kind::Newline, "\r\n", None),
            (Kind::Word, "x", None),
            (Kind::Punct, "+=", None),
            (Kind::Number, "1e-3", None),
            (Kind::Punct, "#", None),
            (Kind::Other, "@", None),
            (Kind::Comment, "/* open\n", None),
        ]
    );
}

#[test]
fn directives_are_found_in_every_branch() {
    let text = "#if 0\r#define A \\\r 1 // one\r#\r#endif";
    let found = syntax::directives(text).map(|it| (it.name, it.rest.len(), &text[it.range]));
    assert_eq!(
        Vec::from_iter(found),
        [
            ("if", 1, "#if 0"),
            ("define", 2, "#define A \\\r 1"),
            ("", 0, "#"),
            ("endif", 0, "#endif")
        ]
    );
}

#[test]
fn a_use_is_written_out_with_only_the_macros_that_are_asked_for() {
    let outcome = lenient(
        "#define TWO 2
#if 0
#define LESS(a, b) 0
#endif
#define LESS(a, b) (a-b + TWO * x ## 1)
#define NEGATIVE -TWO
const int x1 = 1;
const int answer = LESS(7 /* week */+1, -TWO) + LESS(0,NEGATIVE);
void main() {}",
    );
    assert_eq!(outcome.answer(), 16);
    let (sources, shader) = (&outcome.sources, outcome.compilation.shader.unwrap());
    let own = shader
        .defines
        .iter()
        .filter(|it| !sources.is_hidden(it.name));
    let [two, less, negative] = Vec::from_iter(own)[..] else {
        panic!("{:?}", shader.defines)
    };
    assert_eq!(sources.text(negative.directive), "#define NEGATIVE -TWO");
    assert_eq!(less.parameters.as_ref().map(Vec::len), Some(2));
    let written = |stretch, defines: &[&Define]| {
        let pieces = syntax::expand(sources, stretch, defines.iter().copied()).unwrap();
        for piece in &pieces {
            assert!(
                piece
                    .span
                    .is_none_or(|span| sources.text(span) == piece.text)
            );
        }
        String::from_iter(pieces.into_iter().map(|piece| piece.text))
    };
    assert_eq!(
        written(less.uses[0], &[less]),
        "(7 /* week */+1- -TWO + TWO * x1)"
    );
    assert_eq!(
        written(less.uses[1], &[two, less, negative]),
        "(0- -2 + 2 * x1)"
    );
    assert_eq!(written(less.uses[1], &[negative]), "LESS(0,-TWO)");
    assert_eq!(written(negative.body.unwrap(), &[two]), "-2");
    assert_eq!(syntax::expand(sources, two.directive, []), None);
}
