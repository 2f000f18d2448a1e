//: begin_vertex
vec3 transformed = position;

//: beginnormal_vertex
vec3 objectNormal = normal;

//: defaultnormal_vertex
#ifdef FLIP_SIDED
vec3 transformedNormal = normalMatrix * -objectNormal;
#else
vec3 transformedNormal = normalMatrix * objectNormal;
#endif

//: project_vertex
vec4 mvPosition = modelViewMatrix * vec4(transformed, 1.0);
gl_Position = projectionMatrix * mvPosition;

//: worldpos_vertex
#if defined(USE_ENVMAP) || defined(USE_SHADOWMAP) || defined(USE_TRANSMISSION) || defined(DISTANCE)
vec4 worldPosition = modelMatrix * vec4(transformed, 1.0);
#endif

//: uv_pars_vertex uv_pars_fragment
#ifdef USE_UV
varying vec2 vUv;
#endif
#ifdef USE_MAP
varying vec2 vMapUv;
#endif

//: uv_vertex
#ifdef USE_UV
vUv = uv;
#endif
#ifdef USE_MAP
vMapUv = uv;
#endif

//: map_pars_fragment
#ifdef USE_MAP
uniform sampler2D map;
#endif

//: map_fragment
#ifdef USE_MAP
diffuseColor *= texture2D(map, vMapUv);
#endif

//: color_pars_vertex color_pars_fragment
#ifdef USE_COLOR
varying vec4 vColor;
#endif

//: color_vertex
#ifdef USE_COLOR
vColor = vec4(color, 1.0);
#endif

//: color_fragment
#ifdef USE_COLOR
diffuseColor *= vColor;
#endif

//: normal_pars_vertex normal_pars_fragment
#ifndef FLAT_SHADED
varying vec3 vNormal;
#endif

//: normal_vertex
#ifndef FLAT_SHADED
vNormal = normalize(transformedNormal);
#endif

//: normal_fragment_begin
float faceDirection = float(gl_FrontFacing) * 2.0 - 1.0;
#if defined(FLAT_SHADED)
vec3 normal = normalize(cross(dFdx(vViewPosition), dFdy(vViewPosition)));
#elif defined(DOUBLE_SIDED)
vec3 normal = normalize(vNormal) * faceDirection;
#else
vec3 normal = normalize(vNormal);
#endif
vec3 nonPerturbedNormal = normal;

//: alphatest_pars_fragment
#ifdef USE_ALPHATEST
uniform float alphaTest;
#endif

//: alphatest_fragment
#ifdef USE_ALPHATEST
if (alphaTest > diffuseColor.a) discard;
#endif

//: specularmap_fragment
float specularStrength = 1.0;

//: roughnessmap_fragment
float roughnessFactor = roughness;

//: metalnessmap_fragment
float metalnessFactor = metalness;

//: opaque_fragment
#ifdef OPAQUE
gl_FragColor = vec4(outgoingLight, 1.0);
#else
gl_FragColor = vec4(outgoingLight, diffuseColor.a);
#endif
