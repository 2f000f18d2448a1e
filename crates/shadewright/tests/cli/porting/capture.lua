-- Runs the game in game.lua for one second, saves what it then draws, and quits.

---@param message string
function love.errorhandler(message)
    io.stderr:write(tostring(message), "\n")
    os.exit(1)
end

require("game")

-- The display has a pointer of its own.
love.mousemoved = nil

local draw = love.draw
if love.update then
    love.update(1)
    love.update = nil
end

---@param picture love.ImageData
local function save(picture)
    local file = assert(io.open("drawn.png", "wb"))
    file:write(picture:encode("png"):getString())
    file:close()
    love.event.quit()
end

function love.draw()
    draw()
    love.graphics.captureScreenshot(save)
end
