//: lights_pars_begin lights_pars
uniform vec3 ambientLightColor;

vec3 getAmbientLightIrradiance(vec3 ambient) { return ambient; }

float getDistanceAttenuation(float gap, float range, float decay) {
    float window = range > 0.0 ? pow2(saturate(1.0 - pow4(gap / range))) : 1.0;
    return window / max(pow(gap, decay), 0.01);
}

float getSpotAttenuation(float outer, float inner, float cosine) { return smoothstep(outer, inner, cosine); }

#if NUM_DIR_LIGHTS > 0
struct DirectionalLight { vec3 direction; vec3 color; };
uniform DirectionalLight directionalLights[NUM_DIR_LIGHTS];

void getDirectionalLightInfo(DirectionalLight source, out IncidentLight arriving) {
    arriving = IncidentLight(source.color, source.direction, true);
}
#endif

#if NUM_POINT_LIGHTS > 0
struct PointLight { vec3 position; vec3 color; float distance; float decay; };
uniform PointLight pointLights[NUM_POINT_LIGHTS];

void getPointLightInfo(PointLight source, vec3 place, out IncidentLight arriving) {
    vec3 towards = source.position - place;
    vec3 colour = source.color * getDistanceAttenuation(length(towards), source.distance, source.decay);
    arriving = IncidentLight(colour, normalize(towards), colour != vec3(0.0));
}
#endif

//: bsdfs
float G_BlinnPhong_Implicit() { return 0.25; }

float D_BlinnPhong(float shininess, float cosine) {
    return (shininess + 2.0) * RECIPROCAL_PI2 * pow(cosine, shininess);
}

vec3 BRDF_BlinnPhong(vec3 toLight, vec3 toEye, vec3 facing, vec3 specular, float shininess) {
    vec3 between = normalize(toLight + toEye);
    float lobe = G_BlinnPhong_Implicit() * D_BlinnPhong(shininess, saturate(dot(facing, between)));
    return lobe * F_Schlick(specular, 1.0, saturate(dot(toEye, between)));
}

// Nothing casts a shadow.
//: shadowmask_pars_fragment
float getShadowMask() { return 1.0; }
