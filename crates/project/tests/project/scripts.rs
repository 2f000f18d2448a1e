use shadewright_project::Value;

use crate::*;

const FRAGMENT: &str = "void main() { gl_FragColor = vec4(1.0); }";
const VERTEX: &str = "void main() { gl_Position = vec4(position, 1.0); }";

fn scripts(files: &[(&str, &str)]) -> Overlay<'static> {
    let mut game = Overlay::default();
    for (name, text) in files {
        game.insert(
            name,
            text.replace("FRAGMENT", FRAGMENT).replace("VERTEX", VERTEX),
        );
    }
    game
}

fn settings(game: &Overlay<'_>, input: &str) -> Vec<(String, Value, u32)> {
    let all = shader(game, input).unwrap().settings.into_iter();
    all.map(|it| (it.name, it.value, it.place.line())).collect()
}

#[test]
fn a_name_means_what_its_scope_says() {
    let text = "const fragmentShader = 'outer';
        function a() { const fragmentShader = `FRAGMENT`; return { fragmentShader } }
        function b(fragmentShader) { return { fragmentShader } }
        let grown = `FRAGMENT`; grown += more; const c = { fragmentShader: grown };";
    let game = scripts(&[("a.js", text)]);
    assert_eq!(listed(&game, "a.js"), ["a.js:2 a", "a.js:3 b", "a.js:4 c"]);
    assert_eq!(texts(&game, "a.js:a"), [FRAGMENT]);
    for input in ["a.js:b", "a.js:c"] {
        assert_refuses(&game, input, &["without running the script"]);
    }
}

#[test]
fn tags_drei_and_assignments_give_both_stages_and_their_values() {
    let forms = [
        "const Tide = ({ size }: Props) => { const uniforms = useMemo(() => ({
            level: { value: 0.5 as number } }), []); const [v, f] = other;
            return <mesh>it's <shaderMaterial {...{ uniforms }} vertexShader={`VERTEX`} fragmentShader='FRAGMENT' /></mesh> }",
        "export default () => <shaderMaterial vertexShader={`VERTEX`} fragmentShader={glsl`FRAGMENT`}
            uniforms-level-value={1 / 2} />",
        "import { shaderMaterial as make } from '@react-three/drei'; make({
            level: 0.5 }, `VERTEX`, `FRAGMENT`)",
        "class Tide extends ShaderMaterial { constructor() { super(); this.uniforms = {
            level: new Uniform(0.5) }; this.vertexShader = `VERTEX`; this.fragmentShader = `FRAGMENT` } }",
    ];
    for text in forms {
        let game = scripts(&[("a.tsx", text)]);
        assert_eq!(texts(&game, "a.tsx"), [VERTEX, FRAGMENT], "{text}");
        assert_eq!(
            settings(&game, "a.tsx"),
            [("level".into(), Value::Numbers(vec![0.5]), 2)]
        );
        assert_eq!(listed(&game, "a.tsx").len(), 1);
    }
}

#[test]
fn imports_are_followed() {
    let main = "import { glow } from './shaders'; import * as all from './shaders/stages.js';
        import common from './common.glsl?raw'; const { vertex } = all;
        new ShaderMaterial({ vertexShader: vertex, fragmentShader: common + glow })";
    let game = scripts(&[
        ("main.js", main),
        ("common.glsl", "float a;\n"),
        (
            "shaders/index.js",
            "export * from './stages'; export { default as glow } from './glow'",
        ),
        (
            "shaders/stages.ts",
            "export const vertex: string = `VERTEX`",
        ),
        ("shaders/glow.js", "export default `FRAGMENT`"),
    ]);
    assert_eq!(
        texts(&game, "main.js"),
        [VERTEX.into(), format!("float a; {FRAGMENT}")]
    );
    let found = Project::default().search(&game, "".as_ref()).unwrap();
    assert_eq!(
        found.materials.len(),
        1,
        "the imported strings are part of that material"
    );
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let cases = [
        (
            "import f from './gone.glsl'; x = { fragmentShader: f }",
            "gone.glsl",
        ),
        (
            "import { f } from './a.js'; export * from './a.js'; x = { fragmentShader: f }",
            "cannot be known",
        ),
        ("x = { fragmentShader: ' ' }", "no shader text"),
        (
            "x = { vertexShader: make(), fragmentShader: `FRAGMENT` }",
            "`vertexShader` cannot be known",
        ),
        (
            "m.onBeforeCompile = s => { s.fragmentShader = s.fragmentShader.replace(a, b) }",
            "`onBeforeCompile`",
        ),
        (
            "x = <Custom baseMaterial={Basic} fragmentShader={`FRAGMENT`} />",
            "`baseMaterial`",
        ),
        (
            "gl.shaderSource(s, `FRAGMENT`)",
            "not given to any material",
        ),
        (
            "x = <shaderMaterial vertexShader={`VERTEX`} />",
            "no `fragmentShader`",
        ),
        ("\nx = { fragmentShader: `FRAGMENT` ]", "a.js:2"),
    ];
    for (text, cause) in cases {
        assert_refuses(&scripts(&[("a.js", text)]), "a.js", &[cause]);
    }
}

