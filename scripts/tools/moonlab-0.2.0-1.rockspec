-- From the top of the checkout: luarocks --lua-version 5.4 make scripts/tools/moonlab-0.2.0-1.rockspec
rockspec_format = "3.0"
package = "moonlab"
version = "0.2.0-1"
source = { url = "file://." }
description = {
  summary = "Search, games, learning and evolution, scripted in Lua",
  license = "MIT",
}
supported_platforms = { "linux" }
dependencies = { "lua ~> 5.4" }
build = {
  type = "cmake",
  variables = {
    BUILD_TESTING = "OFF",
    CMAKE_INSTALL_PREFIX = "$(PREFIX)",
    MOONLAB_MODULE_DIR = "$(LIBDIR)",
  },
  copy_directories = {},
}
