//! What a Three.js page gives its materials.

use shadewright_engines::{Operation, Term};
use shadewright_project::world::{Shape, World};
use shadewright_project::{Number, Texels, Value};

use crate::*;

const FRAGMENT: &str = "uniform float a; void main() { gl_FragColor = vec4(a); }";
const VERTEX: &str = "void main() { gl_Position = projectionMatrix * vec4(position, 1.0); }";

/// A project in whose files `STAGES` stands for a material's two fields.
fn project(files: &[(&str, &str)]) -> Overlay<'static> {
    let mut game = game(&[("package.json", "{}")]);
    let stages = format!("vertexShader: `{VERTEX}`, fragmentShader: `{FRAGMENT}`");
    for (name, text) in files {
        let text = text.replace("STAGES", &stages);
        game.insert(
            name,
            text.replace("FRAGMENT", FRAGMENT).replace("VERTEX", VERTEX),
        );
    }
    game
}

fn value(shader: &Shader, name: &str) -> Option<Value> {
    let found = shader.settings.iter().rfind(|it| it.name == name);
    found.map(|it| it.value.clone())
}

/// The material `m`, whose uniform `a` starts at 2, after some more code.
fn after(code: &str) -> Shader {
    let text = format!(
        "const m = new THREE.ShaderMaterial({{ uniforms: {{ a: {{ value: 2 }} }}, STAGES }});\n{code}"
    );
    shader(&project(&[("a.js", &text)]), "a.js").unwrap()
}

fn notes(shader: &Shader) -> String {
    let all = shader
        .unhonoured
        .iter()
        .map(|it| format!("{}: {}\n", it.0, it.1));
    all.collect()
}

fn world(shader: &Shader) -> &World {
    shader.drawing.world.as_ref().unwrap()
}

/// A formula's number at that time, in a picture 200 wide.
fn at(number: &Number, time: f64) -> f64 {
    match number {
        Number::Known(number) => *number,
        Number::Input(Term::Time) => time,
        Number::Input(Term::Size(0)) => 200.0,
        Number::Result(operation, operands) => Operation::apply(
            *operation,
            &Vec::from_iter(operands.iter().map(|it| at(it, time))),
        ),
        other => panic!("{other:?}"),
    }
}

#[test]
fn clocks_follow_the_time_and_sizes_the_picture() {
    let cases = [
        (
            "const c = new THREE.Clock(); (function f() { A = c.getElapsedTime() * 2; requestAnimationFrame(f) })()",
            6.0,
        ),
        (
            "const t = Date.now(); r.setAnimationLoop(() => { A = (Date.now() - t) / 1000 })",
            3.0,
        ),
        (
            "function f(ms) { A = ms * 0.001; window.requestAnimationFrame(f) } requestAnimationFrame(f)",
            3.0,
        ),
        ("r.setAnimationLoop(() => { A += 0.5 })", 92.0),
        (
            "const c = new THREE.Clock(); r.setAnimationLoop(() => { A = A - c.getDelta() })",
            -1.0,
        ),
        (
            "export function C() { useFrame((state, delta) => { A += delta * 2 }) }",
            8.0,
        ),
        (
            "export const C = () => { useFrame(({ clock }) => { A = clock.elapsedTime }) }",
            3.0,
        ),
        ("gsap.ticker.add((time) => { A = time })", 3.0),
        (
            "A = window.innerWidth * Math.min(devicePixelRatio, 2)",
            200.0,
        ),
    ];
    for (code, expected) in cases {
        let Some(Value::Formula(numbers)) =
            value(&after(&code.replace("A ", "m.uniforms.a.value ")), "a")
        else {
            panic!("{code}");
        };
        assert!((at(&numbers[0], 3.0) - expected).abs() < 1e-9, "{code}");
    }
}

#[test]
fn only_what_is_sure_to_run_changes_a_value() {
    let cases = [
        ("const on = 1 < 2; if (on) A = 3; else A = 4", 3.0, false),
        ("function f({ k = 5 } = {}) { A = k } f()", 5.0, false),
        (
            "switch ('b') { case 'a': A = 1; break; case 'b': A = 7 }",
            7.0,
            false,
        ),
        ("for (const k of [1, 2]) A *= k + 1", 12.0, false),
        (
            "function P() {} P.prototype.go = function () { A = 8 }; new P().go()",
            8.0,
            false,
        ),
        (
            "addEventListener('click', () => { A = 9 }); gui.add(x).onChange((v) => { A = v })",
            2.0,
            false,
        ),
        ("const f = gui.addFolder(); f.k = 6; A = f.k", 6.0, false),
        ("if (location.hash) A = 9", 2.0, true),
        ("A = player.health", 2.0, true),
        ("gsap.to(m.uniforms.a, { value: 0 })", 2.0, true),
        (
            "for (let i = 0; i < 1e9; i++) A = i; while (true) {}",
            2.0,
            true,
        ),
    ];
    for (code, expected, is_doubted) in cases {
        let shader = after(&code.replace("A ", "m.uniforms.a.value "));
        assert_eq!(
            value(&shader, "a"),
            Some(Value::Numbers(vec![expected])),
            "{code}"
        );
        assert_eq!(
            notes(&shader).contains("a.js:2: the running page may give `a`"),
            is_doubted,
            "{code}"
        );
    }
}