#[test]
fn a_vertex_stage_that_cannot_be_read_can_be_replaced() {
    let script = "x = { vertexShader: make(), fragmentShader: `FRAGMENT` }";
    let game = scripts(&[("a.js", script), ("b.vert", "VERTEX")]);
    let opened = Project::default().open(&game, "a.js".as_ref(), Some("b.vert".as_ref()));
    let (material, _) = opened.unwrap();
    assert_eq!(
        material
            .shader()
            .unwrap()
            .stages
            .vertex
            .as_ref()
            .unwrap()
            .code(),
        VERTEX
    );
}

#[test]
fn a_shader_of_thousands_of_joined_lines_is_read() {
    let text = format!(
        "x = {{ fragmentShader: {} `FRAGMENT` }}",
        "'\\n' +\n".repeat(5_000)
    );
    assert_eq!(texts(&scripts(&[("a.js", &text)]), "a.js"), [FRAGMENT]);
}

#[test]
fn no_nesting_overflows_the_stack() {
    let forms = [
        ("[", "]"),
        ("(", ")"),
        ("[']', /]/, /* ] */ ", "]"),
        ("({ a: ", "})"),
        ("`${", "}`"),
        ("function () { return ", "}"),
        ("class { a = ", "}"),
        ("<a>{", "}</a>"),
        ("!", ""),
        ("new\n", ""),
        ("a = ", ""),
        ("a => ", ""),
        ("a ? b : ", ""),
        ("a + ", ""),
        ("", ".a"),
        ("", "()"),
        ("", "``"),
        ("", " as A"),
    ];
    let statements = ["if (a)\n", "if (a) b; else ", "if (a) {}\nelse ", "a: "].map(|it| (it, ""));
    let elements = [("<a>", "</a>"), ("<a>so, it's; so\n", "</a>")];
    let (after, inside) = (forms.iter().chain(&statements), elements.iter());
    for ((open, close), middle) in after
        .zip(std::iter::repeat("a"))
        .chain(inside.zip(["", ""]))
    {
        let nested = |count| {
            let start = if statements.contains(&(open, close)) {
                ""
            } else {
                "y = "
            };
            let nest = format!(
                "{start}{}{middle}{}",
                open.repeat(count),
                close.repeat(count)
            );
            scripts(&[(
                "a.tsx",
                &format!("x = {{ fragmentShader: `FRAGMENT` }};\n{nest}"),
            )])
        };
        assert_refuses(&nested(20_000), "a.tsx", &["nests too deeply"]);
        // The deepest that is let through must fit.
        let counts: Vec<_> = (100..11_000).step_by(20).collect();
        let most = counts.partition_point(|&count| shader(&nested(count), "a.tsx").is_ok());
        assert!(most > 0, "{open}{close}");
    }
}

const SAMPLE: &str = r#"import { a } from './a.jsx'; const pattern = /[`'/]/; // é
export const one = { defines: { N: 2 + 1 }, fragmentShader: `void main() { ${a} }` + 'x\n' };
const Two = () => <b>it's<shaderMaterial {...one} fragmentShader={[a, "void main()"].join('')} /></b>;"#;

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn damage_gives_materials_or_an_error(text in damaged(SAMPLE, r#"[\[\](){}<>'"`/\\=.,é\r]|\$\{|"#)) {
        assert_addresses_hold("a.jsx", &text);
    }
}
