-- luacheck: globals vim
vim.filetype.add({ extension = { fsh = "glsl", vsh = "glsl" } })
vim.lsp.config("shadewright", {
  cmd = { "shadewright", "lsp" },
  filetypes = { "glsl", "gdshader", "gdresource", "gdscript", "lua", "javascript", "typescript", "toml" },
  root_markers = { "project.godot", "main.lua", "package.json", ".git" },
})
vim.lsp.enable("shadewright")
