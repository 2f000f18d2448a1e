-- Meshes, in a world whose y runs up. Angles are in degrees.

local meshes = {}

local FORMAT = { { "VertexPosition", "float", 3 }, { "VertexTexCoord", "float", 2 }, { "VertexNormal", "float", 3 } }
local view = love.math.newTransform()

---@param ... number Row by row.
---@return love.Transform
local function matrix(...)
    return love.math.newTransform():setMatrix(...)
end

---@param at number[]
---@param scale number[]
---@return love.Transform
local function placing(at, scale)
    return matrix(scale[1], 0, 0, at[1], 0, scale[2], 0, at[2], 0, 0, scale[3], at[3], 0, 0, 0, 1)
end

---@param a number[]
---@param b number[]
---@return number[]
local function cross(a, b)
    return { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] }
end

---@param a number[]
---@return number[]
local function unit(a)
    local length = math.sqrt(a[1] ^ 2 + a[2] ^ 2 + a[3] ^ 2)
    return { a[1] / length, a[2] / length, a[3] / length }
end

-- Reads an OBJ file of triangles, whose every `v` has a `vt` and a `vn` after it.
---@param file string
---@return love.Mesh
function meshes.load(file)
    local text, vertices, map = love.filesystem.read(file), {}, {}
    for x, y, z, u, v, a, b, c in text:gmatch("v (%S+) (%S+) (%S+)[^\n]*\nvt (%S+) (%S+)\nvn (%S+) (%S+) (%S+)") do
        table.insert(vertices, { x + 0, y + 0, z + 0, u + 0, 1 - v, a + 0, b + 0, c + 0 })
    end
    for corner in text:gmatch(" (%d+)/") do
        table.insert(map, tonumber(corner))
    end
    local mesh = love.graphics.newMesh(FORMAT, vertices, "triangles")
    mesh:setVertexMap(map)
    return mesh
end

-- Places the camera. One with a height has no perspective.
---@param eye number[]
---@param target number[]
---@param up number[]
---@param fov number
---@param near number
---@param far number
---@param height? number
function meshes.view(eye, target, up, fov, near, far, height)
    local canvas = love.graphics.getCanvas()
    canvas = type(canvas) == "table" and canvas[1][1] or canvas
    local wide, high = (canvas or love.graphics).getDimensions(canvas)
    local z = unit({ eye[1] - target[1], eye[2] - target[2], eye[3] - target[3] })
    local x = unit(cross(up, z))
    local y = cross(z, x)
    local turn = matrix(x[1], x[2], x[3], 0, y[1], y[2], y[3], 0, z[1], z[2], z[3], 0, 0, 0, 0, 1)
    local zoom, span = height and 2 / height or 1 / math.tan(math.rad(fov) / 2), near - far
    local depth = height and { 2 / span, (far + near) / span, 0, 1 }
        or { (far + near) / span, 2 * far * near / span, -1, 0 }
    local lens = matrix(zoom * high / wide, 0, 0, 0, 0, zoom, 0, 0, 0, 0, depth[1], depth[2], 0, 0, depth[3], depth[4])
    -- LÖVE's own projection cannot be replaced, so this undoes it.
    local pixels = placing({ wide / 2, high / 2, 0 }, { wide / 2, -high / 2, -10 })
    view = pixels * lens * turn * placing(eye, { 1, 1, 1 }):inverse()
end

---@param mesh love.Mesh
---@param texture love.Texture
---@param position number[]
---@param degrees number[]
---@param scale number[]
---@param origin number[]
---@param state { cull: love.CullMode, test: love.CompareMode, write: boolean }
function meshes.mesh(mesh, texture, position, degrees, scale, origin, state)
    local all = view * placing(position, { 1, 1, 1 })
    for axis = 1, 3 do
        local rows = { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 }, { 0, 0, 0, 1 } }
        local a, b, angle = axis % 3 + 1, (axis + 1) % 3 + 1, math.rad(degrees[axis])
        rows[a][a], rows[a][b] = math.cos(angle), -math.sin(angle)
        rows[b][a], rows[b][b] = math.sin(angle), math.cos(angle)
        all = all * matrix(rows)
    end
    love.graphics.push("all")
    love.graphics.replaceTransform(all * placing({ 0, 0, 0 }, scale) * placing(origin, { 1, 1, 1 }):inverse())
    love.graphics.setMeshCullMode(state.cull)
    love.graphics.setDepthMode(state.test, state.write)
    mesh:setTexture(texture)
    love.graphics.draw(mesh)
    love.graphics.pop()
end

return meshes
