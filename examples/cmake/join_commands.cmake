# Joins the files that -MJ has written beside SHADERS into one compilation database, OUTPUT.
set(separator "")
foreach(shader IN LISTS SHADERS)
  file(READ "${shader}.json" one)
  string(JSON entry GET "${one}" 0)
  string(APPEND entries "${separator}${entry}")
  set(separator ",\n")
endforeach()
file(WRITE "${OUTPUT}" "[\n${entries}\n]\n")
