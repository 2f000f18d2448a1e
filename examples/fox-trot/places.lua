local g = love.graphics
local places = { time = 0 }

local art = {
    temple = g.newImage("art/temple.png"),
    cave = g.newImage("art/cave.png"),
    sunset = g.newImage("art/sunset.png"),
    festival = g.newImage("art/festival.png"),
    space = g.newImage("art/space.png"),
    islands = g.newImage("art/islands.png"),
}

local torch = g.newShader("shaders/torch.glsl")
torch:send("centre", { 0.45, 0.7 })
torch:send("reach", 0.55)
torch:send("flame", { 1.2, 0.95, 0.7 })

local ripple = g.newShader("shaders/ripple.glsl")
ripple:send("horizon", 0.6)
ripple:send("swell", 0.012)

local screen = g.newShader("shaders/handheld.glsl")
screen:send("shades", { 0.06, 0.16, 0.12 }, { 0.2, 0.4, 0.25 }, { 0.55, 0.7, 0.3 }, { 0.88, 0.95, 0.75 })

local warp = g.newShader("shaders/warp.glsl")
warp:send("twist", 3.5)

local ring = g.newShader("shaders/ring.glsl")
ring:send("glow", { 1, 0.75, 0.35 })

local map = g.newShader("shaders/parchment.glsl")
map:send("paper", { 1, 0.88, 0.65 })

function places.update(dt)
    places.time = places.time + dt
    torch:send("time", places.time)
    ripple:send("time", places.time)
    ring:send("radius", places.time * 0.3 % 1)
end

local function paint(shader, picture)
    g.setShader(shader)
    g.draw(picture, 0, 0, 0, 320 / picture:getWidth())
    g.setShader()
end

places.all = {
    function() paint(torch, art.temple) end,
    function() paint(ripple, art.sunset) end,
    function() paint(ring, art.cave) end,
    function() paint(screen, art.festival) end,
    function() paint(warp, art.space) end,
    function() paint(map, art.islands) end,
}

return places
