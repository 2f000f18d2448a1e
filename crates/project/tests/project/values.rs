//! Following Lua and GML to the values that they send.

use shadewright_engines::{Situation, Term};
use shadewright_frame::{Filter, Size};
use shadewright_project::{Number, Sent, Texels, Value};

use crate::*;

const GLSL: &str = "extern float k; extern vec3 v; extern mat2 m; extern vec2 all[2];
    vec4 effect(vec4 c, Image t, vec2 u, vec2 p) { return c; }";
const FSH: &str = "uniform float k; uniform vec3 v; void main() { gl_FragColor = vec4(v, k); }";
const SHADER: &str = "shaders/sh/sh.fsh";

/// `s` is the shader.
fn love(main: &str, others: &[(&str, &str)]) -> Overlay<'static> {
    let main = format!("local s = love.graphics.newShader('a.glsl') {main}");
    game(&[&[("main.lua", &*main), ("a.glsl", GLSL)], others].concat())
}

/// The object `o` has the handles `uk` and `uv`.
fn gamemaker(create: &str, draw: &str, others: &[(&str, &str)]) -> Overlay<'static> {
    let create =
        format!("uk = shader_get_uniform(sh, \"k\"); uv = shader_get_uniform(sh, \"v\"); {create}");
    let draw = format!("shader_set(sh); {draw}; draw_self(); shader_reset();");
    let own = [
        ("g.yyp", "{}"),
        (SHADER, FSH),
        ("shaders/sh/sh.yy", "{}"),
        ("objects/o/o.yy", "{}"),
        ("objects/o/Create_0.gml", &create),
        ("objects/o/Draw_0.gml", &draw),
    ];
    game(&[&own, others].concat())
}

/// What a uniform is given after two seconds in a picture of 40 by 20, and the line that says so.
#[track_caller]
fn given(game: &Overlay<'_>, input: &str, name: &str) -> Option<(Vec<f64>, String)> {
    let shader = shader(game, input).unwrap();
    let last = shader.settings.iter().rfind(|it| it.name == name)?;
    let now = Situation {
        time: 2.0,
        ..Situation::new(Size::new(40, 20))
    };
    let numbers = match &last.value {
        Value::Formula(all) => {
            let terms = Option::<Vec<Term>>::from_iter(all.iter().map(|it| it.term(&|_| None)))?;
            let formula = shadewright_engines::Formula::from_iter(terms);
            let numbers = formula.numbers(shader.engine.unwrap(), &now);
            numbers.into_iter().map(f64::from).collect()
        }
        value => value.numbers(None)?,
    };
    Some((numbers, last.place.to_string()))
}

#[track_caller]
fn assert_gives(game: &Overlay<'_>, input: &str, expected: &[f64], script: &str) {
    let name = if expected.len() == 1 { "k" } else { "v" };
    let found = given(game, input, name).map_or(Vec::new(), |it| it.0);
    let is_near = found
        .iter()
        .zip(expected)
        .all(|(a, b)| (a - b).abs() < 1e-4);
    assert!(
        is_near && found.len() == expected.len(),
        "{found:?} from {script}"
    );
}

