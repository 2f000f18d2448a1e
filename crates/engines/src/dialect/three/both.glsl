precision highp float;
precision highp int;

#define HIGH_PRECISION

uniform mat4 viewMatrix;
uniform vec3 cameraPosition;
uniform bool isOrthographic;
