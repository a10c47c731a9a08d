#include "engine/yaml/document.hpp"

#include <algorithm>
#include <istream>
#include <streambuf>
#include <utility>
#include <vector>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>
#include <yaml-cpp/parser.h>

#include "core/text.hpp"
#include "core/utf8.hpp"
#include "engine/yaml/scalar_text.hpp"
#include "engine/yaml/syntax_error.hpp"
#include "engine/yaml/tree_builder.hpp"

// The one file that knows yaml-cpp, and works around its faults.

namespace tutti::yaml {
namespace {

/// yaml-cpp refuses `[what?, b]`, so it is shown this byte, which UTF-8 never holds, for each
/// question mark that is mere text.
constexpr char masked_question_mark = '\xF8';

/// The text as yaml-cpp should see it. Offsets stay the same.
std::string prepare(std::string_view text) {
  std::string prepared{text};
  for (auto at = text.find('?'); at != std::string_view::npos; at = text.find('?', at + 1)) {
    const bool marks_key = (at == 0 || contains(" \t\n[{,", text.substr(at - 1, 1))) &&
                           contains(" \t\n", text.substr(at + 1, 1));
    if (!marks_key) prepared[at] = masked_question_mark;
  }
  // It notices an open quote only if the file ends in the middle of a line.
  return prepared + "#";
}

/// Undoes the masking, and mends the escapes `\_` and `\N`, which yaml-cpp turns into single bytes.
std::string repair(const std::string& scalar) {
  if (std::all_of(scalar.begin(), scalar.end(), [](char c) { return (c & 0x80) == 0; }))
    return scalar;
  std::string repaired;
  for (std::string_view rest = scalar; !rest.empty();) {
    const char first = rest.front();
    const std::size_t size = rest.size();
    const char32_t point = take_code_point(rest);
    append_utf8(repaired, first == masked_question_mark ? U'?'
                          : size - rest.size() == 1     ? static_cast<unsigned char>(first)
                                                        : point);
  }
  return repaired;
}

/// yaml-cpp drops blank lines from the end of some scalars.
void restore_final_line_breaks(std::string& scalar, std::string_view text, std::size_t offset) {
  if (!scalar.ends_with('\n') || trim(scalar).empty()) return;
  const std::size_t kept = line_breaks_before(scalar, scalar.size());
  scalar.append(std::max(final_line_breaks(text, skip_anchor_and_tag(text, offset)), kept) - kept,
                '\n');
}

/// yaml-cpp scans all of a bracketed value before it reports any, at a high cost for each token.
/// Brackets and commas in text count here too, so this stops only what is far beyond the limits.
void check_flow_size(const Source& source) {
  constexpr std::size_t most_open = 1000 * max_nesting;
  const std::string_view text = source.text();
  std::size_t open = 0;
  std::size_t tokens = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool opens = text[at] == '[' || text[at] == '{';
    if (opens && ++open > most_open) reject_nesting(source, at);
    if ((opens || text[at] == ',') && ++tokens > max_values) reject_size(source, at);
    if ((text[at] == ']' || text[at] == '}') && open > 0) --open;
  }
}

class TextBuffer : public std::streambuf {
 public:
  explicit TextBuffer(std::string& text) {
    setg(text.data(), text.data(), text.data() + text.size());
  }
};

/// Reads one document, and shows `handler` whether a second follows.
void parse(std::string& text, YAML::EventHandler& handler) {
  TextBuffer buffer{text};
  std::istream stream{&buffer};
  YAML::Parser parser{stream};
  if (parser.HandleNextDocument(handler)) parser.HandleNextDocument(handler);
}

using Offsets = std::vector<std::size_t>;

/// Notes which of some offsets begin a list.
class ListFinder : public YAML::EventHandler {
 public:
  explicit ListFinder(const Offsets& candidates) : candidates_{candidates} {}

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override {}
  void OnAlias(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override {}
  void OnScalar(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                const std::string& /*value*/) override {}
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/,
                       YAML::anchor_t /*anchor*/, YAML::EmitterStyle::value /*style*/) override {
    const auto offset = static_cast<std::size_t>(mark.pos);
    if (std::binary_search(candidates_.begin(), candidates_.end(), offset)) found.push_back(offset);
  }
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                  YAML::EmitterStyle::value /*style*/) override {}
  void OnMapEnd() override {}

