// Flat bands of light, with a grain like paint on paper. For a ShaderMaterial with `lights: true`.

varying vec2 vUv;
varying vec3 vObjectPosition;
varying vec3 vViewPosition;
varying vec3 vViewNormal;

uniform sampler2D map;
uniform vec3 paint;
uniform bool banded;
uniform float bands;  // Steps between no light and full light.
uniform float grain;  // The most that a speck brightens the colour.
uniform float specks; // How many fit in one unit of the mesh.

// Three.js fills these in from the scene, and defines the two counts.
uniform vec3 ambientLightColor;

#if NUM_DIR_LIGHTS > 0
struct DirectionalLight {
    vec3 direction; // Towards the light.
    vec3 color;
};
uniform DirectionalLight directionalLights[NUM_DIR_LIGHTS];
#endif

#if NUM_POINT_LIGHTS > 0
struct PointLight {
    vec3 position;
    vec3 color;
};
uniform PointLight pointLights[NUM_POINT_LIGHTS];
#endif

const float PRIME = 2039.0;

float scramble(float whole) {
    float rest = mod(whole, PRIME);
    return mod(rest * rest, PRIME);
}

// From 0 to 1, and unrelated to the next cell's. Whole numbers make it the same on every GPU.
float random(vec3 cell) {
    float first = scramble(dot(cell, vec3(157.0, 113.0, 59.0)));
    return scramble(scramble(first + cell.y * 31.0) + cell.x * 17.0 + cell.z * 7.0) / PRIME;
}

// 1 where a surface faces the light squarely, and 0 where it is side on or turned away.
float facing(vec3 normal, vec3 to_light) {
    return max(dot(normal, to_light), 0.0);
}

void main() {
    // Between two corners a normal comes out short.
    vec3 normal = normalize(vViewNormal);

    vec3 light = vec3(0.0);
#if NUM_DIR_LIGHTS > 0
    for (int i = 0; i < NUM_DIR_LIGHTS; i++) {
        light += directionalLights[i].color * facing(normal, directionalLights[i].direction);
    }
#endif
#if NUM_POINT_LIGHTS > 0
    for (int i = 0; i < NUM_POINT_LIGHTS; i++) {
        vec3 to_light = normalize(pointLights[i].position - vViewPosition);
        light += pointLights[i].color * facing(normal, to_light);
    }
#endif

    // Ambient light is added after the rounding, so that the darkest band keeps its colour.
    if (banded) light = floor(light * bands) / bands;
    vec3 colour = paint * texture2D(map, vUv).rgb * (ambientLightColor + light);

    // Rounding to the nearest cell keeps a flat face at 0 or 1 from flickering between two.
    float speck = random(floor(vObjectPosition * specks + 0.5));
    gl_FragColor = vec4(colour + grain * speck, 1.0);
}