#[test]
fn lua_is_followed_to_its_values() {
    #[rustfmt::skip]
    let rows: &[(&str, &[f64])] = &[
        ("local n = 3 n = n * 2 s:send('k', n / 4 + 2 ^ 2)", &[5.5]),
        ("T = {a = {b = 7}} function love.draw() s:send('k', T.a.b) end", &[7.0]),
        ("local c = require('lib.conf') s:send('v', c.tint)", &[0.25, 0.5, 1.0]),
        ("local function put(n, x) s:send(n, x) end put('k', 4) put('v', {1, 2, 3})", &[4.0]),
        ("local function put(n, ...) s:send(n, ...) end put('k', 4) put('v', {1, 2, 3})", &[1.0, 2.0, 3.0]),
        ("local function rgb(r, g, b) return {r / 255, g / 255, b / 255} end s:send('v', rgb(255, 0, 51))", &[1.0, 0.0, 0.2]),
        ("for n, x in pairs{k = 6, v = {1, 2, 3}} do s:send(n, x) end", &[6.0]),
        ("local function f(o) s:send('k', o.k or 9) end f{other = 1}", &[9.0]),
        ("local w, h = love.graphics.getDimensions() s:send('v', {w, h, 1 / w})", &[40.0, 20.0, 0.025]),
        ("function love.draw() s:send('k', love.timer.getTime() * 3) end", &[6.0]),
        ("local t = 1 function love.update(d) t = t + d * 2 s:send('k', t) end", &[5.0]),
        ("local t = 0 function love.update(dt) t = (t + dt) % 1.5 end function love.draw() s:send('k', t) end", &[0.5]),
        ("n = 0 function love.draw() n = n + 1 s:send('k', n) end", &[120.0]),
        ("P = {} function P:init() self.f = 0 end function P:hit() self.f = 0.8 end
          function P:update(dt) self.f = self.f - dt end function P:draw() s:send('k', self.f) end", &[0.8]),
        ("s:sendColor('v', {2, 0.5, -1})", &[1.0, 0.5, 0.0]),
        ("local on = {}; if on.x then local r = 0.25 f = function() s:send('k', r) end end", &[0.25]),
        ("local function r(a, b) return love.math.random() * (b - a) + a end s:send('k', r(-2, 2))", &[1.0]),
        ("s:send('k', math.random(-1, 1))", &[1.0]),
        ("n = 0 function love.update() if not paused then n = n + 1 end s:send('k', n) end", &[120.0]),
        ("pcall(s.send, s, 'k', 3)", &[3.0]),
        ("local setters = {} setters.k = function(x) s:send('k', tonumber(x) or 1) end
          local defaults = {k = 0.3} return Effect{setters = setters, defaults = defaults}", &[0.3]),
    ];
    let library = [(
        "lib/conf.lua",
        "local M = {} M.tint = {0.25, 0.5, 1} return M",
    )];
    for (script, expected) in rows {
        assert_gives(&love(script, &library), "a.glsl", expected, script);
    }
}

#[test]
fn love_takes_matrices_by_rows_and_arrays_by_arguments() {
    let game = love(
        "s:send('m', {{1, 2}, {3, 4}}) s:send('all', {1, 2, 9}, {3, 4})",
        &[],
    );
    assert_eq!(given(&game, "a.glsl", "m").unwrap().0, [1.0, 3.0, 2.0, 4.0]);
    assert_eq!(
        given(&game, "a.glsl", "all").unwrap().0,
        [1.0, 2.0, 3.0, 4.0]
    );
}

#[test]
fn a_class_round_shaders_keeps_each_ones_values_apart() {
    let class = "Fx = Object:extend()
        function Fx:init(file) self.shader = love.graphics.newShader('fx/' .. file) end
        function Fx:send(name, data) self.shader:send(name, data) end";
    let main = "a = Fx('a.glsl')\nb = Fx('b.glsl')\na:send('k', 2)\nb:send('k', 3)";
    let game = game(&[
        ("main.lua", main),
        ("fx.lua", class),
        ("fx/a.glsl", GLSL),
        ("fx/b.glsl", GLSL),
    ]);
    assert_eq!(
        given(&game, "fx/a.glsl", "k"),
        Some((vec![2.0], "main.lua:3".into()))
    );
    assert_eq!(
        given(&game, "fx/b.glsl", "k"),
        Some((vec![3.0], "main.lua:4".into()))
    );
}

#[test]
fn a_shader_is_joined_from_files_and_other_scripts() {
    let main = "local head = require 'head'
        a = love.graphics.newShader('#define N ' .. head.taps .. '\\n' .. love.filesystem.read('a.glsl'))
        b = love.graphics.newShader(head.text .. [[vec4 effect(vec4 c, Image t, vec2 u, vec2 p) { return c * k; }]])
        c = love.graphics.newShader('wave.glsl', 'c.glsl')";
    let vertex = "vec4 position(mat4 m, vec4 p) { return m * p; }";
    let head = "return { taps = 3, text = 'extern float k;' }";
    let game = game(&[
        ("main.lua", main),
        ("head.lua", head),
        ("a.glsl", GLSL),
        ("c.glsl", GLSL),
        ("wave.glsl", vertex),
    ]);
    assert_eq!(
        shader(&game, "a.glsl").unwrap().settings[0].value,
        Value::Macro("3".into())
    );
    assert!(texts(&game, "main.lua")[0].starts_with("extern float k;vec4 effect"));
    assert_eq!(texts(&game, "c.glsl")[0], vertex);
    let found = Project::default().search(&game, "".as_ref()).unwrap();
    assert!(found.materials.iter().all(|it| it.shader().is_some()));
}

#[test]
fn a_search_knows_which_files_the_game_makes_shaders_of() {
    let main = "love.graphics.newShader('b.txt')
        love.graphics.newShader((love.filesystem.read('c.glsl'):gsub('#import lights', lights())))";
    let unfinished = format!("#import lights\n{GLSL}");
    let game = game(&[
        ("main.lua", main),
        ("b.txt", GLSL),
        ("notes.txt", GLSL),
        ("c.glsl", &unfinished),
    ]);
    let found = Project::default().search(&game, "".as_ref()).unwrap();
    let listed = found
        .shaders
        .iter()
        .map(|it| (it.address.to_string(), it.unsupported().is_some()));
    assert_eq!(
        Vec::from_iter(listed),
        [("b.txt".into(), false), ("c.glsl".into(), true)]
    );
}

#[test]
fn a_mod_gives_its_host_tables_of_values() {
    let script =
        "Host.Shader { path = 'a.glsl', send_vars = function() return { v = {1, 2, 3} } end }
        steps { send = { { name = 'k', func = function() return 0.5 ^ 2 end } } }";
    let game = game(&[("mod/m.lua", script), ("mod/assets/shaders/a.glsl", GLSL)]);
    assert_gives(&game, "mod/assets/shaders/a.glsl", &[0.25], script);
    assert_gives(&game, "mod/assets/shaders/a.glsl", &[1.0, 2.0, 3.0], script);
}

#[test]
fn gml_is_followed_to_its_values() {
    const K: &str = "shader_set_uniform_f(uk, a)";
    #[rustfmt::skip]
    let rows: &[(&str, &str, &[f64])] = &[
        ("a = GAIN * 2", K, &[3.0]),
        ("a = Mode.C + (7 div 2) + ($10 >> 2)", K, &[13.0]),
        ("a = global.look.gain", K, &[0.75]),
        ("", "shader_set_uniform_f(uv, -7 mod 3, -7 div 2, frac(-1.25))", &[-1.0, -3.0, -0.25]),
        ("a = round(2.5) + (-current_time % 1500)", K, &[-498.0]),
        ("a = half(5)", K, &[2.5]),
        ("a = old(3, 4)", K, &[12.0]),
        ("fx = new Fx(); a = fx.gain", K, &[0.4]),
        ("a = current_time / 500", K, &[4.0]),
        ("a = get_timer() / 1000000 + room_width", K, &[42.0]),
        ("a = 0", "a += 0.01; shader_set_uniform_f(uk, a)", &[1.2]),
        ("a = 0", "if a < 50 a++; shader_set_uniform_f(uk, a)", &[50.0]),
        ("a = 0", "a = lerp(a, 0.6, 0.1); shader_set_uniform_f(uk, a)", &[0.6]),
        ("a = random_range(-2, 2) + irandom(3)", K, &[3.0]),
        ("", "var a = 6; a ^= 3; a |= 8; a &= 13; a <<= 2; a >>= 1; a %= 16; shader_set_uniform_f(uk, a)", &[10.0]),
        ("a = 0", "if (global.paused == false) { a += 1 } shader_set_uniform_f(uk, a)", &[120.0]),
        ("a = 0; on = true", "if (on && !instance_exists(menu)) a++; shader_set_uniform_f(uk, a)", &[120.0]),
        ("a = 0", "if (!global.paused && keyboard_check_pressed(vk_up)) a += 3; shader_set_uniform_f(uk, a)", &[3.0]),
        ("c = #ff3300", "shader_set_uniform_f(uv, colour_get_red(c) / 255, colour_get_green(c) / 255, colour_get_blue(c))", &[1.0, 0.2, 0.0]),
        ("c = choose(c_red, c_blue)", "shader_set_uniform_f(uv, color_get_red(c), color_get_green(c), color_get_blue(c))", &[255.0, 0.0, 0.0]),
        ("l = [1, 2, 3,]", "shader_set_uniform_f_array(uv, l)", &[1.0, 2.0, 3.0]),
        ("l[0] = 4; l[1] = 5; l[2] = 6", "shader_set_uniform_f_array(uv, l)", &[4.0, 5.0, 6.0]),
        ("", "var u = shader_get_uniform(sh, @'k') begin shader_set_uniform_f(u, true ? .5 : 2) end", &[0.5]),
    ];
    let library = "#region all\n#macro GAIN (1 + \\\r\n 0.5)\nenum Mode { A, B = 5, C }
        global.look = { gain: 0.75, name: $\"a{\"}\"}\" };
        function half(n) { return n / 2; }
        function Fx(_gain = 0.4) constructor { gain = _gain; }\n#endregion";
    let others = [
        ("scripts/all/all.gml", library),
        ("scripts/old/old.gml", "return argument0 * argument[1]"),
    ];
    for (create, draw, expected) in rows {
        let game = gamemaker(create, draw, &others);
        assert_gives(&game, SHADER, expected, &format!("{create}; {draw}"));
        assert!(
            shader(&game, SHADER).unwrap().unhonoured.is_empty(),
            "{create}; {draw}"
        );
    }
}

#[test]
fn the_value_that_shows_the_effect_is_chosen_and_its_line_named() {
    let hit = (
        "objects/shot/Collision_o.gml",
        "instance_destroy();\nother.flash = 1;",
    );
    let step = ("objects/o/Step_0.gml", "if (flash > 0) flash -= 0.1;");
    let game = gamemaker("flash = 0", "shader_set_uniform_f(uk, flash)", &[hit, step]);
    assert_eq!(
        given(&game, SHADER, "k"),
        Some((vec![1.0], format!("{}:2", hit.0)))
    );
}

#[test]
fn every_form_of_gml_is_read() {
    for form in [
        "a ^= 1; a |= 1; a &= 1; a %= 2; a <<= 1; a >>= 1; a ??= 1; a *= 1; a /= 1; a := 1",
        "a = ~b ^ c ^^ d xor e <> f and not g or h mod 2 div 3 ?? -+i; --a; a--; a.b[0]++",
        "a[| 0] = b[? \"k\"] + c[# 1, 2] + d[$ \"k\"] + e[@ 0][1, 2] + 0b1_0 + 0xF + 1. + .1",
        "if a = 1 then begin b = 2 end else b = 3 do a++ until a > 3 repeat 2 a-- while a {}",
        "for (;;) break; for (var i = 0, j = 1; i < j; { i++; j-- }) continue; with all exit",
        "switch a { case 1: return\n case 2: case 3: { break } default: return }",
        "if a return else return\n var b, c = 1; globalvar d, e; static f = function() {}",
        "try { throw { a, \"b\": 1 } } catch (e) { delete e } finally { a = new B(, 1).c }",
    ] {
        let game = gamemaker(form, "", &[]);
        let notes = shader(&game, SHADER).unwrap().unhonoured;
        assert!(notes.is_empty(), "{form}: {}", notes[0].1);
    }
    let notes = shader(&gamemaker("a = (;", "", &[]), SHADER)
        .unwrap()
        .unhonoured;
    assert!(notes[0].1.starts_with("this script has a syntax error"));
}

#[test]
fn a_game_inside_another_keeps_its_values() {
    let demo = "local s = love.graphics.newShader('a.glsl') s:send('k', 7) s:send('v', {7, 7, 7})
        function love.draw() end";
    let others = [
        ("conf.lua", ""),
        ("demo/main.lua", demo),
        ("demo/a.glsl", GLSL),
        ("lib/fx/main.lua", "function love.draw() end"),
        ("lib/fx/init.lua", "return {gain = 0.5}"),
    ];
    let game = love("s:send('k', require('lib.fx').gain)", &others);
    assert_gives(&game, "a.glsl", &[0.5], "the outer game");
    assert_eq!(given(&game, "a.glsl", "v"), None);
    assert_gives(&game, "demo/a.glsl", &[7.0], "the inner game");
    let others = [("old/g.yyp", "{}"), ("old/objects/o/Step_0.gml", "a = 7")];
    let game = gamemaker("a = 1", "shader_set_uniform_f(uk, a)", &others);
    assert_gives(&game, SHADER, &[1.0], "the outer project");
}

#[test]
fn the_values_beside_the_draw_that_is_shown_win() {
    let other = "shader_set(sh); shader_set_uniform_f(shader_get_uniform(sh, \"k\"), 0.5);
        draw_circle(0, 0, 1, false); use(9); draw_circle(0, 0, 1, false); shader_reset()";
    let helper = "shader_set(sh); var from = [argument0, 2, 3]; var l;
        l[0] = from[0]; l[1] = from[1]; l[2] = from[2];
        shader_set_uniform_f_array(shader_get_uniform(sh, \"v\"), l)";
    let others = [
        ("objects/a/Draw_0.gml", other),
        ("scripts/use/use.gml", helper),
    ];
    let rows: &[(&str, &[f64])] = &[
        ("shader_set_uniform_f(uk, false)", &[0.0]),
        (
            "shader_set_uniform_f(uk, 3); shader_set_uniform_f(uk, 1)",
            &[1.0],
        ),
        (
            "shader_set_uniform_f(uk, 0); if hit() shader_set_uniform_f(uk, 1)",
            &[1.0],
        ),
        ("shader_set_uniform_f(uk, health_left())", &[0.5]),
        ("use(4)", &[4.0, 2.0, 3.0]),
    ];
    for (draw, expected) in rows {
        assert_gives(&gamemaker("", draw, &others), SHADER, expected, draw);
    }
}

#[test]
fn an_assignment_that_is_hard_to_follow_hides_no_other() {
    let mut script = String::from_iter(
        (0..30).map(|at| format!("function f{at}(x) return f{0}(x) + f{0}(x) end\n", at + 1)),
    );
    script += "function restore() gain = f0(1) end function reset() gain = 5 end
        function love.draw() s:send('k', gain / 10) end";
    assert_gives(&love(&script, &[]), "a.glsl", &[0.5], "a saved setting");
}

#[test]
fn projects_of_both_formats_give_parents_sprites_and_options() {
    let new = [
        r#"{"resources":[{"id":{"path":"objects/o/o.yy",},},{"id":{"path":"objects/p/p.yy",},},
            {"id":{"path":"sprites/spr/spr.yy",},},{"id":{"path":"shaders/sh/sh.yy",},},],}"#,
        r#"{"spriteId":{"name":"spr",},"parentObjectId":{"name":"p",},}"#,
        r#"{"width":4,"height":8,"frames":[{"name":"f0",},],"sequence":{"xorigin":1,"yorigin":8,},}"#,
    ];
    let old = [
        r#"{"resources":[{"Key":"1","Value":{"resourcePath":"objects\\o\\o.yy"}},{"Key":"2","Value":{"resourcePath":"objects\\p\\p.yy"}},
            {"Key":"3","Value":{"resourcePath":"sprites\\spr\\spr.yy"}},{"Key":"4","Value":{"resourcePath":"shaders\\sh\\sh.yy"}}]}"#,
        r#"{"spriteId":"3","parentObjectId":"2"}"#,
        r#"{"width":4,"height":8,"frames":[{"id":"f0"}],"xorig":1,"yorig":8}"#,
    ];
    for [project, object, sprite] in [new, old] {
        let others = [
            ("g.yyp", project),
            ("objects/o/o.yy", object),
            ("objects/p/Create_0.gml", "a = 0.3"),
            ("objects/deleted/Create_0.gml", "with (o) a = 0.9"),
            ("sprites/spr/spr.yy", sprite),
            (
                "options/windows/options_windows.yy",
                "\u{feff}{\"option_windows_interpolate_pixels\":true,}",
            ),
        ];
        let game = gamemaker("event_inherited()", "shader_set_uniform_f(uk, a)", &others);
        assert_gives(&game, SHADER, &[0.3], project);
        let drawing = shader(&game, SHADER).unwrap().drawing;
        assert_eq!(
            drawing.picture.unwrap().texels,
            Texels::File("sprites/spr/f0.png".into())
        );
        assert_eq!(
            (drawing.anchor, drawing.shares_page),
            (Some([0.25, 1.0]), Some(true))
        );
        assert_eq!(drawing.main_reading.filter, Some(Filter::Linear));
    }
}

#[test]
fn what_cannot_be_read_is_named_and_the_rest_is_read() {
    let said = |game: &Overlay<'_>, input| {
        let notes = shader(game, input).unwrap().unhonoured;
        String::from_iter(
            notes
                .iter()
                .map(|(place, what)| format!("{place}: {what}\n")),
        )
    };
    let broken = gamemaker("a = 2;\nb = (;", "shader_set_uniform_f(uk, a)", &[]);
    assert_gives(&broken, SHADER, &[2.0], "a broken event");
    assert!(said(&broken, SHADER).starts_with("objects/o/Create_0.gml:2:"));
    assert!(!shader(&broken, SHADER).unwrap().has_all_settings);
    let found = Project::default().search(&broken, "".as_ref()).unwrap();
    assert!(found.left_out[0].1.to_string().contains("Create_0.gml:2"));
    let fogged = gamemaker("", "\ngpu_set_fog(true, c_white, 0, 0)", &[]);
    assert!(said(&fogged, SHADER).contains("Draw_0.gml:2: this `gpu_set_fog` is not followed"));
    let circle = [
        ("x.lua", "return {n = 2, m = require('y').m}"),
        ("y.lua", "return {m = require('x').m}"),
    ];
    let circle = love(
        "s:send('k', require('x').n) s:send('v', require('x').m)",
        &circle,
    );
    assert_gives(&circle, "a.glsl", &[2.0], "a circle");
    assert!(said(&circle, "a.glsl").contains("requires this script in turn"));
}

