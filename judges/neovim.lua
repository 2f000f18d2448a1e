-- Has Neovim's own client use the language server, set up as the manual says, on a copy of the examples.
-- Usage, in the repository: nvim --clean --headless -l judges/neovim.lua PROGRAM

-- luacheck: globals vim
local program = vim.fs.abspath(assert(arg[1], "give the program"))
vim.env.PATH = vim.fs.dirname(program) .. ":" .. vim.env.PATH
vim.cmd("filetype on")
vim.o.swapfile = false
dofile("editors/neovim/shadewright.lua")

local setup = table.concat(vim.fn.readfile("editors/neovim/shadewright.lua"), "\n", 2)
assert(table.concat(vim.fn.readfile("docs/manual/editors.md"), "\n"):find(setup, 1, true), "the manual has other lines")

local folder = vim.fn.tempname() .. " é"
assert(vim.system({ "cp", "-r", "examples", folder }):wait().code == 0)

local function expect(what, holds)
  if not vim.wait(60000, holds, 10) then
    error(what .. ", in:\n" .. table.concat(vim.fn.getline(1, "$"), "\n") .. "\n" .. vim.inspect(vim.diagnostic.get(0)))
  end
  print("ok: " .. what .. "\n")
end

local function has(text)
  return function() return vim.fn.search("\\V" .. text, "nw") > 0 end
end

local function go_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. text, "c") > 0, text)
end

local function edit(name)
  vim.cmd.edit(vim.fn.fnameescape(folder .. "/" .. name))
  expect(name .. " is served", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
end

local function diagnosed(severity, text)
  return function()
    local first = vim.diagnostic.get(0, { severity = severity })[1]
    return first and vim.api.nvim_buf_get_text(0, first.lnum, first.col, first.end_lnum, first.end_col, {})[1] == text
  end
end

local function is_clean()
  return #vim.diagnostic.get(0) == 0
end

local function floats(text)
  return function()
    local window = vim.b.lsp_floating_preview
    local lines = window and vim.api.nvim_win_is_valid(window) and vim.fn.getbufline(vim.fn.winbufnr(window), 1, "$")
    return lines and table.concat(lines, "\n"):find(text, 1, true) ~= nil
  end
end

local function hinted(text)
  return function()
    return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):any(function(it) return it.inlay_hint.label == text end)
  end
end

edit("fox-trot/shaders/torch.glsl")
go_to("float away")
vim.cmd("normal! O/* 🦊é */ float half_way = uv.x * missing;")
expect("an error is under its name, after an emoji", diagnosed("ERROR", "missing"))
vim.cmd("s/missing/2")
expect("a finding comes when typing pauses", diagnosed("WARN", "2"))
go_to("2;")
vim.lsp.buf.code_action({ apply = true })
expect("its quick fix is made", has("uv.x * 2.0;"))
expect("nothing is left to say", is_clean)

vim.lsp.inlay_hint.enable()
vim.cmd("s/uv.x/0.25")
expect("a pixel's values are hints", hinted("half_way = 0.5"))
vim.cmd("s/0.25/4.0")
expect("they follow an edit", hinted("half_way = 8"))

go_to("light);")
vim.lsp.buf.hover()
expect("a hover has the type", floats("float light"))
expect("and the range as text", floats("Range: **0** to **"))
vim.cmd("fclose!")
go_to("flame, light")
vim.lsp.buf.signature_help()
expect("a signature is shown", floats("mix("))
vim.cmd("fclose!")
vim.lsp.buf.definition()
expect("the definition is reached", function() return vim.fn.getline("."):find("extern vec3 flame") ~= nil end)
expect("a uniform has its colour", function()
  local token = (vim.lsp.semantic_tokens.get_at_pos() or {})[1]
  return token and token.modifiers.uniform
end)

go_to("cker, away")
local position = vim.lsp.util.make_position_params(0, vim.lsp.get_clients()[1].offset_encoding)
local offered = vim.lsp.get_clients()[1]:request_sync("textDocument/completion", position, 60000).result
expect("a local is offered", function() return vim.iter(offered):any(function(it) return it.label == "flicker" end) end)

go_to("reach;")
vim.lsp.buf.rename("radius")
expect("a uniform is renamed", has("radius * flicker"))
edit("fox-trot/places.lua")
expect("and so is the game's line that sets it", has('"radius"'))

vim.fn.append("$", { "local wash = love.graphics.newShader([[", "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) {",
  "  return c * gone;", "}]])" })
expect("a shader inside Lua has its error", diagnosed("ERROR", "gone"))

vim.fn.writefile({ "// 🌊\r", "void main() {\r", "  gl_FragColor = texture2D(gm_BaseTexture, lost);\r", "}\r" },
  folder .. "/windows.fsh")
edit("windows.fsh")
expect("so has a GameMaker shader with CRLF", diagnosed("ERROR", "lost"))

for _, client in ipairs(vim.lsp.get_clients()) do
  client:stop()
end
expect("the server ends when it is asked to", function() return #vim.lsp.get_clients() == 0 end)
vim.fn.delete(folder, "rf")
