#include <charconv>
#include <fstream>

#include <fmt/format.h>

#include "core/error.hpp"
#include "plugins/common/encoding.hpp"
#include "plugins/common/urls.hpp"
#include "plugins/gcp/operations.hpp"
#include "plugins/gcp/resources.hpp"
#include "plugins/keys/checksum.hpp"

namespace tutti::gcp {
namespace {

constexpr const char* object_property = "gcp_object";
constexpr std::uintmax_t chunk_size = std::uintmax_t{8} << 20;  // A multiple of 256 KiB.
constexpr int resume_incomplete = 308;

std::string read_chunk(const Path& file, std::uintmax_t offset, std::uintmax_t size) {
  std::string chunk(size, '\0');
  std::ifstream stream{file, std::ios::binary};
  stream.seekg(static_cast<std::streamoff>(offset));
  if (!stream.read(chunk.data(), static_cast<std::streamsize>(size))) {
    throw system_failure("read " + file.string());
  }
  return chunk;
}

/// From "Range: bytes=0-262143", which is absent while nothing is stored.
std::uintmax_t bytes_stored(const HttpReply& reply) {
  const std::string& range = reply.headers.get("range");
  std::uintmax_t last = 0;
  const char* end = range.data() + range.size();
  const char* digits = range.data() + (range.rfind('-') + 1);
  return std::from_chars(digits, end, last).ec == std::errc{} ? last + 1 : 0;
}

/// An image's archive, in the bucket that is named after the project.
class Archive {
 public:
  Archive(Step& step, std::string name)
      : step_{step},
        session_{step.attempt, step.config().account, "devstorage.read_write"},
        name_{std::move(name)},
        bucket_path_{"/storage/v1/b/" + step.config().project + "/o"},
        url_{step.config().storage_url + bucket_path_ + "/" + url_encode(name_)},
        maker_{step.context.execution().deployment_id + "/" + step.context.instance().id()} {}

  /// Gives the address by which Compute Engine finds it.
  std::string store(const Path& file) {
    const Value md5 = step_.attempt.once("md5", [&] { return to_base64(md5_of_file(file)); });
    const std::optional<Value> present = session_.fetch({.url = url_});
    if (!present || (*present)["md5Hash"] != md5) {
      if (present && !is_ours(*present)) {
        cloud::refuse(fmt::format("bucket '{}' already has another '{}'; choose another image_name",
                                  step_.config().project, name_));
      }
      step_.context.instance().change_runtime_property({object_property}, name_);
      upload(file, md5);
    }
    return fmt::format("https://storage.googleapis.com/{}/{}", step_.config().project, name_);
  }

  void remove() {
    const std::optional<Value> present = session_.fetch({.url = url_});
    if (present && is_ours(*present)) (void)session_.fetch({.method = "DELETE", .url = url_});
  }

 private:
  [[nodiscard]] bool is_ours(const Value& object) const {
    return object["metadata"]["tutti"] == maker_;
  }

  /// The session's URL, which is noted so that a later attempt carries on.
  std::string begin_upload(const Value& md5) {
    const HttpCall call{.method = "POST",
                        .url = fmt::format("{}/upload{}?uploadType=resumable",
                                           step_.config().storage_url, bucket_path_)};
    const HttpReply reply = session_.send(
        call, Map{{"name", name_}, {"md5Hash", md5}, {"metadata", Map{{"tutti", maker_}}}});
    (void)json_of(call, reply);
    std::string url = resolve_url(call.url, reply.headers.get("location"));
    if (!reply.headers.contains("location") || url_origin(url) != url_origin(call.url)) {
      cloud::refuse(printable_url(call.url) + " named no address of its own to upload to");
    }
    return url;
  }

  void upload(const Path& file, const Value& md5) {
    const std::uintmax_t size = std::filesystem::file_size(file);
    const std::string url =
        step_.attempt.once("upload", [&] { return begin_upload(md5); }).as_string();
    // The first call sends nothing, and so asks how much is there.
    std::string chunk;
    for (std::string range = "*";;) {
      const HttpCall call{.method = "PUT",
                          .url = url,
                          .headers = {{"Content-Range", fmt::format("bytes {}/{}", range, size)},
                                      {"Content-Type", "application/octet-stream"}},
                          .body = chunk};
      const HttpReply reply = session_.send(call);
      if (reply.status != resume_incomplete) return end_upload(call, reply);
      const std::uintmax_t offset = bytes_stored(reply);
      if (offset >= size || range.starts_with(fmt::format("{}-", offset))) {
        throw unavailable(fmt::format("the upload of '{}' makes no progress", name_));
      }
      chunk = read_chunk(file, offset, std::min(chunk_size, size - offset));
      range = fmt::format("{}-{}", offset, offset + chunk.size() - 1);
    }
  }

  void end_upload(const HttpCall& call, const HttpReply& reply) {
    step_.attempt.set_note("upload", {});
    if (reply.status == 404 || reply.status == 410) {
      throw unavailable(fmt::format("the upload of '{}' has expired", name_));
    }
    (void)json_of(call, reply);
  }

  Step& step_;
  Session session_;
  std::string name_;
  std::string bucket_path_;
  std::string url_;
  std::string maker_;
};

Map image_body(Step& step, const std::string& name) {
  const Path file = step.attempt.host.readable(step.inputs.required("image_path"));
  if (!std::filesystem::is_regular_file(file)) step.inputs.refuse("image_path", "must be a file");
  const std::string source = Archive{step, name + ".tar.gz"}.store(file);
  return {{"rawDisk", Map{{"source", source}, {"containerType", "TAR"}}}};
}

}  // namespace

void create_image(Step& step) {
  const std::string name = name_for(step, step.inputs.text("image_name"));
  provide(step, {.collection = step.global("images"), .name = name, .body = [&] {
                   return image_body(step, name);
                 }});
}

void delete_image(Step& step) {
  const Options state = state_of(step.context.instance());
  if (state.has(object_property)) Archive{step, state.text(object_property)}.remove();
  step.context.instance().change_runtime_property({object_property}, std::nullopt);
  delete_resources(step);
}

}  // namespace tutti::gcp
