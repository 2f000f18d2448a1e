-- Copies a picture to one whose mipmaps are made as Godot's are: "blurred" for its screen, and
-- "cropped" for an imported picture, of which an odd side loses its last texel.

local shaders = {}

shaders.cropped = love.graphics.newShader([[
extern vec2 kept;
vec4 effect(vec4 color, Image larger, vec2 uv, vec2 pixel) {
    // Four reads, since a driver's own filtering may round down at each level.
    vec2 reach = 0.25 * kept / love_ScreenSize.xy;
    vec2 low = uv * kept - reach, high = uv * kept + reach;
    return (Texel(larger, low) + Texel(larger, high) + Texel(larger, vec2(low.x, high.y))
        + Texel(larger, vec2(high.x, low.y))) / 4.0;
}
]])

shaders.blurred = love.graphics.newShader([[
vec4 effect(vec4 color, Image larger, vec2 uv, vec2 pixel) {
    vec4 sum = vec4(0.0);
    for (float y = -1.0; y < 1.5; y += 1.0) {
        for (float x = -1.0; x < 1.5; x += 1.0) {
            vec2 reach = vec2(x, y) / love_ScreenSize.xy;
            sum += Texel(larger, uv + reach) / ((1.0 + abs(x)) * (1.0 + abs(y)));
            if (x * y != 0.0) sum += Texel(larger, uv + 0.5 * reach);
        }
    }
    return sum / 8.0;
}
]])

-- Each picture's copy, and a canvas for each level, since no canvas can be drawn on itself.
local made = setmetatable({}, { __mode = "k" })

---@param picture love.Texture
---@return { copy: love.Canvas, [integer]: love.Canvas }
local function canvases(picture)
    local width, height = picture:getPixelDimensions()
    local all = { copy = love.graphics.newCanvas(width, height, { mipmaps = "manual", dpiscale = 1 }) }
    all.copy:setFilter(picture:getFilter())
    all.copy:setWrap(picture:getWrap())
    all.copy:setMipmapFilter("linear")
    for level = 1, all.copy:getMipmapCount() do
        all[level] = love.graphics.newCanvas(width, height, { dpiscale = 1 })
        all[level]:setFilter("linear")
        width, height = math.max(1, math.floor(width / 2)), math.max(1, math.floor(height / 2))
    end
    return all
end

---@param picture love.Texture
---@param kind "blurred" | "cropped"
---@return love.Canvas
return function(picture, kind)
    made[picture] = made[picture] or canvases(picture)
    local all = made[picture]
    love.graphics.push("all")
    love.graphics.reset()
    love.graphics.setBlendMode("replace", "premultiplied")
    for level, canvas in ipairs(all) do
        local larger = all[level - 1] or picture
        local across, down = canvas:getWidth() / larger:getWidth(), canvas:getHeight() / larger:getHeight()
        love.graphics.setCanvas(canvas)
        love.graphics.setShader(level > 1 and shaders[kind] or nil)
        shaders.cropped:send("kept", { 2 * across, 2 * down })
        love.graphics.draw(larger, 0, 0, 0, across, down)
        love.graphics.setCanvas(all.copy, level)
        love.graphics.setShader()
        love.graphics.draw(canvas)
    end
    love.graphics.pop()
    return all.copy
end
