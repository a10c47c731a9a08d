# Run by tutti_embed: writes the bytes of ${input} as the C++ source ${output}.
file(READ ${input} bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE ${output} "#include \"embedded/${name}.hpp\"
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
std::string_view tutti::embedded::${name}() {
  static constexpr char bytes[] = \"${bytes}\";
  return {bytes, sizeof bytes - 1};
}
")
