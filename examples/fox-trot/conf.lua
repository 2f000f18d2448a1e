function love.conf(t)
    t.window.title = "Fox Trot"
    t.window.width = 960
    t.window.height = 540
end
