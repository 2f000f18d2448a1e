// A device on WebGL 2.

/** @import { Numbers, Program, Sampling } from "./playback.js" */
/** @import { Device, DeviceDraw, DevicePass, DeviceTexture, Resource, TextureShape } from "./device.js" */
/** @typedef {DeviceTexture & { name: WebGLTexture, target: number }} GlTexture */
/** @typedef {Resource & { name: WebGLProgram }} GlProgram */
/** @typedef {Resource & { draw(): void }} GlGeometry */

/** OpenGL's names for WebGPU's words. @type {Record<string, string>} */
const GL_NAMES = {
  "2d": "TEXTURE_2D",
  "3d": "TEXTURE_3D",
  cube: "TEXTURE_CUBE_MAP",
  "2d-array": "TEXTURE_2D_ARRAY",
  rgba8unorm: "RGBA8",
  rgba16float: "RGBA16F",
  rgba32float: "RGBA32F",
  "mirror-repeat": "MIRRORED_REPEAT",
  add: "FUNC_ADD",
  subtract: "FUNC_SUBTRACT",
  "reverse-subtract": "FUNC_REVERSE_SUBTRACT",
  src: "SRC_COLOR",
  "one-minus-src": "ONE_MINUS_SRC_COLOR",
  dst: "DST_COLOR",
  "one-minus-dst": "ONE_MINUS_DST_COLOR",
  "src-alpha-saturated": "SRC_ALPHA_SATURATE",
  "less-equal": "LEQUAL",
};

/** @type {(word: string) => number} */
const glEnum = (word) => Reflect.get(WebGL2RenderingContext, GL_NAMES[word] ?? word.toUpperCase().replaceAll("-", "_"));

/** A turn of the event loop, after which a fence or a compiler may have moved on. */
const pause = () => new Promise((resume) => setTimeout(resume, 1));

/** @returns {Device | null} */
export function openWebGl() {
  const canvas = document.createElement("canvas");
  const gl = canvas.getContext("webgl2", { antialias: false, depth: false, preserveDrawingBuffer: true });
  return gl && new WebGl(canvas, gl);
}

/** @implements {Device} */
class WebGl {
  name = "WebGL 2";
  language = /** @type {const} */ ("glsl");
  canvasRows = /** @type {const} */ ("up");
  /** @type {Map<string, WebGLSampler>} */
  samplers = new Map();
  depthSize = "";

