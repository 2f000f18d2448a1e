-- Gives each case, from the number on the command line on, to love.graphics.newShader.

function love.errorhandler(message)
    io.stderr:write(message, "\n")
    os.exit(1)
end

local function load_case(name)
    if name:match("%.lua$") then
        love.filesystem.load(name)()
    else
        love.graphics.newShader(name):release()
    end
end

function love.load(arguments)
    local names = love.filesystem.getDirectoryItems("cases")
    table.sort(names)
    for number = tonumber(arguments[1]) + 1, #names do
        local loads, why = pcall(load_case, "cases/" .. names[number])
        print("verdict:" .. (loads and "" or why:gsub("%s+", " ")))
        io.stdout:flush()
    end
    os.exit(0)
end
