// Compiles and links the material that each case makes, and posts what was said of it.
import * as THREE from "./three.module.js";

const renderer = new THREE.WebGLRenderer();
const camera = new THREE.PerspectiveCamera();
const geometry = new THREE.PlaneGeometry();
// `check` lights a shader that asks for lights, so the code that reads them is compiled.
const scene = new THREE.Scene().add(new THREE.DirectionalLight(), new THREE.PointLight());

renderer.debug.onShaderError = (gl, program, ...stages) => {
  const logs = stages.map((stage) => gl.getShaderInfoLog(stage));
  throw new Error([...logs, gl.getProgramInfoLog(program)].join(" "));
};

function refusal(script) {
  let material;
  try {
    const body = script.replace(/^import .*/gm, "").replace(/^(export )?const \w+ =/m, "return");
    material = new Function("THREE", body)(THREE);
    renderer.compile(new THREE.Mesh(geometry, material), camera, scene);
    // It reports a fault when a program is first used.
    renderer.properties.get(material).currentProgram.getUniforms();
    return "";
  } catch (error) {
    return String(error);
  } finally {
    material?.dispose();
  }
}

for (const script of await (await fetch("cases.json")).json()) {
  const why = refusal(script);
  const body = JSON.stringify({ why, isLost: renderer.getContext().isContextLost() });
  await fetch("/", { method: "POST", body });
}
