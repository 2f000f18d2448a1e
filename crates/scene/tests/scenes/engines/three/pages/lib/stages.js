export const vertexShader = `
  varying vec2 vUv; varying vec3 vNormal; varying vec3 vWorld;
  void main() {
    vUv = uv; vNormal = normalMatrix * normal; vWorld = (modelMatrix * vec4(position, 1.0)).xyz;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;
export const inputs = 'varying vec2 vUv; varying vec3 vNormal; varying vec3 vWorld;\n';
