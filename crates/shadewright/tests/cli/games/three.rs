//! Three.js pages, in the commands that do more than draw them.

use serde_json::json;

use crate::support::*;

const PAGE: &str = "import * as THREE from 'three';
const material = new THREE.ShaderMaterial({ side: THREE.DoubleSide, uniforms: { glow: { value: 0.25 } },
  vertexShader: `varying vec2 vUv; void main() { vUv = uv; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }`,
  fragmentShader: `uniform float glow; varying vec2 vUv; void main() { gl_FragColor = vec4(vUv, glow, 1.0); }` });
material.uniforms.glow.value = 0.5;
const mesh = new THREE.Mesh(new THREE.ConeGeometry(1, 2, 5), material);
const scene = new THREE.Scene().add(mesh), camera = new THREE.PerspectiveCamera(40, innerWidth / innerHeight);
camera.position.z = 5;
const renderer = new THREE.WebGLRenderer();
renderer.setClearColor(0x203040);
addEventListener('pointermove', (event) => { mesh.position.x = event.clientX / innerWidth });
renderer.setAnimationLoop((time) => { mesh.rotation.x = time / 1000; renderer.render(scene, camera) });";

#[test]
fn a_pages_mesh_camera_and_motion_survive_a_port() {
    let folder = Folder::with("main.js", PAGE);
    folder.run("port main.js --to three -o out").succeeds();
    let [ours, ported] = ["main.js", "out/scene.toml"].map(|input| {
        [0, 1].map(|time| folder.render(&format!("{input} --size 48x32 --time {time} --mouse 0,0")))
    });
    assert_eq!(ours[0][(0, 0)].0, [0x20, 0x30, 0x40, 255]);
    assert_ne!(ours[0], ours[1]);
    assert_eq!(ours, ported);
    assert_ne!(ours[0], folder.render("main.js --size 48x32 --mouse 40,0"));
}

#[test]
fn info_names_the_line_that_set_a_value() {
    let folder = Folder::with("main.js", PAGE);
    let info = folder.run("info main.js --format json").succeeds().json();
    let uniforms = info["shaders"][0]["uniforms"].as_array().unwrap();
    let glow = uniforms.iter().find(|it| it["name"] == "glow").unwrap();
    assert_eq!(
        json!([glow["origin"], glow["file"], glow["line"]]),
        json!(["game", "main.js", 5])
    );
}

#[test]
fn a_bundlers_includes_are_found_and_keep_their_lines() {
    let text = "varying vec2 vUv;\n#include /shaders/red;\n#include 'pack/green.glsl'\n#include <blue>\n\
        void main() { gl_FragColor = vec4(RED, GREEN, BLUE, 1.0); }";
    let folder = Folder::with("src/a.frag", text);
    folder.write("shaders/red.glsl", "#define RED 1.0");
    folder.write("node_modules/pack/green.glsl", "#define GREEN 0.2");
    let chunk = "node_modules/three/src/renderers/shaders/ShaderChunk/blue.glsl.js";
    folder.write(chunk, "export default /* glsl */`\n#define BLUE 0.4\n`;");
    assert_eq!(
        folder.render("src/a.frag --size 2x2")[(0, 0)].0,
        [255, 51, 102, 255]
    );
    folder.write("shaders/red.glsl", "\nflaot RED;");
    folder.run("render src/a.frag").fails(1, &["red.glsl:2"]);
}

#[test]
fn an_effect_is_checked_and_ported() {
    let text = "float rand(vec2 at) { return at.x; }\nuniform float time;\n\
        void mainImage(const in vec4 inputColor, const in vec2 uv, out vec4 outputColor) {\n\
        outputColor = inputColor * rand(uv) * (1.0 + sin(time * PI)); }";
    let folder = Folder::with("fade.frag", text);
    folder.run("check fade.frag").succeeds();
    folder
        .run("port fade.frag --to love -o out --size 32x32")
        .succeeds();
}

#[test]
fn a_simulation_is_ported_with_its_first_state() {
    let text =
        "const gpu = new GPUComputationRenderer(1, 2, renderer), start = gpu.createTexture();
        start.image.data[0] = 1;
        const heat = gpu.addVariable('heat', `void main() {
            gl_FragColor = texture2D(heat, gl_FragCoord.xy / resolution) * 0.5; }`, start);
        gpu.setVariableDependencies(heat, [heat]);";
    let folder = Folder::with("heat.js", text);
    let picture = folder.render("heat.js --time 0.1 --fps 10");
    assert_eq!([picture[(0, 0)].0[0], picture[(0, 1)].0[0]], [0, 64]);
    folder.run("port heat.js --to three -o out").succeeds();
}

#[test]
fn only_an_effects_input_buffer_comes_before_a_shaders_first_sampler() {
    let text = "uniform sampler2D map, inputBuffer; varying vec2 vUv;
        void main() { gl_FragColor = texture2D(map, vUv) + texture2D(inputBuffer, vUv) * 0.001; }";
    let folder = Folder::with("a.frag", text);
    let art = image::RgbaImage::from_pixel(1, 1, image::Rgba([10, 20, 30, 255]));
    art.save(folder.path("art.png")).unwrap();
    assert_eq!(
        folder.render("a.frag --image art.png")[(0, 0)].0,
        [10, 20, 30, 255]
    );
}