#[test]
fn nothing_outside_the_game_is_read() {
    let main =
        "s = love.graphics.newShader('a.glsl') s:send('k', love.graphics.newImage('../x.png'))";
    let above = game(&[
        ("main.lua", "s:send('k', 3)"),
        ("g/package.json", "{}"),
        ("g/a.glsl", GLSL),
    ]);
    assert_eq!(given(&above, "g/a.glsl", "k"), None);
    let beside = game(&[("x.png", ""), ("g/main.lua", main), ("g/a.glsl", GLSL)]);
    let own = shader(&beside, "g/a.glsl").unwrap();
    assert!(
        own.settings
            .iter()
            .all(|it| !matches!(it.value, Value::Picture(_)))
    );
    assert!(own.unhonoured[0].1.contains("outside the game"));
}

#[test]
fn work_is_bounded() {
    let doubled = "a = a + a\n".repeat(3000);
    let chain = String::from_iter(
        (0..300).map(|at| format!("function f{at}(x) return f{0}(x) + f{0}(x) end\n", at + 1)),
    );
    for script in [
        format!("local a = love.timer.getTime()\n{doubled}s:send('k', a)"),
        format!("{chain}s:send('k', f0(1))"),
        "function f(x) return f(x + 1) end s:send('k', f(1))".into(),
    ] {
        assert_eq!(given(&love(&script, &[]), "a.glsl", "k"), None);
    }
    for deep in [
        "(",
        "[",
        "-",
        "if a ",
        "{",
        "function() { a = ",
        "1 + ",
        "a.b",
        "a ? ",
    ] {
        let game = gamemaker(
            &format!("a = {}", deep.repeat(20_000)),
            "shader_set_uniform_f(uk, a)",
            &[],
        );
        assert_eq!(given(&game, SHADER, "k"), None, "{deep}");
    }
}

