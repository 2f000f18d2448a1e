// Draws what stage.toml describes, and leaves each case's picture in the page as a data URL.

/** @typedef {{cases: string[], side: number, pixels: number[], vertex: string, fragment: string}} Inputs */
/** @typedef {typeof import("three")} Three */

/**
 * @param {Three} THREE
 * @param {Inputs} inputs
 * @param {string} name
 */
function material(THREE, inputs, name) {
    const map = new THREE.DataTexture(new Uint8Array(inputs.pixels), inputs.side, inputs.side, THREE.RGBAFormat);
    Object.assign(map, { minFilter: THREE.LinearFilter, magFilter: THREE.LinearFilter, flipY: false, needsUpdate: true });
    if (name === "built-in") {
        return new THREE.MeshPhongMaterial({ map, specular: 0 });
    }
    return new THREE.ShaderMaterial({
        uniforms: { ...THREE.UniformsUtils.clone(THREE.UniformsLib.lights), tDiffuse: { type: "t", value: map } },
        vertexShader: inputs.vertex,
        fragmentShader: inputs.fragment,
        lights: true,
        transparent: name !== "none",
        blending: THREE[name === "none" ? "NoBlending" : `${name[0].toUpperCase()}${name.slice(1)}Blending`],
    });
}

/**
 * @param {Three} THREE
 * @param {import("three").Material} surface
 */
function stage(THREE, surface) {
    const scene = new THREE.Scene();
    const ambient = new THREE.AmbientLight(new THREE.Color().setRGB(0.2, 0.15, 0.25));
    const sun = new THREE.DirectionalLight(new THREE.Color().setRGB(1, 0.9, 0.6), 0.8);
    const lamp = new THREE.PointLight(new THREE.Color().setRGB(0.3, 0.6, 1), 1.5, 9, 1.5);
    sun.position.set(-3, 4, 2);
    lamp.position.set(2, 1, 2.5);
    scene.add(ambient, sun, lamp);
    const meshes = [
        [new THREE.PlaneGeometry(2, 2), [0, -1, 0], [-90, 0, 0], [3, 3, 3]],
        [new THREE.BoxGeometry(2, 2, 2), [1.7, 0, -0.5], [20, 35, 10], [0.7, 1, 0.7]],
        [new THREE.SphereGeometry(1, 64, 32), [-1.6, 0.2, 0], [0, 0, 0], [1.1, 1.4, 1]],
        [new THREE.TorusGeometry(0.7, 0.3, 32, 64), [0.2, 0.3, 1.2], [-40, 30, 0], [1, 1, 1]],
    ];
    for (const [geometry, position, degrees, scale] of meshes) {
        const mesh = new THREE.Mesh(geometry, surface);
        mesh.position.set(...position);
        mesh.rotation.set(...degrees.map((angle) => (angle * Math.PI) / 180));
        mesh.scale.set(...scale);
        scene.add(mesh);
    }
    return scene;
}

/**
 * @param {Three} THREE
 * @param {Inputs} inputs
 */
globalThis.draw = (THREE, inputs) => {
    const lines = [];
    console.error = (...parts) => lines.push(parts.join(" "));
    try {
        const camera = new THREE.PerspectiveCamera(45, 320 / 240, 0.1, 2000);
        camera.position.set(1, 2, 6);
        camera.lookAt(new THREE.Vector3(0, 0.2, 0));
        for (const name of inputs.cases) {
            const canvas = document.createElement("canvas");
            // Straight alpha, so that the picture's bytes are saved as they were drawn.
            const kind = THREE.REVISION === "71" ? "webgl" : "webgl2";
            const context = canvas.getContext(kind, { antialias: false, premultipliedAlpha: false });
            const renderer = new THREE.WebGLRenderer({ canvas, context });
            Object.assign(renderer, { sortObjects: false, outputColorSpace: THREE.LinearSRGBColorSpace });
            renderer.setSize(320, 240);
            renderer.setClearColor(new THREE.Color().setRGB(0.2, 0.4, 0.6), 1);
            renderer.render(stage(THREE, material(THREE, inputs, name)), camera);
            lines.push(canvas.toDataURL());
        }
    } catch (error) {
        lines.push(String(error));
    }
    document.body.textContent = `${lines.join("\n")}\n`;
};
