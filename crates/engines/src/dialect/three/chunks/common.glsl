//: common
#define PI 3.141592653589793
// A shader may define one again only with the same digits.
#define PI2 6.283185307179586
#define PI_HALF 1.5707963267948966
#define RECIPROCAL_PI 0.3183098861837907
#define RECIPROCAL_PI2 0.15915494309189535
#define EPSILON 1e-6
#ifndef saturate
#define saturate( a ) clamp( a, 0.0, 1.0 )
#endif
#define whiteComplement(x) (1.0 - saturate(x))

struct IncidentLight { vec3 color; vec3 direction; bool visible; };
struct ReflectedLight { vec3 directDiffuse; vec3 directSpecular; vec3 indirectDiffuse; vec3 indirectSpecular; };

float pow2(float x) { return x * x; }
vec3 pow2(vec3 x) { return x * x; }
float pow3(float x) { return pow2(x) * x; }
float pow4(float x) { return pow2(pow2(x)); }
float max3(vec3 v) { return max(v.x, max(v.y, v.z)); }
float average(vec3 v) { return (v.x + v.y + v.z) / 3.0; }
float precisionSafeLength(vec3 v) { return length(v); }
float rand(vec2 seed) { return fract(sin(mod(dot(seed, vec2(12.9898, 78.233)), PI)) * 43758.5453); }

vec3 transformDirection(vec3 way, mat4 by) { return normalize(mat3(by) * way); }
vec3 inverseTransformDirection(vec3 way, mat4 by) { return normalize(way * mat3(by)); }
#define transformDirectionByInverseViewMatrix inverseTransformDirection
#define transformNormalByInverseViewMatrix inverseTransformDirection
bool isPerspectiveMatrix(mat4 projection) { return projection[2].w == -1.0; }

vec2 equirectUv(vec3 way) {
    return 0.5 + vec2(atan(way.z, way.x) / PI2, asin(clamp(way.y, -1.0, 1.0)) / PI);
}

vec3 BRDF_Lambert(vec3 albedo) { return albedo / PI; }

// Schlick's fifth power, in its spherical Gaussian form.
float F_Schlick(float facing, float grazing, float cosine) {
    return mix(facing, grazing, exp2(-cosine * (5.55473 * cosine + 6.98316)));
}
vec3 F_Schlick(vec3 facing, float grazing, float cosine) {
    return mix(facing, vec3(grazing), F_Schlick(0.0, 1.0, cosine));
}

//: packing
vec3 packNormalToRGB(vec3 way) { return 0.5 + 0.5 * normalize(way); }
vec3 unpackRGBToNormal(vec3 colour) { return colour * 2.0 - 1.0; }

// A depth is stored as digits in base 256, red first; the last channel keeps the remainder.
vec3 three_digits(float depth) {
    return mod(floor(depth * vec3(256.0, 65536.0, 16777216.0)), 256.0) / 255.0;
}
vec4 packDepthToRGBA(float depth) {
    return depth >= 1.0 ? vec4(1.0) : depth <= 0.0 ? vec4(0.0) : vec4(three_digits(depth), fract(depth * 16777216.0));
}
vec3 packDepthToRGB(float depth) {
    return depth >= 1.0 ? vec3(1.0) : depth <= 0.0 ? vec3(0.0) : vec3(three_digits(depth).rg, fract(depth * 65536.0));
}
vec2 packDepthToRG(float depth) {
    return depth >= 1.0 ? vec2(1.0) : depth <= 0.0 ? vec2(0.0) : vec2(three_digits(depth).r, fract(depth * 256.0));
}
float unpackRGToDepth(vec2 stored) { return (255.0 * stored.r + stored.g) / 256.0; }
float unpackRGBToDepth(vec3 stored) { return unpackRGToDepth(vec2(stored.r, unpackRGToDepth(stored.gb))); }
float unpackRGBAToDepth(vec4 stored) { return unpackRGToDepth(vec2(stored.r, unpackRGBToDepth(stored.gba))); }

vec4 pack2HalfToRGBA(vec2 pair) {
    vec2 fine = fract(pair * 255.0);
    return vec4(pair - fine / 255.0, fine).xzyw;
}
vec2 unpackRGBATo2Half(vec4 stored) { return stored.xz + stored.yw / 255.0; }

float viewZToOrthographicDepth(float z, float near, float far) { return (-z - near) / (far - near); }
float orthographicDepthToViewZ(float depth, float near, float far) { return -mix(near, far, depth); }
float viewZToPerspectiveDepth(float z, float near, float far) { return far / (far - near) * (1.0 + near / z); }
float perspectiveDepthToViewZ(float depth, float near, float far) { return -near * far / mix(far, near, depth); }