  /** @param {HTMLCanvasElement} canvas @param {WebGL2RenderingContext} gl */
  constructor(canvas, gl) {
    this.canvas = canvas;
    this.gl = gl;
    const info = gl.getExtension("WEBGL_debug_renderer_info");
    this.isSoftware = /swiftshader|llvmpipe|basic render/i.test(
      gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER),
    );
    /** @type {Promise<void>} */
    this.lost = new Promise((settle) => canvas.addEventListener("webglcontextlost", () => settle()));
    this.parallel = gl.getExtension("KHR_parallel_shader_compile");
    this.framebuffer = gl.createFramebuffer();
    this.depths = gl.createRenderbuffer();
    this.limits = { side: gl.getParameter(gl.MAX_TEXTURE_SIZE), targets: gl.getParameter(gl.MAX_DRAW_BUFFERS) };
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
    gl.disable(gl.DITHER);
  }

  /** @param {string} extension @param {string} work */
  require(extension, work) {
    if (!this.gl.getExtension(extension)) throw new Error(`this GPU cannot ${work}`);
  }

  /** @param {TextureShape} shape @returns {GlTexture} */
  texture(shape) {
    const [
      { gl },
      {
        dimension,
        extent: [width, height, layers],
        levels,
        format,
      },
    ] = [this, shape];
    if (Math.max(width, height) > this.limits.side)
      throw new Error(`a texture of ${width}x${height} is too large for this GPU`);
    if (format !== "rgba8unorm") this.require("EXT_color_buffer_float", "draw on floats");
    const [name, target] = [gl.createTexture(), glEnum(dimension)];
    gl.bindTexture(target, name);
    if (dimension === "2d" || dimension === "cube") gl.texStorage2D(target, levels, glEnum(format), width, height);
    else gl.texStorage3D(target, levels, glEnum(format), width, height, layers);
    return { ...shape, name, target, free: () => gl.deleteTexture(name) };
  }

  /** @param {GlTexture} texture @param {Uint8Array<ArrayBuffer>} texels */
  write({ name, target, extent: [width, height], format }, texels) {
    const { gl } = this;
    const [type, pixels] =
      format === "rgba8unorm" ? [gl.UNSIGNED_BYTE, texels] : [gl.FLOAT, new Float32Array(texels.buffer)];
    gl.bindTexture(target, name);
    gl.texSubImage2D(target, 0, 0, 0, width, height, gl.RGBA, type, pixels);
  }

  /** @param {GlTexture} strip @param {GlTexture} texture @param {number} level @param {Numbers} extent */
  copy(strip, { name, target, dimension }, level, [width, height, layers]) {
    const { gl } = this;
    this.attach([strip], false);
    gl.bindTexture(target, name);
    for (let layer = 0; layer < layers; layer++) {
      const face = dimension === "cube" ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + layer : target;
      if (dimension === "2d" || dimension === "cube")
        gl.copyTexSubImage2D(face, level, 0, 0, 0, layer * height, width, height);
      else gl.copyTexSubImage3D(target, level, 0, 0, layer, 0, layer * height, width, height);
    }
  }

  /** @param {Program} program @returns {Promise<GlProgram>} */
  async program({ texts, textures }) {
    const [{ gl, parallel }, name] = [this, this.gl.createProgram()];
    for (const [at, stage] of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].entries()) {
      const shader = gl.createShader(stage);
      if (!shader) throw new Error("the GPU was lost");
      gl.shaderSource(shader, texts[at]);
      gl.compileShader(shader);
      gl.attachShader(name, shader);
      gl.deleteShader(shader);
    }
    gl.linkProgram(name);
    // Asking for the outcome any sooner would stop the page until there is one.
    if (parallel) while (!gl.getProgramParameter(name, parallel.COMPLETION_STATUS_KHR)) await pause();
    else await this.fence();
    if (!gl.getProgramParameter(name, gl.LINK_STATUS)) {
      const logs = (gl.getAttachedShaders(name) ?? []).map((shader) => gl.getShaderInfoLog(shader));
      const cause = logs.join("") || gl.getProgramInfoLog(name);
      gl.deleteProgram(name);
      throw new Error(`this GPU refuses a shader: ${cause}`);
    }
    gl.useProgram(name);
    for (const [unit, { sampler }] of textures.entries())
      gl.uniform1i(gl.getUniformLocation(name, `texture${sampler}`), unit);
    return { name, free: () => gl.deleteProgram(name) };
  }

  /** @param {Program} program @param {Uint32Array<ArrayBuffer>} vertices @param {Uint32Array<ArrayBuffer> | null} indices @returns {GlGeometry} */
  geometry({ attributes, topology }, vertices, indices) {
    const [{ gl }, vectors] = [this, Math.ceil((1 + attributes.length) / 4)];
    const [array, buffers] = [gl.createVertexArray(), [gl.createBuffer(), gl.createBuffer()]];
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffers[0]);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffers[1]);
    if (indices) gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    for (let at = 0; at < vectors; at++) {
      gl.enableVertexAttribArray(at);
      gl.vertexAttribIPointer(at, 4, gl.UNSIGNED_INT, 16 * vectors, 16 * at);
      gl.vertexAttribDivisor(at, indices ? 0 : 1);
    }
    return {
      draw() {
        gl.bindVertexArray(array);
        if (indices) gl.drawElements(glEnum(topology), indices.length, gl.UNSIGNED_INT, 0);
        else gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, vertices.length / (4 * vectors));
      },
      free() {
        gl.deleteVertexArray(array);
        for (const buffer of buffers) gl.deleteBuffer(buffer);
      },
    };
  }

  /** @param {DeviceTexture[]} targets @param {boolean} hasDepth */
  attach(targets, hasDepth) {
    const { gl, canvas } = this;
    const [width, height] = targets[0]?.extent ?? [canvas.width, canvas.height];
    gl.viewport(0, 0, width, height);
    gl.bindFramebuffer(gl.FRAMEBUFFER, targets.length > 0 ? this.framebuffer : null);
    if (targets.length === 0) return;
    for (let at = 0; at < this.limits.targets; at++) {
      const target = /** @type {GlTexture | undefined} */ (targets[at]);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + at, gl.TEXTURE_2D, target?.name ?? null, 0);
    }
    gl.drawBuffers(targets.map((_, at) => gl.COLOR_ATTACHMENT0 + at));
    if (hasDepth && this.depthSize !== `${width}x${height}`) {
      this.depthSize = `${width}x${height}`;
      gl.bindRenderbuffer(gl.RENDERBUFFER, this.depths);
      gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT32F, width, height);
    }
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, hasDepth ? this.depths : null);
  }

  /** @param {DevicePass} pass */
  pass({ targets, rows, clear, draws }) {
    const [{ gl }, hasDepth] = [this, draws.some((it) => it.depth)];
    this.attach(targets, hasDepth);
    if (clear) for (const at of targets.keys()) gl.clearBufferfv(gl.COLOR, at, clear);
    if (hasDepth) {
      gl.depthMask(true);
      gl.clearBufferfv(gl.DEPTH, 0, [1]);
    }
    gl.frontFace(rows === "up" ? gl.CCW : gl.CW);
    for (const draw of draws) {
      if (draw.blend && targets.some((it) => it.format === "rgba32float"))
        this.require("EXT_float_blend", "blend onto 32-bit floats");
      this.setState(draw);
      gl.useProgram(/** @type {GlProgram} */ (draw.program).name);
      gl.bufferData(gl.UNIFORM_BUFFER, draw.block, gl.STREAM_DRAW);
      for (const [unit, [texture, sampling]] of draw.textures.entries()) {
        const { name, target, format } = /** @type {GlTexture} */ (texture);
        const isFiltered = sampling.isLinear || sampling.mipmaps !== null;
        if (isFiltered && format === "rgba32float") this.require("OES_texture_float_linear", "filter 32-bit floats");
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(target, name);
        gl.bindSampler(unit, this.sampler(sampling));
      }
      /** @type {GlGeometry} */ (draw.geometry).draw();
    }
  }

  /** @param {DeviceDraw} draw */
  setState({ blend, depth, cull }) {
    const { gl } = this;
    gl[blend ? "enable" : "disable"](gl.BLEND);
    gl[depth ? "enable" : "disable"](gl.DEPTH_TEST);
    gl[cull !== "none" ? "enable" : "disable"](gl.CULL_FACE);
    if (blend) {
      const { color, alpha } = blend;
      gl.blendEquationSeparate(glEnum(color.operation), glEnum(alpha.operation));
      gl.blendFuncSeparate(
        glEnum(color.srcFactor),
        glEnum(color.dstFactor),
        glEnum(alpha.srcFactor),
        glEnum(alpha.dstFactor),
      );
    }
    if (depth) {
      gl.depthFunc(glEnum(depth.compare));
      gl.depthMask(depth.write);
    }
    if (cull !== "none") gl.cullFace(glEnum(cull));
  }

  /** @param {Sampling} sampling */
  sampler({ isLinear, wrap, mipmaps }) {
    const [{ gl }, filter] = [this, isLinear ? "linear" : "nearest"];
    const shrinking = mipmaps ? `${filter}-mipmap-linear` : filter;
    let sampler = this.samplers.get(shrinking + wrap);
    if (!sampler) {
      sampler = gl.createSampler();
      gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, glEnum(filter));
      gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, glEnum(shrinking));
      for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R])
        gl.samplerParameteri(sampler, axis, glEnum(wrap));
      this.samplers.set(shrinking + wrap, sampler);
    }
    return sampler;
  }

  async fence() {
    const [{ gl }, fence] = [this, this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0)];
    gl.flush();
    while (fence && gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) await pause();
    gl.deleteSync(fence);
  }

  async finish() {
    await this.fence();
    const error = this.gl.getError();
    if (this.gl.isContextLost()) throw new Error("the GPU was lost");
    if (error !== this.gl.NO_ERROR) throw new Error(`this GPU cannot draw the scene (WebGL's error ${error})`);
  }
}
