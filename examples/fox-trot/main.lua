-- A small LÖVE game to try Shadewright on. Space goes to the next place.
love.graphics.setDefaultFilter("nearest", "nearest")

local actors = require("actors")
local places = require("places")

local ZOOM = 3
local place = 1

function love.update(dt)
    places.update(dt)
    actors.update(dt)
end

function love.keypressed(key)
    if key == "space" then
        place = place % #places.all + 1
    end
end

function love.draw()
    love.graphics.scale(ZOOM)
    places.all[place]()
    actors.draw()
end
