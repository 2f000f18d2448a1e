//! Look-ups of a screen whose blurred mipmaps stop short of one texel. A target's go all the way.

use shadewright_frame::Mipmaps;
use shadewright_glsl::Stage;
use shadewright_rewrite::{Draft, Edit, Result};

use crate::shader::job::Job;

const AT_LEVEL: &str = "\
// The source's engine made no mipmap of its screen with a longer side of less than SMALLEST.
vec4 NAME(sampler2D image, vec2 uv, float level) {
    vec2 size = vec2(textureSize(image, 0));
    return textureLod(image, uv, min(level, floor(log2(max(size.x, size.y) / SMALLEST.0) + 0.0001)));
}";

const BIASED: &str = "\
vec4 NAME(sampler2D image, vec2 uv, float bias) {
    vec2 texel = uv * vec2(textureSize(image, 0));
    float stride = max(length(dFdx(texel)), length(dFdy(texel)));
    return AT_LEVEL(image, uv, log2(max(stride, 0.0001)) + bias);
}";

pub(super) fn limit_levels(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    for (name, picture) in &job.draws[0].textures {
        let Some(Mipmaps::Blurred {
            smallest: smallest @ 2..,
        }) = picture.mipmaps
        else {
            continue;
        };
        let sampler = draft.renamed_path(name);
        let at_level = AT_LEVEL.replace("SMALLEST", &smallest.to_string());
        draft.rewrite_once(|pass, draft| {
            let tokens = pass.tokens;
            let at_level = || pass.helper("read_level", |it| at_level.replace("NAME", it));
            for at in tokens.uses(&sampler).filter(|&at| at > 1).map(|at| at - 2) {
                let Some((arguments, close)) = tokens.call(at) else {
                    continue;
                };
                let name = match tokens.text(at) {
                    "textureLod" => at_level(),
                    "texture" if draft.stage == Stage::Fragment => {
                        let biased = BIASED.replace("AT_LEVEL", &at_level());
                        pass.edits(
                            (arguments.len() == 2)
                                .then(|| Edit::insert(tokens[close].start, ", 0.0")),
                        );
                        pass.helper("read_screen", |it| biased.replace("NAME", it))
                    }
                    _ => continue,
                };
                pass.overwrite(tokens[at].range(), name);
            }
        })?;
    }
    Ok(())
}
