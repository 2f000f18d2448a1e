// A device on WebGPU.

import type { Device, DeviceDraw, DevicePass, DeviceTexture, Resource, TextureShape } from "player/device.js";
import type { Numbers, Program, Sampling } from "player/playback.js";

type GpuTexture = DeviceTexture & { own: GPUTexture; view: GPUTextureView };
type GpuGeometry = Resource & { draw(pass: GPURenderPassEncoder): void };
type GpuProgram = Resource & {
  described: Program;
  module: GPUShaderModule;
  layout: GPUBindGroupLayout;
  pipelines: Map<string, GPURenderPipeline>;
};

const FEATURES: GPUFeatureName[] = ["float32-filterable", "float32-blendable"];
const TOPOLOGIES = { triangles: "triangle-list", lines: "line-list", points: "triangle-strip" } as const;
const DEPTH_FORMAT = "depth32float";
const CANVAS_FORMAT = "rgba8unorm";

const vectorsOf = (program: Program): number => Math.ceil((1 + program.attributes.length) / 4);

export async function openWebGpu(): Promise<Device | null> {
  const adapter = await navigator.gpu?.requestAdapter();
  const canvas = document.createElement("canvas");
  const context = adapter && (canvas.getContext("webgpu") as GPUCanvasContext | null);
  if (!adapter || !context) return null;
  const device = await adapter.requestDevice({ requiredFeatures: FEATURES.filter((it) => adapter.features.has(it)) });
  context.configure({ device, format: CANVAS_FORMAT, alphaMode: "premultiplied" });
  return new WebGpu(canvas, context, device, adapter.info.isFallbackAdapter);
}

