local look = require("look")
local graphics = love.graphics
local shader, sheet, quad

local function set(name, ...)
    shader:send(name, ...)
end

function love.load()
    local ramp = graphics.newImage("ramp.png")
    ramp:setWrap("repeat")
    graphics.setDefaultFilter("nearest")
    sheet = graphics.newImage("sheet.png")
    quad = graphics.newQuad(48, 0, 48, 32, sheet:getDimensions())
    shader = graphics.newShader("#define STRIPES 3.0\n" .. love.filesystem.read("glow.glsl"))
    set("gain", look.gain)
    set("turn", look.turn)
    set("steps", 0.125, 9, 0.25)
    set("ramp", ramp)
    shader:sendColor("glow", look.rgb(300, 64, 0))
end

function love.draw()
    set("size", { graphics.getDimensions() })
    graphics.setColor(1, 0.8, 0.6)
    graphics.setShader(shader)
    graphics.draw(sheet, quad)
    graphics.setShader()
    graphics.captureScreenshot(function(picture)
        picture:encode("png", "screen.png")
        love.event.quit()
    end)
end
