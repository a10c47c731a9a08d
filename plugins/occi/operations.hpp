#pragma once

#include "plugins/occi/step.hpp"

namespace tutti::occi {

/// On a server, the URLs of volumes that were still attached when their own turn to be deleted
/// came. They are its keys, so that volumes can add theirs in parallel.
inline constexpr const char* cleanup_property = "occi_cleanup_urls";

[[nodiscard]] bool is_server(InstanceContext& instance);

void create_server(Step& step);
void start_server(Step& step);
void stop_server(Step& step);
void delete_server(Step& step);

void create_volume(Step& step);
void start_volume(Step& step);
void delete_volume(Step& step);
void attach_volume(Step& step);
void detach_volume(Step& step);

}  // namespace tutti::occi
