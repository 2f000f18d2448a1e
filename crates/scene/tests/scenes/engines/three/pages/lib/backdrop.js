import * as THREE from 'three';

/** A scene and a camera that show `cloth.png` over the whole picture. */
export async function backdrop(colorSpace) {
  const map = await new THREE.TextureLoader().loadAsync('/cloth.png');
  map.colorSpace = colorSpace;
  const scene = new THREE.Scene();
  scene.add(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial({ map })));
  return [scene, new THREE.OrthographicCamera(-1, 1, 1, -1, 0, 1)];
}
