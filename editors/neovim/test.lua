-- Edits the examples in a headless Neovim, which is set up by the `lua` block of docs/editors.md.
--   nvim --clean --headless -l editors/neovim/test.lua

assert(loadstring(io.open("docs/editors.md"):read("*a"):match("```lua\n(.-)```")))()

---@param what string
---@param holds fun(): any
local function eventually(what, holds)
  assert(vim.wait(60000, function() return holds() and true or false end), what)
  print("ok: " .. what .. "\n")
end

---@param text string
---@param buffer integer
---@return boolean
local function has(text, buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n"):find(text, 1, true) ~= nil
end

vim.cmd.edit("examples/cmake/shaders/tonemap.hlsl")
local shader = vim.api.nvim_get_current_buf()
eventually("the server starts", function() return vim.lsp.get_clients({ bufnr = shader })[1] end)

vim.api.nvim_buf_set_lines(shader, -1, -1, true, {
  "cbuffer Extra { float3 tint; float2 bias; };",
  "/* größe */ float2 extra() { return biass; }",
})
eventually("a misspelling is marked", function() return vim.diagnostic.get(shader)[1] end)
vim.fn.search("biass")
vim.lsp.buf.code_action({ apply = true })
eventually("it is fixed", function() return has("return bias;", shader) and not vim.diagnostic.get(shader)[1] end)

eventually("padding is shown", function()
  local hints = vim.iter(vim.lsp.inlay_hint.get({ bufnr = shader }))
  return hints:any(function(it) return it.inlay_hint.label == "offset 0, size 12, then 4 wasted" end)
end)

vim.lsp.buf.rename("shift")
eventually("a constant is renamed", function() return has("float2 shift;", shader) and has("return shift;", shader) end)

vim.cmd.HilsaListing()
eventually("the listing opens", function() return has("target triple", 0) end)

vim.api.nvim_set_current_buf(shader)
vim.fn.search("colour.hlsli")
vim.lsp.buf.definition()
eventually("an include leads to its file", function() return vim.api.nvim_buf_get_name(0):match("colour.hlsli$") end)
