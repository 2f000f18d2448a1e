-- Sprites, tiles and shapes, placed in a world that a camera looks at.
-- A shape is a list of x, y, x, y and so on. Angles are in degrees, clockwise.

local painter = {}

local camera = love.math.newTransform()

---@param x? number
---@param y? number
---@param degrees? number
---@param ... number The scale's x and y, then the origin's.
---@return love.Transform
local function transform(x, y, degrees, ...)
    return love.math.newTransform(x or 0, y or 0, math.rad(degrees or 0), ...)
end

-- Says where the world goes on the screen. With no arguments, the world is the screen.
---@param ... number As for `place`.
function painter.camera(...)
    camera = transform(...)
    love.graphics.replaceTransform(camera)
end

-- Says where the next thing goes in the world.
---@param ... number Its x and y, its angle, its scale's x and y, then its origin's.
function painter.place(...)
    love.graphics.replaceTransform(camera * transform(...))
end

---@param image love.Texture
---@param width number
---@param height number
---@param left? number With the three after it, the part of the image that is drawn.
---@param top? number
---@param across? number
---@param down? number
function painter.sprite(image, width, height, left, top, across, down)
    across, down = across or image:getWidth(), down or image:getHeight()
    local quad = love.graphics.newQuad(left or 0, top or 0, across, down, image:getDimensions())
    love.graphics.draw(image, quad, 0, 0, 0, width / across, height / down)
end

---@param image love.Texture
---@param map integer[][] Rows of tiles' numbers, with -1 for none. As in Tiled, a number's top bits flip it.
---@param width integer
---@param height integer
function painter.tiles(image, map, width, height)
    local across = math.floor(image:getWidth() / width)
    local quad = love.graphics.newQuad(0, 0, width, height, image:getDimensions())
    for row, numbers in ipairs(map) do
        for column, number in ipairs(numbers) do
            if number >= 0 then
                local index, flips = number % 2 ^ 28, math.floor(number / 2 ^ 29)
                quad:setViewport(index % across * width, math.floor(index / across) * height, width, height)
                local flip_x, flip_y = math.floor(flips / 4), math.floor(flips / 2) % 2
                local wide, high, angle, scale_x, scale_y = width, height, 0, 1 - 2 * flip_x, 1 - 2 * flip_y
                if flips % 2 == 1 then
                    wide, high, angle, scale_x, scale_y = height, width, math.pi / 2, scale_y, -scale_x
                end
                local x, y = (column - 1) * width + flip_x * wide, row * height - (1 - flip_y) * high
                love.graphics.draw(image, quad, x, y, angle, scale_x, scale_y)
            end
        end
    end
end

---@param width number
---@param height number
---@return number[]
function painter.rectangle(width, height)
    return { 0, 0, 0, height, width, height, width, 0 }
end

---@param radius_x number
---@param radius_y number
---@param segments number
---@return number[]
function painter.ellipse(radius_x, radius_y, segments)
    local points = {}
    segments = math.floor(segments)
    for at = 0, segments - 1 do
        table.insert(points, radius_x * math.cos(2 * math.pi * at / segments))
        table.insert(points, radius_y * math.sin(2 * math.pi * at / segments))
    end
    return points
end

---@param points number[]
function painter.fill(points)
    local triangles = love.math.isConvex(points) and { points } or love.math.triangulate(points)
    for _, triangle in ipairs(triangles) do
        love.graphics.polygon("fill", triangle)
    end
end

---@param points number[]
---@param width number
---@param closed boolean
function painter.stroke(points, width, closed)
    love.graphics.setLineStyle("rough")
    love.graphics.setLineWidth(width)
    if closed then
        love.graphics.polygon("line", points)
    else
        love.graphics.line(points)
    end
end

return painter
