vec4 Texel(sampler2D image, vec2 at) { return texture(image, at); }
vec4 Texel(samplerCube image, vec3 at) { return texture(image, at); }
vec4 Texel(sampler3D image, vec3 at) { return texture(image, at); }
vec4 Texel(sampler2DArray image, vec3 at) { return texture(image, at); }
#ifdef PIXEL
vec4 Texel(sampler2D image, vec2 at, float bias) { return texture(image, at, bias); }
vec4 Texel(samplerCube image, vec3 at, float bias) { return texture(image, at, bias); }
vec4 Texel(sampler3D image, vec3 at, float bias) { return texture(image, at, bias); }
vec4 Texel(sampler2DArray image, vec3 at, float bias) { return texture(image, at, bias); }
#endif
