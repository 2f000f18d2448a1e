local g = love.graphics
local actors = { time = 0 }

local GOLD = { 1, 0.85, 0.2 }

local fox = g.newImage("art/fox.png")
local slime = g.newImage("art/slime.png")
local boat = g.newImage("art/boat.png")
local plane = g.newImage("art/plane.png")
local specks = g.newImage("art/specks.png")
specks:setFilter("linear", "linear")

local outline = g.newShader("shaders/outline.glsl")
outline:send("ink", GOLD)
outline:send("texel", { 1 / fox:getWidth(), 1 / fox:getHeight() })

local flash = g.newShader("shaders/flash.glsl")

local burn = g.newShader("shaders/burn.glsl")
burn:send("specks", specks)
burn:send("ember", { 1, 0.5, 0.1 })

local shine = g.newShader("shaders/shine.glsl")

function actors.update(dt)
    actors.time = actors.time + dt
    flash:send("amount", 0.35 + 0.35 * math.sin(actors.time * 6))
    burn:send("gone", actors.time * 0.28 % 1)
    shine:send("time", actors.time)
end

function actors.draw()
    g.setShader(outline)
    g.draw(fox, 60, 120)
    g.setShader(flash)
    g.draw(slime, 120, 134)
    g.setShader(burn)
    g.draw(boat, 220, 96)
    g.setShader(shine)
    g.draw(plane, 140, 24)
    g.setShader()
end

return actors
