import * as THREE from 'three';
import { show } from './kit.js';

class Clay extends THREE.ShaderMaterial {
  constructor({ colour = 'tomato', rough = false } = {}) {
    super({
      lights: true, fog: true,
      defines: { GAIN: (rough ? 1 : 1.5).toFixed(1) },
      uniforms: THREE.UniformsUtils.merge([THREE.UniformsLib.lights, THREE.UniformsLib.fog, { albedo: { value: new THREE.Color() } }]),
      vertexShader: `varying vec3 facing, place;
        #include <fog_pars_vertex>
        void main() {
          #include <begin_vertex>
          #include <project_vertex>
          #include <fog_vertex>
          facing = normalMatrix * normal; place = mvPosition.xyz;
        }`,
      fragmentShader: `varying vec3 facing, place; uniform vec3 albedo;
        #include <common>
        #include <lights_pars_begin>
        #include <fog_pars_fragment>
        void main() {
          IncidentLight lamp;
          getPointLightInfo(pointLights[0], place, lamp);
          vec3 light = ambientLightColor + lamp.color * max(dot(normalize(facing), lamp.direction), 0.0);
          for (int at = 0; at < NUM_DIR_LIGHTS; at++)
            light += directionalLights[at].color * max(dot(normalize(facing), directionalLights[at].direction), 0.0);
          gl_FragColor = vec4(SURFACE, 1.0);
          #include <tonemapping_fragment>
          #include <colorspace_fragment>
          #include <fog_fragment>
        }`.replace('SURFACE', 'albedo * light * GAIN'),
    });
    this.colour = colour;
  }

  set colour(style) {
    this.uniforms.albedo.value.set(style);
  }
}

function sun(colour, ...position) {
  const light = new THREE.DirectionalLight(colour, 0.8);
  light.position.set(...position);
  return light;
}

export function draw(renderer) {
  renderer.toneMapping = THREE.ACESFilmicToneMapping;
  renderer.toneMappingExposure = 0.7;
  const lamp = new THREE.PointLight(0x88ffcc, 6, 12);
  lamp.position.set(0, -2, 2);
  const lights = [new THREE.AmbientLight(0x404060), sun(0xffffff, 3, 2, 1), sun('#48f', -2, 0, 1), lamp];
  show(renderer, [new THREE.Mesh(new THREE.TorusGeometry(1.1, 0.6, 16, 32), new Clay()), ...lights], [2, 1, 3], (scene) => {
    scene.background = new THREE.Color(0x223344);
    scene.fog = new THREE.Fog(0x8899aa, 2.5, 6);
  });
}