class WebGpu implements Device {
  readonly name = "WebGPU";
  readonly language = "wgsl";
  readonly canvasRows = "down";
  readonly lost: Promise<void>;
  private readonly samplers = new Map<string, GPUSampler>();
  private depths: GPUTexture | null = null;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly context: GPUCanvasContext,
    private readonly device: GPUDevice,
    readonly isSoftware: boolean,
  ) {
    this.lost = device.lost.then(() => {});
    this.watchForErrors();
  }

  private watchForErrors(): void {
    this.device.pushErrorScope("validation");
    this.device.pushErrorScope("out-of-memory");
  }

  async finish(): Promise<void> {
    const scopes = [this.device.popErrorScope(), this.device.popErrorScope()];
    this.watchForErrors();
    const [errors] = await Promise.all([Promise.all(scopes), this.device.queue.onSubmittedWorkDone()]);
    const error = errors.find((it) => it !== null);
    if (error) throw new Error(`this GPU cannot draw the scene: ${error.message.split("\n")[0]}`);
  }

  texture(shape: TextureShape): GpuTexture {
    const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
    const own = this.device.createTexture({
      size: shape.extent,
      format: shape.format,
      mipLevelCount: shape.levels,
      dimension: shape.dimension === "3d" ? "3d" : "2d",
      usage: RENDER_ATTACHMENT | TEXTURE_BINDING | COPY_SRC | COPY_DST,
    });
    return { ...shape, own, view: own.createView({ dimension: shape.dimension }), free: () => own.destroy() };
  }

  write({ own, extent }: GpuTexture, texels: Uint8Array<ArrayBuffer>): void {
    this.device.queue.writeTexture({ texture: own }, texels, { bytesPerRow: texels.length / extent[1] }, extent);
  }

  copy(strip: GpuTexture, texture: GpuTexture, mipLevel: number, [width, height, layers]: Numbers): void {
    const encoder = this.device.createCommandEncoder();
    for (let layer = 0; layer < layers; layer++) {
      const to = { texture: texture.own, mipLevel, origin: [0, 0, layer] };
      encoder.copyTextureToTexture({ texture: strip.own, origin: [0, layer * height] }, to, [width, height]);
    }
    this.device.queue.submit([encoder.finish()]);
  }

  async program(described: Program): Promise<GpuProgram> {
    const module = this.device.createShaderModule({ code: described.texts[0] });
    const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
    const textures = described.textures.flatMap(({ dimension, isFiltered }, nth): GPUBindGroupLayoutEntry[] => [
      {
        binding: 2 + 2 * nth,
        visibility,
        texture: { viewDimension: dimension, sampleType: isFiltered ? "float" : "unfilterable-float" },
      },
      { binding: 3 + 2 * nth, visibility, sampler: { type: isFiltered ? "filtering" : "non-filtering" } },
    ]);
    const layout = this.device.createBindGroupLayout({
      entries: [{ binding: 0, visibility, buffer: {} }, ...textures],
    });
    return { described, module, layout, pipelines: new Map(), free() {} };
  }

  private buffer(words: Uint32Array<ArrayBuffer>, usage: number): GPUBuffer {
    const buffer = this.device.createBuffer({ size: words.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
    this.device.queue.writeBuffer(buffer, 0, words);
    return buffer;
  }

  geometry(program: Program, vertices: Uint32Array<ArrayBuffer>, given: Uint32Array<ArrayBuffer> | null): GpuGeometry {
    // A flat varying comes from the last corner in OpenGL, and from the first here.
    const corners = program.topology === "lines" ? 2 : 3;
    const turned = program.hasFlatVaryings
      ? given?.map((_, at) => given[at % corners === 0 ? at + corners - 1 : at - 1])
      : given;
    const [buffer, indices] = [
      this.buffer(vertices, GPUBufferUsage.VERTEX),
      turned && this.buffer(turned, GPUBufferUsage.INDEX),
    ];
    return {
      draw(pass) {
        pass.setVertexBuffer(0, buffer);
        if (indices) {
          pass.setIndexBuffer(indices, "uint32");
          pass.drawIndexed(indices.size / 4);
        } else {
          pass.draw(4, vertices.length / (4 * vectorsOf(program)));
        }
      },
      free() {
        buffer.destroy();
        indices?.destroy();
      },
    };
  }

  private pipeline(
    { program, blend, depth, cull }: DeviceDraw,
    { targets, rows }: DevicePass,
    hasDepth: boolean,
  ): GPURenderPipeline {
    const { described, module, layout, pipelines } = program as GpuProgram;
    const formats = targets.length > 0 ? targets.map((it) => it.format) : [CANVAS_FORMAT as GPUTextureFormat];
    const key = JSON.stringify([blend, depth, cull, rows, formats, hasDepth]);
    const known = pipelines.get(key);
    if (known) return known;
    const attributes = Array.from({ length: vectorsOf(described) }, (_, at) => ({
      format: "uint32x4" as const,
      offset: 16 * at,
      shaderLocation: at,
    }));
    const stepMode = described.topology === "points" ? "instance" : "vertex";
    const pipeline = this.device.createRenderPipeline({
      layout: this.device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      vertex: { module, buffers: [{ arrayStride: 16 * attributes.length, stepMode, attributes }] },
      primitive: {
        topology: TOPOLOGIES[described.topology],
        frontFace: rows === "down" ? "ccw" : "cw",
        cullMode: cull,
      },
      depthStencil: hasDepth
        ? { format: DEPTH_FORMAT, depthWriteEnabled: depth?.write ?? false, depthCompare: depth?.compare ?? "always" }
        : undefined,
      fragment: {
        module,
        targets: formats.map((format) => ({ format, blend: (blend ?? undefined) as GPUBlendState | undefined })),
      },
    });
    pipelines.set(key, pipeline);
    return pipeline;
  }

  private sampler({ isLinear, wrap, mipmaps }: Sampling): GPUSampler {
    const [key, filter] = [[isLinear, wrap, mipmaps !== null].join(), isLinear ? "linear" : "nearest"] as const;
    const addresses = { addressModeU: wrap, addressModeV: wrap, addressModeW: wrap };
    const sampler =
      this.samplers.get(key) ??
      this.device.createSampler({
        ...addresses,
        magFilter: filter,
        minFilter: filter,
        mipmapFilter: mipmaps ? "linear" : "nearest",
      });
    this.samplers.set(key, sampler);
    return sampler;
  }

  private depthAttachment([width, height]: Numbers): GPURenderPassDepthStencilAttachment {
    if (this.depths?.width !== width || this.depths.height !== height) {
      this.depths?.destroy();
      this.depths = this.device.createTexture({
        size: [width, height],
        format: DEPTH_FORMAT,
        usage: GPUTextureUsage.RENDER_ATTACHMENT,
      });
    }
    return { view: this.depths.createView(), depthLoadOp: "clear", depthClearValue: 1, depthStoreOp: "discard" };
  }

  pass(described: DevicePass): void {
    const [{ device }, { targets, clear, draws }] = [this, described];
    const views =
      targets.length > 0
        ? targets.map((it) => (it as GpuTexture).view)
        : [this.context.getCurrentTexture().createView()];
    const [encoder, hasDepth] = [device.createCommandEncoder(), draws.some((it) => it.depth)];
    const pass = encoder.beginRenderPass({
      colorAttachments: views.map((view) => ({
        view,
        loadOp: clear ? "clear" : "load",
        clearValue: clear ?? undefined,
        storeOp: "store",
      })),
      depthStencilAttachment: hasDepth ? this.depthAttachment(targets[0].extent) : undefined,
    });
    const blocks = draws.map((draw) => {
      const buffer = this.buffer(draw.block, GPUBufferUsage.UNIFORM);
      const textures = draw.textures.flatMap(([texture, sampling], nth) => [
        { binding: 2 + 2 * nth, resource: (texture as GpuTexture).view },
        { binding: 3 + 2 * nth, resource: this.sampler(sampling) },
      ]);
      const entries = [{ binding: 0, resource: { buffer } }, ...textures];
      pass.setPipeline(this.pipeline(draw, described, hasDepth));
      pass.setBindGroup(0, device.createBindGroup({ layout: (draw.program as GpuProgram).layout, entries }));
      (draw.geometry as GpuGeometry).draw(pass);
      return buffer;
    });
    pass.end();
    device.queue.submit([encoder.finish()]);
    for (const block of blocks) block.destroy();
  }
}
