-- Runs the game in game.lua for the frames in frames.lua, saves what it last draws, and quits.

---@param message string
function love.errorhandler(message)
    assert(io.open("errors.txt", "w")):write(tostring(message))
    os.exit(1)
end

require("game")

-- The display has a pointer of its own.
love.mousemoved = nil

local times, update, draw = require("frames"), love.update, love.draw
local frame = 0
love.update = nil

---@param picture love.ImageData
local function save(picture)
    local file = assert(io.open("drawn.png", "wb"))
    file:write(picture:encode("png"):getString())
    file:close()
    os.exit(0)
end

function love.draw()
    frame = frame + 1
    if update then
        update(times[frame] - (times[frame - 1] or 0))
    end
    draw()
    if frame == #times then
        love.graphics.captureScreenshot(save)
    end
end