  Offsets found;

 private:
  const Offsets& candidates_;
};

/// yaml-cpp refuses `{concat:[a, b]}` for want of a space. Only a parser can tell such a bracket
/// from one in text, so it is shown `[concat,[a, b]]`, where text is still text.
Offsets brackets_after_colons(std::string_view text) {
  Offsets candidates;
  for (auto at = text.find(':', 1); at != std::string_view::npos; at = text.find(':', at + 1)) {
    const bool after_quote = text[at - 1] == '"' || text[at - 1] == '\'';
    if (!after_quote && (text[at + 1] == '[' || text[at + 1] == '{')) candidates.push_back(at + 1);
  }
  if (candidates.empty()) return {};

  std::string probe{text};
  for (const std::size_t bracket : candidates) probe[bracket - 1] = ',';
  std::replace(probe.begin(), probe.end(), '{', '[');
  std::replace(probe.begin(), probe.end(), '}', ']');
  ListFinder finder{candidates};
  try {
    parse(probe, finder);
  } catch (const YAML::Exception&) {
    return std::move(finder.found);  // The real reading meets the fault too, and explains it.
  }
  return std::move(finder.found);
}

/// Puts a space after each colon that needs one, and returns where they are in the new text.
Offsets add_missing_spaces(std::string& text) {
  Offsets spaces;
  std::string spaced;
  std::size_t copied = 0;
  for (const std::size_t bracket : brackets_after_colons(text)) {
    spaced.append(text, copied, bracket - copied);
    spaces.push_back(spaced.size());
    spaced += ' ';
    copied = bracket;
  }
  text.replace(0, copied, spaced);
  return spaces;
}

class Handler : public YAML::EventHandler {
 public:
  Handler(const Source& source, TreeBuilder& builder, Offsets added_spaces)
      : source_{source}, builder_{builder}, added_spaces_{std::move(added_spaces)} {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (!std::exchange(started_, true)) return;
    // It also takes whatever does not fit into the first document for the start of another.
    const std::size_t offset = offset_of(mark);
    if (source_.line_at(offset).starts_with("---")) {
      source_.reject(offset, "a second YAML document starts here", "a file may hold only one");
    }
    fail(mark, "end of document not found");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    builder_.add_null({offset_of(mark), "?", anchor});
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    builder_.add_alias(offset_of(mark), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    std::string text = repair(value);
    restore_final_line_breaks(text, source_.text(), offset_of(mark));
    builder_.add_scalar(start(mark, tag, anchor), std::move(text));
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    builder_.open(start(mark, tag, anchor), Value::Kind::list);
  }
  void OnSequenceEnd() override { builder_.close(); }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    builder_.open(start(mark, tag, anchor), Value::Kind::map);
  }
  void OnMapEnd() override { builder_.close(); }

  [[noreturn]] void fail(const YAML::Mark& mark, const std::string& message) const {
    reject_syntax(source_, {offset_of(mark), repair(message), last_node_, builder_.open_offset()});
  }

 private:
  [[nodiscard]] std::size_t offset_of(const YAML::Mark& mark) const {
    if (mark.pos < 0) return source_.text().size();
    const auto offset = static_cast<std::size_t>(mark.pos);
    const auto later = std::lower_bound(added_spaces_.begin(), added_spaces_.end(), offset);
    return offset - static_cast<std::size_t>(later - added_spaces_.begin());
  }

  TreeBuilder::Start start(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    last_node_ = offset_of(mark);
    return {last_node_, tag, anchor};
  }

  const Source& source_;
  TreeBuilder& builder_;
  Offsets added_spaces_;
  bool started_ = false;
  std::size_t last_node_ = 0;
};

}  // namespace

Document::Document(std::string name, std::string_view bytes, Version version)
    : source_{std::move(name), bytes} {
  check_flow_size(source_);
  std::string text = prepare(source_.text());
  TreeBuilder builder{*this, version};
  Handler handler{source_, builder, add_missing_spaces(text)};
  try {
    parse(text, handler);
  } catch (const YAML::Exception& error) {
    handler.fail(error.mark, error.msg);
  }
}

}  // namespace tutti::yaml
