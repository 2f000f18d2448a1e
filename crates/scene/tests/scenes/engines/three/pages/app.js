import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { Flag } from './lib/flag.js';

const sizes = { width: window.innerWidth, height: window.innerHeight };
const renderer = new THREE.WebGLRenderer();
renderer.setSize(sizes.width, sizes.height);
renderer.setClearColor(new THREE.Color(0.1, 0.2, 0.3));
const camera = new THREE.PerspectiveCamera(60, sizes.width / sizes.height, 0.1, 50);
camera.position.set(1, 0.8, 2);
const controls = new OrbitControls(camera, renderer.domElement);
controls.target.set(0, 0.2, 0);
const scene = new THREE.Scene();
const flag = new Flag(scene, sizes);
window.addEventListener('click', () => flag.furl());

let last = performance.now();
function tick() {
  const now = performance.now();
  flag.update(now / 1000, (now - last) / 1000);
  last = now;
  controls.update();
  renderer.render(scene, camera);
  requestAnimationFrame(tick);
}
tick();
