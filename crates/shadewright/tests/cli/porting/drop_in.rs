//! A small game of our own holds only what a port's README says to copy, and draws the effect over its
//! own background with other values: on a sprite, and then over the whole screen.

use image::{Rgba, RgbaImage};

use super::engines::assert_engine_agrees;
use super::text;
use crate::support::Folder;

const GLOW: &str = "extern float gain; extern vec3 glow; extern Image grain;
    vec4 effect(vec4 tint, Image image, vec2 uv, vec2 at) {
        return vec4(Texel(image, uv).rgb * gain + glow * Texel(grain, uv).r, 0.25 + 0.5 * uv.x);
    }";
const SHIFT: &str = "extern float shift;
    vec4 effect(vec4 tint, Image image, vec2 uv, vec2 at) {
        vec4 texel = Texel(image, uv);
        return vec4(texel.gbr, texel.a * shift);
    }";

/// Two passes over a picture, with whatever is drawn before them.
fn scene(picture: &str, values: [&str; 2], before: &str) -> String {
    let [gain, glow] = values;
    format!(
        "format = 1
        engine = 'love'
        size = [64, 32]
        filter = 'nearest'
        clear = '#336699'
        controls.amount = {gain}
        surfaces.lit = {{}}
        shaders.glow = {{ file = 'glow.glsl', set = {{ gain = 'amount', glow = {glow} }}, textures.grain = 'grain.png' }}
        draw = [
            {{ on = 'lit', cover = '{picture}', shader = 'glow', blend = 'none' }},
            {before}
            {{ cover = 'lit', shader = 'shift.glsl', set = {{ shift = 'time / 2 + 0.25' }} }},
        ]"
    )
}

/// Makes `game`, with the effect in `effects`, and `expected.toml`, which is what it must draw.
fn assert_draws(engine: &str, own: &[(&str, &str)]) {
    let folder = Folder::with("glow.glsl", GLOW);
    folder.write("shift.glsl", SHIFT);
    for (name, seed) in [("demo.png", 3), ("grain.png", 7), ("hero.png", 13)] {
        let colour =
            |x: u32, y: u32| Rgba([x * seed * 9, y * 15, 40 * seed, 255].map(|it| it as u8));
        RgbaImage::from_fn(16, 16, colour)
            .save(folder.path(name))
            .unwrap();
    }
    let ported = scene("demo.png", ["0.9", "[0.1, 0.0, 0.0]"], "");
    folder.write("a.toml", ported.replace("#336699", "#ff0000"));
    folder
        .run(&format!("port a.toml --to {engine} -o out"))
        .succeeds();
    let guide = text(&folder, "out/README-shift.md");
    let copied = guide.lines().find(|it| it.starts_with("Copy ")).unwrap();
    let (copied, _) = copied.split_once(" into ").unwrap();
    for name in copied.split('`').skip(1).step_by(2) {
        assert!(
            !name.starts_with("main") && !name.contains("painter"),
            "{name}"
        );
        folder.write(
            &format!("game/effects/{name}"),
            folder.read(&format!("out/{name}")),
        );
    }
    folder.write("game/hero.png", folder.read("hero.png"));
    for (name, code) in own {
        match *code {
            "" => folder.write(&format!("game/{name}"), folder.read(&format!("out/{name}"))),
            _ => folder.write(&format!("game/{name}"), code),
        }
    }
    // The sprite keeps the effect's `glow`, and only the whole screen is given another.
    let sprite = "{ sprite = 'hero.png', position = [8, 8], shader = 'glow', set = { gain = 0.3, glow = [0.1, 0, 0] } },";
    folder.write(
        "expected.toml",
        scene("hero.png", ["0.5", "[0.0, 0.4, 0.2]"], sprite),
    );
    assert_engine_agrees(engine, &folder, &[("game".into(), "expected.toml".into())]);
}

#[test]
#[ignore = "needs python3, love and xvfb-run"]
fn a_love_game_needs_only_the_module() {
    let game = r#"local effect = require("effects.shift_effect")
        local hero = love.graphics.newImage("hero.png")
        hero:setFilter("nearest")
        function love.draw()
            love.graphics.clear(0.2, 0.4, 0.6)
            effect.apply_glow({ amount = 0.3 })
            love.graphics.draw(hero, 8, 8)
            love.graphics.setShader()
            love.graphics.translate(9, 9)
            effect.draw({ picture = hero, amount = 0.5, glow = { 0, 0.4, 0.2 }, time = 1 })
            assert(love.graphics.transformPoint(0, 0) == 9)
        end"#;
    assert_draws("love", &[("main.lua", game), ("conf.lua", "")]);
}

#[test]
#[ignore = "needs python3, chromium, and the package three"]
fn a_three_game_needs_only_the_module() {
    let game = r#"import * as THREE from "three";
        import { createEffect } from "./effects/shift_effect.js";
        const renderer = new THREE.WebGLRenderer();
        renderer.setSize(64, 32);
        document.body.append(renderer.domElement);
        const hero = await new THREE.TextureLoader().loadAsync("hero.png");
        hero.magFilter = hero.minFilter = THREE.NearestFilter;
        const [own, whole] = [await createEffect(renderer), await createEffect(renderer)];
        const sprite = new THREE.Mesh(new THREE.PlaneGeometry(16, 16), own.applyGlow({ picture: hero, amount: 0.3 }));
        Object.assign(sprite.material, { transparent: true });
        sprite.position.set(16, 16, 0);
        const scene = Object.assign(new THREE.Scene().add(sprite), { background: new THREE.Color(0x336699) });
        renderer.setAnimationLoop(() => {
            renderer.render(scene, new THREE.OrthographicCamera(0, 64, 32, 0, -1, 1));
            whole.draw({ picture: hero, amount: 0.5, glow: [0, 0.4, 0.2], time: 1 });
            if (!renderer.autoClear) throw "the renderer has changed";
        });"#;
    assert_draws("three", &[("main.js", game), ("index.html", "")]);
}

#[test]
#[ignore = "needs python3, npm and chromium"]
fn a_godot_game_needs_only_the_materials_and_the_script() {
    // The sprite has the bare material. It was made to replace a surface's pixels, and a sprite blends.
    let game = r#"extends Node2D
var effect = preload("res://effects/shift_effect.gd").new()
var hero = load("res://hero.png")
func _ready():
	var sky := ColorRect.new()
	sky.color = Color(0.2, 0.4, 0.6)
	sky.size = Vector2(64, 32)
	add_child(sky)
	var sprite := Sprite2D.new()
	sprite.texture = hero
	sprite.position = Vector2(16, 16)
	sprite.material = load("res://effects/glow.tres").duplicate()
	sprite.material.shader = sprite.material.shader.duplicate()
	sprite.material.shader.code = sprite.material.shader.code.replace("blend_disabled", "blend_mix")
	sprite.material.set_shader_parameter("gain", 0.3)
	add_child(sprite)
	add_child(effect)
func _process(_delta):
	effect.draw_effect({ picture = hero, amount = 0.5, glow = Vector3(0, 0.4, 0.2), time = 1.0 })
"#;
    assert_draws(
        "godot",
        &[("main.gd", game), ("main.tscn", ""), ("project.godot", "")],
    );
}