#[test]
fn a_clock_is_told_from_what_stays_small() {
    let sent =
        |game: &Overlay<'_>, file: &str| Project::default().sends(game, file.as_ref()).to("k");
    for (script, expected) in [
        (
            "s:send('k', love.timer.getTime() / 4 + 1)",
            Sent::Clock(0.25),
        ),
        ("s:send('k', 2 * math.sin(world.age))", Sent::Bounded),
        ("s:send('k', world.age)", Sent::Unknown),
        ("s:send('v', x)", Sent::Spared),
        ("s:send('v', x) if then", Sent::Unknown),
    ] {
        assert_eq!(sent(&love(script, &[]), "a.glsl"), expected, "{script}");
    }
    let script = "func _process(delta):\n\tt += delta * 2\n\tmaterial.set_shader_parameter('k', t)";
    assert_eq!(
        sent(
            &game(&[("project.godot", ""), ("a.gd", script)]),
            "a.gdshader"
        ),
        Sent::Clock(2.0)
    );
}

const GML: &str = "#macro M 2\nenum E { A } function F(a = 1) : G(a) constructor { static b = [a, {c: $ff}]; }
    for (var i = 0; i < 3; i++) l[@ i] = \"é\"; switch (l[0]) { case E.A: a = new F().b[0] ?? M; break; }";
const LUA: &str = "local t = {k = 1, [2] = ('%d é %.2f'):format(1, 2)} function t:f(...) return ... end
    for k, v in pairs(t) do s:send(k, t:f(v, #t)) end love.graphics.setShader(s) love.graphics.draw(t[2], t)";

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn damaged_scripts_still_give_a_shader(
        gml in damaged(GML, r#"[\[\](){}'"\\=.,é\r#$@%-]|"#),
        lua in damaged(LUA, r#"[\[\](){}'"\\=.,é\r%-]|end|"#),
    ) {
        let settings = shader(&gamemaker(&gml, "shader_set_uniform_f(uk, a)", &[]), SHADER).unwrap().settings;
        let is_finite = |it: &Number| it.known().is_none_or(f64::is_finite);
        let sent = settings.iter().all(|it| !matches!(&it.value, Value::Formula(all) if !all.iter().all(is_finite)));
        prop_assert!(sent && settings.iter().any(|it| it.name == "k"));
        prop_assert!(shader(&love(&lua, &[]), "a.glsl").is_ok());
    }
}
