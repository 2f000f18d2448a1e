-- Draws what the scene files beside it describe, and saves each picture under the scene's name.
-- luacheck: read globals love.math.colorFromBytes

local g = love.graphics

---@param message string
function love.errorhandler(message)
    print(message)
    os.exit(1)
end

---Runs `draw` on a new canvas, and leaves the graphics state as it was.
---@param settings {width: integer?, height: integer?, format: string?}
---@param draw fun()
---@return love.Canvas
local function canvas(settings, draw)
    local made = g.newCanvas(settings.width or 256, settings.height or 192, { format = settings.format })
    g.push("all")
    g.setCanvas(made)
    draw()
    g.pop()
    return made
end

---@param name string
---@param draw fun()
local function save(name, draw)
    canvas({}, draw):newImageData():encode("png", name .. ".png")
end

---@param x number
---@param y number
---@param degrees number
---@param draw fun()
local function placed(x, y, degrees, draw)
    g.push()
    g.translate(x, y)
    g.rotate(math.rad(degrees))
    draw()
    g.pop()
end

local function shapes()
    g.clear(0.1, 0.2, 0.3, 1)
    g.setColor(1, 0.5, 0.25)
    g.rectangle("fill", 8, 10, 90, 50)
    g.setColor(0.2, 0.9, 0.4, 0.5)
    placed(120, 8, 25, function() g.rectangle("fill", 0, 0, 110, 44) end)
    g.setColor(0.9, 0.9, 0.2, 0.75)
    g.circle("fill", 70, 90, 52)
    g.setColor(0.4, 0.5, 1)
    g.ellipse("fill", 190, 140, 58, 36)
    g.setColor(1, 1, 1, 0.4)
    g.circle("fill", 140, 110, 40, 5)
    g.setColor(1, 0.2, 0.6, 0.6)
    for _, triangle in ipairs(love.math.triangulate(10, 130, 60, 160, 110, 131, 91, 186, 25, 183)) do
        g.polygon("fill", triangle)
    end
end

local function outlines()
    g.clear(0, 0, 0, 1)
    g.setLineStyle("rough")
    g.setColor(1, 0.5, 0.25, 0.5)
    g.setLineWidth(8)
    g.rectangle("line", 12, 14, 100, 60)
    g.setLineWidth(6)
    g.circle("line", 180, 60, 48)
    g.setColor(0.3, 0.8, 1, 0.75)
    g.setLineWidth(7)
    g.polygon("line", 30, 110, 110, 95, 130, 170, 70, 150, 20, 175)
    g.setLineWidth(10)
    g.line(140, 180, 165, 120, 200, 170, 245, 110)
    g.setColor(1, 1, 1)
    g.setLineWidth(1)
    for index = 0, 11 do
        placed(128, 96, 7 + 30 * index, function() g.line(10, 0, 120, 0) end)
    end
end

---@param pattern love.Image
local function sprites(pattern)
    g.clear(0.2, 0.2, 0.2, 1)
    g.translate(128, 96)
    g.scale(1.25)
    g.rotate(math.rad(-10))
    g.translate(-100, -80)
    for index = 0, 11 do
        g.setColor(1, 1 - index / 16, 1, 1 - index / 32)
        local x, y = 25 + index % 4 * 50, 30 + math.floor(index / 4) * 50
        g.draw(pattern, x, y, math.rad(31 * index), 1.6, index % 2 == 0 and 1.3 or -1.3, 16, 12)
    end
    g.origin()
    g.setColor(1, 1, 1)
    g.draw(pattern, g.newQuad(4, 12, 20, 16, 32, 32), 190, 130, math.rad(15), 3)
    local sharp = g.newImage("pattern.png")
    sharp:setFilter("nearest")
    sharp:setWrap("repeat")
    g.draw(sharp, g.newQuad(0, 0, 48, 40, 32, 32), 6, 100, math.rad(-7), 2)
end

---@param pattern love.Image
local function canvases(pattern)
    local small = canvas({ width = 64, height = 48 }, function()
        g.draw(pattern, 2, 4, 0, 1.5, 1.25)
        g.setColor(0, 1, 1, 0.5)
        g.rectangle("fill", 30, 2, 30, 20)
    end)
    local bright = canvas({ format = "rgba16f" }, function()
        g.clear(0, 0, 0, 1)
        g.setBlendMode("add")
        for index = 0, 3 do
            g.draw(pattern, 20 * index, 10 * index, 0, 6, 5)
        end
    end)
    local shader = g.newShader("ripple.glsl")
    shader:send("other", small)
    shader:send("depth", 0.02)
    local rippled = canvas({}, function()
        g.setShader(shader)
        g.setColor(0.25, 0.25, 0.25)
        g.draw(bright)
    end)
    g.clear(1, 1, 1, 1)
    g.draw(rippled)
    g.draw(small, 8, 8, 0, 2)
    g.setBlendMode("alpha", "premultiplied")
    g.draw(small, 140, 70, math.rad(20), 2)
end

---@param pattern love.Image
---@param mode love.BlendMode
---@param alpha love.BlendAlphaMode
local function blending(pattern, mode, alpha)
    save(mode .. "-" .. alpha, function()
        g.setBlendMode("replace", "premultiplied")
        g.draw(pattern, 0, 0, 0, 8, 6)
        g.setBlendMode(mode, alpha)
        g.setColor(love.math.colorFromBytes(255, 192, 128, 224))
        g.draw(pattern, 256, 0, math.rad(90), 6, 8)
    end)
end

function love.load()
    local pattern = g.newImage("pattern.png")
    for name, draw in pairs({ shapes = shapes, outlines = outlines, sprites = sprites, canvases = canvases }) do
        save(name, function() draw(pattern) end)
    end
    for _, mode in ipairs({ "alpha", "add", "subtract", "screen", "replace" }) do
        blending(pattern, mode, "alphamultiply")
        blending(pattern, mode, "premultiplied")
    end
    for _, mode in ipairs({ "multiply", "lighten", "darken" }) do
        blending(pattern, mode, "premultiplied")
    end
    love.event.quit()
end
