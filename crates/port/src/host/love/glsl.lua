-- GLSL's functions that Lua lacks.

local bit = require("bit")

local glsl = {}

---@param x number
---@return number
function glsl.sign(x)
    return x > 0 and 1 or x < 0 and -1 or 0
end

---@param x number
---@return number
function glsl.trunc(x)
    return (math.modf(x))
end

---@param edge number
---@param x number
---@return number
function glsl.step(edge, x)
    return x < edge and 0 or 1
end

---@param x number
---@param low number
---@param high number
---@return number
function glsl.clamp(x, low, high)
    return math.min(math.max(x, low), high)
end

---@param from number
---@param to number
---@param share number
---@return number
function glsl.mix(from, to, share)
    return from + (to - from) * share
end

---@param from number
---@param to number
---@param x number
---@return number
function glsl.smoothstep(from, to, x)
    local share = glsl.clamp((x - from) / (to - from), 0, 1)
    return share * share * (3 - 2 * share)
end

---@param x number
---@return integer
local function float_bits(x)
    return (love.data.unpack("<i4", love.data.pack("string", "<f", x == 0 and 0 or x)))
end

-- Folds the high bits into the low ones, and multiplies in halves so that none is rounded away.
---@param bits integer
---@param shift integer
---@param high integer
---@param low integer
---@return integer
local function scramble(bits, shift, high, low)
    bits = bit.bxor(bits, bit.rshift(bits, shift))
    return bit.tobit(bits * low + bit.lshift(bit.tobit(bits * high), 16))
end

-- From 0 to 1, and the same as a scene file's `random` for the same arguments.
---@param a number
---@param b number
---@return number
function glsl.random(a, b)
    local bits = scramble(bit.tobit(float_bits(a) + 0x9e3779b9), 16, 0x7feb, 0x352d)
    bits = scramble(bit.tobit(bits + float_bits(b)), 15, 0x846c, 0xa68b)
    bits = scramble(bits, 16, 0x7feb, 0x352d)
    return bit.rshift(bit.bxor(bits, bit.rshift(bits, 15)), 8) / 2 ^ 24
end

return glsl
