// `blur_reads`, `source`, and `load` to read it, are declared before this text.

struct Job {
    source_extent: vec3u,
    layer: u32,
    extent: vec3u,
    turns_over: u32,
    origin: vec2u,
    is_opaque: u32,
}
@group(0) @binding(1) var<uniform> job: Job;

@vertex fn cover(@builtin(vertex_index) nth: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(nth & 1u, nth >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn texel(place: vec3u) -> vec4f {
    let last = job.source_extent - 1u;
    let inside = min(place, last);
    let row = select(inside.y, last.y - inside.y, job.turns_over != 0u);
    return load(vec3u(job.origin + vec2u(inside.x, row), inside.z));
}

fn bilinear(first: vec3u, fraction: vec2f) -> vec4f {
    let upper = mix(texel(first), texel(first + vec3u(1, 0, 0)), fraction.x);
    let lower = mix(texel(first + vec3u(0, 1, 0)), texel(first + vec3u(1, 1, 0)), fraction.x);
    return mix(upper, lower, fraction.y);
}

@fragment fn copy(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return texel(vec3u(vec2u(position.xy), job.layer));
}

// Filters by hand, since a device need not filter floats.
@fragment fn shrink(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let centre = vec3f(position.xy, f32(job.layer) + 0.5);
    let place = max(centre * vec3f(job.source_extent) / vec3f(job.extent) - 0.5, vec3f());
    let first = vec3u(place);
    let fraction = fract(place);
    if job.source_extent.z <= job.extent.z {
        return bilinear(vec3u(first.xy, job.layer), fraction.xy);
    }
    let behind = first + vec3u(0, 0, 1);
    return mix(bilinear(first, fraction.xy), bilinear(behind, fraction.xy), fraction.z);
}

@fragment fn blur(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let scale = vec2f(job.source_extent.xy) / vec2f(job.extent.xy);
    var sum = vec4f();
    for (var nth = 0; nth < 13; nth++) {
        let read = blur_reads[nth];
        let place = max((position.xy + read.xy) * scale - 0.5, vec2f());
        sum += bilinear(vec3u(vec2u(place), job.layer), fract(place)) * read.z;
    }
    return sum;
}

// Averages each pixel's samples, with their colour multiplied by their alpha.
@fragment fn develop(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let side = job.source_extent.x / job.extent.x;
    var sum = vec4f();
    for (var nth = 0u; nth < side * side; nth++) {
        let place = vec2u(position.xy) * side + vec2u(nth % side, nth / side);
        let colour = min(max(texel(vec3u(place, 0)), vec4f()), vec4f(1));
        sum += vec4f(colour.rgb, 1) * select(colour.a, 1.0, job.is_opaque != 0u);
    }
    return sum / f32(side * side);
}
