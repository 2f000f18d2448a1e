use crate::*;

const PIXEL: &str = "vec4 effect(vec4 c, Image t, vec2 u, vec2 p) { return c; }";
const VERTEX: &str = "vec4 position(mat4 m, vec4 p) { return m * p; }";

fn lua(text: &str) -> Overlay<'static> {
    game(&[(
        "a.lua",
        &text.replace("PIXEL", PIXEL).replace("VERTEX", VERTEX),
    )])
}

#[test]
fn constants_are_joined_through_their_scopes() {
    let text = "local taps = 4
        local parts = { head = '#define TAPS ' .. taps .. '\\n' }
        do local parts = { head = 'wrong' } end
        local function other(parts) return parts.head end
        glow = love.graphics.newShader(parts.head .. [[PIXEL]])";
    assert_eq!(
        texts(&lua(text), "a.lua"),
        [format!("#define TAPS 4 {PIXEL}")]
    );
    assert_eq!(listed(&lua(text), "a.lua"), ["a.lua glow"]);
}

#[test]
fn a_parameter_or_a_loop_makes_a_text_unknown() {
    for text in [
        "local head = ''\nfunction f(head) return newShader(head .. [[PIXEL]]) end",
        "local code = [[PIXEL]]\nfor i = 1, n do code = 'float a;' .. code end\nnewShader(code)",
        "local all = { glow = [[PIXEL]] }\nnewShader(all.glow:gsub('a', 'b'))",
        &format!(
            "local a = [[PIXEL]]\n{}newShader(a)",
            "a = a .. a\n".repeat(70)
        ),
    ] {
        assert_refuses(&lua(text), "a.lua", &["put together while the game runs"]);
    }
}

#[test]
fn another_variable_of_the_same_name_changes_nothing() {
    let text = "local code = [[PIXEL]]\nfunction log(code) print('got ' .. code) end\nload(code)";
    assert_eq!(texts(&lua(text), "a.lua"), [PIXEL]);
}

#[test]
fn stages_pair_through_variables_and_neighbours_do_not() {
    let paired = lua("local v = [[VERTEX]]\nlocal p = [[PIXEL]]\nlg.newShader(p, v)");
    assert_eq!(texts(&paired, "a.lua:1"), [VERTEX, PIXEL]);
    let list = lua("all = { [[PIXEL]], [[PIXEL]],\n dim = [[PIXEL]] }");
    assert_eq!(
        listed(&list, "a.lua"),
        ["a.lua:#1 all", "a.lua:#2 all", "a.lua:2 dim"]
    );
    assert_eq!(material(&list, "a.lua:dim").unwrap().line, 2);
    assert_refuses(&list, "a.lua:all", &["2 shaders named `all`", "a.lua:#2"]);
}

#[test]
fn a_shader_of_unknown_origin_is_named_and_one_from_a_file_is_not() {
    let mut game = lua("newShader('a.glsl') newShader(folder .. name .. '.frag')
        newShader(head .. love.filesystem.read('a.glsl'))
        newShader(fetch(name))");
    game.insert("a.glsl", PIXEL);
    let found = Project::default().search(&game, "".as_ref()).unwrap();
    assert!(matches!(&found.left_out[..], [(_, only)] if only.to_string().contains("a.lua:3")));
}

#[test]
fn a_missing_file_and_a_script_that_is_not_text_are_named() {
    let mut game = lua("newShader('fx/wave.glsl')\nnewShader('fx/Wave.glsl')");
    game.insert("fx/wave.glsl", PIXEL);
    game.insert("b.lua", "n\0e\0w\0");
    let found = Project::default().search(&game, "".as_ref()).unwrap();
    let said = Vec::from_iter(found.left_out.iter().map(|it| it.1.to_string()));
    assert!(
        matches!(&said[..], [missing, wide] if missing.contains("a.lua:2") && wide.contains("b.lua")),
        "{said:#?}"
    );
}

#[test]
fn escapes_are_undone() {
    let text = r#"newShader("\x66loat \97;\n\z   PIXEL")"#;
    assert_eq!(texts(&lua(text), "a.lua"), [format!("float a; {PIXEL}")]);
}

#[test]
fn a_syntax_error_is_named_and_the_rest_is_read() {
    let game = lua("a = newShader[[PIXEL]]\nif then");
    let (_, notes) = Project::default()
        .open(&game, "a.lua".as_ref(), None)
        .unwrap();
    assert!(
        notes[0].starts_with("a.lua:2: this script has a syntax error"),
        "{notes:?}"
    );
    assert_refuses(
        &lua("\na = newShader(("),
        "a.lua",
        &["syntax error", "a.lua:2"],
    );
}

#[test]
fn no_nesting_overflows_the_stack() {
    let forms = [
        ("(", ")", 495),
        ("{", "}", 495),
        ("f(", ")", 495),
        ("function() return ", " end", 470),
        ("function() if a then b = ", " end end", 245),
        ("not ", "", 9_990),
        ("a .. ", "", 9_990),
        ("a + ", "", 9_990),
    ];
    for (open, close, most) in forms {
        let nested = |count| {
            lua(&format!(
                "s = [[PIXEL]] x = {}1{}",
                open.repeat(count),
                close.repeat(count)
            ))
        };
        assert_refuses(&nested(20_000), "a.lua", &["nests too deeply"]);
        assert_eq!(texts(&nested(most), "a.lua"), [PIXEL], "{open}");
    }
}

const SAMPLE: &str = r##"local head = "#define A\n" -- é
local t = { a = [==[ vec4 effect() {} ]==], 'vec4 position() {}' }
function M:load(n) for i = 1, n do self.s = love.graphics.newShader(head .. t.a, ("x"):format(i)) end end
return newShader[[ vec4 effect() {} ]]"##;

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn damage_gives_materials_or_an_error(text in damaged(SAMPLE, r#"[\[\](){}'"\\=.,é\r-]|end|"#)) {
        assert_addresses_hold("a.lua", &text);
    }
}
