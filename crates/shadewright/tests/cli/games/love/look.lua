local look = { gain = 3 / 4, turn = { { 0.8, 0.2 }, { 0, 1 } } }

function look.rgb(red, green, blue)
    return { red / 255, green / 255, blue / 255 }
end

return look
