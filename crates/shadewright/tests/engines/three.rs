use crate::*;

const VERTEX: &str = "varying vec2 vUv;
    void main() { vUv = uv; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }";

fn material(vertex: &str, fragment: &str) -> Project {
    Project::of(&[("fragment.glsl", fragment), ("vertex.glsl", vertex)])
}

#[test]
fn uv_starts_at_the_bottom_and_a_raw_material_declares_its_own_names() {
    let fragment = "varying vec2 vUv; float luminance(vec3 c) { return 0.2; }
        void main() { gl_FragColor = vec4(vUv, luminance(vec3(0.0)), 1.0); }";
    let raw = format!(
        "uniform mat4 projectionMatrix, modelViewMatrix; attribute vec3 position; in vec2 uv;\n{VERTEX}"
    );
    for vertex in [VERTEX, &raw] {
        let project = material(vertex, fragment);
        assert_eq!(
            (project.engine().as_str(), project.corner()),
            ("three", [32, 223, 51, 255])
        );
    }
}

#[test]
fn a_renamed_chunk_works_only_in_its_releases() {
    let with = |chunk| {
        shader(
            "a.frag",
            &format!(
                "void main() {{\n gl_FragColor = vec4(vec3(0.5), 1.0);\n #include <{chunk}>\n}}"
            ),
        )
    };
    assert_eq!(with("colorspace_fragment").corner(), [188, 188, 188, 255]);
    assert_eq!(
        with("encodings_fragment").pixel(small().engine("three@0.150"), 0, 0),
        [188, 188, 188, 255]
    );
    assert_error(
        &with("encodings_fragment").error(small()),
        3,
        "colorspace_fragment",
    );
    assert_error(&with("comon").error(small().engine("three")), 3, "`common`");
}

#[test]
fn chunks_build_a_whole_material() {
    let includes = |names: &str| {
        names
            .split(' ')
            .map(|name| format!("\n#include <{name}>\n"))
            .collect::<String>()
    };
    let vertex = format!(
        "{}void main() {{{}}}",
        includes(
            "common uv_pars_vertex color_pars_vertex normal_pars_vertex fog_pars_vertex skinning_pars_vertex"
        ),
        includes(
            "uv_vertex color_vertex beginnormal_vertex defaultnormal_vertex normal_vertex begin_vertex morphtarget_vertex project_vertex worldpos_vertex fog_vertex"
        ),
    );
    let fragment = format!(
        "{}void main() {{ vec4 diffuseColor = vec4(1.0);{} vec3 outgoingLight = packNormalToRGB(normal).zzz * diffuseColor.rgb;{}}}",
        includes(
            "common packing bsdfs lights_pars_begin uv_pars_fragment color_pars_fragment map_pars_fragment normal_pars_fragment fog_pars_fragment alphatest_pars_fragment dithering_pars_fragment"
        ),
        includes("map_fragment color_fragment alphatest_fragment normal_fragment_begin"),
        includes(
            "opaque_fragment tonemapping_fragment fog_fragment premultiplied_alpha_fragment dithering_fragment"
        ),
    );
    let project = material(&vertex, &fragment);
    let plain = SceneOptions::new().size(33, 33);
    assert_eq!(
        [
            project.pixel(plain.clone(), 16, 16),
            project.pixel(plain.clone(), 0, 0)
        ],
        [[255; 4], [0, 0, 0, 255]]
    );
    let features =
        "USE_UV USE_MAP USE_COLOR USE_FOG USE_ALPHATEST PREMULTIPLIED_ALPHA DITHERING".split(' ');
    let foggy = features.fold(plain, |options, feature| options.define(feature, "1"));
    let foggy = foggy
        .set("fogColor", [1.0, 0.0, 0.0])
        .set("fogNear", [0.0])
        .set("fogFar", [1.0]);
    assert_eq!(project.pixel(foggy, 16, 16), RED);
}

#[test]
fn packed_depths_come_back() {
    let text = "#include <packing>\nvoid main() { float d = 0.3137;
        vec3 back = vec3(unpackRGBAToDepth(packDepthToRGBA(d)), unpackRGToDepth(packDepthToRG(d)),
            viewZToPerspectiveDepth(perspectiveDepthToViewZ(d, 1.0, 9.0), 1.0, 9.0));
        gl_FragColor = vec4(lessThan(abs(back - d), vec3(1e-6)), 1.0); }";
    assert_eq!(shader("a.frag", text).corner(), [255; 4]);
}

#[test]
fn legacy_lights_are_in_world_space_until_r72() {
    let text = "uniform vec3 pointLightPosition[MAX_POINT_LIGHTS];
        void main() { gl_FragColor = vec4(pointLightPosition[0].z * vec2(0.2, -0.2), 0.0, 1.0); }";
    let project = material(VERTEX, text);
    assert_eq!(project.engine(), "three@71");
    let centre = |engine| project.pixel(small().mesh("sphere").engine(engine), 2, 2);
    // The lamp is at z = 3, and the camera at z = 4.
    assert_eq!(
        [centre("three@71"), centre("three@72")],
        [[153, 0, 0, 255], [0, 51, 0, 255]]
    );
}

#[test]
fn current_lights_are_structs_in_view_space() {
    let text = "#include <common>\n#include <lights_pars_begin>
        void main() { gl_FragColor = vec4(-0.2 * pointLights[0].position.z, directionalLights[0].direction.y, 0.0, 1.0); }";
    assert_eq!(
        material(VERTEX, text).pixel(small().mesh("sphere"), 2, 2),
        [51, 153, 0, 255]
    );
}

#[test]
fn point_size_gets_a_cloud_with_vertex_colours() {
    let vertex = "uniform float uSize; varying vec3 vColor;
        void main() { vColor = color; gl_PointSize = uSize / 8.0; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }";
    let project = material(
        vertex,
        "varying vec3 vColor; void main() { gl_FragColor = vec4(vColor, 1.0); }",
    );
    let options = SceneOptions::new().size(32, 32);
    assert_says(project.notes(options.clone()), "cloud of points");
    assert_ne!(
        project.pixel(options.clone(), 16, 16),
        project.pixel(options, 0, 0)
    );
}
