// The prelude has the transfer functions.
//: colorspace_pars_fragment

//: tonemapping_fragment
#ifdef THREE_TONE_CURVE
gl_FragColor.rgb = toneMapping(gl_FragColor.rgb);
#endif

//: colorspace_fragment
gl_FragColor = linearToOutputTexel(gl_FragColor);

//: premultiplied_alpha_fragment
#ifdef PREMULTIPLIED_ALPHA
gl_FragColor.rgb *= gl_FragColor.a;
#endif

//: dithering_pars_fragment
#ifdef DITHERING
vec3 dithering(vec3 colour) {
    return colour + vec3(1.0, -1.0, 1.0) * (0.5 - rand(gl_FragCoord.xy)) / 255.0;
}
#endif

//: dithering_fragment
#ifdef DITHERING
gl_FragColor.rgb = dithering(gl_FragColor.rgb);
#endif

//: tonemapping_pars_fragment
#ifndef saturate
#define saturate( a ) clamp( a, 0.0, 1.0 )
#endif
uniform float toneMappingExposure;

vec3 CustomToneMapping(vec3 light) { return light; }

vec3 LinearToneMapping(vec3 light) { return saturate(light * toneMappingExposure); }

vec3 ReinhardToneMapping(vec3 light) {
    vec3 x = light * toneMappingExposure;
    return saturate(x / (x + 1.0));
}

// Hejl and Burgess-Dawson's curve, with its gamma taken back out.
vec3 CineonToneMapping(vec3 light) {
    vec3 x = max(light * toneMappingExposure - 0.004, 0.0);
    return pow(x * (6.2 * x + 0.5) / (x * (6.2 * x + 1.7) + 0.06), vec3(2.2));
}

// Stephen Hill's fit. Here and below, a vector times a matrix lets its rows be written as rows.
vec3 ACESFilmicToneMapping(vec3 light) {
    vec3 x = light * (toneMappingExposure / 0.6)
        * mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    x = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081);
    return saturate(x * mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602));
}

// Troy Sobotka's AgX in Rec. 2020, with Benjamin Wrensch's polynomial for its curve.
vec3 AgXToneMapping(vec3 light) {
    vec3 x = light * toneMappingExposure
        * mat3(0.6274, 0.3293, 0.0433, 0.0691, 0.9195, 0.0113, 0.0164, 0.0880, 0.8956)
        * mat3(0.8566272, 0.0951212, 0.0482516, 0.1373190, 0.7612420, 0.1014390, 0.1118982, 0.0767994, 0.8113024);
    x = saturate((log2(max(x, 1e-10)) + 12.47393) / 16.5);
    x = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    x *= mat3(1.1271006, -0.1106066, -0.0164939, -0.1413298, 1.1578237, -0.0164939, -0.1413298, -0.1106066, 1.2519364);
    return saturate(pow(max(x, 0.0), vec3(2.2))
        * mat3(1.6605, -0.5876, -0.0728, -0.1246, 1.1329, -0.0083, -0.0182, -0.1006, 1.1187));
}

// Khronos PBR Neutral.
vec3 NeutralToneMapping(vec3 light) {
    vec3 x = light * toneMappingExposure;
    float least = min(min(min(x.r, x.g), x.b), 0.08);
    x -= least - 6.25 * least * least;
    float most = max(max(x.r, x.g), x.b);
    if (most < 0.76) return x;
    float squeezed = 1.0 - 0.0576 / (most - 0.52);
    return mix(vec3(squeezed), x * (squeezed / most), 1.0 / (1.0 + 0.15 * (most - squeezed)));
}

//: fog_pars_vertex
#ifdef USE_FOG
varying float vFogDepth;
#endif

//: fog_vertex
#ifdef USE_FOG
vFogDepth = -mvPosition.z;
#endif

//: fog_pars_fragment
#ifdef USE_FOG
varying float vFogDepth;
uniform vec3 fogColor;
#ifdef FOG_EXP2
uniform float fogDensity;
#define THREE_FOG (1.0 - exp(-pow(fogDensity * vFogDepth, 2.0)))
#else
uniform float fogNear, fogFar;
#define THREE_FOG smoothstep(fogNear, fogFar, vFogDepth)
#endif
#endif

//: fog_fragment
#ifdef USE_FOG
float fogFactor = THREE_FOG;
gl_FragColor.rgb = mix(gl_FragColor.rgb, fogColor, fogFactor);
#endif
