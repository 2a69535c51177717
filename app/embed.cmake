# Run as a script: writes OUTPUT, a source file that holds each of FILES under its path from ROOT.
set(entries "")
foreach(file IN LISTS FILES)
  file(READ ${ROOT}/${file} bytes HEX)
  file(SIZE ${ROOT}/${file} size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "      {\"${file}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"assets/assets.hpp\"

std::vector<mulli::app::Asset> mulli::app::assets() {
  return {
${entries}  };
}
")