#[test]
fn what_is_not_honoured_is_named() {
    let shader = after(
        "m.stencilWrite = true; const mesh = new THREE.Mesh(new THREE.BoxGeometry().center(), m);
        const scene = new THREE.Scene(); scene.add(mesh, new THREE.Mesh()); mesh.lookAt(0, 1, 0);
        scene.background = new THREE.TextureLoader().load('sky.png');",
    );
    for word in [
        "`stencilWrite`",
        "`center`",
        "`lookAt`",
        "other meshes",
        "background",
    ] {
        assert!(
            notes(&shader).contains(word),
            "{word} in {}",
            notes(&shader)
        );
    }
}

#[test]
fn a_loop_that_scatters_points_is_sampled_and_named() {
    let shader = after(
        "const all = new Float32Array(300000), shape = new THREE.BufferGeometry();
        for (let i = 0; i < 100000; i++) { all[i * 3] = 5 + Math.random(); all[i * 3 + 1] = 1; all[i * 3 + 2] = 0 }
        shape.setAttribute('position', new THREE.BufferAttribute(all, 3)); new THREE.Points(shape, m);",
    );
    let numbers = world(&shader).meshes[0].attributes[0]
        .numbers
        .clone()
        .unwrap();
    assert!((3_000..10_000).contains(&numbers.len()));
    assert!(
        numbers
            .chunks(3)
            .all(|it| (5.0..6.0).contains(&it[0]) && it[1] == 1.0)
    );
    assert!(notes(&shader).contains("a sample"));
}

