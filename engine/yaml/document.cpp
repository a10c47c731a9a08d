#include "engine/yaml/document.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "engine/yaml/libyaml.hpp"
#include "engine/yaml/quirks.hpp"
#include "engine/yaml/respelling.hpp"
#include "engine/yaml/syntax_error.hpp"
#include "engine/yaml/tree_builder.hpp"

namespace tutti::yaml {
namespace {

std::string_view text_of(const char* text) {
  return text == nullptr ? std::string_view{} : text;
}

std::string_view text_of(const yaml_char_t* text) {
  return text_of(reinterpret_cast<const char*>(text));
}

/// Hands libyaml's events to a TreeBuilder.
class Reader {
 public:
  Reader(const Source& source, TreeBuilder& builder, const std::vector<Quirk>& quirks)
      : source_{source},
        builder_{builder},
        respelling_{respell_for_libyaml(source.text(), quirks)},
        parser_{respelling_.text()} {}

  void read() {
    while (const yaml_event_t* event = parser_.next_event()) {
      if (event->type == YAML_STREAM_END_EVENT) return;
      take(*event);
    }
    const yaml_parser_t& state = parser_.state();
    reject_syntax(source_, {.problem = text_of(state.problem),
                            .offset = respelling_.offset_of(state.problem_mark.index),
                            .context = text_of(state.context),
                            .context_offset = respelling_.offset_of(state.context_mark.index),
                            .last_node = last_node_,
                            .open_bracket = builder_.open_bracket()});
  }

 private:
  void take(const yaml_event_t& event) {
    switch (event.type) {
      case YAML_DOCUMENT_START_EVENT:
        if (std::exchange(started_, true))
          source_.reject(offset_of(event), "a second YAML document starts here",
                         "a file may hold only one");
        break;
      case YAML_SCALAR_EVENT: {
        const auto& scalar = event.data.scalar;
        builder_.add_scalar(
            start(event, scalar),
            without_stand_ins({reinterpret_cast<const char*>(scalar.value), scalar.length},
                              buffer_),
            scalar.style == YAML_PLAIN_SCALAR_STYLE);
        break;
      }
      case YAML_ALIAS_EVENT:
        builder_.add_alias(offset_of(event), text_of(event.data.alias.anchor));
        break;
      case YAML_SEQUENCE_START_EVENT:
        builder_.open(start(event, event.data.sequence_start), Value::Kind::list);
        break;
      case YAML_MAPPING_START_EVENT:
        builder_.open(start(event, event.data.mapping_start), Value::Kind::map);
        break;
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        builder_.close();
        break;
      default:
        break;
    }
  }

  [[nodiscard]] std::size_t offset_of(const yaml_event_t& event) const {
    return respelling_.offset_of(event.start_mark.index);
  }

  TreeBuilder::Start start(const yaml_event_t& event, const auto& node) {
    const std::size_t offset = offset_of(event);
    if (event.end_mark.index > event.start_mark.index) last_node_ = offset;
    return {offset, text_of(node.tag), text_of(node.anchor)};
  }

  const Source& source_;
  TreeBuilder& builder_;
  Respelling respelling_;
  Libyaml parser_;
  std::string buffer_;
  bool started_ = false;
  std::size_t last_node_ = 0;
};

bool is_line_break(const Quirk& quirk) {
  return quirk.kind == Quirk::Kind::line_break;
}

/// libyaml takes them for line breaks if they are left as they are.
std::vector<Quirk> keeping_line_breaks(std::vector<Quirk> quirks) {
  for (Quirk& quirk : quirks) {
    if (is_line_break(quirk)) quirk.kind = Quirk::Kind::wide;
  }
  return quirks;
}

}  // namespace

Document::Document(std::string name, std::string_view bytes, Version version)
    : source_{std::move(name), bytes} {
  const auto read = [&](const std::vector<Quirk>& quirks) {
    TreeBuilder builder{*this, version};
    Reader{source_, builder, quirks}.read();
  };
  const std::vector<Quirk> quirks = find_quirks(source_);
  if (version == Version::v1_1 && std::any_of(quirks.begin(), quirks.end(), is_line_break)) {
    try {
      read(keeping_line_breaks(quirks));
      return;
    } catch (const Rejection&) {
      // They were pasted in with some text, and are read as in YAML 1.2.
      nodes_.clear();
      warnings_.clear();
    }
  }
  read(quirks);
}

}  // namespace tutti::yaml
