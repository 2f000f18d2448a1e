function love.conf(t)
    t.identity = "game"
    t.window.width, t.window.height = 48, 32
    t.modules.audio, t.modules.sound, t.modules.joystick = false, false, false
end