#[test]
fn a_shader_file_takes_the_partner_and_the_values_of_its_script() {
    let game = project(&[
        ("tsconfig.json", r#"{ "compilerOptions": { "paths": { "@art/*": ["./src/art/*"] } }, /* so */ }"#),
        ("src/main.ts", "import { Sea } from './sea'; import { level } from './level.json'; new Sea(level)"),
        ("src/level.json", r#"{ "level": 4 }"#),
        (
            "src/sea.ts",
            "import f from '@art/wet.glsl?raw'; import v from '@/art/any.glsl';
            export class Sea { constructor(private a = 1) { new THREE.ShaderMaterial({ vertexShader: v, fragmentShader: f,
                uniforms: { a: { value: this.a }, map: { value: new THREE.TextureLoader().load('/foam.png') } } }) } }",
        ),
        ("src/art/wet.glsl", "FRAGMENT"),
        ("src/art/any.glsl", "VERTEX"),
        ("static/foam.png", ""),
    ]);
    for input in ["src/art/wet.glsl", "src/art/any.glsl", "src/sea.ts"] {
        assert_eq!(texts(&game, input), [VERTEX, FRAGMENT]);
        let shader = shader(&game, input).unwrap();
        assert_eq!(value(&shader, "a"), Some(Value::Numbers(vec![4.0])));
        let Some(Value::Picture(map)) = value(&shader, "map") else {
            panic!()
        };
        assert_eq!(map.texels, Texels::File("static/foam.png".into()));
    }
}

#[test]
fn a_broken_script_that_imports_a_shader_is_noted() {
    let script = "import text from './a.frag';\nlet x = (;";
    let game = project(&[("a.frag", "FRAGMENT"), ("a.js", script)]);
    let notes = notes(&shader(&game, "a.frag").unwrap());
    assert!(
        notes.starts_with("a.js:2: this script has a syntax error"),
        "{notes}"
    );
}

#[test]
fn plain_scripts_of_one_page_share_their_globals() {
    let page = "<script src='text/sea.js'></script><script src='js/things/sea.js'></script><script>sea(3)</script>";
    let texts = format!("var seaV = `{VERTEX}`; const seaF = `{FRAGMENT}`;");
    let script = "function sea(a) { return new THREE.ShaderMaterial({ uniforms: { a: { value: a } }, vertexShader: seaV, fragmentShader: seaF }) }";
    let game = game(&[
        ("site/about.html", "<script src='text/other.js'></script>"),
        ("site/text/other.js", "var seaV = 'no', seaF = 'no';"),
        ("site/main.html", page),
        ("site/text/sea.js", &texts),
        ("site/js/things/sea.js", script),
    ]);
    for input in ["site", "site/main.html", "site/js/things/sea.js"] {
        let found = Project::default().search(&game, input.as_ref()).unwrap();
        let [sea] = &found.materials[..] else {
            panic!("{input}: {:?}", found.materials)
        };
        assert_eq!(
            Vec::from_iter(sea.texts().map(|it| it.code())),
            [VERTEX, FRAGMENT]
        );
    }
    let sea = shader(&game, "site/js/things/sea.js").unwrap();
    assert_eq!(value(&sea, "a"), Some(Value::Numbers(vec![3.0])));
}

#[test]
fn a_page_shares_its_elements_and_names_with_its_scripts() {
    let page = "\u{feff}<!-- <script id=f>no</script> -->\r\n<SCRIPT type='x-shader/x-fragment' id=f>FRAGMENT</SCRIPT>\r\n\
        <script src='js/three.min.js'></script><script>var level = 6</script><script src='js/main.js'></script>";
    let script = "new THREE.ShaderMaterial({ uniforms: { a: { value: level } }, fragmentShader: $('#f').text() })";
    let game = project(&[("index.html", page), ("js/main.js", script)]);
    assert_eq!(texts(&game, "js/main.js"), [FRAGMENT]);
    assert_eq!(
        value(&shader(&game, "js/main.js").unwrap(), "a"),
        Some(Value::Numbers(vec![6.0]))
    );
    assert_eq!(
        Project::default()
            .search(&game, "".as_ref())
            .unwrap()
            .materials
            .len(),
        1
    );
}

#[test]
fn a_canvas_gives_its_camera_and_a_component_its_properties() {
    let game = project(&[
        (
            "App.jsx",
            "import Ball from './Ball'; export default () => <Canvas camera={{ fov: 30, position: [0, 2, 6] }}><Ball a={3} /></Canvas>",
        ),
        (
            "Ball.jsx",
            "const Skin = shaderMaterial({ a: 1 }, `VERTEX`, `FRAGMENT`); extend({ Skin });
            export default function Ball({ a = 2 }) {
                return <mesh position-x={1}><sphereGeometry args={[0.5]} /><skin a={a} /></mesh> }",
        ),
    ]);
    let shader = shader(&game, "Ball.jsx").unwrap();
    assert_eq!(value(&shader, "a"), Some(Value::Numbers(vec![3.0])));
    let (mesh, camera) = (
        &world(&shader).meshes[0],
        world(&shader).camera.as_ref().unwrap(),
    );
    assert!(matches!(&mesh.shape, Shape::Made(_, arguments) if arguments[0] == Number::Known(0.5)));
    assert_eq!(mesh.poses[0].position, [1.0, 0.0, 0.0].map(Number::Known));
    assert_eq!(
        (&camera.fov, &camera.eye),
        (&Number::Known(30.0), &[0.0, 2.0, 6.0].map(Number::Known))
    );
}

#[test]
fn glslifys_modules_keep_their_names_apart() {
    let game = project(&[
        (
            "a.js",
            "x = { fragmentShader: require('glslify')('./main.frag') }",
        ),
        (
            "main.frag",
            "#pragma glslify: one = require(./one)\n#pragma glslify: two = require('pack/two')\nvoid main() {}",
        ),
        (
            "one.glsl",
            "#pragma glslify: inner = require(pack/two)\nfloat f() { return inner(); }\n#pragma glslify: export(f)",
        ),
        (
            "node_modules/pack/two.glsl",
            "float f() { return v.f; }\n#pragma glslify: export(f)",
        ),
    ]);
    let expected = "float f_1() { return v.f; } float f_0() { return f_1(); } #define one f_0 #define two f_1 void main() {}";
    assert_eq!(texts(&game, "a.js"), [expected]);
    assert_eq!(texts(&game, "main.frag"), [expected]);
}

#[test]
fn one_place_that_makes_several_materials_lists_each() {
    let text = "const make = (fragmentShader) => new THREE.ShaderMaterial({ fragmentShader });
        make(`void main() { 1; }`); make(`void main() { 2; }`);";
    let game = project(&[("a.js", text)]);
    assert_eq!(listed(&game, "a.js"), ["a.js:#1 make", "a.js:#2 make"]);
    assert_eq!(texts(&game, "a.js:#2"), ["void main() { 2; }"]);
}

#[test]
fn the_projects_release_is_the_engines() {
    let manifest = r#"{ "dependencies": { "three": "^0.140.2" } }"#;
    let game = project(&[("package.json", manifest), ("a.js", "x = { STAGES }")]);
    assert_eq!(
        shader(&game, "a.js").unwrap().engine.unwrap().to_string(),
        "three@140"
    );
}

#[test]
fn a_broken_script_or_a_circle_leaves_the_rest_readable() {
    let game = project(&[
        (
            "a.js",
            "import './broken.js'; import { a } from './b.js'; export const k = 3; x = { uniforms: { a: { value: a() } }, STAGES }",
        ),
        (
            "b.js",
            "import { k } from './a.js'; export const a = () => k + 1; (function f() { f(); f() })()",
        ),
        ("broken.js", "let = = ]"),
    ]);
    let shader = shader(&game, "a.js").unwrap();
    assert_eq!(value(&shader, "a"), Some(Value::Numbers(vec![4.0])));
    assert!(notes(&shader).contains("broken.js:1: this script has a syntax error"));
}

#[test]
fn what_needs_the_running_page_is_listed_as_that() {
    let game = project(&[
        (
            "hook.js",
            "class A extends B { onBeforeCompile(shader) { patch(shader) } }",
        ),
        ("nodes.js", "const m = new THREE.MeshBasicNodeMaterial()"),
        (
            "custom.frag",
            "void main() { csm_DiffuseColor = vec4(1.0); }",
        ),
    ]);
    let found = Project::default().search(&game, "".as_ref()).unwrap();
    let all = Vec::from_iter(found.materials.iter().chain(&found.shaders));
    assert_eq!(all.len(), 3);
    for material in all {
        let cause = material.unsupported().unwrap().to_string();
        assert!(cause.contains("page"), "{cause}");
        assert_refuses(&game, &material.address.to_string(), &["page"]);
    }
}

const SAMPLE: &str = "class A extends THREE.Mesh { set k(v) { this.material.uniforms.a.value = v } }
const g = new THREE.BufferGeometry().setAttribute('position', new THREE.BufferAttribute(new Float32Array([1, 2, 3]), 3));
const u = { a: { value: [new THREE.Color('#f80'), 1] }, t: { value: new THREE.DataTexture([1], 1, 1) } }; u.a.u = u;
const m = new A(g, new THREE.ShaderMaterial({ uniforms: u, fragmentShader: 'void main() {}'.replace(/a/g, 'a') }));
for (let i = 0; i < 3; i++) m.add(m.clone().rotateX(i)); m.k = 2; new THREE.Scene().add(m, new THREE.Camera());";

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_page_gives_materials_or_an_error(text in damaged(SAMPLE, r"[mug0-9,.é]|-1|1e99|\[\]|")) {
        assert_addresses_hold("a.js", &text);
    }
}

#[test]
fn a_shaders_own_names_do_not_make_it_a_patch_or_an_effect() {
    let game = game(&[
        (
            "a.frag",
            "uniform vec4 csm_splits, k; vec3 csm_Normal; void main() { csm_Normal = csm_splits.xyz; }",
        ),
        (
            "b.frag",
            "vec2 mainUv(vec2 at) { return at; } void mainImage(out vec4 colour, in vec2 at) {}",
        ),
    ]);
    assert!(material(&game, "a.frag").unwrap().unsupported().is_none());
    let engine = material(&game, "b.frag").unwrap().engine(&game);
    assert_eq!(engine.unwrap().name(), "shadertoy");
}

#[test]
fn a_pattern_for_a_whole_word_leaves_longer_ones() {
    let text = r"x = { fragmentShader: 'void main() { NUM + N + aN + N; }'.replace(/\bN\b/g, 4) }";
    assert_eq!(
        texts(&project(&[("a.js", text)]), "a.js"),
        ["void main() { NUM + 4 + aN + 4; }"]
    );
}

#[test]
fn a_huge_array_is_unknown_and_is_not_made() {
    let shader =
        after("m.uniforms.a.value = new Array(65536).fill(new Array(65536).fill(0)).flat().length");
    assert_eq!(value(&shader, "a"), Some(Value::Numbers(vec![2.0])));
}

#[test]
fn a_large_tree_with_no_package_is_not_searched_for_scripts() {
    let script = "import f from '../../art/deep/a.frag'; x = { uniforms: { a: { value: 5 } }, fragmentShader: f }";
    let mut game = game(&[
        (".git/HEAD", ""),
        ("art/deep/a.frag", FRAGMENT),
        ("js/far/main.js", script),
    ]);
    assert!(value(&shader(&game, "art/deep/a.frag").unwrap(), "a").is_some());
    (0..300).for_each(|at| game.insert(format!("other{at}/notes.txt"), ""));
    assert!(value(&shader(&game, "art/deep/a.frag").unwrap(), "a").is_none());
}
